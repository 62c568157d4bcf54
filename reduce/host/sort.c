/* Plans on the host: a stable radix sort, and the passes that cut its result into work. */
#include "reduce/host/host.h"

enum { RADIX_BITS = 11, RADIX = 1 << RADIX_BITS };

typedef struct {
    int32_t *key, *entry;
} pairs;

static ff_status list_keys(ff_context *context, ff_arena *arena, ff_map map, int32_t *keys,
                           int32_t *first_bad)
{
    (void)arena;
    int32_t first = map.entries;
#pragma omp parallel for reduction(min : first) num_threads(ff_threads_for(context, map.entries))
    for (int32_t entry = 0; entry < map.entries; entry++) {
        int32_t key = ff_map_key(map, entry);
        if (key < 0 && entry < first)
            first = entry;
        if (keys)
            keys[entry] = key;
    }
    *first_bad = first;
    return FF_OK;
}

/* Flipping the sign bit puts negative keys first. */
static int digit_of(int32_t key, int shift)
{
    return (int)((((uint32_t)key ^ 0x80000000u) >> shift) % RADIX);
}

/* Sorts by one digit, with a part of the array and a row of `next` for each thread. */
static void sort_by_digit(int64_t n, int shift, int parts, int32_t (*next)[RADIX], pairs from, pairs to)
{
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        memset(next[part], 0, sizeof next[part]);
        for (int64_t i = n * part / parts, end = n * (part + 1) / parts; i < end; i++)
            next[part][digit_of(from.key[i], shift)]++;
    }
    for (int32_t digit = 0, place = 0; digit < RADIX; digit++)
        for (int part = 0; part < parts; part++) {
            int32_t count = next[part][digit];
            next[part][digit] = place;
            place += count;
        }
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++)
        for (int64_t i = n * part / parts, end = n * (part + 1) / parts; i < end; i++) {
            int32_t place = next[part][digit_of(from.key[i], shift)]++;
            to.key[place] = from.key[i];
            to.entry[place] = from.entry[i];
        }
}

static ff_status sort_entries(ff_context *context, ff_arena *arena, int32_t n, int32_t *keys, int32_t *order)
{
    int parts = ff_threads_for(context, n);
    int32_t(*next)[RADIX];
    pairs sorted = {keys, order}, spare;
    FF_TRY(FF_TAKE(context, arena, next, parts));
    FF_TRY(FF_TAKE(context, arena, spare.key, n));
    FF_TRY(FF_TAKE(context, arena, spare.entry, n));
    uint32_t varying = 0;
    for (int32_t i = 0; i < n; i++) {
        order[i] = i;
        varying |= (uint32_t)(keys[i] ^ keys[0]);
    }
    for (int shift = 0; shift < 32; shift += RADIX_BITS)
        if ((varying >> shift) % RADIX) {
            pairs unsorted = sorted;
            sort_by_digit(n, shift, parts, next, unsorted, spare);
            sorted = spare;
            spare = unsorted;
        }
    if (sorted.key != keys) {
        memcpy(keys, sorted.key, n * sizeof *keys);
        memcpy(order, sorted.entry, n * sizeof *order);
    }
    return FF_OK;
}

static ff_status sort_terms(ff_context *context, ff_arena *arena, int32_t n, int key_bits,
                            const int32_t **keys, ff_terms *terms)
{
    (void)key_bits; /* the sort finds the bits that vary by itself */
    pairs sorted;
    FF_TRY(FF_TAKE(context, arena, sorted.key, n));
    FF_TRY(FF_TAKE(context, arena, sorted.entry, n));
    memcpy(sorted.key, *keys, n * sizeof **keys);
    *keys = sorted.key;
    terms->order = sorted.entry;
    return sort_entries(context, arena, n, sorted.key, sorted.entry);
}

static ff_status find_segments(ff_context *context, ff_arena *arena, int32_t n, const int32_t *sorted,
                               ff_segments *segments)
{
    int32_t count = 1;
    for (int32_t place = 1; place < n; place++)
        count += sorted[place] != sorted[place - 1];
    *segments = (ff_segments){.count = count, .places = n};
    FF_TRY(FF_TAKE(context, arena, segments->start, count + 1));
    FF_TRY(FF_TAKE(context, arena, segments->target, count));
    for (int32_t place = 0, segment = 0; place < n; place++)
        if (place == 0 || sorted[place] != sorted[place - 1]) {
            segments->start[segment] = place;
            segments->target[segment++] = sorted[place];
        }
    segments->start[count] = n;
    return FF_OK;
}

static ff_status count_cuts(ff_context *context, ff_arena *arena, ff_segments segments, ff_cuts *before)
{
    (void)context, (void)arena;
    before[0] = 0;
    for (int32_t segment = 0; segment < segments.count; segment++)
        before[segment + 1] = before[segment] + ff_segment_cuts(segments, segment);
    return FF_OK;
}

static ff_status fill_level(ff_context *context, const ff_level *level, ff_segments segments,
                            const ff_cuts *before)
{
#pragma omp parallel for num_threads(ff_threads_for(context, level->piece_count))
    for (int32_t piece = 0; piece < level->piece_count; piece++)
        ff_level_fill(level, segments, before, piece);
    return FF_OK;
}

static ff_status plan_staging(ff_context *context, ff_arena *kept, ff_arena *arena, const int32_t *order,
                              ff_layout *layout)
{
    (void)arena;
    int32_t samples = 0, far = 0;
    for (int32_t place = 0; place < layout->places; place += FF_SAMPLED_EVERY, samples++)
        far += ff_is_far(order, place);
    return context->backend->cuts_sums && far > samples / 2
               ? FF_TAKE(context, kept, layout->staging.terms, layout->places)
               : FF_OK;
}

static ff_status permute(ff_context *context, int32_t n, const int32_t *order, bool back, const double *from,
                         double *to)
{
#pragma omp parallel for num_threads(ff_threads_for(context, n))
    for (int32_t place = 0; place < n; place++)
        to[back ? order[place] : place] = from[back ? place : order[place]];
    return FF_OK;
}

const ff_sort_calls ff_host_sort = {
    .list_keys = list_keys,
    .sort_entries = sort_entries,
    .sort_terms = sort_terms,
    .find_segments = find_segments,
    .count_cuts = count_cuts,
    .fill_level = fill_level,
    .plan_staging = plan_staging,
    .permute = permute,
};
