/* The tile pipeline with one block for each tile, for the model and dimension that the build names. */
#include FF_MODEL_HEADER

#include "reduce/argmin.cuh"
#include "reduce/exact.cuh"
#include "solver/backends/cuda/chain.cuh"
#include "solver/backends/cuda/prefetch.cuh"
#include "solver/backends/cuda/shape.h"
#include "solver/kernels/kernels.h"
#include "solver/kernels/tile_pipeline.h"
#ifndef FF_SINGLE
#include "solver/backends/cuda/jobs.cuh"
#endif

#define EACH_THREAD(item, count)                                                                             \
    _Pragma("unroll 1") for (int item = threadIdx.x; item < (count); item += blockDim.x)

/* A register spilled in a hot loop costs more than all else here. So a block keeps its headers in shared
 * memory, and each phase starts from them afresh: nothing stays in registers from one phase to the next. */
static __shared__ ff_tile tile;
static __shared__ ff_step_state now;
static __shared__ struct {
    int number; /* of the tile */
    bool was_wet, is_due;
} visit;
extern __shared__ __align__(16) scalar scratch[];

/* In 2D, where registers are scarcest, each round of a hot loop reads the headers again too. */
FF_DEVICE tile_work begin_round(ff_pass pass, bool sloped, const ff_stage *stage)
{
    if (FUSED && sloped)
        asm volatile("" ::: "memory");
    return tile_begin(pass, sloped, stage, &tile, &now, scratch);
}

/* Headers that different warps copy arrive together. */
template <typename T> FF_DEVICE void share(T *shared, const T *from, int warp)
{
    unsigned word = threadIdx.x - 32 * warp;
    if (word < sizeof(T) / sizeof(int64_t))
        ((int64_t *)shared)[word] = ((const int64_t *)from)[word];
}

/* Whole warps go through here, because the global sums and the least step are taken by warps. */
FF_DEVICE void update_cells(const tile_work work, const ff_tiles *summed)
{
    const ff_stage *stage = work.stage;
    bool is_wet = false;
    FF_KEEP_LOOP
    for (int cell = threadIdx.x; __any_sync(FF_ALL_LANES, cell < tile.cells); cell += blockDim.x) {
        cell_report report = {};
        report.stable_dt = to_real(INFINITY);
        int32_t key = INT32_MAX;
        if (cell < tile.cells) {
            if (stage->last)
                key = stage->number[tile.first + cell];
            report = tile_update(&work, summed, cell);
        }
        uint32_t index = tile.first + cell;
        if (__builtin_expect(report.fault != 0, false))
            atomicMax((unsigned long long *)stage->reductions.fault,
                      fault_code(stage->index, stage->number[index], (int)lane(report.fault, 0)));
        is_wet |= CAN_BE_DRY && __any_sync(FF_ALL_LANES, report.is_wet);
        if (stage->last && ff_is_least_in_warp((scalar)report.stable_dt, key))
            stage->reductions.warp_stable[index / 32] = {lane(report.stable_dt, 0), key};
        ff_exact *sums = stage->reductions.sums + blockIdx.x % FF_CUDA_REPLICAS * FF_STEP_SUMS;
        FOR_EACH (term, FF_STEP_SUMS)
            if (stage_reduces(stage, term))
                ff_exact_add_warp(sums + term, report.term[term]);
    }
    if (is_wet && stage->awake.wet_step && stage_steps(stage)) {
        if (ff_lane() == 0)
            stage->awake.wet_step[visit.number] = now.step;
        if (!visit.was_wet && ff_lane() < FF_TILE_NEIGHBOURS)
            tile_wake_neighbour(&stage->awake, visit.number, ff_lane());
    }
}

/* Each limiter gets a loop of its own. With no branch between them, the primitives fill each other's waits.
 */
template <ff_pass pass, bool plain> FF_DEVICE void find_slopes(const ff_stage *given)
{
    FOR_EACH (limiter, plain ? FF_LIMITER_COUNT : 1) {
        ff_stage stage = *given;
        if (plain && stage.physics.numerics.limiter != limiter)
            continue;
        if (plain)
            stage.physics.numerics.limiter = (ff_limiter)limiter;
        bool rough = false;
        FOR_EACH (again, 1 + ROUGH)
            if (!again || rough)
                EACH_THREAD (cell, pass == FF_PASS_SLOPES ? tile.cells : tile.near_cells) {
                    tile_work work = begin_round(pass, true, &stage);
                    rough |= tile_slopes(&work, pass, cell, again);
                }
        return;
    }
}

/* Each Riemann solver gets a loop of its own, so that one's need of registers does not slow the others. */
template <bool plain> FF_DEVICE void find_inner_fluxes(const ff_stage *given, bool sloped)
{
    FOR_EACH (flux, plain ? FLUXES : 1) {
        ff_stage stage = *given;
        if (plain && FLUXES > 1 && stage.physics.numerics.flux != flux)
            continue;
        if (plain)
            stage.physics.numerics.flux = flux;
        bool rough = false;
        EACH_THREAD (face, tile.inner_faces) {
            tile_work work = begin_round(FF_PASS_STAGE, sloped, &stage);
            rough |= tile_inner_flux(&work, face);
        }
        if (rough)
            EACH_THREAD (face, tile.inner_faces) {
                tile_work work = begin_round(FF_PASS_STAGE, sloped, &stage);
                tile_rough_flux(&work, face);
            }
        return;
    }
}

/* The fewest registers with which the hot loops do not spill; fewer let more blocks run together. */
static __host__ __device__ constexpr int registers_for(ff_pass pass, int order)
{
    if (SINGLE && order > 0 && !DIFFUSIVE && !STAGGERED)
        return order == 1 ? 64 : AXES == 3 ? 80 : ROUGH ? 72 : 56;
    if (pass != FF_PASS_STAGE || order == 0 || DIFFUSIVE || STAGGERED || (ROUGH && order == 2))
        return 128;
    return order == 1 ? (AXES == 2 && !ROUGH ? 80 : 96) : (AXES == 2 ? 96 : 128);
}

/* A plain kernel leaves them out, so that other runs do not pay for them. But a staggered one has them. */
static bool has_flood_parts(const ff_stage *stage)
{
    const ff_floods *parts = &stage->floods;
    return parts->records || parts->soil || parts->wind || parts->gate_count > 0 ||
           stage->physics.constants.coriolis != 0;
}

template <ff_pass pass, int order> FF_DEVICE void run_tile(const ff_stage *stage, const ff_tiles *tiles)
{
    bool sloped = needs_slopes(&stage->physics);
    bool finds_slopes = pass == FF_PASS_SLOPES || (FUSED && sloped);
#define WORK begin_round(pass, sloped, stage)
    if (pass == FF_PASS_UPDATE) {
        update_cells(WORK, tiles);
        return;
    }

    if (threadIdx.x == blockDim.x - 1)
        prefetch_for_slopes(pass, stage, &now, &tile);
    tile_work work = WORK;
    bool filled = false;
    bool predicts = pass == FF_PASS_STAGE && stage_predicts(stage);
    EACH_THREAD (cell, work.loaded) {
        filled |= tile_load(&work, pass, cell);
        if (!FUSED && predicts)
            tile_predict(&work, cell);
    }
    filled = __syncthreads_or(filled) || !CAN_BE_DRY;

    if (finds_slopes) {
        find_slopes<pass, order == 2>(stage);
        if (pass == FF_PASS_SLOPES)
            return;
        __syncthreads();
    }
    if (threadIdx.x == blockDim.x - 1)
        prefetch_for_fluxes(&tile);
    if (FUSED && predicts && filled) {
        work = WORK;
        EACH_THREAD (cell, tile.near_cells)
            tile_predict(&work, cell);
        __syncthreads();
    }
    if (threadIdx.x == blockDim.x - 1)
        prefetch_for_update(stage, &now, &tile);

    /* Boundary faces go to the last threads, which have the fewest others. */
    work = WORK;
    for (int face = tile.faces - (blockDim.x - threadIdx.x); face >= tile.inner_faces; face -= blockDim.x)
        tile_boundary_flux(&work, face);
    if (threadIdx.x == 0)
        tile_clear_spare_row(&work);
    if (filled)
        find_inner_fluxes<(order > 0)>(stage, sloped);
    else
        EACH_THREAD (face, tile.inner_faces)
            tile_empty_flux(&work, face);
    __syncthreads();

    work = WORK;
    if (stage->physics.numerics.reduce == FF_REDUCE_ORDERED)
        update_cells(work, NULL);
    else
        EACH_THREAD (row, tile.faces * FLUX_SIDES)
            tile_spill(&work, tiles, row);
}

/* By one thread. */
FF_DEVICE void begin_visit(const ff_stage *stage, int number)
{
    visit.number = number;
    if (number == FF_NO_TILE)
        return;
    visit.was_wet = !CAN_BE_DRY || tile_was_wet(&stage->awake, number, stage->now->step);
    visit.is_due = !stage_is_substep(stage) || tile_is_due(&stage->multirate, number);
}

/* Returns false at the end of the list. The list may grow meanwhile, so one thread reads it for all. */
FF_DEVICE bool take_awake_tile(const ff_stage *stage, const ff_tiles *tiles, int place)
{
    if (threadIdx.x < 32) {
        int listed =
            threadIdx.x == 0 && place < stage->reductions.parts ? stage->awake.list[place] : FF_NO_TILE;
        int number = __shfl_sync(FF_ALL_LANES, listed, 0);
        if (number != FF_NO_TILE)
            share(&tile, tiles->tiles + number, 0);
        if (threadIdx.x == 31)
            begin_visit(stage, number);
    }
    __syncthreads();
    return visit.number != FF_NO_TILE;
}

/* With an `order` of 1 or 2 the stage is a plain one; with 0 it is any. */
template <ff_pass pass, int order, bool substeps = order == 0>
static __global__ void FF_MAX_REGISTERS(registers_for(pass, order))
    tile_kernel(const __grid_constant__ ff_stage given, const __grid_constant__ ff_tiles tiles,
                const ff_launch launch)
{
    ff_stage stage = given;
    if (order > 0)
        stage_make_plain(&stage, order);
    if (order > 0 && !STAGGERED)
        stage.floods = {}, stage.physics.constants.coriolis = 0;
    if (!substeps)
        stage.multirate = {};
    stage.stride = (uint32_t)stage.stride; /* which makes an address one instruction */
    if (SINGLE)
        physics_from_floats(&stage.physics);
    bool is_listed = CAN_BE_DRY && pass == FF_PASS_STAGE && launch.first == FF_AWAKE_TILES;

    const ff_tile *own = tiles.tiles + launch.first + blockIdx.x;
    bool looks_ahead = LOOKS_AHEAD && !is_listed && pass != FF_PASS_UPDATE && !stage_is_substep(&stage) &&
                       blockIdx.x + 2 * TILES_AHEAD < gridDim.x;

    if (!is_listed)
        share(&tile, own, 0);
    chain_wait();
    share(&now, stage.now, 1);
    if (!is_listed) {
        if (threadIdx.x == blockDim.x - 32)
            begin_visit(&stage, launch.first + blockIdx.x);
        __syncthreads();
    } else if (!take_awake_tile(&stage, &tiles, blockIdx.x)) {
        return;
    }
    if ((now.halted && !stage.evaluates) || (stage_is_substep(&stage) && !visit.is_due))
        return;
    if (looks_ahead && threadIdx.x == blockDim.x - 33) /* not in the warp that sends for this tile's */
        prefetch_ahead(pass, &stage, &now, own);
    run_tile<pass, order>(&stage, &tiles);
}

/* Runs what has woken since the host last sized the launch, beyond its blocks: mostly nothing. With this loop
 * in it, the kernel above would spill its registers. */
static __global__ void FF_MAX_REGISTERS(128)
    late_kernel(const __grid_constant__ ff_stage stage, const __grid_constant__ ff_tiles tiles, int first)
{
    chain_wait();
    share(&now, stage.now, 1);
    for (int place = first + blockIdx.x; CAN_BE_DRY && take_awake_tile(&stage, &tiles, place) && !now.halted;
         place += gridDim.x) {
        if (visit.is_due)
            run_tile<FF_PASS_STAGE, 0>(&stage, &tiles);
        __syncthreads();
    }
}

typedef void (*tile_entry)(const ff_stage, const ff_tiles, const ff_launch);

enum { UPDATE_KERNEL, SLOPES_KERNELS, STAGE_KERNELS = SLOPES_KERNELS + 2 };

/* The slopes' and the stages' each go by the order of a plain stage, and last is a plain substep of second
 * order. A diffusive or staggered model's first order is not worth a kernel, nor are slopes that only a frame
 * needs. */
static const tile_entry entries[] = {tile_kernel<FF_PASS_UPDATE, 0>,
                                     tile_kernel<FF_PASS_SLOPES, 0>,
                                     tile_kernel<FF_PASS_SLOPES, FUSED ? 0 : 2>,
                                     tile_kernel<FF_PASS_STAGE, 0>,
                                     tile_kernel<FF_PASS_STAGE, !(DIFFUSIVE || STAGGERED)>,
                                     tile_kernel<FF_PASS_STAGE, 2>,
                                     tile_kernel<FF_PASS_STAGE, 2, MULTIRATE>};

static void launch_tiles(ff_pass pass, const ff_stage *stage, const ff_tiles *tiles, const ff_launch *launch)
{
    enum { LATE_BLOCKS = 256 };
    int order =
        stage_is_plain(stage) && (STAGGERED || !has_flood_parts(stage)) ? stage->physics.numerics.order : 0;
    if (stage->multirate.tiers)
        order = order == 2 ? 3 : 0;
    bool plain_slopes = order == 2 && !stage->physics.gradients_only;
    tile_entry entry = entries[pass == FF_PASS_UPDATE   ? UPDATE_KERNEL
                               : pass == FF_PASS_SLOPES ? SLOPES_KERNELS + plain_slopes
                                                        : STAGE_KERNELS + order];
    chain_launch(entry, launch->count, launch->threads, launch->scratch_bytes, launch->stream,
                 launch->chained, *stage, *tiles, *launch);
    if (launch->first == FF_AWAKE_TILES && launch->count < stage->reductions.parts)
        chain_launch(late_kernel, LATE_BLOCKS, launch->threads, launch->scratch_bytes, launch->stream,
                     launch->chained, *stage, *tiles, launch->count);
}

static void allow_scratch(size_t bytes)
{
    for (tile_entry entry : entries)
        cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)bytes);
    cudaFuncSetAttribute(late_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)bytes);
}

extern "C" const ff_kernels *FF_KERNELS(void)
{
    static const ff_kernels kernels = [] {
        ff_kernels own = {};
        own.sizes = FF_SIZES_OF_THIS_BUILD;
        own.launch = launch_tiles;
#ifndef FF_SINGLE
        own.launch_job = launch_job;
#endif
        own.allow_scratch = allow_scratch;
        return own;
    }();
    return &kernels;
}
