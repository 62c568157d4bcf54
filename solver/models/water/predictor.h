/* The predictor of the MUSCL-Hancock scheme for water, in primitive variables (Toro 2001, section 11.4). The
 * level's slope drives it, so a lake stays at rest. */
#pragma once

#include "solver/models/water/friction.h"

/* Friction here only holds back what the slopes drive. Where a limiter has flattened those, it would
 * otherwise stop a sheet that the faces keep running. */
FF_INLINE void model_predict(const ff_physics *physics, const real *data, const vec slope[PRIMITIVES],
                             real span, real value[PRIMITIVES])
{
    real depth = value[DEPTH];
    vec velocity = vec_from(value + VELOCITY), pushed, turned = {{velocity.at[1], -velocity.at[0]}};
    real divergence = slope[VELOCITY].at[0] + slope[VELOCITY + 1].at[1];
    real fall = span * (dot(velocity, slope[DEPTH]) + depth * divergence);
    fall = real_min(real_max(fall, -0.5 * depth), 0.5 * depth);
    FOR_EACH (a, AXES)
        pushed.at[a] = velocity.at[a] - span * (dot(velocity, slope[VELOCITY + a]) +
                                                physics->constants.gravity * slope[LEVEL].at[a]);
    if (physics->constants.coriolis != 0)
        pushed = plus_times(pushed, span * physics->constants.coriolis, turned);

    mask wet = depth > WATER_FILM;
    real was = dot(velocity, velocity), is = dot(pushed, pushed);
    mask brakes = wet & (is > was) & (data[MANNING] > 0);
    if (any(brakes)) {
        real state[STATES] = {depth, depth * pushed.at[0], depth * pushed.at[1]};
        real left = real_max(manning_share(physics, data[MANNING], state, span),
                             quick_sqrt(was * inverse(is + WATER_NEXT_TO_NOTHING) + WATER_NEXT_TO_NOTHING));
        pushed = choose_vec(brakes, times(left, pushed), pushed);
    }
    value[DEPTH] = choose(wet, depth - fall, depth);
    value[LEVEL] = choose(wet, value[LEVEL] - fall, value[LEVEL]);
    vec_put(choose_vec(wet, pushed, velocity), value + VELOCITY);
}
