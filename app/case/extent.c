#include "app/case/extent.h"

#include <math.h>
#include <stdio.h>

#include "solver/numeric/matrix.h"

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

bool extent_has_relief(ff_extent extent)
{
    double width = fmax(extent.high[0] - extent.low[0], extent.high[1] - extent.low[1]);
    return extent.high[2] - extent.low[2] > 1e-12 * width;
}

ff_status extent_of_boundaries(const ff_problem *problem, const bool *chosen, const double directions[3][3],
                               ff_surface_extent *surface, ff_error *error)
{
    const ff_mesh *mesh = problem->mesh;
    double most[2][3] = {{-INFINITY, -INFINITY, -INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    ff_exact area = {0};
    for (int32_t i = 0; i < mesh->boundary_face_count; i++) {
        int32_t face = mesh->boundary_faces[i], nodes[FF_MAX_FACE_NODES];
        if (!mesh_owns(mesh, mesh->face_cells[face][0]) || !chosen[problem->boundary_of_face[i]])
            continue;
        ff_exact_add(&area, mesh->face_area[face]);
        for (int k = mesh_face_nodes(mesh, face, nodes) - 1; k >= 0; k--)
            for (int a = 0; a < 3; a++) {
                double along = dot3(mesh->points[nodes[k]], directions[a]);
                most[0][a] = fmax(most[0][a], -along);
                most[1][a] = fmax(most[1][a], along);
            }
    }
    FF_TRY(collective_sum_exact(mesh->part.ranks, &area, 1, error));
    for (int end = 0; end < 2; end++)
        FF_TRY(collective_greatest(mesh->part.ranks, most[end], 3, error));
    *surface =
        (ff_surface_extent){{{-most[0][0], -most[0][1], -most[0][2]}, {most[1][0], most[1][1], most[1][2]}},
                            ff_exact_round(&area)};
    return FF_OK;
}
