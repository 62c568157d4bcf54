#include "solver/space/face_data.h"

#include "solver/problem/sample.h"

enum { CHUNK = 1 << 13, MAX_FACE_POINTS = 7 * FF_MAX_FACE_NODES, MAX_POINTS = 8 * MAX_FACE_POINTS };

/* Points on some faces, each with the area vector that it stands for. */
typedef struct {
    int32_t count;
    int32_t index[CHUNK];
    double at[MAX_POINTS][3], area[MAX_POINTS][3], value[MAX_POINTS];
    int32_t cell[MAX_POINTS], face[MAX_POINTS];
} quadrature;

static void add_point(quadrature *points, const ff_mesh *mesh, int32_t face, const double *const corner[3],
                      const double share[3], const double area[3], double weight)
{
    int32_t i = points->count++;
    for (int a = 0; a < 3; a++) {
        double at = corner[0][a] + share[1] * (corner[1][a] - corner[0][a]) +
                    share[2] * (corner[2][a] - corner[0][a]);
        points->at[i][a] = a < mesh->dimension ? at : 0;
        points->area[i][a] = weight * area[a];
    }
    points->face[i] = face;
    points->cell[i] = mesh->face_cells[face][0];
}

/* Both rules are exact to degree 5, so a smooth field without divergence has almost none on the mesh. */
static void add_edge(quadrature *points, const ff_mesh *mesh, int32_t face, const double *from,
                     const double *to)
{
    static const double place[] = {0.1127016653792583, 0.5, 0.8872983346207417};
    static const double weight[] = {5.0 / 18, 8.0 / 18, 5.0 / 18};
    double area[3] = {0};
    for (int a = 0; a < 2; a++)
        area[a] = mesh->face_area[face] * mesh->face_normal[2 * (int64_t)face + a];
    for (int i = 0; i < 3; i++) {
        double ring =
            mesh->axisymmetric ? 1 + (place[i] - 0.5) * (to[1] - from[1]) * face_per_radius(mesh, face) : 1;
        add_point(points, mesh, face, (const double *[]){from, to, to}, (double[]){0, place[i], 0}, area,
                  ring * weight[i]);
    }
}

/* Radon's seven points. */
static void add_triangle(quadrature *points, const ff_mesh *mesh, int32_t face, const double *const corner[3])
{
    static const double side[] = {0.10128650732345633, 0.47014206410511505};
    static const double weight[] = {0.12593918054482717, 0.13239415278850616};
    double u[3], v[3], area[3];
    for (int a = 0; a < 3; a++) {
        u[a] = corner[1][a] - corner[0][a];
        v[a] = corner[2][a] - corner[0][a];
    }
    for (int a = 0; a < 3; a++)
        area[a] = 0.5 * (u[(a + 1) % 3] * v[(a + 2) % 3] - u[(a + 2) % 3] * v[(a + 1) % 3]);
    add_point(points, mesh, face, corner, (double[]){1.0 / 3, 1.0 / 3, 1.0 / 3}, area, 0.225);
    for (int i = 0; i < 6; i++) {
        double share[3] = {side[i / 3], side[i / 3], side[i / 3]};
        share[i % 3] = 1 - 2 * side[i / 3];
        add_point(points, mesh, face, corner, share, area, weight[i / 3]);
    }
}

static void add_face(quadrature *points, const ff_mesh *mesh, int32_t face)
{
    int32_t nodes[FF_MAX_FACE_NODES];
    int count = mesh_face_nodes(mesh, face, nodes);
    if (count == 2)
        add_edge(points, mesh, face, mesh->points[nodes[0]], mesh->points[nodes[1]]);
    for (int i = 2; i < count; i++)
        add_triangle(
            points, mesh, face,
            (const double *[]){mesh->points[nodes[0]], mesh->points[nodes[i - 1]], mesh->points[nodes[i]]});
}

static ff_status add_to_means(const ff_space *space, int input, quadrature *points, double *row,
                              ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    ff_points places = {points->count, (const double(*)[3])points->at, points->cell, false};
    for (int a = 0; a < mesh->dimension; a++) {
        FF_TRY(sample_points(space->problem->materials.of[input + a], FF_ANY_SIGN, &places, mesh->dimension,
                             mesh->part.number, 0, points->value, error));
        for (int32_t i = 0; i < points->count; i++)
            row[points->face[i]] += points->value[i] * points->area[i][a] / mesh->face_area[points->face[i]];
    }
    return FF_OK;
}

static ff_status normal_means(const ff_space *space, int input, const ff_places *faces, quadrature *points,
                              double *row, ff_error *error)
{
    for (int32_t i = 0; i < faces->count;) {
        points->count = 0;
        while (i < faces->count && points->count <= MAX_POINTS - MAX_FACE_POINTS)
            add_face(points, space->mesh, faces->index[i++]);
        FF_TRY(add_to_means(space, input, points, row, error));
    }
    return FF_OK;
}

static ff_status fill_row(const ff_space *space, int input, quadrature *points, double *row, ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    for (int32_t first = 0; first < mesh->face_count; first += CHUNK) {
        ff_places faces = {mesh, true, mesh->face_count - first < CHUNK ? mesh->face_count - first : CHUNK,
                           points->index};
        for (int32_t i = 0; i < faces.count; i++)
            points->index[i] = first + i;
        if (ff_inputs[input].vector)
            FF_TRY(normal_means(space, input, &faces, points, row, error));
        else
            FF_TRY(sample_places(space->problem->materials.of[input], ff_inputs[input].sign, &faces, 0,
                                 row + first, error));
    }
    return FF_OK;
}

ff_status face_data_create(const ff_space *space, double **data, ff_error *error)
{
    int64_t faces = space->mesh->face_count;
    FF_SCOPED quadrature *points = NULL;
    FF_TRY(FF_NEW(*data, space->host->sizes.face_data * faces, error));
    if (space->hooks)
        return space->hooks->describe_faces(space->problem, space->mesh, *data, error);
    FF_TRY(FF_NEW(points, space->host->sizes.face_data > 0, error));
    for (int input = 0, row = 0; input < FF_INPUT_COUNT; input++) {
        if (!(space->problem->model->face_materials & FF_BIT(input)))
            continue;
        if (space->problem->materials.of[input])
            FF_TRY(fill_row(space, input, points, *data + row * faces, error));
        row++;
    }
    return FF_OK;
}
