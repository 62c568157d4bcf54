#include "solver/problem/subgrid_tables.h"

#include <stdlib.h>

#include "solver/physics/hypsometry.h"
#include "solver/problem/subgrid.h"

static int compare_heights(const void *left, const void *right)
{
    const ff_ground_sample *a = left, *b = right;
    return a->height != b->height ? (a->height > b->height) - (a->height < b->height)
           : a->share != b->share ? (a->share > b->share) - (a->share < b->share)
                                  : (a->per_manning > b->per_manning) - (a->per_manning < b->per_manning);
}

ff_plot plot_of(const ff_mesh *mesh, const ff_footprint *footprint, int32_t pixel)
{
    ff_plot plot = {{0, 0},
                    footprint->height.items[pixel],
                    footprint->pixels.items[pixel].area,
                    footprint->pixels.items[pixel].per_manning};
    footprint_center(footprint, pixel, plot.offset);
    for (int axis = 0; axis < 2; axis++)
        plot.offset[axis] -= mesh->cell_center[2 * (int64_t)footprint->cell + axis];
    return plot;
}

/* The level at which they hold a mean depth. They must be sorted by height. */
static double samples_level(const ff_ground_sample *samples, int32_t count, double depth)
{
    double wet = samples[0].share;
    int32_t last = 0;
    for (; last + 1 < count && depth > wet * (samples[last + 1].height - samples[last].height); last++) {
        depth -= wet * (samples[last + 1].height - samples[last].height);
        wet += samples[last + 1].share;
    }
    return samples[last].height + depth / wet;
}

typedef struct {
    double depth, conveyance; /* means */
} flow;

static flow flow_under(const ff_ground_sample *samples, int32_t count, double level)
{
    flow sum = {0, 0};
    for (const ff_ground_sample *it = samples; it < samples + count; it++) {
        double depth = level - it->height;
        if (depth <= 0)
            continue;
        sum.depth += it->share * depth;
        sum.conveyance += it->share * it->per_manning * square(depth) * inverse_cube_root(depth);
    }
    return sum;
}

/* The n with which Manning's formula gives that flow's mean velocity at a depth. */
static float equivalent_manning(flow found, double depth)
{
    return (float)(depth * inverse_cube_root(depth) * found.depth / found.conveyance);
}

/* At a place among a table's rows. Row 0 is looked at from a little way in. */
static double depth_at_row(int row, double spans, double relief)
{
    double root = fmax(row, 0.5) / spans;
    return (relief + LEAST_RELIEF) * square(root) / fmax(1 - square(root), 1e-9);
}

/* Returns the lowest height, which it takes off all. */
static double sort_over_plane(const ff_land *land, const double gradient[2], ff_ground_sample *samples)
{
    for (int32_t i = 0; i < land->count; i++) {
        const ff_plot *it = land->plots + i;
        samples[i] = (ff_ground_sample){it->height - dot(vec_from(gradient), vec_from(it->offset)),
                                        it->area / land->area, it->per_manning};
    }
    qsort(samples, (size_t)land->count, sizeof *samples, compare_heights);
    double lowest = samples[0].height;
    for (int32_t i = 0; i < land->count; i++)
        samples[i].height -= lowest;
    return lowest;
}

static void fill_header(const ff_mesh *mesh, int32_t cell, const ff_land *land,
                        const ff_ground_sample *samples, float *table)
{
    double relief = 0, perimeter = 0, whole = mesh->cell_volume[cell];
    for (int32_t i = 0; i < land->count; i++)
        relief += samples[i].share * samples[i].height;
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++)
        perimeter += mesh->face_area[FF_ENTRY_SOURCE(mesh->cell_faces[at])];
    double full = fmax(samples[land->count - 1].height - relief, LEAST_RELIEF);
    table[CELL_RELIEF] = relief > LEAST_RELIEF ? (float)relief : 0;
    table[CELL_SPANS] = (float)(SPANS / real_sqrt(full / (full + table[CELL_RELIEF] + LEAST_RELIEF)));
    table[CELL_PER_COVER] = fabs(land->area / whole - 1) < 1e-5 ? 1 : (float)(whole / land->area);
    table[CELL_COMPACTNESS] = (float)(whole / perimeter);
}

double tabulate_cell(const ff_mesh *mesh, int32_t cell, const ff_land *land, ff_ground_sample *samples,
                     float *table)
{
    int32_t count = land->count;
    const double *fall = land->fall;
    double lowest = sort_over_plane(land, (const double[]){0, 0}, samples);
    fill_header(mesh, cell, land, samples, table);
    double relief = table[CELL_RELIEF], spans = table[CELL_SPANS];
    float *rows = table + CELL_HEADER;
    for (int64_t row = 1; row <= SPANS; row++) {
        double depth = depth_at_row((int)row, spans, relief);
        double come = row < SPANS && relief > 0 ? (samples_level(samples, count, depth) - depth) / relief : 1;
        rows[COLUMNS * row] = (float)fmin(fmax(come, rows[COLUMNS * (row - 1)]), 1);
    }
    double tilted = fall[0] != 0 || fall[1] != 0 ? sort_over_plane(land, fall, samples) : lowest;
    table[CELL_FALL] = (float)fall[0], table[CELL_FALL + 1] = (float)fall[1];
    table[CELL_FALL + 2] =
        (float)(4 * table[CELL_COMPACTNESS] * real_sqrt(square(fall[0]) + square(fall[1])));
    for (int64_t row = 0; row <= SPANS; row++) {
        double depth = depth_at_row((int)row, spans, relief);
        double level = samples_level(samples, count, depth);
        rows[COLUMNS * row + 1] =
            equivalent_manning(flow_under(samples, count, level), depth / table[CELL_PER_COVER]);
        table[CELL_LIFT + row] = (float)((tilted - lowest) + (level - depth) - relief * rows[COLUMNS * row]);
    }
    for (int32_t i = 0; i < count; i++)
        samples[i].height += tilted;
    return lowest + relief;
}

double face_height_at_row(int row, double relief)
{
    return depth_at_row(row, SPANS, relief);
}

void tabulate_face(const ff_ground_sample *samples, int32_t count, float *table, double *crest,
                   double *relief)
{
    double cover = 0;
    *crest = FF_NEVER_REACHED, *relief = 0;
    for (int32_t i = 0; i < count; i++)
        *crest = fmin(*crest, samples[i].height), cover += samples[i].share;
    for (int32_t i = 0; i < count; i++)
        *relief += samples[i].share / cover * (samples[i].height - *crest);
    *relief = *relief > 1e-6 ? *relief : 0;
    for (int64_t row = 0; row <= SPANS; row++) {
        double height = *relief > 0 ? face_height_at_row((int)row, *relief) : 1e3;
        flow found = flow_under(samples, count, *crest + height);
        table[COLUMNS * row] = (float)(found.depth / height);
        table[COLUMNS * row + 1] = found.depth > 0 ? equivalent_manning(found, height) : 1;
    }
}
