/* Fields of one frame as georeferenced rasters, FIELD.tif or FIELD.asc. */
#pragma once

#include "app/results/folder.h"
#include "app/run/simulation.h"

/* Refuses maps of too many pixels. */
ff_status maps_check_size(const ff_case *loaded, ff_error *error);

/* Collective, for a deck that has maps. */
ff_status maps_write(const ff_simulation *simulation, int64_t step, ff_error *error);

/* Refuses maps of a field that the frame of that step lacks. */
ff_status maps_require_fields(const ff_case *loaded, int64_t step, ff_error *error);
