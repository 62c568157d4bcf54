/* The columns of a case's row: its history's last, and for a run in time each monitor's extremes. */
#pragma once

#include <jansson.h>

#include "app/run/simulation.h"

#define FF_LEAST ".min"
#define FF_GREATEST ".max"

/* Collective. Adds the extremes in the folder's history. Without a folder, or if that history lacks its
 * start, they have no values. */
ff_status columns_add_extremes(json_t *row, const ff_simulation *simulation, const char *folder,
                               ff_error *error);

/* The row's column with that ending added; or NULL. */
const char *column_with(const json_t *row, const char *column, const char *ending);

/* That of the same monitor with another ending; or NULL. */
const char *column_sibling(const json_t *row, const char *column, const char *ending);

/* Whether it is a monitor's last value, and for a force one of its coefficients. */
bool column_is_telling(const json_t *row, const char *column);

/* Whether the totals and the monitors of two steady runs differ no more than that tolerance lets them. */
bool columns_agree(const json_t *one, const json_t *other, double tolerance);

bool ends_with(const char *text, const char *ending);
