/* Decides from the history alone when a steady run has converged, so a resumed run decides the same. */
#pragma once

#include "app/case/case.h"
#include "app/results/history.h"

/* Convergence is judged only at multiples of this step, where every back end ends a batch. */
int convergence_period(const ff_problem *problem);

typedef struct {
    double least, most;
} ff_spread;

/* Starts zeroed. */
typedef struct {
    ff_stop stop;
    bool implicit;
    int period;
    int64_t stall_steps;       /* an implicit run has stalled once its residual has not halved in so many */
    FF_LIST(int) coefficients; /* columns of the history */
    FF_LIST(ff_spread) spans;  /* [period][coefficient] */
    int first_residual, net_residual; /* columns: the equations' lie between */
    ff_change last_change;            /* of the boundaries and sources; the caller sets it */
    int worst;                        /* the column of the last row's greatest residual */
    double residual, net;             /* that residual, and the net one */
    double force_change; /* the widest span of a coefficient in the last window; INFINITY before the first */
    double mark;         /* the residual that it must halve */
    int64_t mark_step;
    bool converged, stalled;
} ff_convergence;

ff_status convergence_create(ff_convergence *convergence, const ff_stop *stop, const ff_problem *problem,
                             const ff_history *history, ff_error *error);
void convergence_destroy(ff_convergence *convergence);

/* The greatest residual at which settled forces can be trusted. */
double convergence_residual_for_forces(const ff_stop *stop);

/* Takes every row in turn. */
ff_status convergence_observe(ff_convergence *convergence, const double *row, ff_error *error);
