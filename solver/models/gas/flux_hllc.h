#pragma once

#include "solver/models/gas/flux_hll.h"

/* Toro, Spruce and Speares 1994, in the form of Toro 2009, equation 10.41. */
FF_INLINE gas_flux flux_hllc_between(const ff_physics *gas, gas_side left, gas_side right, vec n, real slow,
                                     real fast)
{
    real swept_left = left.density * (slow - left.normal),
         swept_right = right.density * (fast - right.normal);
    real contact =
        (right.pressure - left.pressure + (swept_left * left.normal - swept_right * right.normal)) *
        inverse(swept_left - swept_right);

    /* Only the side upwind of the contact counts. A wave that does not pass the face is put on it. */
    mask from_left = contact >= 0;
    gas_side side = left;
    side.density = choose(from_left, left.density, right.density);
    side.velocity = choose_vec(from_left, left.velocity, right.velocity);
    side.pressure = choose(from_left, left.pressure, right.pressure);
    side.normal = choose(from_left, left.normal, right.normal);
    real wave = choose(from_left, real_min(slow, 0.0), real_max(fast, 0.0));
    real star_pressure =
        multiply_add(side.density * (wave - side.normal), contact - side.normal, side.pressure);

    real per_gap = inverse(contact - wave);
    gas_flux flux = moving_flux(gas, side, n, wave, contact * per_gap);
    real push = -wave * per_gap * star_pressure;
    flux.momentum = plus_times(flux.momentum, push, n);
    flux.energy = multiply_add(push, contact, flux.energy);
    return flux;
}

FF_INLINE gas_flux flux_hllc(const ff_physics *gas, gas_side left, gas_side right, vec n)
{
    return flux_hllc_between(gas, left, right, n, leftmost_wave(left, right), rightmost_wave(left, right));
}
