/* Plans on the GPU. Thrust and CUB serve for the sorts and the integer scans, which are repeatable. */
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/sort.h>

#include "reduce/cuda/thrust.cuh"

namespace faceflux
{

/* Runs `kernel(counter, arguments...)` on a counter that starts at 0, and waits for its value. */
template <class Kernel, class... Arguments>
static ff_status run_with_counter(ff_context *context, ff_arena *arena, int32_t *result, Kernel kernel,
                                  int64_t threads, Arguments... arguments)
{
    int32_t *counter;
    FF_TRY(FF_TAKE(context, arena, counter, 1));
    FF_TRY(context->backend->memory->clear(context, counter, sizeof *counter));
    FF_TRY(launch_threads(context, kernel, threads, counter, arguments...));
    return ff_array_download(context, result, counter, sizeof *result);
}

constexpr int keys_per_thread = 4;

static __global__ void list_each_key(int32_t *bad_from_end, ff_map map, int32_t *keys)
{
    int32_t first = blockIdx.x * block_size * keys_per_thread + threadIdx.x, key[keys_per_thread];
#pragma unroll
    for (int i = 0; i < keys_per_thread; i++)
        key[i] = ff_map_key(map, min(first + i * block_size, map.entries - 1));
#pragma unroll
    for (int i = 0, entry = first; i < keys_per_thread; i++, entry += block_size) {
        if (entry < map.entries && key[i] < 0)
            atomicMax(bad_from_end, map.entries - entry);
        if (entry < map.entries && keys)
            keys[entry] = key[i];
    }
}

static ff_status list_keys(ff_context *context, ff_arena *arena, ff_map map, int32_t *keys,
                           int32_t *first_bad)
{
    int32_t bad_from_end;
    FF_TRY(run_with_counter(context, arena, &bad_from_end, list_each_key,
                            ff_divide_up(map.entries, keys_per_thread), map, keys));
    *first_bad = map.entries - bad_from_end;
    return FF_OK;
}

static __global__ void number_entries(int32_t n, int32_t *order)
{
    if (thread_index() < n)
        order[thread_index()] = (int32_t)thread_index();
}

static ff_status sort_entries(ff_context *context, ff_arena *arena, int32_t n, int32_t *keys, int32_t *order)
{
    FF_TRY(launch_threads(context, number_entries, n, n, order));
    return with_thrust(context, arena,
                       [&](auto policy) { thrust::stable_sort_by_key(policy, keys, keys + n, order); });
}

/* Sorts by some bits of the keys into new arrays, and points `keys` and `values` at those. */
template <class Value>
static ff_status sort_pairs(ff_context *context, ff_arena *arena, int32_t n, int from_bit, int to_bit,
                            const int32_t **keys, const void **values)
{
    int32_t *sorted_keys;
    Value *sorted_values;
    FF_TRY(FF_TAKE(context, arena, sorted_keys, n));
    FF_TRY(FF_TAKE(context, arena, sorted_values, n));
    FF_TRY(with_cub(context, arena, [&](void *scratch, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, *keys, sorted_keys, (const Value *)*values,
                                               sorted_values, n, from_bit, to_bit, stream_of(context));
    }));
    *keys = sorted_keys;
    *values = sorted_values;
    return FF_OK;
}

/* The terms travel with their keys, which costs less than gathering them afterwards. */
static ff_status sort_terms(ff_context *context, ff_arena *arena, int32_t n, int key_bits,
                            const int32_t **keys, ff_terms *terms)
{
    if (terms->kind == FF_TERMS_FLOAT)
        return sort_pairs<int32_t>(context, arena, n, 0, key_bits, keys, &terms->values);
    if (terms->kind != FF_TERMS_DOUBLE) {
        double *written;
        FF_TRY(FF_TAKE(context, arena, written, n));
        FF_TRY(write_terms(context, n, *terms, written));
        *terms = ff_terms_of_doubles(written, nullptr);
    }
    return sort_pairs<double>(context, arena, n, 0, key_bits, keys, &terms->values);
}

/* In place. */
static ff_status scan(ff_context *context, ff_arena *arena, int32_t count, int64_t *numbers)
{
    return with_cub(context, arena, [&](void *scratch, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, numbers, numbers, count, stream_of(context));
    });
}

/* A warp looks for the starts of segments in 32 rows of 32 places, and keeps a bit for each place. */
constexpr int warp_places = 32 * 32;

static __global__ void mark_starts(int32_t n, const int32_t *sorted, uint32_t *marks, int64_t *counts)
{
    int32_t warp = (int32_t)(thread_index() / 32), first = warp * warp_places + ff_lane();
    uint32_t own = 0;
#pragma unroll 16
    for (int row = 0; row < 32; row++) {
        int32_t place = first + 32 * row, held = min(place, n - 1);
        bool differs = sorted[held] != sorted[max(held - 1, 0)];
        uint32_t starts = __ballot_sync(FF_ALL_LANES, place < n && (differs || place == 0));
        own = row == ff_lane() ? starts : own;
    }
    marks[thread_index()] = own;
    int32_t count = ff_warp_sum(__popc(own));
    if (ff_lane() == 0)
        counts[warp] = count;
}

static __global__ void list_starts(const int32_t *sorted, const uint32_t *marks, const int64_t *before,
                                   ff_segments segments)
{
    int32_t warp = (int32_t)(thread_index() / 32), next = (int32_t)before[warp];
    uint32_t own = marks[thread_index()];
    if (thread_index() == 0)
        segments.start[segments.count] = segments.places;
    for (uint32_t rows = __ballot_sync(FF_ALL_LANES, own != 0); rows; rows &= rows - 1) {
        int row = __ffs(rows) - 1;
        uint32_t starts = __shfl_sync(FF_ALL_LANES, own, row);
        if (starts >> ff_lane() & 1) {
            int32_t place = warp * warp_places + 32 * row + ff_lane();
            int32_t segment = next + __popc(starts & ((1u << ff_lane()) - 1));
            segments.start[segment] = place;
            segments.target[segment] = sorted[place];
        }
        next += __popc(starts);
    }
}

static ff_status find_segments(ff_context *context, ff_arena *arena, int32_t n, const int32_t *sorted,
                               ff_segments *segments)
{
    /* The last warp lies past the end, so the scan leaves the total there. */
    int64_t blocks = ff_divide_up(n + warp_places, 32 * block_size), warps = blocks * block_size / 32;
    uint32_t *marks;
    int64_t *counts, count;
    FF_TRY(FF_TAKE(context, arena, marks, 32 * warps));
    FF_TRY(FF_TAKE(context, arena, counts, warps));
    FF_TRY(launch(context, mark_starts, blocks, block_size, n, sorted, marks, counts));
    FF_TRY(scan(context, arena, (int32_t)warps, counts));
    FF_TRY(ff_array_download(context, &count, &counts[warps - 1], sizeof count));
    *segments = {(int32_t)count, n, nullptr, nullptr};
    FF_TRY(FF_TAKE(context, arena, segments->start, count + 1));
    FF_TRY(FF_TAKE(context, arena, segments->target, count));
    return launch(context, list_starts, blocks, block_size, sorted, marks, counts, *segments);
}

static __global__ void list_cuts(ff_segments segments, ff_cuts *cuts)
{
    if (thread_index() <= segments.count)
        cuts[thread_index()] = ff_segment_cuts(segments, (int32_t)thread_index());
}

static ff_status count_cuts(ff_context *context, ff_arena *arena, ff_segments segments, ff_cuts *before)
{
    FF_TRY(launch_threads(context, list_cuts, segments.count + 1, segments, before));
    return scan(context, arena, segments.count + 1, before);
}

static __global__ void fill_each_piece(ff_level level, ff_segments segments, const ff_cuts *before)
{
    if (thread_index() < level.piece_count)
        ff_level_fill(&level, segments, before, (int32_t)thread_index());
}

static ff_status fill_level(ff_context *context, const ff_level *level, ff_segments segments,
                            const ff_cuts *before)
{
    return launch_threads(context, fill_each_piece, level->piece_count, *level, segments, before);
}

/* An entry within this distance of its place is found in the cache without staging. */
constexpr int32_t cached_distance = 1 << 19;
constexpr int sampled_every = 61;

static __global__ void count_far_entries(int32_t *count, int32_t n, const int32_t *order)
{
    int64_t place = thread_index() * sampled_every;
    int far = __syncthreads_count(place < n && abs(order[place] - (int32_t)place) > cached_distance);
    if (threadIdx.x == 0)
        atomicAdd(count, far);
}

static __global__ void fill_staging(int32_t n, const int32_t *entry, const int32_t *place, ff_staging staging)
{
    int64_t staged = thread_index();
    if (staged >= n)
        return;
    staging.pick[staged] = (uint16_t)(entry[staged] % staging_batch);
    staging.source[place[staged]] = (int32_t)staged;
}

static ff_status plan_staging(ff_context *context, ff_arena *kept, ff_arena *arena, const int32_t *order,
                              ff_layout *layout)
{
    int32_t n = layout->places, samples = (int32_t)ff_divide_up(n, sampled_every), far = 0;
    if (n > cached_distance)
        FF_TRY(run_with_counter(context, arena, &far, count_far_entries, samples, n, order));
    if (far <= samples / 2)
        return FF_OK;

    /* Sorting the places by their entries' batches leaves each batch in the order in which it is wanted. */
    int32_t *numbers;
    FF_TRY(FF_TAKE(context, arena, numbers, n));
    FF_TRY(launch_threads(context, number_entries, n, n, numbers));
    const void *places = numbers;
    FF_TRY(sort_pairs<int32_t>(context, arena, n, staging_bits, 32 - __builtin_clz(n - 1), &order, &places));
    FF_TRY(FF_TAKE(context, kept, layout->staging.pick, n));
    FF_TRY(FF_TAKE(context, kept, layout->staging.source, n));
    FF_TRY(FF_TAKE(context, kept, layout->staging.terms, n));
    return launch_threads(context, fill_staging, n, n, order, (const int32_t *)places, layout->staging);
}

static __global__ void move_each(int32_t n, const int32_t *order, bool back, const double *from, double *to)
{
    int64_t place = thread_index();
    if (place < n)
        to[back ? order[place] : place] = from[back ? place : order[place]];
}

static ff_status permute(ff_context *context, int32_t n, const int32_t *order, bool back, const double *from,
                         double *to)
{
    return launch_threads(context, move_each, n, n, order, back, from, to);
}

const ff_sort_calls cuda_sort = {list_keys,  sort_entries, sort_terms,   find_segments,
                                 count_cuts, fill_level,   plan_staging, permute};

} // namespace faceflux
