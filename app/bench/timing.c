#include "app/bench/timing.h"

#include <math.h>
#include <string.h>

#include "reduce/seconds.h"

enum { STRETCHES = 3 };
static const double stretch_seconds = 0.15;

static int64_t stages_taken(const ff_solver *solver)
{
    const ff_solver_info *info = solver_info(solver);
    return solver_position(solver).step * info->stages + info->implicit_evaluations;
}

static ff_status time_stretch(ff_solver *solver, const ff_ranks *ranks, double *stages_per_second,
                              ff_error *error)
{
    int64_t first = stages_taken(solver);
    double start = ff_seconds(), seconds;
    do {
        ff_rows rows;
        FF_TRY(solver_advance(solver, INT64_MAX, INFINITY, &rows, error));
        seconds = ff_seconds() - start;
        ranks_greatest(ranks, &seconds, 1);
    } while (seconds < stretch_seconds);
    *stages_per_second = (double)(stages_taken(solver) - first) / seconds;
    return FF_OK;
}

static ff_status time_solver(ff_solver *solver, const ff_ranks *ranks, ff_timing *timing, ff_error *error)
{
    const ff_solver_info *info = solver_info(solver);
    double rate[STRETCHES];
    ff_rows rows;
    FF_TRY(solver_start(solver, &rows, error));
    for (int i = -1; i < STRETCHES; i++)
        FF_TRY(time_stretch(solver, ranks, &rate[i < 0 ? 0 : i], error));
    double median = fmax(fmin(rate[0], rate[1]), fmin(fmax(rate[0], rate[1]), rate[2]));
    timing->evaluations_per_second = median * timing->cells;
    timing->steps = solver_position(solver).step;
    timing->backend = info->backend;
    int64_t bytes[] = {(int64_t)info->stage_bytes, (int64_t)info->device_bytes};
    ranks_sum(ranks, bytes, FF_LENGTH(bytes));
    timing->bytes_per_evaluation = (double)bytes[0] / timing->cells;
    timing->device_bytes = (double)bytes[1];
    double halo[] = {(double)info->halo_cells, (double)info->halo_bytes};
    ranks_greatest(ranks, halo, FF_LENGTH(halo));
    timing->halo_cells = halo[0];
    timing->halo_bytes = halo[1];
    memcpy(timing->device, info->device, sizeof timing->device);
    return FF_OK;
}

ff_status time_case(const ff_case *loaded, const ff_solver_options *options, ff_timing *timing,
                    ff_error *error)
{
    ff_solver *solver;
    double start = ff_seconds();
    FF_TRY(solver_create(&loaded->problem, &loaded->mesh, options, &solver, error));
    timing->setup_seconds += ff_seconds() - start;
    timing->cells = mesh_whole_cells(&loaded->mesh);
    timing->method = ff_reduce_methods[loaded->problem.numerics.reduce].name;
    ff_status status = time_solver(solver, loaded->mesh.part.ranks, timing, error);
    solver_destroy(solver);
    return status;
}
