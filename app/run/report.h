/* What a run tells its user, in words. */
#pragma once

#include "app/results/summary.h"
#include "app/run/console.h"
#include "app/run/recorder.h"

/* The steps since `first`, which took `seconds`. */
typedef struct {
    ff_position first;
    double seconds;
} ff_stretch;

double report_rate(const ff_simulation *simulation, ff_stretch stretch);

void report_case(ff_console *console, const ff_simulation *simulation);
void report_start_from(ff_console *console, const ff_simulation *simulation);
void report_resuming(ff_console *console, const ff_recorder *recorder);
void report_forecast(ff_console *console, const ff_recorder *recorder);
void report_progress(ff_console *console, const ff_simulation *simulation, ff_stretch stretch);
void report_unconverged(const ff_simulation *simulation, ff_error *why);
void report_summary(ff_console *console, const ff_summary *summary, const char *index);
