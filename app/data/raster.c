/* Reading a raster of either format, and sampling it. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/data/raster_formats.h"

static const size_t most_file_bytes = (size_t)16 << 30, most_prj_bytes = 1 << 20;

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

ff_status raster_refuse_degrees(const ff_raster *raster, const char *sign, ff_error *error)
{
    double longitude = raster->corner[0] + raster->step[0] * raster->columns / 2;
    double zone = fmod(floor((fmin(fmax(longitude, -180), 360) + 180) / 6), 60) + 1;
    return FF_FAIL(error, FF_BAD_INPUT,
                   "%s: the map is in degrees (%s), but the solver needs metres. Project it first, for "
                   "example to its UTM "
                   "zone: gdalwarp -t_srs EPSG:%.0f -r bilinear IN OUT.tif",
                   raster->source, sign, (raster->corner[1] < 0 ? 32700 : 32600) + zone);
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

double raster_spare_value(const ff_raster *raster)
{
    for (size_t i = 0; i < (size_t)raster->columns * raster->rows; i++)
        if (fabs(raster->values[i] + 9999) < 1)
            return -3e38;
    return -9999;
}

ff_status raster_prj_path(const char *path, char **prj, ff_error *error)
{
    const char *dot = strrchr(path, '.');
    size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    FF_TRY(FF_NEW(*prj, stem + sizeof ".prj", error));
    memcpy(*prj, path, stem);
    memcpy(*prj + stem, ".prj", sizeof ".prj");
    return FF_OK;
}

ff_status raster_replace_file(const char *path, bool (*write)(const char *path, const ff_raster *raster),
                              const ff_raster *raster, ff_error *error)
{
    char *temporary;
    size_t size = strlen(path) + sizeof ".part";
    FF_TRY(FF_NEW(temporary, size, error));
    snprintf(temporary, size, "%s.part", path);
    ff_status status = FF_OK;
    if (!write(temporary, raster) || rename(temporary, path) != 0) {
        status = FF_FAIL(error, FF_SYSTEM_FAILED, "%s: cannot write it: %s", path, strerror(errno));
        unlink(temporary);
    }
    free(temporary);
    return status;
}

static ff_status read_prj(const char *path, ff_crs *crs, ff_error *error)
{
    char *prj;
    FF_TRY(raster_prj_path(path, &prj, error));
    if (access(prj, F_OK) != 0)
        memcpy(prj + strlen(prj) - 3, "PRJ", sizeof "PRJ");
    ff_text text = {0};
    ff_status status = access(prj, F_OK) == 0 ? text_load(prj, most_prj_bytes, &text, error) : FF_OK;
    crs->wkt = text.bytes;
    free(prj);
    return status;
}

static bool names_degrees(const char *wkt)
{
    return !strcasestr(wkt, "PROJCS") && !strcasestr(wkt, "PROJCRS") && strcasestr(wkt, "GEOG");
}

/* Pixels of so many ninths of an arc second, which is no round length, at a plausible place on Earth. */
static bool looks_like_degrees(const ff_raster *raster)
{
    double x = fabs(raster->corner[0]), y = fabs(raster->corner[1]), step = raster->step[1];
    double ninths = step * 3600 * 9, micrometres = step * 1e6;
    return x <= 360 && y <= 90 && (x > 1 || y > 1) && step < 0.05 &&
           fabs(ninths - rint(ninths)) < 1e-4 * ninths && fabs(micrometres - rint(micrometres)) > 0.01;
}

static ff_status check_placing(const ff_raster *raster, ff_error *error)
{
    for (int axis = 0; axis < 2; axis++)
        if (!(raster->step[axis] > 1e-30 && raster->step[axis] < 1e30 && fabs(raster->corner[axis]) < 1e30))
            return FF_FAIL(error, FF_BAD_INPUT,
                           "%s: the pixels' size must be positive and the map's place finite",
                           raster->source);
    if (!raster->crs.keys && raster->crs.wkt && names_degrees(raster->crs.wkt))
        return raster_refuse_degrees(raster, "says its .prj file", error);
    if (!raster->crs.keys && !raster->crs.wkt && looks_like_degrees(raster))
        return raster_refuse_degrees(
            raster, "going by its pixels' size; if not, add a .prj file that says LOCAL_CS", error);
    return FF_OK;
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
        status = read_prj(path, &raster->crs, error);
    if (status == FF_OK)
        status = raster_parse(path, &bytes, raster, error);
    text_destroy(&bytes);
    return status;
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

static double pixel(const ff_raster *raster, int32_t column, int32_t row)
{
    bool is_inside = column >= 0 && column < raster->columns && row >= 0 && row < raster->rows;
    return is_inside ? raster->values[(size_t)row * raster->columns + column] : NAN;
}

/* In pixels from the first pixel's centre. Within rounding of a centre is at it. */
static double pixel_position(const ff_raster *raster, double coordinate, int axis)
{
    double position = (coordinate - raster->corner[axis]) / raster->step[axis] - 0.5;
    double rounding = 1e-9 + 1e-15 * fabs(coordinate) / raster->step[axis];
    return fabs(position - rint(position)) <= rounding ? rint(position) : position;
}

static double nearest_valid(const ff_raster *raster, double u, double v)
{
    double nearest = INFINITY, value = NAN;
    for (int32_t row = (int32_t)rint(v) - 1; row <= (int32_t)rint(v) + 1; row++)
        for (int32_t column = (int32_t)rint(u) - 1; column <= (int32_t)rint(u) + 1; column++) {
            double distance = (u - column) * (u - column) + (v - row) * (v - row);
            if (!isnan(pixel(raster, column, row)) && distance < nearest) {
                nearest = distance;
                value = pixel(raster, column, row);
            }
        }
    return value;
}

double raster_sample(const ff_raster *raster, double x, double y)
{
    double u = pixel_position(raster, x, 0), v = pixel_position(raster, y, 1);
    if (!(u > -1.5 && u < raster->columns + 0.5 && v > -1.5 && v < raster->rows + 0.5))
        return NAN;
    u = fmin(fmax(u, 0), raster->columns - 1);
    v = fmin(fmax(v, 0), raster->rows - 1);
    int32_t column = (int32_t)floor(u), row = (int32_t)floor(v);
    double base = NAN, weights = 0, sum = 0; /* summed as differences, so that level ground stays level */
    for (int corner = 0; corner < 4; corner++) {
        double value = pixel(raster, column + corner % 2, row + corner / 2);
        double weight = (corner % 2 ? u - column : column + 1 - u) * (corner / 2 ? v - row : row + 1 - v);
        if (isnan(value) || weight == 0)
            continue;
        base = weights == 0 ? value : base;
        weights += weight;
        sum += weight * (value - base);
    }
    return weights > 0 ? base + sum / weights : nearest_valid(raster, u, v);
}

ff_status raster_refuse_point(const ff_raster *raster, double x, double y, ff_error *error)
{
    double east = raster->corner[0] + raster->columns * raster->step[0];
    double north = raster->corner[1] + raster->rows * raster->step[1];
    if (x >= raster->corner[0] && x <= east && y >= raster->corner[1] && y <= north)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s has only NODATA at (%.10g, %.10g); fill the gap, or keep the mesh out of it",
                       raster->source, x, y);
    return FF_FAIL(
        error, FF_BAD_INPUT,
        "(%.10g, %.10g) is outside %s, which covers x from %.10g to %.10g and y from %.10g to %.10g", x, y,
        raster->source, raster->corner[0], east, raster->corner[1], north);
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
