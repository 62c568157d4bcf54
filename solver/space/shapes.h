/* What preconditioning needs to know of each cell's shape. */
#pragma once

#include "solver/space/space.h"

/* Makes and fills the stage's `shapes`. */
ff_status shapes_create(ff_space *space, ff_error *error);

/* Its area over the distance across it. */
double face_conductance(const ff_mesh *mesh, int64_t face);
