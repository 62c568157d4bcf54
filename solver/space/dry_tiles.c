#include "solver/space/dry_tiles.h"

#include <stdlib.h>
#include <string.h>

#include "solver/space/order.h"

enum {
    /* Steps for which all around must have been dry. One or two settle what the water left, such as the signs
       of zeros, and then each of the state's buffers has to be written. */
    QUIET_STEPS = FF_STATE_BUFFERS + 3,
    REVIEW_STEPS = 32,
    FEW_TILES = 2048, /* whose idle blocks cost a GPU less than another launch */
};

/* Water may come from elsewhere than a neighbour; or it may be put there after the step, and so be passed on
 * in the next without a warning. */
enum { RESTLESS = 1, WITH_NEIGHBOURS = 2 };

typedef struct {
    const ff_space *space;
    ff_dry_tiles *dry;
    const int32_t *position, *tile_of;
    const bool *is_open; /* [boundary] */
} survey;

static int32_t tile_holding(const survey *self, int32_t cell)
{
    int32_t index = cell == FF_NO_CELL ? -1 : self->position[cell];
    return index >= 0 && index < self->space->stage.cells ? self->tile_of[index / FF_TILE_ALIGNMENT]
                                                          : FF_NO_TILE;
}

/* A neighbour that finds no room never sleeps. */
static void add_neighbour(ff_dry_tiles *dry, int32_t tile, int32_t next)
{
    int32_t *known = dry->neighbours + (int64_t)tile * FF_TILE_NEIGHBOURS, i = 0;
    if (next == tile || next == FF_NO_TILE)
        return;
    while (i < FF_TILE_NEIGHBOURS && known[i] != next && known[i] != FF_NO_TILE)
        i++;
    if (i < FF_TILE_NEIGHBOURS)
        known[i] = next;
    else
        __atomic_fetch_or(dry->restless + next, RESTLESS, __ATOMIC_RELAXED);
}

static void survey_tile(const survey *self, const ff_tile *tile, int32_t number)
{
    const ff_space *space = self->space;
    const ff_mesh *mesh = space->mesh;
    const int32_t *gates = space->problem->gates.of_face;
    bool restless = false;
    for (int32_t index = tile->first; index < tile->first + tile->cells && index < space->stage.cells;
         index++) {
        const int32_t *start = mesh->cell_face_start + space->order[index];
        restless |= space->inlets[index];
        for (int32_t at = start[0]; at < start[1]; at++) {
            restless |= gates && gates[FF_ENTRY_SOURCE(mesh->cell_faces[at])] >= 0;
            add_neighbour(self->dry, number,
                          tile_holding(self, mesh_cell_across(mesh, mesh->cell_faces[at])));
        }
    }
    __atomic_fetch_or(self->dry->restless + number, restless ? RESTLESS : 0, __ATOMIC_RELAXED);
}

static void mark(const survey *self, int32_t cell, uint8_t how)
{
    int32_t tile = tile_holding(self, cell);
    if (tile != FF_NO_TILE)
        self->dry->restless[tile] |= how;
}

static void survey_ghosts(const survey *self, int32_t *beside)
{
    const ff_space *space = self->space;
    const ff_mesh *mesh = space->mesh;
    for (int32_t ghost = 0; ghost < space->ghosts.count; ghost++) {
        const int32_t *start = mesh->cell_face_start + space->order[space->ghosts.first + ghost];
        beside[ghost] = FF_NO_TILE;
        for (int32_t at = start[0]; at < start[1]; at++) {
            int32_t tile = tile_holding(self, mesh_cell_across(mesh, mesh->cell_faces[at]));
            if (beside[ghost] == FF_NO_TILE)
                beside[ghost] = tile;
            else
                add_neighbour(self->dry, beside[ghost], tile);
        }
    }
}

static void survey_other_ways(const survey *self)
{
    const ff_problem *problem = self->space->problem;
    const ff_mesh *mesh = self->space->mesh;
    for (int32_t bface = 0; bface < mesh->boundary_face_count; bface++) {
        int32_t cell = mesh->face_cells[mesh->boundary_faces[bface]][0];
        if (mesh_owns(mesh, cell) && self->is_open[problem->boundary_of_face[bface]])
            mark(self, cell, RESTLESS);
    }
    for (const ff_corner *corner = problem->corners; corner < problem->corners + problem->corner_count;
         corner++)
        for (int side = 0; side < 2; side++) {
            int32_t tile = tile_holding(self, corner->cells[side]);
            int32_t next = tile_holding(self, corner->cells[1 - side]);
            if (next == FF_NO_TILE || corner->gate >= 0)
                mark(self, corner->cells[side], RESTLESS);
            if (tile != FF_NO_TILE)
                add_neighbour(self->dry, tile, next);
        }
    int32_t members = problem->link_count > 0 ? problem->links[problem->link_count - 1].link.first[2] : 0;
    for (int32_t i = 0; i < members; i++)
        mark(self, order_find_own(mesh, problem->link_cells[i].cell), RESTLESS | WITH_NEIGHBOURS);
}

static ff_status make_room(ff_space *space, ff_error *error)
{
    ff_dry_tiles *dry = &space->dry;
    ff_awake *awake = &space->stage.awake;
    int64_t count = dry->count;
    FF_TRY(FF_NEW(dry->neighbours, count * FF_TILE_NEIGHBOURS, error));
    memset(dry->neighbours, FF_NO_TILE, (size_t)count * FF_TILE_NEIGHBOURS * sizeof(int32_t));
    FF_TRY(FF_NEW(dry->is_awake, count, error));
    FF_TRY(FF_NEW(dry->restless, count, error));
    FF_TRY(FF_NEW(dry->wet_step, count, error));
    for (int i = 0; i < FF_LENGTH(dry->lists); i++) {
        FF_TRY(FF_NEW(dry->lists[i], count + 1, error));
        FF_TRY(FF_SPACE_ARRAY(space, awake->lists[i], count + 1, NULL, error));
    }
    FF_TRY(FF_SPACE_ARRAY(space, awake->is_awake, count, NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, awake->counts, FF_LENGTH(dry->lists), NULL, error));
    awake->count = awake->counts;
    return FF_SPACE_ARRAY(space, awake->wet_step, count, NULL, error);
}

ff_status dry_tiles_create(ff_space *space, const ff_tile *tiles, int interior, int count,
                           const int32_t *position, ff_error *error)
{
    const ff_problem *problem = space->problem;
    ff_dry_tiles *dry = &space->dry;
    if (!space->inlets || count < 2 || problem->numerics.reduce != FF_REDUCE_ORDERED)
        return FF_OK;
    space->stage.awake.interior = interior;
    space->stage.awake.first_ghost = space->ghosts.first;
    dry->count = count;
    FF_TRY(make_room(space, error));
    int32_t groups = space->stage.cells / FF_TILE_ALIGNMENT + 1;
    FF_SCOPED int32_t *tile_of = NULL;
    FF_SCOPED int32_t *beside = NULL;
    FF_SCOPED bool *is_open = NULL;
    FF_TRY(FF_NEW(tile_of, groups, error));
    FF_TRY(FF_NEW(beside, space->ghosts.count, error));
    FF_TRY(FF_NEW(is_open, problem->boundary_count, error));
    for (int b = 0; b < problem->boundary_count; b++)
        is_open[b] = !boundary_is_closed(problem->model, &problem->boundaries[b]);
    for (int32_t tile = 0; tile < count; tile++)
        for (int cell = 0; cell < tiles[tile].cells; cell += FF_TILE_ALIGNMENT)
            tile_of[(tiles[tile].first + cell) / FF_TILE_ALIGNMENT] = tile;

    survey self = {space, dry, position, tile_of, is_open};
#pragma omp parallel for schedule(dynamic, 64) if (space->stage.cells > 100000)
    for (int32_t tile = 0; tile < count; tile++)
        survey_tile(&self, tiles + tile, tile);
    survey_ghosts(&self, beside);
    survey_other_ways(&self);
    FF_TRY(FF_SPACE_ARRAY(space, space->stage.awake.beside, space->ghosts.count, beside, error));
    FF_TRY(FF_SPACE_ARRAY(space, space->stage.awake.tile_of, groups, tile_of, error));
    return FF_SPACE_ARRAY(space, space->stage.awake.neighbours, (int64_t)count * FF_TILE_NEIGHBOURS,
                          dry->neighbours, error);
}

/* A tile that another fails to name is restless, so it does not matter that it is missed.
 */
static void list_awake(ff_dry_tiles *dry, int64_t step, int32_t interior, int32_t counts[2])
{
    for (int32_t tile = 0; tile < dry->count; tile++)
        dry->is_awake[tile] = dry->restless[tile] != 0;
    for (int32_t tile = 0; tile < dry->count; tile++) {
        const int32_t *next = dry->neighbours + (int64_t)tile * FF_TILE_NEIGHBOURS;
        if (dry->wet_step[tile] < step - QUIET_STEPS && !(dry->restless[tile] & WITH_NEIGHBOURS))
            continue;
        dry->is_awake[tile] = true;
        for (int i = 0; i < FF_TILE_NEIGHBOURS && next[i] != FF_NO_TILE; i++)
            dry->is_awake[next[i]] = true;
    }
    for (int i = 0; i < FF_LENGTH(dry->lists); i++)
        memset(dry->lists[i], FF_NO_TILE, ((size_t)dry->count + 1) * sizeof(int32_t));
    for (int32_t tile = 0; tile < dry->count; tile++)
        if (dry->is_awake[tile])
            dry->lists[tile >= interior][counts[tile >= interior]++] = tile;
}

/* With a `room` of 0, stages run all tiles. */
static void use_room(ff_space *space, int room)
{
    ff_dry_tiles *dry = &space->dry;
    dry->version += room != dry->room;
    dry->room = room;
    space->stage.awake.list = room > 0 ? space->stage.awake.lists[0] : NULL;
}

ff_status dry_tiles_review(ff_space *space, int64_t step, ff_error *error)
{
    ff_dry_tiles *dry = &space->dry;
    const ff_awake *awake = &space->stage.awake;
    if (!awake->wet_step || step < dry->review)
        return FF_OK;
    dry->review = step + REVIEW_STEPS;
    size_t tiles = (size_t)dry->count;
    FF_TRY(space_download(space, dry->wet_step, awake->wet_step, tiles * sizeof(int64_t), error));
    int32_t counts[2] = {0, 0};
    list_awake(dry, step, awake->interior, counts);
    int32_t count = counts[0] + counts[1];
    bool still_fits = count <= dry->room && dry->room <= count + count / 3 + 64;
    bool pays = count < dry->count - dry->count / 16;
    int room = still_fits && dry->room > 0 ? dry->room : count + count / 8 + 16;
    use_room(space, !pays ? 0 : dry->count - count < FEW_TILES ? dry->count : room);
    if (!pays)
        return FF_OK;
    FF_TRY(space_upload(space, awake->is_awake, dry->is_awake, tiles * sizeof(int32_t), error));
    for (int i = 0; i < (awake->interior < dry->count ? 2 : 1); i++)
        FF_TRY(space_upload(space, awake->lists[i], dry->lists[i], (tiles + 1) * sizeof(int32_t), error));
    return space_upload(space, awake->counts, counts, sizeof counts, error);
}

ff_status dry_tiles_wake(ff_space *space, int64_t step, ff_error *error)
{
    ff_dry_tiles *dry = &space->dry;
    if (!space->stage.awake.wet_step)
        return FF_OK;
    use_room(space, 0);
    dry->review = step + QUIET_STEPS + 1;
    for (int tile = 0; tile < dry->count; tile++)
        dry->wet_step[tile] = step;
    return space_upload(space, space->stage.awake.wet_step, dry->wet_step,
                        (size_t)dry->count * sizeof(int64_t), error);
}

void dry_tiles_destroy(ff_dry_tiles *dry)
{
    free(dry->neighbours);
    free(dry->lists[0]);
    free(dry->lists[1]);
    free(dry->is_awake);
    free(dry->restless);
    free(dry->wet_step);
}
