/* What leaves through each boundary per second: the sum of its faces' fluxes. */
#include "solver/monitors/monitors.h"

static int quantities_of(const ff_space *space)
{
    return space->problem->model->has_forces ? space->mesh->dimension + 2 : 1;
}

static ff_status name_columns(ff_monitors *set, const ff_monitor *monitor, ff_error *error)
{
    const ff_problem *problem = set->space->problem;
    int quantities = quantities_of(set->space);
    for (int i = 0; i < monitor->boundary_count; i++) {
        const char *boundary = problem->boundaries[monitor->boundaries[i]].name;
        FF_TRY(names_add(&set->columns, error, "%s.%s.%s", monitor->name, boundary, problem->model->total));
        for (int a = 0; a < quantities - 2; a++)
            FF_TRY(names_add(&set->columns, error, "%s.%s.momentum_%c", monitor->name, boundary, 'x' + a));
        if (quantities > 1)
            FF_TRY(names_add(&set->columns, error, "%s.%s.energy", monitor->name, boundary));
    }
    return FF_OK;
}

static ff_status create(ff_monitors *set, ff_monitor_instance *instance, ff_error *error)
{
    ff_space *space = set->space;
    const ff_mesh *mesh = space->mesh;
    int rows = quantities_of(space);
    FF_SCOPED int32_t *listed = NULL;
    FF_TRY(FF_NEW(listed, mesh->boundary_face_count, error));
    for (int i = 0; i < instance->monitor->boundary_count; i++) {
        ff_sum_list faces = {FF_SUMS_OF_FACES, {.kind = FF_JOB_FLUXES, .column_count = rows}, rows, 0, listed,
                             sizeof *listed};
        for (int32_t face = 0; face < mesh->boundary_face_count; face++)
            if (space->problem->boundary_of_face[face] == instance->monitor->boundaries[i] &&
                mesh_owns(mesh, mesh->face_cells[mesh->boundary_faces[face]][0]))
                listed[faces.count++] = face;
        FF_TRY(list_sums_add(&set->lists, space, &faces, error));
    }
    instance->needs_boundary_fluxes = true;
    return name_columns(set, instance->monitor, error);
}

/* Radial momentum cancels around the ring. */
static void report(const ff_monitors *set, const ff_monitor_instance *instance, const ff_outcome *outcome,
                   double *columns)
{
    (void)outcome;
    int64_t quantities = quantities_of(set->space);
    for (int i = 0; set->space->mesh->axisymmetric && quantities > 2 && i < instance->list_count; i++)
        columns[i * quantities + 2] = 0;
}

const ff_monitor_methods ff_flux_monitor = {.create = create, .report = report};
