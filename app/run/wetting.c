#include "app/run/wetting.h"

#include <math.h>

typedef struct {
    const ff_subgrid *subgrid;
    int32_t cell;
    const ff_cell_flood *flood;
    const double *point;
    double top;
} ladder;

static double row_of(const ladder *self, int row)
{
    return self->flood->rungs[(row - FF_RUNGS_WET) * self->flood->stride];
}

/* A sheet was as much slower as Manning's formula makes it. `count` is of the rungs up to this one. */
static double level_of(const ladder *self, int count)
{
    double depth = FF_RUNG_DEPTH(self->top, count), slower = cbrt(pow(depth / self->flood->depth, 2));
    const double velocity[] = {slower * self->flood->velocity[0], slower * self->flood->velocity[1]};
    return subgrid_surface(self->subgrid, self->cell, self->point, depth, velocity);
}

static ff_wetting times_of(const ladder *self, int count)
{
    return (ff_wetting){row_of(self, FF_RUNG_FIRST + count - 1) - 1,
                        row_of(self, FF_RUNG_LASTED + count - 1) +
                            (row_of(self, FF_RUNGS_WET) >= count ? self->flood->end : 0)};
}

/* Over the highest rung that it reached, the level closes in on its peak, at first at the pace that it had.
 */
static ff_wetting near_peak(const ladder *self, int count, double level)
{
    const ff_cell_flood *flood = self->flood;
    double low = level_of(self, count);
    double room =
        subgrid_surface(self->subgrid, self->cell, self->point, flood->depth, flood->velocity) - low;
    double share = fmin((level - low) / fmax(room, 1e-12), 1 - 1e-9);
    ff_wetting own = times_of(self, count), below = times_of(self, count - (count > 1));
    double spans = -log(1 - share) * room / fmax(low - level_of(self, count - 1), 1e-12);
    return (ff_wetting){own.arrival + fmin(share * fmax(flood->peak_time - own.arrival, 0),
                                           spans * (own.arrival - below.arrival)),
                        own.duration - fmin(share * own.duration, spans * (below.duration - own.duration))};
}

ff_wetting wetting_at(const ff_subgrid *subgrid, int32_t cell, const ff_cell_flood *flood,
                      const double point[2], double level)
{
    ladder self = {subgrid, cell, flood, point, subgrid_full_depth(subgrid, cell, WATER_ARRIVAL_DEPTH)};
    int reached = 0;
    while (reached < FF_RUNGS && row_of(&self, FF_RUNG_FIRST + reached) > 0)
        reached++;
    if (reached == 0)
        return (ff_wetting){flood->peak_time, 0};
    if (level <= level_of(&self, 1))
        return times_of(&self, 1);
    if (level >= level_of(&self, reached))
        return near_peak(&self, reached, level);
    int low = 1, high = reached;
    while (high - low > 1)
        *(level_of(&self, (low + high) / 2) < level ? &low : &high) = (low + high) / 2;
    double share = (level - level_of(&self, low)) / (level_of(&self, high) - level_of(&self, low));
    ff_wetting from = times_of(&self, low), to = times_of(&self, high);
    return (ff_wetting){from.arrival + share * (to.arrival - from.arrival),
                        from.duration + share * (to.duration - from.duration)};
}
