/* Stepping a simulation, and reading it. */
#include <glob.h>
#include <signal.h>
#include <unistd.h>

#include "tests/app/library/support.h"

static void run(const char *deck, const char *output, const char *const *settings)
{
    faceflux_options options = options_for(deck, output, settings);
    assert_ok(faceflux_run(NULL, &options, NULL, &error));
}

static void read_everything(faceflux_simulation *simulation)
{
    for (int i = 0; i < faceflux_describe(simulation)->field_count; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s", faceflux_describe(simulation)->field_names[i]);
        faceflux_array field;
        if (faceflux_get_field(simulation, name, &field, &error) != FACEFLUX_OK)
            assert_non_null(strstr(error.message, "name it in output.fields from the start"));
    }
}

static void any_batches_with_looks_between_them_give_the_bits_of_a_run(void **state)
{
    (void)state;
    const struct {
        const char *deck, *const *settings;
    } cases[] = {{tube, SETTINGS("output.time_average=true")},
                 {tube, SETTINGS("numerics={order: 1, precision: double}", "output={interval: 0.03}")},
                 {duct, SETTINGS("time={steady: {tolerance: 1e-9}}", "boundaries.xmax.pressure=8e4")},
                 {duct, SETTINGS("time.dt=1e-3", "numerics.integrator=bdf2")},
                 {basin, SETTINGS("boundaries.xmin.level=0.3", "time.end=30",
                                  "output={every: 7, fields: [max_hazard, max_depth]}")},
                 {basin, SETTINGS("boundaries.xmin.level=0.3", "time.end=30",
                                  "model.bed={value: 0.01 * x + 0.05 * sin(9 * y), resolution: 0.25}")}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        char whole[16], parts[16];
        snprintf(whole, sizeof whole, "whole%zu", i), snprintf(parts, sizeof parts, "parts%zu", i);
        run(cases[i].deck, whole, cases[i].settings);
        faceflux_simulation *simulation = make(cases[i].deck, parts, cases[i].settings);
        read_everything(simulation);
        for (int batch = 1; !faceflux_describe(simulation)->is_over; batch++) {
            assert_ok(faceflux_step(simulation, batch, &error));
            read_everything(simulation);
        }
        assert_ok(faceflux_close(simulation, &error));
        assert_same_results(whole, parts);
    }
}

static void sods_plateau_is_where_theory_has_it_and_nothing_is_written(void **state)
{
    (void)state;
    faceflux_simulation *simulation = make(tube, NULL, NULL);
    assert_ok(faceflux_advance_to_end(simulation, &error));
    assert_float_equal(field_of(simulation, "cell_center").values[3 * 75L], 0.755, 1e-6);
    assert_float_equal(field_of(simulation, "pressure").values[75], 0.30313, 2e-3); /* Toro 2009, table 4.3 */
    assert_float_equal(field_of(simulation, "velocity").values[3 * 75L], 0.92745, 5e-3);
    assert_float_equal(field_of(simulation, "cell_volume").values[75], 1e-4, 1e-10);
    assert_refused(faceflux_save(simulation, &error), "no output folder");
    assert_ok(faceflux_close(simulation, &error));
    assert_int_equal(glob("*", 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
}

static void the_vorticity_of_a_rigid_rotation_is_twice_its_rate(void **state)
{
    (void)state;
    faceflux_simulation *simulation =
        make(tube, NULL,
             SETTINGS("mesh.box={cells: [8, 8]}", "numerics.order=1",
                      "initial={density: 1, pressure: 9, velocity: [-y / 4, x / 4]}"));
    assert_float_equal(field_of(simulation, "vorticity").values[3 * 27L + 2], 0.5, 1e-6);
    assert_ok(faceflux_close(simulation, &error));
}

static void advancing_past_the_end_is_a_run_with_that_end(void **state)
{
    (void)state;
    run(tube, "whole", SETTINGS("time.end=0.3"));
    faceflux_simulation *simulation = make(tube, "parts", NULL);
    assert_ok(faceflux_step(simulation, 10, &error));
    assert_ok(faceflux_advance_to(simulation, 0.3, &error));
    assert_true(faceflux_describe(simulation)->time == 0.3);
    assert_refused(faceflux_step(simulation, 1, &error), "set a later time.end");
    assert_refused(faceflux_advance_to(simulation, 0.1, &error), "cannot advance to t = 0.1 from t = 0.3");
    assert_refused(faceflux_advance_to(simulation, NAN, &error), "cannot advance");
    assert_ok(faceflux_close(simulation, &error));
    assert_same_results("whole", "parts");
}

static void no_sliver_of_a_step_lies_between_a_pause_and_a_frame(void **state)
{
    (void)state;
    faceflux_simulation *simulation = make(tube, NULL, SETTINGS("output={interval: 0.1}", "time.end=0.8"));
    const double times[] = {0.3, 0.1 * 3, 0.6, 0.7, 0.1 + 0.7};
    for (int i = 0; i < 5; i++)
        assert_ok(faceflux_advance_to(simulation, times[i], &error));
    const faceflux_info *info = faceflux_describe(simulation);
    assert_true(info->is_over);
    assert_string_equal(info->column_names[2], "dt");
    for (int64_t row = 1; row < info->row_count; row++)
        assert_true(info->history[row * info->column_count + 2] > 1e-9);
    assert_ok(faceflux_close(simulation, &error));
}

static void a_simulation_that_is_closed_early_resumes_to_an_unbroken_run(void **state)
{
    (void)state;
    run(tube, "whole", NULL);
    faceflux_simulation *simulation = make(tube, "parts", NULL);
    assert_ok(faceflux_step(simulation, 33, &error));
    assert_ok(faceflux_close(simulation, &error));
    assert_int_equal(access("parts/frames/00000033.h5", F_OK), 0);
    faceflux_options options = options_for(tube, "parts", NULL);
    assert_refused(faceflux_create(NULL, &options, &simulation, &error), "already holds results");
    options.old_results = FACEFLUX_RESUME;
    assert_ok(faceflux_create(NULL, &options, &simulation, &error));
    assert_true(faceflux_describe(simulation)->history[0] == 33);
    assert_ok(faceflux_advance_to_end(simulation, &error));
    assert_ok(faceflux_close(simulation, &error));
    assert_same_results("whole", "parts");
}

static int signal_once(void *context)
{
    return --*(int *)context == 0 ? SIGINT : 0;
}

static void a_signal_leaves_a_checkpoint_and_a_simulation_that_goes_on(void **state)
{
    (void)state;
    run(tube, "whole", NULL);
    faceflux_simulation *simulation;
    faceflux_options options = options_for(tube, "parts", NULL);
    options.signal = signal_once;
    options.context = &(int){4};
    assert_ok(faceflux_create(NULL, &options, &simulation, &error));
    assert_status(faceflux_advance_to(simulation, 0.2, &error), FACEFLUX_STOPPED + SIGINT);
    assert_false(faceflux_describe(simulation)->is_over);
    assert_int_equal(access("parts/checkpoint.h5", F_OK), 0);
    assert_ok(faceflux_advance_to_end(simulation, &error));
    assert_ok(faceflux_close(simulation, &error));
    assert_same_results("whole", "parts");
}

static void an_unconverged_run_says_so(void **state)
{
    (void)state;
    faceflux_simulation *simulation =
        make(duct, NULL, SETTINGS("time={steps: 10, steady: {method: explicit}}"));
    assert_status(faceflux_advance_to_end(simulation, &error), FACEFLUX_NOT_MET);
    assert_non_null(strstr(error.message, "not converged within 10 steps"));
    assert_refused(faceflux_advance_to(simulation, 20, &error), "a steady run has no time");
    assert_ok(faceflux_close(simulation, &error));
}

static void bad_calls_are_refused_by_name(void **state)
{
    (void)state;
    faceflux_simulation *simulation;
    faceflux_array field;
    const char *text;
    assert_refused(faceflux_create(NULL, NULL, &simulation, &error), "no deck");
    assert_refused(
        faceflux_create("wing.yaml", &(faceflux_options){.text = "\nmodle: {}"}, &simulation, &error),
        "wing.yaml:2:1");
    assert_null(simulation);
    assert_status(faceflux_step(NULL, 1, NULL), FACEFLUX_BAD_INPUT);
    assert_ok(faceflux_close(NULL, NULL));
    simulation = make(duct, NULL, NULL);
    assert_refused(faceflux_get_field(simulation, "presure", &field, &error), "did you mean 'pressure'");
    assert_refused(faceflux_get_surface(simulation, "xmx", "cp", &field, &error), "did you mean 'xmax'");
    assert_refused(faceflux_get(simulation, "boundaries.xmax.presure", &text, &error),
                   "did you mean 'pressure'");
    assert_refused(faceflux_step(simulation, -1, &error), "0 or more");
    assert_ok(faceflux_close(simulation, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_folder(any_batches_with_looks_between_them_give_the_bits_of_a_run),
        in_folder(sods_plateau_is_where_theory_has_it_and_nothing_is_written),
        in_folder(the_vorticity_of_a_rigid_rotation_is_twice_its_rate),
        in_folder(advancing_past_the_end_is_a_run_with_that_end),
        in_folder(no_sliver_of_a_step_lies_between_a_pause_and_a_frame),
        in_folder(a_simulation_that_is_closed_early_resumes_to_an_unbroken_run),
        in_folder(a_signal_leaves_a_checkpoint_and_a_simulation_that_goes_on),
        in_folder(an_unconverged_run_says_so),
        in_folder(bad_calls_are_refused_by_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
