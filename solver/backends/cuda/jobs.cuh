/* Jobs, with a thread for each item. */
#pragma once

#include "solver/backends/cuda/chain.cuh"
#include "solver/kernels/jobs.h"
#include "solver/kernels/kernels.h"

static __global__ void job_kernel(const __grid_constant__ ff_stage stage, const __grid_constant__ ff_job job)
{
    int64_t item = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (item < job.count)
        job_item(&stage, &job, (int32_t)item);
}

/* These are short and run in every step, so they do not take the registers of all the others. */
static __global__ void tier_kernel(const __grid_constant__ ff_stage stage, const __grid_constant__ ff_job job)
{
    int64_t item = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    chain_wait();
    if (item < job.count && job.kind == FF_JOB_TIERS)
        job_tier(&stage, &job, (int32_t)item);
    else if (item < job.count)
        job_spread_speed(&stage, &job, (int32_t)item);
}

static void launch_job(const ff_stage *stage, const ff_job *job, const ff_launch *launch)
{
    bool sorts = job->kind == FF_JOB_TIERS || job->kind == FF_JOB_SPREAD_SPEED;
    chain_launch(sorts ? tier_kernel : job_kernel, (job->count + 255) / 256, 256, 0, launch->stream,
                 sorts && launch->chained, *stage, *job);
}
