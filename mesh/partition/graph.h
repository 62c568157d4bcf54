/* Private to mesh/. */
#pragma once

#include "mesh/builder.h"

/* Fills owner[cell] with even parts that cut few of the faces that a connectivity pass found. */
ff_status graph_partition(const ff_mesh *connectivity, int parts, int32_t *owner, ff_error *error);
