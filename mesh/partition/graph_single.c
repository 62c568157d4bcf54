/* A build without MPI has one rank, which owns every cell. */
#include <string.h>

#include "mesh/partition/graph.h"

ff_status graph_partition(const ff_mesh *connectivity, int parts, int32_t *owner, ff_error *error)
{
    if (parts > 1)
        return FF_FAIL(error, FF_BAD_INPUT, "this build has no METIS to cut a mesh into %d parts", parts);
    memset(owner, 0, connectivity->cell_count * sizeof *owner);
    return FF_OK;
}
