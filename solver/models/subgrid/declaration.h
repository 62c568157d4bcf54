/* The row of shallow water with terrain below the cell. */
#pragma once

#include "solver/models/water/declaration.h"

static const ff_variable subgrid_variables[] = {WATER_STATES,
                                                {"force", true},
                                                {"net_inflow", false},
                                                {"outflow_rate", false},
                                                WATER_RECORDS,
                                                {"velocity_at_peak", true},
                                                WATER_SAVED};

#define SUBGRID_WATER_MODEL                                                                                  \
    WATER_MODEL(EULER, EULER, .variables = subgrid_variables, .variant = "subgrid_water", .staggered = true)
