/* A coarse level's matrix and right-hand side are the sums of its aggregates' (Galerkin, with constant
 * interpolation). A cycle sums the right-hand side down to the coarsest level, and on the way up each level
 * starts from the last one's solution and is swept by coloured block Gauss-Seidel. So no level needs a
 * residual. */
#include "solver/linear/multigrid.h"

#include "solver/linear/hierarchy.h"

/* Unrelaxed sweeps diverge where a matrix of upwind fluxes is barely dominant. */
static const float relaxation = 0.85f;

/* A level where the back end computes. */
typedef struct {
    const ff_level *host;
    int32_t rows, entries;
    const int32_t *start, *column, *parent;
    float *blocks, *off_diagonal; /* once factored, the diagonal is inverted and scales the rest */
    float *right_side, *scaled, *solution;
    int halo, visitors, answers; /* deliveries of the cycle */
    ff_linear_pass restriction;
} placed_level;

typedef struct {
    ff_multigrid *multigrid;
    ff_space *space;
    int64_t states, block;
    int count;
    placed_level levels[FF_MAX_LEVELS];
} builder;

static ff_status place_level(builder *build, const ff_level *host, int32_t spare, int32_t answers,
                             ff_error *error)
{
    ff_space *space = build->space;
    const ff_graph *graph = &host->graph;
    const ff_transfer *transfer = &host->to_coarser;
    placed_level *level = build->levels + build->count++;
    *level = (placed_level){.host = host, .rows = graph->rows, .entries = graph->start[graph->rows]};
    int64_t rows = level->rows, visiting = transfer->visitors.received + transfer->visiting_entries.received;
    FF_TRY(FF_SPACE_ARRAY(space, level->start, rows + 1, graph->start, error));
    FF_TRY(FF_SPACE_ARRAY(space, level->column, level->entries, graph->column, error));
    if (transfer->parent)
        FF_TRY(FF_SPACE_ARRAY(space, level->parent, rows, transfer->parent, error));
    FF_TRY(FF_SPACE_ARRAY(space, level->blocks,
                          (rows + level->entries + (spare > visiting ? spare : visiting)) * build->block,
                          NULL, error));
    level->off_diagonal = level->blocks + rows * build->block;
    FF_TRY(FF_SPACE_ARRAY(space, level->right_side, (rows + transfer->visitors.received) * build->states,
                          NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, level->scaled, rows * build->states, NULL, error));
    return FF_SPACE_ARRAY(space, level->solution, (rows + graph->ghosts + answers) * build->states, NULL,
                          error);
}

/* A level's blocks are summed for the next before they are scaled by their diagonal. */
static ff_status plan_factoring(builder *build, int depth, ff_error *error)
{
    ff_passes *passes = &build->multigrid->factoring;
    const placed_level *level = build->levels + depth;
    if (depth + 1 < build->count) {
        const ff_transfer *transfer = &level->host->to_coarser;
        float *landing = level->off_diagonal + level->entries * build->block;
        int rows, entries;
        ff_linear_pass sum;
        FF_TRY(passes_plan_delivery(passes, build->space, &transfer->visitors, true, level->blocks, landing,
                                    &rows, error));
        FF_TRY(passes_plan_delivery(passes, build->space, &transfer->visiting_entries, true,
                                    level->off_diagonal, landing + transfer->visitors.received * build->block,
                                    &entries, error));
        FF_TRY(passes_deliver(passes, rows, error));
        FF_TRY(passes_deliver(passes, entries, error));
        FF_TRY(passes_plan_sum(build->space, &transfer->terms, FF_LINEAR_SUM_BLOCKS, level->blocks,
                               level[1].blocks, &sum, error));
        FF_TRY(passes_add(passes, sum, error));
    }
    FF_TRY(passes_add(passes, (ff_linear_pass){FF_LINEAR_INVERT, .end = level->rows, .out = level->blocks},
                      error));
    return passes_add(passes,
                      (ff_linear_pass){FF_LINEAR_SCALE, .end = level->rows, .start = level->start,
                                       .in = level->blocks, .out = level->off_diagonal},
                      error);
}

static ff_status plan_deliveries(builder *build, int depth, ff_error *error)
{
    ff_passes *passes = &build->multigrid->cycle;
    placed_level *level = build->levels + depth;
    const ff_transfer *transfer = &level->host->to_coarser;
    FF_TRY(passes_plan_delivery(passes, build->space, &level->host->graph.halo, false, level->solution,
                                level->solution + level->rows * build->states, &level->halo, error));
    if (depth + 1 == build->count)
        return FF_OK;
    FF_TRY(passes_plan_delivery(passes, build->space, &transfer->visitors, false, level->right_side,
                                level->right_side + level->rows * build->states, &level->visitors, error));
    FF_TRY(passes_plan_delivery(passes, build->space, &transfer->answers, false, level[1].solution,
                                level[1].solution +
                                    (level[1].rows + level[1].host->graph.ghosts) * build->states,
                                &level->answers, error));
    return passes_plan_sum(build->space, &transfer->members, FF_LINEAR_SUM_VECTORS, level->right_side,
                           level[1].right_side, &level->restriction, error);
}

/* A sweep carries a wave only a few cells, and costs a tenth of a residual. So many of them take the least
 * time, and the more the finer the mesh is. */
static ff_status plan_sweeps(builder *build, const placed_level *level, ff_error *error)
{
    ff_passes *passes = &build->multigrid->cycle;
    int sweeps = build->count > 5 ? 2 * (build->count - 1) : 8;
    const int32_t *colour_start = level->host->colour_start;
    for (int sweep = 0; sweep < sweeps; sweep++)
        for (int colour = 0; colour < level->host->colours; colour++) {
            FF_TRY(passes_deliver(passes, level->halo, error));
            FF_TRY(
                passes_add(passes,
                           (ff_linear_pass){FF_LINEAR_SWEEP, colour_start[colour], colour_start[colour + 1],
                                            relaxation, level->start, level->column, level->off_diagonal,
                                            level->scaled, level->solution},
                           error));
        }
    return FF_OK;
}

static ff_status plan_cycle(builder *build, int depth, ff_error *error)
{
    ff_passes *passes = &build->multigrid->cycle;
    const placed_level *level = build->levels + depth;
    bool is_coarsest = depth + 1 == build->count;
    FF_TRY(passes_add(passes,
                      (ff_linear_pass){FF_LINEAR_MULTIPLY, .end = level->rows, .blocks = level->blocks,
                                       .in = level->right_side,
                                       .out = is_coarsest ? level->solution : level->scaled},
                      error));
    if (is_coarsest)
        return FF_OK;
    FF_TRY(passes_deliver(passes, level->visitors, error));
    FF_TRY(passes_add(passes, level->restriction, error));
    FF_TRY(plan_cycle(build, depth + 1, error));
    FF_TRY(passes_deliver(passes, level->answers, error));
    FF_TRY(passes_add(passes,
                      (ff_linear_pass){FF_LINEAR_PICK, .end = level->rows, .index = level->parent,
                                       .in = level[1].solution, .out = level->solution},
                      error));
    return plan_sweeps(build, level, error);
}

ff_status multigrid_create(ff_multigrid *self, ff_space *space, int32_t spare, ff_matrix_layout *layout,
                           ff_error *error)
{
    FF_SCOPED_BY(hierarchy_destroy) ff_hierarchy hierarchy = {0};
    int64_t states = space->host->sizes.states;
    builder build = {.multigrid = self, .space = space, .states = states, .block = states * states};
    FF_TRY(hierarchy_create(&hierarchy, space->mesh, space->order, space->stage.cells, error));
    const ff_level *levels = hierarchy.levels;
    for (int depth = 0; depth < hierarchy.count; depth++) {
        FF_TRY(place_level(&build, levels + depth, depth ? 0 : spare,
                           depth ? levels[depth - 1].to_coarser.answers.received : 0, error));
    }
    for (int depth = 0; depth < hierarchy.count; depth++) {
        FF_TRY(plan_factoring(&build, depth, error));
        FF_TRY(plan_deliveries(&build, depth, error));
    }
    FF_TRY(plan_cycle(&build, 0, error));
    FF_TRY(passes_place(&self->factoring, space, error));
    FF_TRY(passes_place(&self->cycle, space, error));

    self->blocks = build.levels->blocks;
    self->right_side = build.levels->right_side;
    self->solution = build.levels->solution;
    *layout = (ff_matrix_layout){hierarchy.cell, levels->graph.start};
    hierarchy.cell = hierarchy.levels->graph.start = NULL;
    return FF_OK;
}

void multigrid_destroy(ff_multigrid *self)
{
    passes_destroy(&self->factoring);
    passes_destroy(&self->cycle);
}

void matrix_layout_destroy(ff_matrix_layout *layout)
{
    free(layout->cell);
    free(layout->start);
}
