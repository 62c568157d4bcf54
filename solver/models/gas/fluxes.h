/* Picks the Riemann solver, and prepares its two sides. */
#pragma once

#include "solver/models/gas/flux_hll.h"
#include "solver/models/gas/flux_hllc.h"
#include "solver/models/gas/flux_hybrid.h"
#include "solver/models/gas/flux_roe.h"
#include "solver/models/gas/flux_rusanov.h"
#include "solver/models/gas/preconditioning.h"
#include "solver/models/gas/sensor.h"
#include "solver/models/gas/tables.h"
#include "solver/physics/model.h"

FF_INLINE gas_flux flux_chosen(const ff_physics *gas, int flux, gas_side left, gas_side right, vec n)
{
#define GAS_FLUX_CASE(name, ...)                                                                             \
    if (flux == GAS_FLUX_##name)                                                                             \
        return flux_##name(gas, left, right, n);
    GAS_FLUXES(GAS_FLUX_CASE)
    __builtin_unreachable();
}

/* Where nothing but the flux damps shear, the hybrid one keeps all of that damping. */
FF_INLINE gas_flux flux_in_time(const ff_physics *gas, gas_side *left, gas_side *right, vec n, real sensor,
                                real dt_per_length)
{
    real courant = dt_per_length * quick_max(left->sound, right->sound);
    bool hybrid = gas->numerics.flux == GAS_FLUX_hybrid;
    mask corrects = sensor_corrects(hybrid ? sensor : to_real(-SENSOR_CORRECTED));
    bool corrected = gas->numerics.low_mach && any(corrects);
    if (corrected && hybrid && !DIFFUSIVE) {
        real relief = pressure_relief(gas, courant, *left, *right),
             across = 0.5 * (left->normal + right->normal);
        gas_flux flux = flux_hybrid(gas, *left, *right, n);
        gas_flux relieved = {flux.mass, plus_times(flux.momentum, relief, n), flux.energy + relief * across};
        return choose_flux(corrects, relieved, flux);
    }
    if (corrected)
        close_velocity_jump(gas, choose(corrects, hybrid ? 1 - sensor_shock(sensor) : to_real(1.0), 0.0),
                            courant, left, right, n);
    return flux_chosen(gas, gas->numerics.flux, *left, *right, n);
}

FF_INLINE gas_flux flux_unblended(const ff_physics *gas, gas_side *left, gas_side *right,
                                  const face_frame *frame, real sensor, real dt_per_length, real *speed)
{
    if (gas->preconditioned)
        return flux_preconditioned(gas, *frame->beta_cutoff, *left, *right, frame->normal, speed);
    *speed = quick_max(fastest_wave(*left), fastest_wave(*right));
    return flux_in_time(gas, left, right, frame->normal, sensor, dt_per_length);
}

/* Only the hybrid flux heeds the sensor. Its blend has a path of its own, so that the common one need not
 * keep both sides in registers. Only Hancock's scheme needs the step over the distance between the centroids.
 */
FF_INLINE gas_flux flux_between(const ff_physics *gas, gas_state left_state, gas_state right_state,
                                const face_frame *frame, real sensor, real dt_per_length, real *speed)
{
    gas_side left, right;
    gas_sides(gas, left_state, right_state, frame->normal, &left, &right);
    real shock = sensor_shock(sensor);
    if (gas->numerics.flux != GAS_FLUX_hybrid || __builtin_expect(!any(shock > 0), true))
        return flux_unblended(gas, &left, &right, frame, sensor, dt_per_length, speed);
    gas_flux flux = flux_unblended(gas, &left, &right, frame, sensor, dt_per_length, speed);
    if (gas->preconditioned) /* solver/models/gas/block_jacobi.h counts this as damping that acts on
                                everything */
        *speed = *speed + shock * real_max(left.sound, right.sound);
    return blend_at_shock(gas, flux, left, right, frame->normal, shock);
}
