/* The values of one key, as they are written after its `=`: a list, in which any item may be a range. */
#pragma once

#include "app/deck/arena.h"
#include "mesh/list.h"

enum { FF_MAX_CASES = 10000 };

/* Each is YAML, as for --set. Starts zeroed; release `items` with free(). */
typedef FF_LIST(const char *) ff_values;

/* Splits KEY=LIST. The texts are the arena's. Messages begin with `option` and what was written. */
ff_status values_parse(ff_arena *arena, const char *option, const char *written, const char **key,
                       ff_values *values, ff_error *error);
