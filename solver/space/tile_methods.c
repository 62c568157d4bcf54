/* A stage by each of the three ways to sum the fluxes. The ordered one needs nothing beyond the tiles. */
#include <stdlib.h>

#include "reduce/ordered.h"
#include "solver/space/halo.h"
#include "solver/space/tile_cutter.h"
#include "solver/space/tiling.h"

ff_status methods_map_tile(const ff_space *space, const ff_tile *tile, ff_row_map *map, ff_error *error)
{
    const ff_sizes *sizes = &space->kernels->sizes;
    size_t first = map->losing.count;
    for (int row = 0; row < tile->faces * sizes->flux_sides; row++) {
        FF_TRY(FF_APPEND(map->losing, -1, error));
        FF_TRY(FF_APPEND(map->gaining, -1, error));
    }
    const uint16_t *entries = (const uint16_t *)tile_array(tile, FF_TILE_ENTRIES);
    for (int cell = 0; cell < tile->cells && tile->first + cell < space->stage.cells; cell++) {
        ff_cell_rows rows = tile_cell_rows(tile, sizes->group, false, cell);
        for (int k = 0; k < rows.length; k++) {
            int entry = entries[ragged_place(sizes->group, rows.start, 1, cell) + k * sizes->group];
            if (FF_ENTRY_SOURCE(entry) == tile->faces)
                continue;
            int32_t *cells = FF_ENTRY_SIDE(entry) == 0 ? map->losing.items : map->gaining.items;
            cells[first + (sizes->flux_sides == 2 ? entry : FF_ENTRY_SOURCE(entry))] = tile->first + cell;
        }
    }
    return FF_OK;
}

/* Update takes no key for "no cell", so such entries go to the padding behind the last cell. */
static ff_status plan_speeds(ff_tiling *tiling, ff_space *space, const ff_row_map *map, ff_error *error)
{
    int64_t entries = 2 * tiling->tiles.rows;
    int32_t *keys = NULL, *placed = NULL;
    FF_TRY(FF_NEW(keys, entries, error));
    for (int64_t entry = 0; entry < entries; entry++) {
        int32_t cell =
            (FF_ENTRY_SIDE(entry) == 0 ? map->losing.items : map->gaining.items)[FF_ENTRY_SOURCE(entry)];
        keys[entry] = cell >= 0 ? cell : (int32_t)space->stage.stride - 1;
    }
    ff_status status = FF_SPACE_ARRAY(space, placed, entries, keys, error);
    free(keys);
    FF_TRY(status);
    FF_TRY(FF_SPACE_ARRAY(space, tiling->tiles.speeds, entries, NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, tiling->speed_totals, entries, NULL, error));
    return space_check(
        space, ff_plan_create(&tiling->speed_plan, space->context, entries, placed, space->stage.stride),
        error);
}

ff_status methods_create(ff_tiling *tiling, ff_space *space, const ff_row_map *map, ff_error *error)
{
    ff_reduce_method method = space->problem->numerics.reduce;
    ff_tiles *tiles = &tiling->tiles;
    int states = space->kernels->sizes.sums - 1;
    if (method == FF_REDUCE_ORDERED || tiling->count == 0)
        return FF_OK;
    tiles->rows = (int64_t)map->losing.count;
    FF_TRY(FF_SPACE_ARRAY(space, tiles->losing, tiles->rows, map->losing.items, error));
    FF_TRY(FF_SPACE_ARRAY(space, tiles->gaining, tiles->rows, map->gaining.items, error));
    FF_TRY(FF_SPACE_ARRAY(space, tiles->sums, (states + 1) * space->stage.stride, NULL, error));
    if (method == FF_REDUCE_ATOMIC)
        return FF_OK;
    FF_TRY(space_check(space, ff_context_set_method(space->context, FF_THRUST), error));
    FF_TRY(FF_SPACE_ARRAY(space, tiles->fluxes, states * tiles->rows, NULL, error));
    FF_TRY(space_check(space,
                       ff_plan_create_signed(&tiling->flux_plan, space->context, tiles->rows, tiles->losing,
                                             tiles->gaining, space->stage.stride),
                       error));
    FF_TRY(plan_speeds(tiling, space, map, error));
    return space_check(space, ff_context_set_method(space->context, FF_ORDERED), error);
}

/* With x = 0, Update sums the magnitudes of the signed wave speeds. */
static ff_status sum_with_thrust(const ff_tiling *tiling, const ff_space *space)
{
    const ff_tiles *tiles = &tiling->tiles;
    int states = space->kernels->sizes.sums - 1;
    int64_t stride = space->stage.stride;
    for (int k = 0; k < states; k++)
        FF_TRY(
            ff_scatter_signed(tiling->flux_plan, tiles->fluxes + k * tiles->rows, tiles->sums + k * stride));
    FF_TRY(ff_array_clear(space->context, tiling->speed_totals, 2 * (size_t)tiles->rows * sizeof(double)));
    return ff_update(tiling->speed_plan, tiling->speed_totals, tiles->speeds, tiles->sums + states * stride);
}

/* A stage's first pass, over `count` tiles. The halo travels while the interior ones run. */
static void run_first_pass(const ff_tiling *tiling, ff_space *space, ff_pass pass, const ff_stage *stage,
                           int count)
{
    bool sleeps = stage->awake.list && pass == FF_PASS_STAGE && stage_steps(stage);
    halo_send(space, stage);
    if (tiling->interior > 0)
        tiling->run_pass(space, pass, stage, sleeps ? FF_AWAKE_TILES : 0,
                         sleeps ? space->dry.room : tiling->interior);
    halo_receive(space, stage);
    if (count == tiling->interior)
        return;
    ff_stage outer = *stage;
    if (sleeps)
        outer.awake.list = stage->awake.lists[1], outer.awake.count = stage->awake.counts + 1;
    tiling->run_pass(space, pass, &outer, sleeps ? FF_AWAKE_TILES : tiling->interior,
                     sleeps ? space->dry.room : count - tiling->interior);
}

void tiling_slopes(const ff_tiling *tiling, ff_space *space, const ff_stage *stage)
{
    run_first_pass(tiling, space, FF_PASS_SLOPES, stage, tiling->count + tiling->ghost_count);
}

ff_status tiling_stage(const ff_tiling *tiling, ff_space *space, const ff_stage *stage, ff_error *error)
{
    const ff_sizes *sizes = &space->kernels->sizes;
    ff_reduce_method method = stage->physics.numerics.reduce;
    ff_status cleared = FF_OK; /* no way out before the halo has been traded */
    if (tiling->count == 0)
        return FF_OK; /* and so no neighbours */
    if (method != FF_REDUCE_ORDERED) {
        size_t bytes = (size_t)sizes->sums * (size_t)stage->stride * sizeof(double);
        cleared = space_check(space, ff_array_clear(space->context, tiling->tiles.sums, bytes), error);
    }
    if (space->sloped && !sizes->fused) {
        tiling_slopes(tiling, space, stage);
        tiling->run_pass(space, FF_PASS_STAGE, stage, 0, tiling->count);
    } else {
        run_first_pass(tiling, space, FF_PASS_STAGE, stage, tiling->count);
    }
    FF_TRY(cleared);
    if (method == FF_REDUCE_THRUST)
        FF_TRY(space_check(space, sum_with_thrust(tiling, space), error));
    if (method != FF_REDUCE_ORDERED)
        tiling->run_pass(space, FF_PASS_UPDATE, stage, 0, tiling->count);
    return FF_OK;
}
