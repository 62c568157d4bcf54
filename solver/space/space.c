#include "solver/space/space.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "solver/problem/sample_cells.h"
#include "solver/space/staging.h"

/* A row is copied so many cells at a time. */
enum { PIECE_CELLS = 1 << 20 };

ff_status space_check(const ff_space *space, ff_status status, ff_error *error)
{
    return status == FF_OK ? FF_OK : FF_FAIL(error, status, "%s", ff_context_message(space->context));
}

void *space_array(ff_space *space, size_t bytes, const void *host, ff_error *error)
{
    void *array = NULL;
    if (FF_RESERVE(space->arrays, 1, error) != FF_OK ||
        space_check(space, ff_array_create(space->context, bytes ? bytes : 1, &array), error) != FF_OK)
        return NULL;
    space->arrays.items[space->arrays.count++] = array;
    space->array_bytes += bytes;
    return !host || space_upload(space, array, host, bytes, error) == FF_OK ? array : NULL;
}

ff_status space_scalars(ff_space *space, void **array, int64_t count, ff_error *error)
{
    *array = space_array(space, (size_t)count * (size_t)space->kernels->sizes.scalar_bytes, NULL, error);
    return *array ? FF_OK : FF_SYSTEM_FAILED;
}

/* Kernels see most arrays as constant; the space made them, and may fill them. */
ff_status space_upload(const ff_space *space, const void *array, const void *host, size_t bytes,
                       ff_error *error)
{
    return space_check(space, ff_array_upload(space->context, (void *)array, host, bytes), error);
}

ff_status space_download(const ff_space *space, void *host, const void *array, size_t bytes, ff_error *error)
{
    return space_check(space, ff_array_download(space->context, host, array, bytes), error);
}

ff_status space_keep(ff_space *space, double *row, ff_error *error, const char *format, ...)
{
    ff_kept_array kept = {.row = row};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(kept.name, sizeof kept.name, format, arguments);
    va_end(arguments);
    return FF_APPEND(space->kept, kept, error);
}

static int64_t piece_of(int64_t cells)
{
    return cells < PIECE_CELLS ? cells : PIECE_CELLS;
}

ff_status space_save_rows(const ff_space *space, const double *row, int rows, double *saved, ff_error *error)
{
    int64_t cells = space->stage.cells;
    FF_SCOPED_BY(staging_destroy) ff_staging copy = {0};
    FF_TRY(staging_create(&copy, space, piece_of(cells), error));
    ff_touch(saved, (size_t)(rows * cells) * sizeof *saved);
    for (; rows > 0; rows--, row += space->stage.stride, saved += cells)
        for (int64_t first = 0; first < cells; first += PIECE_CELLS) {
            int64_t count = piece_of(cells - first);
            FF_TRY(space_download(space, copy.values, row + first, (size_t)count * sizeof(double), error));
#pragma omp parallel for if (count > FF_CELLS_WORTH_THREADS)
            for (int64_t i = 0; i < count; i++)
                saved[space->place[first + i]] = copy.values[i];
        }
    return FF_OK;
}

ff_status space_restore_row(const ff_space *space, const double *row, const double *saved, ff_error *error)
{
    int64_t padded = space->ghosts.first;
    FF_SCOPED_BY(staging_destroy) ff_staging copy = {0};
    FF_TRY(staging_create(&copy, space, piece_of(padded), error));
    for (int64_t first = 0; first < padded; first += PIECE_CELLS) {
        int64_t count = piece_of(padded - first);
#pragma omp parallel for if (count > FF_CELLS_WORTH_THREADS)
        for (int64_t i = 0; i < count; i++)
            copy.values[i] = saved[space->place[first + i]];
        FF_TRY(space_upload(space, row + first, copy.values, (size_t)count * sizeof(double), error));
    }
    return FF_OK;
}

ff_status space_save_kept(const ff_space *space, double *rows, ff_error *error)
{
    for (size_t k = 0; k < space->kept.count; k++, rows += space->stage.cells)
        FF_TRY(space->kept.items[k].row ? space_save_rows(space, space->kept.items[k].row, 1, rows, error)
                                        : FF_OK);
    return FF_OK;
}

ff_status space_restore_kept(const ff_space *space, const double *rows, ff_error *error)
{
    for (size_t k = 0; k < space->kept.count; k++, rows += space->stage.cells)
        FF_TRY(space->kept.items[k].row ? space_restore_row(space, space->kept.items[k].row, rows, error)
                                        : FF_OK);
    return FF_OK;
}

ff_status space_open(ff_space *space, ff_context_kind kind, const char *target, ff_error *error)
{
    const char *model = model_identity(space->problem->model);
    space->host = kernels_find(model, space->mesh->dimension, "host");
    space->jobs = kernels_find(model, space->mesh->dimension, target);
    char name[32];
    snprintf(name, sizeof name, "%s_single", target);
    bool is_single = space->problem->numerics.precision == FF_SINGLE_PRECISION;
    space->kernels = is_single ? kernels_find(model, space->mesh->dimension, name) : space->jobs;
    snprintf(name, sizeof name, "%s_implicit", target);
    space->implicit = space->problem->implicit ? kernels_find(model, space->mesh->dimension, name) : NULL;
    if (!space->host || !space->jobs || !space->kernels || (space->problem->implicit && !space->implicit))
        return FF_FAIL(error, FF_BAD_INPUT, "this build has no %s kernels for the model %s in %dD", target,
                       model, space->mesh->dimension);
    space->stage.physics.axisymmetric = space->mesh->axisymmetric;
    space->stage.has_polygons = space->mesh->dimension == 2 && space->mesh->face_table_start;
    space->sloped = space->problem->numerics.order > 1 || space->host->sizes.diffusive ||
                    space->host->sizes.staggered || space->stage.physics.has_eddies ||
                    space->stage.physics.shock_sensor;
    return space_check(space, ff_context_create(&space->context, kind), error);
}

double *space_state(const ff_space *space, int buffer)
{
    return space->stage.states + (int64_t)buffer * space->host->sizes.states * space->stage.stride;
}

ff_job space_cell_job(const ff_space *space, ff_job_kind kind)
{
    const ff_sizes *sizes = &space->kernels->sizes;
    return (ff_job){.kind = kind,
                    .count = space->stage.cells,
                    .slope_group = sizes->far_group,
                    .slope_run = sizes->far_run,
                    .slope_pitch = sizes->far_pitch};
}

void space_destroy(ff_space *space)
{
    if (space->model_data)
        space->hooks->destroy(space);
    free(space->model_data);
    if (space->backend)
        space->backend->close(space);
    for (size_t i = 0; i < space->arrays.count; i++)
        ff_array_destroy(space->context, space->arrays.items[i]);
    ff_context_destroy(space->context);
    free(space->arrays.items);
    free(space->kept.items);
    exchange_destroy(space->exchange);
    if (space->place != space->order)
        free(space->place);
    dry_tiles_destroy(&space->dry);
    free(space->inlets);
    free(space->order);
    free(space->bc);
    free(space->slot);
}
