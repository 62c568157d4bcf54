/* A list of passes that a back end runs again and again, and the messages that go between them. */
#pragma once

#include "mesh/ranks/route.h"
#include "reduce/segment_plan.h"
#include "solver/space/space.h"

/* A route of vectors or blocks, where the back end computes. */
typedef struct {
    ff_exchange *exchange;
    ff_linear_pass packing;
    size_t sent_bytes, received_bytes;
    float *outbox, *inbox; /* on the host */
    float *landing;
} ff_delivery;

typedef struct {
    size_t passes; /* that come before it */
    int delivery;
} ff_stop_over;

/* Starts zeroed. */
typedef struct {
    FF_LIST(ff_linear_pass) passes;
    const ff_linear_pass *placed; /* a copy where the back end computes */
    FF_LIST(ff_delivery) deliveries;
    FF_LIST(ff_stop_over) stops;
} ff_passes;

ff_status passes_add(ff_passes *self, ff_linear_pass pass, ff_error *error);

/* Gives the pass of a reduce-by-key, with its plan where the back end computes. */
ff_status passes_plan_sum(ff_space *space, const ff_segment_plan *plan, ff_linear_kind kind, const float *in,
                          float *out, ff_linear_pass *pass, ff_error *error);

/* Gives a number for passes_deliver. The items are blocks if `of_blocks`, and else vectors. */
ff_status passes_plan_delivery(ff_passes *self, ff_space *space, const ff_route *route, bool of_blocks,
                               const float *items, float *landing, int *number, ff_error *error);
ff_status passes_deliver(ff_passes *self, int delivery, ff_error *error);

/* After the last has been added. */
ff_status passes_place(ff_passes *self, ff_space *space, ff_error *error);

/* Collective with the neighbours, so it goes on to its end whatever fails. With one process it only queues.
 */
ff_status passes_run(const ff_passes *self, ff_space *space, ff_error *error);
void passes_destroy(ff_passes *self);
