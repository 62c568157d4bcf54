#include <omp.h>

#include "tests/mesh/support.h"

static const int cells_per_square[] = {[FF_TRIANGLE] = 2, [FF_QUAD] = 1, [FF_TET] = 6, [FF_HEX] = 1};

/* Squares or cubes of side 0.7, jittered and shuffled. */
static ff_box rough_box(ff_shape shape, int32_t x, int32_t y, int32_t z, double from)
{
    return (ff_box){shape >= FF_TET ? 3 : 2,
                    {x, y, z},
                    {from, from, from},
                    {from + 0.7 * x, from + 0.7 * y, from + 0.7 * z},
                    shape,
                    0.3,
                    true};
}

static ff_mesh begin(ff_box box, int refinements)
{
    ff_mesh mesh = {0};
    ff_error error;
    assert_ok(mesh_make_box(&box, &mesh, &error));
    assert_ok(mesh_refine(&mesh, refinements, &error));
    return mesh;
}

TEST(a_box_and_its_refinements_fill_the_space_and_name_its_sides)
{
    for (ff_shape shape = FF_TRIANGLE; shape <= FF_HEX; shape++)
        for (int times = 0; times <= 2; times++) {
            ff_mesh mesh = begin(rough_box(shape, 5, 4, 3, -1), times);
            finish(&mesh);
            bool solid = mesh.dimension == 3;
            int layers = solid ? 3 << times : 1, halves = shape == FF_TET ? 2 : 1;
            assert_int_equal(mesh.cell_count, (5 << times) * (4 << times) * layers * cells_per_square[shape]);
            assert_near(total_volume(&mesh), 3.5 * 2.8 * (solid ? 2.1 : 1), 1e-11);
            assert_int_equal(mesh.boundary_count, 2 * mesh.dimension);
            assert_int_equal(faces_on(&mesh, "xmax"), (4 << times) * layers * halves);
            assert_int_equal(faces_on(&mesh, "ymin"), (5 << times) * layers * halves);
            mesh_destroy(&mesh);
        }
}

TEST(the_grid_names_the_square_that_holds_each_refined_cell)
{
    for (ff_shape shape = FF_TRIANGLE; shape <= FF_HEX; shape++) {
        ff_box box = rough_box(shape, 3, 2, 2, 0);
        box.jitter = 0;
        ff_mesh mesh = begin(box, 2);
        finish(&mesh);
        assert_int_equal(mesh.grid.cells[0], 12);
        for (int32_t cell = 0; cell < mesh.cell_count; cell++) {
            double c[3];
            mesh_cell_center(&mesh, cell, c);
            assert_int_equal(mesh.grid.position[cell],
                             (int)(c[0] / 0.175) + 12 * ((int)(c[1] / 0.175) + 8 * (int)(c[2] / 0.175)));
        }
        mesh_destroy(&mesh);
    }
}

TEST(periodic_boxes_close_however_thin_and_far_from_the_origin)
{
    /* The last box straddles 2^22, where the spacing of doubles changes. */
    const ff_box sizes[] = {rough_box(0, 1, 1, 1, 0), rough_box(0, 2, 1, 2, -0.3),
                            rough_box(0, 5, 4, 3, 4194303.1)};
    for (ff_shape shape = FF_TRIANGLE; shape <= FF_HEX; shape++)
        for (int i = 0; i < 2 * FF_LENGTH(sizes); i++) {
            const ff_box *size = &sizes[i / 2];
            ff_mesh mesh =
                begin(rough_box(shape, size->cells[0], size->cells[1], size->cells[2], size->from[0]), i % 2);
            ff_error error;
            assert_ok(mesh_find_faces(&mesh, &error));
            assert_ok(mesh_join_periodic(&mesh, "xmin", "xmax", &error));
            assert_ok(mesh_join_periodic(&mesh, "ymax", "ymin", &error));
            if (mesh.dimension == 3)
                assert_ok(mesh_join_periodic(&mesh, "zmin", "zmax", &error));
            assert_ok(mesh_measure(&mesh, &error));
            assert_sound(&mesh);
            assert_int_equal(mesh.boundary_count, 0);
            assert_int_equal(2 * mesh.face_count, mesh.cell_face_start[mesh.cell_count]);
            mesh_destroy(&mesh);
        }
}

TEST(periodic_sides_that_differ_are_refused)
{
    ff_mesh mesh = begin(rough_box(FF_QUAD, 4, 4, 1, 0), 0);
    ff_error error;
    assert_ok(mesh_find_faces(&mesh, &error));
    assert_refused(mesh_join_periodic(&mesh, "xmin", "ymax", &error), "has no partner");
    assert_refused(mesh_join_periodic(&mesh, "xmin", "xmin", &error), "faces in common");
    assert_refused(mesh_join_periodic(&mesh, "xmin", "xmaxx", &error), "did you mean 'xmax'?");
    mesh_destroy(&mesh);
}

TEST(a_box_or_a_refinement_over_the_limit_is_refused_before_it_is_made)
{
    ff_box huge = rough_box(FF_TET, INT32_MAX, INT32_MAX, INT32_MAX, 0);
    ff_mesh mesh = {0};
    ff_error error;
    assert_refused(mesh_make_box(&huge, &mesh, &error), "over the limit");
    mesh_destroy(&mesh);
    mesh = begin(rough_box(FF_QUAD, 4, 4, 1, 0), 0);
    assert_refused(mesh_refine(&mesh, INT32_MAX, &error), "over the limit");
    mesh_destroy(&mesh);
}

TEST(a_point_is_found_in_the_lowest_cell_that_holds_it)
{
    for (ff_shape shape = FF_TRIANGLE; shape <= FF_HEX; shape++) {
        ff_mesh mesh = begin(rough_box(shape, 3, 3, 3, 6354265), 0);
        finish(&mesh);
        for (int32_t cell = 0; cell < mesh.cell_count; cell++) {
            double center[3];
            mesh_cell_center(&mesh, cell, center);
            assert_int_equal(cell_at(&mesh, center), cell);
        }
        for (int i = 0; i < mesh.cell_node_start[1]; i++)
            assert_int_equal(cell_at(&mesh, mesh.points[mesh.cell_nodes[i]]), 0);
        assert_int_equal(cell_at(&mesh, (double[]){6354264.999, 6354266, 6354266}), FF_NO_CELL);
        mesh_destroy(&mesh);
    }
}

static int32_t *ordered_cells(const ff_mesh *mesh, int32_t group)
{
    int32_t *cells = test_malloc(mesh->cell_count * sizeof *cells);
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        cells[cell] = cell;
    ff_error error;
    assert_ok(mesh_order_cells(mesh, cells, mesh->cell_count, group, &error));
    return cells;
}

TEST(tiles_of_a_stretched_and_shuffled_grid_are_squares_counted_in_cells)
{
    ff_mesh mesh = begin((ff_box){2, {64, 64}, {0, 0}, {1, 1e-4}, FF_QUAD, 0, true}, 0);
    finish(&mesh);
    int32_t *cells = ordered_cells(&mesh, 256), tile[64 * 64] = {0}, cut = 0;
    for (int32_t i = 0; i < mesh.cell_count; i++)
        tile[cells[i]] += 1 + i / 256;
    for (int32_t face = 0; face < mesh.face_count; face++)
        cut +=
            mesh.face_cells[face][1] >= 0 && tile[mesh.face_cells[face][0]] != tile[mesh.face_cells[face][1]];
    assert_int_equal(cut, 2 * 3 * 64); /* 4 x 4 tiles */
    test_free(cells);
    mesh_destroy(&mesh);
}

/* How many runs of `length` cells, from the first on, are the first run moved along the grid. */
static int32_t count_like_runs(const ff_mesh *mesh, const int32_t *cells, int32_t length)
{
    const int32_t *position = mesh->grid.position;
    int32_t i = 0;
    while (i < mesh->cell_count && position[cells[i]] - position[cells[i - i % length]] ==
                                       position[cells[i % length]] - position[cells[0]])
        i++;
    return i / length;
}

static void assert_has_each_cell_once(const ff_mesh *mesh, const int32_t *cells)
{
    bool *seen = test_calloc(mesh->cell_count, sizeof *seen);
    for (int32_t i = 0; i < mesh->cell_count; i++) {
        assert_false(seen[cells[i]]);
        seen[cells[i]] = true;
    }
    test_free(seen);
}

TEST(the_first_runs_of_a_box_are_equal_blocks)
{
    const struct {
        ff_box box;
        int32_t group, block_cells, blocks;
    } cases[] = {
        {{2, {100, 50}, {0}, {1, 1}, FF_QUAD, 0, false}, 192, 16 * 12, 6 * 4},
        {{2, {100, 50}, {0}, {1, 1}, FF_TRIANGLE, 0.3, true}, 256, 16 * 8 * 2, 6 * 6},
        {{3, {17, 9, 9}, {0}, {1, 1, 1}, FF_HEX, 0, false}, 128, 8 * 4 * 4, 2 * 2 * 2},
        {{3, {13, 9, 9}, {0}, {1, 1, 1}, FF_TET, 0, false}, 128, 4 * 4 * 4 * 6, 3 * 2 * 2},
    };
    for (int i = 0; i < FF_LENGTH(cases); i++) {
        ff_mesh mesh = begin(cases[i].box, 0);
        finish(&mesh);
        int32_t *cells = ordered_cells(&mesh, cases[i].group);
        assert_has_each_cell_once(&mesh, cells);
        assert_int_equal(count_like_runs(&mesh, cells, cases[i].block_cells), cases[i].blocks);
        test_free(cells);
        mesh_destroy(&mesh);
    }
}

TEST(a_block_with_a_hole_comes_after_the_whole_ones)
{
    uint8_t valid[48][64];
    memset(valid, 1, sizeof valid);
    valid[20][20] = 0;
    ff_mesh mesh = {0};
    ff_error error;
    assert_ok(mesh_make_grid(&(ff_pixels){64, 48, {0, 0}, {1, 1}, valid[0]}, "holed", &mesh, &error));
    finish(&mesh);
    int32_t *cells = ordered_cells(&mesh, 256);
    assert_has_each_cell_once(&mesh, cells);
    assert_int_equal(count_like_runs(&mesh, cells, 256), 4 * 3 - 1);
    test_free(cells);
    mesh_destroy(&mesh);
}

TEST(like_cells_of_an_even_box_have_the_same_bits_however_its_nodes_are_rounded)
{
    for (ff_shape shape = FF_TRIANGLE; shape <= FF_HEX; shape++) {
        ff_box box = rough_box(shape, 9, 7, 5, 6354265.1);
        box.jitter = 0, box.shuffle = false;
        ff_mesh mesh = begin(box, 0);
        finish(&mesh);
        double filled = 0;
        for (int32_t cell = 0; cell < cells_per_square[shape]; cell++)
            filled += mesh.cell_volume[cell];
        assert_true(fabs(filled / pow(0.7, mesh.dimension) - 1) < 1e-9);
        for (int32_t cell = 0; cell < mesh.cell_count; cell++)
            assert_true(mesh.cell_volume[cell] == mesh.cell_volume[cell % cells_per_square[shape]]);
        for (int32_t face = 0; face < mesh.face_count; face++) {
            int32_t like = 0, cell = mesh.face_cells[face][0] % cells_per_square[shape];
            while (mesh.face_cells[like][0] % cells_per_square[shape] != cell ||
                   mesh.face_place[like] != mesh.face_place[face])
                like++;
            int axes = mesh.dimension;
            assert_true(mesh.face_area[face] == mesh.face_area[like]);
            assert_memory_equal(mesh.face_normal + face * axes, mesh.face_normal + like * axes,
                                axes * sizeof(double));
            assert_memory_equal(mesh.face_offset + 2 * face * axes, mesh.face_offset + 2 * like * axes,
                                axes * sizeof(float));
        }
        mesh_destroy(&mesh);
    }
}

TEST(no_result_depends_on_the_number_of_threads)
{
    ff_mesh meshes[2];
    int32_t *orders[2];
    for (int i = 0; i < 2; i++) {
        omp_set_num_threads(1 + 2 * i);
        meshes[i] = begin(rough_box(FF_TRIANGLE, 170, 150, 1, 0), 1);
        finish(&meshes[i]);
        orders[i] = ordered_cells(&meshes[i], 200);
    }
    size_t cells = meshes[0].cell_count, faces = meshes[0].face_count;
    assert_memory_equal(meshes[0].cell_nodes, meshes[1].cell_nodes, 3 * cells * sizeof(int32_t));
    assert_memory_equal(meshes[0].cell_faces, meshes[1].cell_faces, 3 * cells * sizeof(int32_t));
    assert_memory_equal(meshes[0].face_normal, meshes[1].face_normal, 2 * faces * sizeof(double));
    assert_memory_equal(orders[0], orders[1], cells * sizeof(int32_t));
    for (int i = 0; i < 2; i++) {
        test_free(orders[i]);
        mesh_destroy(&meshes[i]);
    }
}

TEST(a_grid_has_a_cell_for_each_valid_pixel_and_a_boundary_around_the_others)
{
    const uint8_t valid[] = {0, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1};
    ff_mesh mesh = {0};
    ff_error error;
    assert_ok(mesh_make_grid(&(ff_pixels){4, 3, {100, 200}, {2, 3}, valid}, "dem", &mesh, &error));
    assert_ok(mesh_refine(&mesh, 1, &error));
    finish(&mesh);
    assert_near(total_volume(&mesh), 10 * 6, 0);
    assert_int_equal(faces_on(&mesh, "nodata"), 2 * (2 + 4));
    assert_int_equal(faces_on(&mesh, "xmin"), 2 * 2);
    assert_int_equal(faces_on(&mesh, "ymax"), 2 * 4);
    assert_int_equal(mesh.boundary_count, 5);
    assert_int_equal(mesh.grid.position[0], 2);
    mesh_destroy(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_and_its_refinements_fill_the_space_and_name_its_sides),
        cmocka_unit_test(the_grid_names_the_square_that_holds_each_refined_cell),
        cmocka_unit_test(periodic_boxes_close_however_thin_and_far_from_the_origin),
        cmocka_unit_test(periodic_sides_that_differ_are_refused),
        cmocka_unit_test(a_box_or_a_refinement_over_the_limit_is_refused_before_it_is_made),
        cmocka_unit_test(a_point_is_found_in_the_lowest_cell_that_holds_it),
        cmocka_unit_test(tiles_of_a_stretched_and_shuffled_grid_are_squares_counted_in_cells),
        cmocka_unit_test(the_first_runs_of_a_box_are_equal_blocks),
        cmocka_unit_test(a_block_with_a_hole_comes_after_the_whole_ones),
        cmocka_unit_test(like_cells_of_an_even_box_have_the_same_bits_however_its_nodes_are_rounded),
        cmocka_unit_test(no_result_depends_on_the_number_of_threads),
        cmocka_unit_test(a_grid_has_a_cell_for_each_valid_pixel_and_a_boundary_around_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
