/* The calls of faceflux.h that take a simulation. */
#include <math.h>
#include <omp.h>
#include <string.h>
#include <unistd.h>

#include "app/library/entry.h"
#include "app/library/settings.h"
#include "app/run/amend.h"
#include "app/run/fields.h"

struct faceflux_simulation {
    ff_run_request request;
    ff_run run;
    ff_settings settings;
    ff_path home, output; /* the working folder at its making, since the caller may leave that */
    int threads;
    faceflux_info info;
    int32_t *cell_numbers;
    const char **field_names, **boundary_names;
    ff_field_room room;
    char *text;
    ff_failure failure; /* of the system, after which nothing is sure */
};

/* One call's status, verdict and message. */
typedef struct {
    ff_status status;
    int verdict;
    ff_error error;
} outcome;

static void describe(faceflux_simulation *self)
{
    const ff_simulation *simulation = &self->run.simulation;
    const ff_problem *problem = &self->run.loaded->problem;
    const ff_solver_info *solver = solver_info(simulation->solver);
    for (int i = 0; i < problem->boundary_count; i++)
        self->boundary_names[i] = problem->boundaries[i].name;
    self->info =
        (faceflux_info){.model = problem->model->name,
                        .backend = solver->backend,
                        .device = solver->device,
                        .output = self->request.deck.output,
                        .dimension = problem->mesh->dimension,
                        .mesh_cells = mesh_whole_cells(problem->mesh),
                        .cells = simulation->cells.count,
                        .cell_numbers = self->cell_numbers,
                        .step = simulation->position.step,
                        .time = simulation->position.time,
                        .is_over = simulation_is_over(simulation),
                        .is_converged = simulation->convergence.converged,
                        .field_count = self->info.field_count,
                        .field_names = self->field_names,
                        .boundary_count = problem->boundary_count,
                        .boundary_names = self->boundary_names,
                        .column_count = simulation->history.column_count,
                        .column_names = simulation->history.names,
                        .row_count = (int64_t)self->run.history.count / simulation->history.column_count,
                        .history = self->run.history.items};
}

static ff_status make_lists(faceflux_simulation *self, ff_error *error)
{
    const ff_problem *problem = &self->run.loaded->problem;
    const ff_share *cells = &self->run.simulation.cells;
    while (problem->model->fields[self->info.field_count].name)
        self->info.field_count++;
    FF_TRY(FF_NEW(self->field_names, self->info.field_count, error));
    for (int i = 0; i < self->info.field_count; i++)
        self->field_names[i] = problem->model->fields[i].name;
    FF_TRY(cells->rows ? FF_NEW(self->cell_numbers, cells->count, error) : FF_OK);
    for (int32_t i = 0; cells->rows && i < cells->count; i++)
        self->cell_numbers[i] = cells->rows[i].number;
    return FF_NEW(self->boundary_names, problem->boundary_count, error);
}

static void keep_settings(faceflux_simulation *self, ff_case_request *deck)
{
    deck->settings = (const char *const *)self->settings.items;
    deck->setting_count = (int)self->settings.count;
}

static ff_status copy_options(faceflux_simulation *self, ff_error *error)
{
    ff_case_request *deck = &self->request.deck;
    if (!deck->output && self->request.old_results != FF_KEEP_OLD_RESULTS)
        return FF_FAIL(error, FF_BAD_INPUT, "to resume or to overwrite, a simulation needs an output folder");
    if (!getcwd(self->home.text, sizeof self->home.text))
        return file_failure("find", "the working folder", error);
    if (deck->output) {
        bool is_rooted = *deck->output == '/' || strstr(deck->output, "~/") == deck->output;
        self->output = is_rooted ? path_format("%s", deck->output) : path_in(self->home.text, deck->output);
        deck->output = self->output.text;
    }
    self->request.writes_nothing = !deck->output;
    self->request.is_driven = true;
    FF_TRY(settings_join(&(ff_settings){0}, deck->setting_count, deck->settings, &self->settings, error));
    keep_settings(self, deck);
    return FF_OK;
}

static ff_status create(faceflux_simulation *self, const char *deck, const faceflux_options *options,
                        ff_error *error)
{
    FF_TRY(request_of(deck, "deck", options, &self->request, error));
    self->threads = omp_get_max_threads();
    FF_TRY(FF_ON_ALL(self->request.deck.ranks, copy_options(self, error), error));
    FF_TRY(run_open(&self->run, &self->request, error));
    self->run.request.deck.folder = self->home.text;
    if (self->request.deck.output)
        self->request.deck.output = self->run.recorder.path;
    FF_TRY(FF_ON_ALL(self->request.deck.ranks, make_lists(self, error), error));
    describe(self);
    return FF_OK;
}

static void destroy(faceflux_simulation *self)
{
    run_destroy(&self->run);
    request_release(&self->request);
    settings_destroy(&self->settings);
    free(self->cell_numbers);
    free((void *)self->field_names);
    free((void *)self->boundary_names);
    free(self->room.items);
    free(self->text);
    free(self);
}

faceflux_status faceflux_create(const char *deck, const faceflux_options *options,
                                faceflux_simulation **simulation, faceflux_error *error)
{
    FF_ENTER(0);
    ff_error own;
    ff_status status = FF_NEW(*simulation, 1, &own);
    if (status == FF_OK && (status = create(*simulation, deck, options, &own)) != FF_OK) {
        destroy(*simulation);
        *simulation = NULL;
    }
    return status_of(status, 0, &own, error);
}

/* What all ranks must give alike. */
typedef struct {
    int count;
    const char *const *texts;
    double number;
} arguments;

#define TEXTS(...)                                                                                           \
    .count = FF_LENGTH(((const char *[]){__VA_ARGS__})), .texts = (const char *[])                           \
    {                                                                                                        \
        __VA_ARGS__                                                                                          \
    }

static bool is_usable(const faceflux_simulation *self, const char *call, arguments given, bool has_arguments,
                      outcome *result)
{
    if (!self || !has_arguments)
        result->status = FF_FAIL(&result->error, FF_BAD_INPUT, "an argument of %s is NULL", call);
    else if (self->failure.status != FF_OK)
        *result = (outcome){self->failure.status, 0, self->failure.error};
    else
        result->status = require_agreement(self->request.deck.ranks, call, given.count, given.texts,
                                           given.number, &result->error);
    return result->status == FF_OK;
}

static faceflux_status leave(faceflux_simulation *self, const outcome *result, faceflux_error *error)
{
    if (self && result->status == FF_SYSTEM_FAILED)
        self->failure = (ff_failure){result->status, result->error};
    if (self)
        describe(self);
    return status_of(result->status, result->verdict, &result->error, error);
}

/* The body of a call, which does `work` with the outcome `result` if it has its arguments. */
#define CALL(self, has_arguments, work, ...)                                                                 \
    FF_ENTER((self) ? (self)->threads : 0);                                                                  \
    outcome result = {.status = FF_OK};                                                                      \
    if (is_usable(self, __func__, (arguments){__VA_ARGS__}, has_arguments, &result))                         \
        result.status = (work);                                                                              \
    return leave(self, &result, error)

/* Whether it has converged is for the calls that step to tell. */
static ff_status save(ff_run *run, ff_error *error)
{
    return run->is_saved || run->request.writes_nothing ? FF_OK : run_conclude(run, FF_OK, &(int){0}, error);
}

faceflux_status faceflux_save(faceflux_simulation *simulation, faceflux_error *error)
{
    CALL(simulation, true,
         simulation->request.writes_nothing
             ? FF_FAIL(&result.error, FF_BAD_INPUT, "this simulation was given no output folder to save to")
             : save(&simulation->run, &result.error),
         .count = 0);
}

faceflux_status faceflux_close(faceflux_simulation *simulation, faceflux_error *error)
{
    FF_ENTER(simulation ? simulation->threads : 0);
    ff_error own;
    ff_status status =
        simulation && simulation->failure.status == FF_OK ? save(&simulation->run, &own) : FF_OK;
    if (simulation)
        destroy(simulation);
    return status_of(status, 0, &own, error);
}

static ff_status set(faceflux_simulation *self, int count, const char *const *added, ff_error *error)
{
    FF_SCOPED_BY(settings_destroy) ff_settings joined = {0};
    FF_TRY(FF_ON_ALL(self->request.deck.ranks, settings_join(&self->settings, count, added, &joined, error),
                     error));
    FF_TRY(amend_deck(&self->run, (const char *const *)joined.items, (int)joined.count, count, error));
    ff_settings old = self->settings;
    self->settings = joined;
    joined = old;
    keep_settings(self, &self->run.request.deck);
    return FF_OK;
}

static ff_status set_number(faceflux_simulation *self, const char *key, double value, ff_error *error)
{
    ff_path setting = path_format("%s=%s", key, number_text(value).text);
    return set(self, 1, (const char *[]){setting.text}, error);
}

faceflux_status faceflux_set(faceflux_simulation *simulation, int count, const char *const *settings,
                             faceflux_error *error)
{
    CALL(simulation, count >= 0, set(simulation, count, settings, &result.error), count, settings, 0);
}

faceflux_status faceflux_set_number(faceflux_simulation *simulation, const char *key, double value,
                                    faceflux_error *error)
{
    CALL(simulation, key, set_number(simulation, key, value, &result.error), TEXTS(key), .number = value);
}

/* What ends a run of the program ends with its folder complete. */
static ff_status advance(ff_run *run, ff_target target, outcome *result)
{
    run->simulation.convergence.stalled = false; /* to step is to ask for more */
    ff_status status = run_advance(run, target, &result->error);
    if (status == FF_OK && !run->signal)
        return FF_OK;
    return run_conclude(run, status, &result->verdict, &result->error);
}

static ff_status refuse_at_end(const ff_simulation *simulation, ff_error *error)
{
    return FF_FAIL(error, FF_BAD_INPUT,
                   "the simulation is at its deck's end, step %lld, t = %.9g; to go on, set a later time.%s",
                   (long long)simulation->position.step, simulation->position.time,
                   simulation->position.step >= simulation->schedule.stop.steps ? "steps" : "end");
}

static ff_status step(ff_run *run, int64_t steps, outcome *result)
{
    const ff_simulation *simulation = &run->simulation;
    int64_t now = simulation->position.step;
    if (steps < 0)
        return FF_FAIL(&result->error, FF_BAD_INPUT, "the number of steps must be 0 or more, not %lld",
                       (long long)steps);
    if (steps > 0 && !simulation->convergence.converged &&
        schedule_is_over(&simulation->schedule, simulation->position))
        return refuse_at_end(simulation, &result->error);
    return steps == 0 ? FF_OK
                      : advance(run, (ff_target){steps < INT64_MAX - now ? now + steps : INT64_MAX, INFINITY},
                                result);
}

static ff_status advance_to(faceflux_simulation *self, double time, outcome *result)
{
    const ff_simulation *simulation = &self->run.simulation;
    const ff_schedule *schedule = &simulation->schedule;
    if (schedule->steady)
        return FF_FAIL(&result->error, FF_BAD_INPUT,
                       "a steady run has no time to advance to; step it, or run it to its end");
    if (isfinite(time) && schedule_same_time(schedule, time, simulation->position.time))
        return FF_OK;
    if (!isfinite(time) || time < simulation->position.time)
        return FF_FAIL(&result->error, FF_BAD_INPUT, "cannot advance to t = %s from t = %s",
                       number_text(time).text, number_text(simulation->position.time).text);
    if (schedule_same_time(schedule, time, schedule->stop.end))
        time = schedule->stop.end;
    FF_TRY(time > schedule->stop.end ? set_number(self, "time.end", time, &result->error) : FF_OK);
    FF_TRY(advance(&self->run, (ff_target){INT64_MAX, time}, result));
    return result->verdict || simulation->position.time >= time ? FF_OK
                                                                : refuse_at_end(simulation, &result->error);
}

faceflux_status faceflux_step(faceflux_simulation *simulation, int64_t steps, faceflux_error *error)
{
    CALL(simulation, true, step(&simulation->run, steps, &result), .number = (double)steps);
}

faceflux_status faceflux_advance_to(faceflux_simulation *simulation, double time, faceflux_error *error)
{
    CALL(simulation, true, advance_to(simulation, time, &result), .number = time);
}

static ff_status advance_to_end(ff_run *run, outcome *result)
{
    run->simulation.convergence.stalled = false;
    return run_finish(run, &result->verdict, &result->error);
}

faceflux_status faceflux_advance_to_end(faceflux_simulation *simulation, faceflux_error *error)
{
    CALL(simulation, true, advance_to_end(&simulation->run, &result), .count = 0);
}

const faceflux_info *faceflux_describe(const faceflux_simulation *simulation)
{
    return simulation ? &simulation->info : NULL;
}

faceflux_status faceflux_get_field(faceflux_simulation *simulation, const char *name, faceflux_array *field,
                                   faceflux_error *error)
{
    CALL(simulation, name && field,
         fields_get(&simulation->run, name, &simulation->room, field, &result.error), TEXTS(name));
}

faceflux_status faceflux_get_surface(faceflux_simulation *simulation, const char *boundary, const char *name,
                                     faceflux_array *field, faceflux_error *error)
{
    CALL(simulation, boundary && name && field,
         fields_get_surface(&simulation->run, boundary, name, &simulation->room, field, &result.error),
         TEXTS(boundary, name));
}

static bool are_given(int count, const char *const *names, const faceflux_array *fields)
{
    for (int i = 0; i < count; i++)
        if (!names || !fields || !names[i])
            return false;
    return true;
}

faceflux_status faceflux_set_fields(faceflux_simulation *simulation, int count, const char *const *names,
                                    const faceflux_array *fields, faceflux_error *error)
{
    CALL(simulation, are_given(count, names, fields),
         count > 0 ? fields_set(&simulation->run, count, names, fields, &result.error) : FF_OK, count, names,
         0);
}

static ff_status get(faceflux_simulation *self, const char *key, const char **value, ff_error *error)
{
    ff_node *node;
    FF_TRY(tree_find(self->run.loaded->deck->root, key, &node, error));
    char *text = NULL;
    FILE *memory = open_memstream(&text, &(size_t){0});
    bool is_whole = memory && tree_print(node, *key, memory, error) == FF_OK && !ferror(memory);
    is_whole &= memory && fclose(memory) == 0;
    free(self->text);
    *value = self->text = text;
    if (!is_whole)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory for the deck");
    size_t length = strlen(text);
    if (*key && length > 0 && text[length - 1] == '\n')
        text[length - 1] = '\0';
    return FF_OK;
}

faceflux_status faceflux_get(faceflux_simulation *simulation, const char *key, const char **value,
                             faceflux_error *error)
{
    CALL(simulation, key && value, get(simulation, key, value, &result.error), TEXTS(key));
}
