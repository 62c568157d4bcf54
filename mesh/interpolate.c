#include "mesh/interpolate.h"

#include "mesh/bisection.h"
#include "mesh/geometry.h"
#include "reduce/ordered.h"

/* A subtree is the leaves from `first` up to `end`, halved as bisect_cells halves them. */
enum { LEAF = 8 };

typedef struct mesh_box {
    double low[3], high[3];
} box;

static int32_t middle_of(int32_t first, int32_t end)
{
    return first + (end - first) / 2;
}

/* Leaves have the even places, and each branch the one between its halves. */
static box *box_of(const ff_cell_tree *tree, int32_t first, int32_t end)
{
    return tree->boxes + 2 * (int64_t)middle_of(first, end) - (end - first > 1);
}

static box united(box a, const double low[3], const double high[3])
{
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = low[axis] < a.low[axis] ? low[axis] : a.low[axis];
        a.high[axis] = high[axis] > a.high[axis] ? high[axis] : a.high[axis];
    }
    return a;
}

static const box no_box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static box with_cell(box so_far, const ff_mesh *mesh, int32_t cell)
{
    for (int32_t at = mesh->cell_node_start[cell]; at < mesh->cell_node_start[cell + 1]; at++)
        so_far = united(so_far, mesh->points[mesh->cell_nodes[at]], mesh->points[mesh->cell_nodes[at]]);
    return so_far;
}

static box bound(const ff_cell_tree *tree, int32_t first, int32_t end)
{
    box all = no_box;
    if (end - first > 1) {
        box upper = bound(tree, middle_of(first, end), end);
        all = united(bound(tree, first, middle_of(first, end)), upper.low, upper.high);
    } else {
        for (int32_t i = first * LEAF; i < end * LEAF && i < tree->mesh->cell_count; i++)
            all = with_cell(all, tree->mesh, tree->cells[i]);
    }
    return *box_of(tree, first, end) = all;
}

static int32_t count_leaves(const ff_mesh *mesh)
{
    return (mesh->cell_count + LEAF - 1) / LEAF;
}

ff_status cell_tree_create(ff_cell_tree *tree, const ff_mesh *mesh, ff_error *error)
{
    tree->mesh = mesh;
    FF_TRY(FF_NEW(tree->cells, mesh->cell_count, error));
    FF_TRY(FF_NEW(tree->boxes, 2 * count_leaves(mesh), error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        tree->cells[cell] = cell;
    FF_TRY(bisect_cells(mesh, tree->cells, mesh->cell_count, LEAF, error));
    bound(tree, 0, count_leaves(mesh));
    return FF_OK;
}

void cell_tree_destroy(ff_cell_tree *tree)
{
    free(tree->cells);
    free(tree->boxes);
}

/* Along the axis on which it is greatest; 0 inside. */
static double distance_to_box(const box *bounds, const double point[3], int dimension)
{
    double distance = 0;
    for (int axis = 0; axis < dimension; axis++) {
        double below = bounds->low[axis] - point[axis], above = point[axis] - bounds->high[axis];
        double gap = below > above ? below : above;
        distance = gap > distance ? gap : distance;
    }
    return distance;
}

static vector from_center(const ff_mesh *mesh, int32_t cell, const double *point)
{
    return minus(vector_from(point, mesh->dimension),
                 vector_from(mesh->cell_center + (int64_t)cell * mesh->dimension, mesh->dimension));
}

/* Beyond the furthest of its faces' planes. Unlike a distance between centres, that tells thin layers apart.
 */
static double distance_to_faces(const ff_mesh *mesh, int32_t cell, const double point[3])
{
    double distance = 0;
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        double normal[3], offset[3];
        mesh_normal_of(mesh, mesh->cell_faces[at], normal);
        mesh_offset_of(mesh, mesh->cell_faces[at], offset);
        distance = fmax(distance, dot(vector_from(normal, 3),
                                      minus(from_center(mesh, cell, point), vector_from(offset, 3))));
    }
    return distance;
}

static void search(const ff_cell_tree *tree, int32_t first, int32_t end, const double point[3],
                   ff_least *nearest)
{
    const ff_mesh *mesh = tree->mesh;
    if (end - first > 1) {
        const int32_t ends[] = {first, middle_of(first, end), end};
        const double away[] = {distance_to_box(box_of(tree, ends[0], ends[1]), point, mesh->dimension),
                               distance_to_box(box_of(tree, ends[1], ends[2]), point, mesh->dimension)};
        for (int turn = 0, half = away[1] < away[0]; turn < 2; turn++, half = !half)
            if (away[half] < nearest->value)
                search(tree, ends[half], ends[half + 1], point, nearest);
        return;
    }
    for (int32_t i = first * LEAF; i < end * LEAF && i < mesh->cell_count && nearest->value > 0; i++) {
        box bounds = with_cell(no_box, mesh, tree->cells[i]);
        double distance = distance_to_box(&bounds, point, mesh->dimension);
        if (distance < nearest->value)
            distance = fmax(distance, distance_to_faces(mesh, tree->cells[i], point));
        if (distance < nearest->value)
            *nearest = (ff_least){distance, tree->cells[i]};
    }
}

int32_t cell_tree_find(const ff_cell_tree *tree, const double point[3])
{
    const ff_mesh *mesh = tree->mesh;
    ff_least nearest = {INFINITY, 0};
    search(tree, 0, count_leaves(mesh), point, &nearest);
    for (int32_t at = mesh->cell_face_start[nearest.key]; at < mesh->cell_face_start[nearest.key + 1]; at++) {
        double offset[3];
        mesh_offset_of(mesh, mesh->cell_faces[at], offset);
        if (nearest.value <= length_of(vector_from(offset, 3)))
            return nearest.key;
    }
    return FF_NO_CELL;
}

/* The least-squares weights of the ways that make up `wanted`, by Gram and Schmidt, which leave the rest in
 * it. Fails if the ways are not independent or a weight is negative. */
static bool fit(const vector *ways, int count, vector *wanted, double *weight)
{
    vector square[3];
    double share[3][3];
    for (int i = 0; i < count; i++) {
        square[i] = ways[i];
        for (int j = 0; j < i; j++) {
            share[j][i] = dot(square[i], square[j]) / dot(square[j], square[j]);
            square[i] = minus(square[i], scaled(square[j], share[j][i]));
        }
        if (!(dot(square[i], square[i]) > 1e-20 * dot(ways[i], ways[i])))
            return false;
        weight[i] = dot(*wanted, square[i]) / dot(square[i], square[i]);
        *wanted = minus(*wanted, scaled(square[i], weight[i]));
    }
    for (int i = count - 1; i >= 0; i--) {
        for (int j = i + 1; j < count; j++)
            weight[i] -= share[i][j] * weight[j];
        if (weight[i] < 0)
            return false;
    }
    return true;
}

enum { MAX_NEAR = 128 };

/* Cells, and the ways to their centres from the point. */
typedef struct {
    int count;
    int32_t cell[MAX_NEAR];
    vector way[MAX_NEAR];
} neighbourhood;

static void add_neighbours(const ff_mesh *mesh, int32_t cell, const double point[3], neighbourhood *near)
{
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t other = mesh_cell_across(mesh, mesh->cell_faces[at]);
        bool is_new = other != FF_NO_CELL && near->count < MAX_NEAR;
        for (int i = 0; i < near->count; i++)
            is_new &= near->cell[i] != other;
        if (is_new) {
            near->cell[near->count] = other;
            near->way[near->count++] = scaled(from_center(mesh, other, point), -1);
        }
    }
}

/* Its `neighbour`s are places in the neighbourhood. `miss` leads from the point to the blend of their
 * centres. */
typedef struct {
    ff_blend blend;
    vector miss;
} simplex;

/* The nearest that `added` and any of the old corners come. */
static simplex widened(const neighbourhood *near, simplex old, int added, int dimension)
{
    simplex best = old;
    for (unsigned set = 0; set < 1U << old.blend.count; set++) {
        ff_blend blend = {1, {added}, {1}};
        vector ways[3], miss = scaled(near->way[added], -1);
        if (__builtin_popcount(set) > dimension)
            continue;
        for (int i = 0; i < old.blend.count; i++)
            if (set >> i & 1) {
                ways[blend.count - 1] = minus(near->way[old.blend.neighbour[i]], near->way[added]);
                blend.neighbour[blend.count++] = old.blend.neighbour[i];
            }
        if (!fit(ways, blend.count - 1, &miss, blend.weight + 1))
            continue;
        blend.weight[0] -= blend.weight[1] + blend.weight[2] + blend.weight[3];
        if (blend.weight[0] >= 0 && dot(miss, miss) < dot(best.miss, best.miss))
            best = (simplex){blend, scaled(miss, -1)};
    }
    return best;
}

/* The point of the centres' convex hull that is nearest (Gilbert, Johnson and Keerthi 1988, IEEE J. Robot.
 * Autom. 4). Each round adds the centre that gains most for the square of its distance, which keeps the
 * simplex small. */
ff_blend mesh_blend_at(const ff_mesh *mesh, int32_t cell, const double point[3])
{
    neighbourhood near;
    near.count = 1;
    near.cell[0] = cell;
    near.way[0] = scaled(from_center(mesh, cell, point), -1);
    add_neighbours(mesh, cell, point, &near);
    for (int i = 1, first_layer = near.count; i < first_layer; i++)
        add_neighbours(mesh, near.cell[i], point, &near);
    simplex found = {{1, {0}, {1}}, near.way[0]};
    for (int round = 0;
         round < near.count && dot(found.miss, found.miss) > 1e-26 * dot(near.way[0], near.way[0]); round++) {
        ff_least steepest = {0, -1};
        for (int i = 0; i < near.count; i++) {
            vector step = minus(near.way[i], found.miss);
            double slope = dot(step, found.miss) / dot(step, step);
            bool is_corner = false;
            for (int k = 0; k < found.blend.count; k++)
                is_corner |= found.blend.neighbour[k] == i;
            if (!is_corner && slope < steepest.value)
                steepest = (ff_least){slope, i};
        }
        simplex next = steepest.key < 0 ? found : widened(&near, found, steepest.key, mesh->dimension);
        if (!(dot(next.miss, next.miss) < dot(found.miss, found.miss)))
            break;
        found = next;
    }
    for (int i = 0; i < found.blend.count; i++)
        found.blend.neighbour[i] = near.cell[found.blend.neighbour[i]];
    return found.blend;
}
