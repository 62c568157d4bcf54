/* The boundary faces that a monitor names. */
#ifndef FF_SOLVER_MONITORS_SURFACE_H
#define FF_SOLVER_MONITORS_SURFACE_H

#include "solver/problem.h"

/* Indices among the mesh's boundary faces; in 2D each curve's follow each other, so that they plot as a line.
 * The caller frees `edges`, also after a failure. */
ff_status surface_list(const ff_mesh *mesh, const ff_problem *problem, const ff_monitor *monitor,
                       int32_t **edges, int32_t *count, ff_error *error);

#endif
