/* What the module of maps offers. It alone links GDAL, which brings a hundred libraries, so it is loaded only
 * when a deck names a map. Messages begin with the file. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "mesh/list.h"

enum { FF_MAX_PIXELS = 1000000000 };

/* The deck's coordinate system. While it has no `wkt`, it becomes that of the next map that has one. */
typedef struct {
    char *wkt;
    char name[128];
    bool is_local; /* plain metres: what maps say of their systems is not heeded */
} ff_crs;

/* Starts zeroed; release the strings and the list with free(). */
typedef FF_LIST(char *) ff_paths;

/* A map to read, and the part of it that is wanted, in the deck's system. */
typedef struct {
    const char *const *paths; /* tiles, which end with NULL; later ones lie on top */
    const char *layer;
    double low[2], high[2]; /* infinite for all of it */
    ff_crs *crs;
    ff_paths *files_read; /* gets every file that the map is made of */

    int band; /* of a raster, from 1; or 0 */
    double nodata;
    bool has_margin, is_classes, only_crs;
    double least; /* if negative: a value below it is refused, before it is blended with its neighbours */
    void **kept;  /* if set, the one file stays open here for its next band, until close_raster */

    const char *text; /* of outlines: GeoJSON or CSV that stands for the file, or NULL */
    const char *filter, *attribute;
    double line_width; /* 0 for polygons */
    bool keeps_lines;  /* as they are, in place of widening them */
} ff_map_request;

/* Starts zeroed; release `values` with free(). */
typedef struct {
    int32_t columns, rows;
    double corner[2];       /* the lowest x and y of the map's edge */
    double step[2];         /* positive */
    double *values;         /* [row * columns + column], from the lowest y up; NaN for NODATA */
    double low[2], high[2]; /* of the whole file, for messages */
    char system[128];       /* that the file declares, or empty */
    char unit[64];          /* of its values, if it declares one */
    bool is_depth;          /* its values count downwards */
    bool is_in_feet;        /* or some other length than metres, in plan */
} ff_raster;

/* What a file says of the time of a band. */
typedef struct {
    double time, bounds[2]; /* on the CF axis, in its unit; or NaN */
    char description[64];
} ff_band;

/* Starts zeroed; release `bands` with free(). */
typedef struct {
    int32_t count;
    ff_band *bands;
    char units[96], calendar[32]; /* of the CF axis, as "hours since 2024-02-01"; or empty */
    bool names_bounds;            /* which a copy in another format has lost */
} ff_bands;

typedef struct {
    double low[2], high[2]; /* its ends, the lower in y first */
} ff_edge;

typedef struct {
    size_t end; /* among the edges */
    double value;
} ff_outline;

/* A corner of a line. */
typedef struct {
    double at[2];
    double value; /* the line's attribute, or else its own z, or else NaN */
    bool is_first;
} ff_vertex;

/* Starts zeroed. A point is in a polygon if it is in an odd number of its rings. */
typedef struct {
    FF_LIST(ff_edge) edges;
    FF_LIST(ff_outline) polygons;
    FF_LIST(ff_vertex) vertices; /* in place of those two, of lines that are kept */
    double low[2], high[2];      /* of the whole layer */
    double narrowest;            /* the least of the polygons' areas over half their perimeters */
    char system[128];
} ff_outlines;

typedef struct {
    ff_status (*parse_crs)(const char *text, ff_crs *crs, ff_error *error);
    /* Refuses a system whose units are not metres on the ground at that point. */
    ff_status (*check_crs)(const ff_crs *crs, double x, double y, ff_error *error);
    ff_status (*find_latitude)(const ff_crs *crs, double x, double y, double *degrees, ff_error *error);
    ff_status (*read_raster)(const ff_map_request *request, ff_raster *raster, ff_error *error);
    ff_status (*read_outlines)(const ff_map_request *request, ff_outlines *outlines, ff_error *error);
    /* `driver` is GDAL's name for the format. The raster's coordinates are the system's plus `offset`. Its
     * NaNs become NODATA, in place. */
    ff_status (*write_raster)(const char *path, const char *driver, ff_raster *raster, const ff_crs *crs,
                              const double offset[2], ff_error *error);
    /* Of the file that read_raster has kept open. */
    ff_status (*list_bands)(const ff_map_request *request, ff_bands *bands, ff_error *error);
    void (*close_raster)(void **kept);
} ff_gis;

/* The module's one symbol. */
#define FF_GIS_ENTRY "faceflux_gis"
FF_BEGIN_C
const ff_gis *faceflux_gis(void);
FF_END_C
