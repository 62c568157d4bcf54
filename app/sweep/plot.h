/* sweep.svg: the monitors against the key with the most values, with a curve for each value of the others. */
#pragma once

#include "app/sweep/study.h"

enum { FF_MAX_PANELS = 12 };

typedef struct {
    const ff_study *study;
    const char *title;
} ff_plot;

/* An ff_printer for an ff_plot. */
ff_status plot_print(const void *subject, FILE *stream, ff_error *error);

/* The columns of a row that are worth showing, after `first`, which may be NULL. Returns how many. */
int plot_columns(const json_t *row, const char *first, const char *columns[FF_MAX_PANELS]);
