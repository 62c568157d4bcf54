/* The time-step controller chooses each step and decides whether it stands. It runs where the state lives, so
 * a GPU takes many steps without the host. */
#pragma once

#include "solver/kernels/fault.h"
#include "solver/kernels/job.h"
#include "solver/kernels/multirate.h"
#include "solver/kernels/steady_control.h"
#include "solver/numeric/interpolation.h"

enum { FF_MAX_RETRIES = 10, FF_EVENED_STEPS = 32, FF_STEPS_IN_A_ROW = 16 };

/* In memory, the time series' values follow it: [stage][series]. */
typedef struct {
    ff_step_state now;
    int64_t step, last_step;
    double until;   /* of the batch */
    double longest; /* the planned step, as the host has found by looking ahead; or 0 */
    double stage_time[FF_MAX_STAGES];
    ff_least stable; /* the limit on dt before the CFL number, and its cell */
    double first_total, last_total;
    uint64_t fault; /* once broken down */
    int32_t recorded, retries;
    int64_t watched; /* the host looks at each step of this batch */
} ff_controller;

/* What does not change during a run. */
typedef struct {
    double cfl, fixed_dt;
    double safe_cfl; /* a longer step waits until the host watches: see solver/time/stability.h */
    bool steady, may_retry, restores_total;
    bool multirate;
    bool evens_steps;         /* the fluxes depend on dt, so one short step would show in them */
    double mach_weight;       /* of one cell in the mean of FF_SUM_MACH; 0 unless preconditioned */
    double cutoff_decay;      /* the least share of the preconditioning's cut-off that a step leaves */
    int vortex_sum;           /* the first in a record of the force that makes a far field's vortex; or -1 */
    int stages, final_buffer; /* how far ahead of the current buffer the last stage writes */
    double stage_fraction[FF_MAX_STAGES];
    int event_count; /* times that steps end on: ascending */
    const double *events;
    ff_time_series series;
    double *series_values; /* behind the controller */
} ff_schedule;

FF_INLINE double *controller_series(ff_controller *controller)
{
    return (double *)(controller + 1);
}

/* The step lands exactly on the next time that matters if it would reach it, or miss it by a sliver. */
FF_INLINE void controller_choose_dt(ff_controller *controller, const ff_schedule *schedule)
{
    ff_step_state *now = &controller->now;
    double dt = schedule->fixed_dt > 0 ? schedule->fixed_dt : schedule->cfl * controller->stable.value;
    double next = schedule->steady ? (double)INFINITY : controller->until;
    int event = times_passed(schedule->events, schedule->event_count, now->time);
    if (event < schedule->event_count && schedule->events[event] < next)
        next = schedule->events[event];
    if (schedule->multirate && event > 0 && event < schedule->event_count) {
        /* A table's value holds for all substeps, so a long step would blunt its ramps. */
        double share = (schedule->events[event] - schedule->events[event - 1]) / FF_STEPS_IN_A_ROW;
        dt = share > dt ? dt : share > dt / FF_SUBSTEPS ? share : dt / FF_SUBSTEPS;
    }
    if (dt == (double)INFINITY && next == (double)INFINITY)
        dt = 1; /* nothing moves and nothing is awaited */
    double whole = dt;
    dt = controller->longest > 0 ? controller->longest : dt;
    controller->longest = 0;
    double steps_left = ceil((next - now->time) / (dt * (1 + 1e-6)));
    if (schedule->evens_steps && steps_left > 1 && steps_left <= FF_EVENED_STEPS)
        dt = (next - now->time) / steps_left;
    bool lands = now->time + dt * (1 + 1e-6) >= next;
    now->dt = lands ? next - now->time : dt;
    now->per_dt = 1 / now->dt;
    now->whole_dt = whole > now->dt && whole < (double)INFINITY ? whole : now->dt;
    now->end_time = schedule->steady ? now->time + 1 : lands ? next : now->time + dt;
}

FF_INLINE bool controller_needs_watching(const ff_controller *controller, const ff_schedule *schedule)
{
    return schedule->fixed_dt > 0
               ? schedule->fixed_dt > schedule->safe_cfl * controller->stable.value || schedule->safe_cfl == 0
               : schedule->cfl > schedule->safe_cfl;
}

FF_INLINE void controller_plan(ff_controller *controller, const ff_schedule *schedule)
{
    ff_step_state *now = &controller->now;
    controller_choose_dt(controller, schedule);
    now->step = controller->step;
    now->retakes = controller->retries > 0;
    now->halted = controller->step >= controller->last_step || now->time >= controller->until;
    if (!now->halted && !controller->fault && !(now->end_time > now->time && now->dt > 0))
        controller->fault = fault_code(0, controller->stable.key, FF_FAULT_STALLED);
    now->halted |=
        controller->fault != 0 || (!controller->watched && controller_needs_watching(controller, schedule));

    for (int stage = 0; stage < schedule->stages; stage++) {
        double share =
            now->halted ? 0 : schedule->stage_fraction[stage]; /* an evaluation looks at the start */
        double time = share == 0   ? now->time
                      : share == 1 ? now->end_time
                                   : now->time + share * (now->end_time - now->time);
        controller->stage_time[stage] = time;
        time_series_at(&schedule->series, time, schedule->series_values + stage * schedule->series.count);
    }
}

FF_INLINE void controller_follow_mach(ff_controller *controller, const ff_schedule *schedule,
                                      ff_record *record, bool is_start)
{
    if (schedule->mach_weight > 0)
        controller->now.beta_cutoff =
            preconditioning_cutoff(controller->now.beta_cutoff,
                                   schedule->mach_weight * ff_exact_round(record_sums(record) + FF_SUM_MACH),
                                   schedule->cutoff_decay, is_start);
}

FF_INLINE void controller_adjust_steady(ff_controller *controller, const ff_schedule *schedule,
                                        ff_record *record)
{
    ff_step_state *now = &controller->now;
    if (schedule->restores_total && controller->step > 0) {
        double total = ff_exact_round(record_sums(record) + FF_SUM_TOTAL);
        now->restoring =
            conserving_factor(now->restoring, controller->first_total, controller->last_total, total);
        controller->last_total = total;
    }
    controller_follow_mach(controller, schedule, record, controller->step == 0);
}

FF_INLINE void controller_follow_lift(ff_controller *controller, const ff_schedule *schedule,
                                      ff_record *record)
{
    for (int a = 0; schedule->vortex_sum >= 0 && a < 2; a++) {
        const ff_exact *sums = record_sums(record) + schedule->vortex_sum + a;
        controller->now.force[a] =
            ff_exact_round(sums + FF_FORCE_PRESSURE) + ff_exact_round(sums + FF_FORCE_FRICTION);
    }
}

FF_INLINE void controller_accept(ff_controller *controller, const ff_schedule *schedule, ff_record *record)
{
    ff_step_state *now = &controller->now;
    record->step = ++controller->step;
    record->time = now->time = now->end_time;
    record->dt = now->dt;
    record->limiting_cell = controller->stable.key;
    now->current = (now->current + schedule->final_buffer) % FF_STATE_BUFFERS;
    controller_adjust_steady(controller, schedule, record);
    controller_follow_lift(controller, schedule, record);
    controller->stable = record->stable;
    controller->recorded++;
    controller->retries = 0;
}

/* A step's length comes from the wave speeds of the stage before it. Where a sudden change made it far too
 * long, or it ended in a state that is not physical, it is taken again, shorter. */
FF_INLINE bool controller_retakes(const ff_controller *controller, const ff_schedule *schedule,
                                  const ff_record *record)
{
    return schedule->may_retry && controller->retries < FF_MAX_RETRIES &&
           (record->fault || controller->now.dt / schedule->cfl > FF_MOST_OVERSHOOT * record->stable.value);
}

FF_INLINE void controller_end_step(ff_controller *controller, const ff_schedule *schedule, ff_record *record)
{
    if (controller_retakes(controller, schedule, record)) {
        controller->retries++;
        ff_least halved = {controller->now.dt / schedule->cfl / 2, fault_cell(record->fault)};
        controller->stable = record->fault ? halved : record->stable;
    } else if (record->fault) {
        controller->fault = record->fault;
    } else {
        controller_accept(controller, schedule, record);
    }
    controller_plan(controller, schedule);
}
