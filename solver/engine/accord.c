#include "solver/engine/accord.h"

#include <stdlib.h>

ff_status accord_check(ff_accord *accord, ff_status status, ff_error *error)
{
    if (!accord->failed)
        status = ranks_agree(accord->ranks, status, error);
    accord->failed = status != FF_OK;
    return status;
}

ff_status accord_settle(ff_accord *accord, ff_status status, ff_error *error)
{
    status = accord_check(accord, status, error);
    accord->failed = false;
    return status;
}

ff_status accord_sum(ff_accord *accord, ff_exact *sums, int64_t count, ff_error *error)
{
    FF_TRY(accord_check(accord, FF_OK, error));
    ranks_sum(accord->ranks, (int64_t *)sums, count * FF_EXACT_WORDS);
    return FF_OK;
}

ff_status accord_any(ff_accord *accord, bool *flag, ff_error *error)
{
    int64_t count = *flag;
    FF_TRY(accord_check(accord, FF_OK, error));
    ranks_sum(accord->ranks, &count, 1);
    *flag = count > 0;
    return FF_OK;
}

static ff_status gather_counted(ff_accord *accord, void **items, int64_t *count, size_t size, int64_t *counts,
                                ff_error *error)
{
    const ff_ranks *ranks = accord->ranks;
    int64_t total = 0;
    FF_TRY(accord_check(accord, FF_OK, error));
    ranks_gather_all(ranks, count, sizeof *count, counts);
    for (int rank = 0; rank < ranks_count(ranks); rank++)
        total += counts[rank];
    char *all = ff_allocate((size_t)total, size, error), *next = all;
    if (!all)
        return FF_SYSTEM_FAILED;
    ff_status status = accord_check(accord, FF_OK, error);
    for (int rank = 0; status == FF_OK && rank < ranks_count(ranks); rank++) {
        size_t bytes = (size_t)counts[rank] * size;
        if (rank == ranks_self(ranks))
            memcpy(next, *items, bytes);
        ranks_broadcast(ranks, rank, next, bytes);
        next += bytes;
    }
    free(*items);
    *items = all;
    *count = total;
    return status;
}

ff_status accord_gather(ff_accord *accord, void **items, int64_t *count, size_t size, ff_error *error)
{
    int64_t *counts = NULL;
    FF_TRY(FF_NEW(counts, ranks_count(accord->ranks), error));
    ff_status status = gather_counted(accord, items, count, size, counts, error);
    free(counts);
    return status;
}

/* The greatest code is the least pair of its complement's upper 48 bits and lower 16. */
static ff_least fault_as_least(uint64_t code)
{
    return (ff_least){(double)(~code >> 16), (int32_t)(~code & 0xffff)};
}

static uint64_t fault_of_least(ff_least least)
{
    return ~((uint64_t)least.value << 16 | (uint64_t)least.key);
}

ff_status accord_merge_record(ff_accord *accord, ff_status status, const ff_closing *closing,
                              ff_record *record, double *seconds, ff_error *error)
{
    enum { STABLE, FAULT, SUCCESS, NEGATED_SECONDS };
    ff_least *leasts = record_leasts(closing, record), *more = leasts + closing->monitor_least_count;
    more[STABLE] = record->stable;
    more[FAULT] = fault_as_least(record->fault);
    more[SUCCESS] = (ff_least){status == FF_OK, 0};
    more[NEGATED_SECONDS] = (ff_least){-*seconds, 0};
    ranks_least(accord->ranks, leasts, closing->monitor_least_count + FF_ACCORD_LEASTS);
    if (more[SUCCESS].value == 0)
        return accord_check(accord, status, error);
    record->stable = more[STABLE];
    record->fault = fault_of_least(more[FAULT]);
    *seconds = -more[NEGATED_SECONDS].value;
    ranks_sum(accord->ranks, (int64_t *)record_sums(record),
              (int64_t)(FF_TALLY_COUNT + closing->monitor_sum_count) * FF_EXACT_WORDS);
    return FF_OK;
}
