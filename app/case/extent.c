#include "app/case/extent.h"

#include <math.h>
#include <stdio.h>

ff_extent extent_of(const ff_mesh *mesh)
{
    ff_extent extent;
    mesh_bounds(mesh, extent.low, extent.high);
    return extent;
}

ff_phrase extent_text(const ff_mesh *mesh)
{
    ff_extent extent = extent_of(mesh);
    ff_phrase phrase;
    size_t used = 0;
    for (int axis = 0; axis < mesh->dimension; axis++)
        used += (size_t)snprintf(phrase.text + used, sizeof phrase.text - used, "%s[%.10g, %.10g]",
                                 axis ? " x " : "", extent.low[axis], extent.high[axis]);
    return phrase;
}

bool extent_has_relief(const ff_mesh *mesh)
{
    if (mesh->dimension != 2)
        return false;
    ff_extent extent = extent_of(mesh);
    double width = fmax(extent.high[0] - extent.low[0], extent.high[1] - extent.low[1]);
    return extent.high[2] - extent.low[2] > 1e-12 * width;
}
