#include "solver/models/water/terrain.h"

#include <math.h>
#include <string.h>

#include "reduce/ordered.h"
#include "solver/problem/corners.h"
#include "solver/problem/sample_cells.h"

/* The risers that go up from a cell: the sum of each one's area along its normal, in the cell's own axes.
 * Over the stairs of a bank they add up to the bank's own. */
static void sum_risers(const ff_mesh *mesh, const double *bed, int32_t cell, double sum[2])
{
    double x = 0, y = 0;
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t entry = mesh->cell_faces[at], other = mesh_cell_across(mesh, entry);
        if (other == FF_NO_CELL || bed[other] <= bed[cell])
            continue;
        double area = (bed[other] - bed[cell]) * mesh->face_area[FF_ENTRY_SOURCE(entry)], normal[3];
        mesh_normal_of(mesh, entry, normal);
        x += area * normal[0];
        y += area * normal[1];
    }
    sum[0] = x, sum[1] = y;
}

/* The lower cell of some steps, and what those share. */
typedef struct {
    int32_t cell;
    int way_count;
    ff_diagonal ways[4];
    const double (*risers)[2]; /* of all cells */
} foot;

/* In a diagonal ditch the risers of both banks cancel, and a bank runs as the ditch does. `entry` is the
 * foot's. False if that lies in none. */
static bool find_skew_in_ditch(const ff_mesh *mesh, const double *bed, const foot *low, int32_t entry,
                               double *skew)
{
    for (const ff_diagonal *way = low->ways; way < low->ways + low->way_count; way++) {
        double course[2], n[3];
        if ((way->out[0] != entry && way->out[1] != entry) || !corners_find_course(mesh, bed, way, 0, course))
            continue;
        mesh_normal_of(mesh, entry, n);
        double towards = fmin(fmax(course[0] * n[0] + course[1] * n[1], 0), 0.999);
        *skew = n[0] * way->apart[1] > n[1] * way->apart[0] ? -towards : towards;
        return true;
    }
    return false;
}

static void add_turned(const ff_mesh *mesh, const double risers[2], int turns, double sum[2])
{
    double turned[3] = {risers[0], risers[1]};
    if (turns != 0)
        mesh_turn(mesh, turns, turned);
    sum[0] += turned[0], sum[1] += turned[1];
}

/* Adds the risers of the foot and of its neighbours that are less than `height` above it. `turns` bring the
 * foot into the axes of the sum. */
static void add_risers_around(const ff_mesh *mesh, const double *bed, const foot *low, double height,
                              int turns, double sum[2])
{
    add_turned(mesh, low->risers[low->cell], turns, sum);
    for (int32_t at = mesh->cell_face_start[low->cell]; at < mesh->cell_face_start[low->cell + 1]; at++) {
        int32_t entry = mesh->cell_faces[at], other = mesh_cell_across(mesh, entry);
        if (other != FF_NO_CELL && bed[other] - bed[low->cell] < height)
            add_turned(mesh, low->risers[other], turns + mesh_turns_across(mesh, entry), sum);
    }
}

/* From the risers below the middle of the step. Those of the top would bring in the far side of a narrow
 * crest. */
static double skew_of(const ff_mesh *mesh, const double *bed, const foot *low, int32_t entry)
{
    int64_t face = FF_ENTRY_SOURCE(entry);
    const double *n = mesh->face_normal + 2 * face;
    double rise = bed[mesh_cell_across(mesh, entry)] - bed[low->cell], sign = 1 - 2 * FF_ENTRY_SIDE(entry),
           skew;
    if (rise < 1e-9) /* m: round-off has no direction */
        return 0;
    if (find_skew_in_ditch(mesh, bed, low, entry, &skew))
        return skew;
    int turns = FF_ENTRY_SIDE(entry) ? mesh_turns_across(mesh, entry ^ 1) : 0;
    double risers[2] = {0};
    add_risers_around(mesh, bed, low, rise / 2, turns, risers);
    double across = sign * (risers[0] * n[0] + risers[1] * n[1]), least = rise * mesh->face_area[face];
    double along = sign * (risers[1] * n[0] - risers[0] * n[1]);
    across = across > least ? across : least;
    return along / sqrt(across * across + along * along + 1e-200);
}

static double describe_face(const ff_mesh *mesh, const double *manning, int64_t face, double skew)
{
    const double *normal = mesh->face_normal + 2 * face;
    double friction = 0, share = (skew + 1) * 0x1p31;
    for (int side = 0; side < 2; side++) {
        const float *offset = mesh->face_offset + 4 * face + 2 * (int64_t)side;
        double roughness = manning[mesh->face_cells[face][side]], seen[3] = {normal[0], normal[1]};
        if (mesh->face_turns)
            mesh_normal_of(mesh, FF_ENTRY((int32_t)face, side), seen);
        friction += roughness * roughness * fabs(offset[0] * seen[0] + offset[1] * seen[1]);
    }
    uint64_t bits;
    memcpy(&bits, &friction, sizeof bits);
    bits = bits >> 32 << 32 | (share < UINT32_MAX ? (uint32_t)share : UINT32_MAX);
    memcpy(&friction, &bits, sizeof bits);
    return friction;
}

/* A face between two cells is described from the lower, or from its owner if they are level. */
static void describe_from(const ff_mesh *mesh, const double *bed, const double *manning,
                          const double (*risers)[2], int32_t cell, double *data)
{
    foot low;
    low.cell = cell, low.risers = risers;
    low.way_count = bed ? corners_of_cell(mesh, bed, cell, low.ways) : 0;
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t entry = mesh->cell_faces[at], face = FF_ENTRY_SOURCE(entry);
        const int32_t *cells = mesh->face_cells[face];
        if (cells[1] != FF_NO_CELL && FF_ENTRY_SIDE(entry) == (bed && bed[cells[1]] < bed[cells[0]]))
            data[face] = describe_face(mesh, manning, face, bed ? skew_of(mesh, bed, &low, entry) : 0);
    }
}

ff_status terrain_describe_faces(const ff_problem *problem, const ff_mesh *mesh, double *data,
                                 ff_error *error)
{
    FF_SCOPED double *manning = NULL;
    FF_SCOPED double(*risers)[2] = NULL;
    int32_t uneven = problem->bed ? mesh->cell_count : 0;
    FF_TRY(FF_NEW(manning, mesh->cell_count, error));
    FF_TRY(FF_NEW(risers, uneven, error));
#pragma omp parallel for if (uneven > FF_CELLS_WORTH_THREADS)
    for (int32_t cell = 0; cell < uneven; cell++)
        sum_risers(mesh, problem->bed, cell, risers[cell]);
    FF_TRY(sample_material(problem, mesh, FF_INPUT_MANNING, manning, error));
    ff_touch(data, (size_t)mesh->face_count * sizeof *data);
#pragma omp parallel for schedule(dynamic, 16384) if (mesh->cell_count > FF_CELLS_WORTH_THREADS)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        describe_from(mesh, problem->bed, manning, (const double(*)[2])risers, cell, data);
    return FF_OK;
}
