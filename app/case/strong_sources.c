/* Hancock's scheme is less accurate than rk2 under two kinds of source, so those floods have rk2 by default.
 * On coarse cells a sheet of rain overshoots its steady runoff by some percent. And limited slopes do not
 * show all that leaves the mound of a strong inflow, whose cells then stand too low. */
#include <math.h>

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

/* A value that goes bad is refused when its time comes. */
static double peak_discharge(const ff_problem *problem, const ff_value *value)
{
    enum { SAMPLES = 64 };
    double peak = 0, span = isfinite(problem->end) ? problem->end : 3600;
    for (int32_t row = 0; value->table && row < value->table->count; row++)
        peak = fmax(peak, value->table->value[row]);
    for (int i = 0; !value->table && i <= (value->varies_in_time ? SAMPLES : 0); i++) {
        double discharge;
        ff_points anywhere = {1, (const double[1][3]){{0}}, &(int32_t){0}, false};
        if (value->evaluate(value, &anywhere, span * i / SAMPLES, &discharge, &(ff_error){""}) == FF_OK)
            peak = fmax(peak, discharge);
    }
    return peak;
}

/* Collective. A cell stands too low by up to an eighth of the critical depth at which its share of the inflow
 * would leave it on all sides. This is whether that may come to a centimetre. */
static ff_status makes_mound(const ff_problem *problem, const ff_source *inflow, bool *is_strong,
                             ff_error *error)
{
    const ff_mesh *mesh = problem->mesh;
    ff_exact sums[2] = {0};
    for (int32_t i = 0; i < inflow->where->count; i++)
        if (mesh_owns(mesh, inflow->where->cells[i])) {
            ff_exact_add(sums, 1);
            ff_exact_add(sums + 1, mesh->cell_volume[inflow->where->cells[i]]);
        }
    FF_TRY(collective_sum_exact(mesh->part.ranks, sums, 2, error));
    double rims = 4 * sqrt(ff_exact_round(sums) * ff_exact_round(sums + 1));
    double leaving = peak_discharge(problem, inflow->value) / rims;
    *is_strong = cbrt(leaving * leaving / problem->constants.gravity) / 8 > 0.01;
    return FF_OK;
}

ff_status heed_strong_sources(const ff_section *top, ff_case *loaded, ff_error *error)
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
    bool is_strong = count > mesh_whole_cells(problem->mesh) / 4;
    for (const ff_source *it = problem->sources; it < problem->sources + problem->source_count && !is_strong;
         it++)
        if (it->input == FF_INPUT_DISCHARGE && it->where)
            FF_TRY(makes_mound(problem, it, &is_strong, error));
    if (is_strong)
        change_default_integrator(problem, integrator, FF_INTEGRATOR_RK2);
    return FF_OK;
}
