/* Hancock's predictor does not see the sources, so their cells stand too deep by what half a step pours in.
 * In an inflow that is n cells wide that comes to a quarter of the depth over n. So a flood with a small one
 * has rk2 by default. */
#include "app/case/steps.h"
#include "mesh/ranks/collective.h"

/* From here on the error is under 3%. */
enum { ENOUGH_CELLS = 64 };

static ff_status is_small(const ff_mesh *mesh, const ff_source *source, bool *small, ff_error *error)
{
    *small = false;
    if (source->input != FF_INPUT_DISCHARGE || !source->where)
        return FF_OK;
    ff_exact cells = {0};
    for (int32_t i = 0; i < source->where->count; i++)
        ff_exact_add(&cells, mesh_owns(mesh, source->where->cells[i]));
    FF_TRY(collective_sum_exact(mesh->part.ranks, &cells, 1, error));
    *small = ff_exact_round(&cells) < ENOUGH_CELLS;
    return FF_OK;
}

ff_status heed_small_inflows(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_problem *problem = &loaded->problem;
    const ff_node *numerics = section_find(top, "numerics"), *local = node_find(numerics, "local_steps");
    ff_node *integrator = node_find(numerics, "integrator");
    bool needs_one_stage = false, small = false;
    FF_TRY(local && local->kind != FF_NODE_EMPTY ? deck_boolean(local, &needs_one_stage, error) : FF_OK);
    if (!integrator->is_default || problem->numerics.integrator != FF_INTEGRATOR_HANCOCK || needs_one_stage)
        return FF_OK;
    for (int s = 0; s < problem->source_count && !small; s++)
        FF_TRY(is_small(problem->mesh, problem->sources + s, &small, error));
    if (small) {
        problem->numerics.integrator = FF_INTEGRATOR_RK2;
        integrator->text = ff_integrators[FF_INTEGRATOR_RK2].name;
    }
    return FF_OK;
}
