/* Reading a raster of either format. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/data/raster_formats.h"

static const size_t most_file_bytes = (size_t)16 << 30;

ff_status raster_set_size(ff_raster *raster, double columns, double rows, ff_error *error)
{
    if (!(columns >= 1 && rows >= 1) || columns != floor(columns) || rows != floor(rows))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: the numbers of columns and rows must be whole and at least 1", raster->source);
    if (columns * rows > FF_MOST_PIXELS)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: %.15g x %.15g pixels are over the limit of %d",
                       raster->source, columns, rows, FF_MOST_PIXELS);
    raster->columns = (int32_t)columns;
    raster->rows = (int32_t)rows;
    return FF_OK;
}

double raster_value_or_nan(double value, const double *nodata)
{
    if (!(fabs(value) < 1e30))
        return NAN;
    if (!nodata)
        return value == -9999 || value == -32767 || value == -32768 ? NAN : value;
    /* A file of single precision may give its NODATA with more digits, or fewer, than its pixels have. */
    return value == *nodata || (fabs(*nodata) < 1e30 && *nodata != 0 && (float)value == (float)*nodata)
               ? NAN
               : value;
}

double raster_xml_number(const char *xml, const char *mark, double otherwise)
{
    const char *tag = xml ? strstr(xml, mark) : NULL, *content = tag ? strchr(tag, '>') : NULL;
    double value;
    return content && text_scan_number(content + 1, &value) ? value : otherwise;
}

static ff_status check_placing(const ff_raster *raster, ff_error *error)
{
    for (int axis = 0; axis < 2; axis++)
        if (!(raster->step[axis] > 1e-30 && raster->step[axis] < 1e30 && fabs(raster->corner[axis]) < 1e30))
            return FF_FAIL(error, FF_BAD_INPUT,
                           "%s: the pixels' size must be positive and the map's place finite",
                           raster->source);
    return raster_check_units(raster, error);
}

ff_status raster_parse(const char *name, ff_text *bytes, ff_raster *raster, ff_error *error)
{
    FF_TRY(text_duplicate(name, strlen(name), &raster->source, error));
    const char *b = bytes->bytes;
    bool is_tiff = bytes->size >= 4 && ((!memcmp(b, "II", 2) && !b[3]) || (!memcmp(b, "MM", 2) && !b[2]));
    FF_TRY(is_tiff ? geotiff_parse(bytes, raster, error) : esri_parse(bytes, raster, error));
    return check_placing(raster, error);
}

ff_status raster_read(const char *path, ff_raster *raster, ff_error *error)
{
    ff_text bytes = {0};
    ff_status status = text_read_bytes(path, most_file_bytes, &bytes, error);
    if (status == FF_OK)
        status = raster_read_prj(path, &raster->crs, error);
    if (status == FF_OK)
        status = raster_parse(path, &bytes, raster, error);
    text_destroy(&bytes);
    FF_TRY(status);
    return raster_read_gdal_notes(path, raster, error);
}

void raster_destroy(ff_raster *raster)
{
    free(raster->source);
    free(raster->values);
    free(raster->crs.wkt);
    free(raster->crs.keys);
    free(raster->crs.numbers);
    free(raster->crs.text);
    *raster = (ff_raster){0};
}

ff_status raster_make_mesh(const ff_raster *raster, ff_mesh *mesh, ff_error *error)
{
    size_t count = (size_t)raster->columns * raster->rows;
    uint8_t *valid;
    FF_TRY(FF_NEW(valid, count, error));
    for (size_t i = 0; i < count; i++)
        valid[i] = !isnan(raster->values[i]);
    ff_pixels pixels = {raster->columns,
                        raster->rows,
                        {raster->corner[0], raster->corner[1]},
                        {raster->step[0], raster->step[1]},
                        valid};
    ff_status status = mesh_make_grid(&pixels, raster->source, mesh, error);
    free(valid);
    return status;
}
