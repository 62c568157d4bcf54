#include "app/run/trend.h"

#include <math.h>

enum { DENSITY, MOMENTUM, MOST_VALUES = 8 };

/* Of its density, its heat or its turbulence, the least that a cell keeps. */
static const double least_share = 0.5;

static double internal_energy(const double values[MOST_VALUES], int axes)
{
    double squares = 0;
    for (int a = 0; a < axes; a++)
        squares += values[MOMENTUM + a] * values[MOMENTUM + a];
    return values[MOMENTUM + axes] - squares / (2 * values[DENSITY]);
}

void trend_follow(const ff_problem *problem, int64_t cells, const double *change, double *state)
{
    int axes = problem->mesh->dimension, flow = axes + 2, count = flow;
    for (int e = FF_FLOW_EQUATIONS; problem->model->equations[e].name && count < MOST_VALUES; e++)
        count++;
    for (int64_t cell = 0; cell < cells; cell++) {
        double was[MOST_VALUES] = {0}, next[MOST_VALUES] = {0};
        for (int k = 0; k < count; k++) {
            was[k] = state[k * cells + cell];
            next[k] = was[k] + change[k * cells + cell];
            if (k >= flow && was[k] > 0)
                next[k] = fmax(next[k], least_share * was[k]);
        }
        if (next[DENSITY] > least_share * was[DENSITY] &&
            internal_energy(next, axes) > least_share * internal_energy(was, axes))
            for (int k = 0; k < count; k++)
                state[k * cells + cell] = next[k];
    }
}
