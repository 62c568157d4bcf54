/* Finds the faces, edges or cells that have the same nodes, in linear time: each is filed under its lowest
 * node, where only a few others lie. The result does not depend on the number of threads. */
#pragma once

#include "mesh/builder.h"

enum { INDEX_MAX_PER_CELL = FF_MAX_CELL_FACES };

typedef struct {
    int32_t key[3]; /* what tells it from the others under the same node */
    uint32_t value;
} index_entry;

typedef struct {
    int32_t node;
    index_entry entry;
} index_item;

typedef struct {
    int32_t *start;       /* [node_count + 1] */
    index_entry *entries; /* each node's are sorted by key, then by value */
} node_index;

/* Gives a cell's items and returns how many. */
typedef int index_lister(const ff_mesh *mesh, int32_t cell, index_item *items);

/* `count` gives the same items as `list`, but need set only their nodes. */
ff_status index_build(const ff_mesh *mesh, index_lister *count, index_lister *list, node_index *index,
                      ff_error *error);
void index_destroy(node_index *index);

/* The first entry with the item's node and key, or NULL. */
index_entry *index_find(const node_index *index, const index_item *item);

static inline bool index_same_key(const index_entry *a, const index_entry *b)
{
    return a->key[0] == b->key[0] && a->key[1] == b->key[1] && a->key[2] == b->key[2];
}

/* Spreads a number's bits, so that sums of several tell sets apart. */
static inline uint64_t index_hash(uint64_t number)
{
    number = (number + 1) * 0x9e3779b97f4a7c15U;
    number = (number ^ number >> 32) * 0xd6e8feb86659fd93U;
    return number ^ number >> 32;
}

/* Sorts a handful of numbers. */
static inline void index_sort_few(int32_t *numbers, int count)
{
    for (int i = 1; i < count; i++) {
        int32_t number = numbers[i];
        int j = i;
        for (; j > 0 && numbers[j - 1] > number; j--)
            numbers[j] = numbers[j - 1];
        numbers[j] = number;
    }
}
