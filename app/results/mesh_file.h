/* mesh.h5. */
#pragma once

#include "app/results/identity.h"

/* The mesh as the index describes it. */
typedef struct {
    const char *topology; /* XDMF's name for the cells' one shape, or "Mixed" */
    int64_t cell_count;
    ff_array points, cells;
    const char *index; /* the file that shows it */
    double bytes;      /* of mesh.h5 */
} ff_mesh_layout;

/* Collective. */
ff_mesh_layout mesh_file_layout(const ff_mesh *mesh);

/* Whether the index shows other cells than `/cells`, which mesh.h5 then has too. Those of format 1 lack them.
 */
bool mesh_file_shows_others(const ff_mesh_layout *layout);

/* Collective. */
ff_status mesh_file_write(const char *folder, const ff_mesh *mesh, ff_mesh_identity identity,
                          ff_error *error);

/* The same in three steps, of which only the first needs HDF5, so that one process can leave the others to
 * another thread. The last follows also after a failure, whose status it passes on, and releases the draft.
 */
typedef struct ff_mesh_draft ff_mesh_draft;

ff_status mesh_file_begin(const char *folder, const ff_mesh *mesh, ff_mesh_identity identity,
                          ff_mesh_draft **begun, ff_error *error);
ff_status mesh_file_fill(ff_mesh_draft *draft, ff_error *error);
ff_status mesh_file_finish(ff_mesh_draft *draft, ff_status status, ff_error *error);

ff_status mesh_file_identify(const char *folder, ff_mesh_identity *identity, ff_error *error);

/* The whole mesh, which must be that one, on this rank alone. It has no names, joins or baffles. */
ff_status mesh_file_read(const char *folder, ff_mesh_identity identity, ff_mesh *mesh, ff_error *error);
