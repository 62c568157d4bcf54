/* The predictor of the MUSCL-Hancock scheme for a gas, in primitive variables (Toro 2009, section 14.4). It
 * leaves out viscosity, which in a stable step changes a value by the square of the cell's size. */
#pragma once

#include "solver/models/gas/state.h"
#include "solver/physics/model.h"

/* A change of over half the density or the pressure is no longer linear, and is not made. */
FF_INLINE void model_predict(const ff_physics *physics, const real *data, const vec slope[PRIMITIVES],
                             real added, real span, real value[PRIMITIVES])
{
    (void)added;
    vec travel = times(span, vec_from(value + VELOCITY));
    real divergence = slope[VELOCITY].at[0], change[PRIMITIVES];
    FOR_EACH (a, AXES - 1)
        divergence = divergence + slope[VELOCITY + a + 1].at[a + 1];
    if (AXES == 2 && physics->axisymmetric)
        divergence = divergence + value[VELOCITY + 1] * data[PER_RADIUS];
    FOR_EACH (p, PRIMITIVES)
        change[p] = dot(travel, slope[p]);
    real swelling = span * divergence, per_inertia = span * inverse(value[DENSITY]);
    change[DENSITY] = multiply_add(swelling, value[DENSITY], change[DENSITY]);
    change[PRESSURE] = multiply_add(physics->constants.gamma * swelling, value[PRESSURE], change[PRESSURE]);
    FOR_EACH (a, AXES) {
        change[VELOCITY + a] = multiply_add(per_inertia, slope[PRESSURE].at[a], change[VELOCITY + a]);
        if (DIFFUSIVE)
            change[VELOCITY + a] = change[VELOCITY + a] - span * data[a];
    }
    mask is_mild = (2 * change[DENSITY] < value[DENSITY]) & (2 * change[PRESSURE] < value[PRESSURE]);
    FOR_EACH (p, PRIMITIVES)
        value[p] = choose(is_mild, value[p] - change[p], value[p]);
}
