/* Land that a ridge cuts off from its cell's water takes that of the cells beside it. Where it touches
 * several it drains to the lowest, so a gully that passes a cell is no pond. */
#include <math.h>
#include <stdlib.h>

#include "app/run/flood_map.h"
#include "solver/problem/flooding.h"

/* From the second on, such land also sees what that of other cells has got. */
enum { ROUNDS = 3 };

typedef struct {
    const ff_flood_map *map;
    FF_LIST(int64_t) pixels; /* that are cut off, ascending */
} spreading;

static void spreading_destroy(spreading *self)
{
    free(self->pixels.items);
}

static int64_t pixel_beside(const ff_flood_map *map, int64_t pixel, int way)
{
    int64_t column = pixel % map->columns + (way == 0) - (way == 1),
            row = pixel / map->columns + (way == 2) - (way == 3);
    return column < 0 || column >= map->columns || row < 0 || row >= map->rows ? -1
                                                                               : row * map->columns + column;
}

static bool is_cut_off(const ff_flood_map *map, int64_t pixel)
{
    return map->of[FF_PIXEL_SILL][pixel] > -INFINITY;
}

static bool is_settled(const ff_flood_map *map, int64_t pixel)
{
    return map->of[FF_PIXEL_GROUND][pixel] > -INFINITY &&
           (!is_cut_off(map, pixel) || map->of[FF_PIXEL_SOURCE][pixel] >= 0);
}

static double top_of(const ff_flood_map *map, int64_t pixel)
{
    return fmax(map->of[FF_PIXEL_GROUND][pixel], map->of[FF_PIXEL_HIGHEST][pixel]);
}

static int compare_pixels(const void *left, const void *right)
{
    const int64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static int places_beside(const ff_terrain *terrain, int32_t place, int32_t found[FF_MAX_NEIGHBOURS])
{
    const spreading *self = terrain->context;
    const double *cell = self->map->of[FF_PIXEL_CELL];
    int count = 0;
    for (int way = 0; way < 4; way++) {
        int64_t pixel = pixel_beside(self->map, self->pixels.items[place], way);
        if (pixel >= 0 && is_cut_off(self->map, pixel) && cell[pixel] == cell[self->pixels.items[place]])
            found[count++] = (int32_t)((int64_t *)bsearch(&pixel, self->pixels.items, self->pixels.count,
                                                          sizeof pixel, compare_pixels) -
                                       self->pixels.items);
    }
    return count;
}

/* The lowest surface, wet or dry, that another cell shows a pixel on this side of the ridge; or -1. */
static int64_t find_outlet(const ff_flood_map *map, int64_t pixel, double *level)
{
    int64_t outlet = -1;
    *level = map->of[FF_PIXEL_SILL][pixel];
    for (int way = 0; way < 4; way++) {
        int64_t other = pixel_beside(map, pixel, way);
        if (other < 0 || !is_settled(map, other) ||
            map->of[FF_PIXEL_CELL][other] == map->of[FF_PIXEL_CELL][pixel])
            continue;
        double surface = fmax(map->of[FF_PIXEL_LEVEL][other], top_of(map, other));
        if (surface < *level)
            *level = surface, outlet = other;
    }
    return outlet;
}

static void take_water(const ff_flood_map *map, int64_t pixel, int64_t outlet, bool is_wet)
{
    for (int k = FF_PIXEL_LEVEL; k <= FF_PIXEL_PEAK_TIME; k++)
        map->of[k][pixel] = is_wet ? map->of[k][outlet] : -INFINITY;
    map->of[FF_PIXEL_LEVEL][pixel] = fmin(map->of[FF_PIXEL_LEVEL][pixel],
                                          map->of[FF_PIXEL_GROUND][pixel] + map->of[FF_PIXEL_DEEPEST][pixel]);
    double *source = map->of[FF_PIXEL_SOURCE];
    source[pixel] = source[outlet] >= 0 ? source[outlet] : (double)outlet;
}

static ff_status spread_once(spreading *self, ff_error *error)
{
    const ff_flood_map *map = self->map;
    int32_t count = (int32_t)self->pixels.count;
    FF_SCOPED double *height = NULL;
    FF_SCOPED uint8_t *is_outlet = NULL;
    FF_SCOPED int64_t *outlet = NULL;
    FF_SCOPED_BY(flooding_destroy) ff_flooding flooding = {0};
    FF_TRY(FF_NEW(height, count, error));
    FF_TRY(FF_NEW(is_outlet, count, error));
    FF_TRY(FF_NEW(outlet, count, error));
    for (int32_t i = 0; i < count; i++) {
        double level, top = top_of(map, self->pixels.items[i]);
        outlet[i] = find_outlet(map, self->pixels.items[i], &level);
        is_outlet[i] = outlet[i] >= 0;
        height[i] = is_outlet[i] ? fmax(top, level) : top;
    }
    FF_TRY(flooding_find(&(ff_terrain){count, height, is_outlet, places_beside, self}, &flooding, error));
    for (const int32_t *it = flooding.order; it < flooding.order + flooding.reached; it++) {
        int64_t pixel = self->pixels.items[*it],
                from = outlet[*it] = is_outlet[*it] ? outlet[*it] : outlet[flooding.way[*it]];
        double level = map->of[FF_PIXEL_LEVEL][from];
        if (flooding.spill[*it] >= map->of[FF_PIXEL_SILL][pixel])
            continue; /* only over the ridge */
        take_water(map, pixel, from, level >= flooding.spill[*it] && level > map->of[FF_PIXEL_GROUND][pixel]);
    }
    return FF_OK;
}

ff_status flood_map_spread(const ff_flood_map *map, ff_error *error)
{
    FF_SCOPED_BY(spreading_destroy) spreading self = {.map = map};
    for (int64_t pixel = 0; pixel < (int64_t)map->columns * map->rows; pixel++)
        FF_TRY(is_cut_off(map, pixel) ? FF_APPEND(self.pixels, pixel, error) : FF_OK);
    for (int round = 0; round < ROUNDS && self.pixels.count > 0; round++)
        FF_TRY(spread_once(&self, error));
    return FF_OK;
}
