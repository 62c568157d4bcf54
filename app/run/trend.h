/* A better start for a gas than one neighbour's state: a line or a parabola through the states of several. */
#pragma once

#include "app/results/checkpoint.h"

enum { FF_TREND_TERMS = 2 };

/* The start is that of `initial.from`, plus each share of its lead over the run in that folder. */
typedef struct {
    const char *folders[FF_TREND_TERMS]; /* on the same mesh; NULL from the first that is not used */
    double shares[FF_TREND_TERMS];
} ff_trend;

/* Collective. Changes the state of `initial.from`, but not in cells that the trend would take too far. */
ff_status trend_follow(const ff_trend *trend, const ff_problem *problem, ff_mesh_identity mesh,
                       const ff_share *cells, double *state, ff_error *error);

/* A list of shares and folders. */
struct json_t *trend_as_json(const ff_trend *trend);
