/* Making a mesh on several ranks.
 *
 * Each rank starts from a submesh of the mesh: its own cells, their halo, and every cell that shares a node
 * with those, also across periodic pairs. With that margin the usual steps give the halo the whole mesh's
 * bits. On a submesh, mesh_refine, mesh_find_faces, mesh_join_periodic and mesh_measure are called together
 * and fail together, and the last cuts the submesh down to a part. */
#pragma once

#include "mesh/mesh.h"

FF_BEGIN_C

/* A copy of a mesh whose faces are not found yet. The caller finds the copy's faces and joins its periodic
 * pairs, which tells mesh_scatter which cells are neighbours, and leaves `whole` as its input had it. */
ff_status mesh_make_connectivity(const ff_mesh *whole, ff_mesh *connectivity, ff_error *error);

/* Collective. Partitions rank 0's mesh and gives each rank its submesh. Only rank 0's `whole` and
 * `connectivity` are read. */
ff_status mesh_scatter(const ff_ranks *ranks, ff_cut cut, const ff_mesh *whole, const ff_mesh *connectivity,
                       ff_mesh *submesh, ff_error *error);

/* Fills owner[cell] with even parts: bricks, or else compact ones. */
ff_status partition_cells(const ff_mesh *connectivity, ff_cut cut, int parts, int32_t *owner,
                          ff_error *error);

FF_END_C
