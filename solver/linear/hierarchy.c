/* A level's graph is made twice. First its rows keep the order of the cells, so that the next level's will.
 * Once they are coloured, it is made again in the order of a sweep. */
#include "solver/linear/hierarchy.h"

#include "solver/linear/colouring.h"
#include "solver/linear/pairing.h"

enum { MAX_PAIRINGS = 3 };

/* A graph in the order of the cells, and its rows by colour. */
typedef struct {
    ff_graph graph;
    ff_segment_plan colours;
} loose_level;

static void loose_level_destroy(loose_level *level)
{
    graph_destroy(&level->graph);
    ff_segment_plan_destroy(&level->colours);
}

typedef struct {
    ff_graph graphs[MAX_PAIRINGS];
    ff_transfer transfers[MAX_PAIRINGS];
} pairings;

static void pairings_destroy(pairings *self)
{
    for (int i = 0; i < MAX_PAIRINGS; i++) {
        graph_destroy(self->graphs + i);
        transfer_destroy(self->transfers + i);
    }
}

/* Pairs the rows, and then the pairs, once for each axis. Gives `coarse`, and the place in its sweep of each
 * row's aggregate. `addresses` has room for two arrays over the rows, and the first gets those. */
static ff_status aggregate(const ff_graph *fine, int rounds, loose_level *coarse, ff_address *addresses,
                           ff_error *error)
{
    FF_SCOPED_BY(pairings_destroy) pairings made = {0};
    for (int round = 0; round < rounds; round++) {
        const ff_graph *from = round ? made.graphs + round - 1 : fine;
        int32_t count;
        FF_TRY(pair_rows(from, addresses, &count, error));
        FF_TRY(coarsen_graph(from, addresses, count,
                             round + 1 < rounds ? made.graphs + round : &coarse->graph,
                             made.transfers + round, error));
    }
    FF_TRY(colour_rows(&coarse->graph, &coarse->colours, error));

    ff_address *inherited = addresses + fine->rows;
    for (int32_t place = 0, self = ranks_self(fine->halo.ranks); place < coarse->graph.rows; place++)
        addresses[coarse->colours.sources[place]] = (ff_address){self, place};
    for (int round = rounds - 1; round >= 0; round--) {
        int32_t rows = round ? made.graphs[round - 1].rows : fine->rows;
        FF_TRY(transfer_inherit(made.transfers + round, rows,
                                round + 1 < rounds ? made.graphs + round : &coarse->graph, addresses,
                                inherited, error));
        memcpy(addresses, inherited, (size_t)rows * sizeof *addresses);
    }
    return FF_OK;
}

static void take_colours(ff_level *level, ff_segment_plan *colours)
{
    level->colours = colours->keys;
    level->colour_start = colours->start;
    colours->start = NULL;
}

/* Replaces `loose` with the new level's. */
static ff_status add_level(ff_hierarchy *self, loose_level *loose, int rounds, ff_error *error)
{
    FF_SCOPED_BY(loose_level_destroy) loose_level fine = *loose;
    FF_SCOPED ff_address *addresses = NULL;
    ff_level *finer = self->levels + self->count - 1, *level = self->levels + self->count++;
    int32_t rows = fine.graph.rows, most = rows + finer->graph.ghosts;
    *loose = (loose_level){0};
    FF_TRY(FF_NEW(addresses, 2 * (size_t)most, error));
    FF_TRY(aggregate(&fine.graph, rounds, loose, addresses, error));
    for (int32_t place = 0; place < rows; place++)
        addresses[rows + place] = addresses[fine.colours.sources[place]];
    finer->to_coarser.wants_terms = true;
    take_colours(level, &loose->colours);
    return coarsen_graph(&finer->graph, addresses + rows, loose->graph.rows, &level->graph,
                         &finer->to_coarser, error);
}

ff_status hierarchy_create(ff_hierarchy *self, const ff_mesh *mesh, const int32_t *cells, int32_t count,
                           ff_error *error)
{
    FF_SCOPED_BY(loose_level_destroy) loose_level loose = {0};
    FF_TRY(graph_of_mesh(mesh, cells, count, &loose.graph, error));
    FF_TRY(colour_rows(&loose.graph, &loose.colours, error));
    FF_TRY(FF_NEW(self->cell, count, error));
    for (int32_t row = 0; row < count; row++)
        self->cell[row] = cells[loose.colours.sources[row]];
    self->count = 1;
    take_colours(self->levels, &loose.colours);
    FF_TRY(graph_of_mesh(mesh, self->cell, count, &self->levels->graph, error));
    while (self->count < FF_MAX_LEVELS && self->levels[self->count - 1].colours > 1)
        FF_TRY(add_level(self, &loose, mesh->dimension, error));
    return FF_OK;
}

void hierarchy_destroy(ff_hierarchy *self)
{
    for (int i = 0; i < self->count; i++) {
        graph_destroy(&self->levels[i].graph);
        transfer_destroy(&self->levels[i].to_coarser);
        free(self->levels[i].colour_start);
    }
    free(self->cell);
}
