/* Between thin simplices whose diagonals lie at random, Hancock's scheme amplifies sound at the default
 * Courant number. So a gas on a mesh with any such cell has rk2 by default. Water stays stable there. */
#include <math.h>

#include "app/case/steps.h"
#include "mesh/ranks/collective.h"
#include "solver/numeric/matrix.h"

/* The first waves grow where a rectangle of 5 by 1 is halved, and where a box of 50 by 1 is cut up. */
static const double thin_triangle = 4.5, thin_tetrahedron = 30;

/* A face's size over three times its distance from the centroid is about the aspect of that box. */
static bool is_thin(const ff_mesh *mesh, int32_t cell)
{
    const int32_t *start = mesh->cell_face_start + cell;
    if (start[1] - start[0] >= 2 * mesh->dimension)
        return false;
    double most = mesh->cell_shape[cell] == FF_TET ? thin_tetrahedron : thin_triangle;
    for (int32_t at = start[0]; at < start[1]; at++) {
        double offset[3], normal[3], area = mesh_plain_area(mesh, FF_ENTRY_SOURCE(mesh->cell_faces[at]));
        mesh_offset_of(mesh, mesh->cell_faces[at], offset);
        mesh_normal_of(mesh, mesh->cell_faces[at], normal);
        if ((mesh->dimension == 2 ? area : sqrt(area)) > 3 * most * fabs(dot3(offset, normal)))
            return true;
    }
    return false;
}

ff_status heed_thin_cells(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_problem *problem = &loaded->problem;
    const ff_mesh *mesh = problem->mesh;
    if (problem->numerics.integrator != FF_INTEGRATOR_HANCOCK || problem->model->starts_empty)
        return FF_OK;
    bool has_thin = false;
#pragma omp parallel for reduction(|| : has_thin) if (mesh->cell_count > 100000)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        has_thin = has_thin || (mesh_owns(mesh, cell) && is_thin(mesh, cell));
    FF_TRY(collective_any(mesh->part.ranks, &has_thin, error));
    if (!has_thin)
        return FF_OK;
    ff_node *integrator = node_find(section_find(top, "numerics"), "integrator");
    if (integrator->is_default) {
        change_default_integrator(problem, integrator, FF_INTEGRATOR_RK2);
        return FF_OK;
    }
    return problem->numerics.cfl > 0.5
               ? case_warn(loaded, integrator, error,
                           "may amplify sound on this mesh's thin cells; write rk2, or numerics.cfl: 0.5")
               : FF_OK;
}
