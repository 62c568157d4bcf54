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

double subgrid_cover(const ff_subgrid *subgrid, int32_t cell)
{
    return 1.0 / subgrid->cell_tables[(int64_t)cell * CELL_TABLE + CELL_PER_COVER];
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

typedef struct {
    const ff_subgrid *subgrid;
    const double *point;
    int32_t *cell;
    ff_spot *spot;
} search;

/* Among the neighbours that the levee also parts from this cell, the one that the point's water gets to
 * first. */
static void cross_levee(const search *self, const ff_footprint *footprint, const double *from_point)
{
    const ff_ground *ground = &self->subgrid->ground;
    const ff_mesh *mesh = ground->mesh;
    double levee = self->spot->sill, half = 0.5 * (levee + self->spot->ground);
    for (int32_t at = mesh->cell_face_start[footprint->cell]; at < mesh->cell_face_start[footprint->cell + 1];
         at++) {
        int32_t entry = mesh->cell_faces[at], face = FF_ENTRY_SOURCE(entry),
                other = mesh_cell_across(mesh, entry);
        if (other == FF_NO_CELL || self->subgrid->crest[face] < half)
            continue;
        for (int32_t sample = footprint_count_samples(ground, face) - 1; sample >= 0; sample--) {
            int32_t pixel = footprint_beside(ground, footprint, entry, sample, 0);
            if (pixel >= 0 && from_point[pixel] < fmin(self->spot->sill, half))
                self->spot->sill = from_point[pixel], *self->cell = other;
        }
    }
}

static ff_status locate(void *context, const ff_footprint *footprint, ff_error *error)
{
    const search *self = context;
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
    *self->spot = (ff_spot){ground, own.spill[pixel] > ground + 0.1 ? own.spill[pixel] : ground, 0};
    if (self->spot->sill > ground) {
        FF_TRY(footprint_flood_from(footprint, (const int32_t[]){pixel}, 1, &from_point, error));
        cross_levee(self, footprint, from_point.spill);
    }
    footprint_center(footprint, pixel, center);
    self->spot->rise = rise_to(self->subgrid, *self->cell, center);
    return FF_OK;
}

ff_status subgrid_locate(const ff_subgrid *subgrid, const double point[2], int32_t *cell, ff_spot *spot,
                         ff_error *error)
{
    return footprints_visit(&subgrid->ground, *cell, 1, locate, &(search){subgrid, point, cell, spot}, error);
}
