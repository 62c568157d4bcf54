/* What all vector widths share. A width's header defines the types and its own operations, then includes
 * this. */
#pragma once

#include <string.h>

typedef double scalar;
typedef uint64_t real_bits __attribute__((vector_size(sizeof(real))));

/* Spreads a double over the lanes and leaves a vector as it is. Subtracting 0 keeps the sign of a zero. */
#define to_real(x) ((x) - (real){0})

/* Records move two doubles at a time. */
#define RECORD_PITCH(doubles) (((doubles) + 1) & ~1)
#include "solver/numeric/records_vector.h"

FF_INLINE real_bits bits_of(real x)
{
    return (real_bits)x;
}

FF_INLINE real real_of(real_bits bits)
{
    return (real)bits;
}

FF_INLINE real inverse(real x)
{
    return 1 / x;
}

FF_INLINE real quick_sqrt(real x)
{
    return real_sqrt(x);
}

FF_INLINE real real_abs(real x)
{
    return real_of(bits_of(x) & (UINT64_MAX >> 1));
}

FF_INLINE double lane(real x, int which)
{
    return x[which];
}

typedef double loose_real __attribute__((vector_size(sizeof(real)), aligned(sizeof(double))));

FF_INLINE real load(const double *from)
{
    return *(const loose_real *)from;
}

FF_INLINE void store(double *to, real x)
{
    *(loose_real *)to = x;
}

FF_INLINE void store_floats(float *to, real x)
{
    typedef float floats __attribute__((vector_size(sizeof(real) / 2), aligned(sizeof(float))));
    *(floats *)to = __builtin_convertvector(x, floats);
}

FF_INLINE real gather(const double *array, const int32_t *index)
{
    real x = {0};
    FF_UNROLL
    for (int i = 0; i < LANES; i++)
        x[i] = array[index[i]];
    return x;
}

FF_INLINE void records_load(const double *table, int pitch, const int32_t *index, int count, real *out)
{
    const double *record[LANES];
    FF_UNROLL
    for (int i = 0; i < LANES; i++)
        record[i] = table + (size_t)(uint32_t)index[i] * (size_t)pitch;
    FF_UNROLL
    for (int k = 0; k < count; k += 2) {
        real spare;
        load_pairs(record, k, &out[k], k + 1 < count ? &out[k + 1] : &spare);
    }
}

FF_INLINE void records_store(double *table, int pitch, int first, int count, const real *in)
{
    FF_UNROLL
    for (int k = 0; k < count; k += 2)
        store_pairs(table + (size_t)first * (size_t)pitch + k, pitch, in[k], in[k + 1 < count ? k + 1 : k]);
}
