/* The fields of one cell. All probes share one job, which leaves each value in a slot of the record. */
#include "solver/monitors/monitors.h"

static ff_status create(ff_monitors *set, ff_watch *watch, ff_error *error)
{
    const ff_engine *engine = set->engine;
    const ff_field *fields = engine->problem->model->fields;
    int32_t index = 0;
    while (index < engine->stage.cells &&
           mesh_cell_number(engine->mesh, engine->order[index]) != watch->monitor->cell)
        index++;
    for (int field = 0; fields[field].name; field++) {
        if (!field_is_watched(engine->problem, field))
            continue;
        FF_TRY(names_add_field(&set->columns, watch->monitor->name, &fields[field], engine->mesh->dimension,
                               error));
        for (int a = 0; a < (fields[field].vector ? engine->mesh->dimension : 1); a++) {
            ff_probe probe = {index, field, a, watch->first_least + watch->least_count++};
            if (index < engine->stage.cells)
                FF_TRY(FF_APPEND(set->probes, probe, error));
        }
    }
    return FF_OK;
}

static void report(const ff_monitors *set, const ff_watch *watch, const ff_outcome *outcome, double *columns)
{
    (void)set;
    for (int i = 0; i < watch->least_count; i++)
        columns[i] = outcome->leasts[i].value;
}

const ff_watch_type ff_probe_watch = {.create = create, .report = report};
