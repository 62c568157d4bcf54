/* A table in time, between its reading and its placing on the deck's calendar. */
#pragma once

#include "app/case/value.h"
#include "app/data/table.h"

enum { FF_AFTER_HOLD, FF_AFTER_ZERO, FF_AFTER_UNSAID };

typedef struct ff_timetable {
    ff_table rows; /* as the solver has them */
    ff_series series;
    ff_node *node;    /* the entry `table` */
    const char *path; /* NULL for rows that stand in the deck */
    int after;
    ff_jumps *jumps; /* of a stack of rasters, whose rows are its frames' beginnings and greatest rates */
    struct ff_timetable *next;
} ff_timetable;

/* A list of pairs. `form` is how one looks, for messages. */
ff_status read_typed_rows(ff_deck *deck, const ff_node *list, const char *form, ff_series *rows,
                          ff_error *error);

ff_status read_table_request(const ff_section *section, ff_table_request *request, ff_error *error);
