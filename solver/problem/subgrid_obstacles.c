/* Water that goes round a pier or the corner of a house within a cell loses momentum, which no face shows.
 * The wet part of what stands clear of the water has a frontal area for each direction. A straight bank has
 * none along itself, so the least of them is what no flow can avoid. */
#include "solver/physics/hypsometry.h"
#include "solver/problem/subgrid_builder.h"

/* Half the drag coefficient, for that area summed over front and back: 2 for a square pier, and 1.2 for a
 * round one, whose sum is pi / 2 of its width. */
static const double drag_of_frontal_area = 0.45;

/* The steps of a pixelated bank show less than this share of its area along it. */
static const double pixelation = 0.1;

/* Sobel's, of three by three values. */
static vec gradient_of(const double values[9], const ff_grain *grain)
{
    vec sum = {{values[2] - values[0] + 2 * (values[5] - values[3]) + values[8] - values[6],
                values[6] - values[0] + 2 * (values[7] - values[1]) + values[8] - values[2]}};
    return (vec){{sum.at[0] / (8 * grain->step[0]), sum.at[1] / (8 * grain->step[1])}};
}

/* Adds xx, xy and yy to each row in which the pixel is at the water's edge. */
static void add_pixel(const ff_mesh *mesh, const ff_footprint *footprint, int32_t pixel, const double fall[2],
                      double gap, const form_drag *table, double areas[DRAG_ROWS][3])
{
    ff_plot plot = plot_of(mesh, footprint, pixel);
    double heights[9], depths[9], low = INFINITY, high = -INFINITY;
    for (int k = 0; k < 9; k++) {
        int x = k % 3 - 1, y = k / 3 - 1;
        double height = footprint->height.items[pixel + y * footprint->columns + x];
        heights[k] = (isnan(height) ? plot.height + gap : height) - table->lowest -
                     fall[0] * (plot.offset[0] + x * footprint->grain.step[0]) -
                     fall[1] * (plot.offset[1] + y * footprint->grain.step[1]);
        low = real_min(low, heights[k]), high = real_max(high, heights[k]);
    }
    vec up = gradient_of(heights, &footprint->grain);
    for (int row = 0; row < DRAG_ROWS && table->height[row] < high; row++) {
        if (table->height[row] <= low)
            continue;
        for (int k = 0; k < 9; k++)
            depths[k] = real_max(table->height[row] - heights[k], 0.0);
        vec shoaling = gradient_of(depths, &footprint->grain);
        double weight = plot.area * real_sqrt(dot(shoaling, shoaling)) / (dot(up, up) + 1e-100);
        for (int k = 0; k < 3; k++)
            areas[row][k] += weight * up.at[k / 2] * up.at[(k + 1) / 2];
    }
}

void form_drag_tabulate(const ff_mesh *mesh, const ff_footprint *footprint, const double fall[2],
                        const ff_ground_sample *samples, int32_t count, double area, form_drag *table)
{
    double areas[DRAG_ROWS][3] = {{0}}, range = samples[count - 1].height - samples[0].height;
    double gap = 1e3; /* m over the ground beside it; but at the mesh's edge it is no wall */
    for (int32_t at = mesh->cell_face_start[footprint->cell]; at < mesh->cell_face_start[footprint->cell + 1];
         at++)
        gap = mesh_cell_across(mesh, mesh->cell_faces[at]) == FF_NO_CELL ? 0 : gap;
    table->lowest = samples[0].height;
    for (int row = 0; row < DRAG_ROWS; row++) {
        double height = 0.999 * range * square((row + 1.0) / DRAG_ROWS), depth = 0;
        for (int32_t i = 0; i < count && samples[i].height - table->lowest < height; i++)
            depth += samples[i].share * (height - (samples[i].height - table->lowest));
        table->height[row] = (float)height, table->depth[row] = (float)depth;
    }
    for (int32_t pixel = 0; range > LEAST_DAM && pixel < (int32_t)footprint->pixels.count; pixel++)
        if (footprint->pixels.items[pixel].area > 0)
            add_pixel(mesh, footprint, pixel, fall, gap, table, areas);
    for (int row = 0; row < DRAG_ROWS; row++) {
        double mean = 0.5 * (areas[row][0] + areas[row][2]);
        double spread = real_sqrt(square(0.5 * (areas[row][0] - areas[row][2])) + square(areas[row][1]));
        double least = fmax((mean - spread) - pixelation * (mean + spread), 0) / (1 - pixelation);
        table->drag[row] = least > 0 ? (float)(drag_of_frontal_area * least / (area * table->depth[row])) : 0;
    }
}

/* For the speed in a face with that mean depth, where the cell's is lower if it has more water. Over its
 * highest ground a cell has none. `weight` gets the cell's mean depth. */
static double drag_at(const form_drag *table, double level, double face_depth, double *weight)
{
    double height = level - table->lowest;
    int row = 0;
    while (row < DRAG_ROWS && table->height[row] < height)
        row++;
    *weight = row == DRAG_ROWS ? table->depth[row - 1] + (height - table->height[row - 1]) : 0;
    if (row == DRAG_ROWS || height <= 0)
        return 0;
    int before = row - (row > 0);
    double share =
        row > 0 ? (height - table->height[before]) / (table->height[row] - table->height[before]) : 0;
    double depth = row > 0 ? table->depth[before] + share * (table->depth[row] - table->depth[before])
                           : table->depth[0] * height / table->height[0];
    *weight = depth;
    return (table->drag[before] + share * (table->drag[row] - table->drag[before])) *
           square(fmin(face_depth / (depth + 1e-100), 1));
}

void builder_add_form_drag(const builder *self, int32_t face)
{
    ff_subgrid *made = self->made;
    const ff_mesh *mesh = made->ground.mesh;
    float *rows = made->face_tables + (int64_t)face * FACE_TABLE;
    const int32_t *cells = mesh->face_cells[face];
    if (made->face_relief[face] ==
        0) { /* its rows are all alike, so they may lie where the drag needs them */
        for (int side = 0; side < 2; side++)
            for (int row = 0; row < DRAG_ROWS; row++)
                made->face_relief[face] =
                    self->obstacles[cells[side]].drag[row] > 0 ? 1 : made->face_relief[face];
    }
    for (int64_t row = 0; row <= SPANS && made->face_relief[face] > 0; row++) {
        double height = face_height_at_row((int)row, made->face_relief[face]), drag = 0, mass = 1e-100,
               offset[3];
        for (int side = 0; side < 2; side++) {
            mesh_offset_of(mesh, FF_ENTRY(face, side), offset);
            double level =
                made->crest[face] + height - dot(vec_from(made->fall[cells[side]]), vec_from(offset));
            double depth,
                own = drag_at(self->obstacles + cells[side], level, rows[COLUMNS * row] * height, &depth);
            drag += depth * made->cover[cells[side]] * own, mass += depth * made->cover[cells[side]];
        }
        float *manning = rows + COLUMNS * row + 1;
        if (drag > 0)
            *manning =
                (float)real_sqrt(square(*manning) + drag / (mass * self->gravity * manning_drag(1, height)));
    }
}
