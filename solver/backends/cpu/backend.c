/* The cpu back end: tiles shared out among OpenMP threads, each on the widest vectors the processor has. */
#include <omp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reduce/seconds.h"
#include "solver/backends/cpu/targets.h"
#include "solver/backends/cpu/team.h"
#include "solver/backends/host/host.h"
#include "solver/space/halo.h"
#include "solver/space/order.h"
#include "solver/space/tiling.h"

enum { MAX_THREADS = 1024 };

/* A thread's own run of tiles, on a cache line of its own. */
typedef struct {
    _Alignas(64) atomic_int next;
    int end;
    char *scratch;
} share;

typedef struct {
    ff_host host;
    ff_tiling tiling;
    ff_team team;
    share *shares;
    char *slopes; /* as allocated */
    int cores;
    int steps_since_frame;
} cpu;

/* FACEFLUX_LANES names a narrower width, to compare them. */
static ff_status choose_target(const char **target, ff_error *error)
{
    const char *const *targets = cpu_targets(), *asked = getenv("FACEFLUX_LANES");
    while (asked && *asked && *targets && strcmp(*targets, asked) != 0)
        targets++;
    *target = *targets;
    if (!*target)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "FACEFLUX_LANES is '%s', which this processor does not run; its widest is '%s'", asked,
                       cpu_targets()[0]);
    return FF_OK;
}

/* Large tiles have few cells around them, but each thread should get several. */
static int choose_tile_cells(const ff_space *space, int threads)
{
    const ff_mesh *mesh = space->mesh;
    int cells = mesh->face_count > 5 * (int64_t)mesh->cell_count ? 1024 : 2048; /* to stay in the cache */
    if (space->problem->multirate) /* where a tile goes at the pace of its quickest cell */
        cells = 512;
    while (cells > 128 && threads > 1 && mesh->cell_count < 6 * (int64_t)threads * cells)
        cells /= 2;
    return cells;
}

/* While a frame is being written, a quarter of the cores stay free. One would do for the work, but on a
 * machine that is 85% busy Linux no longer looks for an idle core: it wakes the writer on one that computes,
 * and every barrier then waits for that. */
static int threads_now(const cpu *self)
{
    int size = self->team.size, most = 3 * self->cores / 4;
    return self->steps_since_frame < 2 && self->cores > 2 && size > most ? most : size;
}

/* Each thread works through its own run, whose data its cache may still hold, and then helps the others. */
static void run_pass(ff_space *space, ff_pass pass, const ff_stage *stage, int first, int count)
{
    cpu *self = space->own;
    int threads = threads_now(self);
    const int32_t *list = first == FF_AWAKE_TILES ? stage->awake.list : NULL;
    if (list)
        first = 0, count = *stage->awake.count;
    for (int t = 0; t < threads; t++) {
        atomic_init(&self->shares[t].next, first + (int)((int64_t)count * t / threads));
        self->shares[t].end = first + (int)((int64_t)count * (t + 1) / threads);
    }
#pragma omp parallel num_threads(threads) if (threads > 1)
    {
        int worker = omp_get_thread_num();
        for (int turn = 0; turn < threads; turn++) {
            share *run = &self->shares[(worker + turn) % threads];
            for (int tile;
                 atomic_load_explicit(&run->next, memory_order_relaxed) < run->end &&
                 (tile = atomic_fetch_add_explicit(&run->next, 1, memory_order_relaxed)) < run->end;) {
                space->kernels->tile(pass, stage, &self->tiling.tiles, list ? list[tile] : tile,
                                     self->shares[worker].scratch, worker);
                if (worker == 0)
                    halo_nudge(space);
            }
        }
    }
}

static ff_status open_cpu(ff_space *space, const ff_solver_options *options, ff_error *error)
{
    cpu *self = NULL;
    const char *target;
    FF_TRY(FF_NEW(self, 1, error));
    space->own = self;
    FF_TRY(choose_target(&target, error));
    FF_TRY(space_open(space, FF_CPU, target, error));
    FF_TRY(host_open(space, error));

    int threads = options->threads > 0 ? options->threads : omp_get_max_threads();
    threads = threads < MAX_THREADS ? threads : MAX_THREADS;
    self->tiling = (ff_tiling){.tile_cells = choose_tile_cells(space, threads), .run_pass = run_pass};
    int tiles = (space->mesh->cell_count - 1) / self->tiling.tile_cells + 1;
    self->cores = omp_get_num_procs();
    self->steps_since_frame = 2;
    self->team = team_of(threads < tiles ? threads : tiles);
    snprintf(space->device, sizeof space->device, "%d thread%s, %s lanes", self->team.most,
             self->team.most == 1 ? "" : "s", target);
    return space_order(space, self->tiling.tile_cells, error);
}

static ff_status build(ff_space *space, const double *face_data, ff_error *error)
{
    cpu *self = space->own;
    space->stage.reductions.replicas = self->team.most;
    /* Untouched until the first stage, they take no memory while the mesh is still whole. */
    enum { LINE = 64 };
    FF_TRY(
        FF_NEW(self->slopes, tiling_slope_count(space) * space->kernels->sizes.scalar_bytes + LINE, error));
    space->stage.slopes = self->slopes + -(uintptr_t)self->slopes % LINE;
    FF_TRY(tiling_build(&self->tiling, space, face_data, error));
    const size_t *bytes = self->tiling.scratch_bytes;
    size_t most = bytes[FF_PASS_SLOPES] > bytes[FF_PASS_STAGE] ? bytes[FF_PASS_SLOPES] : bytes[FF_PASS_STAGE];
    FF_TRY(FF_SPACE_ARRAY(space, self->shares, self->team.most, NULL, error));
    for (int t = 0; t < self->team.most; t++)
        FF_TRY(FF_SPACE_ARRAY(space, self->shares[t].scratch, most, NULL, error));
    return space_check(space, ff_context_set_threads(space->context, self->team.size), error);
}

static ff_status run_stage(ff_space *space, const ff_stage *stage, ff_error *error)
{
    return tiling_stage(&((cpu *)space->own)->tiling, space, stage, error);
}

static void run_slopes(ff_space *space, const ff_stage *stage)
{
    tiling_slopes(&((cpu *)space->own)->tiling, space, stage);
}

static void run_job(ff_space *space, const ff_stage *stage, const ff_job *job)
{
    space->host->host_job(stage, job, threads_now(space->own));
}

/* Where a thread's part of `count` items begins: on a whole number of lanes. */
static int32_t part_start(int32_t count, int part, int parts)
{
    return part == parts ? count : (int32_t)((int64_t)count * part / parts) & ~31;
}

static void run_implicit(ff_space *space, const ff_stage *stage, const ff_implicit_job *job)
{
#pragma omp parallel num_threads(threads_now(space->own)) if (job->count > 1024)
    {
        int part = omp_get_thread_num(), parts = omp_get_num_threads();
        ff_exact sums[FF_IMPLICIT_SUMS];
        memset(sums, 0, (size_t)job->sum_count * sizeof *sums);
        space->implicit->implicit_items(stage, job, part_start(job->count, part, parts),
                                        part_start(job->count, part + 1, parts), sums);
#pragma omp critical(ff_implicit_sums)
        for (int sum = 0; sum < job->sum_count; sum++)
            ff_exact_merge(job->sums + sum, sums + sum);
    }
}

static bool is_short(const ff_linear_pass *pass)
{
    return pass->end - pass->first < 512;
}

/* One thread does a run of short passes, with no barrier between them. */
static void run_linear(ff_space *space, const ff_linear_pass *passes, const ff_linear_pass *placed, int count)
{
    (void)placed;
    int threads = threads_now(space->own);
#pragma omp parallel num_threads(threads) if (threads > 1)
    for (const ff_linear_pass *pass = passes; pass < passes + count; pass++) {
        int part = omp_get_thread_num(), parts = is_short(pass) ? 1 : omp_get_num_threads();
        int32_t rows = pass->end - pass->first;
        if (part < parts)
            space->implicit->linear_rows(pass, pass->first + part_start(rows, part, parts),
                                         pass->first + part_start(rows, part + 1, parts));
        if (threads > 1 && pass + 1 < passes + count && !(is_short(pass) && is_short(pass + 1))) {
#pragma omp barrier
        }
    }
}

static ff_status send_frame(ff_space *space, int slot, ff_job *job, int count, ff_error *error)
{
    enum { RUN = 1024 }; /* cells whose states stay in the cache from one field to the next */
    cpu *self = space->own;
    self->steps_since_frame = 0;
    if (job->with_gradients)
        return host_send_frame(space, slot, job, count, error);
    job->out = host_frame(space, slot);
#pragma omp parallel for num_threads(threads_now(self)) schedule(guided) if (job->count > 4 * RUN)
    for (int32_t first = 0; first < job->count; first += RUN)
        space->jobs->frame(&space->stage, job, first, job->count - first < RUN ? job->count : first + RUN);
    return host_send_frame(space, slot, job + 1, count - 1, error);
}

static ff_status repeat(ff_space *space, int count, ff_step_function *step, void *context, ff_error *error)
{
    cpu *self = space->own;
    for (int i = 0; i < count && !space->stage.now->halted; i++) {
        double start = ff_seconds();
        FF_TRY(step(context, error));
        self->steps_since_frame += self->steps_since_frame < 2;
        team_timed(&self->team, ff_seconds() - start);
        FF_TRY(space_check(space, ff_context_set_threads(space->context, self->team.size), error));
    }
    return FF_OK;
}

static void close_cpu(ff_space *space)
{
    cpu *self = space->own;
    if (self) {
        tiling_destroy(&self->tiling);
        free(self->slopes);
    }
    host_close(space);
}

const ff_backend backend_cpu = {
    .name = "cpu",
    .open = open_cpu,
    .build = build,
    .stage = run_stage,
    .slopes = run_slopes,
    .job = run_job,
    .implicit = run_implicit,
    .linear = run_linear,
    .end_step = host_close_step,
    .repeat = repeat,
    .send_frame = send_frame,
    .await_frame = host_await_frame,
    .make_message = host_make_message,
    .copy_halo = host_copy_halo,
    .close = close_cpu,
};
