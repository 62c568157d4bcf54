/* The flux between two cells of water: a Riemann solver, with the bed's reaction and its friction. */
#pragma once

#include "solver/models/water/eddies.h"
#include "solver/models/water/fluxes.h"
#include "solver/models/water/steps.h"
#include "solver/numeric/functions.h"
#include "solver/physics/model.h"

/* The two halves of a face's one number: see solver/models/water/terrain.h. */
FF_INLINE real friction_of(const face_frame *frame)
{
    return IN_PRECISION(real_of(bits_of(frame->data[0]) >> 32 << 32), frame->data[0]);
}

FF_INLINE real skew_of(const face_frame *frame)
{
    return IN_PRECISION(real_of(bits_of(frame->data[0]) << 32 >> 12 | UINT64_C(0x4000000000000000)) - 3,
                        frame->rest[0]);
}

FF_INLINE real datum_without_skew(real friction)
{
    return IN_PRECISION(real_of(bits_of(friction) >> 32 << 32 | UINT64_C(0x80000000)), friction);
}

FF_INLINE void model_halve_face_datum(int k, real datum, real halves[2])
{
    face_frame frame;
    frame.data[k] = frame.rest[k] = datum;
    halves[0] = friction_of(&frame), halves[1] = skew_of(&frame);
}

/* The push of the surface's slope between a cell's centroid and its face. With the cell's own hydrostatic
 * force, which sums to nothing over its faces, this makes up the hydrostatic force at the face and the bed's
 * reaction. */
FF_INLINE real slope_force(const ff_physics *water, const face_side *side)
{
    return 0.5 * water->constants.gravity * (side->face[DEPTH] + side->center[DEPTH]) *
           (side->face[LEVEL] - side->center[LEVEL]);
}

/* On rough ground the two slopes can raise a step against the flow that the cells' own beds do not have. A
 * film would pond behind it and yet be driven on. This is what to add to the level's drop across the face to
 * take that step away. It is 0 on a flat bed and in a lake at rest. */
FF_INLINE real false_dam(const face_side *left, const face_side *right)
{
    real drop = left->center[LEVEL] - right->center[LEVEL];
    real true_rise = (left->center[DEPTH] - right->center[DEPTH]) - drop;
    real rise = (left->face[DEPTH] - right->face[DEPTH]) - (left->face[LEVEL] - right->face[LEVEL]);
    return clamped_to(rise - clamped_to(rise, true_rise), drop);
}

/* A film's slope is limited by its lowest neighbour, and so may dip far under a pond that lies below the
 * film. The pond would pour uphill. This is what to add to the `drop` from the film to the pond to stop that.
 * It fades as the film grows from 2% of the pond's depth to 4%. */
FF_INLINE real false_dip(const face_side *film, const face_side *pond, real drop)
{
    real dip = real_min(film->center[LEVEL] - pond->face[LEVEL], 0.0) - drop;
    real thinness = ramp(2 - 50 * film->center[DEPTH] * inverse(pond->center[DEPTH] + WATER_NEXT_TO_NOTHING));
    return thinness * real_max(dip, 0.0);
}

/* What a face passes beyond what the cell behind it carries, and 2% of that. The tolerance keeps smooth flow
 * on the short path, and is less than any Manning's n is known to. */
FF_INLINE real surplus_of(real volume, real carried)
{
    return real_abs(volume) - 1.02 * real_max(carried, 0.0);
}

/* A Riemann solver lets a drop of the level drive more water across a face than the cell behind it carries,
 * as if nothing resisted. That surplus is here subject to the friction between the two centroids, as Gosse's
 * is (2000, Comput. Math. Appl. 39), which makes uniform flow right at first order. */
FF_INLINE water_flux with_friction(water_flux flux, water_side left, water_side right, real carried,
                                   real friction)
{
    real size = real_abs(flux.volume), surplus = surplus_of(flux.volume, carried);
    mask holds = (surplus > 0) & (friction > 0);
    if (!any(holds))
        return flux;
    mask from_left = flux.volume > 0;
    vec velocity = choose_vec(from_left, left.velocity, right.velocity);
    real discharge = choose(from_left, left.depth, right.depth) *
                     quick_sqrt(dot(velocity, velocity) + WATER_NEXT_TO_NOTHING);
    real third = inverse_cube_root(real_max(0.5 * (left.depth + right.depth), WATER_FILM));
    real drag = 0.5 * choose(from_left, left.celerity, right.celerity) * friction *
                square(third * square(square(third)));
    real passing = size * inverse(real_max(0.5 + quick_sqrt(0.25 + drag * size), 1 + drag * discharge));
    real held = choose(from_left, 1.0, -1.0) * real_min(size - passing, surplus);
    water_flux less = {choose(holds, flux.volume - held, flux.volume),
                       choose_vec(holds, plus_times(flux.momentum, -held, velocity), flux.momentum)};
    return less;
}

/* Along a normal, as the cells behind and ahead count it, each less its own hydrostatic force. */
typedef struct {
    real volume, speed;
    vec behind, ahead;
} sided_flux;

FF_INLINE sided_flux flux_on_both_sides(const ff_physics *water, water_flux flux, water_side behind,
                                        water_side ahead, vec n)
{
    real forces = hydrostatic_force(water, behind.depth) - hydrostatic_force(water, ahead.depth);
    sided_flux out = {flux.volume, quick_max(fastest_wave(behind), fastest_wave(ahead)), flux.momentum,
                      plus_times(flux.momentum, forces, n)};
    return out;
}

/* From the foot to the top. Shear along a step would gain energy from it, and Roe's speeds let films run
 * away, so there both yield to HLL. The false dam's height comes off the slopes within the two cells, half
 * each. It acts on the water that passes the face: on all of a cell's depth it would outweigh the added drop,
 * and push a lake away from rest. */
FF_INLINE sided_flux flux_up_step(const ff_physics *water, const face_frame *frame, real foot_depth,
                                  vec foot_velocity, water_side top, real head, vec n, real dam)
{
    bed_step step = step_between(foot_depth, foot_velocity, top, head, n, skew_of(frame));
    lifted_water lifted = lifted_onto(water, &step);
    vec velocity = plus_times(foot_velocity, lifted.gained, step.up);
    water_side foot = {lifted.depth, velocity, lifted.celerity, dot(velocity, n)};
    bool shears = water->numerics.flux == WATER_FLUX_hllc || water->numerics.flux == WATER_FLUX_roe;
    water_flux flux = flux_chosen(water, shears ? (int)WATER_FLUX_hll : water->numerics.flux, foot, top, n);
    if (shears) {
        vec sharpening = minus(with_shear_wave(flux, foot, top, n).momentum, flux.momentum);
        flux.momentum = plus_times(flux.momentum, ramp(1 - 10 * step.hidden), sharpening);
    }
    real approach = dot(foot_velocity, n), dammed = 0.5 * water->constants.gravity * dam;
    real carried = choose(flux.volume > 0, foot_depth * approach, -top.depth * top.normal);
    flux = with_friction(flux, foot, top, carried, friction_of(frame) * (1 - 0.5 * step.hidden));
    sided_flux out = flux_on_both_sides(water, flux, foot, top, n);
    out.behind = plus_times(plus_times(out.behind, dammed * foot.depth, n),
                            foot_force(&step, &lifted, flux.volume), step.up);
    out.ahead =
        plus_times(plus_times(out.ahead, -dammed * top.depth, n), top_force(water, &step, &lifted), step.up);
    if (any(head < 0)) {
        vec struck = plus_times(bank_force(water, &step, approach, n),
                                fall_force(water, &step, real_max(-flux.volume, 0.0), -approach), n);
        out.behind = choose_vec(head < 0, plus_times(out.behind, to_real(1.0), struck), out.behind);
    }
    return out;
}

FF_INLINE void water_put(real volume, vec momentum, real force, vec n, real out[STATES])
{
    out[DEPTH] = volume;
    vec_put(plus_times(momentum, force, n), out + MOMENTUM);
}

FF_INLINE face_flux with_slope_forces(const ff_physics *water, sided_flux flux, const face_side *left,
                                      const face_side *right, const face_frame *frame)
{
    face_flux out;
    vec n = frame->normal;
    if (water->has_eddies) {
        real over =
            real_min(left->center[LEVEL], right->center[LEVEL]) -
            real_max(left->center[LEVEL] - left->center[DEPTH], right->center[LEVEL] - right->center[DEPTH]);
        eddy_flux eddies = eddies_between(water, frame, left, right, real_max(over, 0.0));
        flux.behind = plus_times(flux.behind, to_real(1.0), eddies.momentum);
        flux.ahead = plus_times(flux.ahead, to_real(1.0), eddies.momentum);
        flux.speed = flux.speed + eddies.speed;
    }
    if (water->numerics.order > 1) {
        flux.behind = plus_times(flux.behind, slope_force(water, left), n);
        flux.ahead = plus_times(flux.ahead, slope_force(water, right), n);
    }
    out.across[0][DEPTH] = out.across[1][DEPTH] = flux.volume;
    vec_put(flux.behind, out.across[0] + MOMENTUM);
    vec_put(flux.ahead, out.across[1] + MOMENTUM);
    out.speed = real_max(flux.speed, WATER_MIN_SPEED);
    out.surface[0] = to_real(0.0);
    return out;
}

FF_INLINE face_flux model_rough_flux(const ff_physics *physics, const face_frame *frame,
                                     const face_side *left, const face_side *right)
{
    real dam = false_dam(left, right), drop = (left->face[LEVEL] - right->face[LEVEL]) + dam;
    drop = drop + (false_dip(left, right, drop) - false_dip(right, left, -drop));
    mask rises = right->face[DEPTH] + drop <= left->face[DEPTH]; /* from left to right */
    real sign = choose(rises, 1.0, -1.0), foot_depth = choose(rises, left->face[DEPTH], right->face[DEPTH]);
    vec n = times(sign, frame->normal);
    vec left_velocity = vec_from(left->face + VELOCITY), right_velocity = vec_from(right->face + VELOCITY);
    water_side top = water_side_of(physics, choose(rises, right->face[DEPTH], left->face[DEPTH]),
                                   choose_vec(rises, right_velocity, left_velocity), n);
    sided_flux up = flux_up_step(physics, frame, foot_depth, choose_vec(rises, left_velocity, right_velocity),
                                 top, real_min(top.depth + sign * drop, foot_depth), n, sign * dam);
    sided_flux flux = {sign * up.volume, up.speed, times(sign, choose_vec(rises, up.behind, up.ahead)),
                       times(sign, choose_vec(rises, up.ahead, up.behind))};
    return with_slope_forces(physics, flux, left, right, frame);
}

/* The well-balanced hydrostatic reconstruction alone (Audusse and others 2004, SIAM J. Sci. Comput. 25). It
 * serves where the step is under a thousandth of the depth, and so changes the discharge by no more, and
 * where friction has no surplus to hold back. */
FF_INLINE face_flux model_flux(const ff_physics *physics, const face_frame *frame, const face_side *left,
                               const face_side *right)
{
    vec n = frame->normal;
    real left_depth = left->face[DEPTH], right_depth = right->face[DEPTH];
    real drop = left->face[LEVEL] - right->face[LEVEL], depths = left_depth + right_depth;
    mask dips = drop * (left->center[LEVEL] - right->center[LEVEL]) < -1e-3 * square(depths);
    mask steps = ((real_abs(left_depth - right_depth - drop) > 5e-4 * depths) | dips) & (depths > 0);
    water_side from = water_side_of(physics, real_max(quick_min(right_depth + drop, left_depth), 0.0),
                                    vec_from(left->face + VELOCITY), n);
    water_side to = water_side_of(physics, real_max(quick_min(left_depth - drop, right_depth), 0.0),
                                  vec_from(right->face + VELOCITY), n);
    water_flux flux = flux_chosen(physics, physics->numerics.flux, from, to, n);
    face_flux out =
        with_slope_forces(physics, flux_on_both_sides(physics, flux, from, to, n), left, right, frame);
    real carried = choose(flux.volume > 0, from.depth * from.normal, -to.depth * to.normal);
    real surplus = surplus_of(flux.volume, carried), friction = friction_of(frame);
    mask holds = (surplus > 1e-5 * depths * out.speed) & (friction > 0);
    out.speed = choose(steps | holds, -1.0, out.speed);
    return out;
}
