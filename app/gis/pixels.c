/* Fetching a window's pixels, and telling gaps from values. */
#include <cpl_conv.h>
#include <math.h>
#include <omp.h>

#include "app/gis/module.h"

enum { PIXELS_WORTH_THREADS = 500000, MASK_RUN = 1 << 14, STRIP_PIXELS = 1 << 16 };

static bool is_large(const ff_raster *window)
{
    return (int64_t)window->columns * window->rows > PIXELS_WORTH_THREADS;
}

bool gis_read_run(GDALRasterBandH band, GDALRasterBandH mask, int column, int row, int count, double *values)
{
    if (GDALRasterIO(band, GF_Read, column, row, count, 1, values, count, 1, GDT_Float64, 0, 0) != CE_None)
        return false;
    for (int done = 0; done < count; done += MASK_RUN) {
        uint8_t is_valid[MASK_RUN];
        int run = count - done < MASK_RUN ? count - done : MASK_RUN;
        if (GDALRasterIO(mask, GF_Read, column + done, row, run, 1, is_valid, run, 1, GDT_Byte, 0, 0) !=
            CE_None)
            return false;
        for (int i = 0; i < run; i++)
            values[done + i] = is_valid[i] ? values[done + i] : NAN;
    }
    return CPLGetLastErrorType() < CE_Failure; /* as it is not for a VRT's missing source */
}

static bool read_rows(const gis_pixels *pixels, GDALRasterBandH band, GDALRasterBandH mask, int32_t from,
                      int32_t to)
{
    bool is_read = true;
    for (int32_t row = from; row < to && is_read; row++)
        is_read = gis_read_run(band, mask, pixels->first[0], pixels->first[1] + row, pixels->window->columns,
                               gis_window_row(pixels, row));
    return is_read;
}

/* A strip is whole rows of the file's blocks, so none is unpacked twice. A handle serves one thread. */
static bool read_tiff_strips(const gis_pixels *pixels)
{
    int width, height, failures = 0, rows = pixels->window->rows, number = GDALGetBandNumber(pixels->band);
    GDALGetBlockSize(pixels->band, &width, &height);
    int64_t strip = (int64_t)height * (1 + STRIP_PIXELS / ((int64_t)height * pixels->window->columns));
    if (strip >= rows || pixels->mask != GDALGetMaskBand(pixels->band))
        return false;
#pragma omp parallel reduction(+ : failures)
    {
        GDALDatasetH own = NULL;
#pragma omp for schedule(dynamic)
        for (int64_t from = -(pixels->first[1] % strip); from < rows; from += strip) {
            own = own ? own : GDALOpen(GDALGetDescription(pixels->dataset), GA_ReadOnly);
            GDALRasterBandH band = own ? GDALGetRasterBand(own, number) : NULL;
            failures += !band || !read_rows(pixels, band, GDALGetMaskBand(band), from > 0 ? (int32_t)from : 0,
                                            from + strip < rows ? (int32_t)(from + strip) : rows);
            if (band)
                GDALFlushRasterCache(band);
        }
        GDALClose(own);
    }
    return failures == 0;
}

/* Whatever fails here is done again in one go, which gives the message. */
static bool read_on_threads(const gis_pixels *pixels)
{
    if (CPLGetLastErrorType() >= CE_Failure || omp_get_max_threads() == 1)
        return false;
    bool is_tiff = EQUAL(GDALGetDriverShortName(GDALGetDatasetDriver(pixels->dataset)), "GTiff");
    bool is_read = pixels->text->piece_count > 0
                       ? gis_read_text_pieces(pixels)
                       : is_tiff && is_large(pixels->window) && read_tiff_strips(pixels);
    CPLErrorReset();
    return is_read;
}

ff_status gis_fetch_pixels(const gis_pixels *pixels, ff_error *error)
{
    if (read_on_threads(pixels) || read_rows(pixels, pixels->band, pixels->mask, 0, pixels->window->rows))
        return FF_OK;
    return gis_failure(pixels->path, "cannot read its pixels", error);
}

typedef struct {
    int has_nodata, band;
    double nodata, scale, offset;
} band_facts;

static band_facts facts_of(GDALRasterBandH band)
{
    band_facts facts = {.band = GDALGetBandNumber(band),
                        .scale = GDALGetRasterScale(band, NULL),
                        .offset = GDALGetRasterOffset(band, NULL)};
    facts.nodata = GDALGetRasterNoDataValue(band, &facts.has_nodata);
    return facts;
}

/* The usual markers count where none is declared. Beside another, they may be a gap or a true value. */
static ff_status clean_row(const ff_map_request *request, const gis_pixels *pixels, band_facts file,
                           int32_t row, ff_error *error)
{
    double *values = gis_window_row(pixels, row);
    for (int32_t i = 0; i < pixels->window->columns; i++) {
        bool is_gap = !(fabs(values[i]) < 1e30) || (float)values[i] == (float)request->nodata;
        bool is_marker = values[i] == -9999 || values[i] == -32767 || values[i] == -32768;
        if (is_marker && !is_gap && file.has_nodata && isnan(request->nodata) && file.scale == 1)
            return FF_FAIL(error, FF_BAD_INPUT,
                           "%s declares the NODATA value %g, but has pixels of %g too; if those are gaps, "
                           "give `nodata: %g`",
                           pixels->path, file.nodata, values[i], values[i]);
        values[i] =
            is_gap || (is_marker && (!file.has_nodata || values[i] == -9999) && isnan(request->nodata))
                ? NAN
                : values[i] * file.scale + file.offset;
        if (request->least < 0 && values[i] < request->least)
            return FF_FAIL(error, FF_BAD_INPUT,
                           "%s has the negative value %g in band %d; if that marks gaps, give `nodata: %g`",
                           pixels->path, values[i], file.band, (values[i] - file.offset) / file.scale);
    }
    return FF_OK;
}

ff_status gis_clean_pixels(const ff_map_request *request, const gis_pixels *pixels, ff_error *error)
{
    band_facts file = facts_of(pixels->band);
    int32_t faulty = INT32_MAX;
#pragma omp parallel for if (is_large(pixels->window))
    for (int32_t row = 0; row < pixels->window->rows; row++) {
        ff_error own;
        if (clean_row(request, pixels, file, row, &own) == FF_OK)
            continue;
#pragma omp critical
        if (row < faulty)
            faulty = row, *error = own;
    }
    return faulty == INT32_MAX ? FF_OK : FF_BAD_INPUT;
}

ff_status gis_refuse_lone_marker(const gis_pixels *pixels, ff_error *error)
{
    static const double markers[] = {-1e6, -999999, -99999, -9998, -999.9, -999, 9999, 32767, 65535, 99999};
    const ff_raster *window = pixels->window;
    band_facts file = facts_of(pixels->band);
    double least = INFINITY, most = -INFINITY;
    unsigned found = 0; /* a bit for each marker */
#pragma omp parallel for reduction(min                                                                       \
                                   : least) reduction(max                                                    \
                                                      : most) reduction(|                                    \
                                                                        : found) if (is_large(window))
    for (size_t i = 0; i < (size_t)window->columns * window->rows; i++) {
        double value = (window->values[i] - file.offset) / file.scale;
        int k = value >= least && value <= most ? FF_LENGTH(markers) : 0;
        while (k < FF_LENGTH(markers) && (float)value != (float)markers[k])
            k++;
        if (k < FF_LENGTH(markers))
            found |= 1U << k;
        else
            least = value < least ? value : least, most = value > most ? value : most;
    }
    for (int k = 0; k < FF_LENGTH(markers) && least <= most; k++)
        if (found >> k & 1 && (markers[k] < 0 ? least > markers[k] / 2 : most < markers[k] / 2))
            return FF_FAIL(error, FF_BAD_INPUT,
                           "%s has pixels of %.7g, far from all the others; give `nodata: %.7g` if they are "
                           "gaps, or `nodata: -9999` if they are not",
                           pixels->path, markers[k], markers[k]);
    return FF_OK;
}
