#include "solver/solver.h"

#include <stdio.h>
#include <stdlib.h>

#include "solver/backends/host/backends.h"
#include "solver/frames.h"
#include "solver/size.h"
#include "solver/space/cells.h"
#include "solver/space/face_data.h"
#include "solver/space/halo.h"
#include "solver/space/residual.h"
#include "solver/time/explicit.h"
#include "solver/time/implicit.h"
#include "solver/time/last_change.h"

struct ff_solver {
    ff_space space;
    ff_forcing forcing;
    ff_monitors monitors;
    ff_stepper stepper;
    ff_implicit implicit;
    ff_residual residual;
    ff_frames frames;
    ff_solver_info info;
};

static ff_status choose_backend(const ff_ranks *ranks, const char *name, const ff_backend **backend,
                                char why_no_gpu[256], ff_error *error)
{
    const ff_backend *const backends[] = {&backend_cuda, &backend_cpu, &backend_reference};
    size_t bytes;
    bool automatic = !name || !strcmp(name, "auto");
    if (automatic || !strcmp(name, "cuda"))
        cuda_take_device(ranks);
    if (automatic) {
        int64_t lacking = cuda_free_bytes(&bytes, error) != FF_OK;
        snprintf(why_no_gpu, 256, "%.255s", lacking ? error->message : "another rank has none");
        ranks_sum(ranks, &lacking, 1);
        why_no_gpu[lacking ? strcspn(why_no_gpu, ";") : 0] = '\0';
        name = lacking ? "cpu" : "cuda";
    }
    for (int i = 0; i < FF_LENGTH(backends); i++)
        if (!strcmp(name, backends[i]->name)) {
            *backend = backends[i];
            return FF_OK;
        }
    return FF_FAIL(error, FF_BAD_INPUT, "there is no back end '%s' (there are: auto, cuda, cpu, reference)",
                   name);
}

ff_status solver_pick_backend(const char *name, const char **picked, ff_error *error)
{
    const ff_backend *backend;
    size_t bytes;
    FF_TRY(choose_backend(NULL, name, &backend, (char[256]){0}, error));
    *picked = backend->name;
    return backend == &backend_cuda ? cuda_free_bytes(&bytes, error) : FF_OK;
}

/* Each array once, though cells around a tile are read again, mostly from a cache. */
static double stage_bytes(const ff_space *space, int stages)
{
    const ff_sizes *sizes = &space->kernels->sizes;
    int kept = space->problem->model->preconditioned_fluxes
                   ? 0
                   : sizes->auxiliary; /* or only steady runs use them */
    double doubles = 1 + (3 - 1.0 / stages) * sizes->states + (kept + 0.5) / stages +
                     (space->stage.cell_data ? sizes->cell_data : 0);
    doubles += space->stage.even.volume; /* -1 for a row that is not read */
    for (int k = 0;
         space->stage.cell_data && k < sizes->cell_data && k < FF_LENGTH(space->stage.even.cell_data); k++)
        doubles += space->stage.even.cell_data[k];
    if (space->sloped && !sizes->fused)
        doubles += sizes->states + 2.0 * sizes->far_pitch * sizes->scalar_bytes / sizeof(double);
    return space->tile_bytes ? (double)space->tile_bytes + sizeof(double) * doubles * space->stage.cells : 0;
}

/* Everything that can find fault with the user's values. */
static ff_status take_inputs(ff_solver *solver, const ff_solver_options *options, double **face_data,
                             ff_error *error)
{
    ff_space *space = &solver->space;
    const ff_problem *problem = space->problem;
    space->stage.physics = physics_of(&problem->constants, &problem->numerics);
    space->stage.physics.steady = problem_steps_locally(problem);
    space->stage.physics.implicit = problem->implicit;
    space->stage.physics.shock_sensor = problem_senses_shocks(problem);
    space->frame_slots = options->frame_slots;
    FF_TRY(frames_measure(&solver->frames, space, error));
    space->hooks = problem->model->space_hooks;
    if (space->hooks && !(space->model_data = ff_allocate(1, space->hooks->data_bytes, error)))
        return FF_SYSTEM_FAILED;
    FF_TRY(space->backend->open(space, options, error));
    FF_TRY(space->hooks ? space->hooks->prepare(space, error) : FF_OK);
    FF_TRY(cells_create(space, error));
    FF_TRY(face_data_create(space, face_data, error));
    FF_TRY(forcing_create(&solver->forcing, space, error));
    return monitors_create(&solver->monitors, space, error);
}

static ff_status get_ready(ff_solver *solver, double *face_data, ff_error *error)
{
    ff_space *space = &solver->space;
    if (space->problem->numerics.precision == FF_SINGLE_PRECISION)
        space->host->halve_face_data(face_data, space->mesh->face_count);
    FF_TRY(space->backend->build(space, face_data, error));
    FF_TRY(halo_create(space, error));
    FF_TRY(stepper_create(&solver->stepper, space, &solver->forcing, &solver->monitors, error));
    if (space->problem->implicit)
        FF_TRY(implicit_create(&solver->implicit, &solver->stepper, error));
    FF_TRY(frames_create(&solver->frames, space, &solver->monitors, error));
    ff_solver_info info = {
        .backend = space->backend->name,
        .stages = space->problem->multirate ? FF_SUBSTEPS : solver->stepper.schedule.stages,
        .column_count = (int)solver->monitors.columns.count,
        .columns = (const char *const *)solver->monitors.columns.items,
        .residual_columns = solver->monitors.residual_columns,
        .kept_count = (int)space->kept.count,
        .kept = space->kept.items,
        .own_cells = space->stage.cells,
        .frame_doubles = space->frame_doubles,
        .site_count = solver->frames.site_count,
        .sites = solver->frames.sites,
        .surface_offset = solver->frames.surface_offset,
        .halo_cells = space->ghosts.count,
        .halo_bytes = (int64_t)sizeof(double) * space->host->sizes.states * space->ghosts.count,
        .has_gradients = space->frame_gradients,
        .device_bytes = space->backend == &backend_cuda ? space->array_bytes : 0};
    info.double_cost = space->double_cost;
    info.stage_bytes = stage_bytes(space, solver->stepper.schedule.stages);
    info.state_count = model_count_variables(space->problem->model, space->mesh->dimension);
    memcpy(info.device, space->device, sizeof info.device);
    memcpy(info.why_no_gpu, solver->info.why_no_gpu, sizeof info.why_no_gpu);
    solver->info = info;
    return FF_OK;
}

typedef enum { TO_CHECK, TO_RUN, TO_RUN_WITH_GRADIENTS } purpose;

static ff_status set_up(const ff_problem *problem, const ff_mesh *mesh, const ff_solver_options *options,
                        purpose aim, ff_solver **solver, ff_error *error)
{
    const ff_ranks *ranks = mesh->part.ranks;
    ff_status status = collective_status(ranks, FF_NEW(*solver, 1, error), error);
    if (status != FF_OK || !*solver) {
        free(*solver);
        *solver = NULL;
        return status;
    }
    ff_space *space = &(*solver)->space;
    double *face_data = NULL;
    space->problem = problem;
    space->mesh = mesh;
    space->ranks = ranks;
    space->frame_gradients = aim == TO_RUN_WITH_GRADIENTS;
    status = choose_backend(ranks, options->backend, &space->backend, (*solver)->info.why_no_gpu, error);
    if (status == FF_OK && aim != TO_CHECK)
        status = size_check_mesh(problem, mesh, space->backend->name, error);
    if (status == FF_OK)
        status = take_inputs(*solver, options, &face_data, error);
    if (status == FF_OK && aim != TO_CHECK)
        status = get_ready(*solver, face_data, error);
    free(face_data);
    status = collective_status(ranks, status, error);
    if (status != FF_OK) {
        solver_destroy(*solver);
        *solver = NULL;
    }
    return status;
}

ff_status solver_create(const ff_problem *problem, const ff_mesh *mesh, const ff_solver_options *options,
                        ff_solver **solver, ff_error *error)
{
    return set_up(problem, mesh, options, TO_RUN, solver, error);
}

ff_status solver_create_with_gradients(const ff_problem *problem, const ff_mesh *mesh,
                                       const ff_solver_options *options, ff_solver **solver, ff_error *error)
{
    return set_up(problem, mesh, options, TO_RUN_WITH_GRADIENTS, solver, error);
}

ff_status solver_check(const ff_problem *problem, const ff_mesh *mesh, ff_outflow_survey *surveys,
                       ff_error *error)
{
    ff_solver *solver;
    FF_TRY(set_up(problem, mesh, &(ff_solver_options){.backend = "reference"}, TO_CHECK, &solver, error));
    if (surveys && solver->space.hooks)
        solver->space.hooks->survey(&solver->space, surveys);
    solver_destroy(solver);
    return FF_OK;
}

void solver_destroy(ff_solver *solver)
{
    if (!solver)
        return;
    free(solver->residual.series);
    free(solver->frames.sites);
    implicit_destroy(&solver->implicit);
    stepper_destroy(&solver->stepper);
    monitors_destroy(&solver->monitors);
    forcing_destroy(&solver->forcing);
    space_destroy(&solver->space);
    free(solver);
}

const ff_solver_info *solver_info(const ff_solver *solver)
{
    return &solver->info;
}

ff_position solver_position(const ff_solver *solver)
{
    return stepper_position(&solver->stepper);
}

ff_status solver_start(ff_solver *solver, ff_rows *rows, ff_error *error)
{
    return collective_status(solver->space.ranks, stepper_start(&solver->stepper, rows, error), error);
}

ff_status solver_advance(ff_solver *solver, int64_t last_step, double until, ff_rows *rows, ff_error *error)
{
    ff_status status = solver->space.problem->implicit
                           ? implicit_advance(&solver->implicit, last_step, until, rows, error)
                           : explicit_advance(&solver->stepper, last_step, until, rows, error);
    solver->info.implicit_evaluations = solver->implicit.iteration.evaluations;
    return collective_status(solver->space.ranks, status, error);
}

void solver_aim(ff_solver *solver, double share)
{
    solver->implicit.aim = share;
}

ff_status solver_last_change(ff_solver *solver, int64_t limit, ff_change *change, ff_error *error)
{
    return collective_status(solver->space.ranks,
                             last_change_find(&solver->space, &solver->forcing, limit, change, error), error);
}

ff_status solver_frame_begin(ff_solver *solver, int slot, ff_error *error)
{
    return collective_status(solver->space.ranks, frames_send(&solver->frames, &solver->stepper, slot, error),
                             error);
}

ff_status solver_frame_wait(ff_solver *solver, int slot, const double **frame, ff_error *error)
{
    return solver->space.backend->await_frame(&solver->space, slot, frame, error);
}

ff_status solver_monitor_table(ff_solver *solver, int monitor, ff_monitor_table *table, ff_error *error)
{
    bool needs_evaluation = solver->space.problem->monitors[monitor].type == FF_MONITOR_FORCE;
    ff_status status = needs_evaluation ? stepper_evaluate(&solver->stepper, error) : FF_OK;
    if (status == FF_OK)
        status = monitors_table(&solver->monitors, monitor, table, error);
    return collective_status(solver->space.ranks, status, error);
}

static double *kept_part(const ff_solver *solver, double *state)
{
    return state + (int64_t)solver->info.state_count * solver->info.own_cells;
}

ff_status solver_save(ff_solver *solver, double *state, ff_error *error)
{
    time_average_sample(&solver->monitors.time_average, &solver->space, FF_SAMPLE_BETWEEN_STEPS);
    ff_status status = cells_save(&solver->space, solver->stepper.controller->now.current, state, error);
    if (status == FF_OK && solver->space.hooks)
        status =
            solver->space.hooks->save(&solver->space, solver->stepper.controller->now.current, state, error);
    if (status == FF_OK)
        status = space_save_kept(&solver->space, kept_part(solver, state), error);
    return collective_status(solver->space.ranks, status, error);
}

static ff_status restore(ff_solver *solver, double *state, const ff_position *position, ff_bed_change *change,
                         ff_error *error)
{
    *change = (ff_bed_change){0};
    if (solver->space.hooks)
        FF_TRY(solver->space.hooks->restore(&solver->space, solver->stepper.controller->now.current, state,
                                            change, error));
    FF_TRY(cells_restore(&solver->space, solver->stepper.controller->now.current, state, position != NULL,
                         error));
    if (!position)
        return FF_OK;
    FF_TRY(space_restore_kept(&solver->space, kept_part(solver, state), error));
    FF_TRY(stepper_move_to(&solver->stepper, position, error));
    time_average_resume(&solver->monitors.time_average, &solver->space);
    return stepper_evaluate(&solver->stepper,
                            error); /* reductions take their memory before a graph records them */
}

ff_status solver_restore(ff_solver *solver, double *state, const ff_position *position, ff_bed_change *change,
                         ff_error *error)
{
    return collective_status(solver->space.ranks, restore(solver, state, position, change, error), error);
}

ff_status solver_get_field(ff_solver *solver, int field, double *values, ff_error *error)
{
    return collective_status(solver->space.ranks,
                             frames_get_field(&solver->frames, &solver->stepper, field, values, error),
                             error);
}

ff_status solver_set_fields(ff_solver *solver, const ff_given_fields *given, double *state, ff_error *error)
{
    const ff_position position = solver_position(solver);
    FF_TRY(collective_status(solver->space.ranks, stepper_evaluate(&solver->stepper, error), error));
    double before = stepper_total(&solver->stepper);
    FF_TRY(solver_save(solver, state, error));
    FF_TRY(collective_status(solver->space.ranks, given_fields_apply(given, &solver->space, state, error),
                             error));
    FF_TRY(solver_restore(solver, state, &position, &(ff_bed_change){0}, error));
    stepper_adopt_state(&solver->stepper, before);
    return FF_OK;
}

/* Moving to where it is wakes the dry tiles. */
ff_status solver_renew_constants(ff_solver *solver, ff_error *error)
{
    const ff_position position = solver_position(solver);
    ff_status status = forcing_renew_constants(&solver->forcing, &solver->space, error);
    if (status == FF_OK)
        status = stepper_move_to(&solver->stepper, &position, error);
    return collective_status(solver->space.ranks, status, error);
}

ff_space *solver_space(ff_solver *solver)
{
    return &solver->space;
}

double *solver_state(ff_solver *solver)
{
    return space_state(&solver->space, solver->stepper.controller->now.current);
}

ff_status solver_residual(ff_solver *solver, double *u, double *residual, ff_error *error)
{
    ff_status status = residual_evaluate(&solver->residual, &solver->space, &solver->forcing,
                                         solver->stepper.controller->now, u, residual, error);
    return collective_status(solver->space.ranks, status, error);
}
