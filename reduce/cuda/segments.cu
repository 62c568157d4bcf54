/* From sorted keys to segments and levels on the GPU. */
#include <cub/device/device_scan.cuh>

#include "reduce/cuda/cuda.cuh"

namespace faceflux
{

/* In place. */
static ff_status scan(ff_context *context, ff_arena *arena, int32_t count, int64_t *numbers)
{
    return with_cub(context, arena, [&](void *scratch, size_t &bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, numbers, numbers, count, stream_of(context));
    });
}

/* A warp lists the place and key of the segments that start in its rows of 32 places, at the front of its own
 * part of `found`. */
constexpr int warp_rows = 16, warp_places = 32 * warp_rows;

static __global__ void find_starts(int32_t n, const int32_t *sorted, int2 *found, int64_t *counts)
{
    int32_t warp = (int32_t)(thread_index() / 32), first = warp * warp_places, count = 0;
    int32_t key[warp_rows], previous = sorted[max(min(first, n) - 1, 0)];
#pragma unroll
    for (int row = 0; row < warp_rows; row++)
        key[row] = sorted[min(first + 32 * row + ff_lane(), n - 1)];
#pragma unroll
    for (int row = 0; row < warp_rows; row++) {
        int32_t place = first + 32 * row + ff_lane();
        int32_t before = __shfl_sync(FF_ALL_LANES, ff_lane() == 31 ? previous : key[row], ff_lane() + 31);
        bool starts = key[row] != before || place == 0;
        uint32_t starting = __ballot_sync(FF_ALL_LANES, starts);
        if (starts)
            found[first + count + __popc(starting & ((1u << ff_lane()) - 1))] = make_int2(place, key[row]);
        count += __popc(starting);
        previous = key[row];
    }
    if (ff_lane() == 0)
        counts[warp] = count;
}

static __global__ void gather_starts(int64_t warps, const int2 *found, const int64_t *before,
                                     ff_segments segments)
{
    int64_t warp = thread_index() / 32;
    if (warp >= warps)
        return;
    if (thread_index() == 0)
        segments.start[segments.count] = segments.places;
    int32_t first = (int32_t)before[warp], count = (int32_t)before[warp + 1] - first;
    for (int i = ff_lane(); i < count; i += 32) {
        int2 start = found[warp * warp_places + i];
        segments.start[first + i] = start.x;
        segments.target[first + i] = start.y;
    }
}

ff_status find_segments(ff_context *context, ff_arena *arena, int32_t n, const int32_t *sorted,
                        ff_segments *segments)
{
    /* One more warp lies past the end, so the scan leaves the total there. */
    int64_t warps = ff_divide_up(n, warp_places), *counts, count;
    int2 *found;
    FF_TRY(FF_TAKE(context, arena, found, n));
    FF_TRY(FF_TAKE(context, arena, counts, warps + block_size / 32));
    FF_TRY(launch_threads(context, find_starts, 32 * (warps + 1), n, sorted, found, counts));
    FF_TRY(scan(context, arena, (int32_t)warps + 1, counts));
    FF_TRY(ff_array_download(context, &count, &counts[warps], sizeof count));
    *segments = {(int32_t)count, n, nullptr, nullptr};
    FF_TRY(FF_TAKE(context, arena, segments->start, count + 1));
    FF_TRY(FF_TAKE(context, arena, segments->target, count));
    return launch_threads(context, gather_starts, 32 * warps, warps, found, counts, *segments);
}

static __global__ void list_cuts(ff_segments segments, ff_cuts *cuts)
{
    if (thread_index() <= segments.count)
        cuts[thread_index()] = ff_segment_cuts(segments, (int32_t)thread_index());
}

ff_status count_cuts(ff_context *context, ff_arena *arena, ff_segments segments, ff_cuts *before)
{
    FF_TRY(launch_threads(context, list_cuts, segments.count + 1, segments, before));
    return scan(context, arena, segments.count + 1, before);
}

static __global__ void fill_each_piece(ff_level level, ff_segments segments, const ff_cuts *before)
{
    if (thread_index() < level.piece_count)
        ff_level_fill(&level, segments, before, (int32_t)thread_index());
}

ff_status fill_level(ff_context *context, const ff_level *level, ff_segments segments, const ff_cuts *before)
{
    return launch_threads(context, fill_each_piece, level->piece_count, *level, segments, before);
}

} // namespace faceflux
