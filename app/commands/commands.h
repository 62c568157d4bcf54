/* The commands but `run`, which is app/run/run.h. With FF_OK, `verdict` is the exit status; it starts as 0.
 */
#pragma once

#include "app/run/run.h"

typedef struct {
    ff_run_request run; /* its deck's path is the command's first operand, which `bench` may lack */
    FILE *report;
    bool json;
    double tolerance;    /* of `verify` and `compare` */
    const char *other;   /* folder, for `compare` */
    const char *model;   /* for `init`, or NULL */
    const char *program; /* that `bench` starts */
} ff_task;

typedef ff_status ff_command(const ff_task *task, int *verdict, ff_error *error);

ff_command command_check, command_init, command_verify, command_compare, command_bench;
