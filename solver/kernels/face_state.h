/* The values that a staggered model keeps on faces. A face between two tiles or ranks is advanced by both, to
 * the same bits. */
#pragma once

#include "solver/kernels/substep.h"

FF_INLINE double *face_buffer(const ff_stage *stage, const ff_step_state *now, int ahead)
{
    return stage->face_states + buffer_ahead(now, ahead) * stage->face_stride;
}

FF_INLINE void face_numbers(const face_frame *frame, int32_t number[LANES])
{
    FOR_EACH (i, LANES)
        number[i] = index_in(frame->data[0], i);
}

/* Each datum is `stride` on from the last. */
FF_INLINE void face_data_load(const double *data, int64_t stride, face_frame *frame)
{
    frame->data[0] = frame->rest[0] = to_real(0.0);
    FOR_EACH (k, FACE_DATA)
        IN_PRECISION(frame->data[k] = load(data + k * stride),
                     load_halves(data + k * stride, frame->data + k, frame->rest + k));
}

/* What a face passes, as its cells sum it. */
FF_INLINE real through_face(const ff_stage *stage, const face_frame *frame, real flux)
{
    return stage_is_substep(stage) ? choose(frame->share > 0, frame->share * frame->area * flux, 0.0)
                                   : frame->area * flux;
}

/* Completes a frame that has its data. */
FF_INLINE void face_state_load(const ff_stage *stage, const ff_step_state *now, face_frame *frame)
{
    frame->dt = to_real(stage->evaluates ? 0.0 : now->dt);
    frame->whole_dt = to_real(stage->evaluates ? 0.0 : now->whole_dt);
    if (!STAGGERED)
        return;
    int32_t number[LANES];
    face_numbers(frame, number);
    frame->kept = gather(face_buffer(stage, now, stage->reads), number);
}

FF_INLINE void face_state_store(const ff_stage *stage, const ff_step_state *now, const face_frame *frame,
                                const face_flux *flux)
{
    if (!STAGGERED || !stage_steps(stage))
        return;
    int32_t number[LANES];
    face_numbers(frame, number);
    real after = flux->kept;
    if (stage->index > 0) {
        real start = gather(face_buffer(stage, now, 0), number);
        after = start + stage->blend * (after - start);
    }
    double *out = face_buffer(stage, now, stage->writes);
    FOR_EACH (i, LANES)
        out[number[i]] = lane(after, i);
}
