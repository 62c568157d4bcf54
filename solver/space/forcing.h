/* Brings the values of boundaries and sources to the kernels: see ff_location. */
#pragma once

#include "reduce/segment_plan.h"
#include "solver/problem/sample.h"
#include "solver/space/space.h"

typedef struct {
    const ff_value *value;
    ff_input input;
    ff_places sampled; /* the value need not be valid elsewhere */
    double scale;      /* to the kernels' units */
    double *shares;    /* [place] of its area that counts, with terrain below the cell; or NULL */
    int32_t width;     /* of its row in the pool, which is 0 where it has no place */
    /* Of a source in a region, else NULL: its cells, their places in the row, and the groups that make that
     * up. */
    int32_t *chosen, *slots, *groups;
    double from, until; /* it serves the steps that start in this span, and need not be valid outside */
    double next_jump;   /* which ends what the pool holds of it */
    ff_location location;
} ff_forcing_term;

typedef struct {
    FF_LIST(ff_forcing_term) terms;
    ff_segment_plan faces; /* of each boundary */
    double *areas;         /* [boundary] */
    int64_t pool_size;
    double *row, *samples; /* room for the longest term */

    /* The host must refresh some terms before each step. The pool begins with those, [stage][live_width], so
     * that one copy brings them all. */
    bool live;
    int64_t live_width;
    double *live_rows;

    FF_LIST(double) events;
    FF_LIST(int32_t) series_start;
    FF_LIST(double) series_time;
    FF_LIST(double) series_value;
} ff_forcing;

/* Sets the space's `bc` and `slot`, and its stage's conditions, sources and pool. */
ff_status forcing_create(ff_forcing *forcing, ff_space *space, ff_error *error);

/* Whether the host must evaluate it for a step that starts then. */
bool forcing_is_live_at(const ff_forcing_term *term, double time);

/* The tables, as the host has them. */
ff_time_series forcing_series(const ff_forcing *forcing);

/* The first time after this one at which a value jumps, or INFINITY. A batch of steps must end there. */
double forcing_next_jump(const ff_forcing *forcing, double time);

/* Evaluates the values that have jumped by this time. forcing_refresh does so too. */
ff_status forcing_follow_jumps(const ff_forcing *forcing, const ff_space *space, double time,
                               ff_error *error);

/* Evaluates the values that vary in time, and are in force in a step from `start`, at its stages' times. */
ff_status forcing_refresh(const ff_forcing *forcing, const ff_space *space, double start, const double *times,
                          int stages, ff_error *error);

/* Evaluates the boundaries' constant values again. */
ff_status forcing_renew_constants(const ff_forcing *forcing, const ff_space *space, ff_error *error);

void forcing_destroy(ff_forcing *forcing);
