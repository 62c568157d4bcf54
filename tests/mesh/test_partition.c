/* How the wet cells of a flood fall to the ranks, by counting them. */
#include "mesh/blocks.h"
#include "mesh/builder.h"
#include "mesh/partition/partition.h"
#include "mesh/readers/mesh_file.h"
#include "mesh/shape.h"
#include "tests/mesh/support.h"

enum { MOST_RANKS = 16 };

static const int rank_counts[] = {2, 4, 7, MOST_RANKS};

/* Each covers a tenth or an eighth of the unit square. */
enum { STRIP, VALLEY, RIVER, OTHER_RIVER, POOL, FLOODS };

static bool is_wet(int flood, double x, double y)
{
    const bool wet[FLOODS] = {x < 0.122, fabs(y - 0.5) < 0.05, fabs(x - y) < 0.05, fabs(x + y - 1) < 0.05,
                              (x - 0.4) * (x - 0.4) + (y - 0.55) * (y - 0.55) < 0.1 / M_PI};
    return wet[flood];
}

typedef struct {
    int ranks;
    double cells[MOST_RANKS], cut_faces[MOST_RANKS], wet[FLOODS][MOST_RANKS];
} tally;

static double mean(const tally *counted, const double *counts)
{
    double sum = 0;
    for (int rank = 0; rank < counted->ranks; rank++)
        sum += counts[rank];
    return sum / counted->ranks;
}

static double greatest(const tally *counted, const double *counts)
{
    double most = 0;
    for (int rank = 0; rank < counted->ranks; rank++)
        most = fmax(most, counts[rank]);
    return most;
}

static double imbalance(const tally *counted, const double *counts)
{
    return greatest(counted, counts) / mean(counted, counts);
}

/* Two layers behind each face, as a share of a rank's cells, after so many refinements. */
static double halo(const tally *counted, int refinements)
{
    return ldexp(2 * greatest(counted, counted->cut_faces) / mean(counted, counted->cells), -refinements);
}

static void add_cell(tally *counted, int owner, double x, double y)
{
    counted->cells[owner]++;
    for (int flood = 0; flood < FLOODS; flood++)
        counted->wet[flood][owner] += is_wet(flood, x, y);
}

static void add_face(tally *counted, int owner, int other)
{
    counted->cut_faces[owner] += owner != other;
    counted->cut_faces[other] += owner != other;
}

/* Bricks have about 256 cells a side, and a flood covers only a few of each rank's. They lie in a lattice, so
 * in some direction a river meets one rank's more often, whatever the pitch. It may then fare as with bricks
 * dealt at random: n of them, give or take twice the root of n. Other floods, and the mean of all, must stay
 * under `most_wet`. */
static void assert_shared_out(const tally *counted, int refinements, double most_wet, double most_halo)
{
    assert_near(imbalance(counted, counted->cells), 1, 0.01);
    assert_near(halo(counted, refinements), 0, most_halo);
    double sum = 0;
    for (int flood = 0; flood < FLOODS; flood++) {
        double bricks = ldexp(mean(counted, counted->wet[flood]), 2 * refinements) / (256 * 256);
        bool is_river = flood != STRIP && flood != POOL;
        assert_near(imbalance(counted, counted->wet[flood]), 1, is_river ? 2 / sqrt(bricks) : most_wet - 1);
        sum += imbalance(counted, counted->wet[flood]);
    }
    assert_near(sum / FLOODS, 1, most_wet - 1);
}

/* The box stands for one that two refinements make four times as fine. */
static tally count_box(int32_t side, int ranks, bool is_patchy)
{
    const int32_t cells[] = {side, side, 1};
    brick_wall wall = bricks_plan((ff_cut){is_patchy, 2}, ranks, (int64_t)side * side, side);
    tally counted = {.ranks = ranks};
    for (int32_t y = 0; y < side; y++)
        for (int32_t x = 0; x < side; x++) {
            int owner = block_owner(cells, &wall, (int32_t[]){x, y, 0});
            add_cell(&counted, owner, (x + 0.5) / side, (y + 0.5) / side);
            add_face(&counted, owner, block_owner(cells, &wall, (int32_t[]){x - (x > 0), y, 0}));
            add_face(&counted, owner, block_owner(cells, &wall, (int32_t[]){x, y - (y > 0), 0}));
        }
    return counted;
}

TEST(ranks_share_the_water_in_a_box)
{
    for (int i = 0; i < FF_LENGTH(rank_counts); i++) {
        tally counted = count_box(rank_counts[i] < MOST_RANKS ? 1024 : 2048, rank_counts[i], true);
        assert_shared_out(&counted, 2, 1.3, 0.04);
    }
}

TEST(a_box_that_is_all_at_work_or_small_has_compact_parts)
{
    tally gas = count_box(512, 4, false), small = count_box(160, 4, true);
    assert_int_equal(greatest(&gas, gas.cut_faces), 512);
    assert_int_equal(greatest(&small, small.cut_faces), 160);
}

TEST(cells_are_even_and_halos_thin_in_a_box_of_any_shape)
{
    static const int32_t shapes[][3] = {{30000, 100, 1}, {100, 30000, 1}, {6000, 700, 1}, {1500, 1300, 1}};
    for (int i = 0; i < FF_LENGTH(shapes); i++)
        for (int ranks = 2; ranks <= MOST_RANKS; ranks++) {
            const int32_t *cells = shapes[i];
            double share = (double)cells[0] * cells[1] / ranks, own = 0, held = 0;
            brick_wall wall = bricks_plan((ff_cut){true, 0}, ranks, (int64_t)cells[0] * cells[1], cells[0]);
            FF_SCOPED_BY(blocks_destroy) grid_blocks blocks = {0};
            ff_error error;
            assert_ok(blocks_around_rank(cells, &wall, ranks - 1, 0, &blocks, &error));
            for (const grid_block *block = blocks.items; block < blocks.items + blocks.count; block++) {
                own += block_size(block);
                held += (block->size[0] + 4.0) * (block->size[1] + 4);
            }
            assert_near(own, share, 0.01 * share);
            assert_near(held, own, 0.08 * own);
        }
}

/* Takes the mesh over. Places are scaled to its bounds. */
static void count_mesh(ff_mesh *whole, tally counted[], int count)
{
    ff_error error;
    ff_mesh mesh = {0};
    double low[3], high[3];
    mesh_bounds(whole, low, high);
    assert_ok(mesh_make_connectivity(whole, &mesh, &error));
    assert_ok(mesh_find_faces(&mesh, &error));
    FF_SCOPED int32_t *owner = NULL;
    assert_ok(FF_NEW(owner, mesh.cell_count, &error));
    for (int i = 0; i < count; i++) {
        counted[i] = (tally){.ranks = rank_counts[i]};
        assert_ok(partition_cells(&mesh, (ff_cut){true, 2}, rank_counts[i], owner, &error));
        for (int32_t cell = 0; cell < mesh.cell_count; cell++) {
            const double *at = mesh.points[mesh_cell_corners(&mesh, cell)[0]];
            add_cell(counted + i, owner[cell], (at[0] - low[0]) / (high[0] - low[0]),
                     (at[1] - low[1]) / (high[1] - low[1]));
            for (mesh_side side = mesh.cell_face_start[cell]; side < mesh.cell_face_start[cell + 1]; side++)
                if (mesh.builder->partners[side] > side)
                    add_face(counted + i, owner[cell], owner[side_cell(&mesh, mesh.builder->partners[side])]);
        }
    }
    mesh_destroy(&mesh);
    mesh_destroy(whole);
}

TEST(ranks_share_the_water_on_a_raster_with_a_ragged_edge)
{
    enum { SIDE = 1200 };
    ff_error error;
    ff_mesh mesh = {0};
    FF_SCOPED uint8_t *valid = NULL;
    assert_ok(FF_NEW(valid, SIDE * SIDE, &error));
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            valid[y * SIDE + x] = y < SIDE - 100 + 100 * sin(0.01 * x);
    assert_ok(mesh_make_grid(&(ff_pixels){SIDE, SIDE, {0, 0}, {1, 1}, valid}, "land", &mesh, &error));
    tally counted[3];
    count_mesh(&mesh, counted, FF_LENGTH(counted));
    for (int i = 0; i < FF_LENGTH(counted); i++)
        assert_shared_out(counted + i, 2, 1.3, 0.04);
}

TEST(ranks_share_the_water_on_a_mesh_that_is_no_grid)
{
    ff_error error;
    ff_mesh mesh = {0};
    ff_box box = {.dimension = 2, .cells = {720, 720}, .to = {3, 3}, .shape = FF_TRIANGLE, .jitter = 0.3};
    assert_ok(mesh_make_box(&box, &mesh, &error));
    free(mesh.grid.position);
    mesh.grid = (ff_grid){0};
    tally counted[3];
    count_mesh(&mesh, counted, FF_LENGTH(counted));
    for (int i = 0; i < FF_LENGTH(counted); i++)
        assert_shared_out(counted + i, 2, 1.3, 0.05);
}

TEST(halos_stay_thin_in_malpasset_s_winding_valley)
{
    ff_error error;
    ff_mesh mesh = {0};
    assert_ok(mesh_read(data_path("water/malpasset/malpasset.msh").text, &mesh, &error));
    assert_ok(mesh_start_refining(&mesh, 4, 2, &error));
    tally counted[FF_LENGTH(rank_counts)];
    count_mesh(&mesh, counted, FF_LENGTH(counted));
    for (int i = 0; i < FF_LENGTH(counted); i++) {
        assert_near(imbalance(counted + i, counted[i].cells), 1, 0.001);
        assert_near(halo(counted + i, 2), 0, 0.05);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_share_the_water_in_a_box),
        cmocka_unit_test(a_box_that_is_all_at_work_or_small_has_compact_parts),
        cmocka_unit_test(cells_are_even_and_halos_thin_in_a_box_of_any_shape),
        cmocka_unit_test(ranks_share_the_water_on_a_raster_with_a_ragged_edge),
        cmocka_unit_test(ranks_share_the_water_on_a_mesh_that_is_no_grid),
        cmocka_unit_test(halos_stay_thin_in_malpasset_s_winding_valley),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
