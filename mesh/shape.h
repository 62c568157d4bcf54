/* The corners and faces of each shape of cell. Those of the fixed shapes are in VTK's order. */
#pragma once

#include "mesh/mesh.h"

FF_BEGIN_C

/* The most corners of a fixed shape, and of one of its faces. */
enum { FF_SHAPE_NODES = 8, FF_SHAPE_FACE_NODES = 4 };

/* A cell's faces: how many there are; where in the table each begins, and the last ends; and then their
 * corners, as places among the cell's nodes, wound so that the normal points out. */
typedef const uint16_t *ff_face_table;

/* A polygon or a polyhedron has only a name and a dimension. */
typedef struct {
    const char *name;
    int dimension, node_count;
    uint16_t faces[32];
    uint8_t mirror[FF_SHAPE_NODES]; /* the corners in the other winding */
} ff_shape_facts;

extern const ff_shape_facts mesh_shapes[FF_SHAPE_COUNT];

/* Calls a MESH_UNROLLED function with a face's size as its last argument, which is a constant for the usual
 * sizes. Loops over corners then unroll, and a face costs one hard branch, not one for each loop. */
#define MESH_UNROLLED static inline __attribute__((always_inline))
#define BY_FACE_SIZE(size, function, ...)                                                                    \
    ((size) == 4   ? function(__VA_ARGS__, 4)                                                                \
     : (size) == 3 ? function(__VA_ARGS__, 3)                                                                \
     : (size) == 6 ? function(__VA_ARGS__, 6)                                                                \
     : (size) == 5 ? function(__VA_ARGS__, 5)                                                                \
                   : function(__VA_ARGS__, size))

static inline int table_faces(ff_face_table table)
{
    return table[0];
}

static inline int table_face_size(ff_face_table table, int place)
{
    return table[place + 2] - table[place + 1];
}

static inline const uint16_t *table_face(ff_face_table table, int place)
{
    return table + table[place + 1];
}

static inline int table_length(ff_face_table table)
{
    return table[table_faces(table) + 1];
}

static inline bool shape_is_general(ff_shape shape)
{
    return shape >= FF_POLYGON;
}

static inline ff_face_table mesh_face_table(const ff_mesh *mesh, int32_t cell)
{
    ff_shape shape = (ff_shape)mesh->cell_shape[cell];
    return shape_is_general(shape) ? mesh->face_tables + mesh->face_table_start[cell]
                                   : mesh_shapes[shape].faces;
}

static inline int mesh_corner_count(const ff_mesh *mesh, int32_t cell)
{
    return mesh->cell_node_start[cell + 1] - mesh->cell_node_start[cell];
}

static inline int32_t *mesh_cell_corners(const ff_mesh *mesh, int32_t cell)
{
    return mesh->cell_nodes + mesh->cell_node_start[cell];
}

/* The nodes of one of a cell's faces as that cell winds them; returns how many. */
static inline int mesh_cell_face_nodes(const ff_mesh *mesh, int32_t cell, int place, int32_t *nodes)
{
    ff_face_table table = mesh_face_table(mesh, cell);
    const int32_t *corners = mesh_cell_corners(mesh, cell);
    const uint16_t *face = table_face(table, place);
    int count = table_face_size(table, place);
    nodes[0] = corners[face[0]];
    nodes[1] = corners[face[1]];
    for (int i = 2; i < count; i++)
        nodes[i] = corners[face[i]];
    return count;
}

FF_END_C
