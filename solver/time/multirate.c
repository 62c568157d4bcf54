#include "solver/time/multirate.h"

#include "solver/problem/grading.h"
#include "solver/problem/sample_cells.h"
#include "solver/space/halo.h"
#include "solver/space/order.h"

static ff_status place_sizes(ff_space *space, ff_error *error)
{
    FF_SCOPED double *sizes = NULL;
    FF_TRY(FF_NEW(sizes, space->stage.stride, error));
#pragma omp parallel for if (space->stage.cells > FF_CELLS_WORTH_THREADS)
    for (int32_t index = 0; index < space->ghosts.first; index++)
        sizes[index] = grading_cell_size(space->mesh, space->order[index]);
    return FF_SPACE_ARRAY(space, space->stage.multirate.sizes, space->stage.stride, sizes, error);
}

/* A cell stands for its own neighbour across a boundary. The padding repeats the last cell, so it keeps to
 * that one's tier. */
static ff_status place_neighbours(ff_space *space, ff_tier_pass *pass, ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    int32_t cells = space->ghosts.first;
    FF_SCOPED int32_t *position = NULL;
    FF_SCOPED int32_t *start = NULL;
    FF_SCOPED int32_t *neighbours = NULL;
    FF_TRY(order_invert(space, &position, error));
    FF_TRY(FF_NEW(start, cells + 1, error));
    for (int32_t index = 0; index < cells; index++) {
        const int32_t *faces = mesh->cell_face_start + space->order[index];
        start[index + 1] = start[index] + faces[1] - faces[0];
    }
    FF_TRY(FF_NEW(neighbours, start[cells], error));
#pragma omp parallel for if (cells > FF_CELLS_WORTH_THREADS)
    for (int32_t index = 0; index < cells; index++) {
        const int32_t *faces = mesh->cell_faces + mesh->cell_face_start[space->order[index]];
        for (int32_t k = 0; k < start[index + 1] - start[index]; k++) {
            int32_t other = mesh_cell_across(mesh, faces[k]);
            neighbours[start[index] + k] = other == FF_NO_CELL ? index : position[other];
        }
    }
    FF_TRY(FF_SPACE_ARRAY(space, pass->start, cells + 1, start, error));
    return FF_SPACE_ARRAY(space, pass->neighbours, start[cells], neighbours, error);
}

ff_status multirate_create(ff_tiering *tiering, ff_space *space, ff_error *error)
{
    ff_multirate *multirate = &space->stage.multirate;
    int64_t stride = space->stage.stride;
    ff_tier_pass pass = {0};
    double *rows;
    FF_TRY(place_sizes(space, error));
    FF_TRY(place_neighbours(space, &pass, error));
    FF_TRY(FF_SPACE_ARRAY(space, multirate->tiers, stride, NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, multirate->pending, space->host->sizes.states * stride, NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, multirate->speeds, stride, NULL, error));
    int saved_rows = space->host->sizes.auxiliary + (space->stage.floods.records ? FF_RECORDS : 0);
    FF_TRY(FF_SPACE_ARRAY(space, multirate->saved, saved_rows * stride, NULL, error));
    FF_TRY(space_keep(space, multirate->speeds, error, "wave_speed"));
    if (space->stage.awake.tile_of)
        FF_TRY(FF_SPACE_ARRAY(space, multirate->due, space->stage.reductions.parts, NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, rows, 2 * stride, NULL, error));
    pass.from = multirate->speeds;
    for (int i = 0; i < FF_SPREADINGS; i++) {
        pass.gives_rate = i == FF_SPREADINGS - 1;
        tiering->jobs[i] = (ff_job){.kind = FF_JOB_SPREAD_SPEED,
                                    .count = space->ghosts.first,
                                    .out = rows + i % 2 * stride,
                                    .tier_pass = pass};
        pass.from = tiering->jobs[i].out;
    }
    tiering->jobs[FF_SPREADINGS] =
        (ff_job){.kind = FF_JOB_TIERS, .count = (int32_t)stride, .tier_pass = pass};
    return FF_OK;
}

ff_status multirate_queue_tiers(const ff_tiering *tiering, ff_space *space, ff_error *error)
{
    ff_stage stage = space->stage;
    for (const ff_job *job = tiering->jobs; job <= tiering->jobs + FF_SPREADINGS; job++) {
        stage.exchanged = (double *)job->tier_pass.from;
        halo_send(space, &stage);
        halo_receive(space, &stage);
        space->backend->job(space, &stage, job);
    }
    size_t bytes = (size_t)stage.floods.gate_count * FF_GATE_ROWS * sizeof(double);
    return bytes > 0
               ? space_check(space, ff_array_clear(space->context, stage.floods.gate_fluxes, bytes), error)
               : FF_OK;
}
