/* The low-Mach correction keeps very slow vortices better with two stages than with Hancock's predictor. So a
 * gas that starts slowly, on cells that take the correction, has rk2 by default. */
#include <math.h>

#include "app/case/steps.h"

enum { SAMPLES = 1000 };

/* From here on the two keep a vortex alike. */
static const double slow_mach = 0.1;

enum { HAS_BOXES, MACH, HIGHEST, NEGATED_LOWEST, EXTREMES };

/* The samples go by the cells' numbers, so all ranks together take those of one process. A flawed value is
 * reported when the cells are filled. */
static void survey(const ff_problem *problem, double extremes[EXTREMES])
{
    const ff_mesh *mesh = problem->mesh;
    int32_t stride = mesh_whole_cells(mesh) / SAMPLES | 1;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        if (!mesh_owns(mesh, cell))
            continue;
        if (mesh->cell_face_start[cell + 1] - mesh->cell_face_start[cell] >= 2 * mesh->dimension)
            extremes[HAS_BOXES] = 1;
        if (mesh_cell_number(mesh, cell) % stride != 0 || !problem_has_initial_state(problem))
            continue;
        double at[1][3];
        ff_free_stream gas;
        mesh_cell_center(mesh, cell, at[0]);
        if (problem->model->problem_hooks->free_stream(problem, &problem->initial,
                                                       &(ff_points){1, (const double(*)[3])at, &cell, false},
                                                       &gas, &(ff_error){""}) != FF_OK)
            continue;
        double sound = sqrt(problem->constants.gamma * gas.pressure / gas.density);
        extremes[MACH] = fmax(extremes[MACH], speed_of(gas.velocity) / sound);
        extremes[HIGHEST] = fmax(extremes[HIGHEST], gas.pressure);
        extremes[NEGATED_LOWEST] = fmax(extremes[NEGATED_LOWEST], -gas.pressure);
    }
}

ff_status heed_slow_gas(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_problem *problem = &loaded->problem;
    ff_node *integrator = node_find(section_find(top, "numerics"), "integrator");
    if (!integrator->is_default || problem->numerics.integrator != FF_INTEGRATOR_HANCOCK ||
        !problem->numerics.low_mach)
        return FF_OK;
    double extremes[EXTREMES] = {[NEGATED_LOWEST] = -INFINITY};
    survey(problem, extremes);
    FF_TRY(collective_greatest(loaded->mesh.part.ranks, extremes, EXTREMES, error));
    /* A jump of this share of the pressure sets the gas moving at that Mach number. */
    double driving = 2 * problem->constants.gamma * slow_mach;
    bool is_fast =
        extremes[MACH] >= slow_mach || extremes[HIGHEST] >= -extremes[NEGATED_LOWEST] * (1 + driving);
    bool corrects_all_cells = !problem_senses_shocks(problem);
    if (corrects_all_cells || (extremes[HAS_BOXES] > 0 && !is_fast))
        change_default_integrator(problem, integrator, FF_INTEGRATOR_RK2);
    return FF_OK;
}
