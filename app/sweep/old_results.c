/* What a sweep does about the results that it finds in its folder. */
#include <unistd.h>

#include "app/run/deck_copy.h"
#include "app/sweep/stamp.h"
#include "app/sweep/steps.h"
#include "app/text/json.h"

static ff_path path_of(const ff_sweep *sweep, const char *folder, const char *file)
{
    return path_in(path_in(sweep->folder, folder).text, file);
}

static ff_status require_no_inputs(const ff_sweep *sweep, const char *folder, ff_error *error)
{
    char home[PATH_MAX];
    const char *input;
    json_t *unused;
    size_t length = realpath(path_in(sweep->folder, folder).text, home) ? strlen(home) : 0;
    json_object_foreach (sweep->inputs, input, unused)
        if (length > 0 && strncmp(input, home, length) == 0 && strchr("/", input[length]))
            return FF_FAIL(
                error, FF_BAD_INPUT,
                "the sweep reads %.1500s, which is among the results that it would replace; copy that "
                "elsewhere, or choose another --output",
                input);
    return FF_OK;
}

/* The folder stays if anything else is in it. */
static ff_status remove_case(const char *path, ff_error *error)
{
    FF_SCOPED_BY(folder_close) ff_folder folder = {0};
    FF_TRY(folder_open(&folder, path, &(ff_deck){0}, false, &(bool){false}, error));
    FF_TRY(folder_clear(&folder, error));
    FF_TRY(folder_owns(&folder, FF_DECK_FILE) ? deck_copy_remove(path, error) : FF_OK);
    return ftruncate(fileno(folder.ledger), 0) == 0 ? FF_OK : file_failure("write in", path, error);
}

static ff_status remove_cases(const ff_sweep *sweep, ff_error *error)
{
    json_auto_t *folders = json_object();
    const char *name;
    json_t *unused;
    journal_list_folders(&sweep->journal, folders);
    json_object_foreach (folders, name, unused)
        FF_TRY(require_no_inputs(sweep, name, error));
    json_object_foreach (folders, name, unused) {
        ff_path path = path_in(sweep->folder, name);
        FF_TRY(file_exists(path.text) ? remove_case(path.text, error) : FF_OK);
        rmdir(path.text);
    }
    return FF_OK;
}

static ff_status require_own_files(const ff_sweep *sweep, ff_error *error)
{
    static const char *const names[] = {FF_SWEEP_TABLE, FF_SWEEP_PLOT};
    if (sweep->journal.old.size > 0 && sweep->request.old_results == FF_KEEP_OLD_RESULTS)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s already holds a sweep; add --resume to go on with it or add cases, or --overwrite to "
            "replace it, or choose another --output",
            sweep->folder);
    for (int i = 0; i < FF_LENGTH(names); i++) {
        FF_TRY(require_no_inputs(sweep, names[i], error));
        if (sweep->journal.old.size == 0 && file_exists(path_in(sweep->folder, names[i]).text))
            return FF_FAIL(error, FF_BAD_INPUT,
                           "%s holds a '%s' but no " FF_JOURNAL_FILE
                           " to show that a sweep wrote it, so not even "
                           "--overwrite replaces it; move it, or choose another --output",
                           sweep->folder, names[i]);
    }
    return FF_OK;
}

static ff_status require_room(const ff_sweep *sweep, const ff_point *point, ff_error *error)
{
    FF_TRY(require_no_inputs(sweep, point->folder, error));
    if (sweep->request.old_results != FF_OVERWRITE &&
        (file_exists(path_of(sweep, point->folder, FF_HISTORY_FILE).text) ||
         file_exists(path_of(sweep, point->folder, FF_CHECKPOINT_FILE).text)))
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s holds results that are not this sweep's; move them, add --overwrite to replace them, or "
            "choose another --output",
            path_in(sweep->folder, point->folder).text);
    return FF_OK;
}

ff_status old_results_make_way(ff_sweep *sweep, ff_point *point, ff_error *error)
{
    FF_TRY(FF_ON_ALL(sweep->ranks, study_name_folder(&sweep->study, point, error), error));
    return point->is_goal ? FF_OK : FF_ON_FIRST(sweep->ranks, require_room(sweep, point, error), error);
}

static void forget(ff_point *point)
{
    point->standing = FF_PENDING;
    point->trend = (ff_trend){0};
    point->from = point->message = NULL;
    point->has_run_cold = point->has_failed_warm = false;
    json_decref(point->row);
    point->row = NULL;
}

typedef enum { AS_IT_WAS, GONE, RUN_ON } folder_state;

static folder_state inspect(const ff_sweep *sweep, const ff_point *point)
{
    folder_state state = AS_IT_WAS;
    if (ranks_self(sweep->ranks) == 0) {
        json_auto_t *summary = json_load_file(path_of(sweep, point->folder, FF_SUMMARY_FILE).text, 0, NULL);
        state = !file_exists(path_of(sweep, point->folder, FF_HISTORY_FILE).text)             ? GONE
                : point->row && !json_equal(json_object_get(summary, "last_row"), point->row) ? RUN_ON
                                                                                              : AS_IT_WAS;
    }
    ranks_broadcast(sweep->ranks, 0, &state, sizeof state);
    return state;
}

/* A case goes on from its checkpoint if only its end has moved, or if something other than the flow stopped
 * it. */
static ff_status review(ff_sweep *sweep, ff_point *point, const json_t *old, ff_error *error)
{
    ff_status status = point->stamp ? FF_OK : survey_point(sweep, point, error);
    if (status != FF_OK && point->standing == FF_FAILED)
        return point->stamp = json_object(), FF_OK; /* a trial with a value that the deck refuses */
    if (status != FF_OK)
        return ff_error_prefix(error, "the earlier case %s no longer loads: ", point->folder), status;
    const char *change = stamp_difference(old, point->stamp);
    bool is_same = json_equal(old, point->stamp);
    folder_state state = point->is_goal ? AS_IT_WAS : inspect(sweep, point);
    bool is_spent = point->is_goal || point->standing == FF_FAILED || state == GONE;
    if (change && !is_spent)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%.1500s was run with another %.200s than this deck has; see its " FF_DECK_FILE
            ".\n  Nothing was changed. Undo the change, add --overwrite to run all cases anew, or choose "
            "another --output",
            path_in(sweep->folder, point->folder).text, change);
    if (state == GONE || change || (point->is_goal && !is_same)) {
        forget(point);
    } else if (point->standing > FF_RUNNING &&
               (!is_same || (point->failure && point->failure != FF_BROKE_DOWN))) {
        point->standing = FF_RUNNING;
    } else if (state == RUN_ON) {
        point->has_run_cold = point->has_failed_warm = true; /* so that nothing replaces it */
        console_warn(&sweep->console,
                     "%s has been run since, and the table does not show that; remove the folder to "
                     "have the sweep run it anew",
                     path_in(sweep->folder, point->folder).text);
    }
    return FF_OK;
}

static ff_status take_over(ff_sweep *sweep, ff_error *error)
{
    ff_study *study = &sweep->study;
    json_auto_t *stamps = json_object();
    FF_TRY(FF_ON_ALL(sweep->ranks, journal_recall(&sweep->journal, study, stamps, error), error));
    FF_EACH_POINT (point, study->cases)
        FF_TRY(point->is_in_journal ? review(sweep, point, json_object_get(stamps, point->folder), error)
                                    : FF_OK);
    FF_EACH_POINT (goal, study->goals) {
        FF_TRY(goal->is_in_journal ? review(sweep, goal, json_object_get(stamps, goal->folder), error)
                                   : FF_OK);
        const ff_point *answer = study_answer(study, goal);
        if (point_is_good(goal) && !(answer && point_is_good(answer)))
            forget(goal);
    }
    return FF_OK;
}

ff_status old_results_settle(ff_sweep *sweep, ff_error *error)
{
    ff_study *study = &sweep->study;
    FF_TRY(journal_open(&sweep->journal, study, sweep->folder, sweep->ranks, error));
    FF_TRY(FF_ON_FIRST(sweep->ranks, require_own_files(sweep, error), error));
    bool goes_on = sweep->request.old_results == FF_RESUME && sweep->journal.old.size > 0;
    FF_TRY(goes_on ? take_over(sweep, error) : FF_OK);
    FF_EACH_POINT (point, *study_rows(study))
        FF_TRY(point->folder ? FF_OK : old_results_make_way(sweep, point, error));
    FF_TRY(goes_on ? FF_OK : FF_ON_FIRST(sweep->ranks, remove_cases(sweep, error), error));
    return journal_begin(&sweep->journal, study, goes_on, error);
}
