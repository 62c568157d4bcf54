/* The parts of solver/physics/model.h for a model whose steady runs are not preconditioned. */
#ifndef FF_SOLVER_PHYSICS_UNCONDITIONED_H
#define FF_SOLVER_PHYSICS_UNCONDITIONED_H

#include "solver/physics/model.h"

FF_INLINE real model_precondition(const ff_physics *physics, double least_slowing, const real state[STATES],
                                  real inflow[STATES]) // NOLINT(readability-non-const-parameter)
{
    (void)physics, (void)least_slowing, (void)state, (void)inflow;
    return to_real(0.0);
}

#endif
