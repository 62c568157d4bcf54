/* A region on the pixels, which may be smaller than a cell or lie behind a levee in it. */
#include <math.h>
#include <stdlib.h>

#include "mesh/ghosts.h"
#include "solver/problem/sample.h"
#include "solver/problem/subgrid.h"

/* Of the region's area in one cell. */
typedef struct {
    double own, cut_off;
    double at[2];     /* a point of the second */
    int32_t receiver; /* the number of the cell whose water is there */
} region_part;

typedef struct {
    const ff_subgrid *subgrid;
    const ff_value *where;
    region_part *parts; /* [cell] */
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
    region_part *part = self->parts + footprint->cell;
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

static bool is_near(const ff_mesh *mesh, const double *at_centers, int32_t cell)
{
    bool near = at_centers[cell] != 0;
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t other = mesh_cell_across(mesh, mesh->cell_faces[at]);
        near |= other != FF_NO_CELL && at_centers[other] != 0;
    }
    return near;
}

/* Collective. The cells at and beside the centres that it holds; with none of those, all. */
static ff_status list_cells(const division *self, int32_t *cells, int32_t *count, ff_error *error)
{
    const ff_mesh *mesh = self->subgrid->ground.mesh;
    FF_SCOPED double *at_centers = NULL;
    FF_TRY(FF_NEW(at_centers, mesh->cell_count, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        cells[cell] = cell;
    FF_TRY(sample_places(self->where, FF_ANY_SIGN, &(ff_places){mesh, false, mesh->cell_count, cells}, 0,
                         at_centers, error));
    bool some = false;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        some |= at_centers[cell] != 0;
    FF_TRY(collective_any(mesh->part.ranks, &some, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        if (mesh_owns(mesh, cell) && (!some || is_near(mesh, at_centers, cell)))
            cells[(*count)++] = cell;
    return FF_OK;
}

ff_status subgrid_divide_region(const ff_subgrid *subgrid, const ff_value *where, double *areas,
                                ff_error *error)
{
    const ff_mesh *mesh = subgrid->ground.mesh;
    FF_SCOPED region_part *parts = NULL;
    FF_SCOPED int32_t *cells = NULL;
    FF_TRY(FF_NEW(parts, mesh->cell_count, error));
    FF_TRY(FF_NEW(cells, mesh->cell_count, error));
    division self = {subgrid, where, parts};
    int32_t count = 0;
    FF_TRY(list_cells(&self, cells, &count, error));
    FF_TRY(footprints_visit(&subgrid->ground, cells, count, divide_cell, &self, error));
    for (int32_t i = 0; i < count; i++) {
        region_part *part = parts + cells[i];
        int32_t receiver = cells[i];
        FF_TRY(part->cut_off > 0 ? subgrid_locate(subgrid, part->at, &receiver, &(ff_spot){0}, error)
                                 : FF_OK);
        part->receiver = mesh_cell_number(mesh, receiver);
    }
    FF_SCOPED_BY(ghosts_destroy) ff_ghost_route ghosts = {0};
    FF_TRY(ghosts_create(mesh, &ghosts, error));
    FF_TRY(ghosts_update(&ghosts, parts, sizeof *parts, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        int32_t receiver =
            parts[cell].cut_off > 0 ? mesh_find_number(mesh, parts[cell].receiver) : FF_NO_CELL;
        areas[cell] += parts[cell].own;
        if (receiver != FF_NO_CELL)
            areas[receiver] += parts[cell].cut_off;
    }
    return FF_OK;
}
