/* Fast dense sums on the GPU. Threads always read side by side: where few outputs lie side by side, through
 * tiles in shared memory, and where many do, each down its own column. */
#include "reduce/cuda/cuda.cuh"

namespace faceflux
{

constexpr int dense_tile = 4096;
constexpr int widest_tiled = dense_tile / FF_RUN;

/* Runs whose outputs a thread starts to load before the tile has arrived. */
constexpr int early_runs = 2;

enum class extra { none, second_array, mask };

/* Tells the compiler which branches of ff_dense_term a kernel takes. */
template <bool single, extra with> FF_DEVICE ff_dense specialised(ff_dense dense)
{
    dense.single = single;
    if (with != extra::second_array)
        dense.c = nullptr;
    else
        __builtin_assume(dense.c != nullptr);
    if (with != extra::mask)
        dense.mask = nullptr;
    else
        __builtin_assume(dense.mask != nullptr);
    return dense;
}

/* Division of numbers up to dense_tile by one multiplication. */
struct divisor {
    unsigned value, inverse;

    explicit divisor(int64_t by) : value((unsigned)by), inverse(0x80000000u / value + 1)
    {
    }

    __device__ unsigned quotient(unsigned number) const
    {
        return __umulhi(2 * number, inverse);
    }

    __device__ unsigned remainder(unsigned number) const
    {
        return number - quotient(number) * value;
    }
};

/* A slab is one index of `outer`. A tile is several whole slabs, or some runs of one. Either way its elements
 * are consecutive, and so are its outputs. */
struct tiling {
    int slabs;
    divisor inner, runs, positions; /* of one slab in a full tile */
    unsigned slab_groups, tiles_along;
};

static tiling tiling_for(ff_dense dense)
{
    int64_t slabs = dense_tile / (dense.length * dense.inner), runs = ff_divide_up(dense.length, FF_RUN);
    int64_t tiles_along = slabs ? 1 : ff_divide_up(runs, widest_tiled / dense.inner);
    slabs = slabs ? slabs : 1;
    runs = ff_divide_up(runs, tiles_along);
    return {(int)slabs,
            divisor(dense.inner),
            divisor(runs),
            divisor(ff_fewer(runs * FF_RUN, dense.length)),
            (unsigned)ff_divide_up(dense.outer, slabs),
            (unsigned)tiles_along};
}

struct tile_extent {
    int64_t element, position, output; /* the first of each */
    int elements, positions, outputs;
};

FF_DEVICE tile_extent extent_of_tile(ff_dense dense, const tiling &tiles)
{
    /* Tiles that share a part of a long mask run together, while it is in the cache. */
    bool slabs_first = dense.mask && dense.length > dense.outer;
    unsigned period = slabs_first ? tiles.slab_groups : tiles.tiles_along;
    unsigned slow = blockIdx.x / period, fast = blockIdx.x % period;
    int64_t slab = (int64_t)(slabs_first ? fast : slow) * tiles.slabs;
    int64_t position = (int64_t)(slabs_first ? slow : fast) * tiles.positions.value;
    int columns = (int)ff_fewer(tiles.slabs, dense.outer - slab) * tiles.inner.value;
    int positions = (int)ff_fewer(tiles.positions.value, dense.length - position);
    return {(slab * dense.length + position) * dense.inner,
            position,
            (slab * ff_divide_up(dense.length, FF_RUN) + position / FF_RUN) * dense.inner,
            columns * positions,
            positions,
            columns * ((positions + FF_RUN - 1) / FF_RUN)};
}

struct tile_run {
    int first, count;
};

FF_DEVICE tile_run run_of_output(const tiling &tiles, const tile_extent &extent, int output)
{
    int line = tiles.inner.quotient(output), from = tiles.runs.remainder(line) * FF_RUN;
    int row = tiles.runs.quotient(line) * extent.positions + from;
    return {(int)(row * tiles.inner.value + tiles.inner.remainder(output)),
            min(FF_RUN, extent.positions - from)};
}

template <bool single, extra with>
static __global__ void __launch_bounds__(block_size, 4)
    fold_dense_tiles(ff_dense given, tiling tiles, ff_output out)
{
    constexpr int count = dense_tile / block_size;
    __shared__ padded_doubles<dense_tile> terms;
    const ff_dense dense = specialised<single, with>(given);
    const tile_extent extent = extent_of_tile(dense, tiles);
    const int stride = tiles.inner.value;

    /* Loads past the end repeat the last element: with no branch between them, all start together. */
    double early[early_runs], loaded[count];
#pragma unroll
    for (int i = 0; i < early_runs; i++)
        early[i] =
            ff_output_read(out, extent.output + min((int)threadIdx.x + i * block_size, extent.outputs - 1));
#pragma unroll
    for (int i = 0; i < count; i++) {
        unsigned element = min((int)threadIdx.x + i * block_size, extent.elements - 1);
        loaded[i] = ff_dense_term(dense, extent.element + element,
                                  extent.position + tiles.positions.remainder(tiles.inner.quotient(element)));
    }
#pragma unroll
    for (int i = 0; i < count; i++)
        terms[threadIdx.x + i * block_size] = loaded[i];
    __syncthreads();

    /* A run that needs lanes leaves its sum in the place of its first term. */
    if (extent.positions > FF_SHORT) {
        for (int output = threadIdx.x / FF_LANES; output < extent.outputs; output += block_size / FF_LANES) {
            tile_run run = run_of_output(tiles, extent, output);
            if (run.count <= FF_SHORT)
                continue;
            double sum = fold_lanes(run.count, [&](int i) { return terms[run.first + i * stride]; });
            if (threadIdx.x % FF_LANES == 0)
                terms[run.first] = sum;
        }
        __syncthreads();
    }

    auto finish = [&](int output, double sum) {
        tile_run run = run_of_output(tiles, extent, output);
        for (int i = 0; i < (run.count > FF_SHORT ? 1 : run.count); i++)
            sum += terms[run.first + i * stride];
        ff_output_write(out, extent.output + output, sum);
    };
#pragma unroll
    for (int i = 0; i < early_runs; i++)
        if ((int)threadIdx.x + i * block_size < extent.outputs)
            finish(threadIdx.x + i * block_size, early[i]);
    for (int output = threadIdx.x + early_runs * block_size; output < extent.outputs; output += block_size)
        finish(output, ff_output_read(out, extent.output + output));
}

/* Loads the terms at first, first + step, ... of a run; those past its end are FF_NOTHING. */
template <int count, int step>
FF_DEVICE void load_column(ff_dense dense, ff_stretch run, int first, double (&terms)[count])
{
    int last = (int)(run.to - run.from) - 1;
    int64_t origin = run.origin + run.from * dense.inner;
#pragma unroll
    for (int i = 0; i < count; i++) {
        int position = min(first + i * step, last);
        terms[i] = ff_dense_term(dense, origin + position * dense.inner, run.from + position);
    }
#pragma unroll
    for (int i = 0; i < count; i++)
        terms[i] = first + i * step <= last ? terms[i] : FF_NOTHING;
}

FF_DEVICE double fold_short_column(ff_dense dense, ff_stretch run, double sum)
{
    double terms[8];
    for (int first = 0; first < run.to - run.from; first += FF_LENGTH(terms)) {
        load_column<FF_LENGTH(terms), 1>(dense, run, first, terms);
#pragma unroll
        for (double term : terms)
            sum += term;
    }
    return sum;
}

template <bool single, extra with>
static __global__ void __launch_bounds__(block_size) fold_short_columns(ff_dense given, ff_output out)
{
    const ff_dense dense = specialised<single, with>(given);
    int64_t output = thread_index();
    if (output < dense.outer * dense.inner)
        ff_output_write(
            out, output,
            fold_short_column(dense, ff_stretch_at(dense, FF_RUN, output), ff_output_read(out, output)));
}

/* Four threads of different warps share a run, with every fourth lane each. */
constexpr int column_parts = 4, block_columns = block_size / column_parts;

FF_DEVICE double fold_own_lanes(ff_dense dense, ff_stretch run, int part)
{
    static_assert(FF_LANES == 4 * column_parts);
    double lanes[4] = {FF_NOTHING, FF_NOTHING, FF_NOTHING, FF_NOTHING}, terms[16];
    for (int first = part; first < run.to - run.from; first += FF_LENGTH(terms) * column_parts) {
        load_column<FF_LENGTH(terms), column_parts>(dense, run, first, terms);
#pragma unroll
        for (int i = 0; i < FF_LENGTH(terms); i++)
            lanes[i % 4] += terms[i];
    }
    return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
}

template <bool single, extra with>
static __global__ void __launch_bounds__(block_size, 3)
    fold_columns(ff_dense given, int64_t count, ff_output out)
{
    __shared__ double of_part[column_parts][block_columns];
    const ff_dense dense = specialised<single, with>(given);
    int part = threadIdx.x / block_columns, column = threadIdx.x % block_columns;
    int64_t output = (int64_t)blockIdx.x * block_columns + column;
    ff_stretch run = ff_stretch_at(dense, FF_RUN, ff_fewer(output, count - 1));
    bool is_short = run.to - run.from <= FF_SHORT, writes = part == 0 && output < count;
    double sum = writes ? ff_output_read(out, output) : 0;
    if (!is_short)
        of_part[part][column] = fold_own_lanes(dense, run, part);
    else if (writes)
        sum = fold_short_column(dense, run, sum);
    __syncthreads();
    if (writes && !is_short)
        sum += (of_part[0][column] + of_part[2][column]) + (of_part[1][column] + of_part[3][column]);
    if (writes)
        ff_output_write(out, output, sum);
}

template <bool single, extra with>
static ff_status fold_by_shape(ff_context *context, ff_dense dense, ff_output out)
{
    int64_t count = ff_stretch_count(dense, FF_RUN);
    if (dense.inner <= widest_tiled) {
        tiling tiles = tiling_for(dense);
        return launch(context, fold_dense_tiles<single, with>, (int64_t)tiles.slab_groups * tiles.tiles_along,
                      block_size, dense, tiles, out);
    }
    if (dense.length <= FF_SHORT)
        return launch_threads(context, fold_short_columns<single, with>, count, dense, out);
    return launch(context, fold_columns<single, with>, ff_divide_up(count, block_columns), block_size, dense,
                  count, out);
}

template <bool single> static ff_status fold_by_extra(ff_context *context, ff_dense dense, ff_output out)
{
    if (dense.c)
        return fold_by_shape<single, extra::second_array>(context, dense, out);
    if (dense.mask)
        return fold_by_shape<single, extra::mask>(context, dense, out);
    return fold_by_shape<single, extra::none>(context, dense, out);
}

ff_status fold_dense(ff_context *context, ff_dense dense, ff_output out)
{
    return dense.single ? fold_by_extra<true>(context, dense, out)
                        : fold_by_extra<false>(context, dense, out);
}

} // namespace faceflux
