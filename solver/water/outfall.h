/* What lies beyond an `outflow` boundary, as the terrain and the initial state tell it. */
#ifndef FF_SOLVER_WATER_OUTFALL_H
#define FF_SOLVER_WATER_OUTFALL_H

#include "solver/engine/sample.h"

/* Fills rows[OUTFALL_VALUES][faces] with the values of solver/water/tables.h. */
ff_status outfall_describe(const ff_problem *problem, const ff_places *faces, double *rows, ff_error *error);

#endif
