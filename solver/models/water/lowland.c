#include "solver/models/water/lowland.h"

#include <math.h>
#include <stdlib.h>

#include "solver/models/water/tables.h"
#include "solver/problem/subgrid.h"
#include "solver/space/cells.h"

enum { MAX_ALONG_SIDE = 256 };

/* What the ranks pool about a square, by taking the greatest. */
enum { X, Y, OUTFLOW, FACTS };

ff_status bed_of_cells(const ff_space *space, double **bed, ff_error *error)
{
    FF_TRY(FF_NEW(*bed, space->stage.cells, error));
    if (!space->stage.cell_data)
        return FF_OK;
    return space_download(space, *bed, space->stage.cell_data, (size_t)space->stage.cells * sizeof(double),
                          error);
}

static int32_t index_along(const ff_lowland *map, int axis, double coordinate)
{
    int32_t last = (axis == 0 ? map->columns : map->rows) - 1;
    return (int32_t)fmin(fmax((coordinate - map->corner[axis]) / map->side, 0), last);
}

int32_t lowland_square_of(const ff_lowland *map, const double point[2])
{
    return index_along(map, 1, point[1]) * map->columns + index_along(map, 0, point[0]);
}

/* The first and last column and row that a cell covers: that of its centroid, and those whose middles lie
 * within its corners. */
static void cover_of(const ff_lowland *map, const ff_mesh *mesh, int32_t cell, int32_t cover[2][2])
{
    for (int axis = 0; axis < 2; axis++) {
        double low = mesh->cell_center[2 * (int64_t)cell + axis], high = low;
        for (int32_t at = mesh->cell_node_start[cell]; at < mesh->cell_node_start[cell + 1]; at++) {
            double corner = mesh->points[mesh->cell_nodes[at]][axis];
            low = corner + map->side / 2 < low ? corner + map->side / 2 : low;
            high = corner - map->side / 2 > high ? corner - map->side / 2 : high;
        }
        cover[axis][0] = index_along(map, axis, low);
        cover[axis][1] = index_along(map, axis, high);
    }
}

/* Returns the highest bed. */
static double find_lowest(const ff_lowland *map, const ff_space *space, const double *bed, ff_least *lowest,
                          int32_t *cells)
{
    double highest = -INFINITY;
    for (int32_t square = 0; square < map->columns * map->rows; square++) {
        lowest[square] = (ff_least){INFINITY, INT32_MAX};
        cells[square] = FF_NO_CELL;
    }
    for (int32_t i = 0; i < space->stage.cells; i++) {
        int32_t cell = space->order[i], number = mesh_cell_number(space->mesh, cell), cover[2][2];
        cover_of(map, space->mesh, cell, cover);
        highest = bed[i] > highest ? bed[i] : highest;
        for (int32_t row = cover[1][0]; row <= cover[1][1]; row++)
            for (int32_t at = row * map->columns + cover[0][0]; at <= row * map->columns + cover[0][1]; at++)
                if (bed[i] < lowest[at].value || (bed[i] == lowest[at].value && number < lowest[at].key)) {
                    lowest[at] = (ff_least){bed[i], number};
                    cells[at] = cell;
                }
    }
    return highest;
}

static void mark_outflows(const ff_lowland *map, const ff_space *space, double (*facts)[FACTS])
{
    const ff_mesh *mesh = space->mesh;
    for (int32_t i = 0; i < mesh->boundary_face_count; i++) {
        int64_t cell = mesh->face_cells[mesh->boundary_faces[i]][0];
        if (!mesh_owns(mesh, (int32_t)cell))
            continue;
        const ff_boundary *boundary = &space->problem->boundaries[space->problem->boundary_of_face[i]];
        for (int c = 0; c < boundary->condition_count; c++)
            if (boundary->conditions[c].type == WATER_BOUNDARY_outflow)
                facts[lowland_square_of(map, mesh->cell_center + 2 * cell)][OUTFLOW] = 1;
    }
}

typedef struct {
    double *bed;
    ff_least *lowest;
    int32_t *cells;
    double (*facts)[FACTS];
} survey;

static ff_status fill(ff_lowland *map, ff_space *space, survey *own, ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    int32_t count = map->columns * map->rows;
    FF_TRY(bed_of_cells(space, &own->bed, error));
    for (int32_t i = 0; space->problem->subgrid && i < space->stage.cells;
         i++) /* a river's floor, not its banks */
        own->bed[i] = subgrid_level(space->problem->subgrid, space->order[i], 0);
    FF_TRY(FF_NEW(own->lowest, count, error));
    FF_TRY(FF_NEW(own->cells, count, error));
    FF_TRY(FF_NEW(own->facts, count, error));
    FF_TRY(collective_check(space->ranks, FF_OK, error));
    double highest = find_lowest(map, space, own->bed, own->lowest, own->cells);
    ranks_greatest(space->ranks, &highest, 1);
    ranks_least(space->ranks, own->lowest, count);
    for (int32_t square = 0; square < count; square++) {
        int32_t cell = own->cells[square];
        bool won = cell != FF_NO_CELL && mesh_cell_number(mesh, cell) == own->lowest[square].key;
        for (int axis = X; axis <= Y; axis++)
            own->facts[square][axis] = won ? mesh->cell_center[2 * (int64_t)cell + axis] : -INFINITY;
    }
    mark_outflows(map, space, own->facts);
    ranks_greatest(space->ranks, own->facts[0], (int64_t)count * FACTS);
    map->is_flat = true;
    for (int32_t square = 0; square < count; square++) {
        map->height[square] = own->lowest[square].value;
        map->at[square][0] = own->facts[square][X];
        map->at[square][1] = own->facts[square][Y];
        map->has_outflow[square] = own->facts[square][OUTFLOW] > 0;
        map->is_flat &= map->height[square] >= highest;
    }
    return FF_OK;
}

ff_status lowland_create(ff_lowland *map, ff_space *space, ff_error *error)
{
    double low[3], high[3], area;
    ff_exact pixels = {0}; /* two triangles make one */
    for (int32_t i = 0; i < space->stage.cells; i++)
        ff_exact_add(&pixels, space->mesh->cell_shape[space->order[i]] == FF_TRIANGLE ? 0.5 : 1);
    FF_TRY(collective_sum_exact(space->ranks, &pixels, 1, error));
    FF_TRY(cells_volume(space, &area, error));
    mesh_bounds(space->mesh, low, high);
    double width = high[0] - low[0], height = high[1] - low[1];
    map->side = fmax(fmax(width, height) / MAX_ALONG_SIDE, sqrt(area / ff_exact_round(&pixels)));
    map->columns = (int32_t)fmax(round(width / map->side), 1);
    map->rows = (int32_t)fmax(round(height / map->side), 1);
    map->corner[0] = low[0];
    map->corner[1] = low[1];
    FF_TRY(FF_NEW(map->height, map->columns * map->rows, error));
    FF_TRY(FF_NEW(map->at, map->columns * map->rows, error));
    FF_TRY(FF_NEW(map->has_outflow, map->columns * map->rows, error));
    survey own = {0};
    ff_status status = fill(map, space, &own, error);
    free(own.bed);
    free(own.lowest);
    free(own.cells);
    free(own.facts);
    return status;
}

void lowland_destroy(ff_lowland *map)
{
    free(map->height);
    free(map->at);
    free(map->has_outflow);
}
