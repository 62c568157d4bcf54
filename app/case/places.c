#include "app/case/places.h"

#include <math.h>

#include "app/case/extent.h"
#include "solver/problem/sample.h"
#include "solver/problem/subgrid.h"

ff_status case_evaluate(const ff_case *loaded, const ff_value *value, const ff_points *points, double *out,
                        int32_t *failed, ff_error *error)
{
    *failed = 0;
    ff_status status = points->count > 0 ? value->evaluate(value, points, 0, out, error) : FF_OK;
    for (int32_t i = 0; status != FF_OK && loaded->storage->ranks && i < points->count; i++) {
        *failed = i;
        FF_TRY(
            value->evaluate(value, &(ff_points){1, points->at + i, points->cell + i, false}, 0, out, error));
    }
    return status;
}

ff_status case_lowest_ground(const ff_case *loaded, int32_t cell, double *ground, ff_error *error)
{
    const ff_problem *problem = &loaded->problem;
    const ff_value *bed = problem->materials.of[FF_INPUT_BED];
    *ground = problem->subgrid ? subgrid_level(problem->subgrid, cell, 0) : 0;
    return bed && !problem->subgrid
               ? sample_places(bed, FF_ANY_SIGN, &(ff_places){&loaded->mesh, false, 1, &cell}, 0, ground,
                               error)
               : FF_OK;
}

ff_status case_cell_tree(const ff_case *loaded, ff_point_tree **tree, ff_error *error)
{
    *tree = &loaded->storage->cell_tree;
    return (*tree)->nodes.count > 0 ? FF_OK : point_tree_of_cells(&loaded->mesh, *tree, error);
}

/* On the rank that owns the cell. `facts` are the cell's number and its spot. */
static ff_status describe_spot(const ff_case *loaded, const double point[3], int32_t cell, double facts[4],
                               ff_error *error)
{
    const ff_problem *problem = &loaded->problem;
    ff_spot spot = {0};
    FF_TRY(problem->subgrid ? subgrid_locate(problem->subgrid, point, &cell, &spot, error)
                            : case_lowest_ground(loaded, cell, &spot.ground, error));
    facts[0] = mesh_cell_number(&loaded->mesh, cell), facts[1] = spot.ground, facts[2] = spot.sill,
    facts[3] = spot.rise;
    return FF_OK;
}

ff_status case_find_spot(const ff_case *loaded, const ff_node *node, const double point[3], int32_t *cell,
                         ff_spot *spot, ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    ff_point_tree *tree;
    int32_t found;
    FF_TRY(case_cell_tree(loaded, &tree, error));
    FF_TRY(mesh_find_cell(mesh, tree, point, &found, error));
    ff_least first = {INFINITY, FF_NO_CELL};
    if (found != FF_NO_CELL)
        first = (ff_least){0, mesh_cell_number(mesh, found)};
    FF_TRY(collective_least(loaded->storage->ranks, &first, 1, error));
    if (first.key == FF_NO_CELL)
        return NODE_FAIL(node, error, "%s is outside the mesh, which spans %s",
                         place_text(point, mesh->dimension).text, extent_text(mesh).text);
    double facts[] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    if (found != FF_NO_CELL && mesh_cell_number(mesh, found) == first.key && mesh_owns(mesh, found))
        FF_TRY(describe_spot(loaded, point, found, facts, error));
    FF_TRY(collective_greatest(loaded->storage->ranks, facts, FF_LENGTH(facts), error));
    *cell = (int32_t)facts[0];
    *spot = (ff_spot){facts[1], facts[2], facts[3]};
    return FF_OK;
}

ff_status case_first_center(const ff_case *loaded, double center[3], ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    center[0] = center[1] = center[2] = -INFINITY;
    if (mesh->cell_count > 0 && mesh_cell_number(mesh, 0) == 0)
        mesh_cell_center(mesh, 0, center);
    return collective_greatest(loaded->storage->ranks, center, 3, error);
}
