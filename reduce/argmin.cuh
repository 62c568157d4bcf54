/* Argmin inside a kernel, in the order of ff_least_of. */
#pragma once

#include "reduce/argmin.h"
#include "reduce/warp.cuh"

/* An integer that sorts as the value does, with every NaN first and both zeros alike. */
FF_DEVICE int64_t ff_least_rank(double value)
{
    int64_t bits = __double_as_longlong(value), magnitude = bits & INT64_MAX;
    return value != value ? INT64_MIN : bits < 0 ? -magnitude : magnitude;
}

FF_DEVICE int32_t ff_least_rank(float value)
{
    int32_t bits = __float_as_int(value), magnitude = bits & INT32_MAX;
    return value != value ? INT32_MIN : bits < 0 ? -magnitude : magnitude;
}

FF_DEVICE bool ff_leads_warp(int32_t rank)
{
    return rank == ff_warp_min(rank);
}

FF_DEVICE bool ff_leads_warp(int64_t rank)
{
    int32_t high = (int32_t)(rank >> 32), low = (int32_t)((uint32_t)rank ^ 0x80000000u);
    bool leads = ff_leads_warp(high);
    return leads & ff_leads_warp(leads ? low : INT32_MAX);
}

/* Whether this lane has the least, of floats or of doubles. All 32 call it. */
template <typename Value> FF_DEVICE bool ff_is_least_in_warp(Value value, int32_t key)
{
    bool leads = ff_leads_warp(ff_least_rank(value));
    return leads & ff_leads_warp(leads ? key : INT32_MAX);
}

/* All 32 lanes call this, and each gets the result. */
FF_DEVICE ff_least ff_least_in_warp(ff_least own)
{
    int winner = __ffs(__ballot_sync(FF_ALL_LANES, ff_is_least_in_warp(own.value, own.key))) - 1;
    return {__shfl_sync(FF_ALL_LANES, own.value, winner), __shfl_sync(FF_ALL_LANES, own.key, winner)};
}

/* All threads of a block of whole warps call this; thread 0 gets the result. A kernel that calls it again
 * needs a __syncthreads() in between. */
FF_DEVICE ff_least ff_least_in_block(ff_least own)
{
    __shared__ ff_least of_warp[32];
    own = ff_least_in_warp(own);
    if (ff_lane() == 0)
        of_warp[threadIdx.x / 32] = own;
    __syncthreads();
    if (threadIdx.x < 32)
        own = ff_least_in_warp(threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : ff_least_none());
    return own;
}
