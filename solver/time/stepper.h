/* What every way through time has: the controller, the steps' records, and the rows that those become. */
#pragma once

#include "solver/monitors/monitors.h"
#include "solver/space/forcing.h"
#include "solver/time/multirate.h"
#include "solver/time/stability.h"

typedef struct {
    ff_space *space;
    const ff_forcing *forcing;
    ff_monitors *monitors;

    ff_schedule schedule;      /* with the host's tables */
    ff_controller *controller; /* the host's copy, up to date between batches */
    size_t controller_bytes;

    ff_stability stability;
    ff_tiering tiering;

    int capacity, batch; /* steps that the records hold; that the next batch takes */
    char *records;
    ff_row *rows;
    double *columns;
} ff_stepper;

/* Completes the space's `stage` and `step_end`. The back end's `build` comes first. */
ff_status stepper_create(ff_stepper *stepper, ff_space *space, const ff_forcing *forcing,
                         ff_monitors *monitors, ff_error *error);
void stepper_destroy(ff_stepper *stepper);

/* Computes the current state's fluxes and monitors into the first record, and takes no step. */
ff_status stepper_evaluate(ff_stepper *stepper, ff_error *error);

/* As their namesakes in solver/solver.h. */
ff_status stepper_start(ff_stepper *stepper, ff_rows *rows, ff_error *error);
ff_position stepper_position(const ff_stepper *stepper);
ff_status stepper_move_to(ff_stepper *stepper, const ff_position *position, ff_error *error);

/* Both come after an evaluation. The second is for a state that no step has led to, whose total was `before`:
 * it shortens the next step if need be, and enters the difference in the budget or in the total to keep. */
double stepper_total(const ff_stepper *stepper);
void stepper_adopt_state(ff_stepper *stepper, double before);

/* For solver/time/explicit.c and implicit.c. */

/* Hands the controller to the back end; stepper_plan first plans a batch's first step. */
ff_status stepper_upload(const ff_stepper *stepper, ff_error *error);
ff_status stepper_plan(ff_stepper *stepper, int64_t last_step, double until, ff_error *error);
ff_status stepper_share_state(const ff_stepper *stepper, ff_error *error);
bool stepper_ends_on_host(const ff_stepper *stepper);
ff_status stepper_queue_stage(const ff_stepper *stepper, const ff_stage *stage, ff_error *error);
ff_status stepper_fetch_records(ff_stepper *stepper, int first, int count, ff_error *error);

/* Fetches the record of the stages just queued, and merges it with the other ranks'. */
ff_status stepper_merge_record(ff_stepper *stepper, ff_status status, double *seconds, ff_error *error);

/* An evaluation into the next record, with the boundaries as they are and the monitors at `time`. */
ff_status stepper_measure(ff_stepper *stepper, double time, ff_error *error);
ff_rows stepper_rows(ff_stepper *stepper, int count);
