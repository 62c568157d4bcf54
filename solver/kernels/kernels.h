/* The build compiles each model once for each dimension and target. This is how the rest finds the result. */
#pragma once

#include "solver/kernels/job.h"
#include "solver/kernels/step_end.h"
#include "solver/kernels/tile.h"

FF_BEGIN_C

/* The sizes of solver/physics/model.h, and the target's layout. */
typedef struct {
    int states, primitives, cell_data, face_data, auxiliary, diffusive, flux_sides, slopes, surface_values;
    int staggered, conserved, sums;
    int lanes, group, far_group, far_run;
    int value_pitch, slope_pitch, far_pitch, flux_pitch; /* in scalars */
    int scalar_bytes;
    bool fused;        /* a tile finds the slopes it needs itself, also for the cells around it */
    bool holds_slopes; /* or it copies them, to have them in its own memory */
} ff_sizes;

#define FF_SIZES_OF_THIS_BUILD                                                                               \
    {                                                                                                        \
        STATES, PRIMITIVES, CELL_DATA, FACE_DATA, AUXILIARY, DIFFUSIVE, FLUX_SIDES, SLOPES, SURFACE_VALUES,  \
            STAGGERED, CONSERVED, SUMS, LANES, GROUP, FAR_GROUP, FAR_RUN(SLOPES), RECORD_PITCH(PRIMITIVES),  \
            RECORD_PITCH(SLOPES), FAR_PITCH(SLOPES), RECORD_PITCH(SUMS), sizeof(scalar), FUSED, HOLDS_SLOPES \
    }

/* Sets the states and records of `count` cells from their inputs and data; all arrays are [value][count].
 * Returns the first cell whose state is not physical, or -1. */
typedef int32_t ff_initial_kernel(const ff_physics *physics, const ff_location *locations, const double *pool,
                                  int32_t count, const double *data, double *out);

typedef struct ff_reference_arrays ff_reference_arrays;
typedef struct ff_implicit_job ff_implicit_job;
typedef struct ff_linear_pass ff_linear_pass;

/* How a GPU runs the tiles. */
typedef struct {
    void *stream;
    int threads;
    size_t scratch_bytes;
    int first, count;
    bool chained;
} ff_launch;

/* Each target fills in its own members. With "_single" behind its name it has only those of a stage. */
typedef struct {
    ff_sizes sizes;

    /* "host" */
    ff_initial_kernel *initial;
    void (*host_job)(const ff_stage *stage, const ff_job *job, int threads);
    /* Turns the faces' data, [value][face], into what a stage in single precision reads. */
    void (*halve_face_data)(double *data, int64_t faces);
    void (*reference_slopes)(const ff_stage *stage, const ff_reference_arrays *arrays);
    void (*reference_stage)(const ff_stage *stage, const ff_reference_arrays *arrays);

    /* "portable", "avx2", "avx512" */
    void (*tile)(ff_pass pass, const ff_stage *stage, const ff_tiles *tiles, int tile, void *scratch,
                 int worker);
    /* The job of a frame that needs no gradients, from cell `first`, a multiple of the lanes, up to `end`. */
    void (*frame)(const ff_stage *stage, const ff_job *job, int32_t first, int32_t end);

    /* "cuda" */
    void (*launch)(ff_pass pass, const ff_stage *stage, const ff_tiles *tiles, const ff_launch *launch);
    void (*launch_job)(const ff_stage *stage, const ff_job *job, const ff_launch *launch);
    void (*allow_scratch)(size_t bytes);

    /* With "_implicit" behind its name, each target has these of a model that can be solved so. */
    void (*flow_scales)(const ff_physics *physics, const double *means, double beta_cutoff,
                        ff_flow_scales *scales);
    /* On the host, from `first`, a multiple of the lanes, up to `end`. */
    void (*implicit_items)(const ff_stage *stage, const ff_implicit_job *job, int32_t first, int32_t end,
                           ff_exact *sums);
    void (*linear_rows)(const ff_linear_pass *pass, int32_t first, int32_t end);
    void (*launch_implicit)(const ff_stage *stage, const ff_implicit_job *job, const ff_launch *launch);
    void (*launch_linear)(const ff_linear_pass *passes, const ff_linear_pass *placed, int count,
                          const ff_launch *launch);
} ff_kernels;

/* NULL if that was not built. */
const ff_kernels *kernels_find(const char *model, int dimension, const char *target);

FF_END_C
