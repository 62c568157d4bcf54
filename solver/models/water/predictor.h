/* The predictor of the MUSCL-Hancock scheme for water, in primitive variables (Toro 2001, section 11.4). The
 * level's slope drives it, so a lake stays at rest. */
#pragma once

#include "solver/models/water/friction.h"

/* The share of the velocity that friction leaves. Where it takes over 1 or 2%, it only holds back what the
 * slopes drive: if a limiter has flattened those, it would otherwise stop a sheet that the faces keep
 * running. Weaker friction acts in full, or a river's waves would be predicted only as they speed up, and
 * would grow. */
FF_INLINE real predicted_friction(real share, real speed_squared, real pushed_squared)
{
    real unpushed =
        quick_sqrt(real_min(speed_squared * inverse(pushed_squared + WATER_NEXT_TO_NOTHING), 1.0) +
                   WATER_NEXT_TO_NOTHING);
    real taken = 1 - share;
    return real_max(share, unpushed - taken * ramp(2 - 100 * taken));
}

FF_INLINE void model_predict(const ff_physics *physics, const real *data, const vec slope[PRIMITIVES],
                             real added, real span, real value[PRIMITIVES])
{
    real depth = value[DEPTH];
    vec velocity = vec_from(value + VELOCITY), pushed, turned = {{velocity.at[1], -velocity.at[0]}};
    real divergence = slope[VELOCITY].at[0] + slope[VELOCITY + 1].at[1];
    real fall = span * (dot(velocity, slope[DEPTH]) + depth * divergence - added);
    fall = real_min(real_max(fall, -0.5 * depth - span * added), 0.5 * depth);
    FOR_EACH (a, AXES)
        pushed.at[a] = velocity.at[a] - span * (dot(velocity, slope[VELOCITY + a]) +
                                                physics->constants.gravity * slope[LEVEL].at[a]);
    if (physics->constants.coriolis != 0)
        pushed = plus_times(pushed, span * physics->constants.coriolis, turned);
    if (any(added > 0)) /* which brings no momentum */
        pushed = choose_vec(
            added > 0, times(depth * inverse(depth + span * added + WATER_NEXT_TO_NOTHING), pushed), pushed);

    mask wet = depth > WATER_FILM;
    mask brakes = wet & (data[MANNING] > 0);
    if (any(brakes)) {
        real later = depth - fall, state[STATES] = {later, later * pushed.at[0], later * pushed.at[1]};
        real left = predicted_friction(manning_share(physics, data[MANNING], state, span),
                                       dot(velocity, velocity), dot(pushed, pushed));
        pushed = choose_vec(brakes, times(left, pushed), pushed);
    }
    value[DEPTH] = choose(wet, depth - fall, depth);
    value[LEVEL] = choose(wet, value[LEVEL] - fall, value[LEVEL]);
    vec_put(choose_vec(wet, pushed, velocity), value + VELOCITY);
}
