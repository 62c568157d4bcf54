/* Ends a step on the device: gathers the global sums into a record, and lets the controller plan the next
 * step. */
#include "solver/backends/cuda/end_step.h"

#include "reduce/argmin.cuh"
#include "solver/backends/cuda/chain.cuh"
#include "solver/backends/cuda/shape.h"

enum { THREADS = 512, MANY_PARTS = 16 * THREADS };

/* A part is a warp's cells, or a group of those. This is the thread's share of the parts from `first` up to
 * `end`. */
FF_DEVICE ff_least least_of_own_parts(const ff_least *stable, int first, int end)
{
    ff_least least = ff_least_none();
#pragma unroll 8
    for (int part = first + threadIdx.x; part < end; part += THREADS)
        least = ff_least_of(least, stable[part]);
    return least;
}

/* One block would take as long over a large mesh's parts as a stage takes over a tenth of them. */
static __global__ void __launch_bounds__(THREADS) group_kernel(const ff_reductions reductions)
{
    chain_wait();
    int share = (reductions.warps - 1) / FF_STABLE_GROUPS + 1, first = blockIdx.x * share;
    ff_least least = ff_least_in_block(
        least_of_own_parts(reductions.warp_stable, first, min(first + share, reductions.warps)));
    if (threadIdx.x == 0)
        reductions.stable[blockIdx.x] = least;
}

/* A thread for each table and stage, where controller_plan would take them in turn. */
FF_DEVICE void read_tables(const ff_time_series &tables, const ff_schedule &schedule,
                           const double *stage_time)
{
    for (int i = threadIdx.x; i < schedule.stages * tables.count; i += THREADS) {
        ff_time_series one = {1, tables.start + i % tables.count, tables.time, tables.value};
        time_series_at(&one, stage_time[i / tables.count], schedule.series_values + i);
    }
}

/* Nothing else runs meanwhile, so what counts is how many loads wait for each other. The thread that decides
 * works on a copy of the controller, and on a schedule without its `tables`. */
static __global__ void __launch_bounds__(THREADS)
    close_kernel(const __grid_constant__ ff_step_end step_end, ff_time_series tables, bool decide)
{
    static __shared__ ff_controller controller;
    static __shared__ uint64_t fault;
    chain_wait();
    int recorded = step_end.controller->recorded;
    if (threadIdx.x < sizeof controller / sizeof(int64_t))
        ((int64_t *)&controller)[threadIdx.x] = ((const int64_t *)step_end.controller)[threadIdx.x];
    if (threadIdx.x == 32)
        fault = *step_end.reductions.fault;
    ff_least stable = least_of_own_parts(step_end.reductions.warp_stable, 0, step_end.reductions.warps);
    ff_record *record = record_at(&step_end, step_end.records, recorded);
    int words = (FF_STEP_SUMS + step_end.monitor_sum_count) * FF_EXACT_WORDS;
    for (int word = THREADS - 1 - threadIdx.x; word < words; word += THREADS)
        record_take_word(&step_end, record, word / FF_EXACT_WORDS, word % FF_EXACT_WORDS, FF_CUDA_REPLICAS);
    for (int i = threadIdx.x; i < step_end.monitor_least_count; i += THREADS)
        record_leasts(&step_end, record)[i] = step_end.monitor_leasts[i];
    stable = ff_least_in_block(stable); /* its barrier also completes the record's sums */
    bool plans = threadIdx.x == 0 && decide && !controller.now.halted;
    if (threadIdx.x == 0) {
        *step_end.reductions.fault = 0;
        record->stable = stable;
        record->fault = fault;
    }
    if (plans) {
        controller_end_step(&controller, &step_end.schedule, record);
        *step_end.controller = controller;
    }
    if (tables.count > 0 && __syncthreads_or(plans))
        read_tables(tables, step_end.schedule, controller.stage_time);
}

void cuda_close_step(const ff_step_end *step_end, bool decide, void *stream, bool chained)
{
    ff_step_end without_tables = *step_end;
    without_tables.schedule.series.count = 0;
    if (step_end->reductions.warps >= MANY_PARTS) {
        chain_launch(group_kernel, FF_STABLE_GROUPS, THREADS, 0, stream, chained, step_end->reductions);
        without_tables.reductions.warp_stable = step_end->reductions.stable;
        without_tables.reductions.warps = FF_STABLE_GROUPS;
    }
    chain_launch(close_kernel, 1, THREADS, 0, stream, chained, without_tables, step_end->schedule.series,
                 decide);
}

int cuda_kernels_load(bool *can_chain)
{
    cudaFuncAttributes attributes = {};
    cudaError_t result = cudaFuncGetAttributes(&attributes, close_kernel);
    *can_chain = attributes.ptxVersion >= 90 && CUDART_VERSION >= 12030; /* which graphs can record */
    return result;
}
