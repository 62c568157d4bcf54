/* A tile: a run of cells, with all that is needed to advance them from its own small memory.
 *
 * Inside a tile, cells are numbered in 16 bits: its own, then their neighbours across faces, then whatever
 * else the stencils reach. A face between two tiles is in both, and both compute it to the same bits. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "reduce/portable.h"

typedef enum {
    FF_PASS_SLOPES, /* slopes of the tile's own cells, to memory */
    FF_PASS_STAGE,  /* fluxes; then the ordered sum and the update, or else the fluxes to memory */
    FF_PASS_UPDATE, /* the update, from sums that another method made */
} ff_pass;

/* A tile's arrays, in the order of its data, with their rows. From the stencil on, like tiles share them. */
enum {
    FF_TILE_HALO,     /* int32, the back end's index of each cell that is not the tile's own; then in a sector
                         their turns */
    FF_TILE_BOUNDARY, /* int32 [3][boundary face]: condition, index in its patch, number */
    FF_TILE_FACE_DATA,    /* double [face data][face], which they may share too */
    FF_TILE_STENCIL,      /* uint16 [stencil][sloped cell] */
    FF_TILE_WEIGHTS,      /* float [stencil * axes][sloped cell] */
    FF_TILE_REACH,        /* float [sides * axes][sloped cell], from centroid to face; 0 if flat */
    FF_TILE_STARTS,       /* ff_group_start [group + 1], if the tile is ragged */
    FF_TILE_FACE_CELLS,   /* uint16 [2][face] */
    FF_TILE_FACE_SHAPE,   /* scalar [axes + 1][face]: normal and area; then if axisymmetric 1 / radius */
    FF_TILE_FACE_OFFSETS, /* float [2 * axes][face] */
    FF_TILE_ENTRIES,      /* uint16 [sides][own cell], from a plan of reduce/short_plan.h */
    FF_TILE_ARRAYS,
    FF_TILE_SHARED = FF_TILE_STENCIL,
};

enum { FF_BOUNDARY_BC, FF_BOUNDARY_INDEX, FF_BOUNDARY_NUMBER, FF_BOUNDARY_ROWS };

/* A face across a sector's sides is listed as a boundary face for each of its cells. It has this for a
 * condition, and then the turns of its neighbour, and those of the flux. */
enum { FF_ACROSS_SECTOR = -1 };

/* So is a gate of solver/physics/structures.h, with its number for an index. */
enum { FF_THROUGH_GATE = -2 };

/* In a tile with polygons or polyhedra, each group of cells has only as many rows as it needs, but a box's at
 * least. */
enum { FF_RAGGED = 0 };

/* The rows of all groups before one. */
typedef struct __attribute__((aligned(8))) {
    int32_t sides, stencil;
} ff_group_start;

/* Counts are whole numbers of lanes: the last cell or face of a kind is repeated to fill them. */
typedef struct __attribute__((aligned(16))) {
    const char *data;
    const char *pattern;                   /* the data that hold the shared arrays, which may be its own */
    int32_t first;                         /* the back end's index of its first cell */
    int32_t first_face;                    /* among all tiles' faces */
    uint16_t cells, near_cells, all_cells; /* own; with their neighbours; with the stencils' */
    uint16_t inner_faces, faces;
    uint8_t sides;   /* faces of a cell: those of a simplex, or of a square or cube; or FF_RAGGED */
    uint8_t stencil; /* at least `sides` */
    uint32_t end[FF_TILE_ARRAYS]; /* of each array, in bytes */
    uint32_t bytes;               /* that its `data` lead to */
} ff_tile;

/* Rows are interleaved in groups of `group` items, so that a warp or a vector reads one stream. */
FF_INLINE uint32_t tile_place(int group, int rows, uint32_t item)
{
    return item / (uint32_t)group * (uint32_t)(rows * group) + item % (uint32_t)group;
}

/* In a ragged tile, where each of an item's entries takes `width` rows. */
FF_INLINE uint32_t ragged_place(int group, int start, int width, uint32_t item)
{
    return (uint32_t)(start * width * group) + item % (uint32_t)group;
}

FF_INLINE const char *tile_array(const ff_tile *tile, int array)
{
    bool is_own = array == FF_TILE_FACE_DATA ? tile->end[array] <= tile->bytes : array < FF_TILE_SHARED;
    const char *data = is_own ? tile->data : tile->pattern;
    FF_IN_DEVICE_MEMORY(data);
    return data + (array == 0 ? 0 : tile->end[array - 1]);
}

FF_INLINE const ff_group_start *tile_group_start(const ff_tile *tile, int group, uint32_t item)
{
    return (const ff_group_start *)tile_array(tile, FF_TILE_STARTS) + item / (uint32_t)group;
}

typedef struct {
    const ff_tile *tiles;

    /* For the methods other than the ordered one. A row is a face, or with two-sided fluxes a side of one. */
    int64_t rows;
    const int32_t *losing, *gaining; /* [row] a cell or -1 */
    double *fluxes;                  /* [state][row] */
    double *speeds;                  /* [row][2], signed as the flux is */
    double *sums;                    /* [state + 1][stride] */
} ff_tiles;
