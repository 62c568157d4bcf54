/* The fields of cells, on any lanes. */
#pragma once

#include "solver/kernels/floods.h"
#include "solver/kernels/job.h"

/* All but the gradients. */
FF_INLINE void view_load(const ff_stage *stage, const ff_job *job, int32_t cell, cell_view *view)
{
    state_load(stage, state_buffer(stage, stage->now, job->after_step ? stage->writes : 0), cell,
               view->state);
    cell_data_load(stage, cell, view->data);
    FOR_EACH (k, AUXILIARY)
        view->auxiliary[k] = load(stage->auxiliary + k * stage->stride + cell);
    double time = job->after_step ? stage->now->end_time : stage->now->time;
    view->spot = NULL;
    floods_view(stage, time, job->after_step ? stage->writes : 0, cell, view);
    model_update_auxiliary(&stage->physics, time, view);
}

FF_INLINE void view_field(const ff_stage *stage, const cell_view *view, int field, real value[3])
{
    value[0] = to_real((double)(field == FF_FIELD_ONE));
    value[1] = value[2] = to_real(0.0);
    if (field != FF_FIELD_ONE)
        model_field(&stage->physics, field, view, value);
}
