/* What solver/numeric/lanes_single_vector.h needs of four floats, in the compiler's own vector operations. */
#pragma once

FF_INLINE floats floats_max(floats a, floats b)
{
    return a > b ? a : b;
}

FF_INLINE floats floats_min(floats a, floats b)
{
    return a < b ? a : b;
}

FF_INLINE floats floats_multiply_add(floats a, floats b, floats c)
{
    return floats{fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]),
                  fmaf(a[3], b[3], c[3])};
}

FF_INLINE floats floats_sqrt(floats x)
{
    return floats{sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}

/* Without the volatile, GCC 12 takes this and the next for each other's inverse, and drops the rounding. */
FF_INLINE floats floats_of_wide(wide x)
{
    volatile floats rounded = {(float)x.low[0], (float)x.low[1], (float)x.high[0], (float)x.high[1]};
    return rounded;
}

FF_INLINE wide wide_of_floats(floats x)
{
    return {doubles{x[0], x[1]}, doubles{x[2], x[3]}};
}

FF_INLINE bool lanes_any(mask condition)
{
    return (condition[0] | condition[1] | condition[2] | condition[3]) != 0;
}

FF_INLINE integers integers_of_entries(const uint16_t *from)
{
    return integers{from[0], from[1], from[2], from[3]};
}

FF_INLINE void split_pairs(const double *from, floats *first, floats *second)
{
    float pairs[LANES][2];
    memcpy(pairs, from, sizeof pairs);
    *first = floats{pairs[0][0], pairs[1][0], pairs[2][0], pairs[3][0]};
    *second = floats{pairs[0][1], pairs[1][1], pairs[2][1], pairs[3][1]};
}

FF_INLINE void load_quads(const float *const record[LANES], int k, floats rows[4])
{
    FF_UNROLL
    for (int j = 0; j < 4; j++)
        rows[j] = floats{record[0][k + j], record[1][k + j], record[2][k + j], record[3][k + j]};
}

FF_INLINE void store_quads(float *to, int pitch, const floats rows[4])
{
    FF_UNROLL
    for (int i = 0; i < LANES; i++)
        *(loose_floats *)(to + i * pitch) = floats{rows[0][i], rows[1][i], rows[2][i], rows[3][i]};
}
