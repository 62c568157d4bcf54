/* A mesh of one quadrilateral for each valid pixel of a raster. */
#include <stdlib.h>

#include "mesh/builder.h"

static const int corner_x[] = {0, 1, 1, 0}, corner_y[] = {0, 0, 1, 1};
static const int across_x[] = {0, 1, 0, -1}, across_y[] = {-1, 0, 1, 0}; /* by the place of a face */

static bool is_large(const ff_pixels *pixels)
{
    return pixels->columns * pixels->rows > MESH_PARALLEL_FROM;
}

static bool is_inside(const ff_pixels *pixels, int32_t column, int32_t row)
{
    return column >= 0 && column < pixels->columns && row >= 0 && row < pixels->rows;
}

static bool is_cell(const ff_pixels *pixels, int32_t column, int32_t row)
{
    return is_inside(pixels, column, row) &&
           (!pixels->valid || pixels->valid[row * pixels->columns + column]);
}

static bool is_node(const ff_pixels *pixels, int32_t column, int32_t row)
{
    return is_cell(pixels, column, row) || is_cell(pixels, column - 1, row) ||
           is_cell(pixels, column, row - 1) || is_cell(pixels, column - 1, row - 1);
}

/* [row] the number of its first node, and of its first cell. */
typedef struct {
    int32_t *node, *cell;
} row_starts;

static ff_status allocate(const ff_pixels *pixels, row_starts starts, ff_mesh *mesh, ff_error *error)
{
#pragma omp parallel for if (is_large(pixels))
    for (int32_t row = 0; row <= pixels->rows; row++) {
        int32_t cells = 0, nodes = 0;
        for (int32_t column = 0; column <= pixels->columns; column++) {
            cells += is_cell(pixels, column, row);
            nodes += is_node(pixels, column, row);
        }
        starts.cell[row + 1] = cells;
        starts.node[row + 1] = nodes;
    }
    int64_t cells = mesh_accumulate(starts.cell, pixels->rows + 1);
    int64_t nodes = mesh_accumulate(starts.node, pixels->rows + 1);
    if (cells == 0)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: every pixel is NODATA, so there are no cells", mesh->source);
    FF_TRY(mesh_check_size(mesh, (double)cells, (double)nodes, error));
    mesh->node_count = (int32_t)nodes;
    FF_TRY(FF_NEW(mesh->points, nodes, error));
    FF_TRY(FF_NEW(mesh->grid.position, cells, error));
    FF_TRY(FF_NEW(mesh->builder->grid_corners, cells, error));
    return mesh_allocate_cells(mesh, (int32_t)cells, 4 * (size_t)cells, error);
}

/* `left` are the nodes at its lower and upper left corner; the next to each is at its right. */
static void make_cell(ff_mesh *mesh, int32_t cell, int32_t position, const int32_t left[2])
{
    uint32_t corners = 0;
    for (int i = 0; i < 4; i++) {
        mesh->cell_nodes[4 * cell + i] = left[corner_y[i]] + corner_x[i];
        corners |= (uint32_t)(corner_x[i] + 2 * corner_y[i]) << 3 * i;
    }
    mesh->builder->grid_corners[cell] = corners;
    mesh->cell_shape[cell] = FF_QUAD;
    mesh->grid.position[cell] = position;
    mesh->cell_node_start[cell + 1] = 4 * (cell + 1);
}

/* Its cells, and the nodes below them. */
static void fill_row(const ff_pixels *pixels, row_starts starts, int32_t row, ff_mesh *mesh)
{
    int32_t cell = starts.cell[row], next[] = {starts.node[row], starts.node[row + 1]};
    for (int32_t column = 0; column <= pixels->columns; column++) {
        if (is_cell(pixels, column, row))
            make_cell(mesh, cell++, row * pixels->columns + column, next);
        next[1] += is_node(pixels, column, row + 1);
        if (!is_node(pixels, column, row))
            continue;
        double *point = mesh->points[next[0]++];
        point[0] = pixels->corner[0] + column * pixels->step[0];
        point[1] = pixels->corner[1] + row * pixels->step[1];
    }
}

static bool faces_nodata(const ff_pixels *pixels, int32_t column, int32_t row, int place)
{
    column += across_x[place], row += across_y[place];
    return is_inside(pixels, column, row) && !is_cell(pixels, column, row);
}

static ff_status mark_nodata(const ff_pixels *pixels, ff_mesh *mesh, ff_error *error)
{
    int boundary;
    FF_TRY(mesh_name_group(&mesh->boundaries, &mesh->boundary_count, "nodata", &boundary, error));
    FF_SCOPED uint8_t *places = NULL; /* [cell] a bit for each */
    FF_TRY(FF_NEW(places, mesh->cell_count, error));
#pragma omp parallel for if (is_large(pixels))
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        int32_t column = mesh->grid.position[cell] % pixels->columns,
                row = mesh->grid.position[cell] / pixels->columns;
        unsigned bits = 0;
        for (int place = 0; place < 4; place++)
            bits |= (unsigned)faces_nodata(pixels, column, row, place) << place;
        places[cell] = (uint8_t)bits;
    }
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        for (int place = 0; places[cell] >> place; place++)
            FF_TRY(places[cell] >> place & 1 ? mesh_mark_face(mesh, cell, place, boundary, error) : FF_OK);
    return FF_OK;
}

ff_status mesh_make_grid(const ff_pixels *pixels, const char *source, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(mesh_begin(mesh, source, error));
    FF_TRY(mesh_check_size(mesh, 0, (pixels->columns + 1.0) * (pixels->rows + 1.0), error));
    mesh->dimension = 2;
    mesh->grid =
        (ff_grid){.cells = {pixels->columns, pixels->rows, 1}, .step = {pixels->step[0], pixels->step[1]}};
    FF_SCOPED int32_t *room = NULL;
    FF_TRY(FF_NEW(room, 2 * ((size_t)pixels->rows + 2), error));
    row_starts starts = {room, room + pixels->rows + 2};
    FF_TRY(allocate(pixels, starts, mesh, error));
#pragma omp parallel for schedule(dynamic, 16) if (is_large(pixels))
    for (int32_t row = 0; row <= pixels->rows; row++)
        fill_row(pixels, starts, row, mesh);
    FF_TRY(mesh_mark_grid_sides(mesh, error));
    return mark_nodata(pixels, mesh, error);
}
