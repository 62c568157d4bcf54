#include "mesh/point_tree.h"

#include <math.h>
#include <stdlib.h>

#include "mesh/builder.h"

enum { LEAF_POINTS = 24, MARK_BITS = 64 };

/* Of a reach, for its rounding to a float and for what rounding does to a point on a cell's side. */
static const double spare = 1 + 1e-6;

void indices_destroy(ff_indices *indices)
{
    free(indices->items);
}

ff_bounds bounds_empty(void)
{
    return (ff_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

void bounds_include(ff_bounds *box, const double *point, int dimension)
{
    for (int axis = 0; axis < 3; axis++) {
        double x = axis < dimension ? point[axis] : 0;
        box->low[axis] = x < box->low[axis] ? x : box->low[axis];
        box->high[axis] = x > box->high[axis] ? x : box->high[axis];
    }
}

ff_bounds bounds_grown(ff_bounds box, double margin, int dimension)
{
    for (int axis = 0; axis < dimension; axis++)
        box.low[axis] -= margin, box.high[axis] += margin;
    return box;
}

bool bounds_overlap(const ff_bounds *one, const ff_bounds *other)
{
    for (int axis = 0; axis < 3; axis++)
        if (one->high[axis] < other->low[axis] || other->high[axis] < one->low[axis])
            return false;
    return true;
}

static double distance_along_axes(const double *from, const double *to, int dimension, double at_least)
{
    for (int axis = 0; axis < dimension; axis++)
        at_least = fabs(to[axis] - from[axis]) > at_least ? fabs(to[axis] - from[axis]) : at_least;
    return at_least;
}

static const double *point_at(const ff_point_tree *tree, int32_t place)
{
    return tree->at + (int64_t)tree->order[place] * tree->dimension;
}

static ff_status add_node(ff_point_tree *tree, int32_t first, int32_t end, ff_error *error)
{
    ff_point_node node = {bounds_empty(), 0, first, end, 0};
    for (int32_t place = first; place < end; place++) {
        float reach = tree->reach[tree->order[place]];
        bounds_include(&node.points, point_at(tree, place), tree->dimension);
        node.reach = reach > node.reach ? reach : node.reach;
    }
    return FF_APPEND(tree->nodes, node, error);
}

static ff_status make_room(ff_point_tree *tree, const double *at, int dimension, int32_t count,
                           ff_error *error)
{
    *tree = (ff_point_tree){.at = at, .dimension = dimension, .count = count};
    FF_TRY(FF_NEW(tree->reach, count, error));
    FF_TRY(FF_NEW(tree->order, count, error));
    for (int32_t i = 0; i < count; i++)
        tree->order[i] = i;
    return FF_NEW(tree->marks, count / MARK_BITS + 1, error);
}

ff_status point_tree_of_cells(const ff_mesh *mesh, ff_point_tree *tree, ff_error *error)
{
    FF_TRY(make_room(tree, mesh->cell_center, mesh->dimension, mesh->cell_count, error));
#pragma omp parallel for schedule(static) if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        double reach = 0;
        for (int32_t at = mesh->cell_node_start[cell]; at < mesh->cell_node_start[cell + 1]; at++)
            reach = distance_along_axes(point_at(tree, cell), mesh->points[mesh->cell_nodes[at]],
                                        mesh->dimension, reach);
        tree->reach[cell] = (float)(spare * reach);
    }
    return add_node(tree, 0, tree->count, error);
}

ff_status point_tree_of_points(const ff_mesh *mesh, int32_t count, const double (*at)[3],
                               const int32_t *cells, ff_point_tree *tree, ff_error *error)
{
    FF_TRY(make_room(tree, (const double *)at, 3, count, error));
    for (int32_t i = 0; i < count; i++) {
        const double *center = mesh->cell_center + (int64_t)cells[i] * mesh->dimension;
        tree->reach[i] = (float)(spare * distance_along_axes(at[i], center, mesh->dimension, 0));
    }
    return add_node(tree, 0, count, error);
}

void point_tree_destroy(ff_point_tree *tree)
{
    free(tree->reach);
    free(tree->order);
    free(tree->marks);
    free(tree->nodes.items);
    *tree = (ff_point_tree){0};
}

/* At the middle of its longest side. Points that coincide stay together, in a leaf of any size. */
static ff_status split(ff_point_tree *tree, int32_t index, ff_error *error)
{
    ff_point_node node = tree->nodes.items[index];
    const double *low = node.points.low, *high = node.points.high;
    int axis = 0;
    for (int other = 1; other < tree->dimension; other++)
        axis = high[other] - low[other] > high[axis] - low[axis] ? other : axis;
    double middle = 0.5 * (low[axis] + high[axis]);
    int32_t cut = node.first;
    for (int32_t place = node.first; place < node.end; place++) {
        int32_t point = tree->order[place], is_below = point_at(tree, place)[axis] < middle;
        tree->order[place] = tree->order[cut];
        tree->order[cut] = point;
        cut += is_below;
    }
    if (cut == node.first || cut == node.end)
        return FF_OK;
    int32_t children = (int32_t)tree->nodes.count;
    FF_TRY(add_node(tree, node.first, cut, error));
    FF_TRY(add_node(tree, cut, node.end, error));
    tree->nodes.items[index].children = children;
    return FF_OK;
}

typedef struct {
    ff_judge *judge;
    const void *context;
    size_t marked;
} search;

static ff_status descend(ff_point_tree *tree, int32_t index, search *self, ff_error *error)
{
    ff_point_node node = tree->nodes.items[index];
    ff_bounds box = bounds_grown(node.points, node.reach, tree->dimension);
    ff_verdict verdict = self->judge(self->context, &box);
    if (verdict == FF_OUTSIDE)
        return FF_OK;
    if (verdict == FF_IN_DOUBT && !node.children && node.end - node.first > LEAF_POINTS)
        FF_TRY(split(tree, index, error));
    int32_t children = tree->nodes.items[index].children;
    if (verdict == FF_IN_DOUBT && children) {
        FF_TRY(descend(tree, children, self, error));
        return descend(tree, children + 1, self, error);
    }
    for (int32_t place = node.first; place < node.end; place++)
        tree->marks[tree->order[place] / MARK_BITS] |= UINT64_C(1) << tree->order[place] % MARK_BITS;
    self->marked += (size_t)(node.end - node.first);
    return FF_OK;
}

ff_status point_tree_search(ff_point_tree *tree, ff_judge *judge, const void *context, ff_indices *found,
                            ff_error *error)
{
    search self = {judge, context, 0};
    found->count = 0;
    FF_TRY(tree->count > 0 ? descend(tree, 0, &self, error) : FF_OK);
    FF_TRY(FF_RESERVE(*found, self.marked + 1, error));
    for (int32_t word = 0; found->count < self.marked; word++)
        for (uint64_t *marks = tree->marks + word; *marks; *marks &= *marks - 1)
            found->items[found->count++] = word * MARK_BITS + __builtin_ctzll(*marks);
    return FF_OK;
}
