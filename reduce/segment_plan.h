/* The plan of a reduce-by-key whose values are wide, such as the blocks of a matrix, for a kernel that sums
 * its segments with FF_FOLD_SEGMENT. A segment keeps the order in which its sources were listed, so a caller
 * that lists them by a name of their own gets the same bits wherever they are stored. */
#pragma once

#include "reduce/status.h"

typedef struct {
    int32_t keys;
    int32_t *start;   /* [key + 1] */
    int32_t *sources; /* [entry] */
} ff_segment_plan;

/* With NULL for `sources`, they are 0, 1, 2 and so on. A negative key leaves its source out. The plan starts
 * zeroed, and can be destroyed after a failure. */
ff_status ff_segment_plan_create(ff_segment_plan *plan, int32_t key_count, int32_t count, const int32_t *keys,
                                 const int32_t *sources, ff_error *error);
void ff_segment_plan_destroy(ff_segment_plan *plan);

/* Puts the sources of each segment in the order of their `names`. Segments must be short. */
void ff_segment_plan_order(ff_segment_plan *plan, const int32_t *names);
