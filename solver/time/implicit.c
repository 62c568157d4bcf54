#include "solver/time/implicit.h"

#include "solver/time/bdf2.h"
#include "solver/time/breakdown.h"
#include "solver/time/last_change.h"

/* Formulas are followed this far whatever time.steps is, so that no step depends on that. */
enum { HORIZON = 100000 };

/* The steps up to the last change share about this many iterations, so a slow ramp is cheap. */
enum { RAMP_ITERATIONS = 1000 };

static const double least_cfl = 1e-4;

ff_status implicit_create(ff_implicit *self, ff_stepper *stepper, ff_error *error)
{
    ff_change change;
    self->stepper = stepper;
    self->continuation =
        continuation_create(&stepper->space->restart, stepper->space->problem->model->closes);
    FF_TRY(iteration_create(&self->iteration, stepper->space, error));
    if (!stepper->schedule.steady)
        return bdf2_create(self, error);
    FF_TRY(last_change_find(stepper->space, stepper->forcing, HORIZON, &change, error));
    self->last_change = change.step;
    return FF_OK;
}

void implicit_destroy(ff_implicit *self)
{
    iteration_destroy(&self->iteration);
}

static int iterations_in_step(const ff_implicit *self)
{
    if (self->stepper->controller->now.time >= self->last_change)
        return FF_MAX_ITERATIONS;
    return (int)fmin(fmax(RAMP_ITERATIONS / self->last_change, 1), FF_MAX_ITERATIONS);
}

ff_status implicit_take_iterate(const ff_implicit *self, ff_error *error)
{
    ff_step_state *now = &self->stepper->controller->now;
    now->current = (now->current + FF_ITERATE) % FF_STATE_BUFFERS;
    return collective_check(self->stepper->space->ranks, stepper_upload(self->stepper, error), error);
}

ff_status implicit_round(ff_implicit *self, ff_round round, ff_round_outcome *outcome, ff_error *error)
{
    do {
        continuation_plan(&self->continuation, &round);
        if (round.cfl < least_cfl)
            return FF_FAIL(error, FF_BROKE_DOWN,
                           "step %lld: the flow has run away, and no implicit step stays finite.\n  Check "
                           "that the boundaries "
                           "fix it: gas that enters through an `outflow` is tied to nothing. Or try "
                           "time.steady.method: explicit.",
                           (long long)self->stepper->controller->step + 1);
        FF_TRY(iteration_round(&self->iteration, round, outcome, error));
    } while (!continuation_judge(&self->continuation, &round, outcome));
    return implicit_take_iterate(self, error);
}

/* A round begins if one as long as the last would fit. It may then go past the step's count: a short one
 * would waste its Jacobian. */
static ff_status take_rounds(ff_implicit *self, ff_error *error)
{
    const ff_controller *controller = self->stepper->controller;
    ff_round round = {
        .beta_cutoff = controller->now.beta_cutoff, .iterations = iterations_in_step(self), .aim = self->aim};
    bool restores = self->stepper->space->stage.restores_total;
    double totals[2];
    const ff_problem *problem = self->stepper->space->problem;
    if (controller->step == 0 && problem->model->closes && !problem->restarts) {
        FF_TRY(iteration_run(&self->iteration, FF_IMPLICIT_SEED, round.beta_cutoff, error));
        FF_TRY(implicit_take_iterate(self, error));
    }
    if (restores)
        FF_TRY(iteration_totals(&self->iteration, totals, error));
    totals[0] = controller->first_total;
    for (int left = round.iterations; left > 0;) {
        ff_round_outcome outcome;
        FF_TRY(implicit_round(self, round, &outcome, error));
        if (restores) {
            FF_TRY(iteration_restore(&self->iteration, totals, error));
            FF_TRY(implicit_take_iterate(self, error));
        }
        left -= outcome.iterations;
        left = outcome.solved || left < outcome.iterations ? 0 : left;
    }
    if (controller->now.time < self->last_change)
        continuation_forget(&self->continuation);
    return FF_OK;
}

/* The far field's vortex and the cut-off of sound follow the state, and are part of the equations. Judged
 * under those of the step's start, a run would converge to an answer that depends on its first guess. */
static ff_status measure_under_own_settings(ff_stepper *stepper, ff_error *error)
{
    ff_controller *controller = stepper->controller;
    const ff_schedule *schedule = &stepper->schedule;
    double last_cutoff = controller->now.beta_cutoff;
    if (schedule->vortex_sum >= 0 || schedule->mach_weight > 0) {
        FF_TRY(stepper_measure(stepper, controller->now.end_time, error));
        controller_follow_lift(controller, schedule, (ff_record *)stepper->records);
        controller_follow_mach(controller, schedule, (ff_record *)stepper->records, false);
        FF_TRY(stepper_upload(stepper, error));
    }
    FF_TRY(stepper_measure(stepper, controller->now.end_time, error));
    controller->now.beta_cutoff = last_cutoff; /* accepting the step moves it, once */
    return FF_OK;
}

ff_status implicit_advance(ff_implicit *self, int64_t last_step, double until, ff_rows *rows, ff_error *error)
{
    ff_stepper *stepper = self->stepper;
    ff_space *space = stepper->space;
    ff_controller *controller = stepper->controller;
    ff_round first;
    *rows = (ff_rows){0};
    if (controller->step == 0 && space->problem->restarts && stepper->schedule.vortex_sum >= 0) {
        FF_TRY(stepper_evaluate(stepper, error)); /* the far field must feel the lift that the start has */
        controller_follow_lift(controller, &stepper->schedule, (ff_record *)stepper->records);
    }
    continuation_plan(&self->continuation, &first);
    stepper->schedule.cfl = first.cfl;
    FF_TRY(stepper_plan(stepper, last_step, until, error));
    if (controller->now.halted)
        return controller->fault ? breakdown_report(space, controller, error) : FF_OK;
    FF_TRY(forcing_refresh(stepper->forcing, space, controller->now.time, controller->stage_time, 1, error));
    FF_TRY(stepper->schedule.steady ? take_rounds(self, error) : bdf2_solve(self, error));
    FF_TRY(measure_under_own_settings(stepper, error));
    controller_accept(controller, &stepper->schedule, (ff_record *)stepper->records);
    *rows = stepper_rows(stepper, 1);
    return stepper_plan(stepper, controller->step, INFINITY, error);
}
