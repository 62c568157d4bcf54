/* The functions of solver/physics/model.h about one cell of water, with terrain below it or without. */
#pragma once

#include "solver/models/water/state.h"
#include "solver/numeric/functions.h"
#include "solver/physics/flood_model.h"

typedef struct {
    real level, depth;
} water_shown;

/* Each scheme has its own. The depths that they take and give are means over the cell. */
FF_INLINE water_shown shown_of(const ff_physics *physics, const cell_view *cell, real depth, vec velocity);
FF_INLINE real depth_of(const ff_physics *physics, const real *data, real level);

enum { BED, MANNING };                                              /* a cell's data */
enum { MAX_DEPTH, MAX_SPEED_SQUARED, ARRIVAL_TIME, PEAK_VELOCITY }; /* its records; the last if STAGGERED */

FF_INLINE vec velocity_of(const real state[STATES])
{
    return times(choose(state[DEPTH] > WATER_FILM, inverse(real_max(state[DEPTH], WATER_FILM)), 0.0),
                 vec_from(state + MOMENTUM));
}

FF_INLINE void model_initial(const ff_physics *physics, const prescribed_data *inputs, cell_view *cell)
{
    real depth = to_real(0.0);
    if (is_prescribed(inputs, FF_INPUT_DEPTH))
        depth = prescribed(inputs, FF_INPUT_DEPTH);
    if (is_prescribed(inputs, FF_INPUT_LEVEL))
        depth = depth_of(physics, cell->data, prescribed(inputs, FF_INPUT_LEVEL));
    FOR_EACH (k, STATES)
        cell->state[k] = k == DEPTH ? depth : to_real(0.0);
    vec_put(times(depth, prescribed_vec(inputs, FF_INPUT_VELOCITY)), cell->state + MOMENTUM);
    FOR_EACH (k, AUXILIARY)
        cell->auxiliary[k] = to_real(k == ARRIVAL_TIME ? -1.0 : 0.0);
}

FF_INLINE mask model_is_empty(const real value[PRIMITIVES])
{
    return value[DEPTH] <= 0;
}

FF_INLINE face_flux model_empty_flux(void)
{
    return no_flux(WATER_MIN_SPEED);
}

FF_INLINE void model_scales(const ff_physics *physics, const real value[PRIMITIVES], real squared[PRIMITIVES])
{
    squared[DEPTH] = squared[LEVEL] = square(value[DEPTH]);
    FOR_EACH (a, AXES)
        squared[VELOCITY + a] = physics->constants.gravity * value[DEPTH];
}

/* Water that is poured onto dry ground has no waves yet to limit the step. So the step also ends before the
 * waves of what it pours would cross the cell. */
FF_INLINE real model_source_dt(const ff_physics *physics, real volume, real added, real dt)
{
    real spreading = 4 * physics->constants.gravity * added;
    mask binds = spreading * dt * square(dt) > volume;
    return any(binds) ? choose(binds, inverse_cube_root(choose(binds, spreading / volume, 1.0)), dt) : dt;
}

FF_INLINE real model_fault(const real state[STATES])
{
    return choose(state[DEPTH] >= 0, (double)FF_FAULT_NONE, (double)WATER_NEGATIVE_DEPTH);
}

FF_INLINE void model_update_auxiliary(const ff_physics *physics, double time, cell_view *cell)
{
    (void)physics;
    real depth = cell->state[DEPTH], *auxiliary = cell->auxiliary;
    vec velocity = velocity_of(cell->state);
    mask arrives = (depth > WATER_ARRIVAL_DEPTH) & (auxiliary[MAX_DEPTH] <= WATER_ARRIVAL_DEPTH);
    auxiliary[ARRIVAL_TIME] = choose(arrives, time, auxiliary[ARRIVAL_TIME]);
    FOR_EACH (a, STAGGERED * AXES)
        auxiliary[PEAK_VELOCITY + a] =
            choose(depth > auxiliary[MAX_DEPTH], velocity.at[a], auxiliary[PEAK_VELOCITY + a]);
    auxiliary[MAX_DEPTH] = real_max(depth, auxiliary[MAX_DEPTH]);
    auxiliary[MAX_SPEED_SQUARED] = real_max(dot(velocity, velocity), auxiliary[MAX_SPEED_SQUARED]);
}

FF_INLINE void model_update_records(double time, const real state[STATES], const real *auxiliary,
                                    real records[FF_RECORDS])
{
    vec discharge = times(state[DEPTH], velocity_of(state));
    mask flooded = state[DEPTH] > WATER_ARRIVAL_DEPTH;
    real since = records[FF_RECORD_WET_SINCE];
    records[FF_RECORD_HAZARD] = real_max(real_sqrt(dot(discharge, discharge)), records[FF_RECORD_HAZARD]);
    records[FF_RECORD_PEAK_TIME] =
        choose(state[DEPTH] > auxiliary[MAX_DEPTH] * (1 + 1e-9), time, records[FF_RECORD_PEAK_TIME]);
    records[FF_RECORD_WET_TIME] =
        records[FF_RECORD_WET_TIME] + choose(unless(flooded) & (since > 0), (time + 1) - since, 0.0);
    records[FF_RECORD_WET_SINCE] = choose(flooded, choose(since > 0, since, time + 1), 0.0);
}

FF_INLINE void model_transfer(real depth, real state[STATES])
{
    real after = real_max(state[DEPTH] + depth, 0.0);
    real kept =
        choose(after < state[DEPTH], after * inverse(real_max(state[DEPTH], WATER_NEXT_TO_NOTHING)), 1.0);
    vec_put(times(kept, vec_from(state + MOMENTUM)), state + MOMENTUM);
    state[DEPTH] = after;
}

/* A surface over terrain below the cell tilts with the flow, so in places it may now stand higher than when
 * the cell was fullest. */
FF_INLINE water_shown shown_at_peak(const ff_physics *physics, const cell_view *cell)
{
    vec velocity = STAGGERED ? vec_from(cell->auxiliary + STAGGERED * PEAK_VELOCITY) : vec_zero();
    water_shown peak = shown_of(physics, cell, cell->auxiliary[MAX_DEPTH], velocity);
    if (!STAGGERED)
        return peak;
    water_shown now = shown_of(physics, cell, cell->state[DEPTH], velocity_of(cell->state));
    water_shown higher = {real_max(peak.level, now.level), real_max(peak.depth, now.depth)};
    return higher;
}

FF_INLINE void model_field(const ff_physics *physics, int field, const cell_view *cell, real out[3])
{
    vec velocity = velocity_of(cell->state);
    switch (field) {
    case WATER_FIELD_depth:
        out[0] = shown_of(physics, cell, cell->state[DEPTH], velocity).depth;
        break;
    case WATER_FIELD_level:
        out[0] = shown_of(physics, cell, cell->state[DEPTH], velocity).level;
        break;
    case WATER_FIELD_velocity:
        vec_put(velocity, out);
        break;
    case WATER_FIELD_bed:
        out[0] = cell->spot ? to_real(cell->spot->ground) : cell->data[BED];
        break;
    case WATER_FIELD_max_depth:
        out[0] = shown_at_peak(physics, cell).depth;
        break;
    case WATER_FIELD_max_level:
        out[0] = shown_at_peak(physics, cell).level;
        break;
    case WATER_FIELD_max_speed:
        out[0] = real_sqrt(cell->auxiliary[MAX_SPEED_SQUARED]);
        break;
    case WATER_FIELD_arrival_time:
        out[0] = cell->auxiliary[ARRIVAL_TIME];
        break;
    case WATER_FIELD_max_hazard:
        out[0] = cell->records[FF_RECORD_HAZARD];
        break;
    case WATER_FIELD_time_of_peak:
        out[0] = choose(cell->auxiliary[ARRIVAL_TIME] < 0, -1.0, cell->records[FF_RECORD_PEAK_TIME]);
        break;
    case WATER_FIELD_wet_duration:
        out[0] = cell->records[FF_RECORD_WET_TIME];
        break;
    case WATER_FIELD_infiltrated:
        out[0] = cell->soaked;
        break;
    case WATER_FIELD_froude:
        out[0] = real_sqrt(dot(velocity, velocity) * model_water(physics, cell->data, cell->state).wet_share /
                           (physics->constants.gravity * real_max(cell->state[DEPTH], WATER_FILM)));
        break;
    case WATER_FIELD_momentum:
        vec_put(vec_from(cell->state + MOMENTUM), out);
        break;
    case WATER_FIELD_kinetic_energy:
        out[0] = 0.5 * dot(vec_from(cell->state + MOMENTUM), velocity);
        break;
    }
}
