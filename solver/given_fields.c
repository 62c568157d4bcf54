#include "solver/given_fields.h"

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
    for (int row = 0; space->stage.cell_data && row < data_rows; row++)
        FF_TRY(space_save_row(space, space->stage.cell_data + row * space->stage.stride, data + row * cells,
                              error));
    ff_physics physics = space->stage.physics;
    physics.cell_tables = space->problem->subgrid ? space->problem->subgrid->cell_tables : NULL;
    if (space->host->initial(&physics, feeds, pool, (int32_t)cells, data, made) >= 0)
        return FF_FAIL(error, FF_BAD_INPUT, "the fields differ too much in size to be held in a double");
    return FF_OK;
}

/* A face at rest takes on the velocity of its cells. */
static void forget_kept(const ff_given_fields *given, const ff_space *space, double *kept)
{
    for (size_t k = 0; k < space->kept.count; k++, kept += space->stage.cells) {
        const ff_kept_array *array = &space->kept.items[k];
        if ((given->is_start && array->is_record) ||
            (given->changes_velocity && strstr(array->name, "face_velocity_") == array->name))
            memset(kept, 0, (size_t)space->stage.cells * sizeof *kept);
    }
}

ff_status given_fields_apply(const ff_given_fields *given, const ff_space *space, double *state,
                             ff_error *error)
{
    const ff_model *model = space->problem->model;
    const ff_sizes *sizes = &space->host->sizes;
    int64_t cells = space->stage.cells;
    int dimension = space->mesh->dimension, rows = sizes->states + sizes->auxiliary;
    int flow = model->closes ? dimension + 2 : sizes->states;
    FF_SCOPED double *made = NULL;
    FF_TRY(FF_NEW(made, rows * cells, error));
    FF_TRY(make_states(given, space, made, error));
    for (int64_t i = 0; i < cells; i++) {
        for (int k = flow; given->is_changed[i] && k < sizes->states; k++)
            state[k * cells + i] *= made[i] / state[i];
        for (int k = 0; given->is_changed[i] && k < flow; k++)
            state[k * cells + i] = made[k * cells + i];
        for (int k = sizes->states; given->is_start && k < rows; k++)
            state[k * cells + i] = made[k * cells + i];
    }
    forget_kept(given, space, state + model_count_variables(model, dimension) * cells);
    return FF_OK;
}
