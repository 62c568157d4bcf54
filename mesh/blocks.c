#include "mesh/blocks.h"

#include <stdbool.h>
#include <stdlib.h>

/* Narrows the grid down to one rank's block: the one that holds `square`, or without that, `rank`'s. */
static int descend(const int32_t cells[3], int rank_count, const int32_t *square, int rank, grid_block *block)
{
    *block = (grid_block){.size = {cells[0], cells[1], cells[2]}};
    int first = 0;
    while (rank_count > 1) {
        int axis = 2, lower_ranks = rank_count / 2;
        for (int other = 1; other >= 0; other--)
            axis = block->size[other] > block->size[axis] ? other : axis;
        int32_t lower = (int32_t)(((int64_t)block->size[axis] * lower_ranks + rank_count / 2) / rank_count);
        bool is_upper = square ? square[axis] >= block->first[axis] + lower : rank >= first + lower_ranks;
        block->first[axis] += is_upper ? lower : 0;
        block->size[axis] = is_upper ? block->size[axis] - lower : lower;
        first += is_upper ? lower_ranks : 0;
        rank_count = is_upper ? rank_count - lower_ranks : lower_ranks;
    }
    return first;
}

static int32_t column_width(const int32_t cells[3], const brick_wall *wall, int32_t left)
{
    return cells[0] - left < wall->width ? cells[0] - left : wall->width;
}

int block_owner(const int32_t cells[3], const brick_wall *wall, const int32_t square[3])
{
    if (wall->count == 0)
        return descend(cells, wall->rank_count, square, 0, &(grid_block){0});
    int64_t left = square[0] - square[0] % wall->width;
    return brick_owner(wall, left * cells[1] + (int64_t)square[1] * column_width(cells, wall, (int32_t)left));
}

/* An empty block stays empty. */
static grid_block widened(const grid_block *block, const int32_t cells[3], int layers)
{
    grid_block wide = {0};
    for (int axis = 0; axis < 3 && block_size(block) > 0; axis++) {
        bool fills = block->size[axis] + 2 * layers >= cells[axis];
        wide.first[axis] = fills ? 0 : (block->first[axis] - layers + cells[axis]) % cells[axis];
        wide.size[axis] = fills ? cells[axis] : block->size[axis] + 2 * layers;
    }
    return wide;
}

ff_status blocks_around_rank(const int32_t cells[3], const brick_wall *wall, int rank, int layers,
                             grid_blocks *blocks, ff_error *error)
{
    grid_block own;
    if (wall->count == 0) {
        descend(cells, wall->rank_count, NULL, rank, &own);
        return FF_APPEND(*blocks, widened(&own, cells, layers), error);
    }
    for (int32_t x = 0; x < cells[0]; x += wall->width)
        for (int32_t y = 0; y < cells[1]; y++) {
            own = (grid_block){{x, y, 0}, {column_width(cells, wall, x), 0, 1}};
            for (; y < cells[1] && block_owner(cells, wall, (int32_t[]){x, y, 0}) == rank; y++)
                own.size[1]++;
            if (own.size[1] > 0)
                FF_TRY(FF_APPEND(*blocks, widened(&own, cells, layers), error));
        }
    return FF_OK;
}

void blocks_destroy(grid_blocks *blocks)
{
    free(blocks->items);
}

grid_block block_corners(const grid_block *block, const int32_t cells[3], int dimension)
{
    grid_block corners = *block;
    for (int axis = 0; axis < dimension && block_size(block) > 0; axis++)
        corners.size[axis] += block->first[axis] + block->size[axis] > cells[axis] ? 2 : 1;
    return corners;
}

int32_t block_size(const grid_block *block)
{
    return block->size[0] * block->size[1] * block->size[2];
}

void block_member(const grid_block *block, const int32_t counts[3], int32_t index, int32_t at[3])
{
    for (int axis = 0; axis < 3; axis++) {
        int32_t along = index % block->size[axis],
                past = block->first[axis] + block->size[axis] - counts[axis];
        int32_t wrapped = past > 0 ? past : 0;
        at[axis] = along < wrapped ? along : block->first[axis] + along - wrapped;
        index /= block->size[axis];
    }
}
