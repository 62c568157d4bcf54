/* One cell of FF_JOB_STABILITY, on scalar lanes. solver/time/stability.c sums and judges its rows. */
#pragma once

#include "solver/kernels/job.h"
#include "solver/kernels/residual.h"
#include "solver/physics/residual_scales.h"

/* Two forward Euler steps in a row: the first two stages of a step, or with one stage this step and the last,
 * whose start is still in the spare buffer. Each state is brought to the units of the first. Momentum weighs
 * as much as the others together, so that the sum is the energy of a wave. */
FF_INLINE void job_stability(const ff_stage *stage, const ff_job *job, int32_t index)
{
    double start[STATES], other[STATES], unused[STATES] = {0}, rows[FF_STABILITY_ROWS] = {0};
    residual_cell cell = {};
    cell.turnover = cell.length = cell.face_area = cell.beta = 1;
    state_load(stage, state_buffer(stage, stage->now, 0), index, start);
    state_load(stage, state_buffer(stage, stage->now, stage->index > 0 ? stage->reads : 2), index, other);
    state_load(stage, state_buffer(stage, stage->now, stage->writes), index, cell.state);
    cell_data_load(stage, index, cell.data);
    residual_scales scales = model_residual_scales(&stage->physics, &cell, unused);
    FOR_EACH (k, CONSERVED) {
        double change = cell.state[k] - start[k];
        double first = stage->index > 0 ? other[k] - start[k] : (start[k] - other[k]) * job->step_ratio;
        double second = stage->index > 0 ? change / stage->blend - first : change;
        double weight = k == 0 ? 1 : scales.terms[k] > 0 ? scales.terms[0] / scales.terms[k] : 0;
        weight = square(weight) * (equation_of(k) == 1 ? EQUATIONS - 1 : 1);
        rows[FF_STABILITY_FIRST] += weight * square(first);
        rows[FF_STABILITY_SECOND] += weight * square(second);
        rows[FF_STABILITY_DIFFERENCE] += weight * square(second - first);
    }
    rows[FF_STABILITY_STATE] = square(scales.terms[0]);
    FOR_EACH (row, FF_STABILITY_ROWS)
        job->out[row * (int64_t)job->count + index] = rows[row];
}
