/* The discharge through a line, towards its right: the sum over the gates that it crosses. */
#include "solver/monitors/monitors.h"

static ff_status create(ff_monitors *set, ff_monitor_instance *instance, ff_error *error)
{
    const ff_monitor *monitor = instance->monitor;
    ff_sum_list gates = {FF_SUMS_OF_GATES,        {.kind = FF_JOB_GATES}, 1,
                         monitor->crossing_count, monitor->crossings,     sizeof(ff_crossing)};
    FF_TRY(list_sums_add(&set->lists, set->space, &gates, error));
    return names_add(&set->columns, error, "%s.discharge", monitor->name);
}

const ff_monitor_methods ff_line_monitor = {.create = create};
