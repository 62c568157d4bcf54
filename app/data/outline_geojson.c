/* The polygons of a GeoJSON file (RFC 7946). */
#include <jansson.h>
#include <string.h>

#include "app/data/outline.h"

static ff_status read_ring(const json_t *ring, ff_outline *outline, ff_error *error)
{
    if (!json_is_array(ring))
        return FF_FAIL(error, FF_BAD_INPUT, "a ring must be a list of points");
    for (size_t i = 0; i < json_array_size(ring); i++) {
        const json_t *point = json_array_get(ring, i), *x = json_array_get(point, 0),
                     *y = json_array_get(point, 1);
        if (!json_is_number(x) || !json_is_number(y))
            return FF_FAIL(error, FF_BAD_INPUT, "point %zu of a ring is not [x, y]", i + 1);
        FF_TRY(outline_add_point(outline, json_number_value(x), json_number_value(y), error));
    }
    return outline_end_ring(outline, error);
}

static ff_status read_polygon(const json_t *rings, ff_outline *outline, ff_error *error)
{
    if (!json_is_array(rings))
        return FF_FAIL(error, FF_BAD_INPUT, "a polygon's coordinates must be a list of rings");
    for (size_t i = 0; i < json_array_size(rings); i++)
        FF_TRY(read_ring(json_array_get(rings, i), outline, error));
    return outline_end_polygon(outline, error);
}

typedef ff_status item_reader(const json_t *item, ff_outline *outline, ff_error *error);

static ff_status read_list(const json_t *object, const char *key, item_reader *read, ff_outline *outline,
                           ff_error *error)
{
    const json_t *list = json_object_get(object, key);
    if (!json_is_array(list))
        return FF_FAIL(error, FF_BAD_INPUT, "the list \"%s\" is missing", key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        ff_status status = read(json_array_get(list, i), outline, error);
        if (status != FF_OK) {
            ff_error_prefix(error, "%s[%zu]: ", key, i);
            return status;
        }
    }
    return FF_OK;
}

/* Jansson limits the depth of nesting, and so of this recursion. */
static ff_status read_object(const json_t *object, ff_outline *outline, ff_error *error)
{
    const char *type = json_string_value(json_object_get(object, "type"));
    if (json_is_null(object))
        return FF_OK;
    if (!type)
        return FF_FAIL(error, FF_BAD_INPUT, "this is not GeoJSON: an object has no \"type\"");
    if (strcmp(type, "FeatureCollection") == 0)
        return read_list(object, "features", read_object, outline, error);
    if (strcmp(type, "GeometryCollection") == 0)
        return read_list(object, "geometries", read_object, outline, error);
    if (strcmp(type, "Feature") == 0)
        return read_object(json_object_get(object, "geometry"), outline, error);
    if (strcmp(type, "MultiPolygon") == 0)
        return read_list(object, "coordinates", read_polygon, outline, error);
    if (strcmp(type, "Polygon") == 0)
        return read_polygon(json_object_get(object, "coordinates"), outline, error);
    return FF_FAIL(error, FF_BAD_INPUT,
                   "a %.40s encloses no region; keep only Polygon and MultiPolygon features", type);
}

ff_status outline_from_geojson(const char *name, const ff_text *text, ff_outline *outline, ff_error *error)
{
    json_error_t fault;
    json_t *root =
        json_loadb(text->bytes, text->size, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &fault);
    if (!root)
        return FF_FAIL(error, FF_BAD_INPUT, "%s:%d:%d: this is not valid JSON: %s", name, fault.line,
                       fault.column, fault.text);
    ff_status status = read_object(root, outline, error);
    if (status != FF_OK)
        ff_error_prefix(error, "%s: ", name);
    json_decref(root);
    return status;
}
