/* Seeing a cell, or a flux, across periodic sides that match by rotation. `rotation` is a matrix of 3 by 3,
 * and `turns` says how often it is made: from -2 to 2. */
#pragma once

#include "solver/physics/model.h"

FF_INLINE vec vec_turned(const double *rotation, real turns, vec v)
{
    FF_KEEP_LOOP
    for (int done = 0; done < 2 && any(real_abs(turns) > (double)done); done++) {
        vec next = vec_zero();
        FOR_EACH (a, AXES)
            FOR_EACH (b, AXES)
                next.at[a] =
                    next.at[a] + choose(turns > 0, rotation[3 * a + b], rotation[3 * b + a]) * v.at[b];
        v = choose_vec(real_abs(turns) > (double)done, next, v);
    }
    return v;
}

/* Primitives, states or their fluxes. */
FF_INLINE void values_turn(const double *rotation, real turns, real *values)
{
    if (HAS_VECTOR)
        vec_put(vec_turned(rotation, turns, vec_from(values + HAS_VECTOR)), values + HAS_VECTOR);
}

FF_INLINE face_side side_turned(const double *rotation, real turns, face_side side)
{
    values_turn(rotation, turns, side.center);
    values_turn(rotation, turns, side.face);
    side.offset = vec_turned(rotation, turns, side.offset);
    FOR_EACH (p, PRIMITIVES)
        side.gradient[p] = vec_turned(rotation, turns, side.gradient[p]);
    FOR_EACH (a, HAS_VECTOR * AXES) {
        real along[PRIMITIVES];
        FOR_EACH (p, PRIMITIVES)
            along[p] = side.gradient[p].at[a];
        values_turn(rotation, turns, along);
        FOR_EACH (p, PRIMITIVES)
            side.gradient[p].at[a] = along[p];
    }
    return side;
}

/* The right cell has been limited in its own axes, and the flux is found in the left one's. So both get the
 * same mass and energy, in every bit. */
FF_INLINE face_flux flux_across_sector(const ff_physics *physics, const double *rotation, real turns,
                                       const face_frame *frame, const face_side *left,
                                       const face_side *own_right)
{
    face_side right = side_turned(rotation, turns, *own_right);
    face_flux flux = model_flux(physics, frame, left, &right);
    if (ROUGH && any(flux_is_rough(flux.speed))) {
        face_flux rough = model_rough_flux(physics, frame, left, &right);
        flux = choose_face_flux(flux_is_rough(flux.speed), &rough, &flux);
    }
    return flux;
}
