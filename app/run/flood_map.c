#include "app/run/flood_map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/run/wetting.h"

typedef struct {
    ff_flood_map *map;
    const ff_subgrid *subgrid;
    const ff_raster *pixels;
    ff_cell_flood *water; /* [cell] with a negative depth for another rank's */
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
        status = footprint_flood_from(footprint, rim.items, NULL, (int32_t)rim.count, flooding, error);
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
        double *highest = self->map->of[FF_PIXEL_HIGHEST] + (int64_t)row * pixels->columns + (int64_t)column;
        *highest = fmax(*highest, footprint->height.items[pixel]);
    }
}

static double level_at(const drawing *self, const ff_footprint *footprint, int32_t pixel)
{
    const ff_cell_flood *water = self->water + footprint->cell;
    double point[2];
    footprint_center(footprint, pixel, point);
    if (!(water->depth > 0))
        return -INFINITY;
    double level = subgrid_surface(self->subgrid, footprint->cell, point, water->depth, water->velocity);
    if (water->last_depth > 0)
        level = fmax(level, subgrid_surface(self->subgrid, footprint->cell, point, water->last_depth,
                                            water->last_velocity));
    return level;
}

/* Under one slope of friction, a pixel's speed goes as this. */
static double pace_of(const ff_pixel *pixel, double depth)
{
    return pixel->per_manning * cbrt(depth * depth);
}

/* Its mean over the cell's water. */
static double mean_pace(const drawing *self, const ff_footprint *footprint, const double *spill)
{
    double volume = 0, sum = 0;
    for (int32_t pixel = 0; pixel < (int32_t)footprint->pixels.count; pixel++) {
        const ff_pixel *it = footprint->pixels.items + pixel;
        double level = it->area > 0 ? level_at(self, footprint, pixel) : -INFINITY;
        double depth = level - footprint->height.items[pixel];
        if (depth > 0 && level > spill[pixel])
            volume += it->area * depth, sum += it->area * depth * pace_of(it, depth);
    }
    return volume > 0 ? sum / volume : INFINITY;
}

typedef struct {
    const ff_footprint *footprint;
    ff_flooding own, rim;   /* the second only once it is needed */
    double mean_pace, pool; /* the second is its level without any tilt */
} drawn_cell;

static void drawn_cell_destroy(drawn_cell *it)
{
    flooding_destroy(&it->own);
    flooding_destroy(&it->rim);
}

static void draw_times(const drawing *self, const drawn_cell *it, int32_t pixel, double level, int64_t at)
{
    const ff_footprint *footprint = it->footprint;
    const ff_cell_flood *water = self->water + footprint->cell;
    double wet = footprint->height.items[pixel] + WATER_ARRIVAL_DEPTH, sill = it->own.spill[pixel], point[2];
    if (!water->rungs || level <= wet)
        return;
    footprint_center(footprint, pixel, point);
    ff_wetting times = wetting_at(self->subgrid, footprint->cell, water, point, wet);
    if (sill > wet + LEAST_DAM && sill < level)
        times.arrival = wetting_at(self->subgrid, footprint->cell, water, point, sill).arrival;
    self->map->of[FF_PIXEL_ARRIVAL][at] = times.arrival;
    self->map->of[FF_PIXEL_DURATION][at] = fmin(times.duration, water->end - times.arrival);
    self->map->of[FF_PIXEL_PEAK_TIME][at] = water->peak_time;
}

/* A pixel is wet if the cell's water reaches it, or if it lies in a pit within the cell. A sheet runs over
 * a low sill, but only a pool passes a ridge. Momentum keeps a small hollow from being much faster than the
 * water around it. */
static ff_status draw_pixel(const drawing *self, drawn_cell *it, int32_t pixel, int64_t at, ff_error *error)
{
    const ff_footprint *footprint = it->footprint;
    double *const *of = self->map->of, level = level_at(self, footprint, pixel);
    double ground = footprint->height.items[pixel], sill = it->own.spill[pixel];
    double over = fmin(level, it->pool);
    bool is_cut_off = sill > ground + LEAST_DAM && sill > (sill > ground + LEAST_WALL ? over : level);
    if (is_cut_off && level > ground && !it->rim.spill)
        FF_TRY(flood_from_rim(&self->subgrid->ground, footprint, &it->rim, error));
    is_cut_off = is_cut_off && !(level > ground && it->rim.spill[pixel] > fmin(level, sill - LEAST_DAM));
    of[FF_PIXEL_GROUND][at] = ground;
    of[FF_PIXEL_CELL][at] = mesh_cell_number(self->subgrid->ground.mesh, footprint->cell);
    of[FF_PIXEL_SILL][at] = is_cut_off ? sill : -INFINITY;
    if (is_cut_off || level <= ground)
        return FF_OK;
    const double *velocity = self->water[footprint->cell].velocity;
    bool runs =
        fabs(velocity[0]) + fabs(velocity[1]) > 0.01; /* and so may pass land that lies far below it */
    of[FF_PIXEL_DEEPEST][at] =
        runs ? 2 * (it->pool - subgrid_level(self->subgrid, footprint->cell, 0)) : INFINITY;
    of[FF_PIXEL_LEVEL][at] = level = fmin(level, ground + of[FF_PIXEL_DEEPEST][at]);
    of[FF_PIXEL_MEAN_DEPTH][at] = self->water[footprint->cell].depth;
    of[FF_PIXEL_PACE][at] =
        fmin(pace_of(footprint->pixels.items + pixel, level - ground) / it->mean_pace, 1.5);
    draw_times(self, it, pixel, level, at);
    return FF_OK;
}

static ff_status draw_cell(void *context, const ff_footprint *footprint, ff_error *error)
{
    const drawing *self = context;
    const ff_raster *pixels = self->pixels;
    FF_SCOPED_BY(drawn_cell_destroy) drawn_cell it = {.footprint = footprint};
    if (self->water[footprint->cell].depth < 0)
        return FF_OK;
    FF_TRY(footprint_flood(&self->subgrid->ground, footprint, &it.own, error));
    it.pool = subgrid_level(self->subgrid, footprint->cell, self->water[footprint->cell].depth);
    it.mean_pace = mean_pace(self, footprint, it.own.spill);
    if (pixels->step[0] > 1.001 * footprint->grain.step[0])
        note_highest(self, footprint);
    int32_t columns[2], rows[2];
    span_of(footprint, pixels, 0, columns), span_of(footprint, pixels, 1, rows);
    for (int64_t row = rows[0]; row <= rows[1]; row++)
        for (int32_t column = columns[0]; column <= columns[1]; column++) {
            double point[] = {pixels->corner[0] + (column + 0.5) * pixels->step[0],
                              pixels->corner[1] + ((double)row + 0.5) * pixels->step[1], 0};
            int32_t pixel = footprint_find(footprint, point);
            if (pixel >= 0 && mesh_holds_in_plan(self->subgrid->ground.mesh, footprint->cell, point))
                FF_TRY(draw_pixel(self, &it, pixel, row * pixels->columns + column, error));
        }
    return FF_OK;
}

/* Of a saved state; NULL if it has none of that name. */
static const double *kept_row(const ff_simulation *simulation, const char *name)
{
    const ff_solver_info *info = solver_info(simulation->solver);
    for (int i = 0; i < info->kept_count; i++)
        if (strcmp(info->kept[i].name, name) == 0)
            return simulation->state + (int64_t)(info->state_count + i) * simulation->cells.count;
    return NULL;
}

static void take_water(const ff_simulation *simulation, bool at_peak, ff_cell_flood *water)
{
    const ff_model *model = simulation->loaded->problem.model;
    const ff_share *cells = &simulation->cells;
    const double *state = simulation->state, *rungs = at_peak ? kept_row(simulation, "wetting_1") : NULL;
    const double *peak_time = kept_row(simulation, "time_of_peak");
    int64_t count = cells->count;
    const double *peak = state + model_find_variable(model, 2, "max_depth") * count;
    const double *moving = state + model_find_variable(model, 2, "velocity_at_peak_x") * count;
    for (int32_t cell = 0; cell < simulation->loaded->mesh.cell_count; cell++)
        water[cell].depth = -1;
    for (int64_t i = 0; i < count; i++) {
        ff_cell_flood *own = water + (cells->rows ? cells->rows[i].item : i);
        bool is_now = !at_peak || state[i] > peak[i]; /* the records lag a step */
        double depth = is_now ? state[i] : peak[i];
        *own = (ff_cell_flood){
            .depth = depth > model->trace ? depth : 0, .end = simulation->position.time, .stride = count};
        for (int axis = 0; axis < 2 && own->depth > 0; axis++)
            own->velocity[axis] = is_now ? state[(1 + axis) * count + i] / depth : moving[axis * count + i];
        own->last_depth = !is_now && state[i] > model->trace ? state[i] : 0;
        for (int axis = 0; axis < 2 && own->last_depth > 0; axis++)
            own->last_velocity[axis] = state[(1 + axis) * count + i] / state[i];
        if (rungs && peak_time)
            own->rungs = rungs + i,
            own->peak_time = state[i] > peak[i] * (1 + 1e-9) ? own->end : peak_time[i];
    }
}

static ff_status draw(drawing *self, const ff_simulation *simulation, bool at_peak, ff_error *error)
{
    int64_t count = count_pixels(self->pixels), all = FF_PIXEL_ARRAYS * count;
    int32_t cells = simulation->loaded->mesh.cell_count;
    ff_flood_map *map = self->map;
    map->columns = self->pixels->columns, map->rows = self->pixels->rows;
    for (int i = 0; i < simulation->loaded->problem.source_count; i++)
        map->has_rain |= simulation->loaded->problem.sources[i].input == FF_INPUT_RATE;
    FF_TRY(FF_NEW(map->of[0], all, error));
    FF_TRY(FF_NEW(self->water, cells, error));
    for (int k = 1; k < FF_PIXEL_ARRAYS; k++)
        map->of[k] = map->of[k - 1] + count;
    for (int64_t i = 0; i < all; i++)
        map->of[0][i] = -INFINITY;
    take_water(simulation, at_peak, self->water);
    FF_TRY(footprints_visit(&self->subgrid->ground, NULL, cells, draw_cell, self, error));
    for (int64_t first = 0; first < all; first += FF_SLAB_ROWS)
        FF_TRY(collective_greatest(simulation->cells.ranks, map->of[0] + first,
                                   (int64_t)fmin(FF_SLAB_ROWS, (double)(all - first)), error));
    return flood_map_spread(map, error);
}

ff_status flood_map_create(ff_flood_map *map, const ff_simulation *simulation, bool at_peak,
                           const ff_raster *pixels, ff_error *error)
{
    drawing self = {.map = map, .subgrid = simulation->loaded->problem.subgrid, .pixels = pixels};
    ff_status status =
        collective_status(simulation->cells.ranks, draw(&self, simulation, at_peak, error), error);
    free(self.water);
    return status;
}

void flood_map_destroy(ff_flood_map *map)
{
    free(map->of[0]);
    *map = (ff_flood_map){0};
}

/* `value` is that of the cell whose water it has. An infinity is no data. */
static double value_at(const ff_flood_map *map, ff_pixel_showing shows, int64_t pixel, double value)
{
    double *const *of = map->of, depth = fmax(of[FF_PIXEL_LEVEL][pixel] - of[FF_PIXEL_GROUND][pixel], 0);
    switch (shows) {
    case FF_SHOWS_GROUND:
        return of[FF_PIXEL_GROUND][pixel];
    case FF_SHOWS_DEPTH:
        return depth;
    case FF_SHOWS_LEVEL:
        return of[FF_PIXEL_LEVEL][pixel];
    case FF_SHOWS_ARRIVAL:
        return of[FF_PIXEL_ARRIVAL][pixel];
    case FF_SHOWS_PEAK_TIME:
        return of[FF_PIXEL_PEAK_TIME][pixel];
    case FF_SHOWS_DURATION:
        return fmax(of[FF_PIXEL_DURATION][pixel], 0);
    case FF_SHOWS_SPEED:
        return depth > 0 ? value * of[FF_PIXEL_PACE][pixel] : 0;
    case FF_SHOWS_DISCHARGE:
        return depth > 0 ? value * of[FF_PIXEL_PACE][pixel] * depth / of[FF_PIXEL_MEAN_DEPTH][pixel] : 0;
    default:
        return depth > 0 ? value : 0;
    }
}

void flood_map_refine(const ff_flood_map *map, const ff_field *field, ff_raster *pixels)
{
    bool is_of_cell = field->is_step || (field->on_pixels == FF_SHOWS_LOSS && map->has_rain);
    const double *source = map->of[FF_PIXEL_SOURCE];
    for (int64_t i = 0; i < count_pixels(pixels) && !is_of_cell; i++)
        if (source[i] >= 0)
            pixels->values[i] = pixels->values[(int64_t)source[i]];
    for (int64_t i = 0; i < count_pixels(pixels); i++) {
        double value = is_of_cell ? pixels->values[i] : value_at(map, field->on_pixels, i, pixels->values[i]);
        pixels->values[i] = map->of[FF_PIXEL_GROUND][i] > -INFINITY && isfinite(value) ? value : NAN;
    }
}
