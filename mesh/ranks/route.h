/* A route takes chosen items of each rank's array to other ranks, where they land side by side: by the rank
 * that they come from, and then in the order in which it listed them. With one process it takes nothing. */
#pragma once

#include "mesh/ranks/collective.h"

typedef struct {
    int32_t rank, index;
} ff_address;

/* Starts zeroed, and can be destroyed after a failure. */
typedef struct {
    const ff_ranks *ranks;
    int32_t *to, *from; /* [rank] counts */
    int32_t sent, received;
    int32_t *index; /* [sent] in this rank's array */
} ff_route;

/* All of these are collective. Sends the item at each address's index to its rank. */
ff_status route_sending(const ff_ranks *ranks, const ff_address *sends, int32_t count, ff_route *route,
                        ff_error *error);

/* Brings the items at these addresses, which go by rank, in this order. */
ff_status route_fetching(const ff_ranks *ranks, const ff_address *wanted, int32_t count, ff_route *route,
                         ff_error *error);

/* Answers each item that has landed by `there` with the item at its `index`. */
ff_status route_back(const ff_route *there, const int32_t *index, ff_route *back, ff_error *error);

ff_status route_carry(const ff_route *route, const void *items, size_t size, void *landing, ff_error *error);

void route_destroy(ff_route *route);
