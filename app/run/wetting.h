/* When a pixel below a cell was wet, from that cell's rungs: see solver/physics/structures.h. */
#pragma once

#include "solver/problem/subgrid.h"

/* A cell's water, at its peak or now. */
typedef struct {
    double depth, velocity[2];
    double last_depth, last_velocity[2]; /* now; with another tilt, that may stand higher in places */
    double peak_time, end;               /* the second is the run's */
    const double *rungs;                 /* its own number in row FF_RUNGS_WET; NULL if none were kept */
    int64_t stride;
} ff_cell_flood;

typedef struct {
    double arrival, duration;
} ff_wetting;

/* Of the surface over a `level` at a point, which is below that of the peak. */
ff_wetting wetting_at(const ff_subgrid *subgrid, int32_t cell, const ff_cell_flood *flood,
                      const double point[2], double level);
