/* Exact sums on the GPU. Each thread adds into a span of its own, and spans meet in integer atomics. */
#include "reduce/cuda/cuda.cuh"
#include "reduce/exact.cuh"

namespace faceflux
{

FF_DEVICE void merge_thread(ff_exact *sum, const ff_span &span)
{
    for (int i = span.from; i < span.to; i++)
        ff_exact_add_word(sum, i, span.word[i]);
}

FF_DEVICE void merge_warp(ff_exact *sum, const ff_span &span)
{
    int from = ff_warp_min(span.from < span.to ? span.from : FF_EXACT_WORDS), to = -ff_warp_min(-span.to);
    for (int i = from; i < to; i++) {
        long long word = i >= span.from && i < span.to ? span.word[i] : 0;
        for (int distance = 16; distance > 0; distance /= 2)
            word += __shfl_down_sync(FF_ALL_LANES, word, distance);
        if (ff_lane() == 0)
            ff_exact_add_word(sum, i, word);
    }
}

/* A thread for each piece that is rounded at once. */
static __global__ void round_pieces(ff_level level, ff_terms terms, ff_output out)
{
    int64_t piece = thread_index();
    if (piece >= level.piece_count || level.target[piece] < 0)
        return;
    ff_span span;
    ff_span_start(&span);
    ff_terms_add_exactly(&span, terms, level.start[piece], level.start[piece + 1], 1);
    ff_output_add_span(out, level.target[piece], &span);
}

/* A block for each tile, and a warp at a time for each piece that has an accumulator. */
static __global__ void accumulate_pieces(ff_level level, ff_terms terms, ff_exact_goal goal)
{
    int32_t end = level.tile[blockIdx.x + 1].piece;
    for (int32_t piece = level.tile[blockIdx.x].piece + threadIdx.x / 32; piece < end;
         piece += block_size / 32) {
        ff_exact *sum = ff_piece_accumulator(&level, goal, piece);
        if (!sum)
            continue;
        ff_span span;
        ff_span_start(&span);
        ff_terms_add_exactly(&span, terms, level.start[piece] + ff_lane(), level.start[piece + 1], 32);
        merge_warp(sum, span);
    }
}

ff_status add_segments_exactly(ff_context *context, const ff_layout *layout, ff_terms terms,
                               ff_exact_goal goal)
{
    const ff_level &level = layout->level[0];
    if (goal.out.array && level.piece_count > level.next.places)
        FF_TRY(launch_threads(context, round_pieces, level.piece_count, level, terms, goal.out));
    if (!goal.out.array || level.next.count > 0)
        FF_TRY(launch(context, accumulate_pieces, level.tile_count, block_size, level, terms, goal));
    return FF_OK;
}

static __global__ void add_stretch_by_thread(ff_dense dense, int64_t size, int64_t count, ff_exact_goal goal)
{
    if (thread_index() >= count)
        return;
    ff_stretch stretch = ff_stretch_at(dense, size, thread_index());
    ff_span span;
    ff_span_start(&span);
    ff_dense_add_exactly(&span, dense, stretch, 1);
    if (goal.out.array)
        ff_output_add_span(goal.out, stretch.output, &span);
    else
        merge_thread(&goal.sums[stretch.output], span);
}

static __global__ void add_stretch_by_warp(ff_dense dense, int64_t size, int64_t count, ff_exact *sums)
{
    if (thread_index() / 32 >= count)
        return;
    ff_stretch stretch = ff_stretch_at(dense, size, thread_index() / 32);
    stretch.from += ff_lane();
    ff_span span;
    ff_span_start(&span);
    ff_dense_add_exactly(&span, dense, stretch, 32);
    merge_warp(&sums[stretch.output], span);
}

ff_status add_dense_exactly(ff_context *context, ff_dense dense, ff_exact_goal goal)
{
    /* Enough terms for each thread to repay its atomics, but few enough that the threads fill the GPU. */
    int64_t elements = dense.outer * dense.length * dense.inner;
    int64_t share =
        goal.out.array ? (int64_t)FF_RUN : ff_clamp(elements / (4096 * context->multiprocessors), 16, FF_RUN);
    bool by_warp = !goal.out.array && dense.inner <= 8 && dense.length >= 64;
    int64_t size = by_warp ? 32 * share : share, count = ff_stretch_count(dense, size);
    if (by_warp)
        return launch_threads(context, add_stretch_by_warp, 32 * count, dense, size, count, goal.sums);
    return launch_threads(context, add_stretch_by_thread, count, dense, size, count, goal);
}

static __global__ void round_each_sum(int64_t count, const int32_t *target, ff_exact_goal goal)
{
    int64_t i = thread_index();
    if (i >= count)
        return;
    ff_span span;
    ff_span_load(&span, &goal.sums[i]);
    ff_output_add_span(goal.out, target ? target[i] : i, &span);
}

ff_status round_sums(ff_context *context, int64_t count, const int32_t *target, ff_exact_goal goal)
{
    return launch_threads(context, round_each_sum, count, count, target, goal);
}

} // namespace faceflux
