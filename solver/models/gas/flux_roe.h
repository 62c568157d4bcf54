#pragma once

#include "solver/models/gas/flux_hll.h"

/* |speed|, rounded off below `width` so that a sonic expansion does not stand as a shock (Harten 1983). */
FF_INLINE real entropy_fixed(real speed, real width, real per_width)
{
    return choose(real_abs(speed) < width, 0.5 * (square(speed) * per_width + width), real_abs(speed));
}

/* `strength` times the eigenvector of the sound wave that runs at `sound` relative to the gas. */
FF_INLINE gas_flux sound_wave(real strength, vec velocity, real normal, real enthalpy, real sound, vec n)
{
    gas_flux wave = {strength, times(strength, plus_times(velocity, sound, n)),
                     strength * (enthalpy + normal * sound)};
    return wave;
}

FF_INLINE mask is_physical(gas_flux amounts)
{
    return (amounts.mass > 0) & (2 * amounts.mass * amounts.energy > dot(amounts.momentum, amounts.momentum));
}

/* Roe 1981 (Toro 2009, section 11.3). No linearisation keeps a strong expansion positive (Einfeldt, Munz, Roe
 * and Sjogreen 1991), so HLL takes over where a state between the waves would not be physical. */
FF_INLINE gas_flux flux_roe(const ff_physics *gas, gas_side left, gas_side right, vec n)
{
    real ratio = real_sqrt(right.density * left.per_density), density = ratio * left.density;
    real of_left = 1 / (1 + ratio), of_right = ratio * of_left;
    vec velocity = plus_times(times(of_left, left.velocity), of_right, right.velocity);
    vec velocity_jump = minus(right.velocity, left.velocity);
    real sound_squared =
        of_left * square(left.sound) + of_right * square(right.sound) +
        0.5 * (to_real(gas->constants.gamma) - 1) * of_left * of_right * dot(velocity_jump, velocity_jump);
    real sound = real_sqrt(sound_squared), per_sound = 1 / sound;
    real kinetic = 0.5 * dot(velocity, velocity), normal = dot(velocity, n);
    real enthalpy = gas->energy_per_pressure * sound_squared + kinetic;

    real compression = (right.pressure - left.pressure) * square(per_sound);
    real collision = density * (right.normal - left.normal) * per_sound;
    real backward = 0.5 * (compression - collision), forward = 0.5 * (compression + collision);
    real width = 0.2 * sound, per_width = 5 * per_sound, half = to_real(0.5), still = to_real(0.0);

    real carried = -0.5 * real_abs(normal), entropy = carried * (right.density - left.density - compression);
    vec shear = times(carried * density, tangential(velocity_jump, n));
    gas_flux damping = {entropy, plus_times(shear, entropy, velocity),
                        entropy * kinetic + dot(shear, velocity)};
    damping = flux_sum(damping, sound_wave(-0.5 * entropy_fixed(normal - sound, width, per_width) * backward,
                                           velocity, normal, enthalpy, -sound, n));
    damping = flux_sum(damping, sound_wave(-0.5 * entropy_fixed(normal + sound, width, per_width) * forward,
                                           velocity, normal, enthalpy, sound, n));
    gas_flux flux = flux_sum(
        flux_sum(moving_flux(gas, left, n, still, half), moving_flux(gas, right, n, still, half)), damping);

    real strength = (real_abs(backward) + real_abs(forward)) * sound_squared;
    mask weak = strength < 0.01 * real_min(left.pressure, right.pressure);
    if (!any(unless(weak)))
        return flux;
    gas_flux in_left = conserved(gas, left.density, left.velocity, left.pressure);
    gas_flux in_right = conserved(gas, right.density, right.velocity, right.pressure);
    mask left_holds =
        is_physical(flux_sum(in_left, sound_wave(backward, velocity, normal, enthalpy, -sound, n)));
    mask right_holds =
        is_physical(flux_sum(in_right, sound_wave(-forward, velocity, normal, enthalpy, sound, n)));
    mask holds = weak | (left_holds & right_holds);
    return any(unless(holds)) ? choose_flux(holds, flux, flux_hll(gas, left, right, n)) : flux;
}
