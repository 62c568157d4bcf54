/* The parts of solver/physics/model.h for a medium that fills every cell and is never rough. */
#pragma once

#include "solver/physics/never_rough.h"

FF_INLINE mask model_is_empty(const real value[PRIMITIVES])
{
    (void)value;
    return NOWHERE;
}

FF_INLINE face_flux model_empty_flux(void)
{
    return no_flux(0);
}

FF_INLINE void model_refitted(const real value[PRIMITIVES], real neighbour[PRIMITIVES])
{
    (void)value, (void)neighbour;
}
