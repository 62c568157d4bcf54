/* What the files of the cuda back end share. */
#ifndef FF_REDUCE_CUDA_CUDA_CUH
#define FF_REDUCE_CUDA_CUDA_CUH

#include <cuda_runtime.h>

#include "reduce/context.h"
#include "reduce/warp.cuh"

namespace faceflux
{

constexpr int block_size = 256;
constexpr int staging_bits = 12, staging_batch = 1 << staging_bits;

extern const ff_sort_calls cuda_sort;

ff_status fold_segments(ff_context *context, const ff_layout *layout, ff_terms terms, ff_output out);
ff_status fold_dense(ff_context *context, ff_dense dense, ff_output out);
ff_status add_segments_exactly(ff_context *context, const ff_layout *layout, ff_terms terms,
                               ff_exact_goal goal);
ff_status add_dense_exactly(ff_context *context, ff_dense dense, ff_exact_goal goal);
ff_status round_sums(ff_context *context, int64_t count, const int32_t *target, ff_exact_goal goal);
ff_status argmin(ff_context *context, ff_search search, ff_least *least);
ff_status add_atomically(ff_context *context, const ff_loose_sum *sum);

/* Writes the term of every entry, in the caller's order. */
ff_status write_terms(ff_context *context, int32_t n, ff_terms terms, double *written);

ff_status checked(ff_context *context, cudaError_t result);

inline cudaStream_t stream_of(const ff_context *context)
{
    return static_cast<cudaStream_t>(context->stream);
}

template <class... Parameters, class... Arguments>
ff_status launch(ff_context *context, void (*kernel)(Parameters...), int64_t blocks, int threads,
                 Arguments... arguments)
{
    cudaLaunchConfig_t shape = {dim3((unsigned)blocks), dim3(threads), 0, stream_of(context), nullptr, 0};
    return checked(context, cudaLaunchKernelEx(&shape, kernel, arguments...));
}

/* At least `count` threads. */
template <class Kernel, class... Arguments>
ff_status launch_threads(ff_context *context, Kernel kernel, int64_t count, Arguments... arguments)
{
    return launch(context, kernel, ff_divide_up(count, block_size), block_size, arguments...);
}

FF_DEVICE int64_t thread_index()
{
    return (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

/* The lanes of tree.h, on half a warp. `term(i)` is the run's i-th term. The first lane gets the sum. */
template <class Term> FF_DEVICE double fold_lanes(int count, Term term)
{
    static_assert(FF_LANES == 16);
    unsigned lanes = 0xffffu << (threadIdx.x & 16);
    double sum = FF_NOTHING;
#pragma unroll 4
    for (int i = threadIdx.x % FF_LANES; i < count; i += FF_LANES)
        sum += term(i);
    for (int half = FF_LANES / 2; half > 0; half /= 2)
        sum += __shfl_down_sync(lanes, sum, half, FF_LANES);
    __syncwarp(lanes); /* callers store the sum over one of the terms */
    return sum;
}

/* Shared memory with a gap after every 16 doubles, so that strides of 2, 4, 8, ... hit different banks. */
template <int size> struct padded_doubles {
    double slot[size + size / 16];

    __device__ double &operator[](unsigned i)
    {
        return slot[i + i / 16];
    }
};

} // namespace faceflux

#endif
