#include "solver/backends/cuda/even_rows.h"

enum { THREADS = 256 };

static __global__ void varying_kernel(const double *rows, int64_t stride, int32_t *varies)
{
    const double *row = rows + blockIdx.y * stride;
    int64_t cell = (int64_t)blockIdx.x * THREADS + threadIdx.x;
    if (__syncthreads_or(cell < stride && __double_as_longlong(row[cell]) != __double_as_longlong(row[0])) &&
        threadIdx.x == 0)
        varies[blockIdx.y] = 1;
}

void cuda_find_varying(const double *rows, int count, int64_t stride, int32_t *varies, void *stream)
{
    dim3 blocks((unsigned)((stride + THREADS - 1) / THREADS), (unsigned)count);
    if (stride > 0 && count > 0)
        varying_kernel<<<blocks, THREADS, 0, (cudaStream_t)stream>>>(rows, stride, varies);
}
