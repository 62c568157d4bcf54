#include "solver/engine/stencil.h"

#include <math.h>
#include <stdlib.h>

#include "mesh/list.h"
#include "reduce/ordered.h"
#include "solver/engine/matrix.h"

typedef struct {
    int count;
    int32_t cell[FF_MOST_STENCIL];
    double away[FF_MOST_STENCIL][3];
    double distance_squared[FF_MOST_STENCIL];
    int32_t face[FF_MOST_STENCIL]; /* the last one on the way */
} neighbourhood;

/* Of the neighbours' directions: 1 if they cover all axes evenly, 0 if they miss one. */
static const double well_spread = 0.3;

/* A direction that has less than this share of the best one's coverage gets no gradient. */
static const double least_coverage = 0.02;

static void offset_of(const ff_mesh *mesh, int32_t entry, double offset[3])
{
    const float *stored = mesh->face_offset + (int64_t)entry * mesh->dimension;
    offset[0] = stored[0];
    offset[1] = stored[1];
    offset[2] = mesh->dimension == 3 ? stored[2] : 0;
}

/* The map under which the cell is round. Judging directions after it makes a thin cell no worse than a square
 * one. It is the inverse of the Cholesky factor of the face offsets' second moment. */
static matrix rounding_map(const ff_mesh *mesh, int32_t cell)
{
    matrix m = {0};
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        double offset[3];
        offset_of(mesh, mesh->cell_faces[at], offset);
        add_outer(&m, 1, offset);
    }
    double floor = 1e-14 * (m.at[0][0] + m.at[1][1] + m.at[2][2]);
    double a = 1 / sqrt(m.at[0][0] + floor), ba = m.at[1][0] * a, ca = m.at[2][0] * a;
    double b = 1 / sqrt(m.at[1][1] + floor - ba * ba), cb = (m.at[2][1] - ca * ba) * b;
    double c = mesh->dimension == 3 ? 1 / sqrt(m.at[2][2] + floor - ca * ca - cb * cb) : 0;
    return (matrix){{{a, 0, 0}, {-ba * a * b, b, 0}, {(ba * cb * b - ca) * a * c, -cb * b * c, c}}};
}

static bool already_has(const neighbourhood *near, int32_t cell, const double away[3], double tolerance)
{
    for (int i = 0; i < near->count; i++) {
        if (near->cell[i] != cell)
            continue;
        double gap[3] = {away[0] - near->away[i][0], away[1] - near->away[i][1], away[2] - near->away[i][2]};
        if (dot3(gap, gap) <= tolerance)
            return true;
    }
    return false;
}

/* Adds the neighbours of `from`, which lies at `base`. Going by the faces' offsets also crosses periodic
 * pairs. */
static void add_neighbours(const ff_mesh *mesh, int32_t center, int32_t from, const double base[3],
                           neighbourhood *near)
{
    for (int32_t at = mesh->cell_face_start[from]; at < mesh->cell_face_start[from + 1]; at++) {
        int32_t entry = mesh->cell_faces[at];
        int32_t cell = mesh->face_cells[FF_ENTRY_SOURCE(entry)][1 - FF_ENTRY_SIDE(entry)];
        if (cell == FF_NO_CELL)
            continue;
        double out[3], back[3], away[3];
        offset_of(mesh, entry, out);
        offset_of(mesh, entry ^ 1, back);
        for (int a = 0; a < 3; a++)
            away[a] = base[a] + (out[a] - back[a]);
        double tolerance = 1e-10 * (dot3(base, base) + dot3(out, out) + dot3(back, back));
        if ((cell == center && dot3(away, away) <= tolerance) || already_has(near, cell, away, tolerance) ||
            near->count == FF_MOST_STENCIL)
            continue;
        near->cell[near->count] = cell;
        for (int a = 0; a < 3; a++)
            near->away[near->count][a] = away[a];
        near->distance_squared[near->count] = dot3(away, away);
        near->face[near->count] = FF_ENTRY_SOURCE(entry);
        near->count++;
    }
}

/* The mean of the outer products of the neighbours' directions, scaled to the identity for even coverage. */
static matrix coverage_of(const neighbourhood *near, const matrix *rounding, int dimension)
{
    matrix coverage = {0};
    for (int i = 0; i < near->count; i++) {
        double away[3];
        apply(rounding, near->away[i], away);
        add_outer(&coverage, dimension / (near->count * dot3(away, away)), away);
    }
    if (dimension == 2)
        coverage.at[2][2] = 1;
    return coverage;
}

/* The directions in which the neighbours tell the gradient, as rows; returns how many. A mesh that is one
 * cell thick has fewer than it has dimensions. */
static int known_directions(matrix coverage, const matrix *rounding, int dimension, matrix *basis)
{
    matrix vectors = diagonalise(&coverage);
    int count = 0;
    *basis = (matrix){0};
    for (int i = 0; i < dimension; i++) {
        if (coverage.at[i][i] < least_coverage * dimension)
            continue;
        for (int a = 0; a < 3; a++)
            for (int k = 0; k < 3; k++)
                basis->at[count][a] += vectors.at[i][k] * rounding->at[k][a];
        count++;
    }
    return count;
}

/* Seen from a sliver among round cells, all neighbours lie across it. So where a cell may be a sliver, plain
 * distances get a second opinion. */
static int wide_directions(const neighbourhood *near, const matrix *rounding, int dimension,
                           bool may_be_sliver, matrix *basis)
{
    static const matrix plain = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    int directions = known_directions(coverage_of(near, rounding, dimension), rounding, dimension, basis);
    matrix whole;
    if (directions == dimension || !may_be_sliver ||
        known_directions(coverage_of(near, &plain, dimension), &plain, dimension, &whole) < dimension)
        return directions;
    *basis = whole;
    return dimension;
}

/* Least squares, weighted by the inverse square of the distance, for the gradient within the basis. */
static void fit(const neighbourhood *near, const matrix *basis, int directions, ff_stencil *stencil)
{
    matrix normal = {0};
    double along[FF_MOST_STENCIL][3], closeness[FF_MOST_STENCIL];
    for (int i = 0; i < near->count; i++) {
        apply(basis, near->away[i], along[i]);
        closeness[i] = 1 / near->distance_squared[i];
        add_outer(&normal, closeness[i], along[i]);
    }
    for (int k = directions; k < 3; k++)
        normal.at[k][k] = 1;
    matrix inverse = inverse_of_symmetric(&normal);
    stencil->count = near->count;
    for (int i = 0; i < near->count; i++) {
        double part[3];
        apply(&inverse, along[i], part);
        stencil->cell[i] = near->cell[i];
        for (int a = 0; a < 3; a++)
            stencil->weight[i][a] =
                (float)(closeness[i] *
                        (part[0] * basis->at[0][a] + part[1] * basis->at[1][a] + part[2] * basis->at[2][a]));
    }
}

/* Across a thin cell's long face, the distance to a neighbour is mostly how far it happens to be shifted
 * along the face, and weights that uneven are unstable. So a distance counts as at most twice that along the
 * normal. */
static void discount_shifts(const ff_mesh *mesh, neighbourhood *near)
{
    for (int i = 0; i < near->count; i++) {
        double across = 0;
        for (int a = 0; a < mesh->dimension; a++)
            across += near->away[i][a] * mesh->face_normal[(int64_t)near->face[i] * mesh->dimension + a];
        if (across != 0 && 4 * across * across < near->distance_squared[i])
            near->distance_squared[i] = 4 * across * across;
    }
}

/* A gradient from face neighbours alone is unstable on tetrahedra, and on any cell whose neighbours are too
 * few or badly placed. There the neighbours' neighbours join in. */
void stencil_of(const ff_mesh *mesh, int32_t cell, ff_stencil *stencil)
{
    int dimension = mesh->dimension, shape = mesh->cell_shape[cell];
    neighbourhood near;
    near.count = 0;
    add_neighbours(mesh, cell, cell, (const double[3]){0}, &near);
    int compact = near.count;
    matrix rounding = rounding_map(mesh, cell), basis = rounding;
    matrix coverage = coverage_of(&near, &rounding, dimension);
    bool sparse = shape == FF_TET || shape == FF_PYRAMID ||
                  (shape != FF_QUAD && shape != FF_HEX && compact <= dimension);
    if (!sparse && determinant(&coverage) >= well_spread) {
        discount_shifts(mesh, &near);
        fit(&near, &basis, dimension, stencil);
        return;
    }

    int compact_directions = known_directions(coverage, &rounding, dimension, &basis);
    for (int i = 0; i < compact; i++)
        add_neighbours(mesh, cell, near.cell[i], near.away[i], &near);
    matrix wide_basis;
    int directions = wide_directions(&near, &rounding, dimension, sparse, &wide_basis);
    if (directions < dimension && directions == compact_directions && compact > directions && !sparse) {
        near.count = compact; /* the mesh is thin there, and more cells tell nothing new */
        wide_basis = basis;
    }
    fit(&near, &wide_basis, directions, stencil);
}

static bool is_unanchored(const ff_problem *problem, const ff_mesh *mesh, int32_t face)
{
    if (mesh->face_cells[face][1] != FF_NO_CELL)
        return false;
    const int32_t *edge =
        bsearch(&face, mesh->boundary_faces, (size_t)mesh->boundary_face_count, sizeof face, compare_int32);
    const ff_boundary *boundary =
        &problem->boundaries[problem->boundary_of_face[edge - mesh->boundary_faces]];
    for (int i = 0; i < boundary->condition_count; i++)
        if (problem->model->boundary_types[boundary->conditions[i].type].unanchored)
            return true;
    return false;
}

/* A slope beside a boundary that continues the inside takes the waves that come in from downwind. Only on
 * quadrilaterals and hexahedra does the upwind flux through the opposite face make up for that. */
void stencil_in_problem(const ff_problem *problem, const ff_mesh *mesh, int32_t cell, ff_stencil *stencil)
{
    stencil->count = 0;
    if (mesh->cell_shape[cell] != FF_QUAD && mesh->cell_shape[cell] != FF_HEX)
        for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++)
            if (is_unanchored(problem, mesh, FF_ENTRY_SOURCE(mesh->cell_faces[at])))
                return;
    stencil_of(mesh, cell, stencil);
}
