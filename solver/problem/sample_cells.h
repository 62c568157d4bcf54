/* Evaluates values in all of a mesh's cells, a chunk at a time and on all threads. */
#pragma once

#include "solver/problem/sample.h"

/* Loops over fewer cells than this are quicker than waking the threads. */
enum { FF_CELLS_WORTH_THREADS = 50000 };

/* Up to FF_SAMPLE_CHUNK cells, whose centroids are found once for all values. Starts zeroed but for `mesh`.
 */
typedef struct {
    const ff_mesh *mesh;
    int32_t count;
    const int32_t *cell;
    int32_t located; /* of those */
    double (*at)[3];
} ff_cell_chunk;

/* None has more cells than the first. */
void cell_chunk_move(ff_cell_chunk *chunk, const int32_t *cells, int32_t count);
ff_status cell_chunk_sample(ff_cell_chunk *chunk, const ff_value *value, ff_sign sign, double *out,
                            ff_error *error);
void cell_chunk_destroy(ff_cell_chunk *chunk);

/* A material in all the mesh's cells; `values` is left alone if the problem has none. */
ff_status sample_material(const ff_problem *problem, const ff_mesh *mesh, ff_input material, double *values,
                          ff_error *error);

/* Sets the problem's `bed`. */
ff_status sample_bed(ff_problem *problem, ff_error *error);
