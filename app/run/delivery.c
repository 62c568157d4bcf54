#include "app/run/delivery.h"

#include <math.h>
#include <string.h>

#include "app/deck/names.h"

/* The cells beside a boundary carry its flow only to some percent. */
static const double tolerance = 0.1;

/* SLANTED counts the faces that the stream does not meet squarely. */
enum { STATED, DELIVERED, SLANTED, SUMS };

static const ff_condition *last_condition(const ff_problem *problem, int boundary)
{
    return &problem->boundaries[boundary].conditions[problem->boundaries[boundary].condition_count - 1];
}

static bool is_of_type(const ff_problem *problem, int boundary, const char *type)
{
    return strcmp(problem->model->boundary_types[last_condition(problem, boundary)->type].name, type) == 0;
}

/* A jet or a force may well turn a weak stream back. */
static bool far_field_drives_alone(const ff_problem *problem)
{
    for (int boundary = 0; boundary < problem->boundary_count; boundary++)
        if (is_of_type(problem, boundary, "inlet") || is_of_type(problem, boundary, "inflow"))
            return false;
    return !problem->materials.of[FF_INPUT_BODY_FORCE];
}

static bool states_a_flow(const ff_problem *problem, int boundary, bool far_field_too)
{
    const ff_prescribed *given = &last_condition(problem, boundary)->given;
    for (int input = 0; input < FF_INPUT_COUNT; input++)
        if (given->of[input] && given->of[input]->varies_in_time)
            return false;
    return is_of_type(problem, boundary, "inflow") ||
           (far_field_too && is_of_type(problem, boundary, "farfield"));
}

/* Its flow counts if the stream is subsonic and enters. */
static ff_status add_face(const ff_problem *problem, const ff_condition *condition, int32_t face,
                          const double momentum[3], ff_exact sums[SUMS], ff_error *error)
{
    const ff_mesh *mesh = problem->mesh;
    double at[1][3], stated = 0, delivered = 0;
    ff_free_stream gas;
    mesh_face_center(mesh, face, at[0]);
    FF_TRY(problem->model->problem_hooks->free_stream(
        problem, &condition->given, &(ff_points){1, (const double(*)[3])at, mesh->face_cells[face], false},
        &gas, error));
    for (int axis = 0; axis < mesh->dimension; axis++) {
        double inwards = -mesh->face_area[face] * mesh->face_normal[(int64_t)face * mesh->dimension + axis];
        stated += gas.density * gas.velocity[axis] * inwards;
        delivered += momentum[axis] * inwards;
    }
    double speed = speed_of(gas.velocity), squarely = gas.density * speed * mesh->face_area[face];
    ff_exact_add(&sums[SLANTED], fabs(stated) < 0.9 * squarely);
    if (stated > 0.1 * squarely && gas.density * speed * speed < problem->constants.gamma * gas.pressure) {
        ff_exact_add(&sums[STATED], stated);
        ff_exact_add(&sums[DELIVERED], delivered);
    }
    return FF_OK;
}

/* `sums` has a row for each boundary. */
static ff_status sum_flows(const ff_simulation *simulation, const double *momentum, ff_exact (*sums)[SUMS],
                           ff_error *error)
{
    const ff_problem *problem = &simulation->loaded->problem;
    const ff_mesh *mesh = problem->mesh;
    const ff_share *cells = &simulation->cells;
    FF_SCOPED int64_t *row_of = NULL;
    FF_SCOPED bool *is_checked = NULL;
    FF_TRY(FF_NEW(row_of, mesh->cell_count, error));
    FF_TRY(FF_NEW(is_checked, problem->boundary_count, error));
    for (int32_t i = 0; i < cells->count; i++)
        row_of[cells->rows ? cells->rows[i].item : i] = i;
    bool drives_alone = far_field_drives_alone(problem);
    for (int boundary = 0; boundary < problem->boundary_count; boundary++)
        is_checked[boundary] = states_a_flow(problem, boundary, drives_alone);
    for (int32_t i = 0; i < mesh->boundary_face_count; i++) {
        int32_t face = mesh->boundary_faces[i], cell = mesh->face_cells[face][0];
        int boundary = problem->boundary_of_face[i];
        if (mesh_owns(mesh, cell) && is_checked[boundary])
            FF_TRY(add_face(problem, last_condition(problem, boundary), face, momentum + 3 * row_of[cell],
                            sums[boundary], error));
    }
    return FF_OK;
}

/* A far field is the end of a duct if the stream meets all of it squarely. It may let in more than is stated,
 * as where an `outlet` draws on it. */
static ff_status judge_flows(const ff_problem *problem, ff_exact (*sums)[SUMS], ff_error *error)
{
    bool surrounds = false;
    for (int boundary = 0; boundary < problem->boundary_count; boundary++)
        surrounds |=
            is_of_type(problem, boundary, "farfield") && ff_exact_round(&sums[boundary][SLANTED]) > 0;
    for (int boundary = 0; boundary < problem->boundary_count; boundary++) {
        bool is_far = is_of_type(problem, boundary, "farfield");
        double stated = ff_exact_round(&sums[boundary][STATED]);
        double delivered = ff_exact_round(&sums[boundary][DELIVERED]);
        if ((is_far ? stated - delivered : fabs(stated - delivered)) > tolerance * stated &&
            !(is_far && surrounds))
            return FF_FAIL(
                error, FF_BROKE_DOWN,
                "'%s' lets in %.2g times the mass flow of its stated velocity, since %s holds that "
                "against a duct only above Mach 1. Make it an `inlet`, and let `faceflux sweep` find "
                "its total_pressure with --adjust, and --target on a flux monitor.",
                problem->boundaries[boundary].name, delivered / stated,
                is_far ? "a `farfield`" : "an `inflow`");
    }
    return FF_OK;
}

bool delivery_is_checked(const ff_problem *problem)
{
    bool drives_alone = far_field_drives_alone(problem);
    for (int boundary = 0; problem->steady && boundary < problem->boundary_count; boundary++)
        if (states_a_flow(problem, boundary, drives_alone))
            return true;
    return false;
}

ff_status delivery_check(const ff_simulation *simulation, ff_error *error)
{
    const ff_problem *problem = &simulation->loaded->problem;
    if (!simulation->convergence.converged || !delivery_is_checked(problem))
        return FF_OK;
    FF_SCOPED double *momentum = NULL;
    FF_SCOPED ff_exact(*sums)[SUMS] = NULL;
    FF_TRY(FF_ON_ALL(simulation->ranks, FF_NEW(sums, problem->boundary_count, error), error));
    FF_TRY(
        FF_ON_ALL(simulation->ranks, FF_NEW(momentum, 3 * (int64_t)simulation->cells.count, error), error));
    FF_TRY(solver_get_field(simulation->solver, names_find(NAMES_OF(problem->model->fields), "momentum"),
                            momentum, error));
    FF_TRY(FF_ON_ALL(simulation->ranks, sum_flows(simulation, momentum, sums, error), error));
    FF_TRY(collective_sum_exact(simulation->ranks, sums[0], SUMS * problem->boundary_count, error));
    return judge_flows(problem, sums, error);
}
