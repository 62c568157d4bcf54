/* The water budget: all that has come in and gone out since the start, and what the stored volume misses. */
#include "solver/monitors/monitors.h"

enum { CAME_IN, WENT_OUT, ROWS };

static ff_status create(ff_monitors *set, ff_watch *watch, ff_error *error)
{
    watch->needs_passed = !problem_is_closed(set->engine->problem);
    watch->job =
        (ff_job){.kind = FF_JOB_SPLIT, .count = watch->needs_passed ? set->engine->stage.boundary_faces : 0};
    watch->sum_count = ROWS;
    watch->scratch_doubles = ROWS * (int64_t)watch->job.count;
    FF_TRY(names_add(&set->columns, error, "volume_in"));
    FF_TRY(names_add(&set->columns, error, "volume_out"));
    return names_add(&set->columns, error, "volume_error");
}

/* Knuth's two-sum keeps what each addition loses, so a million steps add no error of their own. */
static double accumulate(double running[2], double amount)
{
    double sum = running[0] + amount, taken = sum - running[0];
    running[1] += (running[0] - (sum - taken)) + (amount - taken);
    running[0] = sum;
    return running[0] + running[1];
}

static void report(const ff_monitors *set, const ff_watch *watch, const ff_outcome *outcome, double *columns)
{
    (void)set, (void)watch;
    ff_exact inflow = outcome->sums[CAME_IN];
    ff_exact_merge(&inflow, outcome->tallies + FF_TALLY_ADDED);
    double in = accumulate(outcome->carried + FF_CARRIED_IN, outcome->dt * ff_exact_round(&inflow));
    double out =
        accumulate(outcome->carried + FF_CARRIED_OUT, outcome->dt * ff_exact_round(outcome->sums + WENT_OUT));
    double gained =
        ff_exact_round(outcome->tallies + FF_TALLY_TOTAL) - outcome->carried[FF_CARRIED_FIRST_TOTAL];
    columns[0] = in;
    columns[1] = out;
    columns[2] = gained - (in - out);
}

const ff_watch_type ff_budget_watch = {.create = create, .reduce = watch_sum_rows, .report = report};
