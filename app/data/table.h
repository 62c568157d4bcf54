/* A value in time, from a table as people and spreadsheets save it. */
#ifndef FF_APP_DATA_TABLE_H
#define FF_APP_DATA_TABLE_H

#include "mesh/text/text.h"

/* The column of values: by name if there is one, else by number, counted from 1.
 * With neither, the table must have only one column after the time. */
typedef struct {
    const char *name;
    int number;
} ff_column;

/* Starts zeroed; table_destroy is safe after any failure. */
typedef struct {
    int32_t count;  /* at least 1 */
    double *times;  /* seconds, strictly rising. Dates and clock times count from the first row */
    double *values; /* finite */
    long *lines;    /* each row's line in the file, for messages */
    bool is_dated;  /* the times were dates or clock times */
    double start;   /* if so, the first row's, in seconds from 1970 or from midnight */
} ff_series;

/* Messages begin with the file and line. table_parse decodes `bytes` in place. */
ff_status table_read(const char *path, ff_column column, ff_series *table, ff_error *error);
ff_status table_parse(const char *name, ff_text *bytes, ff_column column, ff_series *table, ff_error *error);
void table_destroy(ff_series *table);

#endif
