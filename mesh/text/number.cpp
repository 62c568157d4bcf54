/* Decimal numbers, through the one standard library that is quick, exact and the same in every locale. */
#include <charconv>
#include <cmath>
#include <cstring>

#include "mesh/text/text.h"

namespace
{
const char *skip_spaces(const char *c)
{
    return c + strspn(c, " \t\n\v\f\r");
}

template <typename Number> const char *scan(const char *start, Number *value)
{
    const char *first = start + (*start == '-' || *start == '+'), *last = first;
    if (!text_is_digit(first[*first == '.']))
        return nullptr;
    while (*last > ' ' && *last != ',')
        last++;
    const std::from_chars_result read = std::from_chars(start + (*start == '+'), last, *value);
    return read.ec == std::errc() ? read.ptr : nullptr;
}

const char *add_digits(const char *at, uint64_t *number)
{
    for (; text_is_digit(*at); at++)
        *number = 10 * *number + (uint64_t)(*at - '0');
    return at;
}

/* Up to 2^53 and 10^22 are exact in a double, so their product or quotient is rounded correctly (Clinger
 * 1990). That covers most coordinates. Gives NULL for all else. */
const char *scan_short(const char *start, double *value)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    uint64_t digits = 0, exponent = 0;
    const char *first = start + (*start == '-'), *point = add_digits(first, &digits);
    const char *end = *point == '.' ? add_digits(point + 1, &digits) : point;
    if (point == first || end - first > 19 || digits > uint64_t(1) << 53)
        return nullptr;
    int64_t power = end == point ? 0 : point + 1 - end;
    if (*end == 'e' || *end == 'E') {
        const char *sign = end + 1, *figures = sign + (*sign == '-' || *sign == '+');
        end = add_digits(figures, &exponent);
        if (end == figures || end - figures > 3)
            return nullptr;
        power += *sign == '-' ? -(int64_t)exponent : (int64_t)exponent;
    }
    if (power < -22 || power > 22)
        return nullptr;
    double size = power < 0 ? (double)digits / powers[-power] : (double)digits * powers[power];
    *value = *start == '-' ? -size : size;
    return end;
}

template <typename Number> bool is_whole_string(const char *string, Number *value)
{
    const char *end = scan(skip_spaces(string), value);
    return end && !*skip_spaces(end);
}
} // namespace

const char *text_scan_number(const char *start, double *value)
{
    const char *end = scan_short(start, value);
    return end ? end : scan(start, value);
}

const char *text_scan_integer(const char *start, int64_t *value)
{
    return scan(start, value);
}

bool text_to_number(const char *string, double *value)
{
    return is_whole_string(string, value);
}

bool text_to_integer(const char *string, int64_t *value)
{
    return is_whole_string(string, value);
}

ff_number_text number_text(double value)
{
    ff_number_text number = {};
    bool is_plain = value == 0 || (std::fabs(value) >= 1e-4 && std::fabs(value) < 1e15);
    std::to_chars(number.text, number.text + sizeof number.text - 1, std::isnan(value) ? NAN : value,
                  is_plain ? std::chars_format::fixed : std::chars_format::scientific);
    return number;
}
