/* What the module's files share. */
#pragma once

#include <gdal.h>
#include <ogr_srs_api.h>

#include "app/gis/gis.h"

FF_BEGIN_C

/* "PATH: WHAT: " and GDAL's last message. */
ff_status gis_failure(const char *path, const char *what, ff_error *error);

/* Opens the file that GDAL knows by `name`. Notes the files that the dataset is made of. */
ff_status gis_open(const ff_map_request *request, const char *path, const char *name, unsigned kind,
                   GDALDatasetH *dataset, ff_error *error);

/* A large ASCII grid, in pieces of equal length. Starts zeroed; release the array with free(). */
typedef struct {
    int64_t piece_count;    /* 0 if it is to be read in one go */
    int64_t start;          /* the byte where its values begin */
    int64_t *values_before; /* [piece_count + 1] */
} gis_text_grid;

/* Refuses an ASCII grid of which GDAL would take some word for 0, or put values in the wrong place. */
ff_status gis_check_text_grid(GDALDatasetH dataset, const char *path, gis_text_grid *grid, ff_error *error);

/* The pixels of a band that fill a window, from the pixel `first` on. */
typedef struct {
    const char *path;
    GDALDatasetH dataset;
    GDALRasterBandH band, mask;
    const gis_text_grid *text;
    int first[2];
    bool is_upside_down;
    ff_raster *window;
} gis_pixels;

/* `row` counts as the file does, from the window's first. */
static inline double *gis_window_row(const gis_pixels *pixels, int32_t row)
{
    const ff_raster *window = pixels->window;
    return window->values + (size_t)(pixels->is_upside_down ? window->rows - 1 - row : row) * window->columns;
}

/* These three give values as the file has them, but NaN where it masks them. The last reads part of a row. */
ff_status gis_fetch_pixels(const gis_pixels *pixels, ff_error *error);
bool gis_read_text_pieces(const gis_pixels *pixels);
bool gis_read_run(GDALRasterBandH band, GDALRasterBandH mask, int column, int row, int count, double *values);

/* Makes NaN of the other gaps, and applies the band's scale and offset. */
ff_status gis_clean_pixels(const ff_map_request *request, const gis_pixels *pixels, ff_error *error);

/* Unusual markers of gaps could be true values, unless they lie far from all the rest. */
ff_status gis_refuse_lone_marker(const gis_pixels *pixels, ff_error *error);

/* The system of a .prj file beside it that GDAL has passed over, to release; or NULL if there is no such
 * file. */
ff_status gis_read_prj(const char *path, OGRSpatialReferenceH *system, ff_error *error);

/* GDAL gives 0 where a VRT has no source, and drops its sources' unit. This makes NaN of the first in the
 * window that starts at pixel `first`, and finds the second. */
ff_status gis_heed_sources(GDALRasterBandH band, const char *path, const int first[2], bool is_upside_down,
                           ff_raster *window, ff_error *error);

/* How a map lies against the deck's system. Starts zeroed. */
typedef struct {
    OGRSpatialReferenceH own, decks; /* both NULL if it needs no transforming */
    double low[2], high[2];          /* the wanted part, in its own system */
} gis_placing;

/* For a map with these bounds, which says that it is in `declared`, or does not say. It may then look like
 * degrees. */
ff_status gis_place(const ff_map_request *request, const char *path, OGRSpatialReferenceH declared,
                    bool is_like_degrees, const double low[2], const double high[2], gis_placing *placing,
                    ff_error *error);
void gis_placing_destroy(gis_placing *placing);

/* With x east and y north. */
OGRSpatialReferenceH gis_system(const char *wkt);

ff_status gis_parse_crs(const char *text, ff_crs *crs, ff_error *error);
ff_status gis_find_latitude(const ff_crs *crs, double x, double y, double *degrees, ff_error *error);
ff_status gis_check_crs(const ff_crs *crs, double x, double y, ff_error *error);
ff_status gis_read_raster(const ff_map_request *request, ff_raster *raster, ff_error *error);
ff_status gis_list_bands(const ff_map_request *request, ff_bands *bands, ff_error *error);
void gis_close_raster(void **kept);
ff_status gis_write_raster(const char *path, const char *driver, ff_raster *raster, const ff_crs *crs,
                           const double offset[2], ff_error *error);
ff_status gis_read_outlines(const ff_map_request *request, ff_outlines *outlines, ff_error *error);

/* A dataset on the raster's values, which `transform` places, from its first pixel on. NULL without memory.
 */
GDALDatasetH gis_wrap(const ff_raster *raster, const double transform[6], double nodata,
                      OGRSpatialReferenceH system);

FF_END_C
