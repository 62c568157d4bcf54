/* What drives a sea beside its own weight: the wind, and the earth's rotation. */
#pragma once

#include "solver/models/water/cell.h"

/* Air's density over fresh water's. */
#define AIR_OVER_WATER 1.225e-3

/* m: in less water the wind's stress fades, since a film would run at any speed. */
#define WIND_FULL_DEPTH 0.1

/* Per unit of area and density. The drag is Garratt's (1977, Mon. Weather Rev. 105) for the wind at 10 m, and
 * stops growing in a hurricane (Powell, Vickery and Reinhold 2003, Nature 422). A lone forward step of the
 * Coriolis force would gain energy, so it gets the next term of its turn. */
FF_INLINE vec driving_force(const ff_physics *water, const real state[STATES], vec wind, real dt)
{
    double f = water->constants.coriolis;
    real speed = real_sqrt(dot(wind, wind));
    real drag = water->constants.wind_drag > 0 ? to_real(water->constants.wind_drag)
                                               : real_min(0.75e-3 + 0.067e-3 * speed, 2.5e-3);
    vec momentum = vec_from(state + MOMENTUM), turned = {{momentum.at[1], -momentum.at[0]}};
    vec force =
        plus_times(times(AIR_OVER_WATER * drag * speed * ramp(state[DEPTH] * (1 / WIND_FULL_DEPTH)), wind),
                   to_real(f), turned);
    return has_one_stage(&water->numerics) ? plus_times(force, -0.5 * f * f * dt, momentum) : force;
}
