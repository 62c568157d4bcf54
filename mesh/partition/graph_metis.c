/* Partitioning the graph of cells and the faces between them with METIS (Karypis and Kumar 1998). */
#include <metis.h>
#include <signal.h>
#include <stdlib.h>

#include "mesh/partition/graph.h"

/* With fewer cells a part, METIS may find nothing left to halve, and says so on standard output. */
enum { MIN_CELLS_A_PART = 16 };

typedef struct {
    idx_t *start, *neighbours, *part;
} cell_graph;

/* METIS takes no loops or double edges, which a thin periodic mesh has. */
static void link_cell(const ff_mesh *connectivity, int32_t cell, cell_graph *graph)
{
    idx_t end = graph->start[cell];
    for (int32_t slot = connectivity->cell_face_start[cell]; slot < connectivity->cell_face_start[cell + 1];
         slot++) {
        mesh_side partner = connectivity->builder->partners[slot];
        bool is_new = partner != MESH_NO_SIDE && side_cell(connectivity, partner) != cell;
        for (idx_t i = graph->start[cell]; i < end && is_new; i++)
            is_new = graph->neighbours[i] != side_cell(connectivity, partner);
        if (is_new)
            graph->neighbours[end++] = side_cell(connectivity, partner);
    }
    graph->start[cell + 1] = end;
}

/* METIS uses SIGTERM for its own errors, and puts the caller's handler back without its flags. */
static int call_metis(idx_t cells, idx_t parts, cell_graph *graph)
{
    idx_t constraints = 1, cut, options[METIS_NOPTIONS];
    struct sigaction handler;
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_UFACTOR] = 10; /* thousandths by which a part may exceed the mean */
    sigaction(SIGTERM, NULL, &handler);
    int result = METIS_PartGraphKway(&cells, &constraints, graph->start, graph->neighbours, NULL, NULL, NULL,
                                     &parts, NULL, NULL, options, &cut, graph->part);
    sigaction(SIGTERM, &handler, NULL);
    return result;
}

static ff_status partition(const ff_mesh *connectivity, int parts, cell_graph *graph, int32_t *owner,
                           ff_error *error)
{
    FF_TRY(FF_NEW(graph->start, connectivity->cell_count + 1, error));
    FF_TRY(FF_NEW(graph->neighbours, connectivity->cell_face_start[connectivity->cell_count], error));
    FF_TRY(FF_NEW(graph->part, connectivity->cell_count, error));
    for (int32_t cell = 0; cell < connectivity->cell_count; cell++)
        link_cell(connectivity, cell, graph);
    int result = call_metis(connectivity->cell_count, parts, graph);
    if (result != METIS_OK)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "%s: METIS %s while cutting it into %d parts",
                       connectivity->source,
                       result == METIS_ERROR_MEMORY ? "ran out of memory" : "failed or was stopped", parts);
    for (int32_t cell = 0; cell < connectivity->cell_count; cell++)
        owner[cell] = (int32_t)graph->part[cell];
    return FF_OK;
}

ff_status graph_partition(const ff_mesh *connectivity, int parts, int32_t *owner, ff_error *error)
{
    if (parts == 1 || connectivity->cell_count / parts < MIN_CELLS_A_PART) {
        for (int32_t cell = 0; cell < connectivity->cell_count; cell++)
            owner[cell] = (int32_t)((int64_t)cell * parts / connectivity->cell_count);
        return FF_OK;
    }
    cell_graph graph = {0};
    ff_status status = partition(connectivity, parts, &graph, owner, error);
    free(graph.start);
    free(graph.neighbours);
    free(graph.part);
    return status;
}
