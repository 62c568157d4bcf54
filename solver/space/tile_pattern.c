#include "solver/space/tile_pattern.h"

#include <stdlib.h>
#include <string.h>

#include "solver/space/neighbourhood.h"
#include "solver/space/tile_survey.h"

typedef struct {
    int32_t cell, place; /* in the walk; among that cell's faces */
} walked_face;

/* A walk goes out from the tile's cells in layers. It crosses every face that their stencils depend on. */
struct ff_pattern {
    const ff_cutting *cutting;
    const ff_mesh *mesh;
    int own, inspected;         /* the first cells of the walk; those whose faces it crosses */
    FF_LIST(int32_t) cells;     /* of the mesh, as they are met */
    FF_LIST(int32_t) across;    /* for each face in turn, where the cell beyond is in the walk */
    FF_LIST(int32_t) halo;      /* the same for the cells around the tile */
    FF_LIST(walked_face) faces; /* the tile's */
};

static int find_in_walk(const ff_pattern *pattern, int32_t cell)
{
    int32_t index = pattern->cutting->position[cell] - pattern->cutting->position[pattern->cells.items[0]];
    if (index >= 0 && index < pattern->own)
        return index;
    index = pattern->own;
    while ((size_t)index < pattern->cells.count && pattern->cells.items[index] != cell)
        index++;
    return index;
}

static bool is_plain_face(const ff_pattern *pattern, int32_t entry)
{
    const int32_t *gates = pattern->cutting->space->problem->gates.of_face;
    return mesh_cell_across(pattern->mesh, entry) != FF_NO_CELL &&
           !(gates && gates[FF_ENTRY_SOURCE(entry)] >= 0);
}

/* The stencils of thin cells depend on their corners too. */
static ff_status inspect(ff_pattern *pattern, int32_t cell, bool *repeats, ff_error *error)
{
    const ff_mesh *mesh = pattern->mesh;
    *repeats = !cell_is_thin(mesh, cell);
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1] && *repeats; at++) {
        *repeats = is_plain_face(pattern, mesh->cell_faces[at]);
        if (!*repeats)
            break;
        int32_t next = mesh_cell_across(mesh, mesh->cell_faces[at]), index = find_in_walk(pattern, next);
        FF_TRY(FF_APPEND(pattern->across, index, error));
        FF_TRY((size_t)index == pattern->cells.count ? FF_APPEND(pattern->cells, next, error) : FF_OK);
    }
    return FF_OK;
}

static ff_status walk(ff_pattern *pattern, const ff_cutter *cutter, const ff_tile *tile, bool *repeats,
                      ff_error *error)
{
    const ff_mesh *mesh = pattern->mesh;
    const int32_t *order = pattern->cutting->space->order;
    for (int i = 0; i < pattern->own; i++)
        FF_TRY(FF_APPEND(pattern->cells, order[cutter->first + i], error));
    for (int layers = 1 + (cutter->sloped > 0) + (cutter->sloped > tile->cells); layers > 0; layers--)
        for (int end = (int)pattern->cells.count; pattern->inspected < end && *repeats;)
            FF_TRY(inspect(pattern, pattern->cells.items[pattern->inspected++], repeats, error));
    for (int local = tile->cells; local < tile->all_cells && *repeats; local++)
        FF_TRY(
            FF_APPEND(pattern->halo, find_in_walk(pattern, order[cutter_key(cutter, tile, local)]), error));
    for (size_t i = 0; i < cutter->faces.count; i++) {
        walked_face face = {cutter->faces.items[i].local, 0};
        const int32_t *entries = mesh->cell_faces + mesh->cell_face_start[order[cutter->first + face.cell]];
        while (entries[face.place] != cutter->faces.items[i].entry)
            face.place++;
        FF_TRY(FF_APPEND(pattern->faces, face, error));
    }
    return FF_OK;
}

ff_status pattern_create(const ff_cutter *cutter, const ff_tile *tile, ff_pattern **pattern, ff_error *error)
{
    const ff_mesh *mesh = cutter->mesh;
    *pattern = NULL;
    if (mesh->face_turns || mesh->axisymmetric || mesh->face_table_start || tile->cells == 0)
        return FF_OK;
    FF_TRY(FF_NEW(*pattern, 1, error));
    **pattern = (ff_pattern){.cutting = cutter->cutting, .mesh = mesh, .own = cutter->count};
    bool repeats = true;
    ff_status status = walk(*pattern, cutter, tile, &repeats, error);
    if (status != FF_OK || !repeats) {
        pattern_destroy(*pattern);
        *pattern = NULL;
    }
    return status;
}

void pattern_destroy(ff_pattern *pattern)
{
    if (!pattern)
        return;
    free(pattern->cells.items);
    free(pattern->across.items);
    free(pattern->halo.items);
    free(pattern->faces.items);
    free(pattern);
}

int pattern_length(const ff_pattern *pattern)
{
    return (int)pattern->cells.count;
}

/* NOLINTBEGIN(bugprone-suspicious-memory-comparison): the bits must be equal, not just the numbers */
FF_INLINE bool faces_are_alike(const ff_mesh *mesh, size_t axes, size_t a, size_t b)
{
    return memcmp(mesh->face_area + a, mesh->face_area + b, sizeof(double)) == 0 &&
           memcmp(mesh->face_normal + a * axes, mesh->face_normal + b * axes, axes * sizeof(double)) == 0 &&
           memcmp(mesh->face_offset + 2 * a * axes, mesh->face_offset + 2 * b * axes,
                  2 * axes * sizeof(float)) == 0;
}
/* NOLINTEND(bugprone-suspicious-memory-comparison) */

FF_INLINE bool walks_alike(const ff_pattern *pattern, size_t axes, int32_t *cells)
{
    const ff_mesh *mesh = pattern->mesh;
    const int32_t *across = pattern->across.items;
    for (int i = 0, met = pattern->own; i < pattern->inspected; i++) {
        int32_t model = pattern->cells.items[i];
        if (mesh->cell_shape[cells[i]] != mesh->cell_shape[model])
            return false;
        const int32_t *ours = mesh->cell_faces + mesh->cell_face_start[cells[i]];
        for (int32_t at = mesh->cell_face_start[model]; at < mesh->cell_face_start[model + 1];
             at++, ours++, across++) {
            int32_t theirs = mesh->cell_faces[at], next = mesh_cell_across(mesh, *ours);
            if (*across == met)
                cells[met++] = next;
            if (!is_plain_face(pattern, *ours) || cells[*across] != next ||
                FF_ENTRY_SIDE(*ours) != FF_ENTRY_SIDE(theirs) ||
                (*across >= i &&
                 !faces_are_alike(mesh, axes, FF_ENTRY_SOURCE(*ours), FF_ENTRY_SOURCE(theirs))))
                return false;
        }
    }
    return true;
}

bool pattern_fits(const ff_pattern *pattern, int32_t first, int count, int32_t *cells)
{
    if (count != pattern->own)
        return false;
    memcpy(cells, pattern->cutting->space->order + first, (size_t)count * sizeof *cells);
    return pattern->mesh->dimension == 2 ? walks_alike(pattern, 2, cells) : walks_alike(pattern, 3, cells);
}

void pattern_fill(const ff_pattern *pattern, const int32_t *cells, const ff_tile *tile)
{
    const ff_mesh *mesh = pattern->mesh;
    int32_t *halo = (int32_t *)tile_array(tile, FF_TILE_HALO);
    for (size_t i = 0; i < pattern->halo.count; i++)
        halo[i] = pattern->cutting->position[cells[pattern->halo.items[i]]];
    for (int local = 0; local < tile->faces && pattern->cutting->face_data; local++) {
        walked_face face = pattern->faces.items[local];
        int32_t entry = mesh->cell_faces[mesh->cell_face_start[cells[face.cell]] + face.place];
        tile_put_face_data(pattern->cutting, tile, local, FF_ENTRY_SOURCE(entry));
    }
}
