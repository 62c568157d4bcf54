/* The budget of a model's total: all that has come in and gone out since the start, and what the store
 * misses. */
#include "solver/monitors/monitors.h"

enum { CAME_IN, WENT_OUT, ROWS, INFILTRATED = ROWS, WAYS };
enum { ROUNDING = WAYS, FIRST_TOTAL = 2 * WAYS }; /* the restart scalars after those three */

static ff_status create(ff_monitors *set, ff_monitor_instance *instance, ff_error *error)
{
    instance->needs_boundary_fluxes = !problem_is_closed(set->space->problem);
    instance->job = (ff_job){.kind = FF_JOB_SPLIT,
                             .count = instance->needs_boundary_fluxes ? set->space->stage.boundary_faces : 0};
    instance->sum_count = ROWS;
    instance->scratch_doubles = ROWS * (int64_t)instance->job.count;
    const char *total = set->space->problem->model->total;
    ff_restart_scalars *restart = &set->space->restart;
    for (int row = 0; row < (set->space->problem->soil[0] ? WAYS : ROWS); row++) {
        const char *way = row == CAME_IN ? "in" : row == WENT_OUT ? "out" : "infiltrated";
        instance->scalars[row] = restart_scalar(restart, "%s_%s", total, way);
        instance->scalars[ROUNDING + row] = restart_scalar(restart, "%s_%s_rounding", total, way);
        FF_TRY(names_add(&set->columns, error, "%s_%s", total, way));
    }
    instance->scalars[FIRST_TOTAL] = restart_scalar(restart, "first_total");
    return names_add(&set->columns, error, "%s_error", total);
}

/* Knuth's two-sum keeps what each addition loses, so a million steps add no error of their own. */
static double accumulate(const ff_monitor_instance *instance, int row, double amount)
{
    double *running = instance->scalars[row], sum = *running + amount, taken = sum - *running;
    *instance->scalars[ROUNDING + row] += (*running - (sum - taken)) + (amount - taken);
    *running = sum;
    return sum + *instance->scalars[ROUNDING + row];
}

static void report(const ff_monitors *set, const ff_monitor_instance *instance, const ff_outcome *outcome,
                   double *columns)
{
    ff_exact inflow = outcome->sums[CAME_IN];
    ff_exact_merge(&inflow, outcome->reductions + FF_SUM_ADDED);
    columns[0] = accumulate(instance, CAME_IN, outcome->dt * ff_exact_round(&inflow));
    columns[1] = accumulate(instance, WENT_OUT,
                            outcome->dt * ff_exact_round(outcome->sums + WENT_OUT) + outcome->withdrawn);
    double net = columns[0] - columns[1];
    if (set->space->problem->soil[0])
        net -= columns[INFILTRATED] =
            accumulate(instance, INFILTRATED, ff_exact_round(outcome->reductions + FF_SUM_INFILTRATED));
    double gained = ff_exact_round(outcome->reductions + FF_SUM_TOTAL) - outcome->withdrawn -
                    *instance->scalars[FIRST_TOTAL];
    columns[set->space->problem->soil[0] ? WAYS : ROWS] = gained - net;
}

const ff_monitor_methods ff_budget_monitor = {.create = create, .reduce = monitor_sum_rows, .report = report};
