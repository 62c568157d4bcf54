#include "solver/monitors/sums.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "reduce/partial.h"

/* Rounded sums go straight into the slots' values. */
enum { SLOT_DOUBLES = sizeof(ff_least) / sizeof(double) };
_Static_assert(offsetof(ff_least, value) == 0 && sizeof(ff_least) % sizeof(double) == 0,
               "a slot begins with its value");

ff_status list_sums_add(ff_list_sums *sums, ff_space *space, const ff_sum_list *list, ff_error *error)
{
    int64_t holders = list->count > 0;
    FF_TRY(collective_sum(space->ranks, &holders, 1, error));
    bool is_shared = holders != 1;
    int *taken = is_shared ? &space->step_end.monitor_sum_count : &space->step_end.monitor_least_count;
    ff_sum_place place = {*taken, list->rows, is_shared};
    *taken += list->rows;
    FF_TRY(FF_APPEND(sums->places, place, error));
    if (list->count == 0)
        return FF_OK;

    ff_sum_batch *batch = &sums->batches[list->kind][is_shared];
    size_t bytes = (size_t)list->count * list->member_size;
    batch->job = list->job;
    batch->rows = list->rows;
    FF_TRY(FF_RESERVE(batch->members, bytes, error));
    FF_TRY(FF_RESERVE(batch->firsts, (size_t)list->count, error));
    memcpy(batch->members.items + batch->members.count, list->members, bytes);
    batch->members.count += bytes;
    for (int32_t i = 0; i < list->count; i++)
        batch->firsts.items[batch->firsts.count++] = place.first;
    return FF_OK;
}

static ff_status plan_batch(ff_sum_batch *batch, ff_space *space, bool is_shared, ff_error *error)
{
    int64_t members = (int64_t)batch->firsts.count, terms = batch->rows * members;
    if (terms > FF_MAX_ENTRIES)
        return FF_FAIL(error, FF_BAD_INPUT, "the monitors cover the mesh too many times over; use fewer");
    FF_SCOPED int32_t *ids = NULL;
    FF_TRY(FF_NEW(ids, terms, error));
    for (int row = 0; row < batch->rows; row++)
        for (int64_t i = 0; i < members; i++)
            ids[row * members + i] = (batch->firsts.items[i] + row) * (is_shared ? 1 : SLOT_DOUBLES);
    const int32_t *placed_ids;
    FF_TRY(FF_SPACE_ARRAY(space, placed_ids, terms, ids, error));
    batch->job.count = (int32_t)members;
    if (!(batch->job.members = space_array(space, batch->members.count, batch->members.items, error)))
        return FF_SYSTEM_FAILED;
    return space_check(space, ff_index_plan_create(&batch->plan, space->context, terms, placed_ids), error);
}

ff_status list_sums_finish(ff_list_sums *sums, ff_space *space, int64_t *scratch_doubles, ff_error *error)
{
    for (int kind = 0; kind < FF_SUM_KINDS; kind++)
        for (int is_shared = 0; is_shared < 2; is_shared++) {
            ff_sum_batch *batch = &sums->batches[kind][is_shared];
            int64_t terms = batch->rows * (int64_t)batch->firsts.count;
            FF_TRY(terms > 0 ? plan_batch(batch, space, is_shared, error) : FF_OK);
            *scratch_doubles = terms > *scratch_doubles ? terms : *scratch_doubles;
        }
    return FF_OK;
}

ff_status list_sums_measure(const ff_list_sums *sums, ff_space *space, const ff_stage *stage, double *scratch,
                            ff_error *error)
{
    for (int kind = 0; kind < FF_SUM_KINDS; kind++)
        for (int is_shared = 0; is_shared < 2; is_shared++) {
            const ff_sum_batch *batch = &sums->batches[kind][is_shared];
            if (!batch->plan)
                continue;
            ff_job job = batch->job;
            job.after_step = !stage->evaluates;
            job.out = scratch;
            space->backend->job(space, stage, &job);
            FF_TRY(space_check(
                space,
                is_shared ? ff_partial_by_id(batch->plan, scratch, space->step_end.monitor_sums)
                          : ff_rounded_by_id(batch->plan, scratch, (double *)space->step_end.monitor_leasts),
                error));
        }
    return FF_OK;
}

void list_sums_report(const ff_list_sums *sums, const ff_space *space, ff_record *record, int first,
                      int count, double *columns)
{
    const ff_exact *shared = record_sums(record) + FF_STEP_SUMS;
    const ff_least *slots = record_leasts(&space->step_end, record);
    for (int list = first; list < first + count; list++) {
        ff_sum_place place = sums->places.items[list];
        for (int i = place.first; i < place.first + place.rows; i++)
            *columns++ = place.is_shared ? ff_exact_round(shared + i) : slots[i].value;
    }
}

void list_sums_destroy(ff_list_sums *sums)
{
    for (int kind = 0; kind < FF_SUM_KINDS; kind++)
        for (int is_shared = 0; is_shared < 2; is_shared++) {
            ff_sum_batch *batch = &sums->batches[kind][is_shared];
            ff_id_plan_destroy(batch->plan);
            free(batch->members.items);
            free(batch->firsts.items);
        }
    free(sums->places.items);
}
