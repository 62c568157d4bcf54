/* What solver/numeric/lanes_single_vector.h needs of sixteen floats. */
#pragma once

#include <immintrin.h>

FF_INLINE floats floats_max(floats a, floats b)
{
    return _mm512_max_ps(a, b);
}

FF_INLINE floats floats_min(floats a, floats b)
{
    return _mm512_min_ps(a, b);
}

FF_INLINE floats floats_multiply_add(floats a, floats b, floats c)
{
    return _mm512_fmadd_ps(a, b, c);
}

FF_INLINE floats floats_sqrt(floats x)
{
    return _mm512_sqrt_ps(x);
}

FF_INLINE floats join_halves(__m256 low, __m256 high)
{
    return _mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
}

FF_INLINE floats floats_of_wide(wide x)
{
    return join_halves(_mm512_cvtpd_ps(x.low), _mm512_cvtpd_ps(x.high));
}

FF_INLINE wide wide_of_floats(floats x)
{
    return {_mm512_cvtps_pd(_mm512_castps512_ps256(x)), _mm512_cvtps_pd(_mm512_extractf32x8_ps(x, 1))};
}

FF_INLINE bool lanes_any(mask condition)
{
    return _mm512_movepi32_mask((__m512i)condition) != 0;
}

FF_INLINE integers integers_of_entries(const uint16_t *from)
{
    return (integers)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)from));
}

FF_INLINE void split_pairs(const double *from, floats *first, floats *second)
{
    const integers even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    floats low = _mm512_loadu_ps(from), high = _mm512_loadu_ps(from + LANES / 2);
    *first = _mm512_permutex2var_ps(low, (__m512i)even, high);
    *second = _mm512_permutex2var_ps(low, (__m512i)(even + 1), high);
}

/* Four by four, in each quarter of the vectors. */
FF_INLINE void transpose(const floats in[4], floats out[4])
{
    floats low = _mm512_unpacklo_ps(in[0], in[1]), next_low = _mm512_unpacklo_ps(in[2], in[3]);
    floats high = _mm512_unpackhi_ps(in[0], in[1]), next_high = _mm512_unpackhi_ps(in[2], in[3]);
    out[0] = _mm512_shuffle_ps(low, next_low, 0x44);
    out[1] = _mm512_shuffle_ps(low, next_low, 0xee);
    out[2] = _mm512_shuffle_ps(high, next_high, 0x44);
    out[3] = _mm512_shuffle_ps(high, next_high, 0xee);
}

FF_INLINE void load_quads(const float *const record[LANES], int k, floats rows[4])
{
    floats quads[4];
    FF_UNROLL
    for (int i = 0; i < 4; i++)
        quads[i] = join_halves(_mm256_loadu2_m128(record[i + 4] + k, record[i] + k),
                               _mm256_loadu2_m128(record[i + 12] + k, record[i + 8] + k));
    transpose(quads, rows);
}

FF_INLINE void store_quads(float *to, int pitch, const floats rows[4])
{
    floats quads[4];
    transpose(rows, quads);
    FF_UNROLL
    for (int i = 0; i < 4; i++) {
        _mm256_storeu2_m128(to + (i + 4) * pitch, to + i * pitch, _mm512_castps512_ps256(quads[i]));
        _mm256_storeu2_m128(to + (i + 12) * pitch, to + (i + 8) * pitch, _mm512_extractf32x8_ps(quads[i], 1));
    }
}
