/* mesh.h5, and what tells one mesh from another. */
#ifndef FF_APP_RESULTS_MESH_FILE_H
#define FF_APP_RESULTS_MESH_FILE_H

#include "app/results/hdf.h"
#include "mesh/mesh.h"

typedef struct {
    int64_t cell_count;
    int64_t checksum; /* of the points, the cells' nodes, and the number of faces, which joins change */
} ff_mesh_identity;

/* Together; that of the whole mesh, however it is split. */
ff_status mesh_identify(const ff_mesh *mesh, ff_mesh_identity *identity, ff_error *error);
void identity_put(ff_hdf *file, ff_mesh_identity identity);
ff_mesh_identity identity_get(ff_hdf *file);

/* Refuses the file at `path`, which is on the mesh `found`, unless that is the mesh `wanted`. */
ff_status identity_require(const char *path, ff_mesh_identity found, ff_mesh_identity wanted,
                           ff_error *error);

/* The mesh as the index describes it. */
typedef struct {
    const char *topology; /* XDMF's name for the cells' one shape, or "Mixed" */
    int64_t cell_count;
    ff_array points, cells;
} ff_mesh_layout;

/* Together. */
ff_mesh_layout mesh_file_layout(const ff_mesh *mesh);
double mesh_file_bytes(const ff_mesh_layout *layout);

/* Together. */
ff_status mesh_file_write(const char *folder, const ff_mesh *mesh, ff_mesh_identity identity,
                          ff_error *error);
ff_status mesh_file_identify(const char *folder, ff_mesh_identity *identity, ff_error *error);

#endif
