#include "mesh/readers/tag_map.h"

#include <stdlib.h>

struct tag_slot {
    int64_t tag;
    int32_t index_plus_one; /* 0 in an empty slot */
};

/* Runs of eight tags stay together, since files use nearby tags together. */
static struct tag_slot *find_slot(const tag_map *map, int64_t tag)
{
    uint64_t hash = ((uint64_t)tag >> 3) * 0x9e3779b97f4a7c15U;
    size_t at = (hash >> (64 - __builtin_ctzll(map->room))) ^ ((uint64_t)tag & 7);
    while (map->slots[at].index_plus_one && map->slots[at].tag != tag)
        at = (at + 9) & (map->room - 1);
    return &map->slots[at];
}

static ff_status grow(tag_map *map, ff_error *error)
{
    tag_map grown = {.count = map->count, .room = map->room ? 2 * map->room : 64};
    FF_TRY(FF_NEW(grown.slots, grown.room, error));
    for (size_t i = 0; i < map->room; i++)
        if (map->slots[i].index_plus_one)
            *find_slot(&grown, map->slots[i].tag) = map->slots[i];
    free(map->slots);
    *map = grown;
    return FF_OK;
}

ff_status tag_map_set(tag_map *map, int64_t tag, int32_t index, ff_error *error)
{
    if (2 * map->count >= map->room)
        FF_TRY(grow(map, error));
    struct tag_slot *slot = find_slot(map, tag);
    map->count += slot->index_plus_one == 0;
    *slot = (struct tag_slot){tag, index + 1};
    return FF_OK;
}

int32_t tag_map_find(const tag_map *map, int64_t tag)
{
    return map->room ? find_slot(map, tag)->index_plus_one - 1 : -1;
}

void tag_map_destroy(tag_map *map)
{
    free(map->slots);
    *map = (tag_map){0};
}
