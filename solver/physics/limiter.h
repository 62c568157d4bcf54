/* Slope limiters. Each gives a fraction of the slope for a face that the slope would move `reach` away from
 * the cell's value, where the neighbours leave `room` in that direction. Neither is negative.
 * A fraction stays a pair, so that the lesser of two costs no division. */
#pragma once

#include "solver/numeric/real.h"
#include "solver/physics/declaration.h"

typedef struct {
    real above, below;
} fraction;

/* Turns 0 / 0 into 1, and keeps a product of two such terms from underflowing. */
#define LIMITER_FLOOR IN_PRECISION(1e-150, TINY_SQUARED)

/* Barth and Jespersen 1989, AIAA 89-0366. */
FF_INLINE fraction limiter_barth_jespersen(real room, real reach)
{
    fraction allowed = {room + LIMITER_FLOOR, reach + LIMITER_FLOOR};
    return allowed;
}

/* Venkatakrishnan 1993, AIAA 93-0880. Variations whose square is below `threshold` pass unlimited. */
FF_INLINE fraction limiter_venkatakrishnan(real room, real reach, real threshold)
{
    real common = multiply_add(room, room + reach, threshold);
    fraction allowed = {multiply_add(room, reach, common), multiply_add(2, square(reach), common)};
    return allowed;
}

/* The part of a slope that may stay, from 0 to 1. `scale` is the square of the value's natural size. */
FF_INLINE real limit_slope(const ff_numerics *numerics, real room_up, real reach_up, real room_down,
                           real reach_down, real scale)
{
    fraction up, down;
    if (numerics->limiter != FF_LIMITER_VENKATAKRISHNAN) {
        up = limiter_barth_jespersen(room_up, reach_up);
        down = limiter_barth_jespersen(room_down, reach_down);
    } else {
        real threshold = multiply_add(square(to_real(numerics->smoothing)), scale, LIMITER_FLOOR);
        up = limiter_venkatakrishnan(room_up, reach_up, threshold);
        down = limiter_venkatakrishnan(room_down, reach_down, threshold);
    }
    if (SINGLE) /* whose range would not hold the products */
        return quick_min(up.above * inverse(up.below), quick_min(down.above * inverse(down.below), 1.0));
    mask up_binds = up.above * down.below < down.above * up.below;
    return real_min(choose(up_binds, up.above, down.above) * inverse(choose(up_binds, up.below, down.below)),
                    1.0);
}

/* A vector is limited as a whole, so that no result depends on how the mesh is turned. It is judged along its
 * bend, the sum of the neighbours' differences from it, which at a jump or a peak points across that. */
typedef struct {
    vec bend;
    real whole;           /* the sum of the differences' squares */
    real along;           /* the same of their products with the bend */
    real least, greatest; /* of those products */
} vector_spread;

FF_INLINE vector_spread spread_begin(void)
{
    real zero = to_real(0.0);
    vector_spread spread = {vec_zero(), zero, zero, zero, zero};
    return spread;
}

FF_INLINE void spread_add(vector_spread *spread, vec difference)
{
    FOR_EACH (a, AXES)
        spread->bend.at[a] = spread->bend.at[a] + difference.at[a];
    spread->whole = spread->whole + dot(difference, difference);
}

/* For each difference again, once all are added. */
FF_INLINE void spread_bound(vector_spread *spread, vec difference)
{
    real product = dot(difference, spread->bend);
    spread->along = multiply_add(product, product, spread->along);
    spread->least = quick_min(product, spread->least);
    spread->greatest = quick_max(product, spread->greatest);
}

/* Of the vector's product with the bend, from those of its components. */
FF_INLINE vec spread_gradient(const vector_spread *spread, const vec *gradient)
{
    vec sum = times(spread->bend.at[0], gradient[0]);
    FOR_EACH (a, AXES - 1)
        sum = plus_times(sum, spread->bend.at[a + 1], gradient[a + 1]);
    return sum;
}

/* The cut counts by the share of the differences that lies along the bend: wholly in one dimension, and
 * little where one component peaks while another slopes. It fades where the bend is too slight to have a
 * direction.
 */
FF_INLINE real limit_vector(const ff_numerics *numerics, const vector_spread *spread, real reach_up,
                            real reach_down, real scale)
{
    real bent = dot(spread->bend, spread->bend);
    real cut =
        1 - limit_slope(numerics, spread->greatest, reach_up, -spread->least, reach_down, scale * bent);
    real share = spread->along *
                 inverse(multiply_add(spread->whole, quick_max(bent, 0.1 * spread->whole), LIMITER_FLOOR));
    return 1 - cut * real_min(share, 1.0);
}
