#pragma once

#include "reduce/segment_plan.h"
#include "solver/linear/graph.h"

/* Collective. Colours the rows so that no two neighbours are alike, and lists this rank's by colour. All
 * ranks get as many keys. */
ff_status colour_rows(const ff_graph *graph, ff_segment_plan *colours, ff_error *error);
