/* The levels of aggregation multigrid, on the host. They follow from the mesh alone. */
#pragma once

#include "solver/linear/coarsening.h"

enum { FF_MAX_LEVELS = 24 };

typedef struct {
    ff_graph graph;        /* its rows go by colour */
    int32_t colours;       /* on all ranks */
    int32_t *colour_start; /* [colour + 1] */
    ff_transfer to_coarser;
} ff_level;

/* Starts zeroed, and can be destroyed after a failure. */
typedef struct {
    int count;
    ff_level levels[FF_MAX_LEVELS];
    int32_t *cell; /* [row of the finest] in the mesh */
} ff_hierarchy;

/* Collective. `cells` are this rank's, with neighbours close to each other. The coarsest level has one row
 * for each room of the mesh. */
ff_status hierarchy_create(ff_hierarchy *self, const ff_mesh *mesh, const int32_t *cells, int32_t count,
                           ff_error *error);
void hierarchy_destroy(ff_hierarchy *self);
