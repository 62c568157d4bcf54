#include "solver/monitors/surface.h"

#include <stdlib.h>

typedef struct {
    int32_t from, to, edge;
    bool follows, taken;
} segment;

static int compare_starts(const void *a, const void *b)
{
    return (((const segment *)a)->from > ((const segment *)b)->from) -
           (((const segment *)a)->from < ((const segment *)b)->from);
}

static segment *next_of(segment *segments, int32_t count, const segment *last)
{
    return bsearch(&(segment){.from = last->to}, segments, (size_t)count, sizeof(segment), compare_starts);
}

/* Open curves are walked from their first segment, and then the closed ones that remain. */
static ff_status chain(const ff_mesh *mesh, int32_t *edges, int32_t count, ff_error *error)
{
    segment *segments = NULL;
    FF_TRY(FF_NEW(segments, count, error));
    for (int32_t i = 0; i < count; i++) {
        int32_t nodes[FF_MOST_FACE_NODES];
        mesh_face_nodes(mesh, mesh->boundary_faces[edges[i]], nodes);
        segments[i] = (segment){.from = nodes[0], .to = nodes[1], .edge = edges[i]};
    }
    qsort(segments, (size_t)count, sizeof(segment), compare_starts);
    for (int32_t i = 0; i < count; i++) {
        segment *next = next_of(segments, count, &segments[i]);
        if (next)
            next->follows = true;
    }
    for (int closed = 0; closed < 2; closed++)
        for (int32_t i = 0; i < count; i++)
            for (segment *at = closed || !segments[i].follows ? &segments[i] : NULL; at && !at->taken;
                 at = next_of(segments, count, at)) {
                at->taken = true;
                *edges++ = at->edge;
            }
    free(segments);
    return FF_OK;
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
        if (named)
            (*edges)[(*count)++] = edge;
    }
    return mesh->dimension == 2 ? chain(mesh, *edges, *count, error) : FF_OK;
}
