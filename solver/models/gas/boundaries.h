/* Picks the boundary condition, and turns its answer into a flux. */
#pragma once

#include <math.h>

#include "solver/models/gas/boundary_open.h"
#include "solver/models/gas/boundary_walls.h"
#include "solver/models/gas/fluxes.h"

FF_INLINE ghost_state boundary_chosen(int type, const gas_boundary *boundary)
{
#define GAS_BOUNDARY_CASE(name, ...)                                                                         \
    if (type == GAS_BOUNDARY_##name)                                                                         \
        return boundary_##name(boundary);
    GAS_BOUNDARIES(GAS_BOUNDARY_CASE)
    __builtin_unreachable();
}

/* The share of its upwind damping that a wall keeps under the low-Mach correction. With less than half, a
 * cell's one-sided slope feeds sound. So all is kept where the pressure changes across the cell by a quarter
 * of density * sound * speed, as it does in sound and not in slow flow, and where sound nearly crosses a thin
 * cell in a step. */
FF_INLINE real wall_damping(const ff_physics *gas, gas_side inside, const face_frame *frame,
                            const face_side *cell)
{
    if (gas->numerics.order > 1 && gas->numerics.flux == GAS_FLUX_hybrid &&
        !any(sensor_corrects(cell->sensor)))
        return to_real(1.0);
    real slow = low_mach_factor(mach_squared(gas, inside, 1 / inside.pressure));
    if (gas->numerics.order == 1)
        return slow;
    real thickness = 2 * dot(cell->offset, frame->normal),
         width = AXES == 2 ? frame->area : real_sqrt(frame->area);
    if (AXES == 2 && gas->axisymmetric)
        width = width * frame->per_radius * (0.5 / M_PI);
    vec rise = cell->gradient[PRESSURE], velocity = vec_from(cell->center + VELOCITY);
    real sound = 4 * thickness * real_sqrt(dot(rise, rise)) /
                 (inside.density * inside.sound * real_sqrt(dot(velocity, velocity)) + TINY);
    real share = real_max(slow, ramp(real_max(sound, 0.25 * width / thickness - 0.5)));
    return gas->numerics.flux == GAS_FLUX_hybrid ? choose(sensor_corrects(cell->sensor), share, 1.0) : share;
}

/* The pressure between the gas and its mirror image: as HLLC finds it where they meet, and that of a
 * rarefaction where they part (Toro 2009, section 4.2.2). Its power 2 gamma / (gamma - 1) is taken as 8,
 * which for air is within 1% of the pressure inside. */
FF_INLINE real wall_pressure(gas_side inside, real approach)
{
    real rise = inside.density * approach * (inside.sound + 2 * real_max(approach, 0.0));
    real fall =
        real_max(rise * inverse(8 * inside.pressure), -1.0); /* (1 + fall)^8 - 1, without its round-off */
    FOR_EACH (squaring, 3)
        fall = fall * (2 + fall);
    return inside.pressure + choose(approach >= 0, rise, inside.pressure * fall);
}

/* Open boundaries always take HLLC, which tells every wave's direction. */
FF_INLINE gas_flux flux_at_boundary(const gas_boundary *boundary, const ghost_state *ghost,
                                    const face_frame *frame, const face_side *cell, real *speed,
                                    real *pressure)
{
    gas_side inside, outside;
    gas_sides(boundary->gas, boundary->inside, ghost->solid ? boundary->inside : ghost->outside, boundary->n,
              &inside, &outside);
    *speed = real_max(fastest_wave(inside), fastest_wave(outside));
    if (!ghost->solid) {
        *pressure = inside.pressure;
        if (any(ghost->on_face))
            gas_sides(boundary->gas, choose_gas(ghost->on_face, ghost->outside, boundary->inside),
                      ghost->outside, boundary->n, &inside, &outside);
        return boundary->gas->preconditioned ? flux_preconditioned(boundary->gas, *frame->beta_cutoff, inside,
                                                                   outside, boundary->n, speed)
                                             : flux_hllc(boundary->gas, inside, outside, boundary->n);
    }
    if (boundary->gas->preconditioned) {
        inside.sound =
            inside.sound *
            real_sqrt(beta_at(*frame->beta_cutoff, mach_squared(boundary->gas, inside, 1 / inside.pressure)));
        *speed = fastest_wave(inside);
    }
    real approach = inside.normal;
    if (boundary->gas->numerics.low_mach && !boundary->gas->preconditioned)
        approach = approach * wall_damping(boundary->gas, inside, frame, cell);
    *pressure = wall_pressure(inside, approach);
    gas_flux flux = {to_real(0.0), times(*pressure, boundary->n), to_real(0.0)};
    return flux;
}
