/* The numbers that physics computes on. The build gives each kernel file its lanes (FF_LANES_HEADER) and its
 * dimension (FF_DIMENSION), so one source serves the GPU, every vector width and the reference.
 *
 * A `real` has + - * /, real_sqrt() and real_abs(), all correctly rounded everywhere. Comparing two gives a
 * `mask`; masks combine with & and |. Where scalar code would branch, physics picks with choose(), and may
 * skip work that no lane needs with any().
 *
 * inverse(x) and quick_sqrt(x) have the bits of 1 / x and real_sqrt(x), and are faster on a GPU, but only for
 * magnitudes from 1e-290 to 1e290; quick_sqrt also takes +0.
 *
 * quick_max(a, b) and quick_min(a, b) are one instruction on a GPU's floats, where real_max() and real_min()
 * are two. But b must be no NaN, and no result may depend on the sign of a zero that they return.
 *
 * multiply_add(a, b, c) is a * b + c, which in single precision is rounded only once.
 *
 * With FF_SINGLE a real is a float. What lasts from step to step is a double all the same, and a kernel holds
 * it as a `wide`, which has + - * / and the wide_ functions. In double precision the two are one type. */
#pragma once

#include <float.h>

#include FF_LANES_HEADER

#ifdef FF_SINGLE
#define IN_PRECISION(as_double, as_single) (as_single)
#else
#define IN_PRECISION(as_double, as_single) (as_double)
typedef real wide;
#define narrow(x) (x)
#define widen(x) (x)
#define real_index(x) (x)
#define index_in(x, which) ((int32_t)lane(x, which))
#define multiply_add(a, b, c) ((a) * (b) + (c))
#define quick_max real_max
#define quick_min real_min
#define to_wide to_real
#define wide_abs real_abs
#define wide_choose lanes_choose
#define wide_gather gather
#define wide_lane lane
#define wide_load load
#define wide_store store
#endif

enum { SINGLE = IN_PRECISION(0, 1) };

#define REAL_MAX IN_PRECISION(DBL_MAX, FLT_MAX)
#define REAL_MIN IN_PRECISION(DBL_MIN, 1e-30) /* so that most quotients by it stay finite */

/* Keep a divisor off zero. The first may be squared. */
#define TINY IN_PRECISION(1e-100, 1e-15)
#define TINY_SQUARED IN_PRECISION(1e-200, 1e-30)

#define choose(condition, a, b) lanes_choose(condition, to_real(a), to_real(b))
#define real_max(a, b) lanes_max(to_real(a), to_real(b))
#define real_min(a, b) lanes_min(to_real(a), to_real(b))
#define any(condition) lanes_any(condition)
#define unless(condition) ((condition) == 0)
#define NOWHERE (to_real(0.0) > to_real(1.0))

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `index`
#define FOR_EACH(index, count)                                                                               \
    FF_UNROLL                                                                                                \
    for (int index = 0; index < (count); index++)
// NOLINTEND(bugprone-macro-parentheses)

enum { AXES = FF_DIMENSION };

typedef struct {
    real at[AXES];
} vec;

FF_INLINE real square(real x)
{
    return x * x;
}

FF_INLINE real ramp(real x)
{
    return quick_min(real_max(x, 0.0), 1.0);
}

FF_INLINE mask is_finite(real x)
{
    return real_abs(x) <= REAL_MAX;
}

/* Of a small whole number. */
FF_INLINE int whole_in(real x, int which)
{
    return (int)IN_PRECISION(lane(x, which), FF_LANE(x.lanes, which));
}

FF_INLINE vec vec_zero(void)
{
    vec v;
    FOR_EACH (a, AXES)
        v.at[a] = to_real(0.0);
    return v;
}

FF_INLINE vec vec_from(const real *components)
{
    vec v;
    FOR_EACH (a, AXES)
        v.at[a] = components[a];
    return v;
}

/* From rows that are interleaved in groups. */
FF_INLINE vec vec_load_floats(const float *rows)
{
    vec v;
    FOR_EACH (a, AXES)
        v.at[a] = load_floats(rows + a * GROUP);
    return v;
}

FF_INLINE void vec_put(vec v, real *components)
{
    FOR_EACH (a, AXES)
        components[a] = v.at[a];
}

FF_INLINE real dot(vec u, vec v)
{
    real sum = u.at[0] * v.at[0];
    FOR_EACH (a, AXES - 1)
        sum = multiply_add(u.at[a + 1], v.at[a + 1], sum);
    return sum;
}

FF_INLINE vec times(real factor, vec v)
{
    FOR_EACH (a, AXES)
        v.at[a] = factor * v.at[a];
    return v;
}

FF_INLINE vec minus(vec u, vec v)
{
    FOR_EACH (a, AXES)
        u.at[a] = u.at[a] - v.at[a];
    return u;
}

/* u + factor * v */
FF_INLINE vec plus_times(vec u, real factor, vec v)
{
    FOR_EACH (a, AXES)
        u.at[a] = multiply_add(factor, v.at[a], u.at[a]);
    return u;
}

FF_INLINE vec midway(vec u, vec v)
{
    FOR_EACH (a, AXES)
        u.at[a] = 0.5 * (u.at[a] + v.at[a]);
    return u;
}

FF_INLINE vec choose_vec(mask condition, vec u, vec v)
{
    FOR_EACH (a, AXES)
        u.at[a] = choose(condition, u.at[a], v.at[a]);
    return u;
}

/* v without its part along the unit vector n */
FF_INLINE vec tangential(vec v, vec n)
{
    return plus_times(v, -dot(v, n), n);
}
