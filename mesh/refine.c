/* Splitting every cell. A new node is the mean of some of its parent's corners, named by a mask of them. */
#include <stdlib.h>
#include <string.h>

#include "mesh/geometry.h"
#include "mesh/node_index.h"
#include "mesh/submesh.h"

enum { MAX_CHILDREN = 10, MAX_NEW_NODES = 19 };

typedef struct {
    int child_count;
    uint8_t children[MAX_CHILDREN][FF_SHAPE_NODES];
    int new_node_count;
    uint8_t new_nodes[MAX_NEW_NODES];
} split_rule;

/* The tetrahedron's rule is Bey's (Computing 55, 1995). A pyramid gives six pyramids and four tetrahedra. */
/* clang-format off */
static const split_rule rules[FF_SHAPE_COUNT] = {
    [FF_TRIANGLE] = {4, {{1, 3, 5}, {3, 2, 6}, {5, 6, 4}, {3, 6, 5}}, 3, {3, 5, 6}},
    [FF_QUAD] = {4, {{1, 3, 15, 9}, {3, 2, 6, 15}, {9, 15, 12, 8}, {15, 6, 4, 12}}, 5, {3, 6, 12, 9, 15}},
    [FF_TET] = {8, {{1, 3, 5, 9}, {3, 2, 6, 10}, {5, 6, 4, 12}, {9, 10, 12, 8},
                    {3, 5, 9, 10}, {3, 5, 6, 10}, {5, 9, 10, 12}, {5, 6, 10, 12}},
                6, {3, 5, 9, 6, 10, 12}},
    [FF_HEX] = {8, {{0x01, 0x03, 0x0f, 0x09, 0x11, 0x33, 0xff, 0x99}, {0x03, 0x02, 0x06, 0x0f, 0x33, 0x22, 0x66, 0xff},
                    {0x09, 0x0f, 0x0c, 0x08, 0x99, 0xff, 0xcc, 0x88}, {0x0f, 0x06, 0x04, 0x0c, 0xff, 0x66, 0x44, 0xcc},
                    {0x11, 0x33, 0xff, 0x99, 0x10, 0x30, 0xf0, 0x90}, {0x33, 0x22, 0x66, 0xff, 0x30, 0x20, 0x60, 0xf0},
                    {0x99, 0xff, 0xcc, 0x88, 0x90, 0xf0, 0xc0, 0x80}, {0xff, 0x66, 0x44, 0xcc, 0xf0, 0x60, 0x40, 0xc0}},
                19, {0x03, 0x06, 0x0c, 0x09, 0x30, 0x60, 0xc0, 0x90, 0x11, 0x22, 0x44, 0x88,
                     0x0f, 0xf0, 0x33, 0xcc, 0x99, 0x66, 0xff}},
    [FF_PRISM] = {8, {{0x01, 0x03, 0x05, 0x09, 0x1b, 0x2d}, {0x03, 0x02, 0x06, 0x1b, 0x12, 0x36},
                      {0x05, 0x06, 0x04, 0x2d, 0x36, 0x24}, {0x03, 0x06, 0x05, 0x1b, 0x36, 0x2d},
                      {0x09, 0x1b, 0x2d, 0x08, 0x18, 0x28}, {0x1b, 0x12, 0x36, 0x18, 0x10, 0x30},
                      {0x2d, 0x36, 0x24, 0x28, 0x30, 0x20}, {0x1b, 0x36, 0x2d, 0x18, 0x30, 0x28}},
                  12, {0x03, 0x05, 0x06, 0x18, 0x28, 0x30, 0x09, 0x12, 0x24, 0x1b, 0x2d, 0x36}},
    [FF_PYRAMID] = {10, {{0x01, 0x03, 0x0f, 0x09, 0x11}, {0x03, 0x02, 0x06, 0x0f, 0x12},
                         {0x0f, 0x06, 0x04, 0x0c, 0x14}, {0x09, 0x0f, 0x0c, 0x08, 0x18},
                         {0x11, 0x12, 0x14, 0x18, 0x10}, {0x11, 0x18, 0x14, 0x12, 0x0f},
                         {0x03, 0x0f, 0x11, 0x12}, {0x06, 0x0f, 0x12, 0x14},
                         {0x0c, 0x0f, 0x14, 0x18}, {0x09, 0x0f, 0x18, 0x11}},
                    9, {0x03, 0x06, 0x0c, 0x09, 0x11, 0x12, 0x14, 0x18, 0x0f}},
};
/* clang-format on */
static const split_rule edge_rule = {2, {{1, 3}, {3, 2}}, 1, {3}};

typedef struct {
    node_index index;     /* of the new nodes; an entry's value ends up as its node's number */
    int32_t *first_child; /* [cell + 1] */
    int32_t *first_new;   /* [node + 1] among the new nodes, of those filed under it */
    ff_mesh fine;         /* takes the new arrays, and is left with the old ones */
} refinement;

static ff_shape child_shape(ff_shape parent, int child)
{
    return parent == FF_PYRAMID && child >= 6 ? FF_TET : parent;
}

static int pick_corners(const int32_t *corners, unsigned mask, int32_t picked[FF_SHAPE_NODES])
{
    int count = 0;
    do {
        picked[count++] = corners[__builtin_ctz(mask)];
        mask &= mask - 1;
    } while (mask);
    return count;
}

/* The value names the cell and the new node within it. */
static index_item new_node_item(const int32_t *corners, unsigned mask, int32_t cell, int which)
{
    int32_t nodes[FF_SHAPE_NODES] = {-1, -1, -1, -1};
    int count = pick_corners(corners, mask, nodes);
    index_sort_few(nodes, count);
    uint32_t value = 32U * cell + which;
    if (count == 8)
        return (index_item){nodes[0], {{-1, -1, cell}, value}};
    return (index_item){nodes[0], {{nodes[1], nodes[2], nodes[3]}, value}};
}

static int list_new_nodes(const ff_mesh *mesh, int32_t cell, index_item *items)
{
    const split_rule *rule = &rules[mesh->cell_shape[cell]];
    for (int i = 0; i < rule->new_node_count; i++)
        items[i] = new_node_item(mesh_cell_corners(mesh, cell), rule->new_nodes[i], cell, i);
    return rule->new_node_count;
}

/* Summed in ascending order, so that every cell around the node would find the same bits. */
static void place_new_node(const ff_mesh *mesh, uint32_t value, double point[3])
{
    int32_t cell = (int32_t)(value / 32), nodes[FF_SHAPE_NODES];
    int count = pick_corners(mesh_cell_corners(mesh, cell),
                             rules[mesh->cell_shape[cell]].new_nodes[value % 32], nodes);
    for (int axis = 0; axis < 3; axis++) {
        double sorted[FF_SHAPE_NODES] = {0};
        for (int i = 0; i < count; i++) {
            double x = mesh->points[nodes[i]][axis];
            int j = i;
            for (; j > 0 && sorted[j - 1] > x; j--)
                sorted[j] = sorted[j - 1];
            sorted[j] = x;
        }
        for (int left = count; left > 1; left /= 2)
            for (int i = 0; i < left / 2; i++)
                sorted[i] = (sorted[2 * i] + sorted[2 * i + 1]) / 2;
        point[axis] = sorted[0];
    }
}

static bool is_first_of_key(const node_index *index, int32_t node, int32_t at)
{
    return at == index->start[node] || !index_same_key(&index->entries[at], &index->entries[at - 1]);
}

static ff_status make_nodes(const ff_mesh *mesh, refinement *work, ff_error *error)
{
    node_index *index = &work->index;
    FF_TRY(FF_NEW(work->first_new, mesh->node_count + 1, error));
    int32_t *first_new = work->first_new;
#pragma omp parallel for if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t node = 0; node < mesh->node_count; node++)
        for (int32_t at = index->start[node]; at < index->start[node + 1]; at++)
            first_new[node + 1] += is_first_of_key(index, node, at);
    int64_t count = mesh->node_count + mesh_accumulate(first_new, mesh->node_count);
    FF_TRY(mesh_check_size(mesh, 0, (double)count, error));
    FF_TRY(FF_NEW(work->fine.points, count, error));
    work->fine.node_count = (int32_t)count;
#pragma omp parallel for if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t node = 0; node < mesh->node_count; node++) {
        memcpy(work->fine.points[node], mesh->points[node], sizeof *mesh->points);
        int32_t number = mesh->node_count + first_new[node];
        for (int32_t at = index->start[node]; at < index->start[node + 1]; at++)
            if (is_first_of_key(index, node, at)) {
                place_new_node(mesh, index->entries[at].value, work->fine.points[number]);
                index->entries[at].value = (uint32_t)number++;
            }
    }
    return FF_OK;
}

/* Fills numbers[mask] for a cell's or a face's corners and new nodes; false if one is in no cell. */
static bool look_up_nodes(const node_index *index, const split_rule *rule, const int32_t *corners,
                          int corner_count, int32_t cell, int32_t numbers[256])
{
    for (int i = 0; i < corner_count; i++)
        numbers[1 << i] = corners[i];
    for (int i = 0; i < rule->new_node_count; i++) {
        index_item item = new_node_item(corners, rule->new_nodes[i], cell, i);
        const index_entry *entry = index_find(index, &item);
        if (!entry)
            return false;
        numbers[rule->new_nodes[i]] = (int32_t)entry->value;
    }
    return true;
}

/* The rule joins the middles of edges 02 and 13. Making that the shortest diagonal keeps the children fat. */
static void choose_diagonal(const ff_mesh *mesh, int32_t corners[4])
{
    static const int orders[3][4] = {{0, 1, 2, 3}, {0, 2, 3, 1}, {0, 3, 1, 2}};
    int32_t given[4] = {corners[0], corners[1], corners[2], corners[3]};
    double shortest = INFINITY;
    for (int i = 0; i < 3; i++) {
        const int *order = orders[i];
        vector diagonal = plus(minus(node_point(mesh, given[order[0]]), node_point(mesh, given[order[1]])),
                               minus(node_point(mesh, given[order[2]]), node_point(mesh, given[order[3]])));
        if (dot(diagonal, diagonal) < shortest) {
            shortest = dot(diagonal, diagonal);
            for (int j = 0; j < 4; j++)
                corners[j] = given[order[j]];
        }
    }
}

/* Finds which square of the finer grid a child is in, and where its corners are in that square. */
static void place_in_grid(const ff_mesh *mesh, int32_t cell, const uint8_t *masks, ff_mesh *fine,
                          int32_t child)
{
    int count = mesh_shapes[mesh->cell_shape[cell]].node_count;
    int32_t position = mesh->grid.position[cell], stride = 1;
    for (int axis = 0; axis < mesh->dimension; axis++) {
        unsigned high = 0; /* the parent's corners on its high side */
        unsigned half = 1; /* that the child is in */
        for (int i = 0; i < count; i++)
            high |= (mesh->builder->grid_corners[cell] >> (3 * i + axis) & 1) << i;
        for (int i = 0; i < count; i++)
            half &= (masks[i] & high) != 0;
        for (int i = 0; i < count; i++) {
            uint32_t is_high = half ? (masks[i] & high) == masks[i] : (masks[i] & high) != 0;
            fine->builder->grid_corners[child] |= is_high << (3 * i + axis);
        }
        fine->grid.position[child] += (2 * (position % mesh->grid.cells[axis]) + (int32_t)half) * stride;
        position /= mesh->grid.cells[axis];
        stride *= 2 * mesh->grid.cells[axis];
    }
}

static void split_cell(const ff_mesh *mesh, int32_t cell, refinement *work)
{
    const split_rule *rule = &rules[mesh->cell_shape[cell]];
    int count = mesh_shapes[mesh->cell_shape[cell]].node_count;
    int32_t corners[FF_SHAPE_NODES] = {0}, numbers[256];
    memcpy(corners, mesh_cell_corners(mesh, cell), count * sizeof *corners);
    if (mesh->cell_shape[cell] == FF_TET && !mesh->grid.position)
        choose_diagonal(mesh, corners);
    if (!look_up_nodes(&work->index, rule, corners, count, cell, numbers))
        return;
    for (int i = 0; i < rule->child_count; i++) {
        int32_t child = work->first_child[cell] + i, *nodes = mesh_cell_corners(&work->fine, child);
        for (int j = 0; j < mesh_shapes[work->fine.cell_shape[child]].node_count; j++)
            nodes[j] = numbers[rule->children[i][j]];
        if (mesh->grid.position)
            place_in_grid(mesh, cell, rule->children[i], &work->fine, child);
    }
}

static ff_status make_cells(const ff_mesh *mesh, refinement *work, ff_error *error)
{
    ff_mesh *fine = &work->fine;
    size_t corners = 0;
    FF_TRY(FF_NEW(work->first_child, mesh->cell_count + 1, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        int children = rules[mesh->cell_shape[cell]].child_count;
        work->first_child[cell + 1] = work->first_child[cell] + children;
        corners += children * mesh_shapes[mesh->cell_shape[cell]].node_count; /* a little over for pyramids */
    }
    FF_TRY(mesh_allocate_cells(fine, work->first_child[mesh->cell_count], corners, error));
    for (int32_t cell = 0, child = 0; cell < mesh->cell_count; cell++)
        for (int i = 0; child < work->first_child[cell + 1]; i++, child++) {
            fine->cell_shape[child] = (uint8_t)child_shape(mesh->cell_shape[cell], i);
            fine->cell_node_start[child + 1] =
                fine->cell_node_start[child] + mesh_shapes[fine->cell_shape[child]].node_count;
        }
    if (mesh->grid.position) {
        FF_TRY(FF_NEW(fine->grid.position, fine->cell_count, error));
        FF_TRY(FF_NEW(fine->builder->grid_corners, fine->cell_count, error));
        for (int axis = 0; axis < 3; axis++) {
            fine->grid.cells[axis] = axis < mesh->dimension ? 2 * mesh->grid.cells[axis] : 1;
            fine->grid.step[axis] = mesh->grid.step[axis] / 2;
        }
    }
#pragma omp parallel for if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        split_cell(mesh, cell, work);
    return FF_OK;
}

static ff_status split_mark(const mesh_mark *mark, const int32_t *corners, refinement *work, ff_error *error)
{
    const split_rule *rule =
        mark->node_count == 2 ? &edge_rule : &rules[mark->node_count == 3 ? FF_TRIANGLE : FF_QUAD];
    int32_t numbers[256];
    if (!look_up_nodes(&work->index, rule, corners, mark->node_count, 0, numbers))
        return mesh_add_mark(&work->fine, *mark, corners, error); /* mesh_find_faces warns of it */
    for (int i = 0; i < rule->child_count; i++) {
        int32_t nodes[FF_SHAPE_FACE_NODES];
        for (int j = 0; j < mark->node_count; j++)
            nodes[j] = numbers[rule->children[i][j]];
        FF_TRY(mesh_add_mark(&work->fine, *mark, nodes, error));
    }
    return FF_OK;
}

static ff_status split_zone(ff_group *zone, const int32_t *first_child, ff_error *error)
{
    int32_t count = 0, *members;
    for (int32_t i = 0; i < zone->count; i++)
        count += first_child[zone->members[i] + 1] - first_child[zone->members[i]];
    FF_TRY(FF_NEW(members, count, error));
    for (int32_t i = 0, filled = 0; i < zone->count; i++)
        for (int32_t child = first_child[zone->members[i]]; child < first_child[zone->members[i] + 1];
             child++)
            members[filled++] = child;
    free(zone->members);
    zone->members = members;
    zone->count = count;
    return FF_OK;
}

#define SWAP(a, b)                                                                                           \
    do {                                                                                                     \
        __typeof__(a) kept_ = (a);                                                                           \
        (a) = (b);                                                                                           \
        (b) = kept_;                                                                                         \
    } while (0)

static ff_status split_all(ff_mesh *mesh, refinement *work, ff_error *error)
{
    ff_mesh *fine = &work->fine;
    FF_TRY(mesh_begin(fine, mesh->source, error));
    FF_TRY(index_build(mesh, list_new_nodes, list_new_nodes, &work->index, error));
    FF_TRY(make_nodes(mesh, work, error));
    FF_TRY(make_cells(mesh, work, error));
    for (size_t i = 0; i < mesh->builder->marks.count; i++) {
        const mesh_mark *mark = &mesh->builder->marks.items[i];
        FF_TRY(split_mark(mark, mark_nodes(mesh, mark), work, error));
    }
    for (int i = 0; i < mesh->zone_count; i++)
        FF_TRY(split_zone(&mesh->zones[i], work->first_child, error));
    return FF_OK;
}

static ff_status refine_once(ff_mesh *mesh, refinement *work, ff_error *error)
{
    ff_mesh *fine = &work->fine;
    FF_TRY(collective_status(mesh->part.ranks, split_all(mesh, work, error), error));
    if (mesh->part.ranks)
        FF_TRY(submesh_number_children(mesh, work->first_child, work->first_new, &fine->part, error));
    SWAP(mesh->part, fine->part);
    SWAP(mesh->builder->strays, fine->builder->strays);
    SWAP(mesh->node_count, fine->node_count);
    SWAP(mesh->points, fine->points);
    SWAP(mesh->cell_count, fine->cell_count);
    SWAP(mesh->cell_shape, fine->cell_shape);
    SWAP(mesh->cell_node_start, fine->cell_node_start);
    SWAP(mesh->cell_nodes, fine->cell_nodes);
    SWAP(mesh->grid, fine->grid);
    SWAP(mesh->builder, fine->builder);
    return FF_OK;
}

/* Refuses a result over the limits before any of it is made. */
static ff_status check_final_size(const ff_mesh *mesh, int rounds, ff_error *error)
{
    double cells = mesh->cell_count, pyramids = 0, squares = 1, growth = 1 << mesh->dimension;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        pyramids += mesh->cell_shape[cell] == FF_PYRAMID;
    for (int axis = 0; axis < 3; axis++)
        squares *= mesh->grid.cells[axis];
    for (int round = 0; round < rounds && cells < 1e15; round++) {
        cells = growth * cells + 2 * pyramids;
        pyramids *= 6;
        squares *= growth;
    }
    return mesh_check_size(mesh, cells, squares, error);
}

static ff_status refine_rounds(ff_mesh *mesh, int times, ff_error *error)
{
    for (int round = 0; round < times; round++) {
        refinement work = {0};
        ff_status status = refine_once(mesh, &work, error);
        index_destroy(&work.index);
        free(work.first_child);
        free(work.first_new);
        mesh_destroy(&work.fine);
        FF_TRY(status);
    }
    return FF_OK;
}

ff_status mesh_start_refining(ff_mesh *whole, int times, int now, ff_error *error)
{
    if (times <= 0)
        return FF_OK;
    if (whole->face_table_start)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: a mesh with %s cannot be refined; make a finer one where this was made",
                       whole->source, whole->dimension == 2 ? "polygons" : "polyhedra");
    FF_TRY(check_final_size(whole, times, error));
    if (!whole->grid.position) /* so that a faulty cell goes by its number in the file */
        FF_TRY(mesh_orient_cells(whole, error));
    return refine_rounds(whole, now, error);
}

ff_status mesh_refine(ff_mesh *mesh, int times, ff_error *error)
{
    return mesh->part.ranks ? refine_rounds(mesh, times, error)
                            : mesh_start_refining(mesh, times, times, error);
}
