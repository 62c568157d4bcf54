#include "mesh/ranks/route.h"

#include "mesh/ranks/exchange.h"
#include "reduce/segment_plan.h"

static ff_status route_begin(const ff_ranks *ranks, int32_t sent, ff_route *route, ff_error *error)
{
    *route = (ff_route){.ranks = ranks, .sent = sent};
    FF_TRY(FF_NEW(route->to, ranks_count(ranks), error));
    FF_TRY(FF_NEW(route->from, ranks_count(ranks), error));
    return FF_NEW(route->index, sent, error);
}

ff_status route_sending(const ff_ranks *ranks, const ff_address *sends, int32_t count, ff_route *route,
                        ff_error *error)
{
    FF_SCOPED_BY(ff_segment_plan_destroy) ff_segment_plan by_rank = {0};
    FF_TRY(route_begin(ranks, count, route, error));
    if (!ranks)
        return FF_OK;
    for (int32_t i = 0; i < count; i++)
        route->index[i] = sends[i].rank;
    FF_TRY(ff_segment_plan_create(&by_rank, ranks_count(ranks), count, route->index, NULL, error));
    for (int32_t i = 0; i < count; i++) {
        route->index[i] = sends[by_rank.sources[i]].index;
        route->to[sends[i].rank]++;
    }
    FF_TRY(collective_check(ranks, FF_OK, error));
    exchange_counts(ranks, route->to, route->from);
    for (int rank = 0; rank < ranks_count(ranks); rank++)
        route->received += route->from[rank];
    return FF_OK;
}

ff_status route_back(const ff_route *there, const int32_t *index, ff_route *back, ff_error *error)
{
    FF_TRY(route_begin(there->ranks, there->received, back, error));
    back->received = there->sent;
    memcpy(back->index, index, (size_t)back->sent * sizeof *index);
    memcpy(back->to, there->from, (size_t)ranks_count(there->ranks) * sizeof *back->to);
    memcpy(back->from, there->to, (size_t)ranks_count(there->ranks) * sizeof *back->from);
    return FF_OK;
}

static ff_status trade(const ff_route *route, const void *message, size_t size, void *landing,
                       ff_error *error)
{
    if (!route->ranks)
        return FF_OK;
    ff_exchange *exchange = NULL;
    ff_status status = collective_check(
        route->ranks, exchange_create(route->ranks, route->to, route->from, size, &exchange, error), error);
    if (status == FF_OK) {
        exchange_start(exchange, message, landing);
        exchange_finish(exchange);
    }
    exchange_destroy(exchange);
    return status;
}

ff_status route_fetching(const ff_ranks *ranks, const ff_address *wanted, int32_t count, ff_route *route,
                         ff_error *error)
{
    FF_SCOPED_BY(route_destroy) ff_route requests = {0};
    FF_SCOPED int32_t *asked = NULL;
    FF_TRY(route_sending(ranks, wanted, count, &requests, error));
    FF_TRY(FF_NEW(asked, requests.received, error));
    FF_TRY(trade(&requests, requests.index, sizeof *asked, asked, error));
    return route_back(&requests, asked, route, error);
}

ff_status route_carry(const ff_route *route, const void *items, size_t size, void *landing, ff_error *error)
{
    FF_SCOPED char *message = NULL;
    FF_TRY(FF_NEW(message, (size_t)route->sent * size, error));
    for (int32_t i = 0; i < route->sent; i++)
        memcpy(message + (size_t)i * size, (const char *)items + (size_t)route->index[i] * size, size);
    return trade(route, message, size, landing, error);
}

void route_destroy(ff_route *route)
{
    free(route->to);
    free(route->from);
    free(route->index);
    *route = (ff_route){0};
}
