/* The migration of a checkpoint of format 1, as release 0.1 wrote it. */
#pragma once

#include "app/results/checkpoint.h"

/* Reads the attributes that later formats do not have, and returns the checksum that the file should have. */
int64_t format_1_describe(ff_hdf *file, ff_checkpoint *checkpoint);

ff_status format_1_require_constants(const char *path, const ff_checkpoint *found, const ff_problem *problem,
                                     ff_error *error);

/* Collective. Water's state has neither its bed nor its seas. Fills in the bed from the frame of that step,
 * and NaN where nothing tells. */
ff_status format_1_recover_bed(const char *folder, int64_t step, const ff_model *model, const ff_share *cells,
                               double *state, bool *is_unknown, ff_error *error);
