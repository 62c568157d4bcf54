#include "app/run/delivery.h"

#include <math.h>
#include <string.h>

#include "app/deck/names.h"

/* The cells beside a boundary carry its flow only to some percent. */
static const double tolerance = 0.1;

enum { STATED, DELIVERED, SUMS };

static const ff_condition *find_inflow(const ff_problem *problem, int boundary)
{
    const ff_condition *last =
        &problem->boundaries[boundary].conditions[problem->boundaries[boundary].condition_count - 1];
    for (int input = 0; input < FF_INPUT_COUNT; input++)
        if (last->given.of[input] && last->given.of[input]->varies_in_time)
            return NULL;
    return strcmp(problem->model->boundary_types[last->type].name, "inflow") == 0 ? last : NULL;
}

/* If the face's stream is subsonic and enters. */
static ff_status add_face(const ff_problem *problem, const ff_condition *inflow, int32_t face,
                          const double momentum[3], ff_exact sums[SUMS], ff_error *error)
{
    const ff_mesh *mesh = problem->mesh;
    double at[1][3], stated = 0, delivered = 0;
    ff_free_stream gas;
    mesh_face_center(mesh, face, at[0]);
    FF_TRY(problem->model->problem_hooks->free_stream(
        problem, &inflow->given, &(ff_points){1, (const double(*)[3])at, mesh->face_cells[face], false}, &gas,
        error));
    for (int axis = 0; axis < mesh->dimension; axis++) {
        double inwards = -mesh->face_area[face] * mesh->face_normal[(int64_t)face * mesh->dimension + axis];
        stated += gas.density * gas.velocity[axis] * inwards;
        delivered += momentum[axis] * inwards;
    }
    double speed = speed_of(gas.velocity), grazing = 0.1 * gas.density * speed * mesh->face_area[face];
    if (stated > grazing && gas.density * speed * speed < problem->constants.gamma * gas.pressure) {
        ff_exact_add(&sums[STATED], stated);
        ff_exact_add(&sums[DELIVERED], delivered);
    }
    return FF_OK;
}

static ff_status sum_flows(const ff_simulation *simulation, int boundary, const double *momentum,
                           ff_exact sums[SUMS], ff_error *error)
{
    const ff_problem *problem = &simulation->loaded->problem;
    const ff_mesh *mesh = problem->mesh;
    const ff_share *cells = &simulation->cells;
    FF_SCOPED int64_t *row_of = NULL;
    FF_TRY(FF_NEW(row_of, mesh->cell_count, error));
    for (int32_t i = 0; i < cells->count; i++)
        row_of[cells->rows ? cells->rows[i].item : i] = i;
    for (int32_t i = 0; i < mesh->boundary_face_count; i++) {
        int32_t face = mesh->boundary_faces[i], cell = mesh->face_cells[face][0];
        if (problem->boundary_of_face[i] == boundary && mesh_owns(mesh, cell))
            FF_TRY(add_face(problem, find_inflow(problem, boundary), face, momentum + 3 * row_of[cell], sums,
                            error));
    }
    return collective_sum_exact(simulation->ranks, sums, SUMS, error);
}

bool delivery_is_checked(const ff_problem *problem)
{
    for (int boundary = 0; problem->steady && boundary < problem->boundary_count; boundary++)
        if (find_inflow(problem, boundary))
            return true;
    return false;
}

ff_status delivery_check(const ff_simulation *simulation, ff_error *error)
{
    const ff_problem *problem = &simulation->loaded->problem;
    if (!simulation->convergence.converged || !delivery_is_checked(problem))
        return FF_OK;
    FF_SCOPED double *momentum = NULL;
    FF_TRY(
        FF_ON_ALL(simulation->ranks, FF_NEW(momentum, 3 * (int64_t)simulation->cells.count, error), error));
    FF_TRY(solver_get_field(simulation->solver, names_find(NAMES_OF(problem->model->fields), "momentum"),
                            momentum, error));
    for (int boundary = 0; boundary < problem->boundary_count; boundary++) {
        ff_exact sums[SUMS] = {0};
        if (find_inflow(problem, boundary))
            FF_TRY(
                FF_ON_ALL(simulation->ranks, sum_flows(simulation, boundary, momentum, sums, error), error));
        double stated = ff_exact_round(&sums[STATED]), delivered = ff_exact_round(&sums[DELIVERED]);
        if (fabs(delivered - stated) > tolerance * stated)
            return FF_FAIL(
                error, FF_BROKE_DOWN,
                "'%s' lets in %.3g times the mass flow of its stated velocity, since an `inflow` holds "
                "that only above Mach 1. Make it an `inlet`, and let `faceflux sweep` find its "
                "total_pressure with --adjust, and --target on a flux monitor.",
                problem->boundaries[boundary].name, delivered / stated);
    }
    return FF_OK;
}
