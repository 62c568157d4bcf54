/* The second phase of a tile: fitting and limiting the slopes. */
#pragma once

#include "solver/kernels/tile_work.h"

FF_INLINE void stencil_load(const tile_work *work, const uint16_t *stencil, int entry,
                            real neighbour[PRIMITIVES])
{
    int32_t index[LANES];
    indices_load(stencil + entry * GROUP, index);
    records_load(work->values, VALUE_PITCH, index, PRIMITIVES, neighbour);
}

/* Runs the statements that follow for each `entry`, with its `neighbour`. The first `sides` are unrolled. */
#define FOR_EACH_NEIGHBOUR(work, stencil, sides, length, ...)                                                \
    FOR_EACH (entry, sides) {                                                                                \
        real neighbour[PRIMITIVES];                                                                          \
        stencil_load(work, stencil, entry, neighbour);                                                       \
        __VA_ARGS__                                                                                          \
    }                                                                                                        \
    for (int entry = sides; entry < length; entry++) {                                                       \
        real neighbour[PRIMITIVES];                                                                          \
        stencil_load(work, stencil, entry, neighbour);                                                       \
        __VA_ARGS__                                                                                          \
    }

FF_INLINE slope_fit fit_stencil(const tile_work *work, int sides, bool ragged, int cell,
                                const real value[PRIMITIVES], bool again)
{
    int length = work->tile->stencil;
    const uint16_t *stencil = TILE_ROWS(uint16_t, work, FF_TILE_STENCIL, length, cell);
    const float *weights = TILE_ROWS(float, work, FF_TILE_WEIGHTS, length *AXES, cell);
    if (ragged) {
        const ff_group_start *start = tile_group_start(work->tile, GROUP, cell);
        length = start[1].stencil - start->stencil;
        stencil = RAGGED_ROWS(uint16_t, work, FF_TILE_STENCIL, start->stencil, 1, cell);
        weights = RAGGED_ROWS(float, work, FF_TILE_WEIGHTS, start->stencil, AXES, cell);
    }
    slope_fit fit = slope_fit_begin(value, again);
    FOR_EACH_NEIGHBOUR(
        work, stencil, sides, length,
        slope_fit_add(&fit, value, neighbour, vec_load_floats(weights + entry * AXES * GROUP));)
    if (HAS_VECTOR && slope_fit_is_limited(&work->stage->physics, &fit)) {
        FOR_EACH_NEIGHBOUR(work, stencil, sides, length, slope_fit_bound(&fit, value, neighbour);)
    }
    return fit;
}

/* Rough cells and faces are marked, and done in a second loop. In one loop, their long way would take the
 * registers of the short one. */
#define ROUGH_MARK REAL_MAX

FF_INLINE void slopes_of(const tile_work *work, int sides, bool ragged, int cell,
                         const real value[PRIMITIVES], bool again, real slopes[SLOPES])
{
    const float *reach = TILE_ROWS(float, work, FF_TILE_REACH, sides *AXES, cell);
    const ff_group_start *start = tile_group_start(work->tile, GROUP, cell);
    if (ragged)
        reach = RAGGED_ROWS(float, work, FF_TILE_REACH, start->sides, AXES, cell);
    vec offsets[BOX_SIDES];
    slope_fit fit = fit_stencil(work, sides, ragged, cell, value, false);
    FOR_EACH (face, sides)
        offsets[face] = vec_load_floats(reach + face * AXES * GROUP);
    cell_surroundings around = slope_fit_around(&fit, value, offsets, sides, &work->now->beta_cutoff);
    if (ragged) {
        around.more_offsets = reach + sides * AXES * GROUP;
        around.more_faces = start[1].sides - start->sides - sides;
    }
    if (again) {
        slope_fit refit = fit_stencil(work, sides, ragged, cell, value, true);
        slope_refit_end(&work->stage->physics, &refit, &around, slopes);
        return;
    }
    mask rough = model_is_rough(&around);
    slope_fit_end(&work->stage->physics, &fit, &around, slopes);
    slopes[0] = choose(rough, ROUGH_MARK, slopes[0]);
}

/* Returns whether it marked any cell. */
FF_INLINE bool tile_slopes(const tile_work *work, ff_pass pass, int cell, bool again)
{
    int32_t index[LANES], far[LANES];
    real value[PRIMITIVES], slopes[SLOPES], first[SLOPES];
    if (cells_wait(work->stage, work->tiers + cell))
        return false;
    indices_from(cell, index);
    indices_from(work->tile->first + cell, far);
    if (again && pass == FF_PASS_SLOPES)
        far_records_load(stage_slopes(work->stage), far, SLOPES, first);
    else if (again)
        records_load(work->slopes, SLOPE_PITCH, index, SLOPES, first);
    if (again && !any(first[0] == ROUGH_MARK))
        return false;
    records_load(work->values, VALUE_PITCH, index, PRIMITIVES, value);
    if (!any(unless(model_is_empty(value))))
        FOR_EACH (k, SLOPES)
            slopes[k] = to_real(0.0);
    else if (work->tile->sides == SIMPLEX_SIDES)
        slopes_of(work, SIMPLEX_SIDES, false, cell, value, again, slopes);
    else if (tile_is_ragged(work))
        slopes_of(work, BOX_SIDES, true, cell, value, again, slopes);
    else
        slopes_of(work, BOX_SIDES, false, cell, value, again, slopes);
    if (again && any(first[0] != ROUGH_MARK))
        FOR_EACH (k, SLOPES)
            slopes[k] = choose(first[0] == ROUGH_MARK, slopes[k], first[k]);
    slopes_add_coefficients(work->stage, work->tile->first + cell, value, slopes);
    if (pass == FF_PASS_SLOPES || (update_needs_slopes(work->stage) && cell < work->tile->cells))
        far_records_store(stage_slopes(work->stage), work->tile->first + cell, SLOPES, slopes);
    if (pass != FF_PASS_SLOPES)
        records_store(work->slopes, SLOPE_PITCH, cell, SLOPES, slopes);
    if (cell < work->tile->cells)
        damping_store(work->stage, work->now, FF_DAMPING_SENSOR, work->tile->first + cell,
                      slopes[SLOPES - 1]);
    return ROUGH && any(slopes[0] == ROUGH_MARK);
}

/* Once no slope needs the values as they were. */
FF_INLINE void tile_predict(const tile_work *work, int cell)
{
    int32_t index[LANES], far[LANES];
    real value[PRIMITIVES], slopes[SLOPES], data[ALL_CELL_DATA];
    if (cells_wait(work->stage, work->tiers + cell))
        return;
    indices_from(cell, index);
    wide stored[ALL_CELL_DATA];
    bool in_a_row = tile_indices(work, cell, far);
    cell_data_gather(work->stage, far, in_a_row, stored);
    real added = CAN_BE_DRY ? source_rate_among(work->stage, far, in_a_row) : to_real(0.0);
    data_narrow(stored, data);
    records_load(work->values, VALUE_PITCH, index, PRIMITIVES, value);
    if (HOLDS_SLOPES)
        records_load(work->slopes, SLOPE_PITCH, index, SLOPES, slopes);
    else
        far_records_load(stage_slopes(work->stage), far, SLOPES, slopes);
    real span = to_real(0.5 * work->now->dt);
    if (stage_is_substep(work->stage))
        span = span * step_shares(work->tiers, index);
    predict_value(&work->stage->physics, data, slopes, added, span, value);
    records_store(work->values, VALUE_PITCH, cell, PRIMITIVES, value);
}
