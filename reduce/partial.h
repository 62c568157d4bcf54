/* Exact sums left unrounded, for callers that merge them across ranks.
 *
 * Each adds into `sums`, which lives where the context computes. None waits or allocates, so a CUDA graph can
 * capture them. */
#pragma once

#include <faceflux/reduce.h>

#include "reduce/exact.h"

FF_BEGIN_C

/* One sum for each distinct id, ascending. */
ff_status ff_partial_by_id(ff_id_plan *plan, const double *values, ff_exact *sums);

/* A plan whose ids are the indices of their sums in the output, of which all else is left alone. */
ff_status ff_index_plan_create(ff_id_plan **plan, ff_context *context, int64_t n, const int32_t *ids);

/* For sums that are whole on this rank: rounds each, and overwrites its place in `out`. */
ff_status ff_rounded_by_id(ff_id_plan *plan, const double *values, double *out);

/* Arrays are row-major. `c` and `mask` may be NULL. */
ff_status ff_partial_axis(ff_context *context, const double *b, const double *c, const int64_t shape[3],
                          int axis, ff_exact *sums);
ff_status ff_partial_rows(ff_context *context, const double *values, const uint8_t *mask, int64_t rows,
                          int64_t columns, ff_exact *sums);

FF_END_C
