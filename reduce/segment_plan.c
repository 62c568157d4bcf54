#include "reduce/segment_plan.h"

ff_status ff_segment_plan_create(ff_segment_plan *plan, int32_t key_count, int32_t count, const int32_t *keys,
                                 const int32_t *sources, ff_error *error)
{
    plan->keys = key_count;
    FF_TRY(FF_NEW(plan->start, (size_t)key_count + 2, error));
    int32_t *next = plan->start + 1; /* filling a segment moves this from its start to the next one's */
    for (int32_t i = 0; i < count; i++)
        if (keys[i] >= 0)
            next[keys[i] + 1]++;
    for (int32_t key = 0; key < key_count; key++)
        next[key + 1] += next[key];
    FF_TRY(FF_NEW(plan->sources, next[key_count], error));
    for (int32_t i = 0; i < count; i++)
        if (keys[i] >= 0)
            plan->sources[next[keys[i]]++] = sources ? sources[i] : i;
    return FF_OK;
}

void ff_segment_plan_destroy(ff_segment_plan *plan)
{
    free(plan->start);
    free(plan->sources);
    *plan = (ff_segment_plan){0};
}

void ff_segment_plan_order(ff_segment_plan *plan, const int32_t *names)
{
#pragma omp parallel for schedule(static) if (plan->keys > 100000)
    for (int32_t key = 0; key < plan->keys; key++)
        for (int32_t entry = plan->start[key] + 1; entry < plan->start[key + 1]; entry++) {
            int32_t source = plan->sources[entry], at = entry;
            for (; at > plan->start[key] && names[plan->sources[at - 1]] > names[source]; at--)
                plan->sources[at] = plan->sources[at - 1];
            plan->sources[at] = source;
        }
}
