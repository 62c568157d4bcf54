#include "app/cli/arguments.h"

#include <getopt.h>
#include <stddef.h>
#include <string.h>

#include "mesh/text/suggest.h"
#include "mesh/text/text.h"

enum { MAX_THREADS = 1024 };
enum { OPERAND = 1, FIRST_CODE }; /* of getopt_long */

typedef struct {
    const char *name;
    enum { FLAG, TEXT, THREADS, STEPS, TOLERANCE, WITHIN, SETTING, VARIATION, ONCE } kind;
    size_t place; /* of a flag or a text in ff_arguments */
    const char *value, *help;
} option;

static const option options[] = {
    {"--vary", VARIATION, 0, "KEY=LIST",
     "the values of a key, as 0,2,4 or FIRST:LAST:STEP; several give all combinations"},
    {"--table", ONCE, offsetof(ff_arguments, table), "FILE",
     "a case in each row, under headings that are the deck's keys"},
    {"--target", ONCE, offsetof(ff_arguments, target), "COLUMN=LIST",
     "find where the history ends with these values, as in wing.cl=0.7"},
    {"--adjust", ONCE, offsetof(ff_arguments, adjust), "KEY",
     "what is to meet the target; by default " FACEFLUX_ANGLE_KEY},
    {"--within", WITHIN, 0, "T", "how closely; by default 1e-4 for cl and cm, and else 1e-4 of the target"},
    {"--cold", FLAG, offsetof(ff_arguments, cold), "",
     "start every case from the deck, and none from a neighbour"},
    {"--backend", TEXT, offsetof(ff_arguments, backend), "NAME",
     "auto (the GPU if there is one), cuda, cpu or reference"},
    {"--threads", THREADS, 0, "N", "of the set-up and the cpu back end; by default as many as help"},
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
    char listed[32];
    snprintf(listed, sizeof listed, "%s ", candidate->name);
    return strcmp(candidate->name, "--help") == 0 || strstr(command->options, listed);
}

static ff_status refuse(const option *given, const char *value, const char *wanted, ff_error *error)
{
    return FF_FAIL(error, FF_BAD_INPUT, "%s needs %s, not '%.200s'", given->name, wanted, value);
}

static ff_status set_option(const option *given, const char *value, ff_arguments *arguments, ff_error *error)
{
    void *place = (char *)arguments + given->place;
    int64_t threads;
    if (given->kind != FLAG && (!value || !*value || strncmp(value, "--", 2) == 0))
        return FF_FAIL(error, FF_BAD_INPUT, "%s needs a value: %s %s", given->name, given->name,
                       given->value);
    switch (given->kind) {
    case FLAG:
        *(bool *)place = true;
        return FF_OK;
    case ONCE:
    case TEXT:
        if (given->kind == ONCE && *(const char **)place)
            return FF_FAIL(error, FF_BAD_INPUT, "%s is given twice; a sweep takes one", given->name);
        *(const char **)place = value;
        return FF_OK;
    case THREADS:
        if (!text_to_integer(value, &threads) || threads < 1 || threads > MAX_THREADS)
            return FF_FAIL(error, FF_BAD_INPUT, "%s needs a whole number from 1 to %d, not '%.200s'",
                           given->name, MAX_THREADS, value);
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
    case WITHIN:
        return text_to_number(value, &arguments->within) && arguments->within > 0
                   ? FF_OK
                   : refuse(given, value, "a number above 0", error);
    case VARIATION:
        return FF_APPEND(arguments->variations, value, error);
    default:
        return FF_APPEND(arguments->settings, value, error);
    }
}

/* getopt_long has found no such option, or one with a value that it does not take. */
static ff_status refuse_option(const ff_command *command, const char *word, const char *const *names,
                               int count, ff_error *error)
{
    char name[256] = {'-', (char)optopt};
    if (optopt <= ' ')
        snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    if (optopt > 0 && optopt < ' ')
        return FF_FAIL(error, FF_BAD_INPUT, "%s takes no value", name);
    ff_error_set(error, "'%s' has no option '%.200s'", command->name, name);
    suggest_append(error, name, "it has", names, count, sizeof names[0]);
    return FF_BAD_INPUT;
}

static ff_status take_operand(const ff_command *command, const char *word, ff_arguments *arguments,
                              ff_error *error)
{
    if (arguments->operand_count < command->most_operands) {
        arguments->operands[arguments->operand_count++] = word;
        return FF_OK;
    }
    if (strstr(command->options, "--vary "))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "'%.200s' is one word too many; each key needs a --vary or --set of its own, and a "
                       "list has commas but no spaces",
                       word);
    if (strchr(word, '=') && strstr(command->options, "--set "))
        return FF_FAIL(error, FF_BAD_INPUT, "'%.200s' needs a --set of its own before it", word);
    return FF_FAIL(error, FF_BAD_INPUT, "'%.200s' is one word too many; usage: faceflux %s %s [options]",
                   word, command->name, command->operands);
}

ff_status arguments_parse(const ff_command *command, int count, char *const *words, ff_arguments *arguments,
                          ff_error *error)
{
    *arguments = (ff_arguments){.steps = -1, .tolerance = FACEFLUX_SAME_BITS};
    struct option known[FF_LENGTH(options) + 1] = {0};
    const char *names[FF_LENGTH(options)];
    int taken = 0;
    for (int i = 0; i < FF_LENGTH(options); i++)
        if (takes(command, &options[i])) {
            known[taken] =
                (struct option){options[i].name + 2, options[i].kind != FLAG, NULL, FIRST_CODE + i};
            names[taken++] = options[i].name;
        }
    for (int code; (code = getopt_long(count, words, "-:h", known, NULL)) != -1;) {
        if (code == '?')
            return refuse_option(command, words[optind - 1], names, taken, error);
        arguments->help |= code == 'h';
        if (code == OPERAND)
            FF_TRY(take_operand(command, optarg, arguments, error));
        else if (code != 'h')
            FF_TRY(
                set_option(&options[(code == ':' ? optopt : code) - FIRST_CODE], optarg, arguments, error));
    }
    for (; optind < count; optind++)
        FF_TRY(take_operand(command, words[optind], arguments, error));
    if (arguments->operand_count < command->least_operands && !arguments->help)
        return FF_FAIL(error, FF_BAD_INPUT, "'%s' lacks a path; usage: faceflux %s %s [options]",
                       command->name, command->name, command->operands);
    if (arguments->resume && arguments->overwrite)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "--resume keeps the results that --overwrite removes; give only one");
    return FF_OK;
}

void arguments_print_entry(const char *name, const char *operands, const char *help, FILE *stream)
{
    fprintf(stream, "  %s %-*s %s\n", name, 19 - (int)strlen(name), operands, help);
}

void arguments_print_help(const ff_command *command, FILE *stream)
{
    fprintf(stream, "usage: faceflux %s %s [options]\n  %s\n\noptions:\n", command->name, command->operands,
            command->help);
    for (const option *each = options; each < options + FF_LENGTH(options); each++)
        if (takes(command, each))
            arguments_print_entry(each->name, each->value, each->help, stream);
}
