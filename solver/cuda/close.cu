/* Ends a step on the device: gathers the tallies into a record, and lets the clock plan the next step. */
#include "solver/cuda/close.h"

#include "reduce/argmin.cuh"

enum { THREADS = 1024 };

static __global__ void __launch_bounds__(THREADS)
    close_kernel(const __grid_constant__ ff_closing closing, bool decide)
{
    ff_record *record = record_at(&closing, closing.records, closing.clock->recorded);
    ff_least stable = ff_least_none();
    for (int part = threadIdx.x; part < closing.tallies.parts; part += THREADS)
        stable = ff_least_of(stable, closing.tallies.stable[part]);
    int words = (FF_TALLY_COUNT + closing.monitor_sum_count) * FF_EXACT_WORDS;
    for (int word = THREADS - 1 - threadIdx.x; word < words; word += THREADS)
        record_take_word(&closing, record, word / FF_EXACT_WORDS, word % FF_EXACT_WORDS);
    stable = ff_least_in_block(stable); /* its barrier also completes the record's sums */
    if (threadIdx.x != 0)
        return;
    record_take_rest(&closing, record, stable);
    if (decide && !closing.clock->tick.halted)
        clock_close(closing.clock, &closing.schedule, record);
}

void cuda_close_step(const ff_closing *closing, bool decide, void *stream)
{
    close_kernel<<<1, THREADS, 0, (cudaStream_t)stream>>>(*closing, decide);
}

int cuda_kernels_load(void)
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, close_kernel);
}
