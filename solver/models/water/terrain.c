#include "solver/models/water/terrain.h"

#include <math.h>
#include <string.h>

#include "reduce/ordered.h"
#include "solver/problem/corners.h"
#include "solver/problem/sample.h"

enum { FACES_WORTH_THREADS = 100000 };

/* Adds the risers that go up from a cell: each one's area, along its normal. Over the stairs of a bank they
 * add up to the bank's own. `turns` bring the cell into the axes of the sum. */
static void add_risers(const ff_mesh *mesh, const double *bed, int32_t cell, int turns, double sum[2])
{
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t entry = mesh->cell_faces[at], other = mesh_cell_across(mesh, entry);
        if (other == FF_NO_CELL || bed[other] <= bed[cell])
            continue;
        double area = (bed[other] - bed[cell]) * mesh->face_area[FF_ENTRY_SOURCE(entry)], normal[3];
        mesh_normal_of(mesh, entry, normal);
        if (turns != 0)
            mesh_turn(mesh, turns, normal);
        for (int axis = 0; axis < 2; axis++)
            sum[axis] += area * normal[axis];
    }
}

static double reach_of(const ff_mesh *mesh, int64_t face, int side)
{
    double offset[3], normal[3];
    mesh_offset_of(mesh, FF_ENTRY((int32_t)face, side), offset);
    mesh_normal_of(mesh, FF_ENTRY((int32_t)face, side), normal);
    return fabs(offset[0] * normal[0] + offset[1] * normal[1]);
}

/* In a diagonal ditch the risers of both banks cancel, and a bank runs as the ditch does. `entry` is the
 * foot's. False if that lies in none. */
static bool find_skew_in_ditch(const ff_mesh *mesh, const double *bed, int32_t foot, int32_t entry,
                               double *skew)
{
    ff_diagonal ways[4];
    for (int i = 0, count = corners_of_cell(mesh, bed, foot, ways); i < count; i++) {
        double course[2], n[3];
        if ((ways[i].out[0] != entry && ways[i].out[1] != entry) ||
            !corners_find_course(mesh, bed, ways + i, 0, course))
            continue;
        mesh_normal_of(mesh, entry, n);
        double towards = fmin(fmax(course[0] * n[0] + course[1] * n[1], 0), 0.999);
        *skew = n[0] * ways[i].apart[1] > n[1] * ways[i].apart[0] ? -towards : towards;
        return true;
    }
    return false;
}

/* From the risers of the foot and of its neighbours below the middle of the step. Those of the top would
 * bring in the far side of a narrow crest. */
static double skew_of(const ff_mesh *mesh, const double *bed, int64_t face)
{
    const int32_t *cells = mesh->face_cells[face];
    const double *n = mesh->face_normal + 2 * face;
    double step = bed[cells[1]] - bed[cells[0]], risers[2] = {0, 0}, sign = step > 0 ? 1 : -1;
    if (fabs(step) < 1e-9) /* m: round-off has no direction */
        return 0;
    int32_t foot = cells[step < 0];
    int turns = step < 0 ? mesh_turns_across(mesh, FF_ENTRY((int32_t)face, 0)) : 0;
    double skew;
    if (find_skew_in_ditch(mesh, bed, foot, FF_ENTRY((int32_t)face, step < 0), &skew))
        return skew;
    add_risers(mesh, bed, foot, turns, risers);
    for (int32_t at = mesh->cell_face_start[foot]; at < mesh->cell_face_start[foot + 1]; at++) {
        int32_t other = mesh_cell_across(mesh, mesh->cell_faces[at]);
        if (other != FF_NO_CELL && bed[other] - bed[foot] < fabs(step) / 2)
            add_risers(mesh, bed, other, turns + mesh_turns_across(mesh, mesh->cell_faces[at]), risers);
    }
    double across = fmax(sign * (risers[0] * n[0] + risers[1] * n[1]), fabs(step) * mesh->face_area[face]);
    double along = sign * (risers[1] * n[0] - risers[0] * n[1]);
    return along / sqrt(across * across + along * along + 1e-200);
}

static double describe_face(const ff_mesh *mesh, const double *bed, const double *manning, int32_t face)
{
    double friction = 0;
    for (int side = 0; side < 2; side++) {
        double roughness = manning[mesh->face_cells[face][side]];
        friction += roughness * roughness * reach_of(mesh, face, side);
    }
    uint64_t bits;
    memcpy(&bits, &friction, sizeof bits);
    bits = bits >> 32 << 32 | (uint64_t)fmin((skew_of(mesh, bed, face) + 1) * 0x1p31, UINT32_MAX);
    memcpy(&friction, &bits, sizeof bits);
    return friction;
}

static ff_status describe(const ff_problem *problem, const ff_mesh *mesh, double *bed, double *manning,
                          double *data, ff_error *error)
{
    FF_TRY(sample_material(problem, mesh, FF_INPUT_BED, bed, error));
    FF_TRY(sample_material(problem, mesh, FF_INPUT_MANNING, manning, error));
#pragma omp parallel for schedule(static) if (mesh->face_count > FACES_WORTH_THREADS)
    for (int32_t face = 0; face < mesh->face_count; face++)
        if (mesh->face_cells[face][1] != FF_NO_CELL)
            data[face] = describe_face(mesh, bed, manning, face);
    return FF_OK;
}

ff_status terrain_describe_faces(const ff_problem *problem, const ff_mesh *mesh, double *data,
                                 ff_error *error)
{
    FF_SCOPED double *values = NULL;
    FF_TRY(FF_NEW(values, 2 * (int64_t)mesh->cell_count, error));
    return describe(problem, mesh, values, values + mesh->cell_count, data, error);
}
