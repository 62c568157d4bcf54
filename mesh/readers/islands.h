/* Private to mesh/. */
#pragma once

#include "mesh/mesh.h"

/* The first cell that no chain of shared nodes links to cell 0, or FF_NO_CELL. */
ff_status islands_find_apart(const ff_mesh *mesh, int32_t *apart, ff_error *error);
