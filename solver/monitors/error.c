/* Norms of a field's difference from an exact solution at the centroids. The means are weighted by volume. */
#include "solver/monitors/monitors.h"
#include "solver/problem/sample.h"
#include "solver/space/cells.h"

typedef struct {
    double volume;
    double exact[];
} comparison;

static ff_status refresh(ff_monitors *set, ff_monitor_instance *instance, double time, ff_error *error)
{
    const ff_space *space = set->space;
    comparison *self = instance->own;
    ff_places cells = {space->mesh, false, space->stage.cells, space->order};
    FF_TRY(sample_places(instance->monitor->exact, FF_ANY_SIGN, &cells, time, self->exact, error));
    return space_upload(space, instance->job.exact, self->exact, (size_t)cells.count * sizeof(double), error);
}

static ff_status create(ff_monitors *set, ff_monitor_instance *instance, ff_error *error)
{
    ff_space *space = set->space;
    const ff_monitor *monitor = instance->monitor;
    int32_t cells = space->stage.cells;
    comparison *self = instance->own =
        ff_allocate(1, sizeof(comparison) + (size_t)cells * sizeof(double), error);
    if (!self)
        return FF_SYSTEM_FAILED;
    FF_TRY(cells_volume(space, &self->volume, error));

    ff_column column = {.field = monitor->field, .first = monitor->component};
    instance->job = space_cell_job(space, FF_JOB_ERROR);
    instance->sum_count = FF_ERROR_NEGATED;
    instance->least_count = 1;
    instance->scratch_doubles = FF_ERROR_ROWS * (int64_t)cells;
    instance->live = monitor->exact->varies_in_time || monitor->exact->table;
    FF_TRY(FF_SPACE_ARRAY(space, instance->job.columns, 1, &column, error));
    FF_TRY(FF_SPACE_ARRAY(space, instance->job.exact, cells, NULL, error));
    FF_TRY(names_add(&set->columns, error, "%s.l1", monitor->name));
    FF_TRY(names_add(&set->columns, error, "%s.l2", monitor->name));
    FF_TRY(names_add(&set->columns, error, "%s.max", monitor->name));
    return refresh(set, instance, 0, error);
}

static ff_status reduce(ff_monitors *set, const ff_monitor_instance *instance, ff_exact *sums,
                        ff_least *leasts)
{
    int64_t cells = instance->job.count;
    if (cells == 0)
        return FF_OK;
    FF_TRY(monitor_sum_rows(set, instance, sums, leasts));
    return ff_argmin(set->space->context, cells, set->scratch + FF_ERROR_NEGATED * cells, NULL, leasts);
}

static void report(const ff_monitors *set, const ff_monitor_instance *instance, const ff_outcome *outcome,
                   double *columns)
{
    (void)set;
    double volume = ((const comparison *)instance->own)->volume;
    columns[0] = ff_exact_round(outcome->sums + FF_ERROR_L1) / volume;
    columns[1] = sqrt(ff_exact_round(outcome->sums + FF_ERROR_L2) / volume);
    columns[2] = -outcome->leasts->value;
}

const ff_monitor_methods ff_error_monitor = {
    .create = create, .refresh = refresh, .reduce = reduce, .report = report};
