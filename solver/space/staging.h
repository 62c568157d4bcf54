/* Host memory that the back end copies to and from at its full speed. */
#pragma once

#include "solver/space/space.h"

/* Starts zeroed; staging_destroy is safe after any failure. */
typedef struct {
    double *values; /* zeroed */
    size_t bytes;
    const ff_backend *pinned_by;
} ff_staging;

ff_status staging_create(ff_staging *staging, const ff_space *space, int64_t doubles, ff_error *error);
void staging_destroy(ff_staging *staging);
