#include "app/data/polygons.h"
#include "tests/mesh/support.h"

static ff_status parse(const char *content, ff_polygons **polygons, ff_error *error)
{
    ff_text text = text_of(content);
    ff_status status = polygons_parse("p", &text, polygons, error);
    text_destroy(&text);
    return status;
}

/* Counts the centres of squares that are inside. */
static double area_of(const ff_polygons *polygons, double step)
{
    double low[2], high[2], area = 0;
    polygons_bounds(polygons, low, high);
    for (int row = -2; row * step < high[1] - low[1] + 1; row++)
        for (int column = -2; column * step < high[0] - low[0] + 1; column++)
            area += step * step *
                    polygons_contain(polygons, low[0] + (column + 0.5) * step, low[1] + (row + 0.5) * step);
    return area;
}

TEST(a_square_with_a_hole_and_one_that_overlaps_it_are_read_from_each_format)
{
    static const char *const saved[] = {
        "id,y,x\na,0,0\na,0,4\na,4,4\na,4,0\na,0,0\na,1,1\na,1,2\na,2,2\na,2,1\nb,3,3\nb,3,5.5\nb,5,5.5\nb,5,"
        "3\n",
        "1;0;0\n1;4;0\n1;4;4\n1;0;4\n1;0;0\n1;1;1\n1;2;1\n1;2;2\n1;1;2\n\n2;3;3\n2;5,5;3\n2;5,5;5\n2;3;5\n",
        "X,Y,fid,vertex_index,vertex_part_ring\n0,0,1,0,0\n4,0,1,1,0\n4,4,1,2,0\n0,4,1,3,0\n0,0,1,4,0\n"
        "1,1,1,5,1\n2,1,1,6,1\n2,2,1,7,1\n1,2,1,8,1\n3,3,2,0,0\n5.5,3,2,1,0\n5.5,5,2,2,0\n3,5,2,3,0\n",
        "WKT,name\n\"MULTIPOLYGON Z (((0 0 1,4 0 1,4 4 1,0 4 1,0 0 1),(1 1 1,2 1 1,2 2 1,1 2 "
        "1)))\",a\n\"POLYGON((3 3,5.5 3,5.5 5,3 5))\",b\n",
        "{\"type\": \"FeatureCollection\", \"features\": [{\"type\": \"Feature\", \"geometry\": null}, "
        "{\"type\": \"Feature\", "
        "\"geometry\": {\"type\": \"MultiPolygon\", \"coordinates\": [[[[0,0],[4,0],[4,4],[0,4],[0,0]], "
        "[[1,1],[2,1],[2,2],[1,2],[1,1]]], [[[3,3,9],[5.5,3,9],[5.5,5,9],[3,5,9],[3,3,9]]]]}}]}",
    };
    for (int i = 0; i < FF_LENGTH(saved); i++) {
        ff_polygons *polygons = NULL;
        ff_error error;
        assert_ok(parse(saved[i], &polygons, &error));
        assert_int_equal(polygons_count(polygons), 2);
        assert_near(area_of(polygons, 0.25), 16 - 1 + 5 - 1, 0);
        assert_true(polygons_contain(polygons, 5.25, 4));
        polygons_destroy(polygons);
    }
}

TEST(the_names_of_geometries_in_a_title_are_not_well_known_text)
{
    ff_polygons *polygons = NULL;
    ff_error error;
    assert_ok(
        parse("Polygon (3 corners)\nPoint (number),x,y\n1,0,0\n2,4,0\n3,4,4\n4,0,4\n", &polygons, &error));
    assert_near(area_of(polygons, 0.5), 16, 0);
    polygons_destroy(polygons);
}

TEST(a_circle_of_many_corners_has_the_area_of_one)
{
    char text[20000];
    for (int i = 0, length = 0; i < 500; i++)
        length += snprintf(text + length, sizeof text - length, "%.6f %.6f\n", cos(i * M_PI / 250),
                           sin(i * M_PI / 250));
    ff_polygons *polygons = NULL;
    ff_error error;
    assert_ok(parse(text, &polygons, &error));
    assert_near(area_of(polygons, 0.005), M_PI, 2e-3);
    polygons_destroy(polygons);
}

TEST(faulty_polygons_are_refused_with_their_place)
{
    static const char *const cases[][2] = {
        {"0,0\n1,0\n", "p:2: the ring that starts at (0, 0) has fewer than three corners"},
        {"0,0\n1,0\n1,x\n0,1\n", "p:3: 'x' in column 2"},
        {"0,x\n1,0\n1,1\n0,1\n", "p:1: 'x' in column 2"},
        {"0,0\n1,0\n1,1\n\n5,5\n6,5\n6,6\n", "p:5: the empty line above may or may not end a polygon"},
        {"1,0,0\n2,1,0\n3,1,1\n", "put x and y over"},
        {"id,x\n1,0\n1,1\n2,1\n", "p:1: there is no column y"},
        {"{\"type\": \"Polygon\",\n\"coordinates\": [[[0, 0]", "p:2:"},
        {"{\"type\": \"Polygon\", \"coordinates\": [[[0, 0], [1, \"a\"]]]}", "point 2 of a ring"},
        {"{\"type\": \"GeometryCollection\", \"geometries\": [{\"type\": \"Point\"}]}",
         "geometries[0]: a Point encloses no region"},
        {"{\"type\": \"FeatureCollection\", \"features\": []}", "no polygon"},
        {"0,0\n1,1e40\n1,1\n", "p:2: a coordinate is too large"},
        {"{\"type\": \"Polygon\", \"coordinates\": [[[0, 1e40]]]}", "p: a coordinate is too large"},
        {"WKT\nPOLYGON ((0 0,1 1e40,1 1))\n", "p:2: a coordinate is too large"},
        {"WKT\nPOLYGON ((0 0,1 0,0 0))\n", "p:2: the ring that starts at (0, 0) has fewer"},
        {"WKT\nPOLYGON ((0 0,1 0,1 1))\nPOLYGON (2 2,3 2,3 3)\n", "p:3: a polygon's corners stand in two"},
        {"WKT\nPOLYGON ((0 0,1 0,1 1))\nLineString z (2 2 0,3 2 0)\n", "p:3: a LINESTRING is not read"},
        {"WKT\nPOLYGON ((0 0,1 0,1 1))\nCURVEPOLYGON (CIRCULARSTRING (2 2,3 2,2 2))\n",
         "p:3: a CIRCULARSTRING is not"},
        {"WKT\nPOLYGON ((0 0,1 0,1 1))\nMULTISURFACE (((2 2,3 2,3 3,2 2)))\n", "p:3: a SURFACE is not read"},
        {"x,y\nn/a,0\n1,0\n1,1\n0,1\n", "p:2: 'n/a' in column 1"},
    };
    for (int i = 0; i < FF_LENGTH(cases); i++) {
        ff_polygons *polygons = NULL;
        ff_error error;
        assert_refused(parse(cases[i][0], &polygons, &error), cases[i][1]);
        polygons_destroy(polygons);
    }
}

TEST(public_outlines_have_their_known_counts_and_area)
{
    static const char *const files[] = {"water/merewether/houses.csv", "water/merewether/road.csv",
                                        "water/merewether/extent.csv"};
    for (int i = 0; i < FF_LENGTH(files); i++) {
        ff_polygons *polygons = NULL;
        ff_error error;
        assert_ok(polygons_read(data_path(files[i]).text, &polygons, &error));
        assert_int_equal(polygons_count(polygons), i == 0 ? 57 : 1);
        if (i == 2)
            assert_near(area_of(polygons, 1), 321 * 416, 0);
        polygons_destroy(polygons);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_with_a_hole_and_one_that_overlaps_it_are_read_from_each_format),
        cmocka_unit_test(the_names_of_geometries_in_a_title_are_not_well_known_text),
        cmocka_unit_test(a_circle_of_many_corners_has_the_area_of_one),
        cmocka_unit_test(faulty_polygons_are_refused_with_their_place),
        cmocka_unit_test(public_outlines_have_their_known_counts_and_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
