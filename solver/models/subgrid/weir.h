/* A weir between two cells with terrain below them. */
#pragma once

#include "solver/models/subgrid/state.h"
#include "solver/models/water/weir.h"

/* A change of the discharge moves the level as if it came through every face of the cell for a step. */
FF_INLINE weir_side side_of_weir(const face_frame *frame, const real cell[PRIMITIVES], vec across, real last)
{
    weir_side side = {cell[LEVEL] - cell[LIFT], last, frame->whole_dt * cell[RISE] / cell[COMPACTNESS],
                      dot(vec_from(cell + VELOCITY), across)};
    return side;
}

/* The face's velocity is its discharge over the deeper cell's depth, or over the head. */
FF_INLINE face_flux model_weir_flux(const ff_physics *physics, const face_frame *frame,
                                    const real gate[FF_GATE_VALUES], double time, const face_side *left,
                                    const face_side *right)
{
    const real *from = left->center, *to = right->center;
    weir_crest weir = crest_at(gate, time, frame->data[CREST]);
    vec across = vec_from(gate + FF_GATE_ACROSS);
    real share = gate[FF_GATE_LENGTH] / frame->area + TINY;
    real head = real_max(from[LEVEL] - from[LIFT], to[LEVEL] - to[LIFT]) -
                choose(weir.breached > 0, weir.floor, weir.crest);
    real depth = real_max(real_max(from[DEPTH], to[DEPTH]), real_max(head, TINY)),
         last = frame->kept * depth / share;
    real flow = share * weir_discharge(physics, &weir, side_of_weir(frame, from, across, last),
                                       side_of_weir(frame, to, across, last));
    real per_dt = 1 / (frame->whole_dt + TINY);
    flow = real_max(real_min(flow, per_dt * most_taken(from, frame->kept)),
                    -per_dt * most_taken(to, -frame->kept));
    face_passage passage = {choose(head > 0, flow / depth, 0.0), choose(head > 0, depth, 0.0),
                            choose_vec(flow > 0, vec_from(from + VELOCITY), vec_from(to + VELOCITY))};
    face_flux out = no_flux(0);
    passage_losses(passage, left, frame->normal, out.across[0]);
    passage_gains(&passage, frame->normal, -dot(right->offset, frame->normal), out.across[1]);
    out.kept = passage.velocity;
    out.speed =
        real_max(real_abs(passage.velocity) + real_sqrt(physics->constants.gravity *
                                                        real_max(hydraulic_depth(from), hydraulic_depth(to))),
                 WATER_MIN_SPEED);
    return out;
}
