/* The Jacobian of the first-order residual, by forward differences of the model's own fluxes and sources. */
#pragma once

#include <math.h>

#include "solver/kernels/boundary_flux.h"
#include "solver/kernels/implicit_job.h"
#include "solver/physics/implicit.h"

/* Of an unknown. It is far above the root of a double's precision, because the error of a long difference is
 * smooth, while round-off is not, and slow flow and thin cells multiply it. */
#define NUDGE 0x1p-20

typedef struct {
    real state[STATES], data[ALL_CELL_DATA], value[PRIMITIVES];
} held_cell;

FF_INLINE held_cell held_load(const ff_stage *stage, int buffer, int32_t cell)
{
    held_cell self;
    state_load(stage, state_buffer(stage, stage->now, buffer), cell, self.state);
    cell_data_load(stage, cell, self.data);
    model_primitives(&stage->physics, self.state, self.data, self.value);
    return self;
}

FF_INLINE const int32_t *face_row(const ff_implicit_job *job, int row, int32_t face)
{
    return job->faces.indices + (int64_t)row * job->faces.count + face;
}

FF_INLINE real face_shape(const ff_implicit_job *job, int row, int32_t face)
{
    return load_floats(job->faces.shape + (int64_t)row * job->faces.count + face);
}

FF_INLINE face_frame listed_frame(const ff_stage *stage, const ff_implicit_job *job, int32_t face)
{
    static_assert(FACE_DATA == 0, "a list of faces holds no data");
    face_frame frame = {};
    FOR_EACH (a, AXES)
        frame.normal.at[a] = face_shape(job, a, face);
    frame.area = face_shape(job, 2 * AXES, face);
    frame.data[0] = to_real(0.0);
    frame.per_radius = is_axisymmetric(stage) ? face_shape(job, 2 * AXES + 1, face) : to_real(0.0);
    frame.beta_cutoff = &stage->now->beta_cutoff;
    return frame;
}

FF_INLINE real side_turns(const ff_implicit_job *job, int32_t face, int which)
{
    return load_floats(job->faces.turns + (int64_t)which * job->faces.count + face);
}

/* A flat side, but with the sensor and the coefficients that the residual had. Diffusion then sees only the
 * jump across the face.
 */
FF_INLINE face_side listed_side(const ff_stage *stage, const ff_implicit_job *job, int32_t face, int which)
{
    const int32_t *cell = face_row(job, FF_FACE_CELL + which, face);
    real state[STATES], data[ALL_CELL_DATA], value[PRIMITIVES];
    FOR_EACH (k, STATES)
        state[k] = gather(state_buffer(stage, stage->now, stage->reads) + k * stage->stride, cell);
    FOR_EACH (k, CELL_DATA)
        data[k] = stage->cell_data ? gather(stage->cell_data + k * stage->stride, cell) : to_real(0.0);
    model_primitives(&stage->physics, state, data, value);
    if (stage->rotation)
        values_turn(stage->rotation, side_turns(job, face, which), value);
    face_side side = side_flat(value);
    real slopes[SLOPES];
    if (COEFFICIENTS > 0)
        far_records_load(stage_slopes(stage), cell, SLOPES, slopes);
    FOR_EACH (k, COEFFICIENTS)
        side.coefficient[k] = slopes[FIRST_COEFFICIENT + k];
    if (stage->physics.shock_sensor)
        side.sensor =
            gather(state_buffer(stage, stage->now, stage->writes) + FF_DAMPING_SENSOR * stage->stride, cell);
    FOR_EACH (a, AXES)
        side.offset.at[a] = which == 0 ? face_shape(job, AXES + a, face) : to_real(0.0);
    return side;
}

/* In smooth flow, reconstruction leaves next to no jump at a face. Left open, that of gas at rest under
 * gravity would drive a flow through the Jacobian which the residual does not have. */
FF_INLINE void close_smooth_jump(face_side *left, face_side *right)
{
    real closing = 0.5 * (1 - model_steepness(left->center, right->center));
    FOR_EACH (p, SLOPED) {
        real by = closing * (right->center[p] - left->center[p]);
        left->center[p] = left->center[p] + by;
        right->center[p] = right->center[p] - by;
    }
}

/* With no such unknown, the side stays as it is. The unknowns are in the cell's own axes. */
FF_INLINE face_side side_nudged(const ff_stage *stage, const ff_implicit_job *job, int32_t face, int which,
                                face_side side, int unknown)
{
    real nudge[PRIMITIVES];
    model_unknown_sizes(&job->scales, side.center, nudge);
    FOR_EACH (p, PRIMITIVES)
        nudge[p] = (p == unknown ? NUDGE : 0.0) * nudge[p];
    if (stage->rotation)
        values_turn(stage->rotation, side_turns(job, face, which), nudge);
    FOR_EACH (p, PRIMITIVES)
        side.center[p] = side.face[p] = side.center[p] + nudge[p];
    return side;
}

/* What a cell's own image does to it goes into a block that its diagonal takes away. */
FF_INLINE real block_sign(const ff_stage *stage, const ff_implicit_job *job, int32_t face, int side)
{
    float signs[LANES];
    if (!stage->rotation)
        return to_real(1.0);
    FOR_EACH (i, LANES)
        signs[i] = face_row(job, FF_FACE_CELL, face)[i] == face_row(job, FF_FACE_CELL + 1, face)[i] ? -1 : 1;
    return choose(side_turns(job, face, side) != 0, load_floats(signs), 1.0);
}

/* Scales a number for each equation, and stores those of the first `lanes` in records of `pitch` floats. */
FF_INLINE void equations_store(const ff_implicit_job *job, float *records, int pitch, const int32_t *index,
                               int lanes, const real values[STATES])
{
    float rounded[STATES][LANES];
    FOR_EACH (k, STATES)
        store_floats(rounded[k], job->scales.per_flux[k] * values[k]);
    FOR_EACH (i, LANES)
        if (i < lanes)
            FOR_EACH (k, STATES)
                records[(int64_t)index[i] * pitch + k] = rounded[k][i];
}

FF_INLINE void difference_store(const ff_implicit_job *job, int32_t face, int side, int unknown, real area,
                                const face_flux *nudged, const face_flux *plain)
{
    real column[STATES], factor = area * (side == 0 ? -1 / NUDGE : 1 / NUDGE);
    FOR_EACH (k, STATES)
        column[k] = factor * (nudged->across[0][k] - plain->across[0][k]);
    equations_store(job, job->blocks + unknown * STATES, STATES * STATES,
                    face_row(job, FF_FACE_BLOCK + side, face), LANES, column);
}

/* One loop holds the plain flux and all nudged ones, so that the flux is compiled once. */
FF_INLINE void jacobian_of_face(const ff_stage *stage, const ff_implicit_job *job, int32_t face)
{
    face_frame frame = listed_frame(stage, job, face);
    face_side left = listed_side(stage, job, face, 0), right = listed_side(stage, job, face, 1);
    left.offset = times(to_real(0.5), left.offset);
    right.offset = times(to_real(-1.0), left.offset);
    close_smooth_jump(&left, &right);
    face_flux plain = no_flux(0);
    FF_KEEP_LOOP
    for (int unknown = -1; unknown < 2 * STATES; unknown++) {
        face_side sides[2] = {side_nudged(stage, job, face, 0, left, unknown),
                              side_nudged(stage, job, face, 1, right, unknown - STATES)};
        face_flux flux = model_flux(&stage->physics, &frame, &sides[0], &sides[1]);
        FOR_EACH (k, (FLUX_SIDES - 1) * STATES) /* the matrix conserves, so it takes the mean of two sides */
            flux.across[0][k] = 0.5 * (flux.across[0][k] + flux.across[FLUX_SIDES - 1][k]);
        if (unknown < 0)
            plain = flux;
        else
            difference_store(job, face, unknown / STATES, unknown % STATES,
                             frame.area * block_sign(stage, job, face, unknown / STATES), &flux, &plain);
    }
}

FF_INLINE void jacobian_of_boundary(const ff_stage *stage, const ff_implicit_job *job, int32_t face)
{
    face_frame frame = listed_frame(stage, job, face);
    face_side inside = listed_side(stage, job, face, 0);
    const int32_t *slot =
        face_row(job, FF_FACE_SLOT, face); /* stands for the number too: no flux is recorded */
    face_flux plain = no_flux(0);
    FF_KEEP_LOOP
    for (int unknown = -1; unknown < STATES; unknown++) {
        face_side side = side_nudged(stage, job, face, 0, inside, unknown);
        face_flux flux = boundary_face_flux(stage, stage->now, *face_row(job, FF_FACE_BC, face), slot, slot,
                                            &frame, &side);
        if (unknown < 0)
            plain = flux;
        else
            difference_store(job, face, 0, unknown, frame.area, &flux, &plain);
    }
}

/* About a cell's thickness over its length: 1 for a square or a cube. */
FF_INLINE real thinness(const ff_stage *stage, int32_t cell)
{
    real surface = to_real(0.0);
    FOR_EACH (a, AXES)
        surface = surface + load(stage->shapes + FF_SHAPE_FACING(a, a) * stage->stride + cell);
    real per_side = 2 * AXES / surface;
    real thin = load(stage->volume + cell) * per_side * (AXES == 2 ? per_side : real_sqrt(per_side));
    return is_axisymmetric(stage) ? thin * (2 * M_PI) / load(stage->per_radius + cell) : thin;
}

/* The change of the hoop force with each unknown. */
FF_INLINE void hoop_changes(const ff_stage *stage, const held_cell *self, const real slopes[SLOPES],
                            const real size[PRIMITIVES], real changes[PRIMITIVES])
{
    real plain =
        model_hoop(&stage->physics, self->value, self->data, slopes, slopes + FIRST_COEFFICIENT).force;
    FOR_EACH (unknown, SLOPED) {
        real value[PRIMITIVES];
        FOR_EACH (p, PRIMITIVES)
            value[p] = self->value[p] + (p == unknown ? NUDGE : 0.0) * size[p];
        changes[unknown] =
            (model_hoop(&stage->physics, value, self->data, slopes, slopes + FIRST_COEFFICIENT).force -
             plain) *
            (1 / NUDGE);
    }
}

/* How the sources answer each unknown: their rates, and the hoop force. */
FF_INLINE void source_answers(const ff_stage *stage, const held_cell *self, int32_t cell,
                              const real size[PRIMITIVES], real rates[PRIMITIVES], real hoop[PRIMITIVES])
{
    int32_t index[LANES];
    real slopes[SLOPES];
    FOR_EACH (p, PRIMITIVES)
        rates[p] = hoop[p] = to_real(0.0);
    indices_from(cell, index);
    if (update_needs_slopes(stage))
        far_records_load(stage_slopes(stage), index, SLOPES, slopes);
    source_cell sourced = {self->state, self->data, slopes};
    if (SOURCE_GRADIENTS)
        model_source_rates(&stage->physics, &sourced, rates);
    if (is_axisymmetric(stage))
        hoop_changes(stage, self, slopes, size, hoop);
}

/* The cell's volume over its pseudo-time step is its sum of wave speeds over twice the Courant number. That
 * counts by the geometric mean of its thickness and its length: across a thin cell, no number would be high
 * enough. The step is also so short that, were it explicit, it would change the state by no more than three
 * times itself (after Lian, Xia and Merkle 2009, J. Comput. Phys. 228). That holds a moving shock to a cell
 * or so, and fades with the residual. */
FF_INLINE void jacobian_of_cell(const ff_stage *stage, const ff_implicit_job *job, int32_t cell)
{
    const ff_physics *physics = &stage->physics;
    held_cell self = held_load(stage, stage->reads, cell);
    real residual[STATES], size[PRIMITIVES], upsets[PRIMITIVES], rates[PRIMITIVES], hoop[PRIMITIVES];
    real volume = load(stage->volume + cell);
    state_load(stage, stage->residual, cell, residual);
    real speed_sum =
        load(state_buffer(stage, stage->now, stage->writes) + FF_DAMPING_SPEED * stage->stride + cell);
    real turnover = speed_sum * real_sqrt(thinness(stage, cell)) * (0.5 / job->cfl);
    model_unknown_sizes(&job->scales, self.value, size);
    model_upsets(physics, stage->now->beta_cutoff, self.value, size, residual, upsets);
    source_answers(stage, &self, cell, size, rates, hoop);
    FOR_EACH (unknown, STATES) {
        real change[PRIMITIVES], column[STATES], amounts[STATES];
        FOR_EACH (p, PRIMITIVES)
            change[p] = p == unknown ? size[p] : to_real(0.0);
        model_inertia(physics, stage->now->beta_cutoff, self.value, change, column);
        model_state_change(physics, self.value, change, amounts);
        FOR_EACH (k, STATES)
            column[k] = (turnover + upsets[unknown] * (1.0 / 3)) * column[k] +
                        volume * (job->per_time + rates[unknown]) * amounts[k];
        model_source_change(self.data, amounts, -volume, column);
        if (is_axisymmetric(stage))
            column[RADIAL_STATE] = column[RADIAL_STATE] - volume * hoop[unknown];
        equations_store(job, job->blocks + unknown * STATES, STATES * STATES, job->row + cell,
                        stage->cells - cell, column);
    }
}
