/* The function of solver/physics/residual_scales.h for shallow water. */
#pragma once

#include "solver/models/water/cell.h"
#include "solver/physics/residual_scales.h"

/* Fluxes follow from levels, which are rounded at the bed's altitude. */
FF_INLINE residual_scales model_residual_scales(const ff_physics *physics, const residual_cell *cell,
                                                real net[STATES])
{
    (void)net;
    vec velocity = velocity_of(cell->state);
    real depth = cell->state[DEPTH], speed = real_sqrt(dot(velocity, velocity));
    real celerity = real_sqrt(physics->constants.gravity * depth);
    real swept = choose(depth > 0, depth + real_abs(cell->data[BED]), 0.0) * cell->turnover;
    residual_scales scales = {
        {depth * speed, depth * square(speed)}, depth * celerity, {swept}, to_real(0.0)};
    FOR_EACH (a, AXES)
        scales.terms[MOMENTUM + a] = swept * (speed + celerity);
    return scales;
}
