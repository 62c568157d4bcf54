#include "app/run/report.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Bytes beside the numbers: a frame's own records and its entry in the index, and about as much for each
 * boundary; a number as text. */
enum { FRAME_OVERHEAD = 3000, NUMBER_AS_TEXT = 18 };

double report_rate(const ff_simulation *simulation, ff_stretch stretch)
{
    double steps = (double)(simulation->position.step - stretch.first.step);
    const ff_solver_info *info = solver_info(simulation->solver);
    double evaluations =
        simulation->loaded->problem.implicit ? (double)info->implicit_evaluations : steps * info->stages;
    return steps > 0 ? evaluations * mesh_whole_cells(&simulation->loaded->mesh) / stretch.seconds : 0;
}

#define STILL_CHANGES "%.500s still changes at step %.15g"

/* Whether a boundary or source changes too late for any step to be judged after it. */
static bool outlasts_the_run(const ff_simulation *simulation)
{
    int64_t limit = simulation->loaded->stop.steps;
    double change = simulation->convergence.last_change.step;
    return change > 0 && change >= (double)(limit - limit % simulation->convergence.period);
}

void report_case(ff_console *console, const ff_simulation *simulation)
{
    const ff_case *loaded = simulation->loaded;
    const ff_solver_info *info = solver_info(simulation->solver);
    char on_ranks[32] = "";
    if (simulation->ranks)
        snprintf(on_ranks, sizeof on_ranks, " on each of %d ranks", ranks_count(simulation->ranks));
    console_say(console, "%s: %s on %" PRId32 " cells in %dD; back end %s (%s)%s", loaded->title,
                loaded->problem.model->name, mesh_whole_cells(&loaded->mesh), loaded->mesh.dimension,
                info->backend, info->device, on_ranks);
    bool has_driver =
        access("/dev/nvidiactl", F_OK) == 0 || access("/dev/dxg", F_OK) == 0; /* the second is WSL's */
    if (*info->why_no_gpu)
        (has_driver ? console_warn : console_say)(console, "`auto` took no GPU: %s", info->why_no_gpu);
    /* On such a card, a stage's few hundred operations in double precision take longer than all the rest. */
    if (info->double_cost >= 16 && loaded->problem.numerics.precision == FF_DOUBLE_PRECISION &&
        !loaded->problem.implicit)
        console_say(console,
                    "this GPU computes %d times as fast in single precision, so `numerics.precision: single` "
                    "should make large runs several times as fast",
                    info->double_cost);
    for (int i = 0; i < loaded->warning_count; i++)
        console_warn(console, "%s", loaded->warnings[i]);
    ff_change change = simulation->convergence.last_change;
    if (outlasts_the_run(simulation))
        console_warn(console, STILL_CHANGES ", so the run cannot converge within its %" PRId64 " steps",
                     change.origin, change.step, loaded->stop.steps);
    else if (change.step > 0)
        console_say(console, STILL_CHANGES ", so convergence is judged after that", change.origin,
                    change.step);
}

void report_start_from(ff_console *console, const ff_simulation *simulation)
{
    ff_bed_change change = simulation->bed_change;
    if (change.cells > 0)
        console_warn(console,
                     "initial.from: the bed differs in %" PRId64
                     " cells. The water keeps its level, which changes its volume by %+.10g m3",
                     change.cells, change.volume);
    else if (simulation->bed_is_unknown && simulation->position.step == 0)
        console_warn(console,
                     "initial.from: that run kept no record of its bed, so this one's must be the same");
    else if (simulation->cells_outside > 0)
        console_warn(console,
                     "initial.from: %" PRId64
                     " cells lie outside that run's mesh, and take the rest of `initial`",
                     simulation->cells_outside);
    else if (simulation->is_interpolated)
        console_say(console, "initial.from: interpolated from another mesh");
}

void report_resuming(ff_console *console, const ff_recorder *recorder)
{
    const ff_simulation *simulation = recorder->simulation;
    for (size_t i = simulation->earlier_changes; i < json_array_size(simulation->changes); i++) {
        const char *key, *was, *is;
        if (json_unpack(json_array_get(simulation->changes, i), "{ss ss ss}", "key", &key, "was", &was, "is",
                        &is) == 0)
            console_warn(console, "%s was %s, and from step %" PRId64 " on is %s", key, was,
                         simulation->position.step, is);
    }
    if (*recorder->old_surfaces.text)
        console_warn(console,
                     "the boundaries have other faces now, so " FF_SURFACE_INDEX_FILE
                     " leaves out the earlier frames; their faces are in %s",
                     recorder->old_surfaces.text);
    if (simulation->history.is_lost)
        console_warn(console,
                     FF_HISTORY_FILE " was lost or changed, so a new one starts at step %" PRId64 "%s%s",
                     simulation->position.step, *recorder->old_history.text ? "; the old one is now " : "",
                     recorder->old_history.text);
}

static double expected_bytes(const ff_recorder *recorder, double steps, double frames)
{
    const ff_simulation *simulation = recorder->simulation;
    double cells = mesh_whole_cells(&recorder->loaded->mesh);
    double frame = (double)(frame_size(&recorder->frame) + frame_size(&recorder->surfaces.frame)) *
                   (recorder->loaded->output.single_precision ? 4 : 8);
    const ff_solver_info *info = solver_info(simulation->solver);
    double checkpoint = cells * (info->state_count + info->kept_count) * sizeof(double);
    double mesh = recorder->resumed ? 0 : recorder->layout.bytes;
    return mesh + checkpoint + frames * (frame + FRAME_OVERHEAD * (1.0 + recorder->surfaces.block_count)) +
           steps * simulation->history.column_count * NUMBER_AS_TEXT;
}

void report_forecast(ff_console *console, const ff_recorder *recorder)
{
    const ff_simulation *simulation = recorder->simulation;
    const ff_problem *problem = &recorder->loaded->problem;
    ff_position position = simulation->position;
    double dt = problem->steady         ? 1
                : problem->fixed_dt > 0 ? problem->fixed_dt
                                        : problem->numerics.cfl * position.stable_dt;
    double steps = schedule_steps_left(&simulation->schedule, position, dt);
    double frames = schedule_frames_left(&simulation->schedule, position, dt) + !recorder->resumed;
    double bytes = expected_bytes(recorder, steps, frames);
    console_say(console, "expecting to write %s %s to %s: %.6g frames in %.6g steps%s",
                problem->steady ? "at most" : "about", amount_of_bytes(bytes).text, recorder->path, frames,
                steps, problem->steady ? "" : ", if the time step stays as it is");
    struct statvfs disk;
    if (console->mute || statvfs(recorder->path, &disk) != 0)
        return;
    double available = (double)disk.f_bavail * (double)disk.f_frsize;
    if (bytes > available)
        console_warn(console,
                     "the results may take %s, more than the %s of free space in %s; write less with "
                     "output.every, output.interval or output.precision",
                     amount_of_bytes(bytes).text, amount_of_bytes(available).text, recorder->path);
}

void report_progress(ff_console *console, const ff_simulation *simulation, ff_stretch stretch)
{
    ff_position position = simulation->position;
    double steps = (double)(position.step - stretch.first.step);
    if (steps == 0 || !console_wants_progress(console))
        return;
    double left =
        schedule_steps_left(&simulation->schedule, position, (position.time - stretch.first.time) / steps);
    const ff_convergence *convergence = &simulation->convergence;
    char where[96], line[256];
    if (simulation->schedule.steady)
        snprintf(where, sizeof where, "%s %.2e", simulation->history.names[convergence->worst],
                 convergence->residual);
    else
        snprintf(where, sizeof where, "t = %.6g", position.time);
    char ahead[96] = ""; /* an implicit run ends long before its limit */
    if (!convergence->implicit)
        snprintf(ahead, sizeof ahead, ", %s%s left", simulation->schedule.steady ? "at most " : "",
                 amount_of_time(left * stretch.seconds / steps).text);
    snprintf(line, sizeof line, "step %" PRId64 ", %s, %.3g evaluations/s%s", position.step, where,
             report_rate(simulation, stretch), ahead);
    console_progress(console, line);
}

static void add_shortfall(char *text, size_t size, const char *what, double value, double most)
{
    size_t used = strlen(text);
    if (isfinite(value) && most > 0 && value > most)
        snprintf(text + used, size - used, "; %s %.2e, for a tolerance of %g", what, value, most);
}

static const char *doubt_of_stability(const ff_problem *problem)
{
    if (problem->implicit)
        return "";
    if (problem_euler_amplifies(problem))
        return ". Forward Euler may be unstable here: leave numerics.integrator out";
    return problem->numerics.cfl > 1 ? ". The steps may be unstable: try a numerics.cfl below 1" : "";
}

void report_unconverged(const ff_simulation *simulation, ff_error *why)
{
    const ff_convergence *convergence = &simulation->convergence;
    const ff_stop *stop = &convergence->stop;
    char causes[1024] = "", worst[64];
    if (outlasts_the_run(simulation))
        snprintf(causes, sizeof causes, "; " STILL_CHANGES, convergence->last_change.origin,
                 convergence->last_change.step);
    snprintf(worst, sizeof worst, "%s is", simulation->history.names[convergence->worst]);
    add_shortfall(causes, sizeof causes, worst, convergence->residual,
                  stop->tolerance > 0 ? stop->tolerance : convergence_residual_for_forces(stop));
    add_shortfall(causes, sizeof causes, "the coefficients still change by", convergence->force_change,
                  stop->force_tolerance);
    add_shortfall(causes, sizeof causes, "residual_net is", convergence->net, stop->force_tolerance);
    if (convergence->stalled) {
        ff_error_set(
            why,
            "not converged: the residuals have not halved in the last %" PRId64 " of %" PRId64 " steps%s. %s",
            convergence->stall_steps, simulation->position.step, causes,
            simulation->loaded->problem.is_insulated
                ? "No heat can leave, so what drives the gas warms it for ever: give a wall a temperature"
                : "The flow may have no steady state: if its fields swing, run it in time. Otherwise go on "
                  "with "
                  "--resume, or with time.steady.method: explicit, which follows the flow more closely");
        return;
    }
    ff_error_set(why,
                 "not converged within %" PRId64 " steps%s. To go on, raise time.steps and add --resume%s",
                 simulation->position.step, causes, doubt_of_stability(&simulation->loaded->problem));
}

void report_summary(ff_console *console, const ff_summary *summary, const char *index)
{
    const ff_time_spent *timing = &summary->timing;
    console_say(console, "%s at step %" PRId64 ", t = %.9g, after %s, at %.3g evaluations/s", summary->status,
                summary->steps, summary->time, amount_of_time(summary->seconds).text,
                summary->evaluations_per_second);
    console_say(console, "time went to: set-up %s, computing %s, waiting for the disk %s, checkpoints %s",
                amount_of_time(timing->set_up).text, amount_of_time(timing->computing).text,
                amount_of_time(timing->waiting_for_disk).text, amount_of_time(timing->checkpoints).text);
    console_say(console, "open %s in ParaView", index);
}
