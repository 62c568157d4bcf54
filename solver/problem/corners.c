#include "solver/problem/corners.h"

#include <stdlib.h>

#include "solver/problem/saddle.h"
#include "solver/problem/sample_cells.h"

/* Other meshes do not follow pixels, and a sector must equal its annulus. */
static bool has_corners(const ff_mesh *mesh)
{
    return mesh->grid.cells[0] > 0 && !mesh->face_turns;
}

static bool is_quadrilateral(const ff_mesh *mesh, int32_t cell)
{
    return cell != FF_NO_CELL && mesh->cell_shape[cell] == FF_QUAD;
}

static void add_step(const ff_mesh *mesh, int32_t entry, double way[2])
{
    double own[3], across[3];
    mesh_offset_of(mesh, entry, own);
    mesh_offset_across(mesh, entry, across);
    for (int axis = 0; axis < 2; axis++)
        way[axis] += own[axis] - across[axis];
}

/* Periodic sides can join four cells in a ring that has no corner. Its two ways then differ. */
static bool goes_round_a_corner(const ff_mesh *mesh, ff_diagonal *it)
{
    double ways[2][2] = {{0}};
    for (int side = 0; side < 2; side++)
        add_step(mesh, it->out[side], ways[side]), add_step(mesh, it->in[side], ways[side]);
    for (int axis = 0; axis < 2; axis++)
        it->apart[axis] = 0.5 * (ways[0][axis] + ways[1][axis]);
    return fabs(ways[0][0] - ways[1][0]) + fabs(ways[0][1] - ways[1][1]) <
           1e-3 * (fabs(it->apart[0]) + fabs(it->apart[1]));
}

static bool find_far_cell(const ff_mesh *mesh, const double *bed, ff_diagonal *it)
{
    double highest = fmin(bed[it->sides[0]], bed[it->sides[1]]) - FF_LEAST_SILL;
    for (int i = 0; i < 4; i++) {
        it->in[0] = mesh->cell_faces[mesh->cell_face_start[it->sides[0]] + i];
        it->far = mesh_cell_across(mesh, it->in[0]);
        if (it->in[0] == (it->out[0] ^ 1) || !is_quadrilateral(mesh, it->far) || !(bed[it->far] < highest))
            continue;
        for (int j = 0; j < 4; j++) {
            it->in[1] = mesh->cell_faces[mesh->cell_face_start[it->sides[1]] + j];
            if (it->far == mesh_cell_across(mesh, it->in[1]) && goes_round_a_corner(mesh, it))
                return true;
        }
    }
    return false;
}

int corners_of_cell(const ff_mesh *mesh, const double *bed, int32_t cell, ff_diagonal found[4])
{
    int32_t banks[4];
    int bank_count = 0, count = 0;
    for (int k = 0; k < 4 && is_quadrilateral(mesh, cell) && has_corners(mesh); k++) {
        int32_t entry = mesh->cell_faces[mesh->cell_face_start[cell] + k],
                side = mesh_cell_across(mesh, entry);
        if (is_quadrilateral(mesh, side) && bed[side] > bed[cell] + FF_LEAST_SILL)
            banks[bank_count++] = entry;
    }
    for (int i = 0; i < bank_count; i++)
        for (int j = i + 1; j < bank_count && count < 4; j++) {
            found[count] =
                (ff_diagonal){.sides = {mesh_cell_across(mesh, banks[i]), mesh_cell_across(mesh, banks[j])},
                              .out = {banks[i], banks[j]}};
            count +=
                found[count].sides[0] != found[count].sides[1] && find_far_cell(mesh, bed, found + count);
        }
    return count;
}

static int32_t cell_opposite(const ff_mesh *mesh, int32_t entry)
{
    int32_t cell = mesh->face_cells[FF_ENTRY_SOURCE(entry)][FF_ENTRY_SIDE(entry)], opposite = entry;
    double least = INFINITY, normal[3], other[3];
    mesh_normal_of(mesh, entry, normal);
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        mesh_normal_of(mesh, mesh->cell_faces[at], other);
        double cosine = normal[0] * other[0] + normal[1] * other[1];
        if (cosine < least)
            least = cosine, opposite = mesh->cell_faces[at];
    }
    return mesh_cell_across(mesh, opposite);
}

static double bed_opposite(const ff_mesh *mesh, const double *bed, int32_t entry)
{
    int32_t cell = cell_opposite(mesh, entry);
    return cell == FF_NO_CELL ? NAN : bed[cell];
}

static void to_unit_length(double vector[2])
{
    double length = sqrt(vector[0] * vector[0] + vector[1] * vector[1]);
    vector[0] /= length, vector[1] /= length;
}

bool corners_find_course(const ff_mesh *mesh, const double *bed, const ff_diagonal *way, int end,
                         double course[2])
{
    int banks = 0;
    double straight[2] = {0, 0};
    for (int side = 0; side < 2; side++) {
        int32_t entry = end ? way->in[side] ^ 1 : way->out[side];
        double half = 0.5 * (bed[mesh_cell_across(mesh, entry ^ 1)] + bed[way->sides[side]]);
        double beyond = bed_opposite(mesh, bed, entry);
        banks += beyond >= half;
        if (beyond < half)
            add_step(mesh, end ? entry ^ 1 : entry, straight);
    }
    for (int axis = 0; axis < 2; axis++)
        course[axis] = straight[0] != 0 || straight[1] != 0 ? straight[axis] : way->apart[axis];
    to_unit_length(course);
    return banks > 0;
}

/* It faces along the ditch, and is as wide as gives that its cells' volume. */
static ff_corner describe(const ff_mesh *mesh, const double *bed, int32_t cell, const ff_diagonal *way)
{
    ff_corner corner = {
        .cells = {cell, way->far}, .gate = -1, .bank = fmin(bed[way->sides[0]], bed[way->sides[1]])};
    double course[2];
    for (int end = 0; end < 2; end++) {
        corners_find_course(mesh, bed, way, end, course);
        corner.normal[0] += course[0], corner.normal[1] += course[1];
    }
    to_unit_length(corner.normal);
    corner.length = way->apart[0] * corner.normal[0] + way->apart[1] * corner.normal[1];
    corner.width = fmin(mesh->cell_volume[cell], mesh->cell_volume[way->far]) / corner.length;
    return corner;
}

static bool is_ditch(const ff_mesh *mesh, const double *bed, int32_t cell, const ff_diagonal *it)
{
    ff_saddle saddle = {.low = {bed[cell], bed[it->far]}, .high = {bed[it->sides[0]], bed[it->sides[1]]}};
    for (int side = 0; side < 2; side++) {
        saddle.beyond_low[0][side] = bed_opposite(mesh, bed, it->out[side]);
        saddle.beyond_low[1][side] = bed_opposite(mesh, bed, it->in[side] ^ 1);
        saddle.beyond_high[side][0] = bed_opposite(mesh, bed, it->in[side]);
        saddle.beyond_high[side][1] = bed_opposite(mesh, bed, it->out[side] ^ 1);
    }
    return saddle_is_ditch(&saddle);
}

/* The ditches from a cell to later ones. `corners` may be NULL. */
static int list_ditches(const ff_mesh *mesh, const double *bed, int32_t cell, ff_corner *corners)
{
    ff_diagonal ways[4];
    int count = 0;
    for (int i = 0, all = corners_of_cell(mesh, bed, cell, ways); i < all; i++) {
        const ff_diagonal *it = ways + i;
        if (it->far <= cell || !(mesh_owns(mesh, cell) || mesh_owns(mesh, it->far)) ||
            !is_ditch(mesh, bed, cell, it))
            continue;
        if (corners)
            corners[count] = describe(mesh, bed, cell, it);
        count++;
    }
    return count;
}

ff_status corners_find(ff_problem *problem, ff_error *error)
{
    const ff_mesh *mesh = problem->mesh;
    const double *bed = problem->bed;
    if (!bed || !has_corners(mesh))
        return FF_OK;
    FF_SCOPED uint8_t *counts = NULL;
    FF_TRY(FF_NEW(counts, mesh->cell_count, error));
    int32_t count = 0;
#pragma omp parallel for schedule(static) reduction(+ : count) if (mesh->cell_count > FF_CELLS_WORTH_THREADS)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        count += counts[cell] = (uint8_t)list_ditches(mesh, bed, cell, NULL);
    FF_TRY(count > 0 ? PROBLEM_NEW(problem, problem->corners, count, error) : FF_OK);
    for (int32_t cell = 0; problem->corner_count < count; cell++)
        if (counts[cell] > 0)
            problem->corner_count += list_ditches(mesh, bed, cell, problem->corners + problem->corner_count);
    return FF_OK;
}
