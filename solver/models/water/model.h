/* The functions of solver/physics/model.h for shallow water. */
#pragma once

#include "solver/models/water/boundaries.h"
#include "solver/models/water/cell.h"
#include "solver/models/water/corner.h"
#include "solver/models/water/drivers.h"
#include "solver/models/water/face.h"
#include "solver/models/water/links.h"
#include "solver/models/water/predictor.h"
#include "solver/models/water/slopes.h"
#include "solver/models/water/soil.h"
#include "solver/models/water/weir_face.h"
#include "solver/physics/no_coefficients.h"

enum { FLUXES = WATER_FLUX_COUNT };
FF_INLINE water_shown shown_of(const ff_physics *physics, const cell_view *cell, real depth, vec velocity)
{
    (void)physics, (void)velocity;
    water_shown shown = {depth + cell->data[BED], depth};
    return shown;
}

FF_INLINE cell_water model_water(const ff_physics *physics, const real *data, const real state[STATES])
{
    (void)physics;
    cell_water water = {state[DEPTH] + data[BED], to_real(1.0)};
    return water;
}

FF_INLINE void model_drive(const ff_physics *physics, const real before[STATES], vec wind, real dt,
                           real after[STATES])
{
    vec_put(plus_times(vec_from(after + MOMENTUM), dt, driving_force(physics, before, wind, dt)),
            after + MOMENTUM);
}

FF_INLINE real depth_of(const ff_physics *physics, const real *data, real level)
{
    (void)physics;
    return real_max(level - data[BED], 0.0);
}

FF_INLINE real face_conveyance(const water_boundary *boundary, real height)
{
    return conveyance(height, prescribed(boundary->inputs, END_PER_MANNING));
}

FF_INLINE real face_fill(const water_boundary *boundary, real height)
{
    (void)boundary, (void)height;
    return to_real(1.0);
}

FF_INLINE void model_primitives(const ff_physics *physics, const real state[STATES], const real *data,
                                real value[PRIMITIVES])
{
    (void)physics;
    value[DEPTH] = state[DEPTH];
    vec_put(velocity_of(state), value + VELOCITY);
    value[LEVEL] = state[DEPTH] + data[BED];
}

FF_INLINE mask model_is_physical(const real center[PRIMITIVES], const real value[PRIMITIVES])
{
    (void)center;
    return value[DEPTH] >= 0;
}

FF_INLINE face_flux model_boundary_flux(const ff_physics *physics, int type, const prescribed_data *inputs,
                                        const face_frame *frame, const face_side *inside)
{
    vec n = frame->normal;
    water_boundary boundary = {
        physics,
        inputs,
        water_side_of(physics, inside->face[DEPTH], vec_from(inside->face + VELOCITY), n),
        inside->face[LEVEL],
        inside,
        frame,
        n};
    face_flux out;
    water_flux flux = boundary_chosen(type, &boundary, &out.speed);
    FOR_EACH (side, FLUX_SIDES)
        water_put(flux.volume, flux.momentum, slope_force(physics, inside), n, out.across[side]);
    out.speed = real_max(out.speed, WATER_MIN_SPEED);
    out.surface[0] = to_real(0.0);
    return out;
}

/* The last of a draining film would gather speed for as long as it lingers in a cell, so it has a little
 * viscous drag even on a smooth bed. */
FF_INLINE void model_source(const ff_physics *physics, const source_cell *cell, real factor, real sum[STATES])
{
    real depth = real_max(cell->state[DEPTH], WATER_FILM);
    real rate = manning_rate(physics, cell->data[MANNING], cell->state, factor) +
                choose(depth < WATER_THIN, factor * WATER_FILM_VISCOSITY / square(depth), 0.0);
    vec_put(plus_times(vec_from(sum + MOMENTUM), -rate, vec_from(cell->state + MOMENTUM)), sum + MOMENTUM);
}

/* In one stage a cell can all but drain, and leave to its last film a push that was meant for all its water.
 * So the push is shared as if a quarter had stayed. */
FF_INLINE void spread_push(const real before[STATES], real after[STATES])
{
    mask drains = after[DEPTH] < 0.25 * before[DEPTH];
    if (!any(drains))
        return;
    vec momentum = vec_from(after + MOMENTUM), unpushed = times(after[DEPTH], velocity_of(before));
    real share = after[DEPTH] * inverse(0.25 * real_max(before[DEPTH], WATER_FILM));
    vec_put(choose_vec(drains, plus_times(unpushed, share, minus(momentum, unpushed)), momentum),
            after + MOMENTUM);
}

/* Both in one step of backward Euler, solved exactly: Manning's drag goes as the square of what the viscous
 * one leaves. That cannot reverse the flow at any depth, and its balance with the slope does not depend on
 * dt. */
FF_INLINE void model_integrate_source(const ff_physics *physics, const source_cell *cell, real dt,
                                      real after[STATES])
{
    if (physics->numerics.integrator == FF_INTEGRATOR_HANCOCK)
        spread_push(cell->state, after);
    mask wet = after[DEPTH] > WATER_FILM;
    real left = choose(wet, 1.0, 0.0);
    mask thin = wet & (after[DEPTH] < WATER_THIN);
    if (any(thin))
        left = choose(thin, square(after[DEPTH]) / (square(after[DEPTH]) + dt * WATER_FILM_VISCOSITY), left);
    if (any(wet & (cell->data[MANNING] > 0))) {
        /* The slope pushed the depth that the cell had before, or half way. Without this, discharge would lag
         * behind depth, and waves on a steep slope would grow. */
        real span = dt * real_max(cell->state[DEPTH] * inverse(real_max(after[DEPTH], WATER_FILM)), 0.5);
        span = physics->numerics.integrator == FF_INTEGRATOR_HANCOCK ? 0.5 * (span + dt) : span;
        left = left * manning_share(physics, cell->data[MANNING], after, span * square(left));
    }
    vec_put(choose_vec(wet, times(left, vec_from(after + MOMENTUM)), vec_zero()), after + MOMENTUM);
}
