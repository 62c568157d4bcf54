/* A cell has one level, so land that a ridge cuts off from its basin goes to the neighbour whose water
 * reaches it. */
#include <math.h>
#include <stdlib.h>

#include "solver/problem/subgrid_builder.h"

static const int64_t *samples_of(const builder *self, int32_t entry)
{
    return self->made->first_sample + FF_ENTRY_SOURCE(entry);
}

static bool is_cut_off(const builder *self, int32_t entry, int64_t sample)
{
    const approach *own = &self->approaches[sample][FF_ENTRY_SIDE(entry)];
    return own->barrier > LEAST_DAM && isfinite(own->spill);
}

/* That of the water beyond a sample. At the mesh's edge nothing holds it. */
static double level_beyond(const builder *self, int32_t entry, int64_t sample)
{
    return mesh_cell_across(self->made->ground.mesh, entry) == FF_NO_CELL
               ? -INFINITY
               : self->approaches[sample][1 - FF_ENTRY_SIDE(entry)].spill;
}

typedef struct {
    int32_t count, *pixels;
    double *levels;
} frontage;

static void frontage_destroy(frontage *it)
{
    free(it->pixels);
    free(it->levels);
}

/* Where the water beyond a face meets land that is cut off. */
static ff_status find_frontage(const builder *self, const ff_footprint *footprint, int32_t entry,
                               frontage *it, ff_error *error)
{
    const int64_t *first = samples_of(self, entry);
    FF_TRY(FF_NEW(it->pixels, first[1] - first[0], error));
    FF_TRY(FF_NEW(it->levels, first[1] - first[0], error));
    for (int64_t i = first[0]; i < first[1]; i++) {
        if (!is_cut_off(self, entry, i) || level_beyond(self, entry, i) == INFINITY)
            continue;
        it->pixels[it->count] =
            footprint_beside(&self->made->ground, footprint, entry, (int32_t)(i - first[0]), 0);
        it->levels[it->count] = level_beyond(self, entry, i);
        it->count += it->pixels[it->count] >= 0;
    }
    return FF_OK;
}

/* The lowest pixel on the cell's rim that lies behind a levee, and that water reaches by `level`; or -1. */
static int32_t find_seed(const builder *self, const ff_footprint *footprint, const double *spill,
                         double level)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    const double *height = footprint->passage.items;
    int32_t seed = -1;
    for (int32_t at = mesh->cell_face_start[footprint->cell]; at < mesh->cell_face_start[footprint->cell + 1];
         at++) {
        int32_t entry = mesh->cell_faces[at];
        const int64_t *first = samples_of(self, entry);
        for (int64_t i = first[0]; i < first[1]; i++) {
            if (!(self->approaches[i][FF_ENTRY_SIDE(entry)].barrier > LEAST_LEVEE))
                continue;
            int32_t pixel =
                footprint_beside(&self->made->ground, footprint, entry, (int32_t)(i - first[0]), 0);
            if (pixel >= 0 && spill[pixel] <= level && (seed < 0 || height[pixel] < height[seed]))
                seed = pixel;
        }
    }
    return seed;
}

/* `spill` is of the water from beyond the first face. */
static ff_status find_bypass(const builder *self, const ff_footprint *footprint, const double *spill,
                             bypass way, ff_error *error)
{
    FF_SCOPED_BY(frontage_destroy) frontage end = {0};
    FF_TRY(find_frontage(self, footprint, way.entries[1], &end, error));
    for (int32_t i = 0; i < end.count; i++)
        way.level = fmin(way.level, fmax(spill[end.pixels[i]], end.levels[i]));
    double own = fmax(builder_crest(self, FF_ENTRY_SOURCE(way.entries[0])),
                      builder_crest(self, FF_ENTRY_SOURCE(way.entries[1])));
    if (!(way.level < own - LEAST_DAM))
        return FF_OK;
    way.pixel = way.level < own - LEAST_LEVEE ? find_seed(self, footprint, spill, way.level) : -1;
    return FF_APPEND(self->cut_off[footprint->cell].bypasses, way, error);
}

/* Whose water gets to a pixel first; of equals, the lower cell's. */
typedef struct {
    double level, floor;
    int32_t entry;
} claim;

static ff_status flood_from_face(const builder *self, const ff_footprint *footprint, int32_t at,
                                 claim *claims, ff_error *error)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    int32_t entry = mesh->cell_faces[at], other = mesh_cell_across(mesh, entry);
    FF_SCOPED_BY(frontage_destroy) frontage start = {0};
    FF_SCOPED_BY(flooding_destroy) ff_flooding flooding = {0};
    FF_TRY(other == FF_NO_CELL || other == footprint->cell
               ? FF_OK
               : find_frontage(self, footprint, entry, &start, error));
    if (start.count == 0)
        return FF_OK;
    FF_TRY(footprint_flood_from(footprint, start.pixels, start.levels, start.count, &flooding, error));
    for (size_t pixel = 0; pixel < footprint->pixels.count; pixel++) {
        claim *it = claims + pixel, own = {flooding.spill[pixel], self->floor[other], entry};
        if (own.level < it->level || (own.level == it->level && it->entry >= 0 && own.floor < it->floor))
            *it = own;
    }
    for (int32_t to = mesh->cell_face_start[footprint->cell]; to < mesh->cell_face_start[footprint->cell + 1];
         to++)
        if (to != at)
            FF_TRY(find_bypass(self, footprint, flooding.spill,
                               (bypass){{entry, mesh->cell_faces[to]}, INFINITY, -1}, error));
    return FF_OK;
}

static ff_status give(const builder *self, const ff_footprint *footprint, int32_t pixel, int32_t entry,
                      ff_error *error)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    gift it = {pixel, entry, plot_of(mesh, footprint, pixel)};
    double own[3], across[3];
    mesh_offset_of(mesh, entry, own);
    mesh_offset_across(mesh, entry, across);
    for (int axis = 0; axis < 2; axis++)
        it.plot.offset[axis] += across[axis] - own[axis];
    return FF_APPEND(self->cut_off[footprint->cell].gifts, it, error);
}

/* Land behind a levee is a rival for the cell from a twentieth of that. `spill` is the basin's, and is used
 * up. */
static void find_rival(const builder *self, const ff_footprint *footprint, const claim *claims, double *spill)
{
    const ff_pixel *pixels = footprint->pixels.items;
    const double *height = footprint->height.items;
    double behind = 0, orphaned = 0, levee = INFINITY,
           area = self->made->ground.mesh->cell_volume[footprint->cell];
    for (size_t i = 0; i < footprint->pixels.count; i++)
        if (isfinite(spill[i]) && spill[i] > height[i] + LEAST_LEVEE) {
            behind += pixels[i].area, orphaned += claims[i].entry < 0 ? pixels[i].area : 0;
            levee = fmin(levee, spill[i]);
        }
    cutoffs *own = self->cut_off + footprint->cell;
    own->is_orphan = 6 * orphaned > area;
    double basin = 0, top = -INFINITY;
    for (size_t i = 0; i < footprint->pixels.count; i++) {
        top = pixels[i].area > 0 ? fmax(top, height[i]) : top;
        basin += spill[i] < levee - LEAST_LEVEE ? pixels[i].area : 0;
        spill[i] = own->is_orphan && claims[i].entry >= 0;
    }
    own->is_larger = behind > basin;
    int32_t seed = 20 * behind > area ? find_seed(self, footprint, spill, 0) : -1;
    own->is_levee = seed >= 0 && fmax(height[seed] - self->floor[footprint->cell], 2 * (top - levee)) <
                                     levee - height[seed];
    own->rival = own->is_levee || own->is_orphan ? seed : -1;
}

static ff_status divide_cell(void *context, const ff_footprint *footprint, ff_error *error)
{
    const builder *self = context;
    const ff_mesh *mesh = self->made->ground.mesh;
    FF_SCOPED claim *claims = NULL;
    FF_SCOPED_BY(flooding_destroy) ff_flooding own = {0};
    FF_TRY(FF_NEW(claims, footprint->pixels.count, error));
    FF_TRY(footprint_flood(&self->made->ground, footprint, &own, error));
    for (size_t pixel = 0; pixel < footprint->pixels.count; pixel++)
        claims[pixel] = (claim){own.spill[pixel] - LEAST_WALL, 0, -1};
    for (int32_t at = mesh->cell_face_start[footprint->cell]; at < mesh->cell_face_start[footprint->cell + 1];
         at++)
        FF_TRY(flood_from_face(self, footprint, at, claims, error));
    for (int32_t pixel = 0; pixel < (int32_t)footprint->pixels.count; pixel++)
        FF_TRY(claims[pixel].entry < 0 ? FF_OK : give(self, footprint, pixel, claims[pixel].entry, error));
    find_rival(self, footprint, claims, own.spill);
    return FF_OK;
}

static bool has_cutoffs(const builder *self, int32_t cell)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        const int64_t *first = samples_of(self, mesh->cell_faces[at]);
        for (int64_t i = first[0]; i < first[1]; i++)
            if (is_cut_off(self, mesh->cell_faces[at], i))
                return true;
    }
    return false;
}

ff_status builder_find_cutoffs(builder *self, const bool *marked, ff_error *error)
{
    const ff_ground *ground = &self->made->ground;
    FF_SCOPED int32_t *cells = NULL;
    FF_TRY(FF_NEW(cells, ground->mesh->cell_count, error));
    int32_t count = 0;
    for (int32_t cell = 0; cell < ground->mesh->cell_count; cell++) {
        if (!marked[cell])
            continue;
        self->cut_off[cell].gifts.count = self->cut_off[cell].bypasses.count = 0;
        self->cut_off[cell].rival = -1, self->cut_off[cell].is_levee = false;
        if (has_cutoffs(self, cell))
            cells[count++] = cell;
    }
    return footprints_visit(ground, cells, count, divide_cell, self, error);
}
