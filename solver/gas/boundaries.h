/* Picks the boundary condition, and turns its answer into a flux. */
#ifndef FF_SOLVER_GAS_BOUNDARIES_H
#define FF_SOLVER_GAS_BOUNDARIES_H

#include "solver/gas/boundary_open.h"
#include "solver/gas/boundary_walls.h"
#include "solver/gas/fluxes.h"

FF_INLINE gas_beyond boundary_chosen(int type, const gas_edge *edge)
{
#define GAS_BOUNDARY_CASE(name, ...)                                                                         \
    if (type == GAS_BOUNDARY_##name)                                                                         \
        return boundary_##name(edge);
    GAS_BOUNDARIES(GAS_BOUNDARY_CASE)
    __builtin_unreachable();
}

/* The pressure between the gas and its mirror image, as HLLC finds it. A wall cannot pull. */
FF_INLINE real wall_pressure(const ff_physics *gas, gas_side inside)
{
    real approach = inside.normal;
    if (gas->numerics.low_mach && !gas->preconditioned)
        approach = approach * low_mach_factor(mach_squared(gas, inside, 1 / inside.pressure));
    return larger(inside.pressure + inside.density * approach * (inside.sound + 2 * larger(approach, 0.0)),
                  0.0);
}

/* Open boundaries always take HLLC, which tells every wave's direction. */
FF_INLINE gas_flux flux_at_edge(const gas_edge *edge, const gas_beyond *beyond, const face_frame *frame,
                                real *speed, real *pressure)
{
    gas_side inside, outside;
    gas_sides(edge->gas, edge->inside, beyond->solid ? edge->inside : beyond->outside, edge->n, &inside,
              &outside);
    *speed = larger(fastest_wave(inside), fastest_wave(outside));
    if (!beyond->solid) {
        *pressure = inside.pressure;
        return edge->gas->preconditioned
                   ? flux_preconditioned(edge->gas, *frame->least_slowing, inside, outside, edge->n, speed)
                   : flux_hllc(edge->gas, inside, outside, edge->n);
    }
    if (edge->gas->preconditioned) {
        inside.sound = inside.sound * root(slowing_at(*frame->least_slowing,
                                                      mach_squared(edge->gas, inside, 1 / inside.pressure)));
        *speed = fastest_wave(inside);
    }
    *pressure = wall_pressure(edge->gas, inside);
    gas_flux flux = {to_real(0.0), times(*pressure, edge->n), to_real(0.0)};
    return flux;
}

#endif
