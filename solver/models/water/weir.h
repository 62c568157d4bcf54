/* The flow over a crest that lies on a face. */
#pragma once

#include "solver/models/water/cell.h"

/* The crest where it stands, and that of a breach with its share of the face. A breach widens and deepens
 * evenly. */
typedef struct {
    real crest, floor, breached, coefficient;
} weir_crest;

/* `ground` is the least that a crest can be. */
FF_INLINE weir_crest crest_at(const real gate[FF_GATE_VALUES], double time, real ground)
{
    real grown = ramp((time - gate[FF_GATE_BREACH_START]) / (gate[FF_GATE_BREACH_DURATION] + TINY));
    real half = 0.5 * grown * gate[FF_GATE_BREACH_WIDTH], reach = 0.5 * gate[FF_GATE_LENGTH] + TINY;
    real crest = real_max(gate[FF_GATE_CREST], ground), station = gate[FF_GATE_STATION];
    weir_crest weir = {
        crest, real_max(crest + grown * real_min(gate[FF_GATE_BREACH_FLOOR] - crest, 0.0), ground),
        ramp((real_min(station + reach, half) - real_max(station - reach, -half)) / (2 * reach)),
        gate[FF_GATE_COEFFICIENT]};
    return weir;
}

/* C H^1.5 for each metre. A broad crest feels its tailwater only from about three quarters of the head: this
 * is the curve of Bradley 1978 (FHWA HDS-1), as (1 - r^8.55)^0.556. */
FF_INLINE real weir_law(real coefficient, real head, real tail)
{
    real wet = real_max(head, TINY), drowned = real_min(real_max(tail / wet, 1e-3), 1.0);
    real left = 1 - power(drowned, 8.55);
    return choose((head > 0) & (left > 0),
                  coefficient * wet * real_sqrt(wet) * power(real_max(left, TINY), 0.556), 0.0);
}

/* One side's water. Its level falls by `yield` for each m2/s more than `discharge` that leaves it towards the
 * right. */
typedef struct {
    real level, discharge, yield;
    real speed; /* towards the right */
} weir_side;

/* For each metre of crest, from left to right, if that much passed. */
FF_INLINE real weir_answer(const ff_physics *water, const weir_crest *weir, weir_side left, weir_side right,
                           real passed)
{
    real from = left.level - left.yield * (passed - left.discharge),
         to = right.level + right.yield * (passed - right.discharge);
    real sign = choose(from >= to, 1.0, -1.0), high = real_max(from, to), low = real_min(from, to);
    real approach = real_max(sign * choose(from >= to, left.speed, right.speed), 0.0);
    real gained = square(approach) * (0.5 / water->constants.gravity), flow = to_real(0.0);
    FF_KEEP_LOOP
    for (int part = 0; part < 2; part++) {
        real crest = part ? weir->floor : weir->crest, share = part ? weir->breached : 1 - weir->breached;
        real added = real_min(gained, 0.5 * real_max(high - crest, 0.0));
        if (any((share > 0) & (high > crest)))
            flow = flow + share * weir_law(weir->coefficient, high + added - crest, low + added - crest);
    }
    return sign * flow;
}

/* The discharge that agrees with the levels which it leaves on both sides. So a drowned weir does not ring,
 * and a steady flow follows the law exactly. The answer falls as more passes, which brackets the root; the
 * Illinois rule closes in on it. */
FF_INLINE real weir_discharge(const ff_physics *water, const weir_crest *weir, weir_side left,
                              weir_side right)
{
    real near = to_real(0.0), near_miss = weir_answer(water, weir, left, right, near), far = near_miss;
    if (!any(near_miss != 0))
        return near;
    real far_miss = weir_answer(water, weir, left, right, far) - far;
    FF_KEEP_LOOP
    for (int round = 0; round < 12; round++) {
        real next = choose(far_miss != near_miss,
                           (near * far_miss - far * near_miss) /
                               choose(far_miss != near_miss, far_miss - near_miss, 1.0),
                           far);
        real miss = weir_answer(water, weir, left, right, next) - next;
        mask crosses = miss * far_miss < 0;
        near = choose(crosses, far, near);
        near_miss = choose(crosses, far_miss, 0.5 * near_miss);
        far = next, far_miss = miss;
    }
    return choose(far != 0, far, 0.0);
}
