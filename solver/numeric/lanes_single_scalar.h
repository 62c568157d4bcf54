/* `real` as one float: the GPU and the reference. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "reduce/portable.h"

typedef float floats, loose_floats;
typedef double wide;
typedef bool mask;
typedef uint32_t real_bits;

#define FF_LANE(x, which) ((void)(which), (x))
#define floats_of_wide(x) ((float)(x))
#define wide_of_floats(x) ((double)(x))
#define wide_lane FF_LANE
#define wide_load(from) (*(from))
#define wide_store(to, x) (*(to) = (x))
#define wide_gather(array, index) ((array)[*(index)])

enum { LANES = 1 };

FF_INLINE floats floats_max(floats a, floats b)
{
    return a > b ? a : b;
}

FF_INLINE floats floats_min(floats a, floats b)
{
    return FF_ON_DEVICE(ff_smaller_float(a, b), a < b ? a : b);
}

FF_INLINE floats floats_multiply_add(floats a, floats b, floats c)
{
    return fmaf(a, b, c);
}

FF_INLINE floats floats_sqrt(floats x)
{
    return sqrtf(x);
}

FF_INLINE floats floats_quick_sqrt(floats x)
{
    return FF_ON_DEVICE(ff_normal_sqrt(x), sqrtf(x));
}

FF_INLINE floats floats_inverse(floats x)
{
    return FF_ON_DEVICE(ff_normal_inverse(x), 1 / x);
}

FF_INLINE floats floats_abs(floats x)
{
    return fabsf(x);
}

FF_INLINE bool lanes_any(mask condition)
{
    return condition;
}

FF_INLINE wide wide_choose(mask condition, wide a, wide b)
{
    return condition ? a : b;
}

FF_INLINE wide wide_abs(wide x)
{
    return fabs(x);
}

#include "solver/numeric/single.h"

FF_INLINE real load_low_bits(const uint16_t *from)
{
    return *from & 1 ? 1.0f : 0.0f;
}

/* Of pairs that lie in the place of doubles. */
FF_INLINE void load_halves(const double *from, real *first, real *second)
{
    uint64_t both;
    memcpy(&both, __builtin_assume_aligned(from, sizeof both), sizeof both);
    *first = real_of((uint32_t)both);
    *second = real_of((uint32_t)(both >> 32));
}

#include "solver/numeric/records_scalar.h"
