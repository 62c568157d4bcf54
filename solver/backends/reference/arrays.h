/* What the reference back end works on: the mesh as it is, and one array for each step of the method. */
#pragma once

#include "mesh/mesh.h"
#include "solver/kernels/kernels.h"

struct ff_reference_arrays {
    const ff_mesh *mesh;
    /* Cells go by the space's order, which for one process is the mesh's. */
    const int32_t *order;
    int32_t *position;
    int32_t held, sloped;     /* own cells with all ghosts; with those that need slopes */
    const int32_t *bc, *slot; /* [boundary face] */
    const int32_t *gate_of_face;
    double *face_data;      /* [value][face] */
    int64_t *stencil_start; /* [cell + 1]; NULL if no gradient is needed */
    int32_t *stencil_cells;
    int8_t *stencil_turns;
    float *stencil_weights; /* [entry][axis] */
    float (*reach)[3];      /* as in ff_stencil, laid out as the mesh's cell_faces */
    void *values, *sums;    /* [cell][value], in the run's precision */
};
