#include "solver/space/neighbourhood.h"

enum { MAX_SWEEPS = 50 };

/* A cell is thin if it is this many times as long as thick. */
static const double thin = 12;

/* A bend is the angle between two thin cells times their aspect: by how many thicknesses one leaves the
 * other's plane. Up to this much is mere unevenness, and from twice as much all of it is taken out. */
static const double least_bend = 2;

static matrix moment_of(const ff_mesh *mesh, int32_t cell)
{
    matrix moment = {0};
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        double offset[3];
        mesh_offset_of(mesh, mesh->cell_faces[at], offset);
        add_outer(&moment, 1, offset);
    }
    return moment;
}

/* The rounding map is the inverse of the moment's Cholesky factor. */
static cell_metric metric_from(matrix m, int dimension)
{
    double floor = 1e-14 * trace(&m);
    double a = 1 / sqrt(m.at[0][0] + floor), ba = m.at[1][0] * a, ca = m.at[2][0] * a;
    double b = 1 / sqrt(m.at[1][1] + floor - ba * ba), cb = (m.at[2][1] - ca * ba) * b;
    double c = dimension == 3 ? 1 / sqrt(m.at[2][2] + floor - ca * ca - cb * cb) : 0;
    return (cell_metric){m, {{{a, 0, 0}, {-ba * a * b, b, 0}, {(ba * cb * b - ca) * a * c, -cb * b * c, c}}}};
}

/* Of the corners, which a rank has for every cell of its halo. Its trace is 1. */
static matrix corner_moment(const ff_mesh *mesh, int32_t cell)
{
    matrix moment = {0};
    double center[3];
    mesh_cell_center(mesh, cell, center);
    for (int32_t at = mesh->cell_node_start[cell]; at < mesh->cell_node_start[cell + 1]; at++) {
        double offset[3] = {0};
        for (int a = 0; a < mesh->dimension; a++)
            offset[a] = mesh->points[mesh->cell_nodes[at]][a] - center[a];
        add_outer(&moment, 1, offset);
    }
    double scale = 1 / trace(&moment);
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            moment.at[a][b] *= scale;
    return moment;
}

/* The same of the cell across a face, in the axes of the cell on this side. */
static matrix moment_across(const ff_mesh *mesh, int32_t entry)
{
    matrix moment = corner_moment(mesh, mesh_cell_across(mesh, entry));
    for (int pass = 0, turns = mesh_turns_across(mesh, entry); pass < 2 && turns != 0; pass++) {
        for (int a = 0; a < 3; a++)
            mesh_turn(mesh, turns, moment.at[a]);
        moment = transposed(&moment);
    }
    return moment;
}

double metric_elongation(const cell_metric *metric)
{
    double per_thickness_squared = 0;
    for (int a = 0; a < 3; a++)
        per_thickness_squared += dot3(metric->rounding.at[a], metric->rounding.at[a]);
    return trace(&metric->moment) * per_thickness_squared;
}

static bool is_thin(const cell_metric *metric)
{
    return metric_elongation(metric) > thin * thin;
}

bool cell_is_thin(const ff_mesh *mesh, int32_t cell)
{
    cell_metric metric = metric_from(moment_of(mesh, cell), mesh->dimension);
    return is_thin(&metric);
}

/* A thin cell among thin ones, but for one on top of the layer. Any other is a sliver. */
typedef struct {
    bool in_layer; /* or the rest is not set */
    matrix axes, moments;
    matrix neighbours[FF_MAX_CELL_FACES]; /* their corner moments */
} principal_axes;

static void find_axes(const ff_mesh *mesh, int32_t cell, const cell_metric *metric, principal_axes *frame)
{
    frame->in_layer = false;
    if (!is_thin(metric))
        return;
    int round = 0;
    for (int32_t first = mesh->cell_face_start[cell], at = first; at < mesh->cell_face_start[cell + 1];
         at++) {
        int32_t next = mesh_cell_across(mesh, mesh->cell_faces[at]);
        if (next == FF_NO_CELL)
            continue;
        cell_metric theirs = metric_from(moment_across(mesh, mesh->cell_faces[at]), mesh->dimension);
        frame->neighbours[at - first] = theirs.moment;
        round += !is_thin(&theirs);
    }
    bool pointed = mesh->cell_shape[cell] == FF_TET || mesh->cell_shape[cell] == FF_PYRAMID;
    frame->in_layer = round <= !pointed;
    frame->moments = corner_moment(mesh, cell);
    frame->axes = diagonalise(&frame->moments);
}

/* Turns `theirs`, a moment in our principal axes, so that it lies along ours in the plane of the short axis p
 * and the long axis q. `ratio` is that of our moments along them. Gives the lesser of the two aspects, or 0
 * if they are not both thin that way. */
static double align_in_plane(int p, int q, double ratio, matrix *theirs, matrix *turn)
{
    double off = theirs->at[p][q], gap = theirs->at[q][q] - theirs->at[p][p];
    if (!(ratio >= thin * thin && gap > 0))
        return 0;
    double tangent = 2 * off / (gap + sqrt(gap * gap + 4 * off * off));
    double shortest = theirs->at[p][p] - tangent * off, longest = theirs->at[q][q] + tangent * off;
    matrix rotation = identity();
    rotation.at[p][p] = rotation.at[q][q] = 1 / sqrt(1 + tangent * tangent);
    rotation.at[q][p] = tangent * rotation.at[p][p];
    rotation.at[p][q] = -rotation.at[q][p];
    *theirs = transformed(&rotation, theirs);
    *turn = product(&rotation, turn);
    double aspect = sqrt(longest < ratio * shortest ? longest / shortest : ratio);
    return aspect >= thin ? aspect : 0;
}

/* One of Jacobi's sweeps. Gives the bend that `turn` has taken out so far. */
static double align(const principal_axes *ours, int dimension, matrix *theirs, matrix *turn)
{
    double bend = 0;
    for (int p = 0; p < dimension; p++)
        for (int q = 0; q < dimension; q++) {
            double ratio = ours->moments.at[q][q] / (fabs(ours->moments.at[p][p]) + 1e-16);
            double aspect = align_in_plane(p, q, ratio, theirs, turn);
            bend = fmax(bend, aspect * fabs(turn->at[p][q]));
        }
    return bend;
}

/* In a thin layer along a curved wall, the next cell lies many thicknesses off a cell's own plane, yet at the
 * same height in the flow. A plane fitted through both is wrong and unstable (Diskin and Thomas 2008, NIA
 * report 2008-12). This rotation, about their common face, lays the next cell flat. */
static matrix unbending(const ff_mesh *mesh, const principal_axes *ours, matrix theirs)
{
    matrix turn = identity();
    matrix back = transposed(&ours->axes);
    theirs = transformed(&ours->axes, &theirs);
    double bend = align(ours, mesh->dimension, &theirs, &turn), before = 0;
    for (int sweep = 0; sweep < MAX_SWEEPS && mesh->dimension == 3 && fabs(bend - before) > 0.01; sweep++) {
        before = bend;
        bend = align(ours, mesh->dimension, &theirs, &turn);
    }
    if (bend <= least_bend)
        return identity();
    double share = fmin(bend / least_bend - 1, 1);
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            turn.at[a][b] = (a == b) + share * (turn.at[a][b] - (a == b));
    return transformed(&back, &turn);
}

static neighbour *find_neighbour(neighbourhood *near, const neighbour *wanted, double tolerance)
{
    for (neighbour *known = near->of; known < near->of + near->count; known++) {
        if (known->cell != wanted->cell)
            continue;
        double gap[3];
        for (int a = 0; a < 3; a++)
            gap[a] = wanted->straight[a] - known->straight[a];
        if (dot3(gap, gap) <= tolerance)
            return known;
    }
    return NULL;
}

/* A cell of the second ring lies at the mean of where the ways to it lead, so their order does not matter.
 * Returns its place among the neighbours, or -1 if there are too many. */
static int admit(neighbourhood *near, const neighbour *found, double tolerance)
{
    neighbour *known = find_neighbour(near, found, tolerance);
    if (!known && near->compact > 0 && near->count >= FF_MAX_WIDE_STENCIL)
        return -1;
    if (!known) {
        near->of[near->count] = *found;
        return near->count++;
    }
    if (known >= near->of + near->compact) {
        known->ways++;
        for (int a = 0; a < 3; a++)
            known->away[a] += (found->away[a] - known->away[a]) / known->ways;
    }
    return (int)(known - near->of);
}

/* `turn` has laid `from` flat. */
static void add_neighbours(neighbourhood *near, const neighbour *from, const cell_metric *metric,
                           const matrix *turn)
{
    const ff_mesh *mesh = near->mesh;
    principal_axes frame;
    find_axes(mesh, from->cell, metric, &frame);
    for (int32_t at = mesh->cell_face_start[from->cell]; at < mesh->cell_face_start[from->cell + 1]; at++) {
        int32_t entry = mesh->cell_faces[at];
        int place = at - mesh->cell_face_start[from->cell];
        neighbour found = {.cell = mesh_cell_across(mesh, entry),
                           .turns = from->turns + mesh_turns_across(mesh, entry),
                           .ways = 1};
        if (from->ways == 0)
            near->across[place] = -1;
        if (found.cell == FF_NO_CELL)
            continue;
        double out[3], back[3], step[3];
        mesh_offset_of(mesh, entry, out);
        mesh_offset_across(mesh, entry, back);
        for (int a = 0; a < 3; a++)
            step[a] = out[a] - back[a];
        if (from->turns != 0)
            mesh_turn(mesh, from->turns, step);
        for (int a = 0; a < 3; a++)
            found.straight[a] = from->straight[a] + step[a];
        double tolerance = 1e-10 * (dot3(from->straight, from->straight) + dot3(out, out) + dot3(back, back));
        if (found.cell == near->center && dot3(found.straight, found.straight) <= tolerance)
            continue;
        matrix further = frame.in_layer ? unbending(mesh, &frame, frame.neighbours[place]) : identity();
        apply(&further, back, step);
        for (int a = 0; a < 3; a++)
            step[a] = out[a] - step[a];
        if (from->turns != 0)
            mesh_turn(mesh, from->turns, step);
        for (int a = 0; a < 3; a++)
            found.away[a] = from->away[a] + dot3(turn->at[a], step);
        int known = near->count, index = admit(near, &found, tolerance);
        if (from->ways == 0)
            near->across[place] = (int16_t)index;
        if (from->ways == 0 && index == known)
            near->unbending[index] = further;
    }
}

void neighbourhood_begin(const ff_mesh *mesh, int32_t cell, neighbourhood *near)
{
    near->mesh = mesh;
    near->center = cell;
    near->metric = metric_from(moment_of(mesh, cell), mesh->dimension);
    near->count = near->compact = 0;
    matrix unturned = identity();
    add_neighbours(near, &(neighbour){.cell = cell}, &near->metric, &unturned);
    near->compact = near->count;
}

void neighbourhood_widen(neighbourhood *near)
{
    for (int i = 0; i < near->compact && near->count < FF_MAX_WIDE_STENCIL; i++) {
        cell_metric metric = metric_from(moment_of(near->mesh, near->of[i].cell), near->mesh->dimension);
        add_neighbours(near, &near->of[i], &metric, &near->unbending[i]);
    }
}
