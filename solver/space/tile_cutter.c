/* Finding a tile's cells, faces and stencils. */
#include <stdlib.h>
#include <string.h>

#include "solver/space/stencil.h"
#include "solver/space/tile_survey.h"

/* An entry of the plan has a face and a side in 16 bits, and one more face holds zeros. */
enum { ALIGNMENT = 64, MAX_FACES = INT16_MAX, MAX_CELLS = UINT16_MAX };

static int face_count_of(const ff_mesh *mesh, int32_t cell)
{
    return mesh->cell_face_start[cell + 1] - mesh->cell_face_start[cell];
}

static int at_least(int number, int limit)
{
    return number > limit ? number : limit;
}

static int at_most(int number, int limit)
{
    return number < limit ? number : limit;
}

static int rounded_up(int count, int step)
{
    return (count + step - 1) / step * step;
}

ff_status cutter_create(const ff_cutting *cutting, ff_cutter **cutter, ff_error *error)
{
    const ff_mesh *mesh = cutting->space->mesh;
    FF_TRY(FF_NEW(*cutter, 1, error));
    **cutter = (ff_cutter){.cutting = cutting, .mesh = mesh, .sizes = &cutting->space->kernels->sizes};
    int width = 2 * mesh->dimension;
    for (int32_t cell = 0; mesh->face_table_start && cell < mesh->cell_count; cell++)
        width = at_least(face_count_of(mesh, cell), width);
    return ff_short_plan_create(&(*cutter)->plan, cutting->most_cells, width, error);
}

void cutter_destroy(ff_cutter *cutter)
{
    if (!cutter)
        return;
    void *arrays[] = {cutter->near.items,  cutter->far.items,      cutter->of_cell.items,
                      cutter->reach.items, cutter->stencils.items, cutter->of_group.items,
                      cutter->faces.items, cutter->bfaces.items};
    for (int i = 0; i < FF_LENGTH(arrays); i++)
        free(arrays[i]);
    ff_short_plan_destroy(&cutter->plan);
    free(cutter);
}

static void set_tidy(cell_set *set)
{
    if (set->count > 0)
        qsort(set->items, set->count, sizeof(int32_t), compare_int32);
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (kept == 0 || set->items[i] != set->items[kept - 1])
            set->items[kept++] = set->items[i];
    set->count = kept;
}

/* The index of a number in an ascending array, or -1. */
static int find_number(const int32_t *numbers, int count, int32_t number)
{
    const int32_t *low = numbers;
    for (int left = count; left > 1; left -= left / 2)
        low += low[left / 2] <= number ? left / 2 : 0;
    return count > 0 && *low == number ? (int)(low - numbers) : -1;
}

static bool is_own(const ff_cutter *cutter, int32_t key)
{
    return key >= cutter->first && key < cutter->first + cutter->count;
}

int cutter_local(const ff_cutter *cutter, const ff_tile *tile, int32_t key)
{
    if (is_own(cutter, key))
        return key - cutter->first;
    int near = find_number(cutter->near.items, (int)cutter->near.count, key);
    return near >= 0 ? tile->cells + near
                     : tile->near_cells + find_number(cutter->far.items, (int)cutter->far.count, key);
}

int32_t cutter_key(const ff_cutter *cutter, const ff_tile *tile, int local)
{
    if (local < tile->cells)
        return cutter->first + at_most(local, cutter->count - 1);
    if (local < tile->near_cells)
        return cutter->near.items[at_most(local - tile->cells, (int)cutter->near.count - 1)];
    return cutter->far.items[at_most(local - tile->near_cells, (int)cutter->far.count - 1)];
}

static int32_t cell_at(const ff_cutter *cutter, const ff_tile *tile, int local)
{
    return cutter->cutting->space->order[cutter_key(cutter, tile, local)];
}

static int compare_bfaces(const void *a, const void *b)
{
    const tile_face *first = a, *second = b;
    return first->bc != second->bc         ? first->bc - second->bc
           : first->local != second->local ? first->local - second->local
                                           : first->entry - second->entry;
}

static ff_status pad_faces(ff_cutter *cutter, ff_error *error)
{
    while (cutter->faces.count % (size_t)cutter->sizes->lanes != 0) {
        tile_face last = cutter->faces.items[cutter->faces.count - 1];
        FF_TRY(FF_APPEND(cutter->faces, last, error));
    }
    return FF_OK;
}

/* `beyond` is the cell across, if that is one of the tile's own and sums the face too; else -1. */
static ff_status add_face(ff_cutter *cutter, tile_face face, int beyond, ff_error *error)
{
    int side = FF_ENTRY_SIDE(face.entry);
    const int keys[] = {side ? beyond : face.local, side ? face.local : beyond};
    ff_short_plan_add(&cutter->plan, FF_ENTRY_SOURCE(face.entry), (int)cutter->faces.count, keys);
    return FF_APPEND(cutter->faces, face, error);
}

/* All lanes of a group are on one boundary. */
static ff_status add_boundary_faces(ff_cutter *cutter, ff_error *error)
{
    const tile_face *bfaces = cutter->bfaces.items;
    if (cutter->bfaces.count > 0)
        qsort(cutter->bfaces.items, cutter->bfaces.count, sizeof(tile_face), compare_bfaces);
    for (size_t i = 0; i < cutter->bfaces.count; i++) {
        if (i > 0 && bfaces[i].bc != bfaces[i - 1].bc)
            FF_TRY(pad_faces(cutter, error));
        FF_TRY(add_face(cutter, bfaces[i], -1, error));
    }
    return pad_faces(cutter, error);
}

/* A face is listed by the first of the tile's cells that has it, so neighbouring threads read neighbouring
 * cells. */
static ff_status survey_face(ff_cutter *cutter, int local, int32_t entry, ff_error *error)
{
    const ff_mesh *mesh = cutter->mesh;
    tile_face face = {.entry = entry, .bc = FF_ACROSS_SECTOR, .local = local};
    int32_t other = mesh_cell_across(mesh, entry);
    if (other == FF_NO_CELL) {
        face.bface = find_number(mesh->boundary_faces, mesh->boundary_face_count, FF_ENTRY_SOURCE(entry));
        face.bc = cutter->cutting->space->bc[face.bface];
        return FF_APPEND(cutter->bfaces, face, error);
    }
    int32_t position = cutter->cutting->position[other];
    int beyond = is_own(cutter, position) ? position - cutter->first : -1;
    if (beyond < 0)
        FF_TRY(FF_APPEND(cutter->near, position, error));
    const int32_t *gates = cutter->cutting->space->problem->gates.of_face;
    if (gates && gates[FF_ENTRY_SOURCE(entry)] >= 0)
        face.bc = FF_THROUGH_GATE;
    if (face.bc == FF_THROUGH_GATE || mesh_turns_across(mesh, entry) != 0)
        return FF_APPEND(cutter->bfaces, face, error);
    return beyond >= 0 && beyond < local + FF_ENTRY_SIDE(entry) ? FF_OK
                                                                : add_face(cutter, face, beyond, error);
}

static ff_status survey_faces(ff_cutter *cutter, ff_tile *tile, ff_error *error)
{
    const ff_mesh *mesh = cutter->mesh;
    cutter->near.count = cutter->faces.count = cutter->bfaces.count = 0;
    ff_short_plan_clear(&cutter->plan, cutter->count);
    for (int local = 0; local < cutter->count; local++) {
        const int32_t *start = mesh->cell_face_start + cell_at(cutter, tile, local);
        for (int32_t at = start[0]; at < start[1]; at++)
            FF_TRY(survey_face(cutter, local, mesh->cell_faces[at], error));
    }
    set_tidy(&cutter->near);
    tile->near_cells = (uint16_t)(tile->cells + rounded_up((int)cutter->near.count, cutter->sizes->lanes));
    FF_TRY(pad_faces(cutter, error));
    tile->inner_faces = (uint16_t)cutter->faces.count;
    FF_TRY(add_boundary_faces(cutter, error));
    tile->faces = (uint16_t)cutter->faces.count;
    return FF_OK;
}

static ff_status survey_stencil(ff_cutter *cutter, int32_t cell, ff_error *error)
{
    ff_stencil stencil;
    stencil_in_problem(cutter->cutting->space->problem, cutter->mesh, cell, &stencil);
    size_t faces = (size_t)face_count_of(cutter->mesh, cell);
    FF_TRY(FF_RESERVE(cutter->reach, faces, error));
    memcpy(cutter->reach.items + cutter->reach.count, stencil.reach, faces * sizeof(face_reach));
    cutter->reach.count += faces;
    for (int i = 0; i < stencil.count; i++) {
        const float *weight = stencil.weight[i];
        int32_t key = key_of(cutter->cutting->position[stencil.cell[i]], stencil.turns[i]);
        FF_TRY(FF_APPEND(cutter->stencils, ((stencil_entry){key, {weight[0], weight[1], weight[2]}}), error));
        if (!is_own(cutter, key) && find_number(cutter->near.items, (int)cutter->near.count, key) < 0)
            FF_TRY(FF_APPEND(cutter->far, key, error));
    }
    ff_group_start end = {(int32_t)cutter->reach.count, (int32_t)cutter->stencils.count};
    return FF_APPEND(cutter->of_cell, end, error);
}

static ff_status survey_stencils(ff_cutter *cutter, const ff_tile *tile, ff_error *error)
{
    const ff_space *space = cutter->cutting->space;
    cutter->sloped = space->sloped && cutter->sizes->fused     ? tile->near_cells
                     : space->sloped || space->frame_gradients ? tile->cells
                                                               : 0;
    cutter->far.count = cutter->of_cell.count = cutter->reach.count = cutter->stencils.count = 0;
    FF_TRY(FF_APPEND(cutter->of_cell, (ff_group_start){0}, error));
    for (int local = 0; local < cutter->sloped; local++)
        FF_TRY(survey_stencil(cutter, cell_at(cutter, tile, local), error));
    set_tidy(&cutter->far);
    return FF_OK;
}

/* The most faces, and the longest stencil, of these cells. */
static ff_group_start rows_needed(const ff_cutter *cutter, const ff_tile *tile, int first, int end)
{
    ff_group_start most = {0};
    for (int local = first; local < end; local++) {
        const ff_group_start *start = cutter->of_cell.items + at_most(local, cutter->sloped);
        most.sides = at_least(face_count_of(cutter->mesh, cell_at(cutter, tile, local)), most.sides);
        most.stencil = at_least(local < cutter->sloped ? start[1].stencil - start->stencil : 0, most.stencil);
    }
    return most;
}

static ff_status lay_out_groups(ff_cutter *cutter, ff_tile *tile, ff_error *error)
{
    int axes = cutter->mesh->dimension, group = cutter->sizes->group,
        cells = at_least(cutter->sloped, tile->cells);
    ff_group_start rows = rows_needed(cutter, tile, 0, cells), start = {0};
    int sides = rows.sides > axes + 1 ? 2 * axes : axes + 1;
    tile->sides = (uint8_t)(rows.sides > sides ? FF_RAGGED : sides);
    tile->stencil = (uint8_t)(tile->sides == FF_RAGGED ? 0 : at_least(rows.stencil, sides));
    cutter->of_group.count = 0;
    for (int first = 0; first < cells; first += group) {
        FF_TRY(FF_APPEND(cutter->of_group, start, error));
        if (tile->sides == FF_RAGGED)
            rows = rows_needed(cutter, tile, first, at_most(first + group, cells));
        start.sides += at_least(rows.sides, sides);
        start.stencil += at_least(rows.stencil, sides);
    }
    return FF_APPEND(cutter->of_group, start, error);
}

static void lay_out_arrays(const ff_cutter *cutter, ff_tile *tile)
{
    size_t axes = (size_t)cutter->mesh->dimension;
    int group = cutter->sizes->group;
    ff_group_start sloped = cutter->of_group.items[rounded_up(cutter->sloped, group) / group];
    ff_group_start own = cutter->of_group.items[rounded_up(tile->cells, group) / group];
    size_t faces = (size_t)rounded_up(tile->faces, group), row = (size_t)group;
    const size_t bytes[FF_TILE_ARRAYS] = {
        [FF_TILE_STENCIL] = sizeof(uint16_t) * row * sloped.stencil,
        [FF_TILE_WEIGHTS] = sizeof(float) * row * sloped.stencil * axes,
        [FF_TILE_REACH] = sizeof(float) * row * sloped.sides * axes,
        [FF_TILE_HALO] = sizeof(int32_t) * rounded_up(tile->all_cells - tile->cells, group) *
                         (cutter->mesh->face_turns ? 2 : 1),
        [FF_TILE_STARTS] = tile->sides == FF_RAGGED ? sizeof(ff_group_start) * cutter->of_group.count : 0,
        [FF_TILE_FACE_DATA] = sizeof(double) * faces * cutter->sizes->face_data,
        [FF_TILE_FACE_CELLS] = sizeof(uint16_t) * faces * 2,
        [FF_TILE_FACE_SHAPE] = (size_t)cutter->sizes->scalar_bytes * faces * cutter_shape_rows(cutter),
        [FF_TILE_FACE_OFFSETS] = sizeof(float) * faces * cutter_offset_rows(cutter),
        [FF_TILE_BOUNDARY] =
            sizeof(int32_t) * rounded_up(tile->faces - tile->inner_faces, group) * FF_BOUNDARY_ROWS,
        [FF_TILE_ENTRIES] = sizeof(uint16_t) * row * own.sides,
    };
    uint32_t end = 0;
    for (int i = 0; i < FF_TILE_ARRAYS; i++)
        tile->end[i] = end += (uint32_t)rounded_up((int)bytes[i], ALIGNMENT);
    tile->bytes = end;
}

ff_status cutter_survey(ff_cutter *cutter, int32_t first, int count, ff_tile *tile, ff_error *error)
{
    int lanes = cutter->sizes->lanes;
    cutter->first = first;
    cutter->count = count;
    *tile = (ff_tile){.first = first, .cells = (uint16_t)rounded_up(count, lanes)};
    FF_TRY(survey_faces(cutter, tile, error));
    if (cutter->faces.count <= MAX_FACES)
        FF_TRY(survey_stencils(cutter, tile, error));
    int all_cells = tile->near_cells + rounded_up((int)cutter->far.count, lanes);
    if (cutter->faces.count > MAX_FACES || all_cells > MAX_CELLS) {
        *tile = (ff_tile){0};
        return FF_OK;
    }
    tile->all_cells = (uint16_t)all_cells;
    FF_TRY(lay_out_groups(cutter, tile, error));
    lay_out_arrays(cutter, tile);
    return FF_OK;
}

size_t tile_scratch_bytes(const ff_space *space, const ff_tile *tile, ff_pass pass)
{
    const ff_sizes *sizes = &space->kernels->sizes;
    if (pass != FF_PASS_STAGE)
        return pass == FF_PASS_SLOPES ? (size_t)sizes->scalar_bytes * tile->all_cells * sizes->value_pitch
                                      : 0;
    bool fused = sizes->fused && space->sloped, held = sizes->holds_slopes && space->sloped;
    int values = (fused ? tile->all_cells : tile->near_cells) * sizes->value_pitch;
    int fluxes = (tile->faces * sizes->flux_sides + 1) * sizes->flux_pitch;
    int slopes = held ? tile->near_cells * sizes->slope_pitch : 0;
    int tiers = space->problem->multirate ? rounded_up(tile->all_cells, 8) : 0;
    int indices = space->sloped && !held ? (tile->near_cells + 1) & ~1 : 0;
    return (size_t)sizes->scalar_bytes * (size_t)(rounded_up(values, 4) + rounded_up(fluxes, 4) + slopes) +
           sizeof(int32_t) * (size_t)indices + sizeof(ff_tier) * (size_t)tiers;
}
