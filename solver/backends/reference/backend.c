/* The reference back end: see solver/backends/reference/kernels.c. It sums in its own loop whatever
 * numerics.reduce says. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver/backends/host/host.h"
#include "solver/backends/reference/arrays.h"
#include "solver/space/halo.h"
#include "solver/space/order.h"
#include "solver/space/stencil.h"

typedef struct {
    ff_host host;
    ff_reference_arrays arrays;
    FF_LIST(int32_t) cells;
    FF_LIST(int8_t) turns;
    FF_LIST(float) weights;
} reference;

static ff_status open_reference(ff_space *space, const ff_solver_options *options, ff_error *error)
{
    (void)options;
    reference *self = NULL;
    FF_TRY(FF_NEW(self, 1, error));
    space->own = self;
    snprintf(space->device, sizeof space->device, "1 thread, the mesh file's order");
    FF_TRY(space_open(space, FF_REFERENCE, "host", error));
    FF_TRY(host_open(space, error));
    return space_order(space, 0, error);
}

static ff_status find_stencils(ff_space *space, reference *self, ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    int64_t records = (int64_t)mesh->cell_count + space->host->sizes.far_group;
    FF_TRY(space_scalars(space, &space->stage.slopes, records * space->kernels->sizes.slopes, error));
    FF_TRY(FF_SPACE_ARRAY(space, self->arrays.stencil_start, mesh->cell_count + 1, NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, self->arrays.reach, mesh->cell_face_start[mesh->cell_count], NULL, error));
    for (int32_t cell = 0; cell < self->arrays.sloped; cell++) {
        ff_stencil stencil;
        stencil_in_problem(space->problem, mesh, space->order[cell], &stencil);
        for (int i = 0; i < stencil.count; i++) {
            FF_TRY(FF_APPEND(self->cells, self->arrays.position[stencil.cell[i]], error));
            FF_TRY(FF_APPEND(self->turns, stencil.turns[i], error));
            for (int a = 0; a < mesh->dimension; a++)
                FF_TRY(FF_APPEND(self->weights, stencil.weight[i][a], error));
        }
        const int32_t *start = mesh->cell_face_start + space->order[cell];
        memcpy(self->arrays.reach + start[0], stencil.reach,
               (size_t)(start[1] - start[0]) * sizeof *stencil.reach);
        self->arrays.stencil_start[cell + 1] = (int64_t)self->cells.count;
    }
    self->arrays.stencil_cells = self->cells.items;
    self->arrays.stencil_turns = self->turns.items;
    self->arrays.stencil_weights = self->weights.items;
    return FF_OK;
}

static ff_status build(ff_space *space, const double *face_data, ff_error *error)
{
    reference *self = space->own;
    const ff_sizes *sizes = &space->kernels->sizes;
    int64_t cells = space->mesh->cell_count, faces = space->mesh->face_count;
    self->arrays = (ff_reference_arrays){.mesh = space->mesh,
                                         .order = space->order,
                                         .held = space->stage.cells + space->ghosts.count,
                                         .sloped = space->stage.cells + space->ghosts.sloped,
                                         .gate_of_face = space->problem->gates.of_face,
                                         .bc = space->bc,
                                         .slot = space->slot};
    FF_TRY(order_invert(space, &self->arrays.position, error));
    space->stage.reductions.replicas = space->stage.reductions.parts = 1;
    FF_TRY(FF_SPACE_ARRAY(space, self->arrays.face_data, faces * sizes->face_data, face_data, error));
    FF_TRY(space_scalars(space, &self->arrays.values, cells * sizes->primitives, error));
    FF_TRY(space_scalars(space, &self->arrays.sums, cells * sizes->sums, error));
    return space->sloped || space->frame_gradients ? find_stencils(space, self, error) : FF_OK;
}

static ff_status run_stage(ff_space *space, const ff_stage *stage, ff_error *error)
{
    (void)error;
    halo_send(space, stage);
    halo_receive(space, stage);
    space->kernels->reference_stage(stage, &((reference *)space->own)->arrays);
    return FF_OK;
}

static void run_slopes(ff_space *space, const ff_stage *stage)
{
    halo_send(space, stage);
    halo_receive(space, stage);
    space->kernels->reference_slopes(stage, &((reference *)space->own)->arrays);
}

static void run_job(ff_space *space, const ff_stage *stage, const ff_job *job)
{
    space->host->host_job(stage, job, 1);
}

static void run_implicit(ff_space *space, const ff_stage *stage, const ff_implicit_job *job)
{
    space->implicit->implicit_items(stage, job, 0, job->count, job->sums);
}

static void run_linear(ff_space *space, const ff_linear_pass *passes, const ff_linear_pass *placed, int count)
{
    (void)placed;
    for (const ff_linear_pass *pass = passes; pass < passes + count; pass++)
        space->implicit->linear_rows(pass, pass->first, pass->end);
}

static ff_status repeat(ff_space *space, int count, ff_step_function *step, void *context, ff_error *error)
{
    for (int i = 0; i < count && !space->stage.now->halted; i++)
        FF_TRY(step(context, error));
    return FF_OK;
}

static void close_reference(ff_space *space)
{
    reference *self = space->own;
    if (self) {
        free(self->arrays.position);
        free(self->cells.items);
        free(self->turns.items);
        free(self->weights.items);
    }
    host_close(space);
}

const ff_backend backend_reference = {
    .name = "reference",
    .open = open_reference,
    .build = build,
    .stage = run_stage,
    .slopes = run_slopes,
    .job = run_job,
    .implicit = run_implicit,
    .linear = run_linear,
    .end_step = host_close_step,
    .repeat = repeat,
    .send_frame = host_send_frame,
    .await_frame = host_await_frame,
    .make_message = host_make_message,
    .copy_halo = host_copy_halo,
    .close = close_reference,
};
