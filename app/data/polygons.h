/* A region drawn as polygons, from CSV, well-known text or GeoJSON. */
#ifndef FF_APP_DATA_POLYGONS_H
#define FF_APP_DATA_POLYGONS_H

#include "mesh/text/text.h"

typedef struct ff_polygons ff_polygons;

/* Any of them, told by its content. *polygons starts NULL, and polygons_destroy is safe after any failure.
 * Messages begin with the file. */
ff_status polygons_read(const char *path, ff_polygons **polygons, ff_error *error);
ff_status polygons_parse(const char *name, ff_text *bytes, ff_polygons **polygons, ff_error *error);
void polygons_destroy(ff_polygons *polygons);

/* Whether the point is in any polygon and not in a hole of it. Safe to call from many threads. */
bool polygons_contain(const ff_polygons *polygons, double x, double y);

int32_t polygons_count(const ff_polygons *polygons);

/* For saying where they are when they hold no cell, as when they are in degrees and the mesh in metres. */
void polygons_bounds(const ff_polygons *polygons, double low[2], double high[2]);

#endif
