/* Reading rasters. Each tile's window is read and cleaned first, so that no NODATA marker is blended into a
 * height. Only then are the tiles joined and warped. */
#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal_utils.h>
#include <math.h>
#include <string.h>

#include "app/gis/module.h"

enum { MARGIN = 4 }; /* pixels, for interpolation */

typedef struct {
    const char *path;
    GDALDatasetH dataset;
    GDALRasterBandH band, mask;
    OGRSpatialReferenceH of_prj;
    gis_text_grid text;
    gis_placing placing;
    double transform[6]; /* the file's, and then the window's */
    ff_raster window;
} tile;

/* A NetCDF file or a GeoPackage may hold several rasters, whose names end like FILE:NAME. */
static ff_status open_layer(const ff_map_request *request, tile *it, ff_error *error)
{
    char **layers = GDALGetMetadata(it->dataset, "SUBDATASETS"), known[512] = "";
    for (char **layer = layers; layer && *layer && layer[1]; layer += 2) {
        const char *name = strrchr(*layer, ':') ? strrchr(*layer, ':') + 1 : *layer;
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", *known ? ", " : "", name);
        if (request->layer && EQUAL(name, request->layer)) {
            GDALDatasetH whole = it->dataset;
            ff_status status =
                gis_open(request, it->path, strchr(*layer, '=') + 1, GDAL_OF_RASTER, &it->dataset, error);
            GDALClose(whole);
            return status;
        }
    }
    if (GDALGetRasterCount(it->dataset) > 0 && !(request->layer && *known))
        return FF_OK;
    return FF_FAIL(error, FF_BAD_INPUT, "%s: choose one of its rasters with `layer` (it has: %s)", it->path,
                   known);
}

static ff_status open_band(const ff_map_request *request, tile *it, ff_error *error)
{
    CPLErrorReset();
    it->dataset = request->kept ? *request->kept : NULL;
    if (!it->dataset) {
        FF_TRY(gis_open(request, it->path, it->path, GDAL_OF_RASTER, &it->dataset, error));
        FF_TRY(open_layer(request, it, error));
    }
    int bands = GDALGetRasterCount(it->dataset);
    GDALRasterBandH last = GDALGetRasterBand(it->dataset, bands);
    bool has_alpha = bands > 1 && GDALGetRasterColorInterpretation(last) == GCI_AlphaBand;
    bands -= has_alpha;
    if (request->band ? request->band > bands : bands > 1)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s has %d band%s; unless it is a picture, choose one with `band`", it->path, bands,
                       bands > 1 ? "s" : "");
    it->band = GDALGetRasterBand(it->dataset, request->band ? request->band : 1);
    /* GDAL itself takes no alpha of floats for a mask. */
    it->mask = has_alpha && GDALGetMaskFlags(it->band) == GMF_ALL_VALID ? last : GDALGetMaskBand(it->band);
    if (GDALGetGeoTransform(it->dataset, it->transform) != CE_None ||
        !GDALInvGeoTransform(it->transform, (double[6]){0}) ||
        !isfinite(it->transform[0] + it->transform[1] + it->transform[3] + it->transform[5]))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s does not say where its pixels lie; it needs a world file, or gdalwarp if it has "
                       "control points",
                       it->path);
    return FF_OK;
}

/* Of the image of a rectangle. */
static void find_bounds(double transform[6], const double from[2], const double to[2], double low[2],
                        double high[2])
{
    for (int corner = 0; corner < 4; corner++) {
        double at[2];
        GDALApplyGeoTransform(transform, (corner % 2 ? to : from)[0], (corner / 2 ? to : from)[1], at,
                              at + 1);
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = corner ? fmin(low[axis], at[axis]) : at[axis];
            high[axis] = corner ? fmax(high[axis], at[axis]) : at[axis];
        }
    }
}

/* CF needs no system beside such an axis, and GDAL then gives none. */
static bool has_longitudes(GDALDatasetH dataset)
{
    char **items = GDALGetMetadata(dataset, NULL);
    return CSLPartialFindString(items, "#units=degrees_east") >= 0 ||
           CSLPartialFindString(items, "#units=degree_east") >= 0;
}

/* An axis of longitudes. Or pixels of under 2 mm, or of so many ninths of an arc second, at a place on Earth
 * away from the origin. */
static bool is_like_degrees(const tile *it)
{
    double x = fabs(it->window.low[0]), y = fabs(it->window.low[1]), step = fabs(it->transform[5]),
           ninths = step * 3600 * 9;
    bool is_angle = step < 0.05 && fabs(ninths - rint(ninths)) < 1e-4 * ninths &&
                    fabs(step * 1e6 - rint(step * 1e6)) > 0.01;
    if (x <= 360 && y <= 90 + step && has_longitudes(it->dataset))
        return true;
    return x <= 360 && y <= 90 && (x > 1 || y > 1) && (step < 0.002 || is_angle);
}

/* GDAL drops the Zunits of ESRI's old .prj files. */
static void find_units(tile *it, OGRSpatialReferenceH system)
{
    ff_raster *out = &it->window;
    const char *unit = GDALGetRasterUnitType(it->band),
               *positive = GDALGetMetadataItem(it->band, "positive", NULL);
    char **prj = CSLLoad2(CPLResetExtension(it->path, "prj"), 64, 256,
                          (char *[]){"EMIT_ERROR_IF_CANNOT_OPEN_FILE=NO", NULL});
    for (char **line = prj; line && *line; line++)
        unit = STARTS_WITH_CI(*line, "Zunits") && strcasestr(*line, "FEET") ? "ft" : unit;
    CSLDestroy(prj);
    OGRAxisOrientation up = OAO_Up;
    if (system && OSRIsCompound(system))
        OSRGetAxis(system, NULL, 2, &up);
    if (*unit && !EQUAL(unit, "unknown"))
        snprintf(out->unit, sizeof out->unit, "%s", unit);
    else if (system && OSRIsCompound(system))
        snprintf(out->unit, sizeof out->unit, "%.16g m", OSRGetTargetLinearUnits(system, "VERT_CS", NULL));
    out->is_depth = up == OAO_Down || (positive && EQUAL(positive, "down"));
    out->is_in_feet = system && OSRIsProjected(system) && OSRGetLinearUnits(system, NULL) != 1;
    snprintf(out->system, sizeof out->system, "%s", system && OSRGetName(system) ? OSRGetName(system) : "");
}

static ff_status read_pixels(const ff_map_request *request, tile *it, const int first[2], ff_error *error)
{
    ff_raster *out = &it->window;
    bool is_upside_down = it->transform[5] < 0;
    const gis_pixels pixels = {it->path,  it->dataset,          it->band,       it->mask,
                               &it->text, {first[0], first[1]}, is_upside_down, out};
    FF_TRY(gis_fetch_pixels(&pixels, error));
    FF_TRY(gis_clean_pixels(request, &pixels, error));
    FF_TRY(gis_heed_sources(it->band, it->path, first, is_upside_down, out, error));
    FF_TRY(isnan(request->nodata) && !request->is_classes ? gis_refuse_lone_marker(&pixels, error) : FF_OK);
    double *t = it->transform;
    GDALApplyGeoTransform(t, first[0], first[1] + (is_upside_down ? out->rows : 0), out->corner,
                          out->corner + 1);
    double window[] = {out->corner[0], t[1], is_upside_down ? -t[2] : t[2], out->corner[1], t[4], fabs(t[5])};
    memcpy(t, window, sizeof window);
    out->step[0] = t[1], out->step[1] = t[5];
    return FF_OK;
}

/* Takes the pixels whose centres are inside, and `margin` more. There may be none. */
static ff_status read_window(const ff_map_request *request, tile *it, int margin, ff_error *error)
{
    const double size[] = {GDALGetRasterXSize(it->dataset), GDALGetRasterYSize(it->dataset)};
    double inverse[6], low[] = {0, 0}, high[] = {size[0], size[1]};
    if (GDALInvGeoTransform(it->transform, inverse) && isfinite(it->placing.low[0]))
        find_bounds(inverse, it->placing.low, it->placing.high, low, high);
    int first[2], count[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = (int)fmin(fmax(round(low[axis]) - margin, 0), size[axis]);
        count[axis] = (int)fmax(fmin(round(high[axis]) + margin, size[axis]) - first[axis], 0);
    }
    if ((double)count[0] * count[1] > FF_MAX_PIXELS)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: the %d x %d pixels that are wanted are over the limit of %d; take a smaller "
                       "part, or coarsen it with gdalwarp -tr",
                       it->path, count[0], count[1], FF_MAX_PIXELS);
    it->window.columns = count[1] ? count[0] : 0;
    it->window.rows = count[0] ? count[1] : 0;
    FF_TRY(FF_NEW(it->window.values, (size_t)count[0] * count[1], error));
    return read_pixels(request, it, first, error);
}

static bool is_straight(const tile *it)
{
    return !it->placing.own && it->transform[1] > 0 && it->transform[2] == 0 && it->transform[4] == 0;
}

static ff_status read_tile(const ff_map_request *request, tile *it, ff_error *error)
{
    FF_TRY(open_band(request, it, error));
    FF_TRY(request->only_crs ? FF_OK : gis_check_text_grid(it->dataset, it->path, &it->text, error));
    OGRSpatialReferenceH system = GDALGetSpatialRef(it->dataset);
    FF_TRY(system || request->crs->is_local ? FF_OK : gis_read_prj(it->path, &it->of_prj, error));
    system = system ? system : it->of_prj;
    find_bounds(it->transform, (double[]){0, 0},
                (double[]){GDALGetRasterXSize(it->dataset), GDALGetRasterYSize(it->dataset)}, it->window.low,
                it->window.high);
    find_units(it, system);
    FF_TRY(gis_place(request, it->path, system, is_like_degrees(it), it->window.low, it->window.high,
                     &it->placing, error));
    return request->only_crs
               ? FF_OK
               : read_window(request, it, request->has_margin || !is_straight(it) ? MARGIN : 0, error);
}

/* Tiles on one grid keep their pixels exactly. At a scale of 1, GDAL's bilinear filter keeps a plane. */
static ff_status warp(const ff_map_request *request, const tile *tiles, int count, GDALDatasetH *sources,
                      tile *whole, ff_error *error)
{
    OGRSpatialReferenceH decks = request->crs->wkt ? gis_system(request->crs->wkt) : NULL;
    double step[] = {INFINITY, INFINITY};
    bool all_straight = true, same_size = true;
    int used = 0;
    for (const tile *it = tiles; it < tiles + count; it++) {
        if (it->window.rows == 0)
            continue;
        sources[used++] =
            gis_wrap(&it->window, it->transform, NAN, it->placing.own ? it->placing.own : decks);
        all_straight &= is_straight(it);
        same_size &= used == 1 || fabs(it->window.step[0] / step[0] - 1) < 1e-6;
        step[0] = fmin(step[0], it->window.step[0]), step[1] = fmin(step[1], it->window.step[1]);
    }
    char **words = CSLTokenizeString(
        CPLSPrintf("-of MEM -et 0 -wo XSCALE=1 -wo YSCALE=1 -dstnodata nan -r %s",
                   (all_straight && same_size) || request->is_classes ? "near" : "bilinear"));
    if (decks)
        words = CSLAddString(CSLAddString(words, "-t_srs"), request->crs->wkt);
    for (int axis = 0; all_straight && axis < 2; axis++)
        words = CSLAppendPrintf(axis ? words : CSLAddString(words, "-tr"), "%.17g", step[axis]);
    GDALWarpAppOptions *options = GDALWarpAppOptionsNew(words, NULL);
    whole->dataset = used > 0 && options ? GDALWarp("", NULL, used, sources, options, NULL) : NULL;
    ff_status status = whole->dataset || used == 0
                           ? FF_OK
                           : gis_failure(whole->path, "cannot bring it into the deck's coordinates", error);
    GDALWarpAppOptionsFree(options);
    CSLDestroy(words);
    OSRDestroySpatialReference(decks);
    while (used > 0)
        GDALClose(sources[--used]);
    return status;
}

static ff_status join(const ff_map_request *request, const tile *tiles, int count, tile *whole,
                      ff_error *error)
{
    *whole = (tile){.path = tiles->path, .window = tiles->window};
    whole->window.values = NULL, whole->window.columns = whole->window.rows = 0;
    for (const tile *it = tiles; it < tiles + count; it++) {
        if (strcmp(it->window.unit, tiles->window.unit) != 0 ||
            it->window.is_depth != tiles->window.is_depth ||
            it->window.is_in_feet != tiles->window.is_in_feet)
            return FF_FAIL(error, FF_BAD_INPUT,
                           "%s and %s declare different units for their values; tiles must agree",
                           tiles->path, it->path);
        for (int axis = 0; axis < 2; axis++) {
            whole->window.low[axis] = fmin(whole->window.low[axis], it->window.low[axis]);
            whole->window.high[axis] = fmax(whole->window.high[axis], it->window.high[axis]);
        }
    }
    GDALDatasetH *sources;
    FF_TRY(FF_NEW(sources, count, error));
    ff_status status = warp(request, tiles, count, sources, whole, error);
    free((void *)sources);
    if (!whole->dataset)
        return status;
    whole->band = GDALGetRasterBand(whole->dataset, 1);
    whole->mask = GDALGetMaskBand(whole->band);
    whole->placing = (gis_placing){.low = {request->low[0], request->low[1]},
                                   .high = {request->high[0], request->high[1]}};
    GDALGetGeoTransform(whole->dataset, whole->transform);
    CPLErrorReset();
    status =
        read_window(&(ff_map_request){.nodata = INFINITY}, whole, request->has_margin ? MARGIN : 0, error);
    GDALClose(whole->dataset);
    return status;
}

ff_status gis_read_raster(const ff_map_request *request, ff_raster *raster, ff_error *error)
{
    int count = request->only_crs ? 1 : CSLCount((char **)request->paths);
    tile *tiles, whole = {0};
    FF_TRY(FF_NEW(tiles, count, error));
    ff_status status = FF_OK;
    for (int i = 0; i < count && status == FF_OK; i++) {
        tiles[i].path = request->paths[i];
        status = read_tile(request, &tiles[i], error);
        if (request->kept && tiles[i].dataset)
            GDALFlushCache(*request->kept = tiles[i].dataset); /* or GDAL would hold every band read */
        else
            GDALClose(tiles[i].dataset);
        OSRDestroySpatialReference(tiles[i].of_prj);
    }
    if (status == FF_OK && count == 1 && is_straight(tiles))
        whole.window = tiles->window, tiles->window.values = NULL;
    else if (status == FF_OK)
        status = join(request, tiles, count, &whole, error);
    *raster = whole.window;
    for (int i = 0; i < count; i++) {
        free(tiles[i].window.values);
        free(tiles[i].text.values_before);
        gis_placing_destroy(&tiles[i].placing);
    }
    free(tiles);
    return status;
}
