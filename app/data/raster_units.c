/* Refusing a map that is not in metres. */
#include <math.h>
#include <string.h>

#include "app/data/geotiff.h"
#include "app/data/sheet.h"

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

static bool keys_say_degrees(const ff_crs *crs)
{
    const uint16_t *model = geotiff_find_key(crs, GEO_KEY_MODEL);
    if (model)
        return *model == GEO_MODEL_GEOGRAPHIC;
    return geotiff_find_key(crs, GEO_KEY_GEOGRAPHIC) && !geotiff_find_key(crs, GEO_KEY_PROJECTED);
}

/* What shows that the map is in degrees, or NULL. */
static const char *sign_of_degrees(const ff_raster *raster)
{
    if (raster->crs.keys)
        return keys_say_degrees(&raster->crs) ? "say its GeoTIFF keys" : NULL;
    if (raster->crs.wkt)
        return names_degrees(raster->crs.wkt) ? "says its .prj file" : NULL;
    return looks_like_degrees(raster)
               ? "going by its pixels' size; if not, add a .prj file that says LOCAL_CS"
               : NULL;
}

static ff_status refuse_degrees(const ff_raster *raster, const char *sign, ff_error *error)
{
    double longitude = raster->corner[0] + raster->step[0] * raster->columns / 2;
    double zone = fmod(floor((fmin(fmax(longitude, -180), 360) + 180) / 6), 60) + 1;
    return FF_FAIL(error, FF_BAD_INPUT,
                   "%s: the map is in degrees (%s), but the solver needs metres. Project it first, for "
                   "example to its UTM zone: gdalwarp -t_srs EPSG:%.0f -r bilinear IN OUT.tif",
                   raster->source, sign, (raster->corner[1] < 0 ? 32700 : 32600) + zone);
}

static bool key_says_feet(const ff_crs *crs, uint16_t key)
{
    const uint16_t *unit = geotiff_find_key(crs, key);
    return unit && (*unit == GEO_UNIT_FOOT || *unit == GEO_UNIT_US_FOOT);
}

/* As in UNIT["Foot_US", ...] or "NAVD88 height (ftUS)". */
static bool is_in_feet(const ff_crs *crs)
{
    const char *name = crs->keys ? crs->text : crs->wkt;
    return key_says_feet(crs, GEO_KEY_LENGTH_UNIT) || key_says_feet(crs, GEO_KEY_HEIGHT_UNIT) ||
           (name &&
            sheet_has_word((sheet_field){name, (int)strnlen(name, INT32_MAX)}, " foot feet ft ftus "));
}

ff_status raster_check_units(const ff_raster *raster, ff_error *error)
{
    const char *sign = sign_of_degrees(raster);
    if (sign)
        return refuse_degrees(raster, sign, error);
    if (is_in_feet(&raster->crs))
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s: the map's coordinate system is in feet, but the solver needs metres. Project it to a "
            "system in metres with gdalwarp -t_srs, and convert heights in feet with gdal_translate "
            "-ot Float32 -scale 0 1 0 0.3048",
            raster->source);
    return FF_OK;
}
