/* The mixing of momentum by eddies that the mesh does not show. */
#pragma once

#include "solver/models/water/state.h"
#include "solver/physics/model.h"

typedef struct {
    vec momentum; /* from left to right */
    real speed;   /* that stands for it in the time step */
} eddy_flux;

/* The flux -viscosity * depth * grad u . n, where `depth` is the water that the two cells share. The
 * viscosity is a constant plus Smagorinsky's (1963, Mon. Weather Rev. 91), on the size of the cells at this
 * face. */
FF_INLINE eddy_flux eddies_between(const ff_physics *water, const face_frame *frame, const face_side *left,
                                   const face_side *right, real depth)
{
    vec n = frame->normal, apart = minus(left->offset, right->offset), gradient[AXES];
    real distance = dot(apart, n), per_distance = inverse(distance);
    FOR_EACH (a, AXES) {
        vec along = tangential(midway(left->gradient[VELOCITY + a], right->gradient[VELOCITY + a]), n);
        real across =
            (right->center[VELOCITY + a] - left->center[VELOCITY + a] - dot(along, apart)) * per_distance;
        gradient[a] = plus_times(along, across, n);
    }
    real strain = real_sqrt(2 * (square(gradient[0].at[0]) + square(gradient[1].at[1])) +
                            square(gradient[0].at[1] + gradient[1].at[0]));
    real viscosity = water->constants.eddy_viscosity + water->constants.smagorinsky *
                                                           water->constants.smagorinsky * distance *
                                                           frame->area * strain;
    eddy_flux flux;
    FOR_EACH (a, AXES)
        flux.momentum.at[a] = -viscosity * depth * dot(gradient[a], n);
    flux.speed = choose(depth > 0, 2 * viscosity * per_distance, 0.0);
    return flux;
}
