/* A mesh's life, its extent and its messages. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mesh/builder.h"
#include "mesh/text/text.h"

ff_status mesh_begin(ff_mesh *mesh, const char *source, ff_error *error)
{
    FF_TRY(text_duplicate(source, strlen(source), &mesh->source, error));
    return FF_NEW(mesh->builder, 1, error);
}

ff_status mesh_finish_as_stated(ff_mesh *mesh, ff_error *error)
{
    FF_TRY(mesh_set_axisymmetric(mesh, mesh->axisymmetric, error));
    FF_TRY(mesh_find_faces(mesh, error));
    FF_TRY(mesh_join_stated_pairs(mesh, error));
    return mesh_measure(mesh, error);
}

ff_status mesh_check_size(const ff_mesh *mesh, double cells, double nodes, ff_error *error)
{
    if (cells > FF_MAX_CELLS)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: %.15g cells are over the limit of %d", mesh->source, cells,
                       FF_MAX_CELLS);
    if (nodes > FF_MAX_NODES)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: %.15g nodes are over the limit of %d", mesh->source, nodes,
                       FF_MAX_NODES);
    return FF_OK;
}

ff_status mesh_allocate_cells(ff_mesh *mesh, int32_t count, size_t corners, ff_error *error)
{
    mesh->cell_count = count;
    FF_TRY(FF_NEW(mesh->cell_shape, count, error));
    FF_TRY(FF_NEW(mesh->cell_node_start, count + 1, error));
    return FF_NEW(mesh->cell_nodes, corners, error);
}

ff_status mesh_make_blank(const char *source, int64_t nodes, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(mesh_begin(mesh, source, error));
    FF_TRY(mesh_check_size(mesh, 0, (double)nodes, error));
    mesh->node_count = (int32_t)nodes;
    return FF_NEW(mesh->points, nodes, error);
}

void mesh_drop_cells(ff_mesh *mesh)
{
    free(mesh->cell_shape);
    free(mesh->cell_node_start);
    free(mesh->cell_nodes);
    free(mesh->face_table_start);
    free(mesh->face_tables);
    mesh->cell_shape = NULL;
    mesh->cell_node_start = mesh->cell_nodes = NULL;
    mesh->face_table_start = NULL;
    mesh->face_tables = NULL;
}

void mesh_drop_builder(ff_mesh *mesh)
{
    if (!mesh->builder)
        return;
    free(mesh->builder->marks.items);
    free(mesh->builder->mark_nodes.items);
    free(mesh->builder->side_cells);
    free(mesh->builder->side_turns);
    free(mesh->builder->grid_corners);
    free(mesh->builder->partners);
    free(mesh->builder->open_sides);
    free(mesh->builder->baffle_sides.items);
    free(mesh->builder->strays);
    free(mesh->builder->twins.items);
    for (size_t i = 0; i < mesh->builder->doubts.count; i++) {
        free(mesh->builder->doubts.items[i].boundary);
        free(mesh->builder->doubts.items[i].cause);
    }
    free(mesh->builder->doubts.items);
    free(mesh->builder);
    mesh->builder = NULL;
}

void mesh_drop_face_geometry(ff_mesh *mesh)
{
    free(mesh->face_normal);
    free(mesh->face_area);
    free(mesh->face_offset);
    mesh->face_normal = mesh->face_area = NULL;
    mesh->face_offset = NULL;
}

void mesh_destroy(ff_mesh *mesh)
{
    for (int i = 0; i < mesh->boundary_count; i++)
        mesh_destroy_group(&mesh->boundaries[i]);
    for (int i = 0; i < mesh->interior_group_count; i++)
        mesh_destroy_group(&mesh->interior_groups[i]);
    for (int i = 0; i < mesh->zone_count; i++)
        mesh_destroy_group(&mesh->zones[i]);
    for (int i = 0; i < mesh->stated_side_count; i++)
        mesh_destroy_group(&mesh->stated_sides[i]);
    for (int i = 0; i < mesh->warning_count; i++)
        free(mesh->warnings[i]);
    void *arrays[] = {mesh->source,           mesh->points,      mesh->face_turns,      mesh->stated_sides,
                      mesh->cell_center,      mesh->cell_volume, mesh->face_cells,      mesh->face_place,
                      mesh->face_normal,      mesh->face_area,   mesh->face_offset,     mesh->cell_faces,
                      mesh->cell_face_start,  mesh->boundaries,  mesh->boundary_faces,  mesh->zones,
                      mesh->grid.position,    mesh->warnings,    mesh->part.number,     mesh->part.owner,
                      mesh->part.node_number, mesh->on_baffle,   mesh->interior_groups, mesh->periods};
    for (int i = 0; i < FF_LENGTH(arrays); i++)
        free(arrays[i]);
    mesh_drop_cells(mesh);
    mesh_drop_builder(mesh);
    *mesh = (ff_mesh){0};
}

void mesh_scale(ff_mesh *mesh, double factor)
{
    for (int32_t node = 0; node < mesh->node_count; node++)
        for (int axis = 0; axis < 3; axis++)
            mesh->points[node][axis] *= factor;
    for (int axis = 0; axis < 3; axis++)
        mesh->grid.step[axis] *= factor;
}

void mesh_bounds(const ff_mesh *mesh, double low[3], double high[3])
{
    if (mesh->part.ranks) {
        memcpy(low, mesh->part.low, sizeof mesh->part.low);
        memcpy(high, mesh->part.high, sizeof mesh->part.high);
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = INFINITY;
        high[axis] = -INFINITY;
    }
    int32_t corners = mesh->cell_node_start[mesh->cell_count];
#pragma omp parallel for reduction(min                                                                       \
                                   : low[:3]) reduction(max                                                  \
                                                        : high[:3]) if (corners > 8 * MESH_PARALLEL_FROM)
    for (int32_t i = 0; i < corners; i++)
        for (int axis = 0; axis < 3; axis++) {
            double x = mesh->points[mesh->cell_nodes[i]][axis];
            low[axis] = x < low[axis] ? x : low[axis];
            high[axis] = x > high[axis] ? x : high[axis];
        }
}

ff_status mesh_warn(ff_mesh *mesh, ff_error *error, const char *format, ...)
{
    if (mesh->warning_count == MESH_MAX_WARNINGS)
        return FF_OK;
    if (!mesh->warnings)
        FF_TRY(FF_NEW(mesh->warnings, MESH_MAX_WARNINGS, error));
    char line[MESH_WARNING_BYTES] = "further warnings about the mesh are left out";
    if (mesh->warning_count < MESH_MAX_WARNINGS - 1) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(line, sizeof line, format, arguments);
        va_end(arguments);
    }
    return text_duplicate(line, strlen(line), &mesh->warnings[mesh->warning_count++], error);
}

ff_place_text mesh_place_of_nodes(const ff_mesh *mesh, const int32_t *nodes, int count)
{
    double mean[3] = {0};
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            mean[axis] += mesh->points[nodes[i]][axis] / count;
    return place_text(mean, mesh->dimension);
}

ff_place_text mesh_place_of_cell(const ff_mesh *mesh, int32_t cell)
{
    return mesh_place_of_nodes(mesh, mesh_cell_corners(mesh, cell), mesh_corner_count(mesh, cell));
}

ff_place_text mesh_place_of_side(const ff_mesh *mesh, mesh_side side)
{
    int32_t nodes[FF_MAX_FACE_NODES];
    int count = side_nodes(mesh, side, nodes);
    return mesh_place_of_nodes(mesh, nodes, count);
}

int64_t mesh_accumulate(int32_t *starts, int32_t count)
{
    enum { RUNS = 256 };
    int64_t before[RUNS + 1] = {0};
#pragma omp parallel if (count > 8 * MESH_PARALLEL_FROM)
    {
#pragma omp for
        for (int64_t run = 0; run < RUNS; run++)
            for (int64_t i = count * run / RUNS; i < count * (run + 1) / RUNS; i++)
                before[run + 1] += starts[i + 1];
#pragma omp single
        for (int run = 0; run < RUNS; run++)
            before[run + 1] += before[run];
#pragma omp for
        for (int64_t run = 0; run < RUNS; run++)
            for (int64_t i = count * run / RUNS, total = before[run]; i < count * (run + 1) / RUNS; i++)
                starts[i + 1] = (int32_t)(total += starts[i + 1]);
    }
    return before[RUNS];
}

ff_status mesh_pick_cells(const ff_mesh *mesh, mesh_cell_test *test, ff_group *picked, ff_error *error)
{
    FF_SCOPED uint8_t *passes = NULL;
    FF_TRY(FF_NEW(passes, mesh->cell_count, error));
    int32_t count = 0;
#pragma omp parallel for reduction(+ : count) if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        count += passes[cell] = test(mesh, cell);
    FF_TRY(FF_NEW(picked->members, count, error));
    for (const uint8_t *next = passes; picked->count < count; next++) {
        next = memchr(next, true, (size_t)(passes + mesh->cell_count - next));
        picked->members[picked->count++] = (int32_t)(next - passes);
    }
    return FF_OK;
}
