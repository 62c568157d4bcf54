/* The reference back end: one thread takes each sum whole, straight from the definition in tree.h. It has no
 * pieces, tiles or levels, so that its agreement with the others means something. */
#include "reduce/argmin.h"
#include "reduce/host/host.h"

/* The terms of one sum: places of a plan, or else positions in a dense array. */
typedef struct {
    const ff_terms *terms;
    ff_dense dense;
    int64_t origin;
} series;

static double term_at(const series *of, int64_t position)
{
    if (of->terms)
        return ff_term(*of->terms, (int32_t)position);
    return ff_dense_term(of->dense, of->origin + position * of->dense.inner, position);
}

static double fold(double sum, const series *of, int64_t from, int64_t to)
{
    int64_t branch = 1;
    while (branch * FF_RUN < to - from)
        branch *= FF_RUN;
    double terms[FF_RUN];
    int count = 0;
    for (int64_t first = from; first < to; first += branch)
        terms[count++] =
            branch == 1 ? term_at(of, first) : fold(FF_NOTHING, of, first, ff_fewer(first + branch, to));
    return ff_fold_run(sum, terms, count);
}

static ff_status fold_segments(ff_context *context, const ff_layout *layout, ff_terms terms, ff_output out)
{
    (void)context;
    const int32_t *start = layout->segments.start;
    series of = {.terms = &terms};
    for (int32_t segment = 0; segment < layout->segments.count; segment++) {
        int32_t target = ff_segment_target(layout->segments, segment);
        ff_output_write(out, target,
                        fold(ff_output_read(out, target), &of, start[segment], start[segment + 1]));
    }
    return FF_OK;
}

static ff_status fold_dense(ff_context *context, ff_dense dense, ff_output out)
{
    (void)context;
    for (int64_t output = 0; output < dense.outer * dense.inner; output++) {
        series of = {.dense = dense, .origin = ff_stretch_at(dense, dense.length, output).origin};
        ff_output_write(out, output, fold(ff_output_read(out, output), &of, 0, dense.length));
    }
    return FF_OK;
}

static void deliver(ff_exact_goal goal, int64_t output, ff_span *span)
{
    if (goal.out.array)
        ff_output_add_span(goal.out, output, span);
    else
        for (int i = span->from; i < span->to; i++)
            goal.sums[output].word[i] += span->word[i];
}

static ff_status add_segments_exactly(ff_context *context, const ff_layout *layout, ff_terms terms,
                                      ff_exact_goal goal)
{
    (void)context;
    const int32_t *start = layout->segments.start;
    for (int32_t segment = 0; segment < layout->segments.count; segment++) {
        ff_span span;
        ff_span_start(&span);
        ff_terms_add_exactly(&span, terms, start[segment], start[segment + 1], 1);
        deliver(goal, ff_segment_target(layout->segments, segment), &span);
    }
    return FF_OK;
}

static ff_status add_dense_exactly(ff_context *context, ff_dense dense, ff_exact_goal goal)
{
    (void)context;
    for (int64_t output = 0; output < dense.outer * dense.inner; output++) {
        ff_span span;
        ff_span_start(&span);
        ff_dense_add_exactly(&span, dense, ff_stretch_at(dense, dense.length, output), 1);
        deliver(goal, output, &span);
    }
    return FF_OK;
}

static ff_status argmin(ff_context *context, ff_search search, ff_least *least)
{
    (void)context;
    for (int64_t block = 0; block < search.block_count; block++)
        least[block] = ff_least_none();
    for (int64_t i = 0; i < search.n; i++)
        least[i / search.block] = ff_least_of(least[i / search.block], ff_search_read(search, i));
    return FF_OK;
}

const ff_backend ff_reference_backend = {
    .memory = &ff_host_memory,
    .sort = &ff_host_sort,
    .fold_segments = fold_segments,
    .fold_dense = fold_dense,
    .add_segments_exactly = add_segments_exactly,
    .add_dense_exactly = add_dense_exactly,
    .argmin = argmin,
    .add_atomically = ff_host_add_atomically,
};
