/* Which tiles may sleep, and putting them to sleep between batches: see solver/kernels/dry_tiles.h. */
#pragma once

#include "reduce/status.h"
#include "solver/kernels/tile.h"

struct ff_space;

typedef struct {
    int count;
    int room;       /* the blocks that a GPU launches for the list; any tiles beyond those take turns */
    int version;    /* changes with `room`, so that recorded launches are made anew */
    int64_t review; /* the step from which the next is due */

    /* On the host. */
    int32_t *neighbours, *lists[2], *is_awake;
    uint8_t *restless; /* [tile] water may appear in it while all around is dry */
    int64_t *wet_step;
} ff_dry_tiles;

/* `position` is that of each of the mesh's cells in the space's order. Does nothing without `inlets`. */
ff_status dry_tiles_create(struct ff_space *space, const ff_tile *tiles, int interior, int count,
                           const int32_t *position, ff_error *error);

/* Before a batch of steps. */
ff_status dry_tiles_review(struct ff_space *space, int64_t step, ff_error *error);

/* After the host has changed the state. */
ff_status dry_tiles_wake(struct ff_space *space, int64_t step, ff_error *error);

void dry_tiles_destroy(ff_dry_tiles *dry);
