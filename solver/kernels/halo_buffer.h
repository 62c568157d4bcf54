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
    int32_t index = halo->cells[cell];
    if (stage->exchanged && state > 0)
        return;
    bool is_substep = stage->multirate.tiers && stage_steps(stage);
    int ahead =
        is_substep ? tier_buffer(stage->multirate.tiers[index].own, stage->multirate.substep) : stage->reads;
    int buffer = (stage->now->current + ahead) % FF_STATE_BUFFERS;
    double *held =
        index + (stage->exchanged ? stage->exchanged
                                  : stage->states + (buffer * halo->states + state) * stage->stride);
    double *sent = halo->message + (int64_t)cell * halo->states + state;
    if (halo->incoming)
        *held = *sent;
    else
        *sent = *held;
    if (halo->incoming && state == 0 && !stage->exchanged && stage->awake.wet_step && stage_steps(stage) &&
        *held != 0)
        ghost_is_wet(&stage->awake, index, stage->now->step);
}
