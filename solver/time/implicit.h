/* Implicit steps, towards a steady state or in time. A step is some rounds of solver/time/iteration.h, and
 * one row of the history. */
#pragma once

#include "solver/time/continuation.h"
#include "solver/time/stepper.h"

/* Starts zeroed. */
typedef struct {
    ff_stepper *stepper;
    ff_iteration iteration;
    ff_continuation continuation;
    double last_change; /* of the boundaries and sources, in steps */
    double aim;         /* see solver_aim */
    double *last_dt;    /* in time: a restart scalar, 0 before the first step */
} ff_implicit;

/* Collective. */
ff_status implicit_create(ff_implicit *self, ff_stepper *stepper, ff_error *error);
void implicit_destroy(ff_implicit *self);

/* As solver_advance, for one step. */
ff_status implicit_advance(ff_implicit *self, int64_t last_step, double until, ff_rows *rows,
                           ff_error *error);

/* For solver/time/bdf2.c. Both are collective. The second repeats a round until one stands, and takes its
 * result.
 */
ff_status implicit_take_iterate(const ff_implicit *self, ff_error *error);
ff_status implicit_round(ff_implicit *self, ff_round round, ff_round_outcome *outcome, ff_error *error);
