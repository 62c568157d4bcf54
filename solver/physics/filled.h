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

FF_INLINE void model_slope_shares(const real value[PRIMITIVES], const real least[PRIMITIVES],
                                  const real greatest[PRIMITIVES], real share[PRIMITIVES])
{
    (void)value, (void)least, (void)greatest;
    FOR_EACH (p, PRIMITIVES)
        share[p] = to_real(1.0);
}

FF_INLINE void model_keep(const ff_physics *physics, double time, cell_view *cell)
{
    (void)physics, (void)time, (void)cell;
}

#endif
