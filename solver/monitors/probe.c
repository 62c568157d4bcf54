/* The fields of one cell. All probes share one job, which leaves each value in a slot of the record. */
#include "solver/monitors/monitors.h"
#include "solver/space/order.h"

static ff_status create(ff_monitors *set, ff_monitor_instance *instance, ff_error *error)
{
    const ff_space *space = set->space;
    const ff_field *fields = space->problem->model->fields;
    int32_t cell = order_find_own(space->mesh, instance->monitor->cell), index = 0;
    FF_TRY(cell == FF_NO_CELL ? FF_OK : monitors_find_cell(set, cell, &index, error));
    for (int field = 0; fields[field].name; field++) {
        if (!field_is_monitored(space->problem, field))
            continue;
        FF_TRY(names_add_field(&set->columns, instance->monitor->name, &fields[field], space->mesh->dimension,
                               error));
        for (int a = 0; a < (fields[field].vector ? space->mesh->dimension : 1); a++) {
            ff_probe probe = {index,
                              field,
                              a,
                              instance->first_least + instance->least_count++,
                              space->problem->subgrid != NULL,
                              instance->monitor->spot};
            if (cell != FF_NO_CELL)
                FF_TRY(FF_APPEND(set->probes, probe, error));
        }
    }
    return FF_OK;
}

const ff_monitor_methods ff_probe_monitor = {.create = create, .report = monitor_report_slots};
