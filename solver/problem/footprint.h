/* The pixels of the terrain that lie under a cell, and how water spreads among them. */
#pragma once

#include "solver/problem/flooding.h"
#include "solver/problem/problem.h"

/* What is sampled. */
typedef struct {
    const ff_mesh *mesh;
    const ff_value *bed, *manning; /* the second may be NULL */
    ff_grain grain;
    int margin; /* pixels that are sampled around a cell: 0, or FF_DITCH_MARGIN to find diagonal ditches */
    double low[3], high[3]; /* the mesh's bounds, which a margin does not pass */
    const int32_t *seeds;   /* [cell] a pixel in its basin, or -1 for the lowest on its rim; or NULL */
} ff_ground;

enum { FF_DITCH_MARGIN = 2 };

typedef struct {
    double area;        /* of its part in the cell; 0 if it lies outside, or in a gap of the map */
    double per_manning; /* 1 / n */
} ff_pixel;

/* A rectangle of pixels round a cell, x fastest. Under a small cell they are the grain's, split evenly. */
typedef struct {
    int32_t cell, columns, rows;
    ff_grain grain; /* its corner is the rectangle's */
    FF_LIST(ff_pixel) pixels;
    FF_LIST(double) height;  /* NaN in gaps; without a margin also outside the cell */
    FF_LIST(double) passage; /* with a margin: the same, but lower where a ditch passes the corner */
} ff_footprint;

typedef ff_status ff_footprint_visit(void *context, const ff_footprint *footprint, ff_error *error);

/* Samples the ground under the `count` cells of a list, or with no list under all, and calls `visit`, from
 * many threads at once. A cell with nothing but gaps is refused. */
ff_status footprints_visit(const ff_ground *ground, const int32_t *cells, int32_t count,
                           ff_footprint_visit *visit, void *context, ff_error *error);

/* The pixel of the cell that holds a point, or -1. */
int32_t footprint_find(const ff_footprint *footprint, const double point[2]);
void footprint_center(const ff_footprint *footprint, int32_t pixel, double center[2]);

/* A face is sampled twice for each pixel along it, in the same order from both sides. `entry` is of the
 * mesh's `cell_faces`. This gives the pixel that many steps into the cell from a sample, or -1. */
int32_t footprint_count_samples(const ff_ground *ground, int32_t face);
int32_t footprint_beside(const ff_ground *ground, const ff_footprint *footprint, int32_t entry,
                         int32_t sample, int32_t steps);

/* A cell's water lies in one basin, that of its seed, which is the first of the flooding's
 * order. This finds how high it must stand to reach each pixel without leaving the cell. So a levee holds
 * wherever it crosses. */
ff_status footprint_flood(const ff_ground *ground, const ff_footprint *footprint, ff_flooding *flooding,
                          ff_error *error);

/* The same from these pixels, where the water stands at their `levels` if those are given. */
ff_status footprint_flood_from(const ff_footprint *footprint, const int32_t *seeds, const double *levels,
                               int32_t count, ff_flooding *flooding, ff_error *error);

/* Fills `passage`, once the heights are there. */
void footprint_find_passages(ff_footprint *footprint);
