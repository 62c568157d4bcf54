/* Every rank gathers all wall faces, and searches them for its own cells. */
#include "mesh/wall_distance.h"

#include <string.h>

#include "mesh/bisection.h"
#include "mesh/builder.h"
#include "mesh/face_tree.h"
#include "mesh/lattice.h"

/* A search costs as much as tens of items of other loops, and more in some regions than in others. */
enum { PARALLEL_FROM = MESH_PARALLEL_FROM / 10, CHUNK_CELLS = 1024 };

typedef struct {
    mesh_lattice lattice;
    void *faces; /* of tree_face */
    int64_t face_count;
    face_tree tree;
    double low[3], high[3]; /* the walls' lattice coordinates */
} wall_search;

static bool is_own_wall(const ff_mesh *mesh, const bool *is_wall, int32_t boundary_face)
{
    return mesh_owns(mesh, mesh->face_cells[mesh->boundary_faces[boundary_face]][0]) &&
           is_wall[boundary_face] && !mesh_is_on_axis(mesh, mesh->boundary_faces[boundary_face]);
}

/* A face of more than four corners becomes its triangles about their mean. Returns how many there are. */
static int split_wall(const ff_mesh *mesh, int32_t boundary_face, tree_face *out)
{
    int32_t nodes[FF_MAX_FACE_NODES];
    int size = mesh_face_nodes(mesh, mesh->boundary_faces[boundary_face], nodes);
    if (size <= FF_SHAPE_FACE_NODES) {
        for (int k = 0; out && k < FF_SHAPE_FACE_NODES; k++)
            out->corners[k] = node_point(mesh, nodes[k < size ? k : 0]);
        if (out)
            out->size = size;
        return 1;
    }
    vector middle = mean_of_nodes(mesh, nodes, size);
    for (int k = 0; out && k < size; k++)
        out[k] = (tree_face){
            {middle, node_point(mesh, nodes[k]), node_point(mesh, nodes[(k + 1) % size]), middle}, 3};
    return size;
}

static ff_status list_own_walls(const ff_mesh *mesh, const bool *is_wall, wall_search *walls, ff_error *error)
{
    for (int32_t i = 0; i < mesh->boundary_face_count; i++)
        walls->face_count += is_own_wall(mesh, is_wall, i) ? split_wall(mesh, i, NULL) : 0;
    tree_face *face;
    FF_TRY(FF_NEW(face, walls->face_count, error));
    walls->faces = face;
    for (int32_t i = 0; i < mesh->boundary_face_count; i++)
        face += is_own_wall(mesh, is_wall, i) ? split_wall(mesh, i, face) : 0;
    return FF_OK;
}

static void find_lattice_extent(wall_search *walls)
{
    const tree_face *faces = walls->faces;
    for (int i = 0; i < walls->lattice.count; i++) {
        walls->low[i] = INFINITY;
        walls->high[i] = -INFINITY;
        for (int64_t face = 0; face < walls->face_count; face++)
            for (int k = 0; k < faces[face].size; k++) {
                double coordinate = dot(faces[face].corners[k], walls->lattice.dual[i]);
                walls->low[i] = fmin(walls->low[i], coordinate);
                walls->high[i] = fmax(walls->high[i], coordinate);
            }
    }
}

/* A face in one of the walls' images. */
typedef struct {
    int32_t face;
    int64_t image[3]; /* lattice coordinates */
} wall_place;

static bool same_image(const int64_t a[3], const int64_t b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* Starts from `near`, and leaves the nearest wall there. Which images count follows from the point alone, so
 * the start does not change the bits. */
static double distance_from(const wall_search *walls, vector point, wall_place *near)
{
    const mesh_lattice *lattice = &walls->lattice;
    int64_t first[3] = {0}, last[3] = {0}, start[3] = {0}, image[3];
    for (int i = 0; i < lattice->count; i++) {
        double coordinate = dot(point, lattice->dual[i]);
        first[i] = (int64_t)ceil(coordinate - walls->high[i] - lattice->reach[i]);
        last[i] = (int64_t)floor(coordinate - walls->low[i] + lattice->reach[i]);
        start[i] = near->image[i] < first[i] ? first[i] : near->image[i] > last[i] ? last[i] : near->image[i];
    }
    double distance =
        face_tree_distance(&walls->tree, minus(point, lattice_point(lattice, start)), &near->face);
    memcpy(near->image, start, sizeof start);
    for (image[0] = first[0]; image[0] <= last[0]; image[0]++)
        for (image[1] = first[1]; image[1] <= last[1]; image[1]++)
            for (image[2] = first[2]; image[2] <= last[2]; image[2]++)
                if (!same_image(image, start) &&
                    face_tree_improve(&walls->tree, minus(point, lattice_point(lattice, image)), &distance,
                                      &near->face))
                    memcpy(near->image, image, sizeof image);
    return distance;
}

/* The point is turned either way, by up to half a circle and one sector more. */
static double distance_among_sectors(const ff_mesh *mesh, const wall_search *walls, vector point,
                                     wall_place *near)
{
    double distance = distance_from(walls, point, near);
    int sectors = mesh->rotation.angle == 0 ? 0 : (int)ceil(M_PI / fabs(mesh->rotation.angle));
    vector center = vector_from(mesh->rotation.center, 3);
    for (int way = -1; way <= 1; way += 2) {
        vector arm = minus(point, center);
        for (int sector = 0; sector < sectors; sector++) {
            wall_place there = *near;
            arm = turned(mesh, way, arm);
            vector image = plus(center, arm);
            if (walls->lattice.count > 0)
                distance = fmin(distance, distance_from(walls, image, &there));
            else
                face_tree_improve(&walls->tree, image, &distance, &there.face);
        }
    }
    return distance;
}

/* Whether few cells are beside one that they closely follow. */
static bool is_scattered(const ff_mesh *mesh)
{
    int32_t close = 0;
    for (int32_t face = 0; face < mesh->face_count; face++) {
        const int32_t *cells = mesh->face_cells[face];
        close += cells[1] > cells[0] && cells[1] - cells[0] <= 8;
    }
    return close < mesh->cell_count / 2;
}

/* Each search starts from the last one's wall, so cells are taken in an order that keeps them together. */
static ff_status search_cells(const ff_mesh *mesh, const wall_search *walls, double *distance,
                              ff_error *error)
{
    int32_t count = mesh->cell_count;
    FF_SCOPED int32_t *cells = NULL;
    FF_TRY(FF_NEW(cells, count, error));
    for (int32_t cell = 0; cell < count; cell++)
        cells[cell] = cell;
    if (is_scattered(mesh))
        FF_TRY(bisect_cells(mesh, cells, count, CHUNK_CELLS, error));
    wall_place near = {0};
#pragma omp parallel for schedule(dynamic, CHUNK_CELLS) firstprivate(near) if (count > PARALLEL_FROM)
    for (int32_t i = 0; i < count; i++) {
        const double *center = mesh->cell_center + (size_t)cells[i] * mesh->dimension;
        distance[cells[i]] = distance_among_sectors(mesh, walls, vector_from(center, mesh->dimension), &near);
    }
    return FF_OK;
}

static ff_status find_distances(const ff_mesh *mesh, const bool *is_wall, wall_search *walls,
                                double *distance, ff_error *error)
{
    FF_TRY(list_own_walls(mesh, is_wall, walls, error));
    if (mesh->part.ranks)
        FF_TRY(
            collective_gather(mesh->part.ranks, &walls->faces, &walls->face_count, sizeof(tree_face), error));
    if (walls->face_count == 0) {
        for (int32_t cell = 0; cell < mesh->cell_count; cell++)
            distance[cell] = INFINITY;
        return FF_OK;
    }
    FF_TRY(lattice_of_mesh(mesh, &walls->lattice, error));
    find_lattice_extent(walls);
    FF_TRY(face_tree_create(walls->faces, (int32_t)walls->face_count, &walls->tree, error));
    return search_cells(mesh, walls, distance, error);
}

ff_status mesh_wall_distance(const ff_mesh *mesh, const bool *is_wall, double *distance, ff_error *error)
{
    wall_search walls = {0};
    ff_status status = find_distances(mesh, is_wall, &walls, distance, error);
    face_tree_destroy(&walls.tree);
    free(walls.faces);
    return collective_status(mesh->part.ranks, status, error);
}
