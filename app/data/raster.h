/* Rasters, once the module of maps has read them. */
#pragma once

#include "app/gis/gis.h"
#include "mesh/mesh.h"

#define FF_RASTER_SUFFIXES " asc tif tiff vrt img nc flt bil hgt "

/* Does nothing if *gis is there already. */
ff_status gis_load(const ff_gis **gis, ff_error *error);

/* Bilinear between the centres of the valid pixels around the point, or else the nearest's; exact at a
 * centre. A point less than a pixel outside counts as on the edge. NaN further out, and where neither the
 * point's pixel nor one beside it is valid. Safe to call from many threads. */
double raster_sample(const ff_raster *raster, double x, double y, bool takes_nearest);

/* Whether the point is in a pixel of NODATA. */
bool raster_has_gap(const ff_raster *raster, double x, double y);

/* Blocks of pixels, about `cell_size` across, or single ones if that is 0. The last along each axis take what
 * is left. */
typedef struct {
    int32_t pixels[2], counts[2];
} ff_blocks;

ff_blocks raster_blocks(const ff_raster *raster, double cell_size);

/* Marks the blocks that hold a valid pixel. The caller frees the marks. */
ff_status raster_mark_blocks(const ff_raster *raster, ff_blocks blocks, uint8_t **valid, int64_t *count,
                             ff_error *error);

/* The first step of a mesh with one cell for each such block; see mesh_make_grid. */
ff_status raster_make_mesh(const ff_raster *raster, ff_blocks blocks, const char *source, ff_mesh *mesh,
                           ff_error *error);
