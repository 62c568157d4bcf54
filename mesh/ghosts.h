/* Gives the cells of a rank's halo what their owners have found of them. With one process it does nothing. */
#pragma once

#include "mesh/mesh.h"
#include "mesh/ranks/route.h"

/* Starts zeroed, and can be destroyed after a failure. */
typedef struct {
    ff_route route;
    int32_t *cells; /* that it brings */
} ff_ghost_route;

/* Both are collective. `items` go by the mesh's cells. */
ff_status ghosts_create(const ff_mesh *mesh, ff_ghost_route *ghosts, ff_error *error);
ff_status ghosts_update(const ff_ghost_route *ghosts, void *items, size_t size, ff_error *error);

void ghosts_destroy(ff_ghost_route *ghosts);

/* The cell of this rank's mesh that has that number in the whole one, or FF_NO_CELL. */
int32_t mesh_find_number(const ff_mesh *mesh, int32_t number);
