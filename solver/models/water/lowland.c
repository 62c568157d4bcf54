#include "solver/models/water/lowland.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "solver/models/water/tables.h"
#include "solver/problem/sample_cells.h"
#include "solver/problem/subgrid.h"
#include "solver/space/cells.h"

enum { MAX_ALONG_SIDE = 256 };

/* What the ranks pool about a square, by taking the greatest. */
enum { X, Y, OUTFLOW, FACTS };

ff_status bed_of_cells(const ff_space *space, double **bed, ff_error *error)
{
    FF_TRY(FF_NEW(*bed, space->stage.cells, error));
    const double *varying = space->problem->bed;
    double level = 0, *heights = *bed;
    if (space->stage.cell_data && space->stage.cells > 0)
        FF_TRY(space_download(space, &level, space->stage.cell_data, sizeof level, error));
#pragma omp parallel for if (space->stage.cells > FF_CELLS_WORTH_THREADS)
    for (int32_t i = 0; i < space->stage.cells; i++)
        heights[i] = varying ? varying[space->order[i]] : level;
    return FF_OK;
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

/* A rank's cells go in the order of their numbers, which settle ties. */
static inline void keep_lower(ff_least *lowest, ff_least other)
{
    if (other.value < lowest->value || (other.value == lowest->value && other.key < lowest->key))
        *lowest = other;
}

static ff_status find_lowest(const ff_lowland *map, const ff_space *space, const double *bed,
                             ff_least *lowest, int32_t *cells, double *highest, ff_error *error)
{
    int64_t count = (int64_t)map->columns * map->rows;
    int threads = space->stage.cells > FF_CELLS_WORTH_THREADS ? omp_get_max_threads() : 1;
    FF_SCOPED ff_least *found = NULL; /* [thread][square], by cell */
    FF_TRY(FF_NEW(found, threads * count, error));
    for (int64_t at = 0; at < threads * count; at++)
        found[at] = (ff_least){INFINITY, INT32_MAX};
    double most = -INFINITY;
#pragma omp parallel for reduction(max : most) num_threads(threads)
    for (int32_t i = 0; i < space->stage.cells; i++) {
        int32_t cover[2][2];
        cover_of(map, space->mesh, space->order[i], cover);
        most = bed[i] > most ? bed[i] : most;
        for (int32_t row = cover[1][0]; row <= cover[1][1]; row++)
            for (int32_t at = row * map->columns + cover[0][0]; at <= row * map->columns + cover[0][1]; at++)
                keep_lower(&found[omp_get_thread_num() * count + at], (ff_least){bed[i], space->order[i]});
    }
    for (int64_t square = 0; square < count; square++) {
        for (int thread = 1; thread < threads; thread++)
            keep_lower(&found[square], found[thread * count + square]);
        lowest[square] = found[square];
        cells[square] = found[square].key == INT32_MAX ? FF_NO_CELL : found[square].key;
        if (cells[square] != FF_NO_CELL)
            lowest[square].key = mesh_cell_number(space->mesh, cells[square]);
    }
    *highest = most;
    return FF_OK;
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
    double highest;
    FF_TRY(find_lowest(map, space, own->bed, own->lowest, own->cells, &highest, error));
    FF_TRY(collective_check(space->ranks, FF_OK, error));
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
    int64_t halves = 0;
#pragma omp parallel for reduction(+ : halves) if (space->stage.cells > FF_CELLS_WORTH_THREADS)
    for (int32_t i = 0; i < space->stage.cells; i++)
        halves += space->mesh->cell_shape[space->order[i]] == FF_TRIANGLE ? 1 : 2;
    ff_exact_add(&pixels, (double)halves / 2);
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
