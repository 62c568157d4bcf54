/* Dense sums whose terms lie close together. A block reads consecutive elements into shared memory, and sums
 * the runs from there.
 *
 * A slab is one index of `outer`. A tile is several whole slabs, or some runs of one. Either way its elements
 * are consecutive, and so are its outputs. */
#include "reduce/cuda/dense.cuh"

namespace faceflux
{

using tile_terms = padded_doubles<dense_tile>;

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

struct tiling {
    unsigned slabs, positions;         /* in a full tile */
    divisor inner, runs, slab_size;    /* of one slab in a full tile */
    unsigned slab_groups, tiles_along; /* how many tiles there are */
    int64_t slab_elements, slab_outputs;
    bool slabs_first; /* so that the tiles which share a part of a long mask run while it is in the cache */
};

static tiling tiling_for(ff_dense dense)
{
    int64_t slabs = dense_tile / (dense.length * dense.inner), all_runs = ff_divide_up(dense.length, FF_RUN);
    int64_t tiles_along = slabs ? 1 : ff_divide_up(all_runs, widest_tiled / dense.inner);
    int64_t runs = ff_divide_up(all_runs, tiles_along), positions = ff_fewer(runs * FF_RUN, dense.length);
    slabs = slabs ? slabs : 1;
    return {(unsigned)slabs,
            (unsigned)positions,
            divisor(dense.inner),
            divisor(runs),
            divisor(positions * dense.inner),
            (unsigned)ff_divide_up(dense.outer, slabs),
            (unsigned)tiles_along,
            dense.length * dense.inner,
            all_runs * dense.inner,
            dense.mask && dense.length > dense.outer};
}

struct tile_extent {
    int64_t element, position, output; /* the first of each */
    int elements, positions, outputs;
};

FF_DEVICE tile_extent extent_of_tile(const ff_dense &dense, const tiling &tiles)
{
    unsigned group = blockIdx.x, along = 0;
    if (tiles.tiles_along > 1) {
        unsigned period = tiles.slabs_first ? tiles.slab_groups : tiles.tiles_along;
        unsigned slow = blockIdx.x / period, fast = blockIdx.x - slow * period;
        group = tiles.slabs_first ? fast : slow;
        along = tiles.slabs_first ? slow : fast;
    }
    int64_t slab = (int64_t)group * tiles.slabs, position = (int64_t)along * tiles.positions;
    int columns =
        (group + 1 < tiles.slab_groups ? tiles.slabs : (int)(dense.outer - slab)) * tiles.inner.value;
    int positions = along + 1 < tiles.tiles_along ? tiles.positions : (int)(dense.length - position);
    return {slab * tiles.slab_elements + (int64_t)along * tiles.slab_size.value,
            position,
            slab * tiles.slab_outputs + along * tiles.runs.value * tiles.inner.value,
            columns * positions,
            positions,
            columns * (int)((positions + FF_RUN - 1u) / FF_RUN)};
}

/* `position(element)` is its place along the mask. */
template <class Reader, class Position>
FF_DEVICE void load_tile(tile_terms &terms, const Reader &reader, int elements, Position position)
{
    typename Reader::operands loaded[dense_tile / block_size];
    Reader own = reader;
    own.advance(threadIdx.x, 0);
#pragma unroll
    for (int i = 0; i < FF_LENGTH(loaded); i++)
        loaded[i] = own.load(i * block_size < elements - (int)threadIdx.x, i * block_size, position(i));
#pragma unroll
    for (int i = 0; i < FF_LENGTH(loaded); i++)
        (&terms[threadIdx.x])[i * tile_terms::padded(block_size)] = Reader::term(loaded[i]);
}

struct tile_run {
    int first, count;
};

FF_DEVICE tile_run run_of_output(const tiling &tiles, const tile_extent &extent, int output)
{
    if (tiles.slab_outputs == 1)
        return {output * extent.positions, extent.positions};
    int line = tiles.inner.quotient(output), from = tiles.runs.remainder(line) * FF_RUN;
    int row = tiles.runs.quotient(line) * extent.positions + from;
    return {(int)((row - line) * tiles.inner.value + output), min(FF_RUN, extent.positions - from)};
}

/* Each run that needs lanes leaves its sum in the place of its first term. */
template <int threads>
FF_DEVICE void fold_longer_runs(tile_terms &terms, const tiling &tiles, const tile_extent &extent)
{
    for (int output = threadIdx.x / threads; output < extent.outputs; output += block_size / threads) {
        tile_run run = run_of_output(tiles, extent, output);
        if (run.count > FF_SHORT)
            fold_lanes<threads>(terms, run.first, tiles.inner.value, run.count);
    }
}

template <class Reader>
static __global__ void __launch_bounds__(block_size, Reader::blocks_in_flight)
    fold_dense_tiles(ff_dense dense, tiling tiles, ff_output out)
{
    __shared__ tile_terms terms;
    const tile_extent extent = extent_of_tile(dense, tiles);
    int output = threadIdx.x;
    pending_output before(out, extent.output + output, output < extent.outputs);

    Reader reader(dense, extent.element, extent.position);
    if (!Reader::masked || (tiles.slabs == 1 && tiles.inner.value == 1)) {
        reader.advance(0, threadIdx.x);
        load_tile(terms, reader, extent.elements, [](int i) { return i * block_size; });
    } else {
        /* Stepping through a slab, and a division small enough for 32 bits, cost less than a `divisor` does.
         */
        unsigned step = tiles.slab_size.remainder(block_size), place = tiles.slab_size.remainder(threadIdx.x);
        unsigned inverse = (tiles.inner.inverse >> 12) + 1;
        load_tile(terms, reader, extent.elements, [&](int) {
            unsigned position = place * inverse >> 19;
            place = min(place + step, place + step - tiles.slab_size.value);
            return position;
        });
    }
    __syncthreads();

    if (extent.positions > FF_SHORT) {
        if (extent.positions > FF_RUN / 2)
            fold_longer_runs<16>(terms, tiles, extent);
        else
            fold_longer_runs<4>(terms, tiles, extent);
        __syncthreads();
    }

    for (; output < extent.outputs; output += block_size) {
        double sum = before.value();
        before =
            pending_output(out, extent.output + output + block_size, output + block_size < extent.outputs);
        tile_run run = run_of_output(tiles, extent, output);
#pragma unroll 4
        for (int i = 0; i < (run.count > FF_SHORT ? 1 : run.count); i++)
            sum += terms[run.first + i * tiles.inner.value];
        ff_output_write(out, extent.output + output, sum);
    }
}

template <class Reader>
static ff_status launch_tiles(ff_context *context, ff_dense dense, ff_output out, Reader *)
{
    tiling tiles = tiling_for(dense);
    return launch(context, fold_dense_tiles<Reader>, (int64_t)tiles.slab_groups * tiles.tiles_along,
                  block_size, dense, tiles, out);
}

ff_status fold_dense_in_tiles(ff_context *context, ff_dense dense, ff_output out)
{
    return with_reader(dense, [&](auto *reader) { return launch_tiles(context, dense, out, reader); });
}

} // namespace faceflux
