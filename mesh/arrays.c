/* A mesh from arrays in memory. */
#include <string.h>

#include "mesh/draft.h"

static ff_status copy_nodes(const ff_mesh *mesh, const int32_t *from, int count, int32_t *to, ff_error *error)
{
    for (int i = 0; i < count; i++) {
        if (from[i] < 0 || from[i] >= mesh->node_count)
            return FF_FAIL(error, FF_BAD_INPUT, "%s: there is no node %d", mesh->source, from[i]);
        to[i] = from[i];
    }
    return FF_OK;
}

static ff_status copy_cells(const ff_mesh_arrays *arrays, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(mesh_allocate_cells(mesh, arrays->cell_count, (size_t)arrays->cell_count * FF_MOST_CELL_NODES,
                               error));
    for (int32_t cell = 0; cell < arrays->cell_count; cell++) {
        const ff_shape_facts *shape = &mesh_shapes[arrays->shapes[cell]];
        if (shape->dimension != mesh->dimension)
            return FF_FAIL(error, FF_BAD_INPUT, "%s: cell %d is not %dD", mesh->source, cell,
                           mesh->dimension);
        int32_t start = mesh->cell_node_start[cell];
        FF_TRY(copy_nodes(mesh, arrays->nodes + start, shape->node_count, mesh->cell_nodes + start, error));
        mesh->cell_shape[cell] = (uint8_t)arrays->shapes[cell];
        mesh->cell_node_start[cell + 1] = start + shape->node_count;
    }
    return FF_OK;
}

ff_status mesh_make_from_arrays(const ff_mesh_arrays *arrays, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(mesh_begin(mesh, "the mesh", error));
    if (arrays->cell_count < 1)
        return FF_FAIL(error, FF_BAD_INPUT, "the mesh has no cells");
    FF_TRY(mesh_check_size(mesh, arrays->cell_count, arrays->node_count, error));
    mesh->dimension = mesh_shapes[arrays->shapes[0]].dimension;
    mesh->node_count = arrays->node_count;
    FF_TRY(FF_NEW(mesh->points, mesh->node_count, error));
    memcpy(mesh->points, arrays->points, mesh->node_count * sizeof *mesh->points);
    FF_TRY(copy_cells(arrays, mesh, error));
    for (int32_t i = 0; i < arrays->face_count; i++) {
        const ff_named_face *face = &arrays->faces[i];
        mesh_mark mark = {.node_count = face->node_count};
        FF_TRY(copy_nodes(mesh, face->nodes, face->node_count, mark.nodes, error));
        FF_TRY(
            mesh_name_group(&mesh->boundaries, &mesh->boundary_count, face->boundary, &mark.boundary, error));
        FF_TRY(FF_APPEND(mesh->draft->marks, mark, error));
    }
    return FF_OK;
}
