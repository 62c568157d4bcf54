/* Decimal numbers. Nearly all in a mesh take an exact integer path; strtod_l has the rest. */
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "mesh/text/text.h"

enum { MOST_EXACT_DIGITS = 19, MOST_EXACT_POWER = 27 };

static uint64_t power_of_five(int exponent)
{
    static const uint64_t powers[] = {1,     5,      25,      125,     625,      3125,      15625,
                                      78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125};
    int half = exponent / 2;
    return powers[half] * powers[half] * powers[exponent % 2];
}

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* digits / 10^places. The quotient has at least 63 bits and its last records any remainder, so the one
 * rounding, to double, is the right one. */
static double divide_exactly(uint64_t digits, int places)
{
    uint64_t divisor = power_of_five(places);
    int digits_shift = __builtin_clzll(digits), divisor_shift = __builtin_clzll(divisor);
    __uint128_t dividend = (__uint128_t)(digits << digits_shift) << 63;
    divisor <<= divisor_shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (__uint128_t)quotient * divisor != dividend;
    return (double)quotient * power_of_two(divisor_shift - digits_shift - 63 - places);
}

static double convert_slowly(const char *start)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NAN;
    double value = strtod_l(start, NULL, plain);
    freelocale(plain);
    return value;
}

/* Appends digits to a number, which wraps if `significant` passes MOST_EXACT_DIGITS. */
static const char *scan_digits(const char *c, uint64_t *digits, int64_t *significant)
{
    uint64_t sum = *digits;
    while (*significant == 0 && *c == '0')
        c++;
    const char *first = c;
    for (; text_is_digit(*c); c++)
        sum = 10 * sum + (uint64_t)(*c - '0');
    *significant += c - first;
    *digits = sum;
    return c;
}

const char *text_scan_integer(const char *start, int64_t *value)
{
    const char *first = start + (*start == '-' || *start == '+');
    uint64_t digits = 0;
    int64_t significant = 0;
    const char *end = scan_digits(first, &digits, &significant);
    if (end == first || significant > MOST_EXACT_DIGITS || digits > INT64_MAX)
        return NULL;
    *value = *start == '-' ? -(int64_t)digits : (int64_t)digits;
    return end;
}

const char *text_scan_number(const char *start, double *value)
{
    const char *first = start + (*start == '-' || *start == '+');
    if (!text_is_digit(first[*first == '.']))
        return NULL;
    uint64_t digits = 0;
    int64_t significant = 0, places = 0, exponent = 0;
    const char *end = scan_digits(first, &digits, &significant);
    if (*end == '.') {
        const char *fraction = end + 1;
        end = scan_digits(fraction, &digits, &significant);
        places = end - fraction;
    }
    const char *after = *end == 'e' || *end == 'E' ? text_scan_integer(end + 1, &exponent) : NULL;
    end = after ? after : end;

    double size = 0;
    if (significant > MOST_EXACT_DIGITS || exponent > places || exponent < places - MOST_EXACT_POWER)
        size = significant ? convert_slowly(first) : 0;
    else if (digits)
        size = divide_exactly(digits, (int)(places - exponent));
    *value = *start == '-' ? -size : size;
    return isfinite(size) ? end : NULL;
}

static const char *skip_spaces(const char *c)
{
    while (text_is_space(*c))
        c++;
    return c;
}

bool text_to_number(const char *string, double *value)
{
    const char *end = text_scan_number(skip_spaces(string), value);
    return end && !*skip_spaces(end);
}

bool text_to_integer(const char *string, int64_t *value)
{
    const char *end = text_scan_integer(skip_spaces(string), value);
    return end && !*skip_spaces(end);
}
