/* The cells around one cell, and where they lie as its gradient should see them. */
#pragma once

#include "solver/numeric/matrix.h"
#include "solver/space/stencil.h"

/* A cell's shape: the second moment of the offsets of its faces, and the map under which that is round. */
typedef struct {
    matrix moment, rounding;
} cell_metric;

typedef struct {
    int32_t cell;
    int turns;          /* that bring it into the centre's axes */
    int ways;           /* that lead here */
    double straight[3]; /* from the centre */
    double away[3];     /* the same, once a bent layer of thin cells is laid flat */
} neighbour;

typedef struct {
    const ff_mesh *mesh;
    int32_t center;
    cell_metric metric;
    int count, compact; /* the first `compact` share a face with the centre */
    neighbour of[FF_MAX_STENCIL];
    int16_t across[FF_MAX_CELL_FACES]; /* the neighbour at each face of the centre, or -1 */
    matrix unbending[FF_MAX_CELL_FACES];
} neighbourhood;

/* The square of a thin cell's aspect. In 2D it is 4 for a round one, and 16/3 for half a square. */
double metric_elongation(const cell_metric *metric);

/* Finds the face neighbours. Going by the faces' offsets also crosses periodic pairs. */
void neighbourhood_begin(const ff_mesh *mesh, int32_t cell, neighbourhood *near);

/* Adds their neighbours. */
void neighbourhood_widen(neighbourhood *near);

bool cell_is_thin(const ff_mesh *mesh, int32_t cell);
