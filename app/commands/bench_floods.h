#pragma once

#include <jansson.h>

#include "app/commands/commands.h"

/* Whether the name is `floods`, or that of one of its cases. */
bool bench_is_flood(const char *name);

/* Appends to `rows`, or with NULL prints a table. */
ff_status bench_floods(const ff_task *task, const char *name, bool on_gpu, json_t *rows, ff_error *error);
