/* A cell's arrays, and its residual once its fluxes are summed. Nothing here knows how time goes on. */
#pragma once

#include "solver/kernels/sources.h"
#include "solver/numeric/functions.h"
#include "solver/physics/datum.h"
#include "solver/physics/muscl.h"
#include "solver/physics/sector.h"

/* A cell's sums over its faces: the net inflow of each state, then wave speed times area. */
enum { SUMS = FLUXED + 1, SPEED_SUM = FLUXED, RADIAL_STATE = 2 * HAS_VECTOR };

FF_INLINE void indices_from(int first, int32_t index[LANES])
{
    FOR_EACH (i, LANES)
        index[i] = first + i;
}

FF_INLINE bool is_axisymmetric(const ff_stage *stage)
{
    return AXES == 2 && stage->physics.axisymmetric;
}

/* Whether a cell's update needs its slopes, which are then among the stage's. */
FF_INLINE bool update_needs_slopes(const ff_stage *stage)
{
    return SOURCE_GRADIENTS || (DIFFUSIVE && HAS_VECTOR && is_axisymmetric(stage));
}

FF_INLINE bool stage_predicts(const ff_stage *stage)
{
    return PREDICTS && stage->physics.numerics.integrator == FF_INTEGRATOR_HANCOCK && stage_steps(stage);
}

FF_INLINE scalar *stage_slopes(const ff_stage *stage)
{
    return (scalar *)stage->slopes;
}

static_assert(CELL_DATA * sizeof(int32_t) < sizeof(ff_even_rows), "each row of data has its mark");

FF_INLINE void wide_data_load(const ff_stage *stage, int64_t cell, wide data[ALL_CELL_DATA])
{
    FOR_EACH (k, CELL_DATA)
        data[k] = stage->cell_data ? wide_load(stage->cell_data + k * stage->stride +
                                               place_in_row(stage->even.cell_data[k], cell))
                                   : to_wide(0.0);
    data[PER_RADIUS] = is_axisymmetric(stage) ? wide_load(stage->per_radius + cell) : to_wide(0.0);
}

/* A staggered model's last datum is the cell's number. */
FF_INLINE void data_narrow(const wide stored[ALL_CELL_DATA], real data[ALL_CELL_DATA])
{
    FOR_EACH (k, ALL_CELL_DATA)
        data[k] = narrow(stored[k]);
    if (STAGGERED)
        data[AT_LEAST_ONE(CELL_DATA) - 1] = real_index(stored[AT_LEAST_ONE(CELL_DATA) - 1]);
}

FF_INLINE void cell_data_load(const ff_stage *stage, int64_t cell, real data[ALL_CELL_DATA])
{
    wide stored[ALL_CELL_DATA];
    wide_data_load(stage, cell, stored);
    data_narrow(stored, data);
}

FF_INLINE void state_narrow(const wide stored[STATES], real state[STATES])
{
    FOR_EACH (k, STATES)
        state[k] = narrow(stored[k]);
}

/* Takes over what physics has changed in a narrowed copy. The rest keeps all its bits. */
FF_INLINE void state_follow(const real state[STATES], wide stored[STATES])
{
    FOR_EACH (k, STATES)
        stored[k] =
            SINGLE ? wide_choose(state[k] == narrow(stored[k]), stored[k], widen(state[k])) : widen(state[k]);
}

/* With a datum, the model is shown a bed at 0. It is shown no water of which floats might lose a part. */
FF_INLINE void primitives_of(const ff_stage *stage, const wide stored[STATES],
                             const wide stored_data[ALL_CELL_DATA], real value[PRIMITIVES])
{
    real state[STATES], data[ALL_CELL_DATA];
    state_narrow(stored, state);
    data_narrow(stored_data, data);
    if (HAS_DATUM)
        state[0] = choose(state[0] > 1e-20, state[0], 0.0), data[0] = to_real(0.0);
    model_primitives(&stage->physics, state, data, value);
    if (HAS_DATUM)
        values_set_level(stored_data[0] + (STAGGERED ? widen(value[MEASURED_LEVEL]) : stored[0]), value);
}

FF_INLINE void slopes_add_coefficients(const ff_stage *stage, int64_t cell, const real value[PRIMITIVES],
                                       real slopes[SLOPES])
{
    real data[ALL_CELL_DATA];
    if (COEFFICIENTS == 0)
        return;
    cell_data_load(stage, cell, data);
    model_coefficients(&stage->physics, value, data, slopes, slopes + FIRST_COEFFICIENT);
}

FF_INLINE int buffer_ahead(const ff_step_state *now, int ahead)
{
    int buffer = now->current + ahead;
    return buffer < FF_STATE_BUFFERS ? buffer : buffer - FF_STATE_BUFFERS;
}

FF_INLINE double *state_buffer(const ff_stage *stage, const ff_step_state *now, int ahead)
{
    return stage->states + (uint32_t)(buffer_ahead(now, ahead) * STATES) * stage->stride;
}

FF_INLINE void state_load(const ff_stage *stage, const double *buffer, int64_t cell, real state[STATES])
{
    FOR_EACH (k, STATES)
        state[k] = load(buffer + k * stage->stride + cell);
}

FF_INLINE void wide_state_load(const ff_stage *stage, const double *buffer, int64_t cell, wide state[STATES])
{
    FOR_EACH (k, STATES)
        state[k] = wide_load(buffer + k * stage->stride + cell);
}

FF_INLINE void state_store(const ff_stage *stage, double *buffer, int64_t cell, const real state[STATES])
{
    FOR_EACH (k, STATES)
        store(buffer + k * stage->stride + cell, state[k]);
}

FF_INLINE void damping_store(const ff_stage *stage, const ff_step_state *now, int row, int64_t cell,
                             real value)
{
    if (PRECONDITIONS && stage->linearises)
        store(state_buffer(stage, now, stage->writes) + row * stage->stride + cell, value);
}

/* In axisymmetric flow the two sides of a ring's section count as faces, so that a uniform pressure cancels
 * in the sums. */
FF_INLINE void sums_add_hoop(const ff_stage *stage, const source_cell *cell, real volume, real sums[SUMS])
{
    real value[PRIMITIVES];
    model_primitives(&stage->physics, cell->state, cell->data, value);
    hoop_load hoop =
        model_hoop(&stage->physics, value, cell->data, cell->gradients, cell->gradients + FIRST_COEFFICIENT);
    sums[RADIAL_STATE] = sums[RADIAL_STATE] + volume * hoop.force;
    sums[SPEED_SUM] = sums[SPEED_SUM] + volume * hoop.rate;
}

/* R(u), from the net inflow through the faces. */
FF_INLINE void residual_store(const ff_stage *stage, int64_t cell, const source_cell *sourced, real volume,
                              const real sums[SUMS])
{
    real residual[STATES];
    FOR_EACH (k, STATES)
        residual[k] = -sums[k];
    residual[0] = residual[0] - volume * narrow(source_rate(stage, cell));
    model_source(&stage->physics, sourced, -volume, residual);
    FOR_EACH (k, STATES)
        store(stage->residual + k * stage->stride + cell, residual[k]);
}
