/* The deck is read again with its new settings, on the same mesh, and a new solver takes over the state as it
 * would from a checkpoint. So all that a deck's values decide is decided anew. */
#include "app/run/amend.h"

#include <string.h>

#include "app/text/json.h"

/* What replaces the run's case and simulation, and afterwards holds those. */
typedef struct {
    ff_case *loaded;
    ff_simulation simulation;
} successor;

static void successor_destroy(successor *next)
{
    simulation_destroy(&next->simulation);
    if (next->loaded)
        case_destroy(next->loaded);
    free(next->loaded);
}

ff_status amend_require_sound(const ff_run *run, ff_error *error)
{
    if (run->simulation.position.spoilt)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "unstable steps have spoilt this simulation's state; make a new one, with the cure");
    return FF_OK;
}

bool amend_is_at_start(const ff_run *run)
{
    return !run->has_begun && !run->loaded->initial_from;
}

static ff_status require_same_frame(const ff_run *run, const ff_case *loaded, ff_error *error)
{
    const ff_case *old = run->loaded;
    const char *changed = NULL;
    if (!loaded->borrows_mesh)
        changed = "mesh, its walls inside or its model";
    else if (loaded->problem.model != old->problem.model || loaded->problem.steady != old->problem.steady)
        changed = "model, its turbulence, whether it has terrain below the cell, or whether it is steady";
    else if (!node_equal(node_find(old->deck->root, "output"), node_find(loaded->deck->root, "output")) ||
             loaded->output.every != old->output.every || loaded->output.interval != old->output.interval)
        changed = "output";
    else if (loaded->problem.boundary_count != old->problem.boundary_count)
        changed = "division into boundaries";
    else if (memcmp(loaded->problem.boundary_of_face, old->problem.boundary_of_face,
                    (size_t)old->mesh.boundary_face_count * sizeof(int32_t)) != 0)
        changed = "division into boundaries, or their order";
    if (changed)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "a simulation cannot change its %s; make a new one with that setting", changed);
    ff_position now = run->simulation.position;
    if (now.step > loaded->stop.steps || now.time > loaded->stop.end)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "the simulation is at step %lld, t = %.9g, which is past that end",
                       (long long)now.step, now.time);
    return FF_OK;
}

static ff_status require_same_columns(const ff_run *run, const ff_simulation *next, ff_error *error)
{
    const ff_history *old = &run->simulation.history;
    bool are_same = old->column_count == next->history.column_count;
    for (int i = 0; are_same && i < old->column_count; i++)
        are_same = strcmp(old->names[i], next->history.names[i]) == 0;
    if (are_same && run->recorder.surfaces.block_count > 0)
        are_same = frame_of_surfaces(&next->loaded->problem, 0, false).field_count ==
                   run->recorder.surfaces.frame.field_count;
    return are_same
               ? FF_OK
               : FF_FAIL(error, FF_BAD_INPUT,
                         "that would change the columns of the simulation's history or surfaces; make a new "
                         "one with that setting");
}

/* Arrays that only the new solver keeps start as zeros. */
static ff_status take_state(ff_simulation *next, const ff_simulation *old, ff_error *error)
{
    const ff_solver_info *from = solver_info(old->solver), *to = solver_info(next->solver);
    size_t cells = (size_t)from->own_cells, variables = (size_t)from->state_count;
    FF_TRY(solver_save(old->solver, old->state, error));
    memcpy(next->state, old->state, variables * cells * sizeof(double));
    for (size_t i = 0; i < (size_t)to->kept_count; i++)
        for (size_t k = 0; k < (size_t)from->kept_count; k++)
            if (strcmp(to->kept[i].name, from->kept[k].name) == 0)
                memcpy(next->state + (variables + i) * cells, old->state + (variables + k) * cells,
                       cells * sizeof(double));
    next->position = old->position;
    next->schedule = schedule_create(next->loaded, next->position, true);
    memcpy(next->last_row, old->last_row, (size_t)old->history.column_count * sizeof(double));
    FF_TRY(solver_restore(next->solver, next->state, &next->position, &next->bed_change, error));
    if (next->bed_change.cells > 0)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "that would change the bed under the water; make a new simulation with that setting");
    return FF_OK;
}

static ff_status start_anew(ff_simulation *next, ff_error *error)
{
    ff_mesh_identity identity = {0};
    FF_TRY(next->loaded->initial_from ? mesh_identify(&next->loaded->mesh, &identity, error) : FF_OK);
    return simulation_start(next, identity, error);
}

static ff_status prepare(const ff_run *run, ff_case_request request, successor *next, ff_error *error)
{
    const ff_simulation *old = &run->simulation;
    request.path = run->loaded->deck->path;
    request.text = run->loaded->deck->text;
    request.lender = run->loaded;
    request.resuming = run->has_begun;
    request.one_height_a_cell = run->loaded->one_height_a_cell;
    FF_TRY(FF_ON_ALL(old->ranks, FF_NEW(next->loaded, 1, error), error));
    FF_TRY(case_load(&request, next->loaded, error));
    FF_TRY(FF_ON_ALL(old->ranks, require_same_frame(run, next->loaded, error), error));
    json_auto_t *changes = json_array();
    if (run->has_begun)
        FF_TRY(FF_ON_ALL(
            old->ranks,
            changes_since(run->loaded, next->loaded, old->position.step, old->checksums, changes, error),
            error));
    ff_solver_options options = run_solver_options(run);
    options.backend = solver_info(old->solver)->backend;
    FF_TRY(simulation_create(&next->simulation, next->loaded, &options, error));
    json_array_extend(next->simulation.changes, changes);
    FF_TRY(require_same_columns(run, &next->simulation, error));
    return run->has_begun ? take_state(&next->simulation, old, error) : start_anew(&next->simulation, error);
}

#define SWAP(a, b)                                                                                           \
    do {                                                                                                     \
        __typeof__(a) swapped_ = (a);                                                                        \
        (a) = (b);                                                                                           \
        (b) = swapped_;                                                                                      \
    } while (0)

/* What the run has noted so far. */
static void hand_over_records(ff_simulation *old, ff_simulation *next)
{
    json_array_extend(old->changes, next->changes);
    SWAP(old->changes, next->changes);
    if (!json_object_get(next->checksums, "initial.from"))
        json_object_set(next->checksums, "initial.from", json_object_get(old->checksums, "initial.from"));
    SWAP(old->history, next->history);
    SWAP(old->history.names, next->history.names); /* which are each solver's */
    ff_convergence *from = &old->convergence, *to = &next->convergence;
    if (from->period != to->period)
        return;
    SWAP(from->spans, to->spans);
    to->mark = from->mark;
    to->mark_step = from->mark_step;
    if (from->last_change.step > to->last_change.step && from->last_change.step <= (double)old->position.step)
        to->last_change = from->last_change;
}

static void warn_of_what_is_new(ff_run *run, const ff_case *loaded)
{
    for (int i = 0; i < loaded->warning_count; i++) {
        bool is_new = true;
        for (int k = 0; k < run->loaded->warning_count; k++)
            is_new &= strcmp(loaded->warnings[i], run->loaded->warnings[k]) != 0;
        if (is_new)
            console_warn(&run->console, "%s", loaded->warnings[i]);
    }
}

static bool disturbs_flow(const json_t *changes)
{
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const char *key = json_string_value(json_object_get(json_array_get(changes, i), "key"));
        if (strstr(key, "time.steady") != key)
            return true;
    }
    return false;
}

ff_status amend_conclude(ff_run *run, bool is_disturbed, ff_error *error)
{
    run->simulation.position = solver_position(run->simulation.solver);
    run->recorder.is_amended |= run->has_begun;
    run->is_saved = false;
    if (run->has_begun)
        return simulation_judge_again(&run->simulation, is_disturbed, error);
    run->history.count = 0;
    return run_keep_rows(run, error);
}

static ff_status rebuild(ff_run *run, ff_case_request request, bool with_gradients, ff_error *error)
{
    FF_SCOPED_BY(successor_destroy) successor next = {.simulation.needs_gradients = with_gradients};
    FF_TRY(prepare(run, request, &next, error));
    FF_TRY(run->recorder.writer ? writer_drain(run->recorder.writer, error) : FF_OK);
    bool is_disturbed = disturbs_flow(next.simulation.changes);
    warn_of_what_is_new(run, next.loaded);
    hand_over_records(&run->simulation, &next.simulation);
    case_hand_over_mesh(run->loaded, next.loaded);
    SWAP(run->loaded, next.loaded);
    SWAP(run->simulation, next.simulation);
    if (!run->request.writes_nothing)
        recorder_follow(&run->recorder);
    return amend_conclude(run, is_disturbed, error);
}

/* Says whether it could. */
static ff_status renew_constant(ff_run *run, const char *setting, bool *is_done, ff_error *error)
{
    ff_simulation *simulation = &run->simulation;
    const ff_node *node;
    const char *was = NULL;
    FF_TRY(
        FF_ON_ALL(simulation->ranks, case_renew_constant(run->loaded, setting, &node, &was, error), error));
    *is_done = was != NULL;
    if (!was)
        return FF_OK;
    bool differs = strcmp(was, node->text) != 0;
    if (differs)
        changes_add(simulation->changes, simulation->position.step, node_path(node).text, json_of_text(was),
                    json_of_text(node->text));
    FF_TRY(solver_renew_constants(simulation->solver, error));
    return amend_conclude(run, differs, error);
}

ff_status amend_deck(ff_run *run, const char *const *settings, int count, int new_count, ff_error *error)
{
    FF_TRY(amend_require_sound(run, error));
    bool is_done = new_count == 0;
    FF_TRY(new_count == 1 && run->has_begun ? renew_constant(run, settings[count - 1], &is_done, error)
                                            : FF_OK);
    ff_case_request request = run->request.deck;
    request.settings = settings;
    request.setting_count = count;
    return is_done ? FF_OK : rebuild(run, request, run->simulation.needs_gradients, error);
}

ff_status amend_start(ff_run *run, ff_given_start *start, ff_error *error)
{
    ff_case_request request = run->request.deck;
    request.start = *start;
    FF_TRY(rebuild(run, request, run->simulation.needs_gradients, error));
    SWAP(run->request.deck.start, *start);
    run->recorder.is_amended = true;
    return FF_OK;
}

ff_status amend_with_gradients(ff_run *run, ff_error *error)
{
    FF_TRY(amend_require_sound(run, error));
    return rebuild(run, run->request.deck, true, error);
}
