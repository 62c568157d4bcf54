/* The files that a GIS keeps beside a raster. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/data/raster_formats.h"

static const size_t most_sidecar_bytes = 1 << 26;

ff_status raster_sidecar_path(const char *path, bool drops_suffix, const char *suffix, char **sidecar,
                              ff_error *error)
{
    const char *dot = strrchr(path, '.');
    size_t stem = drops_suffix && dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    size_t size = stem + strlen(suffix) + 1;
    FF_TRY(FF_NEW(*sidecar, size, error));
    snprintf(*sidecar, size, "%.*s%s", (int)stem, path, suffix);
    return FF_OK;
}

/* Leaves the text zeroed if there is no such file. */
static ff_status load_sidecar(const char *path, bool drops_suffix, const char *suffix, ff_text *text,
                              ff_error *error)
{
    char *sidecar;
    FF_TRY(raster_sidecar_path(path, drops_suffix, suffix, &sidecar, error));
    ff_status status =
        access(sidecar, F_OK) == 0 ? text_load(sidecar, most_sidecar_bytes, text, error) : FF_OK;
    free(sidecar);
    return status;
}

ff_status raster_read_prj(const char *path, ff_crs *crs, ff_error *error)
{
    ff_text text = {0};
    ff_status status = load_sidecar(path, true, ".prj", &text, error);
    if (status == FF_OK && !text.bytes)
        status = load_sidecar(path, true, ".PRJ", &text, error);
    crs->wkt = text.bytes;
    return status;
}

ff_status raster_refuse_mask(const ff_raster *raster, ff_error *error)
{
    return FF_FAIL(error, FF_BAD_INPUT,
                   "%s: a mask, not a NODATA value, marks its gaps; convert it with gdalwarp -dstnodata "
                   "-9999 IN OUT.tif",
                   raster->source);
}

/* Such as <NoDataValue le_hex_equiv="...">-3.4E+38</NoDataValue>. */
static ff_status apply_notes(const char *notes, ff_raster *raster, ff_error *error)
{
    if (raster_xml_number(notes, "<Scale", 1) != 1 || raster_xml_number(notes, "<Offset", 0) != 0)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: the .aux.xml file beside it scales its values; apply that with gdal_translate "
                       "-unscale -ot Float32 IN OUT.tif",
                       raster->source);
    double nodata = raster_xml_number(notes, "<NoDataValue", NAN);
    for (size_t i = 0; !isnan(nodata) && i < (size_t)raster->columns * raster->rows; i++)
        raster->values[i] = raster_value_or_nan(raster->values[i], &nodata);
    return FF_OK;
}

ff_status raster_read_gdal_notes(const char *path, ff_raster *raster, ff_error *error)
{
    char *mask;
    FF_TRY(raster_sidecar_path(path, false, ".msk", &mask, error));
    bool has_mask = access(mask, F_OK) == 0;
    free(mask);
    if (has_mask)
        return raster_refuse_mask(raster, error);
    ff_text notes = {0};
    ff_status status = load_sidecar(path, false, ".aux.xml", &notes, error);
    if (status == FF_OK && notes.bytes)
        status = apply_notes(notes.bytes, raster, error);
    text_destroy(&notes);
    return status;
}
