/* Shallow water: its state, and the flux of its equations over a flat bed. */
#pragma once

#include "solver/models/water/tables.h"
#include "solver/physics/prescribed.h"

/* Places in a cell's conserved values and in its primitives. */
enum { DEPTH = 0, MOMENTUM = 1, VELOCITY = 1, LEVEL = 3 };

/* Below this depth in m, velocity decays at the rate viscosity / depth^2; water's own is 300 times as much.
 */
#define WATER_THIN 1e-3
#define WATER_FILM_VISCOSITY 1e-8

/* m/s, about the waves of 1 mm of water. Counting it everywhere keeps steps on dry ground short enough for
 * the rain that may fall in them. */
#define WATER_MIN_SPEED 0.1

/* Keeps a dry side within the range of quick_sqrt() and inverse(). */
#define WATER_NEXT_TO_NOTHING IN_PRECISION(1e-280, TINY_SQUARED)

typedef struct {
    real depth;
    vec velocity;
    real celerity;
    real normal; /* the velocity along the face's normal */
} water_side;

typedef struct {
    real volume;
    vec momentum;
} water_flux;

/* x, if it lies between 0 and the bound. */
FF_INLINE real clamped_to(real x, real bound)
{
    return real_max(real_min(x, real_max(bound, 0.0)), real_min(bound, 0.0));
}

FF_INLINE water_side water_side_of(const ff_physics *water, real depth, vec velocity, vec n)
{
    water_side side = {depth, velocity, quick_sqrt(water->constants.gravity * depth + WATER_NEXT_TO_NOTHING),
                       dot(velocity, n)};
    return side;
}

FF_INLINE real fastest_wave(water_side side)
{
    return real_abs(side.normal) + side.celerity;
}

/* The depth-integrated pressure, over the density. */
FF_INLINE real hydrostatic_force(const ff_physics *water, real depth)
{
    return 0.5 * water->constants.gravity * square(depth);
}

/* The flux between two waves, of which the right one runs at `fast`, when the right side has the weight
 * `share`. The left side's hydrostatic force is taken out, which leaves exactly 0 between equal sides at
 * rest. */
FF_INLINE water_flux two_wave_flux(const ff_physics *water, water_side left, water_side right, vec n,
                                   real fast, real share)
{
    /* Neither side can draw water out of the other, not even by round-off. */
    real from_left = left.depth * real_max((1 - share) * left.normal + share * fast, 0.0);
    real from_right = right.depth * real_min(share * (right.normal - fast), 0.0);
    vec carried = plus_times(times(from_left, left.velocity), from_right, right.velocity);
    real thrust = share * (hydrostatic_force(water, right.depth) - hydrostatic_force(water, left.depth));
    water_flux flux = {from_left + from_right, plus_times(carried, thrust, n)};
    return flux;
}
