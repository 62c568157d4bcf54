/* Shallow water with terrain below the cell. A cell and its faces hold unlike shares of a channel, and a
 * Riemann solver would take that for a wave and brake it. So each face has a velocity of its own, which the
 * drop of the level drives (Casulli 2009, Int. J. Numer. Methods Fluids 60). */
#pragma once

#include "solver/numeric/real.h"

#define FF_FLOODS
#define FF_STAGGERED

enum {
    STATES = 7,
    PRIMITIVES = 13 + SINGLE,
    CELL_DATA = 3,
    FACE_DATA = 5,
    AUXILIARY = 5,
    DIFFUSIVE = 0,
    SOURCE_GRADIENTS = 0,
    COEFFICIENTS = 0,
    SURFACE_VALUES = 1,
    FLUX_SIDES = 2,
    ROUGH = 0,
    DITHERS = 1
};
enum { STAGGERED = 1, CONSERVED = 3, FLUXED = 9, FITTED = 4 };

#include "solver/models/subgrid/model.h"
#include "solver/models/water/residual_scales.h"

#include "solver/physics/no_preconditioning.h"
#include "solver/physics/no_shock_sensor.h"
