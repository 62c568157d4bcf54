/* Integrals over a region: sums of the fields times the cells' volumes. */
#include "solver/monitors/monitors.h"

/* A region of more than one in so many cells takes masked sums over them all, which need less memory than its
 * list would. */
enum { LISTED_UP_TO = 8 };

static bool is_integrated(const ff_problem *problem, int field)
{
    return problem->model->fields[field].integrated;
}

static ff_status name_columns(ff_monitors *set, const ff_monitor *monitor, ff_error *error)
{
    const ff_space *space = set->space;
    const ff_field *fields = space->problem->model->fields;
    FF_TRY(names_add(&set->columns, error, "%s.volume", monitor->name));
    for (int field = 0; fields[field].name; field++)
        if (is_integrated(space->problem, field))
            FF_TRY(
                names_add_field(&set->columns, monitor->name, &fields[field], space->mesh->dimension, error));
    return FF_OK;
}

static ff_status sum_under_mask(ff_monitors *set, ff_monitor_instance *instance, const int32_t *cells,
                                int32_t count, ff_error *error)
{
    ff_space *space = set->space;
    FF_TRY(
        monitor_weighted_rows(set, instance, is_integrated, space->stage.cells, &instance->sum_count, error));
    if (!cells)
        return FF_OK;
    FF_SCOPED uint8_t *inside = NULL;
    FF_TRY(FF_NEW(inside, space->stage.cells, error));
    for (int32_t i = 0; i < count; i++)
        inside[cells[i]] = 1;
    return FF_SPACE_ARRAY(space, instance->mask, space->stage.cells, inside, error);
}

static ff_status sum_as_list(ff_monitors *set, const ff_monitor_instance *instance, const int32_t *cells,
                             int32_t count, ff_error *error)
{
    int rows = (int)set->columns.count - instance->first_column;
    if (!set->integral_job.columns) {
        ff_monitor_instance pattern = {0};
        FF_TRY(monitor_weighted_rows(set, &pattern, is_integrated, 0, &rows, error));
        set->integral_job = pattern.job;
        set->integral_job.kind = FF_JOB_MEMBERS;
    }
    ff_sum_list list = {FF_SUMS_OF_CELLS, set->integral_job, rows, count, cells, sizeof *cells};
    return list_sums_add(&set->lists, set->space, &list, error);
}

static ff_status create(ff_monitors *set, ff_monitor_instance *instance, ff_error *error)
{
    const ff_space *space = set->space;
    const ff_region *region = instance->monitor->where;
    FF_TRY(name_columns(set, instance->monitor, error));
    if (!region)
        return sum_under_mask(set, instance, NULL, 0, error);
    FF_SCOPED int32_t *cells = NULL;
    FF_TRY(FF_NEW(cells, region->count, error));
    int32_t count = 0;
    for (int32_t i = 0; i < region->count; i++)
        if (mesh_owns(space->mesh, region->cells[i]))
            FF_TRY(monitors_find_cell(set, region->cells[i], cells + count++, error));
    int64_t whole = count;
    FF_TRY(collective_sum(space->ranks, &whole, 1, error));
    return LISTED_UP_TO * whole > mesh_whole_cells(space->mesh)
               ? sum_under_mask(set, instance, cells, count, error)
               : sum_as_list(set, instance, cells, count, error);
}

static void report(const ff_monitors *set, const ff_monitor_instance *instance, const ff_outcome *outcome,
                   double *columns)
{
    (void)set;
    for (int i = 0; i < instance->sum_count; i++)
        columns[i] = ff_exact_round(outcome->sums + i);
}

const ff_monitor_methods ff_integral_monitor = {
    .create = create, .reduce = monitor_sum_rows, .report = report};
