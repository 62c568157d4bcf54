#include "solver/time/breakdown.h"

#include <stdio.h>

#include "solver/problem/sample.h"
#include "solver/space/order.h"
#include "solver/time/stability.h"

static const char *boundary_beside(const ff_space *space, int32_t cell)
{
    const ff_mesh *mesh = space->mesh;
    for (int32_t edge = 0; edge < mesh->boundary_face_count; edge++)
        if (mesh->face_cells[mesh->boundary_faces[edge]][0] == cell)
            return space->problem->boundaries[space->problem->boundary_of_face[edge]].name;
    return NULL;
}

typedef struct {
    char text[512];
} advice;

/* Where the step should have been stable. Each is something that the deck does not use yet. */
static advice sturdier_scheme(const ff_problem *problem)
{
    const ff_model *model = problem->model;
    advice out = {""};
    if (problem_has_unlimited_slopes(problem))
        return (advice){" or a numerics.limiter"};
    if (model->fragile_fluxes & FF_BIT(problem->numerics.flux))
        snprintf(out.text, sizeof out.text, " or numerics.flux: %s",
                 model->fluxes[model->unsteady.flux].name);
    return !*out.text && problem->numerics.order > 1 ? (advice){" or numerics.order: 1"} : out;
}

static advice advice_for(const ff_problem *problem, const ff_controller *controller)
{
    advice out = {""};
    bool amplifies = problem_euler_amplifies(problem);
    double safe = amplifies ? 1 : fmin(problem_safe_cfl(problem), 1);
    double stable = safe * controller->stable.value, dt = problem->fixed_dt;
    const char *also = amplifies ? " too" : "";
    size_t used = 0;
    if (amplifies)
        used = (size_t)snprintf(out.text, sizeof out.text,
                                "Forward Euler amplifies waves %s: use numerics.integrator: rk2. ",
                                problem->numerics.order > 1 ? "at second order" : "that low_mach damps less");
    char *rest = out.text + used;
    size_t room = sizeof out.text - used;
    if (dt > stable)
        snprintf(rest, room,
                 "The stable step is %.3g here, and time.dt is %g: shorten it%s, or leave it out so that "
                 "numerics.cfl sets it.",
                 stable, dt, also);
    else if (dt == 0 && problem->numerics.cfl > safe)
        snprintf(rest, room, "Try a numerics.cfl below %g%s.", safe, also);
    else if (amplifies)
        rest[-1] = '\0';
    else if (dt > 0)
        snprintf(rest, room,
                 "The stable step was %.3g before this one. Try a shorter time.dt, or leave it out so that "
                 "numerics.cfl sets it.",
                 stable);
    else
        snprintf(rest, room, "Try a lower numerics.cfl%.100s.", sturdier_scheme(problem).text);
    return out;
}

ff_status breakdown_report(const ff_space *space, const ff_controller *controller, ff_error *error)
{
    int32_t number = fault_cell(controller->fault), cell = order_find_own(space->mesh, number);
    if (cell == FF_NO_CELL && number < mesh_whole_cells(space->mesh))
        return FF_OK;
    double center[3] = {0};
    if (cell != FF_NO_CELL)
        mesh_cell_center(space->mesh, cell, center);
    const char *boundary = boundary_beside(space, cell);
    char beside[256] = "";
    if (boundary)
        snprintf(beside, sizeof beside, ", beside '%.200s'", boundary);
    return FF_FAIL(error, FF_BROKE_DOWN, "step %lld, t = %g: %s in cell %d at %s%s.\n  %s",
                   (long long)controller->step + 1, controller->now.time,
                   space->problem->model->faults[fault_kind(controller->fault)], number,
                   place_text(center, space->mesh->dimension).text, beside,
                   advice_for(space->problem, controller).text);
}
