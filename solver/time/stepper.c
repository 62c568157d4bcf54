#include "solver/time/stepper.h"

#include <stdlib.h>

#include "reduce/argmin.h"
#include "solver/space/corners.h"
#include "solver/space/shapes.h"
#include "solver/time/integrator.h"
#include "solver/time/record.h"

enum { MAX_BATCH = 256, RECORD_MEMORY = 1 << 22 };

static ff_status place_reductions(ff_space *space, ff_error *error)
{
    ff_reductions *reductions = &space->stage.reductions;
    FF_TRY(FF_SPACE_ARRAY(space, reductions->sums, reductions->replicas * FF_STEP_SUMS, NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, reductions->stable, reductions->parts + FF_STABLE_GROUPS, NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, reductions->fault, 1, NULL, error));
    space->step_end.reductions = *reductions;
    return FF_OK;
}

static int find_vortex_sum(const ff_monitors *monitors)
{
    const ff_monitor *lifting = monitors->space->problem->lifting;
    for (size_t i = 0; lifting && i < monitors->instances.count; i++)
        if (monitors->instances.items[i].monitor == lifting)
            return FF_STEP_SUMS + monitors->instances.items[i].first_sum;
    return -1;
}

ff_status stepper_create(ff_stepper *stepper, ff_space *space, const ff_forcing *forcing,
                         ff_monitors *monitors, ff_error *error)
{
    ff_step_end *step_end = &space->step_end;
    *stepper = (ff_stepper){.space = space, .forcing = forcing, .monitors = monitors, .batch = 1};
    FF_TRY(integrator_schedule(space, forcing, find_vortex_sum(monitors), &stepper->schedule, error));
    FF_TRY(place_reductions(space, error));
    if (space->problem->multirate)
        FF_TRY(multirate_create(&stepper->tiering, space, error));
    if (space->stage.physics.preconditioned || space->problem->implicit)
        FF_TRY(shapes_create(space, error));

    step_end->record_bytes = sizeof(ff_record) +
                             (size_t)(FF_STEP_SUMS + step_end->monitor_sum_count) * sizeof(ff_exact) +
                             (size_t)(step_end->monitor_least_count + FF_MERGED_LEASTS) * sizeof(ff_least);
    size_t fitting = RECORD_MEMORY / step_end->record_bytes + 1;
    stepper->capacity = fitting < MAX_BATCH ? (int)fitting : MAX_BATCH;
    size_t bytes = (size_t)stepper->capacity * step_end->record_bytes;
    FF_TRY(FF_SPACE_ARRAY(space, step_end->records, bytes, NULL, error));
    FF_TRY(FF_NEW(stepper->records, bytes, error));
    FF_TRY(FF_NEW(stepper->rows, stepper->capacity, error));
    FF_TRY(FF_NEW(stepper->columns, stepper->capacity * monitors->columns.count, error));

    stepper->controller_bytes =
        sizeof(ff_controller) + sizeof(double) * FF_MAX_STAGES * (size_t)stepper->schedule.series.count;
    stepper->controller = ff_allocate(1, stepper->controller_bytes, error);
    step_end->controller = space_array(space, stepper->controller_bytes, NULL, error);
    if (!stepper->controller || !step_end->controller)
        return FF_SYSTEM_FAILED;
    space->stage.now = &step_end->controller->now;
    stepper->schedule.series_values = controller_series(stepper->controller);
    step_end->schedule.series_values = controller_series(step_end->controller);
    stepper->controller->now.restoring = stepper->controller->now.beta_cutoff = 1;
    stepper->controller->stable.value = INFINITY;
    ff_position start = stepper_position(stepper);
    space->restart = start.scalars;
    return stepper_move_to(stepper, &start, error);
}

void stepper_destroy(ff_stepper *stepper)
{
    free(stepper->controller);
    free(stepper->records);
    free(stepper->rows);
    free(stepper->columns);
}

ff_status stepper_upload(const ff_stepper *stepper, ff_error *error)
{
    ff_space *space = stepper->space;
    return space_upload(space, space->step_end.controller, stepper->controller, stepper->controller_bytes,
                        error);
}

ff_status stepper_plan(ff_stepper *stepper, int64_t last_step, double until, ff_error *error)
{
    ff_controller *controller = stepper->controller;
    controller->last_step = last_step;
    controller->until = until;
    controller->recorded = 0;
    controller->watched = controller_needs_watching(controller, &stepper->schedule);
    controller_plan(controller, &stepper->schedule);
    return stepper_upload(stepper, error);
}

/* Copies the controller's restart scalars into the list, or out of it. */
static void trade_scalars(ff_controller *controller, ff_restart_scalars *scalars, bool saves)
{
    const char *const names[] = {"first_total",           "last_total",     "restoring_factor",
                                 "least_preconditioning", "vortex_force_x", "vortex_force_y"};
    double *const own[] = {&controller->first_total,     &controller->last_total, &controller->now.restoring,
                           &controller->now.beta_cutoff, controller->now.force,   controller->now.force + 1};
    for (int i = 0; i < FF_LENGTH(names); i++) {
        double *listed = restart_scalar(scalars, "%s", names[i]);
        *(saves ? listed : own[i]) = *(saves ? own[i] : listed);
    }
}

ff_position stepper_position(const ff_stepper *stepper)
{
    ff_controller *controller = stepper->controller;
    ff_position position = {
        controller->step,         controller->now.time,
        controller->stable.value, controller->stable.key,
        stepper->space->restart,  controller->fault && fault_kind(controller->fault) == FF_FAULT_UNSTABLE};
    trade_scalars(controller, &position.scalars, true);
    return position;
}

ff_status stepper_move_to(ff_stepper *stepper, const ff_position *position, ff_error *error)
{
    ff_controller *controller = stepper->controller;
    ff_restart_scalars *own = &stepper->space->restart, saved = position->scalars;
    for (int i = 0; i < own->count; i++)
        own->values[i] = *restart_scalar(&saved, "%s", own->names[i].text);
    *controller = (ff_controller){.now = {.time = position->time, .current = controller->now.current},
                                  .step = position->step,
                                  .stable = {position->stable_dt, (int32_t)position->limiting_cell}};
    trade_scalars(controller, own, false);
    FF_TRY(dry_tiles_wake(stepper->space, controller->step, error));
    return stepper_plan(stepper, controller->step, INFINITY, error);
}

bool stepper_ends_on_host(const ff_stepper *stepper)
{
    return stepper->space->ranks || stepper->controller->watched;
}

/* All of them, whatever has failed, since the other ranks wait in each. */
static ff_status queue_substeps(const ff_stepper *stepper, ff_stage stage, ff_error *error)
{
    ff_error later;
    ff_status status = multirate_queue_tiers(&stepper->tiering, stepper->space, error);
    for (int substep = 0; substep < FF_SUBSTEPS; substep++) {
        stage.multirate.substep = substep;
        stage.last = substep == FF_SUBSTEPS - 1;
        ff_status queued = space_stage(stepper->space, &stage, status == FF_OK ? error : &later);
        status = status == FF_OK ? queued : status;
    }
    return status;
}

ff_status stepper_queue_stage(const ff_stepper *stepper, const ff_stage *stage, ff_error *error)
{
    ff_space *space = stepper->space;
    ff_error later;
    ff_status status = stage->multirate.tiers && stage_steps(stage) ? queue_substeps(stepper, *stage, error)
                                                                    : space_stage(space, stage, error);
    if (!stage->last)
        return status;
    /* The other ranks wait for this one's links, whatever has failed. */
    ff_status measured = monitors_measure(stepper->monitors, stage, status == FF_OK ? error : &later);
    FF_TRY(status);
    FF_TRY(measured);
    space->backend->end_step(space, !stage->evaluates && !stepper_ends_on_host(stepper));
    return FF_OK;
}

ff_status stepper_fetch_records(ff_stepper *stepper, int first, int count, ff_error *error)
{
    const ff_step_end *step_end = &stepper->space->step_end;
    return space_download(stepper->space, record_at(step_end, stepper->records, first),
                          record_at(step_end, step_end->records, first),
                          (size_t)count * step_end->record_bytes, error);
}

ff_status stepper_merge_record(ff_stepper *stepper, ff_status status, double *seconds, ff_error *error)
{
    ff_space *space = stepper->space;
    int index = stepper->controller->recorded;
    if (status == FF_OK)
        status = stepper_fetch_records(stepper, index, 1, error);
    return record_merge(space->ranks, status, &space->step_end,
                        record_at(&space->step_end, stepper->records, index), seconds, error);
}

ff_status stepper_share_state(const ff_stepper *stepper, ff_error *error)
{
    ff_space *space = stepper->space;
    return space->shares_state
               ? space->hooks->share_state(space, space_state(space, stepper->controller->now.current), error)
               : FF_OK;
}

ff_status stepper_measure(ff_stepper *stepper, double time, ff_error *error)
{
    ff_stage stage = integrator_stage(stepper->space, 0);
    stage.evaluates = stage.last = true;
    stage.restores_total = false;
    stage.weight = 1;
    FF_TRY(monitors_refresh(stepper->monitors, time, error));
    FF_TRY(collective_check(stepper->space->ranks, FF_OK, error));
    return stepper_merge_record(stepper, stepper_queue_stage(stepper, &stage, error), &(double){0}, error);
}

ff_status stepper_evaluate(ff_stepper *stepper, ff_error *error)
{
    FF_TRY(stepper_plan(stepper, stepper->controller->step, INFINITY, error));
    FF_TRY(stepper_share_state(stepper, error));
    FF_TRY(forcing_refresh(stepper->forcing, stepper->space, stepper->controller->now.time,
                           stepper->controller->stage_time, 1, error));
    return stepper_measure(stepper, stepper->controller->now.time, error);
}

ff_rows stepper_rows(ff_stepper *stepper, int count)
{
    for (int i = 0; i < count; i++) {
        ff_record *record = record_at(&stepper->space->step_end, stepper->records, i);
        double *columns = stepper->columns + (size_t)i * stepper->monitors->columns.count;
        double mean_square =
            ff_exact_round(record_sums(record) + FF_SUM_RATE) / mesh_whole_cells(stepper->space->mesh);
        monitors_report(stepper->monitors, record, columns);
        stepper->rows[i] = (ff_row){.step = record->step,
                                    .time = record->time,
                                    .dt = record->dt,
                                    .residual = sqrt(mean_square),
                                    .limiting_cell = (int32_t)record->limiting_cell,
                                    .total = ff_exact_round(record_sums(record) + FF_SUM_TOTAL) -
                                             links_withdrawn(stepper->monitors, record),
                                    .columns = columns};
    }
    return (ff_rows){count, stepper->rows};
}

double stepper_total(const ff_stepper *stepper)
{
    return ff_exact_round(record_sums((ff_record *)stepper->records) + FF_SUM_TOTAL);
}

void stepper_adopt_state(ff_stepper *stepper, double before)
{
    const ff_model *model = stepper->space->problem->model;
    double total = stepper_total(stepper);
    stepper->controller->stable =
        ff_least_of(stepper->controller->stable, ((ff_record *)stepper->records)->stable);
    if (stepper->schedule.restores_total)
        stepper->controller->first_total = stepper->controller->last_total = total;
    if (model->has_budget)
        *restart_scalar(&stepper->space->restart, "%s_%s", model->total, total > before ? "in" : "out") +=
            fabs(total - before);
}

ff_status stepper_start(ff_stepper *stepper, ff_rows *rows, ff_error *error)
{
    *rows = (ff_rows){0};
    FF_TRY(stepper_evaluate(stepper, error));
    ff_record *record = (ff_record *)stepper->records;
    *record = (ff_record){.limiting_cell = -1, .stable = record->stable};
    stepper->controller->stable = record->stable;
    controller_adjust_steady(stepper->controller, &stepper->schedule, record);
    stepper->controller->first_total = stepper->controller->last_total = stepper_total(stepper);
    trade_scalars(stepper->controller, &stepper->space->restart, true);
    *rows = stepper_rows(stepper, 1);
    return FF_OK;
}
