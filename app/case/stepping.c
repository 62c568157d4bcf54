/* The sections `time` and `numerics`. */
#include <math.h>

#include "app/case/steps.h"

static const double default_tolerance = 1e-6, default_steady_steps = 100000;

static ff_status read_steady(const ff_section *time, ff_case *loaded, ff_error *error)
{
    ff_node *node = section_find(time, "steady");
    loaded->problem.steady = node != NULL;
    if (node && node->kind == FF_NODE_TEXT) {
        if (deck_boolean(node, &loaded->problem.steady, error) != FF_OK)
            return deck_expected(node, "true, false or {tolerance: 1e-6}", error);
        node->kind = loaded->problem.steady ? FF_NODE_EMPTY : FF_NODE_TEXT;
    }
    if (!loaded->problem.steady)
        return FF_OK;

    ff_section section;
    FF_TRY(section_child(time, "steady", "time.steady", &section, error));
    FF_TRY(section_check(&section, error));
    if (!section_find(&section, "forces"))
        FF_TRY(section_default_number(&section, "tolerance", default_tolerance, error));
    FF_TRY(section_number(&section, "tolerance", &loaded->stop.tolerance, error));
    FF_TRY(section_number(&section, "forces", &loaded->stop.force_tolerance, error));
    FF_TRY(section_one_of(time, (const char *[]){"steady", "end", NULL}, false, &node, error));
    FF_TRY(section_one_of(time, (const char *[]){"steady", "dt", NULL}, false, &node, error));
    if (!section_find(time, "steady"))
        return NODE_FAIL(node, error, "a steady run has no time; add --set time.steady=false");
    return section_default_number(time, "steps", default_steady_steps, error);
}

ff_status read_time(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_section section;
    loaded->stop = (ff_stop){.end = INFINITY, .steps = INT64_MAX, .covered = INFINITY};
    FF_TRY(section_child(top, "time", "time", &section, error));
    FF_TRY(section_check(&section, error));
    FF_TRY(read_steady(&section, loaded, error));
    if (!section_find(&section, "end") && !section_find(&section, "steps"))
        return NODE_FAIL(section.node, error, "needs 'end', 'steps' or 'steady', to know when to stop");
    FF_TRY(section_number(&section, "end", &loaded->stop.end, error));
    loaded->problem.end = loaded->stop.end;
    FF_TRY(section_integer(&section, "steps", &loaded->stop.steps, error));
    return section_number(&section, "dt", &loaded->problem.fixed_dt, error);
}

static ff_status read_choice(const ff_section *section, const char *key, const ff_choice *choices, int *index,
                             ff_error *error)
{
    FF_TRY(section_default(section, key, choices[*index].name, error));
    return deck_choice(section_find(section, key), NAMES_OF(choices), key, index, error);
}

static ff_status read_number(const ff_section *section, const char *key, double *number, ff_error *error)
{
    FF_TRY(section_default_number(section, key, *number, error));
    return section_number(section, key, number, error);
}

/* Without viscosity, another flux or forward Euler in time is asked for to get its plain upwind damping. */
static bool wants_plain_damping(const ff_section *section, const ff_problem *problem)
{
    const ff_model *model = problem->model;
    const ff_node *integrator = section_find(section, "integrator");
    return !problem->steady && !model->viscous &&
           (problem->numerics.flux != model->unsteady.flux || problem->numerics.order == 1 ||
            (integrator && node_is(integrator, ff_integrators[FF_INTEGRATOR_EULER].name)));
}

/* Turbulent flow has thin cells. At first order forward Euler is the cheapest, where the fluxes damp enough
 * for it. */
static ff_integrator default_integrator(const ff_problem *problem)
{
    if (problem->model->closes && problem->fixed_dt > 0)
        return FF_INTEGRATOR_BDF2;
    ff_problem cheapest = *problem;
    cheapest.numerics.integrator = FF_INTEGRATOR_EULER;
    if (!problem_euler_amplifies(&cheapest))
        return FF_INTEGRATOR_EULER;
    bool lacks_slopes = problem->numerics.integrator == FF_INTEGRATOR_HANCOCK && problem->numerics.order == 1;
    return lacks_slopes ? FF_INTEGRATOR_RK2 : problem->numerics.integrator;
}

void change_default_integrator(ff_problem *problem, ff_node *node, ff_integrator integrator)
{
    problem->numerics.integrator = integrator;
    node->text = ff_integrators[integrator].name;
}

/* The problem's numerics come holding the defaults. */
static ff_status read_scheme(const ff_section *section, ff_problem *problem, ff_error *error)
{
    ff_numerics *numerics = &problem->numerics;
    double order = numerics->order;
    FF_TRY(read_number(section, "order", &order, error));
    numerics->order = (int)order;

    int limiter = numerics->limiter, reduce = numerics->reduce, precision = numerics->precision;
    FF_TRY(read_choice(section, "flux", section->deck->model->fluxes, &numerics->flux, error));
    FF_TRY(read_choice(section, "limiter", ff_limiters, &limiter, error));
    FF_TRY(read_number(section, "smoothing", &numerics->smoothing, error));
    numerics->low_mach = numerics->low_mach && !wants_plain_damping(section, problem);
    FF_TRY(section_boolean(section, "low_mach", &numerics->low_mach, error));
    int integrator = default_integrator(problem);
    FF_TRY(read_choice(section, "integrator", ff_integrators, &integrator, error));
    FF_TRY(read_choice(section, "reduce", ff_reduce_methods, &reduce, error));
    FF_TRY(read_choice(section, "precision", ff_precisions, &precision, error));
    numerics->precision = (ff_precision)precision;
    numerics->limiter = (ff_limiter)limiter;
    numerics->integrator = (ff_integrator)integrator;
    numerics->reduce = (ff_reduce_method)reduce;

    if (schema_applies(schema_find("numerics", "low_mach"), section->deck->model, NULL))
        FF_TRY(section_default(section, "low_mach", numerics->low_mach ? "true" : "false", error));
    return FF_OK;
}

static ff_status check_bdf2(const ff_node *node, const ff_problem *problem, ff_error *error)
{
    if (!schema_applies(schema_find("time.steady", "method"), problem->model, NULL))
        return NODE_FAIL(node, error, "bdf2 is for a gas, not %s; write rk2", problem->model->name);
    if (problem->steady)
        return NODE_FAIL(node, error, "bdf2 follows time, and this run is steady; leave it out");
    if (problem->fixed_dt == 0)
        return NODE_FAIL(node, error,
                         "bdf2 needs time.dt: about a fiftieth of the shortest period that matters");
    return FF_OK;
}

static ff_status check_hancock(const ff_node *node, const ff_problem *problem, ff_error *error)
{
    if (!problem->model->predicts)
        return NODE_FAIL(node, error, "hancock is for water and a gas without turbulence; write rk2");
    return problem->steady
               ? NODE_FAIL(node, error, "hancock follows time, and this run is steady; leave it out")
               : FF_OK;
}

ff_status read_numerics(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_problem *problem = &loaded->problem;
    ff_section section;
    problem->numerics = problem->steady ? problem->model->steady : problem->model->unsteady;
    FF_TRY(section_child(top, "numerics", "numerics", &section, error));
    FF_TRY(section_check(&section, error));
    FF_TRY(read_scheme(&section, problem, error));
    if (problem->numerics.integrator == FF_INTEGRATOR_MULTISTAGE && !problem_steps_locally(problem))
        return NODE_FAIL(section_find(&section, "integrator"), error,
                         "multistage needs the local time steps of a steady gas or transport run; write rk2");
    if (problem->numerics.integrator == FF_INTEGRATOR_HANCOCK)
        FF_TRY(check_hancock(section_find(&section, "integrator"), problem, error));
    if (problem->numerics.integrator == FF_INTEGRATOR_HANCOCK && problem->numerics.order == 1)
        problem->numerics.integrator = FF_INTEGRATOR_EULER; /* which it is without slopes */
    problem->implicit = problem->numerics.integrator == FF_INTEGRATOR_BDF2;
    if (problem->implicit)
        FF_TRY(check_bdf2(section_find(&section, "integrator"), problem, error));

    const ff_node *cfl = section_find(&section, "cfl");
    if (cfl && problem->fixed_dt > 0)
        FF_TRY(case_warn(loaded, cfl, error, "has no effect beside time.dt"));
    return cfl || problem->fixed_dt == 0 ? read_number(&section, "cfl", &problem->numerics.cfl, error)
                                         : FF_OK;
}

/* Only one step for all cells keeps what some sealed rooms hold, and an implicit step is each cell's own. */
ff_status read_steady_method(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_problem *problem = &loaded->problem;
    ff_section time, steady;
    if (!problem->steady || !schema_applies(schema_find("time.steady", "method"), problem->model, NULL))
        return FF_OK;
    FF_TRY(section_child(top, "time", "time", &time, error));
    FF_TRY(section_child(&time, "steady", "time.steady", &steady, error));
    int method = problem_steps_locally(problem) ? FF_STEADY_IMPLICIT : FF_STEADY_EXPLICIT;
    FF_TRY(read_choice(&steady, "method", ff_steady_methods, &method, error));
    problem->implicit = method == FF_STEADY_IMPLICIT && problem_steps_locally(problem);
    if (method == FF_STEADY_IMPLICIT && !problem->implicit)
        return case_warn(loaded, section_find(&steady, "method"), error,
                         "the steps are explicit all the same, so that each sealed room keeps what it holds");
    return FF_OK;
}
