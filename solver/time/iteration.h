/* Defect correction: the second-order residual is driven to zero with the first-order Jacobian. A round of
 * iterations shares one Jacobian, and leaves nothing for the next but the state. */
#pragma once

#include "solver/linear/jacobian.h"

/* Starts zeroed. */
typedef struct {
    ff_space *space;
    ff_jacobian jacobian;
    ff_implicit_job job; /* what all jobs share */
    double *residual;    /* R(u), where the back end computes */
    double volume;       /* of the mesh */
    int64_t evaluations; /* of the residual, so far */
    ff_status status;    /* the first failure since the ranks last met */
    ff_error error;
} ff_iteration;

/* How to go about a round. */
typedef struct {
    double cfl, beta_cutoff;
    double gain;    /* the share of its first correction that ends it */
    int iterations; /* at most */
    double enough;  /* a correction that ends it */
    double aim;     /* an imbalance that ends it, as a share of its first; or 0 */
    bool marches;   /* in plain steps, without Anderson mixing */
    bool lets_grow; /* takes a plain step where a mixed one would go against the correction */
} ff_round;

/* What came of it. Each pair is of its start and of its end. */
typedef struct {
    int iterations;
    bool strayed;         /* it ended because some cell had changed too much for its Jacobian */
    bool solved;          /* or because the correction had all but vanished, or was small enough */
    double imbalance[2];  /* the size of the residual; infinite if the round broke down */
    double correction[2]; /* its length */
} ff_round_outcome;

/* The buffer that holds the result, counted on from the current one. That stays as it is. */
enum { FF_ITERATE = 1 };

/* All of these are collective. */
ff_status iteration_create(ff_iteration *self, ff_space *space, ff_error *error);
ff_status iteration_round(ff_iteration *self, ff_round round, ff_round_outcome *outcome, ff_error *error);

/* Runs a job without sums on the current state. What it writes is a result as a round's is. */
ff_status iteration_run(ff_iteration *self, ff_implicit_kind kind, double beta_cutoff, ff_error *error);

/* The current state's totals of its first variable and of its last. */
ff_status iteration_totals(ff_iteration *self, double totals[2], ff_error *error);

/* Gives the current state, scaled to the first of those and, if the problem is insulated, warmed to the last.
 */
ff_status iteration_restore(ff_iteration *self, const double totals[2], ff_error *error);
void iteration_destroy(ff_iteration *self);
