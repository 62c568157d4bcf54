/* The command line, parsed and explained from two tables: the options here, the commands in commands.c. */
#pragma once

#include <faceflux.h>

#include "mesh/list.h"

enum { FF_MAX_OPERANDS = 2 };

/* Starts zeroed; release the lists' `items` with free(). The strings are the command line's. */
typedef struct {
    const char *operands[FF_MAX_OPERANDS]; /* NULL if not given */
    FF_LIST(const char *) settings, variations;
    const char *backend, *output, *model, *table, *target, *adjust;
    int operand_count, threads;
    int64_t steps;    /* -1 if not given */
    double tolerance; /* FACEFLUX_SAME_BITS if not given */
    double within;    /* 0 if not given */
    bool resume, overwrite, quiet, json, cold, help;
} ff_arguments;

typedef struct {
    const char *name;
    const char *operands; /* as the help shows them */
    int least_operands, most_operands;
    const char *options; /* those that it takes, each followed by a space */
    const char *help;
    bool is_collective; /* with several ranks; any other command is rank 0's alone */
    faceflux_status (*run)(const ff_arguments *given, const faceflux_options *options, faceflux_error *error);
} ff_command;

/* `words` start with the command's name. */
ff_status arguments_parse(const ff_command *command, int count, char *const *words, ff_arguments *arguments,
                          ff_error *error);
void arguments_print_help(const ff_command *command, FILE *stream);

/* A line of help on a command or an option. */
void arguments_print_entry(const char *name, const char *operands, const char *help, FILE *stream);
