#include "app/commands/commands.h"

#include <stdlib.h>
#include <string.h>

#include "mesh/text/suggest.h"

static ff_status run(const ff_arguments *arguments, int *verdict, ff_error *error)
{
    ff_run_request request = arguments_request(arguments);
    return run_deck(&request, verdict, error);
}

static const ff_command commands[] = {
    {"run", "DECK", 1, 1, "--backend --threads --output --set --resume --overwrite --quiet ",
     "run a deck and write its results", true, run},
    {"check", "DECK|MESH", 1, 1, "--set --json ", "validate and describe a deck or a mesh; run nothing",
     false, command_check},
    {"verify", "DECK", 1, 1, "--backend --threads --output --set --steps --tolerance --overwrite --quiet ",
     "run a deck beside the reference back end, and compare the two", false, command_verify},
    {"compare", "DIR DIR", 2, 2, "--tolerance ", "compare the results of two runs", false, command_compare},
    {"init", "MESH", 1, 1, "--model ", "print a commented deck that runs on this mesh", false, command_init},
    {"bench", "[NAME|DECK]", 0, 1, "--backend --threads --set --json ",
     "measure this machine: solver, shuffled, shapes, models, steady, floods, reduce, one case or a deck",
     true, command_bench},
};

static void print_help(FILE *stream)
{
    fputs("faceflux: a finite-volume solver with the same bits on GPU and CPU\n\n"
          "usage: faceflux COMMAND [options]\n\n",
          stream);
    for (const ff_command *command = commands; command < commands + FF_LENGTH(commands); command++)
        fprintf(stream, "  %-17s %s\n", path_format("%s %s", command->name, command->operands).text,
                command->help);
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

static ff_status run_command(const ff_ranks *ranks, int count, char *const *words, int *verdict,
                             ff_error *error)
{
    const ff_command *command;
    FF_TRY(find_command(words[0], &command, error));
    ff_arguments arguments;
    ff_status status = arguments_parse(command, count, words, &arguments, error);
    arguments.ranks = command->is_collective ? ranks : NULL;
    bool first = ranks_self(ranks) == 0;
    if (status == FF_OK && arguments.help && first)
        arguments_print_help(command, stdout);
    else if (status == FF_OK && !arguments.help && (first || command->is_collective))
        status = command->run(&arguments, verdict, error);
    free((void *)arguments.settings.items);
    return status;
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

ff_status commands_run(const ff_ranks *ranks, int count, char *const *words, int *verdict, ff_error *error)
{
    *verdict = 0;
    if (ranks_self(ranks) != 0) /* has nothing to print, and rank 0 tells of bad usage */
        return count > 0 && find_command(words[0], &(const ff_command *){0}, error) == FF_OK
                   ? run_command(ranks, count, words, verdict, error)
                   : FF_OK;
    if (count == 0) {
        print_help(stderr);
        *verdict = FF_BAD_INPUT;
    } else if (strcmp(words[0], "help") == 0 || strcmp(words[0], "--help") == 0 ||
               strcmp(words[0], "-h") == 0) {
        FF_TRY(help(count - 1, words + 1, error));
    } else if (strcmp(words[0], "--version") == 0) {
        printf("faceflux " FF_VERSION "\nback ends: " FF_BACKENDS "\nMPI: " FF_MPI "\nresults format: %d\n",
               FF_FORMAT_VERSION);
    } else {
        FF_TRY(run_command(ranks, count, words, verdict, error));
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? FF_OK
                                                  : file_failure("write", "the standard output", error);
}
