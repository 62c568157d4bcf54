#include "solver/backends/cuda/shape.h"

#include <stdlib.h>

enum { WARP = 32, MAX_CELLS = 512, MAX_THREADS = 512 };

/* The fastest on an H100. Phases take whole rounds of the block, and what wins is a shape whose rounds are
 * well filled while four or five blocks share a multiprocessor. */
static ff_block_shape measured_shape(const ff_space *space)
{
    const ff_mesh *mesh = space->mesh;
    const ff_sizes *sizes = &space->kernels->sizes;
    bool mostly_triangles = mesh->face_count < 1.75 * mesh->cell_count;
    bool is_single = sizes->scalar_bytes == sizeof(float);
    if (mesh->face_count > 4.5 * mesh->cell_count)
        return (ff_block_shape){128, 256};
    if (mesh->dimension == 3 && is_single && !sizes->diffusive && mesh->face_count > 2.75 * mesh->cell_count)
        return (ff_block_shape){256, 256};
    if (mesh->dimension == 3)
        return (ff_block_shape){128, 128};
    if (is_single)
        return (ff_block_shape){256, space->sloped ? 160 : 128};
    if (!space->sloped || sizes->diffusive || sizes->flux_sides == 2)
        return (ff_block_shape){192, 128};
    return (ff_block_shape){mostly_triangles ? 256 : 224, 160};
}

static bool fits(long count, long most)
{
    return count >= 2L * WARP && count <= most && count % WARP == 0;
}

ff_status block_shape_choose(const ff_space *space, int multiprocessors, ff_block_shape *shape,
                             ff_error *error)
{
    /* On a small mesh a stage takes as long as one block does: so one block each, and a thread for each face.
     */
    int share = (space->mesh->cell_count / multiprocessors / WARP + 1) * WARP;
    share = share > 2 * WARP ? share : 2 * WARP;
    bool small = share <= (space->mesh->dimension == 2 ? 256 : 128);
    *shape = small ? (ff_block_shape){share, 2 * share} : measured_shape(space);

    char *asked = getenv("FACEFLUX_TILE"), *rest;
    if (!asked || !*asked)
        return FF_OK;
    long cells = strtol(asked, &rest, 10), threads = *rest == ',' ? strtol(rest + 1, &rest, 10) : 0;
    if (*rest || !fits(cells, MAX_CELLS) || !fits(threads, MAX_THREADS))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "FACEFLUX_TILE is '%.40s', but must be CELLS,THREADS: multiples of 32 from 64 to 512",
                       asked);
    *shape = (ff_block_shape){(int)cells, (int)threads};
    return FF_OK;
}
