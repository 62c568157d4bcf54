/* The making of a frame on one core. */
#pragma once

#include "solver/kernels/fields.h"

FF_INLINE void fill_field(const ff_stage *stage, const ff_job *job, const ff_column *column, int width,
                          int32_t first, int32_t end)
{
    double *out = job->out + column->offset;
    for (int32_t cell = first; cell < end; cell += LANES) {
        cell_view view = {0};
        real value[3];
        view_load(stage, job, cell, &view);
        view_field(stage, &view, column->field, value);
        FOR_EACH (k, LANES)
            FOR_EACH (c, 3)
                if (c < width && cell + k < end)
                    out[(int64_t)job->place[cell + k] * width + c] = lane(value[c], k);
    }
}

static void fill_frame(const ff_stage *shared_stage, const ff_job *shared_job, int32_t first, int32_t end)
{
    const ff_stage stage = *shared_stage;
    const ff_job job = *shared_job;
    for (const ff_column *column = job.columns; column < job.columns + job.column_count; column++)
        if (column->count == 1)
            fill_field(&stage, &job, column, 1, first, end);
        else
            fill_field(&stage, &job, column, 3, first, end);
}
