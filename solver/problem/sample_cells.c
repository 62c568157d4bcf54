#include "solver/problem/sample_cells.h"

void cell_chunk_move(ff_cell_chunk *chunk, const int32_t *cells, int32_t count)
{
    chunk->cell = cells;
    chunk->count = count;
    chunk->located = 0;
}

static ff_status locate(ff_cell_chunk *chunk, int32_t count, ff_error *error)
{
    FF_TRY(chunk->at ? FF_OK : FF_NEW(chunk->at, chunk->count, error));
    if (count <= chunk->located)
        return FF_OK;
#pragma omp parallel for if (count > FF_CELLS_WORTH_THREADS)
    for (int32_t i = 0; i < count; i++)
        mesh_cell_center(chunk->mesh, chunk->cell[i], chunk->at[i]);
    chunk->located = count;
    return FF_OK;
}

ff_status cell_chunk_sample(ff_cell_chunk *chunk, const ff_value *value, ff_sign sign, double *out,
                            ff_error *error)
{
    int32_t count = value->same_everywhere ? 1 : chunk->count;
    FF_TRY(locate(chunk, count, error));
    ff_points points = {count, (const double(*)[3])chunk->at, chunk->cell, false};
    FF_TRY(
        sample_points(value, sign, &points, chunk->mesh->dimension, chunk->mesh->part.number, 0, out, error));
    double first = out[0];
#pragma omp parallel for if (chunk->count - count > FF_CELLS_WORTH_THREADS)
    for (int32_t i = count; i < chunk->count; i++)
        out[i] = first;
    return FF_OK;
}

void cell_chunk_destroy(ff_cell_chunk *chunk)
{
    free(chunk->at);
}

ff_status sample_material(const ff_problem *problem, const ff_mesh *mesh, ff_input material, double *values,
                          ff_error *error)
{
    const ff_value *value = problem->materials.of[material];
    if (!value)
        return FF_OK;
    int32_t all = mesh->cell_count, room = all < FF_SAMPLE_CHUNK ? all : FF_SAMPLE_CHUNK;
    FF_SCOPED_BY(cell_chunk_destroy) ff_cell_chunk chunk = {.mesh = mesh};
    FF_SCOPED int32_t *cells = NULL;
    FF_TRY(FF_NEW(cells, room, error));
    ff_touch(values, (size_t)all * sizeof *values);
    for (int32_t first = 0; first < all; first += room) {
        cell_chunk_move(&chunk, cells, all - first < room ? all - first : room);
#pragma omp parallel for if (chunk.count > FF_CELLS_WORTH_THREADS)
        for (int32_t i = 0; i < chunk.count; i++)
            cells[i] = first + i;
        FF_TRY(cell_chunk_sample(&chunk, value, ff_inputs[material].sign, values + first, error));
    }
    return FF_OK;
}

ff_status sample_bed(ff_problem *problem, ff_error *error)
{
    const ff_value *value = problem->materials.of[FF_INPUT_BED];
    if (!value || value->same_everywhere || problem->subgrid)
        return FF_OK;
    FF_TRY(PROBLEM_NEW(problem, problem->bed, problem->mesh->cell_count, error));
    return sample_material(problem, problem->mesh, FF_INPUT_BED, problem->bed, error);
}
