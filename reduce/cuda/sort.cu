/* The sorts behind plans on the GPU. Thrust and CUB serve for those, as they are repeatable. */
#include <algorithm>

#include <cub/device/device_radix_sort.cuh>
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

struct bit_range {
    int from, to;
};

static ff_status sort_terms_by(ff_context *context, ff_arena *arena, int32_t n, bit_range bits,
                               const int32_t **keys, ff_terms *terms)
{
    return (terms->kind == FF_TERMS_FLOAT ? sort_pairs<int32_t> : sort_pairs<double>)(context, arena, n,
                                                                                      bits.from, bits.to,
                                                                                      keys, &terms->values);
}

constexpr int sample_size = 512, bits_per_pass = 8;

/* Below this a pass of the sort costs less than a guess does. */
constexpr int32_t least_for_a_guess = 1 << 21;

static __global__ void sample_keys(int32_t n, const int32_t *keys, int32_t *sample)
{
    sample[thread_index()] = keys[(thread_index() * 2654435761u) % n];
}

/* The bits that are likely to put all the keys in order: none above the highest that varies, and if the
 * sample repeats itself so much that it may hold every key, only enough to tell those apart. */
static bit_range bits_for_sample(int32_t *sample)
{
    std::sort(sample, sample + sample_size);
    int distinct = 1;
    bit_range bits = {31, 1};
    for (int i = 1; i < sample_size; i++)
        if (uint32_t differing = sample[i] ^ sample[i - 1]) {
            int highest = 31 - __builtin_clz(differing);
            bits = {std::min(bits.from, highest), std::max(bits.to, highest + 1)};
            distinct++;
        }
    int width = bits.to - (distinct > 1 && distinct <= sample_size / 3 ? bits.from : 0);
    width = (int)ff_divide_up(width, bits_per_pass) * bits_per_pass;
    return {std::max(bits.to - width, 0), std::max(bits.to, width)};
}

static ff_status guess_bits(ff_context *context, ff_arena *arena, int32_t n, const int32_t *keys,
                            bit_range *bits)
{
    int32_t *sample, on_host[sample_size];
    FF_TRY(FF_TAKE(context, arena, sample, sample_size));
    FF_TRY(launch_threads(context, sample_keys, sample_size, n, keys, sample));
    FF_TRY(ff_array_download(context, on_host, sample, sizeof on_host));
    *bits = bits_for_sample(on_host);
    return FF_OK;
}

static __global__ void find_disorder(int32_t *found, int32_t n, const int32_t *keys)
{
    int32_t first = blockIdx.x * block_size * keys_per_thread + threadIdx.x;
    bool descends = false;
#pragma unroll
    for (int i = 0; i < keys_per_thread; i++) {
        int32_t place = min(first + i * block_size, n - 2);
        descends |= keys[place] > keys[place + 1];
    }
    if (__syncthreads_or(descends) && threadIdx.x == 0)
        atomicOr(found, 1);
}

/* Ids may use all 32 bits, but a sort by fewer often does: it is tried first, and checked. */
static ff_status sort_terms_by_id(ff_context *context, ff_arena *arena, int32_t n, const int32_t **keys,
                                  ff_terms *terms)
{
    bit_range all = {0, 32}, guess = all;
    if (n >= least_for_a_guess)
        FF_TRY(guess_bits(context, arena, n, *keys, &guess));
    if (guess.to - guess.from == 32)
        return sort_terms_by(context, arena, n, all, keys, terms);
    const int32_t *unsorted_keys = *keys;
    ff_terms unsorted = *terms;
    int32_t used = arena->used, disorder;
    FF_TRY(sort_terms_by(context, arena, n, guess, keys, terms));
    FF_TRY(run_with_counter(context, arena, &disorder, find_disorder, ff_divide_up(n, keys_per_thread), n,
                            *keys));
    if (!disorder)
        return FF_OK;
    arena->used = used;
    *keys = unsorted_keys;
    *terms = unsorted;
    return sort_terms_by(context, arena, n, all, keys, terms);
}

/* The terms travel with their keys, which costs less than gathering them afterwards. */
static ff_status sort_terms(ff_context *context, ff_arena *arena, int32_t n, int key_bits,
                            const int32_t **keys, ff_terms *terms)
{
    if (terms->kind == FF_TERMS_UPDATE) {
        double *written;
        FF_TRY(FF_TAKE(context, arena, written, n));
        FF_TRY(write_terms(context, n, *terms, written));
        *terms = ff_terms_of_doubles(written, nullptr);
    }
    return key_bits == 32 ? sort_terms_by_id(context, arena, n, keys, terms)
                          : sort_terms_by(context, arena, n, {0, key_bits}, keys, terms);
}

static __global__ void count_far_entries(int32_t *count, int32_t n, const int32_t *order)
{
    int64_t place = thread_index() * FF_SAMPLED_EVERY;
    int far = __syncthreads_count(place < n && ff_is_far(order, (int32_t)place));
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
    int32_t n = layout->places, samples = (int32_t)ff_divide_up(n, FF_SAMPLED_EVERY), far = 0;
    if (n > FF_CACHED_DISTANCE)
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
