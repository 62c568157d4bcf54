/* Local time steps of a flood (Osher and Sanders 1983, Math. Comp. 41). A step has eight substeps, and a cell
 * of tier r takes 2^r of them at once. A face goes at the pace of its quicker cell, and its flux is taken
 * when its span ends. The slower cell keeps that pending, so both count the same water. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "reduce/portable.h"

enum { FF_TOP_TIER = 3, FF_SUBSTEPS = 1 << FF_TOP_TIER };

typedef struct __attribute__((aligned(2))) {
    uint8_t own;
    uint8_t quickest; /* among its faces; 0 for a ghost */
} ff_tier;

typedef struct {
    ff_tier *tiers;      /* [stride]; NULL if all cells take one step */
    uint32_t *due;       /* [tile] a bit for each tier among its faces; NULL to run every tile each time */
    double *pending;     /* [value][stride] sums of fluxes, weighted by their share of the step */
    const double *sizes; /* [stride] area over perimeter */
    double *speeds;      /* [stride] that over the stable step, as the cell last found it */
    double *saved;       /* [row][stride] the auxiliary fields and then the records, as the step began */
    int substep;
} ff_multirate;

/* The highest tier whose span ends with the substep. */
FF_INLINE int ending_tier(int substep)
{
    return (substep & 1) + ((substep & 3) == 3) + (substep == 7);
}

/* The state buffer, counted on from the current one, that holds a cell as the substep begins. All cells end
 * the step in the next buffer, and none writes the one that others read of it. */
FF_INLINE int tier_buffer(int tier, int substep)
{
    int taken = substep >> tier, left = (FF_SUBSTEPS >> tier) - taken;
    return taken == 0 ? 0 : 1 + (left & 1);
}

FF_INLINE bool tile_is_due(const ff_multirate *multirate, int tile)
{
    return !multirate->due || (multirate->due[tile] & ((2u << ending_tier(multirate->substep)) - 1));
}
