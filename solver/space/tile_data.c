/* Writing the arrays of a tile that has been surveyed. */
#include <string.h>

#include "solver/space/tile_survey.h"

/* An item's place in the first of an array's rows; the next row is a group further on. */
#define ITEM(type, cutter, tile, array, rows, item)                                                          \
    ((type *)tile_array(tile, array) + tile_place((cutter)->sizes->group, rows, item))

#define CELL_ITEM(type, cutter, tile, array, rows, width, cell)                                              \
    ((type *)tile_array(tile, array) + ragged_place((cutter)->sizes->group, (rows).start, width, cell))

ff_cell_rows tile_cell_rows(const ff_tile *tile, int group, bool of_stencil, int cell)
{
    if (tile->sides != FF_RAGGED) {
        int length = of_stencil ? tile->stencil : tile->sides;
        return (ff_cell_rows){cell / group * length, length};
    }
    const ff_group_start *start = tile_group_start(tile, group, cell);
    return of_stencil ? (ff_cell_rows){start->stencil, start[1].stencil - start->stencil}
                      : (ff_cell_rows){start->sides, start[1].sides - start->sides};
}

static void fill_stencil(const ff_cutter *cutter, const ff_tile *tile, int local)
{
    const ff_group_start *start = cutter->of_cell.items + local;
    const stencil_entry *entries = cutter->stencils.items + start->stencil;
    int axes = cutter->mesh->dimension, group = cutter->sizes->group,
        count = start[1].stencil - start->stencil;
    ff_cell_rows rows = tile_cell_rows(tile, group, true, local);
    uint16_t *cells = CELL_ITEM(uint16_t, cutter, tile, FF_TILE_STENCIL, rows, 1, local);
    float *weights = CELL_ITEM(float, cutter, tile, FF_TILE_WEIGHTS, rows, axes, local);
    float *reach =
        CELL_ITEM(float, cutter, tile, FF_TILE_REACH, tile_cell_rows(tile, group, false, local), axes, local);
    for (int i = 0; i < rows.length; i++)
        cells[i * group] = (uint16_t)(i < count ? cutter_local(cutter, tile, entries[i].key) : local);
    for (int i = 0; i < count; i++)
        for (int a = 0; a < axes; a++)
            weights[(i * axes + a) * group] = entries[i].weight[a];
    for (int k = 0; k < start[1].sides - start->sides; k++)
        for (int a = 0; a < axes; a++)
            reach[(k * axes + a) * group] = cutter->reach.items[start->sides + k].to[a];
}

static void fill_halo(const ff_cutter *cutter, const ff_tile *tile)
{
    int32_t *halo = (int32_t *)tile_array(tile, FF_TILE_HALO);
    for (int i = 0, count = tile->all_cells - tile->cells; i < count; i++) {
        int32_t key = cutter_key(cutter, tile, tile->cells + i);
        halo[i] = key_position(key);
        if (cutter->mesh->face_turns)
            halo[count + i] = key_turns(key);
    }
}

static void fill_boundary(const ff_cutter *cutter, const ff_tile *tile, int local)
{
    const tile_face *listed = &cutter->faces.items[local];
    int32_t *rows =
        ITEM(int32_t, cutter, tile, FF_TILE_BOUNDARY, FF_BOUNDARY_ROWS, local - tile->inner_faces);
    int group = cutter->sizes->group, turns = mesh_turns_across(cutter->mesh, listed->entry & ~1);
    rows[FF_BOUNDARY_BC * group] = listed->bc;
    if (listed->bc == FF_THROUGH_GATE) {
        rows[FF_BOUNDARY_INDEX * group] =
            cutter->cutting->space->problem->gates.of_face[FF_ENTRY_SOURCE(listed->entry)];
        return;
    }
    rows[FF_BOUNDARY_INDEX * group] = turns ? turns : cutter->cutting->space->slot[listed->bface];
    rows[FF_BOUNDARY_NUMBER * group] = turns ? -turns * FF_ENTRY_SIDE(listed->entry) : listed->bface;
}

void tile_put_face_data(const ff_cutting *cutting, const ff_tile *tile, int local, int64_t face)
{
    const ff_sizes *sizes = &cutting->space->kernels->sizes;
    double *data =
        (double *)tile_array(tile, FF_TILE_FACE_DATA) + tile_place(sizes->group, sizes->face_data, local);
    for (int k = 0; k < sizes->face_data; k++)
        data[k * sizes->group] = cutting->face_data[k * (int64_t)cutting->space->mesh->face_count + face];
}

static void put_shape(const ff_cutter *cutter, const ff_tile *tile, int local, int row, double value)
{
    int rows = cutter_shape_rows(cutter), place = row * cutter->sizes->group;
    if (cutter->sizes->scalar_bytes == sizeof(float))
        ITEM(float, cutter, tile, FF_TILE_FACE_SHAPE, rows, local)[place] = (float)value;
    else
        ITEM(double, cutter, tile, FF_TILE_FACE_SHAPE, rows, local)[place] = value;
}

static void fill_face(const ff_cutter *cutter, const ff_tile *tile, int local)
{
    const ff_mesh *mesh = cutter->mesh;
    int64_t face = FF_ENTRY_SOURCE(cutter->faces.items[local].entry);
    int axes = mesh->dimension, group = cutter->sizes->group;
    uint16_t *cells = ITEM(uint16_t, cutter, tile, FF_TILE_FACE_CELLS, 2, local);
    float *offsets = ITEM(float, cutter, tile, FF_TILE_FACE_OFFSETS, cutter_offset_rows(cutter), local);
    for (int side = 0; side < 2; side++) {
        int32_t cell = mesh->face_cells[face][mesh->face_cells[face][side] == FF_NO_CELL ? 0 : side];
        cells[side * group] = (uint16_t)cutter_local(cutter, tile, cutter->cutting->position[cell]);
    }
    for (int a = 0; a < axes; a++)
        put_shape(cutter, tile, local, a, mesh->face_normal[face * axes + a]);
    put_shape(cutter, tile, local, axes, mesh->face_area[face]);
    tile_put_face_data(cutter->cutting, tile, local, face);
    if (mesh->axisymmetric)
        put_shape(cutter, tile, local, cutter_shape_rows(cutter) - 1, face_per_radius(mesh, (int32_t)face));
    for (int k = 0; k < cutter_offset_rows(cutter); k++)
        offsets[k * group] = mesh->face_offset[2 * face * axes + k];
    if (local >= tile->inner_faces)
        fill_boundary(cutter, tile, local);
}

void cutter_fill(const ff_cutter *cutter, const ff_tile *tile)
{
    int group = cutter->sizes->group;
    if (tile->sides == FF_RAGGED)
        memcpy((char *)tile_array(tile, FF_TILE_STARTS), cutter->of_group.items,
               cutter->of_group.count * sizeof(ff_group_start));
    for (int local = 0; local < cutter->sloped; local++)
        fill_stencil(cutter, tile, local);
    fill_halo(cutter, tile);
    for (int face = 0; face < tile->faces; face++)
        fill_face(cutter, tile, face);
    for (int local = 0; local < tile->cells; local++) {
        ff_cell_rows rows = tile_cell_rows(tile, group, false, local);
        uint16_t *entries = CELL_ITEM(uint16_t, cutter, tile, FF_TILE_ENTRIES, rows, 1, local);
        for (int k = 0; k < rows.length; k++)
            entries[k * group] = ff_short_plan_entry(
                &cutter->plan, local < cutter->count ? local : cutter->count - 1, k, tile->faces);
    }
}
