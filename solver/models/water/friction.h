/* The friction of the bed within a cell. */
#pragma once

#include "solver/models/water/cell.h"

/* Manning friction is dq/dt = -g n^2 |q| q / h^(7/3). This is `factor` times the rate at which q decays. */
FF_INLINE real manning_rate(const ff_physics *physics, real manning, const real state[STATES], real factor)
{
    vec momentum = vec_from(state + MOMENTUM);
    real third = inverse_cube_root(real_max(state[DEPTH], WATER_FILM));
    real drag = factor * physics->constants.gravity * square(manning) * third * square(third * square(third));
    return drag * quick_sqrt(dot(momentum, momentum) + WATER_NEXT_TO_NOTHING);
}

/* The share of the momentum that it leaves after that time, by backward Euler. */
FF_INLINE real manning_share(const ff_physics *physics, real manning, const real state[STATES], real span)
{
    return inverse(0.5 + quick_sqrt(0.25 + manning_rate(physics, manning, state, span)));
}
