/* The functions of solver/physics/model.h for shallow water.
 *
 * Depth and level are both reconstructed, and the bed at a face is their difference. The bed's slope acts
 * through the hydrostatic reconstruction of Audusse, Bouchut, Bristeau, Klein and Perthame 2004 (SIAM J. Sci.
 * Comput. 25), written in differences of level so that a lake at rest gives exactly no flux at any altitude.
 */
#ifndef FF_SOLVER_WATER_MODEL_H
#define FF_SOLVER_WATER_MODEL_H

#include "solver/physics/model.h"
#include "solver/water/boundaries.h"

enum { FLUXES = WATER_FLUX_COUNT };
enum { BED, MANNING };                               /* a cell's data */
enum { MAX_DEPTH, MAX_SPEED_SQUARED, ARRIVAL_TIME }; /* its records */

/* m: the depth at which a flood has arrived. */
#define WATER_ARRIVAL_DEPTH 0.01

FF_INLINE vec velocity_of(const real state[STATES])
{
    return times(choose(state[DEPTH] > WATER_FILM, inverse(larger(state[DEPTH], WATER_FILM)), 0.0),
                 vec_from(state + MOMENTUM));
}

FF_INLINE void model_initial(const ff_physics *physics, const given_inputs *inputs, cell_view *cell)
{
    (void)physics;
    real depth = to_real(0.0);
    if (is_given(inputs, FF_INPUT_DEPTH))
        depth = given(inputs, FF_INPUT_DEPTH);
    if (is_given(inputs, FF_INPUT_LEVEL))
        depth = larger(given(inputs, FF_INPUT_LEVEL) - cell->data[BED], 0.0);
    cell->state[DEPTH] = depth;
    vec_put(times(depth, given_vec(inputs, FF_INPUT_VELOCITY)), cell->state + MOMENTUM);
    cell->kept[MAX_DEPTH] = cell->kept[MAX_SPEED_SQUARED] = to_real(0.0);
    cell->kept[ARRIVAL_TIME] = to_real(-1.0);
}

FF_INLINE void model_primitives(const ff_physics *physics, const real state[STATES], const real *data,
                                real value[PRIMITIVES])
{
    (void)physics;
    value[DEPTH] = state[DEPTH];
    vec_put(velocity_of(state), value + VELOCITY);
    value[LEVEL] = state[DEPTH] + data[BED];
}

FF_INLINE mask model_is_empty(const real value[PRIMITIVES])
{
    return value[DEPTH] <= 0;
}

FF_INLINE face_flux model_empty_flux(void)
{
    return no_flux(WATER_LEAST_SPEED);
}

FF_INLINE void model_scales(const ff_physics *physics, const real value[PRIMITIVES], real squared[PRIMITIVES])
{
    squared[DEPTH] = squared[LEVEL] = square(value[DEPTH]);
    FOR_EACH (a, AXES)
        squared[VELOCITY + a] = physics->constants.gravity * value[DEPTH];
}

/* The level of a dry neighbour, or of a film on a bank, is its bed, which says nothing about the surface. And
 * the more the bed varies against the depth, the less is known of the velocity within a cell: the shear that
 * the mesh misses there would mix the flow. That share tends to 1 with the cell's size, so the order stays 2.
 */
FF_INLINE void model_slope_shares(const real value[PRIMITIVES], const real least[PRIMITIVES],
                                  const real greatest[PRIMITIVES], real share[PRIMITIVES])
{
    real relief = magnitude((greatest[DEPTH] - least[DEPTH]) - (greatest[LEVEL] - least[LEVEL]));
    mask shore = least[DEPTH] <= WATER_FILM + 0.02 * smaller(value[DEPTH], relief);
    share[DEPTH] = share[LEVEL] = choose(shore, 0.0, 1.0);
    FOR_EACH (a, AXES)
        share[VELOCITY + a] =
            choose(shore, 0.0, value[DEPTH] * inverse(value[DEPTH] + 3 * relief + WATER_NEXT_TO_NOTHING));
}

FF_INLINE mask model_is_physical(const real center[PRIMITIVES], const real value[PRIMITIVES])
{
    (void)center;
    return value[DEPTH] >= 0;
}

/* The push of the surface's slope between a cell's centroid and its face. With the cell's own thrust, which
 * sums to nothing over its faces, this makes up the thrust at the face and the bed's reaction. */
FF_INLINE real slope_thrust(const ff_physics *water, const face_side *side)
{
    return 0.5 * water->constants.gravity * (side->face[DEPTH] + side->center[DEPTH]) *
           (side->face[LEVEL] - side->center[LEVEL]);
}

/* Water on the brink of a step deeper than the water below feels the whole drop, which keeps thin flow down a
 * slope right (Chen and Noelle 2017, SIAM J. Numer. Anal. 55). */
FF_INLINE real brink_thrust(const ff_physics *water, real depth, real drop)
{
    return water->constants.gravity * depth * smaller(depth - drop, 0.0);
}

/* Water that runs at a bank higher than itself is stopped by it; otherwise a puddle would keep its speed. */
FF_INLINE real bank_thrust(real depth, real passing_depth, real toward)
{
    return choose((passing_depth <= 0) & (toward > 0), depth * square(toward), 0.0);
}

/* x, if it lies between 0 and the bound. */
FF_INLINE real clamped_to(real x, real bound)
{
    return larger(smaller(x, larger(bound, 0.0)), smaller(bound, 0.0));
}

/* On rough ground the two slopes can raise a step against the flow that the cells' own beds do not have. A
 * film would pond behind it and yet be driven on. This is what to add to the level's drop across the face to
 * take that step away. It is 0 on a flat bed and in a lake at rest. */
FF_INLINE real false_dam(const face_side *left, const face_side *right)
{
    real drop = left->center[LEVEL] - right->center[LEVEL];
    real true_rise = (left->center[DEPTH] - right->center[DEPTH]) - drop;
    real rise = (left->face[DEPTH] - right->face[DEPTH]) - (left->face[LEVEL] - right->face[LEVEL]);
    return clamped_to(rise - clamped_to(rise, true_rise), drop);
}

/* The false dam's height comes off the slopes within the two cells, half each. It acts on the water that
 * passes the face: on all of a cell's depth it would outweigh the added drop, and push a lake away from rest.
 */
FF_INLINE real dam_thrust(const ff_physics *water, real passing_depth, real dam)
{
    return 0.5 * water->constants.gravity * dam * passing_depth;
}

FF_INLINE void water_put(water_flux flux, real thrust, vec n, real out[STATES])
{
    out[DEPTH] = flux.volume;
    vec_put(plus_times(flux.momentum, thrust, n), out + MOMENTUM);
}

FF_INLINE face_flux model_flux(const ff_physics *physics, const face_frame *frame, const face_side *left,
                               const face_side *right)
{
    vec n = frame->normal;
    real left_depth = left->face[DEPTH], right_depth = right->face[DEPTH];
    real dam = false_dam(left, right), drop = (left->face[LEVEL] - right->face[LEVEL]) + dam;
    water_side from = water_side_of(physics, larger(smaller(left_depth, right_depth + drop), 0.0),
                                    vec_from(left->face + VELOCITY), n);
    water_side to = water_side_of(physics, larger(smaller(right_depth, left_depth - drop), 0.0),
                                  vec_from(right->face + VELOCITY), n);
    water_flux flux = flux_chosen(physics, physics->numerics.flux, from, to, n);

    face_flux out;
    water_put(flux,
              slope_thrust(physics, left) + dam_thrust(physics, from.depth, dam) +
                  bank_thrust(left_depth, from.depth, from.normal) + brink_thrust(physics, left_depth, drop),
              n, out.across[0]);
    water_put(flux,
              (thrust_of(physics, from.depth) - thrust_of(physics, to.depth)) + slope_thrust(physics, right) -
                  dam_thrust(physics, to.depth, dam) + bank_thrust(right_depth, to.depth, -to.normal) +
                  brink_thrust(physics, right_depth, -drop),
              n, out.across[1]);
    out.speed = larger(larger(fastest_wave(from), fastest_wave(to)), WATER_LEAST_SPEED);
    out.pressure = to_real(0.0);
    return out;
}

FF_INLINE face_flux model_boundary_flux(const ff_physics *physics, int type, const given_inputs *inputs,
                                        const face_frame *frame, const face_side *inside)
{
    vec n = frame->normal;
    water_edge edge = {physics,
                       inputs,
                       water_side_of(physics, inside->face[DEPTH], vec_from(inside->face + VELOCITY), n),
                       inside->face[LEVEL],
                       inside->center[LEVEL] - inside->face[LEVEL],
                       n};
    face_flux out;
    water_flux flux = boundary_chosen(type, &edge, &out.speed);
    FOR_EACH (side, FLUX_SIDES)
        water_put(flux, slope_thrust(physics, inside), n, out.across[side]);
    out.speed = larger(out.speed, WATER_LEAST_SPEED);
    out.pressure = to_real(0.0);
    return out;
}

/* Manning friction, dq/dt = -g n^2 |q| q / h^(7/3), by backward Euler solved exactly. It cannot reverse the
 * flow at any depth, and its balance with the slope does not depend on dt. The last of a draining film
 * would gather speed for as long as it lingers in a cell, so it has a little viscous drag even on a smooth
 * bed. */
FF_INLINE void model_react(const ff_physics *physics, const real *data, real dt, const real before[STATES],
                           real after[STATES])
{
    (void)before;
    vec momentum = vec_from(after + MOMENTUM);
    mask wet = after[DEPTH] > WATER_FILM;
    real kept = choose(wet, 1.0, 0.0);
    if (any(wet & (data[MANNING] > 0))) {
        real third = inverse_cube_root(larger(after[DEPTH], WATER_FILM));
        real drag =
            dt * physics->constants.gravity * square(data[MANNING]) * third * square(third * square(third));
        real discharge = quick_root(dot(momentum, momentum) + WATER_NEXT_TO_NOTHING);
        kept = kept * inverse(0.5 + quick_root(0.25 + drag * discharge));
    }
    mask thin = wet & (after[DEPTH] < WATER_THIN);
    if (any(thin))
        kept = choose(thin, kept * square(after[DEPTH]) / (square(after[DEPTH]) + dt * WATER_FILM_VISCOSITY),
                      kept);
    vec_put(choose_vec(wet, times(kept, momentum), vec_zero()), after + MOMENTUM);
}

FF_INLINE real model_fault(const real state[STATES])
{
    return choose(state[DEPTH] >= 0, (double)FF_FAULT_NONE, (double)WATER_NEGATIVE_DEPTH);
}

FF_INLINE void model_keep(const ff_physics *physics, double time, cell_view *cell)
{
    (void)physics;
    real depth = cell->state[DEPTH], *kept = cell->kept;
    vec velocity = velocity_of(cell->state);
    mask flooded = depth > WATER_ARRIVAL_DEPTH;
    kept[ARRIVAL_TIME] = choose(flooded & (kept[ARRIVAL_TIME] < 0), time, kept[ARRIVAL_TIME]);
    kept[MAX_DEPTH] = larger(depth, kept[MAX_DEPTH]);
    kept[MAX_SPEED_SQUARED] = larger(dot(velocity, velocity), kept[MAX_SPEED_SQUARED]);
}

FF_INLINE void model_field(const ff_physics *physics, int field, const cell_view *cell, real out[3])
{
    (void)physics;
    switch (field) {
    case WATER_FIELD_depth:
        out[0] = cell->state[DEPTH];
        break;
    case WATER_FIELD_level:
        out[0] = cell->state[DEPTH] + cell->data[BED];
        break;
    case WATER_FIELD_velocity:
        vec_put(velocity_of(cell->state), out);
        break;
    case WATER_FIELD_bed:
        out[0] = cell->data[BED];
        break;
    case WATER_FIELD_max_depth:
        out[0] = cell->kept[MAX_DEPTH];
        break;
    case WATER_FIELD_max_level:
        out[0] = cell->kept[MAX_DEPTH] + cell->data[BED];
        break;
    case WATER_FIELD_max_speed:
        out[0] = root(cell->kept[MAX_SPEED_SQUARED]);
        break;
    case WATER_FIELD_arrival_time:
        out[0] = cell->kept[ARRIVAL_TIME];
        break;
    case WATER_FIELD_momentum:
        vec_put(vec_from(cell->state + MOMENTUM), out);
        break;
    case WATER_FIELD_kinetic_energy:
        out[0] = 0.5 * dot(vec_from(cell->state + MOMENTUM), velocity_of(cell->state));
        break;
    }
}

#endif
