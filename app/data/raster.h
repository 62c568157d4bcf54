/* Maps as ESRI ASCII grids and GeoTIFFs. */
#ifndef FF_APP_DATA_RASTER_H
#define FF_APP_DATA_RASTER_H

#include "mesh/mesh.h"
#include "mesh/text/text.h"

enum { FF_MOST_PIXELS = 1000000000 };

/* A coordinate system, as the file gave it. All zero if it is not known. */
typedef struct {
    char *wkt;      /* from the .prj file beside a grid */
    uint16_t *keys; /* GeoTIFF's key directory, with the numbers and text that it points into */
    double *numbers;
    char *text;
    uint32_t key_count, number_count;
} ff_crs;

/* Starts zeroed; raster_destroy is safe after any failure. */
typedef struct {
    char *source; /* for messages */
    int32_t columns, rows;
    double corner[2]; /* the lowest x and y of the map's edge; add to it to shift the map */
    double step[2];   /* positive */
    double *values;   /* [row * columns + column], from the lowest y up; NaN for NODATA */
    ff_crs crs;
} ff_raster;

/* Either format, told by its content. A map in degrees or feet is refused. Messages begin with the file. */
ff_status raster_read(const char *path, ff_raster *raster, ff_error *error);
ff_status raster_parse(const char *name, ff_text *bytes, ff_raster *raster, ff_error *error);
void raster_destroy(ff_raster *raster);

/* Bilinear between the centres of the valid pixels around the point, and exact at a centre. A point less
 * than a pixel outside counts as on the edge. NaN further out, and where neither the point's pixel nor one
 * beside it is valid. Safe to call from many threads. */
double raster_sample(const ff_raster *raster, double x, double y);

/* Says why raster_sample gave NaN, and returns FF_BAD_INPUT. */
ff_status raster_refuse_point(const ff_raster *raster, double x, double y, ff_error *error);

/* The first step of a mesh with one cell for each valid pixel; see mesh_make_grid. */
ff_status raster_make_mesh(const ff_raster *raster, ff_mesh *mesh, ff_error *error);

/* Each writes under a temporary name and renames, and every value reads back exactly. A grid gets a .prj
 * file if crs.wkt is known; a GeoTIFF keeps crs.keys, or else the EPSG code that crs.wkt names. */
ff_status raster_write_esri(const char *path, const ff_raster *raster, ff_error *error);
ff_status raster_write_geotiff(const char *path, const ff_raster *raster, ff_error *error);

#endif
