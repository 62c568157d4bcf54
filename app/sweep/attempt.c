/* One run of one case, and its entries in the journal. */
#include "app/sweep/line.h"
#include "app/sweep/plot.h"
#include "app/sweep/steps.h"
#include "app/sweep/table.h"
#include "app/text/json.h"
#include "reduce/seconds.h"

/* The table and the plot of many short cases are written for no more than one part of the time in this many.
 */
enum { WORK_PER_REPORT = 20 };

static ff_status write_reports(const ff_sweep *sweep, ff_error *error)
{
    FF_TRY(file_print(path_in(sweep->folder, FF_SWEEP_TABLE).text, table_print_study, &sweep->study, error));
    return file_print(path_in(sweep->folder, FF_SWEEP_PLOT).text, plot_print,
                      &(ff_plot){&sweep->study, sweep->title}, error);
}

ff_status attempt_report(ff_sweep *sweep, ff_error *error)
{
    return FF_ON_FIRST(sweep->ranks, write_reports(sweep, error), error);
}

static ff_status report_if_due(ff_sweep *sweep, ff_error *error)
{
    double start = ff_seconds();
    if (start < sweep->next_report)
        return FF_OK;
    FF_TRY(write_reports(sweep, error));
    sweep->next_report = start + WORK_PER_REPORT * (ff_seconds() - start);
    return FF_OK;
}

ff_status attempt_record(ff_sweep *sweep, ff_point *point, ff_error *error)
{
    FF_TRY(journal_note(&sweep->journal, &sweep->study, point, error));
    return FF_ON_FIRST(sweep->ranks, report_if_due(sweep, error), error);
}

/* Of all that the runs say, the first line and their progress are passed on. Their warnings are told apart.
 */
static void listen_to_run(void *context, faceflux_message_kind kind, const char *line)
{
    ff_sweep *sweep = context;
    if (kind == FACEFLUX_PROGRESS && console_wants_progress(&sweep->console))
        console_progress(&sweep->console, path_format("%s: %s", sweep->current->folder, line).text);
    if (kind == FACEFLUX_NOTE && !sweep->has_introduced)
        console_say(&sweep->console, "%s", line);
    sweep->has_introduced = true;
}

static int ask_for_signal(void *context)
{
    return console_signal(&((const ff_sweep *)context)->console);
}

/* Each is told once, though every case may have it. `but` is the run's verdict, which is told at the end. */
static void pass_on_warnings(ff_sweep *sweep, const ff_run *run, const char *but)
{
    for (size_t i = 0; i < json_array_size(run->console.warnings); i++) {
        const char *line = json_string_value(json_array_get(run->console.warnings, i));
        if (!line || json_object_get(sweep->told, line) || strcmp(line, but) == 0)
            continue;
        json_object_set_new(sweep->told, line, json_true());
        console_warn(&sweep->console, "%s: %s", sweep->current->folder, line);
    }
}

/* A string in JSON is one in YAML too. */
static ff_status set_path(ff_arena *arena, const char *key, const char *path, const char **setting,
                          ff_error *error)
{
    json_auto_t *text = json_of_text(path);
    FF_SCOPED char *quoted = json_dumps(text, JSON_ENCODE_ANY);
    return quoted ? arena_print(arena, setting, error, "%s=%s", key, quoted)
                  : FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory for the deck");
}

/* The deck names its own folder, so that the copy in there can be resumed from anywhere. */
static ff_status make_request(ff_sweep *sweep, const ff_point *point, ff_arena *arena,
                              ff_run_request *request, ff_error *error)
{
    const char **settings;
    ff_case_request *deck = &request->deck;
    FF_SCOPED char *home = realpath(sweep->folder, NULL);
    if (!home)
        return file_failure("open", sweep->folder, error);
    *request = sweep->request;
    request->caller = (ff_caller){listen_to_run, ask_for_signal, sweep};
    request->old_results = point->standing == FF_RUNNING ? FF_RESUME : FF_OVERWRITE;
    deck->resuming = request->old_results == FF_RESUME;
    deck->lender = sweep->lender;
    FF_TRY(arena_print(arena, &deck->output, error, "%s", path_in(sweep->folder, point->folder).text));
    FF_TRY(survey_settings(sweep, point, arena, &settings, &deck->setting_count, error));
    deck->settings = settings;
    FF_TRY(set_path(arena, "output.directory", path_in(home, point->folder).text,
                    &settings[deck->setting_count++], error));
    if (point->from)
        FF_TRY(set_path(arena, "initial.from", path_in(home, point->from).text,
                        &settings[deck->setting_count++], error));
    request->trend = point->trend;
    for (int term = 0; term < FF_TREND_TERMS && point->trend.folders[term]; term++)
        FF_TRY(arena_print(arena, &request->trend.folders[term], error, "%s",
                           path_in(home, point->trend.folders[term]).text));
    return FF_OK;
}

/* The velocity in cells that are spread over the mesh's numbers. The last checkpoint has left the state
 * there. */
static ff_status take_sample(const ff_simulation *simulation, ff_point *point, ff_error *error)
{
    const int64_t scattering_prime = 2654435761;
    const ff_share *cells = &simulation->cells;
    int axes = simulation->loaded->mesh.dimension;
    int64_t whole = mesh_whole_cells(&simulation->loaded->mesh);
    double sample[FF_SAMPLE_SIZE];
    for (int64_t i = 0; i < FF_SAMPLE_SIZE; i++) {
        int32_t number = (int32_t)(i / axes * scattering_prime % whole);
        const ff_share_row *row =
            cells->rows ? bsearch(&number, cells->rows, (size_t)cells->count, sizeof *row, compare_int32)
                        : NULL;
        int64_t cell = !cells->rows ? number : row ? row - cells->rows : -1;
        sample[i] = cell < 0
                        ? -INFINITY
                        : simulation->state[(1 + i % axes) * cells->count + cell] / simulation->state[cell];
    }
    ranks_greatest(simulation->ranks, sample, FF_SAMPLE_SIZE);
    FF_TRY(FF_ON_ALL(simulation->ranks, FF_NEW(point->sample, FF_SAMPLE_SIZE, error), error));
    for (int i = 0; i < FF_SAMPLE_SIZE; i++)
        point->sample[i] = (float)sample[i];
    return FF_OK;
}

static ff_status take_results(ff_run *run, ff_point *point, int verdict, ff_error *error)
{
    ff_simulation *simulation = &run->simulation;
    ranks_broadcast(simulation->ranks, 0, simulation->last_row,
                    (size_t)simulation->history.column_count * sizeof(double));
    point->row = history_row_as_json(&simulation->history, simulation->last_row);
    point->standing = verdict ? FF_UNCONVERGED : run->loaded->problem.steady ? FF_CONVERGED : FF_FINISHED;
    return point->kin && !verdict ? take_sample(simulation, point, error) : FF_OK;
}

/* An advance to step 0 clears the folder of any earlier attempt. From then on it can be resumed. */
static ff_status run_case(ff_sweep *sweep, ff_point *point, ff_error *why)
{
    FF_SCOPED_BY(arena_destroy) ff_arena arena = {0};
    FF_SCOPED_BY(run_destroy) ff_run run = {0};
    ff_run_request request;
    int verdict = 0;
    if (json_integer_value(json_object_get(point->stamp, "mesh")) != sweep->mesh.checksum)
        FF_TRY(survey_point(sweep, point, why));
    FF_TRY(FF_ON_ALL(sweep->ranks, make_request(sweep, point, &arena, &request, why), why));
    FF_TRY(run_open(&run, &request, why));
    FF_TRY(run_advance(&run, (ff_target){0, INFINITY}, why));
    pass_on_warnings(sweep, &run, "");
    point->standing = FF_RUNNING;
    FF_TRY(attempt_record(sweep, point, why));
    ff_status status = run_finish(&run, &verdict, why);
    pass_on_warnings(sweep, &run, why->message);
    FF_TRY(status);
    sweep->signal = verdict > FF_EXIT_SIGNAL ? verdict - FF_EXIT_SIGNAL : 0;
    return sweep->signal ? FF_OK : take_results(&run, point, verdict, why);
}

static void tell(ff_sweep *sweep, const ff_point *point, double seconds)
{
    const ff_points_of_study *rows = study_rows(&sweep->study);
    size_t ended = sweep->study.column != NULL;
    FF_EACH_POINT (row, *rows)
        ended += row->standing > FF_RUNNING;
    ff_path line =
        path_format("[%zu/%zu] %s: %s after %s", ended < rows->count ? ended : rows->count, rows->count,
                    point->folder, ff_standing_names[point->standing], amount_of_time(seconds).text);
    if (point->row)
        line = path_format("%s at step %.0f", line.text, point_result(point, "step"));
    if (point->from)
        line = path_format("%s, from %s", line.text, point->from);
    const char *columns[FF_MAX_PANELS];
    int count = plot_columns(point->row, sweep->study.column, columns);
    for (int i = 0; i < count && i < 2; i++)
        line = path_format("%s%s %s %.6g", line.text, i ? "," : ";", columns[i],
                           point_result(point, columns[i]));
    console_say(&sweep->console, "%s", line.text);
}

static ff_status attempt(ff_sweep *sweep, ff_point *point, ff_error *error)
{
    ff_error why = {""};
    double start = ff_seconds();
    sweep->current = point;
    json_decref(point->row);
    free(point->sample);
    point->row = NULL;
    point->sample = NULL;
    point->message = NULL;
    point->failure = FF_OK;
    FF_TRY(journal_note(&sweep->journal, &sweep->study, point, error));
    point->failure = run_case(sweep, point, &why);
    if (sweep->signal)
        return FF_OK;
    if (point->failure != FF_OK)
        point->standing = FF_FAILED;
    if (point_is_bad(point))
        FF_TRY(FF_ON_ALL(sweep->ranks,
                         arena_print(&sweep->study.arena, &point->message, error, "%s", why.message), error));
    point->has_failed_warm |= point->from && point_is_bad(point);
    tell(sweep, point, ff_seconds() - start);
    return attempt_record(sweep, point, error);
}

ff_status attempt_cold(ff_sweep *sweep, ff_point *point, ff_error *error)
{
    point->trend = (ff_trend){0};
    point->from = NULL;
    point->has_run_cold = true;
    point->standing = FF_STARTING;
    return attempt(sweep, point, error);
}

ff_status attempt_warm(ff_sweep *sweep, ff_point *point, ff_error *error)
{
    line_choose_start(point);
    point->has_run_cold |= !point->from;
    point->standing = FF_STARTING;
    FF_TRY(attempt(sweep, point, error));
    return sweep->signal ? FF_OK : attempt_complete(sweep, point, error);
}

/* A full disk is no fault of the start, and its case has a checkpoint to keep. */
static bool may_blame_start(const ff_point *point)
{
    return point_is_bad(point) && point->failure != FF_SYSTEM_FAILED;
}

ff_status attempt_complete(ff_sweep *sweep, ff_point *point, ff_error *error)
{
    FF_TRY(point->standing == FF_STARTING || point->standing == FF_RUNNING ? attempt(sweep, point, error)
                                                                           : FF_OK);
    return may_blame_start(point) && !point->has_run_cold ? attempt_cold(sweep, point, error) : FF_OK;
}

bool attempt_is_left(const ff_point *point)
{
    return may_blame_start(point) && point->failure != FF_BAD_INPUT && !point->has_failed_warm &&
           line_offers_start(point);
}
