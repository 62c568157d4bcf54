/* The geometry of one cell, from its own corners alone. Private to mesh/. */
#pragma once

#include <math.h>

#include "mesh/shape.h"

typedef struct {
    double x, y, z;
} vector;

static inline vector plus(vector a, vector b)
{
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector scaled(vector a, double factor)
{
    return (vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline vector over(vector a, double divisor)
{
    return (vector){a.x / divisor, a.y / divisor, a.z / divisor};
}

static inline double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length_of(vector a)
{
    return sqrt(dot(a, a));
}

static inline double component(vector a, int axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

/* In 2D, in plan. */
static inline vector vector_from(const double *coordinates, int dimension)
{
    return (vector){coordinates[0], coordinates[1], dimension == 3 ? coordinates[2] : 0};
}

static inline vector node_point(const ff_mesh *mesh, int32_t node)
{
    return vector_from(mesh->points[node], mesh->dimension);
}

static inline vector mean_of_nodes(const ff_mesh *mesh, const int32_t *nodes, int count)
{
    vector first = node_point(mesh, nodes[0]), sum = {0};
    for (int i = 1; i < count; i++)
        sum = plus(sum, minus(node_point(mesh, nodes[i]), first));
    return plus(first, over(sum, count));
}

static inline vector turned(const ff_mesh *mesh, int turns, vector a)
{
    double direction[] = {a.x, a.y, a.z};
    mesh_turn(mesh, turns, direction);
    return vector_from(direction, 3);
}

/* Positions are relative to `origin`, the first corner, so that map coordinates lose no digits. */
typedef struct {
    ff_shape shape;
    ff_face_table faces;
    int node_count;
    vector origin;
    vector corners[FF_MAX_CELL_NODES];
    vector face_area[FF_MAX_CELL_FACES];   /* along the normal */
    vector face_middle[FF_MAX_CELL_FACES]; /* the mean of its corners, about which a warped face is split */
    double volume;                         /* negative for a cell wound the other way */
} cell_geometry;

/* Sets all but the areas, the middles and the volume. */
void geometry_corners(const ff_mesh *mesh, int32_t cell, cell_geometry *geometry);

void geometry_of_cell(const ff_mesh *mesh, int32_t cell, cell_geometry *geometry);

/* The same, given the geometry of another cell of the mesh, or one with no nodes. Returns whether only the
 * origin has changed, as from one square or cube of an even grid to the next. */
bool geometry_move_to_cell(const ff_mesh *mesh, int32_t cell, cell_geometry *geometry);

/* Along the normal of a face with these corners. */
vector geometry_area_of_nodes(const ff_mesh *mesh, const int32_t *nodes, int count);

vector geometry_centroid(const cell_geometry *geometry);

/* From the middle to the centroid of a face of four or more corners, as seen along `view`, which leads out of
 * the cell. It needs only geometry_corners. Only a warped one's depends on that. Seen from cell to cell, it
 * stays in its place when the mesh is stretched. */
vector geometry_centroid_shift(const cell_geometry *geometry, int place, vector view);

/* Starts fetching the corners of a cell that a loop will soon reach; it pays on meshes numbered at random. */
static inline void geometry_look_ahead(const ff_mesh *mesh, int32_t cell)
{
    if (cell + 8 < mesh->cell_count)
        for (int32_t i = mesh->cell_node_start[cell + 8]; i < mesh->cell_node_start[cell + 9]; i++)
            __builtin_prefetch(mesh->points[mesh->cell_nodes[i]]);
}
