/* The box generator. Every node and cell is a function of its place in the grid alone. */
#include <math.h>

#include "mesh/blocks.h"
#include "mesh/submesh.h"

/* How a square or cube is cut into cells. A corner is three bits: its x, y and z. The tetrahedra are Kuhn's,
 * each a path along the axes, so opposite sides of a cube are cut alike. */
static const struct {
    int count;
    uint8_t corners[6][FF_SHAPE_NODES];
} cuts[FF_SHAPE_COUNT] = {
    [FF_TRIANGLE] = {2, {{0, 1, 3}, {0, 3, 2}}},
    [FF_QUAD] = {1, {{0, 1, 3, 2}}},
    [FF_TET] = {6, {{0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7}, {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}}},
    [FF_HEX] = {1, {{0, 1, 3, 2, 4, 5, 7, 6}}},
};

static const char *const side_names[] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};

enum { JITTER_SEED = 1, NODE_SEED = 2, CELL_SEED = 3 };

/* The output function of SplitMix64 (Steele, Lea and Flood 2014). */
static uint64_t scramble(uint64_t seed, uint64_t value)
{
    uint64_t bits = (value + (seed << 48)) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* A bijection on 0..count-1: a Feistel network on the next power of two, repeated until it lands in range. */
static inline int32_t permuted(int32_t index, int32_t count, uint64_t seed, bool backwards)
{
    int bits = 32 - __builtin_clz((uint32_t)count), low_bits = bits / 2;
    uint32_t low_mask = (1U << low_bits) - 1, high_mask = (1U << (bits - low_bits)) - 1, value = index;
    do {
        uint32_t low = value & low_mask, high = value >> low_bits;
        for (uint64_t step = 0; step < 4; step++) {
            uint64_t round = backwards ? 3 - step : step;
            if (round % 2 == 0)
                high ^= scramble(4 * seed + round, low) & high_mask;
            else
                low ^= scramble(4 * seed + round, high) & low_mask;
        }
        value = high << low_bits | low;
    } while (value >= (uint32_t)count);
    return (int32_t)value;
}

/* Its number in the whole box. */
static int32_t node_at(const ff_box *box, const ff_mesh *mesh, const int32_t at[3])
{
    const int32_t *cells = mesh->grid.cells;
    int32_t node = (at[2] * (cells[1] + 1) + at[1]) * (cells[0] + 1) + at[0];
    return box->shuffle ? permuted(node, mesh_whole_nodes(mesh), NODE_SEED, false) : node;
}

/* Nodes on a side stay on it, and opposite sides move alike. */
static double coordinate(const ff_box *box, const int32_t cells[3], const int32_t at[3], int axis)
{
    if (at[axis] == 0 || at[axis] == cells[axis])
        return at[axis] ? box->to[axis] : box->from[axis];
    double steps = at[axis];
    if (box->jitter > 0) {
        uint64_t wrapped = 0;
        for (int other = 2; other >= 0; other--)
            wrapped = wrapped * cells[other] + at[other] % cells[other];
        steps += box->jitter * ((double)(scramble(JITTER_SEED, 3 * wrapped + axis) >> 11) * 0x1p-53 - 0.5);
    }
    return box->from[axis] + (box->to[axis] - box->from[axis]) * steps / cells[axis];
}

int mesh_cells_per_square(ff_shape shape)
{
    return cuts[shape].count;
}

static void make_nodes(const ff_box *box, ff_mesh *mesh)
{
    const int32_t *cells = mesh->grid.cells;
#pragma omp parallel for if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t index = 0; index < mesh->node_count; index++) {
        int32_t at[3];
        mesh_split_index(index, cells[0] + 1, cells[1] + 1, at);
        double *point = mesh->points[node_at(box, mesh, at)];
        for (int axis = 0; axis < box->dimension; axis++)
            point[axis] = coordinate(box, cells, at, axis);
    }
}

static void make_cell(const ff_box *box, ff_mesh *mesh, int32_t cell)
{
    int32_t number = mesh_cell_number(mesh, cell), square[3];
    int32_t index = box->shuffle ? permuted(number, mesh_whole_cells(mesh), CELL_SEED, false) : number;
    int count = mesh_shapes[box->shape].node_count;
    const uint8_t *corners = cuts[box->shape].corners[index % cuts[box->shape].count];
    mesh->grid.position[cell] = index / cuts[box->shape].count;
    mesh_split_index(mesh->grid.position[cell], mesh->grid.cells[0], mesh->grid.cells[1], square);
    mesh->cell_shape[cell] = (uint8_t)box->shape;
    mesh->cell_node_start[cell + 1] = (cell + 1) * count;
    uint32_t packed = 0;
    for (int i = 0; i < count; i++) {
        int32_t at[3] = {square[0] + (corners[i] & 1), square[1] + (corners[i] >> 1 & 1),
                         square[2] + (corners[i] >> 2)};
        mesh->cell_nodes[cell * count + i] = node_at(box, mesh, at);
        packed |= (uint32_t)corners[i] << 3 * i;
    }
    mesh->builder->grid_corners[cell] = packed;
}

bool mesh_is_on_side(const ff_mesh *mesh, int32_t cell, int place, int axis, unsigned high)
{
    ff_face_table table = mesh_face_table(mesh, cell);
    bool on_side = true;
    for (int i = 0; i < table_face_size(table, place); i++)
        on_side &=
            (mesh->builder->grid_corners[cell] >> (3 * table_face(table, place)[i] + axis) & 1) == high;
    return on_side;
}

static ff_status mark_side(ff_mesh *mesh, int32_t cell, int axis, unsigned high, ff_error *error)
{
    for (int place = 0; place < table_faces(mesh_face_table(mesh, cell)); place++)
        if (mesh_is_on_side(mesh, cell, place, axis, high))
            FF_TRY(mesh_mark_face(mesh, cell, place, 2 * axis + (int)high, error));
    return FF_OK;
}

static bool is_outermost(const ff_mesh *mesh, int32_t cell)
{
    const int32_t *cells = mesh->grid.cells;
    int32_t at[3];
    mesh_split_index(mesh->grid.position[cell], cells[0], cells[1], at);
    return at[0] == 0 || at[0] == cells[0] - 1 || at[1] == 0 || at[1] == cells[1] - 1 ||
           (mesh->dimension == 3 && (at[2] == 0 || at[2] == cells[2] - 1));
}

ff_status mesh_mark_grid_sides(ff_mesh *mesh, ff_error *error)
{
    for (int side = 0, index; side < 2 * mesh->dimension && side < FF_LENGTH(side_names); side++)
        FF_TRY(mesh_name_group(&mesh->boundaries, &mesh->boundary_count, side_names[side], &index, error));
    FF_SCOPED_BY(mesh_destroy_group) ff_group outermost = {0};
    FF_TRY(mesh_pick_cells(mesh, is_outermost, &outermost, error));
    for (int32_t i = 0; i < outermost.count; i++) {
        int32_t cell = outermost.members[i], square[3];
        mesh_split_index(mesh->grid.position[cell], mesh->grid.cells[0], mesh->grid.cells[1], square);
        for (int axis = 0; axis < (mesh->dimension == 3 ? 3 : 2); axis++) {
            if (square[axis] == 0)
                FF_TRY(mark_side(mesh, cell, axis, 0, error));
            if (square[axis] == mesh->grid.cells[axis] - 1)
                FF_TRY(mark_side(mesh, cell, axis, 1, error));
        }
    }
    return FF_OK;
}

static ff_status check_box(const ff_box *box, ff_error *error)
{
    if (box->shape > FF_HEX || mesh_shapes[box->shape].dimension != box->dimension)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "a 2D box has the shape quad or triangle, and a 3D box hex or tet");
    if (!(box->jitter >= 0 && box->jitter < 1))
        return FF_FAIL(error, FF_BAD_INPUT, "the box's jitter must be at least 0 and less than 1");
    for (int axis = 0; axis < box->dimension; axis++) {
        if (box->cells[axis] < 1)
            return FF_FAIL(error, FF_BAD_INPUT, "the box needs at least one cell along %c", 'x' + axis);
        if (!(box->to[axis] > box->from[axis]) || !isfinite(box->to[axis] - box->from[axis]))
            return FF_FAIL(error, FF_BAD_INPUT, "the box's 'to' must be greater than its 'from' along %c",
                           'x' + axis);
    }
    return FF_OK;
}

/* Sets the counts to the whole box's. */
static ff_status begin_box(const ff_box *box, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(check_box(box, error));
    FF_TRY(mesh_begin(mesh, "the box", error));
    mesh->dimension = box->dimension;
    double cells = cuts[box->shape].count, nodes = 1;
    for (int axis = 0; axis < 3; axis++) {
        mesh->grid.cells[axis] = axis < box->dimension ? box->cells[axis] : 1;
        if (axis < box->dimension && box->jitter == 0)
            mesh->grid.step[axis] = (box->to[axis] - box->from[axis]) / box->cells[axis];
        cells *= mesh->grid.cells[axis];
        nodes *= axis < box->dimension ? box->cells[axis] + 1.0 : 1;
    }
    FF_TRY(mesh_check_size(mesh, cells, nodes, error));
    mesh->node_count = (int32_t)nodes;
    mesh->cell_count = (int32_t)cells;
    return FF_OK;
}

/* Their corners have the whole box's numbers. */
static ff_status make_cells(const ff_box *box, ff_mesh *mesh, ff_error *error)
{
    int32_t cells = mesh->cell_count;
    FF_TRY(mesh_allocate_cells(mesh, cells, (size_t)cells * mesh_shapes[box->shape].node_count, error));
    FF_TRY(FF_NEW(mesh->grid.position, cells, error));
    FF_TRY(FF_NEW(mesh->builder->grid_corners, cells, error));
#pragma omp parallel for if (cells > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < cells; cell++)
        make_cell(box, mesh, cell);
    return FF_OK;
}

ff_status mesh_make_box(const ff_box *box, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(begin_box(box, mesh, error));
    FF_TRY(FF_NEW(mesh->points, mesh->node_count, error));
    make_nodes(box, mesh);
    FF_TRY(make_cells(box, mesh, error));
    return mesh_mark_grid_sides(mesh, error);
}

/* The blocks may overlap. */
static ff_status list_submesh_cells(const ff_box *box, const grid_blocks *blocks, ff_mesh *submesh,
                                    ff_error *error)
{
    const int32_t *cells = submesh->grid.cells;
    int each = cuts[box->shape].count;
    FF_LIST(int32_t) numbers = {0};
    for (const grid_block *block = blocks->items; block < blocks->items + blocks->count; block++) {
        int32_t count = block_size(block) * each, at[3];
        FF_TRY(FF_RESERVE(numbers, (size_t)count, error));
        submesh->part.number = numbers.items;
        for (int32_t cell = 0; cell < count; cell++) {
            block_member(block, cells, cell / each, at);
            int32_t index = ((at[2] * cells[1] + at[1]) * cells[0] + at[0]) * each + cell % each;
            numbers.items[numbers.count++] =
                box->shuffle ? permuted(index, mesh_whole_cells(submesh), CELL_SEED, true) : index;
        }
    }
    ff_group listed = {.count = (int32_t)numbers.count, .members = numbers.items};
    mesh_tidy_group(&listed);
    submesh->cell_count = listed.count;
    return FF_OK;
}

static ff_status make_submesh_nodes(const ff_box *box, const grid_blocks *blocks, ff_mesh *submesh,
                                    ff_error *error)
{
    const int32_t *cells = submesh->grid.cells,
                  nodes[] = {cells[0] + 1, cells[1] + 1, box->dimension == 3 ? cells[2] + 1 : 1};
    FF_LIST(int32_t) found = {0};
    int32_t at[3];
    for (const grid_block *block = blocks->items; block < blocks->items + blocks->count; block++) {
        grid_block corners = block_corners(block, cells, box->dimension);
        FF_TRY(FF_RESERVE(found, (size_t)block_size(&corners), error));
        submesh->part.node_number = found.items;
        for (int32_t node = 0; node < block_size(&corners); node++) {
            block_member(&corners, nodes, node, at);
            found.items[found.count++] = node_at(box, submesh, at);
        }
    }
    int32_t *numbers = found.items;
    if (!numbers)
        return FF_NEW(submesh->points, 0, error);
    ff_group listed = {.count = (int32_t)found.count, .members = numbers};
    mesh_tidy_group(&listed);
    submesh->node_count = listed.count;
    FF_TRY(FF_NEW(submesh->points, submesh->node_count, error));
    for (int32_t node = 0; node < submesh->node_count; node++) {
        int32_t index = box->shuffle ? permuted(numbers[node], mesh_whole_nodes(submesh), NODE_SEED, true)
                                     : numbers[node];
        mesh_split_index(index, nodes[0], nodes[1], at);
        for (int axis = 0; axis < box->dimension && axis < 3; axis++)
            submesh->points[node][axis] = coordinate(box, cells, at, axis);
    }
    return FF_OK;
}

/* Gives each cell its owner, and its corners the submesh's numbers. */
static ff_status settle_submesh_cells(const brick_wall *wall, ff_mesh *submesh, ff_error *error)
{
    FF_TRY(FF_NEW(submesh->part.owner, submesh->cell_count, error));
#pragma omp parallel for if (submesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < submesh->cell_count; cell++) {
        int32_t square[3];
        mesh_split_index(submesh->grid.position[cell], submesh->grid.cells[0], submesh->grid.cells[1],
                         square);
        submesh->part.owner[cell] = block_owner(submesh->grid.cells, wall, square);
        for (int32_t i = submesh->cell_node_start[cell]; i < submesh->cell_node_start[cell + 1]; i++)
            submesh->cell_nodes[i] =
                mesh_find_number(submesh->part.node_number, submesh->node_count, submesh->cell_nodes[i]);
    }
    return FF_OK;
}

ff_status mesh_make_box_submesh(const ff_box *box, const ff_ranks *ranks, ff_cut cut, ff_mesh *submesh,
                                ff_error *error)
{
    FF_TRY(begin_box(box, submesh, error));
    submesh->part = (ff_part){
        .ranks = ranks, .whole_cell_count = submesh->cell_count, .whole_node_count = submesh->node_count};
    const int32_t *cells = submesh->grid.cells;
    brick_wall wall = bricks_plan(cut, ranks_count(ranks), (int64_t)cells[0] * cells[1], cells[0]);
    FF_SCOPED_BY(blocks_destroy) grid_blocks blocks = {0};
    FF_TRY(blocks_around_rank(cells, &wall, ranks_self(ranks), FF_HALO_LAYERS + 1, &blocks, error));
    FF_TRY(list_submesh_cells(box, &blocks, submesh, error));
    FF_TRY(make_cells(box, submesh, error));
    FF_TRY(make_submesh_nodes(box, &blocks, submesh, error));
    FF_TRY(settle_submesh_cells(&wall, submesh, error));
    return mesh_mark_grid_sides(submesh, error);
}
