#include "solver/space/stencil.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "mesh/list.h"
#include "reduce/ordered.h"
#include "solver/space/neighbourhood.h"

/* Of the neighbours' directions: 1 if they cover all axes evenly, 0 if they miss one. */
static const double well_spread = 0.3;

/* A direction that has less than this share of the best one's coverage gets no gradient. */
static const double least_coverage = 0.02;

/* The elongation up to which a triangle counts as round: that of half a rectangle of 2 by 1 is 8.3. */
static const double round_triangle = 7;

/* A slope may carry the differences from the neighbours to a face with weights whose sizes add up to this. On
 * even cells they add up to between 1/2 and 1, and beside a boundary to 2. */
static const double greatest_compact_gain = 1.5, greatest_gain = 3;

/* A box in a corner of the mesh has all its neighbours on one side, and no face opposite them to damp what it
 * takes from downwind. An even one has a gain of 1/2. */
static const double greatest_corner_gain = 1;

/* The mean of the outer products of the neighbours' directions, scaled to the identity for even coverage. */
static matrix coverage_of(const neighbourhood *near, const matrix *rounding, int dimension)
{
    matrix coverage = {0};
    for (int i = 0; i < near->count; i++) {
        double away[3];
        apply(rounding, near->of[i].away, away);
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
static int wide_directions(const neighbourhood *near, bool may_be_sliver, matrix *basis)
{
    const matrix plain = identity(), *rounding = &near->metric.rounding;
    int dimension = near->mesh->dimension;
    int directions = known_directions(coverage_of(near, rounding, dimension), rounding, dimension, basis);
    matrix whole;
    if (directions == dimension || !may_be_sliver ||
        known_directions(coverage_of(near, &plain, dimension), &plain, dimension, &whole) < dimension)
        return directions;
    *basis = whole;
    return dimension;
}

/* The neighbours' offsets within a basis, and the vectors that weight their misfits. */
typedef struct {
    const matrix *basis;
    int directions, count;
    double along[FF_MAX_STENCIL][3], test[FF_MAX_STENCIL][3];
} fitting;

static void fitting_begin(const neighbourhood *near, const matrix *basis, int directions, fitting *fit)
{
    fit->basis = basis;
    fit->directions = directions;
    fit->count = near->count;
    for (int i = 0; i < fit->count; i++)
        apply(basis, near->of[i].away, fit->along[i]);
}

/* Of the sum of the outer products of the vectors with the offsets. */
static matrix inverse_moment(const fitting *fit, const double (*vectors)[3])
{
    matrix moment = {0};
    for (int i = 0; i < fit->count; i++)
        for (int a = 0; a < 3; a++)
            for (int b = 0; b < 3; b++)
                moment.at[a][b] += vectors[i][a] * fit->along[i][b];
    for (int k = fit->directions; k < 3; k++)
        moment.at[k][k] = 1;
    return inverse_of(&moment);
}

/* The gradient whose weighted misfits add up to zero. It is exact for a linear field, whatever the weights.
 */
static void fitting_end(const neighbourhood *near, const fitting *fit, ff_stencil *stencil)
{
    matrix inverse = inverse_moment(fit, fit->test), back = transposed(fit->basis);
    stencil->count = fit->count;
    for (int i = 0; i < fit->count; i++) {
        double part[3];
        apply(&inverse, fit->test[i], part);
        stencil->cell[i] = near->of[i].cell;
        stencil->turns[i] = (int8_t)near->of[i].turns;
        for (int a = 0; a < 3; a++)
            stencil->weight[i][a] = (float)dot3(back.at[a], part);
    }
}

/* Green and Gauss's gradient, corrected to be exact for linear fields: a face neighbour counts by the face's
 * area vector, times how near the face is to the centre.
 */
static void fit_green_gauss(const neighbourhood *near, const matrix *basis, int directions,
                            ff_stencil *stencil)
{
    const ff_mesh *mesh = near->mesh;
    fitting fit;
    fitting_begin(near, basis, directions, &fit);
    matrix into_basis = product(basis, &near->metric.moment);
    memset(fit.test, 0, (size_t)fit.count * sizeof *fit.test);
    const int32_t *start = mesh->cell_face_start + near->center;
    for (int32_t at = start[0]; at < start[1]; at++) {
        int32_t entry = mesh->cell_faces[at], i = near->across[at - start[0]];
        if (i < 0)
            continue;
        double normal[3], out[3], back[3], area = mesh_plain_area(mesh, FF_ENTRY_SOURCE(entry));
        mesh_normal_of(mesh, entry, normal);
        mesh_offset_of(mesh, entry, out);
        mesh_offset_across(mesh, entry, back);
        double ours = fabs(dot3(out, normal)), theirs = fabs(dot3(back, normal));
        for (int a = 0; a < 3; a++)
            fit.test[i][a] += area * ours / (ours + theirs) * dot3(into_basis.at[a], normal);
    }
    fitting_end(near, &fit, stencil);
}

/* Least squares, weighted by the inverse square of the distance. A limiter clips it less than Green and
 * Gauss's on right triangles, but on thin ones it is unstable. */
static void fit_nearest(const neighbourhood *near, ff_stencil *stencil)
{
    const matrix plain = identity();
    fitting fit;
    fitting_begin(near, &plain, near->mesh->dimension, &fit);
    for (int i = 0; i < fit.count; i++)
        for (int a = 0; a < 3; a++)
            fit.test[i][a] = fit.along[i][a] / dot3(fit.along[i], fit.along[i]);
    fitting_end(near, &fit, stencil);
}

/* Least squares, weighted by the inverse of the distance under the map that makes the stencil round. */
static void fit_least_squares(const neighbourhood *near, const matrix *basis, int directions,
                              ff_stencil *stencil)
{
    fitting fit;
    fitting_begin(near, basis, directions, &fit);
    matrix metric = inverse_moment(&fit, fit.along);
    for (int i = 0; i < fit.count; i++) {
        double scaled[3];
        apply(&metric, fit.along[i], scaled);
        /* A cell right above another, in a mesh one cell thick, tells nothing. */
        double distance = sqrt(dot3(scaled, fit.along[i]) + 1e-6);
        for (int a = 0; a < 3; a++)
            fit.test[i][a] = fit.along[i][a] / distance;
    }
    fitting_end(near, &fit, stencil);
}

/* How far a slope can amplify differences decides whether it is stable (Haider, Croisille and Courbet 2009,
 * Numer. Math. 113). */
static bool is_tame(const ff_mesh *mesh, int32_t cell, const ff_stencil *stencil, double most)
{
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        double offset[3], gain = 0;
        mesh_offset_of(mesh, mesh->cell_faces[at], offset);
        for (const float(*weight)[3] = stencil->weight; weight < stencil->weight + stencil->count; weight++)
            gain += fabs((*weight)[0] * offset[0] + (*weight)[1] * offset[1] + (*weight)[2] * offset[2]);
        if (!(gain <= most))
            return false;
    }
    return true;
}

/* But for round triangles, the fit is the same on a mesh and on any stretched or sheared copy of it, so thin
 * cells are as stable as round ones. Face neighbours alone are unstable on tetrahedra, and where they are too
 * few or badly placed. There the neighbours' neighbours join in. */
void stencil_of(const ff_mesh *mesh, int32_t cell, ff_stencil *stencil)
{
    int dimension = mesh->dimension, shape = mesh->cell_shape[cell];
    neighbourhood near;
    neighbourhood_begin(mesh, cell, &near);
    const matrix *rounding = &near.metric.rounding;
    matrix coverage = coverage_of(&near, rounding, dimension), basis, wide_basis;
    bool sparse = shape == FF_TET || shape == FF_PYRAMID ||
                  (shape != FF_QUAD && shape != FF_HEX && near.compact <= dimension);
    bool is_box = shape == FF_QUAD || shape == FF_HEX;
    bool round = shape == FF_TRIANGLE && metric_elongation(&near.metric) < round_triangle;
    stencil->flat = false;
    if (!sparse && determinant(&coverage) >= well_spread) {
        if (round)
            fit_nearest(&near, stencil);
        else
            fit_green_gauss(&near, rounding, dimension, stencil);
        bool is_corner = is_box && near.compact <= dimension;
        if (is_tame(mesh, cell, stencil, is_corner ? greatest_corner_gain : greatest_compact_gain))
            return;
    }

    int compact_directions = known_directions(coverage, rounding, dimension, &basis);
    neighbourhood_widen(&near);
    int directions = wide_directions(&near, sparse, &wide_basis), wide = near.count;
    if (directions < dimension && directions == compact_directions && near.compact > directions && !sparse) {
        near.count = near.compact; /* the mesh is thin there, and more cells tell nothing new */
        fit_green_gauss(&near, &basis, directions, stencil);
        if (is_tame(mesh, cell, stencil, greatest_compact_gain))
            return;
        near.count = wide;
    }
    if (round && directions == dimension)
        fit_nearest(&near, stencil);
    else
        fit_least_squares(&near, &wide_basis, directions, stencil);
    stencil->flat = !is_tame(mesh, cell, stencil,
                             is_box && near.compact <= directions ? greatest_corner_gain : greatest_gain);
}

/* A face has a zero gradient if it has at any time, and the other traits if it has them always: a slope that
 * is carried out to a `level` feeds its own inflow. */
static ff_boundary_type traits_of(const ff_problem *problem, const ff_mesh *mesh, int32_t face)
{
    ff_boundary_type traits = {0};
    const ff_value *bed = problem->materials.of[FF_INPUT_BED];
    bool has_terrain = bed && !bed->same_everywhere;
    if (mesh->face_cells[face][1] != FF_NO_CELL)
        return traits;
    const int32_t *bface =
        bsearch(&face, mesh->boundary_faces, (size_t)mesh->boundary_face_count, sizeof face, compare_int32);
    const ff_boundary *boundary =
        &problem->boundaries[problem->boundary_of_face[bface - mesh->boundary_faces]];
    traits.closed = true;
    traits.extrapolates = has_terrain;
    for (int i = 0; i < boundary->condition_count; i++) {
        traits.closed &= problem->model->boundary_types[boundary->conditions[i].type].closed;
        traits.zero_gradient |= problem->model->boundary_types[boundary->conditions[i].type].zero_gradient;
        traits.extrapolates &= problem->model->boundary_types[boundary->conditions[i].type].extrapolates;
    }
    return traits;
}

/* The last cell of a slope is lower or higher than all its neighbours, so a ripple along an open boundary
 * would flatten it. It therefore looks a little inwards also towards the neighbours on either side. A steady
 * run's limiter lets ripples pass, and needs none of this. */
static void lean_inwards(const ff_mesh *mesh, const int32_t *sides, int faces, const bool *leans_from,
                         float reach[3])
{
    int dimension = mesh->dimension;
    double lean[3] = {0};
    for (int k = 0; k < faces; k++) {
        if (!leans_from[k])
            continue;
        double normal[3], offset[3], least = 0, outwards = 0;
        mesh_normal_of(mesh, sides[k], normal);
        mesh_offset_of(mesh, sides[k], offset);
        for (int a = 0; a < dimension; a++)
            least += 0.1 * offset[a] * normal[a], outwards += reach[a] * normal[a];
        for (int a = 0; a < dimension; a++)
            lean[a] -= fmax(least + fmin(outwards, 0), 0) * normal[a];
    }
    for (int a = 0; a < dimension; a++)
        reach[a] = (float)(reach[a] + lean[a]);
}

/* No neighbour lies beyond a boundary, so a limiter would flatten the last cell of a slope. Where it should
 * not, it looks only where neighbours surround the point: halfway to each, and for a face that `extrapolates`
 * a little towards one. At a single wall it looks `along` that instead, and a little inwards, or a triangle
 * on a crest that meets the wall would tilt. */
static void keep_reach_inside(const ff_mesh *mesh, const int32_t *sides, int faces, const bool *extrapolates,
                              const bool *leans_from, bool along, float (*reach)[3])
{
    int dimension = mesh->dimension, inner = -1;
    for (int k = 0; k < faces; k++) {
        if (mesh->face_cells[FF_ENTRY_SOURCE(sides[k])][1] == FF_NO_CELL)
            continue;
        inner = k;
        double across[3];
        mesh_offset_across(mesh, sides[k], across);
        for (int a = 0; a < dimension; a++)
            reach[k][a] = (reach[k][a] - (float)across[a]) / 2;
        lean_inwards(mesh, sides, faces, leans_from, reach[k]);
    }
    for (int k = 0; k < faces && inner >= 0; k++) {
        const double *normal = mesh->face_normal + (int64_t)FF_ENTRY_SOURCE(sides[k]) * dimension;
        double outwards = 0;
        for (int a = 0; a < dimension; a++)
            outwards += reach[k][a] * normal[a];
        for (int a = 0; a < dimension && extrapolates[k]; a++)
            reach[k][a] = (float)(along ? reach[k][a] - 1.1 * outwards * normal[a] : 0.1 * reach[inner][a]);
    }
}

/* A slope beside a boundary that continues the inside takes the waves that come in from downwind. Only on
 * quadrilaterals and hexahedra does the upwind flux through the opposite face make up for that. */
void stencil_in_problem(const ff_problem *problem, const ff_mesh *mesh, int32_t cell, ff_stencil *stencil)
{
    stencil_of(mesh, cell, stencil);
    bool is_box = mesh->cell_shape[cell] == FF_QUAD || mesh->cell_shape[cell] == FF_HEX;
    const int32_t *sides = mesh->cell_faces + mesh->cell_face_start[cell];
    int faces = mesh->cell_face_start[cell + 1] - mesh->cell_face_start[cell], extrapolating = 0;
    bool extrapolates[FF_MAX_CELL_FACES], leans_from[FF_MAX_CELL_FACES], walled = false;
    for (int k = 0; k < faces; k++) {
        int32_t face = FF_ENTRY_SOURCE(sides[k]);
        ff_boundary_type traits = traits_of(problem, mesh, face);
        stencil->flat |= (traits.zero_gradient && !is_box) || problem_has_weir_on(problem, face);
        extrapolating += traits.extrapolates;
        walled |= traits.closed;
        extrapolates[k] = traits.extrapolates;
        leans_from[k] = traits.extrapolates && !traits.closed && !problem->steady;
        for (int a = 0; a < mesh->dimension; a++)
            stencil->reach[k][a] = mesh->face_offset[(int64_t)sides[k] * mesh->dimension + a];
    }
    if (extrapolating > 0)
        keep_reach_inside(mesh, sides, faces, extrapolates, leans_from, walled && extrapolating == 1,
                          stencil->reach);
    if (stencil->flat)
        memset(stencil->reach, 0, (size_t)faces * sizeof *stencil->reach);
}
