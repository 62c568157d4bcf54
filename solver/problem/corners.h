/* Where a ditch runs diagonally, its cells touch only at corners. Each of those acts as one more face. */
#pragma once

#include "solver/problem/problem.h"

/* A way from one quadrilateral to another, round a corner that they share with two more. */
typedef struct {
    int32_t far, sides[2]; /* cells */
    int32_t out[2], in[2]; /* entries of `cell_faces`: from the first cell to each side, and from there on */
    double apart[2];       /* from the first centroid to the far one */
} ff_diagonal;

/* The ways from a cell to others, past two cells that stand over both by a sill. Returns how many. */
int corners_of_cell(const ff_mesh *mesh, const double *bed, int32_t cell, ff_diagonal found[4]);

/* Whether the cell at one end of a way, 0 or 1, lies in a ditch, which has a bank on a far side too. `course`
 * is the unit vector along that, towards the far cell: straight on if the ditch goes on through a face. */
bool corners_find_course(const ff_mesh *mesh, const double *bed, const ff_diagonal *way, int end,
                         double course[2]);

/* Sets the problem's `corners`: those of this rank's cells, once it has its `bed`. */
ff_status corners_find(ff_problem *problem, ff_error *error);
