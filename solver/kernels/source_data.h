/* Where the kernels find the deck's sources. */
#pragma once

#include "solver/physics/settings.h"

/* A source has values only for the groups of cells that it touches. The widest vector lies in one group. */
enum { FF_SOURCE_GROUP = 16 };

/* The locations of a group's sources, in the deck's order. One load fetches both ends. */
typedef struct __attribute__((aligned(8))) {
    int32_t first, end;
} ff_source_list;

typedef struct {
    const ff_source_list *lists;  /* [group]; NULL if all sources are everywhere */
    const ff_location *locations; /* a cell's index is added to the offset, which may be negative */
    int count;                    /* the same on every rank */
} ff_sources;
