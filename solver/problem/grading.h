/* How much the sizes of a mesh's cells differ, for local time steps. */
#pragma once

#include "mesh/mesh.h"

/* Its area over its perimeter. */
double grading_cell_size(const ff_mesh *mesh, int32_t cell);

/* Collective. What is left of the work of equal steps, if waves are as fast everywhere. */
ff_status grading_work_share(const ff_mesh *mesh, int most_substeps, double *share, ff_error *error);
