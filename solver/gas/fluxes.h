/* Picks the Riemann solver, and prepares its two sides. */
#ifndef FF_SOLVER_GAS_FLUXES_H
#define FF_SOLVER_GAS_FLUXES_H

#include "solver/gas/flux_hll.h"
#include "solver/gas/flux_hllc.h"
#include "solver/gas/flux_roe.h"
#include "solver/gas/flux_rusanov.h"
#include "solver/gas/tables.h"

FF_INLINE real mach_squared(const ff_physics *gas, gas_side side, real per_pressure)
{
    return side.density * dot(side.velocity, side.velocity) * per_pressure * (1 / gas->constants.gamma);
}

/* How much of a jump in velocity is left for the upwind damping. Some stays where the gas is at rest. */
FF_INLINE real low_mach_factor(real mach_squared)
{
    return root(smaller(mach_squared + 0.05 * 0.05, 1.0));
}

/* An upwind flux damps a jump in velocity with the speed of sound, which swamps slow flow. So the jump is
 * scaled by the Mach number (Thornber, Mosedale, Drikakis, Youngs and Williams 2008, J. Comput. Phys. 227).
 */
FF_INLINE void correct_low_mach(const ff_physics *gas, gas_side *left, gas_side *right, vec n)
{
    real per_pressure = 1 / smaller(left->pressure, right->pressure);
    real fastest = larger(mach_squared(gas, *left, per_pressure), mach_squared(gas, *right, per_pressure));
    /* A jump in pressure drives flow even from rest, and a shock needs all of its damping. */
    real driven = square((right->pressure - left->pressure) * per_pressure);
    real closing = 0.5 * (1 - low_mach_factor(fastest + driven));
    vec jump = minus(right->velocity, left->velocity);
    left->velocity = plus_times(left->velocity, closing, jump);
    right->velocity = plus_times(right->velocity, -closing, jump);
    left->normal = dot(left->velocity, n);
    right->normal = dot(right->velocity, n);
}

FF_INLINE gas_flux flux_chosen(const ff_physics *gas, int flux, gas_side left, gas_side right, vec n)
{
#define GAS_FLUX_CASE(name, ...)                                                                             \
    if (flux == GAS_FLUX_##name)                                                                             \
        return flux_##name(gas, left, right, n);
    GAS_FLUXES(GAS_FLUX_CASE)
    __builtin_unreachable();
}

FF_INLINE gas_flux flux_between(const ff_physics *gas, gas_state left_state, gas_state right_state, vec n,
                                real *speed)
{
    gas_side left, right;
    gas_sides(gas, left_state, right_state, n, &left, &right);
    *speed = larger(fastest_wave(left), fastest_wave(right));
    if (gas->numerics.low_mach)
        correct_low_mach(gas, &left, &right, n);
    return flux_chosen(gas, gas->numerics.flux, left, right, n);
}

#endif
