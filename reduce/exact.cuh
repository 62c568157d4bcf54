/* Exact sums inside a kernel. */
#pragma once

#include "reduce/exact.h"
#include "reduce/warp.cuh"

FF_DEVICE void ff_exact_add_word(ff_exact *target, uint32_t word, int64_t amount)
{
    if (amount != 0)
        atomicAdd((unsigned long long *)&target->word[word], (unsigned long long)amount);
}

FF_DEVICE void ff_exact_add_digits(ff_exact *target, int first, int32_t low, int32_t middle, int32_t high)
{
    int lane = ff_lane();
    low = ff_warp_sum(low), middle = ff_warp_sum(middle), high = ff_warp_sum(high);
    ff_exact_add_word(target, first + lane, lane == 0 ? low : lane == 1 ? middle : lane == 2 ? high : 0);
}

/* For any values: one round for each factor of 2^26 that they fall in. */
FF_DEVICE void ff_exact_add_rounds(ff_exact *target, double value)
{
    ff_exact_term term = ff_exact_split(value);
    int waiting = value != 0 ? term.first : FF_EXACT_WORDS;
    for (int first; (first = ff_warp_min(waiting)) < FF_EXACT_WORDS;) {
        bool mine = waiting == first;
        ff_exact_add_digits(target, first, mine ? term.low : 0, mine ? term.middle : 0, mine ? term.high : 0);
        waiting = mine ? FF_EXACT_WORDS : waiting;
    }
}

/* Rounds the value to whole units of that word, returns their number and leaves the rest. */
FF_DEVICE int32_t ff_exact_take_digit(double *value, int word)
{
    double rounder = __hiloint2double((FF_DIGIT_BITS * word + 1) << 20 | 1 << 19, 0);
    double rounded = *value + rounder;
    *value -= rounded - rounder;
    return __double2loint(rounded);
}

/* All 32 lanes call this with the same target; idle ones pass 0. Each round takes the three digits from the
 * largest value's first, in three atomic additions. Atomics on one address queue up, so a large grid should
 * spread its blocks over a few dozen targets and merge them afterwards. */
FF_DEVICE void ff_exact_add_warp(ff_exact *target, double value)
{
    do {
        uint32_t exponent = (uint32_t)ff_warp_max(__double2hiint(value) & 0x7ff00000) >> 20;
        if (__builtin_expect(exponent > 1900, false))
            return ff_exact_add_rounds(target, value);
        /* The values are below 2^(exponent - 1022), and so below 2^25 of the highest word's units. */
        int first = exponent / FF_DIGIT_BITS;
        int32_t high = ff_exact_take_digit(&value, first + 2),
                middle = ff_exact_take_digit(&value, first + 1);
        ff_exact_add_digits(target, first, ff_exact_take_digit(&value, first), middle, high);
    } while (__any_sync(FF_ALL_LANES, value != 0));
}
