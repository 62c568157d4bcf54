/* On coarse cells, Hancock's scheme lets a sheet of rain overshoot its steady runoff by some percent. So a
 * flood with rain on much of its land has rk2 by default. */
#include "app/case/steps.h"
#include "mesh/ranks/collective.h"

/* Collective. A cell under several sources counts once. */
static ff_status count_rained_on(const ff_problem *problem, int64_t *count, ff_error *error)
{
    const ff_mesh *mesh = problem->mesh;
    FF_SCOPED bool *is_counted = NULL;
    FF_TRY(FF_NEW(is_counted, mesh->cell_count, error));
    *count = 0;
    for (const ff_source *it = problem->sources; it < problem->sources + problem->source_count; it++)
        for (int32_t i = 0;
             it->input == FF_INPUT_RATE && i < (it->where ? it->where->count : mesh->cell_count); i++) {
            int32_t cell = it->where ? it->where->cells[i] : i;
            *count += !is_counted[cell] && mesh_owns(mesh, cell);
            is_counted[cell] = true;
        }
    return collective_sum(mesh->part.ranks, count, 1, error);
}

ff_status heed_rain_on_grid(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_problem *problem = &loaded->problem;
    const ff_node *numerics = section_find(top, "numerics"), *local = node_find(numerics, "local_steps");
    ff_node *integrator = node_find(numerics, "integrator");
    bool needs_one_stage = false;
    FF_TRY(local && local->kind != FF_NODE_EMPTY ? deck_boolean(local, &needs_one_stage, error) : FF_OK);
    if (!integrator->is_default || problem->numerics.integrator != FF_INTEGRATOR_HANCOCK || needs_one_stage ||
        problem->source_count == 0)
        return FF_OK;
    int64_t count;
    FF_TRY(count_rained_on(problem, &count, error));
    if (count > mesh_whole_cells(problem->mesh) / 4) {
        problem->numerics.integrator = FF_INTEGRATOR_RK2;
        integrator->text = ff_integrators[FF_INTEGRATOR_RK2].name;
    }
    return FF_OK;
}
