/* A source waters the cells, or the pixels, whose centres its region holds. That moves the region's edge by
 * a cell or so, but a part that lies between the centres would get nothing. This finds such parts. */
#include <math.h>
#include <stdlib.h>

#include "app/case/regions.h"

/* Faces between a cell and a watered one that stands for it. A step among triangles goes less far. */
enum { NEAR_STEPS = 2, NEAR_STEPS_OF_TRIANGLE = FF_HALO_LAYERS };

/* A cell's box is quartered until the pieces that may hold something are that many, or that small. */
enum { FEWEST_PIECES = 1 << 12, PIECES_PER_CELL = 16, MOST_PIECES = 1 << 18, MOST_HALVINGS = 24 };

/* Of the region's area. Less than this is a sliver, such as outlines from a map often have. */
static const double refused_share = 0.01;

typedef struct {
    ff_bounds box;
    int32_t cell;
} piece;

typedef FF_LIST(piece) piece_list;

static void release_pieces(piece_list *list)
{
    free(list->items);
}

static bool is_near_taken(const ff_mesh *mesh, const ff_region *taken, int32_t cell, int steps)
{
    if (taken->count > 0 && bsearch(&cell, taken->cells, (size_t)taken->count, sizeof cell, compare_int32))
        return true;
    for (int32_t at = mesh->cell_face_start[cell]; steps > 0 && at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t other = mesh_cell_across(mesh, mesh->cell_faces[at]);
        if (other != FF_NO_CELL && is_near_taken(mesh, taken, other, steps - 1))
            return true;
    }
    return false;
}

static ff_status add_unless_outside(const ff_value *where, piece it, piece_list *list, ff_error *error)
{
    return where->judge(where, &it.box, 0) == FF_OUTSIDE ? FF_OK : FF_APPEND(*list, it, error);
}

/* The own ones among `near` that the region may reach into, but for those near the `taken`, if given. */
static ff_status list_cells(const ff_mesh *mesh, const ff_value *where, const ff_indices *near,
                            const ff_region *taken, piece_list *list, ff_error *error)
{
    for (const int32_t *cell = near->items; cell < near->items + near->count; cell++) {
        int sides = mesh->cell_face_start[*cell + 1] - mesh->cell_face_start[*cell];
        int steps = sides == 3 ? NEAR_STEPS_OF_TRIANGLE : NEAR_STEPS;
        if (!mesh_owns(mesh, *cell) || (taken && is_near_taken(mesh, taken, *cell, steps)))
            continue;
        piece whole = {bounds_empty(), *cell};
        for (int32_t at = mesh->cell_node_start[*cell]; at < mesh->cell_node_start[*cell + 1]; at++)
            bounds_include(&whole.box, mesh->points[mesh->cell_nodes[at]], 2);
        FF_TRY(add_unless_outside(where, whole, list, error));
    }
    return FF_OK;
}

static ff_status quarter(const ff_value *where, piece_list *list, ff_error *error)
{
    FF_SCOPED_BY(release_pieces) piece_list old = *list;
    *list = (piece_list){0};
    for (size_t i = 0; i < 4 * old.count; i++) {
        piece it = old.items[i / 4];
        for (int axis = 0; axis < 2; axis++)
            (i >> axis & 1 ? it.box.low : it.box.high)[axis] = 0.5 * (it.box.low[axis] + it.box.high[axis]);
        FF_TRY(add_unless_outside(where, it, list, error));
    }
    return FF_OK;
}

static ff_status refine(const ff_ranks *ranks, const ff_value *where, piece_list *list, ff_error *error)
{
    double most = 0;
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        int64_t count = (int64_t)list->count;
        FF_TRY(collective_sum(ranks, &count, 1, error));
        most = halvings ? most : fmin(fmax(PIECES_PER_CELL * (double)count, FEWEST_PIECES), MOST_PIECES);
        if (count == 0 || 4 * (double)count > most)
            break;
        FF_TRY(quarter(where, list, error));
    }
    return FF_OK;
}

typedef struct {
    double area;
    double at[3]; /* a point of it, in the lowest cell */
} finding;

/* Collective. A formula need not be valid between the centres, and is then taken to be false. */
static ff_status measure(const ff_case *loaded, const ff_value *where, const ff_indices *near,
                         const ff_region *taken, finding *found, ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    const ff_ranks *ranks = loaded->storage->ranks;
    FF_SCOPED_BY(release_pieces) piece_list list = {0};
    FF_TRY(list_cells(mesh, where, near, taken, &list, error));
    FF_TRY(refine(ranks, where, &list, error));
    ff_exact area = {0};
    ff_least own = {0, INT32_MAX};
    for (size_t i = 0; i < list.count; i++) {
        const piece *it = list.items + i;
        const double *low = it->box.low, *high = it->box.high;
        const double at[1][3] = {{0.5 * (low[0] + high[0]), 0.5 * (low[1] + high[1])}};
        double inside;
        if (!mesh_holds_in_plan(mesh, it->cell, at[0]) ||
            where->evaluate(where, &(ff_points){1, at, &it->cell, false}, 0, &inside, error) != FF_OK ||
            inside == 0)
            continue;
        ff_exact_add(&area, (high[0] - low[0]) * (high[1] - low[1]));
        if (own.key == INT32_MAX)
            own.key = mesh_cell_number(mesh, it->cell), found->at[0] = at[0][0], found->at[1] = at[0][1];
    }
    ff_least first = own;
    FF_TRY(collective_sum_exact(ranks, &area, 1, error));
    FF_TRY(collective_least(ranks, &first, 1, error));
    found->area = ff_exact_round(&area);
    if (own.key != first.key)
        found->at[0] = found->at[1] = -INFINITY;
    return collective_greatest(ranks, found->at, 2, error);
}

#define PART_IS_LOST "the part of this region at %s holds no %s centre, and would get no water"

ff_status region_check_parts(ff_case *loaded, const ff_node *node, const ff_value *where,
                             const ff_indices *near, const ff_region *taken, ff_error *error)
{
    finding lost = {0}, whole = {0};
    FF_TRY(measure(loaded, where, near, taken, &lost, error));
    if (lost.area == 0)
        return FF_OK;
    FF_TRY(measure(loaded, where, near, NULL, &whole, error));
    double share = lost.area / fmax(whole.area, lost.area);
    const char *whose = taken->areas ? "pixel's" : "cell's";
    if (share < refused_share)
        return case_warn(loaded, node, error, PART_IS_LOST "; such parts are under %g%% of its area",
                         place_text(lost.at, 2).text, whose, 100 * refused_share);
    return NODE_FAIL(node, error,
                     PART_IS_LOST
                     "; such parts are about %.0f%% of its area. Make them larger, or the %s finer",
                     place_text(lost.at, 2).text, whose, 100 * share, taken->areas ? "`resolution`" : "mesh");
}
