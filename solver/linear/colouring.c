/* Greedy colouring in the order of the rows' scrambled numbers. A row takes its turn once all neighbours
 * before it have had theirs (Jones and Plassmann 1993, SIAM J. Sci. Comput. 14). */
#include "solver/linear/colouring.h"

enum { NONE = -1 };

/* The lowest that no earlier neighbour has, or NONE while one of them waits. */
static int32_t free_colour(const ff_graph *graph, const int32_t *colour, int32_t row)
{
    uint32_t turn = scrambled((uint32_t)graph->number[row]);
    for (int32_t lowest = 0;; lowest += 64) {
        uint64_t taken = 0;
        for (int32_t entry = graph->start[row]; entry < graph->start[row + 1]; entry++) {
            int32_t other = graph->column[entry], theirs = colour[other];
            if (theirs == NONE && scrambled((uint32_t)graph->number[other]) < turn)
                return NONE;
            if (theirs >= lowest && theirs < lowest + 64)
                taken |= UINT64_C(1) << (theirs - lowest);
        }
        if (~taken)
            return lowest + __builtin_ctzll(~taken);
    }
}

ff_status colour_rows(const ff_graph *graph, ff_segment_plan *colours, ff_error *error)
{
    const ff_ranks *ranks = graph->halo.ranks;
    FF_SCOPED int32_t *colour = NULL;
    FF_SCOPED int32_t *waiting = NULL;
    FF_SCOPED int32_t *found = NULL;
    FF_TRY(FF_NEW(colour, graph->rows + graph->ghosts, error));
    FF_TRY(FF_NEW(waiting, graph->rows, error));
    FF_TRY(FF_NEW(found, graph->rows, error));
    memset(colour, NONE, (size_t)(graph->rows + graph->ghosts) * sizeof *colour);
    for (int32_t row = 0; row < graph->rows; row++)
        waiting[row] = row;

    double highest = 0;
    bool unfinished = true;
    for (int32_t count = graph->rows; unfinished;) {
#pragma omp parallel for schedule(static) if (count > 20000)
        for (int32_t i = 0; i < count; i++)
            found[i] = free_colour(graph, colour, waiting[i]);
        int32_t left = 0;
        for (int32_t i = 0; i < count; i++) {
            colour[waiting[i]] = found[i];
            highest = found[i] > highest ? found[i] : highest;
            waiting[left] = waiting[i];
            left += found[i] == NONE;
        }
        count = left;
        unfinished = left > 0;
        FF_TRY(GRAPH_SHARE(graph, colour, error));
        FF_TRY(collective_any(ranks, &unfinished, error));
    }
    FF_TRY(collective_greatest(ranks, &highest, 1, error));
    return ff_segment_plan_create(colours, (int32_t)highest + 1, graph->rows, colour, NULL, error);
}
