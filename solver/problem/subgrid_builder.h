/* What solver/problem/subgrid.c finds of the cells, and subgrid_faces.c makes the faces from. */
#pragma once

#include "solver/problem/subgrid.h"

/* One sample of a face, from one side. */
typedef struct {
    double spill;  /* the level at which that cell's water gets there */
    float barrier; /* how far that is over the ground there */
    float rise;    /* of that, from a pixel further in */
    float per_manning;
} approach;

typedef struct {
    ff_subgrid *made;
    double *lowest, *manning; /* [cell] */
    double (*plane)[2];       /* [cell] the gradient that fits its pixels best */
    double (*seed)[3];        /* [cell] the lowest point of its rim */
    double (*anchor)[3];      /* [cell] a point of its basin */
    double (*ridges)[3];      /* [cell] the sums of the products of the ground's slopes: xx, xy and yy */
    int64_t *first_sample;    /* [face + 1] */
    approach (*approaches)[2];
} builder;

ff_status builder_describe_faces(const builder *self, ff_error *error);

/* Raises a cell's approaches, so that they are no wider than the gaps in what stands before them. */
ff_status builder_narrow_to_gaps(const builder *self, const ff_footprint *footprint, ff_error *error);
