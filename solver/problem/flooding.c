/* The water rises from the outlets, always over the lowest rim (Barnes, Lehman and Mulla 2014, Comput.
 * Geosci. 62, "Priority-Flood"). */
#include "solver/problem/flooding.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "mesh/list.h"

typedef struct {
    double level;
    int32_t place, arrival; /* the earlier goes first, so the way across level ground is short */
} rim_place;

/* A binary heap. */
typedef struct {
    FF_LIST(rim_place) places;
    int32_t arrivals;
} rim;

static bool is_before(rim_place a, rim_place b)
{
    return a.level < b.level || (a.level == b.level && a.arrival < b.arrival);
}

static ff_status rim_add(rim *heap, int32_t place, double level, ff_error *error)
{
    rim_place fresh = {level, place, heap->arrivals++};
    FF_TRY(FF_APPEND(heap->places, fresh, error));
    rim_place *items = heap->places.items;
    size_t at = heap->places.count - 1;
    for (; at > 0 && is_before(fresh, items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = fresh;
    return FF_OK;
}

static int32_t rim_take_lowest(rim *heap)
{
    rim_place *items = heap->places.items, lowest = items[0], last = items[--heap->places.count];
    size_t at = 0, count = heap->places.count;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_before(items[child + 1], items[child]);
        if (!is_before(items[child], last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return lowest.place;
}

static ff_status rise(const ff_terrain *terrain, ff_flooding *flooding, rim *heap, ff_error *error)
{
    double *spill = flooding->spill;
    for (int32_t place = 0; place < terrain->count; place++) {
        flooding->way[place] = -1;
        spill[place] = terrain->is_outlet[place] ? terrain->height[place] : INFINITY;
        if (terrain->is_outlet[place])
            FF_TRY(rim_add(heap, place, spill[place], error));
    }
    while (heap->places.count > 0) {
        int32_t place = flooding->order[flooding->reached++] = rim_take_lowest(heap), next[FF_MAX_NEIGHBOURS];
        for (int i = 0, count = terrain->neighbours(terrain, place, next); i < count; i++) {
            if (isfinite(spill[next[i]]))
                continue;
            spill[next[i]] = fmax(terrain->height[next[i]], spill[place]);
            flooding->way[next[i]] = place;
            FF_TRY(rim_add(heap, next[i], spill[next[i]], error));
        }
    }
    return FF_OK;
}

ff_status flooding_find(const ff_terrain *terrain, ff_flooding *flooding, ff_error *error)
{
    FF_TRY(FF_NEW(flooding->spill, terrain->count, error));
    FF_TRY(FF_NEW(flooding->way, terrain->count, error));
    FF_TRY(FF_NEW(flooding->order, terrain->count, error));
    rim heap = {0};
    ff_status status = rise(terrain, flooding, &heap, error);
    free(heap.places.items);
    return status;
}

void flooding_destroy(ff_flooding *flooding)
{
    free(flooding->spill);
    free(flooding->way);
    free(flooding->order);
    *flooding = (ff_flooding){0};
}

int flooding_cells_and_faces(const ff_terrain *terrain, int32_t place, int32_t found[FF_MAX_NEIGHBOURS])
{
    const ff_mesh *mesh = terrain->context;
    int count = 0;
    if (place >= mesh->cell_count) {
        for (int side = 0; side < 2; side++) {
            int32_t cell = mesh->face_cells[place - mesh->cell_count][side];
            if (cell != FF_NO_CELL && mesh_owns(mesh, cell))
                found[count++] = cell;
        }
        return count;
    }
    for (int32_t at = mesh->cell_face_start[place]; at < mesh->cell_face_start[place + 1]; at++) {
        found[count] = mesh->cell_count + FF_ENTRY_SOURCE(mesh->cell_faces[at]);
        count += isfinite(terrain->height[found[count]]);
    }
    return count;
}
