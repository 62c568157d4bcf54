/* Reading the first image of a GeoTIFF. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/data/geotiff.h"

/* Deflate and LZW shrink nothing further than this, so a file that claims more is not believed. */
static const double most_compression = 4096, most_bytes_unquestioned = 1 << 24;

enum { MOST_IMAGES = 32 };

typedef struct {
    const ff_text *bytes;
    toff_t at;
} memory_file;

typedef struct {
    TIFF *tiff;
    ff_raster *raster;
    bool is_south_up;
    uint16_t bits, format;
    bool has_nodata;
    double nodata, scale, offset;
    uint32_t block_columns, block_rows; /* of a tile or a strip */
    unsigned char *block;
} geotiff_reader;

static tmsize_t read_memory(thandle_t handle, void *to, tmsize_t size)
{
    memory_file *file = handle;
    if (file->at >= file->bytes->size || size < 0)
        return 0;
    size_t left = file->bytes->size - file->at, count = (size_t)size < left ? (size_t)size : left;
    memcpy(to, file->bytes->bytes + file->at, count);
    file->at += count;
    return (tmsize_t)count;
}

static toff_t seek_memory(thandle_t handle, toff_t offset, int from)
{
    memory_file *file = handle;
    return file->at = offset + (from == SEEK_CUR ? file->at : from == SEEK_END ? file->bytes->size : 0);
}

static toff_t size_of_memory(thandle_t handle)
{
    return ((memory_file *)handle)->bytes->size;
}

static int close_memory(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* A tag's values, or NULL. How libtiff hands them over depends on whether its version knows the tag. */
static const void *find_tag(TIFF *tiff, uint32_t tag, TIFFDataType type, uint32_t *count)
{
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    void *values = NULL;
    uint16_t short_count = 0;
    *count = 0;
    if (!field || TIFFFieldDataType(field) != type)
        return NULL;
    if (!TIFFFieldPassCount(field)) {
        if (type == TIFF_ASCII && TIFFGetField(tiff, tag, &values) && values)
            *count = (uint32_t)strlen(values);
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        TIFFGetField(tiff, tag, count, &values);
    } else if (TIFFGetField(tiff, tag, &short_count, &values)) {
        *count = short_count;
    }
    *count = values ? *count : 0;
    return *count ? values : NULL;
}

/* Leaves NULL if there is no such tag. */
static ff_status copy_text_tag(TIFF *tiff, uint32_t tag, char **copy, ff_error *error)
{
    uint32_t count;
    const char *text = find_tag(tiff, tag, TIFF_ASCII, &count);
    return text ? text_duplicate(text, count, copy, error) : FF_OK;
}

static ff_status read_crs(TIFF *tiff, ff_crs *crs, ff_error *error)
{
    uint32_t count;
    const uint16_t *keys = find_tag(tiff, GEO_TAG_KEYS, TIFF_SHORT, &count);
    if (count < 4 || count > UINT16_MAX)
        return FF_OK;
    crs->key_count = count;
    FF_TRY(FF_NEW(crs->keys, count, error));
    memcpy(crs->keys, keys, count * sizeof *keys);
    const double *numbers = find_tag(tiff, GEO_TAG_NUMBERS, TIFF_DOUBLE, &count);
    if (numbers && count <= UINT16_MAX) {
        crs->number_count = count;
        FF_TRY(FF_NEW(crs->numbers, count, error));
        memcpy(crs->numbers, numbers, count * sizeof *numbers);
    }
    return copy_text_tag(tiff, GEO_TAG_TEXT, &crs->text, error);
}

static ff_status read_placing(geotiff_reader *reader, ff_error *error)
{
    ff_raster *raster = reader->raster;
    uint32_t scales, ties, entries;
    const double *scale = find_tag(reader->tiff, GEO_TAG_SCALE, TIFF_DOUBLE, &scales);
    const double *tie = find_tag(reader->tiff, GEO_TAG_TIE_POINTS, TIFF_DOUBLE, &ties);
    const double *matrix = find_tag(reader->tiff, GEO_TAG_MATRIX, TIFF_DOUBLE, &entries);
    double x, y, across, down; /* the first pixel's outer corner, and the steps to the next column and row */
    if (scales >= 2 && ties >= 6) {
        across = scale[0];
        down = -scale[1];
        x = tie[3] - tie[0] * across;
        y = tie[4] - tie[1] * down;
    } else if (entries >= 16 && matrix[1] == 0 && matrix[4] == 0) {
        across = matrix[0];
        down = matrix[5];
        x = matrix[3];
        y = matrix[7];
    } else {
        return FF_FAIL(
            error, FF_BAD_INPUT, "%s: %s", raster->source,
            matrix || tie ? "the map is rotated or tied to control points; resample it with gdalwarp"
                          : "this TIFF does not say where it lies; save it as a GeoTIFF with gdal_translate");
    }
    uint16_t *kind = geotiff_find_key(&raster->crs, GEO_KEY_RASTER);
    if (kind && *kind == GEO_PIXEL_IS_POINT) {
        x -= across / 2;
        y -= down / 2;
        *kind = GEO_PIXEL_IS_AREA; /* as it now is, for a map written with these keys */
    }
    reader->is_south_up = down > 0;
    raster->step[0] = across;
    raster->step[1] = fabs(down);
    raster->corner[0] = x;
    raster->corner[1] = reader->is_south_up ? y : y + raster->rows * down;
    return FF_OK;
}

/* GDAL notes a band's scale as <Item name="SCALE" sample="0" role="scale">0.01</Item>. */
static ff_status read_meaning(geotiff_reader *reader, ff_error *error)
{
    char *text = NULL;
    FF_TRY(copy_text_tag(reader->tiff, GEO_TAG_NODATA, &text, error));
    reader->has_nodata = text != NULL;
    if (text && !text_to_number(text, &reader->nodata))
        reader->nodata = NAN;
    free(text);
    text = NULL;
    FF_TRY(copy_text_tag(reader->tiff, GEO_TAG_METADATA, &text, error));
    reader->scale = raster_xml_number(text, "role=\"scale\"", 1);
    reader->offset = raster_xml_number(text, "role=\"offset\"", 0);
    free(text);
    return FF_OK;
}

static ff_status read_layout(geotiff_reader *reader, ff_error *error)
{
    TIFF *tiff = reader->tiff;
    const char *name = reader->raster->source;
    uint32_t columns = 0, rows = 0;
    uint16_t bands = 0, compression = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &columns);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &rows);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &bands);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &reader->bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &reader->format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    FF_TRY(raster_set_size(reader->raster, columns, rows, error));
    if (bands != 1)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s has %d bands, as a picture has; pick the one with gdal_translate -b", name, bands);
    bool is_whole = reader->format == SAMPLEFORMAT_UINT || reader->format == SAMPLEFORMAT_INT;
    bool is_wide = reader->bits == 32 || reader->bits == 64;
    bool is_narrow = reader->bits == 8 || reader->bits == 16;
    if (!(is_whole && (is_narrow || is_wide)) && !(reader->format == SAMPLEFORMAT_IEEEFP && is_wide))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: its type of pixel is not supported; convert it with gdal_translate -ot Float32",
                       name);
    if (!TIFFIsCODECConfigured(compression))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: libtiff here lacks its compression; convert it with gdal_translate", name);
    reader->block_columns = columns;
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &reader->block_columns);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &reader->block_rows);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &reader->block_rows);
        reader->block_rows = reader->block_rows < rows ? reader->block_rows : rows;
    }
    return FF_OK;
}

static double sample_at(const geotiff_reader *reader, size_t index)
{
    const void *block = reader->block;
    bool is_signed = reader->format == SAMPLEFORMAT_INT;
    if (reader->format == SAMPLEFORMAT_IEEEFP)
        return reader->bits == 32 ? ((const float *)block)[index] : ((const double *)block)[index];
    switch (reader->bits) {
    case 8:
        return is_signed ? (double)((const int8_t *)block)[index] : ((const uint8_t *)block)[index];
    case 16:
        return is_signed ? (double)((const int16_t *)block)[index] : ((const uint16_t *)block)[index];
    case 32:
        return is_signed ? (double)((const int32_t *)block)[index] : ((const uint32_t *)block)[index];
    default:
        return is_signed ? (double)((const int64_t *)block)[index] : (double)((const uint64_t *)block)[index];
    }
}

static ff_status read_block(geotiff_reader *reader, uint32_t left, uint32_t top, ff_error *error)
{
    TIFF *tiff = reader->tiff;
    ff_raster *raster = reader->raster;
    uint32_t index =
        TIFFIsTiled(tiff) ? TIFFComputeTile(tiff, left, top, 0, 0) : TIFFComputeStrip(tiff, top, 0);
    uint32_t rows = (uint32_t)fmin(reader->block_rows, raster->rows - top);
    uint32_t columns = (uint32_t)fmin(reader->block_columns, raster->columns - left);
    tmsize_t size = (tmsize_t)rows * reader->block_columns * (reader->bits / 8);
    tmsize_t room = (tmsize_t)reader->block_rows * reader->block_columns * (reader->bits / 8);
    int failed = 0;
    /* A sparse file has no bytes for a block of NODATA. */
    bool is_left_out = TIFFGetStrileByteCountWithErr(tiff, index, &failed) == 0 && !failed;
    if (!is_left_out && (TIFFIsTiled(tiff) ? TIFFReadEncodedTile(tiff, index, reader->block, room)
                                           : TIFFReadEncodedStrip(tiff, index, reader->block, size)) < size)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: row %u cannot be read: the file is truncated or damaged",
                       raster->source, top + 1);
    for (uint32_t row = 0; row < rows; row++) {
        size_t map_row = reader->is_south_up ? top + row : raster->rows - 1 - (top + row);
        double *values = raster->values + map_row * raster->columns + left;
        for (uint32_t column = 0; column < columns; column++) {
            double value =
                is_left_out ? NAN : sample_at(reader, (size_t)row * reader->block_columns + column);
            value = raster_value_or_nan(value, reader->has_nodata ? &reader->nodata : NULL) * reader->scale +
                    reader->offset;
            values[column] = fabs(value) < 1e30 ? value : NAN;
        }
    }
    return FF_OK;
}

static ff_status read_pixels(geotiff_reader *reader, size_t file_bytes, ff_error *error)
{
    ff_raster *raster = reader->raster;
    double block_bytes = (double)reader->block_columns * reader->block_rows * reader->bits / 8;
    double blocks = ceil((double)raster->columns / reader->block_columns) *
                    ceil((double)raster->rows / reader->block_rows);
    if (!(block_bytes > 0 &&
          blocks * block_bytes <= most_bytes_unquestioned + most_compression * (double)file_bytes))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: the file is too small for its %d x %d pixels: it is truncated or damaged",
                       raster->source, raster->columns, raster->rows);
    FF_TRY(FF_NEW(reader->block, block_bytes, error));
    FF_TRY(FF_NEW(raster->values, (size_t)raster->columns * raster->rows, error));
    for (int64_t top = 0; top < raster->rows; top += reader->block_rows)
        for (int64_t left = 0; left < raster->columns; left += reader->block_columns)
            FF_TRY(read_block(reader, (uint32_t)left, (uint32_t)top, error));
    return FF_OK;
}

/* Overviews and masks follow the image. */
static bool has_mask(TIFF *tiff)
{
    for (int image = 1; image < MOST_IMAGES && TIFFReadDirectory(tiff); image++) {
        uint32_t kind = 0;
        if (TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind) && kind & FILETYPE_MASK)
            return true;
    }
    return false;
}

static ff_status read_image(geotiff_reader *reader, size_t file_bytes, ff_error *error)
{
    FF_TRY(read_layout(reader, error));
    FF_TRY(read_crs(reader->tiff, &reader->raster->crs, error));
    FF_TRY(read_placing(reader, error));
    FF_TRY(read_meaning(reader, error));
    FF_TRY(read_pixels(reader, file_bytes, error));
    return has_mask(reader->tiff) ? raster_refuse_mask(reader->raster, error) : FF_OK;
}

ff_status geotiff_parse(const ff_text *bytes, ff_raster *raster, ff_error *error)
{
    geotiff_silence_library();
    memory_file file = {bytes, 0};
    geotiff_reader reader = {.raster = raster};
    reader.tiff = TIFFClientOpen(raster->source, "rm", &file, read_memory, read_memory, seek_memory,
                                 close_memory, size_of_memory, NULL, NULL);
    if (!reader.tiff)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: this TIFF is truncated or damaged", raster->source);
    ff_status status = read_image(&reader, bytes->size, error);
    free(reader.block);
    TIFFClose(reader.tiff);
    return status;
}
