/* The parts of solver/physics/model.h for a medium that fills every cell and keeps no records. */
#ifndef FF_SOLVER_PHYSICS_FILLED_H
#define FF_SOLVER_PHYSICS_FILLED_H

#include "solver/physics/model.h"

FF_INLINE mask model_is_empty(const real value[PRIMITIVES])
{
    (void)value;
    return NOWHERE;
}

FF_INLINE face_flux model_empty_flux(void)
{
    return no_flux(0);
}

FF_INLINE mask model_needs_flat(const real least[PRIMITIVES])
{
    (void)least;
    return NOWHERE;
}

FF_INLINE void model_keep(const ff_physics *physics, double time, cell_view *cell)
{
    (void)physics, (void)time, (void)cell;
}

#endif
