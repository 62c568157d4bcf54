/* A grid's squares or cubes shared out in blocks: in bricks, or else one for each rank, by halving the ranks
 * and the longest side in turn. Private to mesh/. */
#pragma once

#include "mesh/bricks.h"
#include "mesh/list.h"

/* One that passes the grid's high side goes on from its low side. */
typedef struct {
    int32_t first[3], size[3];
} grid_block;

typedef FF_LIST(grid_block) grid_blocks;

/* The wall is one of squares. */
int block_owner(const int32_t cells[3], const brick_wall *wall, const int32_t square[3]);

/* Adds the rank's blocks, each with `layers` more all round, as if every axis were periodic. */
ff_status blocks_around_rank(const int32_t cells[3], const brick_wall *wall, int rank, int layers,
                             grid_blocks *blocks, ff_error *error);
void blocks_destroy(grid_blocks *blocks);

/* The block's nodes, as a block of the grid of nodes. */
grid_block block_corners(const grid_block *block, const int32_t cells[3], int dimension);

int32_t block_size(const grid_block *block);

/* The place in a grid with those counts of the block's member with that index, in the grid's order. */
void block_member(const grid_block *block, const int32_t counts[3], int32_t index, int32_t at[3]);
