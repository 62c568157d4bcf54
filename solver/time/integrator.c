#include "solver/time/integrator.h"

#include "solver/time/stability.h"

/* Each stage's blend with the first state, the weight of its fluxes, and its time as a fraction of the step.
 */
static const struct {
    int stages;
    double blend[FF_MAX_STAGES], weight[FF_MAX_STAGES], fraction[FF_MAX_STAGES];
} integrators[] = {
    [FF_INTEGRATOR_EULER] = {1, {1}, {1}, {0.5}}, /* so that a ramp delivers its area */
    [FF_INTEGRATOR_HANCOCK] = {1, {1}, {1}, {0.5}},
    [FF_INTEGRATOR_RK2] = {2, {1, 0.5}, {0.5, 0.5}, {0, 1}},
    [FF_INTEGRATOR_RK3] = {3, {1, 0.25, 2.0 / 3}, {1.0 / 6, 1.0 / 6, 2.0 / 3}, {0, 1, 0.5}},
    /* The blends that carry a wave furthest, 2.6 dt, while Fromm's scheme stays damped up to a CFL number
       of 1. */
    [FF_INTEGRATOR_MULTISTAGE] = {5, {1, 0.385, 0.766, 0.864, 0.863}, {0.2, 0.2, 0.2, 0.2, 0.2}, {0}},
    [FF_INTEGRATOR_BDF2] = {1, {1}, {1}, {1}},
};

/* The fractional parts of the roots of primes, which never fall into step with each other. */
static uint32_t dither_pace(int index)
{
    static const double primes[2 * FF_MAX_STAGES] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29};
    return (uint32_t)(int64_t)(sqrt(primes[index]) * 0x1p32) | 1;
}

static int buffer_after(int stage)
{
    return stage < 0 ? 0 : 1 + stage % 2;
}

/* A step is only taken again if the user's settings should have been stable. */
static ff_schedule schedule_of(ff_space *space, const ff_forcing *forcing, int vortex_sum)
{
    const ff_problem *problem = space->problem;
    ff_stage *stage = &space->stage;
    ff_integrator integrator = problem->numerics.integrator;
    stage->local_steps = problem_steps_locally(problem);
    stage->restores_total = problem->keeping == FF_KEEP_BY_SCALING;
    stage->physics.preconditioned = problem_is_preconditioned(problem);
    ff_schedule schedule = {
        .cfl = problem->numerics.cfl,
        .fixed_dt = problem->fixed_dt,
        .safe_cfl = problem_safe_cfl(problem),
        .steady = problem->steady,
        .may_retry = problem->fixed_dt == 0 && problem->numerics.cfl <= 1 && !stage->local_steps,
        .restores_total = stage->restores_total,
        .multirate = problem->multirate,
        .evens_steps = integrator == FF_INTEGRATOR_HANCOCK && problem->fixed_dt == 0,
        .mach_weight = stage->physics.preconditioned ? 1.0 / mesh_whole_cells(space->mesh) : 0,
        .cutoff_decay = 0.97,
        .vortex_sum = vortex_sum,
        .stages = integrators[integrator].stages,
        .final_buffer = buffer_after(integrators[integrator].stages - 1),
        .event_count = (int)forcing->events.count,
        .events = forcing->events.items,
        .series = forcing_series(forcing),
    };
    memcpy(schedule.stage_fraction, integrators[integrator].fraction, sizeof schedule.stage_fraction);
    if (problem->implicit) { /* which takes its own steps, and ends each with an evaluation */
        schedule.stages = 1;
        schedule.final_buffer = 0;
        schedule.stage_fraction[0] = problem->steady ? 0 : 1;
        schedule.restores_total = false;
        schedule.cutoff_decay = 0.01;
    }
    return schedule;
}

static ff_status place_schedule(ff_space *space, const ff_schedule *host, ff_error *error)
{
    ff_schedule *placed = &space->step_end.schedule;
    int32_t rows = host->series.start[host->series.count];
    *placed = *host;
    FF_TRY(FF_SPACE_ARRAY(space, placed->events, host->event_count, host->events, error));
    FF_TRY(FF_SPACE_ARRAY(space, placed->series.start, host->series.count + 1, host->series.start, error));
    FF_TRY(FF_SPACE_ARRAY(space, placed->series.time, rows, host->series.time, error));
    return FF_SPACE_ARRAY(space, placed->series.value, rows, host->series.value, error);
}

ff_status integrator_schedule(ff_space *space, const ff_forcing *forcing, int vortex_sum,
                              ff_schedule *schedule, ff_error *error)
{
    *schedule = schedule_of(space, forcing, vortex_sum);
    return place_schedule(space, schedule, error);
}

ff_stage integrator_stage(const ff_space *space, int index)
{
    const ff_schedule *schedule = &space->step_end.schedule;
    ff_stage stage = space->stage;
    ff_integrator integrator = stage.physics.numerics.integrator;
    stage.index = index;
    stage.reads = buffer_after(index - 1);
    stage.writes = buffer_after(index);
    stage.last = index == schedule->stages - 1;
    stage.blend = integrators[integrator].blend[index];
    for (int k = 0; k < 2; k++)
        stage.dither_pace[k] = dither_pace(2 * index + k);
    stage.weight = integrators[integrator].weight[index];
    stage.series_values = schedule->series_values + index * schedule->series.count;
    return stage;
}
