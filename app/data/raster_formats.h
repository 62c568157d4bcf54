/* What the formats of rasters share. Private to app/data. */
#ifndef FF_APP_DATA_RASTER_FORMATS_H
#define FF_APP_DATA_RASTER_FORMATS_H

#include "app/data/raster.h"

/* Each fills a raster that has its `source`, and its `crs.wkt` if there is a .prj file. */
ff_status esri_parse(ff_text *bytes, ff_raster *raster, ff_error *error);
ff_status geotiff_parse(const ff_text *bytes, ff_raster *raster, ff_error *error);

ff_status raster_set_size(ff_raster *raster, double columns, double rows, ff_error *error);
ff_status raster_refuse_degrees(const ff_raster *raster, const char *sign, ff_error *error);

/* NaN for a value that stands for no data. `nodata` is NULL if the file declares none. */
double raster_value_or_nan(double value, const double *nodata);

/* A NODATA value that no pixel has. */
double raster_spare_value(const ff_raster *raster);

/* The path with .prj for its suffix; release it with free(). */
ff_status raster_prj_path(const char *path, char **prj, ff_error *error);

/* Has `write` fill a temporary file, and renames that to `path` if it returns true. */
ff_status raster_replace_file(const char *path, bool (*write)(const char *path, const ff_raster *raster),
                              const ff_raster *raster, ff_error *error);

#endif
