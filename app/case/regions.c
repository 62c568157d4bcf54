#include "app/case/regions.h"

#include "app/case/extent.h"
#include "app/case/places.h"
#include "solver/problem/sample.h"
#include "solver/problem/subgrid.h"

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
    FF_TRY(region_near_cells(loaded, *where, on_pixels ? loaded->storage->pixel_size : 0, near, error));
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
