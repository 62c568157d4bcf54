/* Entries of `boundaries` that name faces inside the mesh. A wall there is a baffle, with two sides. */
#pragma once

#include "app/case/steps.h"

/* Asks the mesh for a baffle wherever an entry is a wall at all times. The mesh is connected before
 * `boundaries` is checked, so a faulty entry is passed over here and refused there. */
void request_baffles(const ff_case *loaded, ff_mesh *mesh);

/* The names that it would request, a line each. */
ff_status list_walls(ff_case *loaded, const char **names, ff_error *error);

/* Refuses conditions that would have to act on faces that are still open to the flow. */
ff_status check_interior_entry(ff_case *loaded, ff_node *entry, ff_error *error);
