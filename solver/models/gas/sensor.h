/* What the hybrid flux asks of the cells beside a face: how near they are to a strong shock, and whether they
 * take the low-Mach correction. */
#pragma once

#include "solver/models/gas/state.h"
#include "solver/physics/model.h"

/* 1 for a square or a cube, and about 4 / aspect^2 for a thin rectangle. */
FF_INLINE real roundness(const cell_surroundings *cell)
{
    vec rows[3] = {vec_zero(), vec_zero(), vec_zero()};
    FOR_EACH_OFFSET(cell, {
        FOR_EACH (a, AXES)
            rows[a] = plus_times(rows[a], offset.at[a], offset);
    })
    real mean = to_real(0.0), product = to_real(1.0);
    FOR_EACH (a, AXES)
        mean = mean + rows[a].at[a] * (1.0 / AXES);
    FOR_EACH (a, AXES) { /* the pivots multiply to the determinant */
        real pivot = rows[a].at[a] + 1e-9 * mean + REAL_MIN;
        product = product * (pivot / (mean + REAL_MIN));
        FOR_EACH (b, AXES)
            if (b > a)
                rows[b] = plus_times(rows[b], -rows[b].at[a] / pivot, rows[a]);
    }
    return product;
}

/* A shock that stands on uneven cells sheds streaks of vorticity, which HLLC would carry to the body. So a
 * steady supersonic flow blends wherever its pressure varies, but for thin cells. Those hold boundary layers,
 * and with a blend across them the flow does not settle. */
FF_INLINE real in_shock_layer(const cell_surroundings *cell, real ratio)
{
    real supersonic = ramp(to_real(*cell->beta_cutoff) * 0.25 - 1); /* from Mach 1.4 to 2 */
    real share = supersonic * ramp((0.995 - ratio) * 40);
    return any(share > 0) ? share * ramp(20 * roundness(cell) - 1) : share;
}

/* Where subsonic gas runs against its pressure, as it does between a bow shock and the nose. */
FF_INLINE real is_braking(const ff_physics *gas, const cell_surroundings *cell)
{
    gas_state state = gas_state_from(cell->value);
    vec rise = cell->gradient[PRESSURE];
    real most = real_sqrt(dot(state.velocity, state.velocity) * dot(rise, rise)) + REAL_MIN;
    return ramp(2 - 2 * square(mach_number(gas, state))) * ramp(1 + 2 * dot(state.velocity, rise) / most);
}

/* A quadrilateral or a hexahedron, or a cell with more faces. */
FF_INLINE mask is_box(const cell_surroundings *cell)
{
    if (cell->faces < 2 * AXES)
        return NOWHERE;
    return dot(cell->offsets[2 * AXES - 1], cell->offsets[2 * AXES - 1]) > 0;
}

/* Gas that is squeezed as it runs against its pressure meets a shock that stands or creeps. One that runs
 * into still gas has the flow behind it, and one that every face lies along or across is a problem in one
 * dimension: neither sheds streaks. The share is whole once a square is turned by 6 degrees, and at a
 * fiftieth of the speed of sound: with a switch at 0, round-off would decide it in a swirl. */
FF_INLINE real stands_askew(const cell_surroundings *cell)
{
    /* Floats would not hold the fourth power of a blast's pressure. */
    real unit = SINGLE ? inverse(cell->greatest[PRESSURE]) : to_real(1.0);
    vec rise = times(unit, cell->gradient[PRESSURE]);
    real divergence = to_real(0.0), askew = to_real(0.0);
    FOR_EACH (a, AXES)
        divergence = divergence + cell->gradient[VELOCITY + a].at[a];
    real steepness = real_sqrt(dot(rise, rise) * cell->value[PRESSURE] / cell->value[DENSITY]) + REAL_MIN;
    real stands = ramp(real_min(-divergence * (unit * cell->greatest[PRESSURE]),
                                dot(vec_from(cell->value + VELOCITY), rise)) /
                       (0.02 * steepness));
    if (cell->faces < 2 * AXES)
        return stands;
    real whole = to_real(IN_PRECISION(1e-280, TINY_SQUARED));
    FOR_EACH_OFFSET(cell, {
        real along = square(dot(offset, rise));
        real both = dot(offset, offset) * dot(rise, rise);
        askew = askew + along * (both - along);
        whole = whole + square(both);
    })
    return stands * choose(is_box(cell), ramp(100 * askew / whole), 1.0);
}

/* Behind a transonic shock the wave that runs upstream all but stands, so upwinding hardly damps it. Slopes
 * there leave a train of wiggles, and make the shock cling to its cells. Such a shock is where the pressure
 * rises along the flow, by 1.5 to 7.5% within the stencil, from above a Mach number of 0.8 to 0.9 to below
 * one of 1.1 to 1. A smooth rise falls below that as the mesh is refined. */
FF_INLINE real in_transonic_shock(const ff_physics *gas, const cell_surroundings *cell, real ratio)
{
    gas_state state = gas_state_from(cell->value);
    vec rise = cell->gradient[PRESSURE];
    real along = dot(state.velocity, rise), speed_squared = dot(state.velocity, state.velocity);
    if (!any((along > 0) & (ratio < 0.985)))
        return to_real(0.0);
    /* Near Mach 1, the square of that number falls by (gamma + 1) / gamma for each share that the pressure
     * gains. */
    real per_stiffness = inverse(gas->constants.gamma * state.pressure),
         inertia = state.density * speed_squared;
    real ahead =
        (inertia + (gas->constants.gamma + 1) * (state.pressure - cell->least[PRESSURE])) * per_stiffness;
    real behind =
        (inertia + (gas->constants.gamma + 1) * (state.pressure - cell->greatest[PRESSURE])) * per_stiffness;
    real jump = (1 - ratio) * along / (real_sqrt(speed_squared * dot(rise, rise)) + REAL_MIN);
    real share = ramp((jump - 0.015) * (1 / 0.06)) * ramp(5 * ahead - 3) * ramp(6 - 5 * behind);
    return choose((along > 0) & (ratio < 0.985), share, 0.0);
}

/* One number tells both: the share of HLL, from 0 to 1, less this where the cell takes the correction. So the
 * greater of two cells' numbers serves their face. */
#define SENSOR_CORRECTED 2.0

FF_INLINE mask sensor_corrects(real sensor)
{
    return sensor < 0;
}

FF_INLINE real sensor_shock(real sensor)
{
    return choose(sensor_corrects(sensor), sensor + SENSOR_CORRECTED, sensor);
}

/* The least pressure around the cell, over the greatest, tells a shock: the blend begins at 0.7, which is a
 * normal shock at Mach 1.17, and is whole at 0.2, or Mach 2.1. The slopes are flattened in a shock that
 * stands, which lets it come to rest (Colella and Woodward 1984, J. Comput. Phys. 54). Only boxes
 * get the low-Mach correction: cells with fewer faces keep slow flow without it, and are unstable with it.
 */
FF_INLINE real sense_cell(const ff_physics *gas, const cell_surroundings *cell, real share[PRIMITIVES])
{
    real ratio = cell->least[PRESSURE] * inverse(cell->greatest[PRESSURE]), shock = ramp(1.4 - 2 * ratio);
    real layer = gas->preconditioned ? in_shock_layer(cell, ratio) : to_real(0.0);
    real transonic = gas->steady ? in_transonic_shock(gas, cell, ratio) : to_real(0.0);
    mask flattens = (cell->least[PRESSURE] < 0.7 * cell->greatest[PRESSURE]) | (layer > 0) | (transonic > 0);
    if (gas->shock_sensor && __builtin_expect(any(flattens), false)) {
        real flattening = shock * (gas->steady ? to_real(1.0) : stands_askew(cell));
        if (gas->steady)
            flattening = real_max(flattening, transonic);
        if (any(layer > 0))
            flattening = real_max(flattening, 0.25 * layer * is_braking(gas, cell));
        FOR_EACH (p, PRIMITIVES)
            share[p] = share[p] * choose(flattens, 1 - flattening, 1.0);
    }
    if (gas->preconditioned)
        return real_max(shock, layer);
    return choose(is_box(cell), shock - SENSOR_CORRECTED, shock);
}
