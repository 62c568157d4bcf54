/* What the terrain tells the open boundaries of water: the values of solver/models/water/tables.h. */
#pragma once

#include "solver/models/water/sea.h"
#include "solver/models/water/valleys.h"

/* Values on their way into the pool. */
typedef struct {
    int64_t offset, count;
    double *values;
} ff_end_block;

/* An `outflow` with no stated slope. */
typedef struct {
    const ff_condition *condition;
    int32_t count;
    ff_outflow_face *faces;
    ff_end_block sea;
} ff_outflow;

/* The lowest cell of a `discharge`. */
typedef struct {
    int32_t cell; /* in the space's order; FF_NO_CELL if it is another rank's */
    int64_t copy; /* where in the pool its depth is then copied to */
} ff_gauge;

/* The space's `model_data`. */
typedef struct {
    FF_LIST(ff_end_block) blocks;
    FF_LIST(ff_outflow) outflows;
    FF_LIST(ff_gauge) gauges;
    int32_t *position;  /* of each cell in the space's order; found for the first gauge */
    ff_valleys valleys; /* found for the first outflow */
} ff_ends;

/* Members of ff_space_hooks. */
ff_status ends_describe(ff_space *space, const ff_condition *condition, const ff_places *faces, double length,
                        ff_bc *bc, int64_t *pool_size, ff_error *error);
ff_status ends_upload(const ff_space *space, ff_error *error);
ff_status ends_share_gauges(ff_space *space, const double *depths, ff_error *error);
void survey_outflows(const ff_space *space, ff_outflow_survey *surveys);
void ends_destroy(ff_space *space);
