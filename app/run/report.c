#include "app/run/report.h"

#include <inttypes.h>
#include <math.h>
#include <sys/statvfs.h>

/* Bytes beside the numbers: a frame's own records and its entry in the index; a number as text. */
enum { FRAME_OVERHEAD = 3000, NUMBER_AS_TEXT = 18 };

double report_rate(const ff_simulation *simulation, ff_stretch stretch)
{
    double steps = (double)(simulation->position.step - stretch.first.step);
    double each =
        (double)mesh_whole_cells(&simulation->loaded->mesh) * solver_info(simulation->solver)->stages;
    return steps > 0 ? steps * each / stretch.seconds : 0;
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
    for (int i = 0; i < loaded->warning_count; i++)
        console_warn(console, "%s", loaded->warnings[i]);
}

static double expected_bytes(const ff_recorder *recorder, double steps, double frames)
{
    const ff_simulation *simulation = recorder->simulation;
    double cells = mesh_whole_cells(&recorder->loaded->mesh);
    double frame = (double)frame_size(&recorder->frame) * (recorder->loaded->output.single_precision ? 4 : 8);
    double checkpoint = cells * solver_info(simulation->solver)->state_count * sizeof(double);
    double mesh = recorder->resumed ? 0 : mesh_file_bytes(&recorder->layout);
    return mesh + checkpoint + frames * (frame + FRAME_OVERHEAD) +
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
    bool steady = simulation->schedule.steady;
    char line[256];
    snprintf(line, sizeof line,
             steady ? "step %" PRId64 ", residual %.2e of its peak, %.3g evaluations/s, at most %s left"
                    : "step %" PRId64 ", t = %.6g, %.3g evaluations/s, %s left",
             position.step, steady ? simulation->convergence.residual_ratio : position.time,
             report_rate(simulation, stretch), amount_of_time(left * stretch.seconds / steps).text);
    console_progress(console, line);
}

void report_unconverged(ff_console *console, const ff_simulation *simulation)
{
    const ff_convergence *convergence = &simulation->convergence;
    char residual[128] = "", forces[128] = "";
    if (convergence->stop.tolerance > 0)
        snprintf(residual, sizeof residual, "; the residual is %.2e of its peak, for a tolerance of %g",
                 convergence->residual_ratio, convergence->stop.tolerance);
    if (isfinite(convergence->force_change))
        snprintf(forces, sizeof forces, "; the coefficients still change by %.2e, for a tolerance of %g",
                 convergence->force_change, convergence->stop.force_tolerance);
    console_warn(console,
                 "not converged within %" PRId64 " steps%s%s. To go on, raise time.steps and add --resume",
                 simulation->position.step, residual, forces);
}

void report_summary(ff_console *console, const ff_summary *summary, const char *folder)
{
    const ff_timing *timing = &summary->timing;
    console_say(console, "%s at step %" PRId64 ", t = %.9g, after %s, at %.3g evaluations/s", summary->status,
                summary->steps, summary->time, amount_of_time(summary->seconds).text,
                summary->evaluations_per_second);
    console_say(console, "time went to: set-up %s, computing %s, waiting for the disk %s, checkpoints %s",
                amount_of_time(timing->set_up).text, amount_of_time(timing->computing).text,
                amount_of_time(timing->waiting_for_disk).text, amount_of_time(timing->checkpoints).text);
    console_say(console, "open %s in ParaView", path_in(folder, FF_INDEX_FILE).text);
}
