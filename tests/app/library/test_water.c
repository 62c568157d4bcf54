/* What a coupled model does to a flood. */
#include <sys/wait.h>
#include <unistd.h>

#include "tests/app/library/support.h"

#define ROUGH_BED "model.bed={value: 0.01 * x + 0.05 * sin(9 * y), resolution: 0.25}"

enum { CELLS = 160 };

static faceflux_status give(faceflux_simulation *simulation, const char *name, faceflux_array field)
{
    return faceflux_set_fields(simulation, 1, &name, &field, &error);
}

static double last(const faceflux_simulation *simulation, const char *column)
{
    const faceflux_info *info = faceflux_describe(simulation);
    for (int i = 0; i < info->column_count; i++)
        if (strcmp(info->column_names[i], column) == 0)
            return info->history[(info->row_count - 1) * info->column_count + i];
    return NAN;
}

static void scale_depth(faceflux_simulation *simulation, double factor, double added)
{
    double depth[CELLS];
    faceflux_array present = field_of(simulation, "depth");
    for (int i = 0; i < CELLS; i++)
        depth[i] = factor * present.values[i] + added;
    assert_ok(give(simulation, "depth", (faceflux_array){depth, CELLS, 1}));
    present = field_of(simulation, "depth");
    assert_memory_equal(present.values, depth, sizeof depth);
}

static void water_that_is_added_on_terrain_below_the_cell_is_there_and_in_the_budget(void **state)
{
    (void)state;
    faceflux_simulation *simulation = make(basin, NULL, SETTINGS(ROUGH_BED, "boundaries.xmin=wall"));
    scale_depth(simulation, 1, 0.02);
    assert_ok(faceflux_step(simulation, 5, &error));
    scale_depth(simulation, 1, 0.05);
    assert_ok(set(simulation, "numerics.cfl=0.5"));
    assert_ok(faceflux_step(simulation, 5, &error));
    assert_true(fabs(last(simulation, "volume") - CELLS * 0.07) < 1e-12);
    assert_true(fabs(last(simulation, "volume_in") - CELLS * 0.05) < 1e-12);
    assert_true(fabs(last(simulation, "volume_error")) < 1e-12);
    assert_refused(give(simulation, "velocity", (faceflux_array){(double[]){1, 0}, 1, 2}),
                   "belongs to the faces");
    assert_ok(faceflux_close(simulation, &error));
}

static void a_nudge_at_every_step_does_not_brake_a_flood(void **state)
{
    (void)state;
    const char *const *settings = SETTINGS(ROUGH_BED, "boundaries.xmin.level=0.5", "time.dt=0.1");
    faceflux_simulation *plain = make(basin, NULL, settings), *nudged = make(basin, NULL, settings);
    for (int step = 0; step < 60; step++) {
        assert_ok(faceflux_step(plain, 1, &error) | faceflux_step(nudged, 1, &error));
        scale_depth(nudged, 1 + 1e-12, 0);
    }
    assert_ok(faceflux_advance_to(plain, 30, &error) | faceflux_advance_to(nudged, 30, &error));
    assert_true(fabs(last(nudged, "volume") / last(plain, "volume") - 1) < 1e-9);
    assert_ok(faceflux_close(plain, &error) | faceflux_close(nudged, &error));
}

/* The child ends as if it were killed. */
static void a_sea_that_is_set_rests_behind_an_outflow_also_after_a_crash(void **state)
{
    (void)state;
    faceflux_options options = options_for(basin, "out", SETTINGS("boundaries.xmin=outflow", "time.end=100"));
    options.backend = "cpu";
    faceflux_simulation *simulation;
    pid_t child = fork();
    if (child == 0)
        _exit(faceflux_create(NULL, &options, &simulation, NULL) ||
              give(simulation, "level", (faceflux_array){&(double){2}, 1, 1}) ||
              faceflux_step(simulation, 9, NULL));
    int status;
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    options.old_results = FACEFLUX_RESUME;
    assert_ok(faceflux_create(NULL, &options, &simulation, &error));
    assert_ok(faceflux_advance_to_end(simulation, &error));
    assert_true(fabs(last(simulation, "volume") - CELLS * 1.8) < 1e-9);
    assert_ok(faceflux_close(simulation, &error));
}

static void the_saved_frame_has_the_fields_that_were_set_last(void **state)
{
    (void)state;
    const char *const folders[] = {"once", "twice"};
    for (int i = 0; i < 2; i++) {
        faceflux_simulation *simulation = make(basin, folders[i], SETTINGS("initial.level=1"));
        assert_ok(faceflux_step(simulation, 2, &error));
        assert_ok(i ? faceflux_save(simulation, &error) : FACEFLUX_OK);
        scale_depth(simulation, 2, 0);
        assert_ok(faceflux_close(simulation, &error));
    }
    assert_same_results("once", "twice");
}

static void a_pump_moves_what_it_is_told_to(void **state)
{
    (void)state;
    faceflux_simulation *simulation =
        make(basin, NULL,
             SETTINGS("initial.level=2", "boundaries.xmin=wall",
                      "structures={lift: {type: pump, from: [5.5, 1.5], to: [35.5, 1.5], discharge: 0}}"));
    assert_ok(faceflux_step(simulation, 5, &error));
    assert_ok(faceflux_set_number(simulation, "structures.lift.discharge", 0.25, &error));
    assert_ok(faceflux_step(simulation, 5, &error));
    assert_float_equal(last(simulation, "lift.discharge"), 0.25, 1e-6);
    assert_refused(set(simulation, "structures.lift.to=[20.5, 1.5]"), "cannot change");
    assert_ok(faceflux_close(simulation, &error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_folder(water_that_is_added_on_terrain_below_the_cell_is_there_and_in_the_budget),
        in_folder(a_nudge_at_every_step_does_not_brake_a_flood),
        in_folder(a_sea_that_is_set_rests_behind_an_outflow_also_after_a_crash),
        in_folder(the_saved_frame_has_the_fields_that_were_set_last),
        in_folder(a_pump_moves_what_it_is_told_to)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
