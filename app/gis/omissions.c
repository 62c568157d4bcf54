/* What GDAL passes over in silence when it reads a raster. */
#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <math.h>
#include <string.h>

#include "app/gis/module.h"

ff_status gis_read_prj(const char *path, OGRSpatialReferenceH *system, ff_error *error)
{
    char unpacked[4200], prj[sizeof unpacked + 4];
    snprintf(unpacked, sizeof unpacked, "%.*s",
             (int)strlen(path) - (EQUAL(CPLGetExtension(path), "gz") ? 3 : 0), path);
    snprintf(prj, sizeof prj, "%s", CPLResetExtension(unpacked, "prj"));
    GByte *bytes = NULL;
    *system = NULL;
    if (!VSIIngestFile(NULL, prj, &bytes, NULL, 1 << 20))
        return CPLErrorReset(), FF_OK;
    char *text = (char *)bytes + strspn((char *)bytes, "\xef\xbb\xbf \t\r\n"),
         **lines = CSLTokenizeString2(text, "\r\n", 0);
    *system = *text ? gis_system(NULL) : NULL;
    bool is_read = !*text || OSRImportFromWkt(*system, &text) == OGRERR_NONE ||
                   OSRImportFromESRI(*system, lines) == OGRERR_NONE;
    CSLDestroy(lines);
    CPLFree(bytes);
    CPLErrorReset();
    return is_read ? FF_OK
                   : FF_FAIL(error, FF_BAD_INPUT,
                             "%s: GDAL finds no coordinate system in it; correct it, or move it away", prj);
}

/* A VRT that declares a unit has the last word. */
static ff_status take_unit(const char *path, const CPLXMLNode *source, bool is_first, ff_raster *window,
                           ff_error *error)
{
    const char *name = CPLGetXMLValue(source, "SourceFilename", "");
    bool is_relative = CPLTestBool(CPLGetXMLValue(source, "SourceFilename.relativeToVRT", "0"));
    GDALDatasetH dataset =
        GDALOpen(is_relative ? CPLProjectRelativeFilename(CPLGetPath(path), name) : name, GA_ReadOnly);
    GDALRasterBandH band =
        dataset ? GDALGetRasterBand(dataset, (int)CPLAtof(CPLGetXMLValue(source, "SourceBand", "1"))) : NULL;
    const char *unit =
        band && !EQUAL(GDALGetRasterUnitType(band), "unknown") ? GDALGetRasterUnitType(band) : "";
    bool agrees = is_first || EQUAL(unit, window->unit);
    snprintf(window->unit, sizeof window->unit, "%s", unit);
    GDALClose(dataset);
    return agrees
               ? FF_OK
               : FF_FAIL(
                     error, FF_BAD_INPUT,
                     "%s: %s declares another unit for its values than the tiles before it; tiles must agree",
                     path, name);
}

/* Returns whether the source reaches into the window. */
static bool cover(const CPLXMLNode *source, const int first[2], const ff_raster *window, uint8_t *is_covered)
{
    static const char *const keys[][2] = {{"DstRect.xOff", "DstRect.xSize"},
                                          {"DstRect.yOff", "DstRect.ySize"}};
    int32_t from[2], to[2], size[] = {window->columns, window->rows};
    for (int axis = 0; axis < 2; axis++) {
        double start = CPLAtof(CPLGetXMLValue(source, keys[axis][0], "0")) - first[axis];
        from[axis] = (int32_t)fmin(fmax(round(start), 0), size[axis]);
        to[axis] = (int32_t)fmin(
            fmax(round(start + CPLAtof(CPLGetXMLValue(source, keys[axis][1], "1e10"))), from[axis]),
            size[axis]);
    }
    for (int32_t row = from[1]; row < to[1]; row++)
        memset(is_covered + (size_t)row * size[0] + from[0], 1, (size_t)(to[0] - from[0]));
    return to[0] > from[0] && to[1] > from[1];
}

ff_status gis_heed_sources(GDALRasterBandH band, const char *path, const int first[2], bool is_upside_down,
                           ff_raster *window, ff_error *error)
{
    char **sources = GDALGetMetadata(band, "vrt_sources");
    if (!sources)
        return FF_OK;
    uint8_t *is_covered;
    FF_TRY(FF_NEW(is_covered, (size_t)window->columns * window->rows, error));
    ff_status status = FF_OK;
    bool has_unit = *window->unit, is_first = true;
    for (char **text = sources; *text && status == FF_OK; text++) {
        CPLXMLNode *source = CPLParseXMLString(strchr(*text, '=') + 1);
        bool is_scaled = CPLGetXMLNode(source, "ScaleRatio");
        if (source && cover(source, first, window, is_covered) && !has_unit && !is_scaled)
            status = take_unit(path, source, is_first, window, error), is_first = false;
        CPLDestroyXMLNode(source);
    }
    for (int32_t row = 0; row < window->rows; row++)
        for (int32_t column = 0; column < window->columns; column++)
            if (!is_covered[(size_t)row * window->columns + column])
                window->values[(size_t)(is_upside_down ? window->rows - 1 - row : row) * window->columns +
                               column] = NAN;
    free(is_covered);
    CPLErrorReset();
    return status;
}
