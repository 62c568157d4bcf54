/* sweep.csv: a row for each case, or for each goal. */
#pragma once

#include "app/results/files.h"
#include "app/sweep/study.h"

#define FF_SWEEP_TABLE "sweep.csv"

/* One that someone has edited is moved to the path `aside`, which is otherwise left alone. */
ff_status table_write(const ff_study *study, const char *folder, ff_path *aside, ff_error *error);
