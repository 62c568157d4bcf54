/* The parts of solver/physics/model.h for a model that is not ROUGH. */
#pragma once

#include "solver/physics/model.h"

FF_INLINE mask model_is_rough(const cell_surroundings *cell)
{
    (void)cell;
    return NOWHERE;
}

FF_INLINE void model_settle_slopes(const ff_physics *physics, const cell_surroundings *plain,
                                   const cell_surroundings *cell, real *slopes)
{
    (void)physics, (void)plain, (void)cell, (void)slopes;
}

FF_INLINE face_flux model_rough_flux(const ff_physics *physics, const face_frame *frame,
                                     const face_side *left, const face_side *right)
{
    return model_flux(physics, frame, left, right);
}
