/* States: the initial one, and those of boundaries that default to it. */
#include <sys/stat.h>

#include "app/case/places.h"
#include "app/case/value.h"

static const ff_input thermal_inputs[] = {FF_INPUT_PRESSURE, FF_INPUT_TEMPERATURE, FF_INPUT_DENSITY};
static const double rest[3] = {0};

static int count_thermal(const ff_prescribed *given)
{
    int count = 0;
    for (int i = 0; i < FF_LENGTH(thermal_inputs); i++)
        count += given->of[thermal_inputs[i]] != NULL;
    return count;
}

static ff_status read_state(const ff_section *section, ff_case *loaded, unsigned allowed,
                            ff_prescribed *given, ff_error *error)
{
    ff_node *chosen;
    FF_TRY(section_one_of(section, (const char *[]){"depth", "level", NULL}, false, &chosen, error));
    FF_TRY(section_one_of(section, (const char *[]){"velocity", "mach", NULL}, false, &chosen, error));
    FF_TRY(section_one_of(section, (const char *[]){"velocity", "angle_of_attack", NULL}, false, &chosen,
                          error));
    FF_TRY(prescribed_read(section, loaded, allowed, given, error));
    const ff_value *angle = given->of[FF_INPUT_ANGLE_OF_ATTACK];
    if ((loaded->mesh.axisymmetric || loaded->mesh.rotation.angle != 0) && angle &&
        !(angle->is_constant && angle->constant == 0))
        return NODE_FAIL(section_find(section, "angle_of_attack"), error,
                         "must be 0 in axisymmetric flow and in a sector; a body at an angle needs a 3D mesh "
                         "all round it");
    if (count_thermal(given) == 3)
        return NODE_FAIL(section->node, error,
                         "give only two of density, pressure and temperature: the gas law sets the third");
    return FF_OK;
}

/* Those that others, or defaults, can stand in for. */
static ff_input_set inputs_with_alternatives(ff_input_set inputs)
{
    return (inputs & FF_SET(TEMPERATURE) ? FF_SET(DENSITY) | FF_SET(PRESSURE) | FF_SET(TEMPERATURE) : 0) |
           FF_SET(VELOCITY) | FF_SET(MACH) | FF_SET(ANGLE_OF_ATTACK) | FF_SET(DEPTH) | FF_SET(LEVEL) |
           FF_TURBULENCE_INPUTS;
}

static ff_status require_whole(const ff_section *section, const ff_prescribed *given, const char *where,
                               ff_error *error)
{
    const char *lack = NULL;
    if (section->inputs & FF_SET(TEMPERATURE) && count_thermal(given) < 2)
        lack = "two of 'density', 'pressure' and 'temperature'";
    else if (given->of[FF_INPUT_ANGLE_OF_ATTACK] && !given->of[FF_INPUT_MACH])
        lack = "'mach' beside 'angle_of_attack'";
    else if (section->inputs & FF_SET(DEPTH) && !given->of[FF_INPUT_DEPTH] && !given->of[FF_INPUT_LEVEL])
        lack = "'depth' or 'level'";
    else if (section->inputs & FF_SET(VELOCITY) && !given->of[FF_INPUT_VELOCITY] && !given->of[FF_INPUT_MACH])
        lack = "'velocity'";
    for (int input = 0; !lack && input < FF_INPUT_COUNT; input++)
        if (section->inputs & ~inputs_with_alternatives(section->inputs) & FF_BIT(input) && !given->of[input])
            return NODE_FAIL(section->node, error, "needs '%s'%s", ff_inputs[input].name, where);
    return lack ? NODE_FAIL(section->node, error, "needs %s%s", lack, where) : FF_OK;
}

/* A run that has its own checkpoint never reads the folder again, and one that has none will say what it
 * lacks. */
static ff_status read_start_folder(const ff_section *section, bool resuming, ff_case *loaded, ff_error *error)
{
    ff_node *from = section_find(section, "from");
    struct stat facts;
    ff_status status = deck_path(section->deck, from, &loaded->initial_from, error);
    if (status == FF_BAD_INPUT && resuming && loaded->initial_from)
        return FF_OK;
    FF_TRY(status);
    if (stat(loaded->initial_from, &facts) != 0 || !S_ISDIR(facts.st_mode))
        return NODE_FAIL(from, error, "'%s' is not a folder; give the output folder of the earlier run",
                         loaded->initial_from);
    return FF_OK;
}

ff_status read_initial(const ff_section *top, bool resuming, ff_case *loaded, ff_error *error)
{
    ff_section section;
    FF_TRY(section_child(top, "initial", "initial", &section, error));
    section.inputs = loaded->problem.model->initial;
    FF_TRY(section_check(&section, error));
    loaded->problem.restarts = section_find(&section, "from") != NULL;
    if (loaded->problem.restarts) {
        FF_TRY(read_start_folder(&section, resuming, loaded, error));
        if (section.node->count == 1)
            return FF_OK;
    }
    if (section.inputs & FF_SET(VELOCITY) && !section_find(&section, "mach") &&
        !section_find(&section, "angle_of_attack"))
        FF_TRY(section_default_numbers(&section, "velocity", loaded->mesh.dimension, rest, error));
    FF_TRY(read_state(&section, loaded, FF_IN_SPACE, &loaded->problem.initial, error));
    FF_TRY(borrow_turbulence(&section, loaded, &loaded->problem.initial, error));
    loaded->storage->stated_initial = loaded->problem.initial;
    return require_whole(&section, &loaded->problem.initial, "", error);
}

static void borrow(ff_prescribed *given, const ff_prescribed *initial, ff_input input)
{
    for (int axis = 0; axis < (ff_inputs[input].vector ? 3 : 1); axis++)
        if (!given->of[input + axis])
            given->of[input + axis] = initial->of[input + axis];
}

static void borrow_the_rest(ff_input_set inputs, ff_prescribed *given, const ff_prescribed *initial)
{
    for (int i = 0; i < FF_LENGTH(thermal_inputs) && count_thermal(given) < 2; i++)
        borrow(given, initial, thermal_inputs[i]);
    if (!given->of[FF_INPUT_VELOCITY]) {
        borrow(given, initial, FF_INPUT_MACH);
        borrow(given, initial, FF_INPUT_ANGLE_OF_ATTACK);
    }
    if (!given->of[FF_INPUT_MACH] && !given->of[FF_INPUT_ANGLE_OF_ATTACK])
        borrow(given, initial, FF_INPUT_VELOCITY);
    if (!given->of[FF_INPUT_DEPTH] && !given->of[FF_INPUT_LEVEL]) {
        borrow(given, initial, FF_INPUT_DEPTH);
        borrow(given, initial, FF_INPUT_LEVEL);
    }
    for (int input = 0; input < FF_INPUT_COUNT; input++)
        if (inputs & ~inputs_with_alternatives(inputs) & FF_BIT(input))
            borrow(given, initial, input);
}

ff_status read_boundary_state(const ff_section *section, ff_case *loaded, ff_prescribed *given,
                              ff_error *error)
{
    FF_TRY(read_state(section, loaded, FF_IN_SPACE | FF_IN_TIME, given, error));
    borrow_the_rest(section->inputs, given, &loaded->problem.initial);
    return require_whole(section, given, ", here or in `initial`", error);
}

static ff_status evaluate_initial_temperature(const ff_value *value, const ff_points *points, double time,
                                              double *out, ff_error *error)
{
    const ff_case *loaded = value->context;
    const ff_prescribed *initial = &loaded->storage->stated_initial;
    const ff_value *pressure = initial->of[FF_INPUT_PRESSURE], *density = initial->of[FF_INPUT_DENSITY];
    FF_SCOPED double *densities = NULL;
    FF_TRY(pressure->evaluate(pressure, points, time, out, error));
    FF_TRY(FF_NEW(densities, points->count, error));
    FF_TRY(density->evaluate(density, points, time, densities, error));
    for (int32_t i = 0; i < points->count; i++)
        out[i] /= densities[i] * loaded->problem.constants.gas_constant;
    return FF_OK;
}

ff_status borrow_temperature(const ff_section *section, ff_case *loaded, ff_prescribed *given,
                             ff_error *error)
{
    const ff_prescribed *initial = &loaded->problem.initial;
    borrow(given, initial, FF_INPUT_TEMPERATURE);
    if (given->of[FF_INPUT_TEMPERATURE] || count_thermal(initial) < 2)
        return FF_OK;
    ff_value *made;
    FF_TRY(value_make(loaded, section->node, evaluate_initial_temperature, loaded, &made, error));
    given->of[FF_INPUT_TEMPERATURE] = made;
    return arena_print(case_arena(loaded), &made->origin, error, "%s, with the temperature of `initial`",
                       made->origin);
}

ff_status borrow_turbulence(const ff_section *section, ff_case *loaded, ff_prescribed *given, ff_error *error)
{
    const ff_node *node = section_find(section, "turbulence_intensity");
    const ff_value *intensity = given->of[FF_INPUT_TURBULENCE_INTENSITY];
    if (node && intensity->is_constant && intensity->constant >= 1)
        return NODE_FAIL(node, error, "is a fraction of the speed: for %g%% write %g", intensity->constant,
                         intensity->constant / 100);
    if (node && model_find_variable(loaded->problem.model, 1, "density_k") < 0)
        FF_TRY(case_warn(loaded, node, error, "has no effect on %s, which takes `viscosity_ratio` alone",
                         loaded->problem.model->name));
    for (int input = 0; input < FF_INPUT_COUNT; input++)
        if (section->inputs & FF_TURBULENCE_INPUTS & FF_BIT(input))
            borrow(given, &loaded->problem.initial, input);
    return FF_OK;
}

static bool are_same_constants(const ff_prescribed *a, const ff_prescribed *b)
{
    for (int input = 0; input <= FF_INPUT_ANGLE_OF_ATTACK; input++) {
        const ff_value *ours = a->of[input], *theirs = b->of[input];
        if ((ours || theirs) && !(ours && theirs && ours->is_constant && theirs->is_constant &&
                                  ours->constant == theirs->constant))
            return false;
    }
    return true;
}

/* A steady run's `initial` is only a first guess, and its stream is the one that all its far fields end with.
 * Before the boundaries are read, or with no such stream, it is `initial`. */
static const ff_prescribed *find_stream(const ff_problem *problem, const ff_prescribed *initial)
{
    const ff_prescribed *stream = NULL;
    for (int b = 0; problem->steady && b < problem->boundary_count; b++) {
        const ff_condition *last =
            &problem->boundaries[b].conditions[problem->boundaries[b].condition_count - 1];
        if (strcmp(problem->model->boundary_types[last->type].name, "farfield") != 0)
            continue;
        if (!are_same_constants(stream ? stream : &last->given, &last->given))
            return initial;
        stream = &last->given;
    }
    bool moves = false;
    for (int input = FF_INPUT_VELOCITY; stream && input <= FF_INPUT_MACH; input++)
        moves |= stream->of[input] && stream->of[input]->constant != 0;
    return moves ? stream : initial;
}

ff_status case_free_stream(const ff_case *loaded, bool with_velocity, const char *advice,
                           ff_free_stream *state, ff_error *error)
{
    const ff_prescribed *initial = find_stream(&loaded->problem, &loaded->storage->stated_initial);
    const ff_problem_hooks *hooks = loaded->problem.model->problem_hooks;
    if (count_thermal(initial) < 2 || !hooks || !hooks->free_stream)
        return FF_FAIL(error, FF_BAD_INPUT, "`initial` gives no state to take it from; %s", advice);
    for (int input = 0; input < FF_INPUT_FROM_VORTEX; input++) {
        bool motion = input >= FF_INPUT_VELOCITY && input <= FF_INPUT_ANGLE_OF_ATTACK;
        const ff_value *value = initial->of[input];
        if (value && (with_velocity || !motion) && !(FF_TURBULENCE_INPUTS & FF_BIT(input)) &&
            !value->is_constant)
            return FF_FAIL(error, FF_BAD_INPUT, "needs a uniform initial state, but %s varies in space; %s",
                           value->origin, advice);
    }
    double at[1][3];
    FF_TRY(case_first_center(loaded, at[0], error));
    ff_points site = {1, (const double(*)[3])at, &(int32_t){0}, false};
    FF_TRY(hooks->free_stream(&loaded->problem, initial, &site, state, error));
    if (with_velocity && speed_of(state->velocity) == 0)
        return FF_FAIL(error, FF_BAD_INPUT, "needs a speed, but the initial state is at rest; %s", advice);
    return FF_OK;
}
