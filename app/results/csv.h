/* Tables of numbers as CSV: the history and the monitors' tables. Every number reads back exactly. */
#pragma once

#include "app/results/files.h"
#include "solver/solver.h"

/* A table whose names and values are the caller's, in one block that starts at the table. */
ff_status csv_copy_table(const ff_monitor_table *table, ff_monitor_table **copy, ff_error *error);

/* For file_publish. */
ff_status csv_draft_table(const char *path, const ff_monitor_table *table, ff_error *error);

/* One field, which a spreadsheet takes for text. */
void csv_print_text(FILE *stream, const char *text);
void csv_print_names(FILE *stream, const char *const *names, int count);
void csv_print_row(FILE *stream, const double *values, int count);

/* Reads back what was printed here, also with CRLF. Starts zeroed; csv_close is safe after any failure. */
typedef struct {
    ff_path path;
    FILE *stream;
    FF_LIST(char *) names;
    double *row;
    int64_t row_count; /* read so far */
    char *line;
    size_t line_room;
} ff_csv_reader;

ff_status csv_open(ff_csv_reader *table, const char *path, ff_error *error);

/* `found` is false at the end, which a line that is still being written counts as. */
ff_status csv_next(ff_csv_reader *table, bool *found, ff_error *error);

/* The column with that name, or -1. */
int csv_column(const ff_csv_reader *table, const char *name);
void csv_close(ff_csv_reader *table);
