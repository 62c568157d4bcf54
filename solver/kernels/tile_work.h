/* A tile at work, and its first phase: loading its cells. */
#pragma once

#include "solver/kernels/substep.h"
#include "solver/kernels/tile.h"

enum {
    SIMPLEX_SIDES = AXES + 1,
    BOX_SIDES = 2 * AXES,
    VALUE_PITCH = RECORD_PITCH(PRIMITIVES),
    SLOPE_PITCH = RECORD_PITCH(SLOPES),
    FLUX_PITCH = RECORD_PITCH(SUMS),
};

/* A tile at work. solver/space/tile_cutter.c sizes the scratch memory to match. Each array begins at a
 * multiple of four scalars. */
typedef struct {
    const ff_stage *stage;
    const ff_tile *tile;
    const ff_step_state *now;
    bool sloped;
    int loaded;     /* cells */
    scalar *values; /* [cell] primitives */
    scalar *fluxes; /* [row] flux and wave speed, times area; one more row holds zeros */
    scalar *slopes; /* [cell], if it holds them */
    int32_t *index; /* [cell] in the back end's order, if not */
    ff_tier *tiers; /* [cell] in a substep */
} tile_work;

FF_INLINE tile_work tile_begin(ff_pass pass, bool sloped, const ff_stage *stage, const ff_tile *tile,
                               const ff_step_state *now, scalar *scratch)
{
    tile_work work = {stage, tile, now, sloped, 0, scratch, NULL, NULL, NULL, NULL};
    work.loaded = pass == FF_PASS_SLOPES || (FUSED && sloped) ? tile->all_cells : tile->near_cells;
    work.fluxes = work.values + ((work.loaded * VALUE_PITCH + 3) & ~3);
    work.slopes = work.fluxes + (((tile->faces * FLUX_SIDES + 1) * FLUX_PITCH + 3) & ~3);
    work.index = (int32_t *)work.slopes;
    work.tiers = (ff_tier *)(work.slopes + (sloped ? tile->near_cells * SLOPE_PITCH : 0));
    return work;
}

#define TILE_ROWS(type, work, array, rows, item)                                                             \
    ((const type *)tile_array((work)->tile, array) + tile_place(GROUP, rows, item))

#define RAGGED_ROWS(type, work, array, start, width, item)                                                   \
    ((const type *)tile_array((work)->tile, array) + ragged_place(GROUP, start, width, item))

FF_INLINE void indices_load(const uint16_t *from, int32_t index[LANES])
{
    FOR_EACH (i, LANES)
        index[i] = from[i];
}

FF_INLINE real load_integers(const int32_t *from)
{
    float lanes[LANES];
    FOR_EACH (i, LANES)
        lanes[i] = (float)from[i];
    return load_floats(lanes);
}

FF_INLINE bool tile_is_ragged(const tile_work *work)
{
    return (AXES == 3 || work->stage->has_polygons) && work->tile->sides == FF_RAGGED;
}

/* In the back end's order. Returns whether they follow each other there. */
FF_INLINE bool tile_indices(const tile_work *work, int cell, int32_t index[LANES])
{
    bool own = cell < work->tile->cells;
    indices_from(work->tile->first + cell, index);
    if (!own)
        FOR_EACH (i, LANES)
            index[i] = ((const int32_t *)tile_array(work->tile, FF_TILE_HALO))[cell - work->tile->cells + i];
    return own || LANES == 1;
}

FF_INLINE void cell_data_gather(const ff_stage *stage, const int32_t index[LANES], bool in_a_row,
                                wide data[ALL_CELL_DATA])
{
    if (in_a_row) {
        wide_data_load(stage, index[0], data);
        return;
    }
    FOR_EACH (k, CELL_DATA)
        data[k] = stage->cell_data ? wide_gather(stage->cell_data + k * stage->stride, index) : to_wide(0.0);
    data[PER_RADIUS] = is_axisymmetric(stage) ? wide_gather(stage->per_radius, index) : to_wide(0.0);
}

/* Returns whether any of the cells holds something. */
FF_INLINE bool tile_load(const tile_work *work, ff_pass pass, int cell)
{
    const ff_stage *stage = work->stage;
    const double *buffer = state_buffer(stage, work->now, stage->reads);
    wide state[STATES], data[ALL_CELL_DATA];
    real value[PRIMITIVES], slopes[SLOPES];
    int32_t index[LANES];
    bool own = cell < work->tile->cells, in_a_row = tile_indices(work, cell, index);
    if (stage_is_substep(stage)) {
        substep_state_load(stage, work->now, index, state);
        FOR_EACH (i, LANES)
            work->tiers[cell + i] = stage->multirate.tiers[index[i]];
    } else if (in_a_row) {
        wide_state_load(stage, buffer, index[0], state);
    } else {
        FOR_EACH (k, STATES)
            state[k] = wide_gather(buffer + k * stage->stride, index);
    }
    cell_data_gather(stage, index, in_a_row, data);
    bool slopes_are_far = !FUSED && pass == FF_PASS_STAGE && work->sloped;
    if (slopes_are_far && HOLDS_SLOPES) {
        far_records_load(stage_slopes(stage), index, SLOPES, slopes);
        records_store(work->slopes, SLOPE_PITCH, cell, SLOPES, slopes);
    }
    primitives_of(stage, state, data, value);
    if (stage->rotation && !own)
        values_turn(stage->rotation,
                    load_integers((const int32_t *)tile_array(work->tile, FF_TILE_HALO) +
                                  (work->tile->all_cells - work->tile->cells) + (cell - work->tile->cells)),
                    value);
    records_store(work->values, VALUE_PITCH, cell, PRIMITIVES, value);
    if (slopes_are_far && !HOLDS_SLOPES)
        FOR_EACH (i, LANES)
            work->index[cell + i] = index[i];
    return any(unless(model_is_empty(value)));
}
