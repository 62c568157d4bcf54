/* A flood on the pixels of a map, where there is terrain below the cell. */
#pragma once

#include "app/run/simulation.h"

/* Arrays by the map's pixels, which are -infinity outside the mesh and in gaps of the terrain. */
enum {
    FF_PIXEL_GROUND,
    FF_PIXEL_LEVEL,      /* -infinity also where it is dry, as are the next six */
    FF_PIXEL_MEAN_DEPTH, /* of the cell whose water it has */
    FF_PIXEL_DEEPEST,    /* that this water could be anywhere */
    FF_PIXEL_PACE,       /* its speed over that cell's */
    FF_PIXEL_ARRIVAL,
    FF_PIXEL_DURATION,
    FF_PIXEL_PEAK_TIME,
    FF_PIXEL_CELL,    /* that holds it, by its number */
    FF_PIXEL_SILL,    /* if a ridge parts it from that cell's water: the level that would come over */
    FF_PIXEL_HIGHEST, /* ground anywhere within it, if it is coarser than the terrain's */
    FF_PIXEL_SOURCE,  /* a pixel of the cell whose water it has, if that is not its own */
    FF_PIXEL_ARRAYS
};

/* Starts zeroed. */
typedef struct {
    int32_t columns, rows;
    bool has_rain; /* which soaks in on dry pixels too */
    double *of[FF_PIXEL_ARRAYS];
} ff_flood_map;

/* Collective. That of the simulation's saved state, or at each cell's peak. */
ff_status flood_map_create(ff_flood_map *map, const ff_simulation *simulation, bool at_peak,
                           const ff_raster *pixels, ff_error *error);
void flood_map_destroy(ff_flood_map *map);

/* Gives what lies behind a ridge the water on that side. */
ff_status flood_map_spread(const ff_flood_map *map, ff_error *error);

/* Turns a map that holds each pixel's cell's value of a field into the pixels' own. */
void flood_map_refine(const ff_flood_map *map, const ff_field *field, ff_raster *pixels);
