/* The order of cells for tiles: a grid's whole blocks first, all alike, and the rest by bisection. */
#include <math.h>

#include "mesh/bisection.h"
#include "mesh/node_index.h"

/* Equal blocks laid over the squares or cubes that hold the cells. */
typedef struct {
    const ff_grid *grid;
    int each;          /* cells in a square */
    int32_t low[3];    /* the first block's first square */
    int32_t size[3];   /* of a block, in squares */
    int32_t counts[3]; /* of blocks */
    int32_t count;     /* their product */
    int32_t cells;     /* in a whole block */
    int32_t *filled;   /* [block] how many cells it has */
    int64_t *start;    /* [block] in `members`; an empty one has no room */
    int32_t *members;  /* each block's by square: the cell plus one, or 0 */
    order_item *whole; /* the whole blocks, in their order */
    int32_t whole_count;
    order_item *pattern; /* [cells] the members of any whole block, in their order */
} blocking;

static void destroy_blocking(blocking *blocks)
{
    free(blocks->filled);
    free(blocks->start);
    free(blocks->members);
    free(blocks->whole);
    free(blocks->pattern);
}

static void find_extent(blocking *blocks, const int32_t *cells, int32_t count, int32_t extent[3])
{
    const ff_grid *grid = blocks->grid;
    int32_t low[3] = {INT32_MAX, INT32_MAX, INT32_MAX}, high[3] = {0};
#pragma omp parallel for reduction(min : low[:3]) reduction(max : high[:3]) if (count > MESH_PARALLEL_FROM)
    for (int32_t i = 0; i < count; i++) {
        int32_t at[3];
        mesh_split_index(grid->position[cells[i]], grid->cells[0], grid->cells[1], at);
        FF_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = at[axis] < low[axis] ? at[axis] : low[axis];
            high[axis] = at[axis] > high[axis] ? at[axis] : high[axis];
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        blocks->low[axis] = low[axis];
        extent[axis] = high[axis] - low[axis] + 1;
    }
}

/* The block of that many squares that has the fewest faces towards others, and of equals the longest along x.
 * False if none fits, or bisection would make far more compact runs. */
static bool choose_size(blocking *blocks, int32_t squares, const int32_t extent[3], int dimension)
{
    double least = 1.25 * dimension / pow(squares, 1.0 / dimension);
    for (int32_t z = 1; z <= extent[2] && z <= squares; z++)
        for (int32_t y = 1; y <= extent[1] && y * z <= squares; y++) {
            const int32_t size[] = {squares / (y * z), y, z};
            double cut = 0;
            for (int axis = 0; axis < 3; axis++)
                cut += size[axis] < blocks->grid->cells[axis] ? 1.0 / size[axis] : 0;
            if (squares % (y * z) == 0 && size[0] <= extent[0] && cut < least - 1e-12) {
                least = cut;
                memcpy(blocks->size, size, sizeof size);
            }
        }
    return blocks->size[0] > 0;
}

/* Returns the cell's block; `square` gets the place of its square in that. */
static inline int32_t find_block(const blocking *blocks, int32_t cell, int32_t *square)
{
    int32_t at[3], block = 0;
    mesh_split_index(blocks->grid->position[cell], blocks->grid->cells[0], blocks->grid->cells[1], at);
    *square = 0;
    FF_UNROLL
    for (int axis = 2; axis >= 0; axis--) {
        int32_t along = at[axis] - blocks->low[axis];
        block = block * blocks->counts[axis] + along / blocks->size[axis];
        *square = *square * blocks->size[axis] + along % blocks->size[axis];
    }
    return block;
}

static ff_status count_members(blocking *blocks, const int32_t *cells, int32_t count, ff_error *error)
{
    FF_TRY(FF_NEW(blocks->filled, blocks->count, error));
#pragma omp parallel if (count > MESH_PARALLEL_FROM)
    {
        int32_t last = 0, run = 0, square; /* cells come in rows, and an atomic addition is dear */
#pragma omp for
        for (int32_t i = 0; i < count; i++) {
            int32_t block = find_block(blocks, cells[i], &square);
            if (block != last)
                __atomic_fetch_add(&blocks->filled[last], run, __ATOMIC_RELAXED);
            run = block == last ? run + 1 : 1;
            last = block;
        }
        __atomic_fetch_add(&blocks->filled[last], run, __ATOMIC_RELAXED);
    }
    for (int32_t block = 0; block < blocks->count; block++)
        blocks->whole_count += blocks->filled[block] == blocks->cells;
    return FF_OK;
}

static ff_status file_members(blocking *blocks, const int32_t *cells, int32_t count, ff_error *error)
{
    FF_TRY(FF_NEW(blocks->start, blocks->count + 1, error));
    for (int32_t block = 0; block < blocks->count; block++)
        blocks->start[block + 1] = blocks->start[block] + (blocks->filled[block] > 0 ? blocks->cells : 0);
    FF_TRY(FF_NEW(blocks->members, blocks->start[blocks->count], error));
#pragma omp parallel for if (count > MESH_PARALLEL_FROM)
    for (int32_t i = 0; i < count; i++) {
        int32_t square, block = find_block(blocks, cells[i], &square);
        int32_t *slot = blocks->members + blocks->start[block] + (int64_t)square * blocks->each;
        if (blocks->each == 1)
            *slot = cells[i] + 1;
        else
            while (!__sync_bool_compare_and_swap(slot, 0, cells[i] + 1))
                slot++;
    }
    if (blocks->each == 1)
        return FF_OK;
#pragma omp parallel for if (count > MESH_PARALLEL_FROM)
    for (int64_t first = 0; first < blocks->start[blocks->count]; first += blocks->each)
        index_sort_few(blocks->members + first, blocks->each); /* they came in the threads' order */
    return FF_OK;
}

/* The item numbered `name`, at that place in a grid whose items are `size` apart. */
static order_item item_at(int32_t name, int32_t index, const int32_t counts[3], const int32_t size[3])
{
    order_item item = {.size = {1, 1, 1}, .cell = name};
    int32_t at[3];
    mesh_split_index(index, counts[0], counts[1], at);
    for (int axis = 0; axis < 3; axis++)
        item.center[axis] = (float)(at[axis] * size[axis]);
    return item;
}

static ff_status order_blocks(blocking *blocks, int32_t group, ff_error *error)
{
    FF_TRY(FF_NEW(blocks->whole, blocks->whole_count, error));
    for (int32_t block = 0, i = 0; block < blocks->count; block++)
        if (blocks->filled[block] == blocks->cells)
            blocks->whole[i++] = item_at(block, block, blocks->counts, blocks->size);
    bisect_items(blocks->whole, blocks->whole_count, 1);
    FF_TRY(FF_NEW(blocks->pattern, blocks->cells, error));
    for (int32_t i = 0; i < blocks->cells; i++)
        blocks->pattern[i] = item_at(i, i / blocks->each, blocks->size, (int32_t[]){1, 1, 1});
    bisect_items(blocks->pattern, blocks->cells, group);
    return FF_OK;
}

static void list_members(const blocking *blocks, int32_t *cells, int32_t count)
{
#pragma omp parallel for if (count > MESH_PARALLEL_FROM)
    for (int32_t turn = 0; turn < blocks->whole_count; turn++) {
        const int32_t *members = blocks->members + blocks->start[blocks->whole[turn].cell];
        for (int32_t i = 0; i < blocks->cells; i++)
            cells[turn * blocks->cells + i] = members[blocks->pattern[i].cell] - 1;
    }
    int32_t next = blocks->whole_count * blocks->cells;
    for (int32_t block = 0; block < blocks->count; block++)
        for (int64_t i = blocks->start[block];
             blocks->filled[block] < blocks->cells && i < blocks->start[block + 1]; i++)
            if (blocks->members[i] > 0)
                cells[next++] = blocks->members[i] - 1;
}

/* `placed` gets the number of cells in whole blocks, which come first. A block is one run, or as few as hold
 * whole squares. */
static ff_status place_blocks(const ff_mesh *mesh, int32_t *cells, int32_t count, int32_t group,
                              int32_t *placed, ff_error *error)
{
    FF_SCOPED_BY(destroy_blocking) blocking blocks = {.grid = &mesh->grid, .cells = group};
    blocks.each = mesh_cells_per_square(mesh->cell_shape[cells[0]]);
    while (blocks.cells % blocks.each != 0)
        blocks.cells += group;
    int32_t extent[3];
    find_extent(&blocks, cells, count, extent);
    if (!choose_size(&blocks, blocks.cells / blocks.each, extent, mesh->dimension))
        return FF_OK;
    for (int axis = 0; axis < 3; axis++)
        blocks.counts[axis] = (extent[axis] - 1) / blocks.size[axis] + 1;
    blocks.count = blocks.counts[0] * blocks.counts[1] * blocks.counts[2];
    FF_TRY(count_members(&blocks, cells, count, error));
    if (blocks.whole_count == 0)
        return FF_OK;
    FF_TRY(file_members(&blocks, cells, count, error));
    FF_TRY(order_blocks(&blocks, group, error));
    list_members(&blocks, cells, count);
    *placed = blocks.whole_count * blocks.cells;
    return FF_OK;
}

ff_status mesh_order_cells(const ff_mesh *mesh, int32_t *cells, int32_t count, int32_t group, ff_error *error)
{
    int32_t placed = 0;
    if (mesh->grid.position && count >= group)
        FF_TRY(place_blocks(mesh, cells, count, group, &placed, error));
    return bisect_cells(mesh, cells + placed, count - placed, group, error);
}
