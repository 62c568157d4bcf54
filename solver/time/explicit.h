/* Explicit time stepping, in batches of steps. */
#pragma once

#include "solver/time/stepper.h"

/* As solver_advance. */
ff_status explicit_advance(ff_stepper *stepper, int64_t last_step, double until, ff_rows *rows,
                           ff_error *error);
