/* Run under mpirun. Every rank loads each deck twice, alone and with the others, and compares the two. */
#include "mesh/partition/partition.h"
#include "tests/app/parts/compare.h"

typedef struct {
    ff_ranks *ranks;
    test_path folder;
} team;

#define RANKS_TEST(name) static void name(void **state)

#define GAS "model: euler\ntime: {steps: 1}\ninitial: {density: 1, pressure: 1, velocity: [%s]}\n"
#define WATER "model: shallow_water\ntime: {steps: 1}\ninitial: {depth: 1}\n"
#define WALLS "boundaries: {default: outflow}\n"
#define SQUARE "mesh: {box: {cells: [48, 44], shuffle: true}}\n"

static void wait_for_all(const team *all)
{
    ranks_sum(all->ranks, &(int64_t){0}, 1);
}

/* The deck is refused with those words, or loads if they are NULL. Returns the cells that this rank owns. */
FF_PRINTF(3) static int32_t compare_loads(const team *all, const char *words, const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    wait_for_all(all);
    if (ranks_self(all->ranks) == 0)
        write_file(&all->folder, "deck.yaml", text);
    wait_for_all(all);

    test_path deck = path_in(&all->folder, "deck.yaml");
    ff_case whole = {0}, part = {0};
    ff_error error, part_error;
    ff_status status = case_load(&(ff_case_request){.path = deck.text}, &whole, &error);
    ff_status part_status =
        case_load(&(ff_case_request){.path = deck.text, .ranks = all->ranks}, &part, &part_error);
    if (part_status != status)
        fail_msg("%s\n%s", text, status == FF_OK ? part_error.message : error.message);
    int32_t own = 0;
    if (words) {
        assert_refused(status, words);
        assert_string_equal(part_error.message, error.message);
    } else {
        assert_ok(status);
        assert_is_part_of(&part, &whole);
        for (int32_t cell = 0; cell < part.mesh.cell_count; cell++)
            own += mesh_owns(&part.mesh, cell);
    }
    case_destroy(&whole);
    case_destroy(&part);
    return own;
}

static int32_t compare_meshes(const team *all, int dimension, const char *mesh)
{
    return compare_loads(all, NULL, GAS WALLS "mesh: {%s}\n", dimension == 2 ? "1, 0" : "1, 0, 0", mesh);
}

static int32_t slab_node(const int cells[3], int x, int y, int z)
{
    return (z * (cells[1] + 1) + y) * (cells[0] + 1) + x;
}

/* Those faces across `axis` at that level whose squares are among the first `count`. */
static void print_marker(FILE *file, const char *name, const int cells[3], int axis, int level, int count)
{
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    count = count ? count : cells[u] * cells[v];
    fprintf(file, "MARKER_TAG= %s\nMARKER_ELEMS= %d\n", name, count);
    for (int face = 0; face < count; face++) {
        fputs("9", file);
        for (int corner = 0; corner < 4; corner++) {
            int at[3];
            at[axis] = level;
            at[u] = face % cells[u] + (corner == 1 || corner == 2);
            at[v] = face / cells[u] + corner / 2;
            fprintf(file, " %d", slab_node(cells, at[0], at[1], at[2]));
        }
        fputs("\n", file);
    }
}

/* Hexahedra with noise in every coordinate, so that joining sides moves nodes. It has a node that no cell
 * uses, groups that overlap, lie inside or are no faces, and a side in no group. */
static void print_slab(FILE *file, const int cells[3])
{
    int count = cells[0] * cells[1] * cells[2], nodes = slab_node(cells, cells[0], cells[1], cells[2]) + 2;
    fprintf(file, "NDIME= 3\nNELEM= %d\n", count);
    for (int cell = 0; cell < count; cell++) {
        int x = cell % cells[0], y = cell / cells[0] % cells[1], z = cell / cells[0] / cells[1];
        fputs("12", file);
        for (int corner = 0; corner < 8; corner++)
            fprintf(file, " %d",
                    slab_node(cells, x + (corner + 1) % 4 / 2, y + corner % 4 / 2, z + corner / 4));
        fputs("\n", file);
    }
    fprintf(file, "NPOIN= %d\n", nodes);
    for (int node = 0; node < nodes; node++) {
        int at[] = {node % (cells[0] + 1), node / (cells[0] + 1) % (cells[1] + 1),
                    node / (cells[0] + 1) / (cells[1] + 1)};
        for (int axis = 0; axis < 3; axis++)
            fprintf(file, "%.17g%c", 0.3 * at[axis] + 1e-5 * sin(3.0 * node + axis), axis < 2 ? ' ' : '\n');
    }
    fputs("NMARK= 8\nMARKER_TAG= stray\nMARKER_ELEMS= 1\n5 0 2 3\n", file);
    print_marker(file, "west", cells, 0, 0, 0);
    print_marker(file, "east", cells, 0, cells[0], 0);
    print_marker(file, "south", cells, 1, 0, 0);
    print_marker(file, "north", cells, 1, cells[1], 0);
    print_marker(file, "floor", cells, 2, 0, 0);
    print_marker(file, "mat", cells, 2, 0, 2);
    print_marker(file, "baffle", cells, 0, cells[0] / 2, 0);
}

static void write_slab(const team *all, int x, int y, int z)
{
    wait_for_all(all);
    if (ranks_self(all->ranks) != 0)
        return;
    FILE *file = fopen(path_in(&all->folder, "slab.su2").text, "w");
    assert_non_null(file);
    print_slab(file, (const int[]){x, y, z});
    fclose(file);
}

RANKS_TEST(parts_of_a_box_have_the_whole_box_s_bits)
{
    compare_meshes(*state, 2, "box: {cells: [31, 23]}");
    compare_meshes(*state, 2,
                   "box: {cells: [40, 19], shape: triangle, jitter: 0.3, shuffle: true}, scale: 0.7");
    compare_meshes(*state, 3, "box: {cells: [21, 4, 11], jitter: 0.3, shuffle: true}");
    compare_meshes(*state, 3, "box: {cells: [3, 20, 4], shape: tet, jitter: 0.2}");
}

RANKS_TEST(periodic_boxes_have_the_whole_box_s_bits_however_thin)
{
    /* With three cells a rank, a halo ends on a periodic side, short of the nodes that snap its own. */
    const team *all = *state;
    compare_loads(all, NULL,
                  WATER WALLS
                  "mesh: {box: {cells: [%d, 1], from: [0.1, 0], to: [77.3, 1]}, periodic: [[xmin, xmax]]}",
                  FF_HALO_LAYERS * ranks_count(all->ranks));
    for (int thickness = 1; thickness <= 2; thickness++)
        compare_loads(
            *state, NULL,
            GAS "mesh: {box: {cells: [23, 19, %d], from: [0.1, -0.7, 0.3], to: [1.3, 3.1, 0.4], jitter: 0.3},"
                " periodic: [[zmin, zmax], [xmax, xmin], [ymin, ymax]]}",
            "1, 0, 0", thickness);
    compare_meshes(
        *state, 2,
        "box: {cells: [30, 28], to: [0.3, 0.7], shape: triangle, shuffle: true}, periodic: [[xmin, xmax]]");
    compare_meshes(*state, 3, "box: {cells: [20, 2, 1], shape: tet}, periodic: [[xmin, xmax], [zmin, zmax]]");
}

RANKS_TEST(refined_parts_have_the_whole_mesh_s_bits_and_numbers)
{
    compare_meshes(*state, 2,
                   "box: {cells: [25, 21], jitter: 0.3, shuffle: true}, refine: 1, periodic: [[xmin, xmax], "
                   "[ymin, ymax]]");
    compare_meshes(*state, 2,
                   "box: {cells: [3, 2], shape: triangle, jitter: 0.2}, refine: 4, periodic: [[ymin, ymax]]");
    compare_meshes(*state, 3,
                   "box: {cells: [19, 2, 1], shape: tet, jitter: 0.2}, refine: 1, periodic: [[xmin, xmax]]");
    compare_meshes(*state, 3, "file: '" GMSH_SAMPLES "/plain-4.1-text.msh', refine: 2");
}

/* Takes the steps itself, with every side periodic. */
static void compare_boxes(const team *all, ff_box box, ff_cut cut, int refinements)
{
    ff_error error;
    ff_case whole = {0}, part = {0};
    assert_ok(mesh_make_box(&box, &whole.mesh, &error));
    assert_ok(mesh_make_box_submesh(&box, all->ranks, cut, &part.mesh, &error));
    assert_true(part.mesh.cell_count < whole.mesh.cell_count);
    ff_mesh *meshes[] = {&whole.mesh, &part.mesh};
    for (int i = 0; i < FF_LENGTH(meshes); i++) {
        assert_ok(mesh_refine(meshes[i], refinements, &error));
        assert_ok(mesh_find_faces(meshes[i], &error));
        assert_ok(mesh_join_periodic(meshes[i], "xmin", "xmax", &error));
        assert_ok(mesh_join_periodic(meshes[i], "ymin", "ymax", &error));
        assert_ok(mesh_measure(meshes[i], &error));
    }
    assert_is_part_of(&part, &whole);
    case_destroy(&whole);
    case_destroy(&part);
}

/* A deck leaves only the last round to the ranks unless its mesh is large. */
RANKS_TEST(a_piece_can_be_refined_again_and_again)
{
    ff_box box = {.dimension = 2,
                  .cells = {22, 13},
                  .to = {1.1, 0.3},
                  .shape = FF_TRIANGLE,
                  .jitter = 0.3,
                  .shuffle = true};
    compare_boxes(*state, box, (ff_cut){0}, 3);
}

/* The cut expects two refinements, so a small box has bricks. Their last column is thinner than a halo. */
RANKS_TEST(bricks_have_the_whole_box_s_bits)
{
    const team *all = *state;
    ff_box box = {.dimension = 2,
                  .cells = {194, 50 * ranks_count(all->ranks)},
                  .to = {1.1, 0.3},
                  .shape = FF_QUAD,
                  .jitter = 0.3,
                  .shuffle = true};
    compare_boxes(all, box, (ff_cut){.is_patchy = true, .refinements = 2}, 0);
}

RANKS_TEST(parts_of_a_file_have_its_bits_groups_and_warnings)
{
    compare_meshes(*state, 3, "file: '" GMSH_SAMPLES "/plain-4.1-text.msh'");
    for (int thickness = 1; thickness <= 17; thickness += 16) {
        write_slab(*state, 24, thickness, 2);
        compare_meshes(*state, 3, "file: slab.su2, scale: 3");
        compare_meshes(*state, 3, "file: slab.su2, periodic: [[west, east], [north, south]]");
        compare_meshes(*state, 3, "file: slab.su2, periodic: [[south, north], [west, east]], refine: 1");
    }
}

RANKS_TEST(parts_of_real_meshes_have_their_bits)
{
    compare_loads(*state, NULL,
                  WATER "mesh: {file: '%s', refine: 2, periodic: [[periodic_0_r, periodic_0_l], "
                        "[periodic_1_l, periodic_1_r]]}",
                  data_path("gmsh/pyfr_euler_vortex.msh").text);
    compare_loads(*state, NULL, WATER WALLS "mesh: {file: '%s', refine: 1}",
                  data_path("gmsh/pyfr_cylinder_order2.msh").text);
    compare_loads(*state, NULL, GAS WALLS "mesh: {file: '%s', refine: 1}", "1, 0, 0",
                  data_path("gmsh/petsc_tet_binary41.msh").text);
    compare_loads(*state, NULL, GAS WALLS "mesh: {file: '%s'}", "1, 0, 0",
                  data_path("su2/sphere_slice_mixed.su2").text);
}

RANKS_TEST(ranks_share_the_cells_evenly)
{
    const team *all = *state;
    write_slab(all, 30, 28, 2);
    double share = 1680.0 / ranks_count(all->ranks);
    assert_near(compare_meshes(all, 3, "file: slab.su2"), share, 0.1 * share);
    assert_near(compare_meshes(all, 2, "box: {cells: [42, 40]}"), share, 0.1 * share);
}

RANKS_TEST(ranks_may_outnumber_cells)
{
    compare_meshes(*state, 2, "box: {cells: [1, 1]}, periodic: [[xmin, xmax], [ymin, ymax]]");
    compare_meshes(*state, 3, "box: {cells: [1, 2, 1]}, refine: 1");
    write_slab(*state, 2, 1, 1);
    compare_loads(
        *state, NULL,
        GAS WALLS
        "mesh: {file: slab.su2, periodic: [[west, east]]}\n"
        "monitors: {drag: {type: force, boundaries: floor}, here: {type: probe, at: [0.4, 0.1, 0.1]}}",
        "3, 0, 1");
}

RANKS_TEST(a_raster_s_parts_have_its_bits)
{
    const team *all = *state;
    if (ranks_self(all->ranks) == 0)
        write_file(
            &all->folder, "bed.asc",
            "ncols 3\nnrows 2\nxllcorner 0.1\nyllcorner 5\ncellsize 0.3\nNODATA_value -9\n1 2 3\n4 -9 6\n");
    compare_loads(all, NULL, WATER WALLS "mesh: {raster: bed.asc, refine: 3}");
}

RANKS_TEST(what_only_one_rank_sees_holds_for_all)
{
    compare_loads(*state, NULL,
                  WATER "mesh: {box: {cells: [48, 44], jitter: 0.4}}\n"
                        "boundaries: {default: wall, ymax: wall, top: {type: outflow, where: y > 0.999},\n"
                        "  gap: {type: outflow, where: 'x > 0.99 && y < 0.03'}}\n"
                        "sources: {tap: {type: rain, rate: 1, where: 'x < 0.03 && y > 0.97'}}\n"
                        "monitors: {corner: {type: probe, at: [1, 1]}, middle: {type: probe, at: [0.5, 0]}}\n"
                        "output: {maps: {fields: depth}}");
    compare_loads(*state, NULL,
                  GAS WALLS "mesh: {file: '" GMSH_SAMPLES "/plain-4.1-text.msh', refine: 1}\n"
                            "monitors: {some: {type: integral, where: {zone: prisms}}}",
                  "1, 0, 0");
}

RANKS_TEST(a_faulty_deck_gets_the_message_of_one_process)
{
    compare_loads(*state, "has no condition", WATER SQUARE "boundaries: {xmin: wall}");
    compare_loads(*state, "no boundary face's centre",
                  WATER SQUARE "boundaries: {in: {type: wall, where: 'abs(x - 0.5) + abs(y - 0.5) < 0.45'}}");
    compare_loads(*state, "not a number",
                  WATER SQUARE "boundaries: {in: {type: wall, where: sqrt(0.8 - x)}}");
    compare_loads(*state, "outside the mesh",
                  WATER SQUARE WALLS "monitors: {far: {type: probe, at: [2, 0]}}");
    compare_loads(*state, "no cell's centre",
                  WATER SQUARE WALLS "monitors: {none: {type: integral, where: x > 1}}");
    compare_loads(*state, "not a number",
                  WATER SQUARE WALLS "monitors: {bad: {type: integral, where: sqrt(0.9 - x)}}");
    for (int sign = -1; sign <= 1; sign += 2)
        compare_loads(*state, sign < 0 ? "at no face" : NULL,
                      GAS SQUARE "boundaries: {default: outflow, xmin: {type: inlet, total_pressure: 2, "
                                 "total_temperature: 1, direction: [%d, 1]}}",
                      "1, 0", sign);
    write_slab(*state, 24, 17, 1);
    compare_loads(*state, "share faces",
                  GAS "mesh: {file: slab.su2}\nboundaries: {floor: slip_wall, mat: outflow}", "1, 0, 0");
}

RANKS_TEST(a_faulty_mesh_gets_the_message_of_one_process)
{
    compare_loads(*state, "absent.su2", WATER WALLS "mesh: {file: absent.su2}");
    compare_loads(*state, "has no partner",
                  WATER WALLS "mesh: {box: {cells: [30, 30], shuffle: true}, periodic: [[xmin, ymax]]}");
    compare_loads(*state, "has 32 faces",
                  WATER WALLS "mesh: {box: {cells: [3, 4]}, refine: 3, periodic: [[xmin, ymax]]}");
    compare_loads(*state, "did you mean",
                  WATER WALLS "mesh: {box: {cells: [3, 4]}, periodic: [[xmin, xmaz]]}");
    compare_loads(*state, "1e-30",
                  GAS WALLS "mesh: {box: {cells: [12, 5, 5], shape: tet, shuffle: true}, scale: 1e-40}",
                  "1, 0, 0");
}

/* As when one node sees other files than the rest. The last rank's own deck fails early, midway or late. */
RANKS_TEST(a_failure_on_one_rank_reaches_all)
{
    static const char *const settings[] = {"time.steps=absent", "mesh.box.jitter=absent",
                                           "initial.depth=absent", "monitors.here.at=absent",
                                           "output.every=absent"};
    const team *all = *state;
    compare_loads(all, NULL, WATER SQUARE WALLS "monitors: {here: {type: probe, at: [0, 0]}}");
    test_path deck = path_in(&all->folder, "deck.yaml");
    bool is_last = ranks_self(all->ranks) == ranks_count(all->ranks) - 1;
    for (int i = 0; i < FF_LENGTH(settings); i++) {
        ff_case_request request = {
            .path = deck.text, .setting_count = is_last, .settings = settings + i, .ranks = all->ranks};
        ff_case part = {0};
        ff_error error;
        assert_refused(case_load(&request, &part, &error), "absent");
        case_destroy(&part);
    }
}

static int start_team(void **state)
{
    ff_error error;
    team *all = *state = calloc(1, sizeof *all);
    assert_ok(ranks_start((char *[]){NULL}, &all->ranks, &error));
    assert_true(ranks_count(all->ranks) > 1);
    if (ranks_self(all->ranks) == 0)
        all->folder = scratch_folder();
    ranks_broadcast(all->ranks, 0, &all->folder, sizeof all->folder);
    return 0;
}

static int finish_team(void **state)
{
    team *all = *state;
    wait_for_all(all);
    if (ranks_self(all->ranks) == 0)
        remove_folder(&all->folder);
    ranks_finish(all->ranks);
    free(all);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_of_a_box_have_the_whole_box_s_bits),
        cmocka_unit_test(periodic_boxes_have_the_whole_box_s_bits_however_thin),
        cmocka_unit_test(refined_parts_have_the_whole_mesh_s_bits_and_numbers),
        cmocka_unit_test(a_piece_can_be_refined_again_and_again),
        cmocka_unit_test(bricks_have_the_whole_box_s_bits),
        cmocka_unit_test(parts_of_a_file_have_its_bits_groups_and_warnings),
        cmocka_unit_test(parts_of_real_meshes_have_their_bits),
        cmocka_unit_test(ranks_share_the_cells_evenly),
        cmocka_unit_test(ranks_may_outnumber_cells),
        cmocka_unit_test(a_raster_s_parts_have_its_bits),
        cmocka_unit_test(what_only_one_rank_sees_holds_for_all),
        cmocka_unit_test(a_faulty_deck_gets_the_message_of_one_process),
        cmocka_unit_test(a_faulty_mesh_gets_the_message_of_one_process),
        cmocka_unit_test(a_failure_on_one_rank_reaches_all),
    };
    return cmocka_run_group_tests(tests, start_team, finish_team);
}
