/* Integer reductions over a warp. All 32 lanes call them, and each gets the result. */
#pragma once

#include <stdint.h>

#include "reduce/portable.h"

#define FF_DEVICE static __device__ __forceinline__
#define FF_ALL_LANES 0xffffffffu

/* Blocks are one-dimensional. */
FF_DEVICE int ff_lane()
{
    return threadIdx.x % 32;
}

FF_DEVICE int32_t ff_shuffled_sum(int32_t value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(FF_ALL_LANES, value, distance);
    return value;
}

FF_DEVICE int32_t ff_shuffled_min(int32_t value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value = min(value, __shfl_xor_sync(FF_ALL_LANES, value, distance));
    return value;
}

FF_DEVICE int32_t ff_warp_sum(int32_t value)
{
    return FF_IF_WARP_REDUCES(__reduce_add_sync(FF_ALL_LANES, value), ff_shuffled_sum(value));
}

FF_DEVICE int32_t ff_warp_max(int32_t value)
{
    return FF_IF_WARP_REDUCES(__reduce_max_sync(FF_ALL_LANES, value), ~ff_shuffled_min(~value));
}

FF_DEVICE int32_t ff_warp_min(int32_t value)
{
    return FF_IF_WARP_REDUCES(__reduce_min_sync(FF_ALL_LANES, value), ff_shuffled_min(value));
}
