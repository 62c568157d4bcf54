/* Evaluates the user's values on the mesh, and refuses those that make no sense. */
#pragma once

#include "mesh/ranks/collective.h"
#include "mesh/text/text.h"
#include "solver/problem/problem.h"

/* Sites are made this many at a time, so that no array of all of them is needed. */
enum { FF_SAMPLE_CHUNK = 1 << 18 };

/* The centroids of some cells or faces. */
typedef struct {
    const ff_mesh *mesh;
    bool faces;
    int32_t count;
    const int32_t *index; /* NULL for one place, of a value that is the same everywhere */
} ff_places;

/* A vector's second and third numbers go by its first. */
ff_input input_base(int input);

/* `numbers` are those of a part's cells in the whole mesh, for messages; or NULL. */
ff_status sample_points(const ff_value *value, ff_sign sign, const ff_points *points, int dimension,
                        const int32_t *numbers, double time, double *out, ff_error *error);
ff_status sample_places(const ff_value *value, ff_sign sign, const ff_places *places, double time,
                        double *out, ff_error *error);
ff_status sample_check_table(const ff_value *value, ff_sign sign, ff_error *error);
