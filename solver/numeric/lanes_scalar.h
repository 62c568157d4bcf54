/* `real` as one double: the GPU, the reference and set-up code. solver/numeric/real.h lists the operations.
 */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "reduce/portable.h"

enum { LANES = 1 };
typedef double scalar;
typedef double real;
typedef bool mask;
typedef uint64_t real_bits;

#define to_real(x) ((double)(x))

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

#include "solver/numeric/records_scalar.h"
