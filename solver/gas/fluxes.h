/* Picks the Riemann solver, and prepares its two sides. */
#ifndef FF_SOLVER_GAS_FLUXES_H
#define FF_SOLVER_GAS_FLUXES_H

#include "solver/gas/flux_hll.h"
#include "solver/gas/flux_hllc.h"
#include "solver/gas/flux_roe.h"
#include "solver/gas/flux_rusanov.h"
#include "solver/gas/preconditioning.h"
#include "solver/gas/tables.h"
#include "solver/physics/model.h"

FF_INLINE gas_flux flux_chosen(const ff_physics *gas, int flux, gas_side left, gas_side right, vec n)
{
#define GAS_FLUX_CASE(name, ...)                                                                             \
    if (flux == GAS_FLUX_##name)                                                                             \
        return flux_##name(gas, left, right, n);
    GAS_FLUXES(GAS_FLUX_CASE)
    __builtin_unreachable();
}

FF_INLINE gas_flux flux_between(const ff_physics *gas, gas_state left_state, gas_state right_state,
                                const face_frame *frame, real *speed)
{
    gas_side left, right;
    vec n = frame->normal;
    gas_sides(gas, left_state, right_state, n, &left, &right);
    if (gas->preconditioned)
        return flux_preconditioned(gas, *frame->least_slowing, left, right, n, speed);
    *speed = larger(fastest_wave(left), fastest_wave(right));
    if (gas->numerics.low_mach)
        correct_low_mach(gas, &left, &right, n);
    return flux_chosen(gas, gas->numerics.flux, left, right, n);
}

#endif
