/* Nodes or cells united into families, each known by its eldest, which has the lowest number (a union-find
 * forest). Private to mesh/. */
#pragma once

#include <stdint.h>

#include "reduce/status.h"

/* Each node starts as a family of its own. Release `parents` with free(). */
static inline ff_status union_find_create(int32_t node_count, int32_t **parents, ff_error *error)
{
    FF_TRY(FF_NEW(*parents, node_count, error));
    for (int32_t node = 0; node < node_count; node++)
        (*parents)[node] = node;
    return FF_OK;
}

static inline int32_t union_find_root(int32_t *parents, int32_t node)
{
    while (parents[node] != node) {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    return node;
}

static inline void union_find_unite(int32_t *parents, int32_t a, int32_t b)
{
    int32_t one = union_find_root(parents, a), other = union_find_root(parents, b);
    parents[one > other ? one : other] = one > other ? other : one;
}
