/* summary.json: how a run ended and what it cost. */
#pragma once

#include "app/results/history.h"

/* Seconds of the main thread, which add up to the whole; and `writing`, of the threads beside it. */
typedef struct {
    double set_up, computing, waiting_for_disk, checkpoints;
    double writing;
} ff_time_spent;

typedef struct {
    const char *status, *title, *model;
    const char *message; /* of a failure, or NULL */
    const ff_solver_info *solver;
    int ranks;
    int64_t cells, steps;
    double time, evaluations_per_second, seconds;
    double peak_memory, peak_device_memory; /* of the rank that took the most */
    ff_time_spent timing;
    const ff_history *history;
    const double *last_row;
    struct json_t *warnings, *changes; /* lists */
} ff_summary;

ff_status summary_write(const char *folder, const ff_summary *summary, ff_error *error);
