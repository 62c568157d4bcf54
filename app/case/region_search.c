/* Where a region that has been read may hold. */
#include <math.h>

#include "app/case/places.h"
#include "app/case/regions.h"

enum { CELLS_AT_A_TIME = 1024 };

typedef struct {
    const ff_value *region;
    double time, margin;
} question;

static ff_verdict judge_region(const void *context, const ff_bounds *box)
{
    const question *asked = context;
    ff_bounds grown = bounds_grown(*box, asked->margin, 2);
    return asked->region->judge(asked->region, &grown, asked->time);
}

ff_status region_search(const ff_value *region, double time, ff_point_tree *tree, ff_indices *found,
                        ff_error *error)
{
    return point_tree_search(tree, judge_region, &(question){region, time, 0}, found, error);
}

ff_status case_search_cells(const ff_case *loaded, ff_judge *judge, const void *context, ff_indices *found,
                            ff_error *error)
{
    ff_point_tree *tree;
    FF_TRY(case_cell_tree(loaded, &tree, error));
    return point_tree_search(tree, judge, context, found, error);
}

ff_status region_near_cells(const ff_case *loaded, const ff_value *region, double margin, ff_indices *found,
                            ff_error *error)
{
    return case_search_cells(loaded, judge_region, &(question){region, 0, margin}, found, error);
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
    FF_TRY(region_near_cells(loaded, region, 0, &near, error));
    double stop;
    ff_status status = find_first(loaded, region, &near, &stop, error);
    ff_least first = {floor(stop / CELLS_AT_A_TIME), 0};
    FF_TRY(collective_least(loaded->storage->ranks, &first, 1, error));
    *holds = isfinite(first.value);
    return collective_first_failure(
        loaded->storage->ranks, floor(stop / CELLS_AT_A_TIME) == first.value ? status : FF_OK, stop, error);
}
