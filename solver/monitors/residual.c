/* The residuals of a steady run: what the cells gain or lose, summed without sign, as a share of what flows
 * through. docs/running.md tells how they are judged. */
#include <float.h>

#include "reduce/partial.h"
#include "solver/monitors/monitors.h"

static int count_equations(const ff_model *model)
{
    int count = 0;
    while (model->equations[count].name)
        count++;
    return count;
}

/* The flow is as large as the mesh would be if all cells had the geometric mean of their volumes. So a far
 * boundary, which a few large cells reach, does not make a body's residual look small. Rounding to a float
 * removes the last bits, in which mathematics libraries differ. */
static ff_status measure_flow(ff_space *space, ff_job *job, ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    ff_exact logarithms[2] = {0};
    for (int32_t i = 0; i < space->stage.cells; i++) {
        ff_exact_add(logarithms, log(mesh->cell_volume[space->order[i]]));
        ff_exact_add(logarithms + 1, log(mesh_plain_volume(mesh, space->order[i])));
    }
    FF_TRY(collective_sum_exact(space->ranks, logarithms, 2, error));
    double cells = mesh_whole_cells(mesh), mean = ff_exact_round(logarithms) / cells,
           plain = ff_exact_round(logarithms + 1) / cells;
    job->flow_length = (float)exp((plain + log(cells)) / mesh->dimension);
    job->cell_volume = (float)exp(mean);
    job->face_area = (float)exp(mean - plain / mesh->dimension);
    return FF_OK;
}

/* Adds the boundary faces of own cells to the job's items. */
static ff_status list_boundary(ff_space *space, ff_job *job, ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    FF_SCOPED ff_surface_face *faces = NULL;
    FF_TRY(FF_NEW(faces, mesh->boundary_face_count, error));
    int32_t count = 0;
    for (int32_t bface = 0; bface < mesh->boundary_face_count; bface++) {
        int64_t face = mesh->boundary_faces[bface];
        if (!mesh_owns(mesh, mesh->face_cells[face][0]))
            continue;
        faces[count] = (ff_surface_face){.area = mesh->face_area[face], .number = bface};
        for (int a = 0; a < mesh->dimension; a++)
            faces[count].area_normal[a] = faces[count].area * mesh->face_normal[face * mesh->dimension + a];
        count++;
    }
    job->count += count;
    return FF_SPACE_ARRAY(space, job->surface, count, faces, error);
}

static ff_status name_columns(ff_monitors *set, ff_error *error)
{
    static const char *const endings[] = {"_x", "_y", "_z"};
    for (const ff_equation *equation = set->space->problem->model->equations; equation->name; equation++)
        for (int a = 0; a < (equation->vector ? set->space->mesh->dimension : 1) && a < FF_LENGTH(endings);
             a++)
            FF_TRY(names_add(&set->columns, error, "residual_%s%s", equation->name,
                             equation->vector ? endings[a] : ""));
    return names_add(&set->columns, error, "residual_net");
}

static ff_status create(ff_monitors *set, ff_monitor_instance *instance, ff_error *error)
{
    ff_space *space = set->space;
    ff_stage *stage = &space->stage;
    int states = space->host->sizes.conserved, equations = count_equations(space->problem->model);
    instance->needs_boundary_fluxes = true;
    instance->job = space_cell_job(space, FF_JOB_RESIDUAL);
    for (int e = 0; e < equations; e++)
        instance->scalars[e] =
            restart_scalar(&space->restart, "peak_%s_scale", space->problem->model->equations[e].name);
    FF_TRY(measure_flow(space, &instance->job, error));
    FF_TRY(list_boundary(space, &instance->job, error));
    FF_TRY(FF_SPACE_ARRAY(space, stage->sums, space->host->sizes.sums * stage->stride, NULL, error));
    instance->sum_count = FF_RESIDUAL_ROWS(states, equations) + equations;
    instance->scratch_doubles = FF_RESIDUAL_ROWS(states, equations) * (int64_t)stage->cells +
                                equations * (int64_t)(instance->job.count - stage->cells);
    return name_columns(set, error);
}

static ff_status reduce(ff_monitors *set, const ff_monitor_instance *instance, ff_exact *sums,
                        ff_least *leasts)
{
    (void)leasts;
    const ff_space *space = set->space;
    int equations = count_equations(space->problem->model), rows = instance->sum_count - equations;
    int64_t cells = space->stage.cells, faces = instance->job.count - cells;
    if (cells > 0)
        FF_TRY(ff_partial_rows(space->context, set->scratch, NULL, rows, cells, sums));
    if (faces == 0)
        return FF_OK;
    return ff_partial_rows(space->context, set->scratch + rows * cells, NULL, equations, faces, sums + rows);
}

/* One equation's sums over the mesh. */
typedef struct {
    double carried;  /* by a section of the flow */
    double crossing; /* the boundary, in either direction */
    double sources, round_off;
} equation_sums;

static equation_sums equation_sums_of(const ff_space *space, const ff_monitor_instance *instance,
                                      const ff_exact *sums, int equation)
{
    int states = space->host->sizes.conserved, equations = count_equations(space->problem->model);
    double length = instance->job.flow_length,
           section = space->mesh->dimension == 3 ? length * length : length;
    if (space->mesh->axisymmetric) /* the flow's volume over its length */
        section = instance->job.cell_volume * mesh_whole_cells(space->mesh) / length;
    double flux = ff_exact_round(sums + FF_RESIDUAL_FLUX(states, equation)) / mesh_whole_cells(space->mesh);
    return (equation_sums){section * flux,
                           ff_exact_round(sums + FF_RESIDUAL_ROWS(states, equations) + equation),
                           ff_exact_round(sums + FF_RESIDUAL_SOURCE(states, equation)),
                           DBL_EPSILON * ff_exact_round(sums + FF_RESIDUAL_TERMS(states, equation))};
}

/* Where less crosses the boundary than the flow carries, as the friction of a channel's walls does, it is
 * that lesser amount which the cells must balance. */
static double throughput(const ff_equation *equation, equation_sums sums)
{
    if (sums.crossing + sums.sources == 0 && equation->circulates)
        return sums.carried;
    return fmin(sums.crossing, sums.carried) + sums.sources;
}

/* The last eddies of a gas or a lake fade only as 1 / time, and never come into balance. The flow counts as
 * at rest once it has lost 99% of its speed and is slower than a thousandth of its waves. */
static bool has_come_to_rest(const ff_space *space, const ff_monitor_instance *instance,
                             const ff_outcome *outcome)
{
    int states = space->host->sizes.conserved, equations = count_equations(space->problem->model);
    double flux = ff_exact_round(outcome->sums + FF_RESIDUAL_FLUX(states, 0));
    return flux < 1e-3 * ff_exact_round(outcome->sums + FF_RESIDUAL_WAVE_FLUX(states, equations)) &&
           equation_sums_of(space, instance, outcome->sums, 0).carried < 1e-2 * *instance->scalars[0];
}

/* A flux that dies away takes its scale with it, so it is also judged against a thousandth of its peak. With
 * the default tolerance, only one that is a billion times weaker than at its start passes for none. */
static double relative_residual(double size, double scale, double round_off, double peak, bool at_rest)
{
    double all = fmax(size, scale);
    if (size == 0 || all <= 64 * round_off)
        return 0;
    double of_flow = size / (at_rest ? peak : all), of_peak = all / (1e-3 * peak);
    return of_peak < of_flow ? of_peak : of_flow;
}

static void report(const ff_monitors *set, const ff_monitor_instance *instance, const ff_outcome *outcome,
                   double *columns)
{
    const ff_space *space = set->space;
    const ff_equation *equations = space->problem->model->equations;
    bool at_rest = has_come_to_rest(space, instance, outcome);
    int state = 0;
    double net = 0;
    for (int e = 0; equations[e].name; e++) {
        equation_sums sums = equation_sums_of(space, instance, outcome->sums, e);
        double scale = throughput(equations + e, sums), *peak = instance->scalars[e];
        for (int a = 0; a < (equations[e].vector ? space->mesh->dimension : 1); a++, state++) {
            double size = ff_exact_round(outcome->sums + FF_RESIDUAL_SIZE(state));
            double with_signs = fabs(ff_exact_round(outcome->sums + FF_RESIDUAL_NET(state)));
            *peak = fmax(*peak, fmax(size, scale));
            columns[state] = relative_residual(size, scale, sums.round_off, *peak, at_rest);
            if (size > 0)
                net = fmax(net, columns[state] * (with_signs / size));
        }
    }
    columns[state] = net;
}

const ff_monitor_methods ff_residual_monitor = {.create = create, .reduce = reduce, .report = report};
