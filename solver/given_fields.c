#include "solver/given_fields.h"

#include <math.h>
#include <string.h>

#include "solver/problem/subgrid.h"
#include "solver/space/space.h"

static ff_status make_states(const ff_given_fields *given, const ff_space *space, double *made,
                             ff_error *error)
{
    int64_t cells = space->stage.cells, used = 0;
    int data_rows = space->host->sizes.cell_data;
    ff_location feeds[FF_INPUT_COUNT];
    for (int input = 0; input < FF_INPUT_COUNT; input++) {
        feeds[input] = (ff_location){given->of[input] ? used : -1, 0, -1};
        used += given->of[input] ? cells : 0;
    }
    FF_SCOPED double *pool = NULL;
    FF_TRY(FF_NEW(pool, used + data_rows * cells, error));
    for (int input = 0; input < FF_INPUT_COUNT; input++)
        if (given->of[input])
            memcpy(pool + feeds[input].offset, given->of[input], (size_t)cells * sizeof *pool);
    double *data = pool + used;
    if (space->stage.cell_data)
        FF_TRY(space_save_rows(space, space->stage.cell_data, data_rows, data, error));
    ff_physics physics = space->stage.physics;
    physics.cell_tables = space->problem->subgrid ? space->problem->subgrid->cell_tables : NULL;
    if (space->host->initial(&physics, feeds, pool, (int32_t)cells, data, made) >= 0)
        return FF_FAIL(error, FF_BAD_INPUT, "the fields differ too much in size to be held in a double");
    return FF_OK;
}

ff_status given_fields_apply(const ff_given_fields *given, const ff_space *space, double *state,
                             ff_error *error)
{
    const ff_model *model = space->problem->model;
    const ff_sizes *sizes = &space->host->sizes;
    int64_t cells = space->stage.cells;
    int dimension = space->mesh->dimension, bed = model_find_variable(model, dimension, "bed");
    int replaced = model->staggered ? 1 : model->closes ? dimension + 2 : sizes->states;
    FF_SCOPED double *made = NULL;
    FF_TRY(FF_NEW(made, (sizes->states + sizes->auxiliary) * cells, error));
    FF_TRY(make_states(given, space, made, error));
    for (int64_t i = 0; i < cells; i++) {
        if (!given->is_changed[i])
            continue;
        for (int k = replaced; k < sizes->states; k++)
            state[k * cells + i] *= state[i] > model->trace ? made[i] / state[i] : 0;
        for (int k = 0; k < replaced; k++)
            state[k * cells + i] = made[k * cells + i];
        if (bed >= 0) /* not known, or below the cell it would be taken for another bed */
            state[bed * cells + i] = NAN;
    }
    return FF_OK;
}
