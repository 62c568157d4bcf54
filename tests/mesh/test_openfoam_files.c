/* The spellings of a polyMesh's files, and damage to them. */
#include "tests/mesh/openfoam_case.h"

static void stretch(double at[3])
{
    at[0] *= 3;
    at[1] = 2 * at[1] * at[1] - 0.5;
}

static void assert_cube(const test_path *folder, int cells, double volume)
{
    ff_mesh mesh = read_case(folder, "");
    assert_int_equal(mesh.cell_count, cells);
    assert_int_equal(mesh.cell_shape[0], FF_HEX);
    assert_near(total_volume(&mesh), volume, 1e-12);
    assert_int_equal(mesh.warning_count, 0);
    mesh_destroy(&mesh);
}

TEST(every_spelling_gives_the_same_cells)
{
    static const char *const separators[] = {"\n", " ", "\r\n", " // 7 )\n", "/* ( 7 */\t"};
    for (int bits = 0; bits < 256; bits++) {
        foam_spelling spelling = {bits & 1,  bits & 2,   bits & 4,
                                  bits & 8,  bits & 16,  bits & 32,
                                  bits & 64, bits & 128, separators[bits % 5],
                                  0};
        if (spelling.is_big_endian && spelling.hides_arch)
            continue;
        write_grid(*state, POLYMESH, (foam_grid){{3, 4, 2}, stretch, .spelling = spelling});
        ff_mesh mesh = read_case(*state, "");
        assert_int_equal(mesh.cell_count, 24);
        assert_near(total_volume(&mesh), 6, 1e-13);
        assert_near(mesh.cell_center[3 * 23], 2.5, 1e-13);
        assert_near(mesh.cell_center[3 * 23 + 1], (0.625 + 1.5) / 2, 1e-13);
        assert_near(area_of(&mesh, "xmax"), 2, 1e-13);
        assert_int_equal(faces_on(&mesh, "zmin"), 12);
        mesh_destroy(&mesh);
    }
}

TEST(thousands_of_cells_keep_their_order)
{
    write_grid(*state, POLYMESH, (foam_grid){.cells = {13, 13, 13}});
    ff_mesh mesh = read_case(*state, "");
    for (int cell = 0; cell < 13 * 13 * 13; cell++)
        assert_int_equal(cell_at(&mesh, (double[]){(cell % 13 + 0.5) / 13, (cell / 13 % 13 + 0.5) / 13,
                                                   (floor(cell / 169.0) + 0.5) / 13}),
                         cell);
    mesh_destroy(&mesh);
}

TEST(lists_may_be_uniform_empty_or_uncounted)
{
    static const char *const neighbours[] = {"0()",   "0\n(\n)\n",           "0\n", "()", "0{}",
                                             "6{-1}", "(-1 -1 -1 -1 -1 -1);"};
    write_grid(*state, POLYMESH, (foam_grid){.cells = {1, 1, 1}, .spelling.is_binary = true});
    assert_cube(*state, 1, 1);
    write_text(*state, POLYMESH "/owner",
               "\xef\xbb\xbf"
               "FoamFile{format ascii;meta{names 1(a);}}6{0}");
    for (int i = 0; i < FF_LENGTH(neighbours); i++) {
        write_text(*state, POLYMESH "/neighbour", neighbours[i]);
        assert_cube(*state, 1, 1);
    }
}

/* A pentagonal prism, of area 1 + 1/4, after a point that is not used. */
TEST(unused_points_and_faces_are_dropped)
{
    write_text(*state, POLYMESH "/points",
               "((1e15 0 0)(0 0 0)(1 0 0)(1 1 0)(.5 1.5 0)(0 1 0)(0 0 2)(1 0 2)(1 1 2)(.5 1.5 2)(0 1 +2e0))");
    write_text(
        *state, POLYMESH "/faces",
        "9(5(5 4 3 2 1)(6 7 8 9 10)4(1 2 7 6)4(2 3 8 7)4(3 4 9 8)4(4 5 10 9)4(5 1 6 10)3(0 1 2)3(0 1 3))");
    write_text(*state, POLYMESH "/owner", "8(0 0 0 0 0 0 0 -1)");
    write_text(*state, POLYMESH "/neighbour", "0()");
    write_text(
        *state, POLYMESH "/boundary",
        "3(none{type empty;nFaces 0;startFace 99;}\"all round\"{type wall;inGroups List<word> 2(wall "
        "a);nested{type cyclicAMI;nFaces 1;}nFaces 5;startFace 2;}2-ends{type patch;startFace 0;nFaces 2;})");
    ff_mesh mesh = read_case(*state, "");
    assert_int_equal(mesh.cell_shape[0], FF_POLYHEDRON);
    assert_int_equal(mesh.node_count, 10);
    assert_int_equal(mesh.boundary_count, 2);
    assert_near(total_volume(&mesh), 2.5, 1e-14);
    assert_near(area_of(&mesh, "all round"), 2 * (3 + sqrt(2)), 1e-14);
    assert_near(area_of(&mesh, "2-ends"), 2.5, 1e-14);
    mesh_destroy(&mesh);
}

TEST(zones_are_read_in_text_and_binary)
{
    static const char text[] =
        "3(a{type cellZone;cellLabels List<label> 3(5 2 5);}none{cellLabels 0();}b{cellLabels 1{3};})";
    static const char binary[] =
        "FoamFile{format binary;}3(a{other List<label> 1(;}\"(); cellLabels "
        "List<label>\n2\n(\5\0\0\0\2\0\0\0);}none{cellLabels List<label> 0;}b{cellLabels 1(3);})";
    write_grid(*state, POLYMESH, (foam_grid){.cells = {3, 2, 1}});
    for (int i = 0; i < 2; i++) {
        write_bytes(*state, POLYMESH "/cellZones", i ? binary : text, (i ? sizeof binary : sizeof text) - 1);
        ff_mesh mesh = read_case(*state, "");
        assert_int_equal(mesh.zone_count, 2);
        assert_string_equal(mesh.zones[1].name, "b");
        assert_int_equal(mesh.zones[0].count, 2);
        assert_memory_equal(mesh.zones[0].members, ((int32_t[]){2, 5}), 8);
        assert_int_equal(mesh.zones[1].members[0], 3);
        mesh_destroy(&mesh);
    }
    write_text(*state, POLYMESH "/cellZones", "1(a\n{cellLabels 1(6);})");
    assert_case_refused(*state, "", "cellZones:2: a zone's cell is 6, outside 0 to 5");
}

TEST(damage_is_refused_with_its_place)
{
    static const char *const edits[][4] = {
        {"points", "12\n(", "1999999999\n(", "points:11: this list counts 1999999999 items"},
        {"points", "12\n(", "99999999999999999999\n(", "points:11: expected a list's count"},
        {"points", "12\n(", "13\n(", "ends after 12 items, but its count is 13"},
        {"points", "12\n(", "11\n(", "points:23: expected ')' after as many items"},
        {"points", "(0.5 0 0)", "(0,5 0 0)", "points:13: expected a coordinate"},
        {"points", "(0.5 0 0)", "(nan 0 0)", "found 'nan'"},
        {"points", "ascii", "coherent", "the format 'coherent' is not read"},
        {"points", "ascii", "binary", "truncated or damaged"},
        {"points", "vectorField", "decomposedBlockData", "collated"},
        {"faces", "11\n(", "-11\n(", "negative"},
        {"faces", "4(1 4 10 7)", "4(1 4 12 7)", "faces:13: a face's point is 12, outside 0 to 11"},
        {"faces", "4(1 4 10 7)", "4(1 4 4294967306 7)", "faces:13: a face's point is 4294967306"},
        {"faces", "4(1 4 10 7)", "4(1 4 10.5 7)", "faces:13: expected a face's point"},
        {"faces", "4(1 4 10 7)", "2(1 4)", "faces:13: face 0 has 2 points"},
        {"faces", "4(1 4 10 7)", "4(1 4 11 7)", "is not closed"},
        {"owner", "11(0", "11(99999999", "owner:11: a face's owner is 99999999"},
        {"owner", "11(0", "11(-1", "its owner is -1"},
        {"owner", "11(0", "12(0 0", "the files are of different meshes"},
        {"neighbour", "1(1)", "2000000000{1}", "repeats one number"},
        {"neighbour", "1(1)", "0()", "face 0 has no neighbour and is in no patch"},
        {"neighbour", "1(1)", "2(1 1)", "boundary:12: the patch 'xmin' holds face 1"},
        {"neighbour", "1(1)", "1(0)", "same cell on both sides"},
        {"neighbour", "1(1)", "1(1) 1", "expected the end of the file"},
        {"boundary", "nFaces 1;", "nFaces 2;", "'xmin' and 'xmax' both hold face 2"},
        {"boundary", "nFaces 1;", "nFaces 2000000000;", "but `owner` has only 11 faces"},
        {"boundary", "nFaces 1;", "", "boundary:12: the patch 'xmin' has no nFaces"},
        {"boundary", "type wall;", "type wall", "boundary:12: expected ';'"},
        {"boundary", "type wall;", "#include \"other\"\n", "'#include' is a directive"},
        {"boundary", "xmax", "xmin", "boundary:13: two patches have the name 'xmin'"},
    };
    for (int i = 0; i < FF_LENGTH(edits); i++) {
        char name[64];
        snprintf(name, sizeof name, POLYMESH "/%s", edits[i][0]);
        write_grid(*state, POLYMESH, (foam_grid){.cells = {2, 1, 1}});
        edit_file(*state, name, edits[i][1], edits[i][2]);
        assert_case_refused(*state, "", edits[i][3]);
    }
}

TEST(a_file_cut_anywhere_is_refused)
{
    static const char *const names[] = {POLYMESH "/points", POLYMESH "/faces", POLYMESH "/owner",
                                        POLYMESH "/boundary"};
    for (int bits = 0; bits < 4; bits++)
        for (int i = 0; i < FF_LENGTH(names); i++) {
            ff_text whole = {0};
            ff_error error;
            write_grid(*state, POLYMESH,
                       (foam_grid){{2, 1, 1}, .spelling = {.is_binary = bits & 1, .is_compact = bits & 2}});
            assert_ok(text_read_bytes(path_in(*state, names[i]).text, SIZE_MAX, &whole, &error));
            for (size_t size = 0; memchr(whole.bytes + size, ')', whole.size - size); size++) {
                write_bytes(*state, names[i], whole.bytes, size);
                assert_case_refused(*state, "", names[i]);
            }
            text_destroy(&whole);
        }
}

TEST(a_header_that_misstates_a_width_is_refused_at_the_byte)
{
    static const char narrow[] = "FoamFile{format binary;arch \"LSB;label=32\";}1(\1\0\0\0\0\0\0\0)";
    write_grid(*state, POLYMESH, (foam_grid){.cells = {2, 1, 1}});
    write_bytes(*state, POLYMESH "/neighbour", narrow, sizeof narrow - 1);
    assert_case_refused(*state, "", "neighbour: byte 46: this binary list of 1 items of 4 bytes");
    write_text(*state, POLYMESH "/points", "FoamFile{format binary;arch \"LSB;label=32;scalar=128\";}");
    assert_case_refused(*state, "", "scalar=128 are not read");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE_TEST(every_spelling_gives_the_same_cells),
        CASE_TEST(thousands_of_cells_keep_their_order),
        CASE_TEST(lists_may_be_uniform_empty_or_uncounted),
        CASE_TEST(unused_points_and_faces_are_dropped),
        CASE_TEST(zones_are_read_in_text_and_binary),
        CASE_TEST(damage_is_refused_with_its_place),
        CASE_TEST(a_file_cut_anywhere_is_refused),
        CASE_TEST(a_header_that_misstates_a_width_is_refused_at_the_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
