#include "solver/space/floods.h"

#include <string.h>

#include "solver/problem/subgrid.h"

#define SOAKED "infiltrated"

static bool wants_records(const ff_problem *problem)
{
    const ff_field *fields = problem->model->fields;
    bool wanted = problem->times_pixels;
    for (int i = 0; i < problem->field_count; i++)
        wanted |= fields[problem->fields[i]].is_record;
    for (int i = 0; i < problem->averaged_count; i++)
        wanted |= fields[problem->averaged[i]].is_record;
    for (int i = 0; i < problem->monitor_count; i++)
        wanted |=
            problem->monitors[i].type == FF_MONITOR_ERROR && fields[problem->monitors[i].field].is_record;
    return wanted;
}

static ff_status place_records(ff_space *space, ff_error *error)
{
    static const char *const names[FF_RECORDS] = {"max_hazard", "time_of_peak", "wet_time", "wet_since"};
    ff_floods *floods = &space->stage.floods;
    FF_TRY(FF_SPACE_ARRAY(space, floods->records, FF_RECORDS * space->stage.stride, NULL, error));
    for (int k = 0; k < FF_RECORDS; k++) {
        FF_TRY(space_keep(space, floods->records + k * space->stage.stride, error, "%s", names[k]));
        space->kept.items[space->kept.count - 1].is_record = true;
    }
    return FF_OK;
}

static ff_status place_rungs(ff_space *space, ff_error *error)
{
    ff_floods *floods = &space->stage.floods;
    int64_t stride = space->stage.stride;
    FF_SCOPED double *tops = NULL;
    FF_TRY(FF_NEW(tops, stride, error));
    for (int64_t i = 0; i < stride; i++)
        tops[i] = subgrid_full_depth(space->problem->subgrid, space->order[i], WATER_ARRIVAL_DEPTH);
    FF_TRY(FF_SPACE_ARRAY(space, floods->rungs, FF_RUNG_ROWS * stride, NULL, error));
    for (int row = FF_RUNGS_WET; row < FF_RUNG_ROWS; row++) {
        FF_TRY(space_keep(space, floods->rungs + row * stride, error, "wetting_%d", row));
        space->kept.items[space->kept.count - 1].is_record = true;
    }
    return space_upload(space, floods->rungs, tops, (size_t)stride * sizeof *tops, error);
}

static ff_status place_soil(ff_space *space, ff_error *error)
{
    const ff_value *const *soil = space->problem->soil;
    int64_t stride = space->stage.stride;
    ff_places cells = {space->mesh, false, space->ghosts.first, space->order};
    FF_SCOPED double *values = NULL;
    FF_TRY(FF_NEW(values, 3 * stride, error));
    for (int k = 0; k < 3 && soil[k]; k++)
        FF_TRY(sample_places(soil[k], FF_NOT_NEGATIVE, &cells, 0, values + k * stride, error));
    for (int64_t i = 0; i < cells.count; i++) {
        if (soil[2] && values[2 * stride + i] > 1)
            return FF_FAIL(error, FF_BAD_INPUT,
                           "%s is a fraction of the soil's volume, such as 0.3, but is %g in cell %d",
                           soil[2]->origin, values[2 * stride + i],
                           mesh_cell_number(space->mesh, space->order[i]));
        if (soil[1] && soil[2] && values[stride + i] > 10)
            return FF_FAIL(error, FF_BAD_INPUT,
                           "%s is in metres, from about 0.05 for sand to 0.3 for clay, but is %g in cell %d",
                           soil[1]->origin, values[stride + i],
                           mesh_cell_number(space->mesh, space->order[i]));
        values[FF_SOIL_RATE * stride + i] /= 3.6e6;
        values[FF_SOIL_DEPTH * stride + i] *= soil[2] ? values[2 * stride + i] : 1e-3;
    }
    FF_TRY(FF_SPACE_ARRAY(space, space->stage.floods.soil, FF_SOIL_VALUES * stride, values, error));
    FF_TRY(FF_SPACE_ARRAY(space, space->stage.floods.soaked, FF_STATE_BUFFERS * stride, NULL, error));
    return space_keep(space, NULL, error, SOAKED);
}

ff_status floods_place(ff_space *space, ff_error *error)
{
    const ff_problem *problem = space->problem;
    ff_floods *floods = &space->stage.floods;
    FF_TRY(wants_records(problem) ? place_records(space, error) : FF_OK);
    FF_TRY(problem->times_pixels ? place_rungs(space, error) : FF_OK);
    FF_TRY(problem->soil[0] ? place_soil(space, error) : FF_OK);
    floods->gate_count = problem->gates.count;
    if (floods->gate_count == 0)
        return FF_OK;
    FF_TRY(FF_SPACE_ARRAY(space, floods->gates, (int64_t)floods->gate_count * FF_GATE_VALUES,
                          problem->gates.values, error));
    return FF_SPACE_ARRAY(space, floods->gate_fluxes, (int64_t)floods->gate_count * FF_GATE_ROWS, NULL,
                          error);
}

static int64_t soaked_among_kept(const ff_space *space)
{
    int64_t row = 0;
    while (strcmp(space->kept.items[row].name, SOAKED) != 0)
        row++;
    return row * space->stage.cells;
}

ff_status floods_save_soil(const ff_space *space, int buffer, double *kept, ff_error *error)
{
    const ff_floods *floods = &space->stage.floods;
    return floods->soil ? space_save_rows(space, floods->soaked + buffer * space->stage.stride, 1,
                                          kept + soaked_among_kept(space), error)
                        : FF_OK;
}

ff_status floods_restore_soil(const ff_space *space, int buffer, const double *kept, ff_error *error)
{
    const ff_floods *floods = &space->stage.floods;
    return floods->soil ? space_restore_row(space, floods->soaked + buffer * space->stage.stride,
                                            kept + soaked_among_kept(space), error)
                        : FF_OK;
}
