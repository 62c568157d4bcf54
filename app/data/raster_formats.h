/* What the formats of rasters share. Private to app/data. */
#ifndef FF_APP_DATA_RASTER_FORMATS_H
#define FF_APP_DATA_RASTER_FORMATS_H

#include "app/data/raster.h"

/* Each fills a raster that has its `source`, and its `crs.wkt` if there is a .prj file. */
ff_status esri_parse(ff_text *bytes, ff_raster *raster, ff_error *error);
ff_status geotiff_parse(const ff_text *bytes, ff_raster *raster, ff_error *error);

ff_status raster_set_size(ff_raster *raster, double columns, double rows, ff_error *error);
ff_status raster_refuse_mask(const ff_raster *raster, ff_error *error);

/* Refuses a map in degrees or feet. */
ff_status raster_check_units(const ff_raster *raster, ff_error *error);

/* The number in the first element whose opening tag has `mark`. `xml` may be NULL. */
double raster_xml_number(const char *xml, const char *mark, double otherwise);

/* NaN for a value that stands for no data. `nodata` is NULL if the file declares none. */
double raster_value_or_nan(double value, const double *nodata);

/* A NODATA value that no pixel has. */
double raster_spare_value(const ff_raster *raster);

/* The path with that suffix after its own, or in place of it. Release it with free(). */
ff_status raster_sidecar_path(const char *path, bool drops_suffix, const char *suffix, char **sidecar,
                              ff_error *error);

/* These read the files beside the raster at `path`, if there are any: its .prj; and GDAL's .aux.xml and .msk,
 * which hold what the raster's format could not. */
ff_status raster_read_prj(const char *path, ff_crs *crs, ff_error *error);
ff_status raster_read_gdal_notes(const char *path, ff_raster *raster, ff_error *error);

/* Has `write` fill a temporary file, and renames that to `path` if it returns true. */
ff_status raster_replace_file(const char *path, bool (*write)(const char *path, const ff_raster *raster),
                              const ff_raster *raster, ff_error *error);

#endif
