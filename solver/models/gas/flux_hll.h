#pragma once

#include "solver/models/gas/state.h"

/* The bounds on the waves of Davis 1988, SIAM J. Sci. Stat. Comput. 9. */
FF_INLINE real leftmost_wave(gas_side left, gas_side right)
{
    return quick_min(left.normal - left.sound, right.normal - right.sound);
}

FF_INLINE real rightmost_wave(gas_side left, gas_side right)
{
    return quick_max(left.normal + left.sound, right.normal + right.sound);
}

/* Harten, Lax and van Leer 1983 (Toro 2009, section 10.3). */
FF_INLINE gas_flux flux_hll(const ff_physics *gas, gas_side left, gas_side right, vec n)
{
    real slow = real_min(leftmost_wave(left, right), 0.0), fast = real_max(rightmost_wave(left, right), 0.0);
    real per_width = 1 / (fast - slow);
    return flux_sum(moving_flux(gas, left, n, slow, fast * per_width),
                    moving_flux(gas, right, n, fast, -slow * per_width));
}
