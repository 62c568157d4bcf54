/* Where the kernels find the deck's sources. */
#pragma once

#include "solver/physics/settings.h"

typedef struct {
    const ff_location *locations;
    int count; /* the same on every rank */
} ff_sources;
