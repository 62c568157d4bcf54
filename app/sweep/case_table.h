/* A table of cases: a row of headings that are a deck's keys, and then a row for each case. */
#pragma once

#include "app/sweep/values.h"

/* Starts zeroed; case_table_destroy is safe after any failure. The texts are an arena's. */
typedef struct {
    ff_values keys;
    ff_values values;  /* [row][key] */
    ff_values names;   /* [row], perhaps empty texts; or none without such a column */
    ff_values origins; /* [row] "cases.csv:4" */
} ff_case_table;

ff_status case_table_read(ff_arena *arena, const char *path, ff_case_table *table, ff_error *error);
void case_table_destroy(ff_case_table *table);
