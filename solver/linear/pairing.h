#pragma once

#include "solver/linear/graph.h"

/* Collective. Joins strongly coupled rows, mostly two at a time. Gives each own row the address of its
 * aggregate, and counts this rank's aggregates. */
ff_status pair_rows(const ff_graph *graph, ff_address *parent, int32_t *count, ff_error *error);
