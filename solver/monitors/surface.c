#include "solver/monitors/surface.h"

#include <stdlib.h>

typedef struct {
    ff_surface_row row;
    bool follows, taken;
} segment;

static int compare_keys(const void *a, const void *b)
{
    const ff_surface_row *first = a, *second = b;
    return (first->key > second->key) - (first->key < second->key);
}

static int compare_starts(const void *a, const void *b)
{
    const ff_surface_row *first = a, *second = b;
    return (first->from > second->from) - (first->from < second->from);
}

static int compare_starts_then_keys(const void *a, const void *b)
{
    int order = compare_starts(a, b);
    return order != 0 ? order : compare_keys(a, b);
}

static segment *next_of(segment *segments, int64_t count, const segment *last)
{
    return bsearch(&(segment){.row.from = last->row.to}, segments, (size_t)count, sizeof(segment),
                   compare_starts);
}

/* Open curves are walked from their first segment, and then the closed ones that remain. */
static ff_status chain(ff_surface_row *rows, int64_t count, ff_error *error)
{
    segment *segments = NULL;
    FF_TRY(FF_NEW(segments, count, error));
    for (int64_t i = 0; i < count; i++)
        segments[i].row = rows[i];
    for (int64_t i = 0; i < count; i++) {
        segment *next = next_of(segments, count, &segments[i]);
        if (next)
            next->follows = true;
    }
    for (int closed = 0; closed < 2; closed++)
        for (int64_t i = 0; i < count; i++)
            for (segment *at = closed || !segments[i].follows ? &segments[i] : NULL; at && !at->taken;
                 at = next_of(segments, count, at)) {
                at->taken = true;
                *rows++ = at->row;
            }
    free(segments);
    return FF_OK;
}

ff_status surface_sort(ff_surface_row *rows, int64_t count, int dimension, ff_error *error)
{
    qsort(rows, (size_t)count, sizeof *rows, dimension == 2 ? compare_starts_then_keys : compare_keys);
    return dimension == 2 ? chain(rows, count, error) : FF_OK;
}

ff_surface_row surface_row(const ff_mesh *mesh, int32_t edge)
{
    int32_t face = mesh->boundary_faces[edge], nodes[FF_MOST_FACE_NODES];
    int64_t owner = mesh_cell_number(mesh, mesh->face_cells[face][0]);
    ff_surface_row row = {.key = owner * FF_MOST_CELL_FACES + mesh->face_place[face]};
    mesh_face_nodes(mesh, face, nodes);
    row.from = mesh->part.ranks ? mesh->part.node_number[nodes[0]] : nodes[0];
    row.to = mesh->part.ranks ? mesh->part.node_number[nodes[1]] : nodes[1];
    return row;
}

ff_status surface_list(const ff_mesh *mesh, const ff_problem *problem, const ff_monitor *monitor,
                       int32_t **edges, int32_t *count, ff_error *error)
{
    FF_TRY(FF_NEW(*edges, mesh->boundary_face_count, error));
    *count = 0;
    for (int32_t edge = 0; edge < mesh->boundary_face_count; edge++) {
        bool named = false;
        for (int i = 0; i < monitor->boundary_count; i++)
            named |= problem->boundary_of_face[edge] == monitor->boundaries[i];
        if (named && mesh_owns(mesh, mesh->face_cells[mesh->boundary_faces[edge]][0]))
            (*edges)[(*count)++] = edge;
    }
    return FF_OK;
}
