/* Where a mesh lies, for messages and defaults. */
#pragma once

#include "app/deck/schema.h"
#include "solver/problem/problem.h"

typedef struct {
    double low[3], high[3];
} ff_extent;

ff_extent extent_of(const ff_mesh *mesh);

/* "[0, 1] x [0, 0.01]" */
ff_phrase extent_text(const ff_mesh *mesh);

/* Whether a 2D mesh carries heights in its nodes' z, beyond the round-off of a mesher. */
bool extent_has_relief(ff_extent extent);

/* Where the corners of some boundaries lie along three directions, and their area. With no face, low > high.
 */
typedef struct {
    ff_extent extent;
    double area;
} ff_surface_extent;

/* Collective. `chosen` is [the problem's boundary]. */
ff_status extent_of_boundaries(const ff_problem *problem, const bool *chosen, const double directions[3][3],
                               ff_surface_extent *surface, ff_error *error);
