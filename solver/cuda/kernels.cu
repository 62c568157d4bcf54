/* The tile pipeline with one block for each tile, for the model and dimension that the build names. */
#include FF_MODEL_HEADER

#include "reduce/argmin.cuh"
#include "reduce/exact.cuh"

FF_DEVICE void add_atomically(double *sum, double value)
{
    atomicAdd(sum, value);
}

#include "solver/cuda/shape.h"
#include "solver/engine/kernels.h"
#include "solver/physics/jobs.h"
#include "solver/tiles/pipeline.h"

#define EACH_THREAD(item, from, to) for (int item = (from) + threadIdx.x; item < (to); item += blockDim.x)

/* Phases wait for each other, so what later ones read is sent for at the start. */
FF_DEVICE void prefetch(const void *from, int bytes)
{
    for (int at = threadIdx.x * 64; at < bytes; at += blockDim.x * 64)
        asm volatile("prefetch.global.L2 [%0];" ::"l"((const char *)from + at));
}

FF_DEVICE void prefetch_arrays(const ff_tile *tile, int first, int last)
{
    prefetch(tile_array(tile, first), (int)(tile_array(tile, last + 1) - tile_array(tile, first)));
}

FF_DEVICE void prefetch_cells(const tile_work *work)
{
    const ff_stage *stage = work->stage;
    int first = work->tile->first, bytes = work->tile->cells * (int)sizeof(double);
    prefetch(stage->volume + first, bytes);
    if (stage->index > 0)
        FOR_EACH (k, STATES)
            prefetch(state_buffer(stage, work->tick, 0) + k * stage->stride + first, bytes);
}

/* Whole warps go through here, because the tallies are taken by warps. */
template <bool summed> FF_DEVICE void update_cells(const tile_work *work, const ff_tiles *tiles, int part)
{
    const ff_stage *stage = work->stage;
    ff_exact *sums = stage->tallies.sums + part % FF_CUDA_REPLICAS * FF_TALLY_COUNT;
    ff_least stable = ff_least_none();
    EACH_THREAD(cell, 0, (work->tile->cells + 31) / 32 * 32)
    {
        cell_report report = {};
        if (cell < work->tile->cells) {
            const int32_t *number = stage->number + work->tile->first + cell;
            int32_t key = stage->last ? *number : 0;
            report = summed ? tile_update_from(work, tiles, cell) : tile_update(work, cell);
            if (report.fault != 0)
                atomicMax((unsigned long long *)stage->tallies.fault,
                          fault_code(stage->index, *number, (int)report.fault));
            if (stage->last)
                stable = ff_least_of(stable, ff_least{report.stable_dt, key});
        }
        if (stage->source_count > 0)
            ff_exact_add_warp(sums + FF_TALLY_ADDED, report.tally[FF_TALLY_ADDED]);
        if (stage->last) {
            ff_exact_add_warp(sums + FF_TALLY_TOTAL, report.tally[FF_TALLY_TOTAL]);
            ff_exact_add_warp(sums + FF_TALLY_RATE, report.tally[FF_TALLY_RATE]);
            if (stage->physics.preconditioned)
                ff_exact_add_warp(sums + FF_TALLY_MACH, report.tally[FF_TALLY_MACH]);
        }
    }
    if (stage->last) {
        stable = ff_least_in_block(stable);
        if (threadIdx.x == 0)
            stage->tallies.stable[part] = stable;
    }
}

template <ff_pass pass, bool sloped>
static __global__ void __launch_bounds__(FF_CUDA_THREADS, FF_CUDA_BLOCKS(pass, sloped, AXES, DIFFUSIVE))
    tile_kernel(const __grid_constant__ ff_stage stage, const __grid_constant__ ff_tiles tiles, int first)
{
    extern __shared__ double scratch[];
    int part = first + blockIdx.x;
    const ff_tile tile = tiles.tiles[part];
    const ff_tick tick = *stage.tick;
    if (tick.halted && !stage.trial)
        return;
    tile_work work = tile_begin(pass, sloped, &stage, &tile, &tick, scratch);
    if (pass == FF_PASS_UPDATE) {
        update_cells<true>(&work, &tiles, part);
        return;
    }

    bool finds_slopes = pass == FF_PASS_SLOPES || (FUSED && sloped), filled = false;
    prefetch_arrays(&tile, finds_slopes ? FF_TILE_STENCIL : FF_TILE_HALO,
                    pass == FF_PASS_SLOPES ? FF_TILE_HALO : FF_TILE_ENTRIES);
    if (pass == FF_PASS_STAGE)
        prefetch_cells(&work);
    EACH_THREAD(cell, 0, work.loaded)
    filled |= tile_load(&work, pass, cell);
    filled = __syncthreads_or(filled);

    if (finds_slopes) {
        EACH_THREAD(cell, 0, pass == FF_PASS_SLOPES ? tile.cells : tile.near_cells)
        tile_slopes(&work, pass, cell);
        if (pass == FF_PASS_SLOPES)
            return;
        __syncthreads();
    }

    /* Boundary faces go to the last threads, which have the fewest others. */
    for (int face = tile.faces - (blockDim.x - threadIdx.x); face >= tile.inner_faces; face -= blockDim.x)
        tile_boundary_flux(&work, face);
    if (filled)
        EACH_THREAD(face, 0, tile.inner_faces)
    tile_inner_flux(&work, face);
    else EACH_THREAD(face, 0, tile.inner_faces) tile_empty_flux(&work, face);
    if (threadIdx.x == 0)
        tile_clear_spare_row(&work);
    __syncthreads();

    if (stage.physics.numerics.reduce == FF_REDUCE_ORDERED)
        update_cells<false>(&work, &tiles, part);
    else
        EACH_THREAD(row, 0, tile.faces * FLUX_SIDES)
    tile_spill(&work, &tiles, row);
}

static __global__ void job_kernel(const __grid_constant__ ff_stage stage, const __grid_constant__ ff_job job)
{
    int64_t item = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (item < job.count)
        job_item(&stage, &job, (int32_t)item);
}

typedef void (*tile_entry)(const ff_stage, const ff_tiles, int);

static tile_entry entry_for(ff_pass pass, bool second_order)
{
    if (pass == FF_PASS_STAGE)
        return second_order ? tile_kernel<FF_PASS_STAGE, true> : tile_kernel<FF_PASS_STAGE, DIFFUSIVE != 0>;
    return pass == FF_PASS_SLOPES ? tile_kernel<FF_PASS_SLOPES, true> : tile_kernel<FF_PASS_UPDATE, false>;
}

static void launch_tiles(ff_pass pass, const ff_stage *stage, const ff_tiles *tiles, const ff_launch *launch)
{
    entry_for(pass,
              stage->physics.numerics.order >
                  1)<<<launch->count, launch->threads, launch->scratch_bytes, (cudaStream_t)launch->stream>>>(
        *stage, *tiles, launch->first);
}

static void launch_job(const ff_stage *stage, const ff_job *job, void *stream)
{
    job_kernel<<<(job->count + 255) / 256, 256, 0, (cudaStream_t)stream>>>(*stage, *job);
}

static void allow_scratch(size_t bytes)
{
    tile_entry entries[] = {entry_for(FF_PASS_SLOPES, true), entry_for(FF_PASS_STAGE, false),
                            entry_for(FF_PASS_STAGE, true)};
    for (tile_entry entry : entries)
        cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)bytes);
}

extern "C" const ff_kernels *FF_KERNELS(void)
{
    static const ff_kernels kernels = {FF_SIZES_OF_THIS_BUILD, NULL,       NULL,         NULL, NULL, NULL,
                                       launch_tiles,           launch_job, allow_scratch};
    return &kernels;
}
