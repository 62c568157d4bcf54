/* A sweep under way, and the steps that sweep.c takes with it. Every call is collective. */
#pragma once

#include "app/run/run.h"
#include "app/sweep/journal.h"

#define FF_SWEEP_TABLE "sweep.csv"
#define FF_SWEEP_PLOT "sweep.svg"

/* Starts zeroed. */
typedef struct {
    ff_run_request request; /* with the deck's text, so that editing its file changes no later case */
    const ff_ranks *ranks;
    bool is_cold;
    ff_study study;
    ff_journal journal;
    ff_console console;
    const char *folder, *title;

    ff_case *lender; /* the last that was surveyed, for its mesh */
    ff_mesh_identity mesh;
    json_t *inputs; /* the real paths of all that the decks read, as keys */
    json_t *told;   /* likewise the warnings so far */

    const ff_point *current;
    bool has_introduced;
    int signal;
    double next_report; /* on the clock */
} ff_sweep;

/* survey.c */

/* The sweep's settings, then the point's, and room for two more. */
ff_status survey_settings(const ff_sweep *sweep, const ff_point *point, ff_arena *arena,
                          const char ***settings, int *count, ff_error *error);

/* Loads the point's deck, which leaves its mesh with the lender, and stamps it. */
ff_status survey_point(ff_sweep *sweep, ff_point *point, ff_error *error);

/* Refuses any listed point that does not load, and a key that changes none of their decks. Writes nothing. */
ff_status survey_study(ff_sweep *sweep, ff_error *error);

/* Warns of a key that has changed no last row. */
void survey_results(ff_sweep *sweep);

/* old_results.c */

/* Locks the folder. Then refuses, removes or takes over what is in it, and names the new points' folders. */
ff_status old_results_settle(ff_sweep *sweep, ff_error *error);

/* Names a new point's folder, and refuses it if another run's results are there. */
ff_status old_results_make_way(ff_sweep *sweep, ff_point *point, ff_error *error);

/* attempt.c. A case that fails is no failure of these; a signal is left in the sweep. */

ff_status attempt_cold(ff_sweep *sweep, ff_point *point, ff_error *error);
ff_status attempt_warm(ff_sweep *sweep, ff_point *point, ff_error *error);

/* Goes on with a case that was stopped, and gives one that failed from a warm start a cold one. */
ff_status attempt_complete(ff_sweep *sweep, ff_point *point, ff_error *error);

/* Whether a case that failed from the deck's start has a warm one yet to try. */
bool attempt_is_left(const ff_point *point);

/* Enters the point in the journal, and brings the table and the plot up to date. */
ff_status attempt_record(ff_sweep *sweep, ff_point *point, ff_error *error);
ff_status attempt_report(ff_sweep *sweep, ff_error *error);

/* target.c */

/* Refuses a column that the history lacks, and a key that cannot be adjusted. Writes nothing. */
ff_status target_check(ff_sweep *sweep, ff_error *error);
ff_status target_seek_all(ff_sweep *sweep, ff_error *error);
