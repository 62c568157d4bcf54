/* What water with terrain below the cell does on the host, within the hooks of solver/models/water/hooks.c.
 */
#pragma once

#include "solver/space/space.h"

/* Collective. Places the tables and the faces' velocities, and names the kept arrays of those. They come
 * first. */
ff_status subgrid_place(ff_space *space, ff_error *error);
void subgrid_describe_faces(const ff_problem *problem, double *data);

/* Each cell saves the velocities of all its faces, in the mesh's order, so that any number of ranks can take
 * them back. */
ff_status subgrid_save_faces(const ff_space *space, int buffer, double *kept, ff_error *error);
ff_status subgrid_restore_faces(const ff_space *space, int buffer, const double *kept, ff_error *error);
