#include "app/run/run.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <sys/resource.h>

#include "app/run/cooling.h"
#include "app/run/delivery.h"
#include "reduce/seconds.h"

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

ff_status run_keep_rows(ff_run *run, ff_error *error)
{
    const ff_simulation *simulation = &run->simulation;
    if (!run->request.is_driven)
        return FF_OK;
    bool is_first = run->history.count == 0; /* a resumed run has only its last row */
    size_t count = (size_t)(is_first ? 1 : simulation->row_count) * (size_t)simulation->history.column_count;
    FF_TRY(FF_ON_ALL(simulation->ranks, FF_RESERVE(run->history, count, error), error));
    double *end = run->history.items + run->history.count;
    if (ranks_self(simulation->ranks) == 0 && count > 0)
        memcpy(end, is_first ? simulation->last_row : simulation->rows, count * sizeof *end);
    ranks_broadcast(simulation->ranks, 0, end, count * sizeof *end);
    run->history.count += count;
    return FF_OK;
}

static ff_status start(ff_run *run, ff_error *error)
{
    ff_mesh_identity identity = {0};
    run->simulation.trend = run->request.trend;
    if (!run->request.writes_nothing)
        return recorder_open(&run->recorder, &run->simulation, run->request.old_results, error);
    FF_TRY(run->loaded->initial_from ? mesh_identify(&run->loaded->mesh, &identity, error) : FF_OK);
    return simulation_start(&run->simulation, identity, error);
}

ff_status run_begin(ff_run *run, ff_error *error)
{
    if (run->has_begun)
        return FF_OK;
    run->has_begun = true;
    run->stepping.first = run->simulation.position;
    if (!run->request.writes_nothing) {
        report_forecast(&run->console, &run->recorder);
        FF_TRY(recorder_begin(&run->recorder, error));
        run->is_recording = true;
        if (run->recorder.resumed)
            report_resuming(&run->console, &run->recorder);
    }
    run->last_checkpoint = ff_seconds();
    run->timing.set_up = run->last_checkpoint - run->start;
    return FF_OK;
}

ff_solver_options run_solver_options(const ff_run *run)
{
    return (ff_solver_options){.backend = run->request.deck.backend,
                               .threads = run->request.threads,
                               .frame_slots =
                                   run->request.writes_nothing ? 1 : recorder_frame_slots(run->loaded)};
}

ff_status run_open(ff_run *run, const ff_run_request *request, ff_error *error)
{
    *run = (ff_run){.request = *request,
                    .console = console_create(request->caller, request->deck.ranks),
                    .start = ff_seconds()};
    run->console.warnings = json_array();
    FF_TRY(FF_ON_ALL(request->deck.ranks, FF_NEW(run->loaded, 1, error), error));
    FF_TRY(load_while_gpu_starts(request, run->loaded, error));
    const ff_solver_options options = run_solver_options(run);
    FF_TRY(simulation_create(&run->simulation, run->loaded, &options, error));
    /* The tiles have their own. The mesh's serves maps of terrain below the cell, and the next solver. */
    if (strcmp(solver_info(run->simulation.solver)->backend, "reference") != 0 &&
        !run->loaded->problem.subgrid && !delivery_is_checked(&run->loaded->problem) && !request->is_driven &&
        !run->loaded->borrows_mesh)
        mesh_drop_face_geometry(&run->loaded->mesh);
    console_signal(&run->console); /* before the first line, which tells that the run can be stopped */
    report_case(&run->console, &run->simulation);
    FF_TRY(start(run, error));
    if (run->recorder.resumed)
        console_say(&run->console, "resuming from step %" PRId64 ", t = %.9g", run->simulation.position.step,
                    run->simulation.position.time);
    else if (request->old_results == FF_RESUME)
        console_say(&run->console, "there is no checkpoint yet, so starting from the beginning");
    report_start_from(&run->console, &run->simulation);
    FF_TRY(run_keep_rows(run, error));
    FF_TRY(run->recorder.resumed ? run_begin(run, error) : FF_OK);
    run->idle_since = ff_seconds();
    return FF_OK;
}

void run_destroy(ff_run *run)
{
    json_decref(run->console.warnings);
    recorder_destroy(&run->recorder);
    simulation_destroy(&run->simulation);
    if (run->loaded)
        case_destroy(run->loaded);
    free(run->loaded);
    free(run->history.items);
    for (int input = 0; input < FF_INPUT_COUNT; input++)
        free(run->request.deck.start.of[input]);
}

static ff_status wake(ff_run *run, ff_error *error)
{
    run->start += ff_seconds() - run->idle_since;
    return run_begin(run, error);
}

/* Stands still while the run waits for the writer. */
static double busy_clock(const ff_run *run)
{
    return ff_seconds() - (run->recorder.writer ? writer_seconds(run->recorder.writer).waiting : 0);
}

/* Checkpoints are timed apart from waiting for the frames that they rely on. */
static ff_status checkpoint(ff_run *run, ff_error *error)
{
    double start = busy_clock(run);
    FF_TRY(recorder_checkpoint(&run->recorder, error));
    run->last_checkpoint = ff_seconds();
    run->checkpoint_cost = busy_clock(run) - start;
    run->timing.checkpoints += run->checkpoint_cost;
    return FF_OK;
}

/* What a program has set is in no deck, so it is kept as soon as that takes no more than a small share of the
 * time. */
static bool is_checkpoint_due(const ff_run *run)
{
    const double least_ratio = 20;
    double period = run->loaded->output.checkpoint_seconds, age = ff_seconds() - run->last_checkpoint;
    return (period > 0 && age >= period) ||
           (run->recorder.is_amended && age >= least_ratio * run->checkpoint_cost);
}

/* Ranks have their own signals and clocks, and all follow any one that calls for a stop or a checkpoint. */
static bool is_told_to_stop(ff_run *run)
{
    double calls[] = {console_signal(&run->console), !run->request.writes_nothing && is_checkpoint_due(run)};
    ranks_greatest(run->simulation.ranks, calls, FF_LENGTH(calls));
    run->signal = (int)calls[0];
    run->checkpoint_due = calls[1] > 0;
    return run->signal != 0;
}

static ff_status step_once(ff_run *run, int64_t last_step, ff_error *error)
{
    if (run->checkpoint_due)
        FF_TRY(checkpoint(run, error));
    if (run->has_summary) /* which would now tell of an end that is none */
        FF_TRY(FF_ON_FIRST(run->simulation.ranks,
                           file_remove(path_in(run->recorder.path, FF_SUMMARY_FILE).text, error), error));
    double start = busy_clock(run);
    run->is_saved = run->has_summary = false;
    ff_status status = simulation_advance(&run->simulation, last_step, error);
    FF_TRY(run_keep_rows(run, error));
    FF_TRY(run->request.writes_nothing ? FF_OK : recorder_add(&run->recorder, error));
    run->timing.computing += busy_clock(run) - start;
    return status;
}

static bool has_reached(const ff_simulation *simulation, ff_target target)
{
    return simulation_is_over(simulation) || simulation->position.step >= target.step ||
           simulation->position.time >= target.time;
}

/* Leaves the writer at work. */
static ff_status take_steps(ff_run *run, ff_target target, ff_error *error)
{
    FF_TRY(wake(run, error));
    double start = ff_seconds() - run->stepping.seconds;
    ff_status status = FF_OK;
    run->signal = 0;
    run->simulation.schedule.pause = target.time;
    while (status == FF_OK && !has_reached(&run->simulation, target) && !is_told_to_stop(run)) {
        status = step_once(run, target.step, error);
        run->stepping.seconds = ff_seconds() - start;
        report_progress(&run->console, &run->simulation, run->stepping);
    }
    run->idle_since = ff_seconds();
    return status;
}

/* Passes the steps' status on, unless writing fails. */
static ff_status await_writer(ff_run *run, ff_status status, ff_error *error)
{
    FF_TRY(run->is_recording ? writer_drain(run->recorder.writer, error) : FF_OK);
    run->idle_since = ff_seconds();
    return status;
}

ff_status run_advance(ff_run *run, ff_target target, ff_error *error)
{
    return await_writer(run, take_steps(run, target, error), error);
}

/* The maps come last, so that no step is lost if they find no room or memory. A state that unstable steps
 * have spoilt is shown, but not kept to go on from. */
static ff_status record_end(ff_run *run, ff_error *error)
{
    FF_TRY(recorder_add_last_frame(&run->recorder, error));
    if (run->simulation.position.spoilt)
        return writer_drain(run->recorder.writer, error);
    FF_TRY(checkpoint(run, error));
    FF_TRY(recorder_write_maps(&run->recorder, error));
    return writer_drain(run->recorder.writer, error);
}

/* An interrupted run gets no last frame, since an unbroken one would have none there. */
static ff_status record(ff_run *run, ff_status status, ff_error *error)
{
    if (status == FF_SYSTEM_FAILED || run->request.writes_nothing)
        return status;
    FF_TRY(run->signal ? checkpoint(run, error) : record_end(run, error));
    if (status != FF_OK)
        ff_error_set(error, "%s\n  The last %s is frame %" PRId64 ", in %s.", error->message,
                     run->simulation.position.spoilt ? "state, which shows them," : "good state",
                     run->recorder.last_frame,
                     path_of_frame(run->recorder.path, run->recorder.last_frame).text);
    return status;
}

static const char *judge(ff_run *run, int *verdict, ff_error *why)
{
    const ff_simulation *simulation = &run->simulation;
    *verdict = 0;
    if (run->signal) {
        ff_error_set(why, "stopped by signal %d (%s)%s at step %" PRId64, run->signal, strsignal(run->signal),
                     run->request.writes_nothing ? "" : "; --resume goes on from the checkpoint",
                     simulation->position.step);
        *verdict = FF_EXIT_SIGNAL + run->signal;
        return "interrupted";
    }
    if (!simulation_is_over(simulation))
        return "stopped";
    const ff_stop *stop = &run->loaded->stop;
    if (!simulation->schedule.steady && isfinite(stop->end) && simulation->position.time < stop->end)
        console_say(&run->console, "time.steps ends the run at t = %.6g, before its time.end of %.6g",
                    simulation->position.time, stop->end);
    if (!simulation->schedule.steady)
        return "finished";
    if (simulation->convergence.converged)
        return "converged";
    report_unconverged(simulation, why);
    ranks_broadcast(simulation->ranks, 0, why, sizeof *why);
    *verdict = FF_EXIT_NOT_MET;
    return "unconverged";
}

static ff_summary summarize(ff_run *run)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double peaks[] = {1024.0 * (double)usage.ru_maxrss,
                      (double)solver_info(run->simulation.solver)->device_bytes};
    ranks_greatest(run->simulation.ranks, peaks, FF_LENGTH(peaks));
    ff_summary summary = {.title = run->loaded->title,
                          .model = run->loaded->problem.model->name,
                          .solver = solver_info(run->simulation.solver),
                          .ranks = ranks_count(run->simulation.ranks),
                          .cells = mesh_whole_cells(&run->loaded->mesh),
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
    ff_time_spent *timing = &summary.timing;
    timing->waiting_for_disk = summary.seconds - timing->set_up - timing->computing - timing->checkpoints;
    timing->writing = run->recorder.writer ? writer_seconds(run->recorder.writer).working : 0;
    return summary;
}

static ff_status write_summary(const ff_run *run, const ff_summary *summary, ff_error *error)
{
    if (!run->recorder.writer)
        return FF_OK;
    return FF_ON_FIRST(run->simulation.ranks, summary_write(run->recorder.path, summary, error), error);
}

ff_status run_conclude(ff_run *run, ff_status status, int *verdict, ff_error *error)
{
    if (status == FF_OK)
        FF_TRY(wake(run, error));
    else if (!run->request.writes_nothing && !run->is_recording)
        return status; /* it could not begin */
    status = record(run, status, error);
    if (status == FF_OK && !run->signal)
        status = cooling_check(&run->simulation, error);
    if (status == FF_OK && !run->signal)
        status = delivery_check(&run->simulation, error);
    ff_summary summary = summarize(run);
    run->idle_since = ff_seconds();
    run->is_saved = true;
    run->has_summary = run->is_recording;
    if (status != FF_OK) {
        summary.status = "failed";
        summary.message = error->message;
        write_summary(run, &summary, &(ff_error){""}); /* the first failure is the one to tell */
        return status;
    }
    run->outcome = summary.status = judge(run, verdict, error);
    if (*verdict)
        console_warn(&run->console, "%s", error->message);
    FF_TRY(write_summary(run, &summary, error));
    if (!run->request.writes_nothing)
        report_summary(&run->console, &summary, path_in(run->recorder.path, run->recorder.layout.index).text);
    run->signal = 0;
    return FF_OK;
}

ff_status run_finish(ff_run *run, int *verdict, ff_error *error)
{
    ff_status status = take_steps(run, (ff_target){INT64_MAX, INFINITY}, error);
    return run_conclude(run, status == FF_OK ? FF_OK : await_writer(run, status, error), verdict, error);
}

ff_status run_deck(const ff_run_request *request, ff_path *folder, int *verdict, ff_error *error)
{
    FF_SCOPED_BY(run_destroy) ff_run run = {0};
    FF_TRY(run_open(&run, request, error));
    if (folder)
        *folder = path_format("%s", run.loaded->output.directory);
    return run_finish(&run, verdict, error);
}
