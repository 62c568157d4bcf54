/* A whole mesh in tiles, and a stage run on them. The cpu and cuda back ends differ only in how they run a
 * pass. */
#pragma once

#include "solver/space/space.h"

typedef struct {
    /* Set by the back end. */
    int tile_cells;
    size_t scratch_pool;  /* that tiles running together share; 0 if that is no limit */
    size_t scratch_extra; /* that each takes beyond its own */
    void (*run_pass)(ff_space *space, ff_pass pass, const ff_stage *stage, int first, int count);

    /* First the `interior` tiles, which read no ghost, then the rest of the `count` that hold own cells.
     * Behind them come tiles of ghosts, which only find slopes. */
    ff_tiles tiles;
    int interior, count, ghost_count;
    size_t scratch_bytes[FF_PASS_UPDATE + 1];

    ff_plan *flux_plan, *speed_plan; /* for the Thrust method */
    double *speed_totals;            /* the x of its Update */
} ff_tiling;

/* The length of the stage's slopes, which tiling_build makes unless the back end has. */
int64_t tiling_slope_count(const ff_space *space);

ff_status tiling_build(ff_tiling *tiling, ff_space *space, const double *face_data, ff_error *error);
ff_status tiling_stage(const ff_tiling *tiling, ff_space *space, const ff_stage *stage, ff_error *error);
void tiling_slopes(const ff_tiling *tiling, ff_space *space, const ff_stage *stage);
void tiling_destroy(ff_tiling *tiling);

/* Between solver/space/tiling.c and tile_methods.c: the cell that each row of fluxes leaves and enters, or
 * -1. */
typedef struct {
    FF_LIST(int32_t) losing;
    FF_LIST(int32_t) gaining;
} ff_row_map;

ff_status methods_map_tile(const ff_space *space, const ff_tile *tile, ff_row_map *map, ff_error *error);
ff_status methods_create(ff_tiling *tiling, ff_space *space, const ff_row_map *map, ff_error *error);
