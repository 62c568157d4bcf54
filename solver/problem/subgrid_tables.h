/* Makes one table of solver/physics/hypsometry.h from samples of the ground. */
#pragma once

#include "solver/problem/footprint.h"

typedef struct {
    double height, share, per_manning; /* the shares of all add up to 1 or less */
} ff_ground_sample;

/* The level at which they hold a mean depth. They must be sorted by height. */
void samples_sort(ff_ground_sample *samples, int32_t count);
double samples_level(const ff_ground_sample *samples, int32_t count, double depth);

/* Lists a cell's pixels, sorted by their heights over a plane through `origin` with that gradient, with
 * shares that add up to 1. Returns how many. */
int32_t samples_of_cell(const ff_footprint *footprint, const double origin[2], const double gradient[2],
                        ff_ground_sample *samples);

/* `fall` is the gradient along which the land drains. Gives the mean bed. */
ff_status tabulate_cell(const ff_mesh *mesh, const ff_footprint *footprint, const double fall[2],
                        float *table, double *bed, ff_error *error);

/* With no samples the face is closed. */
void tabulate_face(const ff_ground_sample *samples, int32_t count, float *table, double *crest,
                   double *relief);
