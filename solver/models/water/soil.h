/* What the ground absorbs. */
#pragma once

#include "solver/models/water/cell.h"

/* Green and Ampt's equation over a step under water, by the root of Li, Stevens and Simons 1976 (J. Irrig.
 * Drain. Div. 102), which holds from the first step on. The water's own depth adds nothing to the suction. */
FF_INLINE real green_ampt(real conducted, real suction, real soaked)
{
    real linear = 2 * soaked - conducted, constant = 2 * conducted * (suction + soaked);
    real root = real_sqrt(square(linear) + 4 * constant);
    return choose(linear > 0, 2 * constant / (root + real_abs(linear) + WATER_NEXT_TO_NOTHING),
                  0.5 * (root - linear));
}

/* Where a part of the cell is dry, that takes only its rain. */
FF_INLINE soil_intake model_infiltrate(const ff_physics *physics, const real *data,
                                       const real soil[FF_SOIL_VALUES], double dt, real rain, real soaked,
                                       const real state[STATES])
{
    real conducted = soil[FF_SOIL_RATE] * dt;
    real capacity = physics->constants.soil == FF_SOIL_GREEN_AMPT
                        ? green_ampt(conducted, soil[FF_SOIL_DEPTH], soaked)
                        : real_max(soil[FF_SOIL_DEPTH] - soaked, 0.0) + conducted;
    real wet = model_water(physics, data, state).wet_share, dry_takes = real_min(rain, capacity);
    soil_intake intake = {wet * capacity + (1 - wet) * dry_takes, choose(rain > 0, 1.0, wet), capacity};
    return intake;
}
