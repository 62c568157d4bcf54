/* Meeting targets. Each trial is an ordinary case, and goals that differ only in their target share theirs.
 */
#include "app/sweep/columns.h"
#include "app/sweep/line.h"
#include "app/sweep/search.h"
#include "app/sweep/steps.h"
#include "app/text/json.h"
#include "mesh/text/suggest.h"

static const double default_tolerance = 1e-4;

/* In strides: how far a search looks while the column stays flat. */
enum { NEAR_REACH = 27, FAR_REACH = 243 };

/* The first stride is a degree of an angle, a metre of a level, or else a tenth of the guess. */
static ff_search search_for(const ff_study *study, const ff_point *goal)
{
    int last = study_key_count(study) - 1;
    ff_search search = {.key = study->keys.items[last],
                        .column = study->column,
                        .target = point_number(goal, last),
                        .guess = goal->guess + 0};
    bool is_angle = ends_with(search.key, ".angle_of_attack");
    bool is_in_units = is_angle || ends_with(search.key, ".level");
    bool is_about_one = ends_with(search.column, ".cl") || ends_with(search.column, ".cm");
    search.is_lift = is_angle && ends_with(search.column, ".cl");
    search.is_time = ends_with(search.column, ".arrival_time") || ends_with(search.column, ".time_of_peak");
    search.stride = is_in_units || goal->guess == 0 ? 1 : fabs(goal->guess) / 10;
    search.reach = search.stride * (is_in_units ? NEAR_REACH : FAR_REACH);
    search.must_settle = study->tolerance == 0 && !is_about_one;
    search.tolerance =
        study->tolerance > 0
            ? study->tolerance
            : default_tolerance * (is_about_one || search.target == 0 ? 1 : fabs(search.target));
    return search;
}

static ff_status values_at(ff_study *study, const ff_point *goal, double place, const char ***values,
                           ff_error *error)
{
    FF_TRY(ARENA_NEW(&study->arena, *values, study->keys.count, error));
    memcpy((void *)*values, (const void *)goal->values, study->keys.count * sizeof **values);
    return arena_print(&study->arena, *values + study->keys.count - 1, error, "%s", number_text(place).text);
}

/* Only a solver knows the history's columns. */
static ff_status check_column(ff_sweep *sweep, const ff_point *trial, ff_error *error)
{
    FF_SCOPED_BY(arena_destroy) ff_arena arena = {0};
    FF_SCOPED_BY(run_destroy) ff_run run = {0};
    ff_run_request request = sweep->request;
    const char **settings = NULL, *column = sweep->study.column;
    FF_TRY(FF_ON_ALL(sweep->ranks,
                     survey_settings(sweep, trial, &arena, &settings, &request.deck.setting_count, error),
                     error));
    request.deck.settings = settings;
    request.deck.lender = sweep->lender;
    request.caller = (ff_caller){0};
    request.writes_nothing = true;
    FF_TRY(run_open(&run, &request, error));
    const ff_history *history = &run.simulation.history;
    json_auto_t *row = history_row_as_json(history, run.simulation.last_row);
    FF_TRY(columns_add_extremes(row, &run.simulation, NULL, error));
    if (json_object_get(row, column))
        return FF_OK;
    ff_error_set(error, "--target: the history has no column '%.200s'", column);
    suggest_append(error, column, "its monitors give", history->names + FF_COLUMN_TOTAL,
                   history->column_count - history->residual_columns - FF_COLUMN_TOTAL,
                   sizeof *history->names);
    return FF_BAD_INPUT;
}

ff_status target_check(ff_sweep *sweep, ff_error *error)
{
    const ff_point *goal = sweep->study.goals.items[0];
    ff_point trial = {0};
    FF_TRY(FF_ON_ALL(sweep->ranks, values_at(&sweep->study, goal, goal->guess, &trial.values, error), error));
    ff_status status = survey_point(sweep, &trial, error);
    json_decref(trial.stamp);
    if (status == FF_BAD_INPUT)
        ff_error_set(error, "%s\n  That is the key which the target adjusts; --adjust names another.",
                     error->message);
    FF_TRY(status);
    return check_column(sweep, &trial, error);
}

/* Joins the goal's trials so far into a line, and counts those that were made for it. */
static ff_status gather_trials(const ff_study *study, const ff_point *goal, ff_search *search,
                               ff_error *error)
{
    int last = study_key_count(study) - 1;
    FF_SCOPED char *wanted = study_identity(study, goal, last);
    FF_EACH_POINT (trial, study->cases) {
        FF_SCOPED char *own = study_identity(study, trial, last);
        if (!wanted || !own)
            return FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory for the sweep's cases");
        if (strcmp(own, wanted) != 0 || trial->standing == FF_PENDING)
            continue;
        trial->place = point_number(trial, last);
        line_insert(trial, search->line);
        search->line = trial;
        search->trials += trial->partner && strcmp(trial->partner, goal->folder) == 0;
    }
    return FF_OK;
}

/* A value that the deck refuses, such as a negative roughness, is a trial that has failed. */
static ff_status make_trial(ff_sweep *sweep, const ff_point *goal, ff_search *search, ff_move move,
                            ff_error *error)
{
    ff_study *study = &sweep->study;
    const char **values = NULL;
    ff_point *trial = NULL;
    ff_error why;
    FF_TRY(FF_ON_ALL(sweep->ranks, values_at(study, goal, move.next, &values, error), error));
    FF_TRY(FF_ON_ALL(sweep->ranks, study_point(study, values, NULL, false, &trial, error), error));
    FF_TRY(trial->folder ? FF_OK : old_results_make_way(sweep, trial, error));
    trial->partner = goal->folder;
    trial->place = move.next;
    line_insert(trial, search->line);
    search->line = trial;
    search->trials++;
    if ((trial->failure = survey_point(sweep, trial, &why)) == FF_OK)
        return (move.is_last ? attempt_cold : attempt_warm)(sweep, trial, error);
    trial->standing = FF_FAILED;
    FF_TRY(FF_ON_ALL(sweep->ranks, arena_print(&study->arena, &trial->message, error, "%s", why.message),
                     error));
    return attempt_record(sweep, trial, error);
}

static ff_path range_tried(const ff_search *search)
{
    double least = INFINITY, most = -INFINITY;
    for (const ff_point *it = search_lowest(search); it; it = it->upper)
        if (point_is_good(it))
            least = fmin(least, it->place), most = fmax(most, it->place);
    return least < most ? path_format(" for %s from %.7g to %.7g", search->key, least, most) : (ff_path){""};
}

static ff_status conclude(ff_sweep *sweep, ff_point *goal, const ff_search *search, const ff_point *found,
                          const ff_error *why, ff_error *error)
{
    goal->standing = found ? found->standing : FF_MISSED;
    goal->partner = found ? found->folder : NULL;
    json_decref(goal->row);
    goal->row = found ? json_incref(found->row) : NULL;
    if (found)
        console_say(&sweep->console, "%s is met within %.2g at %s = %s",
                    study_words(&sweep->study, goal).text, search_tolerance(search, found), search->key,
                    number_text(found->place).text);
    else
        FF_TRY(FF_ON_ALL(sweep->ranks,
                         arena_print(&sweep->study.arena, &goal->message, error, "%s is out of reach%s: %s",
                                     search->column, range_tried(search).text, why->message),
                         error));
    return attempt_record(sweep, goal, error);
}

static ff_point *find_second_chance(const ff_search *search)
{
    ff_point *it = search_lowest(search);
    while (it && !(attempt_is_left(it) && it->place != search->guess))
        it = it->upper;
    return it;
}

/* The answer is a run from the deck's start wherever that converges, so a separate run gives the same. */
static ff_status seek(ff_sweep *sweep, ff_point *goal, ff_error *error)
{
    ff_search search = search_for(&sweep->study, goal);
    FF_TRY(FF_ON_ALL(sweep->ranks, gather_trials(&sweep->study, goal, &search, error), error));
    while (!sweep->signal) {
        ff_error why = {""};
        ff_point *failed = find_second_chance(&search);
        ff_move move = search_move(&search, &why);
        if (failed)
            FF_TRY(attempt_warm(sweep, failed, error));
        else if (move.found && !move.found->has_run_cold)
            FF_TRY(attempt_cold(sweep, move.found, error));
        else if (move.found || isnan(move.next))
            return conclude(sweep, goal, &search, move.found, &why, error);
        else
            FF_TRY(make_trial(sweep, goal, &search, move, error));
    }
    return FF_OK;
}

ff_status target_seek_all(ff_sweep *sweep, ff_error *error)
{
    FF_EACH_POINT (trial, sweep->study.cases)
        FF_TRY(sweep->signal ? FF_OK : attempt_complete(sweep, trial, error));
    FF_EACH_POINT (goal, sweep->study.goals)
        FF_TRY(goal->standing == FF_PENDING ? seek(sweep, goal, error) : FF_OK);
    return FF_OK;
}
