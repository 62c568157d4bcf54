#pragma once

#include <jansson.h>

#include "app/commands/commands.h"

/* Collective. Appends to `rows`, or with NULL prints a table. */
ff_status bench_steady(const ff_task *task, bool on_gpu, json_t *rows, ff_error *error);
