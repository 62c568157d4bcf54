/* A mesh of one quadrilateral for each valid pixel of a raster. */
#include <stdlib.h>

#include "mesh/builder.h"

static const int corner_x[] = {0, 1, 1, 0}, corner_y[] = {0, 0, 1, 1};
static const int across_x[] = {0, 1, 0, -1}, across_y[] = {-1, 0, 1, 0}; /* by the place of a face */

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

static ff_status allocate(const ff_pixels *pixels, ff_mesh *mesh, ff_error *error)
{
    size_t cells = 0, nodes = 0;
    for (int32_t row = 0; row <= pixels->rows; row++)
        for (int32_t column = 0; column <= pixels->columns; column++) {
            cells += is_cell(pixels, column, row);
            nodes += is_node(pixels, column, row);
        }
    if (cells == 0)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: every pixel is NODATA, so there are no cells", mesh->source);
    FF_TRY(mesh_check_size(mesh, (double)cells, (double)nodes, error));
    FF_TRY(FF_NEW(mesh->points, nodes, error));
    FF_TRY(FF_NEW(mesh->grid.position, cells, error));
    FF_TRY(FF_NEW(mesh->builder->grid_corners, cells, error));
    return mesh_allocate_cells(mesh, (int32_t)cells, 4 * cells, error);
}

static void add_node_row(const ff_pixels *pixels, int32_t row, int32_t *numbers, ff_mesh *mesh)
{
    for (int32_t column = 0; column <= pixels->columns; column++) {
        if (!is_node(pixels, column, row))
            continue;
        numbers[column] = mesh->node_count++;
        mesh->points[numbers[column]][0] = pixels->corner[0] + column * pixels->step[0];
        mesh->points[numbers[column]][1] = pixels->corner[1] + row * pixels->step[1];
    }
}

/* `numbers` has room for two rows of nodes. */
static void fill(const ff_pixels *pixels, int32_t *numbers, ff_mesh *mesh)
{
    int32_t *rows[] = {numbers, numbers + pixels->columns + 1}, cell = 0;
    add_node_row(pixels, 0, rows[0], mesh);
    for (int32_t row = 0; row < pixels->rows; row++) {
        add_node_row(pixels, row + 1, rows[(row + 1) % 2], mesh);
        for (int32_t column = 0; column < pixels->columns; column++) {
            if (!is_cell(pixels, column, row))
                continue;
            for (int i = 0; i < 4; i++) {
                mesh->cell_nodes[4 * cell + i] = rows[(row + corner_y[i]) % 2][column + corner_x[i]];
                mesh->builder->grid_corners[cell] |= (uint32_t)(corner_x[i] + 2 * corner_y[i]) << 3 * i;
            }
            mesh->cell_shape[cell] = FF_QUAD;
            mesh->grid.position[cell++] = row * pixels->columns + column;
            mesh->cell_node_start[cell] = 4 * cell;
        }
    }
}

static ff_status mark_nodata(const ff_pixels *pixels, ff_mesh *mesh, ff_error *error)
{
    int boundary;
    FF_TRY(mesh_name_group(&mesh->boundaries, &mesh->boundary_count, "nodata", &boundary, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        for (int place = 0; place < 4; place++) {
            int32_t column = mesh->grid.position[cell] % pixels->columns + across_x[place];
            int32_t row = mesh->grid.position[cell] / pixels->columns + across_y[place];
            if (!is_inside(pixels, column, row) || is_cell(pixels, column, row))
                continue;
            FF_TRY(mesh_mark_face(mesh, cell, place, boundary, error));
        }
    return FF_OK;
}

ff_status mesh_make_grid(const ff_pixels *pixels, const char *source, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(mesh_begin(mesh, source, error));
    FF_TRY(mesh_check_size(mesh, 0, (pixels->columns + 1.0) * (pixels->rows + 1.0), error));
    mesh->dimension = 2;
    mesh->grid =
        (ff_grid){.cells = {pixels->columns, pixels->rows, 1}, .step = {pixels->step[0], pixels->step[1]}};
    FF_TRY(allocate(pixels, mesh, error));
    int32_t *numbers;
    FF_TRY(FF_NEW(numbers, 2 * ((size_t)pixels->columns + 1), error));
    fill(pixels, numbers, mesh);
    free(numbers);
    FF_TRY(mesh_mark_grid_sides(mesh, error));
    return mark_nodata(pixels, mesh, error);
}
