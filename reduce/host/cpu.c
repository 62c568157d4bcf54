/* The cpu back end: OpenMP threads over the same tiles and runs as the GPU. */
#include "reduce/argmin.h"
#include "reduce/host/host.h"

/* Terms that one thread takes at a time, where their order is free. */
enum { CHUNK = 16384 };

FF_INLINE void make_terms_of_kind(ff_terms_kind kind, ff_terms terms, int32_t from, int32_t to, double *made)
{
    terms.kind = kind; /* a constant, so that each kind gets a loop of its own */
    for (int32_t place = from; place < to; place++)
        made[place - from] = ff_term(terms, place);
}

/* Apart from the sums, this loop keeps many loads in flight. */
static void make_terms(ff_terms terms, int32_t from, int32_t to, double *made)
{
    if (terms.kind == FF_TERMS_UPDATE)
        make_terms_of_kind(FF_TERMS_UPDATE, terms, from, to, made);
    else if (terms.kind == FF_TERMS_SIGNED)
        make_terms_of_kind(FF_TERMS_SIGNED, terms, from, to, made);
    else if (terms.kind == FF_TERMS_FLOAT)
        make_terms_of_kind(FF_TERMS_FLOAT, terms, from, to, made);
    else
        make_terms_of_kind(FF_TERMS_DOUBLE, terms, from, to, made);
}

static void fold_tile(const ff_level *level, int32_t tile, ff_terms terms, ff_output out)
{
    ff_tile_start first = level->tile[tile], end = level->tile[tile + 1];
    double made[FF_TILE];
    make_terms(terms, first.place, end.place, made);
    for (int32_t piece = first.piece; piece < end.piece; piece++) {
        int32_t from = level->start[piece], count = level->start[piece + 1] - from,
                target = level->target[piece];
        ff_piece_write(level, out, target,
                       ff_fold_run(ff_piece_read(out, target), &made[from - first.place], count));
    }
}

/* Update in the caller's order, so that only one array is then read at random, and none is written so. */
static ff_terms stage_update(const ff_context *context, const ff_layout *layout, ff_terms terms)
{
    const int32_t *order = terms.order;
    terms.order = NULL;
#pragma omp parallel for num_threads(context->threads)
    for (int32_t first = 0; first < layout->places; first += CHUNK)
        make_terms(terms, first, (int32_t)ff_fewer(first + CHUNK, layout->places),
                   &layout->staging.terms[first]);
    return ff_terms_of_doubles(layout->staging.terms, order);
}

static ff_status fold_segments(ff_context *context, const ff_layout *layout, ff_terms terms, ff_output out)
{
    if (terms.kind == FF_TERMS_UPDATE && terms.order && layout->staging.terms)
        terms = stage_update(context, layout, terms);
    for (const ff_level *level = layout->level; level < layout->level + layout->level_count; level++) {
#pragma omp parallel for num_threads(ff_threads_for(context, (int64_t)level->tile_count *FF_WINDOW))
        for (int32_t tile = 0; tile < level->tile_count; tile++)
            fold_tile(level, tile, terms, out);
        terms = ff_terms_of_doubles(level->partial, NULL);
    }
    return FF_OK;
}

static void merge_atomically(ff_exact *sum, const ff_span *span)
{
    for (int i = span->from; i < span->to; i++) {
#pragma omp atomic
        sum->word[i] += span->word[i];
    }
}

static ff_status add_segments_exactly(ff_context *context, const ff_layout *layout, ff_terms terms,
                                      ff_exact_goal goal)
{
    const ff_level *level = &layout->level[0];
#pragma omp parallel for num_threads(ff_threads_for(context, layout->places))
    for (int32_t tile = 0; tile < level->tile_count; tile++)
        for (int32_t piece = level->tile[tile].piece; piece < level->tile[tile + 1].piece; piece++) {
            ff_span span;
            ff_span_start(&span);
            ff_terms_add_exactly(&span, terms, level->start[piece], level->start[piece + 1], 1);
            ff_exact *sum = ff_piece_accumulator(level, goal, piece);
            if (sum)
                merge_atomically(sum, &span);
            else
                ff_output_add_span(goal.out, level->target[piece], &span);
        }
    return FF_OK;
}

static ff_status add_dense_exactly(ff_context *context, ff_dense dense, ff_exact_goal goal)
{
    /* Strided stretches are short, so that the next output still finds their lines in the cache. */
    int64_t size = dense.inner == 1 ? CHUNK : FF_RUN, count = ff_stretch_count(dense, size);
#pragma omp parallel for num_threads(ff_threads_for(context, dense.outer *dense.length *dense.inner))
    for (int64_t index = 0; index < count; index++) {
        ff_stretch stretch = ff_stretch_at(dense, size, index);
        ff_span span;
        ff_span_start(&span);
        ff_dense_add_exactly(&span, dense, stretch, 1);
        if (goal.out.array)
            ff_output_add_span(goal.out, stretch.output, &span);
        else
            merge_atomically(&goal.sums[stretch.output], &span);
    }
    return FF_OK;
}

static ff_status round_sums(ff_context *context, int64_t count, const int32_t *target, ff_exact_goal goal)
{
#pragma omp parallel for num_threads(ff_threads_for(context, count *FF_EXACT_WORDS))
    for (int64_t i = 0; i < count; i++) {
        ff_span span;
        ff_span_load(&span, &goal.sums[i]);
        ff_output_add_span(goal.out, target ? target[i] : i, &span);
    }
    return FF_OK;
}

static ff_least least_between(ff_search search, int64_t from, int64_t to)
{
    ff_least least = ff_least_none();
    for (int64_t i = from; i < to; i++)
        if (!(search.values[i] > least.value))
            least = ff_least_of(least, ff_search_read(search, i));
    return least;
}

#pragma omp declare reduction(least:ff_least                                                                 \
                              : omp_out = ff_least_of(omp_out, omp_in))                                      \
    initializer(omp_priv = ff_least_none())

static ff_least least_by_all_threads(const ff_context *context, ff_search search, int64_t from, int64_t to)
{
    ff_least found = ff_least_none();
#pragma omp parallel for reduction(least : found) num_threads(context->threads)
    for (int64_t first = from; first < to; first += CHUNK)
        found = ff_least_of(found, least_between(search, first, ff_fewer(first + CHUNK, to)));
    return found;
}

static ff_status argmin(ff_context *context, ff_search search, ff_least *least)
{
    bool large = search.block > (int64_t)CHUNK * context->threads;
#pragma omp parallel for num_threads(large ? 1 : ff_threads_for(context, search.n))
    for (int64_t block = 0; block < search.block_count; block++) {
        int64_t from = block * search.block, to = ff_fewer(from + search.block, search.n);
        least[block] =
            large ? least_by_all_threads(context, search, from, to) : least_between(search, from, to);
    }
    return FF_OK;
}

ff_status ff_host_add_atomically(ff_context *context, const ff_loose_sum *sum)
{
#pragma omp parallel for num_threads(ff_threads_for(context, sum->entries))
    for (int32_t entry = 0; entry < sum->entries; entry++)
        if (sum->keys[entry] < sum->key_count) {
            double term = ff_term(sum->terms, entry);
#pragma omp atomic
            sum->out[sum->keys[entry]] += term;
        }
    return FF_OK;
}

const ff_backend ff_cpu_backend = {
    .memory = &ff_host_memory,
    .sort = &ff_host_sort,
    .cuts_sums = true,
    .fold_segments = fold_segments,
    .fold_dense = ff_cpu_fold_dense,
    .add_segments_exactly = add_segments_exactly,
    .add_dense_exactly = add_dense_exactly,
    .round_sums = round_sums,
    .argmin = argmin,
    .add_atomically = ff_host_add_atomically,
};
