/* `verify`: the chosen back end and the reference advance side by side, and are compared in memory. */
#include "app/commands/commands.h"
#include "app/results/difference.h"
#include "app/run/report.h"
#include "reduce/seconds.h"

typedef struct {
    ff_case loaded;
    ff_simulation tested, reference;
    ff_difference difference;
    ff_console console;
} verification;

static void compare_fields(verification *both, ff_frame frame, const double *a, const double *b)
{
    frame.step = both->tested.position.step;
    frame.time = both->tested.position.time;
    for (const ff_array *field = frame.fields; field < frame.fields + frame.field_count; field++) {
        difference_add_field(&both->difference, &frame, field, a, b);
        a += field->rows * field->width;
        b += field->rows * field->width;
    }
}

static ff_status compare_states(verification *both, ff_error *error)
{
    const ff_problem *problem = &both->loaded.problem;
    const ff_solver_info *info = solver_info(both->tested.solver);
    const double *a, *b;
    FF_TRY(solver_frame_begin(both->tested.solver, 0, error));
    FF_TRY(solver_frame_begin(both->reference.solver, 0, error));
    FF_TRY(solver_frame_wait(both->tested.solver, 0, &a, error));
    FF_TRY(solver_frame_wait(both->reference.solver, 0, &b, error));
    compare_fields(both, frame_of_problem(problem, &both->loaded.mesh, false), a, b);
    if (info->site_count > 0 && both->difference.tolerance == FF_SAME_BITS)
        compare_fields(both, frame_of_surfaces(problem, info->site_count, false), a + info->surface_offset,
                       b + info->surface_offset);
    both->difference.frame_count++;
    return FF_OK;
}

/* The reference's latest rows, which are among the tested back end's latest unless it has gone further. */
static void compare_rows(verification *both)
{
    const ff_simulation *tested = &both->tested, *reference = &both->reference;
    int64_t columns = tested->history.column_count, first = tested->position.step - tested->row_count + 1;
    for (int64_t i = 0; i < reference->row_count; i++) {
        const double *row = reference->rows + i * columns;
        int64_t step = (int64_t)row[FF_COLUMN_STEP];
        if (step < first || step > tested->position.step)
            continue;
        for (int64_t column = 0; column < columns; column++)
            difference_add_number(&both->difference, step, tested->history.names[column],
                                  tested->rows[(step - first) * columns + column], row[column]);
        both->difference.row_count++;
    }
}

static ff_status catch_up(verification *both, int64_t step, ff_error *error)
{
    ff_status status = FF_OK;
    while (status == FF_OK && both->reference.position.step < step && !simulation_is_over(&both->reference)) {
        status = simulation_advance(&both->reference, step, error);
        compare_rows(both);
    }
    return status;
}

/* A breakdown on both at the same step is the deck's fault, and is passed on; on one it is a difference. */
static ff_status advance_both(verification *both, ff_error *error)
{
    ff_status tested = simulation_advance(&both->tested, INT64_MAX, error);
    if (tested != FF_OK && tested != FF_BROKE_DOWN)
        return tested;
    int64_t step = both->tested.position.step;
    ff_status reference = catch_up(both, step + (tested == FF_BROKE_DOWN), error);
    if (reference != FF_OK && reference != FF_BROKE_DOWN)
        return reference;
    if (tested != reference || both->reference.position.step != step) {
        difference_add_outline(&both->difference, "they stop at different steps%s%.900s",
                               tested == reference ? "" : ": ", tested == reference ? "" : error->message);
        return FF_OK;
    }
    FF_TRY(compare_states(both, error));
    return difference_any(&both->difference) ? FF_OK : tested;
}

static ff_status start(ff_simulation *simulation, const ff_case *loaded, const char *backend, int threads,
                       ff_error *error)
{
    const ff_solver_options options = {.backend = backend, .threads = threads, .frame_slots = 1};
    FF_TRY(simulation_create(simulation, loaded, &options, error));
    ff_mesh_identity identity;
    FF_TRY(mesh_identify(&loaded->mesh, &identity, error));
    return simulation_start(simulation, identity, error);
}

static ff_status verify(verification *both, const ff_run_request *request, FILE *report, ff_error *error)
{
    FF_TRY(run_load(request, &both->loaded, error));
    FF_TRY(start(&both->tested, &both->loaded, request->deck.backend, request->threads, error));
    report_case(&both->console, &both->tested);
    if (both->loaded.problem.numerics.reduce != FF_REDUCE_ORDERED &&
        both->difference.tolerance == FF_SAME_BITS)
        console_warn(&both->console,
                     "only `numerics.reduce: ordered` promises the same bits; try --tolerance");
    FF_TRY(start(&both->reference, &both->loaded, "reference", 0, error));
    compare_rows(both);
    FF_TRY(compare_states(both, error));
    double begun = ff_seconds();
    while (!simulation_is_over(&both->tested) && !difference_any(&both->difference)) {
        FF_TRY(advance_both(both, error));
        report_progress(&both->console, &both->tested, (ff_stretch){.seconds = ff_seconds() - begun});
    }
    difference_print(&both->difference, solver_info(both->tested.solver)->backend, "reference", report);
    return FF_OK;
}

/* The run that writes the results would refuse too, but only after the whole verification. */
static ff_status require_no_results(const char *folder, ff_error *error)
{
    if (file_exists(path_in(folder, FF_HISTORY_FILE).text))
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s already holds results; add --overwrite to replace them, or choose another --output", folder);
    return FF_OK;
}

ff_status command_verify(const ff_task *task, int *verdict, ff_error *error)
{
    ff_run_request request = task->run;
    if (task->run.deck.output && request.old_results != FF_OVERWRITE)
        FF_TRY(require_no_results(task->run.deck.output, error));
    verification both = {.difference.tolerance = task->tolerance,
                         .console = console_create(request.caller, NULL)};
    ff_status status = verify(&both, &request, task->report, error);
    simulation_destroy(&both.tested);
    simulation_destroy(&both.reference);
    case_destroy(&both.loaded);
    int run_verdict = 0;
    if (status == FF_OK && task->run.deck.output)
        status = run_deck(&request, NULL, &run_verdict, error);
    *verdict = run_verdict > FF_EXIT_SIGNAL       ? run_verdict
               : difference_any(&both.difference) ? FF_EXIT_NOT_MET
                                                  : 0;
    return status;
}
