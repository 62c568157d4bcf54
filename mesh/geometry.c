#include "mesh/geometry.h"

#include <float.h>

/* It depends only on the face's rim, so a cell's area vectors close however its faces are warped. */
MESH_UNROLLED vector area_of(const vector *points, const uint16_t *face, int size)
{
    vector first = points[face[0]], second = points[face[1]], edge = minus(second, first);
    if (size <= 2)
        return (vector){edge.y, -edge.x, 0};
    vector diagonal = minus(points[face[2]], first);
    if (size == 4)
        return scaled(cross(diagonal, minus(points[face[3]], second)), 0.5);
    vector sum = cross(edge, diagonal);
    for (int i = 3; i < size; i++) {
        vector next = minus(points[face[i]], first);
        sum = plus(sum, cross(diagonal, next));
        diagonal = next;
    }
    return scaled(sum, 0.5);
}

vector geometry_area_of_nodes(const ff_mesh *mesh, const int32_t *nodes, int count)
{
    vector points[FF_MAX_FACE_NODES];
    uint16_t in_turn[FF_MAX_FACE_NODES];
    int i = 0;
    do {
        points[i] = node_point(mesh, nodes[i]);
        in_turn[i] = (uint16_t)i;
    } while (++i < count || i < 2);
    return area_of(points, in_turn, count);
}

MESH_UNROLLED vector middle_of(const vector *corners, const uint16_t *face, int size)
{
    if (size == 2)
        return scaled(plus(corners[face[0]], corners[face[1]]), 0.5);
    vector sum = plus(corners[face[0]], corners[face[2]]);
    if (size == 3)
        return over(plus(sum, corners[face[1]]), 3);
    sum = plus(sum, plus(corners[face[1]], corners[face[3]]));
    for (int i = 4; i < size; i++)
        sum = plus(sum, corners[face[i]]);
    return size == 4 ? scaled(sum, 0.25) : over(sum, size);
}

/* A way along a grid's axis that is no step or one, but for the rounding of coordinates near `origin`, is
 * exactly that. So like cells have the same geometry in every bit. */
static inline double in_steps(const ff_grid *grid, int axis, double origin, double way)
{
    double step = grid->step[axis], rounding = 8 * DBL_EPSILON * (fabs(origin) + grid->cells[axis] * step);
    double nearest = way > step / 2 ? step : way < -step / 2 ? -step : 0;
    return fabs(way - nearest) <= rounding ? nearest : way;
}

static inline vector in_grid_steps(const ff_grid *grid, vector origin, vector way)
{
    return (vector){in_steps(grid, 0, origin.x, way.x), in_steps(grid, 1, origin.y, way.y),
                    in_steps(grid, 2, origin.z, way.z)};
}

/* `points` gets the corners' own coordinates, or in an even grid those from the origin, unless it is NULL. */
static inline void gather(const ff_mesh *mesh, int32_t cell, cell_geometry *geometry, vector *points)
{
    const int32_t *nodes = mesh_cell_corners(mesh, cell);
    int count = mesh_corner_count(mesh, cell);
    vector origin = node_point(mesh, nodes[0]);
    geometry->shape = mesh->cell_shape[cell];
    geometry->faces = mesh_face_table(mesh, cell);
    geometry->node_count = count;
    geometry->origin = origin;
    for (int i = 0; i < count; i++) {
        vector point = node_point(mesh, nodes[i]);
        vector way = minus(point, origin);
        if (mesh->grid.step[0] > 0)
            point = way = in_grid_steps(&mesh->grid, origin, way);
        geometry->corners[i] = way;
        if (points)
            points[i] = point;
    }
}

void geometry_corners(const ff_mesh *mesh, int32_t cell, cell_geometry *geometry)
{
    gather(mesh, cell, geometry, NULL);
}

/* Returns the volume of the cone from the first corner to the face, times the dimension. The area is from
 * `points`, and so does not depend on the cell's origin. */
MESH_UNROLLED double measure_face(cell_geometry *geometry, const vector *points, int place, int size)
{
    const uint16_t *face = table_face(geometry->faces, place);
    vector area = area_of(points, face, size), middle = middle_of(geometry->corners, face, size);
    geometry->face_area[place] = area;
    geometry->face_middle[place] = middle;
    return dot(size < 4 ? geometry->corners[face[0]] : middle, area);
}

void geometry_of_cell(const ff_mesh *mesh, int32_t cell, cell_geometry *geometry)
{
    vector points[FF_MAX_CELL_NODES];
    gather(mesh, cell, geometry, points);
    double cones = 0;
    for (int place = 0; place < table_faces(geometry->faces); place++)
        cones += BY_FACE_SIZE(table_face_size(geometry->faces, place), measure_face, geometry, points, place);
    geometry->volume = cones / mesh_shapes[geometry->shape].dimension;
}

bool geometry_move_to_cell(const ff_mesh *mesh, int32_t cell, cell_geometry *geometry)
{
    const int32_t *nodes = mesh_cell_corners(mesh, cell);
    vector origin = node_point(mesh, nodes[0]);
    bool is_alike =
        mesh->grid.step[0] > 0 && geometry->node_count > 0 && geometry->shape == mesh->cell_shape[cell];
    for (int i = 1; is_alike && i < geometry->node_count; i++) {
        vector way = in_grid_steps(&mesh->grid, origin, minus(node_point(mesh, nodes[i]), origin));
        is_alike = way.x == geometry->corners[i].x && way.y == geometry->corners[i].y &&
                   way.z == geometry->corners[i].z;
    }
    geometry->origin = origin;
    if (!is_alike)
        geometry_of_cell(mesh, cell, geometry);
    return is_alike;
}

/* Sums over the triangles about a face's middle. Those that look backwards are kept apart. */
typedef struct {
    vector moment[2];
    double area[2];
} fan_sums;

MESH_UNROLLED fan_sums sum_fan(const vector *corners, const uint16_t *face, vector view, int size)
{
    vector middle = middle_of(corners, face, size), a = minus(corners[face[0]], middle);
    fan_sums sums = {0};
    for (int i = 0; i < size; i++) {
        vector b = minus(corners[face[i + 1 < size ? i + 1 : 0]], middle);
        double part = dot(cross(a, b), view);
        if (part < 0) { /* an index would keep the sums out of registers */
            sums.moment[1] = plus(sums.moment[1], scaled(plus(a, b), part));
            sums.area[1] += part;
        } else {
            sums.moment[0] = plus(sums.moment[0], scaled(plus(a, b), part));
            sums.area[0] += part;
        }
        a = b;
    }
    return sums;
}

/* Parts of a concave face look backwards, and count as negative. So do those of a badly twisted one, where
 * that would throw the centroid far outside: a quadrilateral leaves them out, and a polygon if they are over
 * half the rest. */
vector geometry_centroid_shift(const cell_geometry *geometry, int place, vector view)
{
    int size = table_face_size(geometry->faces, place);
    fan_sums sums = BY_FACE_SIZE(size, sum_fan, geometry->corners, table_face(geometry->faces, place), view);
    double whole = sums.area[0] + sums.area[1];
    if (size > 4 && 3 * fabs(whole) > sums.area[0] - sums.area[1])
        return over(plus(sums.moment[0], sums.moment[1]), 3 * whole);
    /* A face far smaller than its cell may vanish in the rounding of its corners. */
    return sums.area[0] > 0 ? over(sums.moment[0], 3 * sums.area[0]) : (vector){0};
}

/* Adds the first moment, times 24, of the tetrahedron from the first corner to a triangle. */
static inline vector add_cone(vector moment, vector a, vector b, vector c)
{
    return plus(moment, scaled(plus(plus(a, b), c), dot(a, cross(b, c))));
}

MESH_UNROLLED vector add_cones(vector moment, const cell_geometry *geometry, int place, int size)
{
    const vector *corners = geometry->corners;
    const uint16_t *face = table_face(geometry->faces, place);
    if (size == 3)
        return add_cone(moment, corners[face[0]], corners[face[1]], corners[face[2]]);
    for (int i = 0; i < size; i++)
        moment = add_cone(moment, corners[face[i]], corners[face[i + 1 < size ? i + 1 : 0]],
                          geometry->face_middle[place]);
    return moment;
}

static vector solid_centroid(const cell_geometry *geometry)
{
    vector moment = {0};
    for (int place = 0; place < table_faces(geometry->faces); place++)
        moment = BY_FACE_SIZE(table_face_size(geometry->faces, place), add_cones, moment, geometry, place);
    return over(moment, 24 * geometry->volume);
}

static vector polygon_centroid(const vector *corners, int count)
{
    double area = cross(corners[1], corners[2]).z;
    vector moment = scaled(plus(corners[1], corners[2]), area);
    for (int i = 3; i < count; i++) {
        double part = cross(corners[i - 1], corners[i]).z;
        moment = plus(moment, scaled(plus(corners[i - 1], corners[i]), part));
        area += part;
    }
    return over(moment, 3 * area);
}

vector geometry_centroid(const cell_geometry *geometry)
{
    const vector *c = geometry->corners;
    switch (geometry->shape) {
    case FF_TRIANGLE:
        return over(plus(c[1], c[2]), 3);
    case FF_TET:
        return scaled(plus(plus(c[1], c[2]), c[3]), 0.25);
    case FF_QUAD:
    case FF_POLYGON:
        return polygon_centroid(c, geometry->node_count);
    default:
        return solid_centroid(geometry);
    }
}
