/* The exchange in a build without MPI, where no rank has a neighbour. */
#include "mesh/ranks/exchange.h"

void exchange_counts(const ff_ranks *ranks, const int32_t *wanted, int32_t *owed)
{
    (void)ranks;
    *owed = *wanted;
}

ff_status exchange_create(const ff_ranks *ranks, const int32_t *sent, const int32_t *received,
                          size_t item_bytes, ff_exchange **exchange, ff_error *error)
{
    (void)ranks, (void)sent, (void)received, (void)item_bytes, (void)error;
    *exchange = NULL;
    return FF_OK;
}

void exchange_destroy(ff_exchange *exchange)
{
    (void)exchange;
}

void exchange_start(ff_exchange *exchange, const void *out, void *in)
{
    (void)exchange, (void)out, (void)in;
}

void exchange_nudge(ff_exchange *exchange)
{
    (void)exchange;
}

void exchange_finish(ff_exchange *exchange)
{
    (void)exchange;
}

bool exchange_reaches_gpu(void)
{
    return false;
}
