/* The shallow-water equations over a fixed bed, with Manning friction. */
#pragma once

#include "solver/numeric/real.h"

#define FF_FLOODS
#define FF_PREDICTS

enum {
    STATES = 3,
    PRIMITIVES = 4 + SINGLE,
    CELL_DATA = 2,
    FACE_DATA = 1,
    AUXILIARY = 3,
    DIFFUSIVE = 0,
    SOURCE_GRADIENTS = 0,
    COEFFICIENTS = 0,
    SURFACE_VALUES = 1,
    FLUX_SIDES = 2,
    ROUGH = 1,
    DITHERS = 1
};

#include "solver/models/water/model.h"
#include "solver/models/water/residual_scales.h"

#include "solver/physics/no_preconditioning.h"
#include "solver/physics/no_shock_sensor.h"
