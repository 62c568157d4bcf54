/* A run of a deck: its case, its simulation, its output folder if it has one, and what it says. Every call is
 * collective. */
#pragma once

#include "app/run/recorder.h"
#include "app/run/report.h"

/* Exit statuses beside those of ff_status. */
enum { FF_EXIT_NOT_MET = FACEFLUX_NOT_MET, FF_EXIT_SIGNAL = FACEFLUX_STOPPED };

/* What it points to is borrowed for as long as the run lives. */
typedef struct {
    ff_case_request deck;
    int threads;
    ff_old_results old_results;
    ff_caller caller;
    int64_t most_steps; /* lowers the deck's limit */
    ff_trend trend;
    bool writes_nothing;
    bool is_driven; /* by a program, which may read its history and change its deck */
} ff_run_request;

/* Starts zeroed, and must not be moved; run_destroy is safe after any failure. */
typedef struct {
    ff_run_request request;
    ff_case *loaded;
    ff_simulation simulation;
    ff_recorder recorder;
    ff_console console;
    bool has_begun;    /* until then the first row and frame may still change */
    bool is_recording; /* the folder has been begun without a failure */
    bool has_summary;
    bool is_saved;                             /* the folder has the present state and its summary */
    FF_LIST(double) history;                   /* [row][column], of a driven run */
    double start, last_checkpoint, idle_since; /* on the clock, which leaves out the caller's own time */
    ff_time_spent timing;
    ff_stretch stepping;
    double checkpoint_cost; /* of the last one, in seconds */
    int signal;             /* that has stopped the last advance, or 0 */
    bool checkpoint_due;
    const char *outcome; /* the summary's status, after the last conclusion that did not fail */
} ff_run;

/* The deck, with the request's limit on steps. */
ff_status run_load(const ff_run_request *request, ff_case *loaded, ff_error *error);

ff_solver_options run_solver_options(const ff_run *run);

/* Loads the case, starts or resumes it, and locks the folder. */
ff_status run_open(ff_run *run, const ff_run_request *request, ff_error *error);
void run_destroy(ff_run *run);

/* Makes the present state the first row and frame. The first advance does so too. */
ff_status run_begin(ff_run *run, ff_error *error);

/* Adds the simulation's latest rows to the history of a driven run. */
ff_status run_keep_rows(ff_run *run, ff_error *error);

/* Steps until the target, the run's end or a signal. */
ff_status run_advance(ff_run *run, ff_target target, ff_error *error);

/* Completes the folder after an advance that gave `status`, which it passes on. With FF_OK, `verdict` is 0,
 * FF_EXIT_NOT_MET if unconverged, or FF_EXIT_SIGNAL plus the signal, and for those two `error` says why. */
ff_status run_conclude(ff_run *run, ff_status status, int *verdict, ff_error *error);

/* Advances to the end, and concludes. */
ff_status run_finish(ff_run *run, int *verdict, ff_error *error);

/* All of that. `folder` may be NULL. */
ff_status run_deck(const ff_run_request *request, ff_path *folder, int *verdict, ff_error *error);
