#include "solver/problem/grading.h"

#include <math.h>

#include "mesh/ranks/collective.h"
#include "reduce/ordered.h"
#include "solver/problem/sample_cells.h"

double grading_cell_size(const ff_mesh *mesh, int32_t cell)
{
    double perimeter = 0;
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++)
        perimeter += mesh->face_area[FF_ENTRY_SOURCE(mesh->cell_faces[at])];
    return mesh->cell_volume[cell] / perimeter;
}

ff_status grading_work_share(const ff_mesh *mesh, int most_substeps, double *share, ff_error *error)
{
    *share = 1;
    if (mesh->grid.step[0] > 0) /* an even grid, on every rank */
        return FF_OK;
    double finest = 0, coarsest = 0; /* 1 over the least size, and the greatest */
#pragma omp parallel for reduction(max : finest, coarsest) if (mesh->cell_count > FF_CELLS_WORTH_THREADS)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        if (mesh_owns(mesh, cell)) {
            double size = grading_cell_size(mesh, cell);
            finest = fmax(finest, 1 / size), coarsest = fmax(coarsest, size);
        }
    double extremes[] = {finest, coarsest};
    FF_TRY(collective_greatest(mesh->part.ranks, extremes, FF_LENGTH(extremes), error));
    finest = extremes[0];
    if (finest * extremes[1] < 2)
        return FF_OK;
    int64_t substeps = 0;
#pragma omp parallel for reduction(+ : substeps) if (mesh->cell_count > FF_CELLS_WORTH_THREADS)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        double ratio = finest * grading_cell_size(mesh, cell);
        int span = 1;
        while (span < most_substeps && ratio >= 2 * span)
            span *= 2;
        substeps += mesh_owns(mesh, cell) ? most_substeps / span : 0;
    }
    FF_TRY(collective_sum(mesh->part.ranks, &substeps, 1, error));
    *share = (double)substeps / most_substeps / mesh_whole_cells(mesh);
    return FF_OK;
}
