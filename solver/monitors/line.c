/* The discharge through a line, towards its right: the sum over the gates that it crosses. */
#include "solver/monitors/monitors.h"

static ff_status create(ff_monitors *set, ff_monitor_instance *instance, ff_error *error)
{
    const ff_monitor *monitor = instance->monitor;
    instance->job = (ff_job){.kind = FF_JOB_GATES, .count = monitor->crossing_count};
    instance->sum_count = 1;
    instance->scratch_doubles = monitor->crossing_count;
    FF_TRY(FF_SPACE_ARRAY(set->space, instance->job.crossings, monitor->crossing_count, monitor->crossings,
                          error));
    return names_add(&set->columns, error, "%s.discharge", monitor->name);
}

static void report(const ff_monitors *set, const ff_monitor_instance *instance, const ff_outcome *outcome,
                   double *columns)
{
    (void)set, (void)instance;
    columns[0] = ff_exact_round(outcome->sums);
}

const ff_monitor_methods ff_line_monitor = {.create = create, .reduce = monitor_sum_rows, .report = report};
