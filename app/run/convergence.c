#include "app/run/convergence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Forces swing more slowly in a run that needs more steps, and look settled at each turn of a swing. So the
 * window is a share of the run so far. */
enum { LEAST_WINDOW_STEPS = 200, WINDOWS_IN_RUN = 5 };

static bool is_coefficient(const char *column, const ff_problem *problem)
{
    for (int i = 0; i < problem->monitor_count; i++) {
        const ff_monitor *monitor = &problem->monitors[i];
        size_t length = strlen(monitor->name);
        if (monitor->type != FF_MONITOR_FORCE || strncmp(column, monitor->name, length) != 0)
            continue;
        const char *rest = column + length;
        if (strcmp(rest, ".cl") == 0 || strcmp(rest, ".cd") == 0 || strcmp(rest, ".cm") == 0)
            return true;
    }
    return false;
}

ff_status convergence_create(ff_convergence *convergence, const ff_stop *stop, const ff_problem *problem,
                             const ff_history *history, ff_error *error)
{
    *convergence = (ff_convergence){.stop = *stop, .residual_ratio = 1, .force_change = INFINITY};
    for (int i = FF_FIXED_COLUMNS; stop->force_tolerance > 0 && i < history->column_count; i++)
        if (is_coefficient(history->names[i], problem))
            FF_TRY(FF_APPEND(convergence->coefficients, i, error));
    return FF_OK;
}

void convergence_destroy(ff_convergence *convergence)
{
    free(convergence->coefficients.items);
    free(convergence->spans.items);
}

static const ff_spread no_span = {INFINITY, -INFINITY};

static ff_spread joined(ff_spread a, ff_spread b)
{
    return (ff_spread){b.least < a.least ? b.least : a.least, b.most > a.most ? b.most : a.most};
}

static ff_status record_coefficients(ff_convergence *convergence, int64_t step, const double *row,
                                     ff_error *error)
{
    size_t count = convergence->coefficients.count,
           first = (size_t)(step - 1) / FF_CONVERGENCE_PERIOD * count;
    while (convergence->spans.count < first + count)
        FF_TRY(FF_APPEND(convergence->spans, no_span, error));
    for (size_t i = 0; i < count; i++) {
        double value = row[convergence->coefficients.items[i]];
        ff_spread *span = &convergence->spans.items[first + i];
        *span = joined(*span, isfinite(value) ? (ff_spread){value, value} : (ff_spread){-INFINITY, INFINITY});
    }
    return FF_OK;
}

static double force_change(const ff_convergence *convergence, int64_t step)
{
    size_t count = convergence->coefficients.count;
    int64_t window = step / WINDOWS_IN_RUN > LEAST_WINDOW_STEPS ? step / WINDOWS_IN_RUN : LEAST_WINDOW_STEPS;
    if (count == 0 || step < window)
        return INFINITY;
    double change = 0;
    for (size_t i = 0; i < count; i++) {
        ff_spread whole = no_span;
        size_t first = (size_t)(step - window) / FF_CONVERGENCE_PERIOD * count + i;
        for (size_t at = first; at < convergence->spans.count; at += count)
            whole = joined(whole, convergence->spans.items[at]);
        change = whole.most - whole.least > change ? whole.most - whole.least : change;
    }
    return change;
}

/* A run that starts from its solution has no peak to fall from. */
static bool never_moved(const ff_convergence *convergence, const double *row)
{
    double change = convergence->peak_residual * row[FF_COLUMN_DT] * convergence->volume;
    return convergence->volume > 0 && row[FF_COLUMN_STEP] >= LEAST_WINDOW_STEPS &&
           change <= 1e-14 * fabs(row[FF_COLUMN_TOTAL]);
}

ff_status convergence_observe(ff_convergence *convergence, const double *row, ff_error *error)
{
    int64_t step = (int64_t)row[FF_COLUMN_STEP];
    double residual = row[FF_COLUMN_RESIDUAL];
    convergence->converged = false;
    if (step == 0)
        return FF_OK;
    if (residual > convergence->peak_residual)
        convergence->peak_residual = residual;
    convergence->residual_ratio = residual == 0 ? 0 : residual / convergence->peak_residual;
    FF_TRY(record_coefficients(convergence, step, row, error));
    if (step % FF_CONVERGENCE_PERIOD != 0)
        return FF_OK;
    const ff_stop *stop = &convergence->stop;
    convergence->force_change = force_change(convergence, step);
    convergence->converged = (stop->tolerance > 0 && convergence->residual_ratio <= stop->tolerance) ||
                             convergence->force_change <= stop->force_tolerance ||
                             (stop->tolerance > 0 && never_moved(convergence, row));
    return FF_OK;
}
