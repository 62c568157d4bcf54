#include "solver/space/corners.h"

#include <stdlib.h>

#include "solver/space/halo.h"
#include "solver/space/order.h"

/* Each own cell with a corner gets a row, counted from 1. */
static int32_t list_cells(const ff_space *space, const ff_corner *corners, int32_t *rows,
                          ff_cornered_cell *cells)
{
    int32_t count = 0;
    for (int32_t i = 0; i < space->problem->corner_count; i++)
        for (int side = 0; side < 2; side++) {
            int32_t cell = corners[i].cells[side];
            if (cell >= space->stage.cells)
                continue;
            rows[cell] = rows[cell] > 0 ? rows[cell] : ++count;
            ff_cornered_cell *it = cells + rows[cell] - 1;
            it->cell = cell;
            it->entries[it->count++] = FF_ENTRY(i, side);
        }
    return count;
}

static ff_status place(ff_space *space, ff_error *error)
{
    int64_t count = space->problem->corner_count;
    FF_SCOPED int32_t *position = NULL;
    FF_SCOPED int32_t *rows = NULL;
    FF_SCOPED ff_corner *corners = NULL;
    FF_SCOPED ff_cornered_cell *cells = NULL;
    FF_TRY(order_invert(space, &position, error));
    FF_TRY(FF_NEW(rows, space->stage.stride, error));
    FF_TRY(FF_NEW(corners, count, error));
    FF_TRY(FF_NEW(cells, 2 * count, error));
    for (int32_t i = 0; i < count; i++) {
        corners[i] = space->problem->corners[i];
        for (int side = 0; side < 2; side++)
            corners[i].cells[side] = position[corners[i].cells[side]];
    }
    ff_job *job = &space->corner_job;
    *job = (ff_job){.kind = FF_JOB_CORNERS, .count = list_cells(space, corners, rows, cells)};
    FF_TRY(FF_SPACE_ARRAY(space, job->corners, count, corners, error));
    FF_TRY(FF_SPACE_ARRAY(space, job->cornered, job->count, cells, error));
    FF_TRY(FF_SPACE_ARRAY(space, space->stage.corner_rows, space->stage.stride, rows, error));
    FF_TRY(FF_SPACE_ARRAY(space, space->stage.corner_sums, FF_CORNER_SUMS * (job->count + INT64_C(1)), NULL,
                          error));
    static const double nothing[FF_CORNER_SUMS] = {-0.0, -0.0, -0.0,
                                                   -0.0}; /* which changes no bit of a sum */
    return space_upload(space, space->stage.corner_sums, nothing, sizeof nothing, error);
}

ff_status corners_place(ff_space *space, ff_error *error)
{
    const ff_problem *problem = space->problem;
    for (int32_t i = 0; i < problem->corner_count; i++)
        space->corners_join_ranks |= !mesh_owns(space->mesh, problem->corners[i].cells[0]) ||
                                     !mesh_owns(space->mesh, problem->corners[i].cells[1]);
    FF_TRY(collective_any(space->ranks, &space->corners_join_ranks, error));
    return problem->corner_count > 0 ? place(space, error) : FF_OK;
}

ff_status space_stage(ff_space *space, const ff_stage *stage, ff_error *error)
{
    if (space->corners_join_ranks) {
        halo_send(space, stage);
        halo_receive(space, stage);
    }
    if (space->corner_job.count > 0)
        space->backend->job(space, stage, &space->corner_job);
    return space->backend->stage(space, stage, error);
}
