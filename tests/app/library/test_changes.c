/* Changing a simulation's deck and its fields. */
#include <sys/stat.h>
#include <unistd.h>

#include "tests/app/library/support.h"

static void a_change_gives_the_bits_of_resuming_with_it(void **state)
{
    (void)state;
    const char *const changes[][2] = {
        {duct, "boundaries.xmax.pressure=8e4"}, {duct, "boundaries.xmax.pressure=9e4 - 1e6 * t"},
        {duct, "boundaries.xmax=slip_wall"},    {duct, "numerics.cfl=0.3"},
        {basin, "boundaries.xmin.level=0.3"},   {basin, "sources={rain: {type: rain, rate: 500}}"}};
    for (size_t i = 0; i < sizeof changes / sizeof changes[0]; i++) {
        char resumed[16], driven[16];
        snprintf(resumed, sizeof resumed, "resumed%zu", i), snprintf(driven, sizeof driven, "driven%zu", i);
        faceflux_options options =
            options_for(changes[i][0], resumed, SETTINGS("time.steps=1", "output.every=1"));
        assert_ok(faceflux_run(NULL, &options, NULL, &error));
        options =
            options_for(changes[i][0], resumed, SETTINGS("time.steps=20", "output.every=1", changes[i][1]));
        options.old_results = FACEFLUX_RESUME;
        assert_ok(faceflux_run(NULL, &options, NULL, &error));

        faceflux_simulation *simulation =
            make(changes[i][0], driven, SETTINGS("time.steps=20", "output.every=1"));
        assert_ok(faceflux_step(simulation, 1, &error));
        assert_ok(set(simulation, changes[i][1]));
        assert_ok(faceflux_advance_to_end(simulation, &error));
        assert_ok(faceflux_close(simulation, &error));
        assert_same_results(resumed, driven);

        options.output = driven; /* whose checkpoint has the changed deck */
        assert_ok(faceflux_run(NULL, &options, NULL, &error));
    }
}

static double last_mach(faceflux_simulation *simulation)
{
    assert_ok(faceflux_advance_to_end(simulation, &error));
    return field_of(simulation, "mach").values[50];
}

static void a_steady_duct_converges_anew_to_each_back_pressure(void **state)
{
    (void)state;
    faceflux_simulation *simulation = make(duct, NULL, SETTINGS("time={steady: {tolerance: 1e-9}}"));
    for (int percent = 95; percent > 60; percent -= 10) {
        assert_ok(faceflux_set_number(simulation, "boundaries.xmax.pressure", 1e3 * percent, &error));
        assert_false(faceflux_describe(simulation)->is_over);
        assert_float_equal(last_mach(simulation), sqrt(5 * (pow(100.0 / percent, 2.0 / 7) - 1)), 1e-6);
    }
    faceflux_array pressure;
    const char *text;
    assert_ok(faceflux_get_surface(simulation, "xmax", "pressure", &pressure, &error));
    assert_int_equal(pressure.rows, 4);
    assert_float_equal(pressure.values[3], 65e3, 0.1);
    assert_ok(set(simulation, "numerics.flux=hllc")); /* which reads the deck again */
    assert_ok(faceflux_get(simulation, "boundaries.xmax.pressure", &text, &error));
    assert_string_equal(text, "65000");
    assert_ok(faceflux_close(simulation, &error));
}

static void a_new_free_stream_reaches_the_far_field(void **state)
{
    (void)state;
    faceflux_simulation *simulation =
        make(duct, NULL, SETTINGS("time={steady: {tolerance: 1e-9}}", "boundaries={default: farfield}"));
    assert_float_equal(last_mach(simulation), 0.4, 1e-6);
    assert_ok(set(simulation, "initial.mach=0.5"));
    assert_float_equal(last_mach(simulation), 0.5, 1e-6);
    assert_ok(faceflux_close(simulation, &error));
}

static void a_raised_gate_fills_a_dry_basin_to_its_level(void **state)
{
    (void)state;
    faceflux_simulation *simulation = make(basin, NULL, NULL);
    assert_ok(faceflux_advance_to(simulation, 10, &error));
    assert_ok(faceflux_set_number(simulation, "boundaries.xmin.level", 0.6, &error));
    assert_ok(faceflux_advance_to_end(simulation, &error));
    assert_float_equal(field_of(simulation, "level").values[39], 0.6, 5e-3);
    assert_ok(faceflux_close(simulation, &error));
}

static void before_the_first_step_a_change_is_the_decks_own(void **state)
{
    (void)state;
    const char *const changes[] = {"boundaries.xmax.pressure=2e4", "model.gamma=1.3", "initial.mach=0.1"};
    for (int i = 0; i < 3; i++) {
        faceflux_simulation *plain = make(duct, NULL, SETTINGS(changes[i])),
                            *changed = make(duct, NULL, NULL);
        assert_ok(set(changed, changes[i]));
        assert_ok(faceflux_step(plain, 9, &error) | faceflux_step(changed, 9, &error));
        assert_same_history(plain, changed);
        assert_ok(faceflux_close(plain, &error) | faceflux_close(changed, &error));
    }
}

static void fields_given_at_the_start_are_an_initial_state(void **state)
{
    (void)state;
    double density[200], pressure[200], level[160];
    for (int i = 0; i < 200; i++)
        density[i] = i % 100 < 50 ? 1 : 0.125, pressure[i] = i % 100 < 50 ? 1 : 0.1;
    faceflux_simulation *plain = make(tube, "plain", NULL),
                        *given = make(tube, "given",
                                      SETTINGS("initial={density: 7, pressure: 3, velocity: [1, 0]}"));
    const faceflux_array arrays[] = {{density, 200, 1}, {pressure, 200, 1}, {(double[]){0, 0}, 1, 2}};
    assert_ok(
        faceflux_set_fields(given, 3, (const char *[]){"density", "pressure", "velocity"}, arrays, &error));
    assert_ok(faceflux_advance_to_end(plain, &error) | faceflux_advance_to_end(given, &error));
    assert_ok(faceflux_close(plain, &error) | faceflux_close(given, &error));
    assert_same_results("plain", "given");

    for (int i = 0; i < 160; i++)
        level[i] = i % 40 < 10 ? 0.5 : 0;
    plain = make(basin, NULL, SETTINGS("initial.level=if(x < 10, 0.5, 0)"));
    given = make(basin, NULL, SETTINGS("initial.level=3"));
    assert_ok(
        faceflux_set_fields(given, 1, (const char *[]){"level"}, &(faceflux_array){level, 160, 1}, &error));
    assert_ok(faceflux_step(plain, 9, &error) | faceflux_step(given, 9, &error));
    assert_same_history(plain, given);
    assert_same_field(plain, given, "max_depth");
    assert_same_field(plain, given, "arrival_time");
    assert_ok(faceflux_close(plain, &error) | faceflux_close(given, &error));
}

static faceflux_status fill(faceflux_simulation *simulation, const char *name, double value)
{
    return faceflux_set_fields(simulation, 1, &name, &(faceflux_array){&value, 1, 1}, &error);
}

static void heating_keeps_the_pressure_and_the_turbulence_and_shortens_the_step(void **state)
{
    (void)state;
    faceflux_simulation *simulation =
        make(duct, NULL,
             SETTINGS("model={name: navier_stokes, viscosity: 2e-5, turbulence: spalart_allmaras}",
                      "initial.mach=0", "boundaries={default: wall}", "numerics.integrator=rk2"));
    assert_ok(faceflux_step(simulation, 2, &error));
    double density = field_of(simulation, "density").values[50],
           turbulence = field_of(simulation, "nu_tilde").values[50];
    assert_ok(fill(simulation, "temperature", 4 * 290));
    assert_float_equal(field_of(simulation, "density").values[50] / density, 0.25, 1e-6);
    assert_float_equal(field_of(simulation, "nu_tilde").values[50] / turbulence, 1, 1e-6);
    assert_ok(faceflux_step(simulation, 1, &error));
    const faceflux_info *info = faceflux_describe(simulation);
    assert_float_equal(info->history[3 * info->column_count + 2] / info->history[info->column_count + 2], 0.5,
                       1e-3);
    assert_ok(faceflux_close(simulation, &error));
}

static void refusals_and_what_is_there_already_change_no_bit(void **state)
{
    (void)state;
    faceflux_simulation *plain = make(duct, NULL, NULL), *tried = make(duct, NULL, NULL);
    assert_ok(faceflux_step(plain, 20, &error) | faceflux_step(tried, 10, &error));
    faceflux_array pressure = field_of(tried, "pressure");
    assert_ok(faceflux_set_fields(tried, 1, (const char *[]){"pressure"}, &pressure, &error));
    assert_ok(set(tried, "boundaries.xmax.pressure=90000") | set(tried, "title=another"));
    assert_refused(fill(tried, "pressure", -1), "pressure must be above 0, but is -1");
    assert_refused(fill(tried, "density", NAN), "must be finite");
    assert_refused(fill(tried, "velocity", 1), "2 or 3 numbers");
    assert_refused(fill(tried, "mach", 1), "it takes: density");
    assert_refused(set(tried, "boundaries.xmax.pressure=-1"), "--set boundaries.xmax.pressure=-1");
    assert_refused(set(tried, "boundaries.xmax.presure=1"), "did you mean 'pressure'");
    assert_refused(set(tried, "model.gamma=1.3"), "model.gamma cannot change");
    assert_refused(set(tried, "initial.mach=0.3"), "initial.mach cannot change");
    assert_refused(set(tried, "mesh.refine=1"), "cannot change its mesh");
    assert_refused(set(tried, "output.every=3"), "cannot change its output");
    assert_refused(set(tried, "time.end=1e-9"), "past that end");
    assert_ok(faceflux_step(tried, 10, &error));
    assert_same_history(plain, tried);
    assert_same_field(plain, tried, "energy");
    assert_ok(faceflux_close(plain, &error) | faceflux_close(tried, &error));
}

static void neither_the_working_folder_nor_the_decks_file_need_stay(void **state)
{
    (void)state;
    FILE *deck = fopen("duct.yaml", "w"), *table = fopen("exit.csv", "w");
    assert_true(fputs(duct, deck) >= 0 && fputs("t,p\n0,9e4\n1,8e4\n", table) >= 0);
    assert_int_equal(fclose(deck) | fclose(table), 0);
    faceflux_simulation *simulation;
    faceflux_options options =
        options_for(NULL, "out", SETTINGS("boundaries.xmax.pressure={table: exit.csv}"));
    assert_ok(faceflux_create("duct.yaml", &options, &simulation, &error));
    assert_int_equal(unlink("duct.yaml") || mkdir("elsewhere", 0700) || chdir("elsewhere"), 0);
    assert_ok(faceflux_step(simulation, 3, &error));
    assert_ok(set(simulation, "numerics.cfl=0.5"));
    assert_ok(faceflux_close(simulation, &error));
    assert_int_equal(access("../out/frames/00000003.h5", F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_folder(a_change_gives_the_bits_of_resuming_with_it),
        in_folder(a_steady_duct_converges_anew_to_each_back_pressure),
        in_folder(a_new_free_stream_reaches_the_far_field),
        in_folder(a_raised_gate_fills_a_dry_basin_to_its_level),
        in_folder(before_the_first_step_a_change_is_the_decks_own),
        in_folder(fields_given_at_the_start_are_an_initial_state),
        in_folder(heating_keeps_the_pressure_and_the_turbulence_and_shortens_the_step),
        in_folder(refusals_and_what_is_there_already_change_no_bit),
        in_folder(neither_the_working_folder_nor_the_decks_file_need_stay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
