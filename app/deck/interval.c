/* Rounding to the nearest keeps the order of numbers. So an operation that is rounded correctly, done on the
 * ends of intervals, bounds its own rounded results. Only the mathematics library needs a margin. */
#include "app/deck/interval.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const ff_interval unknown = {NAN, NAN};

/* Relative, and thousands of times the error of any such library. */
static const double library_error = 1e-12;

ff_interval interval_of(double one, double other)
{
    return isfinite(one) && isfinite(other) ? (ff_interval){fmin(one, other), fmax(one, other)} : unknown;
}

static ff_interval hull(ff_interval a, ff_interval b)
{
    return isnan(a.low) || isnan(b.low) ? unknown : (ff_interval){fmin(a.low, b.low), fmax(a.high, b.high)};
}

/* What is not negative stays so, for the root of a sum of squares. */
static ff_interval widened(ff_interval a)
{
    double low = a.low - library_error * fabs(a.low) - DBL_MIN;
    return interval_of(a.low >= 0 ? fmax(low, 0) : low, a.high + library_error * fabs(a.high) + DBL_MIN);
}

static bool is_true(ff_interval a)
{
    return a.low > 0 || a.high < 0;
}

static bool is_false(ff_interval a)
{
    return a.low == 0 && a.high == 0;
}

static ff_interval truth(bool surely, bool never)
{
    return (ff_interval){surely, !never};
}

static ff_interval magnitude(ff_interval a)
{
    return a.low < 0 && a.high > 0 ? (ff_interval){0, fmax(-a.low, a.high)}
                                   : interval_of(fabs(a.low), fabs(a.high));
}

static ff_interval power(ff_interval base, ff_interval exponent)
{
    if (isnan(base.low) || isnan(exponent.low))
        return unknown;
    bool is_whole = exponent.low == exponent.high && exponent.low == floor(exponent.low);
    if (is_whole && fmod(exponent.low, 2) == 0)
        base = magnitude(base);
    if ((base.low < 0 && !is_whole) || (!is_true(base) && exponent.low <= 0))
        return unknown;
    return widened(hull(interval_of(pow(base.low, exponent.low), pow(base.high, exponent.low)),
                        interval_of(pow(base.low, exponent.high), pow(base.high, exponent.high))));
}

ff_interval interval_operate(char symbol, ff_interval a, ff_interval b)
{
    switch (symbol) {
    case '+':
        return interval_of(a.low + b.low, a.high + b.high);
    case '-':
        return interval_of(a.low - b.high, a.high - b.low);
    case '*':
        return hull(interval_of(a.low * b.low, a.low * b.high), interval_of(a.high * b.low, a.high * b.high));
    case '/':
        return is_true(b) ? hull(interval_of(a.low / b.low, a.low / b.high),
                                 interval_of(a.high / b.low, a.high / b.high))
                          : unknown;
    case '^':
        return power(a, b);
    case '<':
        return truth(a.high < b.low, a.low >= b.high);
    case 'l':
        return truth(a.high <= b.low, a.low > b.high);
    case '=':
        return truth(a.low == b.high && a.high == b.low, a.high < b.low || b.high < a.low);
    case '&':
        return truth(is_true(a) && is_true(b), is_false(a) || is_false(b));
    default:
        return truth(is_true(a) || is_true(b), is_false(a) && is_false(b));
    }
}

ff_interval interval_choose(ff_interval condition, ff_interval yes, ff_interval no)
{
    return isnan(condition.low)  ? unknown
           : is_true(condition)  ? yes
           : is_false(condition) ? no
                                 : hull(yes, no);
}

static bool meets_phase(ff_interval angle, double phase)
{
    double margin = library_error * (1 + fmax(-angle.low, angle.high));
    return floor((angle.high + margin - phase) / (2 * M_PI)) * (2 * M_PI) >= angle.low - margin - phase;
}

/* Between a crest and a trough, the sine and the cosine are monotonic. */
static ff_interval wave(double (*function)(double), double crest, ff_interval angle)
{
    if (isnan(angle.low))
        return unknown;
    ff_interval ends = widened(interval_of(function(angle.low), function(angle.high)));
    return (ff_interval){meets_phase(angle, crest + M_PI) ? -1 : fmax(ends.low, -1),
                         meets_phase(angle, crest) ? 1 : fmin(ends.high, 1)};
}

static bool is_among(const ff_function *function, const char *names)
{
    size_t length = strlen(function->name);
    for (const char *found = names; (found = strstr(found, function->name)); found++)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

/* The monotonic functions are defined on one interval, so one that fails inside another fails at an end. */
static ff_interval call_with_one(const ff_function *function, ff_interval a)
{
    if (is_among(function, " sin cos "))
        return wave(function->of_one, is_among(function, " sin ") ? M_PI_2 : 0, a);
    if (is_among(function, " abs cosh "))
        a = magnitude(a);
    double at_low = function->of_one(a.low), at_high = function->of_one(a.high);
    if (is_among(function, " abs sqrt floor ceil sign "))
        return interval_of(at_low, at_high);
    bool has_no_pole = is_among(function, " tan ") && a.high - a.low < 1 && !(at_low > 0 && at_high < 0);
    if (has_no_pole ||
        is_among(function, " exp log log10 asin acos atan sinh cosh tanh asinh acosh atanh erf erfc "))
        return widened(interval_of(at_low, at_high));
    return unknown;
}

/* Off its cut along the negative x, the angle of a box is greatest and least at corners. */
static ff_interval angle_of(ff_interval y, ff_interval x)
{
    if (!is_true(y) && x.low <= 0)
        return widened((ff_interval){-M_PI, M_PI});
    return widened(hull(interval_of(atan2(y.low, x.low), atan2(y.low, x.high)),
                        interval_of(atan2(y.high, x.low), atan2(y.high, x.high))));
}

ff_interval interval_call(const ff_function *function, const ff_interval arguments[3])
{
    ff_interval a = arguments[0], b = arguments[1];
    if (function->of_one)
        return call_with_one(function, a);
    if (is_among(function, " if "))
        return interval_choose(a, b, arguments[2]);
    if (isnan(a.low) || isnan(b.low))
        return unknown;
    if (is_among(function, " min max "))
        return interval_of(function->of_many((const double[]){a.low, b.low}, 2),
                           function->of_many((const double[]){a.high, b.high}, 2));
    if (is_among(function, " mod ")) {
        ff_interval ratio = interval_operate('/', a, b);
        return interval_operate('-', a,
                                interval_operate('*', b, interval_of(floor(ratio.low), floor(ratio.high))));
    }
    return is_among(function, " atan2 ") ? angle_of(a, b) : unknown;
}
