/* Boundary conditions for shallow water. Each gives the flux less the inside's thrust, and its fastest wave.
 */
#ifndef FF_SOLVER_WATER_BOUNDARIES_H
#define FF_SOLVER_WATER_BOUNDARIES_H

#include "solver/physics/functions.h"
#include "solver/water/fluxes.h"

typedef struct {
    const ff_physics *water;
    const given_inputs *inputs;
    water_side inside; /* at the face */
    real level;        /* at the face */
    vec n;             /* out of the domain */
} water_edge;

FF_INLINE water_flux boundary_wall(const water_edge *edge, real *speed)
{
    water_side inside = edge->inside;
    *speed = fastest_wave(inside);
    water_flux flux = {to_real(0.0), times(inside.depth * inside.normal * (inside.normal + *speed), edge->n)};
    return flux;
}

/* Water that came in would bring energy from nowhere, so against it this is a wall. */
FF_INLINE water_flux boundary_outflow(const water_edge *edge, real *speed)
{
    water_flux wall = boundary_wall(edge, speed);
    real leaving = edge->inside.depth * larger(edge->inside.normal, 0.0);
    water_flux flux = {
        leaving, choose_vec(edge->inside.normal > 0, times(leaving, edge->inside.velocity), wall.momentum)};
    return flux;
}

/* The velocity outside keeps the Riemann invariant that leaves, up to critical inflow. */
FF_INLINE water_flux boundary_level(const water_edge *edge, real *speed)
{
    water_side inside = edge->inside;
    real depth = larger(inside.depth + (given(edge->inputs, FF_INPUT_LEVEL) - edge->level), 0.0);
    water_side outside = water_side_of(edge->water, depth, vec_zero(), edge->n);
    outside.normal = larger(inside.normal + 2 * (inside.celerity - outside.celerity), -outside.celerity);
    vec along = choose_vec(outside.normal > 0, tangential(inside.velocity, edge->n), vec_zero());
    outside.velocity = plus_times(along, outside.normal, edge->n);
    *speed = larger(fastest_wave(inside), fastest_wave(outside));
    return flux_hllc(edge->water, inside, outside, edge->n);
}

/* The input is per metre of boundary. It enters at the depth inside, or at critical depth if that is more. */
FF_INLINE water_flux boundary_discharge(const water_edge *edge, real *speed)
{
    const ff_physics *water = edge->water;
    water_side inside = edge->inside;
    real inflow = given(edge->inputs, FF_INPUT_DISCHARGE);
    real critical_cubed = square(inflow) * (1 / water->constants.gravity) + DBL_MIN;
    real depth = larger(inside.depth, critical_cubed * square(inverse_cube_root(critical_cubed)));
    real velocity = inflow / depth;
    *speed = larger(fastest_wave(inside), velocity + root(water->constants.gravity * depth));
    /* The last term is the sound wave's answer to a mismatch of discharge; it damps sloshing, as at a wall.
     */
    real thrust = inflow * velocity + (thrust_of(water, depth) - thrust_of(water, inside.depth)) +
                  inside.celerity * (inside.depth * inside.normal + inflow);
    water_flux flux = {-inflow, times(thrust, edge->n)};
    return flux;
}

FF_INLINE water_flux boundary_chosen(int type, const water_edge *edge, real *speed)
{
#define WATER_BOUNDARY_CASE(name, ...)                                                                       \
    if (type == WATER_BOUNDARY_##name)                                                                       \
        return boundary_##name(edge, speed);
    WATER_BOUNDARIES(WATER_BOUNDARY_CASE)
    __builtin_unreachable();
}

#endif
