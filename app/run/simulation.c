#include "app/run/simulation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/results/format_1.h"
#include "app/results/remap.h"
#include "app/text/json.h"

static ff_status make_room(ff_simulation *simulation, ff_error *error)
{
    const ff_case *loaded = simulation->loaded;
    const ff_solver_info *info = solver_info(simulation->solver);
    FF_TRY(history_create(&simulation->history, loaded->problem.model, info, error));
    FF_TRY(FF_NEW(simulation->last_row, simulation->history.column_count, error));
    FF_TRY(FF_NEW(simulation->state,
                  (int64_t)(info->state_count + info->kept_count) * simulation->cells.count, error));
    FF_TRY(FF_NEW(simulation->found_kept, info->kept_count, error));
    return convergence_create(&simulation->convergence, &loaded->stop, &loaded->problem, &simulation->history,
                              error);
}

ff_status simulation_create(ff_simulation *simulation, const ff_case *loaded,
                            const ff_solver_options *options, ff_error *error)
{
    simulation->loaded = loaded;
    simulation->checksums = json_object();
    simulation->changes = json_array();
    changes_note_checksums(loaded->deck->root, simulation->checksums);
    simulation->ranks = loaded->mesh.part.ranks;
    FF_TRY((simulation->needs_gradients ? solver_create_with_gradients : solver_create)(
        &loaded->problem, &loaded->mesh, options, &simulation->solver, error));
    FF_TRY(share_cells(&simulation->cells, &loaded->mesh, error));
    FF_TRY(FF_ON_ALL(simulation->ranks, make_room(simulation, error), error));
    if (loaded->problem.steady)
        FF_TRY(solver_last_change(simulation->solver, loaded->stop.steps,
                                  &simulation->convergence.last_change, error));
    return FF_OK;
}

void simulation_destroy(ff_simulation *simulation)
{
    convergence_destroy(&simulation->convergence);
    history_destroy(&simulation->history);
    if (simulation->solver)
        solver_destroy(simulation->solver);
    share_destroy(&simulation->cells);
    json_decref(simulation->checksums);
    json_decref(simulation->changes);
    free(simulation->last_row);
    free(simulation->state);
    free(simulation->found_kept);
    free(simulation->rows);
}

static ff_status observe_row(void *context, const double *row, ff_error *error)
{
    ff_simulation *simulation = context;
    memcpy(simulation->last_row, row, (size_t)simulation->history.column_count * sizeof *row);
    return convergence_observe(&simulation->convergence, row, error);
}

static ff_status tabulate_rows(ff_simulation *simulation, const ff_rows *rows, ff_error *error)
{
    double *values;
    FF_TRY(history_tabulate(&simulation->history, rows, &values, error));
    free(simulation->rows);
    simulation->rows = values;
    for (int64_t i = 0; i < rows->count; i++)
        FF_TRY(observe_row(simulation, simulation->rows + i * simulation->history.column_count, error));
    return FF_OK;
}

static void share_convergence(ff_simulation *simulation)
{
    ff_convergence *convergence = &simulation->convergence;
    bool verdicts[] = {convergence->converged, convergence->stalled};
    if (simulation->loaded->problem.steady)
        ranks_broadcast(simulation->ranks, 0, verdicts, sizeof verdicts);
    convergence->converged = verdicts[0];
    convergence->stalled = verdicts[1];
}

static ff_status take_rows(ff_simulation *simulation, const ff_rows *rows, ff_error *error)
{
    FF_TRY(FF_ON_FIRST(simulation->ranks, tabulate_rows(simulation, rows, error), error));
    simulation->row_count = rows->count;
    simulation->position = solver_position(simulation->solver);
    share_convergence(simulation);
    return FF_OK;
}

static ff_status read_state(ff_simulation *simulation, const char *folder, const ff_checkpoint *found,
                            ff_error *error)
{
    FF_TRY(checkpoint_read_state(folder, found, &simulation->loaded->problem, &simulation->cells,
                                 simulation->state, error));
    if (found->version == 1 && model_find_variable(simulation->loaded->problem.model, 2, "bed") >= 0)
        FF_TRY(format_1_recover_bed(folder, found->position.step, simulation->loaded->problem.model,
                                    &simulation->cells, simulation->state, &simulation->bed_is_unknown,
                                    error));
    return FF_OK;
}

static ff_status read_any_mesh(ff_simulation *simulation, const char *folder, const ff_checkpoint *found,
                               ff_mesh_identity mesh, ff_error *error)
{
    const ff_model *model = simulation->loaded->problem.model;
    ff_path path = path_in(folder, FF_CHECKPOINT_FILE);
    if (identity_require(path.text, found->mesh, mesh, error) == FF_OK)
        return read_state(simulation, folder, found, error);
    if (model->space_hooks) /* which keep more than a state */
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%.1500s belongs to another mesh, and %s starts only from a run on the same one",
                       path.text, model->name);
    simulation->is_interpolated = true;
    return remap_state(folder, found, &simulation->loaded->problem, &simulation->cells, simulation->state,
                       &simulation->cells_outside, error);
}

/* Divides the turbulence's variables by the density, or multiplies them. */
static void weigh_turbulence(const ff_simulation *simulation, bool divides)
{
    const ff_problem *problem = &simulation->loaded->problem;
    int64_t cells = simulation->cells.count, flow = problem->mesh->dimension + 2;
    const double *density = simulation->state;
    double *row = simulation->state + flow * cells;
    for (int e = FF_FLOW_EQUATIONS; problem->model->equations[e].name; e++, row += cells)
        for (int64_t i = 0; i < cells; i++)
            row[i] = divides ? row[i] / density[i] : row[i] * density[i];
}

/* The conserved variables, found by name, are all that a new run takes over. Turbulence that they lack stays
 * that of `initial`, for each unit of mass. */
static ff_status take_over_state(ff_simulation *simulation, const char *folder, ff_mesh_identity mesh,
                                 ff_error *error)
{
    const ff_model *model = simulation->loaded->problem.model;
    ff_path path = path_in(folder, FF_CHECKPOINT_FILE);
    ff_checkpoint found = {0};
    ff_status status = checkpoint_describe(folder, simulation->ranks, &found, error);
    checkpoint_destroy(&found);
    FF_TRY(status);
    json_object_set_new(simulation->checksums, "initial.from", json_integer(found.checksum));
    if (!model_can_start_from(model, catalog_find(found.model)))
        return FF_FAIL(error, FF_BAD_INPUT, "%s holds a state of the model %s, which cannot start one of %s",
                       path.text, found.model, model->name);
    bool lacks_turbulence = model->closes && strcmp(found.model, model->name) != 0;
    if (lacks_turbulence && !problem_has_initial_state(&simulation->loaded->problem))
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%.1500s holds a state of the model %s, without the turbulence of %s; give `initial` the free "
            "stream beside `from`, and that supplies it",
            path.text, found.model, model->name);
    FF_TRY(solver_save(simulation->solver, simulation->state, error));
    if (lacks_turbulence)
        weigh_turbulence(simulation, true);
    FF_TRY(read_any_mesh(simulation, folder, &found, mesh, error));
    if (lacks_turbulence)
        weigh_turbulence(simulation, false);
    if (simulation->trend.folders[0]) {
        FF_TRY(trend_follow(&simulation->trend, &simulation->loaded->problem, mesh, &simulation->cells,
                            simulation->state, error));
        json_object_set_new(simulation->checksums, FF_TREND_NOTE, trend_as_json(&simulation->trend));
    }
    return solver_restore(simulation->solver, simulation->state, NULL, &simulation->bed_change, error);
}

ff_status simulation_start(ff_simulation *simulation, ff_mesh_identity mesh, ff_error *error)
{
    const char *from = simulation->loaded->initial_from;
    ff_status status = from ? take_over_state(simulation, from, mesh, error) : FF_OK;
    if (status != FF_OK)
        return ff_error_prefix(error, "initial.from: "), status;
    ff_rows rows;
    FF_TRY(solver_start(simulation->solver, &rows, error));
    FF_TRY(take_rows(simulation, &rows, error));
    simulation->schedule = schedule_create(simulation->loaded, simulation->position, true);
    simulation->frame_due = true;
    return FF_OK;
}

ff_status simulation_judge_again(ff_simulation *simulation, bool is_disturbed, ff_error *error)
{
    ff_convergence *convergence = &simulation->convergence;
    if (is_disturbed && convergence->last_change.step < (double)simulation->position.step)
        convergence->last_change = (ff_change){(double)simulation->position.step, "what the program sets"};
    FF_TRY(
        FF_ON_FIRST(simulation->ranks, convergence_observe(convergence, simulation->last_row, error), error));
    share_convergence(simulation);
    return FF_OK;
}

static ff_status require_same_case(const ff_simulation *simulation, const ff_checkpoint *found,
                                   ff_mesh_identity mesh, ff_error *error)
{
    const ff_case *loaded = simulation->loaded;
    ff_path path = path_in(loaded->output.directory, FF_CHECKPOINT_FILE);
    FF_TRY(identity_require(path.text, found->mesh, mesh, error));
    const ff_model *earlier = catalog_find(found->model);
    if (!earlier || strcmp(earlier->name, loaded->problem.model->name) != 0)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s belongs to another model, %s; `initial: {from: DIR}` starts a new run from it",
                       path.text, found->model);
    if (found->version == 1)
        FF_TRY(format_1_require_constants(path.text, found, &loaded->problem, error));
    if (found->position.step > loaded->stop.steps || found->position.time > loaded->stop.end)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s is at step %" PRId64 ", t = %.9g, which is past this deck's end; raise time.%s",
                       path.text, found->position.step, found->position.time,
                       found->position.time > loaded->stop.end ? "end" : "steps");
    return FF_OK;
}

/* Records, and averages that begin before the checkpoint must be in it, over the same window. */
static ff_status require_same_window(const ff_simulation *simulation, ff_position found, ff_error *error)
{
    const ff_case *loaded = simulation->loaded;
    const ff_solver_info *info = solver_info(simulation->solver);
    double from = loaded->problem.average_from;
    for (int i = 0; i < info->kept_count; i++)
        if (info->kept[i].is_record && !simulation->found_kept[i] && found.step > 0)
            return FF_FAIL(
                error, FF_BAD_INPUT,
                "%s has come to t = %s without max_hazard, time_of_peak, wet_duration or the pixels' "
                "arrival_time, which need the whole run; leave them out, or use --overwrite",
                loaded->output.directory, number_text(found.time).text);
    if (loaded->problem.averaged_count == 0 || from >= found.time)
        return FF_OK;
    const ff_node *section = node_find(node_find(loaded->deck->root, "output"), "time_average");
    for (int i = 0; i < info->kept_count; i++)
        if (!simulation->found_kept[i] &&
            strstr(info->kept[i].name, FF_AVERAGE_MEAN_OF) == info->kept[i].name)
            return KEY_FAIL(section, error,
                            "%s has come to t = %s without averaging %s; to begin now, give `from` that time "
                            "or a later one",
                            loaded->output.directory, number_text(found.time).text,
                            info->kept[i].name + strlen(FF_AVERAGE_MEAN_OF));
    double earlier = *restart_scalar(&found.scalars, FF_AVERAGE_FROM);
    if (earlier == from)
        return FF_OK;
    return NODE_FAIL(node_find(section, "from"), error,
                     "%s has come to t = %s with averages from %s; keep that, or to begin anew give a time "
                     "that is not yet past",
                     loaded->output.directory, number_text(found.time).text, number_text(earlier).text);
}

/* The checkpoint's row has all its digits, whatever became of the history's. Format 1 has none. */
static ff_status take_last_row(ff_simulation *simulation, json_t *row, ff_error *error)
{
    ff_history *history = &simulation->history;
    void *member = json_object_iter(row);
    if (!row && !history->is_lost)
        return FF_OK;
    history->has_other_columns =
        row ? json_object_size(row) != (size_t)history->column_count : history->has_other_columns;
    FF_TRY(FF_NEW(simulation->rows, history->column_count, error));
    for (int i = 0; i < history->column_count; i++, member = json_object_iter_next(row, member)) {
        history->has_other_columns |= member && strcmp(json_object_iter_key(member), history->names[i]) != 0;
        simulation->rows[i] = json_is_number(json_object_iter_value(member))
                                  ? json_number_value(json_object_iter_value(member))
                                  : NAN;
    }
    simulation->rows[FF_COLUMN_STEP] = (double)simulation->position.step;
    simulation->rows[FF_COLUMN_TIME] = simulation->position.time;
    return observe_row(simulation, simulation->rows, error);
}

static ff_status take_records(ff_simulation *simulation, const ff_checkpoint *found, ff_error *error)
{
    const char *folder = simulation->loaded->output.directory;
    json_t *texts[FF_CHECKPOINT_TEXTS] = {0};
    FF_TRY(
        history_replay(&simulation->history, folder, found->position.step, observe_row, simulation, error));
    for (int i = FF_TEXT_CHECKSUMS; i < FF_CHECKPOINT_TEXTS; i++)
        texts[i] = json_loads(found->texts[i], 0, NULL);
    json_array_extend(simulation->changes, texts[FF_TEXT_CHANGES]);
    simulation->earlier_changes = json_array_size(simulation->changes);
    json_object_set(simulation->checksums, "initial.from",
                    json_object_get(texts[FF_TEXT_CHECKSUMS], "initial.from"));
    json_object_set(simulation->checksums, FF_TREND_NOTE,
                    json_object_get(texts[FF_TEXT_CHECKSUMS], FF_TREND_NOTE));
    ff_status status = take_last_row(simulation, texts[FF_TEXT_LAST_ROW], error);
    simulation->convergence.stalled = false; /* to resume is to ask for more */
    if (status == FF_OK)
        status = changes_find(simulation->loaded, found, texts[FF_TEXT_CHECKSUMS],
                              simulation_is_over(simulation), simulation->changes, error);
    for (int i = 0; i < FF_CHECKPOINT_TEXTS; i++)
        json_decref(texts[i]);
    if (status == FF_OK && simulation->history.has_other_columns)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s has other columns of history than this deck makes: a resumed run must keep its "
                       "monitors, in their "
                       "order, and the output.fields that they report",
                       folder);
    return status;
}

ff_status simulation_describe(const ff_simulation *simulation, ff_checkpoint *checkpoint, ff_error *error)
{
    json_t *row = history_row_as_json(&simulation->history, simulation->last_row);
    char **texts = checkpoint->texts;
    texts[FF_TEXT_CHECKSUMS] = json_dumps(simulation->checksums, JSON_SORT_KEYS);
    texts[FF_TEXT_CHANGES] = json_dumps(simulation->changes, 0);
    texts[FF_TEXT_LAST_ROW] = json_dumps(row, 0);
    json_decref(row);
    FILE *memory = open_memstream(&texts[FF_TEXT_DECK], &(size_t){0});
    bool is_whole = memory && tree_print(simulation->loaded->deck->root, false, memory, error) == FF_OK &&
                    !ferror(memory);
    is_whole &= memory && fclose(memory) == 0;
    for (int i = 0; i < FF_CHECKPOINT_TEXTS; i++)
        is_whole &= texts[i] != NULL;
    return is_whole ? FF_OK : FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory for the checkpoint");
}

ff_status simulation_resume(ff_simulation *simulation, ff_mesh_identity mesh, ff_checkpoint *checkpoint,
                            ff_error *error)
{
    const char *folder = simulation->loaded->output.directory;
    FF_TRY(checkpoint_describe(folder, simulation->ranks, checkpoint, error));
    FF_TRY(require_same_case(simulation, checkpoint, mesh, error));
    FF_TRY(checkpoint_read_kept(folder, checkpoint, solver_info(simulation->solver), &simulation->cells,
                                simulation->state, simulation->found_kept, error));
    FF_TRY(require_same_window(simulation, checkpoint->position, error));
    FF_TRY(read_state(simulation, folder, checkpoint, error));
    FF_TRY(solver_restore(simulation->solver, simulation->state, &checkpoint->position,
                          &simulation->bed_change, error));
    if (simulation->bed_change.cells > 0)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s lay on another bed, which differs in %" PRId64
                       " cells; `initial: {from: DIR}` starts a new run from it, and keeps the water's level",
                       path_in(folder, FF_CHECKPOINT_FILE).text, simulation->bed_change.cells);
    ff_position position = simulation->position = checkpoint->position;
    bool has_frame = !checkpoint->closing_frame && file_exists(path_of_frame(folder, position.step).text);
    ranks_broadcast(simulation->ranks, 0, &has_frame, sizeof has_frame);
    simulation->schedule = schedule_create(simulation->loaded, position, has_frame);
    FF_TRY(FF_ON_FIRST(simulation->ranks, take_records(simulation, checkpoint, error), error));
    ranks_broadcast(simulation->ranks, 0, &simulation->history.is_lost, sizeof(bool));
    simulation->row_count = simulation->history.is_lost; /* a new history starts with it */
    share_convergence(simulation);
    return FF_OK;
}

/* A run from another's state takes few steps, so it pays to cut the last one short. The step aims well below
 * the tolerance, since it follows the sum of the equations and the worst one lags. */
static void aim_at_tolerance(ff_simulation *simulation)
{
    const ff_case *loaded = simulation->loaded;
    if (!loaded->problem.restarts || !simulation->convergence.implicit || loaded->stop.force_tolerance > 0)
        return;
    double share = loaded->stop.tolerance / simulation->convergence.residual;
    ranks_broadcast(simulation->ranks, 0, &share, sizeof share);
    solver_aim(simulation->solver, share < 1 ? share / 4 : 0);
}

ff_status simulation_advance(ff_simulation *simulation, int64_t last_step, ff_error *error)
{
    ff_target target = schedule_target(&simulation->schedule, simulation->position);
    ff_rows rows = {0};
    simulation->row_count = 0;
    simulation->frame_due = false;
    const ff_stop *stop = &simulation->loaded->stop;
    if (simulation->position.time >= stop->covered)
        return FF_FAIL(error, FF_BAD_INPUT, "%s", stop->uncovered);
    aim_at_tolerance(simulation);
    ff_status status = solver_advance(simulation->solver, target.step < last_step ? target.step : last_step,
                                      fmin(target.time, stop->covered), &rows, error);
    if (status == FF_SYSTEM_FAILED)
        return status;
    FF_TRY(take_rows(simulation, &rows, error));
    simulation->frame_due = rows.count > 0 && schedule_pass(&simulation->schedule, simulation->position);
    return status;
}

bool simulation_is_over(const ff_simulation *simulation)
{
    return simulation->convergence.converged || simulation->convergence.stalled ||
           schedule_is_over(&simulation->schedule, simulation->position);
}
