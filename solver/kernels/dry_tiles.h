/* A tile that is dry with all its neighbours sleeps: stages pass it by, and its arrays hold what they would
 * write. Water moves by one cell in a stage, so a tile that gets wet wakes its neighbours in time. Only the
 * host puts tiles to sleep: see solver/space/dry_tiles.h. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "reduce/portable.h"

/* Tiles begin at multiples of the second. */
enum { FF_TILE_NEIGHBOURS = 16, FF_TILE_ALIGNMENT = 32, FF_NO_TILE = -1 };

/* In place of a pass's first tile: it runs those on the list. */
enum { FF_AWAKE_TILES = -1 };

typedef struct {
    int64_t *wet_step;         /* [tile] the last in which it held water; NULL if no tile ever sleeps */
    const int32_t *neighbours; /* [tile][FF_TILE_NEIGHBOURS] */
    const int32_t *tile_of;    /* [cell / FF_TILE_ALIGNMENT] */
    int32_t *is_awake;         /* [tile] */
    int32_t *list, *count;     /* of those awake, with FF_NO_TILE behind them; `list` is NULL to run all */

    /* Tiles that read ghosts run after the others, so they have a list of their own. Above is the one to run.
     */
    int32_t *lists[2], *counts;
    int32_t interior, first_ghost;
    const int32_t *beside; /* [ghost] a tile that shares a face with it, and has any others for neighbours */
} ff_awake;

/* Then its neighbours are awake already. */
FF_INLINE bool tile_was_wet(const ff_awake *awake, int tile, int64_t step)
{
    return !awake->list || awake->wet_step[tile] >= step - 1;
}

FF_INLINE bool cell_sleeps(const ff_awake *awake, int32_t cell)
{
    return awake->list && !awake->is_awake[awake->tile_of[cell / FF_TILE_ALIGNMENT]];
}

FF_INLINE void tile_wake(const ff_awake *awake, int32_t tile)
{
    if (tile == FF_NO_TILE || FF_ON_DEVICE(atomicExch(awake->is_awake + tile, 1),
                                           __atomic_exchange_n(awake->is_awake + tile, 1, __ATOMIC_RELAXED)))
        return;
    bool is_outer = tile >= awake->interior;
    int32_t *list = is_outer ? awake->lists[1] : awake->lists[0], *count = awake->counts + is_outer;
    list[FF_ON_DEVICE(atomicAdd(count, 1), __atomic_fetch_add(count, 1, __ATOMIC_RELAXED))] = tile;
}

/* All around it is still dry in this stage, so it makes no difference whether this stage runs it. */
FF_INLINE void tile_wake_neighbour(const ff_awake *awake, int tile, int which)
{
    tile_wake(awake, awake->neighbours[(int64_t)tile * FF_TILE_NEIGHBOURS + which]);
}

/* Water has come into another rank's cell, and the tile beside that counts as wet. It has yet to run. */
FF_INLINE void ghost_is_wet(const ff_awake *awake, int32_t ghost, int64_t step)
{
    int32_t tile = awake->beside[ghost - awake->first_ghost];
    if (tile == FF_NO_TILE)
        return;
    if (!tile_was_wet(awake, tile, step)) {
        tile_wake(awake, tile);
        for (int i = 0; i < FF_TILE_NEIGHBOURS; i++)
            tile_wake_neighbour(awake, tile, i);
    }
    awake->wet_step[tile] = step;
}
