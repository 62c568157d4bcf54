/* Keeps the upwind damping from swamping slow flow in a run that follows time. */
#pragma once

#include "solver/models/gas/state.h"

FF_INLINE real mach_squared(const ff_physics *gas, gas_side side, real per_pressure)
{
    return side.density * dot(side.velocity, side.velocity) * per_pressure * (1 / gas->constants.gamma);
}

/* Of the faster side. A jump in pressure counts too: it drives flow even from rest, and a shock needs all of
 * its damping. */
FF_INLINE real driven_mach_squared(const ff_physics *gas, gas_side left, gas_side right)
{
    real per_pressure = inverse(real_min(left.pressure, right.pressure));
    return real_max(mach_squared(gas, left, per_pressure), mach_squared(gas, right, per_pressure)) +
           real_abs(right.pressure - left.pressure) * per_pressure;
}

/* How much of a jump in velocity is left for the upwind damping. Some stays where the gas is at rest. */
FF_INLINE real low_mach_factor(real mach_squared)
{
    return quick_sqrt(real_min(mach_squared + 0.05 * 0.05, 1.0));
}

/* By von Neumann's analysis, that scheme needs a share of the damping of sound as large as the Courant number
 * of sound across the face, and a fifth more. */
FF_INLINE bool is_hancock(const ff_physics *gas)
{
    return gas->numerics.integrator == FF_INTEGRATOR_HANCOCK;
}

/* An upwind flux damps a jump in velocity with the speed of sound, which swamps slow flow. So the jump is
 * scaled by the Mach number (Thornber, Mosedale, Drikakis, Youngs and Williams 2008, J. Comput. Phys. 227).
 */
FF_INLINE void close_velocity_jump(const ff_physics *gas, real share, real courant, gas_side *left,
                                   gas_side *right, vec n)
{
    real factor = low_mach_factor(driven_mach_squared(gas, *left, *right));
    if (is_hancock(gas))
        factor = real_max(factor, real_min(1.2 * courant, 1.0));
    real closing = 0.5 * share * (1 - factor);
    vec jump = minus(right->velocity, left->velocity);
    left->velocity = plus_times(left->velocity, closing, jump);
    right->velocity = plus_times(right->velocity, -closing, jump);
    left->normal = dot(left->velocity, n);
    right->normal = dot(right->velocity, n);
}

/* Of that damping, only the pressure that answers a jump in the normal velocity is too large. Adding this
 * brings it down to that of the flow across the face, and 3% of that of sound (Rieper 2011, J. Comput. Phys.
 * 230). With a share z left, rk2 is stable up to a Courant number of ((1 + z) / 2)^(1/3), so the default 0.8
 * needs 2.4%. What a jump in pressure shows to be sound keeps its damping. For a standing wave that is half
 * of it, which serves Hancock's scheme on squares and cubes. Across thinner cells the relief fades.
 */
FF_INLINE real pressure_relief(const ff_physics *gas, real courant, gas_side left, gas_side right)
{
    real crossing = quick_max(real_abs(left.normal), real_abs(right.normal));
    real excess = real_max(0.97 * quick_min(left.sound, right.sound) - crossing, 0.0);
    if (is_hancock(gas))
        excess = excess * ramp(2 - 2.5 * courant);
    real relief = quick_min(left.density, right.density) * excess * (right.normal - left.normal);
    real sound = real_abs(right.pressure - left.pressure);
    return 0.5 * (relief - real_min(real_max(relief, -sound), sound));
}
