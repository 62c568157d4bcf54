/* The models that there are. Nothing else outside a model's folder knows of it. */
#pragma once

#include "solver/physics/declaration.h"

/* The first are chosen by model.name, and the second by model.turbulence. */
extern const ff_model ff_models[], ff_turbulence_models[];

/* What shallow water becomes with terrain below the cell. */
extern const ff_model ff_subgrid_water;

/* NULL if there is none of that name. */
const ff_model *catalog_find(const char *name);
