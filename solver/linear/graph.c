#include "solver/linear/graph.h"

#include "solver/space/order.h"
#include "solver/space/shapes.h"

static int compare_addresses(const void *left, const void *right)
{
    const ff_address *a = left, *b = right;
    return a->rank != b->rank ? a->rank - b->rank : compare_int32(&a->index, &b->index);
}

/* Sets the columns and the halo. */
static ff_status find_ghosts(ff_graph *graph, const ff_ranks *ranks, const ff_address *targets,
                             ff_error *error)
{
    int32_t entries = graph->start[graph->rows], foreign = 0, self = ranks_self(ranks);
    FF_SCOPED ff_address *ghosts = NULL;
    for (int32_t entry = 0; ranks && entry < entries; entry++)
        foreign += targets[entry].rank != self;
    FF_TRY(FF_NEW(ghosts, foreign, error));
    for (int32_t entry = 0, next = 0; next < foreign; entry++)
        if (targets[entry].rank != self)
            ghosts[next++] = targets[entry];
    qsort(ghosts, (size_t)foreign, sizeof *ghosts, compare_addresses);
    for (int32_t i = 0; i < foreign; i++)
        if (i == 0 || compare_addresses(ghosts + i, ghosts + graph->ghosts - 1) != 0)
            ghosts[graph->ghosts++] = ghosts[i];

    FF_TRY(FF_NEW(graph->column, entries, error));
#pragma omp parallel for schedule(static) if (entries > 100000)
    for (int32_t entry = 0; entry < entries; entry++) {
        graph->column[entry] = targets[entry].index;
        if (targets[entry].rank == self)
            continue;
        const ff_address *ghost =
            bsearch(targets + entry, ghosts, (size_t)graph->ghosts, sizeof *ghosts, compare_addresses);
        graph->column[entry] = graph->rows + (int32_t)(ghost - ghosts);
    }
    return route_fetching(ranks, ghosts, graph->ghosts, &graph->halo, error);
}

static ff_status name_ghosts(ff_graph *graph, ff_error *error)
{
    FF_SCOPED int32_t *own = graph->number;
    FF_TRY(FF_NEW(graph->number, graph->rows + graph->ghosts, error));
    memcpy(graph->number, own, (size_t)graph->rows * sizeof *own);
    return GRAPH_SHARE(graph, graph->number, error);
}

ff_status graph_link(ff_graph *graph, const ff_ranks *ranks, const ff_address *targets, ff_error *error)
{
    FF_TRY(find_ghosts(graph, ranks, targets, error));
    return name_ghosts(graph, error);
}

/* Another rank's row is asked for by its number, since only that rank knows where it keeps it. */
ff_status graph_of_mesh(const ff_mesh *mesh, const int32_t *cells, int32_t count, ff_graph *graph,
                        ff_error *error)
{
    FF_SCOPED int32_t *row_of = NULL;
    FF_SCOPED ff_address *targets = NULL;
    graph->rows = count;
    FF_TRY(FF_NEW(row_of, mesh->cell_count, error));
    FF_TRY(FF_NEW(graph->number, count, error));
    FF_TRY(FF_NEW(graph->start, count + 1, error));
#pragma omp parallel for schedule(static) if (count > 100000)
    for (int32_t row = 0; row < count; row++) {
        int32_t cell = cells[row];
        row_of[cell] = row;
        graph->number[row] = mesh_cell_number(mesh, cell);
        for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++)
            graph->start[row + 1] += is_coupling(cell, mesh_cell_across(mesh, mesh->cell_faces[at]));
    }
    for (int32_t row = 0; row < count; row++)
        graph->start[row + 1] += graph->start[row];

    FF_TRY(FF_NEW(targets, graph->start[count], error));
    FF_TRY(FF_NEW(graph->weight, graph->start[count], error));
    int self = ranks_self(mesh->part.ranks);
#pragma omp parallel for schedule(static) if (count > 100000)
    for (int32_t row = 0; row < count; row++) {
        int32_t cell = cells[row], entry = graph->start[row];
        for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
            int32_t other = mesh_cell_across(mesh, mesh->cell_faces[at]);
            if (!is_coupling(cell, other))
                continue;
            graph->weight[entry] = (float)face_conductance(mesh, FF_ENTRY_SOURCE(mesh->cell_faces[at]));
            targets[entry++] = mesh_owns(mesh, other)
                                   ? (ff_address){self, row_of[other]}
                                   : (ff_address){mesh->part.owner[other], mesh->part.number[other]};
        }
    }
    FF_TRY(find_ghosts(graph, mesh->part.ranks, targets, error));
    for (int32_t i = 0; i < graph->halo.sent; i++)
        graph->halo.index[i] = row_of[order_find_own(mesh, graph->halo.index[i])];
    return name_ghosts(graph, error);
}

void graph_destroy(ff_graph *graph)
{
    free(graph->number);
    free(graph->start);
    free(graph->column);
    free(graph->weight);
    route_destroy(&graph->halo);
    *graph = (ff_graph){0};
}
