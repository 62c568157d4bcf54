/* `faceflux bench`: picks the benchmarks, and prints the solver's. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "app/bench/cases.h"
#include "app/bench/flood_cases.h"
#include "app/bench/reduce.h"
#include "app/bench/timing.h"
#include "app/commands/bench_floods.h"
#include "app/commands/bench_steady.h"
#include "app/commands/commands.h"
#include "app/run/console.h"
#include "app/text/json.h"
#include "mesh/text/suggest.h"
#include "reduce/seconds.h"

typedef struct {
    const ff_task *task;
    ff_solver_options options;
    bool on_gpu;
    bool prints;           /* on rank 0 */
    double copy_bandwidth; /* NaN with several ranks, none of which has the machine to itself */
    int printed;
    json_t *json, *reductions; /* the solver's figures so far, and those */
} bench;

static void print_text(const bench *self, const ff_timing *timing, double share)
{
    const ff_ranks *ranks = self->task->run.deck.ranks;
    if (self->printed == 0) {
        fprintf(self->task->report, "%s (%s)", timing->backend, timing->device);
        if (ranks)
            fprintf(self->task->report, " on each of %d ranks", ranks_count(ranks));
        else
            fprintf(self->task->report, ", which copies %.0f GB/s", self->copy_bandwidth / 1e9);
        fprintf(self->task->report, "\n%-26s %10s %-8s %13s %9s %10s %12s\n", "case", "cells", "reduce",
                "evaluations/s", "of a copy", "set-up (s)", "GPU B/cell");
    }
    fprintf(self->task->report, "%-26s %10d %-8s %13.3e %9s %10.2f %12.0f\n", timing->name, timing->cells,
            timing->method, timing->evaluations_per_second,
            ranks ? "-" : path_format("%.0f%%", 100 * share).text, timing->setup_seconds,
            timing->device_bytes / timing->cells);
}

static void add_to_json(const bench *self, const ff_timing *timing, double share)
{
    json_object_update_new(
        self->json, json_pack("{ss so si so}", "backend", timing->backend, "device",
                              json_of_text(timing->device), "ranks", ranks_count(self->task->run.deck.ranks),
                              "copy_bytes_per_second", json_of_number(self->copy_bandwidth)));
    json_array_append_new(
        json_object_get(self->json, "cases"),
        json_pack("{so ss si sI so so so sf so so so}", "name", json_of_text(timing->name), "reduce",
                  timing->method, "cells", timing->cells, "steps", (json_int_t)timing->steps,
                  "evaluations_per_second", json_of_number(timing->evaluations_per_second),
                  "bytes_per_evaluation", json_of_number(timing->bytes_per_evaluation),
                  "share_of_copy_bandwidth", json_of_number(share), "setup_seconds", timing->setup_seconds,
                  "device_bytes", json_of_number(timing->device_bytes), "halo_cells",
                  json_of_number(timing->halo_cells), "halo_bytes", json_of_number(timing->halo_bytes)));
}

static ff_status time_methods(bench *self, ff_case *loaded, ff_timing first, bool rivals, ff_error *error)
{
    for (int rival = 0; rival <= (rivals ? FF_REDUCE_ATOMIC : 0); rival++) {
        ff_timing timing = first;
        ff_context *probe = NULL;
        if (rival > 0)
            loaded->problem.numerics.reduce = (ff_reduce_method)rival;
        bool built = rival != FF_REDUCE_THRUST || (ff_context_create(&probe, FF_CPU) == FF_OK &&
                                                   ff_context_set_method(probe, FF_THRUST) == FF_OK);
        ff_context_destroy(probe);
        if (!built)
            continue;
        FF_TRY(time_case(loaded, &self->options, &timing, error));
        double share = timing.evaluations_per_second * timing.bytes_per_evaluation / self->copy_bandwidth;
        if (self->prints)
            (self->task->json ? add_to_json : print_text)(self, &timing, share);
        self->printed++;
        fflush(self->task->report);
    }
    return FF_OK;
}

static ff_status time_deck(bench *self, const char *name, const char *text, bool rivals, ff_error *error)
{
    ff_case_request request = self->task->run.deck;
    FF_SCOPED_BY(case_destroy) ff_case loaded = {0};
    ff_timing timing = {0};
    request.path = name;
    request.text = text;
    request.backend = self->options.backend;
    snprintf(timing.name, sizeof timing.name, "%s", name);
    double start = ff_seconds();
    FF_TRY(case_load(&request, &loaded, error));
    timing.setup_seconds = ff_seconds() - start;
    return time_methods(self, &loaded, timing, rivals, error);
}

/* The box has square cells, and is 1 long. */
static ff_status time_built_in(bench *self, const ff_bench_case *row, bool rivals, ff_error *error)
{
    const int *cells = row->cells;
    ff_path box = cells[2] > 0
                      ? path_format("cells: [%d, %d, %d], from: [0, 0, 0], to: [1, %d / %d, %d / %d]",
                                    cells[0], cells[1], cells[2], cells[1], cells[0], cells[2], cells[0])
                      : path_format("cells: [%d, %d], from: [0, 0], to: [1, %d / %d]", cells[0], cells[1],
                                    cells[1], cells[0]);
    ff_path deck =
        path_format("mesh: {box: {%s, shape: %s, shuffle: %s, jitter: %g}}\ntime: {steps: 1}\n%s", box.text,
                    row->shape, row->shuffle ? "true" : "false", row->jitter, row->physics);
    return time_deck(self, row->name, deck.text, rivals, error);
}

static bool is_picked(const bench *self, const ff_bench_case *row, const char *name)
{
    return row->for_gpu == self->on_gpu && (!name || !strcmp(name, row->group) || !strcmp(name, row->name));
}

static ff_status check_name(const bench *self, const char *name, ff_error *error)
{
    const char *names[64] = {"reduce", "steady", "floods"};
    int count = 3;
    for (const ff_flood_case *row = flood_cases; row->name; row++)
        names[count++] = row->name;
    for (const ff_bench_case *row = bench_cases; row->name; row++) {
        if (is_picked(self, row, name))
            return FF_OK;
        if (row->for_gpu != self->on_gpu)
            continue;
        if (row == bench_cases || strcmp(row->group, row[-1].group) != 0)
            names[count++] = row->group;
        names[count++] = row->name;
    }
    ff_error_set(error, "there is no benchmark or deck '%.200s'", name);
    suggest_append(error, name, "there are", names, count, sizeof names[0]);
    return FF_BAD_INPUT;
}

static ff_status bench_solver(bench *self, const char *name, ff_error *error)
{
    bool is_deck = name && strpbrk(name, "./") && access(name, F_OK) == 0;
    ranks_broadcast(self->task->run.deck.ranks, 0, &is_deck, sizeof is_deck);
    if (!is_deck)
        FF_TRY(check_name(self, name, error));
    if (!self->task->run.deck.ranks)
        FF_TRY(bench_copy_bandwidth(self->on_gpu ? FF_CUDA : FF_CPU, &self->copy_bandwidth, error));
    if (is_deck)
        FF_TRY(time_deck(self, name, NULL, false, error));
    for (const ff_bench_case *row = bench_cases; !is_deck && row->name; row++)
        if (is_picked(self, row, name))
            FF_TRY(time_built_in(self, row, row->rivals && (!name || strcmp(name, row->name) != 0), error));
    return FF_OK;
}

/* On rank 0 alone. */
static ff_status bench_reductions(bench *self, ff_error *error)
{
    const ff_task *task = self->task;
    const char *backend;
    FF_TRY(solver_pick_backend(task->run.deck.backend, &backend, error));
    return bench_reduce(!strcmp(backend, "cuda") ? FF_CUDA : FF_CPU, task->run.threads,
                        task->json ? &self->reductions : NULL, task->report, error);
}

static ff_status measure(bench *self, const char *name, ff_error *error)
{
    const ff_task *task = self->task;
    if (name && !strcmp(name, "reduce"))
        return self->prints ? bench_reductions(self, error) : FF_OK;
    FF_TRY(FF_ON_ALL(task->run.deck.ranks,
                     solver_pick_backend(task->run.deck.backend, &self->options.backend, error), error));
    self->on_gpu = !strcmp(self->options.backend, "cuda");
    ranks_broadcast(task->run.deck.ranks, 0, &self->on_gpu,
                    sizeof self->on_gpu); /* all time the same cases */
    self->json = json_pack("{s[]}", "cases");
    json_t *rows = task->json ? json_object_get(self->json, "cases") : NULL;
    if (name && !strcmp(name, "steady"))
        return bench_steady(task, self->on_gpu, rows, error);
    if (name && bench_is_flood(name))
        return bench_floods(task, name, self->on_gpu, rows, error);
    FF_TRY(bench_solver(self, name, error));
    if (name || task->run.deck.ranks)
        return FF_OK;
    fputs(task->json ? "" : "\n", task->report);
    return bench_reductions(self, error);
}

ff_status command_bench(const ff_task *task, int *verdict, ff_error *error)
{
    (void)verdict;
    bench self = {.task = task,
                  .options = {.threads = task->run.threads},
                  .prints = ranks_self(task->run.deck.ranks) == 0,
                  .copy_bandwidth = NAN};
    ff_status status = measure(&self, task->run.deck.path, error);
    json_t *all = self.json && self.reductions
                      ? json_pack("{so so}", "solver", self.json, "reduce", self.reductions)
                  : self.json ? self.json
                              : self.reductions;
    if (status == FF_OK && task->json && self.prints)
        return json_print(all, task->report, error);
    json_decref(all);
    return status;
}
