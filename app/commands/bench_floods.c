/* `faceflux bench floods`: the time from command to result. Each run is a process of its own that writes its
 * files, so that starting the GPU, the disk and giving memory back all count. */
#include "app/commands/bench_floods.h"

#include <ftw.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/bench/flood_cases.h"
#include "reduce/seconds.h"

enum { SIDE_ON_GPU = 4096, SIDE_ON_CPU = 640, LOOP = 0, SET_UP, CHECKPOINT, WHOLE, PARTS };

static const char *const part_names[PARTS] = {"loop", "set_up", "checkpoint", "whole"};

static bool is_picked(const ff_flood_case *row, const char *name)
{
    return !strcmp(name, "floods") || !strcmp(name, row->name);
}

bool bench_is_flood(const char *name)
{
    const ff_flood_case *row = flood_cases;
    while (row->name && !is_picked(row, name))
        row++;
    return row->name != NULL;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(const ff_path *folder)
{
    if (*folder->text)
        nftw(folder->text, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static ff_status make_folder(ff_path *folder, ff_error *error)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : P_tmpdir;
    ff_path path = path_in(parent, "faceflux-XXXXXX");
    if (!mkdtemp(path.text))
        return file_failure("make a folder in", parent, error);
    *folder = path;
    return FF_OK;
}

typedef struct {
    const ff_flood_case *row;
    int side;
} flood;

static ff_status print_deck(const void *subject, FILE *stream, ff_error *error)
{
    (void)error;
    const flood *it = subject;
    fprintf(stream, "mesh: {box: {cells: [%d, %d], to: [2048, 2048]}}\noutput: {every: 0}\n%s", it->side,
            it->side, it->row->physics);
    return FF_OK;
}

/* The run tells of its own failure, and its exit status is an ff_status. */
static ff_status run_process(const ff_task *task, const char *deck, const char *results, ff_error *error)
{
    ff_path threads = path_format("%d", task->run.threads);
    const char *backend = task->run.deck.backend ? task->run.deck.backend : "auto";
    const char *fixed[] = {"faceflux", "run", deck, "--output", results, "--quiet", "--backend", backend};
    FF_SCOPED const char **words = NULL;
    FF_TRY(FF_NEW(words, FF_LENGTH(fixed) + 2 * (size_t)task->run.deck.setting_count + 3, error));
    const char **next = words;
    for (int i = 0; i < FF_LENGTH(fixed); i++)
        *next++ = fixed[i];
    for (size_t i = 0; i < (size_t)task->run.deck.setting_count; i++) {
        *next++ = "--set";
        *next++ = task->run.deck.settings[i];
    }
    if (task->run.threads > 0) {
        *next++ = "--threads";
        *next = threads.text;
    }
    pid_t child;
    int status;
    if (posix_spawn(&child, task->program, NULL, NULL, (char *const *)words, environ) != 0 ||
        waitpid(child, &status, 0) < 0)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "cannot start the benchmark's run");
    if (status == 0)
        return FF_OK;
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : FF_EXIT_SIGNAL;
    return FF_FAIL(error,
                   code >= FF_BAD_INPUT && code < FF_SYSTEM_FAILED ? (ff_status)code : FF_SYSTEM_FAILED,
                   "the benchmark's run did not finish");
}

static void print_row(FILE *table, const char *name, const json_t *summary, const double seconds[PARTS],
                      bool is_first)
{
    double cells = json_number_value(json_object_get(summary, "cells"));
    if (is_first)
        fprintf(table, "%s (%s), %.0f cells\n%-31s%36s%36s\n%-24s%7s%8s%8s%12s%8s%8s%8s%12s%8s\n",
                json_string_value(json_object_get(summary, "backend")),
                json_string_value(json_object_get(summary, "device")), cells, "", "seconds",
                "for a million cells", "case", "steps", "loop", "set-up", "checkpoint", "whole", "loop",
                "set-up", "checkpoint", "whole");
    fprintf(table, "%-24s%7.0f", name, json_number_value(json_object_get(summary, "steps")));
    for (int part = 0; part < PARTS; part++)
        fprintf(table, "%*.2f", part == CHECKPOINT ? 12 : 8, seconds[part]);
    for (int part = 0; part < PARTS; part++)
        fprintf(table, "%*.3f", part == CHECKPOINT ? 12 : 8, seconds[part] * 1e6 / cells);
    fputc('\n', table);
    fflush(table);
}

static json_t *row_as_json(const char *name, const json_t *summary, const double seconds[PARTS])
{
    json_t *row = json_pack("{ss}", "name", name), *plain = json_object(), *scaled = json_object();
    const char *const copied[] = {"backend", "device", "cells", "steps", "stages", "time"};
    for (int i = 0; i < FF_LENGTH(copied); i++)
        json_object_set(row, copied[i], json_object_get(summary, copied[i]));
    double millions = json_number_value(json_object_get(summary, "cells")) / 1e6;
    for (int part = 0; part < PARTS; part++) {
        json_object_set_new(plain, part_names[part], json_real(seconds[part]));
        json_object_set_new(scaled, part_names[part], json_real(seconds[part] / millions));
    }
    json_object_set_new(row, "seconds", plain);
    json_object_set_new(row, "seconds_per_million_cells", scaled);
    return row;
}

static ff_status time_flood(const ff_task *task, flood subject, bool is_first, json_t *rows, ff_error *error)
{
    FF_SCOPED_BY(remove_folder) ff_path folder = {""};
    FF_TRY(make_folder(&folder, error));
    ff_path deck = path_in(folder.text, "flood.yaml"), results = path_in(folder.text, "results");
    FF_TRY(file_print(deck.text, print_deck, &subject, error));
    double start = ff_seconds(), seconds[PARTS];
    FF_TRY(run_process(task, deck.text, results.text, error));
    seconds[WHOLE] = ff_seconds() - start;
    json_auto_t *summary = json_load_file(path_in(results.text, FF_SUMMARY_FILE).text, 0, NULL);
    if (json_unpack(summary, "{s{sF sF sF}}", "seconds_spent", "computing", &seconds[LOOP], "set_up",
                    &seconds[SET_UP], "checkpoints", &seconds[CHECKPOINT]) != 0)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "the benchmark's run left no summary");
    if (rows)
        json_array_append_new(rows, row_as_json(subject.row->name, summary, seconds));
    else
        print_row(task->report, subject.row->name, summary, seconds, is_first);
    return FF_OK;
}

ff_status bench_floods(const ff_task *task, const char *name, bool on_gpu, json_t *rows, ff_error *error)
{
    if (task->run.deck.ranks)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "the flood benchmarks start their own processes; run them without a launcher");
    if (!task->program)
        return FF_FAIL(error, FF_BAD_INPUT, "the flood benchmarks need the path of the program faceflux");
    ff_console console = console_create(task->run.caller, NULL);
    int timed = 0;
    for (const ff_flood_case *row = flood_cases; row->name; row++) {
        int signal = console_signal(&console); /* between runs, so that no gigabytes stay behind */
        if (signal)
            return FF_FAIL(error, FF_SYSTEM_FAILED, "stopped by signal %d", signal);
        if (is_picked(row, name))
            FF_TRY(time_flood(task, (flood){row, on_gpu ? SIDE_ON_GPU : SIDE_ON_CPU}, timed++ == 0, rows,
                              error));
    }
    return FF_OK;
}
