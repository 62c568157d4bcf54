/* sweep.csv: a row for each case or target, with its values, its status and its history's last row. */
#pragma once

#include <stdio.h>

#include "reduce/status.h"

/* An ff_printer for an ff_study. */
ff_status table_print_study(const void *subject, FILE *stream, ff_error *error);
