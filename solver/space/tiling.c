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
};

/* One thread's share of a batch. */
typedef struct {
    ff_cutter *cutter;
    int32_t *walk; /* for the pattern */
    FF_LIST(char) data;
    FF_LIST(ff_tile) tiles;
    ff_status status;
    ff_error error;
} worker;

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

/* Zeroed, and for the time being at the end of the worker's. */
static ff_status add_data(worker *self, ff_tile *tile)
{
    FF_TRY(FF_RESERVE(self->data, tile->bytes, &self->error));
    tile->data = memset(self->data.items + self->data.count, 0, tile->bytes);
    self->data.count += tile->bytes;
    return FF_OK;
}

static ff_status repeat_pattern(const builder *build, worker *self, int32_t first)
{
    ff_tile tile = build->model;
    tile.first = first;
    tile.bytes = tile.end[FF_TILE_SHARED - 1];
    FF_TRY(add_data(self, &tile));
    pattern_fill(build->pattern, self->walk, &tile);
    uint32_t face_bytes = tile.end[FF_TILE_FACE_DATA] - tile.end[FF_TILE_FACE_DATA - 1];
    if (memcmp(tile_array(&tile, FF_TILE_FACE_DATA), tile_array(&build->model, FF_TILE_FACE_DATA),
               face_bytes) == 0) {
        tile.bytes -= face_bytes;
        self->data.count -= face_bytes;
    }
    return FF_APPEND(self->tiles, tile, &self->error);
}

static ff_status cut_tile(const builder *build, worker *self, int32_t first, int count)
{
    const ff_tiling *tiling = build->tiling;
    if (build->pattern && pattern_fits(build->pattern, first, count, self->walk))
        return repeat_pattern(build, self, first);
    ff_tile tile;
    FF_TRY(cutter_survey(self->cutter, first, count, &tile, &self->error));
    int half = (count / 2 + 31) / 32 * 32;
    if ((tile.cells == 0 || scratch_of(build->space, &tile) > build->budget) && half < count) {
        FF_TRY(cut_tile(build, self, first, half));
        return cut_tile(build, self, first + half, count - half);
    }
    if (tile.cells == 0 || (tiling->scratch_pool > 0 &&
                            scratch_of(build->space, &tile) + tiling->scratch_extra > tiling->scratch_pool))
        return FF_FAIL(&self->error, FF_BAD_INPUT,
                       "the cells around cell %d have too many faces between them%s",
                       mesh_cell_number(build->space->mesh, build->space->order[first]),
                       tile.cells > 0 ? " for the GPU; use --backend cpu" : "");
    FF_TRY(add_data(self, &tile));
    tile.pattern = tile.data;
    cutter_fill(self->cutter, &tile);
    return FF_APPEND(self->tiles, tile, &self->error);
}

/* Adds a worker's tiles to the mesh's, with their data at `target`. */
static ff_status adopt(builder *build, const worker *self, char *target, ff_error *error)
{
    size_t at = 0;
    for (size_t i = 0; i < self->tiles.count; i++) {
        ff_tile tile = self->tiles.items[i];
        bool repeats = tile.data != tile.pattern;
        tile.data = self->data.items + at;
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
    return space_upload(build->space, target, self->data.items, self->data.count, error);
}

static ff_status cut_batch(builder *build, int64_t first_tile, int64_t tiles, ff_error *error)
{
#pragma omp parallel for num_threads(build->worker_count) schedule(static, 1)
    for (int w = 0; w < build->worker_count; w++) {
        worker *self = &build->workers[w];
        self->data.count = self->tiles.count = 0;
        int64_t end = first_tile + tiles * (w + 1) / build->worker_count;
        for (int64_t t = first_tile + tiles * w / build->worker_count; t < end && self->status == FF_OK;
             t++) {
            int32_t first = build->first + (int32_t)(t * build->tiling->tile_cells);
            self->status = cut_tile(build, self, first, cells_from(build, first));
        }
    }
    size_t bytes = 0;
    for (int w = 0; w < build->worker_count; w++) {
        if (build->workers[w].status != FF_OK)
            return FF_FAIL(error, build->workers[w].status, "%s", build->workers[w].error.message);
        bytes += build->workers[w].data.count;
    }
    build->space->tile_bytes += bytes;
    char *target;
    FF_TRY(FF_SPACE_ARRAY(build->space, target, bytes, NULL, error));
    for (int w = 0; w < build->worker_count; w++) {
        FF_TRY(adopt(build, &build->workers[w], target, error));
        target += build->workers[w].data.count;
    }
    return FF_OK;
}

/* A batch is in memory twice for a moment, so it stays a small part of the mesh. */
static int32_t batch_cells(int32_t cells)
{
    int32_t batch = MAX_BATCH_CELLS;
    while (batch > MIN_BATCH_CELLS && batch > cells / 24)
        batch /= 2;
    return batch;
}

static ff_status cut_range(builder *build, int32_t first_cell, int32_t cells, ff_error *error)
{
    int tile_cells = build->tiling->tile_cells;
    int64_t count = ((int64_t)cells + tile_cells - 1) / tile_cells, batch = batch_cells(cells) / tile_cells;
    build->first = first_cell;
    build->end = first_cell + cells;
    for (int64_t first = 0; first < count; first += batch)
        FF_TRY(cut_batch(build, first, count - first < batch ? count - first : batch, error));
    return FF_OK;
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
        free(build.workers[w].data.items);
        free(build.workers[w].tiles.items);
    }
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
