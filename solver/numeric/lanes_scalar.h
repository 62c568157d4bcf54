/* `real` as one double: the GPU, the reference and set-up code. solver/numeric/real.h lists the operations.
 */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "reduce/portable.h"

/* A tile's arrays are stored in groups as wide as a warp, and so are records in the device's memory. */
enum { LANES = 1, GROUP = 32, FAR_GROUP = GROUP };
typedef double real;
typedef bool mask;
typedef uint64_t real_bits;

#define to_real(x) ((double)(x))

/* An odd number of doubles from record to record keeps a warp's accesses in different banks. */
#define RECORD_PITCH(doubles) ((doubles) | 1)
#define FAR_PITCH(doubles) (doubles)

FF_INLINE real lanes_choose(mask condition, real a, real b)
{
    return condition ? a : b;
}

FF_INLINE real lanes_max(real a, real b)
{
    return FF_ON_DEVICE(ff_larger(a, b), a > b ? a : b);
}

FF_INLINE real lanes_min(real a, real b)
{
    return FF_ON_DEVICE(ff_smaller(a, b), a < b ? a : b);
}

FF_INLINE bool lanes_any(mask condition)
{
    return condition;
}

FF_INLINE real real_sqrt(real x)
{
    return sqrt(x);
}

FF_INLINE real_bits bits_of(real x)
{
    real_bits bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

FF_INLINE real real_of(real_bits bits)
{
    real x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* A GPU's own division and square root branch for operands near the ends of the range, which keeps the
 * compiler from overlapping them with anything. These refine the hardware's estimate without a branch, and
 * end with the step that rounds correctly (Markstein 1990, IBM J. Res. Dev. 34). */
FF_INLINE real refined_inverse(real x, real y)
{
    real miss = fma(-x, y, 1.0);
    y = fma(y, fma(miss, miss, miss), y);
    /* The one exception to the theorem: a significand of all ones, whose inverse is odd. */
    real_bits bits = bits_of(x);
    bool all_ones = ((uint32_t)bits & ((uint32_t)(bits >> 32) | 0xfff00000u)) == UINT32_MAX;
    return real_of(bits_of(fma(y, fma(-x, y, 1.0), y)) | all_ones);
}

FF_INLINE real refined_sqrt(real x, real y)
{
    real miss = fma(-x, y * y, 1.0);
    y = fma(y * miss, fma(miss, 0.375, 0.5), y);
    real guess = x * y;
    return fma(fma(-guess, guess, x), 0.5 * y, guess);
}

FF_INLINE real inverse(real x)
{
    return FF_ON_DEVICE(refined_inverse(x, ff_inverse_estimate(x)), 1 / x);
}

FF_INLINE real quick_sqrt(real x)
{
    return FF_ON_DEVICE(refined_sqrt(x, ff_inverse_root_estimate(x)), sqrt(x));
}

FF_INLINE real real_abs(real x)
{
    return fabs(x);
}

FF_INLINE double lane(real x, int which)
{
    (void)which;
    return x;
}

FF_INLINE real load(const double *from)
{
    return *from;
}

FF_INLINE real load_floats(const float *from)
{
    return *from;
}

FF_INLINE real load_low_bits(const uint16_t *from)
{
    return *from & 1 ? 1.0 : 0.0;
}

FF_INLINE void store(double *to, real x)
{
    *to = x;
}

FF_INLINE void store_floats(float *to, real x)
{
    *to = (float)x;
}

FF_INLINE real gather(const double *array, const int32_t *index)
{
    return array[*index];
}

FF_INLINE void records_load(const double *table, int pitch, const int32_t *index, int count, real *out)
{
    FF_UNROLL
    for (int k = 0; k < count; k++)
        out[k] = table[*index * pitch + k];
}

FF_INLINE void records_store(double *table, int pitch, int first, int count, const real *in)
{
    FF_UNROLL
    for (int k = 0; k < count; k++)
        table[first * pitch + k] = in[k];
}

FF_INLINE int64_t far_record(uint32_t index, int count)
{
    return (int64_t)(index / FAR_GROUP) * (count * FAR_GROUP) + index % FAR_GROUP;
}

FF_INLINE void far_records_load(const double *table, const int32_t *index, int count, real *out)
{
    const double *record = table + far_record(*index, count);
    FF_UNROLL
    for (int k = 0; k < count; k++)
        out[k] = record[k * FAR_GROUP];
}

FF_INLINE void far_records_store(double *table, int first, int count, const real *in)
{
    double *record = table + far_record(first, count);
    FF_UNROLL
    for (int k = 0; k < count; k++)
        record[k * FAR_GROUP] = in[k];
}
