#include "mesh/node_index.h"

#include <stdlib.h>

enum { MAX_SORTED_BY_INSERTION = 96, BATCH_CELLS = 64, BATCH_ITEMS = 256 };

static inline __uint128_t rank_of(const index_entry *entry)
{
    uint64_t high = (uint64_t)(uint32_t)entry->key[0] << 32 | (uint32_t)entry->key[1];
    uint64_t low = (uint64_t)(uint32_t)entry->key[2] << 32 | entry->value;
    return (__uint128_t)high << 64 | low;
}

static int compare_entries(const void *a, const void *b)
{
    return (rank_of(a) > rank_of(b)) - (rank_of(a) < rank_of(b));
}

static void sort_entries(index_entry *entries, int32_t count)
{
    if (count > MAX_SORTED_BY_INSERTION) {
        qsort(entries, count, sizeof *entries, compare_entries);
        return;
    }
    for (int32_t i = 1; i < count; i++) {
        index_entry entry = entries[i];
        int32_t j = i;
        for (; j > 0 && rank_of(&entries[j - 1]) > rank_of(&entry); j--)
            entries[j] = entries[j - 1];
        entries[j] = entry;
    }
}

/* Adds one to `cursors[node]` for each item, and files the item where the cursor was if there are `entries`.
 * An atomic addition waits for every cache miss before it, so misses are gathered in batches. */
static void file_batch(const index_item *items, int count, int32_t *cursors, index_entry *entries)
{
    int32_t slots[BATCH_ITEMS + INDEX_MAX_PER_CELL];
    for (int i = 0; i < count; i++)
        __builtin_prefetch(&cursors[items[i].node], 1);
    for (int i = 0; i < count; i++)
        slots[i] = __atomic_fetch_add(&cursors[items[i].node], 1, __ATOMIC_RELAXED);
    for (int i = 0; entries && i < count; i++)
        entries[slots[i]] = items[i].entry;
}

static void file_items(const ff_mesh *mesh, index_lister *list, int32_t *cursors, index_entry *entries)
{
#pragma omp parallel for if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t first = 0; first < mesh->cell_count; first += BATCH_CELLS) {
        index_item items[BATCH_ITEMS + INDEX_MAX_PER_CELL];
        int32_t end = first + BATCH_CELLS < mesh->cell_count ? first + BATCH_CELLS : mesh->cell_count;
        for (int32_t cell = first; cell < end;) {
            int count = 0;
            while (cell < end && count < BATCH_ITEMS)
                count += list(mesh, cell++, items + count);
            file_batch(items, count, cursors, entries);
        }
    }
}

ff_status index_build(const ff_mesh *mesh, index_lister *count, index_lister *list, node_index *index,
                      ff_error *error)
{
    /* Counts go two places up, so that filing moves each node's start into its own place. */
    FF_TRY(FF_NEW(index->start, mesh->node_count + 2, error));
    file_items(mesh, count, index->start + 2, NULL);
    int64_t total = mesh_accumulate(index->start + 1, mesh->node_count);
    FF_TRY(FF_NEW(index->entries, total, error));
    file_items(mesh, list, index->start + 1, index->entries);
#pragma omp parallel for schedule(dynamic, 4096) if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t node = 0; node < mesh->node_count; node++)
        sort_entries(index->entries + index->start[node], index->start[node + 1] - index->start[node]);
    return FF_OK;
}

index_entry *index_find(const node_index *index, const index_item *item)
{
    index_entry wanted = item->entry;
    wanted.value = 0;
    int32_t low = index->start[item->node], end = index->start[item->node + 1];
    for (int32_t high = end; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (rank_of(&index->entries[middle]) < rank_of(&wanted))
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && index_same_key(&index->entries[low], &wanted) ? &index->entries[low] : NULL;
}

void index_destroy(node_index *index)
{
    free(index->start);
    free(index->entries);
    *index = (node_index){0};
}
