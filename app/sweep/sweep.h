/* `faceflux sweep`: many runs of one deck, with a folder for each, one table and a plot. */
#pragma once

#include "app/run/run.h"

/* Collective. `verdict` and `error` are as for run_conclude. If any case has failed, so does this, at its
 * end. */
ff_status sweep_deck(const ff_run_request *request, const faceflux_study *wanted, ff_path *folder,
                     int *verdict, ff_error *error);
