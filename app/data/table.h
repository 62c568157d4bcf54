/* Two columns of numbers from a sheet: values in time, a rating curve, or a value for each class. */
#pragma once

#include "app/data/timestamp.h"
#include "app/data/units.h"

typedef enum { FF_DAY_FIRST, FF_MONTH_FIRST, FF_EITHER_FIRST } ff_date_order;

/* The files that have been read, with their times, for their other columns. Starts zeroed. */
typedef FF_LIST(struct ff_table_file *) ff_table_files;
void table_files_destroy(ff_table_files *files);

/* What the deck says; NULL or 0 where it leaves that to the file. */
typedef struct {
    const char *column, *unit, *time, *time_unit;
    const char *wanted_unit; /* NULL if any will do */
    char decimal_mark;
    ff_date_order dates;
    bool says_if_cumulative, is_cumulative;
    ff_table_files *files; /* or NULL. It borrows the path and these texts */
} ff_table_request;

/* Starts zeroed; table_destroy is safe after any failure. */
typedef struct {
    int32_t count;
    double *times;  /* seconds, strictly rising; from `start`, if there is one. Or levels, or classes */
    double *values; /* finite, and as the file has them */
    int32_t *lines;
    ff_conversion conversion;
    bool is_cumulative;
    ff_timestamp first; /* with no date and no clock if the times are those of the run */
    double start;       /* seconds from 1970, or from midnight */
    double start_doubt; /* how much later that would be with day and month swapped, where that is possible */
    char columns[2][160]; /* of the times and the values, in words */
} ff_series;

/* Messages begin with the file and line. A rating comes in m and m3/s, in the file's order. */
ff_status table_read(const char *path, const ff_table_request *request, ff_series *table, ff_error *error);
ff_status rating_read(const char *path, ff_series *rating, ff_error *error);
ff_status classes_read(const char *path, const char *column, const char *quantity, ff_series *classes,
                       ff_error *error);
void table_destroy(ff_series *table);

/* The times of a table that names a raster in each row, and those names, each to free(). There are none if it
 * is no such table. */
typedef FF_LIST(char *) ff_file_names;
ff_status file_table_read(const char *path, const ff_table_request *request, ff_series *table,
                          ff_file_names *names, ff_error *error);

/* The seconds in the unit that the text names, or 0. */
double table_seconds_in(const char *text);

/* For table_read. Leaves the sheet's rows in the order of time, and marks the columns that it has used. */
ff_status table_read_times(ff_sheet *sheet, const ff_table_request *request, bool *is_time, ff_series *table,
                           ff_error *error);
