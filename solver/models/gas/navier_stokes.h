/* The Navier-Stokes equations of a perfect gas, with a body force. */
#pragma once

#include "solver/physics/settings.h"

#define FF_PREDICTS

enum {
    TURBULENCE = 0,
    STATES = FF_DIMENSION + 2,
    PRIMITIVES = STATES,
    CELL_DATA = FF_DIMENSION,
    FACE_DATA = 0,
    AUXILIARY = 1,
    DIFFUSIVE = 1,
    SOURCE_GRADIENTS = 0,
    COEFFICIENTS = 0,
    SURFACE_VALUES = FF_SURFACE_VALUES,
    FLUX_SIDES = 1,
    ROUGH = 0,
    DITHERS = 0
};

#include "solver/models/gas/laminar.h"
#include "solver/models/gas/model.h"
#include "solver/models/gas/predictor.h"
#include "solver/models/gas/residual_scales.h"
