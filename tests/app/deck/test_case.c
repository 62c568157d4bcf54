/* What the solver is given for a deck. Refusals are tested on the program, in tests/end_to_end. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/case/case.h"

#define BOX "mesh: {box: {cells: [4, 2], to: [4, 2]}}\ntime: {end: 1}\n"
#define AIR BOX "model: euler\ninitial: {density: 2, temperature: 300, mach: 0.5, angle_of_attack: 30}\n"
#define LOAD(state, deck, ...) load(*(state), deck, (const char *[]){__VA_ARGS__, NULL})

static const ff_problem *load(ff_case *loaded, const char *deck, const char **settings)
{
    char path[] = "/tmp/faceflux_deck_XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    assert_non_null(file);
    fputs(deck, file);
    fclose(file);
    ff_case_request request = {.path = path, .settings = settings};
    while (settings[request.setting_count])
        request.setting_count++;
    ff_error error;
    case_destroy(loaded);
    ff_status status = case_load(&request, loaded, &error);
    unlink(path);
    if (status != FF_OK)
        fail_msg("%s", error.message);
    return &loaded->problem;
}

static double at(const ff_value *value, double x, double time)
{
    ff_points site = {1, (const double[][3]){{x, 0.5, 0}}, &(int32_t){0}, false};
    ff_error error;
    double result = 0;
    assert_non_null(value);
    assert_int_equal(value->evaluate(value, &site, time, &result, &error), FF_OK);
    return result;
}

static const ff_boundary *boundary(const ff_problem *problem, const char *name)
{
    int index = 0;
    while (index < problem->boundary_count - 1 && strcmp(problem->boundaries[index].name, name) != 0)
        index++;
    assert_string_equal(problem->boundaries[index].name, name);
    return &problem->boundaries[index];
}

static void a_boundary_takes_from_initial_only_what_it_leaves_out(void **state)
{
    const ff_problem *problem = LOAD(state,
                                     AIR "boundaries:\n"
                                         "  xmin: {type: inflow, pressure: 7, velocity: [1, 2, 0]}\n"
                                         "  xmax: {type: farfield, density: 3, mach: 2}\n"
                                         "  default: farfield\n",
                                     NULL);
    const ff_value *const *of = boundary(problem, "xmin")->conditions->given.of;
    assert_true(at(of[FF_INPUT_PRESSURE], 0, 0) == 7 && at(of[FF_INPUT_TEMPERATURE], 0, 0) == 300);
    assert_true(at(of[FF_INPUT_VELOCITY + 1], 0, 0) == 2);
    assert_false(of[FF_INPUT_DENSITY] || of[FF_INPUT_MACH] || of[FF_INPUT_ANGLE_OF_ATTACK] ||
                 of[FF_INPUT_VELOCITY + 2]);

    of = boundary(problem, "xmax")->conditions->given.of;
    assert_true(at(of[FF_INPUT_DENSITY], 0, 0) == 3 && at(of[FF_INPUT_TEMPERATURE], 0, 0) == 300);
    assert_true(at(of[FF_INPUT_MACH], 0, 0) == 2 && at(of[FF_INPUT_ANGLE_OF_ATTACK], 0, 0) == 30);
    assert_false(of[FF_INPUT_PRESSURE] || of[FF_INPUT_VELOCITY]);

    assert_memory_equal(&boundary(problem, "ymax")->conditions->given, &problem->initial,
                        sizeof(ff_prescribed));
}

static void the_last_where_takes_a_face_and_conditions_follow_in_time(void **state)
{
    const ff_problem *problem =
        LOAD(state,
             AIR "boundaries:\n"
                 "  gate: {where: y == 0 && x > 1, type: slip_wall, until: 2,\n"
                 "         then: {type: outlet, pressure: 5 + t, until: 3, then: outflow}}\n"
                 "  vent: {where: y == 0 && x > 3, type: outflow}\n"
                 "  default: symmetry\n",
             NULL);
    const char *names[] = {"ymin", "gate", "vent", "ymax"};
    const int expected[] = {1, 2, 1, 4};
    for (int i = 0; i < 4; i++) {
        int faces = 0;
        for (int face = 0; face < 12; face++)
            faces += &problem->boundaries[problem->boundary_of_face[face]] == boundary(problem, names[i]);
        assert_int_equal(faces, expected[i]);
    }
    const ff_boundary *gate = boundary(problem, "gate");
    assert_int_equal(gate->condition_count, 3);
    assert_true(gate->conditions[0].until == 2 && gate->conditions[1].until == 3 &&
                isinf(gate->conditions[2].until));
    const ff_value *pressure = gate->conditions[1].given.of[FF_INPUT_PRESSURE];
    assert_true(pressure->varies_in_time && at(pressure, 0, 2.5) == 7.5);
}

static void reynolds_number_and_force_reference_come_from_the_free_stream(void **state)
{
    const ff_problem *problem =
        LOAD(state, AIR "boundaries: {default: wall}\nmonitors: {body: {type: force, boundaries: ymin}}\n",
             "model={name: navier_stokes, viscosity: {reynolds: 40, length: 3}}");
    double speed = 0.5 * sqrt(1.4 * 287.058 * 300);
    const ff_force_reference *reference = &problem->monitors[0].reference;
    assert_true(fabs(problem->constants.viscosity / (2 * speed * 3 / 40) - 1) < 1e-14);
    assert_true(fabs(reference->velocity[1] / (speed / 2) - 1) < 1e-14);
    assert_true(fabs(reference->pressure / (2 * 287.058 * 300) - 1) < 1e-14);
    assert_true(reference->density == 2 && reference->area == 1 && reference->length == 1);
}

static void patches_apply_in_order(void **state)
{
    const ff_problem *problem = LOAD(state,
                                     BOX "initial: {level: 0}\nboundaries: {default: wall}\n"
                                         "model:\n  name: shallow_water\n"
                                         "  bed: {value: x, patches: [{where: x > 1, add: 10},\n"
                                         "    {where: x > 2, set: 100}, {where: x > 3, add: 1000}]}\n",
                                     NULL);
    const ff_value *bed = problem->materials.of[FF_INPUT_BED];
    assert_true(at(bed, 0.5, 0) == 0.5 && at(bed, 1.5, 0) == 11.5);
    assert_true(at(bed, 2.5, 0) == 100 && at(bed, 3.5, 0) == 1100);
}

static void a_table_is_scaled_linear_and_held_past_its_ends(void **state)
{
    const char *deck =
        BOX "model: shallow_water\ninitial: {depth: 0}\nboundaries: {default: wall}\n"
            "sources: {storm: {type: rain, rate: {table: [[1, 2], [3, 6], [4, 1]], scale: 10}}}\n";
    const ff_value *rate = LOAD(state, deck, NULL)->sources[0].value;
    assert_true(rate->table && !rate->varies_in_time && rate->table->value[1] == 60);
    assert_true(at(rate, 0, 0) == 20 && at(rate, 0, 2) == 40 && at(rate, 0, 3.5) == 35 &&
                at(rate, 0, 9) == 10);

    rate = LOAD(state, deck, "sources.storm.rate.patches=[{where: x > 2, set: 0}]")->sources[0].value;
    assert_true(!rate->table && rate->varies_in_time && at(rate, 1, 2) == 40 && at(rate, 3, 2) == 0);
}

static void defaults_follow_the_order_and_steadiness(void **state)
{
    const ff_case *loaded = *state;
    const char *deck = AIR "boundaries: {default: farfield}\n";
    assert_int_equal(LOAD(state, deck, "numerics.order=1")->numerics.integrator, FF_INTEGRATOR_EULER);
    assert_true(loaded->output.every == 1 && loaded->stop.end == 1 && loaded->stop.steps == INT64_MAX);

    const ff_problem *problem = LOAD(state, deck, "time.steady=true");
    assert_true(problem->steady && problem->numerics.smoothing == problem->model->steady.smoothing);
    assert_true(loaded->output.every == 0 && loaded->stop.tolerance == 1e-6 && loaded->stop.steps == 100000);
    assert_true(isinf(loaded->stop.end));
}

static void settings_reach_items_shorthands_and_constants(void **state)
{
    const ff_case *loaded = *state;
    const ff_problem *problem = LOAD(
        state, AIR "constants: {a: 1, b: 2 * a}\nboundaries: {default: farfield}\noutput: {every: 5}\n",
        "constants.a=4", "time.end=b / 16", "mesh.box.cells[1]=3", "mesh.box.cells.0=b", "model.gamma=5/3",
        "boundaries.default.mach=3", "output.interval=0.25", "initial.density=null", "initial.pressure=9");
    assert_true(loaded->stop.end == 0.5 && loaded->mesh.cell_count == 24 &&
                problem->constants.gamma == 5.0 / 3);
    assert_true(at(problem->boundaries[0].conditions->given.of[FF_INPUT_MACH], 0, 0) == 3);
    assert_true(loaded->output.every == 0 && loaded->output.interval == 0.25);
    assert_null(problem->initial.of[FF_INPUT_DENSITY]);
}

static void aliases_are_copies_and_own_keys_beat_merged_ones(void **state)
{
    const ff_problem *problem = LOAD(state,
                                     AIR "boundaries:\n  xmin: &jet {type: inflow, mach: 2, pressure: 5}\n"
                                         "  xmax: {mach: 3, <<: *jet}\n  default: *jet\n",
                                     "boundaries.xmin.mach=4");
    const ff_prescribed *xmax = &boundary(problem, "xmax")->conditions->given;
    assert_true(at(xmax->of[FF_INPUT_MACH], 0, 0) == 3 && at(xmax->of[FF_INPUT_PRESSURE], 0, 0) == 5);
    assert_true(at(boundary(problem, "xmin")->conditions->given.of[FF_INPUT_MACH], 0, 0) == 4);
    assert_true(at(boundary(problem, "ymin")->conditions->given.of[FF_INPUT_MACH], 0, 0) == 2);
}

static int start(void **state)
{
    *state = calloc(1, sizeof(ff_case));
    return !*state;
}

static int finish(void **state)
{
    case_destroy(*state);
    free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_boundary_takes_from_initial_only_what_it_leaves_out),
        cmocka_unit_test(the_last_where_takes_a_face_and_conditions_follow_in_time),
        cmocka_unit_test(reynolds_number_and_force_reference_come_from_the_free_stream),
        cmocka_unit_test(patches_apply_in_order),
        cmocka_unit_test(a_table_is_scaled_linear_and_held_past_its_ends),
        cmocka_unit_test(defaults_follow_the_order_and_steadiness),
        cmocka_unit_test(settings_reach_items_shorthands_and_constants),
        cmocka_unit_test(aliases_are_copies_and_own_keys_beat_merged_ones),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
