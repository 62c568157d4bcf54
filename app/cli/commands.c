#include "app/cli/commands.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli/arguments.h"
#include "app/cli/signals.h"
#include "app/cli/terminal.h"
#include "mesh/text/suggest.h"

static faceflux_format format_of(const ff_arguments *given)
{
    return given->json ? FACEFLUX_JSON : FACEFLUX_TEXT;
}

static faceflux_status run(const ff_arguments *given, const faceflux_options *options, faceflux_error *error)
{
    return faceflux_run(given->operands[0], options, NULL, error);
}

static faceflux_status sweep(const ff_arguments *given, const faceflux_options *options,
                             faceflux_error *error)
{
    const faceflux_study study = {.variations = given->variations.items,
                                  .variation_count = (int)given->variations.count,
                                  .table = given->table,
                                  .target = given->target,
                                  .adjust = given->adjust,
                                  .tolerance = given->within,
                                  .cold = given->cold};
    return faceflux_sweep(given->operands[0], &study, options, NULL, error);
}

static faceflux_status check(const ff_arguments *given, const faceflux_options *options,
                             faceflux_error *error)
{
    return faceflux_check(given->operands[0], options, format_of(given), stdout, error);
}

static faceflux_status verify(const ff_arguments *given, const faceflux_options *options,
                              faceflux_error *error)
{
    return faceflux_verify(given->operands[0], options, given->steps, given->tolerance, stdout, error);
}

static faceflux_status compare(const ff_arguments *given, const faceflux_options *options,
                               faceflux_error *error)
{
    (void)options;
    return faceflux_compare(given->operands[0], given->operands[1], given->tolerance, stdout, error);
}

static faceflux_status init(const ff_arguments *given, const faceflux_options *options, faceflux_error *error)
{
    return faceflux_init(given->operands[0], given->model, options, stdout, error);
}

static faceflux_status bench(const ff_arguments *given, const faceflux_options *options,
                             faceflux_error *error)
{
    return faceflux_bench(given->operands[0], "/proc/self/exe", options, format_of(given), stdout, error);
}

static const ff_command commands[] = {
    {"run", "DECK", 1, 1, "--backend --threads --output --set --resume --overwrite --quiet ",
     "run a deck and write its results", true, run},
    {"sweep", "DECK", 1, 1,
     "--vary --table --target --adjust --within --cold --backend --threads --output --set --resume "
     "--overwrite --quiet ",
     "run a deck for many values, with a folder for each, one table and a plot", true, sweep},
    {"check", "DECK|MESH", 1, 1, "--set --json ", "validate and describe a deck or a mesh; run nothing",
     false, check},
    {"verify", "DECK", 1, 1, "--backend --threads --output --set --steps --tolerance --overwrite --quiet ",
     "run a deck beside the reference back end, and compare the two", false, verify},
    {"compare", "DIR DIR", 2, 2, "--tolerance ", "compare the results of two runs", false, compare},
    {"init", "MESH", 1, 1, "--model ", "print a commented deck that runs on this mesh", false, init},
    {"bench", "[NAME|DECK]", 0, 1, "--backend --threads --set --json ",
     "measure this machine: solver, shuffled, shapes, models, steady, floods, reduce, one case or a deck",
     true, bench},
};

static void print_help(FILE *stream)
{
    fputs("faceflux: a finite-volume solver with the same bits on GPU and CPU\n\n"
          "usage: faceflux COMMAND [options]\n\n",
          stream);
    for (const ff_command *command = commands; command < commands + FF_LENGTH(commands); command++)
        arguments_print_entry(command->name, command->operands, command->help, stream);
    fputs(
        "\n'faceflux COMMAND --help' lists a command's options; 'faceflux --version' what is built in.\n\n"
        "exit status: 0 done or agreed, 1 differed or unconverged, 2 bad input, 3 the solution broke down,\n"
        "4 the system failed, 128 + n stopped by signal n with a checkpoint\n",
        stream);
}

static ff_status find_command(const char *name, const ff_command **found, ff_error *error)
{
    for (*found = commands; *found < commands + FF_LENGTH(commands); ++*found)
        if (strcmp((*found)->name, name) == 0)
            return FF_OK;
    if (strstr(name, ".yaml") || strstr(name, ".yml"))
        return FF_FAIL(error, FF_BAD_INPUT, "a command comes first; did you mean 'faceflux run %.200s'?",
                       name);
    ff_error_set(error, "there is no command '%.200s'", name);
    suggest_append(error, name, "there are", &commands[0].name, FF_LENGTH(commands), sizeof commands[0]);
    return FF_BAD_INPUT;
}

static ff_status help(int count, char *const *words, ff_error *error)
{
    const ff_command *command;
    if (count == 0) {
        print_help(stdout);
        return FF_OK;
    }
    FF_TRY(find_command(words[0], &command, error));
    arguments_print_help(command, stdout);
    return FF_OK;
}

static faceflux_status pass_on(ff_status status, const ff_error *own, faceflux_error *error)
{
    snprintf(error->message, sizeof error->message, "%s", status == FF_OK ? "" : own->message);
    return (faceflux_status)status;
}

static faceflux_status call_library(const ff_command *command, const ff_arguments *given, ff_place_in_job job,
                                    faceflux_error *error)
{
    ff_terminal terminal = {.quiet = given->quiet};
    const faceflux_options options = {.settings = given->settings.items,
                                      .setting_count = (int)given->settings.count,
                                      .backend = given->backend,
                                      .threads = given->threads,
                                      .output = given->output,
                                      .old_results = given->resume      ? FACEFLUX_RESUME
                                                     : given->overwrite ? FACEFLUX_OVERWRITE
                                                                        : FACEFLUX_KEEP,
                                      .communicator = command->is_collective ? job.communicator : NULL,
                                      .listener = terminal_print,
                                      .signal = signals_first,
                                      .context = &terminal};
    faceflux_status status = command->run(given, &options, error);
    terminal_end_progress(&terminal);
    return status;
}

static faceflux_status run_command(ff_place_in_job job, int count, char *const *words, faceflux_error *error)
{
    const ff_command *command;
    ff_arguments given = {0};
    ff_error own;
    ff_status parsed = find_command(words[0], &command, &own);
    if (parsed != FF_OK) /* rank 0 tells of it */
        return job.rank == 0 ? pass_on(parsed, &own, error) : FACEFLUX_OK;
    faceflux_status status = pass_on(arguments_parse(command, count, words, &given, &own), &own, error);
    if (status == FACEFLUX_OK && given.help && job.rank == 0)
        arguments_print_help(command, stdout);
    else if (status == FACEFLUX_OK && !given.help && (job.rank == 0 || command->is_collective))
        status = call_library(command, &given, job, error);
    free((void *)given.settings.items);
    free((void *)given.variations.items);
    return status;
}

static void print_version(void)
{
    const faceflux_build *build = faceflux_this_build();
    printf("faceflux %s\nback ends: %s\nMPI: %s\nresults format: %d\n", build->version, build->backends,
           build->has_mpi ? "yes" : "no", build->results_format);
}

faceflux_status commands_run(ff_place_in_job job, int count, char *const *words, faceflux_error *error)
{
    ff_error own;
    faceflux_status status = FACEFLUX_OK;
    if (count == 0) {
        print_help(stderr);
        return FACEFLUX_BAD_INPUT;
    }
    if (strcmp(words[0], "help") == 0 || strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0)
        status = pass_on(help(count - 1, words + 1, &own), &own, error);
    else if (strcmp(words[0], "--version") == 0)
        print_version();
    else
        status = run_command(job, count, words, error);
    bool has_failed = status >= FACEFLUX_BAD_INPUT && status <= FACEFLUX_SYSTEM_FAILED;
    if (has_failed || (fflush(stdout) == 0 && !ferror(stdout)))
        return status;
    snprintf(error->message, sizeof error->message, "cannot write the standard output: %s", strerror(errno));
    return FACEFLUX_SYSTEM_FAILED;
}
