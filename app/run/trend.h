/* A better start for a gas than one neighbour's state: a line or a parabola through the states of several. */
#pragma once

#include "solver/problem/problem.h"

enum { FF_TREND_TERMS = 2 };

/* The start is that of `initial.from`, plus each share of its lead over the run in that folder. */
typedef struct {
    const char *folders[FF_TREND_TERMS]; /* on the same mesh; NULL from the first that is not used */
    double shares[FF_TREND_TERMS];
} ff_trend;

/* Both are [variable][cell]. A cell that the change would take too far stays as it is. */
void trend_follow(const ff_problem *problem, int64_t cells, const double *change, double *state);
