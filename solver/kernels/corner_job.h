/* What one cell gains through its corners in a stage, on scalar lanes: see solver/problem/corners.h. Both
 * cells of a corner find its flux, to the same bits. */
#pragma once

#include "solver/kernels/floods.h"

#if defined(FF_FLOODS) && !defined(FF_STAGGERED)

/* Over its whole width. */
FF_INLINE face_flux corner_flux(const ff_stage *stage, const ff_corner *corner, double *width)
{
    face_side sides[2] = {};
    face_frame frame = {};
    double state[STATES], data[2][ALL_CELL_DATA];
    frame.normal = vec_from(corner->normal);
    FOR_EACH (side, 2) {
        state_load(stage, state_buffer(stage, stage->now, stage->reads), corner->cells[side], state);
        cell_data_load(stage, corner->cells[side], data[side]);
        model_primitives(&stage->physics, state, data[side], sides[side].center);
        FOR_EACH (p, PRIMITIVES)
            sides[side].face[p] = sides[side].center[p];
        sides[side].offset = times((side ? -0.5 : 0.5) * corner->length, frame.normal);
    }
    face_flux flux = model_corner_flux(&stage->physics, corner, data[0], data[1], &frame, sides, sides + 1);
    if (corner->gate >= 0)
        gate_flux(stage, stage->now, &corner->gate, &frame, sides, sides + 1, &flux);
    *width = frame.area;
    return flux;
}

FF_INLINE void job_corners(const ff_stage *stage, const ff_job *job, int32_t item)
{
    const ff_cornered_cell *cell = job->cornered + item;
    double sums[SUMS] = {0}, width;
    if (stage_steps(stage) && (stage->now->halted || cell_sleeps(&stage->awake, cell->cell)))
        return;
    FF_KEEP_LOOP
    for (int i = 0; i < cell->count; i++) {
        face_flux flux = corner_flux(stage, job->corners + FF_ENTRY_SOURCE(cell->entries[i]), &width);
        FOR_EACH (k, FLUXED)
            sums[k] += width * (FF_ENTRY_SIDE(cell->entries[i]) ? flux.across[1][k] : -flux.across[0][k]);
        sums[SPEED_SUM] += width * flux.speed;
    }
    FOR_EACH (k, SUMS)
        stage->corner_sums[FF_CORNER_SUMS * (item + INT64_C(1)) + k] = sums[k];
}

#else

#define job_corners(...) ((void)0)

#endif
