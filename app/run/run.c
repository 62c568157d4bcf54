#include "app/run/run.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <sys/resource.h>

#include "app/run/cooling.h"
#include "app/run/report.h"
#include "app/run/signals.h"
#include "reduce/seconds.h"

typedef struct {
    ff_case loaded;
    ff_simulation simulation;
    ff_recorder recorder;
    ff_console console;
    double start, last_checkpoint; /* on the clock */
    ff_timing timing;
    ff_stretch stepping;
    int signal; /* that stops the run, or 0 */
    bool checkpoint_due;
} run_state;

/* Collective. What is wrong with a checkpoint is told when it is resumed. */
static bool began_without_subgrid(const ff_case *loaded, const ff_ranks *ranks)
{
    ff_checkpoint found = {0};
    ff_error unheard;
    bool began_so = checkpoint_describe(loaded->output.directory, ranks, &found, &unheard) == FF_OK &&
                    strcmp(found.model, loaded->problem.model->name) == 0;
    checkpoint_destroy(&found);
    return began_so;
}

/* A run that began with one height in each cell goes on so. */
ff_status run_load(const ff_run_request *request, ff_case *loaded, ff_error *error)
{
    ff_case_request deck = request->deck;
    FF_TRY(case_load(&deck, loaded, error));
    if (deck.resuming && loaded->problem.subgrid && began_without_subgrid(loaded, deck.ranks)) {
        case_destroy(loaded);
        deck.one_height_a_cell = true;
        FF_TRY(case_load(&deck, loaded, error));
    }
    if (request->most_steps < loaded->stop.steps)
        loaded->stop.steps = request->most_steps;
    return FF_OK;
}

static void *start_gpu(void *subject)
{
    const ff_case_request *deck = subject;
    solver_start_gpu(deck->ranks, deck->backend);
    return NULL;
}

static ff_status load_while_gpu_starts(const ff_run_request *request, ff_case *loaded, ff_error *error)
{
    pthread_t starter;
    bool is_starting = pthread_create(&starter, NULL, start_gpu, (void *)&request->deck) == 0;
    ff_status status = run_load(request, loaded, error);
    if (is_starting)
        pthread_join(starter, NULL);
    return status;
}

static ff_status set_up(run_state *run, const ff_run_request *request, ff_error *error)
{
    FF_TRY(load_while_gpu_starts(request, &run->loaded, error));
    const ff_solver_options options = {.backend = request->deck.backend,
                                       .threads = request->threads,
                                       .frame_slots = recorder_frame_slots(&run->loaded)};
    FF_TRY(simulation_create(&run->simulation, &run->loaded, &options, error));
    /* The tiles have their own, but maps of terrain below the cell need the mesh's. */
    if (strcmp(solver_info(run->simulation.solver)->backend, "reference") != 0 &&
        !run->loaded.problem.subgrid)
        mesh_drop_face_geometry(&run->loaded.mesh);
    signals_catch(); /* before the first line, which tells that the run can be stopped */
    report_case(&run->console, &run->simulation);
    FF_TRY(recorder_open(&run->recorder, &run->simulation, request->old_results, error));
    if (run->recorder.resumed)
        console_say(&run->console, "resuming from step %" PRId64 ", t = %.9g", run->simulation.position.step,
                    run->simulation.position.time);
    else if (request->old_results == FF_RESUME)
        console_say(&run->console, "there is no checkpoint yet, so starting from the beginning");
    report_start_from(&run->console, &run->simulation);
    report_forecast(&run->console, &run->recorder);
    FF_TRY(recorder_begin(&run->recorder, error));
    report_resuming(&run->console, &run->recorder);
    return FF_OK;
}

/* Stands still while the run waits for the writer. */
static double busy_clock(const run_state *run)
{
    return ff_seconds() - writer_seconds(run->recorder.writer).waiting;
}

/* Checkpoints are timed apart from waiting for the frames that they rely on. */
static ff_status checkpoint(run_state *run, ff_error *error)
{
    double start = busy_clock(run);
    FF_TRY(recorder_checkpoint(&run->recorder, error));
    run->last_checkpoint = ff_seconds();
    run->timing.checkpoints += busy_clock(run) - start;
    return FF_OK;
}

/* Ranks have their own signals and clocks, and all follow any one that calls for a stop or a checkpoint. */
static bool is_told_to_stop(run_state *run)
{
    double period = run->loaded.output.checkpoint_seconds;
    double calls[] = {signals_first(), period > 0 && ff_seconds() - run->last_checkpoint >= period};
    ranks_greatest(run->simulation.ranks, calls, FF_LENGTH(calls));
    run->signal = (int)calls[0];
    run->checkpoint_due = calls[1] > 0;
    return run->signal != 0;
}

static ff_status step_once(run_state *run, ff_error *error)
{
    if (run->checkpoint_due)
        FF_TRY(checkpoint(run, error));
    double start = busy_clock(run);
    ff_status status = simulation_advance(&run->simulation, INT64_MAX, error);
    FF_TRY(recorder_add(&run->recorder, error));
    run->timing.computing += busy_clock(run) - start;
    return status;
}

static ff_status step_to_end(run_state *run, ff_error *error)
{
    double start = run->last_checkpoint = ff_seconds();
    run->timing.set_up = start - run->start;
    run->stepping.first = run->simulation.position;
    ff_status status = FF_OK;
    while (status == FF_OK && !simulation_is_over(&run->simulation) && !is_told_to_stop(run)) {
        status = step_once(run, error);
        run->stepping.seconds = ff_seconds() - start;
        report_progress(&run->console, &run->simulation, run->stepping);
    }
    FF_TRY(writer_drain(run->recorder.writer, error));
    run->stepping.seconds = ff_seconds() - start;
    return status;
}

/* The maps come last, so that no step is lost if they find no room or memory. A state that unstable steps
 * have spoilt is shown, but not kept to go on from. */
static ff_status end_run(run_state *run, ff_error *error)
{
    FF_TRY(recorder_add_last_frame(&run->recorder, error));
    if (run->simulation.position.spoilt)
        return writer_drain(run->recorder.writer, error);
    FF_TRY(checkpoint(run, error));
    return recorder_write_maps(&run->recorder, error);
}

/* An interrupted run gets no last frame, since an unbroken one would have none there. */
static ff_status run_to_end(run_state *run, ff_error *error)
{
    ff_status status = step_to_end(run, error);
    if (status == FF_SYSTEM_FAILED)
        return status;
    bool interrupted = status == FF_OK && !simulation_is_over(&run->simulation);
    FF_TRY(interrupted ? checkpoint(run, error) : end_run(run, error));
    if (status != FF_OK)
        ff_error_set(error, "%s\n  The last %s is frame %" PRId64 ", in %s.", error->message,
                     run->simulation.position.spoilt ? "state, which shows them," : "good state",
                     run->recorder.last_frame,
                     path_of_frame(run->recorder.path, run->recorder.last_frame).text);
    if (status != FF_OK || interrupted)
        return status;
    FF_TRY(writer_drain(run->recorder.writer, error));
    return cooling_check(&run->simulation, error);
}

static const char *judge(run_state *run, int *verdict)
{
    const ff_simulation *simulation = &run->simulation;
    if (!simulation_is_over(simulation)) {
        console_warn(&run->console,
                     "stopped by signal %d (%s); --resume goes on from the checkpoint at step %" PRId64,
                     run->signal, strsignal(run->signal), simulation->position.step);
        *verdict = FF_EXIT_SIGNAL + run->signal;
        return "interrupted";
    }
    if (!simulation->schedule.steady)
        return "finished";
    if (simulation->convergence.converged)
        return "converged";
    report_unconverged(&run->console, simulation);
    *verdict = FF_EXIT_NOT_MET;
    return "unconverged";
}

static ff_summary summarize(run_state *run)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double peaks[] = {1024.0 * (double)usage.ru_maxrss,
                      (double)solver_info(run->simulation.solver)->device_bytes};
    ranks_greatest(run->simulation.ranks, peaks, FF_LENGTH(peaks));
    ff_summary summary = {.title = run->loaded.title,
                          .model = run->loaded.problem.model->name,
                          .solver = solver_info(run->simulation.solver),
                          .ranks = ranks_count(run->simulation.ranks),
                          .cells = mesh_whole_cells(&run->loaded.mesh),
                          .steps = run->simulation.position.step,
                          .time = run->simulation.position.time,
                          .evaluations_per_second = report_rate(&run->simulation, run->stepping),
                          .seconds = ff_seconds() - run->start,
                          .peak_memory = peaks[0],
                          .peak_device_memory = peaks[1],
                          .timing = run->timing,
                          .history = &run->simulation.history,
                          .last_row = run->simulation.last_row,
                          .warnings = run->console.warnings,
                          .changes = run->simulation.changes};
    ff_timing *timing = &summary.timing;
    timing->waiting_for_disk = summary.seconds - timing->set_up - timing->computing - timing->checkpoints;
    timing->writing = writer_seconds(run->recorder.writer).working;
    return summary;
}

static ff_status run_and_summarize(run_state *run, int *verdict, ff_error *error)
{
    ff_status status = run_to_end(run, error);
    ff_summary summary = summarize(run);
    if (status != FF_OK) {
        ff_error second; /* the first failure is the one to tell */
        summary.status = "failed";
        summary.message = error->message;
        FF_ON_FIRST(run->simulation.ranks, summary_write(run->recorder.path, &summary, &second), &second);
        return status;
    }
    summary.status = judge(run, verdict);
    FF_TRY(FF_ON_FIRST(run->simulation.ranks, summary_write(run->recorder.path, &summary, error), error));
    report_summary(&run->console, &summary, path_in(run->recorder.path, run->recorder.layout.index).text);
    return FF_OK;
}

ff_status run_deck(const ff_run_request *request, int *verdict, ff_error *error)
{
    run_state run = {.console = console_create(request->quiet, request->deck.ranks), .start = ff_seconds()};
    run.console.warnings = json_array();
    ff_status status = set_up(&run, request, error);
    if (status == FF_OK)
        status = run_and_summarize(&run, verdict, error);
    console_end_progress(&run.console);
    json_decref(run.console.warnings);
    recorder_destroy(&run.recorder);
    simulation_destroy(&run.simulation);
    case_destroy(&run.loaded);
    return status;
}
