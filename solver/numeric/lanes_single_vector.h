/* `real` as eight floats with AVX2, and as four on any other processor. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "reduce/portable.h"

#ifdef __AVX2__
#include <immintrin.h>
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

typedef float floats __attribute__((vector_size(LANES * sizeof(float))));
typedef double wide __attribute__((vector_size(LANES * sizeof(double))));
typedef int32_t mask __attribute__((vector_size(sizeof(floats))));
typedef mask integers;
typedef uint32_t real_bits __attribute__((vector_size(sizeof(floats))));
typedef int64_t wide_bits __attribute__((vector_size(sizeof(wide))));
typedef float loose_floats __attribute__((vector_size(sizeof(floats)), aligned(sizeof(float))));
typedef double loose_wide __attribute__((vector_size(sizeof(wide)), aligned(sizeof(double))));

#define FF_LANE(x, which) (x)[which]
#define FF_CONVERT(x, type) __builtin_convertvector(x, type)

/* Records move four floats at a time. */
#define RECORD_PITCH(count) (((count) + 3) & ~3)
#include "solver/numeric/records_vector.h"

#define floats_quick_sqrt floats_sqrt
#define floats_inverse(x) (1 / (x))

FF_INLINE floats floats_abs(floats x)
{
    return (floats)((mask)x & INT32_MAX);
}

FF_INLINE wide wide_choose(mask condition, wide a, wide b)
{
    wide_bits picks = FF_CONVERT(condition, wide_bits);
    return (wide)((picks & (wide_bits)a) | (~picks & (wide_bits)b));
}

FF_INLINE wide wide_abs(wide x)
{
    return (wide)((wide_bits)x & INT64_MAX);
}

#ifdef __AVX2__
#include "solver/numeric/floats_avx2.h"
#else
#include "solver/numeric/floats_portable.h"
#endif
#include "solver/numeric/single.h"

FF_INLINE real load_low_bits(const uint16_t *from)
{
    return FF_CONVERT(integers_of_entries(from) & 1, floats);
}

/* Of pairs that lie in the place of doubles. */
FF_INLINE void load_halves(const double *from, real *first, real *second)
{
    split_pairs(from, &first->lanes, &second->lanes);
}

FF_INLINE void records_load(const float *table, int pitch, const int32_t *index, int count, real *out)
{
    const float *record[LANES];
    FF_UNROLL
    for (int i = 0; i < LANES; i++)
        record[i] = table + (size_t)(uint32_t)index[i] * (size_t)pitch;
    FF_UNROLL
    for (int k = 0; k < count; k += 4) {
        floats rows[4];
        load_quads(record, k, rows);
        FF_UNROLL
        for (int j = 0; j < 4; j++)
            if (k + j < count)
                out[k + j] = rows[j];
    }
}

FF_INLINE void records_store(float *table, int pitch, int first, int count, const real *in)
{
    FF_UNROLL
    for (int k = 0; k < count; k += 4) {
        floats rows[4];
        FF_UNROLL
        for (int j = 0; j < 4; j++)
            rows[j] = in[k + j < count ? k + j : k].lanes;
        store_quads(table + (size_t)first * (size_t)pitch + k, pitch, rows);
    }
}
