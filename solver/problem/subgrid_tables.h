/* Makes one table of solver/physics/hypsometry.h from samples of the ground. */
#pragma once

#include "solver/problem/footprint.h"

typedef struct {
    double height, share, per_manning; /* the shares of all add up to 1 or less */
} ff_ground_sample;

/* A pixel's part in a cell. */
typedef struct {
    double offset[2]; /* from the centroid */
    double height, area, per_manning;
} ff_plot;

ff_plot plot_of(const ff_mesh *mesh, const ff_footprint *footprint, int32_t pixel);

/* All that a cell holds. */
typedef struct {
    const ff_plot *plots;
    int32_t count;
    double area;
    const double *fall; /* the gradient along which it drains */
} ff_land;

/* Returns the mean bed. `samples` get the plots, sorted by their heights over the fall. */
double tabulate_cell(const ff_mesh *mesh, int32_t cell, const ff_land *land, ff_ground_sample *samples,
                     float *table);

/* Over its crest. */
double face_height_at_row(int row, double relief);

/* With no samples the face is closed. */
void tabulate_face(const ff_ground_sample *samples, int32_t count, float *table, double *crest,
                   double *relief);
