/* The Jacobian of the residual at first order, with a pseudo-time step on its diagonal, and its multigrid. */
#pragma once

#include "solver/linear/multigrid.h"

/* Starts zeroed. */
typedef struct {
    ff_multigrid multigrid;
    ff_face_list inner, boundary;
    ff_passes diagonal;
} ff_jacobian;

/* Collective. Also sets the job's rows, blocks, right-hand side and solution. */
ff_status jacobian_create(ff_jacobian *self, ff_space *space, ff_implicit_job *job, ff_error *error);

/* Collective. At the state that `stage` has just found the residual and the damping of. */
ff_status jacobian_assemble(const ff_jacobian *self, ff_space *space, const ff_stage *stage,
                            ff_implicit_job job, ff_error *error);
void jacobian_destroy(ff_jacobian *self);
