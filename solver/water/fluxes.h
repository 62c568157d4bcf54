/* Riemann solvers for shallow water (Toro 2001, Shock-Capturing Methods for Free-Surface Shallow Flows,
 * chapter 10). Each gives the flux less the left side's thrust, and takes dry sides. */
#ifndef FF_SOLVER_WATER_FLUXES_H
#define FF_SOLVER_WATER_FLUXES_H

#include "solver/water/state.h"
#include "solver/water/tables.h"

FF_INLINE water_flux flux_rusanov(const ff_physics *water, water_side left, water_side right, vec n)
{
    return two_wave_flux(water, left, right, n, larger(fastest_wave(left), fastest_wave(right)),
                         to_real(0.5));
}

FF_INLINE water_flux flux_hll(const ff_physics *water, water_side left, water_side right, vec n)
{
    real slow = smaller(smaller(left.normal - left.celerity, right.normal - right.celerity), 0.0);
    real fast = larger(larger(left.normal + left.celerity, right.normal + right.celerity), 0.0);
    return two_wave_flux(water, left, right, n, fast, -slow * (1 / (fast - slow + DBL_MIN)));
}

/* HLL, but the velocity along the face goes with the water. */
FF_INLINE water_flux flux_hllc(const ff_physics *water, water_side left, water_side right, vec n)
{
    water_flux flux = flux_hll(water, left, right, n);
    vec carried = times(flux.volume, choose_vec(flux.volume >= 0, left.velocity, right.velocity));
    flux.momentum = plus_times(carried, dot(minus(flux.momentum, carried), n), n);
    return flux;
}

FF_INLINE water_flux flux_chosen(const ff_physics *water, int flux, water_side left, water_side right, vec n)
{
#define WATER_FLUX_CASE(name, ...)                                                                           \
    if (flux == WATER_FLUX_##name)                                                                           \
        return flux_##name(water, left, right, n);
    WATER_FLUXES(WATER_FLUX_CASE)
    __builtin_unreachable();
}

#endif
