#include "solver/space/cells.h"

#include <stdlib.h>
#include <string.h>

#include "solver/problem/sample_cells.h"
#include "solver/problem/subgrid.h"
#include "solver/space/eddy_data.h"
#include "solver/space/staging.h"

/* Room for the rows of one chunk of cells. */
typedef struct {
    ff_cell_chunk places;
    int64_t first;
    double *inputs;
    ff_staging staging; /* which holds the next three */
    double *scratch, *data, *state;
    double *eddy_data; /* of all the mesh's cells; NULL without a turbulence model */
} chunk;

/* Where value k of the state and the auxiliary fields lives. */
static double *state_row(const ff_space *space, int buffer, int k)
{
    const ff_stage *stage = &space->stage;
    int states = space->host->sizes.states;
    return k < states ? space_state(space, buffer) + k * stage->stride
                      : stage->auxiliary + (k - states) * stage->stride;
}

static int state_rows(const ff_space *space)
{
    return space->host->sizes.states + space->host->sizes.auxiliary;
}

static ff_status upload_row(const ff_space *space, const double *array, const chunk *cells,
                            const double *rows, int row, ff_error *error)
{
    int64_t count = cells->places.count;
    return space_upload(space, array + cells->first, rows + row * count, (size_t)count * sizeof(double),
                        error);
}

/* Their values in an array of all the mesh's cells. */
static void gather(const chunk *cells, const double *all, double *out)
{
#pragma omp parallel for if (cells->places.count > FF_CELLS_WORTH_THREADS)
    for (int32_t i = 0; i < cells->places.count; i++)
        out[i] = all[cells->places.cell[i]];
}

static ff_status fill_geometry(const ff_space *space, const chunk *cells, ff_error *error)
{
    int32_t count = cells->places.count, *numbers = (int32_t *)cells->scratch;
#pragma omp parallel for if (count > FF_CELLS_WORTH_THREADS)
    for (int32_t i = 0; i < count; i++)
        numbers[i] = mesh_cell_number(space->mesh, cells->places.cell[i]);
    FF_TRY(space_upload(space, space->stage.number + cells->first, numbers, (size_t)count * sizeof(int32_t),
                        error));
    gather(cells, space->mesh->cell_volume, cells->scratch);
    FF_TRY(upload_row(space, space->stage.volume, cells, cells->scratch, 0, error));
    if (!space->mesh->axisymmetric)
        return FF_OK;
    for (int32_t i = 0; i < count; i++)
        cells->scratch[i] = 1 / space->mesh->cell_center[2 * (int64_t)cells->places.cell[i] + 1];
    return upload_row(space, space->stage.per_radius, cells, cells->scratch, 0, error);
}

static bool is_cell_material(const ff_space *space, int input)
{
    const ff_model *model = space->problem->model;
    ff_input base = input_base(input);
    return (model->materials & ~model->face_materials & FF_BIT(base)) &&
           input - (int)base < space->mesh->dimension;
}

static ff_status fill_materials(const ff_space *space, chunk *cells, ff_error *error)
{
    const ff_stage *stage = &space->stage;
    for (int input = 0, row = 0; input < FF_INPUT_COUNT; input++) {
        if (!is_cell_material(space, input))
            continue;
        const ff_value *value = space->problem->materials.of[input];
        double *out = cells->data + row * (int64_t)cells->places.count;
        if (!value)
            memset(out, 0, (size_t)cells->places.count * sizeof(double));
        else if (input == FF_INPUT_BED && space->problem->bed)
            gather(cells, space->problem->bed, out);
        else
            FF_TRY(cell_chunk_sample(&cells->places, value, ff_inputs[input_base(input)].sign, out, error));
        if (value)
            FF_TRY(upload_row(space, stage->cell_data + row * stage->stride, cells, cells->data, row, error));
        row++;
    }
    return FF_OK;
}

static ff_status fill_eddy_data(const ff_space *space, const chunk *cells, ff_error *error)
{
    for (int64_t k = 0; cells->eddy_data && k < FF_EDDY_DATA; k++) {
        int row = space->host->sizes.cell_data - FF_EDDY_DATA + (int)k;
        gather(cells, cells->eddy_data + k * space->mesh->cell_count,
               cells->data + row * (int64_t)cells->places.count);
        FF_TRY(upload_row(space, space->stage.cell_data + row * space->stage.stride, cells, cells->data, row,
                          error));
    }
    return FF_OK;
}

/* Terrain below the cell has tables, and a cell's last datum is its row in them. */
static ff_status fill_table_rows(const ff_space *space, const chunk *cells, ff_error *error)
{
    int row = space->host->sizes.cell_data - 1;
    if (!space->problem->subgrid)
        return FF_OK;
    for (int32_t i = 0; i < cells->places.count; i++)
        cells->data[row * (int64_t)cells->places.count + i] = cells->places.cell[i];
    return upload_row(space, space->stage.cell_data + row * space->stage.stride, cells, cells->data, row,
                      error);
}

static ff_status fill_state(const ff_space *space, chunk *cells, ff_error *error)
{
    ff_location feeds[FF_INPUT_COUNT];
    const ff_value *last = NULL;
    int64_t used = 0;
    for (int input = 0; input < FF_INPUT_COUNT; input++) {
        const ff_value *value = space->problem->initial.of[input];
        feeds[input] = (ff_location){value ? used : -1, 0, -1};
        if (!value)
            continue;
        FF_TRY(cell_chunk_sample(&cells->places, value, ff_inputs[input_base(input)].sign,
                                 cells->inputs + used, error));
        used += cells->places.count;
        last = value;
    }
    if (!last && !space->problem->model->starts_empty)
        return FF_OK; /* the state will be restored */

    ff_physics physics = space->stage.physics;
    physics.cell_tables = space->problem->subgrid ? space->problem->subgrid->cell_tables : NULL;
    int32_t bad =
        space->host->initial(&physics, feeds, cells->inputs, cells->places.count, cells->data, cells->state);
    if (bad >= 0) {
        double center[3];
        mesh_cell_center(space->mesh, cells->places.cell[bad], center);
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s: the initial values at %s (cell %d) differ too much in size to be held in a double",
            last ? last->origin : "initial", place_text(center, space->mesh->dimension).text,
            mesh_cell_number(space->mesh, cells->places.cell[bad]));
    }
    for (int k = 0; k < state_rows(space); k++)
        FF_TRY(upload_row(space, state_row(space, 0, k), cells, cells->state, k, error));
    return FF_OK;
}

static ff_status fill_chunks(const ff_space *space, chunk *cells, ff_error *error)
{
    int64_t stride = space->stage.stride, room = stride < FF_SAMPLE_CHUNK ? stride : FF_SAMPLE_CHUNK;
    FF_TRY(FF_NEW(cells->inputs, room * FF_INPUT_COUNT, error));
    FF_TRY(staging_create(&cells->staging, space,
                          room * (1 + space->host->sizes.cell_data + state_rows(space)), error));
    cells->scratch = cells->staging.values;
    cells->data = cells->scratch + room;
    cells->state = cells->data + room * space->host->sizes.cell_data;
    if (space->problem->model->closes)
        FF_TRY(eddy_data_create(space->problem, space->mesh, &cells->eddy_data, error));
    for (cells->first = 0; cells->first < stride; cells->first += room) {
        int32_t count = (int32_t)(stride - cells->first < room ? stride - cells->first : room);
        cell_chunk_move(&cells->places, space->order + cells->first, count);
        FF_TRY(fill_geometry(space, cells, error));
        FF_TRY(fill_materials(space, cells, error));
        FF_TRY(fill_eddy_data(space, cells, error));
        FF_TRY(fill_table_rows(space, cells, error));
        FF_TRY(fill_state(space, cells, error));
    }
    return FF_OK;
}

ff_status cells_create(ff_space *space, ff_error *error)
{
    ff_stage *stage = &space->stage;
    const ff_sizes *sizes = &space->host->sizes;
    bool has_data = space->problem->model->closes != NULL;
    for (int input = 0; input < FF_INPUT_COUNT; input++)
        has_data |= is_cell_material(space, input) && space->problem->materials.of[input];
    FF_TRY(FF_SPACE_ARRAY(space, stage->number, stage->stride, NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, stage->volume, stage->stride, NULL, error));
    FF_TRY(
        FF_SPACE_ARRAY(space, stage->states, stage->stride * FF_STATE_BUFFERS * sizes->states, NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, stage->auxiliary, stage->stride * sizes->auxiliary, NULL, error));
    if (space->mesh->axisymmetric)
        FF_TRY(FF_SPACE_ARRAY(space, stage->per_radius, stage->stride, NULL, error));
    if (space->mesh->face_turns)
        FF_TRY(FF_SPACE_ARRAY(space, stage->rotation, 9, space->mesh->rotation.matrix, error));
    if (has_data)
        FF_TRY(FF_SPACE_ARRAY(space, stage->cell_data, stage->stride * sizes->cell_data, NULL, error));

    chunk cells = {.places.mesh = space->mesh};
    ff_status status = fill_chunks(space, &cells, error);
    cell_chunk_destroy(&cells.places);
    free(cells.inputs);
    staging_destroy(&cells.staging);
    free(cells.eddy_data);
    return status;
}

ff_status cells_save(const ff_space *space, int buffer, double *state, ff_error *error)
{
    const ff_sizes *sizes = &space->host->sizes;
    FF_TRY(space_save_rows(space, space_state(space, buffer), sizes->states, state, error));
    return space_save_rows(space, space->stage.auxiliary, sizes->auxiliary,
                           state + (int64_t)sizes->states * space->stage.cells, error);
}

ff_status cells_restore(const ff_space *space, int buffer, const double *state, bool with_records,
                        ff_error *error)
{
    int rows = with_records ? state_rows(space) : space->host->sizes.states;
    for (int k = 0; k < rows; k++, state += space->stage.cells)
        FF_TRY(space_restore_row(space, state_row(space, buffer, k), state, error));
    return FF_OK;
}

ff_status cells_volume(ff_space *space, double *volume, ff_error *error)
{
    ff_exact sum = {0};
#pragma omp parallel if (space->stage.cells > FF_CELLS_WORTH_THREADS)
    {
        ff_exact part = {0};
#pragma omp for nowait
        for (int32_t i = 0; i < space->stage.cells; i++)
            ff_exact_add(&part, space->mesh->cell_volume[space->order[i]]);
#pragma omp critical
        ff_exact_merge(&sum, &part);
    }
    FF_TRY(collective_sum_exact(space->ranks, &sum, 1, error));
    *volume = ff_exact_round(&sum);
    return FF_OK;
}
