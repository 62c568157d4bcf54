/* Values from rasters. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "app/case/layers.h"
#include "app/data/table.h"

enum { FF_MAX_CLASSES = 5000 };

typedef struct {
    ff_raster raster;
    const char *path;
    ff_series classes; /* which stand in the place of its times */
} layer;

static void release_layer(void *it)
{
    free(((layer *)it)->raster.values);
    table_destroy(&((layer *)it)->classes);
}

/* -1 for a class that has no value. Published tables give -999 for theirs of no data. */
static int32_t find_class(const ff_series *classes, double class)
{
    for (int32_t i = 0; i < classes->count; i++)
        if (classes->times[i] == class)
            return classes->values[i] > -999 ? i : -1;
    return -1;
}

ff_status raster_refuse_point(const ff_value *value, const ff_raster *raster, const char *path,
                              const double at[3], ff_error *error)
{
    double class = raster_sample(raster, at[0], at[1], true);
    ff_place_text place = place_text(at, 2);
    if (!isnan(class))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: %s has the class %g at %s, and `classes` gives that no value", value->origin,
                       path, class, place.text);
    if (at[0] >= raster->corner[0] && at[0] <= raster->corner[0] + raster->columns * raster->step[0] &&
        at[1] >= raster->corner[1] && at[1] <= raster->corner[1] + raster->rows * raster->step[1] &&
        raster->rows > 0)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: %s has only NODATA at %s; fill the gap, or keep the mesh out of it",
                       value->origin, path, place.text);
    return FF_FAIL(error, FF_BAD_INPUT,
                   "%s: %s is outside %s, which covers x from %.10g to %.10g and y from %.10g to %.10g%s%s",
                   value->origin, place.text, path, raster->low[0], raster->high[0], raster->low[1],
                   raster->high[1], *raster->system ? " in " : "", raster->system);
}

static ff_status evaluate_raster(const ff_value *value, const ff_points *points, double time, double *out,
                                 ff_error *error)
{
    (void)time;
    const layer *it = value->context;
    bool has_gap = false;
#pragma omp parallel for reduction(|| : has_gap) if (points->count > FF_POINTS_WORTH_THREADS)
    for (int32_t i = 0; i < points->count; i++) {
        out[i] = points->are_pixels && raster_has_gap(&it->raster, points->at[i][0], points->at[i][1])
                     ? NAN
                     : raster_sample(&it->raster, points->at[i][0], points->at[i][1], it->classes.count > 0);
        int32_t row = find_class(&it->classes, out[i]);
        out[i] = it->classes.count == 0 ? out[i] : row < 0 ? NAN : it->classes.values[row];
        has_gap = has_gap || isnan(out[i]);
    }
    for (int32_t i = 0; has_gap && i < points->count && !points->are_pixels; i++)
        if (isnan(out[i]))
            return raster_refuse_point(value, &it->raster, it->path, points->at[i], error);
    return FF_OK;
}

static ff_status read_classes(const ff_section *section, ff_case *loaded, ff_node *node, ff_series *classes,
                              ff_error *error)
{
    if (node->kind == FF_NODE_TEXT) {
        const char *path, *column = NULL;
        FF_TRY(section_text(section, "column", &column, error));
        FF_TRY(deck_path(section->deck, node, &path, error));
        NODE_TRY(node, classes_read(path, column, value_quantity(node)->name, classes, error), error);
        node_add_to_checksum(node_add_to_checksum(node, classes->times, classes->count), classes->values,
                             classes->count);
        FF_TRY(case_describe_input(loaded, node, error, "%s: %s for the %d classes of %s", path,
                                   classes->columns[1], classes->count, classes->columns[0]));
    } else if (node->kind != FF_NODE_MAP || node->count == 0) {
        return deck_expected(node, "a file, or {class: value, ...}", error);
    } else {
        FF_TRY(FF_NEW(classes->times, node->count, error));
        FF_TRY(FF_NEW(classes->values, node->count, error));
    }
    for (const ff_node *entry = node->first; entry; entry = entry->next, classes->count++) {
        if (!text_to_number(entry->key, &classes->times[classes->count]))
            return KEY_FAIL(entry, error, "a class is a number, as in {41: 0.1}");
        FF_TRY(deck_number(section->deck, entry, &classes->values[classes->count], error));
    }
    if (classes->count > FF_MAX_CLASSES)
        return NODE_FAIL(node, error, "there are more than %d classes", FF_MAX_CLASSES);
    for (int32_t i = 0; i < classes->count; i++) {
        int32_t first = find_class(classes, classes->times[i]);
        if (first >= 0 && classes->values[first] != classes->values[i])
            return NODE_FAIL(node, error, "the class %g has two values", classes->times[i]);
    }
    return FF_OK;
}

/* Only a length can take its unit from a coordinate system, so any other value leaves one of metres unheeded.
 */
static ff_status convert(const ff_section *section, layer *it, ff_conversion *conversion, ff_error *error)
{
    ff_raster *raster = &it->raster;
    const char *wanted = value_quantity(section->node)->unit, *unit = NULL;
    bool is_length = wanted && strcmp(wanted, "m") == 0;
    FF_TRY(section_text(section, "unit", &unit, error));
    if (!unit && !*raster->unit && raster->is_in_feet && is_length && it->classes.count == 0)
        return NODE_FAIL(section->node, error,
                         "%s is not in metres in plan, and does not say what its heights are in; give `unit: "
                         "ft`, `ftUS` or `m`",
                         it->path);
    if (!unit && wanted && *raster->unit && it->classes.count == 0 &&
        (is_length || !sheet_is_word(raster->unit, " metre foot ")))
        unit = raster->unit;
    NODE_TRY(section->node,
             section_find(section, "unit") ? unit_convert(unit, wanted, conversion, error) : FF_OK, error);
    if (unit_convert(unit, wanted, conversion, error) != FF_OK || conversion->is_depth)
        return NODE_FAIL(
            section->node, error,
            "the values of %s are in '%.60s', which does not convert to %s; say what they are in with `unit`",
            it->path, unit, wanted);
    conversion->scale *=
        raster->is_depth && is_length && strcmp(value_quantity(section->node)->name, "depth") != 0 ? -1 : 1;
    double *values = it->classes.count ? it->classes.values : raster->values;
    int64_t count = it->classes.count ? it->classes.count : (int64_t)raster->columns * raster->rows;
#pragma omp parallel for if (count > FF_POINTS_WORTH_THREADS)
    for (int64_t i = 0; i < count; i++)
        values[i] = values[i] * conversion->scale + conversion->shift;
    return FF_OK;
}

/* gdalwarp fills the corners with 0 if it is told no NODATA value, which would make a moat around the ground.
 * Unlike a coast, that ground does not come down to the zeros; unlike a block's, it is not level. */
static bool has_collar(const ff_raster *raster)
{
    int64_t count = (int64_t)raster->columns * raster->rows, zeros = 0;
    const double *z = raster->values;
    if (count == 0 || z[0] != 0 || z[raster->columns - 1] != 0 || z[count - raster->columns] != 0 ||
        z[count - 1] != 0)
        return false;
    double least = INFINITY, most = 0;
    for (int64_t i = 0, runs = 0; i < count; i++) {
        runs = (i % raster->columns ? runs : 0) + (z[i] != 0 && (i % raster->columns == 0 || z[i - 1] == 0));
        if (runs > 1)
            return false;
        zeros += z[i] == 0;
        least = z[i] != 0 ? fmin(least, z[i]) : least, most = fmax(most, z[i]);
    }
    return least > 2 && (most > least || least > 50) && 4 * zeros < 3 * count;
}

/* As node_add_to_checksum, on all threads. */
static void add_pixels_to_checksum(ff_node *node, const double *values, int64_t count)
{
    enum { PARTS = 64 };
    uint32_t sums[PARTS];
#pragma omp parallel for if (count > FF_POINTS_WORTH_THREADS)
    for (int i = 0; i < PARTS; i++)
        sums[i] = node_add_to_checksum(&(ff_node){0}, values + count * i / PARTS,
                                       count * (i + 1) / PARTS - count * i / PARTS)
                      ->checksum;
    for (int i = 0; i < PARTS; i++)
        node->checksum = (uint32_t)crc32_combine(
            node->checksum, sums[i], (count * (i + 1) / PARTS - count * i / PARTS) * (z_off_t)sizeof(float));
}

static ff_status describe(ff_case *loaded, ff_node *node, const layer *it, const ff_conversion *conversion,
                          ff_error *error)
{
    const ff_raster *raster = &it->raster;
    double least = INFINITY, most = -INFINITY;
    int64_t count = (int64_t)raster->columns * raster->rows;
#pragma omp parallel for reduction(min : least) reduction(max : most) if (count > FF_POINTS_WORTH_THREADS)
    for (int64_t i = 0; i < count; i++)
        least = raster->values[i] < least ? raster->values[i] : least,
        most = raster->values[i] > most ? raster->values[i] : most;
    add_pixels_to_checksum(node, raster->values, count);
    node_add_to_checksum(node, raster->corner, 2);
    return case_describe_input(
        loaded, node, error, "%s, in %s: %d x %d pixels of %.4g m are read, from %.7g to %.7g%s%s", it->path,
        *raster->system ? raster->system : "no stated system", raster->columns, raster->rows, raster->step[0],
        least, most, *conversion->name ? " once converted from " : "", conversion->name);
}

ff_status value_read_raster(const ff_section *section, const char *key, ff_case *loaded,
                            const ff_value **value, ff_error *error)
{
    ff_node *node = section_find(section, key), *classes = section_find(section, "classes");
    ff_map_request request;
    ff_conversion conversion;
    double offset[2] = {0};
    int64_t band = 0;
    layer *it;
    FF_TRY(ARENA_OWN(case_arena(loaded), it, release_layer, error));
    FF_TRY(layer_request(section, key, loaded, &request, offset, error));
    FF_TRY(section_integer(section, "band", &band, error));
    FF_TRY(section_number(section, "nodata", &request.nodata, error));
    FF_TRY(classes ? read_classes(section, loaded, classes, &it->classes, error) : FF_OK);
    FF_TRY(arena_print(case_arena(loaded), &it->path, error, "%s%s", request.paths[0],
                       request.paths[1] ? " with its other tiles" : ""));
    request.band = (int)band;
    request.is_classes = classes != NULL;
    NODE_TRY(node, loaded->output.maps.gis->read_raster(&request, &it->raster, error), error);
    for (int axis = 0; axis < 2; axis++) {
        it->raster.corner[axis] += offset[axis], it->raster.low[axis] += offset[axis],
            it->raster.high[axis] += offset[axis];
        loaded->output.maps.offset[axis] =
            request.has_margin ? loaded->output.maps.offset[axis] : offset[axis];
    }
    FF_TRY(convert(section, it, &conversion, error));
    if (value_quantity(node) == &ff_inputs[FF_INPUT_BED] && isnan(request.nodata) && has_collar(&it->raster))
        return NODE_FAIL(
            node, error,
            "%s is 0 at its corners around ground that stays above 2 m; give `nodata: 0` if the zeros are "
            "gaps, or `nodata: -9999` if they are ground",
            it->path);
    FF_TRY(describe(loaded, node, it, &conversion, error));
    ff_value *made;
    FF_TRY(value_make(loaded, section->node, evaluate_raster, it, &made, error));
    made->grain =
        (ff_grain){{it->raster.corner[0], it->raster.corner[1]}, {it->raster.step[0], it->raster.step[1]}};
    *value = made;
    return FF_OK;
}

ff_status read_terrain(const ff_section *section, ff_case *loaded, ff_error *error)
{
    FF_TRY(section_check(section, error));
    FF_TRY(value_read_raster(section, "file", loaded, &loaded->storage->mesh_terrain, error));
    const layer *it = loaded->storage->mesh_terrain->context;
    loaded->output.maps.terrain = &it->raster;
    loaded->storage->terrain_path = it->path;
    if (it->raster.rows == 0)
        return NODE_FAIL(section->node, error,
                         "'from' and 'to' hold no pixel of %s, whose lowest corner is at (%.10g, %.10g)",
                         it->path, it->raster.low[0], it->raster.low[1]);
    return FF_OK;
}
