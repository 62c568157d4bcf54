/* Finds the boxes that may hold a point, through a uniform grid over them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "reduce/status.h"

typedef struct {
    double low[2], high[2];
} bin_box;

/* Starts zeroed. */
typedef struct {
    bin_box bounds;
    int32_t counts[2]; /* bins along x and y */
    size_t *start;     /* [bin + 1] */
    int32_t *members;
} ff_bins;

/* Makes at most columns x rows bins, and fewer if the boxes would each be in many. */
ff_status bins_build(const bin_box *boxes, int32_t count, int32_t columns, int32_t rows, ff_bins *bins,
                     ff_error *error);
void bins_destroy(ff_bins *bins);

/* Returns how many boxes share the point's bin, and points at their indices. */
size_t bins_find(const ff_bins *bins, double x, double y, const int32_t **members);

/* Whether one of the boxes that share a bin with this one passes the test. Some may be tried twice. */
bool bins_any(const ff_bins *bins, const bin_box *box, bool (*test)(void *context, int32_t member),
              void *context);
