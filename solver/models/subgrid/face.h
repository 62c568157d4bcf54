/* A face between two cells: its wet area, and one step of its velocity. */
#pragma once

#include "solver/models/subgrid/state.h"
#include "solver/models/water/eddies.h"

/* A face as the water meets it. */
typedef struct {
    real up[PRIMITIVES], down[PRIMITIVES];
    vec n, carried;    /* from upstream; the velocity there, at the face */
    vec mean;          /* of the two cells' velocities, by their water */
    real reach;        /* from the centroid upstream to the face */
    real fall;         /* of the surface upstream, on its way to the face */
    real speed;        /* the face's own */
    real mass;         /* the mean depth between the centroids */
    real force;        /* per unit of mass, but for those of the level and of friction */
    real per_distance; /* between the centroids, along the normal */
    real skew_rise;    /* of the surface, along the part of the way between them that lies in the face */
    real skew;         /* the length of that part */
    real sign;         /* 1 if upstream is left */
    mask open_up, open_down; /* that side's water is over the crest */
} stream;

FF_INLINE mask is_over(const real cell[PRIMITIVES], real crest)
{
    return (cell[DEPTH] > 0) & (cell[LEVEL] - cell[LIFT] > crest);
}

/* The face's share of a cell's force. With the last term, the momentum on faces is conserved through a bore
 * (Kramer and Stelling 2008, Int. J. Numer. Methods Fluids 58). */
FF_INLINE real force_from(const real cell[PRIMITIVES], vec n, real velocity)
{
    return dot(vec_from(cell + FORCE), n) - cell[INFLOW] * velocity;
}

/* The greater of what a cell holds and what it held a step ago. */
FF_INLINE real inertia_of(const real cell[PRIMITIVES], real dt)
{
    return cell[DEPTH] - dt * real_min(cell[INFLOW], 0.0);
}

/* A face that has been at rest or dry takes on the velocity of its cells. Slopes count for less the further
 * the water goes in a step, since its forces act a step later. */
FF_INLINE stream stream_of(const face_frame *frame, const face_side *left, const face_side *right)
{
    stream it;
    vec n = frame->normal;
    real left_reach = dot(left->offset, n), right_reach = -dot(right->offset, n);
    real left_mass = left_reach * inertia_of(left->center, frame->whole_dt);
    real mass = left_mass + right_reach * inertia_of(right->center, frame->whole_dt),
         per_mass = inverse(mass + TINY);
    real share = left_mass * per_mass;
    vec right_velocity = vec_from(right->center + VELOCITY);
    it.mean = plus_times(right_velocity, share, minus(vec_from(left->center + VELOCITY), right_velocity));
    real velocity = choose(frame->kept != 0, frame->kept, dot(it.mean, n));
    mask left_open = is_over(left->center, frame->data[CREST]),
         right_open = is_over(right->center, frame->data[CREST]);
    mask from_left = left_open & (unless(right_open) | (velocity > 0) |
                                  ((velocity == 0) & (left->center[LEVEL] >= right->center[LEVEL])));
    it.sign = choose(from_left, 1.0, -1.0);
    it.open_up = left_open | right_open;
    it.open_down = left_open & right_open;
    it.n = times(it.sign, n);
    it.speed = real_max(it.sign * velocity, 0.0);
    FOR_EACH (p, PRIMITIVES) {
        it.up[p] = choose(from_left, left->center[p], right->center[p]);
        it.down[p] = choose(from_left, right->center[p], left->center[p]);
    }
    it.force = per_mass * (left_reach * force_from(left->center, it.n, it.speed) +
                           right_reach * force_from(right->center, it.n, it.speed));
    it.per_distance = inverse(left_reach + right_reach);
    it.mass = mass * it.per_distance;
    real sloped = ramp(1 - 3 * frame->whole_dt * it.speed * it.per_distance);
    vec own = vec_from(it.up + VELOCITY);
    it.carried = plus_times(
        own, sloped,
        minus(choose_vec(from_left, vec_from(left->face + VELOCITY), vec_from(right->face + VELOCITY)), own));
    it.fall = sloped * (it.up[LEVEL] - choose(from_left, left->face[LEVEL], right->face[LEVEL]));
    it.reach = choose(from_left, left_reach, right_reach);
    vec along = {{-n.at[1], n.at[0]}};
    real skew = it.sign * dot(minus(left->offset, right->offset), along);
    it.skew = real_abs(skew);
    it.skew_rise = skew * dot(plus_times(right->gradient[LEVEL], share,
                                         minus(left->gradient[LEVEL], right->gradient[LEVEL])),
                              along);
    return it;
}

typedef struct {
    real critical; /* the square of the speed at which that height carries the critical discharge, over g */
    real height, depth; /* of the water over the crest; its area over the face's length */
    real drag;          /* as manning_drag */
    real narrowing;     /* from 0 to 1, where it is far smaller than the water upstream */
    real control;       /* the same, or where the water falls off it */
} wet_section;

/* The surface falls to the face with its slope, or in a narrowing by the velocity head that the water gains,
 * but at a brink only to two thirds of its height. It falls at least as friction makes it, so uniform flow is
 * exact. A sheet leaves with its cell's mean depth, and its friction. On a steep slope, a trickle is no
 * deeper at the face for lying above it. */
FF_INLINE wet_section section_of(const ff_physics *water, const face_frame *frame, const stream *it,
                                 real gained_head)
{
    real drop = it->up[LEVEL] - it->down[LEVEL], head = it->up[LEVEL] - it->up[LIFT] - frame->data[CREST];
    real fall = clamped_to(it->fall, 0.5 * drop), brink = (2.0 / 3) * head;
    face_opening opening = opening_at(water->face_tables, frame->data[FACE_NUMBER], frame->data[FACE_RELIEF],
                                      real_max(head - fall, brink));
    real least = real_max(head - 0.5 * real_max(drop, 0.0), brink);
    real friction_fall = it->reach * square(it->speed) * manning_drag(opening.manning, least);
    fall = choose(drop > 0, real_max(fall, real_min(friction_fall, 0.5 * drop)), fall);
    wet_section section;
    section.narrowing =
        ramp(3 - 3.3 * opening.fill * head *
                     inverse(real_max(it->up[DEPTH], opening.fill * head + frame->data[FACE_STEP]) + TINY));
    section.control = real_max(section.narrowing,
                               (1 - it->up[SHEET]) * ramp(4 * drop * inverse(real_abs(head) + TINY) - 4));
    fall = fall +
           choose(gained_head > 0, section.control * real_max(real_min(gained_head, drop) - fall, 0.0), 0.0);
    section.height = real_max(real_max(head - fall, brink), 0.0);
    section.critical = real_max(brink, 0.0) * square(brink * inverse(section.height + TINY));
    real sheet = real_min(opening.fill * head, it->up[DEPTH]);
    section.depth =
        real_max(opening.fill * (head - fall), real_min(opening.fill * section.height, it->up[DEPTH]));
    real most = 2 * real_max(head + real_min(frame->data[FACE_STEP], 0.0), 0.0);
    section.height = real_min(section.height, most);
    section.depth = real_min(section.depth, opening.fill * most);
    section.depth = section.depth + it->up[SHEET] * (sheet - section.depth);
    section.drag = manning_drag(opening.manning, section.height);
    section.drag = section.drag + it->up[SHEET] * real_max(it->up[SHEET_DRAG] - section.drag, 0.0);
    return section;
}

/* Solves u * (1 + friction * |(u, across)| + loss * |u|) = driven, by one of Newton's steps from the last
 * speed. So a steady flow is exact. The root with nothing `across` bounds it. */
FF_INLINE real against_friction(real driven, real last, real across, real friction, real loss)
{
    real size = real_abs(driven), speed = quick_sqrt(square(last) + square(across) + TINY);
    real stiffening = last * (friction * last + loss * speed);
    real newton = (size * speed + last * stiffening) *
                  inverse(speed * (1 + friction * speed + loss * last) + stiffening);
    real bound = size * inverse(0.5 + quick_sqrt(0.25 + (friction + loss) * size));
    return choose(driven < 0, -1.0, 1.0) * real_min(newton, bound);
}

/* A pool that has risen a centimetre over the foot of a sheet meets that foot, whatever the sheet's level
 * further up. */
FF_INLINE real level_towards(const real cell[PRIMITIVES], const real other[PRIMITIVES], real crest)
{
    real foot = cell[LEVEL] - cell[LIFT];
    real drowned = ramp(100 * ((other[LEVEL] - other[LIFT]) - foot));
    return cell[LEVEL] -
           cell[LIFT] * choose((other[DEPTH] > 0) & (foot > crest), (1 - other[SHEET]) * drowned, 0.0);
}

/* The drop along the normal. Where the centroids lie askew, the surface's slope along the face is taken off:
 * but no more than the drop and the friction would account for, since a slope may have seen across a levee.
 */
FF_INLINE real driving_drop(const stream *it, real crest, real ahead, real drag)
{
    real drop = level_towards(it->up, it->down, crest) - level_towards(it->down, it->up, crest);
    real most = 0.9 * real_abs(drop) + it->skew * drag * dot(it->mean, it->mean);
    real swell =
        it->up[INFLOW] * it->up[RISE] - choose(it->open_down, it->down[INFLOW] * it->down[RISE], 0.0);
    return drop + real_min(real_max(it->skew_rise, -most), most) + ahead * swell;
}

/* The share of a step by which the level that drives a face is taken ahead. That damps the shortest waves and
 * no steady flow, and grows at a bore. */
FF_INLINE real look_ahead(const stream *it, real height)
{
    return 0.25 + 0.5 * ramp(20 * real_abs(it->up[LEVEL] - it->down[LEVEL]) * inverse(height + TINY));
}

/* Water that is faster in the face than in either cell goes through a constriction, and loses the head of
 * that excess (Borda and Carnot). Nor does it gain more than the speed of its waves there. A crest is then a
 * broad weir. */
FF_INLINE face_passage passage_through(const ff_physics *water, const face_frame *frame, const stream *it,
                                       real *speed)
{
    double gravity = water->constants.gravity;
    real dt = frame->whole_dt;
    real approach = real_max(real_max(dot(vec_from(it->up + VELOCITY), it->n), dot(it->carried, it->n)), 0.0);
    real leaving = choose(it->open_down, dot(vec_from(it->down + VELOCITY), it->n), 0.0);
    /* Beside a levee, a cell's velocity is too much like that on the crest. */
    real over_crest = real_max(it->up[LEVEL] - frame->data[CREST], TINY);
    real spread = over_crest * inverse(over_crest + real_max(frame->data[FACE_STEP], 0.0));
    approach = real_min(approach, spread * real_max(approach, it->speed));
    leaving = real_min(leaving, spread * real_max(leaving, it->speed));
    real slant = frame->data[FACE_SLANT], over = slant * it->speed, per_distance = it->per_distance;
    real excess = real_max(over - slant * real_max(approach, leaving), 0.0);
    wet_section section =
        section_of(water, frame, it,
                   choose(excess > 0, (square(over) - square(slant * approach)) * (0.5 / gravity), 0.0));

    real ahead = look_ahead(it, section.height);
    real rise = real_max(it->up[RISE] * it->down[COMPACTNESS],
                         choose(it->open_down, it->down[RISE] * it->up[COMPACTNESS], 0.0));
    real step = slowed_step(frame, (0.5 + ahead) * gravity * section.depth * per_distance * rise *
                                       inverse(it->up[COMPACTNESS] * it->down[COMPACTNESS]));
    real force =
        it->force *
        choose(it->force < 0, real_min(real_max(it->mass * inverse(section.depth + TINY), 1.0), 3.0), 1.0);
    real drop = driving_drop(it, frame->data[CREST], ahead * dt, section.drag);
    if (SINGLE)
        drop = choose(is_round_off(frame, it->up, drop), 0.0, drop);
    real driven = it->speed + step * (gravity * drop * per_distance + force);
    real across = it->mean.at[0] * it->n.at[1] - it->mean.at[1] * it->n.at[0];
    real loss = 0.5 * section.narrowing * per_distance * square(excess * inverse(it->speed + TINY));
    real velocity = against_friction(driven, it->speed, across, step * gravity * section.drag, step * loss);
    velocity = real_min(
        velocity, quick_sqrt(square(approach) +
                             gravity * section.critical * inverse(square(slant * section.control) + 1e-6) +
                             WATER_NEXT_TO_NOTHING));

    real kept = it->sign * frame->kept, per_area = inverse(dt * section.depth + TINY_SQUARED);
    velocity = real_min(velocity, most_taken(it->up, kept) * per_area);
    velocity = real_max(velocity, choose(it->open_down, -most_taken(it->down, -kept) * per_area, 0.0));
    face_passage passage = {choose(it->open_up, it->sign * velocity, 0.0),
                            choose(it->open_up, section.depth, 0.0),
                            choose_vec(velocity < 0, vec_from(it->down + VELOCITY), it->carried)};
    real deepest = real_max(choose(it->open_up, section.height, 0.0),
                            real_max(hydraulic_depth(it->up), hydraulic_depth(it->down)));
    *speed =
        real_max(real_abs(passage.velocity), quick_sqrt(dot(it->mean, it->mean) + WATER_NEXT_TO_NOTHING)) +
        quick_sqrt(gravity * deepest + WATER_NEXT_TO_NOTHING);
    return passage;
}

/* A triangle's fitted velocity is off by its rate of strain, which differences between cells would take for
 * more strain. So each face's velocity is carried back to the centroid along the cell's slope. */
FF_INLINE void fit_to_centroid(const face_side *cell, vec n, real depth, real across[FLUXED])
{
    real change = dot(minus(vec_from(cell->face + VELOCITY), vec_from(cell->center + VELOCITY)), n);
    vec_put(plus_times(vec_from(across + SUM_FIT), depth * dot(cell->offset, n) * change, n),
            across + SUM_FIT);
}

FF_INLINE face_flux model_flux(const ff_physics *physics, const face_frame *frame, const face_side *left,
                               const face_side *right)
{
    face_flux out = no_flux(0);
    stream it = stream_of(frame, left, right);
    face_passage passage = passage_through(physics, frame, &it, &out.speed);
    passage_losses(passage, left, frame->normal, out.across[0]);
    passage_gains(&passage, frame->normal, -dot(right->offset, frame->normal), out.across[1]);
    out.kept = passage.velocity;
    if (physics->has_eddies) { /* which act a step late, so that they count twice against it */
        eddy_flux eddies =
            eddies_between(physics, frame, left, right,
                           real_min(passage.depth, real_min(left->center[DEPTH], right->center[DEPTH])));
        FOR_EACH (side, FLUX_SIDES)
            vec_put(plus_times(vec_from(out.across[side] + SUM_FORCE), to_real(1.0), eddies.momentum),
                    out.across[side] + SUM_FORCE);
        fit_to_centroid(left, frame->normal, passage.depth, out.across[0]);
        fit_to_centroid(right, frame->normal, passage.depth, out.across[1]);
        out.speed = out.speed + 2 * eddies.speed;
    }
    out.speed = real_max(out.speed, WATER_MIN_SPEED);
    return out;
}
