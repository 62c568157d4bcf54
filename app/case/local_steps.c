/* Whether a flood takes local time steps: by default where its mesh is graded enough for them to pay. */
#include "app/case/steps.h"
#include "mesh/ranks/collective.h"
#include "solver/kernels/multirate.h"
#include "solver/problem/grading.h"

/* Below this, tiles are too few to go at paces of their own. Above the second, 32 bits do not reach all
 * states. */
enum { FEWEST_CELLS = 5000, MOST_CELLS = 200000000 };

static const double most_work = 0.5;

/* NULL if nothing stands in the way. */
static const char *hindrance(const ff_problem *problem, bool has_corners)
{
    const ff_numerics *numerics = &problem->numerics;
    return problem->steady                                ? "a steady run"
           : problem->fixed_dt > 0                        ? "time.dt"
           : problem->subgrid                             ? "terrain below the cell"
           : problem->link_count > 0                      ? "culverts or pumps"
           : has_corners                                  ? "ditches through the cells' corners"
           : !has_one_stage(numerics)                     ? "an integrator of several stages"
           : numerics->reduce != FF_REDUCE_ORDERED        ? "this numerics.reduce"
           : numerics->cfl > problem_safe_cfl(problem)    ? "a numerics.cfl above 0.8, or 1 at order 1"
           : mesh_whole_cells(problem->mesh) > MOST_CELLS ? "over 200 million cells"
                                                          : NULL;
}

ff_status read_local_steps(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_problem *problem = &loaded->problem;
    ff_section section;
    if (!schema_applies(schema_find("numerics", "local_steps"), problem->model, NULL))
        return FF_OK;
    FF_TRY(section_child(top, "numerics", "numerics", &section, error));
    bool has_corners = problem->corner_count > 0;
    FF_TRY(collective_any(loaded->mesh.part.ranks, &has_corners, error));
    const char *hindered = hindrance(problem, has_corners);
    double work = 1;
    if (!section_find(&section, "local_steps") && !hindered &&
        mesh_whole_cells(problem->mesh) >= FEWEST_CELLS)
        FF_TRY(grading_work_share(problem->mesh, FF_SUBSTEPS, &work, error));
    FF_TRY(section_default(&section, "local_steps", work <= most_work ? "true" : "false", error));
    FF_TRY(section_boolean(&section, "local_steps", &problem->multirate, error));
    if (problem->multirate && hindered)
        return NODE_FAIL(section_find(&section, "local_steps"), error, "cannot go with %s; leave it out",
                         hindered);
    return FF_OK;
}
