/* What a steady gas keeps in its sealed rooms. */
#include "solver/problem/sealed_rooms.h"

#include "mesh/rooms.h"
#include "solver/models/gas/hooks.h"
#include "solver/models/gas/tables.h"

enum { VOLUME, MASS, ENERGY, COASTING, SUMS };

/* [cell] the inputs of its room's state at rest; NULL in an open room */
typedef const double **rest_states;

typedef struct {
    const ff_value *outside;
    rest_states states;
    int input;
} rest_value;

static ff_status add_cell(const ff_problem *problem, int32_t cell, const bool wraps[3], ff_exact sums[SUMS],
                          ff_error *error)
{
    ff_free_stream gas;
    double at[1][3], volume = problem->mesh->cell_volume[cell];
    mesh_cell_center(problem->mesh, cell, at[0]);
    ff_points slot = {1, (const double(*)[3])at, &cell, false};
    FF_TRY(gas_free_stream(problem, &problem->initial, &slot, &gas, error));
    double speed = speed_of(gas.velocity), mass = volume * gas.density;
    ff_exact_add(sums + VOLUME, volume);
    ff_exact_add(sums + MASS, mass);
    ff_exact_add(sums + ENERGY,
                 volume * gas.pressure / (problem->constants.gamma - 1) + mass * speed * speed / 2);
    for (int axis = 0; axis < 3; axis++)
        ff_exact_add(sums + COASTING, wraps[axis] ? fabs(gas.velocity[axis]) : 0);
    return FF_OK;
}

/* Marks one more room, if any is left. */
static ff_status mark_next_room(const ff_problem *problem, bool *marked, bool *found, ff_error *error)
{
    const ff_mesh *mesh = problem->mesh;
    int32_t cell = 0;
    while (cell < mesh->cell_count && (marked[cell] || !mesh_owns(mesh, cell)))
        cell++;
    ff_least first = {INFINITY, FF_NO_CELL};
    if (cell < mesh->cell_count)
        first = (ff_least){0, mesh_cell_number(mesh, cell)};
    FF_TRY(collective_least(problem->mesh->part.ranks, &first, 1, error));
    *found = first.value == 0;
    if (cell < mesh->cell_count)
        marked[cell] = first.key == mesh_cell_number(mesh, cell);
    return *found ? mesh_fill_rooms(mesh, marked, error) : FF_OK;
}

/* The room's cells are those that are marked, but neither open nor given a state yet. */
static ff_status settle_room(ff_problem *problem, const bool *open, const bool *marked, const bool wraps[3],
                             rest_states states, bool *coasts, ff_error *error)
{
    const ff_constants *constants = &problem->constants;
    ff_exact sums[SUMS] = {0};
    double *state;
    FF_TRY(PROBLEM_NEW(problem, state, FF_INPUT_COUNT, error));
    for (int32_t cell = 0; cell < problem->mesh->cell_count; cell++)
        if (marked[cell] && !open[cell] && !states[cell]) {
            FF_TRY(add_cell(problem, cell, wraps, sums, error));
            states[cell] = state;
        }
    FF_TRY(collective_sum(problem->mesh->part.ranks, (int64_t *)sums, (int64_t)SUMS * FF_EXACT_WORDS, error));
    double volume = ff_exact_round(sums + VOLUME);
    state[FF_INPUT_DENSITY] = ff_exact_round(sums + MASS) / volume;
    state[FF_INPUT_PRESSURE] = (constants->gamma - 1) * ff_exact_round(sums + ENERGY) / volume;
    state[FF_INPUT_TEMPERATURE] =
        state[FF_INPUT_PRESSURE] / (state[FF_INPUT_DENSITY] * constants->gas_constant);
    *coasts = ff_exact_round(sums + COASTING) > 0;
    return FF_OK;
}

static ff_status evaluate_rest(const ff_value *value, const ff_points *points, double time, double *out,
                               ff_error *error)
{
    const rest_value *self = value->context;
    FF_TRY(self->outside->evaluate(self->outside, points, time, out, error));
    for (int32_t i = 0; i < points->count; i++)
        if (self->states[points->cell[i]])
            out[i] = self->states[points->cell[i]][self->input];
    return FF_OK;
}

static ff_status replace_initial(ff_problem *problem, rest_states states, ff_error *error)
{
    for (int input = 0; input < FF_INPUT_COUNT; input++) {
        const ff_value *outside = problem->initial.of[input];
        if (!outside || FF_TURBULENCE_INPUTS & FF_BIT(input))
            continue;
        rest_value *context;
        ff_value *value;
        FF_TRY(PROBLEM_NEW(problem, context, 1, error));
        FF_TRY(PROBLEM_NEW(problem, value, 1, error));
        *context = (rest_value){outside, states, input};
        *value = (ff_value){.origin = outside->origin, .evaluate = evaluate_rest, .context = context};
        problem->initial.of[input] = value;
    }
    return FF_OK;
}

/* A gas that only still, adiabatic walls act on ends uniform and at rest, with its kinetic energy as heat.
 * Changes `initial` to that state in each room whose cells are not `open`. But gas that
 * moves along an axis that `wraps` may coast for ever: then nothing is changed. */
static ff_status start_sealed_gas_at_rest(ff_problem *problem, const bool *open, const bool wraps[3],
                                          bool *changed, ff_error *error)
{
    rest_states states;
    bool *marked, found, coasts = false;
    FF_TRY(PROBLEM_NEW(problem, states, problem->mesh->cell_count, error));
    FF_TRY(PROBLEM_NEW(problem, marked, problem->mesh->cell_count, error));
    for (int32_t cell = 0; cell < problem->mesh->cell_count; cell++)
        marked[cell] = open[cell];
    FF_TRY(mark_next_room(problem, marked, &found, error));
    while (found && !coasts) {
        FF_TRY(settle_room(problem, open, marked, wraps, states, &coasts, error));
        FF_TRY(mark_next_room(problem, marked, &found, error));
    }
    *changed = !coasts;
    return coasts ? FF_OK : replace_initial(problem, states, error);
}

/* Whether a closed gas forgets its first energy, or is given ever more. */
static bool is_driven(const ff_problem *problem, const int64_t counts[COUNTS])
{
    bool driven = counts[ISOTHERMAL_WALLS] || counts[DRIVING_WALLS];
    for (int axis = 0; axis < 3; axis++)
        driven |= counts[WRAPS + axis] && !is_zero(problem->materials.of[FF_INPUT_BODY_FORCE + axis]);
    return driven;
}

/* Whether an inviscid gas may be steady as it starts, with layers of any density and speed. */
static bool may_start_steady(const ff_problem *problem, const int64_t counts[COUNTS])
{
    const ff_prescribed *initial = &problem->initial;
    const ff_value *pressure = initial->of[FF_INPUT_PRESSURE];
    bool steady = !problem->model->viscous && !problem->restarts && pressure && pressure->is_constant &&
                  (counts[WRAPS] || is_zero(initial->of[FF_INPUT_MACH]));
    for (int axis = 0; axis < 3; axis++)
        steady &= counts[WRAPS + axis] || is_zero(initial->of[FF_INPUT_VELOCITY + axis]);
    return steady;
}

/* Scaling restores one total, which is enough for one room that keeps nothing but its mass. */
static ff_status plan_closed_gas(ff_problem *problem, bool *reached, ff_error *error)
{
    int64_t whole[COUNTS];
    bool one_room;
    FF_TRY(count_unreached(problem, reached, whole, error));
    FF_TRY(is_one_room(problem, reached, &one_room, error));
    bool driven = is_driven(problem, whole);
    problem->keeping = one_room && driven ? FF_KEEP_BY_SCALING : FF_KEEP_BY_COMMON_STEP;
    problem->is_insulated = one_room && driven && !whole[ISOTHERMAL_WALLS];
    /* Left to itself the gas ends uniform, whatever the scheme, but only a diffusive one ever stills it. */
    if (!driven && is_zero_vector(&problem->materials, FF_INPUT_BODY_FORCE) &&
        !may_start_steady(problem, whole)) {
        problem->numerics.flux = GAS_FLUX_rusanov;
        problem->numerics.order = 1;
        problem->numerics.low_mach = false;
    }
    return FF_OK;
}

/* Rooms that start as they will end have nothing to lose, so the flow around a hollow body keeps its local
 * steps. */
ff_status gas_plan_sealed_rooms(ff_problem *problem, bool *reached, ff_error *error)
{
    int64_t sealed[COUNTS];
    if (problem_is_closed(problem))
        return plan_closed_gas(problem, reached, error);
    FF_TRY(count_sealed(problem, reached, sealed, error));
    if (!sealed[FACES])
        return FF_OK;
    bool at_rest = false, wraps[3] = {sealed[WRAPS] > 0, sealed[WRAPS + 1] > 0, sealed[WRAPS + 2] > 0};
    if (!problem->restarts && !sealed[ISOTHERMAL_WALLS] && !sealed[DRIVING_WALLS] &&
        is_zero_vector(&problem->materials, FF_INPUT_BODY_FORCE))
        FF_TRY(start_sealed_gas_at_rest(problem, reached, wraps, &at_rest, error));
    problem->keeping = at_rest ? FF_KEEP_NOTHING : FF_KEEP_BY_COMMON_STEP;
    return FF_OK;
}
