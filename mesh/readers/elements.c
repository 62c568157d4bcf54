/* Both kinds are rare, so each is first ruled out cheaply. Otherwise the mesh is taken apart into its faces,
 * and put together again. */
#include "mesh/readers/elements.h"

#include <stdlib.h>

#include "mesh/faces.h"
#include "mesh/geometry.h"
#include "mesh/readers/face_mend.h"
#include "mesh/readers/hanging.h"

/* A simplex that has one is no shape at all, and is refused later. */
static bool has_collapsed_edge(const ff_mesh *mesh, int32_t cell)
{
    int count = mesh_corner_count(mesh, cell);
    if (count == mesh->dimension + 1)
        return false;
    const int32_t *corners = mesh_cell_corners(mesh, cell);
    ff_face_table table = mesh_face_table(mesh, cell);
    double size = length_of(minus(node_point(mesh, corners[0]), node_point(mesh, corners[count - 2])));
    for (int place = 0; place < table_faces(table); place++) {
        const uint16_t *face = table_face(table, place);
        for (int i = 0, last = table_face_size(table, place) - 1; i < table_face_size(table, place);
             last = i++)
            if (face[last] < face[i] && nodes_coincide(mesh, corners[face[last]], corners[face[i]], size))
                return true;
    }
    return false;
}

static ff_status add_side(const ff_mesh *mesh, int32_t cell, int place, const int32_t cells[2],
                          face_list *list, ff_error *error)
{
    int32_t nodes[FF_MAX_FACE_NODES];
    int size = mesh_cell_face_nodes(mesh, cell, place, nodes);
    return face_list_add(list, (listed_face){0, size, {cells[0], cells[1]}, NO_BOUNDARY}, nodes, error);
}

static ff_status list_sides(const ff_mesh *mesh, const covered_sides *covered, face_list *list,
                            ff_error *error)
{
    size_t next = 0;
    for (int32_t cell = 0, side = 0; cell < mesh->cell_count; cell++)
        for (int place = 0; place < table_faces(mesh_face_table(mesh, cell)); place++, side++) {
            if (next == covered->count || covered->items[next].large != side)
                FF_TRY(add_side(mesh, cell, place, (const int32_t[]){cell, FF_NO_CELL}, list, error));
            for (; next < covered->count && covered->items[next].large == side; next++) {
                mesh_side small = covered->items[next].small;
                FF_TRY(add_side(mesh, side_cell(mesh, small), side_place(mesh, small),
                                (const int32_t[]){FF_NO_CELL, cell}, list, error));
            }
        }
    return FF_OK;
}

static ff_status reassemble(ff_mesh *mesh, const covered_sides *covered, ff_error *error)
{
    struct mesh_builder *builder = mesh->builder;
    FF_SCOPED_BY(face_list_destroy) face_list list = {0};
    FF_TRY(list_sides(mesh, covered, &list, error));
    for (size_t i = 0; i < builder->marks.count; i++) {
        const mesh_mark *mark = &builder->marks.items[i];
        listed_face face = {0, mark->node_count, {FF_NO_CELL, FF_NO_CELL}, mark->boundary};
        FF_TRY(face_list_add(&list, face, mark_nodes(mesh, mark), error));
    }
    builder->marks.count = builder->mark_nodes.count = 0;
    return face_list_assemble(&list, mesh->cell_count, mesh, error);
}

static uint64_t hash_of_face(const int32_t *nodes, int count)
{
    uint64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += index_hash((uint64_t)nodes[i]);
    return index_hash(sum);
}

MESH_UNROLLED uint64_t hash_of_side(const int32_t *corners, const uint16_t *face, int size)
{
    uint64_t sum = 0;
    for (int i = 0; i < size; i++)
        sum += index_hash((uint64_t)corners[face[i]]);
    return index_hash(sum);
}

/* The hashes cancel if each face has two cells, or one cell and one mark. */
static bool is_all_marked(const ff_mesh *mesh)
{
    uint64_t odd = 0;
#pragma omp parallel for reduction(^ : odd) if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        ff_face_table table = mesh_face_table(mesh, cell);
        for (int place = 0; place < table_faces(table); place++)
            odd ^= BY_FACE_SIZE(table_face_size(table, place), hash_of_side, mesh_cell_corners(mesh, cell),
                                table_face(table, place));
    }
    for (size_t i = 0; i < mesh->builder->marks.count; i++)
        odd ^= hash_of_face(mark_nodes(mesh, &mesh->builder->marks.items[i]),
                            mesh->builder->marks.items[i].node_count);
    return odd == 0;
}

/* A marked side is no open one here. A fault in the cells is left for mesh_find_faces to tell, in its turn.
 */
static ff_status find_covered(ff_mesh *mesh, covered_sides *covered, ff_error *error)
{
    struct mesh_builder *builder = mesh->builder;
    FF_SCOPED_BY(index_destroy) node_index index = {0};
    ff_status status = mesh_orient_cells(mesh, error);
    status = status == FF_OK ? faces_pair(mesh, &index, error) : status;
    if (status != FF_OK)
        return status == FF_BAD_INPUT ? FF_OK : status;
    for (size_t i = 0; i < builder->marks.count; i++) {
        mesh_side sides[2];
        if (faces_find_sides(mesh, &index, &builder->marks.items[i], sides) == 1)
            builder->partners[sides[0]] = sides[0];
    }
    FF_TRY(mesh_list_open_sides(mesh, error));
    return hanging_find(mesh, builder->open_sides, mesh->boundary_face_count, covered, error);
}

ff_status elements_mend(ff_mesh *mesh, ff_error *error)
{
    covered_sides covered = {0};
    bool is_collapsed = false;
#pragma omp parallel for reduction(|| : is_collapsed) if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        is_collapsed = is_collapsed || has_collapsed_edge(mesh, cell);
    if (is_collapsed)
        FF_TRY(reassemble(mesh, &covered, error));
    if (is_all_marked(mesh))
        return FF_OK;
    ff_status status = find_covered(mesh, &covered, error);
    if (status == FF_OK && covered.count > 0)
        status = reassemble(mesh, &covered, error);
    mesh_drop_sides(mesh);
    free(covered.items);
    return status;
}
