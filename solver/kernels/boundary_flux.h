/* One boundary face: finds its condition, gets the model's flux and records it for the monitors. */
#pragma once

#include "solver/kernels/face_state.h"

/* All lanes are on one boundary, whose conditions start at `bc`. `slot` is each face's index in that patch
 * and `number` its place among all boundary faces. */
FF_INLINE face_flux boundary_face_flux(const ff_stage *stage, const ff_step_state *now, int bc,
                                       const int32_t *slot, const int32_t *number, const face_frame *frame,
                                       const face_side *inside)
{
    /* Steps end where a condition does, so the time at a step's start decides for all of its stages. */
    const ff_bc *condition = stage->bcs + bc;
    while (now->time >= condition->until)
        condition++;
    const double *gauged =
        (condition->gauge_is_own ? state_buffer(stage, now, 0) : stage->pool) + condition->gauge;
    prescribed_data inputs = {
        condition->locations,        stage->pool, stage->series_values, stage->index, slot, gauged,
        now->time - condition->from, now->force};
    face_flux flux = model_boundary_flux(&stage->physics, condition->type, &inputs, frame, inside);

    if (stage->boundary_fluxes)
        FOR_EACH (k, STATES + SURFACE_VALUES) {
            double *row = stage->boundary_fluxes + k * (int64_t)stage->boundary_faces;
            real value = k < STATES ? flux.across[0][k % STATES] : flux.surface[k < STATES ? 0 : k - STATES];
            wide sum = stage->weight * widen(through_face(stage, frame, value));
            if (stage->index > 0)
                sum = wide_gather(row, number) + sum;
            if (stage_is_substep(stage)) { /* the first span starts the sum */
                mask is_first = frame->share * (double)FF_SUBSTEPS == (double)(stage->multirate.substep + 1);
                sum = wide_choose(is_first, to_wide(0.0), wide_gather(row, number)) + sum;
            }
            FOR_EACH (i, LANES)
                row[number[i]] = wide_lane(sum, i);
        }
    return flux;
}
