#include "solver/problem/problem.h"

#include <stdlib.h>

#include "solver/numeric/interpolation.h"
#include "solver/numeric/matrix.h"

void *problem_allocate(ff_problem *problem, size_t bytes, ff_error *error)
{
    if (FF_RESERVE(problem->owned, 1, error) != FF_OK)
        return NULL;
    return problem->owned.items[problem->owned.count++] = ff_allocate(bytes, 1, error);
}

void problem_destroy(ff_problem *problem)
{
    while (problem->owned.count > 0)
        free(problem->owned.items[--problem->owned.count]);
    free(problem->owned.items);
}

double speed_of(const double velocity[3])
{
    return sqrt(dot3(velocity, velocity));
}

double table_interpolate(const ff_table *table, double time)
{
    return table_at(table->time, table->value, table->count, time);
}

bool problem_steps_locally(const ff_problem *problem)
{
    return problem->steady && problem->keeping != FF_KEEP_BY_COMMON_STEP && problem->model->steps_locally;
}

bool problem_has_initial_state(const ff_problem *problem)
{
    bool has = false;
    for (int input = 0; input < FF_INPUT_COUNT; input++)
        has |= problem->initial.of[input] != NULL;
    return has;
}

bool problem_has_unlimited_slopes(const ff_problem *problem)
{
    return problem->numerics.order > 1 && problem->numerics.limiter == FF_LIMITER_NONE;
}

bool boundary_is_closed(const ff_model *model, const ff_boundary *boundary)
{
    bool closed = true;
    for (int c = 0; c < boundary->condition_count; c++)
        closed &= model->boundary_types[boundary->conditions[c].type].closed;
    return closed;
}

bool boundary_has_no_slip(const ff_model *model, const ff_boundary *boundary)
{
    bool sticks = false;
    for (int c = 0; c < boundary->condition_count; c++)
        sticks |= model->boundary_types[boundary->conditions[c].type].no_slip;
    return sticks;
}

bool problem_euler_amplifies(const ff_problem *problem)
{
    const ff_numerics *numerics = &problem->numerics;
    return numerics->integrator == FF_INTEGRATOR_EULER && !problem->model->staggered &&
           (numerics->order > 1 || (numerics->low_mach && !problem_is_preconditioned(problem)));
}

bool problem_is_closed(const ff_problem *problem)
{
    bool closed = true;
    for (int b = 0; b < problem->boundary_count; b++)
        closed &= boundary_is_closed(problem->model, &problem->boundaries[b]);
    return closed;
}

bool problem_senses_shocks(const ff_problem *problem)
{
    return problem->model->sensing_fluxes & FF_BIT(problem->numerics.flux);
}

bool problem_is_preconditioned(const ff_problem *problem)
{
    return problem_steps_locally(problem) && problem->numerics.low_mach &&
           problem->model->preconditioned_fluxes & FF_BIT(problem->numerics.flux);
}

double problem_safe_cfl(const ff_problem *problem)
{
    const ff_numerics *numerics = &problem->numerics;
    if (problem->steady) /* its residuals tell */
        return INFINITY;
    if (problem_euler_amplifies(problem))
        return 0;
    if (numerics->integrator == FF_INTEGRATOR_HANCOCK) /* 1 on round cells, but not on thin triangles */
        return 0.8;
    return numerics->low_mach && numerics->order > 1 && numerics->integrator == FF_INTEGRATOR_RK2 ? 0.8 : 1;
}
