#include "solver/size.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "mesh/text/text.h"
#include "solver/backends/host/backends.h"
#include "solver/problem/sample_cells.h"

/* A mesh of so many does not wait for the GPU to start and tell its memory, which is checked once it is made.
 */
enum { QUICKLY_MADE_CELLS = 1 << 25 };

/* For each shape: faces and stencil entries of a cell, and the bytes that a cell takes in the mesh. */
static const struct {
    int dimension, faces, stencil, mesh_bytes;
} shapes[FF_SHAPE_COUNT] = {
    [FF_TRIANGLE] = {2, 3, 3, 150}, [FF_QUAD] = {2, 4, 4, 195},       [FF_TET] = {3, 4, 15, 210},
    [FF_HEX] = {3, 6, 6, 320},      [FF_PRISM] = {3, 6, 6, 260},      [FF_PYRAMID] = {3, 6, 15, 250},
    [FF_POLYGON] = {2, 4, 4, 195},  [FF_POLYHEDRON] = {3, 6, 6, 320},
};

/* A little less than the solver will take where it computes, so that nothing that would fit is refused. */
static double solver_bytes(const ff_model *model, ff_shape shape, int order)
{
    int axes = shapes[shape].dimension, faces = shapes[shape].faces;
    const ff_kernels *kernels = kernels_find(model_identity(model), axes, "host");
    if (!kernels)
        return 0;
    const ff_sizes *sizes = &kernels->sizes;
    double bytes = 12 + 8 * (FF_STATE_BUFFERS * sizes->states + sizes->auxiliary) + 2 * faces +
                   0.5 * faces * (4 + 8 * (axes + 1 + sizes->face_data));
    if (order > 1 || sizes->diffusive)
        bytes += shapes[shape].stencil * (2 + 4 * axes) + 8 * faces * axes +
                 (sizes->fused ? 0 : 8 * sizes->slopes);
    return bytes;
}

/* What an implicit run takes besides: the corrections, and the finest matrix with its vectors and faces. */
static double implicit_bytes(const ff_problem *problem, ff_shape shape)
{
    int axes = shapes[shape].dimension, faces = shapes[shape].faces;
    const ff_kernels *kernels = kernels_find(model_identity(problem->model), axes, "host");
    if (!kernels || !problem->implicit)
        return 0;
    int states = kernels->sizes.states;
    return 4.0 * states * (FF_MAX_ITERATIONS + 3 + (faces + 1) * states) + faces * (22 + 4 * axes);
}

double size_limit_of_job(const char *groups, const char *root)
{
    double least = INFINITY;
    FILE *file = fopen(groups, "re");
    for (char line[PATH_MAX], path[2 * PATH_MAX + 32]; file && fgets(line, sizeof line, file);) {
        char *group = strchr(line, '/');
        bool is_unified = strncmp(line, "0::", 3) == 0;
        if (!group || !(is_unified || strstr(line, "memory:/") || strstr(line, ":memory,")))
            continue;
        for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
            *end = '\0';
            snprintf(path, sizeof path, is_unified ? "%s%s/memory.max" : "%s/memory%s/memory.limit_in_bytes",
                     root, group);
            FILE *limit = fopen(path, "re");
            double bytes;
            if (limit && fgets(path, sizeof path, limit) && text_to_number(path, &bytes))
                least = fmin(least, bytes);
            if (limit)
                fclose(limit);
        }
    }
    if (file)
        fclose(file);
    return least;
}

/* A rank's share of the machine's memory, or less where a container or a job's limit says so. */
static double host_bytes(int sharing)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, size_limit_of_job("/proc/self/cgroup", "/sys/fs/cgroup")) / sharing;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
        (double)limit.rlim_cur < bytes)
        bytes = (double)limit.rlim_cur;
    return bytes;
}

static bool may_take_gpu(const char *backend)
{
    return !backend || !strcmp(backend, "auto") || !strcmp(backend, "cuda");
}

void solver_start_gpu(const ff_ranks *ranks, const char *backend)
{
    if (!may_take_gpu(backend))
        return;
    cuda_take_device(ranks);
    cuda_free_bytes(&(size_t){0}, &(ff_error){""});
}

static ff_status check_bytes(const ff_ranks *ranks, int64_t cells, double mesh, double solver,
                             const char *backend, ff_error *error)
{
    size_t device = 0;
    ff_error none;
    int sharing = may_take_gpu(backend) ? cuda_take_device(ranks) : 1;
    const char *each = ranks ? " for each of its ranks" : "";
    bool on_gpu = may_take_gpu(backend) && cuda_free_bytes(&device, &none) == FF_OK;
    if (on_gpu && solver * sharing > (double)device)
        return FF_FAIL(
            error, FF_SYSTEM_FAILED,
            "%lld cells need at least %.3g GB of memory on the GPU, which has %.3g GB free%s; use a coarser "
            "mesh or --backend cpu",
            (long long)cells, solver / 1e9, (double)device / sharing / 1e9, each);
    double host = mesh + (on_gpu ? 0 : solver), there = host_bytes(ranks_count_on_node(ranks));
    if (host > there)
        return FF_FAIL(
            error, FF_SYSTEM_FAILED,
            "%lld cells need at least %.3g GB of memory on the host, which has %.3g GB%s; use a coarser mesh",
            (long long)cells, host / 1e9, there / 1e9, each);
    return FF_OK;
}

ff_status solver_check_size(const ff_ranks *ranks, const ff_model *model, ff_shape shape, int64_t cells,
                            int order, const char *backend, ff_error *error)
{
    cells /= ranks_count(ranks);
    double mesh = (double)cells * shapes[shape].mesh_bytes,
           solver = (double)cells * solver_bytes(model, shape, order);
    if (cells <= QUICKLY_MADE_CELLS && check_bytes(ranks, cells, mesh, solver, "cpu", error) == FF_OK)
        return FF_OK;
    return check_bytes(ranks, cells, mesh, solver, backend, error);
}

ff_status size_check_mesh(const ff_problem *problem, const ff_mesh *mesh, const char *backend,
                          ff_error *error)
{
    int64_t counts[FF_SHAPE_COUNT] = {0};
#pragma omp parallel for reduction(+ : counts) if (mesh->cell_count > FF_CELLS_WORTH_THREADS)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        counts[mesh->cell_shape[cell]]++;
    double mesh_bytes = 0, bytes = 0, more = 0;
    for (ff_shape shape = 0; shape < FF_SHAPE_COUNT; shape++) {
        more += (double)counts[shape] * implicit_bytes(problem, shape);
        mesh_bytes += (double)counts[shape] * shapes[shape].mesh_bytes;
        bytes += (double)counts[shape] * solver_bytes(problem->model, shape, problem->numerics.order);
    }
    FF_TRY(check_bytes(mesh->part.ranks, mesh->cell_count, mesh_bytes, bytes, backend, error));
    if (more == 0 ||
        check_bytes(mesh->part.ranks, mesh->cell_count, mesh_bytes, bytes + more, backend, error) == FF_OK)
        return FF_OK;
    ff_error_prefix(error, "%s may fit, but with the implicit method ",
                    problem->steady ? "time.steady.method: explicit" : "numerics.integrator: rk2");
    return FF_SYSTEM_FAILED;
}
