/* Finds the few among many points, or cells, that a region may hold. It is a k-d tree whose nodes are split
 * only when a search enters them, so one search costs about two passes, and later ones next to nothing. */
#pragma once

#include "mesh/list.h"
#include "mesh/mesh.h"

FF_BEGIN_C

typedef struct {
    double low[3], high[3];
} ff_bounds;

/* What is sure of a box: that a region holds none of it, or all. Else it is in doubt. */
typedef enum { FF_OUTSIDE, FF_IN_DOUBT, FF_INSIDE } ff_verdict;
typedef ff_verdict ff_judge(const void *context, const ff_bounds *box);

typedef FF_LIST(int32_t) ff_indices;
void indices_destroy(ff_indices *indices);

typedef struct {
    ff_bounds points;
    float reach; /* the greatest of its points' */
    int32_t first, end;
    int32_t children; /* the first of two; 0 until it is split */
} ff_point_node;

/* Starts zeroed, and can be destroyed after a failure. */
typedef struct {
    const double *at; /* [point][dimension], borrowed */
    int dimension;
    int32_t count;
    float *reach; /* [point] it stands for the box that reaches so far along each axis */
    int32_t *order;
    uint64_t *marks; /* a bit for each point; all 0 between searches */
    FF_LIST(ff_point_node) nodes;
} ff_point_tree;

/* Each of the mesh's cells as its centre, with a reach that takes in its corners. */
ff_status point_tree_of_cells(const ff_mesh *mesh, ff_point_tree *tree, ff_error *error);

/* Points in `cells`, each with a reach that takes in its cell's centre. */
ff_status point_tree_of_points(const ff_mesh *mesh, int32_t count, const double (*at)[3],
                               const int32_t *cells, ff_point_tree *tree, ff_error *error);
void point_tree_destroy(ff_point_tree *tree);

/* Replaces `found` by the points, ascending, that lie in no box which was judged to be outside. */
ff_status point_tree_search(ff_point_tree *tree, ff_judge *judge, const void *context, ff_indices *found,
                            ff_error *error);

ff_bounds bounds_empty(void);
void bounds_include(ff_bounds *box, const double *point, int dimension);
ff_bounds bounds_grown(ff_bounds box, double margin, int dimension);
bool bounds_overlap(const ff_bounds *one, const ff_bounds *other);

/* The lowest-numbered cell that holds the point, or FF_NO_CELL. The tree is that of the mesh's cells. */
ff_status mesh_find_cell(const ff_mesh *mesh, ff_point_tree *tree, const double point[3], int32_t *cell,
                         ff_error *error);

FF_END_C
