/* Filling the mesh's arrays of volumes, centroids, normals and offsets. */
#include "mesh/geometry.h"
#include "mesh/node_index.h"
#include "mesh/submesh.h"

static void store(vector from, int dimension, double *to)
{
    to[0] = from.x;
    to[1] = from.y;
    if (dimension == 3)
        to[2] = from.z;
}

static void measure_cell(ff_mesh *mesh, int32_t cell, const cell_geometry *geometry, vector centroid)
{
    int dimension = mesh->dimension;
    mesh->cell_volume[cell] = geometry->volume;
    store(plus(geometry->origin, centroid), dimension, mesh->cell_center + (size_t)cell * dimension);

    int32_t *sides = mesh->cell_faces + mesh->cell_face_start[cell];
    for (int place = 0; place < table_faces(geometry->faces); place++) {
        vector offset = minus(geometry->face_middle[place], centroid);
        for (int axis = 0; axis < dimension; axis++)
            mesh->face_offset[(size_t)sides[place] * dimension + axis] = (float)component(offset, axis);
        if (sides[place] % 2 == 1)
            continue;
        size_t face = sides[place] / 2;
        double area = mesh->face_area[face] = length_of(geometry->face_area[place]);
        store(over(geometry->face_area[place], area), dimension, mesh->face_normal + face * dimension);
    }
    index_sort_few(sides, table_faces(geometry->faces));
}

static void measure_cells(ff_mesh *mesh)
{
#pragma omp parallel if (mesh->cell_count > MESH_PARALLEL_FROM)
    {
        cell_geometry geometry;
        vector centroid = {0};
        geometry.node_count = 0;
#pragma omp for
        for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
            geometry_look_ahead(mesh, cell);
            if (!geometry_move_to_cell(mesh, cell, &geometry))
                centroid = geometry_centroid(&geometry);
            measure_cell(mesh, cell, &geometry, centroid);
        }
    }
}

static vector offset_of(const float *stored)
{
    return (vector){stored[0], stored[1], stored[2]};
}

/* Moves both offsets of the faces of four or more corners that a solid cell owns from their middles to their
 * centroids. */
static void center_faces(ff_mesh *mesh, int32_t cell)
{
    cell_geometry geometry;
    geometry_corners(mesh, cell, &geometry);
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        size_t face = mesh->cell_faces[at] / 2;
        if (mesh->cell_faces[at] % 2 == 1 || table_face_size(geometry.faces, mesh->face_place[face]) < 4)
            continue;
        float *offsets = mesh->face_offset + 6 * face;
        double across[3];
        mesh_offset_across(mesh, mesh->cell_faces[at], across);
        vector shift = geometry_centroid_shift(&geometry, mesh->face_place[face],
                                               minus(offset_of(offsets), vector_from(across, 3)));
        for (int axis = 0; axis < 3; axis++)
            offsets[axis] = (float)(offsets[axis] + component(shift, axis));
        shift = turned(mesh, -mesh_turns_across(mesh, mesh->cell_faces[at]), shift);
        for (int axis = 0; axis < 3 && mesh->face_cells[face][1] != FF_NO_CELL; axis++)
            offsets[3 + axis] = (float)(offsets[3 + axis] + component(shift, axis));
    }
}

static ff_status measure(ff_mesh *mesh, ff_error *error)
{
    if (mesh->part.ranks)
        FF_TRY(submesh_trim(mesh, error));
    FF_TRY(mesh_number_faces(mesh, error));
    FF_TRY(mesh_flag_baffles(mesh, error));
    mesh_drop_builder(mesh);
    size_t cells = mesh->cell_count, faces = mesh->face_count;
    FF_TRY(FF_NEW(mesh->cell_center, cells * mesh->dimension, error));
    FF_TRY(FF_NEW(mesh->cell_volume, cells, error));
    FF_TRY(FF_NEW(mesh->face_normal, faces * mesh->dimension, error));
    FF_TRY(FF_NEW(mesh->face_area, faces, error));
    FF_TRY(FF_NEW(mesh->face_offset, 2 * faces * mesh->dimension, error));
    measure_cells(mesh);
#pragma omp parallel for if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        if (mesh->dimension == 3 && mesh->cell_shape[cell] != FF_TET) {
            geometry_look_ahead(mesh, cell);
            center_faces(mesh, cell);
        }
    if (mesh->axisymmetric)
        mesh_revolve(mesh);
    return FF_OK;
}

ff_status mesh_measure(ff_mesh *mesh, ff_error *error)
{
    FF_TRY(collective_status(mesh->part.ranks, measure(mesh, error), error));
    submesh_find_bounds(mesh);
    return FF_OK;
}

void mesh_cell_center(const ff_mesh *mesh, int32_t cell, double center[3])
{
    store(vector_from(mesh->cell_center + (size_t)cell * mesh->dimension, mesh->dimension), 3, center);
}

void mesh_face_center(const ff_mesh *mesh, int32_t face, double center[3])
{
    cell_geometry owner;
    geometry_of_cell(mesh, mesh->face_cells[face][0], &owner);
    int place = mesh->face_place[face];
    vector point = owner.face_middle[place];
    if (table_face_size(owner.faces, place) >= 4)
        point = plus(point, geometry_centroid_shift(&owner, place, minus(point, geometry_centroid(&owner))));
    store(plus(owner.origin, point), 3, center);
}

int mesh_face_nodes(const ff_mesh *mesh, int32_t face, int32_t nodes[FF_MAX_FACE_NODES])
{
    return mesh_cell_face_nodes(mesh, mesh->face_cells[face][0], mesh->face_place[face], nodes);
}
