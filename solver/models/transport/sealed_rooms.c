/* What a steady scalar keeps in its sealed rooms. */
#include "solver/problem/sealed_rooms.h"

#include "solver/models/transport/declaration.h"

/* Whether the concentration is positive somewhere and negative nowhere, or the other way round. */
static ff_status scalar_starts_with_one_sign(const ff_problem *problem, bool *one_sign, ff_error *error)
{
    const ff_value *start = problem->initial.of[FF_INPUT_CONCENTRATION];
    int64_t signs[2] = {0};
    for (int32_t cell = 0; cell < problem->mesh->cell_count; cell++) {
        double at[1][3], value = 0;
        mesh_cell_center(problem->mesh, cell, at[0]);
        if (mesh_owns(problem->mesh, cell))
            FF_TRY(start->evaluate(start, &(ff_points){1, (const double(*)[3])at, &cell, false}, 0, &value,
                                   error));
        signs[value > 0] += value != 0;
    }
    FF_TRY(collective_sum(problem->mesh->part.ranks, signs, 2, error));
    *one_sign = (signs[0] > 0) != (signs[1] > 0);
    return FF_OK;
}

static bool scalar_stays_uniform(const ff_problem *problem)
{
    const ff_value *start = problem->initial.of[FF_INPUT_CONCENTRATION];
    return !problem->restarts && start->is_constant &&
           (is_zero(start) || is_zero_vector(&problem->materials, FF_INPUT_VELOCITY));
}

/* With diffusion everywhere, the steady states of one closed room differ only by a factor. Scaling finds
 * that, provided that the total cannot drift through 0. */
ff_status transport_plan_sealed_rooms(ff_problem *problem, bool *reached, ff_error *error)
{
    const ff_value *diffusivity = problem->materials.of[FF_INPUT_DIFFUSIVITY];
    int64_t sealed[COUNTS];
    FF_TRY(count_sealed(problem, reached, sealed, error));
    if (!sealed[FACES] || scalar_stays_uniform(problem))
        return FF_OK;
    bool scalable =
        !problem->restarts && problem_is_closed(problem) && !is_zero(diffusivity) && diffusivity->is_constant;
    if (scalable)
        FF_TRY(is_one_room(problem, reached, &scalable, error));
    if (scalable)
        FF_TRY(scalar_starts_with_one_sign(problem, &scalable, error));
    problem->keeping = scalable ? FF_KEEP_BY_SCALING : FF_KEEP_BY_COMMON_STEP;
    return FF_OK;
}
