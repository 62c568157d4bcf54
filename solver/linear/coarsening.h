/* The graph of a matrix's aggregates, and the sums by key that take a matrix and a vector there. */
#pragma once

#include "reduce/segment_plan.h"
#include "solver/linear/graph.h"

/* An aggregate lives on one rank, and its members elsewhere visit it. On either level, a matrix's blocks are
 * those of the diagonal and then those of the entries. The visitors' follow, in the same way. Starts zeroed.
 */
typedef struct {
    bool wants_terms;                    /* set by the caller */
    ff_route visitors, visiting_entries; /* of the fine rows and entries */
    ff_route answers;                    /* of the coarse rows, to their visitors */
    int32_t *parent;                     /* [fine row] its coarse row, or past their ghosts its answer */
    ff_segment_plan members;             /* [coarse row] fine rows, and past them visitors */
    ff_segment_plan terms;               /* [coarse block] fine blocks */
} ff_transfer;

/* Collective. `parent` has each own row's aggregate, of which this rank has `rows`. */
ff_status coarsen_graph(const ff_graph *fine, const ff_address *parent, int32_t rows, ff_graph *coarse,
                        ff_transfer *transfer, ff_error *error);

/* Collective. Gives each fine row the value of its aggregate. */
ff_status transfer_inherit(const ff_transfer *transfer, int32_t rows, const ff_graph *coarse,
                           const ff_address *values, ff_address *inherited, ff_error *error);

void transfer_destroy(ff_transfer *transfer);
