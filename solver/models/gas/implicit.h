/* The functions of solver/physics/implicit.h for a gas. */
#pragma once

#include "solver/models/gas/model.h"
#include "solver/physics/implicit.h"

enum { MEAN_DENSITY, MEAN_RT, MEAN_SPEED_SQUARED, MEASURES };

FF_INLINE void model_measures(const real value[PRIMITIVES], real *measures)
{
    gas_state gas = gas_state_from(value);
    measures[MEAN_DENSITY] = gas.density;
    measures[MEAN_RT] = gas.pressure / gas.density;
    measures[MEAN_SPEED_SQUARED] = dot(gas.velocity, gas.velocity);
}

/* In slow flow the pressure varies by the square of the Mach number. */
FF_INLINE void model_flow_scales(const ff_physics *physics, const double *means, double beta_cutoff,
                                 ff_flow_scales *scales)
{
    double beta = physics->preconditioned && beta_cutoff < 1 ? beta_cutoff : 1;
    double speed = lane(real_sqrt(to_real(beta * means[MEAN_RT] + means[MEAN_SPEED_SQUARED])), 0);
    double mass_flux = means[MEAN_DENSITY] * speed;
    double enthalpy = physics->constants.gamma * physics->energy_per_pressure * means[MEAN_RT] +
                      0.5 * means[MEAN_SPEED_SQUARED];
    scales->unknown[DENSITY] = 1;
    scales->unknown[PRESSURE] = beta;
    scales->per_flux[MASS] = 1 / mass_flux;
    FOR_EACH (a, AXES) {
        scales->unknown[VELOCITY + a] = speed;
        scales->per_flux[MOMENTUM + a] = 1 / (mass_flux * speed);
    }
    scales->per_flux[ENERGY] = 1 / (mass_flux * enthalpy);
}

/* Density and pressure change by shares of themselves, which suits both sides of a shock. */
FF_INLINE void model_unknown_sizes(const ff_flow_scales *scales, const real value[PRIMITIVES],
                                   real size[PRIMITIVES])
{
    FOR_EACH (p, PRIMITIVES)
        size[p] = scales->unknown[p] * (p == DENSITY || p == PRESSURE ? value[p] : to_real(1.0));
}

/* A tenth of the pressure is a shock. */
FF_INLINE real model_steepness(const real left[PRIMITIVES], const real right[PRIMITIVES])
{
    return real_min(
        10 * real_abs(right[PRESSURE] - left[PRESSURE]) / real_min(left[PRESSURE], right[PRESSURE]), 1.0);
}

FF_INLINE void model_state_change(const ff_physics *physics, const real value[PRIMITIVES],
                                  const real change[PRIMITIVES], real amounts[STATES])
{
    gas_state gas = gas_state_from(value), by = gas_state_from(change);
    vec gained = times(gas.density, by.velocity);
    gas_flux linear = {by.density, plus_times(gained, by.density, gas.velocity),
                       physics->energy_per_pressure * by.pressure +
                           dot(plus_times(gained, 0.5 * by.density, gas.velocity), gas.velocity)};
    flux_put(linear, amounts);
}

FF_INLINE real beta_of(const ff_physics *physics, double beta_cutoff, gas_state gas)
{
    return physics->preconditioned ? beta_at(beta_cutoff, square(mach_number(physics, gas))) : to_real(1.0);
}

/* A change of pressure counts 1 / beta times, at the same entropy. */
FF_INLINE void model_inertia(const ff_physics *physics, double beta_cutoff, const real value[PRIMITIVES],
                             const real change[PRIMITIVES], real amounts[STATES])
{
    gas_state gas = gas_state_from(value);
    real counted[PRIMITIVES], added = change[PRESSURE] * (1 / beta_of(physics, beta_cutoff, gas) - 1);
    FOR_EACH (p, PRIMITIVES)
        counted[p] = change[p];
    counted[PRESSURE] = counted[PRESSURE] + added;
    counted[DENSITY] = counted[DENSITY] + added * gas.density / (physics->constants.gamma * gas.pressure);
    model_state_change(physics, value, counted, amounts);
}

/* The velocity is judged against the speed of the slowed sound. */
FF_INLINE real model_upset(const ff_physics *physics, double beta_cutoff, const real value[PRIMITIVES],
                           const real residual[STATES])
{
    gas_state gas = gas_state_from(value);
    gas_flux amounts = {residual[MASS], vec_from(residual + MOMENTUM), residual[ENERGY]};
    gas_state by = primitive_change(physics, gas, amounts);
    return real_sqrt(square(by.density / gas.density) + square(by.pressure / gas.pressure) +
                     gas.density * dot(by.velocity, by.velocity) /
                         (beta_of(physics, beta_cutoff, gas) * gas.pressure));
}

/* A value may halve, or rise by ten times itself, as it does in a cell that a strong shock enters. */
FF_INLINE real share_within_bounds(real value, real change)
{
    return value / real_max(real_max(-2 * change, 0.1 * change), value);
}

/* The pressure is concave in the state, so it is within its lower bound at any lesser share. */
FF_INLINE real model_safe_share(const ff_physics *physics, const real state[STATES],
                                const real amounts[STATES])
{
    real share = share_within_bounds(state[MASS], amounts[MASS]);
    real tried[STATES], before[PRIMITIVES], after[PRIMITIVES];
    FOR_EACH (k, STATES)
        tried[k] = state[k] + share * amounts[k];
    model_primitives(physics, state, NULL, before);
    model_primitives(physics, tried, NULL, after);
    return share * share_within_bounds(before[PRESSURE], after[PRESSURE] - before[PRESSURE]);
}

/* By half of its density, of its pressure, or of the speed that it and its sound have together. */
FF_INLINE mask model_has_strayed(const real base[PRIMITIVES], const real value[PRIMITIVES])
{
    gas_state from = gas_state_from(base), to = gas_state_from(value);
    vec slip = minus(to.velocity, from.velocity);
    mask as_dense = 2 * real_abs(to.density - from.density) < from.density;
    mask as_pressed = 2 * real_abs(to.pressure - from.pressure) < from.pressure;
    mask as_fast = from.density * (4 * dot(slip, slip) - dot(from.velocity, from.velocity)) < from.pressure;
    return unless(as_dense & as_pressed & as_fast);
}
