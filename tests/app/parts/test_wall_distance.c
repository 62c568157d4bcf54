/* Run under mpirun. Every rank finds the distances alone and with the others, and compares the two. */
#include "mesh/wall_distance.h"
#include "tests/mesh/support.h"

/* Bends the box so that faces tie and warp; it stays periodic along x. */
static void bend(ff_mesh *mesh)
{
    for (int32_t node = 0; node < mesh->node_count; node++) {
        double *p = mesh->points[node];
        double rise = 0.02 * cos(2 * M_PI * p[0]) * (1 + p[2]);
        p[0] += 1.7 * p[1];
        p[1] += rise;
    }
}

/* The walls are the part of ymin before `wall_end`. The halo's faces all claim to be walls. */
static double *find_distances(ff_mesh *mesh, double wall_end)
{
    ff_error error;
    bend(mesh);
    assert_ok(mesh_find_faces(mesh, &error));
    assert_ok(mesh_join_periodic(mesh, "xmin", "xmax", &error));
    assert_ok(mesh_measure(mesh, &error));
    FF_SCOPED bool *is_wall = NULL;
    assert_ok(FF_NEW(is_wall, mesh->boundary_face_count, &error));
    const ff_group *floor =
        &mesh->boundaries[mesh_find_group(mesh->boundaries, mesh->boundary_count, "ymin")];
    for (int32_t i = 0; i < floor->count; i++) {
        double center[3];
        mesh_face_center(mesh, mesh->boundary_faces[floor->members[i]], center);
        is_wall[floor->members[i]] = center[0] < wall_end;
    }
    for (int32_t i = 0; i < mesh->boundary_face_count; i++)
        is_wall[i] |= !mesh_owns(mesh, mesh->face_cells[mesh->boundary_faces[i]][0]);
    double *distance;
    assert_ok(FF_NEW(distance, mesh->cell_count, &error));
    assert_ok(mesh_wall_distance(mesh, is_wall, distance, &error));
    return distance;
}

static void compare(const ff_ranks *ranks, ff_box box, double wall_end)
{
    ff_error error;
    ff_mesh whole = {0}, part = {0};
    box.to[0] = box.to[1] = box.to[2] = 1;
    assert_ok(mesh_make_box(&box, &whole, &error));
    assert_ok(mesh_make_box_submesh(&box, ranks, (ff_cut){0}, &part, &error));
    FF_SCOPED double *expected = find_distances(&whole, wall_end);
    FF_SCOPED double *found = find_distances(&part, wall_end);
    assert_true(isfinite(expected[0]) == (wall_end > 0));
    for (int32_t cell = 0; cell < part.cell_count; cell++) {
        int32_t number = mesh_cell_number(&part, cell);
        size_t size = part.dimension * sizeof(double);
        /* Only the centroids of the last layer may differ. */
        if (mesh_owns(&part, cell) || memcmp(part.cell_center + cell * part.dimension,
                                             whole.cell_center + number * part.dimension, size) == 0)
            assert_memory_equal(&found[cell], &expected[number], sizeof(double));
    }
    mesh_destroy(&whole);
    mesh_destroy(&part);
}

static void parts_have_the_whole_mesh_s_bits(void **state)
{
    const double wall_ends[] = {0, 0.3, 1};
    for (int i = 0; i < FF_LENGTH(wall_ends); i++) {
        double wall_end = wall_ends[i];
        compare(*state, (ff_box){.dimension = 2, .cells = {40, 31}, .shape = FF_QUAD}, wall_end);
        compare(*state, (ff_box){.dimension = 3, .cells = {24, 9, 8}, .shape = FF_HEX}, wall_end);
        compare(
            *state,
            (ff_box){.dimension = 3, .cells = {9, 12, 4}, .shape = FF_TET, .jitter = 0.2, .shuffle = true},
            wall_end);
    }
}

static void ranks_may_outnumber_cells(void **state)
{
    compare(*state, (ff_box){.dimension = 2, .cells = {1, 1}, .shape = FF_QUAD}, 1);
}

static int start_ranks(void **state)
{
    ff_error error;
    ff_ranks *ranks;
    assert_ok(ranks_start((char *[]){NULL}, &ranks, &error));
    assert_true(ranks_count(ranks) > 1);
    *state = ranks;
    return 0;
}

static int finish_ranks(void **state)
{
    ranks_finish(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_have_the_whole_mesh_s_bits),
        cmocka_unit_test(ranks_may_outnumber_cells),
    };
    return cmocka_run_group_tests(tests, start_ranks, finish_ranks);
}
