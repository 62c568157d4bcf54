/* Sum by id: the engine of Update, with each segment's rank among the ids as its target. */
#include <inttypes.h>
#include <stdlib.h>

#include "reduce/context.h"
#include "reduce/partial.h"

struct ff_id_plan {
    ff_context *context;
    int32_t count;
    bool ids_are_targets;
    int32_t *order, *ids;
    ff_layout layout;
    ff_exact *long_sums;
    ff_arena kept;
};

/* Writes the distinct ids and lays out their sums. */
static ff_status rank_ids(ff_id_plan *plan, ff_arena *kept, ff_arena *scratch, ff_segments segments)
{
    ff_context *context = plan->context;
    FF_TRY(context->backend->memory->copy(context, plan->ids, segments.target,
                                          segments.count * sizeof(int32_t)));
    plan->count = segments.count;
    segments.target = plan->ids_are_targets ? segments.target : NULL;
    return ff_layout_build(context, kept, scratch, segments, &plan->layout);
}

static ff_status take_long_sums(ff_id_plan *plan, ff_arena *arena)
{
    return FF_TAKE(plan->context, arena, plan->long_sums, plan->layout.level[0].next.count);
}

static ff_status build_plan(ff_id_plan *plan, ff_arena *scratch, int32_t n, const int32_t *ids)
{
    ff_context *context = plan->context;
    const ff_backend *backend = context->backend;
    int32_t *sorted;
    ff_segments segments;
    FF_TRY(FF_TAKE(context, scratch, sorted, n));
    FF_TRY(FF_TAKE(context, &plan->kept, plan->order, n));
    FF_TRY(backend->memory->copy(context, sorted, ids, n * sizeof *ids));
    FF_TRY(backend->sort->sort_entries(context, scratch, n, sorted, plan->order));
    FF_TRY(backend->sort->find_segments(context, backend->cuts_sums ? scratch : &plan->kept, n, sorted,
                                        &segments));
    FF_TRY(FF_TAKE(context, &plan->kept, plan->ids, segments.count));
    FF_TRY(rank_ids(plan, &plan->kept, scratch, segments));
    FF_TRY(take_long_sums(plan, &plan->kept));
    FF_TRY(backend->sort->plan_staging(context, &plan->kept, scratch, plan->order, &plan->layout));
    return ff_context_wait(context);
}

static ff_status check_ids(ff_context *context, int64_t n, const int32_t *ids)
{
    FF_TRY(ff_check_context(context));
    FF_TRY(ff_check_count(context, "n", n, FF_MAX_ENTRIES));
    return ff_check_array(context, "ids", ids, n);
}

static ff_status create_plan(ff_id_plan **plan, ff_context *context, int64_t n, const int32_t *ids,
                             bool ids_are_targets)
{
    if (plan)
        *plan = NULL;
    FF_TRY(check_ids(context, n, ids));
    if (!plan)
        return FF_FAIL(&context->error, FF_BAD_INPUT, "the place for the new plan is NULL");
    ff_id_plan *made;
    FF_TRY(FF_NEW(made, 1, &context->error));
    made->context = context;
    made->ids_are_targets = ids_are_targets;
    ff_arena scratch = {0};
    ff_status status = n ? build_plan(made, &scratch, (int32_t)n, ids) : FF_OK;
    ff_arena_release(context, &scratch);
    if (status == FF_OK)
        *plan = made;
    else
        ff_id_plan_destroy(made);
    return status;
}

ff_status ff_id_plan_create(ff_id_plan **plan, ff_context *context, int64_t n, const int32_t *ids)
{
    return create_plan(plan, context, n, ids, false);
}

ff_status ff_index_plan_create(ff_id_plan **plan, ff_context *context, int64_t n, const int32_t *ids)
{
    return create_plan(plan, context, n, ids, true);
}

void ff_id_plan_destroy(ff_id_plan *plan)
{
    if (!plan)
        return;
    ff_arena_release(plan->context, &plan->kept);
    free(plan);
}

int64_t ff_id_plan_count(const ff_id_plan *plan)
{
    return plan ? plan->count : 0;
}

const int32_t *ff_id_plan_ids(const ff_id_plan *plan)
{
    return plan ? plan->ids : NULL;
}

static ff_terms terms_for(const void *values, ff_output out, const int32_t *order)
{
    return (ff_terms){out.single ? FF_TERMS_FLOAT : FF_TERMS_DOUBLE, values, NULL, order};
}

static ff_status apply_plan(ff_id_plan *plan, ff_mode mode, ff_terms terms, ff_output out)
{
    ff_context *context = plan->context;
    if (mode == FF_FAST)
        return context->backend->fold_segments(context, &plan->layout, terms, out);
    ff_segments longer = plan->layout.level[0].next;
    ff_exact_goal goal = {plan->long_sums, out};
    FF_TRY(ff_array_clear(context, goal.sums, longer.count * sizeof(ff_exact)));
    FF_TRY(context->backend->add_segments_exactly(context, &plan->layout, terms, goal));
    return longer.count ? context->backend->round_sums(context, longer.count, longer.target, goal) : FF_OK;
}

static ff_status check_sum(ff_id_plan *plan, const void *values, const void *out)
{
    if (!plan)
        return FF_BAD_INPUT;
    FF_TRY(ff_check_array(plan->context, "values", values, plan->count));
    return ff_check_array(plan->context, "out", out, plan->count);
}

static ff_status sum_by_id(ff_id_plan *plan, ff_mode mode, const void *values, ff_output out)
{
    FF_TRY(check_sum(plan, values, out.array));
    FF_TRY(ff_check_mode(plan->context, mode));
    return plan->count ? apply_plan(plan, mode, terms_for(values, out, plan->order), out) : FF_OK;
}

ff_status ff_sum_by_id(ff_id_plan *plan, ff_mode mode, const double *values, double *out)
{
    return sum_by_id(plan, mode, values, (ff_output){.array = out});
}

ff_status ff_sum_by_id_float(ff_id_plan *plan, ff_mode mode, const float *values, float *out)
{
    return sum_by_id(plan, mode, values, (ff_output){.array = out, .single = true});
}

ff_status ff_rounded_by_id(ff_id_plan *plan, const double *values, double *out)
{
    return sum_by_id(plan, FF_EXACT, values, (ff_output){.array = out, .fresh = true});
}

ff_status ff_partial_by_id(ff_id_plan *plan, const double *values, ff_exact *sums)
{
    FF_TRY(check_sum(plan, values, sums));
    if (plan->count == 0)
        return FF_OK;
    return plan->context->backend->add_segments_exactly(plan->context, &plan->layout,
                                                        ff_terms_of_doubles(values, plan->order),
                                                        (ff_exact_goal){.sums = sums});
}

static ff_status sum_once(ff_context *context, ff_mode mode, int64_t n, const int32_t *ids,
                          const void *values, int64_t room, int32_t *distinct, ff_output sums, int64_t *count)
{
    FF_TRY(check_ids(context, n, ids));
    FF_TRY(ff_check_mode(context, mode));
    FF_TRY(ff_check_count(context, "room", room, INT64_MAX));
    FF_TRY(ff_check_array(context, "values", values, n));
    FF_TRY(ff_check_array(context, "distinct", distinct, ff_fewer(n, room)));
    FF_TRY(ff_check_array(context, "sums", sums.array, ff_fewer(n, room)));
    if (!count)
        return FF_FAIL(&context->error, FF_BAD_INPUT, "count is NULL");
    *count = 0;
    if (n == 0)
        return FF_OK;

    ff_arena *arena = &context->one_shot;
    ff_terms terms = terms_for(values, sums, NULL);
    ff_segments segments;
    arena->used = 0;
    FF_TRY(context->backend->sort->sort_terms(context, arena, (int32_t)n, 32, &ids, &terms));
    FF_TRY(context->backend->sort->find_segments(context, arena, (int32_t)n, ids, &segments));
    *count = segments.count;
    if (*count > room)
        return FF_FAIL(&context->error, FF_BAD_INPUT,
                       "there are %" PRId64 " distinct ids, but room for %" PRId64, *count, room);
    ff_id_plan plan = {.context = context, .ids = distinct};
    FF_TRY(rank_ids(&plan, arena, arena, segments));
    if (mode == FF_EXACT)
        FF_TRY(take_long_sums(&plan, arena));
    return apply_plan(&plan, mode, terms, sums);
}

ff_status ff_sum_by_id_once(ff_context *context, ff_mode mode, int64_t n, const int32_t *ids,
                            const double *values, int64_t room, int32_t *distinct, double *sums,
                            int64_t *count)
{
    return sum_once(context, mode, n, ids, values, room, distinct, (ff_output){.array = sums, .fresh = true},
                    count);
}

ff_status ff_sum_by_id_once_float(ff_context *context, ff_mode mode, int64_t n, const int32_t *ids,
                                  const float *values, int64_t room, int32_t *distinct, float *sums,
                                  int64_t *count)
{
    ff_output out = {.array = sums, .single = true, .fresh = true};
    return sum_once(context, mode, n, ids, values, room, distinct, out, count);
}
