#include "mesh/faces.h"

#include <stdlib.h>

/* Tells polygons apart whose lowest node has the same two beside it. It is below -1, and so no node. */
MESH_UNROLLED int32_t polygon_key(const int32_t *nodes, int count)
{
    uint64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += index_hash((uint64_t)nodes[i]);
    return -2 - (int32_t)(sum >> 34);
}

/* A face is filed by the nodes beside and opposite its lowest. The value's last bit is its winding. */
MESH_UNROLLED index_item face_item(const int32_t *nodes, int count, mesh_side side)
{
    uint64_t least = UINT64_MAX; /* the node above its place, which finds both without a branch */
    for (int i = 0; i < count; i++) {
        uint64_t own = (uint64_t)nodes[i] << 32 | (uint64_t)i;
        least = own < least ? own : least;
    }
    int lowest = (int)(least & UINT32_MAX);
    /* NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): `lowest` is one of the places */
    int32_t next = nodes[(lowest + 1) * (lowest + 1 < count)],
            last = nodes[lowest - 1 + count * (lowest == 0)];
    int32_t opposite = count == 4 ? nodes[lowest ^ 2] : count > 4 ? polygon_key(nodes, count) : -1;
    /* NOLINTEND(clang-analyzer-core.uninitialized.Assign) */
    bool reversed = count == 2 ? lowest == 1 : last < next;
    int32_t first = next < last ? next : last;
    return (index_item){nodes[lowest], {{first, next ^ last ^ first, opposite}, 2U * side + reversed}};
}

static mesh_side entry_side(const index_entry *entry)
{
    return (mesh_side)(entry->value >> 1);
}

MESH_UNROLLED index_item item_of_side(const int32_t *corners, const uint16_t *face, mesh_side side, int size)
{
    int32_t nodes[FF_MAX_FACE_NODES];
    nodes[0] = corners[face[0]];
    nodes[1] = corners[face[1]];
    for (int i = 2; i < size; i++)
        nodes[i] = corners[face[i]];
    return face_item(nodes, size, side);
}

static int list_faces(const ff_mesh *mesh, int32_t cell, index_item *items)
{
    ff_face_table table = mesh_face_table(mesh, cell);
    const int32_t *corners = mesh_cell_corners(mesh, cell);
    mesh_side first = side_of(mesh, cell, 0);
    for (int place = 0; place < table_faces(table); place++)
        items[place] = BY_FACE_SIZE(table_face_size(table, place), item_of_side, corners,
                                    table_face(table, place), first + place);
    return table_faces(table);
}

MESH_UNROLLED int32_t lowest_node(const int32_t *corners, const uint16_t *face, int size)
{
    int32_t least = corners[face[0]];
    for (int i = 1; i < size; i++)
        least = corners[face[i]] < least ? corners[face[i]] : least;
    return least;
}

static int list_lowest_nodes(const ff_mesh *mesh, int32_t cell, index_item *items)
{
    ff_face_table table = mesh_face_table(mesh, cell);
    const int32_t *corners = mesh_cell_corners(mesh, cell);
    for (int place = 0; place < table_faces(table); place++)
        items[place].node =
            BY_FACE_SIZE(table_face_size(table, place), lowest_node, corners, table_face(table, place));
    return table_faces(table);
}

/* Pairs the sides filed under a node. Returns the first entry of a face that cannot be, or NULL. */
static const index_entry *pair_sides_at(const ff_mesh *mesh, const node_index *index, int32_t node)
{
    const index_entry *entry = index->entries + index->start[node],
                      *end = index->entries + index->start[node + 1];
    for (; entry < end; entry++) {
        mesh_side partner = MESH_NO_SIDE, side = entry_side(entry);
        if (entry + 1 < end && index_same_key(entry, entry + 1)) {
            bool same_winding = ((entry[0].value ^ entry[1].value) & 1) == 0;
            if (same_winding || (entry + 2 < end && index_same_key(entry, entry + 2)))
                return entry;
            partner = entry_side(++entry);
            mesh->builder->partners[partner] = side;
        }
        mesh->builder->partners[side] = partner;
    }
    return NULL;
}

static int32_t entry_cell_number(const ff_mesh *mesh, const index_entry *entry)
{
    return mesh_cell_number(mesh, side_cell(mesh, entry_side(entry)));
}

static ff_status refuse_face(const ff_mesh *mesh, const node_index *index, int32_t node, ff_error *error)
{
    const index_entry *entry = pair_sides_at(mesh, index, node);
    ff_place_text place = mesh_place_of_side(mesh, entry_side(entry));
    int32_t first = entry_cell_number(mesh, entry), second = entry_cell_number(mesh, entry + 1);
    if (entry + 2 < index->entries + index->start[node + 1] && index_same_key(entry, entry + 2))
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s: the face at %s is shared by three cells: %d, %d and %d. Cells overlap there, or one "
            "is listed twice",
            mesh->source, place.text, first, second, entry_cell_number(mesh, entry + 2));
    return FF_FAIL(
        error, FF_BAD_INPUT,
        "%s: cells %d and %d lie on the same side of their face at %s: the mesh is tangled there, or a "
        "cell is listed twice%s",
        mesh->source, first, second, place.text,
        mesh_is_sloping_surface(mesh, side_cell(mesh, entry_side(entry))) ? ". " MESH_SURFACE_ADVICE : "");
}

ff_status mesh_allocate_sides(ff_mesh *mesh, ff_error *error)
{
    FF_TRY(FF_NEW(mesh->cell_face_start, mesh->cell_count + 1, error));
#pragma omp parallel for if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        mesh->cell_face_start[cell + 1] = table_faces(mesh_face_table(mesh, cell));
    int64_t sides = mesh_accumulate(mesh->cell_face_start, mesh->cell_count);
    if (sides > INT32_MAX)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: the faces are over the limit of %d", mesh->source,
                       INT32_MAX / 2);
    FF_TRY(FF_NEW(mesh->builder->side_cells, sides, error));
#pragma omp parallel for if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        for (mesh_side side = mesh->cell_face_start[cell]; side < mesh->cell_face_start[cell + 1]; side++)
            mesh->builder->side_cells[side] = cell;
    return FF_NEW(mesh->builder->partners, sides, error);
}

void mesh_drop_sides(ff_mesh *mesh)
{
    struct mesh_builder *builder = mesh->builder;
    free(mesh->cell_face_start);
    free(builder->side_cells);
    free(builder->partners);
    free(builder->open_sides);
    mesh->cell_face_start = builder->side_cells = builder->partners = builder->open_sides = NULL;
    mesh->boundary_face_count = 0;
}

static ff_status pair_sides(ff_mesh *mesh, const node_index *index, ff_error *error)
{
    int32_t faulty = INT32_MAX;
#pragma omp parallel for schedule(dynamic, 4096)                                                             \
    reduction(min                                                                                            \
              : faulty) if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t node = 0; node < mesh->node_count; node++)
        if (pair_sides_at(mesh, index, node) && node < faulty)
            faulty = node;
    return faulty == INT32_MAX ? FF_OK : refuse_face(mesh, index, faulty, error);
}

ff_status mesh_list_open_sides(ff_mesh *mesh, ff_error *error)
{
    FF_SCOPED_BY(mesh_destroy_group) ff_group cells = {0};
    FF_TRY(mesh_pick_cells(mesh, mesh_has_open_side, &cells, error));
    const int32_t *start = mesh->cell_face_start;
    int32_t most = 0;
    for (int32_t i = 0; i < cells.count; i++)
        most += start[cells.members[i] + 1] - start[cells.members[i]];
    FF_TRY(FF_NEW(mesh->builder->open_sides, most, error));
    for (int32_t i = 0; i < cells.count; i++)
        for (mesh_side side = start[cells.members[i]]; side < start[cells.members[i] + 1]; side++)
            if (mesh->builder->partners[side] == MESH_NO_SIDE)
                mesh->builder->open_sides[mesh->boundary_face_count++] = side;
    return FF_OK;
}

int faces_find_sides(const ff_mesh *mesh, const node_index *index, const mesh_mark *mark, mesh_side sides[2])
{
    index_item item = face_item(mark_nodes(mesh, mark), mark->node_count, 0);
    const index_entry *entry = index_find(index, &item), *end = index->entries + index->start[item.node + 1];
    int count = 0;
    for (; entry && entry < end && index_same_key(entry, &item.entry); entry++)
        if (!mark->is_sided || (entry->value & 1) == item.entry.value)
            sides[count++] = entry_side(entry);
    return count;
}

ff_status faces_pair(ff_mesh *mesh, node_index *index, ff_error *error)
{
    FF_TRY(mesh_allocate_sides(mesh, error));
    FF_TRY(index_build(mesh, list_lowest_nodes, list_faces, index, error));
    return pair_sides(mesh, index, error);
}

static int list_faces_if_open(const ff_mesh *mesh, int32_t cell, index_item *items)
{
    return mesh_has_open_side(mesh, cell) ? list_faces(mesh, cell, items) : 0;
}

ff_status faces_index_open_cells(const ff_mesh *mesh, node_index *index, ff_error *error)
{
    return index_build(mesh, list_faces_if_open, list_faces_if_open, index, error);
}
