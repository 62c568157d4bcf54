/* Copies the states of some cells between a state buffer and a message. */
#pragma once

#include "solver/kernels/stage.h"

typedef struct {
    bool incoming;
    int states;
    int32_t count;
    const int32_t *cells; /* in the back end's order */
    double *message;      /* [cell][state] */
} ff_halo_buffer;

/* One number of the message, from or to the buffer that the stage reads. */
FF_INLINE void halo_copy(const ff_stage *stage, const ff_halo_buffer *halo, int32_t cell, int state)
{
    int buffer = (stage->now->current + stage->reads) % FF_STATE_BUFFERS;
    double *held = stage->states + (buffer * halo->states + state) * stage->stride + halo->cells[cell];
    double *sent = halo->message + (int64_t)cell * halo->states + state;
    if (halo->incoming)
        *held = *sent;
    else
        *sent = *held;
    if (halo->incoming && state == 0 && stage->awake.wet_step && stage_steps(stage) && *held != 0)
        ghost_is_wet(&stage->awake, halo->cells[cell], stage->now->step);
}
