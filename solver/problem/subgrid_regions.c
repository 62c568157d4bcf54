/* A region on the pixels, which may be smaller than a cell or lie behind a levee in it. */
#include <math.h>
#include <stdlib.h>

#include "mesh/ghosts.h"
#include "solver/problem/sample.h"
#include "solver/problem/subgrid.h"

/* Of the region's area in one cell. */
typedef struct {
    double own, cut_off;
    double at[2]; /* a point of the second */
} region_part;

typedef struct {
    const ff_subgrid *subgrid;
    const ff_value *where;
    int32_t count;
    const int32_t *cells;
    region_part *parts; /* of those */
} division;

static ff_status divide_cell(void *context, const ff_footprint *footprint, ff_error *error)
{
    const division *self = context;
    int32_t count = (int32_t)footprint->pixels.count;
    FF_SCOPED_BY(flooding_destroy) ff_flooding flooding = {0};
    FF_SCOPED double(*at)[3] = NULL;
    FF_SCOPED int32_t *cells = NULL;
    FF_SCOPED double *inside = NULL;
    FF_TRY(FF_NEW(at, count, error));
    FF_TRY(FF_NEW(cells, count, error));
    FF_TRY(FF_NEW(inside, count, error));
    int32_t used = 0;
    for (int32_t i = 0; i < count; i++)
        if (footprint->pixels.items[i].area > 0)
            footprint_center(footprint, i, at[used]), cells[used++] = footprint->cell;
    ff_status status;
#pragma omp critical(values)
    status = self->where->evaluate(self->where, &(ff_points){used, (const double(*)[3])at, cells, true}, 0,
                                   inside, error);
    FF_TRY(status);
    const int32_t *listed =
        bsearch(&footprint->cell, self->cells, (size_t)self->count, sizeof *listed, compare_int32);
    region_part *part = self->parts + (listed - self->cells);
    double deepest = 0;
    for (int32_t i = 0, next = 0; i < count; i++) {
        if (footprint->pixels.items[i].area == 0 || inside[next++] == 0)
            continue;
        FF_TRY(flooding.spill ? FF_OK : footprint_flood(&self->subgrid->ground, footprint, &flooding, error));
        double barrier = flooding.spill[i] - footprint->height.items[i];
        *(barrier > LEAST_DAM ? &part->cut_off : &part->own) += footprint->pixels.items[i].area;
        if (barrier > deepest)
            deepest = barrier, footprint_center(footprint, i, part->at);
    }
    return FF_OK;
}

/* Some of a cell's area, and the cell whose water is there. Both go by their numbers in the whole mesh. */
typedef struct {
    int32_t receiver, giver;
    bool is_cut_off;
    double area;
} gift;

/* The order of a receiver's sum, which no rank's share of the mesh may change. */
static int compare_gifts(const void *left, const void *right)
{
    const gift *a = left, *b = right;
    return a->receiver != b->receiver ? a->receiver - b->receiver
           : a->giver != b->giver     ? a->giver - b->giver
                                      : a->is_cut_off - b->is_cut_off;
}

/* `gifts` has room for two from each cell. */
static ff_status list_gifts(const division *self, gift *gifts, int64_t *count, ff_error *error)
{
    const ff_mesh *mesh = self->subgrid->ground.mesh;
    for (int32_t i = 0; i < self->count; i++) {
        const region_part *part = self->parts + i;
        int32_t receiver = self->cells[i], giver = mesh_cell_number(mesh, receiver);
        if (part->own > 0)
            gifts[(*count)++] = (gift){giver, giver, false, part->own};
        if (part->cut_off == 0)
            continue;
        FF_TRY(subgrid_locate(self->subgrid, part->at, &receiver, &(ff_spot){0}, error));
        gifts[(*count)++] = (gift){mesh_cell_number(mesh, receiver), giver, true, part->cut_off};
    }
    return FF_OK;
}

static ff_status receive(ff_problem *problem, gift *gifts, int64_t count, ff_region *region, ff_error *error)
{
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        gifts[kept] = gifts[i];
        gifts[kept].receiver = mesh_find_number(problem->mesh, gifts[i].receiver);
        kept += gifts[kept].receiver != FF_NO_CELL;
    }
    qsort(gifts, (size_t)kept, sizeof *gifts, compare_gifts);
    FF_TRY(PROBLEM_NEW(problem, region->cells, kept, error));
    FF_TRY(PROBLEM_NEW(problem, region->areas, kept, error));
    for (int64_t i = 0; i < kept; i++) {
        if (i == 0 || gifts[i].receiver != gifts[i - 1].receiver)
            region->cells[region->count++] = gifts[i].receiver;
        region->areas[region->count - 1] += gifts[i].area;
    }
    return FF_OK;
}

ff_status subgrid_divide_region(ff_problem *problem, const ff_value *where, const ff_indices *near,
                                ff_region *region, ff_error *error)
{
    const ff_mesh *mesh = problem->mesh;
    FF_SCOPED region_part *parts = NULL;
    FF_SCOPED int32_t *cells = NULL;
    FF_SCOPED gift *gifts = NULL;
    FF_TRY(FF_NEW(parts, near->count, error));
    FF_TRY(FF_NEW(cells, near->count, error));
    FF_TRY(FF_NEW(gifts, 2 * near->count, error));
    division self = {problem->subgrid, where, 0, cells, parts};
    for (size_t i = 0; i < near->count; i++)
        if (mesh_owns(mesh, near->items[i]))
            cells[self.count++] = near->items[i];
    int64_t count = 0;
    FF_TRY(footprints_visit(&problem->subgrid->ground, cells, self.count, divide_cell, &self, error));
    FF_TRY(list_gifts(&self, gifts, &count, error));
    if (mesh->part.ranks)
        FF_TRY(collective_gather(mesh->part.ranks, (void **)&gifts, &count, sizeof *gifts, error));
    return receive(problem, gifts, count, region, error);
}
