/* A better start for a gas than one neighbour's state: a straight line through the states of two. */
#pragma once

#include "solver/problem/problem.h"

/* The start is that of `initial.from`, plus `share` times its lead over the run in `folder`. */
typedef struct {
    const char *folder; /* on the same mesh; or NULL for no trend */
    double share;
} ff_trend;

/* Both states are [variable][cell]. A cell that the line would take too far stays as it is. */
void trend_follow(const ff_problem *problem, int64_t cells, double share, const double *other, double *state);
