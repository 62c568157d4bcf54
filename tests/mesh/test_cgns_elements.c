/* Unstructured CGNS zones. The vertices of a grid count from 1, with x fastest. */
#include "tests/mesh/cgns_writer.h"

static const test_grid cube = {.size = {2, 2, 2}}, pair = {.size = {3, 2, 2}}, brick = {.size = {4, 3, 3}};

static double put_cube_zone(cgns_file *file, test_grid grid, int cells)
{
    cgns_begin(file, grid.size[2] > 1 ? 3 : 2);
    double zone =
        put_zone(file, "zone", "Unstructured", LIST(grid.size[0] * grid.size[1] * grid.size[2], cells, 0));
    put_points(file, zone, grid, "X Y Z");
    return zone;
}

TEST(polyhedra_are_read_in_each_layout_container_and_width)
{
    for (int i = 0; i < 16; i++) {
        cgns_file file = {.is_adf = i & 4, .is_wide = i & 8, .is_single = i & 8, .version = 3.4F};
        cgns_begin(&file, 3);
        double zone = put_polyhedra(&file, "zone", brick, (poly_layout)(i % 4));
        put_condition(&file, zone, "in", "BCInflowSupersonic", "FaceCenter", "PointList", LIST(1, 5, 9, 13));
        ff_mesh mesh = cgns_mesh(&file);
        assert_int_equal(faces_on(&mesh, "in"), 4);
        assert_int_equal(mesh.boundaries[0].kind, FF_KIND_SUPERSONIC_INLET);
        assert_int_equal(mesh.cell_shape[0], FF_HEX);
        expect_mesh(&mesh, 12, 32, 12, 1);
    }
}

TEST(a_mixed_section_may_hold_faces_and_follow_a_later_one)
{
    for (int old = 0; old < 2; old++) {
        cgns_file file = {.version = old ? 3.0F : 4.2F};
        double zone = put_cube_zone(&file, pair, 3);
        put_section(&file, zone, "hexahedra", HEXA_8 + old, 10, 10, LIST(2, 3, 6, 5, 8, 9, 12, 11));
        put_section(
            &file, zone, "prisms", MIXED + old, 1, 3,
            LIST(PENTA_6 + old, 1, 2, 5, 7, 8, 11, QUAD_4, 1, 4, 10, 7, PENTA_6 + old, 1, 5, 4, 7, 11, 10));
        put_section(&file, zone, "exit", QUAD_4, 4, 4, LIST(3, 6, 12, 9));
        put_condition(&file, zone, "entry", "BCInflow", NULL, "ElementList", LIST(2));
        ff_mesh mesh = cgns_mesh(&file);
        assert_int_equal(mesh.cell_shape[2], FF_HEX);
        assert_int_equal(faces_on(&mesh, "entry"), 1);
        assert_int_equal(faces_on(&mesh, "exit"), 1);
        expect_mesh(&mesh, 3, 12, 2, 1);
    }
}

TEST(higher_orders_go_by_their_corners_and_rind_is_left_out)
{
    cgns_file file = {0};
    double zone = put_cube_zone(&file, (test_grid){.size = {3, 3, 3}}, 1);
    double section = put_section(&file, zone, "cells", TETRA_4 + 1, 1, 2,
                                 LIST(1, 3, 7, 19, 2, 5, 4, 10, 11, 13, 3, 7, 19, 27, 5, 13, 11, 15, 17, 23));
    put_integers(&file, section, "Rind", "Rind_t", LIST(0, 1));
    ff_mesh mesh = cgns_mesh(&file);
    assert_int_equal(mesh.node_count, 4);
    expect_mesh(&mesh, 1, 4, 8.0 / 6, 0);
}

TEST(polygons_are_given_by_nodes_or_by_edges)
{
    for (int layout = 0; layout < 3; layout++) {
        cgns_file file = {.version = layout == 2 ? 2.5F : 0};
        double zone = put_cube_zone(&file, (test_grid){.size = {3, 2, 1}}, 2);
        if (layout == 0)
            put_lists(&file, zone, "cells", NGON_N, 2, true, LIST(5, 1, 2, 6, 5, 4, 3, 2, 3, 6));
        if (layout == 2)
            put_section(&file, zone, "cells", MIXED, 2, 3,
                        LIST(MIXED + 1 + 5, 1, 2, 6, 5, 4, TRI_3, 2, 3, 6));
        if (layout == 1) {
            put_lists(&file, zone, "edges", NGON_N, 1, false,
                      LIST(2, 4, 1, 2, 1, 2, 2, 2, 6, 2, 6, 5, 2, 5, 4, 2, 2, 3, 2, 3, 6));
            put_lists(&file, zone, "cells", NFACE_N, 8, false, LIST(5, 1, 3, 2, 4, 5, 3, 3, 6, 7));
        } else {
            put_section(&file, zone, "edges", BAR_2, 1, 1, LIST(4, 1));
        }
        put_condition(&file, zone, "left", "BCWall", layout ? "FaceCenter" : "EdgeCenter", "PointRange",
                      LIST(1, 1));
        ff_mesh mesh = cgns_mesh(&file);
        assert_int_equal(mesh.dimension, 2);
        assert_int_equal(faces_on(&mesh, "left"), 1);
        expect_mesh(&mesh, 2, 6, 2, 1);
    }
}

TEST(a_vertex_list_leaves_other_patches_and_the_interior_alone)
{
    cgns_file file = {0};
    cgns_begin(&file, 3);
    double zone = put_hexahedra(&file, "zone", (test_grid){.size = {3, 3, 2}});
    put_condition(&file, zone, "planes", "BCSymmetryPlane", NULL, "PointRange", LIST(1, 18));
    put_condition(&file, zone, "left", "BCInflow", "Vertex", "PointList", LIST(1, 4, 7, 10, 13, 16));
    put_condition(&file, zone, "rest", "BCWall", NULL, "PointList",
                  LIST(1, 2, 3, 6, 9, 8, 7, 10, 11, 12, 15, 18, 17, 16));
    ff_mesh mesh = cgns_mesh(&file);
    assert_int_equal(faces_on(&mesh, "planes"), 8);
    assert_int_equal(faces_on(&mesh, "left"), 2);
    assert_int_equal(faces_on(&mesh, "rest"), 6);
    expect_mesh(&mesh, 4, 16, 4, 0);
}

TEST(faces_are_told_from_vertices_when_the_location_is_missing)
{
    cgns_file file = {0};
    cgns_begin(&file, 3);
    double zone = put_hexahedra(&file, "zone", pair);
    put_section(&file, zone, "faces", QUAD_4, 3, 4, LIST(1, 4, 10, 7, 3, 6, 12, 9));
    put_condition(&file, zone, "ends", "BCWall", NULL, "PointRange", LIST(3, 4));
    ff_mesh mesh = cgns_mesh(&file);
    assert_int_equal(faces_on(&mesh, "ends"), 2);
    expect_mesh(&mesh, 2, 10, 2, 2);
}

TEST(families_give_names_and_types_to_boundaries_and_zones)
{
    cgns_file file = {0};
    cgns_begin(&file, 3);
    put_text(&file, put_text(&file, file.base, "skin", "Family_t", ""), "FamilyBC", "FamilyBC_t",
             "BCWallInviscid");
    put_text(&file, put_text(&file, file.base, "V_1", "Family_t", ""), "porous", "FamilyName_t", "porous");
    double zone = put_hexahedra(&file, "zone", pair);
    put_section(&file, zone, "faces", QUAD_4, 3, 5, LIST(1, 4, 10, 7, 3, 6, 12, 9, 2, 5, 11, 8));
    const char *const families[] = {"V_1", "V_1", "skin  ", "/Base/skin", "plate"};
    for (int i = 1; i < 5; i++)
        put_text(&file,
                 put_condition(&file, zone, (char[]){(char)('a' + i), 0}, "FamilySpecified", "CellCenter",
                               "PointList", LIST(i + 1)),
                 "FamilyName", "FamilyName_t", families[i]);
    ff_mesh mesh = cgns_mesh(&file);
    assert_int_equal(faces_on(&mesh, "skin"), 2);
    assert_int_equal(mesh.boundaries[0].kind, FF_KIND_SLIP_WALL);
    assert_string_equal(mesh.interior_groups[0].name, "plate");
    assert_string_equal(mesh.zones[0].name, "porous");
    assert_true(mesh.zones[0].count == 1 && mesh.zones[0].members[0] == 1);
    expect_mesh(&mesh, 2, 10, 2, 2);
}

TEST(zones_of_any_kinds_join_by_vertices_or_faces_or_with_no_record)
{
    for (int way = 0; way < 3; way++) {
        cgns_file file = {.is_adf = true};
        cgns_begin(&file, 3);
        double left = put_hexahedra(&file, "left", cube);
        put_section(&file, left, "joint", QUAD_4, 2, 2, LIST(2, 4, 8, 6));
        put_polyhedra(&file, "right", (test_grid){{2, 2, 2}, {way == 2 ? 1 : 1.005, 0, 0}, NULL},
                      POLY_OFFSETS);
        if (way == 0)
            put_interface(&file, left, "joint", "Base/right", "Abutting1to1", LIST(2, 4, 6, 8, 1, 3, 5, 7));
        if (way == 1)
            put_text(&file, put_interface(&file, left, "joint", "right", "Abutting1to1", LIST(2, 1)),
                     "GridLocation", "GridLocation_t", "FaceCenter");
        ff_mesh mesh = cgns_mesh(&file);
        assert_int_equal(mesh.node_count, 12);
        assert_int_equal(mesh.zone_count, 2);
        assert_int_equal(joints_in_doubt(&mesh), way == 2);
        expect_mesh(&mesh, 2, 10, way == 2 ? 2 : 2.005, way == 2 ? 3 : 1);
    }
}

TEST(a_periodic_side_may_be_listed_in_parts_and_have_a_condition)
{
    cgns_file file = {0};
    cgns_begin(&file, 3);
    double zone = put_hexahedra(&file, "zone", pair);
    put_section(&file, zone, "faces", QUAD_4, 3, 4, LIST(1, 4, 10, 7, 3, 6, 12, 9));
    put_condition(&file, zone, "ends", "Null", "FaceCenter", "PointRange", LIST(3, 4));
    for (int left = 1; left < 12; left += 3) {
        double node = put_interface(&file, zone, (char[]){(char)('a' + left), 0}, "zone", "Abutting1to1",
                                    LIST(left, left + 2));
        node = put_text(&file, node, "GridConnectivityProperty", "GridConnectivityProperty_t", "");
        put_reals(&file, put_text(&file, node, "Periodic", "Periodic_t", ""), "Translation",
                  (double[]){2, 0, 0}, 3);
    }
    ff_mesh mesh = cgns_mesh(&file);
    expect_mesh(&mesh, 2, 8, 2, 1);
}

TEST(a_face_that_both_cells_lack_is_made_but_not_one_of_the_boundary)
{
    for (int is_inner = 0; is_inner < 2; is_inner++) {
        cgns_file file = {0};
        double zone = put_cube_zone(&file, pair, 2);
        const int corners[] = {1, 2, 5, 4, 7,  8,  11, 10, 1, 2, 8, 7, 4,  5,  11, 10, 1,  4, 10, 7, 2,  3,
                               6, 5, 8, 9, 12, 11, 2,  3,  9, 8, 5, 6, 12, 11, 3,  6,  12, 9, 2,  5, 11, 8};
        put_section(&file, zone, "faces", QUAD_4, 1, 11 - is_inner, corners, 4 * (11 - is_inner));
        put_lists(&file, zone, "cells", NFACE_N, 12, true,
                  LIST(5, 1, 2, 3, 4, 5, 5, 6, 7, 8, 9, is_inner ? 10 : 11));
        if (!is_inner) {
            cgns_expect_refusal(&file, "is not closed");
            continue;
        }
        ff_mesh mesh = cgns_mesh(&file);
        expect_mesh(&mesh, 2, 10, 2, 1);
    }
}

TEST(faulty_sections_are_refused_with_their_paths)
{
    static const struct {
        int type, first, last, values[8];
        const char *words;
    } faults[] = {
        {HEXA_8, 2, 2, {1, 2, 3, 4, 5, 6, 7, 9}, "/Base/zone/more: an element names vertex 9"},
        {HEXA_8, 1, 1, {1, 2, 3, 4, 5, 6, 7, 8}, "overlaps"},
        {HEXA_8, 2, 2000000000, {0}, "too short for the 1999999999 elements"},
        {TRI_3, 2, 3, {0}, "holds 8 numbers"},
        {1, 2, 2, {0}, "user-defined or unknown"},
        {MIXED, 2, 2, {NFACE_N}, "which a MIXED section cannot hold"},
        {NGON_N, 2, 2, {2000000000}, "runs past the end"},
        {NFACE_N, 2, 2, {7, 1}, "no such face"},
    };
    for (int i = 0; i < FF_LENGTH(faults); i++) {
        cgns_file file = {0};
        cgns_begin(&file, 3);
        put_section(&file, put_hexahedra(&file, "zone", cube), "more", faults[i].type, faults[i].first,
                    faults[i].last, faults[i].values, 8);
        cgns_expect_refusal(&file, faults[i].words);
    }
    cgns_file file = {0};
    double zone = put_cube_zone(&file, pair, 2);
    put_section(&file, zone, "cells", HEXA_8, 1, 1, LIST(1, 2, 5, 4, 7, 8, 11, 10));
    cgns_expect_refusal(&file, "claims 2 cells, but its sections hold 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polyhedra_are_read_in_each_layout_container_and_width),
        cmocka_unit_test(a_mixed_section_may_hold_faces_and_follow_a_later_one),
        cmocka_unit_test(higher_orders_go_by_their_corners_and_rind_is_left_out),
        cmocka_unit_test(polygons_are_given_by_nodes_or_by_edges),
        cmocka_unit_test(a_vertex_list_leaves_other_patches_and_the_interior_alone),
        cmocka_unit_test(faces_are_told_from_vertices_when_the_location_is_missing),
        cmocka_unit_test(families_give_names_and_types_to_boundaries_and_zones),
        cmocka_unit_test(zones_of_any_kinds_join_by_vertices_or_faces_or_with_no_record),
        cmocka_unit_test(a_periodic_side_may_be_listed_in_parts_and_have_a_condition),
        cmocka_unit_test(a_face_that_both_cells_lack_is_made_but_not_one_of_the_boundary),
        cmocka_unit_test(faulty_sections_are_refused_with_their_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
