/* A weir between two cells of water, as a Riemann problem: each side meets it with one wave. That acts square
 * to the crest's line, not to the stairs that the faces make of it, so water slides along a levee. */
#pragma once

#include "solver/models/water/face.h"
#include "solver/models/water/weir.h"

/* Less its own hydrostatic force, for each metre of crest. `outwards` leads from the cell to the weir. */
FF_INLINE vec momentum_at_weir(const ff_physics *water, const real cell[PRIMITIVES], real leaving,
                               vec carried, vec outwards)
{
    double gravity = water->constants.gravity;
    real cubed = square(leaving) * (1 / gravity) + REAL_MIN,
         depth = real_max(cell[DEPTH], cubed * square(inverse_cube_root(cubed)));
    real towards = dot(vec_from(cell + VELOCITY), outwards), celerity = real_sqrt(gravity * cell[DEPTH]);
    real force = square(leaving) / depth +
                 (hydrostatic_force(water, depth) - hydrostatic_force(water, cell[DEPTH])) +
                 real_max(celerity + towards, 0.0) * (cell[DEPTH] * towards - leaving);
    return plus_times(times(leaving, tangential(carried, outwards)), force, outwards);
}

/* Only a drowned weir answers its levels so keenly that it needs to see them yield. */
FF_INLINE weir_side side_of_weir(const ff_physics *water, const real cell[PRIMITIVES], vec across, real head,
                                 real drowned)
{
    real speed = dot(vec_from(cell + VELOCITY), across);
    weir_side side = {cell[LEVEL], cell[DEPTH] * speed,
                      drowned / real_sqrt(water->constants.gravity * real_max(cell[DEPTH], head) + TINY),
                      speed};
    return side;
}

FF_INLINE face_flux model_weir_flux(const ff_physics *physics, const face_frame *frame,
                                    const real gate[FF_GATE_VALUES], double time, const face_side *left,
                                    const face_side *right)
{
    const real *from = left->center, *to = right->center;
    weir_crest weir = crest_at(gate, time, real_max(from[LEVEL] - from[DEPTH], to[LEVEL] - to[DEPTH]));
    vec across = vec_from(gate + FF_GATE_ACROSS);
    real head = real_max(from[LEVEL], to[LEVEL]) - choose(weir.breached > 0, weir.floor, weir.crest),
         share = gate[FF_GATE_LENGTH] / frame->area;
    real drowned = ramp(2 - 4 * real_abs(from[LEVEL] - to[LEVEL]) / real_max(head, TINY));
    real flow = weir_discharge(physics, &weir, side_of_weir(physics, from, across, head, drowned),
                               side_of_weir(physics, to, across, head, drowned));
    real fastest =
        real_max(fastest_wave(water_side_of(physics, from[DEPTH], vec_from(from + VELOCITY), across)),
                 fastest_wave(water_side_of(physics, to[DEPTH], vec_from(to + VELOCITY), across)));
    flow = choose(head > 0, real_max(real_min(flow, fastest * from[DEPTH]), -fastest * to[DEPTH]), 0.0);
    vec carried = choose_vec(flow > 0, vec_from(from + VELOCITY), vec_from(to + VELOCITY));
    face_flux out = no_flux(0);
    water_put(share * flow, times(share, momentum_at_weir(physics, from, flow, carried, across)),
              to_real(0.0), across, out.across[0]);
    water_put(share * flow,
              times(-share, momentum_at_weir(physics, to, -flow, carried, times(to_real(-1.0), across))),
              to_real(0.0), across, out.across[1]);
    out.speed = real_max(fastest, WATER_MIN_SPEED);
    return out;
}
