/* What terrain below the cell says of single points. */
#include <stdlib.h>

#include "solver/physics/hypsometry.h"
#include "solver/problem/subgrid.h"

double subgrid_level(const ff_subgrid *subgrid, int32_t cell, double depth)
{
    return storage_at(subgrid->cell_tables, cell, subgrid->bed[cell], depth).level;
}

double subgrid_depth(const ff_subgrid *subgrid, int32_t cell, double level)
{
    return depth_at_level(subgrid->cell_tables, cell, subgrid->bed[cell], level);
}

double subgrid_full_depth(const ff_subgrid *subgrid, int32_t cell, double over)
{
    const float *table = subgrid->cell_tables + (int64_t)cell * CELL_TABLE;
    double share = square(SPANS / (double)table[CELL_SPANS]);
    return (table[CELL_RELIEF] * share / fmax(1 - share, 1e-6) + over) / table[CELL_PER_COVER];
}

static double rise_to(const ff_subgrid *subgrid, int32_t cell, const double point[2])
{
    return dot(vec_from(subgrid->fall[cell]),
               minus(vec_from(point), vec_from(subgrid->ground.mesh->cell_center + 2 * (int64_t)cell)));
}

double subgrid_surface(const ff_subgrid *subgrid, int32_t cell, const double point[2], double depth,
                       const double velocity[2])
{
    return surface_at(subgrid->cell_tables, cell, subgrid->bed[cell], depth, vec_from(velocity),
                      rise_to(subgrid, cell, point));
}

/* Where water leaves a cell, on the near side of a levee. */
typedef struct {
    int32_t cell; /* beyond */
    double level, at[2];
} way_out;

enum { MOST_WAYS = 4 };

typedef struct {
    const ff_subgrid *subgrid;
    const double *point;
    ff_spot spot;
    double center[2];        /* of the point's pixel */
    way_out found;           /* into another cell's basin */
    way_out ways[MOST_WAYS]; /* into land that is cut off too */
    int way_count;
} search;

static void cross_face(search *self, const ff_footprint *footprint, int32_t entry, const double *from_point)
{
    const ff_ground *ground = &self->subgrid->ground;
    int32_t face = FF_ENTRY_SOURCE(entry), other = mesh_cell_across(ground->mesh, entry);
    way_out onward = {FF_NO_CELL, 0.5 * (self->spot.sill + self->spot.ground), {0, 0}};
    for (int32_t sample = footprint_count_samples(ground, face) - 1; other != FF_NO_CELL && sample >= 0;
         sample--) {
        int32_t pixel = footprint_beside(ground, footprint, entry, sample, 0);
        bool is_basin =
            self->subgrid->is_reached[self->subgrid->first_sample[face] + sample][1 - FF_ENTRY_SIDE(entry)];
        way_out *best = is_basin ? &self->found : &onward;
        if (pixel < 0 || !(from_point[pixel] < best->level))
            continue;
        *best = (way_out){other, from_point[pixel], {0, 0}};
        footprint_center(footprint, pixel, best->at);
    }
    if (onward.cell != FF_NO_CELL && self->way_count < MOST_WAYS)
        self->ways[self->way_count++] = onward;
}

static ff_status locate(void *context, const ff_footprint *footprint, ff_error *error)
{
    search *self = context;
    const ff_mesh *mesh = self->subgrid->ground.mesh;
    FF_SCOPED_BY(flooding_destroy) ff_flooding own = {0};
    FF_SCOPED_BY(flooding_destroy) ff_flooding from_point = {0};
    FF_TRY(footprint_flood(&self->subgrid->ground, footprint, &own, error));
    int32_t pixel = own.order[0];
    double nearest = INFINITY, center[2];
    for (int32_t i = 0; i < own.reached; i++) {
        footprint_center(footprint, own.order[i], center);
        double distance = square(center[0] - self->point[0]) + square(center[1] - self->point[1]);
        if (distance < nearest)
            nearest = distance, pixel = own.order[i];
    }
    double ground = footprint->height.items[pixel];
    footprint_center(footprint, pixel, self->center);
    self->spot = (ff_spot){ground, own.spill[pixel] > ground + LEAST_DAM ? own.spill[pixel] : ground, 0};
    self->found = (way_out){FF_NO_CELL, 0.5 * (self->spot.sill + ground), {0, 0}};
    if (self->spot.sill == ground)
        return FF_OK;
    FF_TRY(footprint_flood_from(footprint, (const int32_t[]){pixel}, NULL, 1, &from_point, error));
    for (int32_t at = mesh->cell_face_start[footprint->cell]; at < mesh->cell_face_start[footprint->cell + 1];
         at++)
        cross_face(self, footprint, mesh->cell_faces[at], from_point.spill);
    if (own.spill[pixel] == own.spill[own.order[0]] && self->found.cell == FF_NO_CELL && self->way_count == 0)
        self->spot.sill = ground; /* a hollow of the basin itself */
    return FF_OK;
}

ff_status subgrid_locate(const ff_subgrid *subgrid, const double point[2], int32_t *cell, ff_spot *spot,
                         ff_error *error)
{
    search first = {.subgrid = subgrid, .point = point};
    FF_TRY(footprints_visit(&subgrid->ground, cell, 1, locate, &first, error));
    for (const way_out *way = first.ways;
         way < first.ways + first.way_count && first.found.cell == FF_NO_CELL; way++) {
        search next = {.subgrid = subgrid, .point = way->at};
        FF_TRY(footprints_visit(&subgrid->ground, &way->cell, 1, locate, &next, error));
        next.found.level = fmax(next.found.level, way->level);
        if (next.found.cell != FF_NO_CELL && next.found.level < first.found.level)
            first.found = next.found;
    }
    *spot = first.spot;
    if (first.found.cell != FF_NO_CELL)
        *cell = first.found.cell, spot->sill = fmax(first.found.level, spot->ground);
    spot->rise = rise_to(subgrid, *cell, first.center);
    return FF_OK;
}
