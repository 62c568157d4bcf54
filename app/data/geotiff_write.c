/* Writing a GeoTIFF of one band in double precision. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/data/geotiff.h"

static void declare_tags(TIFF *tiff)
{
    static const TIFFFieldInfo tags[] = {
        {GEO_TAG_SCALE, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ModelPixelScale"},
        {GEO_TAG_TIE_POINTS, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ModelTiepoint"},
        {GEO_TAG_KEYS, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "GeoKeyDirectory"},
        {GEO_TAG_NUMBERS, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "GeoDoubleParams"},
        {GEO_TAG_TEXT, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "GeoAsciiParams"},
        {GEO_TAG_NODATA, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "GDALNoDataValue"},
    };
    TIFFMergeFieldInfo(tiff, tags, FF_LENGTH(tags));
}

/* The code of the whole system, which is the last thing in it: AUTHORITY["EPSG","32632"]] or
 * ID["EPSG",32632]]. ESRI's files give none, but name the UTM zones of WGS 84 in a fixed way. 0 if it is not
 * known. */
static int64_t epsg_code(const char *wkt)
{
    static const char authority[] = "\"EPSG\",", utm[] = "PROJCS[\"WGS_1984_UTM_Zone_";
    const char *last = NULL, *end;
    int64_t code = 0;
    if (strncmp(wkt, utm, strlen(utm)) == 0 && (end = text_scan_integer(wkt + strlen(utm), &code)) &&
        code >= 1 && code <= 60)
        return code + (*end == 'S' ? 32700 : 32600);
    for (const char *found = wkt; (found = strstr(found, authority)); found++)
        last = found + strlen(authority);
    end = last ? text_scan_integer(last + strspn(last, " \""), &code) : NULL;
    int brackets = 0;
    for (; end && *end && strchr("\"] \n", *end); end++)
        brackets += *end == ']';
    return end && !*end && brackets == 2 && code > 0 && code < 32767 ? code : 0;
}

static bool write_crs(TIFF *tiff, const ff_crs *crs)
{
    if (crs->keys)
        return TIFFSetField(tiff, GEO_TAG_KEYS, (int)crs->key_count, crs->keys) &&
               (!crs->numbers || TIFFSetField(tiff, GEO_TAG_NUMBERS, (int)crs->number_count, crs->numbers)) &&
               (!crs->text || TIFFSetField(tiff, GEO_TAG_TEXT, crs->text));
    uint16_t code = crs->wkt ? (uint16_t)epsg_code(crs->wkt) : 0;
    const uint16_t keys[][4] = {{1, 1, 0, 3},
                                {GEO_KEY_MODEL, 0, 1, GEO_MODEL_PROJECTED},
                                {GEO_KEY_RASTER, 0, 1, GEO_PIXEL_IS_AREA},
                                {GEO_KEY_PROJECTED, 0, 1, code}};
    return !code || TIFFSetField(tiff, GEO_TAG_KEYS, 4 * FF_LENGTH(keys), keys);
}

static bool write_tags(TIFF *tiff, const ff_raster *raster, double nodata)
{
    const double scale[] = {raster->step[0], raster->step[1], 0};
    const double tie[] = {0, 0, 0, raster->corner[0], raster->corner[1] + raster->rows * raster->step[1], 0};
    char nodata_text[32];
    snprintf(nodata_text, sizeof nodata_text, "%g", nodata);
    declare_tags(tiff);
    return TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, raster->columns) &&
           TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, raster->rows) &&
           TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1) && TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 64) &&
           TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP) &&
           TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) &&
           TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) &&
           TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW) &&
           TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff, 0)) &&
           TIFFSetField(tiff, GEO_TAG_SCALE, FF_LENGTH(scale), scale) &&
           TIFFSetField(tiff, GEO_TAG_TIE_POINTS, FF_LENGTH(tie), tie) &&
           TIFFSetField(tiff, GEO_TAG_NODATA, nodata_text) && write_crs(tiff, &raster->crs);
}

static bool write_image(const char *path, const ff_raster *raster)
{
    bool is_big = (double)raster->columns * raster->rows * sizeof(double) > 2e9;
    TIFF *tiff = TIFFOpen(path, is_big ? "w8" : "w");
    if (!tiff)
        return false;
    double nodata = raster_spare_value(raster), *line = calloc(raster->columns, sizeof *line);
    bool is_whole = line && write_tags(tiff, raster, nodata);
    for (int32_t row = 0; row < raster->rows && is_whole; row++) {
        const double *values = raster->values + (size_t)(raster->rows - 1 - row) * raster->columns;
        for (int32_t column = 0; column < raster->columns; column++)
            line[column] = isfinite(values[column]) ? values[column] : nodata;
        is_whole = TIFFWriteScanline(tiff, line, row, 0) == 1;
    }
    is_whole = is_whole && TIFFFlush(tiff);
    TIFFClose(tiff);
    free(line);
    return is_whole;
}

ff_status raster_write_geotiff(const char *path, const ff_raster *raster, ff_error *error)
{
    geotiff_silence_library();
    return raster_replace_file(path, write_image, raster, error);
}
