/* Finding the cell that holds a point. */
#include <float.h>

#include "mesh/builder.h"
#include "mesh/geometry.h"
#include "mesh/point_tree.h"

/* The point is relative to the cell's origin in all of these, and `slack` is a distance. */
static bool is_within_bounds(const cell_geometry *geometry, vector point, double slack)
{
    for (int axis = 0; axis < 3; axis++) {
        bool any_below = false, any_above = false;
        for (int i = 0; i < geometry->node_count; i++) {
            double gap = component(geometry->corners[i], axis) - component(point, axis);
            any_below |= gap <= slack;
            any_above |= gap >= -slack;
        }
        if (!any_below || !any_above)
            return false;
    }
    return true;
}

static bool is_in_triangle(vector a, vector b, vector c, vector point, double slack)
{
    const vector corners[] = {a, b, c, a};
    bool inside = cross(minus(b, a), minus(c, a)).z > 0;
    for (int i = 0; i < 3; i++) {
        vector edge = minus(corners[i + 1], corners[i]);
        inside &= cross(edge, minus(point, corners[i])).z >= -slack * length_of(edge);
    }
    return inside;
}

/* The triangles from the first corner to the edges cover a concave cell's bays too, and as often backwards.
 */
static bool is_in_polygon(const cell_geometry *geometry, vector point, double slack)
{
    const vector *c = geometry->corners;
    int cover = 0;
    for (int i = 2; i < geometry->node_count; i++)
        cover += is_in_triangle(c[0], c[i - 1], c[i], point, slack) -
                 is_in_triangle(c[0], c[i], c[i - 1], point, -slack);
    return cover > 0;
}

static bool is_in_tetrahedron(const vector corners[4], vector point, double slack)
{
    bool inside = dot(minus(corners[3], corners[0]),
                      cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]))) > 0;
    for (int place = 0; place < 4; place++) {
        const uint16_t *face = table_face(mesh_shapes[FF_TET].faces, place);
        vector base = corners[face[0]],
               out = cross(minus(corners[face[1]], base), minus(corners[face[2]], base));
        inside &= dot(out, minus(point, base)) <= slack * length_of(out);
    }
    return inside;
}

/* Likewise, with tetrahedra from the centroid. */
static bool is_in_solid(const cell_geometry *geometry, vector point, double slack)
{
    vector centroid = geometry_centroid(geometry);
    int cover = 0;
    for (int place = 0; place < table_faces(geometry->faces); place++) {
        const uint16_t *face = table_face(geometry->faces, place);
        vector middle = geometry->face_middle[place];
        for (int i = 0, size = table_face_size(geometry->faces, place); i < size; i++) {
            vector a = geometry->corners[face[i]], b = geometry->corners[face[(i + 1) % size]];
            cover += is_in_tetrahedron((const vector[]){centroid, a, b, middle}, point, slack) -
                     is_in_tetrahedron((const vector[]){centroid, b, a, middle}, point, -slack);
        }
    }
    return cover > 0;
}

static bool holds(const ff_mesh *mesh, int32_t cell, vector point)
{
    const int32_t *nodes = mesh_cell_corners(mesh, cell);
    cell_geometry geometry;
    geometry.node_count = mesh_corner_count(mesh, cell);
    for (int i = 0; i < geometry.node_count; i++)
        geometry.corners[i] = node_point(mesh, nodes[i]);
    vector edge = minus(node_point(mesh, nodes[1]), node_point(mesh, nodes[0]));
    double slack = 8 * DBL_EPSILON * length_of(point) + 1e-10 * length_of(edge);
    if (!is_within_bounds(&geometry, point, slack))
        return false;
    geometry_of_cell(mesh, cell, &geometry);
    point = minus(point, geometry.origin);
    return mesh->dimension == 2 ? is_in_polygon(&geometry, point, slack)
                                : is_in_solid(&geometry, point, slack);
}

static ff_verdict judge_by_overlap(const void *spot, const ff_bounds *box)
{
    return bounds_overlap(spot, box) ? FF_IN_DOUBT : FF_OUTSIDE;
}

ff_status mesh_find_cell(const ff_mesh *mesh, ff_point_tree *tree, const double point[3], int32_t *cell,
                         ff_error *error)
{
    vector wanted = vector_from(point, mesh->dimension);
    *cell = FF_NO_CELL;
    if (!isfinite(length_of(wanted)))
        return FF_OK;
    ff_bounds spot = bounds_empty();
    bounds_include(&spot, point, mesh->dimension);
    spot = bounds_grown(spot, 16 * DBL_EPSILON * length_of(wanted), mesh->dimension);
    FF_SCOPED_BY(indices_destroy) ff_indices near = {0};
    FF_TRY(point_tree_search(tree, judge_by_overlap, &spot, &near, error));
    for (size_t i = 0; i < near.count && *cell == FF_NO_CELL; i++)
        *cell = holds(mesh, near.items[i], wanted) ? near.items[i] : FF_NO_CELL;
    return FF_OK;
}

/* Counts the edges to the point's right, each taken from its lower end. */
bool mesh_holds_in_plan(const ff_mesh *mesh, int32_t cell, const double point[2])
{
    const int32_t *nodes = mesh->cell_nodes + mesh->cell_node_start[cell];
    bool inside = false;
    for (int i = 0, corners = mesh->cell_node_start[cell + 1] - mesh->cell_node_start[cell]; i < corners;
         i++) {
        const double *a = mesh->points[nodes[i]], *b = mesh->points[nodes[(i + 1) % corners]];
        const double *low = a[1] < b[1] ? a : b, *high = a[1] < b[1] ? b : a;
        inside ^= low[1] <= point[1] && point[1] < high[1] &&
                  (point[0] - low[0]) * (high[1] - low[1]) < (point[1] - low[1]) * (high[0] - low[0]);
    }
    return inside;
}
