/* A case's folders, its patches' types and its conditions. */
#include "tests/mesh/openfoam_case.h"

static foam_grid row_of(int cells)
{
    return (foam_grid){.cells = {cells, 1, 1}};
}

static void assert_reads(const test_path *folder, const char *name, int cells, const char *warning)
{
    assert_true(mesh_is_recognised(path_in(folder, name).text));
    ff_mesh mesh = read_case(folder, name);
    assert_int_equal(mesh.cell_count, cells);
    assert_true(warning ? warns_of(&mesh, warning) : mesh.warning_count == 0);
    mesh_destroy(&mesh);
}

TEST(any_path_that_stands_for_the_case_is_read_and_no_other)
{
    static const char *const ours[] = {"",          ".",           "constant",         "constant/",
                                       POLYMESH,    POLYMESH "/.", POLYMESH "/points", "a.foam",
                                       "a.OpenFOAM"};
    static const char *const others[] = {"a.foam.yaml", "constant/polyMesh/deck.yaml", "results",
                                         "results/points", "lost.foam"};
    write_grid(*state, POLYMESH, row_of(2));
    for (int i = 0; i < 2; i++) {
        write_text(*state, ours[FF_LENGTH(ours) - 1 - i], "");
        write_text(*state, others[i], "mesh: {}");
    }
    write_text(*state, "results/points", "1 2");
    for (int i = 0; i < FF_LENGTH(ours); i++)
        assert_reads(*state, ours[i], 2, NULL);
    for (int i = 0; i < FF_LENGTH(others); i++)
        assert_false(mesh_is_recognised(path_in(*state, others[i]).text));
    write_grid(*state, "results/copy", row_of(3));
    assert_reads(*state, "results/copy", 3, NULL);
}

TEST(a_case_without_a_whole_mesh_is_told_what_to_run)
{
    write_text(*state, "system/controlDict", "");
    assert_case_refused(*state, "", "run blockMesh");
    write_text(*state, POLYMESH "/boundary", "0()");
    assert_case_refused(*state, POLYMESH, "run blockMesh");
    write_grid(*state, "processor0/" POLYMESH, row_of(2));
    write_grid(*state, "processor1/" POLYMESH, row_of(3));
    assert_case_refused(*state, "", "run reconstructParMesh");
    write_grid(*state, POLYMESH, row_of(5));
    assert_reads(*state, "", 5, NULL);
    write_grid(*state, POLYMESH, row_of(4));
    assert_case_refused(*state, "", "decomposed into a mesh of 5 cells, but its whole mesh has 4");
    assert_reads(*state, POLYMESH, 4, "also decomposed");
    write_text(*state, "processor1/" POLYMESH "/owner", "1(0)");
    assert_case_refused(*state, "", "its parts do not say whether they are of this mesh");
    assert_reads(*state, POLYMESH, 4, "also decomposed");
    remove(path_in(*state, POLYMESH "/owner").text);
    assert_case_refused(*state, "", "`owner` is missing");
}

TEST(regions_are_read_one_at_a_time)
{
    write_grid(*state, "constant/solid/polyMesh", row_of(2));
    write_grid(*state, "constant/air/polyMesh", row_of(3));
    assert_case_refused(*state, "", "the regions air, solid");
    assert_reads(*state, "constant/air", 3, NULL);
    write_grid(*state, POLYMESH, row_of(5));
    assert_case_refused(*state, "", "has the regions air, solid beside its own mesh");
    assert_reads(*state, POLYMESH, 5, NULL);
}

TEST(a_later_mesh_is_never_passed_over_in_silence)
{
    write_grid(*state, POLYMESH, row_of(1));
    write_grid(*state, "9/polyMesh", row_of(2));
    write_grid(*state, "1e+01/polyMesh", row_of(3));
    assert_reads(*state, "", 3, "1e+01/polyMesh");
    assert_reads(*state, POLYMESH, 1, "a later mesh");
    assert_reads(*state, "1e+01", 3, NULL);
    write_text(*state, "11/polyMesh/points", "");
    assert_case_refused(*state, "", "has moved points in");
    assert_reads(*state, "1e+01/polyMesh", 3, "moved points");
}

TEST(interfaces_that_cannot_be_honoured_are_refused_by_name)
{
    static const char *const types[] = {
        "cyclicAMI", "cyclicACMI",      "cyclicPeriodicAMI",  "cyclicRepeatAMI",  "ggi",
        "cyclicGgi", "overlapGgi",      "mixingPlane",        "regionCouple",     "overset",
        "processor", "processorCyclic", "nonConformalCyclic", "immersedBoundary", "cyclicOfTheFuture",
        "mapped",    "mappedPatch",     "directMappedPatch",  "mappedInternal"};
    for (int i = 0; i < FF_LENGTH(types); i++) {
        char patch[80], words[80];
        snprintf(patch, sizeof patch, "seam type %s;", types[i]);
        snprintf(words, sizeof words, "boundary:12: the patch 'seam' has the type %s", types[i]);
        write_grid(*state, POLYMESH, (foam_grid){{2, 1, 1}, .sides = {patch}});
        assert_case_refused(*state, "", words);
    }
    write_grid(*state, POLYMESH, row_of(2));
    write_text(*state, POLYMESH "/meshModifiers", "1(mixer{type slidingInterface;})");
    assert_case_refused(*state, "", "meshModifiers:1: the mesh has a slidingInterface");
    edit_file(*state, POLYMESH "/boundary", "xmin",
              "seam {type nonConformalCyclic; nFaces 0; startFace 1;} xmin");
    assert_case_refused(*state, "", "nonConformalCyclic");
}

TEST(cyclic_patches_pair_by_name_by_group_and_by_halves)
{
    write_grid(
        *state, POLYMESH,
        (foam_grid){{3, 2, 2},
                    .sides = {"a type cyclic; neighbourPatch b;", "b type cyclic; neighbourPatch a;",
                              "c type cyclic; coupleGroup g;", "d type cyclic; coupleGroup g;",
                              "old type cyclic; featureCos 0.9;", "old type cyclic; featureCos 0.9;"}});
    ff_mesh mesh = read_case(*state, "");
    assert_int_equal(mesh.boundary_face_count, 0);
    assert_int_equal(mesh.period_count, 3);
    assert_string_equal(mesh.stated_sides[5].name, "old_half1");
    mesh_destroy(&mesh);
    edit_file(*state, POLYMESH "/boundary", "neighbourPatch a", "neighbourPatch c");
    assert_case_refused(*state, "", "'a' is coupled to 'b', but no such");
    write_grid(
        *state, POLYMESH,
        (foam_grid){{3, 2, 2},
                    .sides = {"a type cyclic; neighbourPatch b;", NULL, "b type cyclic; neighbourPatch a;"}});
    assert_case_refused(*state, "", "have 4 and 6 faces");
}

static void bend_to_sector(double at[3])
{
    double radius = 1 + at[1], angle = at[2] * M_PI / 6;
    at[1] = radius * cos(angle);
    at[2] = radius * sin(angle);
}

TEST(a_cyclic_sector_turns)
{
    write_grid(
        *state, POLYMESH,
        (foam_grid){{2, 2, 3},
                    bend_to_sector,
                    {[4] = "a type cyclic; neighbourPatch b; transform rotational; rotationAxis (1 0 0);",
                     "b type cyclic; neighbourPatch a;"},
                    {.digits = 6}});
    ff_mesh mesh = read_case(*state, "");
    assert_near(fabs(mesh.rotation.angle), M_PI / 6, 1e-5);
    assert_near(total_volume(&mesh), 3 * 1.5 * sin(M_PI / 18), 1e-5);
    assert_int_equal(mesh.boundary_count, 4);
    mesh_destroy(&mesh);
}

static void assert_kinds(const test_path *folder, const ff_boundary_kind kinds[6])
{
    ff_mesh mesh = read_case(folder, "");
    for (int i = 0; i < 6; i++)
        assert_int_equal(mesh.boundaries[i].kind, kinds[i]);
    mesh_destroy(&mesh);
}

TEST(patch_types_give_kinds)
{
    write_grid(*state, POLYMESH,
               (foam_grid){{1, 1, 1},
                           .sides = {"a type patch; physicalType inlet;",
                                     "b type patch; physicalType pressureOutlet;", "c type mappedWall;",
                                     "d type symmetryPlane; neighbourPatch e;", "e type symmetry;",
                                     "f type novel;"}});
    assert_kinds(*state, (ff_boundary_kind[]){FF_KIND_INLET, FF_KIND_OUTLET, FF_KIND_WALL, FF_KIND_SYMMETRY,
                                              FF_KIND_SYMMETRY, FF_KIND_UNSTATED});
    assert_reads(*state, "", 1, "'c' is a mappedWall");
    assert_reads(*state, "", 1, "unknown type novel");
}

TEST(conditions_give_kinds_and_never_fail_the_read)
{
    write_grid(
        *state, POLYMESH,
        (foam_grid){{1, 1, 1},
                    .sides = {"a type patch;", "b type patch;", "far1 type patch; physicalType outlet;",
                              "far2 type patch; inGroups 1(still);", "e type wall;", "f type patch;"}});
    write_text(
        *state, "0.orig/U",
        "#include \"values\"\ninternalField uniform (0 0 0); boundaryField {\n#includeEtc \"types\"\n"
        "a {type fixedValue; value uniform (0.01 0 0);} b {type inletOutlet; code #{ } #};} e {type slip;}"
        "still {type fixedValue; value $internalField;} \"(far|b).*\" {type freestreamVelocity;} "
        "\"x{999}{999}{999}\" {$a;}}");
    ff_boundary_kind kinds[] = {FF_KIND_INLET, FF_KIND_OUTLET,    FF_KIND_FARFIELD,
                                FF_KIND_WALL,  FF_KIND_SLIP_WALL, FF_KIND_UNSTATED};
    assert_kinds(*state, kinds);
    write_text(*state, "0/p", "boundaryField {a {type fixedValue;} b {type totalPressure;} f {{{");
    kinds[0] = FF_KIND_SUPERSONIC_INLET;
    kinds[1] = FF_KIND_UNSTATED;
    assert_kinds(*state, kinds);
    write_text(*state, "0/U", "\x1f\x8b not gzip");
    assert_kinds(*state, (ff_boundary_kind[6]){[2] = FF_KIND_OUTLET, [4] = FF_KIND_WALL});
}

TEST(a_jump_across_a_cyclic_is_refused)
{
    write_grid(
        *state, POLYMESH,
        (foam_grid){{2, 1, 1},
                    .sides = {"a type cyclic; neighbourPatch b;", "b type cyclic; neighbourPatch a;"}});
    write_text(*state, "0/p", "boundaryField {a {type fan;} b {type fan;}}");
    assert_case_refused(*state, "", "'a' has a jump in pressure, of the type fan");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE_TEST(any_path_that_stands_for_the_case_is_read_and_no_other),
        CASE_TEST(a_case_without_a_whole_mesh_is_told_what_to_run),
        CASE_TEST(regions_are_read_one_at_a_time),
        CASE_TEST(a_later_mesh_is_never_passed_over_in_silence),
        CASE_TEST(interfaces_that_cannot_be_honoured_are_refused_by_name),
        CASE_TEST(cyclic_patches_pair_by_name_by_group_and_by_halves),
        CASE_TEST(a_cyclic_sector_turns),
        CASE_TEST(patch_types_give_kinds),
        CASE_TEST(conditions_give_kinds_and_never_fail_the_read),
        CASE_TEST(a_jump_across_a_cyclic_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
