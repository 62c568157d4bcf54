/* Coordinate systems: which one a deck is in, and how a map lies against it. */
#include <cpl_conv.h>
#include <math.h>
#include <string.h>

#include "app/gis/module.h"

static const double most_distortion = 0.01;

OGRSpatialReferenceH gis_system(const char *wkt)
{
    OGRSpatialReferenceH system = OSRNewSpatialReference(wkt);
    OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    return system;
}

static ff_status adopt(OGRSpatialReferenceH system, ff_crs *crs, ff_error *error)
{
    char *wkt = NULL;
    OSRDemoteTo2D(system, NULL);
    OSRExportToWktEx(system, &wkt, (const char *[]){"FORMAT=WKT2_2018", NULL});
    crs->wkt = wkt ? strdup(wkt) : NULL;
    CPLFree(wkt);
    snprintf(crs->name, sizeof crs->name, "%s",
             OSRGetName(system) ? OSRGetName(system) : "a system without a name");
    return crs->wkt ? FF_OK : FF_FAIL(error, FF_SYSTEM_FAILED, "cannot hold the coordinate system");
}

ff_status gis_parse_crs(const char *text, ff_crs *crs, ff_error *error)
{
    OGRSpatialReferenceH system = gis_system(NULL);
    ff_status status = OSRSetFromUserInput(system, text) == OGRERR_NONE && OSRIsProjected(system)
                           ? adopt(system, crs, error)
                           : FF_FAIL(error, FF_BAD_INPUT,
                                     "'%.100s' is no projected coordinate system; give one in metres, such "
                                     "as EPSG:32631, or `local`",
                                     text);
    OSRDestroySpatialReference(system);
    return status;
}

/* Measures a short step along each axis on the ellipsoid of WGS 84. */
static ff_status check_ground(OGRSpatialReferenceH system, double x, double y, ff_error *error)
{
    const double radius = 6378137, eccentricity_squared = 6.69437999e-3, degree = M_PI / 180;
    double step = OSRIsGeographic(system) ? 1e-5 : 1, east[] = {x, x + step, x}, north[] = {y, y, y + step},
           worst = 1;
    OGRSpatialReferenceH globe = gis_system(SRS_WKT_WGS84_LAT_LONG);
    OGRCoordinateTransformationH to_globe = OCTNewCoordinateTransformation(system, globe);
    bool is_placed =
        to_globe && OCTTransform(to_globe, 3, east, north, NULL) && isfinite(east[0] + east[1] + east[2]);
    OCTDestroyCoordinateTransformation(to_globe);
    OSRDestroySpatialReference(globe);
    if (!is_placed)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "(%.10g, %.10g) is no place on Earth in %s; if these are plain metres, give `mesh.crs: local`", x,
            y, OSRGetName(system));
    double w = sqrt(1 - eccentricity_squared * pow(sin(north[0] * degree), 2));
    for (int i = 1; i < 3; i++) {
        double metres = radius * degree / (w * step) *
                        hypot(remainder(east[i] - east[0], 360) * cos(north[0] * degree),
                              (north[i] - north[0]) * (1 - eccentricity_squared) / (w * w));
        worst = fabs(metres - 1) > fabs(worst - 1) ? metres : worst;
    }
    if (fabs(worst - 1) <= most_distortion)
        return FF_OK;
    char *unit;
    OSRGetLinearUnits(system, &unit);
    int zone = 1 + (int)fmod(floor((remainder(east[0], 360) + 180) / 6), 60);
    return FF_FAIL(error, FF_BAD_INPUT,
                   "one %s of %s is %.4g m on the ground there, and the solver needs metres; `mesh.crs: "
                   "EPSG:%d` brings every map "
                   "into that UTM zone, and the deck's coordinates are then in it",
                   OSRIsGeographic(system) ? "degree" : unit, OSRGetName(system), worst,
                   (north[0] < 0 ? 32700 : 32600) + zone);
}

ff_status gis_check_crs(const ff_crs *crs, double x, double y, ff_error *error)
{
    OGRSpatialReferenceH system = gis_system(crs->wkt);
    ff_status status = check_ground(system, x, y, error);
    OSRDestroySpatialReference(system);
    return status;
}

/* A large map is judged where the mesh lies on it. */
static ff_status take_as_decks(const ff_map_request *request, OGRSpatialReferenceH own, const double low[2],
                               const double high[2], ff_error *error)
{
    double middle[2];
    for (int axis = 0; axis < 2; axis++) {
        double from = fmax(low[axis], request->low[axis]), to = fmin(high[axis], request->high[axis]);
        middle[axis] = from <= to ? (from + to) / 2 : (low[axis] + high[axis]) / 2;
    }
    FF_TRY(check_ground(own, middle[0], middle[1], error));
    return adopt(own, request->crs, error);
}

static ff_status place(const ff_map_request *request, OGRSpatialReferenceH declared, bool is_like_degrees,
                       const double low[2], const double high[2], gis_placing *placing, ff_error *error)
{
    if (declared && OSRIsLocal(declared) && OSRGetLinearUnits(declared, NULL) != 1)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "it is in a local system that is not in metres; give it its true one with gdal_edit.py -a_srs");
    if (declared ? OSRIsLocal(declared) : !is_like_degrees)
        return FF_OK;
    placing->own = declared ? OSRClone(declared) : gis_system(SRS_WKT_WGS84_LAT_LONG);
    OSRDemoteTo2D(placing->own, NULL);
    OSRSetAxisMappingStrategy(placing->own, OAMS_TRADITIONAL_GIS_ORDER);
    ff_status status = request->crs->wkt ? FF_OK : take_as_decks(request, placing->own, low, high, error);
    if (status != FF_OK && !declared)
        return FF_FAIL(error, status,
                       "it names no coordinate system, but looks like degrees: %s. If it is in metres, give "
                       "`mesh.crs: local`",
                       error->message);
    FF_TRY(status);
    placing->decks = gis_system(request->crs->wkt);
    if (OSRIsSame(placing->own, placing->decks))
        return gis_placing_destroy(placing), FF_OK;
    OGRCoordinateTransformationH back = OCTNewCoordinateTransformation(placing->decks, placing->own);
    bool is_placed = back && (isinf(request->low[0]) ||
                              OCTTransformBounds(back, request->low[0], request->low[1], request->high[0],
                                                 request->high[1], placing->low, placing->low + 1,
                                                 placing->high, placing->high + 1, 21));
    OCTDestroyCoordinateTransformation(back);
    return is_placed ? FF_OK
                     : FF_FAIL(error, FF_BAD_INPUT, "the mesh, in %s, has no place in its system, %s",
                               request->crs->name, OSRGetName(placing->own));
}

ff_status gis_place(const ff_map_request *request, const char *path, OGRSpatialReferenceH declared,
                    bool is_like_degrees, const double low[2], const double high[2], gis_placing *placing,
                    ff_error *error)
{
    *placing = (gis_placing){.low = {request->low[0], request->low[1]},
                             .high = {request->high[0], request->high[1]}};
    ff_status status =
        request->crs->is_local ? FF_OK : place(request, declared, is_like_degrees, low, high, placing, error);
    CPLErrorReset();
    return status == FF_OK ? FF_OK : (ff_error_prefix(error, "%s: ", path), status);
}

void gis_placing_destroy(gis_placing *placing)
{
    OSRDestroySpatialReference(placing->own);
    OSRDestroySpatialReference(placing->decks);
    placing->own = placing->decks = NULL;
}

ff_status gis_find_latitude(const ff_crs *crs, double x, double y, double *degrees, ff_error *error)
{
    OGRSpatialReferenceH system = gis_system(crs->wkt), globe = gis_system(SRS_WKT_WGS84_LAT_LONG);
    OGRCoordinateTransformationH onto = OCTNewCoordinateTransformation(system, globe);
    bool is_found = onto && OCTTransform(onto, 1, &x, &y, NULL);
    *degrees = y;
    OCTDestroyCoordinateTransformation(onto);
    OSRDestroySpatialReference(globe);
    OSRDestroySpatialReference(system);
    return is_found ? FF_OK
                    : FF_FAIL(error, FF_BAD_INPUT, "%s does not place the mesh on the globe", crs->name);
}
