/* The arguments of the kernels. Pointers lead to memory where the back end computes. */
#pragma once

#include "solver/kernels/dry_tiles.h"
#include "solver/kernels/multirate.h"
#include "solver/kernels/source_data.h"
#include "solver/kernels/step_state.h"

/* One condition of a boundary; the one that follows it in time is next in memory. */
typedef struct {
    int type;
    bool gauge_is_own;
    int64_t gauge; /* an own cell, or else where in the pool another rank's is copied to */
    double from, until;
    ff_location locations[FF_INPUT_COUNT];
} ff_bc;

enum { FF_STABLE_GROUPS = 128 };

/* Where the kernels of a step leave what is summed over cells. Workers spread over the replicas. */
typedef struct {
    ff_exact *sums;        /* [replica][FF_STEP_SUMS] */
    ff_least *stable;      /* one for each part of the mesh, and room for so many groups */
    ff_least *warp_stable; /* a GPU has one for each 32 cells instead, and gathers them in those groups */
    uint64_t *fault;
    int replicas, parts, warps;
} ff_reductions;

/* Rows of a cell's shape, as cell_damping has them; the symmetric matrix by its lower triangle, b <= a. */
enum { FF_SHAPE_CONDUCTANCE };
#define FF_SHAPE_FACING(a, b) (1 + (a) * ((a) + 1) / 2 + (b))

/* What damps a cell: its sum of wave speed times area, and its shock sensor. */
enum { FF_DAMPING_SPEED, FF_DAMPING_SENSOR };

enum { FF_CORNER_SUMS = 4, FF_GATE_ROWS = FF_SUBSTEPS };

/* What only some floods have. Each pointer is NULL without it. */
typedef struct {
    double *records;         /* [record][stride] */
    double *rungs;           /* [row][stride] */
    const double *soil;      /* [value][stride] */
    double *soaked;          /* [buffer][stride] */
    const ff_location *wind; /* of its two components */
    const double *gates;     /* [gate][value] */
    double
        *gate_fluxes; /* [stage or substep][gate] of the first state, times the area and the stage's weight */
    int32_t gate_count;
} ff_floods;

/* Each is -1 for a row whose cells are all alike, such as a box's volumes, and else 0. A GPU reads only the
 * first of those. */
typedef struct {
    int32_t volume, cell_data[7];
} ff_even_rows;

FF_INLINE uint32_t place_in_row(int32_t is_even, int64_t cell)
{
    return (uint32_t)cell & ~(uint32_t)is_even;
}

/* Cells are in the back end's order, and their arrays are [value][stride]. */
typedef struct {
    ff_physics physics;
    const ff_step_state *now;

    int index;         /* of the stage in its step */
    int reads, writes; /* state buffers, counted on from the current one */
    bool last;
    bool evaluates;  /* no step: only look at the current state's fluxes and wave speeds */
    bool linearises; /* beside R(u), leave the rows of each cell's damping in the buffer that is written */
    bool boundaries_only; /* beside `residual`: only the boundary fluxes are wanted, so all else may be
                             skipped */
    bool local_steps, restores_total;
    uint32_t dither_pace[2]; /* of the forward step and of the blend, in 2^-32 of a turn for each step */
    double blend;            /* of this stage's result with the step's first state */
    double weight;           /* of this stage's fluxes in the whole step */

    int32_t cells;
    int64_t stride;
    const int32_t *number; /* in the mesh file */
    const double *volume;
    const double *per_radius; /* only if axisymmetric */
    const double *rotation;   /* of a sector, or NULL */
    bool has_polygons;
    const double *shapes;    /* only if preconditioned or implicit */
    const double *cell_data; /* NULL if all are 0 */
    ff_even_rows even;
    double *states;      /* [buffer][value][stride] */
    double *face_states; /* [buffer][face_stride] of a staggered model, by the mesh's faces */
    int64_t face_stride;
    double *auxiliary;
    double *sums;     /* of each cell's faces, for the residuals; NULL unless the run is steady */
    double *residual; /* if set, the stage only leaves R(u) there */
    void *slopes;     /* records of all cells in the run's precision, where they outlive a tile */

    ff_floods floods;
    const int32_t *corner_rows; /* [stride] 0 for a cell with no ditch through a corner; NULL if none has */
    double *corner_sums;        /* [row][FF_CORNER_SUMS] what they add to the cell's sums */
    double *stable_steps;       /* if set beside `residual`, each cell leaves its own there */

    const ff_bc *bcs;
    ff_sources sources;
    const double *pool;
    const double *series_values; /* of this stage */

    int32_t boundary_faces;
    /* [state or surface value][boundary face], times area; NULL if nobody looks */
    double *boundary_fluxes;

    ff_reductions reductions;
    ff_awake awake;
    ff_multirate multirate;
    double *exchanged; /* if set, the halo carries this row in place of the states */
} ff_stage;

/* Most stages are plain: part of a real step in time, with the ordered sum, and on a mesh with no axis,
 * rotation or polygons. Kernels that know so when they are compiled are shorter and need fewer registers. */
FF_INLINE bool stage_is_plain(const ff_stage *stage)
{
    const ff_physics *physics = &stage->physics;
    return !stage->evaluates && !stage->local_steps && !physics->axisymmetric && !stage->rotation &&
           !stage->has_polygons && !physics->has_eddies && physics->numerics.reduce == FF_REDUCE_ORDERED &&
           (physics->numerics.order > 1 || !physics->shock_sensor);
}

/* Changes nothing in a plain stage of that order, but tells the compiler what it holds. */
FF_INLINE void stage_make_plain(ff_stage *stage, int order)
{
    stage->evaluates = stage->local_steps = stage->restores_total = stage->physics.preconditioned = false;
    stage->residual = NULL;
    stage->rotation = NULL;
    stage->linearises = stage->has_polygons = stage->physics.has_eddies = stage->physics.axisymmetric = false;
    stage->physics.numerics.reduce = FF_REDUCE_ORDERED;
    stage->physics.numerics.order = order;
    stage->physics.shock_sensor &= order > 1;
    stage->physics.gradients_only = stage->physics.steady = false;
}

/* Whether it is part of a real step. */
FF_INLINE bool stage_steps(const ff_stage *stage)
{
    return !stage->evaluates && !stage->residual;
}

/* No plain stage does. */
FF_INLINE bool stage_stores_sums(const ff_stage *stage)
{
    return (stage->local_steps || stage->evaluates) && stage->last && stage->sums;
}

FF_INLINE bool stage_reduces(const ff_stage *stage, int term)
{
    if (term == FF_SUM_ADDED)
        return stage->sources.count > 0 && (stage->last || !stage->multirate.tiers);
    if (term == FF_SUM_INFILTRATED)
        return stage->last && stage->floods.soil;
    return stage->last && (term != FF_SUM_MACH || stage->physics.preconditioned);
}
