#include "mesh/readers/face_mend.h"

#include <stdlib.h>

#include "mesh/geometry.h"
#include "mesh/node_index.h"
#include "mesh/union_find.h"

/* A round puts all nodes that hang on an edge into it. Those that hang on its parts take another. */
enum { MAX_ROUNDS = 8 };

enum { LOOK_AHEAD = 8 };

static double apart(const ff_mesh *mesh, int32_t a, int32_t b)
{
    const double *p = mesh->points[a], *q = mesh->points[b];
    return fabs(p[0] - q[0]) + fabs(p[1] - q[1]) + fabs(p[2] - q[2]);
}

bool nodes_coincide(const ff_mesh *mesh, int32_t a, int32_t b, double beside)
{
    const double *p = mesh->points[a];
    return apart(mesh, a, b) <= 4e-16 * (fabs(p[0]) + fabs(p[1]) + fabs(p[2])) + 1e-14 * beside;
}

/* No two nodes coincide that are farther apart than this. */
static double coincidence_bound(const ff_mesh *mesh)
{
    double reach = 0;
    for (int32_t node = 0; node < mesh->node_count; node++) {
        double size = fabs(mesh->points[node][0]) + fabs(mesh->points[node][1]) + fabs(mesh->points[node][2]);
        reach = size > reach ? size : reach;
    }
    return 1e-13 * reach;
}

/* A quick test that passes over nearly every face. Also starts fetching the points of faces soon to come. */
static bool has_short_edge(const face_list *list, const listed_face *face, const ff_mesh *mesh, double bound)
{
    const listed_face *later =
        face + LOOK_AHEAD < list->faces.items + list->faces.count ? face + LOOK_AHEAD : face;
    for (int i = 0; i < later->size; i++)
        __builtin_prefetch(mesh->points[face_list_nodes(list, later)[i]]);
    const int32_t *nodes = face_list_nodes(list, face);
    bool found = false;
    for (int i = 0, last = face->size - 1; i < face->size; last = i++)
        found |= apart(mesh, nodes[last], nodes[i]) <= bound;
    return found;
}

/* Whether the face has an edge of no length. With `parents`, unites the ends of each. */
static bool find_collapsed(const face_list *list, const listed_face *face, const ff_mesh *mesh,
                           int32_t *parents)
{
    const int32_t *nodes = face_list_nodes(list, face);
    double reach = face->size > 2 ? apart(mesh, nodes[0], nodes[face->size / 2]) +
                                        apart(mesh, nodes[1], nodes[face->size - 1])
                                  : 0;
    bool found = false;
    for (int i = 0, last = face->size - 1; i < face->size; last = i++) {
        bool is_collapsed = nodes_coincide(mesh, nodes[last], nodes[i], reach);
        if (is_collapsed && parents)
            union_find_unite(parents, nodes[last], nodes[i]);
        found |= is_collapsed;
    }
    return found;
}

ff_status faces_collapse(face_list *list, const ff_mesh *mesh, ff_error *error)
{
    bool found = false;
    double bound = coincidence_bound(mesh);
#pragma omp parallel for reduction(|| : found) if (list->faces.count > MESH_PARALLEL_FROM)
    for (size_t i = 0; i < list->faces.count; i++)
        found = found || (has_short_edge(list, &list->faces.items[i], mesh, bound) &&
                          find_collapsed(list, &list->faces.items[i], mesh, NULL));
    if (!found)
        return FF_OK;
    FF_SCOPED int32_t *parents = NULL;
    FF_TRY(union_find_create(mesh->node_count, &parents, error));
    for (size_t i = 0; i < list->faces.count; i++)
        find_collapsed(list, &list->faces.items[i], mesh, parents);
    for (listed_face *face = list->faces.items; face < list->faces.items + list->faces.count; face++) {
        int32_t *nodes = face_list_nodes(list, face), kept = 0;
        for (int i = 0; i < face->size; i++) {
            nodes[kept] = union_find_root(parents, nodes[i]);
            kept += kept == 0 || nodes[kept] != nodes[kept - 1];
        }
        kept -= kept > 1 && nodes[kept - 1] == nodes[0];
        face->size = kept < mesh->dimension ? 0 : kept;
    }
    return FF_OK;
}

typedef struct {
    int32_t ends[2]; /* ascending */
    int32_t at;      /* the face's place in the cell */
    bool ascends;    /* as the cell winds that face */
} cell_edge;

/* A node that hangs on an edge, this share of the way along. */
typedef struct {
    int32_t ends[2], node;
    double share;
} hanging_node;

typedef struct {
    face_list *list;
    cell_faces *cells;
    const ff_mesh *mesh;
    uint64_t *circulation; /* [face] */
    FF_LIST(cell_edge) edges;
    FF_LIST(hanging_node) hanging;
    ff_error *error;
} closing;

/* Each edge counts one way as much as it takes away the other. So the faces of a closed cell add up to 0. */
MESH_UNROLLED uint64_t circulation_of(const int32_t *nodes, int size)
{
    uint64_t sum = 0;
    for (int i = 0, last = size - 1; i < size; last = i++) {
        uint64_t from = (uint64_t)nodes[last], to = (uint64_t)nodes[i];
        uint64_t low = from < to ? from : to, descends = from >= to; /* a branch on it would be a guess */
        sum += (index_hash(low << 32 | (from ^ to ^ low)) ^ -descends) + descends;
    }
    return sum;
}

static bool is_closed(const closing *work, int32_t cell)
{
    uint64_t sum = 0;
    for (int32_t at = work->cells->start[cell]; at < work->cells->start[cell + 1]; at++) {
        int32_t entry = work->cells->entries[at];
        sum += entry % 2 ? -work->circulation[entry / 2] : work->circulation[entry / 2];
    }
    return sum == 0;
}

/* Of two structs that begin with an edge's ends. */
static int compare_ends(const void *a, const void *b)
{
    int order = compare_int32(a, b);
    return order ? order : compare_int32((const int32_t *)a + 1, (const int32_t *)b + 1);
}

static ff_status list_edges(closing *work, int32_t cell)
{
    const int32_t *start = work->cells->start + cell;
    work->edges.count = 0;
    for (int32_t at = start[0]; at < start[1]; at++) {
        const listed_face *face = &work->list->faces.items[work->cells->entries[at] / 2];
        const int32_t *nodes = face_list_nodes(work->list, face);
        for (int i = 0, last = face->size - 1; i < face->size; last = i++) {
            bool ascends = nodes[last] < nodes[i];
            cell_edge edge = {{nodes[ascends ? last : i], nodes[ascends ? i : last]},
                              at - start[0],
                              ascends != work->cells->entries[at] % 2};
            FF_TRY(FF_APPEND(work->edges, edge, work->error));
        }
    }
    qsort(work->edges.items, work->edges.count, sizeof(cell_edge), compare_ends);
    return FF_OK;
}

/* Reverses the faces that do not agree with the first, going from each to those that share an edge with it.
 */
static void rewind_faces(const closing *work, int32_t cell)
{
    int32_t *entries = work->cells->entries + work->cells->start[cell];
    int8_t way[FF_MAX_CELL_FACES] = {1};
    const cell_edge *edges = work->edges.items;
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (size_t i = 1; i < work->edges.count; i++) {
            const cell_edge *a = &edges[i - 1], *b = &edges[i];
            if (compare_ends(a, b) != 0 || (way[a->at] == 0) == (way[b->at] == 0))
                continue;
            int known = way[a->at] + way[b->at];
            way[way[a->at] ? b->at : a->at] = (int8_t)(a->ascends == b->ascends ? -known : known);
            has_spread = true;
        }
    }
    for (int at = 0; at < work->cells->start[cell + 1] - work->cells->start[cell]; at++)
        entries[at] ^= way[at] < 0;
}

static void keep_unshared_edges(closing *work)
{
    cell_edge *edges = work->edges.items;
    size_t kept = 0;
    for (size_t i = 0; i < work->edges.count; i++)
        if (i + 1 < work->edges.count && compare_ends(&edges[i], &edges[i + 1]) == 0)
            i++;
        else
            edges[kept++] = edges[i];
    work->edges.count = kept;
}

/* The step from `last` over one of the cell's unshared edges that stays nearest to the long edge. The node is
 * -1 if there is none. One that was moved onto a curved wall may be well off the straight line. */
static hanging_node next_along(const closing *work, const cell_edge *long_edge, hanging_node last)
{
    vector from = node_point(work->mesh, last.ends[0]),
           way = minus(node_point(work->mesh, last.ends[1]), from);
    hanging_node best = {{last.ends[0], last.ends[1]}, -1, 0};
    double least = 0.5;
    for (const cell_edge *edge = work->edges.items; edge < work->edges.items + work->edges.count; edge++) {
        if (edge == long_edge || (edge->ends[0] != last.node && edge->ends[1] != last.node))
            continue;
        int32_t node = edge->ends[edge->ends[0] == last.node];
        vector arm = minus(node_point(work->mesh, node), from);
        double share = dot(arm, way) / dot(way, way), room = fmin(share, 1 - share) * length_of(way);
        double slant = node == last.ends[1] ? 0
                       : room > 0           ? length_of(minus(arm, scaled(way, share))) / room
                                            : 1;
        if (share > last.share && slant < least) {
            least = slant;
            best.node = node;
            best.share = share;
        }
    }
    return best;
}

static ff_status find_hanging(closing *work, const cell_edge *edge)
{
    size_t before = work->hanging.count;
    hanging_node at =
        next_along(work, edge, (hanging_node){{edge->ends[0], edge->ends[1]}, edge->ends[0], 0});
    for (; at.node >= 0 && at.node != edge->ends[1]; at = next_along(work, edge, at))
        FF_TRY(FF_APPEND(work->hanging, at, work->error));
    work->hanging.count = at.node < 0 ? before : work->hanging.count;
    return FF_OK;
}

static ff_status mend_cell(closing *work, int32_t cell)
{
    FF_TRY(list_edges(work, cell));
    rewind_faces(work, cell);
    keep_unshared_edges(work);
    for (size_t i = 0; i < work->edges.count && work->edges.count <= FF_MAX_CELL_CORNERS; i++)
        FF_TRY(find_hanging(work, &work->edges.items[i]));
    return FF_OK;
}

static int compare_hanging(const void *a, const void *b)
{
    const hanging_node *first = a, *second = b;
    int order = compare_ends(a, b);
    order = order ? order : compare_doubles(&first->share, &second->share);
    return order ? order : compare_int32(&first->node, &second->node);
}

/* Appends the nodes that hang between two, in their order, to the list's. */
static ff_status append_between(closing *work, int32_t from, int32_t to)
{
    const hanging_node *all = work->hanging.items, *end = all + work->hanging.count;
    const int32_t ends[] = {from < to ? from : to, from < to ? to : from};
    const hanging_node *first = bsearch(ends, all, work->hanging.count, sizeof *all, compare_ends),
                       *last = first;
    if (!first)
        return FF_OK;
    while (first > all && compare_ends(first - 1, ends) == 0)
        first--;
    while (last + 1 < end && compare_ends(last + 1, ends) == 0)
        last++;
    for (ptrdiff_t i = 0; i <= last - first; i++) {
        int32_t node = from < to ? first[i].node : last[-i].node;
        if (node != work->list->nodes.items[work->list->nodes.count - 1])
            FF_TRY(FF_APPEND(work->list->nodes, node, work->error));
    }
    return FF_OK;
}

static ff_status insert_hanging(closing *work)
{
    face_list *list = work->list;
    FF_SCOPED bool *is_end = NULL;
    FF_TRY(FF_NEW(is_end, work->mesh->node_count, work->error));
    qsort(work->hanging.items, work->hanging.count, sizeof(hanging_node), compare_hanging);
    for (size_t i = 0; i < work->hanging.count; i++)
        is_end[work->hanging.items[i].ends[0]] = is_end[work->hanging.items[i].ends[1]] = true;
    for (listed_face *face = list->faces.items; face < list->faces.items + list->faces.count; face++) {
        size_t first = list->nodes.count;
        for (int i = 0; i < face->size; i++) {
            int32_t from = face_list_nodes(list, face)[i],
                    to = face_list_nodes(list, face)[(i + 1) % face->size];
            FF_TRY(FF_APPEND(list->nodes, from, work->error));
            if (is_end[from] && is_end[to])
                FF_TRY(append_between(work, from, to));
        }
        size_t size = list->nodes.count - first;
        if (size == (size_t)face->size || size > FF_MAX_FACE_NODES)
            list->nodes.count = first;
        else
            *face = (listed_face){first, (int32_t)size, {face->cells[0], face->cells[1]}, face->boundary};
    }
    return FF_OK;
}

static ff_status close_cells(closing *work, int32_t *open)
{
    const face_list *list = work->list;
    FF_TRY(FF_NEW(work->circulation, list->faces.count, work->error));
    for (int round = 0;; round++) {
#pragma omp parallel for if (list->faces.count > MESH_PARALLEL_FROM)
        for (size_t i = 0; i < list->faces.count; i++)
            work->circulation[i] = BY_FACE_SIZE(list->faces.items[i].size, circulation_of,
                                                face_list_nodes(list, &list->faces.items[i]));
        *open = FF_NO_CELL;
        work->hanging.count = 0;
        for (int32_t cell = 0; cell < work->cells->count; cell++) {
            if (is_closed(work, cell))
                continue;
            FF_TRY(mend_cell(work, cell));
            *open = *open == FF_NO_CELL && !is_closed(work, cell) ? cell : *open;
        }
        if (work->hanging.count == 0 || round == MAX_ROUNDS)
            return FF_OK;
        FF_TRY(insert_hanging(work));
    }
}

ff_status faces_close(face_list *list, cell_faces *cells, const ff_mesh *mesh, int32_t *open, ff_error *error)
{
    closing work = {list, cells, mesh, .error = error};
    ff_status status = close_cells(&work, open);
    free(work.circulation);
    free(work.edges.items);
    free(work.hanging.items);
    return status;
}
