#include "solver/frames.h"

#include "solver/monitors/surface.h"
#include "solver/space/corners.h"
#include "solver/space/order.h"
#include "solver/space/residual.h"

/* The numbers that a frame has for each cell, of those fields. */
static int width_of(const ff_problem *problem, const int *fields, int count)
{
    int width = 0;
    for (int i = 0; i < count; i++)
        width += problem->model->fields[fields[i]].vector ? 3 : 1;
    return width;
}

static bool shows_surfaces(const ff_space *space)
{
    return space->problem->shows_surfaces && space->frame_slots > 0;
}

/* The own cells' boundary faces, boundary by boundary. */
static ff_status list_sites(ff_frames *self, const ff_space *space, ff_error *error)
{
    const ff_problem *problem = space->problem;
    const ff_mesh *mesh = space->mesh;
    FF_SCOPED int32_t *next = NULL;
    FF_TRY(FF_NEW(next, problem->boundary_count + 1, error));
    for (int32_t bface = 0; bface < mesh->boundary_face_count; bface++)
        if (mesh_owns(mesh, mesh->face_cells[mesh->boundary_faces[bface]][0]))
            next[problem->boundary_of_face[bface] + 1]++;
    for (int boundary = 0; boundary < problem->boundary_count; boundary++)
        next[boundary + 1] += next[boundary];
    self->site_count = next[problem->boundary_count];
    FF_TRY(FF_NEW(self->sites, self->site_count, error));
    for (int32_t bface = 0; bface < mesh->boundary_face_count; bface++) {
        int boundary = problem->boundary_of_face[bface];
        if (mesh_owns(mesh, mesh->face_cells[mesh->boundary_faces[bface]][0]))
            self->sites[next[boundary]++] = surface_site(mesh, bface, surface_reference(problem, boundary));
    }
    return FF_OK;
}

ff_status frames_measure(ff_frames *self, ff_space *space, ff_error *error)
{
    const ff_problem *problem = space->problem;
    int64_t width = width_of(problem, problem->fields, problem->field_count) +
                    2 * width_of(problem, problem->averaged, problem->averaged_count);
    FF_TRY(shows_surfaces(space) ? list_sites(self, space, error) : FF_OK);
    self->surface_offset = width * order_count_own(space->mesh);
    space->frame_doubles = self->surface_offset + FF_SITE_ROWS * (int64_t)self->site_count;
    for (int i = 0; i < problem->field_count; i++)
        space->frame_gradients |= problem->model->fields[problem->fields[i]].from_gradient;
    return FF_OK;
}

/* Moves `offset` past them. */
static ff_status plan_fields(ff_job *job, ff_space *space, int64_t *offset, ff_error *error)
{
    const ff_problem *problem = space->problem;
    *job = space_cell_job(space, FF_JOB_FIELDS);
    job->place = space->stage.number;
    if (space->place != space->order)
        FF_TRY(FF_SPACE_ARRAY(space, job->place, space->stage.cells, space->place, error));
    job->with_gradients = space->frame_gradients;
    job->column_count = problem->field_count;
    FF_TRY(FF_SPACE_ARRAY(space, job->columns, problem->field_count, NULL, error));
    for (int i = 0; i < problem->field_count; i++) {
        int width = width_of(problem, problem->fields + i, 1);
        if (problem->model->fields[problem->fields[i]].is_step) {
            job->step_field = problem->fields[i];
            FF_TRY(FF_SPACE_ARRAY(space, job->stable_steps, space->stage.stride, NULL, error));
        }
        ff_column column = {problem->fields[i], 0, width, width, *offset, 1};
        FF_TRY(space_upload(space, job->columns + i, &column, sizeof column, error));
        *offset += (int64_t)width * space->stage.cells;
    }
    return FF_OK;
}

static ff_status plan_surfaces(ff_frames *self, ff_space *space, ff_error *error)
{
    const ff_sizes *sizes = &space->host->sizes;
    ff_job *job = &self->jobs[self->job_count++];
    *job = (ff_job){
        .kind = FF_JOB_SURFACE, .count = self->site_count, .offset = self->surface_offset, .missing = NAN};
    FF_TRY(FF_SPACE_ARRAY(space, job->sites, self->site_count, self->sites, error));
    return FF_SPACE_ARRAY(space, self->boundary_fluxes,
                          (int64_t)(sizes->states + sizes->surface_values) * space->stage.boundary_faces,
                          NULL, error);
}

ff_status frames_create(ff_frames *self, ff_space *space, ff_monitors *monitors, ff_error *error)
{
    int64_t offset = 0;
    FF_TRY(plan_fields(&self->jobs[self->job_count++], space, &offset, error));
    FF_TRY(time_average_create(&monitors->time_average, space, offset, error));
    if (space->problem->averaged_count > 0) {
        self->jobs[self->job_count] = monitors->time_average.job;
        self->jobs[self->job_count++].place = self->jobs[0].place;
    }
    return shows_surfaces(space) ? plan_surfaces(self, space, error) : FF_OK;
}

/* Finds the present state's boundary fluxes with the residual operator, which leaves nothing that a step
 * reads: the buffer behind the current one is a step's to overwrite. A formula that has just gone bad is
 * for the next step to report, and only costs this frame its surfaces' values. So too the cells' stable
 * steps. */
static ff_status evaluate(ff_frames *self, ff_stepper *stepper, const ff_job *fields, ff_error *error)
{
    ff_space *space = stepper->space;
    const ff_controller *controller = stepper->controller;
    ff_job *job = &self->jobs[self->job_count - 1];
    ff_error cause;
    FF_TRY(stepper_plan(stepper, controller->step, INFINITY, error));
    FF_TRY(collective_check(space->ranks, stepper_share_state(stepper, error), error));
    ff_status status = collective_status(
        space->ranks,
        forcing_refresh(stepper->forcing, space, controller->now.time, controller->stage_time, 1, &cause),
        &cause);
    job->boundary_fluxes = status == FF_OK ? self->boundary_fluxes : NULL;
    if (status != FF_OK)
        return status == FF_BAD_INPUT ? FF_OK : FF_FAIL(error, status, "%s", cause.message);

    ff_stage stage =
        residual_stage(space, space_state(space, (controller->now.current + 1) % FF_STATE_BUFFERS));
    stage.boundary_fluxes = self->boundary_fluxes;
    stage.series_values = space->step_end.schedule.series_values;
    stage.stable_steps = (double *)fields->stable_steps;
    stage.boundaries_only = !stage.stable_steps;
    stage.weight = 1;
    return space_stage(space, &stage, error);
}

static void find_gradients(ff_space *space)
{
    ff_stage plain = space->stage;
    plain.evaluates = true;
    plain.physics.gradients_only = true;
    space->backend->slopes(space, &plain);
}

ff_status frames_send(ff_frames *self, ff_stepper *stepper, int slot, ff_error *error)
{
    ff_space *space = stepper->space;
    if (self->boundary_fluxes || self->jobs[0].stable_steps)
        FF_TRY(collective_check(space->ranks, evaluate(self, stepper, self->jobs, error), error));
    if (space->frame_gradients)
        find_gradients(space);
    return space->backend->send_frame(space, slot, self->jobs, self->job_count, error);
}

static ff_status plan_single(ff_frames *self, ff_space *space, int field, ff_error *error)
{
    ff_job *job = &self->single;
    if (!job->out) {
        *job = self->jobs[0];
        job->column_count = 1;
        FF_TRY(FF_SPACE_ARRAY(space, job->columns, 1, NULL, error));
        FF_TRY(FF_SPACE_ARRAY(space, job->out, 3 * (int64_t)space->stage.cells, NULL, error));
    }
    if (space->problem->model->fields[field].is_step && !job->stable_steps) {
        job->step_field = field;
        FF_TRY(FF_SPACE_ARRAY(space, job->stable_steps, space->stage.stride, NULL, error));
    }
    int width = width_of(space->problem, &field, 1);
    ff_column column = {field, 0, width, width, 0, 1};
    return space_upload(space, job->columns, &column, sizeof column, error);
}

ff_status frames_get_field(ff_frames *self, ff_stepper *stepper, int field, double *values, ff_error *error)
{
    ff_space *space = stepper->space;
    const ff_field *kind = &space->problem->model->fields[field];
    FF_TRY(collective_check(space->ranks, plan_single(self, space, field, error), error));
    if (kind->is_step)
        FF_TRY(collective_check(space->ranks, evaluate(self, stepper, &self->single, error), error));
    self->single.with_gradients = kind->from_gradient;
    if (kind->from_gradient)
        find_gradients(space);
    space->backend->job(space, &space->stage, &self->single);
    size_t count = (size_t)width_of(space->problem, &field, 1) * (size_t)space->stage.cells;
    return space_download(space, values, self->single.out, count * sizeof *values, error);
}
