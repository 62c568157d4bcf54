/* Jobs, with a thread for each item. */
#pragma once

#include "solver/kernels/jobs.h"

static __global__ void job_kernel(const __grid_constant__ ff_stage stage, const __grid_constant__ ff_job job)
{
    int64_t item = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (item < job.count)
        job_item(&stage, &job, (int32_t)item);
}

static void launch_job(const ff_stage *stage, const ff_job *job, void *stream)
{
    job_kernel<<<(job->count + 255) / 256, 256, 0, (cudaStream_t)stream>>>(*stage, *job);
}
