/* A sum of doubles without rounding, whose additions therefore commute.
 *
 * Word i counts units of 2^(26 i - 1074), which covers every finite double. A term adds less than 2^26 to a
 * word, so 2^36 terms need no carry. All zero is 0, and accumulators merge by adding word by word: MPI_SUM
 * and atomic additions both work. */
#ifndef FF_REDUCE_EXACT_H
#define FF_REDUCE_EXACT_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "reduce/portable.h"

enum {
    FF_DIGIT_BITS = 26, /* a double spans three digits, and 32 digits sum within an int32_t */
    FF_DIGIT_MASK = (1 << FF_DIGIT_BITS) - 1,
    FF_EXACT_DIGITS = 81,
    FF_EXACT_NAN = FF_EXACT_DIGITS, /* the last three words count the terms that are not finite */
    FF_EXACT_PLUS_INFINITY,
    FF_EXACT_MINUS_INFINITY,
    FF_EXACT_WORDS,
};

typedef struct {
    int64_t word[FF_EXACT_WORDS];
} ff_exact;

/* What one term adds to the three words from `first`. */
typedef struct {
    int32_t first, low, middle, high;
} ff_exact_term;

FF_INLINE ff_exact_term ff_exact_split(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t exponent = (uint32_t)(bits >> 52) & 0x7ff;
    uint64_t mantissa = bits & ((UINT64_C(1) << 52) - 1);
    int32_t sign = bits >> 63 ? -1 : 1;
    if (exponent == 0x7ff) {
        ff_exact_term counts = {FF_EXACT_NAN, mantissa != 0, !mantissa && sign > 0, !mantissa && sign < 0};
        return counts;
    }
    uint32_t normal = exponent != 0, position = exponent - normal;
    uint32_t first = position / FF_DIGIT_BITS, shift = position - first * FF_DIGIT_BITS;
    mantissa |= (uint64_t)normal << 52;
    uint64_t upper = mantissa >> (FF_DIGIT_BITS - shift);
    ff_exact_term term = {(int32_t)first, sign * (int32_t)(((uint32_t)mantissa << shift) & FF_DIGIT_MASK),
                          sign * (int32_t)(upper & FF_DIGIT_MASK), sign * (int32_t)(upper >> FF_DIGIT_BITS)};
    return term;
}

FF_INLINE void ff_exact_add(ff_exact *sum, double value)
{
    ff_exact_term term = ff_exact_split(value);
    sum->word[term.first] += term.low;
    sum->word[term.first + 1] += term.middle;
    sum->word[term.first + 2] += term.high;
}

FF_INLINE void ff_exact_merge(ff_exact *into, const ff_exact *from)
{
    for (int i = 0; i < FF_EXACT_WORDS; i++)
        into->word[i] += from->word[i];
}

/* A finite sum with its carries done. Two more digits take what the top word carries. */
typedef struct {
    uint32_t digit[FF_EXACT_DIGITS + 2];
    int top; /* the highest digit that is not 0, or -1 */
} ff_exact_magnitude;

/* Fills in the digits of sign * sum. False if that is negative. */
FF_INLINE bool ff_exact_carry(const ff_exact *sum, int sign, ff_exact_magnitude *magnitude)
{
    int64_t carry = 0;
    magnitude->top = -1;
    for (int i = 0; i < FF_LENGTH(magnitude->digit); i++) {
        carry += i < FF_EXACT_DIGITS ? sign * sum->word[i] : 0;
        magnitude->digit[i] = (uint32_t)(carry & FF_DIGIT_MASK);
        magnitude->top = magnitude->digit[i] ? i : magnitude->top;
        carry >>= FF_DIGIT_BITS;
    }
    return carry == 0;
}

/* The bits from `lowest` up, then a bit worth a half, then one that says whether anything lies below. */
FF_INLINE uint64_t ff_exact_leading_bits(const ff_exact_magnitude *magnitude, int lowest)
{
    uint64_t bits = 0;
    for (int i = 0; i <= magnitude->top; i++) {
        uint64_t digit = magnitude->digit[i];
        int shift = FF_DIGIT_BITS * i - lowest + 2;
        if (shift >= 0)
            bits |= digit << shift;
        else if (shift > -FF_DIGIT_BITS)
            bits |= digit >> -shift | ((digit & ((UINT64_C(1) << -shift) - 1)) != 0);
        else
            bits |= digit != 0;
    }
    return bits;
}

/* The nearest number, ties to even, of `precision` bits that is a multiple of 2^least_exponent. */
FF_INLINE double ff_exact_round_to(const ff_exact *sum, int precision, int least_exponent)
{
    bool above = sum->word[FF_EXACT_PLUS_INFINITY] != 0, below = sum->word[FF_EXACT_MINUS_INFINITY] != 0;
    if (sum->word[FF_EXACT_NAN] || (above && below))
        return (double)NAN;
    if (above || below)
        return above ? (double)INFINITY : -(double)INFINITY;

    ff_exact_magnitude magnitude;
    int sign = 1;
    while (!ff_exact_carry(sum, sign, &magnitude))
        sign = -1;
    if (magnitude.top < 0)
        return 0;
    int length = FF_DIGIT_BITS * magnitude.top + ilogb((double)magnitude.digit[magnitude.top]) + 1;
    int lowest = length - precision > least_exponent + 1074 ? length - precision : least_exponent + 1074;
    uint64_t bits = ff_exact_leading_bits(&magnitude, lowest);
    uint64_t mantissa = (bits + 1 + (bits >> 2 & 1)) >> 2;
    return sign * ldexp((double)mantissa, lowest - 1074);
}

FF_INLINE double ff_exact_round(const ff_exact *sum)
{
    return ff_exact_round_to(sum, 53, -1074);
}

FF_INLINE float ff_exact_round_float(const ff_exact *sum)
{
    return (float)ff_exact_round_to(sum, 24, -149);
}

#endif
