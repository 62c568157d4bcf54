/* The arrays that only some floods have: see ff_floods. */
#pragma once

#include "solver/space/space.h"

/* All but the wind, which is among the forcing. */
ff_status floods_place(ff_space *space, ff_error *error);

/* What the soil has taken, to and from the kept arrays of a saved state. */
ff_status floods_save_soil(const ff_space *space, int buffer, double *kept, ff_error *error);
ff_status floods_restore_soil(const ff_space *space, int buffer, const double *kept, ff_error *error);
