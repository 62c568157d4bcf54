#include "solver/problem/subgrid_tables.h"

#include <stdlib.h>

#include "solver/physics/hypsometry.h"

/* m: the crest of a face that lies in a gap of the map. */
static const double never_reached = 1e9;

static int compare_heights(const void *left, const void *right)
{
    const ff_ground_sample *a = left, *b = right;
    return a->height != b->height ? (a->height > b->height) - (a->height < b->height)
           : a->share != b->share ? (a->share > b->share) - (a->share < b->share)
                                  : (a->per_manning > b->per_manning) - (a->per_manning < b->per_manning);
}

void samples_sort(ff_ground_sample *samples, int32_t count)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_heights);
}

double samples_level(const ff_ground_sample *samples, int32_t count, double depth)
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

int32_t samples_of_cell(const ff_footprint *footprint, const double origin[2], const double gradient[2],
                        ff_ground_sample *samples)
{
    int32_t count = 0;
    double area = 0, center[2];
    for (int32_t i = 0; i < (int32_t)footprint->pixels.count; i++) {
        ff_pixel pixel = footprint->pixels.items[i];
        footprint_center(footprint, i, center);
        double plane = gradient[0] * (center[0] - origin[0]) + gradient[1] * (center[1] - origin[1]);
        if (pixel.area > 0)
            samples[count++] =
                (ff_ground_sample){footprint->height.items[i] - plane, pixel.area, pixel.per_manning};
        area += pixel.area;
    }
    for (int32_t i = 0; i < count; i++)
        samples[i].share /= area;
    samples_sort(samples, count);
    return count;
}

/* Makes the heights those over the lowest, and gives that. */
static double take_lowest_off(ff_ground_sample *samples, int32_t count)
{
    double lowest = samples[0].height;
    for (int32_t i = 0; i < count; i++)
        samples[i].height -= lowest;
    return lowest;
}

static void fill_header(const ff_mesh *mesh, const ff_footprint *footprint, const ff_ground_sample *samples,
                        int32_t count, float *table)
{
    double relief = 0, area = 0, perimeter = 0, whole = mesh->cell_volume[footprint->cell];
    for (int32_t i = 0; i < count; i++)
        relief += samples[i].share * samples[i].height;
    for (size_t i = 0; i < footprint->pixels.count; i++)
        area += footprint->pixels.items[i].area;
    for (int32_t at = mesh->cell_face_start[footprint->cell]; at < mesh->cell_face_start[footprint->cell + 1];
         at++)
        perimeter += mesh->face_area[FF_ENTRY_SOURCE(mesh->cell_faces[at])];
    double full = fmax(samples[count - 1].height - relief, LEAST_RELIEF);
    table[CELL_RELIEF] = relief > LEAST_RELIEF ? (float)relief : 0;
    table[CELL_SPANS] = (float)(SPANS / real_sqrt(full / (full + table[CELL_RELIEF] + LEAST_RELIEF)));
    table[CELL_PER_COVER] = area > (1 - 1e-5) * whole ? 1 : (float)(whole / area);
    table[CELL_COMPACTNESS] = (float)(whole / perimeter);
}

ff_status tabulate_cell(const ff_mesh *mesh, const ff_footprint *footprint, const double fall[2],
                        float *table, double *bed, ff_error *error)
{
    FF_SCOPED ff_ground_sample *samples = NULL;
    FF_TRY(FF_NEW(samples, footprint->pixels.count, error));
    const double *center = mesh->cell_center + 2 * (int64_t)footprint->cell;
    int32_t count = samples_of_cell(footprint, center, (const double[]){0, 0}, samples);
    double lowest = take_lowest_off(samples, count), tilted = lowest;
    fill_header(mesh, footprint, samples, count, table);
    double relief = table[CELL_RELIEF], spans = table[CELL_SPANS];
    *bed = lowest + relief;
    float *rows = table + CELL_HEADER;
    for (int64_t row = 1; row <= SPANS; row++) {
        double depth = depth_at_row((int)row, spans, relief);
        double come = row < SPANS && relief > 0 ? (samples_level(samples, count, depth) - depth) / relief : 1;
        rows[COLUMNS * row] = (float)fmin(fmax(come, rows[COLUMNS * (row - 1)]), 1);
    }
    if (fall[0] != 0 || fall[1] != 0) {
        samples_of_cell(footprint, center, fall, samples);
        tilted = take_lowest_off(samples, count);
    }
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
    return FF_OK;
}

void tabulate_face(const ff_ground_sample *samples, int32_t count, float *table, double *crest,
                   double *relief)
{
    double cover = 0;
    *crest = never_reached, *relief = 0;
    for (int32_t i = 0; i < count; i++)
        *crest = fmin(*crest, samples[i].height), cover += samples[i].share;
    for (int32_t i = 0; i < count; i++)
        *relief += samples[i].share / cover * (samples[i].height - *crest);
    *relief = *relief > 1e-6 ? *relief : 0;
    for (int64_t row = 0; row <= SPANS; row++) {
        double height = *relief > 0 ? depth_at_row((int)row, SPANS, *relief) : 1e3;
        flow found = flow_under(samples, count, *crest + height);
        table[COLUMNS * row] = (float)(found.depth / height);
        table[COLUMNS * row + 1] = found.depth > 0 ? equivalent_manning(found, height) : 1;
    }
}
