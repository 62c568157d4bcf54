#include "mesh/cell_list.h"

#include <stdlib.h>
#include <string.h>

#include "mesh/builder.h"

static ff_status add_cell(cell_list *cells, ff_shape shape, const int32_t *nodes, int count, ff_error *error)
{
    FF_TRY(FF_RESERVE(cells->nodes, (size_t)count, error));
    memcpy(cells->nodes.items + cells->nodes.count, nodes, (size_t)count * sizeof *nodes);
    cells->nodes.count += (size_t)count;
    return FF_APPEND(cells->shapes, (uint8_t)shape, error);
}

ff_status cell_list_add(cell_list *cells, ff_shape shape, const int32_t *nodes, ff_error *error)
{
    return add_cell(cells, shape, nodes, mesh_shapes[shape].node_count, error);
}

static ff_status refuse_size(int64_t count, const char *what, int limit, ff_error *error)
{
    return FF_FAIL(error, FF_BAD_INPUT, "has %lld %s, over the limit of %d", (long long)count, what, limit);
}

/* Leaves the count of nodes, the starts and the corners to be filled. */
static ff_status begin_table(cell_list *cells, int faces, int corners, uint16_t **table, ff_error *error)
{
    size_t length = 2 + (size_t)faces + (size_t)corners;
    FF_TRY(FF_RESERVE(cells->tables, 1 + length, error));
    *table = cells->tables.items + cells->tables.count + 1;
    cells->tables.count += 1 + length;
    (*table)[0] = (uint16_t)faces;
    (*table)[1] = (uint16_t)(faces + 2);
    return FF_OK;
}

ff_status cell_list_add_polygon(cell_list *cells, const int32_t *nodes, int count, ff_error *error)
{
    if (count <= 4)
        return cell_list_add(cells, count == 3 ? FF_TRIANGLE : FF_QUAD, nodes, error);
    if (count > FF_MAX_CELL_FACES)
        return refuse_size(count, "faces", FF_MAX_CELL_FACES, error);
    uint16_t *table;
    FF_TRY(begin_table(cells, count, 2 * count, &table, error));
    table[-1] = (uint16_t)count;
    for (int place = 0; place < count; place++) {
        int at = table[place + 1];
        table[at] = (uint16_t)place;
        table[at + 1] = (uint16_t)((place + 1) % count);
        table[place + 2] = (uint16_t)(at + 2);
    }
    return add_cell(cells, FF_POLYGON, nodes, count, error);
}

/* A polyhedron's nodes in the order that they first come, and a hash table of their places, from 1. */
typedef struct {
    int count;
    uint32_t mask;
    int32_t nodes[FF_MAX_CELL_CORNERS];
    uint16_t places[2 * FF_MAX_CELL_CORNERS];
} node_set;

static int place_of(node_set *set, int32_t node)
{
    uint32_t slot = (uint32_t)node * 0x9e3779b1U >> 16 & set->mask;
    while (set->places[slot] && set->nodes[set->places[slot] - 1] != node)
        slot = (slot + 1) & set->mask;
    if (!set->places[slot]) {
        set->nodes[set->count++] = node;
        set->places[slot] = (uint16_t)set->count;
    }
    return set->places[slot] - 1;
}

ff_status cell_list_add_polyhedron(cell_list *cells, const int32_t *faces, int face_count, ff_error *error)
{
    if (face_count > FF_MAX_CELL_FACES)
        return refuse_size(face_count, "faces", FF_MAX_CELL_FACES, error);
    int64_t corners = 0;
    for (int place = 0; place < face_count; corners += faces[corners + place], place++)
        if (faces[corners + place] > FF_MAX_FACE_NODES)
            return refuse_size(faces[corners + place], "nodes on one face", FF_MAX_FACE_NODES, error);
    if (corners > FF_MAX_CELL_CORNERS)
        return refuse_size(corners, "corners on all its faces", FF_MAX_CELL_CORNERS, error);
    node_set set;
    set.count = 0;
    for (set.mask = 63; set.mask < corners;)
        set.mask = 2 * set.mask + 1;
    memset(set.places, 0, (set.mask + 1) * sizeof *set.places);
    uint16_t *table;
    FF_TRY(begin_table(cells, face_count, (int)corners, &table, error));
    for (int place = 0; place < face_count; place++) {
        int size = *faces++, at = table[place + 1];
        for (int i = 0; i < size; i++)
            table[at + i] = (uint16_t)place_of(&set, *faces++);
        table[place + 2] = (uint16_t)(at + size);
    }
    if (set.count > FF_MAX_CELL_NODES)
        return refuse_size(set.count, "nodes", FF_MAX_CELL_NODES, error);
    table[-1] = (uint16_t)set.count;
    return add_cell(cells, FF_POLYHEDRON, set.nodes, set.count, error);
}

/* Also closes the gaps that the counts of nodes leave between the tables. */
static void find_starts(cell_list *cells, ff_mesh *mesh)
{
    if (!mesh->face_table_start) {
#pragma omp parallel for if (mesh->cell_count > MESH_PARALLEL_FROM)
        for (int32_t cell = 0; cell < mesh->cell_count; cell++)
            mesh->cell_node_start[cell + 1] = mesh_shapes[cells->shapes.items[cell]].node_count;
        mesh_accumulate(mesh->cell_node_start, mesh->cell_count);
        return;
    }
    const uint16_t *next = cells->tables.items;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        ff_shape shape = cells->shapes.items[cell];
        int nodes = shape_is_general(shape) ? *next++ : mesh_shapes[shape].node_count;
        mesh->cell_node_start[cell + 1] = mesh->cell_node_start[cell] + nodes;
        int length = shape_is_general(shape) ? table_length(next) : 0;
        memmove(cells->tables.items + mesh->face_table_start[cell], next, (size_t)length * sizeof *next);
        mesh->face_table_start[cell + 1] = mesh->face_table_start[cell] + length;
        next += length;
    }
}

ff_status cell_list_finish(cell_list *cells, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(mesh_check_size(mesh, (double)cells->shapes.count, 0, error));
    if (cells->nodes.count > INT32_MAX)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: the cells have %zu corners in all, over the limit of %d",
                       mesh->source, cells->nodes.count, INT32_MAX);
    mesh_drop_cells(mesh);
    mesh->cell_count = (int32_t)cells->shapes.count;
    FF_TRY(FF_NEW(mesh->cell_node_start, mesh->cell_count + 1, error));
    if (cells->tables.count > 0)
        FF_TRY(FF_NEW(mesh->face_table_start, mesh->cell_count + 1, error));
    find_starts(cells, mesh);
    mesh->cell_shape = FF_TRIMMED(cells->shapes);
    mesh->cell_nodes = FF_TRIMMED(cells->nodes);
    mesh->face_tables = FF_TRIMMED(cells->tables);
    *cells = (cell_list){0};
    return FF_OK;
}

void cell_list_destroy(cell_list *cells)
{
    free(cells->shapes.items);
    free(cells->nodes.items);
    free(cells->tables.items);
    *cells = (cell_list){0};
}
