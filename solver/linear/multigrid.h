/* Aggregation multigrid for a matrix with a block for each cell and two for each face. It has the same bits
 * on every back end and number of ranks. */
#pragma once

#include "solver/linear/passes.h"

/* Starts zeroed. The arrays are where the back end computes, as solver/kernels/linear_pass.h lays them out.
 */
typedef struct {
    float *blocks; /* the diagonal's, the entries', then the spare ones */
    float *right_side, *solution;
    ff_passes factoring, cycle;
} ff_multigrid;

/* Which row and blocks are whose, on the host. Starts zeroed. */
typedef struct {
    int32_t *cell;  /* [row] in the mesh */
    int32_t *start; /* [row + 1] its entries: one for each face to another cell, in the order of the faces */
} ff_matrix_layout;

/* Collective. Makes room for `spare` more blocks, which last until the matrix is factored. */
ff_status multigrid_create(ff_multigrid *self, ff_space *space, int32_t spare, ff_matrix_layout *layout,
                           ff_error *error);
void multigrid_destroy(ff_multigrid *self);
void matrix_layout_destroy(ff_matrix_layout *layout);
