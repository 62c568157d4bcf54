/* A captured shock leaves streaks of entropy. In axisymmetric flow they grow as the cell's size over its
 * radius, so on the axis they would make a false wake or jet on any mesh. A steady flow that is fast enough
 * for shocks mixes them away. */
#pragma once

#include "solver/models/gas/state.h"
#include "solver/physics/model.h"

/* The least share of HLL: 1 on faces between rings within four cells of the axis, and 0 beyond eight. */
FF_INLINE real near_axis(const face_frame *frame, const face_side *left, const face_side *right)
{
    real spacing = real_abs(dot(minus(left->offset, right->offset), frame->normal));
    real is_fast = ramp(to_real(*frame->beta_cutoff) - 1.5);
    return is_fast * square(frame->normal.at[1]) * ramp(2 - inverse(4 * spacing * frame->per_radius + 1e-30));
}

/* Without viscosity nothing else would. This exchanges velocity and total enthalpy where two cells differ in
 * entropy but not much in pressure, so a smooth flow keeps its order. Returns the speed of the exchange,
 * which stays below HLL's: the Jacobian, with its jumps closed, sees only that. */
FF_INLINE real mix_streaks(const ff_physics *gas, real near, gas_state left, gas_state right, gas_flux *flux)
{
    double gamma = gas->constants.gamma;
    real density = 0.5 * (left.density + right.density), pressure = 0.5 * (left.pressure + right.pressure);
    real rise = (right.pressure - left.pressure) / pressure;
    real entropy = rise - gamma * (right.density - left.density) / density;
    real streak = square(entropy) / (square(entropy) + 1e-5) * ramp(1 - 10 * real_abs(rise));
    real speed = 0.4 * near * streak * real_sqrt(gamma * pressure / density);
    real enthalpy =
        gamma * gas->energy_per_pressure * (right.pressure / right.density - left.pressure / left.density) +
        0.5 * (dot(right.velocity, right.velocity) - dot(left.velocity, left.velocity));
    flux->momentum = plus_times(flux->momentum, -density * speed, minus(right.velocity, left.velocity));
    flux->energy = flux->energy - density * speed * enthalpy;
    return speed;
}
