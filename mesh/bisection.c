/* Work is divided by the count of cells alone, so the result does not depend on how many threads there are.
 */
#include "mesh/bisection.h"

#include <stdlib.h>

#include "mesh/builder.h"
#include "mesh/geometry.h"

enum { LEAF_CELLS = 8, MIN_TASK_CELLS = 4096, MAX_PIVOT_SAMPLES = 63 };

/* A cut through more cells is shared among threads, or most would wait for the first few cuts. */
enum { MAX_UNSHARED_CELLS = 1 << 17 };

/* Ties go by the other axes before the cell's number, so that a cut through a row of a grid is as straight
 * for a shuffled mesh as for any other. */
static inline bool comes_before(const order_item *a, const order_item *b, int axis)
{
    if (a->center[axis] != b->center[axis])
        return a->center[axis] < b->center[axis];
    for (int other = 2; other >= 0; other--)
        if (a->center[other] != b->center[other])
            return a->center[other] < b->center[other];
    return a->cell < b->cell;
}

static void sort_few(order_item *items, int32_t count, int axis)
{
    for (int32_t i = 1; i < count; i++) {
        order_item item = items[i];
        int32_t j = i;
        for (; j > 0 && comes_before(&item, &items[j - 1], axis); j--)
            items[j] = items[j - 1];
        items[j] = item;
    }
}

/* An item whose rank is near `rank`, from a sample spread by the golden ratio. */
static order_item choose_pivot(const order_item *items, int32_t count, int32_t rank, int axis)
{
    order_item samples[MAX_PIVOT_SAMPLES];
    int sample_count = count > 4096 ? MAX_PIVOT_SAMPLES : count > 256 ? 15 : 3;
    for (int i = 0; i < sample_count; i++)
        samples[i] = items[(uint64_t)(0x9e3779b9U * (i + 1U)) * count >> 32];
    sort_few(samples, sample_count, axis);
    return samples[(int64_t)rank * sample_count / count];
}

static inline void swap(order_item *a, order_item *b)
{
    order_item kept = *a;
    *a = *b;
    *b = kept;
}

/* Puts the items that come before the pivot first, and returns how many they are. */
static int32_t split(order_item *items, int32_t count, order_item pivot, int axis)
{
    if (count <= MAX_UNSHARED_CELLS) {
        int32_t low = 0;
        for (int32_t high = count; low < high; low++) {
            if (comes_before(&items[low], &pivot, axis))
                continue;
            while (--high > low && !comes_before(&items[high], &pivot, axis))
                continue;
            if (high == low)
                break;
            swap(&items[low], &items[high]);
        }
        return low;
    }
    int32_t half = count / 2, first, second;
#pragma omp taskgroup
    {
#pragma omp task shared(first)
        first = split(items, half, pivot, axis);
        second = split(items + half, count - half, pivot, axis);
    }
    int32_t misplaced = half - first < second ? half - first : second;
#pragma omp taskloop grainsize(MAX_UNSHARED_CELLS / 4)
    for (size_t i = 0; i < (size_t)misplaced; i++)
        swap(&items[first + i], &items[half + second - misplaced + i]);
    return first + second;
}

/* Puts the `rank` items that come first along the axis before the others (Hoare's FIND). */
static void select_first(order_item *items, int32_t count, int32_t rank, int axis)
{
    for (int32_t before = 1; count > MAX_UNSHARED_CELLS && before > 0;) {
        before = split(items, count, choose_pivot(items, count, rank, axis), axis);
        if (rank == before)
            return;
        if (rank < before)
            count = before;
        else
            items += before, count -= before, rank -= before;
    }
    while (count > LEAF_CELLS) {
        order_item pivot = choose_pivot(items, count, rank, axis);
        int32_t low = 0, high = count - 1;
        while (low <= high) {
            while (comes_before(&items[low], &pivot, axis))
                low++;
            while (comes_before(&pivot, &items[high], axis))
                high--;
            if (low <= high)
                swap(&items[low++], &items[high--]);
        }
        if (rank > high && rank <= low)
            return;
        if (rank <= high) {
            count = high + 1;
        } else {
            items += low;
            count -= low;
            rank -= low;
        }
    }
    sort_few(items, count, axis);
}

typedef struct {
    float low[3], high[3];
    double sizes[3];
} extent;

static inline void widen(extent *all, const float low[3], const float high[3])
{
    FF_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        all->low[axis] = low[axis] < all->low[axis] ? low[axis] : all->low[axis];
        all->high[axis] = high[axis] > all->high[axis] ? high[axis] : all->high[axis];
    }
}

static inline extent extent_of_few(const order_item *items, int32_t count)
{
    extent all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, {0}};
    for (int32_t i = 0; i < count; i++) {
        widen(&all, items[i].center, items[i].center);
        FF_UNROLL
        for (int axis = 0; axis < 3; axis++)
            all.sizes[axis] += items[i].size[axis];
    }
    return all;
}

static extent extent_of_many(const order_item *items, int32_t count)
{
    enum { PARTS = 16 };
    extent parts[PARTS];
#pragma omp taskloop shared(parts)
    for (int64_t i = 0; i < PARTS; i++)
        parts[i] =
            extent_of_few(items + count * i / PARTS, (int32_t)(count * (i + 1) / PARTS - count * i / PARTS));
    for (int i = 1; i < PARTS; i++) {
        widen(parts, parts[i].low, parts[i].high);
        for (int axis = 0; axis < 3; axis++)
            parts->sizes[axis] += parts[i].sizes[axis];
    }
    return parts[0];
}

/* The axis that is the most cells long, across which a cut meets the fewest faces. */
static int longest_axis(const order_item *items, int32_t count)
{
    extent all = count > MAX_UNSHARED_CELLS ? extent_of_many(items, count) : extent_of_few(items, count);
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if ((all.high[axis] - all.low[axis]) * all.sizes[longest] >
            1.001 * (all.high[longest] - all.low[longest]) * all.sizes[axis])
            longest = axis;
    return longest;
}

static void bisect(order_item *items, int32_t count, int32_t group)
{
    int axis = longest_axis(items, count);
    if (count <= LEAF_CELLS && count <= group) {
        sort_few(items, count, axis);
        return;
    }
    int32_t unit = count > group ? group : LEAF_CELLS, units = (count + unit - 1) / unit;
    int32_t first = units / 2 * unit;
    select_first(items, count, first, axis);
    if (count > MIN_TASK_CELLS) {
#pragma omp task
        bisect(items, first, group);
    } else {
        bisect(items, first, group);
    }
    bisect(items + first, count - first, group);
}

void bisect_items(order_item *items, int32_t count, int32_t group)
{
#pragma omp parallel if (count > MESH_PARALLEL_FROM)
#pragma omp single
    bisect(items, count, group);
}

static order_item describe_cell(const ff_mesh *mesh, int32_t cell, const double origin[3])
{
    order_item item = {.cell = cell};
    const int32_t *nodes = mesh_cell_corners(mesh, cell);
    for (int axis = 0; axis < mesh->dimension; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < mesh_corner_count(mesh, cell); i++) {
            double x = mesh->points[nodes[i]][axis];
            low = x < low ? x : low;
            high = x > high ? x : high;
        }
        item.center[axis] = (float)(mesh->cell_center[(size_t)cell * mesh->dimension + axis] - origin[axis]);
        item.size[axis] = (float)(high - low);
    }
    return item;
}

/* A corner of the smallest cell: single precision is finest where the mesh is. */
static const double *find_origin(const ff_mesh *mesh, const int32_t *cells, int32_t count)
{
    int32_t smallest = cells[0];
    double least = mesh->cell_volume[smallest];
    for (int32_t i = 1; i < count; i++)
        if (mesh->cell_volume[cells[i]] < least)
            least = mesh->cell_volume[smallest = cells[i]];
    return mesh->points[mesh_cell_corners(mesh, smallest)[0]];
}

ff_status bisect_cells(const ff_mesh *mesh, int32_t *cells, int32_t count, int32_t group, ff_error *error)
{
    if (count == 0)
        return FF_OK;
    order_item *items;
    FF_TRY(FF_NEW(items, count, error));
    const double *origin = find_origin(mesh, cells, count);
#pragma omp parallel for if (count > MESH_PARALLEL_FROM)
    for (int32_t i = 0; i < count; i++)
        items[i] = describe_cell(mesh, cells[i], origin);
    bisect_items(items, count, group);
#pragma omp parallel for if (count > MESH_PARALLEL_FROM)
    for (int32_t i = 0; i < count; i++)
        cells[i] = items[i].cell;
    free(items);
    return FF_OK;
}
