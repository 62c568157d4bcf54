#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/case/extent.h"
#include "app/case/layers.h"
#include "app/case/places.h"
#include "app/data/polygons.h"
#include "app/data/units.h"

enum { MAX_WIDTHS_IN_A_CELL = 500 };

typedef struct {
    const ff_group *group;
    ff_bounds centers;
} zone_cells;

static ff_verdict judge_zone(const ff_value *value, const ff_bounds *box, double time)
{
    (void)time;
    return bounds_overlap(&((const zone_cells *)value->context)->centers, box) ? FF_IN_DOUBT : FF_OUTSIDE;
}

static ff_status evaluate_zone(const ff_value *value, const ff_points *points, double time, double *out,
                               ff_error *error)
{
    (void)time, (void)error;
    const ff_group *zone = ((const zone_cells *)value->context)->group;
    for (int32_t i = 0; i < points->count; i++)
        out[i] = zone->count > 0 && bsearch(&points->cell[i], zone->members, (size_t)zone->count,
                                            sizeof(int32_t), compare_int32);
    return FF_OK;
}

static ff_status read_zone(ff_case *loaded, const ff_node *node, ff_value **made, ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    const char **names;
    int zone;
    if (mesh->zone_count == 0)
        return NODE_FAIL(node, error, "%s has no zones; give the region as a formula", mesh->source);
    FF_TRY(case_group_names(loaded, mesh->zones, mesh->zone_count, &names, error));
    FF_TRY(deck_choice(node, NAMES_OF(names), "zone", &zone, error));
    zone_cells *cells;
    FF_TRY(ARENA_NEW(case_arena(loaded), cells, 1, error));
    *cells = (zone_cells){mesh->zones + zone, bounds_empty()};
    for (int32_t i = 0; i < cells->group->count; i++)
        bounds_include(&cells->centers,
                       mesh->cell_center + (int64_t)cells->group->members[i] * mesh->dimension,
                       mesh->dimension);
    FF_TRY(value_make(loaded, node, evaluate_zone, cells, made, error));
    (*made)->judge = judge_zone;
    return FF_OK;
}

typedef struct {
    ff_polygons polygons;
    double offset[2];
    bool has_values;
    double line_width;    /* 0 for polygons */
    double longest_spoke; /* of any cell, along an axis; 0 for polygons */
    const ff_mesh *mesh;
    const double *pixel_size; /* of terrain below the cell, once that is known */
} outline_layer;

static double value_at(const outline_layer *it, double x, double y)
{
    return polygons_value(&it->polygons, x - it->offset[0], y - it->offset[1]);
}

/* Anywhere on the way from a point by (x, y). Infinite if the line is too fine to find. */
static double value_on_spoke(const outline_layer *it, const double at[3], double x, double y)
{
    double samples = ceil(2 * hypot(x, y) / it->line_width - 1e-9), found = NAN;
    if (samples > MAX_WIDTHS_IN_A_CELL)
        return INFINITY;
    for (int k = 1; samples > 1 && k <= samples && isnan(found); k++)
        found = value_at(it, at[0] + k / samples * x, at[1] + k / samples * y);
    return found;
}

/* A line that is narrower than a cell could pass between two centres, and a levee would then have holes. So
 * it also takes a cell where it crosses the way from the centre to a side. */
static double value_on_spokes(const outline_layer *it, int32_t cell, const double at[3])
{
    const ff_mesh *mesh = it->mesh;
    const int32_t *nodes = mesh->cell_nodes + mesh->cell_node_start[cell];
    int corners = mesh->cell_node_start[cell + 1] - mesh->cell_node_start[cell];
    double center[3], found = NAN;
    mesh_cell_center(mesh, cell, center);
    for (int i = 0; i < corners && isnan(found) && center[0] == at[0] && center[1] == at[1]; i++) {
        const double *from = mesh->points[nodes[i]], *to = mesh->points[nodes[(i + 1) % corners]];
        found = value_on_spoke(it, at, (from[0] + to[0]) / 2 - at[0], (from[1] + to[1]) / 2 - at[1]);
    }
    return found;
}

/* Likewise a pixel, with some overlap, since a face may run through its corners. */
static double value_near_pixel(const outline_layer *it, const double at[3])
{
    static const double ways[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    double reach = 0.75 * *it->pixel_size, found = NAN;
    for (int i = 0; i < 4 && isnan(found) && it->line_width < 2 * reach; i++)
        found = value_on_spoke(it, at, reach * ways[i][0], reach * ways[i][1]);
    return found;
}

static ff_status evaluate_polygons(const ff_value *value, const ff_points *points, double time, double *out,
                                   ff_error *error)
{
    (void)time;
    const outline_layer *it = value->context;
    bool is_too_fine = false;
#pragma omp parallel for reduction(| : is_too_fine) if (points->count > FF_POINTS_WORTH_THREADS)
    for (int32_t i = 0; i < points->count; i++) {
        double found = value_at(it, points->at[i][0], points->at[i][1]);
        if (isnan(found) && it->line_width > 0 && it->mesh->dimension == 2)
            found = points->are_pixels ? value_near_pixel(it, points->at[i])
                                       : value_on_spokes(it, points->cell[i], points->at[i]);
        is_too_fine |= isinf(found) != 0;
        out[i] = it->has_values ? found : !isnan(found);
    }
    return is_too_fine
               ? FF_FAIL(error, FF_BAD_INPUT,
                         "%s: some cells are over %d times as wide as the lines; give a greater `width`",
                         value->origin, MAX_WIDTHS_IN_A_CELL)
               : FF_OK;
}

/* Lines that are too fine for some cell are refused only if that cell is near them. */
static ff_verdict judge_polygons(const ff_value *value, const ff_bounds *box, double time)
{
    (void)time;
    const outline_layer *it = value->context;
    double reach = it->line_width > 0 ? fmax(it->longest_spoke, *it->pixel_size) : 0;
    bin_box moved;
    for (int axis = 0; axis < 2; axis++) {
        moved.low[axis] = box->low[axis] - reach - it->offset[axis];
        moved.high[axis] = box->high[axis] + reach - it->offset[axis];
    }
    return polygons_judge(&it->polygons, &moved);
}

static void release_polygons(void *it)
{
    polygons_destroy(&((outline_layer *)it)->polygons);
}

/* Many regions may each take one outline of a file, by a filter. Its text is then made once. */
typedef struct ff_outline_text {
    const char *path, *label;
    bool is_of_lines, has_columns;
    ff_text text;
} outline_text;

static void release_text(void *it)
{
    text_destroy(&((outline_text *)it)->text);
}

static ff_status convert_outlines(ff_case *loaded, ff_map_request *request, const char *label,
                                  ff_error *error)
{
    outline_text wanted = {
        request->paths[0], label, request->line_width > 0, request->filter || request->attribute, {0}};
    if (!loaded->storage->outline_text)
        FF_TRY(ARENA_OWN(case_arena(loaded), loaded->storage->outline_text, release_text, error));
    outline_text *last = loaded->storage->outline_text;
    if (!sheet_same_text(last->path, wanted.path) || !sheet_same_text(last->label, label) ||
        last->is_of_lines != wanted.is_of_lines || last->has_columns != wanted.has_columns) {
        text_destroy(&last->text);
        *last = wanted;
        FF_TRY(outlines_as_text(request, label, &last->text, error));
    }
    request->text = last->text.bytes;
    return FF_OK;
}

static ff_status load_outlines(const ff_section *section, ff_case *loaded, ff_map_request *request,
                               ff_polygons *polygons, ff_error *error)
{
    const char *label = NULL;
    FF_TRY(section_text(section, "label", &label, error));
    FF_TRY(convert_outlines(loaded, request, label, error));
    FF_TRY(loaded->output.maps.gis->read_outlines(request, &polygons->outlines, error));
    return polygons_index(polygons, error);
}

static ff_status read_outlines(const ff_section *section, ff_case *loaded, const char *attribute,
                               outline_layer **made, ff_error *error)
{
    ff_node *node = section_find(section, section->type);
    ff_map_request request;
    FF_TRY(ARENA_OWN(case_arena(loaded), *made, release_polygons, error));
    FF_TRY(layer_request(section, section->type, loaded, &request, (*made)->offset, error));
    FF_TRY(section_text(section, "filter", &request.filter, error));
    FF_TRY(section_number(section, "width", &request.line_width, error));
    (*made)->line_width = request.line_width;
    (*made)->mesh = &loaded->mesh;
    (*made)->pixel_size = &loaded->storage->pixel_size;
    (*made)->has_values = (request.attribute = attribute) != NULL;
    NODE_TRY(node, load_outlines(section, loaded, &request, &(*made)->polygons, error), error);

    const ff_outlines *all = &(*made)->polygons.outlines;
    const bin_box *box = &(*made)->polygons.grid.bounds;
    if (box->high[0] < request.low[0] || box->low[0] > request.high[0] || box->high[1] < request.low[1] ||
        box->low[1] > request.high[1])
        return NODE_FAIL(node, error,
                         "the outlines span [%.10g, %.10g] x [%.10g, %.10g]%s%s, and none %slies on the "
                         "mesh, which spans %s; if they are in another "
                         "system than the mesh, say which that is in with mesh.crs",
                         all->low[0], all->high[0], all->low[1], all->high[1], *all->system ? " in " : "",
                         all->system, request.filter ? "that passes the filter " : "",
                         extent_text(&loaded->mesh).text);
    node_add_to_checksum(node, all->edges.items->low, 4 * (int64_t)all->edges.count);
    double least = INFINITY, most = -INFINITY;
    for (const ff_outline *it = all->polygons.items; it < all->polygons.items + all->polygons.count; it++)
        least = fmin(least, it->value), most = fmax(most, it->value),
        node_add_to_checksum(node, &it->value, 1);
    if (attribute)
        return case_describe_input(loaded, node, error, "%s: its %s runs from %.7g to %.7g", request.paths[0],
                                   attribute, least, most);
    return case_describe_input(loaded, node, error,
                               "%s, in %s: %zu polygons in [%.10g, %.10g] x [%.10g, %.10g]", request.paths[0],
                               *all->system ? all->system : "no stated system", all->polygons.count,
                               box->low[0], box->high[0], box->low[1], box->high[1]);
}

static ff_status open_region(ff_case *loaded, ff_node *node, ff_section *section, ff_error *error)
{
    static const char *const forms[] = {"zone", "polygons", "lines", NULL};
    ff_node *form;
    FF_TRY(section_open(&loaded->storage->deck, node, "REGION", section, error));
    FF_TRY(section_one_of(section, forms, false, &form, error));
    section->type = form ? form->key : "zone";
    FF_TRY(section_check(section, error));
    return section_one_of(section, forms, true, &form, error);
}

ff_status value_read_attribute(const ff_section *section, ff_case *loaded, const ff_value **value,
                               ff_error *error)
{
    ff_node *where = node_find(section->node->parent, "where");
    if (!where || !(node_find(where, "polygons") || node_find(where, "lines")) ||
        node_find(section->node->parent, "type"))
        return NODE_FAIL(section->node, error,
                         "an attribute belongs in a patch of outlines, as in {where: {polygons: FILE}, set: "
                         "{attribute: NAME}}");
    const char *attribute = NULL, *unit = NULL;
    ff_section region;
    ff_conversion conversion;
    outline_layer *it;
    FF_TRY(section_text(section, "attribute", &attribute, error));
    FF_TRY(section_text(section, "unit", &unit, error));
    const char *wanted = value_quantity(where)->unit;
    NODE_TRY(section->node,
             unit ? unit_convert(unit, wanted, &conversion, error)
                  : unit_in_name(attribute, wanted, "say which it is with `unit`", &conversion, error),
             error);
    if (conversion.is_depth)
        return NODE_FAIL(section->node, error, "%s does not convert to %s", conversion.name, wanted);
    FF_TRY(open_region(loaded, where, &region, error));
    FF_TRY(read_outlines(&region, loaded, attribute, &it, error));
    for (size_t i = 0; i < it->polygons.outlines.polygons.count; i++)
        it->polygons.outlines.polygons.items[i].value =
            it->polygons.outlines.polygons.items[i].value * conversion.scale + conversion.shift;
    return value_make(loaded, section->node, evaluate_polygons, it, (ff_value **)value, error);
}

ff_status region_read_named(ff_case *loaded, ff_node *node, ff_value **made, ff_error *error)
{
    ff_section section;
    outline_layer *it;
    FF_TRY(open_region(loaded, node, &section, error));
    if (section_find(&section, "zone"))
        return read_zone(loaded, section_find(&section, "zone"), made, error);
    FF_TRY(read_outlines(&section, loaded, NULL, &it, error));
    FF_TRY(value_make(loaded, section_find(&section, section.type), evaluate_polygons, it, made, error));
    (*made)->judge = judge_polygons;
    if (it->line_width > 0) {
        ff_point_tree *cells;
        FF_TRY(case_cell_tree(loaded, &cells, error));
        it->longest_spoke = cells->nodes.items[0].reach;
    }
    (*made)->narrowest = it->line_width > 0 ? it->line_width : it->polygons.outlines.narrowest;
    return FF_OK;
}
