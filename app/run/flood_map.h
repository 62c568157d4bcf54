/* A flood on the pixels of a map, where there is terrain below the cell. */
#pragma once

#include "app/case/case.h"
#include "app/results/share.h"

/* Starts zeroed. Arrays are by the map's pixels, and -infinity outside the mesh and in gaps of the terrain.
 */
typedef struct {
    double *ground;
    double *level;      /* -infinity also where it is dry */
    double *mean_depth; /* of the cell whose water it has */
    double *source;     /* a pixel of that cell, if it is not its own */
} ff_flood_map;

/* Collective. That of a saved state, or at each cell's peak. */
ff_status flood_map_create(ff_flood_map *map, const ff_case *loaded, const ff_share *cells,
                           const double *state, bool at_peak, const ff_raster *pixels, ff_error *error);
void flood_map_destroy(ff_flood_map *map);

/* Whether a field's map goes by the peak. */
bool flood_map_is_of_peak(const char *field);

/* Turns a map that holds each pixel's cell's value of a field into the pixels' own. */
void flood_map_refine(const ff_flood_map *map, const char *field, ff_raster *pixels);
