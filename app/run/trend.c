#include "app/run/trend.h"

#include "app/text/json.h"

enum { DENSITY, MOMENTUM, MOST_VALUES = 8 };

/* Of its density, its heat or its turbulence, the least that a cell keeps. */
static const double least_share = 0.5;

static double internal_energy(const double values[MOST_VALUES], int axes)
{
    double squares = 0;
    for (int a = 0; a < axes; a++)
        squares += values[MOMENTUM + a] * values[MOMENTUM + a];
    return values[MOMENTUM + axes] - squares / (2 * values[DENSITY]);
}

static void add_safely(const ff_problem *problem, int64_t cells, const double *change, double *state)
{
    int axes = problem->mesh->dimension, flow = axes + 2, count = flow;
    for (int e = FF_FLOW_EQUATIONS; problem->model->equations[e].name && count < MOST_VALUES; e++)
        count++;
    for (int64_t cell = 0; cell < cells; cell++) {
        double was[MOST_VALUES] = {0}, next[MOST_VALUES] = {0};
        for (int k = 0; k < count; k++) {
            was[k] = state[k * cells + cell];
            next[k] = was[k] + change[k * cells + cell];
            if (k >= flow && was[k] > 0)
                next[k] = fmax(next[k], least_share * was[k]);
        }
        if (next[DENSITY] > least_share * was[DENSITY] &&
            internal_energy(next, axes) > least_share * internal_energy(was, axes))
            for (int k = 0; k < count; k++)
                state[k * cells + cell] = next[k];
    }
}

ff_status trend_follow(const ff_trend *trend, const ff_problem *problem, ff_mesh_identity mesh,
                       const ff_share *cells, double *state, ff_error *error)
{
    int64_t size = (int64_t)model_count_variables(problem->model, problem->mesh->dimension) * cells->count;
    FF_SCOPED double *change = NULL;
    FF_TRY(FF_ON_ALL(cells->ranks, FF_NEW(change, 2 * size, error), error));
    double *other = change + size;
    for (int term = 0; term < FF_TREND_TERMS && trend->folders[term]; term++) {
        const char *folder = trend->folders[term];
        FF_SCOPED_BY(checkpoint_destroy) ff_checkpoint found = {0};
        FF_TRY(checkpoint_describe(folder, cells->ranks, &found, error));
        FF_TRY(identity_require(folder, found.mesh, mesh, error));
        FF_TRY(checkpoint_read_state(folder, &found, problem, cells, other, error));
        for (int64_t i = 0; i < size; i++)
            change[i] += trend->shares[term] * (state[i] - other[i]);
    }
    add_safely(problem, cells->count, change, state);
    return FF_OK;
}

json_t *trend_as_json(const ff_trend *trend)
{
    json_t *terms = json_array();
    for (int term = 0; term < FF_TREND_TERMS && trend->folders[term]; term++)
        json_array_append_new(terms, json_pack("{sf so}", "share", trend->shares[term], "folder",
                                               json_of_text(trend->folders[term])));
    return terms;
}
