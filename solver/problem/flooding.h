/* How high water must stand in each place of a terrain before it can reach an outlet. */
#pragma once

#include "mesh/mesh.h"

enum { FF_MAX_NEIGHBOURS = FF_MAX_CELL_FACES };

typedef struct ff_terrain {
    int32_t count;
    const double *height;
    const uint8_t *is_outlet;
    int (*neighbours)(const struct ff_terrain *terrain, int32_t place, int32_t found[FF_MAX_NEIGHBOURS]);
    const void *context;
} ff_terrain;

/* Starts zeroed; flooding_destroy is safe after a failure. */
typedef struct {
    double *spill;           /* [place] that level; INFINITY if no outlet is in reach */
    int32_t *way;            /* [place] the neighbour on the way there, or -1 */
    int32_t *order, reached; /* the places that have a level, each after all lower ones and after its way */
} ff_flooding;

ff_status flooding_find(const ff_terrain *terrain, ff_flooding *flooding, ff_error *error);
void flooding_destroy(ff_flooding *flooding);

/* The neighbours in a terrain whose context is a mesh, and whose places are its cells and then its faces.
 * Water enters only the own cells, and no face of infinite height. */
int flooding_cells_and_faces(const ff_terrain *terrain, int32_t place, int32_t found[FF_MAX_NEIGHBOURS]);
