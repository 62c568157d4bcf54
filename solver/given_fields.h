/* A saved state, changed to fields that a program gives. */
#pragma once

#include "reduce/status.h"
#include "solver/physics/declaration.h"

struct ff_space;

/* Values of the inputs that `initial` takes, for the own cells in the mesh's order. */
typedef struct {
    const double *of[FF_INPUT_COUNT]; /* a whole state, and NULL for the rest */
    const bool *is_changed;           /* the other cells keep their bits */
} ff_given_fields;

/* `state` is as solver_save gives it. Turbulence keeps its value for each unit of mass, and so does momentum
 * where the velocity is kept on faces. */
ff_status given_fields_apply(const ff_given_fields *given, const struct ff_space *space, double *state,
                             ff_error *error);
