/* What the kernels of a step read of it, and the record that they leave. */
#pragma once

#include "reduce/argmin.h"
#include "reduce/exact.h"

enum { FF_MAX_STAGES = 5, FF_STATE_BUFFERS = 3 /* the last good state, and two for the stages */ };

/* A step is taken again if it proves this many times as long as the CFL number allows. */
#define FF_MOST_OVERSHOOT 1.5

/* Sums over all cells that each step takes. */
enum { FF_SUM_TOTAL, FF_SUM_RATE, FF_SUM_ADDED, FF_SUM_MACH, FF_SUM_INFILTRATED, FF_STEP_SUMS };

typedef struct {
    double time, end_time;
    double dt, per_dt;
    double whole_dt;    /* what dt would be, had it not to land on a time */
    double restoring;   /* the factor that brings a closed steady run's total back to its first */
    double beta_cutoff; /* of sound, in a preconditioned run */
    double force[2];    /* on the body whose vortex a far field feels */
    int64_t step;
    int32_t current; /* the buffer that holds the last good state */
    int16_t halted;  /* there is no step to take */
    int16_t retakes; /* the last attempt at this one failed */
} ff_step_state;

/* The outcome of one step. In memory its sums follow it, the step's own first, and then its monitors'
 * minima. */
typedef struct {
    int64_t step;
    double time, dt;
    int64_t limiting_cell;
    ff_least stable; /* as the step's last stage found it */
    uint64_t fault;
} ff_record;

FF_INLINE ff_exact *record_sums(ff_record *record)
{
    return (ff_exact *)(record + 1);
}
