/* The residual operator of the method of lines, V du/dt = -R(u), as in Blazek 2015, Computational Fluid
 * Dynamics, chapter 4: the fluxes out of each cell, less its volume times its sources. An explicit stage
 * fuses the same kernels with its update. */
#pragma once

#include "solver/space/forcing.h"

/* Starts zeroed; its owner frees `series`. */
typedef struct {
    double *series; /* their values, on the host */
    double *placed_series;
    ff_step_state *placed_now;
} ff_residual;

/* A stage that only leaves R(u) there. */
ff_stage residual_stage(const ff_space *space, double *residual);

/* Collective. Both are [state][stride], where the back end computes. Fills the halo of `u`, and changes
 * nothing else. */
ff_status residual_evaluate(ff_residual *self, ff_space *space, const ff_forcing *forcing, ff_step_state now,
                            double *u, double *residual, ff_error *error);
