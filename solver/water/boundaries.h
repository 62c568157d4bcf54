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
    real descent;      /* of the level, from the centroid to the face */
    vec n;             /* out of the domain */
} water_edge;

FF_INLINE water_flux boundary_wall(const water_edge *edge, real *speed)
{
    water_side inside = edge->inside;
    *speed = fastest_wave(inside);
    water_flux flux = {to_real(0.0), times(inside.depth * inside.normal * (inside.normal + *speed), edge->n)};
    return flux;
}

/* The depth at the face if the surface stood at `level`. */
FF_INLINE real depth_below(const water_edge *edge, real level)
{
    return larger(edge->inside.depth + (level - edge->level), 0.0);
}

/* By how much the celerity at an outflow exceeds that inside. The invariant u + 2c leaves, and meets the
 * u - 2c of undisturbed open water, or else Manning's law. Continuing the inside would leave the depth open,
 * and friction would then pond the water without end. */
FF_INLINE real outfall_rise(const water_edge *edge)
{
    real gravity = to_real(edge->water->constants.gravity), u = edge->inside.normal,
         c = edge->inside.celerity;
    real rating = given(edge->inputs, OUTFALL_RATING);
    real far = root(gravity * depth_below(edge, given(edge->inputs, OUTFALL_LEVEL)));
    real open_water = 0.25 * (u - given(edge->inputs, OUTFALL_CURRENT)) + 0.5 * (far - c);
    real third = inverse_cube_root(larger(edge->inside.depth, WATER_FILM));
    real froude = larger(rating, 0.0) / root(gravity * third);
    real rated = (u - froude * c) / (2 + froude);
    real rise = choose(rating == OUTFALL_OPEN_WATER, open_water, rated);
    return choose((rating == OUTFALL_CONTINUED) | (u >= c), 0.0, larger(rise, (u - c) * (1.0 / 3)));
}

/* The water leaves no faster than critical unless it came so. Against inflow this is a wall. */
FF_INLINE water_flux boundary_outflow(const water_edge *edge, real *speed)
{
    const ff_physics *water = edge->water;
    water_side inside = edge->inside;
    water_flux wall = boundary_wall(edge, speed);
    real rise = outfall_rise(edge), normal = inside.normal - 2 * rise;
    real depth =
        larger(inside.depth + rise * (2 * inside.celerity + rise) * (1 / water->constants.gravity), 0.0);
    mask leaves = (normal > 0) & (inside.celerity + rise > 0);
    real leaving = choose(leaves, depth * normal, 0.0);
    vec momentum =
        plus_times(times(leaving, inside.velocity),
                   thrust_of(water, depth) - thrust_of(water, inside.depth) - 2 * rise * leaving, edge->n);
    water_flux flux = {leaving, choose_vec(leaves, momentum, wall.momentum)};

    /* With no lower neighbour the limiter flattens the last cell, which would lose the pull of the slope. */
    real unfelt = larger(given(edge->inputs, OUTFALL_FALL) - 2 * larger(edge->descent, 0.0), 0.0);
    flux.momentum = plus_times(flux.momentum, -water->constants.gravity * inside.depth * unfelt, edge->n);
    return flux;
}

/* The velocity outside keeps the Riemann invariant that leaves, up to critical inflow. */
FF_INLINE water_flux boundary_level(const water_edge *edge, real *speed)
{
    water_side inside = edge->inside;
    real depth = depth_below(edge, given(edge->inputs, FF_INPUT_LEVEL));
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
