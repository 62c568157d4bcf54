/* A 2D mesh cut into many more pieces than ranks, so that each rank has its share of any patch, such as the
 * wet land of a flood. The cells are lined up column after column, each from the bottom to the top. That line
 * is cut into equal bricks, which are dealt out in turn. Private to mesh/. */
#pragma once

#include "mesh/mesh.h"

typedef struct {
    int rank_count;
    int count;     /* 0 where one compact part for each rank is better */
    int32_t width; /* of a column, in cells */
    int64_t cells;
} brick_wall;

/* The mesh is `length` cells long along x. */
brick_wall bricks_plan(ff_cut cut, int rank_count, int64_t cells, double length);

/* Whether the bricks would be smaller, and so share out better, after another of the refinements. */
bool bricks_want_refining(ff_cut cut, int rank_count, double cells);

/* Of the cell at that place in the line. */
static inline int brick_owner(const brick_wall *wall, int64_t place)
{
    return (int)(place * wall->count / wall->cells % wall->rank_count);
}
