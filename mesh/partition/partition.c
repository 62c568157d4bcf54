/* Which rank owns each cell of a whole mesh. */
#include "mesh/partition/partition.h"

#include <math.h>
#include <stdlib.h>

#include "mesh/bricks.h"
#include "mesh/partition/graph.h"

typedef struct {
    float first, second; /* what it is sorted by */
    int32_t cell;
} spot;

static int compare_spots(const void *left, const void *right)
{
    const spot *a = left, *b = right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    if (a->second != b->second)
        return a->second < b->second ? -1 : 1;
    return (a->cell > b->cell) - (a->cell < b->cell);
}

/* The mean of the corners' x and y. */
static spot spot_of(const ff_mesh *mesh, int32_t cell, const double origin[3])
{
    double sum[2] = {0, 0};
    int count = mesh_corner_count(mesh, cell);
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < 2; axis++)
            sum[axis] += mesh->points[mesh_cell_corners(mesh, cell)[i]][axis] - origin[axis];
    return (spot){(float)(sum[0] / count), (float)(sum[1] / count), cell};
}

/* Columns have equal numbers of cells, so they narrow where the cells do. */
static ff_status deal_by_place(const ff_mesh *mesh, const brick_wall *wall, double length, int32_t *owner,
                               ff_error *error)
{
    FF_SCOPED spot *spots = NULL;
    FF_TRY(FF_NEW(spots, mesh->cell_count, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        spots[cell] = spot_of(mesh, cell, mesh->points[mesh->cell_nodes[0]]);
    qsort(spots, (size_t)mesh->cell_count, sizeof *spots, compare_spots);
    for (int32_t i = 0; i < mesh->cell_count; i++)
        spots[i].first = (float)floor(i * length / mesh->cell_count / wall->width);
    qsort(spots, (size_t)mesh->cell_count, sizeof *spots, compare_spots);
    for (int32_t i = 0; i < mesh->cell_count; i++)
        owner[spots[i].cell] = brick_owner(wall, i);
    return FF_OK;
}

/* As in a box, but squares may be missing. */
static ff_status deal_by_square(const ff_mesh *mesh, const brick_wall *wall, int32_t *owner, ff_error *error)
{
    const ff_grid *grid = &mesh->grid;
    int32_t rows = ((grid->cells[0] - 1) / wall->width + 1) * grid->cells[1]; /* of all the columns */
    FF_SCOPED int32_t *start = NULL;
    FF_TRY(FF_NEW(start, rows + 1, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        int32_t x = grid->position[cell] % grid->cells[0], y = grid->position[cell] / grid->cells[0];
        owner[cell] = x / wall->width * grid->cells[1] + y;
        start[owner[cell] + 1]++;
    }
    mesh_accumulate(start, rows);
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        owner[cell] = brick_owner(wall, start[owner[cell]]);
    return FF_OK;
}

static double length_in_cells(const ff_mesh *mesh)
{
    if (mesh->grid.position)
        return mesh->grid.cells[0];
    double low[3], high[3];
    mesh_bounds(mesh, low, high);
    return fmin(fmax(sqrt(mesh->cell_count * (high[0] - low[0]) / (high[1] - low[1])), 1), mesh->cell_count);
}

ff_status partition_cells(const ff_mesh *connectivity, ff_cut cut, int parts, int32_t *owner, ff_error *error)
{
    double length = length_in_cells(connectivity);
    brick_wall wall = bricks_plan(cut, parts, connectivity->cell_count, length);
    if (wall.count == 0)
        return graph_partition(connectivity, parts, owner, error);
    return connectivity->grid.position ? deal_by_square(connectivity, &wall, owner, error)
                                       : deal_by_place(connectivity, &wall, length, owner, error);
}
