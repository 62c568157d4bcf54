/* `real` in single precision. A width's header defines `floats`, `wide` and their operations, then includes
 * this.
 *
 * It is C++ for one reason: C would carry out 0.5 * x, or gravity * x, in double. Here a double is rounded
 * where it meets a real, on every back end alike, and a real never turns into a double unasked. */
#pragma once

#include <type_traits>

#define FF_MEMBER inline __attribute__((always_inline)) FF_HOST_AND_DEVICE

#define FF_REAL_OPERATOR(result, sign)                                                                       \
    friend FF_MEMBER result operator sign(real a, real b)                                                    \
    {                                                                                                        \
        return a.lanes sign b.lanes;                                                                         \
    }

typedef float scalar;

struct real {
    floats lanes;

    real() = default;
    FF_MEMBER real(floats x) : lanes(x)
    {
    }
    /* Subtracting 0 spreads it over the lanes, and keeps the sign of a zero. */
    template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
    FF_MEMBER real(T x) : lanes((float)x - floats{})
    {
    }
    explicit FF_MEMBER operator floats() const
    {
        return lanes;
    }

    FF_MEMBER real operator-() const
    {
        return -lanes;
    }
    FF_REAL_OPERATOR(real, +)
    FF_REAL_OPERATOR(real, -)
    FF_REAL_OPERATOR(real, *)
    FF_REAL_OPERATOR(real, /)
    FF_REAL_OPERATOR(mask, <)
    FF_REAL_OPERATOR(mask, <=)
    FF_REAL_OPERATOR(mask, >)
    FF_REAL_OPERATOR(mask, >=)
    FF_REAL_OPERATOR(mask, ==)
    FF_REAL_OPERATOR(mask, !=)
};

#define to_real(x) real(x)

FF_INLINE real lanes_choose(mask condition, real a, real b)
{
    return condition ? a.lanes : b.lanes;
}

FF_INLINE real lanes_max(real a, real b)
{
    return floats_max(a.lanes, b.lanes);
}

FF_INLINE real lanes_min(real a, real b)
{
    return floats_min(a.lanes, b.lanes);
}

FF_INLINE real quick_max(real a, real b)
{
    return FF_ON_DEVICE(fmaxf(a.lanes, b.lanes), floats_max(a.lanes, b.lanes));
}

FF_INLINE real quick_min(real a, real b)
{
    return FF_ON_DEVICE(fminf(a.lanes, b.lanes), floats_min(a.lanes, b.lanes));
}

FF_INLINE real multiply_add(real a, real b, real c)
{
    return floats_multiply_add(a.lanes, b.lanes, c.lanes);
}

FF_INLINE real real_sqrt(real x)
{
    return floats_sqrt(x.lanes);
}

/* Floats may well leave the range in which a GPU needs no branch for these two. So all back ends keep to it.
 */
FF_INLINE real quick_sqrt(real x)
{
    return floats_quick_sqrt(lanes_min(lanes_max(x, 0x1p-100), 0x1p125).lanes);
}

FF_INLINE real inverse(real x)
{
    return floats_inverse(lanes_min(x, 0x1p125).lanes);
}

FF_INLINE real_bits bits_of(real x)
{
    real_bits bits;
    memcpy(&bits, &x.lanes, sizeof bits);
    return bits;
}

FF_INLINE real real_of(real_bits bits)
{
    floats x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

FF_INLINE real real_abs(real x)
{
    return floats_abs(x.lanes);
}

FF_INLINE double lane(real x, int which)
{
    return FF_LANE(x.lanes, which);
}

FF_INLINE real narrow(wide x)
{
    return floats_of_wide(x);
}

FF_INLINE wide widen(real x)
{
    return wide_of_floats(x.lanes);
}

#define to_wide(x) wide(x)

FF_INLINE real load(const double *from)
{
    return narrow(wide_load(from));
}

FF_INLINE real load(const float *from)
{
    return *(const loose_floats *)from;
}

FF_INLINE real load_floats(const float *from)
{
    return load(from);
}

FF_INLINE void store(double *to, real x)
{
    wide_store(to, widen(x));
}

FF_INLINE real gather(const double *array, const int32_t *index)
{
    return narrow(wide_gather(array, index));
}

/* A float could not count the cells of a large mesh, so an index is carried as its bits. */
FF_INLINE real real_index(wide x)
{
    real_bits bits = {};
    FF_UNROLL
    for (int i = 0; i < LANES; i++)
        FF_LANE(bits, i) = (uint32_t)(int32_t)wide_lane(x, i);
    return real_of(bits);
}

FF_INLINE int32_t index_in(real x, int which)
{
    return (int32_t)FF_LANE(bits_of(x), which);
}
