/* Recursive coordinate bisection. Private to mesh/. */
#pragma once

#include "mesh/mesh.h"

/* Single precision halves the traffic, and makes the cells of one row of a grid tie. */
typedef struct {
    float center[3], size[3];
    int32_t cell;
} order_item;

/* Halves the items between runs of `group` until each run is alone, and then halves each run. */
void bisect_items(order_item *items, int32_t count, int32_t group);
ff_status bisect_cells(const ff_mesh *mesh, int32_t *cells, int32_t count, int32_t group, ff_error *error);
