/* Implicit steps towards a steady state. A step is some rounds of solver/time/iteration.h, and one row of the
 * history. */
#pragma once

#include "solver/time/continuation.h"
#include "solver/time/stepper.h"

/* Starts zeroed. */
typedef struct {
    ff_stepper *stepper;
    ff_iteration iteration;
    ff_continuation continuation;
    double last_change; /* of the boundaries and sources, in steps */
} ff_implicit;

/* Collective. */
ff_status implicit_create(ff_implicit *self, ff_stepper *stepper, ff_error *error);
void implicit_destroy(ff_implicit *self);

/* As solver_advance, for one step. */
ff_status implicit_advance(ff_implicit *self, int64_t last_step, double until, ff_rows *rows,
                           ff_error *error);
