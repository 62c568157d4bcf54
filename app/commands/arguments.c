#include "app/commands/arguments.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

#include "app/results/difference.h"
#include "mesh/text/suggest.h"
#include "mesh/text/text.h"

enum { MOST_THREADS = 1024 };

typedef struct {
    const char *name;
    enum { FLAG, TEXT, BACKEND, THREADS, STEPS, TOLERANCE, SETTING } kind;
    size_t place; /* of a flag or a text in ff_arguments */
    const char *value, *help;
} option;

static const option options[] = {
    {"--backend", BACKEND, 0, "NAME", "auto (the GPU if there is one), cuda, cpu or reference"},
    {"--threads", THREADS, 0, "N", "of the cpu back end; by default as many as help"},
    {"--output", TEXT, offsetof(ff_arguments, output), "DIR", "the folder for the results"},
    {"--set", SETTING, 0, "KEY=VALUE", "change the deck, as in time.end=0.5; may be repeated"},
    {"--steps", STEPS, 0, "N", "stop after N steps at most"},
    {"--tolerance", TOLERANCE, 0, "T", "agree within T of each field's largest magnitude, not in every bit"},
    {"--model", TEXT, offsetof(ff_arguments, model), "NAME", "the model that the deck is for"},
    {"--resume", FLAG, offsetof(ff_arguments, resume), "",
     "go on from the checkpoint, or start if there is none"},
    {"--overwrite", FLAG, offsetof(ff_arguments, overwrite), "", "remove the results in the folder first"},
    {"--quiet", FLAG, offsetof(ff_arguments, quiet), "", "print only warnings and errors"},
    {"--json", FLAG, offsetof(ff_arguments, json), "", "print JSON"},
    {"--help", FLAG, offsetof(ff_arguments, help), "", "print this help"},
};

static bool takes(const ff_command *command, const option *candidate)
{
    return strcmp(candidate->name, "--help") == 0 ||
           strstr(command->options, path_format("%s ", candidate->name).text);
}

static ff_status find_option(const ff_command *command, const char *name, const option **found,
                             ff_error *error)
{
    const char *names[FF_LENGTH(options)];
    int count = 0;
    for (*found = options; *found < options + FF_LENGTH(options); ++*found) {
        if (!takes(command, *found))
            continue;
        if (strcmp((*found)->name, strcmp(name, "-h") == 0 ? "--help" : name) == 0)
            return FF_OK;
        names[count++] = (*found)->name;
    }
    ff_error_set(error, "'%s' has no option '%.200s'", command->name, name);
    suggest_append(error, name, "it has", names, count, sizeof names[0]);
    return FF_BAD_INPUT;
}

static ff_status set_backend(const char *value, ff_arguments *arguments, ff_error *error)
{
    static const char *const names[] = {"auto", "cuda", "cpu", "reference"};
    arguments->backend = value;
    for (int i = 0; i < FF_LENGTH(names); i++)
        if (strcmp(value, names[i]) == 0)
            return FF_OK;
    ff_error_set(error, "--backend: there is no back end '%.200s'", value);
    suggest_append(error, strcmp(value, "gpu") == 0 ? "cuda" : value, "there are", names, FF_LENGTH(names),
                   sizeof names[0]);
    return FF_BAD_INPUT;
}

static ff_status refuse(const option *given, const char *value, const char *wanted, ff_error *error)
{
    return FF_FAIL(error, FF_BAD_INPUT, "%s needs %s, not '%.200s'", given->name, wanted, value);
}

static ff_status set_option(const option *given, const char *value, ff_arguments *arguments, ff_error *error)
{
    void *place = (char *)arguments + given->place;
    int64_t threads;
    switch (given->kind) {
    case FLAG:
        *(bool *)place = true;
        return FF_OK;
    case TEXT:
        *(const char **)place = value;
        return FF_OK;
    case BACKEND:
        return set_backend(value, arguments, error);
    case THREADS:
        if (!text_to_integer(value, &threads) || threads < 1 || threads > MOST_THREADS)
            return refuse(given, value, path_format("a whole number from 1 to %d", MOST_THREADS).text, error);
        arguments->threads = (int)threads;
        return FF_OK;
    case STEPS:
        return text_to_integer(value, &arguments->steps) && arguments->steps >= 0
                   ? FF_OK
                   : refuse(given, value, "a whole number, 0 or more", error);
    case TOLERANCE:
        return text_to_number(value, &arguments->tolerance) && arguments->tolerance >= 0
                   ? FF_OK
                   : refuse(given, value, "a number, 0 or more", error);
    default:
        return FF_APPEND(arguments->settings, value, error);
    }
}

/* Takes `--name`, `--name=value` or `--name value`, and moves `at` to the last word taken. */
static ff_status take_option(const ff_command *command, int count, char *const *words, int *at,
                             ff_arguments *arguments, ff_error *error)
{
    const char *word = words[*at], *equals = strchr(word, '='), *value = equals ? equals + 1 : "";
    const option *given;
    FF_TRY(find_option(command, path_format("%.*s", (int)strcspn(word, "="), word).text, &given, error));
    if (given->kind == FLAG && equals)
        return FF_FAIL(error, FF_BAD_INPUT, "%s takes no value", given->name);
    if (given->kind != FLAG && !equals && *at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0)
        value = words[++*at];
    if (given->kind != FLAG && value[0] == '\0')
        return FF_FAIL(error, FF_BAD_INPUT, "%s needs a value: %s %s", given->name, given->name,
                       given->value);
    return set_option(given, value, arguments, error);
}

static ff_status refuse_word(const ff_command *command, const char *word, ff_error *error)
{
    if (strchr(word, '=') && strstr(command->options, "--set "))
        return FF_FAIL(error, FF_BAD_INPUT, "'%.200s' needs a --set of its own before it", word);
    return FF_FAIL(error, FF_BAD_INPUT, "'%.200s' is one word too many; usage: faceflux %s %s [options]",
                   word, command->name, command->operands);
}

ff_status arguments_parse(const ff_command *command, int count, char *const *words, ff_arguments *arguments,
                          ff_error *error)
{
    *arguments = (ff_arguments){.backend = "auto", .steps = -1, .tolerance = FF_SAME_BITS};
    int operands = 0;
    bool only_operands = false;
    for (int at = 0; at < count; at++) {
        if (!only_operands && strcmp(words[at], "--") == 0)
            only_operands = true;
        else if (!only_operands && words[at][0] == '-')
            FF_TRY(take_option(command, count, words, &at, arguments, error));
        else if (operands < command->most_operands)
            arguments->operands[operands++] = words[at];
        else
            return refuse_word(command, words[at], error);
    }
    if (operands < command->least_operands && !arguments->help)
        return FF_FAIL(error, FF_BAD_INPUT, "'%s' lacks a path; usage: faceflux %s %s [options]",
                       command->name, command->name, command->operands);
    if (arguments->resume && arguments->overwrite)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "--resume keeps the results that --overwrite removes; give only one");
    return FF_OK;
}

void arguments_print_help(const ff_command *command, FILE *stream)
{
    fprintf(stream, "usage: faceflux %s %s [options]\n  %s\n\noptions:\n", command->name, command->operands,
            command->help);
    for (const option *each = options; each < options + FF_LENGTH(options); each++)
        if (takes(command, each))
            fprintf(stream, "  %-17s %s\n", path_format("%s %s", each->name, each->value).text, each->help);
}

ff_run_request arguments_request(const ff_arguments *arguments)
{
    return (ff_run_request){.deck = {.path = arguments->operands[0],
                                     .setting_count = (int)arguments->settings.count,
                                     .settings = arguments->settings.items,
                                     .output = arguments->output,
                                     .backend = arguments->backend,
                                     .ranks = arguments->ranks,
                                     .resuming = arguments->resume},
                            .threads = arguments->threads,
                            .old_results = arguments->resume      ? FF_RESUME
                                           : arguments->overwrite ? FF_OVERWRITE
                                                                  : FF_KEEP_OLD_RESULTS,
                            .quiet = arguments->quiet,
                            .most_steps = arguments->steps >= 0 ? arguments->steps : INT64_MAX};
}
