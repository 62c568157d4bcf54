/* `real` as a vector of floats: the widest that the compiler's options allow. */
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "reduce/portable.h"

#if defined(__AVX512F__)
#define FF_FLOATS_HEADER "solver/numeric/floats_avx512.h"
enum { LANES = 16 };
#elif defined(__AVX2__)
#define FF_FLOATS_HEADER "solver/numeric/floats_avx2.h"
enum { LANES = 8 };
#else
#define FF_FLOATS_HEADER "solver/numeric/floats_portable.h"
enum { LANES = 4 };
#endif

typedef float floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t mask __attribute__((vector_size(sizeof(floats))));
typedef mask integers;
typedef uint32_t real_bits __attribute__((vector_size(sizeof(floats))));
typedef float loose_floats __attribute__((vector_size(sizeof(floats)), aligned(sizeof(float))));
typedef double doubles __attribute__((vector_size(sizeof(floats))));
typedef int64_t double_bits __attribute__((vector_size(sizeof(floats))));
typedef double loose_doubles __attribute__((vector_size(sizeof(floats)), aligned(sizeof(double))));

#define FF_WIDE_OPERATOR(sign)                                                                               \
    friend inline __attribute__((always_inline)) wide operator sign(wide a, wide b)                          \
    {                                                                                                        \
        return {a.low sign b.low, a.high sign b.high};                                                       \
    }

/* A compiler would keep one vector of twice the width in memory. */
struct wide {
    doubles low, high;

    wide() = default;
    wide(doubles first, doubles second) : low(first), high(second)
    {
    }
    wide(double x) : low(x - doubles{}), high(low)
    {
    }
    FF_WIDE_OPERATOR(+)
    FF_WIDE_OPERATOR(-)
    FF_WIDE_OPERATOR(*)
};

#define FF_LANE(x, which) (x)[which]

/* Records move four floats at a time. */
#define RECORD_PITCH(count) (((count) + 3) & ~3)
#include "solver/numeric/records_vector.h"

#include FF_FLOATS_HEADER

#define floats_quick_sqrt floats_sqrt
#define floats_inverse(x) (1 / (x))

FF_INLINE floats floats_abs(floats x)
{
    return (floats)((mask)x & INT32_MAX);
}

FF_INLINE wide wide_choose(mask condition, wide a, wide b)
{
    wide picks = wide_of_floats(condition ? floats{} + 1 : floats{});
    return {picks.low > 0 ? a.low : b.low, picks.high > 0 ? a.high : b.high};
}

FF_INLINE wide wide_abs(wide x)
{
    return {(doubles)((double_bits)x.low & INT64_MAX), (doubles)((double_bits)x.high & INT64_MAX)};
}

FF_INLINE wide wide_load(const double *from)
{
    return {*(const loose_doubles *)from, *(const loose_doubles *)(from + LANES / 2)};
}

FF_INLINE void wide_store(double *to, wide x)
{
    *(loose_doubles *)to = x.low;
    *(loose_doubles *)(to + LANES / 2) = x.high;
}

FF_INLINE double wide_lane(wide x, int which)
{
    return (which < LANES / 2 ? x.low : x.high)[which % (LANES / 2)];
}

FF_INLINE wide wide_gather(const double *array, const int32_t *index)
{
    doubles low = {}, high = {};
    FF_UNROLL
    for (int i = 0; i < LANES / 2; i++)
        low[i] = array[index[i]], high[i] = array[index[i + LANES / 2]];
    return {low, high};
}

#include "solver/numeric/single.h"

FF_INLINE real load_low_bits(const uint16_t *from)
{
    return __builtin_convertvector(integers_of_entries(from) & 1, floats);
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
