#include "mesh/ghosts.h"

#include <stdlib.h>
#include <string.h>

#include "mesh/list.h"

int32_t mesh_find_number(const ff_mesh *mesh, int32_t number)
{
    if (!mesh->part.ranks || mesh->cell_count == 0)
        return number >= 0 && number < mesh->cell_count ? number : FF_NO_CELL;
    const int32_t *found =
        bsearch(&number, mesh->part.number, (size_t)mesh->cell_count, sizeof number, compare_int32);
    return found ? (int32_t)(found - mesh->part.number) : FF_NO_CELL;
}

static int compare_addresses(const void *left, const void *right)
{
    const ff_address *a = left, *b = right;
    return a->rank != b->rank ? a->rank - b->rank : compare_int32(&a->index, &b->index);
}

ff_status ghosts_create(const ff_mesh *mesh, ff_ghost_route *ghosts, ff_error *error)
{
    const ff_part *part = &mesh->part;
    if (!part->ranks)
        return FF_OK;
    FF_SCOPED ff_address *wanted = NULL;
    FF_TRY(FF_NEW(wanted, mesh->cell_count, error));
    int32_t count = 0;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        if (!mesh_owns(mesh, cell))
            wanted[count++] = (ff_address){part->owner[cell], cell};
    qsort(wanted, (size_t)count, sizeof *wanted, compare_addresses);
    FF_TRY(FF_NEW(ghosts->cells, count, error));
    for (int32_t i = 0; i < count; i++)
        ghosts->cells[i] = wanted[i].index, wanted[i].index = part->number[wanted[i].index];
    FF_TRY(route_fetching(part->ranks, wanted, count, &ghosts->route, error));
    for (int32_t *it = ghosts->route.index; it < ghosts->route.index + ghosts->route.sent; it++)
        *it = mesh_find_number(mesh, *it);
    return FF_OK;
}

ff_status ghosts_update(const ff_ghost_route *ghosts, void *items, size_t size, ff_error *error)
{
    FF_SCOPED char *landing = NULL;
    FF_TRY(FF_NEW(landing, (size_t)ghosts->route.received * size, error));
    FF_TRY(route_carry(&ghosts->route, items, size, landing, error));
    for (int32_t i = 0; i < ghosts->route.received; i++)
        memcpy((char *)items + (size_t)ghosts->cells[i] * size, landing + (size_t)i * size, size);
    return FF_OK;
}

void ghosts_destroy(ff_ghost_route *ghosts)
{
    route_destroy(&ghosts->route);
    free(ghosts->cells);
    ghosts->cells = NULL;
}
