/* `faceflux bench steady`: the time from a deck to its steady state, with no files written. */
#include "app/commands/bench_steady.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/bench/steady_cases.h"
#include "app/run/simulation.h"
#include "app/text/json.h"
#include "reduce/seconds.h"

typedef struct {
    double seconds, cl, cd;
} moment;

/* One run. */
typedef struct {
    ff_case loaded;
    ff_simulation simulation;
    FF_LIST(moment) moments; /* on rank 0, after each batch */
    double start, set_up;
} trial;

static void trial_destroy(trial *self)
{
    simulation_destroy(&self->simulation);
    case_destroy(&self->loaded);
    free(self->moments.items);
}

static double column_of(const ff_simulation *simulation, const char *name)
{
    for (int i = 0; i < simulation->history.column_count; i++)
        if (!strcmp(simulation->history.names[i], name))
            return simulation->last_row[i];
    return NAN;
}

static ff_status run_trial(trial *self, const ff_case_request *request, int threads, ff_error *error)
{
    ff_simulation *simulation = &self->simulation;
    self->start = ff_seconds();
    FF_TRY(case_load(request, &self->loaded, error));
    FF_TRY(simulation_create(simulation, &self->loaded,
                             &(ff_solver_options){.backend = request->backend, .threads = threads}, error));
    FF_TRY(simulation_start(simulation, (ff_mesh_identity){0}, error));
    self->set_up = ff_seconds() - self->start;
    while (!simulation_is_over(simulation)) {
        FF_TRY(simulation_advance(simulation, INT64_MAX, error));
        moment now = {ff_seconds() - self->start, column_of(simulation, "body.cl"),
                      column_of(simulation, "body.cd")};
        FF_TRY(collective_status(request->ranks, FF_APPEND(self->moments, now, error), error));
    }
    return FF_OK;
}

/* From when on the drag, and the lift if it is the greater, stay within 0.1% of their last values. */
static double seconds_to_forces(const trial *self)
{
    double seconds = NAN;
    for (size_t i = self->moments.count; i-- > 0;) {
        moment at = self->moments.items[i], last = self->moments.items[self->moments.count - 1];
        if (!(fabs(at.cd / last.cd - 1) <= 1e-3 &&
              (fabs(last.cl) < last.cd || fabs(at.cl / last.cl - 1) <= 1e-3)))
            break;
        seconds = at.seconds;
    }
    return seconds;
}

static void report(const trial *self, const char *name, FILE *table, json_t *rows)
{
    const ff_simulation *simulation = &self->simulation;
    const ff_solver_info *info = solver_info(simulation->solver);
    int32_t cells = mesh_whole_cells(&self->loaded.mesh);
    double seconds = ff_seconds() - self->start, forces = seconds_to_forces(self);
    double bytes = (double)info->device_bytes / info->own_cells;
    bool converged = simulation->convergence.converged;
    if (rows) {
        json_array_append_new(
            rows, json_pack("{ss ss so si sb sI sf sf so so}", "name", name, "backend", info->backend,
                            "device", json_of_text(info->device), "cells", cells, "converged", converged,
                            "steps", (json_int_t)simulation->position.step, "seconds", seconds,
                            "setup_seconds", self->set_up, "seconds_to_forces", json_of_number(forces),
                            "device_bytes_per_cell", json_of_number(bytes)));
        return;
    }
    fprintf(table, "%-8s %9d %7lld %9.2f %10.2f %14s %11.0f  %s (%s)%s\n", name, cells,
            (long long)simulation->position.step, seconds, self->set_up,
            isnan(forces) ? "-" : path_format("%.2f", forces).text, bytes, info->backend, info->device,
            converged ? "" : "; not converged");
    fflush(table);
}

/* A mesh that the deck names by its descriptor, so that no path is written into YAML. */
typedef struct {
    int descriptor;
    ff_path unpacked; /* empty unless it is a file of ours */
} mesh_file;

static void mesh_file_close(const mesh_file *mesh)
{
    if (mesh->descriptor >= 0)
        close(mesh->descriptor);
    if (*mesh->unpacked.text)
        unlink(mesh->unpacked.text);
}

static ff_status mesh_file_open(const char *path, mesh_file *mesh, ff_error *error)
{
    if (strcmp(strrchr(path, '.'), ".xz") != 0) {
        mesh->descriptor = open(path, O_RDONLY | O_CLOEXEC);
        return mesh->descriptor >= 0 ? FF_OK : FF_FAIL(error, FF_SYSTEM_FAILED, "cannot open %.1500s", path);
    }
    pid_t child;
    int status = 1;
    posix_spawn_file_actions_t actions;
    mesh->unpacked = path_in(P_tmpdir, "faceflux-XXXXXX");
    mesh->descriptor = mkstemp(mesh->unpacked.text);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, path, O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, mesh->descriptor, STDOUT_FILENO);
    if (mesh->descriptor >= 0 &&
        posix_spawnp(&child, "xz", &actions, NULL, (char *[]){"xz", "-d", NULL}, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0 ? FF_OK : FF_FAIL(error, FF_SYSTEM_FAILED, "xz could not unpack %.1500s", path);
}

static ff_status time_refined(const ff_task *task, const ff_steady_case *row, int mesh, int refine,
                              json_t *rows, ff_error *error)
{
    FF_SCOPED_BY(trial_destroy) trial run = {0};
    ff_case_request request = task->run.deck;
    ff_path deck =
        path_format("mesh: {%s, refine: %d}\ntime: {steady: {tolerance: 1e-6}}\n%s",
                    row->file ? path_format("file: /proc/self/fd/%d", mesh).text : "box: {cells: [64, 64]}",
                    refine, row->physics);
    request.path = row->name;
    request.text = deck.text;
    FF_TRY(run_trial(&run, &request, task->run.threads, error));
    if (ranks_self(task->run.deck.ranks) == 0)
        report(&run, row->name, task->report, rows);
    return FF_OK;
}

static ff_status time_row(const ff_task *task, const ff_steady_case *row, bool on_gpu, json_t *rows,
                          ff_error *error)
{
    FF_SCOPED_BY(mesh_file_close) mesh_file mesh = {.descriptor = -1};
    if (row->file) {
        const char *data = getenv("FACEFLUX_DATA");
        ff_path path = path_in(data ? data : "", row->file);
        bool is_missing = !data || access(path.text, R_OK) != 0;
        FF_TRY(collective_any(task->run.deck.ranks, &is_missing, error));
        ff_console console = console_create(task->run.caller, task->run.deck.ranks);
        if (is_missing)
            console_say(&console, "%s is left out: it needs %s in the folder that FACEFLUX_DATA names",
                        row->name, row->file);
        if (is_missing)
            return FF_OK;
        FF_TRY(collective_status(task->run.deck.ranks, mesh_file_open(path.text, &mesh, error), error));
    }
    for (int refine = 0; refine <= (on_gpu ? row->on_gpu : row->on_cpu); refine++)
        FF_TRY(time_refined(task, row, mesh.descriptor, refine, rows, error));
    return FF_OK;
}

ff_status bench_steady(const ff_task *task, bool on_gpu, json_t *rows, ff_error *error)
{
    if (!rows && ranks_self(task->run.deck.ranks) == 0)
        fprintf(task->report, "%-8s %9s %7s %9s %10s %14s %11s\n", "case", "cells", "steps", "seconds",
                "set-up (s)", "to forces (s)", "GPU B/cell");
    for (const ff_steady_case *row = steady_cases; row->name; row++)
        FF_TRY(time_row(task, row, on_gpu, rows, error));
    return FF_OK;
}
