/* Reading an ESRI ASCII grid: a header of keys and numbers, then the rows from the top down. */
#include <math.h>
#include <string.h>

#include "app/data/raster_formats.h"
#include "mesh/text/scanner.h"

typedef enum {
    COLUMNS,
    ROWS,
    WEST,
    SOUTH,
    WEST_CENTER,
    SOUTH_CENTER,
    SIZE,
    WIDTH,
    HEIGHT,
    NODATA,
    KEY_COUNT
} esri_key;

static const char *const key_names[KEY_COUNT] = {"ncols",     "nrows",       "xllcorner", "yllcorner",
                                                 "xllcenter", "yllcenter",   "cellsize",  "dx",
                                                 "dy",        "NODATA_value"};

typedef struct {
    bool has[KEY_COUNT];
    double values[KEY_COUNT];
} esri_header;

static ff_status read_value(ff_scanner *scanner, const char *what, double *value)
{
    static const char *const gaps[] = {"nan", "-nan", "inf", "-inf", "null", "*"};
    scanner_skip_spaces(scanner);
    for (int i = 0; i < FF_LENGTH(gaps) && !text_is_digit(*scanner->at); i++)
        if (scanner_take(scanner, gaps[i])) {
            *value = NAN;
            return FF_OK;
        }
    return scanner_number(scanner, what, value);
}

static ff_status read_header(ff_scanner *scanner, esri_header *header)
{
    for (int key = 0; key < KEY_COUNT; key++) {
        if (!scanner_take(scanner, key_names[key]))
            continue;
        if (header->has[key])
            return SCANNER_FAIL(scanner, "%s is given twice", key_names[key]);
        header->has[key] = true;
        FF_TRY(read_value(scanner, "a number", &header->values[key]));
        key = -1; /* the keys may come in any order */
    }
    const bool *has = header->has;
    if (!has[COLUMNS] || !has[ROWS])
        return SCANNER_EXPECTED(scanner, "a GeoTIFF, or an ESRI ASCII grid's ncols and nrows");
    if (has[WEST] == has[WEST_CENTER] || has[SOUTH] == has[SOUTH_CENTER])
        return SCANNER_EXPECTED(scanner, "one xllcorner or xllcenter and one yllcorner or yllcenter");
    if (has[WIDTH] != has[HEIGHT] || has[SIZE] == has[WIDTH])
        return SCANNER_EXPECTED(scanner, "either cellsize, or dx and dy");
    return FF_OK;
}

/* GIS programs follow their locale. A file with both marks is left to fail where a comma is. */
static void use_decimal_points(ff_text *text)
{
    if (memchr(text->bytes, '.', text->size))
        return;
    for (char *comma = text->bytes; (comma = strchr(comma, ','));)
        *comma = '.';
}

/* Lines may wrap anywhere, but where the first line is one row, a short line means a shifted map. */
static ff_status read_pixels(ff_scanner *scanner, const double *nodata, ff_raster *raster)
{
    bool line_is_row = false;
    for (int32_t row = raster->rows - 1; row >= 0; row--) {
        scanner_begin_line(scanner);
        const char *start = scanner->at;
        scanner->within_line = line_is_row;
        for (int32_t column = 0; column < raster->columns; column++) {
            double value;
            FF_TRY(read_value(scanner, "another pixel's value", &value));
            raster->values[(size_t)row * raster->columns + column] = raster_value_or_nan(value, nodata);
        }
        scanner->within_line = true;
        if (line_is_row)
            FF_TRY(scanner_end_line(scanner));
        else if (row == raster->rows - 1)
            line_is_row = !memchr(start, '\n', (size_t)(scanner->at - start)) && scanner_at_line_end(scanner);
    }
    scanner_begin_line(scanner);
    return *scanner->at ? SCANNER_FAIL(scanner, "there are more values than ncols times nrows") : FF_OK;
}

ff_status esri_parse(ff_text *bytes, ff_raster *raster, ff_error *error)
{
    FF_TRY(text_decode(raster->source, bytes, error));
    use_decimal_points(bytes);
    ff_scanner scanner = {.name = raster->source, .text = bytes, .at = bytes->bytes, .error = error};
    esri_header header = {0};
    FF_TRY(read_header(&scanner, &header));
    FF_TRY(raster_set_size(raster, header.values[COLUMNS], header.values[ROWS], error));
    for (int axis = 0; axis < 2; axis++) {
        raster->step[axis] = header.values[header.has[SIZE] ? SIZE : WIDTH + axis];
        raster->corner[axis] = header.has[WEST + axis]
                                   ? header.values[WEST + axis]
                                   : header.values[WEST_CENTER + axis] - raster->step[axis] / 2;
    }
    int64_t count = (int64_t)raster->columns * raster->rows;
    FF_TRY(scanner_check_count(&scanner, "the number of pixels", count));
    FF_TRY(FF_NEW(raster->values, count, error));
    return read_pixels(&scanner, header.has[NODATA] ? &header.values[NODATA] : NULL, raster);
}
