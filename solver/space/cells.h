/* The arrays of the cells: geometry, materials and state. */
#pragma once

#include "solver/space/space.h"

/* Makes them, with the initial state unless the problem gives none. */
ff_status cells_create(ff_space *space, ff_error *error);

/* The state in a buffer and then the auxiliary fields, [value][own cell] in the mesh's order. */
ff_status cells_save(const ff_space *space, int buffer, double *state, ff_error *error);
ff_status cells_restore(const ff_space *space, int buffer, const double *state, bool with_records,
                        ff_error *error);

/* Collective. Of all ranks' cells. */
ff_status cells_volume(ff_space *space, double *volume, ff_error *error);
