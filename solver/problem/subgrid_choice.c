/* Which side of a levee a cell is on. That of its lowest ground has it, unless the other is narrower or needs
 * it, and the first can do without. So a narrow river that is perched between levees keeps a chain of cells.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/problem/subgrid_builder.h"

enum { ROUNDS = 3, MOST_NEAR = 128, WIDEST = 6 };

/* The cells within two faces of one, but for itself. */
typedef struct {
    int count;
    int32_t cells[MOST_NEAR];
} neighbourhood;

static int place_in(const neighbourhood *near, int32_t cell)
{
    int place = 0;
    while (place < near->count && near->cells[place] != cell)
        place++;
    return place;
}

static void add_neighbours(const ff_mesh *mesh, int32_t cell, int32_t middle, neighbourhood *near)
{
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t other = mesh_cell_across(mesh, mesh->cell_faces[at]);
        if (other != FF_NO_CELL && other != middle && near->count < MOST_NEAR &&
            place_in(near, other) == near->count)
            near->cells[near->count++] = other;
    }
}

static neighbourhood cells_near(const ff_mesh *mesh, int32_t cell)
{
    neighbourhood near = {0};
    add_neighbours(mesh, cell, cell, &near);
    for (int i = 0, first = near.count; i < first; i++)
        add_neighbours(mesh, near.cells[i], cell, &near);
    return near;
}

/* Whether water at a level gets from beyond one face of a cell to beyond another, without that cell. The
 * second may be at the mesh's edge, all of which counts as one place. The way takes only faces of the cells
 * near, which every rank knows whole, and no cell that has one of the `rivals`. */
static bool has_detour(const builder *self, const int32_t entries[2], double level, const int32_t *rivals)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    int32_t middle = mesh_cell_across(mesh, entries[0] ^ 1), goal = mesh_cell_across(mesh, entries[1]);
    neighbourhood near = cells_near(mesh, middle), reached = {1, {mesh_cell_across(mesh, entries[0])}};
    for (int i = 0; i < reached.count; i++)
        for (int32_t at = mesh->cell_face_start[reached.cells[i]];
             at < mesh->cell_face_start[reached.cells[i] + 1]; at++) {
            int32_t entry = mesh->cell_faces[at], other = mesh_cell_across(mesh, entry);
            bool leaves_reach =
                place_in(&near, reached.cells[i]) == near.count && place_in(&near, other) == near.count;
            if (other == middle || leaves_reach || builder_crest(self, FF_ENTRY_SOURCE(entry)) > level)
                continue;
            if (other == goal)
                return true;
            if (other != FF_NO_CELL && !(rivals && rivals[other] >= 0) && reached.count < MOST_NEAR &&
                place_in(&reached, other) == reached.count)
                reached.cells[reached.count++] = other;
        }
    return false;
}

/* Whether any way through a cell's own basin has no detour. */
static bool is_needed(const builder *self, int32_t cell, const int32_t *rivals)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    const int32_t *first = mesh->cell_faces + mesh->cell_face_start[cell],
                  *end = mesh->cell_faces + mesh->cell_face_start[cell + 1];
    double low = INFINITY;
    for (const int32_t *it = first; it < end; it++)
        low = fmin(low, builder_crest(self, FF_ENTRY_SOURCE(*it)));
    for (const int32_t *from = first; from < end; from++)
        for (const int32_t *to = first; to < end && mesh_cell_across(mesh, *from) != FF_NO_CELL; to++) {
            double level =
                fmax(builder_crest(self, FF_ENTRY_SOURCE(*from)), builder_crest(self, FF_ENTRY_SOURCE(*to)));
            double fall = fmax(self->floor[mesh_cell_across(mesh, *from)] - low, 0);
            if (to != from && level < low + fall + LEAST_LEVEE &&
                !has_detour(self, (const int32_t[]){*from, *to}, level + LEAST_WALL, rivals))
                return true;
        }
    return false;
}

typedef struct {
    int8_t inland; /* how many faces from a cell in which or beside which a levee lies, up to WIDEST */
    int8_t width;  /* the most of that which its water reaches, going inland */
} room;

static bool is_open(const builder *self, int32_t entry)
{
    const int32_t *cells = self->made->ground.mesh->face_cells[FF_ENTRY_SOURCE(entry)];
    return cells[1] != FF_NO_CELL && builder_crest(self, FF_ENTRY_SOURCE(entry)) <
                                         fmax(self->floor[cells[0]], self->floor[cells[1]]) + LEAST_LEVEE;
}

static bool is_at_levee(const builder *self, int32_t cell)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    bool found = self->cut_off[cell].rival >= 0;
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1] && !found; at++)
        found = mesh_cell_across(mesh, mesh->cell_faces[at]) != FF_NO_CELL &&
                !is_open(self, mesh->cell_faces[at]);
    return found;
}

static room widen(const builder *self, const room *rooms, int32_t cell, int round)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    room own = rooms[cell];
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t other = mesh_cell_across(mesh, mesh->cell_faces[at]);
        if (other == FF_NO_CELL)
            continue;
        if (round < WIDEST && rooms[other].inland + 1 < own.inland && is_open(self, mesh->cell_faces[at]))
            own.inland = own.width = (int8_t)(rooms[other].inland + 1);
        if (round >= WIDEST && rooms[other].inland >= own.inland + (own.inland > 0) &&
            rooms[other].width > own.width && is_open(self, mesh->cell_faces[at]))
            own.width = rooms[other].width;
    }
    return own;
}

/* Collective. Each round sees only the last, so ranks do not matter. */
static ff_status measure_rooms(const builder *self, room *rooms, ff_error *error)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    FF_SCOPED room *next = NULL;
    FF_TRY(FF_NEW(next, mesh->cell_count, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        next[cell].inland = next[cell].width = is_at_levee(self, cell) ? 0 : WIDEST;
    for (int round = 0; round <= 2 * WIDEST + 1; round++) {
        FF_TRY(ghosts_update(&self->ghosts, next, sizeof *next, error));
        memcpy(rooms, next, (size_t)mesh->cell_count * sizeof *next);
        for (int32_t cell = 0; cell < mesh->cell_count; cell++)
            next[cell] = widen(self, rooms, cell, round);
    }
    return FF_OK;
}

/* 1 if it is clearly the narrower side, -1 if the wider, and else 0. Flow needs all the section of a river,
 * and little of the plain's beside it. */
static int narrowness_of_rival(const builder *self, const room *rooms, int32_t cell)
{
    const cutoffs *own = self->cut_off + cell;
    int width = 0;
    for (size_t i = 0; i < own->gifts.count; i++) {
        const room *other = rooms + mesh_cell_across(self->made->ground.mesh, own->gifts.items[i].entry);
        width = other->width > width ? other->width : width;
    }
    return (width + 2 <= rooms[cell].width) - (width >= rooms[cell].width + 2);
}

static int32_t find_rival(const builder *self, const room *rooms, int32_t cell)
{
    const cutoffs *own = self->cut_off + cell;
    int32_t seed =
        own->rival >= 0 && (own->is_orphan || narrowness_of_rival(self, rooms, cell) + own->is_larger > 0)
            ? own->rival
            : -1;
    for (const bypass *it = own->bypasses.items;
         it && it < own->bypasses.items + own->bypasses.count && seed < 0; it++)
        seed =
            it->pixel >= 0 && !has_detour(self, it->entries, it->level + LEAST_WALL, NULL) ? it->pixel : -1;
    return seed;
}

/* A basin yields to the narrower side of a levee, and to any rival if it has a way round. */
static bool gives_way(const builder *self, const room *rooms, const int32_t *rivals, int32_t cell)
{
    const cutoffs *own = self->cut_off + cell;
    if (own->is_levee && rivals[cell] == own->rival && narrowness_of_rival(self, rooms, cell) > 0)
        return true;
    return !is_needed(self, cell, rivals);
}

/* Collective. Lists the cells that have just got a seed. */
static ff_status choose_seeds(builder *self, int32_t *chosen, int32_t *count, ff_error *error)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    FF_SCOPED int32_t *rivals = NULL;
    FF_SCOPED room *rooms = NULL;
    FF_TRY(FF_NEW(rivals, mesh->cell_count, error));
    FF_TRY(FF_NEW(rooms, mesh->cell_count, error));
    FF_TRY(measure_rooms(self, rooms, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        rivals[cell] = mesh_owns(mesh, cell) && self->seeds[cell] < 0 ? find_rival(self, rooms, cell) : -1;
    FF_TRY(ghosts_update(&self->ghosts, rivals, sizeof *rivals, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        chosen[cell] = mesh_owns(mesh, cell) && rivals[cell] >= 0 && gives_way(self, rooms, rivals, cell)
                           ? rivals[cell]
                           : -1;
    FF_TRY(ghosts_update(&self->ghosts, chosen, sizeof *chosen, error));
    *count = 0;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        if (chosen[cell] >= 0)
            self->seeds[cell] = chosen[cell], chosen[(*count)++] = cell;
    return FF_OK;
}

ff_status builder_choose_basins(builder *self, ff_error *error)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    FF_SCOPED int32_t *changed = NULL;
    int32_t count = mesh->cell_count;
    FF_TRY(FF_NEW(changed, count, error));
    for (int32_t cell = 0; cell < count; cell++)
        changed[cell] = cell;
    for (int round = 0; round <= ROUNDS; round++) {
        FF_SCOPED bool *marked = NULL;
        FF_TRY(round > 0 ? choose_seeds(self, changed, &count, error) : FF_OK);
        bool has_changed = count > 0;
        FF_TRY(collective_any(mesh->part.ranks, &has_changed, error));
        if (!has_changed)
            break;
        FF_TRY(FF_NEW(marked, mesh->cell_count, error));
        for (int32_t i = 0; i < count; i++) {
            marked[changed[i]] = true;
            for (int32_t at = mesh->cell_face_start[changed[i]]; at < mesh->cell_face_start[changed[i] + 1];
                 at++)
                if (mesh_cell_across(mesh, mesh->cell_faces[at]) != FF_NO_CELL)
                    marked[mesh_cell_across(mesh, mesh->cell_faces[at])] = true;
        }
        FF_TRY(builder_survey_basins(self, changed, count, error));
        FF_TRY(builder_find_cutoffs(self, marked, error));
    }
    return FF_OK;
}
