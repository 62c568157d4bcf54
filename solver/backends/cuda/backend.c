/* The cuda back end: one stream for the steps, replayed as graphs, and one that carries frames to the host.
 */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

#include "solver/backends/cuda/end_step.h"
#include "solver/backends/cuda/even_rows.h"
#include "solver/backends/cuda/halo_buffer.h"
#include "solver/backends/cuda/shape.h"
#include "solver/backends/host/backends.h"
#include "solver/space/order.h"
#include "solver/space/staging.h"
#include "solver/space/tiling.h"

/* Steps in each graph. Between the kernels of one graph the device idles less than between two graphs. */
static const int graph_steps[] = {16, 1};

typedef struct {
    ff_staging frame;
    cudaEvent_t arrived;
} frame_slot;

typedef struct {
    int device;
    ff_tiling tiling;
    int threads;
    bool chained;
    cudaStream_t stream, copy_stream;
    cudaGraphExec_t graphs[FF_LENGTH(graph_steps)];
    int graph_version; /* of the dry tiles */
    double *frame;     /* on the device */
    cudaEvent_t frame_made;
    frame_slot *slots, *last_sent;
    cudaEvent_t packed; /* the outgoing halo buffer */
    bool pinned_messages;
} gpu;

static ff_status checked(cudaError_t result, ff_error *error)
{
    if (result == cudaSuccess)
        return FF_OK;
    return FF_FAIL(error, FF_SYSTEM_FAILED, "the GPU failed: %s", cudaGetErrorString(result));
}

#define CUDA_TRY(call) FF_TRY(checked(call, error))

ff_status cuda_free_bytes(size_t *bytes, ff_error *error)
{
    int count = 0;
    size_t total;
    bool can_chain;
    cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaSuccess)
        result = (cudaError_t)cuda_kernels_load(&can_chain);
    if (result == cudaErrorMemoryAllocation)
        return checked(result, error);
    if (result != cudaSuccess)
        return FF_FAIL(error, FF_BAD_INPUT, "there is no GPU for the cuda back end (%s); use --backend cpu",
                       cudaGetErrorString(result));
    return checked(cudaMemGetInfo(bytes, &total), error);
}

/* A launcher that shows each rank other GPUs hides who shares one. A failure here shows in the next call. */
int cuda_take_device(const ff_ranks *ranks)
{
    int count = 0;
    if (!ranks || cudaGetDeviceCount(&count) != cudaSuccess || count == 0)
        return 1;
    int device = ranks_self_on_node(ranks) % count;
    cudaSetDevice(device);
    return getenv("CUDA_VISIBLE_DEVICES") ? 1 : (ranks_count_on_node(ranks) - device + count - 1) / count;
}

static void run_pass(ff_space *space, ff_pass pass, const ff_stage *stage, int first, int count)
{
    gpu *self = space->own;
    /* Few tiles are due in most substeps, and they end sooner with more threads. */
    bool is_sparse = stage->multirate.tiers && stage_steps(stage) &&
                     ending_tier(stage->multirate.substep) < 2 && count < 8192 && self->threads <= 256;
    ff_launch launch = {self->stream,
                        is_sparse ? 2 * self->threads : self->threads,
                        self->tiling.scratch_bytes[pass],
                        first,
                        count,
                        self->chained};
    space->kernels->launch(pass, stage, &self->tiling.tiles, &launch);
}

/* Copies of memory that cannot be pinned are slower, but right. */
static bool pin(void *memory, size_t bytes)
{
    if (cudaHostRegister(memory, bytes, cudaHostRegisterDefault) == cudaSuccess)
        return true;
    cudaGetLastError();
    return false;
}

static void unpin(void *memory)
{
    cudaHostUnregister(memory);
}

static ff_status open_frames(ff_space *space, gpu *self, ff_error *error)
{
    FF_TRY(FF_NEW(self->slots, space->frame_slots, error));
    if (space->frame_slots == 0)
        return FF_OK;
    FF_TRY(FF_SPACE_ARRAY(space, self->frame, space->frame_doubles, NULL, error));
    CUDA_TRY(cudaStreamCreateWithFlags(&self->copy_stream, cudaStreamNonBlocking));
    CUDA_TRY(cudaEventCreateWithFlags(&self->frame_made, cudaEventDisableTiming));
    for (frame_slot *slot = self->slots; slot < self->slots + space->frame_slots; slot++) {
        FF_TRY(staging_create(&slot->frame, space, space->frame_doubles, error));
        CUDA_TRY(cudaEventCreateWithFlags(&slot->arrived, cudaEventDisableTiming));
    }
    return FF_OK;
}

static ff_status open_gpu(ff_space *space, const ff_solver_options *options, ff_error *error)
{
    (void)options;
    gpu *self = NULL;
    size_t free_bytes;
    struct cudaDeviceProp properties;
    FF_TRY(cuda_free_bytes(&free_bytes, error));
    FF_TRY(FF_NEW(self, 1, error));
    space->own = self;
    CUDA_TRY(cudaGetDevice(&self->device));
    CUDA_TRY((cudaError_t)cuda_kernels_load(&self->chained));
    CUDA_TRY(cudaGetDeviceProperties(&properties, self->device));
    snprintf(space->device, sizeof space->device, "%.150s", properties.name);
    CUDA_TRY(cudaDeviceGetAttribute(&space->double_cost, cudaDevAttrSingleToDoublePrecisionPerfRatio,
                                    self->device));
    FF_TRY(space_open(space, FF_CUDA, "cuda", error));
    CUDA_TRY(cudaStreamCreateWithFlags(&self->stream, cudaStreamNonBlocking));
    FF_TRY(space_check(space, ff_context_set_stream(space->context, self->stream), error));
    FF_TRY(open_frames(space, self, error));

    enum { STATIC_SCRATCH = 384 }; /* the kernels' own headers */
    ff_block_shape shape;
    FF_TRY(block_shape_choose(space, properties.multiProcessorCount, &shape, error));
    int tile_cells = shape.cells;
    self->threads = shape.threads;
    self->tiling = (ff_tiling){.tile_cells = tile_cells,
                               .scratch_pool = properties.sharedMemPerMultiprocessor,
                               .scratch_extra = properties.reservedSharedMemPerBlock + STATIC_SCRATCH,
                               .run_pass = run_pass};
    space->kernels->allow_scratch(properties.sharedMemPerBlockOptin - STATIC_SCRATCH);
    CUDA_TRY(cudaGetLastError());
    return space_order(space, tile_cells, error);
}

static ff_status find_even_rows(ff_space *space, ff_error *error)
{
    ff_stage *stage = &space->stage;
    cudaStream_t stream = ((gpu *)space->own)->stream;
    int rows = stage->cell_data ? space->host->sizes.cell_data : 0;
    int32_t varies[1 + FF_LENGTH(stage->even.cell_data)], *placed;
    FF_TRY(FF_SPACE_ARRAY(space, placed, FF_LENGTH(varies), NULL, error));
    cuda_find_varying(stage->volume, 1, stage->stride, placed, stream);
    cuda_find_varying(stage->cell_data, rows, stage->stride, placed + 1, stream);
    CUDA_TRY(cudaGetLastError());
    FF_TRY(space_download(space, varies, placed, sizeof varies, error));
    stage->even.volume = varies[0] - 1;
    for (int k = 0; k < rows; k++)
        stage->even.cell_data[k] = varies[1 + k] - 1;
    return FF_OK;
}

static ff_status build(ff_space *space, const double *face_data, ff_error *error)
{
    ff_reductions *reductions = &space->stage.reductions;
    reductions->replicas = FF_CUDA_REPLICAS;
    reductions->warps = (space->stage.cells + FF_TILE_ALIGNMENT - 1) / FF_TILE_ALIGNMENT;
    FF_TRY(FF_SPACE_ARRAY(space, reductions->warp_stable, reductions->warps, NULL, error));
    FF_TRY(find_even_rows(space, error));
    return tiling_build(&((gpu *)space->own)->tiling, space, face_data, error);
}

static ff_status run_stage(ff_space *space, const ff_stage *stage, ff_error *error)
{
    FF_TRY(tiling_stage(&((gpu *)space->own)->tiling, space, stage, error));
    return checked(cudaGetLastError(), error);
}

static void run_slopes(ff_space *space, const ff_stage *stage)
{
    tiling_slopes(&((gpu *)space->own)->tiling, space, stage);
}

static void run_job(ff_space *space, const ff_stage *stage, const ff_job *job)
{
    gpu *self = space->own;
    if (job->count > 0)
        space->jobs->launch_job(stage, job, &(ff_launch){.stream = self->stream, .chained = self->chained});
}

static void run_implicit(ff_space *space, const ff_stage *stage, const ff_implicit_job *job)
{
    if (job->count > 0)
        space->implicit->launch_implicit(stage, job, &(ff_launch){.stream = ((gpu *)space->own)->stream});
}

static void run_linear(ff_space *space, const ff_linear_pass *passes, const ff_linear_pass *placed, int count)
{
    gpu *self = space->own;
    space->implicit->launch_linear(passes, placed, count,
                                   &(ff_launch){.stream = self->stream, .chained = self->chained});
}

static void end_step(ff_space *space, bool decide)
{
    gpu *self = space->own;
    cuda_close_step(&space->step_end, decide, self->stream, self->chained);
}

static ff_status capture(gpu *self, int steps, ff_step_function *step, void *context, cudaGraphExec_t *ready,
                         ff_error *error)
{
    cudaGraph_t graph = NULL;
    ff_status status = FF_OK;
    CUDA_TRY(cudaStreamBeginCapture(self->stream, cudaStreamCaptureModeThreadLocal));
    for (int i = 0; i < steps && status == FF_OK; i++)
        status = step(context, error);
    cudaError_t result = cudaStreamEndCapture(self->stream, &graph);
    if (status == FF_OK && result == cudaSuccess)
        result = cudaGraphInstantiate(ready, graph, 0);
    if (graph)
        cudaGraphDestroy(graph);
    return status == FF_OK ? checked(result, error) : status;
}

static void drop_graphs(gpu *self)
{
    for (int g = 0; g < FF_LENGTH(graph_steps); g++) {
        if (self->graphs[g])
            cudaGraphExecDestroy(self->graphs[g]);
        self->graphs[g] = NULL;
    }
}

/* Thrust waits for the stream, so its steps cannot be a graph. */
static ff_status repeat(ff_space *space, int count, ff_step_function *step, void *context, ff_error *error)
{
    gpu *self = space->own;
    if (self->graph_version != space->dry.version)
        drop_graphs(self);
    self->graph_version = space->dry.version;
    for (; space->problem->numerics.reduce == FF_REDUCE_THRUST && count > 0; count--)
        FF_TRY(step(context, error));
    for (int g = 0; g < FF_LENGTH(graph_steps); g++)
        for (; count >= graph_steps[g]; count -= graph_steps[g]) {
            if (!self->graphs[g])
                FF_TRY(capture(self, graph_steps[g], step, context, &self->graphs[g], error));
            CUDA_TRY(cudaGraphLaunch(self->graphs[g], self->stream));
        }
    return checked(cudaGetLastError(), error);
}

static ff_status send_frame(ff_space *space, int slot, ff_job *jobs, int count, ff_error *error)
{
    gpu *self = space->own;
    if (self->last_sent)
        CUDA_TRY(cudaStreamWaitEvent(self->stream, self->last_sent->arrived, 0));
    self->last_sent = &self->slots[slot];
    for (ff_job *job = jobs; job < jobs + count; job++) {
        job->out = self->frame;
        run_job(space, &space->stage, job);
    }
    CUDA_TRY(cudaEventRecord(self->frame_made, self->stream));
    CUDA_TRY(cudaStreamWaitEvent(self->copy_stream, self->frame_made, 0));
    CUDA_TRY(cudaMemcpyAsync(self->last_sent->frame.values, self->frame,
                             (size_t)space->frame_doubles * sizeof(double), cudaMemcpyDeviceToHost,
                             self->copy_stream));
    CUDA_TRY(cudaEventRecord(self->last_sent->arrived, self->copy_stream));
    return checked(cudaGetLastError(), error);
}

static ff_status await_frame(ff_space *space, int slot, const double **frame, ff_error *error)
{
    gpu *self = space->own;
    *frame = self->slots[slot].frame.values;
    CUDA_TRY(cudaSetDevice(self->device)); /* this may be another thread */
    return checked(cudaEventSynchronize(self->slots[slot].arrived), error);
}

static ff_status make_message(ff_space *space, ff_halo_buffer *halo, ff_error *error)
{
    gpu *self = space->own;
    size_t doubles = (size_t)halo->count * (size_t)halo->states + 1;
    if (!self->packed)
        CUDA_TRY(cudaEventCreateWithFlags(&self->packed, cudaEventDisableTiming));
    self->pinned_messages = !exchange_reaches_gpu();
    if (self->pinned_messages)
        return checked(cudaMallocHost((void **)&halo->message, doubles * sizeof(double)), error);
    return FF_SPACE_ARRAY(space, halo->message, doubles, NULL, error);
}

/* A failure here, or in the wait, is found when the stage ends. */
static void copy_halo(ff_space *space, const ff_stage *stage, const ff_halo_buffer *halo)
{
    gpu *self = space->own;
    cuda_copy_halo(stage, halo, self->stream);
    if (!halo->incoming)
        cudaEventRecord(self->packed, self->stream);
}

static void await_halo(ff_space *space)
{
    cudaEventSynchronize(((gpu *)space->own)->packed);
}

static void close_gpu(ff_space *space)
{
    gpu *self = space->own;
    if (!self)
        return;
    cudaDeviceSynchronize();
    tiling_destroy(&self->tiling);
    drop_graphs(self);
    for (int slot = 0; self->slots && slot < space->frame_slots; slot++) {
        staging_destroy(&self->slots[slot].frame);
        if (self->slots[slot].arrived)
            cudaEventDestroy(self->slots[slot].arrived);
    }
    if (self->pinned_messages) {
        cudaFreeHost(space->outgoing.message);
        cudaFreeHost(space->incoming.message);
    }
    if (self->packed)
        cudaEventDestroy(self->packed);
    if (self->frame_made)
        cudaEventDestroy(self->frame_made);
    if (self->copy_stream)
        cudaStreamDestroy(self->copy_stream);
    if (self->stream) {
        ff_context_set_stream(space->context, NULL);
        cudaStreamDestroy(self->stream);
    }
    free(self->slots);
    free(self);
}

const ff_backend backend_cuda = {
    .name = "cuda",
    .open = open_gpu,
    .build = build,
    .stage = run_stage,
    .slopes = run_slopes,
    .job = run_job,
    .implicit = run_implicit,
    .linear = run_linear,
    .end_step = end_step,
    .repeat = repeat,
    .send_frame = send_frame,
    .await_frame = await_frame,
    .make_message = make_message,
    .copy_halo = copy_halo,
    .await_halo = await_halo,
    .pin = pin,
    .unpin = unpin,
    .close = close_gpu,
};
