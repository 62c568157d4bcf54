/* Riemann solvers for shallow water (Toro 2001, Shock-Capturing Methods for Free-Surface Shallow Flows,
 * chapter 10). Each gives the flux less the left side's hydrostatic force, and takes dry sides. */
#pragma once

#include "solver/models/water/state.h"
#include "solver/models/water/tables.h"

FF_INLINE water_flux flux_rusanov(const ff_physics *water, water_side left, water_side right, vec n)
{
    return two_wave_flux(water, left, right, n, real_max(fastest_wave(left), fastest_wave(right)),
                         to_real(0.5));
}

FF_INLINE water_flux flux_between(const ff_physics *water, water_side left, water_side right, vec n,
                                  real slow, real fast)
{
    slow = real_min(quick_min(left.normal - left.celerity, slow), 0.0);
    fast = real_max(quick_max(right.normal + right.celerity, fast), 0.0);
    return two_wave_flux(water, left, right, n, fast, -slow * inverse(fast - slow));
}

/* The velocity along the face goes with the water. */
FF_INLINE water_flux with_shear_wave(water_flux flux, water_side left, water_side right, vec n)
{
    vec carried = times(flux.volume, choose_vec(flux.volume >= 0, left.velocity, right.velocity));
    flux.momentum = plus_times(carried, dot(minus(flux.momentum, carried), n), n);
    return flux;
}

FF_INLINE water_flux flux_hll(const ff_physics *water, water_side left, water_side right, vec n)
{
    return flux_between(water, left, right, n, right.normal - right.celerity, left.normal + left.celerity);
}

FF_INLINE water_flux flux_hllc(const ff_physics *water, water_side left, water_side right, vec n)
{
    return with_shear_wave(flux_hll(water, left, right, n), left, right, n);
}

/* With two sound waves, Roe's flux is HLL at Roe's speeds. Widening them in a rarefaction keeps the depth
 * positive and needs no entropy fix (Einfeldt 1988, SIAM J. Numer. Anal. 25). */
FF_INLINE water_flux flux_roe(const ff_physics *water, water_side left, water_side right, vec n)
{
    real normal = (left.celerity * left.normal + right.celerity * right.normal) *
                  inverse(left.celerity + right.celerity);
    real celerity = real_sqrt(0.5 * water->constants.gravity * (left.depth + right.depth));
    return with_shear_wave(flux_between(water, left, right, n, normal - celerity, normal + celerity), left,
                           right, n);
}

FF_INLINE water_flux flux_chosen(const ff_physics *water, int flux, water_side left, water_side right, vec n)
{
#define WATER_FLUX_CASE(name, ...)                                                                           \
    if (flux == WATER_FLUX_##name)                                                                           \
        return flux_##name(water, left, right, n);
    WATER_FLUXES(WATER_FLUX_CASE)
    __builtin_unreachable();
}
