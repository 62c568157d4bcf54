#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/case/extent.h"
#include "app/case/together.h"
#include "app/case/value.h"
#include "app/data/polygons.h"
#include "mesh/list.h"
#include "mesh/text/text.h"

enum { CELLS_AT_A_TIME = 1024 };

/* A NaN is neither inside nor outside. */
static ff_status evaluate_condition(const ff_value *value, const ff_sites *sites, double time, double *out,
                                    ff_error *error)
{
    const ff_value *condition = value->context;
    FF_TRY(condition->evaluate(condition, sites, time, out, error));
    for (int32_t i = 0; i < sites->count; i++)
        if (isnan(out[i]))
            return FF_FAIL(error, FF_BAD_INPUT, "%s: not a number at %s", value->origin,
                           place_text(sites->at[i], 3).text);
    return FF_OK;
}

static ff_status read_condition(ff_case *loaded, ff_node *node, unsigned allowed, ff_value **made,
                                ff_error *error)
{
    const ff_value *condition;
    if (value_form_of_file(node))
        return NODE_FAIL(node, error, "to read a file, write {polygons: %.100s}", node->text);
    ff_status status = value_read(loaded, node, allowed, &condition, error);
    if (status == FF_BAD_INPUT && node->kind == FF_NODE_TEXT &&
        mesh_find_group(loaded->mesh.zones, loaded->mesh.zone_count, node->text) >= 0)
        return NODE_FAIL(node, error, "for the mesh's zone, write {zone: %.100s}", node->text);
    FF_TRY(status);
    FF_TRY(value_make(loaded, node, evaluate_condition, (void *)condition, made, error));
    (*made)->varies_in_time = condition->varies_in_time;
    return FF_OK;
}

static ff_status evaluate_zone(const ff_value *value, const ff_sites *sites, double time, double *out,
                               ff_error *error)
{
    (void)time, (void)error;
    const ff_group *zone = value->context;
    for (int32_t i = 0; i < sites->count; i++)
        out[i] = zone->count > 0 &&
                 bsearch(&sites->cell[i], zone->members, (size_t)zone->count, sizeof(int32_t), compare_int32);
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
    return value_make(loaded, node, evaluate_zone, &mesh->zones[zone], made, error);
}

static ff_status evaluate_polygons(const ff_value *value, const ff_sites *sites, double time, double *out,
                                   ff_error *error)
{
    (void)time, (void)error;
#pragma omp parallel for if (sites->count > FF_SITES_WORTH_THREADS)
    for (int32_t i = 0; i < sites->count; i++)
        out[i] = polygons_contain(value->context, sites->at[i][0], sites->at[i][1]);
    return FF_OK;
}

static void release_polygons(void *polygons)
{
    polygons_destroy(*(ff_polygons **)polygons);
}

static ff_status read_polygons(ff_case *loaded, ff_node *node, ff_value **made, ff_error *error)
{
    ff_polygons **polygons;
    const char *path;
    FF_TRY(deck_path(&loaded->storage->deck, node, &path, error));
    FF_TRY(ARENA_OWN(case_arena(loaded), polygons, release_polygons, error));
    NODE_TRY(node, polygons_read(path, polygons, error), error);

    double low[2], high[2];
    ff_extent mesh = extent_of(&loaded->mesh);
    polygons_bounds(*polygons, low, high);
    if (high[0] < mesh.low[0] || low[0] > mesh.high[0] || high[1] < mesh.low[1] || low[1] > mesh.high[1])
        return NODE_FAIL(
            node, error,
            "the polygons span [%.10g, %.10g] x [%.10g, %.10g] and the mesh %s; give both in the "
            "same coordinates",
            low[0], high[0], low[1], high[1], extent_text(&loaded->mesh).text);
    return value_make(loaded, node, evaluate_polygons, *polygons, made, error);
}

static ff_status read_named_region(ff_case *loaded, ff_node *node, ff_value **made, ff_error *error)
{
    ff_section section;
    ff_node *form;
    FF_TRY(section_open(&loaded->storage->deck, node, "REGION", &section, error));
    FF_TRY(section_check(&section, error));
    FF_TRY(section_one_of(&section, (const char *[]){"zone", "polygons", NULL}, true, &form, error));
    return strcmp(form->key, "zone") == 0 ? read_zone(loaded, form, made, error)
                                          : read_polygons(loaded, form, made, error);
}

ff_status region_read(ff_case *loaded, ff_node *node, unsigned allowed, const ff_value **region,
                      ff_error *error)
{
    ff_value *made;
    FF_TRY(node->kind == FF_NODE_MAP ? read_named_region(loaded, node, &made, error)
                                     : read_condition(loaded, node, allowed, &made, error));
    *region = made;
    return FF_OK;
}

/* Stops at the first batch that holds a cell or fails, and gives that cell's number. Batches go by the
 * numbers in the whole mesh, so that ranks look at the cells that one process would. */
static ff_status search_cells(const ff_case *loaded, const ff_value *region, double *stop, ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    double at[CELLS_AT_A_TIME][3], inside[CELLS_AT_A_TIME];
    int32_t cells[CELLS_AT_A_TIME], found;
    for (int32_t cell = 0; cell < mesh->cell_count;) {
        ff_sites sites = {0, (const double(*)[3])at, cells};
        int32_t batch = mesh_cell_number(mesh, cell) / CELLS_AT_A_TIME;
        for (; cell < mesh->cell_count && mesh_cell_number(mesh, cell) / CELLS_AT_A_TIME == batch; cell++) {
            cells[sites.count] = cell;
            mesh_cell_center(mesh, cell, at[sites.count++]);
        }
        ff_status status = case_evaluate(loaded, region, &sites, inside, &found, error);
        while (status == FF_OK && found < sites.count && inside[found] == 0)
            found++;
        if (found < sites.count) {
            *stop = mesh_cell_number(mesh, cells[found]);
            return status;
        }
    }
    *stop = INFINITY;
    return FF_OK;
}

ff_status region_holds_a_cell(const ff_case *loaded, const ff_value *region, bool *holds, ff_error *error)
{
    double stop;
    ff_status status = search_cells(loaded, region, &stop, error);
    ff_least first = {floor(stop / CELLS_AT_A_TIME), 0};
    FF_TRY(case_least(loaded, &first, error));
    *holds = isfinite(first.value);
    return case_first_failure(loaded, floor(stop / CELLS_AT_A_TIME) == first.value ? status : FF_OK, stop,
                              error);
}

ff_status region_read_cells(const ff_section *section, ff_case *loaded, const ff_value **region,
                            ff_error *error)
{
    ff_node *where = section_find(section, "where");
    bool holds;
    if (!where)
        return FF_OK;
    FF_TRY(region_read(loaded, where, FF_IN_SPACE, region, error));
    FF_TRY(region_holds_a_cell(loaded, *region, &holds, error));
    if (!holds)
        return NODE_FAIL(where, error, "no cell's centre is inside this region; the mesh spans %s",
                         extent_text(&loaded->mesh).text);
    return FF_OK;
}
