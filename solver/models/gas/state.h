/* A perfect gas: its state, and the flux of the Euler equations. */
#pragma once

#include "solver/numeric/functions.h"
#include "solver/physics/prescribed.h"

/* Places in a cell's conserved values and in its primitives. */
enum { MASS = 0, MOMENTUM = 1, ENERGY = AXES + 1, DENSITY = 0, VELOCITY = 1, PRESSURE = AXES + 1 };

typedef struct {
    real density;
    vec velocity;
    real pressure;
} gas_state;

/* Amounts per unit of volume, or their fluxes. */
typedef struct {
    real mass;
    vec momentum;
    real energy;
} gas_flux;

/* A state beside a face, with what every Riemann solver asks of it. */
typedef struct {
    real density;
    vec velocity;
    real pressure;
    real per_density;
    real sound;
    real normal; /* the velocity along the face's normal */
} gas_side;

FF_INLINE gas_state gas_state_from(const real *primitives)
{
    gas_state state = {primitives[DENSITY], vec_from(primitives + VELOCITY), primitives[PRESSURE]};
    return state;
}

FF_INLINE gas_state choose_gas(mask condition, gas_state a, gas_state b)
{
    gas_state state = {choose(condition, a.density, b.density), choose_vec(condition, a.velocity, b.velocity),
                       choose(condition, a.pressure, b.pressure)};
    return state;
}

FF_INLINE real sound_speed(const ff_physics *gas, gas_state state)
{
    return real_sqrt(gas->constants.gamma * state.pressure / state.density);
}

FF_INLINE real mach_number(const ff_physics *gas, gas_state state)
{
    return real_sqrt(dot(state.velocity, state.velocity)) / sound_speed(gas, state);
}

FF_INLINE gas_side gas_side_with(const ff_physics *gas, gas_state state, real per_density, vec n)
{
    gas_side side = {state.density,
                     state.velocity,
                     state.pressure,
                     per_density,
                     quick_sqrt(gas->constants.gamma * state.pressure * per_density),
                     dot(state.velocity, n)};
    return side;
}

/* One division serves both sides. */
FF_INLINE void gas_sides(const ff_physics *gas, gas_state left_state, gas_state right_state, vec n,
                         gas_side *left, gas_side *right)
{
    real per_both = inverse(left_state.density * right_state.density);
    *left = gas_side_with(gas, left_state, right_state.density * per_both, n);
    *right = gas_side_with(gas, right_state, left_state.density * per_both, n);
}

FF_INLINE real fastest_wave(gas_side side)
{
    return real_abs(side.normal) + side.sound;
}

FF_INLINE gas_flux conserved(const ff_physics *gas, real density, vec velocity, real pressure)
{
    vec momentum = times(density, velocity);
    gas_flux amounts = {density, momentum,
                        multiply_add(0.5, dot(momentum, velocity), gas->energy_per_pressure * pressure)};
    return amounts;
}

/* What small amounts do to the primitives. */
FF_INLINE gas_state primitive_change(const ff_physics *gas, gas_state state, gas_flux amounts)
{
    gas_state change = {
        amounts.mass, times(1 / state.density, plus_times(amounts.momentum, -amounts.mass, state.velocity)),
        (gas->constants.gamma - 1) * (amounts.energy - dot(state.velocity, amounts.momentum) +
                                      0.5 * dot(state.velocity, state.velocity) * amounts.mass)};
    return change;
}

/* factor * (F - speed * U): the flux through a face that moves along n at `speed`. */
FF_INLINE gas_flux moving_flux(const ff_physics *gas, gas_side side, vec n, real speed, real factor)
{
    gas_flux amounts = conserved(gas, side.density, side.velocity, side.pressure);
    real carried = factor * (side.normal - speed), push = factor * side.pressure;
    gas_flux flux = {carried * amounts.mass, plus_times(times(carried, amounts.momentum), push, n),
                     multiply_add(carried, amounts.energy, push * side.normal)};
    return flux;
}

FF_INLINE gas_flux flux_sum(gas_flux a, gas_flux b)
{
    FOR_EACH (axis, AXES)
        a.momentum.at[axis] = a.momentum.at[axis] + b.momentum.at[axis];
    gas_flux sum = {a.mass + b.mass, a.momentum, a.energy + b.energy};
    return sum;
}

FF_INLINE gas_flux choose_flux(mask condition, gas_flux a, gas_flux b)
{
    gas_flux flux = {choose(condition, a.mass, b.mass), choose_vec(condition, a.momentum, b.momentum),
                     choose(condition, a.energy, b.energy)};
    return flux;
}

FF_INLINE void flux_put(gas_flux flux, real *out)
{
    out[MASS] = flux.mass;
    vec_put(flux.momentum, out + MOMENTUM);
    out[ENERGY] = flux.energy;
}

/* From two of density, pressure and temperature, and a velocity or a Mach number. */
FF_INLINE gas_state gas_prescribed(const ff_physics *gas, const prescribed_data *inputs)
{
    gas_state state;
    real per_density = to_real(0.0); /* p / rho */
    if (is_prescribed(inputs, FF_INPUT_TEMPERATURE))
        per_density = gas->constants.gas_constant * prescribed(inputs, FF_INPUT_TEMPERATURE);
    state.density = is_prescribed(inputs, FF_INPUT_DENSITY)
                        ? prescribed(inputs, FF_INPUT_DENSITY)
                        : prescribed(inputs, FF_INPUT_PRESSURE) / per_density;
    state.pressure = is_prescribed(inputs, FF_INPUT_PRESSURE) ? prescribed(inputs, FF_INPUT_PRESSURE)
                                                              : state.density * per_density;
    state.velocity = prescribed_vec(inputs, FF_INPUT_VELOCITY);
    if (is_prescribed(inputs, FF_INPUT_MACH)) {
        vec direction = vec_zero();
        direction.at[0] = to_real(1.0);
        if (is_prescribed(inputs, FF_INPUT_ANGLE_OF_ATTACK)) {
            real sine;
            cosine_and_sine(prescribed(inputs, FF_INPUT_ANGLE_OF_ATTACK), &direction.at[0], &sine);
            FOR_EACH (a, AXES)
                direction.at[a] = direction.at[a] + gas->constants.up[a] * sine;
        }
        state.velocity = times(prescribed(inputs, FF_INPUT_MACH) * sound_speed(gas, state), direction);
    }
    return state;
}

/* Dynamic, at a temperature given as p / rho. Sutherland's constants are those of air. */
FF_INLINE real gas_viscosity(const ff_physics *gas, real pressure_per_density)
{
    if (!gas->constants.sutherland)
        return to_real(gas->constants.viscosity);
    real relative = pressure_per_density * (1 / (to_real(gas->constants.gas_constant) * 273.15));
    return (to_real(gas->constants.viscosity) * 1.716e-5 * (1 + 110.4 / 273.15)) * relative *
           quick_sqrt(relative) * inverse(relative + 110.4 / 273.15);
}

FF_INLINE real kinematic_viscosity(const ff_physics *gas, gas_state state)
{
    return gas_viscosity(gas, state.pressure / state.density) / state.density;
}
