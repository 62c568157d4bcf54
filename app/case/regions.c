#include "app/case/regions.h"

#include <math.h>
#include <string.h>

#include "app/case/extent.h"
#include "app/case/places.h"
#include "solver/problem/sample.h"
#include "solver/problem/subgrid.h"

enum { CELLS_AT_A_TIME = 1024 };

typedef struct {
    const ff_value *region;
    double margin;
} question;

static ff_verdict judge_region(const void *context, const ff_bounds *box)
{
    const question *asked = context;
    ff_bounds grown = bounds_grown(*box, asked->margin, 2);
    return asked->region->judge(asked->region, &grown, 0);
}

ff_status case_search_cells(const ff_case *loaded, ff_judge *judge, const void *context, ff_indices *found,
                            ff_error *error)
{
    ff_point_tree *tree;
    FF_TRY(case_cell_tree(loaded, &tree, error));
    return point_tree_search(tree, judge, context, found, error);
}

/* Stops at the first batch that holds a cell or fails, and gives that cell's number. Batches go by the
 * numbers in the whole mesh, so that ranks look at the cells that one process would. */
static ff_status find_first(const ff_case *loaded, const ff_value *region, const ff_indices *near,
                            double *stop, ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    double at[CELLS_AT_A_TIME][3], inside[CELLS_AT_A_TIME];
    int32_t found;
    for (const int32_t *next = near->items, *end = next + near->count; next < end;) {
        ff_points points = {0, (const double(*)[3])at, next, false};
        int32_t batch = mesh_cell_number(mesh, *next) / CELLS_AT_A_TIME;
        for (; next < end && mesh_cell_number(mesh, *next) / CELLS_AT_A_TIME == batch; next++)
            mesh_cell_center(mesh, *next, at[points.count++]);
        ff_status status = case_evaluate(loaded, region, &points, inside, &found, error);
        while (status == FF_OK && found < points.count && inside[found] == 0)
            found++;
        if (found < points.count) {
            *stop = mesh_cell_number(mesh, points.cell[found]);
            return status;
        }
    }
    *stop = INFINITY;
    return FF_OK;
}

ff_status region_holds_a_cell(const ff_case *loaded, const ff_value *region, bool *holds, ff_error *error)
{
    FF_SCOPED_BY(indices_destroy) ff_indices near = {0};
    FF_TRY(case_search_cells(loaded, judge_region, &(question){region, 0}, &near, error));
    double stop;
    ff_status status = find_first(loaded, region, &near, &stop, error);
    ff_least first = {floor(stop / CELLS_AT_A_TIME), 0};
    FF_TRY(collective_least(loaded->storage->ranks, &first, 1, error));
    *holds = isfinite(first.value);
    return collective_first_failure(
        loaded->storage->ranks, floor(stop / CELLS_AT_A_TIME) == first.value ? status : FF_OK, stop, error);
}

/* Collective. Every rank names the lowest cell that fails. */
static ff_status sample_centers(const ff_case *loaded, const ff_value *where, const ff_indices *cells,
                                double *out, ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    ff_status status = sample_places(
        where, FF_ANY_SIGN, &(ff_places){mesh, false, (int32_t)cells->count, cells->items}, 0, out, error);
    double order = 0;
    for (size_t i = 0; status == FF_BAD_INPUT && i < cells->count; i++) {
        order = mesh_cell_number(mesh, cells->items[i]);
        if (sample_places(where, FF_ANY_SIGN, &(ff_places){mesh, false, 1, cells->items + i}, 0, out,
                          error) != FF_OK)
            break;
    }
    return collective_first_failure(loaded->storage->ranks, status, order, error);
}

static ff_status take_centers(ff_case *loaded, const ff_value *where, const ff_indices *near,
                              ff_region *region, ff_error *error)
{
    FF_SCOPED double *inside = NULL;
    FF_TRY(FF_NEW(inside, near->count, error));
    FF_TRY(sample_centers(loaded, where, near, inside, error));
    size_t count = 0;
    for (size_t i = 0; i < near->count; i++)
        count += inside[i] != 0;
    FF_TRY(PROBLEM_NEW(&loaded->problem, region->cells, count, error));
    for (size_t i = 0; i < near->count; i++)
        if (inside[i] != 0)
            region->cells[region->count++] = near->items[i];
    return FF_OK;
}

/* A pixel's centre may lie outside a cell that it has a part in. */
static ff_status read_cells(ff_case *loaded, ff_node *node, bool on_pixels, const ff_value **where,
                            ff_indices *near, const ff_region **region, ff_error *error)
{
    ff_region *made;
    FF_TRY(ARENA_NEW(case_arena(loaded), made, 1, error));
    *region = made;
    FF_TRY(region_read(loaded, node, FF_IN_SPACE, where, error));
    question asked = {*where, on_pixels ? loaded->storage->pixel_size : 0};
    FF_TRY(case_search_cells(loaded, judge_region, &asked, near, error));
    FF_TRY(on_pixels ? subgrid_divide_region(&loaded->problem, *where, near, made, error)
                     : take_centers(loaded, *where, near, made, error));
    bool holds = made->count > 0;
    FF_TRY(collective_any(loaded->storage->ranks, &holds, error));
    if (!holds && on_pixels)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: no pixel of the mesh's terrain is inside this region",
                       (*where)->origin);
    return holds ? FF_OK
                 : NODE_FAIL(node, error, "no cell's centre is inside this region; the mesh spans %s",
                             extent_text(&loaded->mesh).text);
}

ff_status region_read_cells(const ff_section *section, ff_case *loaded, const ff_region **region,
                            ff_error *error)
{
    FF_SCOPED_BY(indices_destroy) ff_indices near = {0};
    ff_node *node = section_find(section, "where");
    const ff_value *where;
    return node ? read_cells(loaded, node, false, &where, &near, region, error) : FF_OK;
}

ff_status region_read_watered(const ff_section *section, ff_case *loaded, bool on_pixels,
                              const ff_region **region, ff_error *error)
{
    FF_SCOPED_BY(indices_destroy) ff_indices near = {0};
    ff_node *node = section_find(section, "where");
    const ff_value *where;
    if (!node)
        return FF_OK;
    FF_TRY(read_cells(loaded, node, on_pixels, &where, &near, region, error));
    return node_find(node, "zone") ? FF_OK : region_check_parts(loaded, node, where, &near, *region, error);
}
