/* `PROGRAM BACKEND`, alone or under mpirun: R(u) against theory, and against the reference's
 * bits. */
#include "app/case/case.h"
#include "solver/space/space.h"
#include "tests/mesh/support.h"

static const char *backend;
static ff_ranks *ranks;

const ff_kernels *eroding_host(void), *eroding_portable(void), *eroding_cuda(void) __attribute__((weak));

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
const ff_kernels *__real_kernels_find(const char *model, int dimension, const char *target);
const ff_kernels *__wrap_kernels_find(const char *model, int dimension, const char *target);

const ff_kernels *__wrap_kernels_find(const char *model, int dimension, const char *target)
{
    if (strcmp(model, "eroding") != 0)
        return __real_kernels_find(model, dimension, target);
    return !strcmp(target, "host")   ? eroding_host()
           : !strcmp(target, "cuda") ? eroding_cuda()
                                     : eroding_portable();
}
/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct {
    ff_case loaded;
    ff_model model;
    ff_solver *solver;
    ff_space *space;
    double *residual;
} run;

static void start(run *self, const char *deck, const char *model, const char *on, const ff_ranks *team)
{
    ff_error error;
    ff_rows rows;
    test_path folder = scratch_folder(), path = write_file(&folder, "deck.yaml", deck);
    assert_ok(case_load(&(ff_case_request){.path = path.text, .ranks = team}, &self->loaded, &error));
    remove_folder(&folder);
    self->model = *self->loaded.problem.model;
    self->model.name = model ? model : self->model.name;
    self->loaded.problem.model = &self->model;
    assert_ok(solver_create(&self->loaded.problem, &self->loaded.mesh, &(ff_solver_options){.backend = on},
                            &self->solver, &error));
    assert_ok(solver_start(self->solver, &rows, &error));
    self->space = solver_space(self->solver);
    assert_ok(FF_SPACE_ARRAY(self->space, self->residual,
                             self->space->host->sizes.states * self->space->stage.stride, NULL, &error));
    assert_ok(solver_residual(self->solver, solver_state(self->solver), self->residual, &error));
}

static void stop(run *self)
{
    solver_destroy(self->solver);
    case_destroy(&self->loaded);
}

enum { MAX_CELLS = 4096, MAX_STATES = 5 };

/* By the whole mesh's numbers, with zeros in other ranks' cells. */
typedef struct {
    double at[MAX_CELLS][MAX_STATES];
} values;

static int64_t number_at(const run *self, int32_t index)
{
    return mesh_cell_number(&self->loaded.mesh, self->space->order[index]);
}

static void fetch(const run *self, const double *vector, values *out)
{
    ff_error error;
    static double row[MAX_CELLS];
    const ff_stage *stage = &self->space->stage;
    memset(out, 0, sizeof *out);
    for (int k = 0; k < self->space->host->sizes.states; k++) {
        assert_ok(space_download(self->space, row, vector + k * stage->stride,
                                 (size_t)stage->cells * sizeof *row, &error));
        for (int32_t index = 0; index < stage->cells; index++)
            out->at[number_at(self, index)][k] = row[index];
    }
    ranks_sum(self->space->ranks, (int64_t *)out, (int64_t)MAX_CELLS * MAX_STATES);
}

/* R(u) / V is `exact` in every cell, if that is given. A forward step of 1e-4 is u - dt R / V, if
 * `is_explicit`. */
static void check(const char *deck, const char *model, const double *exact, bool is_explicit)
{
    ff_error error;
    ff_rows rows;
    static values got, expected, before, after;
    run tried = {0}, plain = {0};
    start(&tried, deck, model, backend, ranks);
    start(&plain, deck, model, "reference", NULL);
    fetch(&tried, tried.residual, &got);
    fetch(&plain, plain.residual, &expected);
    assert_memory_equal(&got, &expected, sizeof got);

    fetch(&tried, solver_state(tried.solver), &before);
    assert_ok(solver_advance(tried.solver, 1, INFINITY, &rows, &error));
    fetch(&tried, solver_state(tried.solver), &after);
    for (int32_t cell = 0; cell < plain.loaded.mesh.cell_count; cell++)
        for (int k = 0; k < plain.space->host->sizes.states; k++) {
            double rate = got.at[cell][k] / plain.loaded.mesh.cell_volume[cell];
            if (exact)
                assert_near(rate, exact[k], 2e-5);
            if (is_explicit)
                assert_near(after.at[cell][k], before.at[cell][k] - 1e-4 * rate, 1e-13);
        }
    stop(&tried);
    stop(&plain);
}

#define STEP "time: {steps: 1, dt: 1e-4}\nnumerics: {limiter: none, integrator: euler}\n"
#define TRIANGLES "mesh: {box: {cells: [41, 37], shape: triangle, jitter: 0.2, shuffle: true}}\n"
#define RAMP                                                                                                 \
    STEP TRIANGLES "model: {name: transport, velocity: [1, -2], diffusivity: 0.001}\n"                       \
                   "initial: {concentration: 2 * x + 3 * y}\nboundaries: {default: {type: value, "           \
                   "concentration: 2 * x + 3 * y}}\n"

TEST(a_ramp_s_residual_is_its_advection)
{
    check(RAMP, NULL, (double[]){1 * 2 - 2 * 3}, true);
}

TEST(a_source_sees_the_gradients)
{
    check(RAMP, "eroding", (double[]){1 * 2 - 2 * 3 + 2 * 2 + 3 * 3}, true);
}

TEST(a_uniform_gas_s_residual_is_its_body_force)
{
    check(STEP
          "mesh: {box: {cells: [9, 8, 7], shape: tet, jitter: 0.2}}\n"
          "model: {name: navier_stokes, viscosity: 0.001, body_force: [1, 2, 3]}\n"
          "initial: {density: 1, pressure: 1, velocity: [0.5, 0, 0.25]}\nboundaries: {default: farfield}",
          NULL, (double[]){0, -1, -2, -3, -(0.5 * 1 + 0.25 * 3)}, true);
}

TEST(a_lake_has_no_residual_and_a_stream_s_is_its_rain_and_friction)
{
    check(STEP TRIANGLES "model: {name: shallow_water, bed: 0.3 * sin(9 * x) * y}\ninitial: {level: 0.1}\n"
                         "boundaries: {default: wall}",
          NULL, (double[]){0, 0, 0}, true);
    double drag = 9.81 * 0.03 * 0.03 * 5 / cbrt(8);
    check(
        STEP
        "mesh: {box: {cells: [30, 30]}, periodic: [[xmin, xmax], [ymin, ymax]]}\n"
        "model: {name: shallow_water, manning: 0.03, gravity: 9.81}\ninitial: {depth: 8, velocity: [3, -4]}\n"
        "sources: {storm: {type: rain, rate: 3600 * (1 + t)}}",
        NULL, (double[]){-0.001, 3 * drag, -4 * drag}, false);
}

TEST(a_viscous_flow_with_a_shock_steps_by_its_residual)
{
    check(STEP TRIANGLES "model: {name: navier_stokes, viscosity: 0.001}\nboundaries: {default: wall}\n"
                         "initial: {density: 1 + y, pressure: 'x < 0.4 ? 2 : 1', velocity: [sin(7 * y), x]}",
          NULL, NULL, true);
}

int main(int argc, char **argv)
{
    ff_error error;
    if (argc != 2 || ranks_start(argv, &ranks, &error) != FF_OK)
        return 2;
    if (solver_pick_backend(argv[1], &backend, &error) != FF_OK)
        return 77;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ramp_s_residual_is_its_advection),
        cmocka_unit_test(a_source_sees_the_gradients),
        cmocka_unit_test(a_uniform_gas_s_residual_is_its_body_force),
        cmocka_unit_test(a_lake_has_no_residual_and_a_stream_s_is_its_rain_and_friction),
        cmocka_unit_test(a_viscous_flow_with_a_shock_steps_by_its_residual),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    ranks_finish(ranks);
    return failed;
}
