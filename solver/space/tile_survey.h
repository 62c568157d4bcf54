/* What solver/space/tile_cutter.c finds of a tile, and tile_data.c writes. */
#pragma once

#include "reduce/short_plan.h"
#include "solver/space/tile_cutter.h"

/* Cells outside the tile, ascending by their keys. A key is a cell's position in the space's order; a
 * sector's image of it has its turns in the bits above. */
typedef FF_LIST(int32_t) cell_set;

enum { POSITION_BITS = 28 };

static inline int32_t key_of(int32_t position, int turns)
{
    return position | (turns & 7) << POSITION_BITS;
}

static inline int32_t key_position(int32_t key)
{
    return key & ((1 << POSITION_BITS) - 1);
}

static inline int key_turns(int32_t key)
{
    return ((key >> POSITION_BITS) ^ 4) - 4;
}

typedef struct {
    int32_t entry;     /* of the mesh's `cell_faces` */
    int32_t bface, bc; /* among the mesh's boundary faces; of its boundary, or FF_ACROSS_SECTOR */
    int32_t local;     /* the entry's cell */
} tile_face;

typedef struct {
    int32_t key;
    float weight[3];
} stencil_entry;

typedef struct {
    float to[3];
} face_reach;

struct ff_cutter {
    const ff_cutting *cutting;
    const ff_mesh *mesh;
    const ff_sizes *sizes;
    int32_t first;
    int count, sloped; /* own cells without padding; cells that have a stencil, with it */
    cell_set near, far;
    FF_LIST(ff_group_start) of_cell; /* [sloped cell + 1] where it begins in these two */
    FF_LIST(face_reach) reach;
    FF_LIST(stencil_entry) stencils;
    FF_LIST(ff_group_start) of_group; /* [group + 1] its rows in the tile */
    FF_LIST(tile_face) faces;         /* inner ones, then those on boundaries, with padding */
    FF_LIST(tile_face) bfaces;        /* those on boundaries, without */
    ff_short_plan plan;               /* from faces to own cells */
};

/* A cell's number in the tile from its key, and the other way round. */
int cutter_local(const ff_cutter *cutter, const ff_tile *tile, int32_t key);
int32_t cutter_key(const ff_cutter *cutter, const ff_tile *tile, int local);

/* `local` is the face's number in the tile. */
void tile_put_face_data(const ff_cutting *cutting, const ff_tile *tile, int local, int64_t face);

/* Of each face. */
static inline int cutter_shape_rows(const ff_cutter *cutter)
{
    return cutter->mesh->dimension + 1 + cutter->mesh->axisymmetric;
}

static inline int cutter_offset_rows(const ff_cutter *cutter)
{
    return cutter->cutting->space->sloped ? 2 * cutter->mesh->dimension : 0;
}
