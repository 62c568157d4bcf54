/* What solver/numeric/lanes_single_vector.h needs of eight floats. */
#pragma once

#include <immintrin.h>

FF_INLINE floats floats_max(floats a, floats b)
{
    return _mm256_max_ps(a, b);
}

FF_INLINE floats floats_min(floats a, floats b)
{
    return _mm256_min_ps(a, b);
}

FF_INLINE floats floats_multiply_add(floats a, floats b, floats c)
{
    return _mm256_fmadd_ps(a, b, c);
}

FF_INLINE floats floats_sqrt(floats x)
{
    return _mm256_sqrt_ps(x);
}

FF_INLINE floats floats_of_wide(wide x)
{
    return _mm256_set_m128(_mm256_cvtpd_ps(x.high), _mm256_cvtpd_ps(x.low));
}

FF_INLINE wide wide_of_floats(floats x)
{
    return {_mm256_cvtps_pd(_mm256_castps256_ps128(x)), _mm256_cvtps_pd(_mm256_extractf128_ps(x, 1))};
}

FF_INLINE bool lanes_any(mask condition)
{
    return _mm256_movemask_ps((floats)condition) != 0;
}

FF_INLINE integers integers_of_entries(const uint16_t *from)
{
    return (integers)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)from));
}

FF_INLINE void split_pairs(const double *from, floats *first, floats *second)
{
    floats low = (floats)_mm256_loadu2_m128d(from + 4, from),
           high = (floats)_mm256_loadu2_m128d(from + 6, from + 2);
    *first = _mm256_shuffle_ps(low, high, 0x88);
    *second = _mm256_shuffle_ps(low, high, 0xdd);
}

/* Four by four, in each half of the vectors. */
FF_INLINE void transpose(const floats in[4], floats out[4])
{
    floats low = _mm256_unpacklo_ps(in[0], in[1]), next_low = _mm256_unpacklo_ps(in[2], in[3]);
    floats high = _mm256_unpackhi_ps(in[0], in[1]), next_high = _mm256_unpackhi_ps(in[2], in[3]);
    out[0] = _mm256_shuffle_ps(low, next_low, 0x44);
    out[1] = _mm256_shuffle_ps(low, next_low, 0xee);
    out[2] = _mm256_shuffle_ps(high, next_high, 0x44);
    out[3] = _mm256_shuffle_ps(high, next_high, 0xee);
}

FF_INLINE void load_quads(const float *const record[LANES], int k, floats rows[4])
{
    floats quads[4];
    FF_UNROLL
    for (int i = 0; i < 4; i++)
        quads[i] = _mm256_loadu2_m128(record[i + 4] + k, record[i] + k);
    transpose(quads, rows);
}

FF_INLINE void store_quads(float *to, int pitch, const floats rows[4])
{
    floats quads[4];
    transpose(rows, quads);
    FF_UNROLL
    for (int i = 0; i < 4; i++)
        _mm256_storeu2_m128(to + (i + 4) * pitch, to + i * pitch, quads[i]);
}
