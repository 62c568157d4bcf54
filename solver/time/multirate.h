/* The host's part in the local time steps of solver/kernels/multirate.h. */
#pragma once

#include "solver/space/space.h"

enum { FF_SPREADINGS = 3 };

typedef struct {
    ff_job jobs[FF_SPREADINGS + 1];
} ff_tiering;

/* Completes the stage's `multirate`, after the back end's `build`. */
ff_status multirate_create(ff_tiering *tiering, ff_space *space, ff_error *error);

/* Queues the sorting into tiers for the step that is planned. */
ff_status multirate_queue_tiers(const ff_tiering *tiering, ff_space *space, ff_error *error);
