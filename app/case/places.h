/* Collective questions about places in the whole mesh. */
#pragma once

#include "app/case/steps.h"

/* Evaluates at time 0. On a part, a failure is that of the first site that fails, and `failed` its index. */
ff_status case_evaluate(const ff_case *loaded, const ff_value *value, const ff_points *points, double *out,
                        int32_t *failed, ff_error *error);

/* Collective. The cell whose water covers a point, by its number in the whole mesh, and the ground there. A
 * point outside the mesh is blamed on the node. */
ff_status case_find_spot(const ff_case *loaded, const ff_node *node, const double point[3], int32_t *cell,
                         ff_spot *spot, ff_error *error);

/* The centroid of the whole mesh's first cell. */
ff_status case_first_center(const ff_case *loaded, double center[3], ff_error *error);

/* Of a cell of this rank's mesh. */
ff_status case_lowest_ground(const ff_case *loaded, int32_t cell, double *ground, ff_error *error);

/* The tree of the mesh's cells, which is made when it is first wanted. */
ff_status case_cell_tree(const ff_case *loaded, ff_point_tree **tree, ff_error *error);
