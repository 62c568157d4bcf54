/* Facts about the whole mesh that its submeshes work out together. */
#include "mesh/submesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "mesh/bricks.h"

/* Cells a rank that give an even cut, and the most cells that rank 0 makes to reach that. */
enum { CELLS_FOR_A_CUT = 16384, MAX_CELLS_BEFORE_A_CUT = 4000000 };

/* A running sum over the whole mesh passes through this many entries at a time. */
enum { WINDOW = 1 << 18 };

/* The number of a new node at the margin's edge, where the submesh lacks the cells that would tell it. */
enum { UNKNOWN = -1 };

static bool is_too_coarse(ff_cut cut, int rank_count, double cells)
{
    return cells < (double)CELLS_FOR_A_CUT * rank_count || bricks_want_refining(cut, rank_count, cells);
}

int mesh_rounds_before_cutting(const ff_ranks *ranks, ff_cut cut, double cells, int dimension)
{
    int rounds = 0;
    for (; cut.refinements > 1 && is_too_coarse(cut, ranks_count(ranks), cells);
         cut.refinements--, rounds++) {
        cells = ldexp(cells, dimension);
        if (cells > MAX_CELLS_BEFORE_A_CUT)
            break;
    }
    return rounds;
}

int32_t submesh_count_faces(const ff_mesh *mesh, const ff_group *boundary)
{
    int64_t count = 0;
    for (int32_t i = 0; i < boundary->count; i++)
        count += mesh_owns(mesh, side_cell(mesh, mesh->builder->open_sides[boundary->members[i]]));
    ranks_sum(mesh->part.ranks, &count, 1);
    return (int32_t)count;
}

void submesh_drop_empty_boundaries(ff_mesh *mesh)
{
    int kept = 0;
    for (int i = 0; i < mesh->boundary_count; i++) {
        if (submesh_count_faces(mesh, &mesh->boundaries[i]) > 0)
            mesh->boundaries[kept++] = mesh->boundaries[i];
        else
            mesh_destroy_group(&mesh->boundaries[i]);
    }
    mesh->boundary_count = kept;
}

void submesh_find_bounds(ff_mesh *mesh)
{
    if (!mesh->part.ranks)
        return;
    double reach[6] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY}; /* down, then up */
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        if (!mesh_owns(mesh, cell))
            continue;
        for (int32_t i = mesh->cell_node_start[cell]; i < mesh->cell_node_start[cell + 1]; i++)
            for (int axis = 0; axis < 3; axis++) {
                double x = mesh->points[mesh->cell_nodes[i]][axis];
                reach[axis] = -x > reach[axis] ? -x : reach[axis];
                reach[3 + axis] = x > reach[3 + axis] ? x : reach[3 + axis];
            }
    }
    ranks_greatest(mesh->part.ranks, reach, 6);
    for (int axis = 0; axis < 3; axis++) {
        mesh->part.low[axis] = -reach[axis];
        mesh->part.high[axis] = reach[3 + axis];
    }
}

/* Cells or nodes of a submesh, each with the offspring that refining gives it. */
typedef struct {
    int32_t count, whole_count;
    const int32_t *number; /* ascending, but for those that are UNKNOWN */
    const int32_t *first;  /* [count + 1] of its offspring in the submesh */
} parents;

/* Numbers all offspring from `next`, parent by parent through the whole mesh, and returns the number after
 * the last. Some rank sees all of a parent's offspring; one that sees fewer cannot tell which they are. */
static int64_t number_offspring(const ff_ranks *ranks, parents all, int64_t next, double *window,
                                int32_t *numbers)
{
    for (int32_t i = 0; i < all.first[all.count]; i++)
        numbers[i] = UNKNOWN;
    int32_t begin = 0, end = 0;
    for (int64_t low = 0; low < all.whole_count; low += WINDOW, begin = end) {
        int64_t size = all.whole_count - low < WINDOW ? all.whole_count - low : WINDOW;
        memset(window, 0, size * sizeof *window);
        for (; end < all.count && all.number[end] < low + size; end++)
            if (all.number[end] != UNKNOWN)
                window[all.number[end] - low] = all.first[end + 1] - all.first[end];
        ranks_greatest(ranks, window, size);
        for (int64_t at = 0; at < size; at++) {
            while (begin < end && all.number[begin] < low + at)
                begin++;
            int32_t count = (int32_t)window[at];
            if (begin < end && all.number[begin] == low + at &&
                all.first[begin + 1] - all.first[begin] == count)
                for (int32_t i = 0; i < count; i++)
                    numbers[all.first[begin] + i] = (int32_t)(next + i);
            next += count;
        }
    }
    return next;
}

static ff_status allocate_numbers(ff_part *fine, int32_t cells, int32_t nodes, double **window,
                                  ff_error *error)
{
    FF_TRY(FF_NEW(fine->number, cells, error));
    FF_TRY(FF_NEW(fine->owner, cells, error));
    FF_TRY(FF_NEW(fine->node_number, nodes, error));
    return FF_NEW(*window, WINDOW, error);
}

static ff_status number_children(const ff_mesh *coarse, const int32_t *first_child, const int32_t *first_new,
                                 double *window, ff_part *fine, ff_error *error)
{
    const ff_part *part = &coarse->part;
    parents cells = {coarse->cell_count, part->whole_cell_count, part->number, first_child};
    parents nodes = {coarse->node_count, part->whole_node_count, part->node_number, first_new};
    for (int32_t cell = 0; cell < coarse->cell_count; cell++)
        for (int32_t child = first_child[cell]; child < first_child[cell + 1]; child++)
            fine->owner[child] = part->owner[cell];
    memcpy(fine->node_number, part->node_number, coarse->node_count * sizeof *fine->node_number);
    int64_t cell_count = number_offspring(part->ranks, cells, 0, window, fine->number);
    int64_t node_count =
        number_offspring(part->ranks, nodes, nodes.whole_count, window, fine->node_number + nodes.count);
    fine->ranks = part->ranks;
    fine->whole_cell_count = (int32_t)cell_count;
    fine->whole_node_count = (int32_t)node_count;
    return mesh_check_size(coarse, (double)cell_count, (double)node_count, error);
}

ff_status submesh_number_children(const ff_mesh *coarse, const int32_t *first_child, const int32_t *first_new,
                                  ff_part *fine, ff_error *error)
{
    double *window = NULL;
    int32_t nodes = coarse->node_count + first_new[coarse->node_count];
    ff_status status = collective_status(
        coarse->part.ranks, allocate_numbers(fine, first_child[coarse->cell_count], nodes, &window, error),
        error);
    if (status == FF_OK)
        status = number_children(coarse, first_child, first_new, window, fine, error);
    free(window);
    return status;
}
