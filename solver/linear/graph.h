/* The graph of a sparse matrix whose rows are spread over the ranks. Whatever is found from it depends only
 * on the rows' numbers, and not on where they are stored. */
#pragma once

#include "mesh/ranks/route.h"
#include "solver/space/space.h"

/* Starts zeroed, and can be destroyed after a failure. Arrays over rows have the ghosts behind the own. */
typedef struct {
    int32_t rows, ghosts;
    int32_t *number; /* [row] its name on all ranks: that of its lowest cell in the mesh file */
    int32_t *start;  /* [own row + 1] */
    int32_t *column; /* [entry] a row; the diagonal has no entry */
    float *weight;   /* [entry] how strongly the two are coupled */
    ff_route halo;
} ff_graph;

/* All of these are collective. Row i is the mesh's cell `cells[i]`, and has an entry for each face to another
 * cell, in the order of the faces. */
ff_status graph_of_mesh(const ff_mesh *mesh, const int32_t *cells, int32_t count, ff_graph *graph,
                        ff_error *error);

/* Completes a graph that has its rows, own numbers, starts and weights. `targets` are its entries' columns.
 */
ff_status graph_link(ff_graph *graph, const ff_ranks *ranks, const ff_address *targets, ff_error *error);

/* Fills in the ghosts of an array over rows. */
#define GRAPH_SHARE(graph, items, error)                                                                     \
    route_carry(&(graph)->halo, items, sizeof *(items), (items) + (graph)->rows, error)

void graph_destroy(ff_graph *graph);

/* Whether a face from the cell leads to another. */
static inline bool is_coupling(int32_t cell, int32_t other)
{
    return other != FF_NO_CELL && other != cell;
}

/* Shuffles numbers: no two give the same. */
static inline uint32_t scrambled(uint32_t number)
{
    number = (number ^ number >> 16) * 0x9e3779b1u;
    number = (number ^ number >> 15) * 0x85ebca6bu;
    return number ^ number >> 14;
}
