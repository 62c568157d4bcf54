/* Boundaries that gas crosses. Each gives the state outside; the Riemann problem between the two sides then
 * takes each wave from the side it comes from. */
#ifndef FF_SOLVER_GAS_BOUNDARY_OPEN_H
#define FF_SOLVER_GAS_BOUNDARY_OPEN_H

#include "solver/gas/edge.h"

FF_INLINE gas_beyond boundary_inflow(const gas_edge *edge)
{
    return open_to(gas_given(edge->gas, edge->inputs));
}

FF_INLINE gas_beyond boundary_farfield(const gas_edge *edge)
{
    return open_to(choose_gas(leaves_supersonic(edge), edge->inside, gas_given(edge->gas, edge->inputs)));
}

/* Waves that come in get the cell's mean: extrapolating them would be differencing downwind. */
FF_INLINE gas_beyond boundary_outflow(const gas_edge *edge)
{
    return open_to(choose_gas(leaves_supersonic(edge), edge->inside, edge->center));
}

/* The given pressure, reached from the inside across one sound wave. */
FF_INLINE gas_beyond boundary_outlet(const gas_edge *edge)
{
    gas_state inside = edge->inside, outside;
    outside.pressure = given(edge->inputs, FF_INPUT_PRESSURE);
    real strain = (outside.pressure - inside.pressure) /
                  (edge->gas->constants.gamma * larger(inside.pressure, outside.pressure));
    outside.density = inside.density * (1 + strain);
    outside.velocity = plus_times(inside.velocity, -strain * sound_speed(edge->gas, inside), edge->n);
    return open_to(choose_gas(leaves_supersonic(edge), inside, outside));
}

/* Gas from the reservoir at the speed that keeps the Riemann invariant which leaves, up to the speed of sound
 * (Blazek 2015, Computational Fluid Dynamics, section 8.4). */
FF_INLINE gas_beyond boundary_inlet(const gas_edge *edge)
{
    const ff_physics *gas = edge->gas;
    double gamma = gas->constants.gamma, k = (gamma - 1) / 2;
    vec direction = times(to_real(-1.0), edge->n);
    if (is_given(edge->inputs, FF_INPUT_DIRECTION)) {
        vec asked = given_vec(edge->inputs, FF_INPUT_DIRECTION);
        direction = choose_vec(dot(asked, asked) > 0, times(1 / root(dot(asked, asked)), asked), direction);
    }
    real at_rest = gamma * gas->constants.gas_constant * given(edge->inputs, FF_INPUT_TOTAL_TEMPERATURE);
    real total_pressure = given(edge->inputs, FF_INPUT_TOTAL_PRESSURE);

    /* The invariant is that of the reservoir's gas at the pressure inside, whatever the temperature there. */
    real expansion = smaller(larger(edge->inside.pressure / total_pressure, 1e-3), 1e3);
    real invariant = root(at_rest) * power(expansion, k / gamma) + k * dot(edge->inside.velocity, edge->n);

    /* c = invariant + slant * speed and c^2 + k speed^2 = at_rest */
    real slant = -k * dot(direction, edge->n), a = square(slant) + k, b = invariant * slant;
    real speed = (root(larger(square(b) + a * (at_rest - square(invariant)), 0.0)) - b) / a;
    speed = smaller(larger(speed, 0.0), root(at_rest * (1 / (1 + k))));
    real sound_squared = at_rest - k * square(speed);

    gas_state outside;
    outside.pressure = total_pressure * power(sound_squared / at_rest, gamma * gas->energy_per_pressure);
    outside.density = gamma * outside.pressure / sound_squared;
    outside.velocity = times(speed, direction);
    return open_to(outside);
}

#endif
