/* A boundary face with terrain below the cell. The conditions are those of solver/models/water/boundaries.h.
 */
#pragma once

#include "solver/models/subgrid/state.h"
#include "solver/models/water/boundaries.h"

FF_INLINE face_opening boundary_opening(const water_boundary *boundary, real height)
{
    const real *data = boundary->frame->data;
    return opening_at(boundary->water->face_tables, data[FACE_NUMBER], data[FACE_RELIEF], height);
}

FF_INLINE real face_conveyance(const water_boundary *boundary, real height)
{
    return conveyance(height, 1 / boundary_opening(boundary, height).manning);
}

FF_INLINE real face_fill(const water_boundary *boundary, real height)
{
    return boundary_opening(boundary, height).fill;
}

/* A condition answers the wave that leaves, so it is shown the face's own velocity, and the face goes towards
 * its answer at the pace of that wave. Only water that arrives about as fast as its waves brings the cell's
 * velocity. */
FF_INLINE face_passage passage_outwards(int type, water_boundary *boundary, const face_side *inside,
                                        real *speed)
{
    const face_frame *frame = boundary->frame;
    water_side *own = &boundary->inside;
    real last = choose(frame->kept != 0, frame->kept, own->normal);
    last = last + (own->normal - last) * ramp(2 * own->normal / own->celerity - 1);
    own->velocity = plus_times(own->velocity, last - own->normal, frame->normal);
    own->normal = last;
    real discharge = boundary_chosen(type, boundary, speed).volume, height = own->depth;
    if (type == WATER_BOUNDARY_level)
        height = real_max(height, depth_below(boundary, prescribed_level(boundary, FF_INPUT_LEVEL)));
    face_passage passage = {to_real(0.0), face_fill(boundary, height) * height,
                            vec_from(inside->face + VELOCITY)};
    if (type == WATER_BOUNDARY_discharge) {
        passage.depth = real_max(passage.depth, critical_depth(boundary, discharge));
        passage.velocity = discharge / passage.depth;
    } else if (type != WATER_BOUNDARY_wall) {
        const real *cell = inside->center;
        real reach = dot(inside->offset, frame->normal), celerity = celerity_at(boundary, height);
        passage.depth = passage.depth +
                        choose(discharge > 0, cell[SHEET] * real_min(cell[DEPTH] - passage.depth, 0.0), 0.0);
        real step = slowed_step(frame, boundary->water->constants.gravity * passage.depth * cell[RISE] /
                                           (2 * reach * cell[COMPACTNESS]));
        passage.velocity =
            last + (discharge / (height + TINY) - last) * ramp(step * (celerity + real_abs(last)) / reach);
        passage.velocity = real_min(passage.velocity, most_taken(cell, frame->kept) /
                                                          (frame->whole_dt * passage.depth + TINY_SQUARED));
        passage.velocity =
            choose((height > 0) & ((passage.velocity > 0) | (discharge < 0)), passage.velocity, 0.0);
    }
    passage.carried =
        choose_vec(passage.velocity < 0, times(passage.velocity, frame->normal), passage.carried);
    return passage;
}

/* Of the surface, from the centroid. Its slope is fitted from one side, and would feed a seiche: so it counts
 * only as far as friction, or a sheet's fall, accounts for it. */
FF_INLINE real rise_to_edge(const ff_physics *water, const face_frame *frame, const face_side *inside,
                            real head)
{
    vec velocity = vec_from(inside->center + VELOCITY);
    face_opening opening =
        opening_at(water->face_tables, frame->data[FACE_NUMBER], frame->data[FACE_RELIEF], head);
    real rise = inside->face[LEVEL] - inside->center[LEVEL];
    real most = 2 * dot(inside->offset, frame->normal) * manning_drag(opening.manning, head) *
                    dot(velocity, velocity) +
                inside->center[SHEET] * real_abs(rise);
    return real_min(real_max(rise, -most), most);
}

FF_INLINE face_flux model_boundary_flux(const ff_physics *physics, int type, const prescribed_data *inputs,
                                        const face_frame *frame, const face_side *inside)
{
    real crest = frame->data[CREST], head = inside->center[LEVEL] - inside->center[LIFT] - crest;
    real height = choose(
        inside->center[DEPTH] > 0,
        real_max(real_max(head + rise_to_edge(physics, frame, inside, head), (2.0 / 3) * head), 0.0), 0.0);
    height = choose(head > 0, real_min(height, 1.5 * head), 0.0);
    face_side over_crest = *inside;
    over_crest.center[DEPTH] = head;
    over_crest.gradient[DEPTH] = inside->gradient[LEVEL]; /* a sheet's slope is in its height already */
    water_boundary boundary = {
        physics,
        inputs,
        water_side_of(physics, height, vec_from(inside->center + VELOCITY), frame->normal),
        crest + height,
        &over_crest,
        frame,
        frame->normal};
    bool has_sea = type == WATER_BOUNDARY_outflow && !is_prescribed(inputs, FF_INPUT_SLOPE);
    if (SINGLE && (has_sea || type == WATER_BOUNDARY_level)) {
        real outside = prescribed_level(&boundary, has_sea ? (int)END_SEA : (int)FF_INPUT_LEVEL);
        boundary.level =
            choose(is_round_off(frame, inside->center, outside - boundary.level), outside, boundary.level);
    }
    face_flux out = no_flux(0);
    face_passage passage = passage_outwards(type, &boundary, inside, &out.speed);
    passage_losses(passage, inside, frame->normal, out.across[0]);
    out.kept = passage.velocity;
    out.speed = real_max(real_max(out.speed, celerity_at(&boundary, hydraulic_depth(inside->center))),
                         WATER_MIN_SPEED);
    return out;
}
