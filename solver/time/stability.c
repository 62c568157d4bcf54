#include "solver/time/stability.h"

#include "reduce/partial.h"

ff_status stability_measure(ff_stability *stability, ff_space *space, const ff_stage *stage, double dt,
                            ff_error *error)
{
    static const ff_exact zeros[FF_STABILITY_ROWS];
    ff_job *job = &stability->job;
    if (stage->index != (space->step_end.schedule.stages > 1))
        return FF_OK;
    if (!stability->sums) {
        *job = (ff_job){.kind = FF_JOB_STABILITY, .count = stage->cells};
        FF_TRY(FF_SPACE_ARRAY(space, job->out, FF_STABILITY_ROWS * (int64_t)job->count, NULL, error));
        FF_TRY(FF_SPACE_ARRAY(space, stability->sums, FF_STABILITY_ROWS, NULL, error));
    }
    FF_TRY(space_upload(space, stability->sums, zeros, sizeof zeros, error));
    if (job->count == 0)
        return FF_OK;
    job->step_ratio = stability->growth.dt > 0 ? dt / stability->growth.dt : 0;
    space->backend->job(space, stage, job);
    return space_check(
        space,
        ff_partial_rows(space->context, job->out, NULL, FF_STABILITY_ROWS, job->count, stability->sums),
        error);
}

/* One watched step. */
typedef struct {
    double dt, courant, rate, z_squared;
    bool euler;
    bool beyond_tvd; /* forward Euler at second order, past the Courant number that a limiter can hold */
    bool driven;     /* by boundaries or sources that change */
} observation;

/* The flow itself can raise its rate of change, as when a shock forms or a boundary opens. So a rise counts
 * only as far as the step can have caused it, and every fall counts. Forward Euler multiplies a wave's square
 * by 1 + |z|^2, rk2 by 1 + |z|^4 / 4 and rk3 by less; the cap keeps a sudden event from counting as much.
 * Stable runs through the strongest shocks keep z^2 up to 2.6. Past its TVD limit, forward Euler keeps up
 * waves of about six cells, whose z^2 is near 1. */
static ff_growth growth_after(const ff_growth *before, const observation *step)
{
    ff_growth now = {step->dt, step->rate, step->rate, .too_long = 1, .antidamped = 1};
    now.boundary_steps = step->z_squared > 2 ? before->boundary_steps + 1 : 0;
    now.ringing_steps = step->z_squared > (step->beyond_tvd ? 0.6 : 3.3) ? before->ringing_steps + 1 : 0;
    if (before->rate == 0)
        return now;
    double rise = step->rate / before->rate;
    now.too_long = fmax(before->too_long * (now.boundary_steps > 1 ? rise : fmin(rise, 1)), 1);
    now.mean_rate = before->mean_rate + (step->rate - before->mean_rate) / 4;
    double gain = step->euler ? step->z_squared : step->z_squared * step->z_squared / 4;
    now.antidamped =
        fmax(before->antidamped * fmin(now.mean_rate / before->mean_rate, 1 + fmin(gain, 0.25)), 1);
    return now;
}

/* What a flow can pass off as the integrator's doing: shocks that are driven ever harder reach 150, and
 * those that only steepen 6. Without a limiter none should form. Within a Courant number of 1/3 a limiter
 * bounds what forward Euler amplifies, so there the benefit of the doubt is greatest. */
static double most_antidamping(const ff_problem *problem, const observation *step)
{
    if (step->driven || !problem_euler_amplifies(problem))
        return 400;
    return problem_has_unlimited_slopes(problem) ? 3 : step->courant > 1.0 / 3 ? 12 : 400;
}

/* No scheme here is stable beyond |z| = 2.5, but the first step of a blast shows up to 3.7 and raises the
 * rate up to sixfold. No eigenvalue is above twice the Courant number, so a z beyond that is a sudden event.
 */
static bool is_unstable(const ff_problem *problem, const ff_growth *growth, const observation *step)
{
    bool far_too_long =
        !step->driven && step->z_squared > 25 && step->z_squared < 6 * step->courant * step->courant;
    bool grows = growth->too_long > (growth->boundary_steps >= 6 ? 16 : 1e4);
    bool rings =
        growth->ringing_steps >= 15 && (step->beyond_tvd ? growth->antidamped : growth->too_long) > 2;
    return far_too_long || grows || rings || growth->antidamped > most_antidamping(problem, step);
}

ff_status stability_judge(ff_stability *stability, ff_space *space, const ff_forcing *forcing,
                          const ff_controller *controller, bool *unstable, ff_error *error)
{
    ff_exact exact[FF_STABILITY_ROWS];
    double sums[FF_STABILITY_ROWS], dt = controller->now.dt;
    FF_TRY(space_download(space, exact, stability->sums, sizeof exact, error));
    FF_TRY(collective_sum_exact(space->ranks, exact, FF_STABILITY_ROWS, error));
    for (int row = 0; row < FF_STABILITY_ROWS; row++)
        sums[row] = ff_exact_round(exact + row);
    *unstable = false;
    if (!(sums[FF_STABILITY_FIRST] > 1e-16 * sums[FF_STABILITY_STATE])) { /* too near round-off to tell */
        stability->growth = (ff_growth){.dt = dt};
        return FF_OK;
    }

    const ff_numerics *numerics = &space->problem->numerics;
    observation step = {
        .dt = dt,
        .courant = space->problem->fixed_dt > 0 ? dt / controller->stable.value : numerics->cfl,
        .z_squared = sums[FF_STABILITY_DIFFERENCE] / sums[FF_STABILITY_FIRST],
        .euler = numerics->integrator == FF_INTEGRATOR_EULER,
        .driven = forcing->live || forcing->series_time.count > 0 || forcing->events.count > 0};
    step.rate = sums[step.euler ? FF_STABILITY_SECOND : FF_STABILITY_FIRST] / (dt * dt);
    step.beyond_tvd = step.euler && numerics->order > 1 && step.courant > 0.5;
    stability->growth = growth_after(&stability->growth, &step);
    *unstable = is_unstable(space->problem, &stability->growth, &step);
    return FF_OK;
}
