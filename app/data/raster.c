#include "app/data/raster.h"

#include <math.h>

enum { PIXELS_WORTH_THREADS = 50000 };

static double pixel(const ff_raster *raster, int32_t column, int32_t row)
{
    bool is_inside = column >= 0 && column < raster->columns && row >= 0 && row < raster->rows;
    return is_inside ? raster->values[(size_t)row * raster->columns + column] : NAN;
}

/* In pixels from the first pixel's centre. Within rounding of a centre is at it. */
static double pixel_position(const ff_raster *raster, double coordinate, int axis)
{
    double position = (coordinate - raster->corner[axis]) / raster->step[axis] - 0.5;
    double rounding = 1e-9 + 1e-15 * fabs(coordinate) / raster->step[axis];
    return fabs(position - rint(position)) <= rounding ? rint(position) : position;
}

static double nearest_valid(const ff_raster *raster, double u, double v)
{
    double nearest = INFINITY, value = NAN;
    for (int32_t row = (int32_t)rint(v) - 1; row <= (int32_t)rint(v) + 1; row++)
        for (int32_t column = (int32_t)rint(u) - 1; column <= (int32_t)rint(u) + 1; column++) {
            double distance = (u - column) * (u - column) + (v - row) * (v - row);
            if (!isnan(pixel(raster, column, row)) && distance < nearest) {
                nearest = distance;
                value = pixel(raster, column, row);
            }
        }
    return value;
}

double raster_sample(const ff_raster *raster, double x, double y, bool takes_nearest)
{
    double u = pixel_position(raster, x, 0), v = pixel_position(raster, y, 1);
    if (!(raster->rows > 0 && u > -1.5 && u < raster->columns + 0.5 && v > -1.5 && v < raster->rows + 0.5))
        return NAN;
    u = fmin(fmax(u, 0), raster->columns - 1);
    v = fmin(fmax(v, 0), raster->rows - 1);
    if (takes_nearest)
        return nearest_valid(raster, u, v);
    int32_t column = (int32_t)floor(u), row = (int32_t)floor(v);
    double base = NAN, weights = 0, sum = 0; /* summed as differences, so that level ground stays level */
    for (int corner = 0; corner < 4; corner++) {
        double value = pixel(raster, column + corner % 2, row + corner / 2);
        double weight = (corner % 2 ? u - column : column + 1 - u) * (corner / 2 ? v - row : row + 1 - v);
        if (isnan(value) || weight == 0)
            continue;
        base = weights == 0 ? value : base;
        weights += weight;
        sum += weight * (value - base);
    }
    return weights > 0 ? base + sum / weights : nearest_valid(raster, u, v);
}

bool raster_has_gap(const ff_raster *raster, double x, double y)
{
    double u = rint(pixel_position(raster, x, 0)), v = rint(pixel_position(raster, y, 1));
    return u >= 0 && u < raster->columns && v >= 0 && v < raster->rows &&
           isnan(pixel(raster, (int32_t)u, (int32_t)v));
}

ff_blocks raster_blocks(const ff_raster *raster, double cell_size)
{
    ff_blocks blocks;
    for (int axis = 0; axis < 2; axis++) {
        double all = axis == 0 ? raster->columns : raster->rows;
        blocks.pixels[axis] = (int32_t)fmin(fmax(rint(cell_size / raster->step[axis]), 1), all);
        blocks.counts[axis] = (int32_t)floor(all / blocks.pixels[axis] + 0.25);
    }
    return blocks;
}

/* The last blocks end where the raster does. */
static bool has_data(const ff_raster *raster, ff_blocks blocks, int32_t column, int32_t row)
{
    int32_t right = column + 1 < blocks.counts[0] ? (column + 1) * blocks.pixels[0] : raster->columns;
    int32_t top = row + 1 < blocks.counts[1] ? (row + 1) * blocks.pixels[1] : raster->rows;
    for (int32_t y = row * blocks.pixels[1]; y < top; y++)
        for (int32_t x = column * blocks.pixels[0]; x < right; x++)
            if (!isnan(pixel(raster, x, y)))
                return true;
    return false;
}

ff_status raster_mark_blocks(const ff_raster *raster, ff_blocks blocks, uint8_t **valid, int64_t *count,
                             ff_error *error)
{
    FF_TRY(FF_NEW(*valid, (int64_t)blocks.counts[0] * blocks.counts[1], error));
    int64_t marked = 0;
#pragma omp parallel for reduction(+ : marked) if ((int64_t)raster->columns * raster->rows > PIXELS_WORTH_THREADS)
    for (int32_t row = 0; row < blocks.counts[1]; row++)
        for (int32_t column = 0; column < blocks.counts[0]; column++)
            marked += (*valid)[(int64_t)row * blocks.counts[0] + column] =
                has_data(raster, blocks, column, row);
    *count = marked;
    return FF_OK;
}

ff_status raster_make_mesh(const ff_raster *raster, ff_blocks blocks, const char *source, ff_mesh *mesh,
                           ff_error *error)
{
    FF_SCOPED uint8_t *valid = NULL;
    int64_t count;
    FF_TRY(raster_mark_blocks(raster, blocks, &valid, &count, error));
    ff_pixels pixels = {blocks.counts[0],
                        blocks.counts[1],
                        {raster->corner[0], raster->corner[1]},
                        {raster->step[0] * blocks.pixels[0], raster->step[1] * blocks.pixels[1]},
                        valid};
    FF_TRY(mesh_make_grid(&pixels, source, mesh, error));
    for (int axis = 0; axis < 2; axis++) {
        double last = raster->corner[axis] + (blocks.counts[axis] - 0.5) * pixels.step[axis];
        double end = raster->corner[axis] + (axis == 0 ? raster->columns : raster->rows) * raster->step[axis];
#pragma omp parallel for if (mesh->node_count > PIXELS_WORTH_THREADS)
        for (int32_t node = 0; node < mesh->node_count; node++)
            mesh->points[node][axis] = mesh->points[node][axis] > last ? end : mesh->points[node][axis];
    }
    return FF_OK;
}
