/* Argmin on the GPU: a part of a warp for each small block of values, and thread blocks for large ones. */
#include "reduce/argmin.cuh"
#include "reduce/cuda/cuda.cuh"

namespace faceflux
{

constexpr int batch_size = 8; /* loads that a thread starts together */
constexpr int largest_for_a_warp = 2048;

/* The least of read(from), read(from + step), ... below `to`. Reading the last one again does no harm. */
template <class Read> FF_DEVICE ff_least least_of_thread(uint32_t from, uint32_t to, uint32_t step, Read read)
{
    ff_least least = ff_least_none();
    for (uint32_t first = from; first < to; first += batch_size * step) {
        ff_least batch[batch_size];
#pragma unroll
        for (int i = 0; i < batch_size; i++)
            batch[i] = read(min(first + i * step, to - 1));
#pragma unroll
        for (ff_least candidate : batch)
            least = ff_least_of(least, candidate);
    }
    return least;
}

template <bool keyed> FF_DEVICE ff_least least_of_values(ff_search search, int64_t from, int64_t to, int step)
{
    if (keyed)
        __builtin_assume(search.keys != nullptr);
    else
        search.keys = nullptr;
    return least_of_thread((uint32_t)ff_fewer(from, search.n), (uint32_t)ff_fewer(to, search.n), step,
                           [=](uint32_t i) { return ff_search_read(search, i); });
}

template <bool keyed> static __global__ void search_by_lanes(ff_search search, int lane_bits, ff_least *least)
{
    int lanes = 1 << lane_bits, lane = threadIdx.x & (lanes - 1);
    int64_t block = thread_index() >> lane_bits, from = block * search.block;
    ff_least own = least_of_values<keyed>(search, from + lane, from + search.block, lanes);
    if (lanes == 32)
        own = ff_least_in_warp(own);
    else
        for (int distance = lanes / 2; distance > 0; distance /= 2)
            own = ff_least_of(own, {__shfl_xor_sync(FF_ALL_LANES, own.value, distance),
                                    __shfl_xor_sync(FF_ALL_LANES, own.key, distance)});
    if (lane == 0 && block < search.block_count)
        least[block] = own;
}

/* The `parts` thread blocks of a block of values take turns along it, so that together they read in one
 * stream. */
template <bool keyed> static __global__ void search_by_parts(ff_search search, int parts, ff_least *least)
{
    constexpr int turn = batch_size * block_size;
    int64_t from = blockIdx.x / parts * search.block, to = ff_fewer(from + search.block, search.n);
    ff_least own = ff_least_none();
    for (int64_t first = from + blockIdx.x % parts * turn; first < to; first += parts * turn)
        own = ff_least_of(
            own, least_of_values<keyed>(search, first + threadIdx.x, ff_fewer(first + turn, to), block_size));
    own = ff_least_in_block(own);
    if (threadIdx.x == 0)
        least[blockIdx.x] = own;
}

static __global__ void join_parts(const ff_least *of_part, int parts, ff_least *least)
{
    ff_least own =
        ff_least_in_block(least_of_thread(blockIdx.x * parts + threadIdx.x, (blockIdx.x + 1) * parts,
                                          block_size, [=](uint32_t i) { return of_part[i]; }));
    if (threadIdx.x == 0)
        least[blockIdx.x] = own;
}

static ff_status search_small_blocks(ff_context *context, ff_search search, ff_least *least)
{
    int lane_bits = 0;
    while (lane_bits < 5 && batch_size << lane_bits < search.block)
        lane_bits++;
    return launch_threads(context, search.keys ? search_by_lanes<true> : search_by_lanes<false>,
                          search.block_count << lane_bits, search, lane_bits, least);
}

static ff_status search_large_blocks(ff_context *context, ff_search search, ff_least *least)
{
    auto kernel = search.keys ? search_by_parts<true> : search_by_parts<false>;
    int parts = (int)ff_clamp(search.block / (2 * batch_size * block_size), 1,
                              ff_divide_up(32 * context->multiprocessors, search.block_count));
    if (parts == 1)
        return launch(context, kernel, search.block_count, block_size, search, parts, least);
    void *of_part;
    FF_TRY(ff_workspace(context, search.block_count * parts * sizeof(ff_least), &of_part));
    FF_TRY(
        launch(context, kernel, search.block_count * parts, block_size, search, parts, (ff_least *)of_part));
    return launch(context, join_parts, search.block_count, block_size, (ff_least *)of_part, parts, least);
}

ff_status argmin(ff_context *context, ff_search search, ff_least *least)
{
    return search.block <= largest_for_a_warp ? search_small_blocks(context, search, least)
                                              : search_large_blocks(context, search, least);
}

} // namespace faceflux
