#include "solver/engine/breakdown.h"

#include <stdio.h>

#include "solver/engine/order.h"
#include "solver/engine/sample.h"

static const char *boundary_beside(const ff_engine *engine, int32_t cell)
{
    const ff_mesh *mesh = engine->mesh;
    for (int32_t edge = 0; edge < mesh->boundary_face_count; edge++)
        if (mesh->face_cells[mesh->boundary_faces[edge]][0] == cell)
            return engine->problem->boundaries[engine->problem->boundary_of_face[edge]].name;
    return NULL;
}

static const char *advice_for(const ff_problem *problem)
{
    if (problem->fixed_dt > 0)
        return "Try a shorter time.dt, or leave it out so that numerics.cfl sets it.";
    if (problem->numerics.cfl > 1)
        return "Try a numerics.cfl below 1.";
    if (problem_has_unlimited_slopes(problem))
        return "Try a numerics.limiter.";
    if (problem->model->family == FF_FAMILY_GAS)
        return "Try a lower numerics.cfl or numerics.flux: hll.";
    return "Try a lower numerics.cfl or numerics.order: 1.";
}

ff_status breakdown_report(const ff_engine *engine, const ff_clock *clock, ff_error *error)
{
    int32_t number = fault_cell(clock->fault), cell = order_find_own(engine->mesh, number);
    if (cell == FF_NO_CELL && number < mesh_whole_cells(engine->mesh))
        return FF_OK;
    double center[3] = {0};
    if (cell != FF_NO_CELL)
        mesh_cell_center(engine->mesh, cell, center);
    const char *boundary = boundary_beside(engine, cell);
    char beside[256] = "";
    if (boundary)
        snprintf(beside, sizeof beside, ", beside '%.200s'", boundary);
    return FF_FAIL(error, FF_BROKE_DOWN, "step %lld, t = %g: %s in cell %d at %s%s.\n  %s",
                   (long long)clock->step + 1, clock->tick.time,
                   engine->problem->model->faults[fault_kind(clock->fault)], number,
                   place_text(center, engine->mesh->dimension).text, beside, advice_for(engine->problem));
}
