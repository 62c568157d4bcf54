#include "solver/monitors/monitors.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reduce/partial.h"
#include "solver/space/order.h"

static const ff_monitor_methods *const types[] = {
    [FF_MONITOR_PROBE] = &ff_probe_monitor,       [FF_MONITOR_FLUX] = &ff_flux_monitor,
    [FF_MONITOR_INTEGRAL] = &ff_integral_monitor, [FF_MONITOR_AVERAGE] = &ff_average_monitor,
    [FF_MONITOR_FORCE] = &ff_force_monitor,       [FF_MONITOR_ERROR] = &ff_error_monitor,
    [FF_MONITOR_LINE] = &ff_line_monitor,
};

ff_status names_add(ff_names *names, ff_error *error, const char *format, ...)
{
    FF_TRY(FF_RESERVE(*names, 1, error));
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&names->items[names->count], format, arguments);
    va_end(arguments);
    if (length < 0)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory on the host");
    names->count++;
    return FF_OK;
}

static void names_clear(ff_names *names)
{
    while (names->count > 0)
        free(names->items[--names->count]);
}

ff_status names_add_field(ff_names *names, const char *prefix, const ff_field *field, int dimension,
                          ff_error *error)
{
    static const char *const endings[] = {"_x", "_y", "_z"};
    for (int a = 0; a < (field->vector ? dimension : 1) && a < FF_LENGTH(endings); a++)
        FF_TRY(names_add(names, error, "%s%s%s%s", prefix, *prefix ? "." : "", field->name,
                         field->vector ? endings[a] : ""));
    return FF_OK;
}

bool field_is_monitored(const ff_problem *problem, int field)
{
    bool watched = problem->model->fields[field].standard;
    for (int i = 0; i < problem->field_count; i++)
        watched |= problem->fields[i] == field;
    return watched && !problem->model->fields[field].from_gradient;
}

ff_status monitor_weighted_rows(ff_monitors *set, ff_monitor_instance *instance,
                                bool (*wanted)(const ff_problem *, int), int64_t spacing, int *rows,
                                ff_error *error)
{
    ff_space *space = set->space;
    const ff_field *fields = space->problem->model->fields;
    ff_column columns[32] = {{FF_FIELD_ONE, 0, 1, 1, 0, spacing}};
    int count = *rows = 1;
    for (int field = 0; fields[field].name && count < FF_LENGTH(columns); field++) {
        if (!wanted(space->problem, field))
            continue;
        columns[count] = (ff_column){
            field, 0, fields[field].vector ? space->mesh->dimension : 1, 1, *rows * spacing, spacing};
        *rows += columns[count++].count;
    }
    instance->job = space_cell_job(space, FF_JOB_FIELDS);
    instance->job.by_volume = true;
    instance->job.column_count = count;
    instance->scratch_doubles = *rows * spacing;
    return FF_SPACE_ARRAY(space, instance->job.columns, count, columns, error);
}

ff_status monitor_sum_rows(ff_monitors *set, const ff_monitor_instance *instance, ff_exact *sums,
                           ff_least *leasts)
{
    (void)leasts;
    if (instance->job.count == 0)
        return FF_OK;
    return ff_partial_rows(set->space->context, set->scratch, instance->mask, instance->sum_count,
                           instance->job.count, sums);
}

ff_status monitors_find_cell(ff_monitors *set, int32_t cell, int32_t *index, ff_error *error)
{
    FF_TRY(set->position ? FF_OK : order_invert(set->space, &set->position, error));
    *index = set->position[cell];
    return FF_OK;
}

static ff_status add_monitor(ff_monitors *set, const ff_monitor_methods *type, const ff_monitor *monitor,
                             ff_error *error)
{
    ff_step_end *step_end = &set->space->step_end;
    ff_monitor_instance fresh = {.type = type,
                                 .monitor = monitor,
                                 .first_column = (int)set->columns.count,
                                 .first_sum = step_end->monitor_sum_count,
                                 .first_least = step_end->monitor_least_count,
                                 .first_list = (int)set->lists.places.count};
    FF_TRY(FF_APPEND(set->instances, fresh, error));
    ff_monitor_instance *instance = &set->instances.items[set->instances.count - 1];
    FF_TRY(type->create(set, instance, error));
    step_end->monitor_sum_count += instance->sum_count;
    step_end->monitor_least_count += instance->least_count;
    instance->list_count = (int)set->lists.places.count - instance->first_list;
    set->live |= instance->live;
    return FF_OK;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* A name that stands twice, or NULL. */
static ff_status find_twin(const ff_names *names, const char **twin, ff_error *error)
{
    const char **sorted;
    FF_TRY(FF_NEW(sorted, names->count, error));
    for (size_t i = 0; i < names->count; i++)
        sorted[i] = names->items[i];
    qsort((void *)sorted, names->count, sizeof *sorted, compare_names);
    *twin = NULL;
    for (size_t i = 1; i < names->count && !*twin; i++)
        *twin = strcmp(sorted[i - 1], sorted[i]) == 0 ? sorted[i] : NULL;
    free((void *)sorted);
    return FF_OK;
}

/* Dots in the names of monitors and boundaries can join up alike. */
static ff_status require_distinct_columns(const ff_monitors *set, ff_error *error)
{
    const char *twin;
    FF_TRY(find_twin(&set->columns, &twin, error));
    if (!twin)
        return FF_OK;
    int column = (int)set->columns.count - 1;
    while (strcmp(set->columns.items[column], twin) != 0)
        column--;
    const ff_monitor_instance *instance = set->instances.items + set->instances.count - 1;
    while (instance->first_column > column)
        instance--;
    return FF_FAIL(error, FF_BAD_INPUT,
                   "%s: another monitor also has a column '%s', or a structure has; rename one of them",
                   instance->monitor->origin, twin);
}

/* They start as they stay on a rank that has no cell for them. */
static ff_status place_slots(ff_space *space, ff_error *error)
{
    int count = space->step_end.monitor_least_count;
    FF_SCOPED ff_least *slots = NULL;
    FF_TRY(FF_NEW(slots, count, error));
    for (int i = 0; i < count; i++)
        slots[i] = ff_least_none();
    return FF_SPACE_ARRAY(space, space->step_end.monitor_leasts, count, slots, error);
}

ff_status monitors_create(ff_monitors *set, ff_space *space, ff_error *error)
{
    const ff_problem *problem = space->problem;
    ff_step_end *step_end = &space->step_end;
    set->space = space;
    if (problem->model->has_budget)
        FF_TRY(add_monitor(set, &ff_budget_monitor, NULL, error));
    for (int w = 0; w < problem->weir_count; w++)
        FF_TRY(add_monitor(set, &ff_line_monitor, &problem->weirs[w], error));
    if (problem->link_count > 0)
        FF_TRY(add_monitor(set, &ff_links_monitor, NULL, error));
    for (int m = 0; m < problem->monitor_count; m++)
        FF_TRY(add_monitor(set, types[problem->monitors[m].type], &problem->monitors[m], error));
    FF_TRY(require_distinct_columns(set, error));
    size_t named = set->columns.count;
    if (problem->steady)
        FF_TRY(add_monitor(set, &ff_residual_monitor, NULL, error));
    set->residual_columns = (int)(set->columns.count - named);

    free(set->position);
    set->position = NULL;

    int64_t scratch = 0;
    FF_TRY(list_sums_finish(&set->lists, space, &scratch, error));
    bool needs_boundary_fluxes = false;
    for (size_t i = 0; i < set->instances.count; i++) {
        scratch = set->instances.items[i].scratch_doubles > scratch ? set->instances.items[i].scratch_doubles
                                                                    : scratch;
        needs_boundary_fluxes |= set->instances.items[i].needs_boundary_fluxes;
    }
    FF_TRY(FF_SPACE_ARRAY(space, set->scratch, scratch, NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, step_end->monitor_sums, step_end->monitor_sum_count, NULL, error));
    FF_TRY(place_slots(space, error));
    if (needs_boundary_fluxes)
        FF_TRY(FF_SPACE_ARRAY(space, space->stage.boundary_fluxes,
                              (int64_t)(space->host->sizes.states + space->host->sizes.surface_values) *
                                  space->stage.boundary_faces,
                              NULL, error));
    set->probe_job = (ff_job){
        .kind = FF_JOB_PROBES, .count = (int32_t)set->probes.count, .slots = step_end->monitor_leasts};
    return FF_SPACE_ARRAY(space, set->probe_job.probes, set->probes.count, set->probes.items, error);
}

ff_status monitors_refresh(ff_monitors *set, double time, ff_error *error)
{
    for (size_t i = 0; i < set->instances.count; i++)
        if (set->instances.items[i].live)
            FF_TRY(set->instances.items[i].type->refresh(set, &set->instances.items[i], time, error));
    return FF_OK;
}

static void run_job(ff_monitors *set, const ff_stage *stage, ff_job job)
{
    job.after_step = !stage->evaluates;
    job.out = set->scratch;
    if (job.count > 0)
        set->space->backend->job(set->space, stage, &job);
}

ff_status monitors_measure(ff_monitors *set, const ff_stage *stage, ff_error *error)
{
    const ff_step_end *step_end = &set->space->step_end;
    for (const ff_monitor_instance *it = set->instances.items;
         it < set->instances.items + set->instances.count; it++)
        FF_TRY(it->type->act ? it->type->act(set, it, stage, error) : FF_OK);
    time_average_sample(&set->time_average, set->space,
                        stage->evaluates ? FF_SAMPLE_IN_EVALUATION : FF_SAMPLE_IN_STEP);
    run_job(set, stage, set->probe_job);
    FF_TRY(list_sums_measure(&set->lists, set->space, stage, set->scratch, error));
    for (size_t i = 0; i < set->instances.count; i++) {
        const ff_monitor_instance *instance = &set->instances.items[i];
        if (!instance->type->reduce)
            continue;
        run_job(set, stage, instance->job);
        FF_TRY(space_check(set->space,
                           instance->type->reduce(set, instance, step_end->monitor_sums + instance->first_sum,
                                                  step_end->monitor_leasts + instance->first_least),
                           error));
    }
    return FF_OK;
}

void monitors_report(const ff_monitors *set, ff_record *record, double *columns)
{
    const ff_exact *reductions = record_sums(record);
    double withdrawn = links_withdrawn(set, record);
    for (size_t i = 0; i < set->instances.count; i++) {
        const ff_monitor_instance *instance = &set->instances.items[i];
        ff_outcome outcome = {record->dt, withdrawn, reductions,
                              reductions + FF_STEP_SUMS + instance->first_sum,
                              record_leasts(&set->space->step_end, record) + instance->first_least};
        list_sums_report(&set->lists, set->space, record, instance->first_list, instance->list_count,
                         columns + instance->first_column);
        if (instance->type->report)
            instance->type->report(set, instance, &outcome, columns + instance->first_column);
    }
}

ff_status monitors_table(ff_monitors *set, int monitor, ff_monitor_table *table, ff_error *error)
{
    ff_monitor_instance *instance = set->instances.items;
    while (instance->monitor != set->space->problem->monitors + monitor)
        instance++;
    names_clear(&set->table_names);
    set->table_values.count = 0;
    if (instance->type->table)
        FF_TRY(instance->type->table(set, instance, error));
    size_t columns = set->table_names.count;
    *table = (ff_monitor_table){(int)columns, (const char *const *)set->table_names.items,
                                columns ? (int64_t)(set->table_values.count / columns) : 0,
                                set->table_values.items};
    return FF_OK;
}

void monitors_destroy(ff_monitors *set)
{
    for (size_t i = 0; i < set->instances.count; i++)
        free(set->instances.items[i].own);
    list_sums_destroy(&set->lists);
    free(set->position);
    names_clear(&set->columns);
    names_clear(&set->table_names);
    free(set->instances.items);
    free(set->columns.items);
    free(set->probes.items);
    free(set->table_names.items);
    free(set->table_values.items);
}

void monitor_report_slots(const ff_monitors *set, const ff_monitor_instance *instance,
                          const ff_outcome *outcome, double *columns)
{
    (void)set;
    for (int i = 0; i < instance->least_count; i++)
        columns[i] = outcome->leasts[i].value;
}
