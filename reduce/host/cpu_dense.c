/* Fast dense sums on the CPU. Memory is always read along its rows, whichever way the sums run. */
#include "reduce/host/host.h"

/* Neighbouring outputs that are summed side by side. */
enum { WIDTH = 128 };

FF_INLINE void read_elements(ff_dense dense, const void *array, int64_t first, int count, bool add,
                             double *terms)
{
    dense.mask = NULL;
    for (int i = 0; i < count; i++) {
        double value = ff_dense_read(dense, array, first + i, 0);
        terms[i] = add ? terms[i] + value : value;
    }
}

/* b + c for consecutive elements, without the mask. */
FF_INLINE void read_terms(ff_dense dense, int64_t first, int count, double *terms)
{
    read_elements(dense, dense.b, first, count, false, terms);
    if (dense.c)
        read_elements(dense, dense.c, first, count, true, terms);
}

static void fold_contiguous_run(ff_dense dense, int64_t index, ff_output out)
{
    ff_stretch run = ff_stretch_at(dense, FF_RUN, index);
    int count = (int)(run.to - run.from);
    double terms[FF_RUN];
    read_terms(dense, run.origin + run.from, count, terms);
    if (dense.mask)
        for (int i = 0; i < count; i++) {
            const double choice[2] = {FF_NOTHING, terms[i]}; /* a branch here could not be predicted */
            terms[i] = choice[dense.mask[run.from + i] != 0];
        }
    ff_output_write(out, index, ff_fold_run(ff_output_read(out, index), terms, count));
}

static void add_row(double *restrict sums, const double *restrict terms, int width)
{
    for (int i = 0; i < width; i++)
        sums[i] += terms[i];
}

/* ff_fold_run for `width` runs that lie side by side. A short run is one lane that starts from the output. */
static void fold_strided_runs(ff_dense dense, int64_t index, int width, ff_output out)
{
    ff_stretch run = ff_stretch_at(dense, FF_RUN, index);
    int lane_count = run.to - run.from <= FF_SHORT ? 1 : FF_LANES;
    double lanes[FF_LANES][WIDTH], terms[WIDTH];
    for (int lane = 0; lane < lane_count; lane++)
        for (int i = 0; i < width; i++)
            lanes[lane][i] = lane_count == 1 ? ff_output_read(out, index + i) : FF_NOTHING;
    for (int64_t position = run.from; position < run.to; position++)
        if (!dense.mask || dense.mask[position]) {
            read_terms(dense, run.origin + position * dense.inner, width, terms);
            add_row(lanes[position & (lane_count - 1)], terms, width);
        }
    for (int half = lane_count / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++)
            add_row(lanes[lane], lanes[lane + half], width);
    for (int i = 0; i < width; i++)
        ff_output_write(out, index + i,
                        lane_count == 1 ? lanes[0][i] : ff_output_read(out, index + i) + lanes[0][i]);
}

ff_status ff_cpu_fold_dense(ff_context *context, ff_dense dense, ff_output out)
{
    int64_t lines = dense.outer * ff_divide_up(dense.length, FF_RUN);
#pragma omp parallel for collapse(2)                                                                         \
    num_threads(ff_threads_for(context, dense.outer *dense.length *dense.inner))
    for (int64_t line = 0; line < lines; line++)
        for (int64_t first = 0; first < dense.inner; first += WIDTH)
            if (dense.inner == 1)
                fold_contiguous_run(dense, line, out);
            else
                fold_strided_runs(dense, line * dense.inner + first,
                                  (int)ff_fewer(WIDTH, dense.inner - first), out);
    return FF_OK;
}
