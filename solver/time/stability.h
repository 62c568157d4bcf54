/* Watches the steps that theory does not promise to be stable, and tells when they make a disturbance grow.
 * The promise is cautious, so a step beyond it is not refused. docs/running.md derives the bounds. */
#pragma once

#include "solver/space/forcing.h"

/* What is remembered from one watched step to the next. All zero if the last step was not watched. Here z is
 * dt times the eigenvalue of the modes that make up the rate of change. */
typedef struct {
    double dt;
    double rate, mean_rate; /* its square, summed over the cells; and that over the last few steps */
    int boundary_steps;     /* in a row with z at the edge of stability */
    int ringing_steps;      /* in a row with a z that no stable run keeps up */
    double too_long;        /* the factor by which the rate has grown at that edge */
    double antidamped;      /* and that by which the integrator's error has amplified it */
} ff_growth;

/* Starts zeroed. Its arrays are the space's, made when a step is first watched. */
typedef struct {
    ff_job job;
    ff_exact *sums;
    ff_growth growth;
} ff_stability;

/* Queued after each stage of a watched step of length `dt`. */
ff_status stability_measure(ff_stability *stability, ff_space *space, const ff_stage *stage, double dt,
                            ff_error *error);

/* Collective, after those stages, unless the step is taken again. */
ff_status stability_judge(ff_stability *stability, ff_space *space, const ff_forcing *forcing,
                          const ff_controller *controller, bool *unstable, ff_error *error);
