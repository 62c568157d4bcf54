/* Update and the signed scatter. */
#include <inttypes.h>
#include <stdlib.h>

#include "reduce/context.h"

struct ff_plan {
    ff_context *context;
    ff_method method;
    bool is_signed;
    int32_t entries, key_count;
    int32_t places; /* the entries that have a cell */
    int32_t *order;
    int32_t *keys;        /* FF_ATOMIC only */
    int32_t *sorted_keys; /* FF_ATOMIC and FF_THRUST */
    ff_layout layout;     /* FF_ORDERED */
    ff_arena kept, scratch;
};

static ff_status list_keys(ff_context *context, ff_arena *scratch, ff_map map, int32_t *keys)
{
    int32_t entry, key;
    FF_TRY(context->backend->sort->list_keys(context, scratch, map, keys, &entry));
    if (entry == map.entries)
        return FF_OK;
    FF_TRY(ff_array_download(context, &key, ff_map_address(map, entry), sizeof key));
    const char *name = !map.neighbour ? "z" : FF_ENTRY_SIDE(entry) ? "neighbour" : "owner";
    return FF_FAIL(&context->error, FF_BAD_INPUT,
                   "%s[%" PRId32 "] is %" PRId32 "; a key must be at least %d and below m = %" PRId32, name,
                   map.neighbour ? FF_ENTRY_SOURCE(entry) : entry, key, map.neighbour ? -1 : 0,
                   map.key_count);
}

static ff_status sort_map(ff_plan *plan, ff_map map, int32_t **sorted)
{
    ff_context *context = plan->context;
    FF_TRY(FF_TAKE(context, plan->method == FF_ORDERED ? &plan->scratch : &plan->kept, *sorted, map.entries));
    FF_TRY(list_keys(context, &plan->scratch, map, *sorted));
    if (plan->method == FF_ATOMIC) {
        FF_TRY(FF_TAKE(context, &plan->kept, plan->keys, map.entries));
        FF_TRY(context->backend->memory->copy(context, plan->keys, *sorted, map.entries * sizeof(int32_t)));
    }
    FF_TRY(FF_TAKE(context, &plan->kept, plan->order, map.entries));
    return context->backend->sort->sort_entries(context, &plan->scratch, map.entries, *sorted, plan->order);
}

static ff_status drop_entries_without_cell(ff_plan *plan, ff_segments *segments)
{
    int32_t last = segments->count - 1, key;
    FF_TRY(ff_array_download(plan->context, &key, &segments->target[last], sizeof key));
    if (key < plan->key_count)
        return FF_OK;
    segments->count = last;
    return ff_array_download(plan->context, &segments->places, &segments->start[last],
                             sizeof segments->places);
}

static ff_status build_plan(ff_plan *plan, ff_map map)
{
    ff_context *context = plan->context;
    const ff_backend *backend = context->backend;
    int32_t *sorted;
    ff_segments segments;
    FF_TRY(sort_map(plan, map, &sorted));
    FF_TRY(backend->sort->find_segments(context, backend->cuts_sums ? &plan->scratch : &plan->kept,
                                        map.entries, sorted, &segments));
    if (plan->is_signed)
        FF_TRY(drop_entries_without_cell(plan, &segments));
    plan->places = segments.places;
    if (plan->method != FF_ORDERED) {
        plan->sorted_keys = sorted;
        return ff_context_wait(context);
    }
    FF_TRY(ff_layout_build(context, &plan->kept, &plan->scratch, segments, &plan->layout));
    if (!plan->is_signed)
        FF_TRY(backend->sort->plan_staging(context, &plan->kept, &plan->scratch, plan->order, &plan->layout));
    return ff_context_wait(context);
}

static ff_status create_plan(ff_plan **plan, ff_context *context, ff_map map, bool is_signed)
{
    ff_plan *made;
    FF_TRY(FF_NEW(made, 1, &context->error));
    *made = (ff_plan){.context = context,
                      .method = context->method,
                      .is_signed = is_signed,
                      .entries = map.entries,
                      .key_count = map.key_count};
    ff_status status = map.entries ? build_plan(made, map) : FF_OK;
    ff_arena_release(context, &made->scratch);
    if (status == FF_OK)
        *plan = made;
    else
        ff_plan_destroy(made);
    return status;
}

static ff_status check_sizes(ff_context *context, int64_t n, int64_t most, int64_t m)
{
    FF_TRY(ff_check_context(context));
    FF_TRY(ff_check_count(context, "n", n, most));
    return ff_check_count(context, "m", m, INT32_MAX);
}

static ff_status clear_result(ff_plan **plan, ff_context *context)
{
    if (plan)
        *plan = NULL;
    FF_TRY(ff_check_context(context));
    return plan ? FF_OK : FF_FAIL(&context->error, FF_BAD_INPUT, "the place for the new plan is NULL");
}

ff_status ff_plan_create(ff_plan **plan, ff_context *context, int64_t n, const int32_t *z, int64_t m)
{
    FF_TRY(clear_result(plan, context));
    FF_TRY(check_sizes(context, n, FF_MAX_ENTRIES, m));
    FF_TRY(ff_check_array(context, "z", z, n));
    return create_plan(plan, context, (ff_map){z, NULL, (int32_t)n, (int32_t)m}, false);
}

ff_status ff_plan_create_signed(ff_plan **plan, ff_context *context, int64_t n, const int32_t *owner,
                                const int32_t *neighbour, int64_t m)
{
    FF_TRY(clear_result(plan, context));
    FF_TRY(check_sizes(context, n, FF_MAX_ENTRIES / 2, m));
    FF_TRY(ff_check_array(context, "owner", owner, n));
    FF_TRY(ff_check_array(context, "neighbour", neighbour, n));
    return create_plan(plan, context, (ff_map){owner, neighbour, (int32_t)(2 * n), (int32_t)m}, true);
}

void ff_plan_destroy(ff_plan *plan)
{
    if (!plan)
        return;
    ff_arena_release(plan->context, &plan->kept);
    ff_arena_release(plan->context, &plan->scratch);
    free(plan);
}

static ff_status check_plan(ff_plan *plan, bool is_signed)
{
    if (!plan)
        return FF_BAD_INPUT;
    if (plan->is_signed != is_signed)
        return FF_FAIL(&plan->context->error, FF_BAD_INPUT, "this call needs a plan from %s",
                       is_signed ? "ff_plan_create_signed" : "ff_plan_create");
    return FF_OK;
}

static ff_status apply_plan(ff_plan *plan, ff_terms terms, double *out)
{
    ff_context *context = plan->context;
    if (plan->places == 0)
        return FF_OK;
    if (plan->method == FF_ORDERED)
        return context->backend->fold_segments(context, &plan->layout, terms, (ff_output){.array = out});

    ff_loose_sum sum = {terms,           plan->entries,  plan->places, plan->sorted_keys,
                        plan->key_count, &plan->scratch, out};
    plan->scratch.used = 0;
    if (plan->method == FF_THRUST)
        return ff_thrust_call(context->kind)(context, &sum);
    if (terms.order)
        sum.keys = plan->keys;
    sum.terms.order = NULL;
    return context->backend->add_atomically(context, &sum);
}

static ff_status check_update(ff_context *context, int64_t n, const double *x, const double *y,
                              const double *out)
{
    FF_TRY(ff_check_array(context, "x", x, n));
    FF_TRY(ff_check_array(context, "y", y, n));
    return ff_check_array(context, "out", out, n);
}

static ff_status update(ff_plan *plan, bool sorted, double *x, const double *y, double *out)
{
    FF_TRY(check_plan(plan, false));
    FF_TRY(check_update(plan->context, plan->entries, x, y, out));
    return apply_plan(plan, (ff_terms){FF_TERMS_UPDATE, y, x, sorted ? NULL : plan->order}, out);
}

ff_status ff_update(ff_plan *plan, double *x, const double *y, double *out)
{
    return update(plan, false, x, y, out);
}

ff_status ff_update_sorted(ff_plan *plan, double *x, const double *y, double *out)
{
    return update(plan, true, x, y, out);
}

ff_status ff_scatter_signed(ff_plan *plan, const double *flux, double *out)
{
    FF_TRY(check_plan(plan, true));
    FF_TRY(ff_check_array(plan->context, "flux", flux, plan->entries));
    FF_TRY(ff_check_array(plan->context, "out", out, plan->places));
    return apply_plan(plan, (ff_terms){FF_TERMS_SIGNED, flux, NULL, plan->order}, out);
}

static int bits_for_keys_below(int64_t m)
{
    int bits = 1;
    while (INT64_C(1) << bits < m)
        bits++;
    return bits;
}

ff_status ff_update_once(ff_context *context, int64_t n, const int32_t *z, int64_t m, double *x,
                         const double *y, double *out)
{
    FF_TRY(check_sizes(context, n, FF_MAX_ENTRIES, m));
    FF_TRY(ff_check_array(context, "z", z, n));
    FF_TRY(check_update(context, n, x, y, out));
    if (n == 0)
        return FF_OK;

    const ff_sort_calls *sort = context->backend->sort;
    ff_arena *arena = &context->one_shot;
    ff_terms terms = {FF_TERMS_UPDATE, y, x, NULL};
    ff_segments segments;
    ff_layout layout;
    arena->used = 0;
    FF_TRY(list_keys(context, arena, (ff_map){z, NULL, (int32_t)n, (int32_t)m}, NULL));
    FF_TRY(sort->sort_terms(context, arena, (int32_t)n, bits_for_keys_below(m), &z, &terms));
    FF_TRY(sort->find_segments(context, arena, (int32_t)n, z, &segments));
    FF_TRY(ff_layout_build(context, arena, arena, segments, &layout));
    return context->backend->fold_segments(context, &layout, terms, (ff_output){.array = out});
}

const int32_t *ff_plan_permutation(const ff_plan *plan)
{
    return plan ? plan->order : NULL;
}

static ff_status permute(ff_plan *plan, bool back, const double *from, double *to)
{
    FF_TRY(check_plan(plan, false));
    ff_context *context = plan->context;
    FF_TRY(ff_check_array(context, "the array to read", from, plan->entries));
    FF_TRY(ff_check_array(context, "the array to write", to, plan->entries));
    if (plan->entries == 0)
        return FF_OK;
    if (from == to)
        return FF_FAIL(&context->error, FF_BAD_INPUT,
                       "an array cannot be reordered in place; pass a second one");
    return context->backend->sort->permute(context, plan->entries, plan->order, back, from, to);
}

ff_status ff_plan_sort(ff_plan *plan, const double *unsorted, double *sorted)
{
    return permute(plan, false, unsorted, sorted);
}

ff_status ff_plan_unsort(ff_plan *plan, const double *sorted, double *unsorted)
{
    return permute(plan, true, sorted, unsorted);
}
