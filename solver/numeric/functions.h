/* Functions whose last bit differs between C libraries and CUDA, built here from exact operations. */
#pragma once

#include "solver/numeric/real.h"

enum { FRACTION_BITS = IN_PRECISION(52, 23), EXPONENT_BIAS = IN_PRECISION(1023, 127) };

/* The greatest power of two that is not above |x|, or 0 if x is 0 or subnormal. */
FF_INLINE real leading_power(real x)
{
    return real_of(bits_of(x) & IN_PRECISION(UINT64_C(0x7ff), 0xffu) << FRACTION_BITS);
}

/* x^(-1/3) for a normal x > 0, to two units in the last place. */
FF_INLINE real inverse_cube_root(real x)
{
    /* A third of the bits, by the series 1/4 + 1/16 + ..., gives a guess within 4%. */
    real_bits third = (bits_of(x) >> 2) + (bits_of(x) >> 4);
    third += third >> 4;
    third += third >> 8;
    third += third >> 16;
    real y = real_of(IN_PRECISION(UINT64_C(0x553ef00000000000), 0x54a22300u) - third);
    FOR_EACH (round, IN_PRECISION(4, 3))
        y = y + y * (1 - x * y * square(y)) * (1.0 / 3); /* Newton */
    return y;
}

/* Adding this drops a number's fraction, and leaves its whole part in the lowest bits. */
#define ROUNDER IN_PRECISION(0x1.8p52, 0x1.8p23)

/* The first has so few bits that its product with an exponent is exact. */
#define LN_2_HEAD IN_PRECISION(0x1.62e42fep-1, 0x1.62ep-1)
#define LN_2_TAIL IN_PRECISION(0x1.f473de6af278fp-30, 0x1.0bfbe8p-15)

/* e^x to two units in the last place. An x beyond -700 or 700, or 80 in single precision, counts as that. */
FF_INLINE real exponential(real x)
{
    const double most = IN_PRECISION(700.0, 80.0);
    x = real_min(real_max(x, -most), most);
    real shifted = x * (1 / (LN_2_HEAD + LN_2_TAIL)) + ROUNDER, doublings = shifted - ROUNDER;
    real rest = (x - doublings * LN_2_HEAD) - doublings * LN_2_TAIL, series = to_real(0.0);
    enum { DEGREE = IN_PRECISION(13, 7) };
    double per_factorial = 1 / IN_PRECISION(6227020800.0, 5040.0);
    FOR_EACH (k, DEGREE - 1) { /* Taylor's, down to the second power */
        series = per_factorial + rest * series;
        per_factorial *= DEGREE - k;
    }
    return (1 + (rest + square(rest) * series)) *
           real_of((bits_of(shifted) + (int)EXPONENT_BIAS) << (int)FRACTION_BITS);
}

/* ln x for a normal x > 0, to two units in the last place. */
FF_INLINE real logarithm(real x)
{
    real_bits exponent = bits_of(x * 1.4142135623730951) >> (int)FRACTION_BITS;
    real doublings = real_of(exponent | bits_of(to_real(ROUNDER))) - (ROUNDER + (int)EXPONENT_BIAS);
    real near_one = x * real_of((2 * EXPONENT_BIAS - exponent) << (int)FRACTION_BITS);
    real s = (near_one - 1) / (near_one + 1), series = to_real(0.0);
    enum { TERMS = IN_PRECISION(10, 4) };
    FOR_EACH (k, TERMS) /* of 2 artanh s */
        series = square(s) * (2.0 / (2 * (TERMS - k) + 1) + series);
    return doublings * LN_2_HEAD + (2 * s + (s * series + doublings * LN_2_TAIL));
}

/* For a normal base above 0. */
FF_INLINE real power(real base, double exponent)
{
    return exponential(exponent * logarithm(base));
}

/* tanh x for an x that is not negative, to two units in the last place of 1. */
FF_INLINE real hyperbolic_tangent(real x)
{
    return 1 - 2 / (exponential(2 * x) + 1);
}

FF_INLINE void cosine_and_sine(real degrees, real *cosine, real *sine)
{
    real quarters = (degrees / 90 + ROUNDER) - ROUNDER;
    real x = (degrees - 90 * quarters) * (3.14159265358979323846 / 180);
    real c = to_real(1.0), s = to_real(1.0);
    FOR_EACH (k, 9) {
        c = 1 - square(x) * c * (1.0 / ((18 - 2 * k) * (17 - 2 * k)));
        s = 1 - square(x) * s * (1.0 / ((19 - 2 * k) * (18 - 2 * k)));
    }
    s = s * x;
    real turn = quarters - 4 * ((quarters / 4 + ROUNDER) - ROUNDER); /* -2 to 2 */
    *cosine = choose(turn == 0, c, choose(real_abs(turn) == 2, -c, -turn * s));
    *sine = choose(turn == 0, s, choose(real_abs(turn) == 2, -s, turn * c));
}
