/* Four squares of a terrain that meet at a corner, of which two opposite ones lie lower than the others. That
 * is how a diagonal ditch looks, and also a diagonal levee. The squares beyond them tell which it is. */
#pragma once

#include <math.h>
#include <stdbool.h>

/* m: a lower sill holds back nothing that matters. */
#define FF_LEAST_SILL 0.01

/* Heights, and NaN where there is no ground. */
typedef struct {
    double low[2], high[2];
    double beyond_low[2][2];  /* [low] its other two neighbours */
    double beyond_high[2][2]; /* [high][k] its neighbour opposite the low square 1 - k, and so nearer to k */
} ff_saddle;

static inline double saddle_sill(const ff_saddle *it)
{
    return fmin(it->high[0], it->high[1]) - fmax(it->low[0], it->low[1]);
}

/* The low squares of a ditch have banks on their far sides too, and the high ones of a levee have low ground
 * there. The fall along the ditch is taken off. Where neither shows, as between two houses, it is none. */
static inline bool saddle_is_ditch(const ff_saddle *it)
{
    double rise = 0.5 * (it->low[1] - it->low[0]), trench[2], ridge[2], sill = saddle_sill(it);
    for (int i = 0; i < 2; i++) {
        double bank = fmax(it->beyond_low[i][0], it->beyond_low[i][1]) + (i ? -rise : rise);
        trench[i] = fmax(bank - it->low[i], 0);
        ridge[i] = fmax(it->high[i] - fmin(it->beyond_high[i][0] + rise, it->beyond_high[i][1] - rise), 0);
    }
    return sill > FF_LEAST_SILL && fmin(ridge[0], ridge[1]) < 0.2 * sill &&
           trench[0] + trench[1] > ridge[0] + ridge[1] + 0.25 * sill;
}
