/* Fast dense sums on the GPU. Where many outputs lie side by side, threads read side by side as each goes
 * down its own column. The other shapes go through tiles in shared memory. */
#include "reduce/cuda/dense.cuh"

namespace faceflux
{

/* Sums this short lie within a few cache lines of a warp, whatever the shape. */
constexpr int longest_untiled = 8;

/* Loads every step-th term, while `remaining` lasts, and moves on past them. */
template <int step, class Reader, int count>
FF_DEVICE void load_column(Reader &reader, int64_t inner, int remaining,
                           typename Reader::operands (&loaded)[count])
{
#pragma unroll
    for (int i = 0; i < count; i++) {
        loaded[i] = reader.load(i * step < remaining);
        reader.advance(step * inner, step);
    }
}

template <class Reader>
FF_DEVICE double fold_short_column(Reader reader, int64_t inner, int count, pending_output before)
{
    typename Reader::operands loaded[8];
    load_column<1>(reader, inner, count, loaded);
    double sum = before.value();
#pragma unroll 1
    while (true) {
#pragma unroll
        for (auto operands : loaded)
            sum += Reader::term(operands);
        count -= FF_LENGTH(loaded);
        if (count <= 0)
            return sum;
        load_column<1>(reader, inner, count, loaded);
    }
}

template <class Reader>
static __global__ void fold_short_columns(ff_dense dense, int64_t count, ff_output out)
{
    int64_t output = thread_index();
    if (output >= count)
        return;
    int64_t outer = dense.outer == 1 ? 0 : dense.inner == 1 ? output : output / dense.inner;
    Reader reader(dense, output + outer * ((dense.length - 1) * dense.inner), 0);
    ff_output_write(
        out, output,
        fold_short_column(reader, dense.inner, (int)dense.length, pending_output(out, output, true)));
}

/* Four threads of different warps share a run, with every fourth lane each. */
constexpr int column_parts = 4, block_columns = block_size / column_parts;

template <class Reader> FF_DEVICE double fold_own_lanes(Reader reader, int64_t inner, int count)
{
    static_assert(FF_LANES == 4 * column_parts);
    double lanes[4] = {FF_NOTHING, FF_NOTHING, FF_NOTHING, FF_NOTHING};
    typename Reader::operands loaded[Reader::bytes == sizeof(float) ? 16 : 8];
#pragma unroll 1
    for (; count > 0; count -= FF_LENGTH(loaded) * column_parts) {
        load_column<column_parts>(reader, inner, count, loaded);
#pragma unroll
        for (int i = 0; i < FF_LENGTH(loaded); i++)
            lanes[i % 4] += Reader::term(loaded[i]);
    }
    return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
}

template <class Reader>
static __global__ void __launch_bounds__(block_size, 4)
    fold_columns(ff_dense dense, int64_t outputs, ff_output out)
{
    __shared__ double of_part[column_parts][block_columns];
    int part = threadIdx.x / block_columns, column = threadIdx.x % block_columns;
    int64_t output = (int64_t)blockIdx.x * block_columns + column;
    ff_stretch run = ff_stretch_at(dense, FF_RUN, ff_fewer(output, outputs - 1));
    int count = (int)(run.to - run.from);
    Reader reader(dense, run.origin + (run.from + part) * dense.inner, run.from + part);
    bool is_short = count <= FF_SHORT, writes = part == 0 && output < outputs;
    pending_output before(out, output, writes);
    if (!is_short)
        of_part[part][column] = fold_own_lanes(reader, dense.inner, count - part);
    else if (writes)
        ff_output_write(out, output, fold_short_column(reader, dense.inner, count, before));
    __syncthreads();
    if (writes && !is_short) {
        double even = of_part[0][column] + of_part[2][column], odd = of_part[1][column] + of_part[3][column];
        ff_output_write(out, output, before.value() + (even + odd));
    }
}

template <class Reader>
static ff_status fold_by_columns(ff_context *context, ff_dense dense, ff_output out, Reader *)
{
    int64_t count = ff_stretch_count(dense, FF_RUN);
    if (dense.length <= FF_SHORT)
        return launch_threads(context, fold_short_columns<Reader>, count, dense, count, out);
    return launch(context, fold_columns<Reader>, ff_divide_up(count, block_columns), block_size, dense, count,
                  out);
}

ff_status fold_dense(ff_context *context, ff_dense dense, ff_output out)
{
    if (dense.inner <= widest_tiled && dense.length > longest_untiled)
        return fold_dense_in_tiles(context, dense, out);
    return with_reader(dense, [&](auto *reader) { return fold_by_columns(context, dense, out, reader); });
}

} // namespace faceflux
