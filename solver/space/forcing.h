/* Brings the values of boundaries and sources to the kernels: see ff_location. */
#pragma once

#include "solver/problem/sample.h"
#include "solver/space/space.h"

typedef struct {
    const ff_value *value;
    ff_input input;
    ff_places places;
    double scale;       /* to the kernels' units */
    uint8_t *inside;    /* the places that count; NULL for all */
    ff_places sampled;  /* those that count, in order: the value need not be valid elsewhere */
    double *shares;     /* [place] of its area that counts, with terrain below the cell; or NULL */
    int32_t *chosen;    /* their index, if a region picks them */
    double from, until; /* it serves the steps that start in this span, and need not be valid outside */
    double next_jump;   /* which ends what the pool holds of it */
    ff_location location;
} ff_forcing_term;

typedef struct {
    FF_LIST(ff_forcing_term) terms;
    int32_t *faces; /* the boundary faces, boundary by boundary */
    int64_t pool_size;
    double *row; /* room for the longest term */
    bool live;   /* the host must refresh some before each step */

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

void forcing_destroy(ff_forcing *forcing);
