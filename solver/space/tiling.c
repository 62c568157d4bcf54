/* Cuts the mesh into tiles, a batch at a time, so that the host never holds the tiles of a GPU. */
#include "solver/space/tiling.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "solver/space/order.h"
#include "solver/space/tile_pattern.h"

enum {
    MIN_BATCH_CELLS = 1 << 15,
    MAX_BATCH_CELLS = 1 << 19,
    SAMPLES = 64,
    SHARES_A_WORKER = 4,
};

typedef struct {
    ff_cutter *cutter;
    int32_t *walk; /* for the pattern */
} worker;

/* Tiles that follow each other, which one worker cuts. Those off the pattern take far longer than the rest,
 * so a batch has several shares for each worker. */
typedef struct {
    FF_LIST(char) data;
    FF_LIST(ff_tile) tiles;
    ff_status status;
    ff_error error;
} share;

typedef struct {
    share *shares;
    char *target; /* where its data go; NULL once they are there */
} batch;

typedef struct {
    ff_tiling *tiling;
    ff_space *space;
    ff_cutting cutting;
    int32_t *position;
    int32_t first, end; /* of the cells being cut: the own, and later the ghosts */
    size_t budget;      /* of scratch for one tile */
    ff_pattern *pattern;
    ff_tile model;      /* the tile that it comes from, with its data on the host */
    const char *placed; /* those data, where the back end computes */
    int worker_count;
    worker *workers;
    int share_count;
    batch cut, placing;     /* while the workers cut one, the first of them places the one before */
    FF_LIST(ff_tile) tiles; /* the interior ones, until the others join them */
    FF_LIST(ff_tile) outer;
    int64_t faces;
    ff_row_map map;
} builder;

static bool holds_ghosts(const ff_space *space, const ff_tile *tile)
{
    return tile->first >= space->ghosts.first;
}

static bool reads_ghosts(const ff_space *space, const ff_tile *tile)
{
    const int32_t *around = (const int32_t *)tile_array(tile, FF_TILE_HALO);
    bool reads = holds_ghosts(space, tile);
    for (int i = 0; space->ghosts.count > 0 && i < tile->all_cells - tile->cells; i++)
        reads |= around[i] >= space->ghosts.first;
    return reads;
}

static size_t scratch_of(const ff_space *space, const ff_tile *tile)
{
    size_t slopes = tile_scratch_bytes(space, tile, FF_PASS_SLOPES);
    size_t stage = tile_scratch_bytes(space, tile, FF_PASS_STAGE);
    return slopes > stage || holds_ghosts(space, tile) ? slopes : stage;
}

static int cells_from(const builder *build, int64_t first)
{
    int64_t left = build->end - first;
    return (int)(left < build->tiling->tile_cells ? left : build->tiling->tile_cells);
}

static int compare_sizes(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

static int32_t sampled_tile(const builder *build, int sample)
{
    int tile_cells = build->tiling->tile_cells;
    int64_t count = ((int64_t)build->end + tile_cells - 1) / tile_cells;
    return (int32_t)((2 * sample + 1) * count / (2 * (int64_t)SAMPLES) * tile_cells);
}

/* Every block of a launch gets the largest tile's scratch. So that a few ragged tiles do not keep others off
 * the chip, the budget is the largest that lets as many run together as most tiles would. */
static ff_status choose_budget(builder *build, ff_error *error)
{
    build->budget = SIZE_MAX;
    const ff_tiling *tiling = build->tiling;
    if (tiling->scratch_pool == 0 || build->end == 0)
        return FF_OK;
    size_t sizes[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        int32_t first = sampled_tile(build, i);
        ff_tile tile;
        FF_TRY(cutter_survey(build->workers[0].cutter, first, cells_from(build, first), &tile, error));
        sizes[i] = tile.cells > 0 ? scratch_of(build->space, &tile) : tiling->scratch_pool;
    }
    qsort(sizes, SAMPLES, sizeof(size_t), compare_sizes);
    size_t together = tiling->scratch_pool / (sizes[SAMPLES * 7 / 8] + tiling->scratch_extra);
    build->budget = tiling->scratch_pool / (together > 0 ? together : 1) - tiling->scratch_extra;
    return FF_OK;
}

/* Leaves no pattern unless that of this sample fits a good part of the others. */
static ff_status try_pattern(builder *build, int sample, ff_error *error)
{
    worker *self = build->workers;
    int32_t first = sampled_tile(build, sample);
    FF_TRY(cutter_survey(self->cutter, first, cells_from(build, first), &build->model, error));
    FF_TRY(pattern_create(self->cutter, &build->model, &build->pattern, error));
    if (!build->pattern)
        return FF_OK;
    FF_SCOPED int32_t *walk = NULL;
    FF_TRY(FF_NEW(walk, pattern_length(build->pattern), error));
    int fitting = 0;
    for (int i = 0; i < SAMPLES; i++) {
        int32_t other = sampled_tile(build, i);
        fitting += other != first && pattern_fits(build->pattern, other, cells_from(build, other), walk);
    }
    if (fitting < SAMPLES / 16 || scratch_of(build->space, &build->model) > build->budget) {
        pattern_destroy(build->pattern);
        build->pattern = NULL;
    }
    return FF_OK;
}

static ff_status choose_pattern(builder *build, ff_error *error)
{
    enum { TRIES = 8, SPREAD = 23 }; /* which has no factor in common with the samples' number */
    for (int i = 1; i <= TRIES && !build->pattern && build->end > 4 * build->tiling->tile_cells; i++)
        FF_TRY(try_pattern(build, i * SPREAD % SAMPLES, error));
    if (!build->pattern)
        return FF_OK;
    size_t bytes = build->model.bytes;
    char *data;
    FF_TRY(FF_NEW(data, bytes, error));
    build->model.data = build->model.pattern = data;
    cutter_fill(build->workers[0].cutter, &build->model);
    for (int w = 0; w < build->worker_count; w++)
        FF_TRY(FF_NEW(build->workers[w].walk, pattern_length(build->pattern), error));
    return FF_SPACE_ARRAY(build->space, build->placed, bytes, data, error);
}

/* Zeroed, and for the time being at the end of the share's. */
static ff_status add_data(share *out, ff_tile *tile)
{
    FF_TRY(FF_RESERVE(out->data, tile->bytes, &out->error));
    tile->data = memset(out->data.items + out->data.count, 0, tile->bytes);
    out->data.count += tile->bytes;
    return FF_OK;
}

static ff_status repeat_pattern(const builder *build, const worker *self, share *out, int32_t first)
{
    ff_tile tile = build->model;
    tile.first = first;
    tile.bytes = tile.end[FF_TILE_SHARED - 1];
    FF_TRY(add_data(out, &tile));
    pattern_fill(build->pattern, self->walk, &tile);
    uint32_t face_bytes = tile.end[FF_TILE_FACE_DATA] - tile.end[FF_TILE_FACE_DATA - 1];
    if (memcmp(tile_array(&tile, FF_TILE_FACE_DATA), tile_array(&build->model, FF_TILE_FACE_DATA),
               face_bytes) == 0) {
        tile.bytes -= face_bytes;
        out->data.count -= face_bytes;
    }
    return FF_APPEND(out->tiles, tile, &out->error);
}

static ff_status cut_tile(const builder *build, const worker *self, share *out, int32_t first, int count)
{
    const ff_tiling *tiling = build->tiling;
    if (build->pattern && pattern_fits(build->pattern, first, count, self->walk))
        return repeat_pattern(build, self, out, first);
    ff_tile tile;
    FF_TRY(cutter_survey(self->cutter, first, count, &tile, &out->error));
    int half = (count / 2 + 31) / 32 * 32;
    if ((tile.cells == 0 || scratch_of(build->space, &tile) > build->budget) && half < count) {
        FF_TRY(cut_tile(build, self, out, first, half));
        return cut_tile(build, self, out, first + half, count - half);
    }
    if (tile.cells == 0 || (tiling->scratch_pool > 0 &&
                            scratch_of(build->space, &tile) + tiling->scratch_extra > tiling->scratch_pool))
        return FF_FAIL(&out->error, FF_BAD_INPUT,
                       "the cells around cell %d have too many faces between them%s",
                       mesh_cell_number(build->space->mesh, build->space->order[first]),
                       tile.cells > 0 ? " for the GPU; use --backend cpu" : "");
    FF_TRY(add_data(out, &tile));
    tile.pattern = tile.data;
    cutter_fill(self->cutter, &tile);
    return FF_APPEND(out->tiles, tile, &out->error);
}

/* Adds a share's tiles to the mesh's, with their data at `target`. */
static ff_status adopt(builder *build, const share *out, char *target, ff_error *error)
{
    size_t at = 0;
    for (size_t i = 0; i < out->tiles.count; i++) {
        ff_tile tile = out->tiles.items[i];
        bool repeats = tile.data != tile.pattern;
        tile.data = out->data.items + at;
        tile.pattern = repeats ? tile.pattern : tile.data;
        tile.first_face = (int32_t)build->faces;
        build->faces += tile.faces;
        bool own = !holds_ghosts(build->space, &tile), outer = reads_ghosts(build->space, &tile);
        if (own && build->space->problem->numerics.reduce != FF_REDUCE_ORDERED)
            FF_TRY(methods_map_tile(build->space, &tile, &build->map, error));
        for (ff_pass pass = 0; pass <= (own ? FF_PASS_UPDATE : FF_PASS_SLOPES); pass++) {
            size_t bytes = tile_scratch_bytes(build->space, &tile, pass),
                   *most = &build->tiling->scratch_bytes[pass];
            *most = bytes > *most ? bytes : *most;
        }
        tile.data = target + at;
        tile.pattern = repeats ? build->placed : tile.data;
        at += tile.bytes;
        build->tiling->count += own;
        FF_TRY(outer ? FF_APPEND(build->outer, tile, error) : FF_APPEND(build->tiles, tile, error));
    }
    return space_upload(build->space, target, out->data.items, out->data.count, error);
}

/* On the thread that began the run, which is the one that has chosen the GPU. */
static ff_status place_batch(builder *build, ff_error *error)
{
    char *target = build->placing.target;
    build->placing.target = NULL;
    for (int i = 0; target && i < build->share_count; i++) {
        const share *out = &build->placing.shares[i];
        FF_TRY(out->tiles.count > 0 ? adopt(build, out, target, error) : FF_OK);
        target += out->data.count;
    }
    return FF_OK;
}

static void cut_share(const builder *build, share *out, int64_t first_tile, int64_t end)
{
    out->data.count = out->tiles.count = 0;
    for (int64_t t = first_tile; t < end && out->status == FF_OK; t++) {
        int32_t first = build->first + (int32_t)(t * build->tiling->tile_cells);
        out->status =
            cut_tile(build, &build->workers[omp_get_thread_num()], out, first, cells_from(build, first));
    }
}

static ff_status cut_batch(builder *build, int64_t first_tile, int64_t tiles, ff_error *error)
{
    batch cut = build->cut;
    int shares = build->share_count;
    ff_status placed = FF_OK;
#pragma omp parallel num_threads(build->worker_count)
    {
#pragma omp master
        placed = place_batch(build, error);
#pragma omp for schedule(dynamic) nowait
        for (int i = 0; i < shares; i++)
            cut_share(build, &cut.shares[i], first_tile + tiles * i / shares,
                      first_tile + tiles * (i + 1) / shares);
    }
    FF_TRY(placed);
    size_t bytes = 0;
    for (int i = 0; i < shares; i++) {
        if (cut.shares[i].status != FF_OK)
            return FF_FAIL(error, cut.shares[i].status, "%s", cut.shares[i].error.message);
        bytes += cut.shares[i].data.count;
    }
    build->space->tile_bytes += bytes;
    build->cut = build->placing;
    build->placing = cut;
    return FF_SPACE_ARRAY(build->space, build->placing.target, bytes, NULL, error);
}

/* Two batches are in memory beside the tiles, so each stays a small part of the mesh. */
static int32_t batch_cells(int32_t cells)
{
    int32_t most = MAX_BATCH_CELLS;
    while (most > MIN_BATCH_CELLS && most > cells / 32)
        most /= 2;
    return most;
}

static ff_status cut_range(builder *build, int32_t first_cell, int32_t cells, ff_error *error)
{
    int tile_cells = build->tiling->tile_cells;
    int64_t count = ((int64_t)cells + tile_cells - 1) / tile_cells, most = batch_cells(cells) / tile_cells;
    build->first = first_cell;
    build->end = first_cell + cells;
    for (int64_t first = 0; first < count; first += most)
        FF_TRY(cut_batch(build, first, count - first < most ? count - first : most, error));
    return place_batch(build, error);
}

static ff_status cut_all(builder *build, ff_error *error)
{
    ff_space *space = build->space;
    ff_tiling *tiling = build->tiling;
    int32_t cells = space->stage.cells;
    int64_t count = ((int64_t)cells + tiling->tile_cells - 1) / tiling->tile_cells;
    FF_TRY(order_invert(space, &build->position, error));
    build->cutting.position = build->position;
    int workers = count / 16 + 1 < omp_get_max_threads() ? (int)(count / 16 + 1) : omp_get_max_threads();
    FF_TRY(FF_NEW(build->workers, workers, error));
    while (build->worker_count < workers)
        FF_TRY(cutter_create(&build->cutting, &build->workers[build->worker_count++].cutter, error));
    FF_TRY(FF_NEW(build->cut.shares, SHARES_A_WORKER * workers, error));
    FF_TRY(FF_NEW(build->placing.shares, SHARES_A_WORKER * workers, error));
    build->share_count = SHARES_A_WORKER * workers;

    const ff_sizes *sizes = &space->kernels->sizes;
    build->end = cells;
    FF_TRY(choose_budget(build, error));
    FF_TRY(choose_pattern(build, error));
    FF_TRY(cut_range(build, 0, cells, error));
    FF_TRY(cut_range(build, space->ghosts.first, sizes->fused ? 0 : space->ghosts.sloped, error));
    tiling->interior = (int)build->tiles.count;
    for (size_t i = 0; i < build->outer.count; i++)
        FF_TRY(FF_APPEND(build->tiles, build->outer.items[i], error));
    tiling->ghost_count = (int)build->tiles.count - tiling->count;
    space->stage.reductions.parts = tiling->count;
    FF_TRY(FF_SPACE_ARRAY(space, tiling->tiles.tiles, build->tiles.count, build->tiles.items, error));
    FF_TRY(
        dry_tiles_create(space, build->tiles.items, tiling->interior, tiling->count, build->position, error));
    return methods_create(tiling, space, &build->map, error);
}

static void destroy_batch(batch *it, int share_count)
{
    for (int i = 0; i < share_count; i++) {
        free(it->shares[i].data.items);
        free(it->shares[i].tiles.items);
    }
    free(it->shares);
}

int64_t tiling_slope_count(const ff_space *space)
{
    const ff_sizes *sizes = &space->kernels->sizes;
    bool kept = space->frame_gradients || (space->sloped && !sizes->fused) ||
                (sizes->diffusive && space->mesh->axisymmetric);
    return kept ? space->stage.stride * sizes->far_pitch : 0;
}

ff_status tiling_build(ff_tiling *tiling, ff_space *space, const double *face_data, ff_error *error)
{
    builder build = {
        .tiling = tiling, .space = space, .cutting = {space, NULL, face_data, tiling->tile_cells}};
    ff_status status = cut_all(&build, error);
    for (int w = 0; w < build.worker_count; w++) {
        cutter_destroy(build.workers[w].cutter);
        free(build.workers[w].walk);
    }
    destroy_batch(&build.cut, build.share_count);
    destroy_batch(&build.placing, build.share_count);
    pattern_destroy(build.pattern);
    free((void *)build.model.data);
    free(build.workers);
    free(build.position);
    free(build.tiles.items);
    free(build.outer.items);
    free(build.map.losing.items);
    free(build.map.gaining.items);

    /* Last, so that it does not add to the peak of memory while tiles are cut. */
    if (status == FF_OK && !space->stage.slopes && tiling_slope_count(space) > 0)
        return space_scalars(space, &space->stage.slopes, tiling_slope_count(space), error);
    return status;
}

void tiling_destroy(ff_tiling *tiling)
{
    ff_plan_destroy(tiling->flux_plan);
    ff_plan_destroy(tiling->speed_plan);
}
