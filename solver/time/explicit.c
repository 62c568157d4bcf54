#include "solver/time/explicit.h"

#include "reduce/seconds.h"
#include "solver/time/breakdown.h"
#include "solver/time/integrator.h"
#include "solver/time/look_ahead.h"

/* Seconds. Long enough to hide the wait for the device, short enough to answer a signal at once. */
static const double batch_length = 0.05;

static ff_status queue_step(void *context, ff_error *error)
{
    const ff_stepper *stepper = context;
    for (int index = 0; index < stepper->schedule.stages; index++) {
        ff_stage stage = integrator_stage(stepper->space, index);
        FF_TRY(stepper_queue_stage(stepper, &stage, error));
    }
    return FF_OK;
}

/* Steps queued past the end of the batch do nothing, but still cost their launches. */
static int attempts_of(const ff_stepper *stepper)
{
    const ff_controller *controller = stepper->controller;
    if (stepper->forcing->live || stepper->monitors->live)
        return 1;
    double attempts = stepper->batch - controller->recorded;
    double to_step = (double)(controller->last_step - controller->step);
    double to_time =
        ceil((controller->until - controller->now.time) / (controller->now.end_time - controller->now.time));
    attempts = to_step < attempts ? to_step : attempts;
    return (int)(to_time < attempts ? to_time : attempts);
}

/* A fixed dt is the user's word, and a steady run's formulas count steps. */
static ff_status shorten_for_formulas(const ff_stepper *stepper, ff_error *error)
{
    ff_controller *controller = stepper->controller;
    double dt = controller->now.dt;
    if (!stepper->forcing->live || stepper->schedule.fixed_dt > 0 || stepper->schedule.steady)
        return FF_OK;
    FF_TRY(look_ahead(stepper->space, stepper->forcing, controller->now.time, &dt, error));
    if (dt == controller->now.dt)
        return FF_OK;
    controller->longest = dt;
    controller_plan(controller, &stepper->schedule);
    return stepper_upload(stepper, error);
}

static ff_status refresh(const ff_stepper *stepper, ff_error *error)
{
    FF_TRY(stepper_share_state(stepper, error));
    FF_TRY(shorten_for_formulas(stepper, error));
    FF_TRY(forcing_refresh(stepper->forcing, stepper->space, stepper->controller->now.time,
                           stepper->controller->stage_time, stepper->schedule.stages, error));
    return monitors_refresh(stepper->monitors, stepper->controller->now.end_time, error);
}

static ff_status take_batch(ff_stepper *stepper, ff_error *error)
{
    ff_space *space = stepper->space;
    ff_controller *controller = stepper->controller;
    double start = ff_seconds();
    stepper->stability.growth = (ff_growth){0};
    while (!controller->now.halted && controller->recorded < stepper->batch) {
        FF_TRY(refresh(stepper, error));
        FF_TRY(space->backend->repeat(space, attempts_of(stepper), queue_step, stepper, error));
        FF_TRY(
            space_download(space, controller, space->step_end.controller, stepper->controller_bytes, error));
    }
    double fitting = controller->recorded * batch_length / (ff_seconds() - start + 1e-9);
    if (controller->recorded > 0)
        for (stepper->batch = 1; 2 * stepper->batch <= fitting && 2 * stepper->batch <= stepper->capacity;)
            stepper->batch *= 2;
    return FF_OK;
}

/* A step that would stand fails if it shows the scheme to be unstable. */
static ff_status watch_step(ff_stepper *stepper, const ff_record *record, ff_error *error)
{
    ff_controller *controller = stepper->controller;
    bool unstable = false;
    if (record->fault || controller_retakes(controller, &stepper->schedule, record))
        return FF_OK;
    FF_TRY(
        stability_judge(&stepper->stability, stepper->space, stepper->forcing, controller, &unstable, error));
    if (unstable)
        controller->fault = fault_code(0, controller->stable.key, FF_FAULT_UNSTABLE);
    return FF_OK;
}

/* With ranks, each closes the step on its host, from the same merged record. One that has failed still goes
 * through the stages, because its neighbours wait for it in each. */
static ff_status step_on_host(ff_stepper *stepper, double *seconds, ff_error *error)
{
    ff_space *space = stepper->space;
    ff_controller *controller = stepper->controller;
    bool watching = controller_needs_watching(controller, &stepper->schedule);
    ff_error later;
    if (stepper->forcing->live || stepper->monitors->live || space->shares_state)
        FF_TRY(collective_check(space->ranks, refresh(stepper, error), error));
    ff_status status = stepper_upload(stepper, error);
    for (int index = 0; index < stepper->schedule.stages; index++) {
        ff_stage stage = integrator_stage(space, index);
        if (status == FF_OK)
            status = stepper_queue_stage(stepper, &stage, error);
        else
            stepper_queue_stage(stepper, &stage, &later);
        if (status == FF_OK && watching)
            status = stability_measure(&stepper->stability, space, &stage, controller->now.dt, error);
    }
    FF_TRY(stepper_merge_record(stepper, status, seconds, error));
    ff_record *record = record_at(&space->step_end, stepper->records, controller->recorded);
    if (watching)
        FF_TRY(watch_step(stepper, record, error));
    else
        stepper->stability.growth = (ff_growth){0};
    if (controller->fault)
        controller->now.halted = true;
    else
        controller_end_step(controller, &stepper->schedule, record);
    return FF_OK;
}

/* The batch ends by the time that the ranks agreed on in its last step. */
static ff_status take_batch_on_host(ff_stepper *stepper, ff_error *error)
{
    const ff_controller *controller = stepper->controller;
    ff_status status = collective_check(
        stepper->space->ranks,
        forcing_follow_jumps(stepper->forcing, stepper->space, controller->now.time, error), error);
    double start = ff_seconds(), seconds = 0;
    while (status == FF_OK && !controller->now.halted && controller->recorded < stepper->capacity &&
           (controller->recorded == 0 || controller->retries > 0 || seconds < batch_length)) {
        seconds = ff_seconds() - start;
        status = step_on_host(stepper, &seconds, error);
    }
    ff_error later;
    ff_status handed = stepper_upload(stepper, status == FF_OK ? error : &later);
    return status == FF_OK ? collective_check(stepper->space->ranks, handed, error) : status;
}

ff_status explicit_advance(ff_stepper *stepper, int64_t last_step, double until, ff_rows *rows,
                           ff_error *error)
{
    *rows = (ff_rows){0};
    until = fmin(until, forcing_next_jump(stepper->forcing, stepper->controller->now.time));
    FF_TRY(stepper_plan(stepper, last_step, until, error));
    FF_TRY(dry_tiles_review(stepper->space, stepper->controller->step, error));
    bool on_host = stepper_ends_on_host(stepper);
    ff_status status = on_host ? take_batch_on_host(stepper, error) : take_batch(stepper, error);
    if (status == FF_SYSTEM_FAILED)
        return status;
    if (!on_host)
        FF_TRY(stepper_fetch_records(stepper, 0, stepper->controller->recorded, error));
    *rows = stepper_rows(stepper, stepper->controller->recorded);
    return status == FF_OK && stepper->controller->fault
               ? breakdown_report(stepper->space, stepper->controller, error)
               : status;
}
