#include "app/run/flood_map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/problem/subgrid.h"

typedef struct {
    ff_flood_map *map;
    const ff_subgrid *subgrid;
    const ff_raster *pixels;
    double (*water)[3]; /* [cell] mean depth and velocity; a negative depth for another rank's */
    double *is_cut_off; /* [pixel] 1 if a levee parts it from its own cell's water */
    double *highest;    /* [pixel] ground anywhere within it, if it is coarser than the terrain's */
} drawing;

static int64_t count_pixels(const ff_raster *pixels)
{
    return (int64_t)pixels->columns * pixels->rows;
}

/* How high water must stand to come in from anywhere on the cell's rim. */
static ff_status flood_from_rim(const ff_ground *ground, const ff_footprint *footprint, ff_flooding *flooding,
                                ff_error *error)
{
    const ff_mesh *mesh = ground->mesh;
    FF_LIST(int32_t) rim = {0};
    ff_status status = FF_OK;
    for (int32_t at = mesh->cell_face_start[footprint->cell]; at < mesh->cell_face_start[footprint->cell + 1];
         at++)
        for (int32_t i = footprint_count_samples(ground, FF_ENTRY_SOURCE(mesh->cell_faces[at])) - 1;
             i >= 0 && status == FF_OK; i--) {
            int32_t pixel = footprint_beside(ground, footprint, mesh->cell_faces[at], i, 0);
            status = pixel < 0 ? FF_OK : FF_APPEND(rim, pixel, error);
        }
    if (status == FF_OK)
        status = footprint_flood_from(footprint, rim.items, (int32_t)rim.count, flooding, error);
    free(rim.items);
    return status;
}

/* The first and last of the map's columns or rows whose centres a footprint may hold. */
static void span_of(const ff_footprint *footprint, const ff_raster *pixels, int axis, int32_t span[2])
{
    double low = footprint->grain.corner[axis],
           high = low + (axis ? footprint->rows : footprint->columns) * footprint->grain.step[axis];
    span[0] = (int32_t)fmax(floor((low - pixels->corner[axis]) / pixels->step[axis]), 0);
    span[1] = (int32_t)fmin(floor((high - pixels->corner[axis]) / pixels->step[axis]),
                            (axis ? pixels->rows : pixels->columns) - 1);
}

static void note_highest(const drawing *self, const ff_footprint *footprint)
{
    const ff_raster *pixels = self->pixels;
#pragma omp critical
    for (int32_t pixel = 0; pixel < (int32_t)footprint->pixels.count; pixel++) {
        double at[2];
        footprint_center(footprint, pixel, at);
        double column = floor((at[0] - pixels->corner[0]) / pixels->step[0]),
               row = floor((at[1] - pixels->corner[1]) / pixels->step[1]);
        if (footprint->pixels.items[pixel].area == 0 || column < 0 || column >= pixels->columns || row < 0 ||
            row >= pixels->rows)
            continue;
        double *highest = self->highest + (int64_t)row * pixels->columns + (int64_t)column;
        *highest = fmax(*highest, footprint->height.items[pixel]);
    }
}

/* A pixel is wet if the cell's water reaches it, or if it lies in a pit within the cell. Up to a pixel's own
 * height the levels of `own` only follow a tilted surface, so a levee is what stands a tenth of a metre over
 * that. */
static ff_status draw_cell(void *context, const ff_footprint *footprint, ff_error *error)
{
    const drawing *self = context;
    const ff_raster *pixels = self->pixels;
    const double *water = self->water[footprint->cell];
    FF_SCOPED_BY(flooding_destroy) ff_flooding own = {0};
    FF_SCOPED_BY(flooding_destroy) ff_flooding rim = {0};
    if (water[0] < 0)
        return FF_OK;
    FF_TRY(footprint_flood(&self->subgrid->ground, footprint, &own, error));
    if (pixels->step[0] > 1.001 * footprint->grain.step[0])
        note_highest(self, footprint);
    int32_t columns[2], rows[2];
    span_of(footprint, pixels, 0, columns), span_of(footprint, pixels, 1, rows);
    for (int64_t row = rows[0]; row <= rows[1]; row++)
        for (int32_t column = columns[0]; column <= columns[1]; column++) {
            double point[] = {pixels->corner[0] + (column + 0.5) * pixels->step[0],
                              pixels->corner[1] + ((double)row + 0.5) * pixels->step[1], 0};
            int32_t pixel = footprint_find(footprint, point);
            if (pixel < 0 || !mesh_holds_in_plan(self->subgrid->ground.mesh, footprint->cell, point))
                continue;
            footprint_center(footprint, pixel, point);
            double ground = footprint->height.items[pixel], sill = own.spill[pixel];
            double level = water[0] > 0
                               ? subgrid_surface(self->subgrid, footprint->cell, point, water[0], water + 1)
                               : -INFINITY;
            bool is_cut_off = sill > ground + 0.1 && sill > level;
            if (is_cut_off && level > ground && !rim.spill)
                FF_TRY(flood_from_rim(&self->subgrid->ground, footprint, &rim, error));
            is_cut_off = is_cut_off && !(level > ground && rim.spill[pixel] > level);
            int64_t at = row * pixels->columns + column;
            self->map->ground[at] = ground;
            self->map->level[at] = level > ground && !is_cut_off ? level : -INFINITY;
            self->map->mean_depth[at] = water[0];
            self->is_cut_off[at] = is_cut_off;
        }
    return FF_OK;
}

/* What lies behind a levee belongs to the water on that side. */
static ff_status spread_behind_levees(const drawing *self, ff_error *error)
{
    const ff_flood_map *map = self->map;
    int64_t count = count_pixels(self->pixels), columns = self->pixels->columns;
    FF_LIST(int64_t) front = {0};
    ff_status status = FF_OK;
    for (int64_t next = 0; next < count + (int64_t)front.count && status == FF_OK; next++) {
        int64_t from = next < count ? next : front.items[next - count];
        const int64_t beside[] = {from % columns > 0 ? from - 1 : -1,
                                  (from + 1) % columns > 0 ? from + 1 : -1, from - columns, from + columns};
        for (int i = 0; i < FF_LENGTH(beside) && map->level[from] > -INFINITY && status == FF_OK; i++) {
            int64_t to = beside[i];
            if (to < 0 || to >= count || self->is_cut_off[to] <= 0 ||
                fmax(map->ground[to], fmax(self->highest[from], self->highest[to])) >= map->level[from])
                continue;
            map->level[to] = map->level[from], map->mean_depth[to] = map->mean_depth[from];
            map->source[to] = map->source[from] >= 0 ? map->source[from] : (double)from;
            self->is_cut_off[to] = 0;
            status = FF_APPEND(front, to, error);
        }
    }
    free(front.items);
    return status;
}

static void take_water(const ff_case *loaded, const ff_share *cells, const double *state, bool at_peak,
                       double (*water)[3])
{
    const ff_model *model = loaded->problem.model;
    const double *depth =
        state + model_find_variable(model, 2, at_peak ? "max_depth" : "depth") * (int64_t)cells->count;
    const double *moving =
        state +
        model_find_variable(model, 2, at_peak ? "velocity_at_peak_x" : "momentum_x") * (int64_t)cells->count;
    for (int32_t cell = 0; cell < loaded->mesh.cell_count; cell++)
        water[cell][0] = -1;
    for (int64_t i = 0; i < cells->count; i++) {
        double *own = water[cells->rows ? cells->rows[i].item : i];
        bool is_now = !at_peak || state[i] > depth[i]; /* the records lag a step */
        own[0] = (is_now ? state[i] : depth[i]) > model->trace ? is_now ? state[i] : depth[i] : 0;
        for (int axis = 0; axis < 2 && own[0] > 0; axis++)
            own[1 + axis] = is_now ? state[(1 + axis) * (int64_t)cells->count + i] / own[0]
                                   : moving[axis * (int64_t)cells->count + i];
    }
}

static ff_status draw(drawing *self, const ff_case *loaded, const ff_share *cells, const double *state,
                      bool at_peak, ff_error *error)
{
    int64_t count = count_pixels(self->pixels);
    FF_TRY(FF_NEW(self->map->ground, 6 * count, error));
    FF_TRY(FF_NEW(self->water, loaded->mesh.cell_count, error));
    self->map->level = self->map->ground + count, self->map->mean_depth = self->map->level + count;
    self->is_cut_off = self->map->mean_depth + count, self->highest = self->is_cut_off + count;
    self->map->source = self->highest + count;
    for (int64_t i = 0; i < 6 * count; i++)
        self->map->ground[i] = -INFINITY;
    take_water(loaded, cells, state, at_peak, self->water);
    ff_ground bare = self->subgrid->ground;
    bare.manning = NULL;
    FF_TRY(footprints_visit(&bare, 0, loaded->mesh.cell_count, draw_cell, self, error));
    for (int64_t first = 0; first < 6 * count; first += FF_SLAB_ROWS)
        FF_TRY(collective_greatest(cells->ranks, self->map->ground + first,
                                   (int64_t)fmin(FF_SLAB_ROWS, (double)(6 * count - first)), error));
    return spread_behind_levees(self, error);
}

ff_status flood_map_create(ff_flood_map *map, const ff_case *loaded, const ff_share *cells,
                           const double *state, bool at_peak, const ff_raster *pixels, ff_error *error)
{
    drawing self = {.map = map, .subgrid = loaded->problem.subgrid, .pixels = pixels};
    ff_status status =
        collective_status(cells->ranks, draw(&self, loaded, cells, state, at_peak, error), error);
    free(self.water);
    return status;
}

void flood_map_destroy(ff_flood_map *map)
{
    free(map->ground);
    *map = (ff_flood_map){0};
}

static bool is_one_of(const char *field, const char *const *names)
{
    while (*names && strcmp(*names, field) != 0)
        names++;
    return *names != NULL;
}

bool flood_map_is_of_peak(const char *field)
{
    return !is_one_of(field, (const char *[]){"depth", "level", "froude", "kinetic_energy", NULL});
}

/* The hazard grows with the pixel's depth. */
void flood_map_refine(const ff_flood_map *map, const char *field, ff_raster *pixels)
{
    bool is_depth = is_one_of(field, (const char *[]){"depth", "max_depth", NULL});
    bool is_level = is_one_of(field, (const char *[]){"level", "max_level", NULL});
    bool is_time = is_one_of(field, (const char *[]){"arrival_time", "time_of_peak", NULL});
    bool is_of_cell = is_one_of(field, (const char *[]){"stable_step", "infiltrated", NULL});
    bool is_bed = strcmp(field, "bed") == 0, is_hazard = strcmp(field, "max_hazard") == 0;
    for (int64_t i = 0; i < count_pixels(pixels) && !is_of_cell; i++)
        if (map->source[i] >= 0)
            pixels->values[i] = pixels->values[(int64_t)map->source[i]];
    for (int64_t i = 0; i < count_pixels(pixels); i++) {
        double depth = fmax(map->level[i] - map->ground[i], 0), *value = pixels->values + i;
        if (map->ground[i] == -INFINITY)
            *value = NAN;
        else if (is_bed)
            *value = map->ground[i];
        else if (depth == 0 && !is_of_cell)
            *value = is_level || is_time ? NAN : 0;
        else if (is_depth || is_level)
            *value = is_depth ? depth : map->level[i];
        else if (is_hazard)
            *value *= depth / map->mean_depth[i];
    }
}
