#include "app/sweep/sweep.h"

#include <string.h>

#include "app/sweep/line.h"
#include "app/sweep/steps.h"
#include "reduce/seconds.h"

enum { MAX_CASES_TOLD = 10 };

static void sweep_destroy(ff_sweep *sweep)
{
    journal_close(&sweep->journal);
    if (sweep->lender)
        case_destroy(sweep->lender);
    free(sweep->lender);
    json_decref(sweep->inputs);
    json_decref(sweep->told);
    study_destroy(&sweep->study);
}

static bool is_in_doubt(const ff_point *point)
{
    return point->standing == FF_CONVERGED && !point->has_run_cold && !line_is_smooth_at(point);
}

/* Always the first that needs it, so that a sweep which is resumed takes them in the same order. */
static ff_point *find_case_to_repeat(const ff_study *study)
{
    FF_EACH_POINT (point, study->cases)
        if (attempt_is_left(point) || is_in_doubt(point))
            return point;
    return NULL;
}

static ff_status run_cases(ff_sweep *sweep, ff_error *error)
{
    ff_study *study = &sweep->study;
    FF_TRY(FF_ON_ALL(sweep->ranks, lines_join(study, error), error));
    FF_EACH_POINT (point, study->cases)
        FF_TRY(sweep->signal ? FF_OK : attempt_complete(sweep, point, error));
    FF_EACH_POINT (point, study->cases)
        if (point->standing == FF_PENDING && !sweep->signal)
            FF_TRY((line_ends_at(point) ? attempt_cold : attempt_warm)(sweep, point, error));
    for (ff_point *point; !sweep->signal && (point = find_case_to_repeat(study));) {
        bool has_failed = point_is_bad(point);
        console_say(&sweep->console, "%s is run again, %s", point->folder,
                    has_failed ? "from a neighbour"
                               : "from the deck, since its neighbours differ abruptly or have failed");
        FF_TRY((has_failed ? attempt_warm : attempt_cold)(sweep, point, error));
    }
    return FF_OK;
}

/* The last lines: what went wrong with which case, and how many fared how. */
static ff_status conclude(ff_sweep *sweep, double seconds, int *verdict, ff_error *error)
{
    const ff_points_of_study *rows = study_rows(&sweep->study);
    int counts[FF_STANDINGS] = {0}, bad = 0;
    ff_status status = FF_OK;
    FF_EACH_POINT (point, *rows) {
        counts[point->standing]++;
        if (point_is_bad(point) && bad++ < MAX_CASES_TOLD)
            console_warn(&sweep->console, "%s: %s", point->folder, point->message ? point->message : "");
        if (point->standing == FF_FAILED && status != FF_SYSTEM_FAILED)
            status = point->failure == FF_SYSTEM_FAILED ? FF_SYSTEM_FAILED : FF_BROKE_DOWN;
    }
    ff_error_set(error, "%zu %s%s in %s", rows->count, sweep->study.column ? "target" : "case",
                 rows->count == 1 ? "" : "s", amount_of_time(seconds).text);
    for (int standing = 0, told = 0; standing < FF_STANDINGS; standing++)
        if (counts[standing])
            ff_error_set(error, "%s%s %d %s", error->message, told++ ? "," : ":", counts[standing],
                         ff_standing_names[standing]);
    ff_error_set(error, "%s. See %s and " FF_SWEEP_PLOT, error->message,
                 path_in(sweep->folder, FF_SWEEP_TABLE).text);
    *verdict = sweep->signal ? FF_EXIT_SIGNAL + sweep->signal : bad ? FF_EXIT_NOT_MET : 0;
    if (sweep->signal)
        ff_error_prefix(error, "stopped by signal %d (%s); --resume goes on. ", sweep->signal,
                        strsignal(sweep->signal));
    else if (status != FF_OK)
        return status;
    (*verdict ? console_warn : console_say)(&sweep->console, "%s", error->message);
    return FF_OK;
}

static void note_input(ff_sweep *sweep, const char *path)
{
    FF_SCOPED char *real = path ? realpath(path, NULL) : NULL;
    if (real)
        json_object_set_new_nocheck(sweep->inputs, real, json_true());
}

ff_status sweep_deck(const ff_run_request *request, const faceflux_study *wanted, ff_path *folder,
                     int *verdict, ff_error *error)
{
    double start = ff_seconds();
    FF_SCOPED_BY(sweep_destroy)
    ff_sweep sweep = {.request = *request,
                      .ranks = request->deck.ranks,
                      .is_cold = wanted->cold,
                      .console = console_create(request->caller, request->deck.ranks),
                      .inputs = json_object(),
                      .told = json_object()};
    note_input(&sweep, request->deck.path);
    note_input(&sweep, wanted->table);
    FF_TRY(FF_ON_ALL(sweep.ranks, study_create(&sweep.study, wanted, error), error));
    FF_TRY(survey_study(&sweep, error));
    *folder = path_format("%s", sweep.folder);
    if (sweep.signal) {
        *verdict = FF_EXIT_SIGNAL + sweep.signal;
        return FF_FAIL(error, FF_OK, "stopped by signal %d (%s) before any case ran", sweep.signal,
                       strsignal(sweep.signal));
    }
    FF_TRY(sweep.study.column ? target_check(&sweep, error) : FF_OK);
    FF_TRY(old_results_settle(&sweep, error));
    FF_TRY(attempt_report(&sweep, error));
    FF_TRY(sweep.study.column ? target_seek_all(&sweep, error) : run_cases(&sweep, error));
    FF_TRY(attempt_report(&sweep, error));
    if (!sweep.signal)
        survey_results(&sweep);
    return conclude(&sweep, ff_seconds() - start, verdict, error);
}
