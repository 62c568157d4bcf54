#include "solver/linear/passes.h"

enum { NO_DELIVERY = -1 };

ff_status passes_add(ff_passes *self, ff_linear_pass pass, ff_error *error)
{
    return pass.end > pass.first ? FF_APPEND(self->passes, pass, error) : FF_OK;
}

ff_status passes_plan_sum(ff_space *space, const ff_segment_plan *plan, ff_linear_kind kind, const float *in,
                          float *out, ff_linear_pass *pass, ff_error *error)
{
    *pass = (ff_linear_pass){.kind = kind, .end = plan->keys, .in = in};
    pass->out = out;
    FF_TRY(FF_SPACE_ARRAY(space, pass->start, plan->keys + 1, plan->start, error));
    return FF_SPACE_ARRAY(space, pass->index, plan->start[plan->keys], plan->sources, error);
}

ff_status passes_plan_delivery(ff_passes *self, ff_space *space, const ff_route *route, bool of_blocks,
                               const float *items, float *landing, int *number, ff_error *error)
{
    *number = NO_DELIVERY;
    if (route->sent == 0 && route->received == 0)
        return FF_OK;
    size_t states = (size_t)space->host->sizes.states, floats = of_blocks ? states * states : states;
    *number = (int)self->deliveries.count;
    FF_TRY(FF_APPEND(self->deliveries, (ff_delivery){0}, error));
    ff_delivery *delivery = &self->deliveries.items[*number];
    delivery->packing = (ff_linear_pass){.kind = of_blocks ? FF_LINEAR_PICK_BLOCKS : FF_LINEAR_PICK,
                                         .end = route->sent,

                                         .in = items};
    delivery->sent_bytes = (size_t)route->sent * floats * sizeof(float);
    delivery->received_bytes = (size_t)route->received * floats * sizeof(float);
    delivery->landing = landing;
    FF_TRY(FF_SPACE_ARRAY(space, delivery->packing.index, route->sent, route->index, error));
    FF_TRY(FF_SPACE_ARRAY(space, delivery->packing.out, (size_t)route->sent * floats, NULL, error));
    FF_TRY(FF_NEW(delivery->outbox, (size_t)route->sent * floats, error));
    FF_TRY(FF_NEW(delivery->inbox, (size_t)route->received * floats, error));
    return exchange_create(route->ranks, route->to, route->from, floats * sizeof(float), &delivery->exchange,
                           error);
}

ff_status passes_deliver(ff_passes *self, int delivery, ff_error *error)
{
    if (delivery == NO_DELIVERY)
        return FF_OK;
    FF_TRY(passes_add(self, self->deliveries.items[delivery].packing, error));
    return FF_APPEND(self->stops, ((ff_stop_over){self->passes.count, delivery}), error);
}

ff_status passes_place(ff_passes *self, ff_space *space, ff_error *error)
{
    return FF_SPACE_ARRAY(space, self->placed, self->passes.count, self->passes.items, error);
}

static ff_status deliver(const ff_delivery *delivery, const ff_space *space, ff_error *error)
{
    ff_status status =
        space_download(space, delivery->outbox, delivery->packing.out, delivery->sent_bytes, error);
    exchange_start(delivery->exchange, delivery->outbox, delivery->inbox);
    exchange_finish(delivery->exchange);
    FF_TRY(status);
    return space_upload(space, delivery->landing, delivery->inbox, delivery->received_bytes, error);
}

ff_status passes_run(const ff_passes *self, ff_space *space, ff_error *error)
{
    ff_status status = FF_OK;
    for (size_t stop = 0, done = 0; stop <= self->stops.count; stop++) {
        size_t end = stop < self->stops.count ? self->stops.items[stop].passes : self->passes.count;
        if (end > done)
            space->backend->linear(space, self->passes.items + done, self->placed + done, (int)(end - done));
        done = end;
        if (stop < self->stops.count &&
            deliver(&self->deliveries.items[self->stops.items[stop].delivery], space, error) != FF_OK)
            status = FF_SYSTEM_FAILED;
    }
    return status;
}

void passes_destroy(ff_passes *self)
{
    for (size_t i = 0; i < self->deliveries.count; i++) {
        exchange_destroy(self->deliveries.items[i].exchange);
        free(self->deliveries.items[i].outbox);
        free(self->deliveries.items[i].inbox);
    }
    free(self->passes.items);
    free(self->deliveries.items);
    free(self->stops.items);
}
