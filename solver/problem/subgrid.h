/* Terrain below the cell: what each cell holds at a level, and what each face passes. */
#pragma once

#include "solver/problem/footprint.h"

/* m: a shallower pond does no harm, and a lower wall is the roughness of the ground. */
#define LEAST_DAM 0.1
#define LEAST_WALL 0.25
#define LEAST_LEVEE 0.5

/* m: the crest of a face that lies in a gap of the map. */
#define FF_NEVER_REACHED 1e9

/* The problem owns it. Arrays are by the mesh's cells and faces. */
typedef struct ff_subgrid {
    ff_ground ground;
    float *cell_tables, *face_tables; /* see solver/physics/hypsometry.h */
    double *bed;                      /* a cell's mean */
    double
        *cover; /* the land that it holds, over its area: less gaps, and with what levees cut off beside it */
    double (*fall)[2]; /* the gradient along which a cell drains */
    double *crest, *face_relief;
    double *slant; /* the faces make stairs of an oblique levee: this is a face's length over that of the
                      levee which it stands for */
    double *step;  /* how far a levee's crest stands over the ground on both sides. On a slope it is negative:
                    * the face lies below the higher cell's lowest pixel */
    int64_t *first_sample; /* [face + 1] */
    bool (*is_reached)[2]; /* [sample][side] by that cell's water, with no ridge between */
} ff_subgrid;

/* Collective. The pixels on which the problem's bed is worth sampling; all 0 if the mesh is about as fine. */
ff_status subgrid_choose_grain(const ff_problem *problem, ff_grain *grain, ff_error *error);

/* Collective. Sets the problem's `subgrid`. Its bed and its roughness become those of whole cells, and its
 * initial level that of each cell's own basin. */
ff_status subgrid_create(ff_problem *problem, ff_grain grain, ff_error *error);

/* From a cell's mean depth to its level, and back. */
double subgrid_level(const ff_subgrid *subgrid, int32_t cell, double depth);
double subgrid_depth(const ff_subgrid *subgrid, int32_t cell, double level);

/* A mean depth at which all of its land lies under that much water. */
double subgrid_full_depth(const ff_subgrid *subgrid, int32_t cell, double over);

/* The level that results show at a point of a cell, whose water has that mean depth and velocity. */
double subgrid_surface(const ff_subgrid *subgrid, int32_t cell, const double point[2], double depth,
                       const double velocity[2]);

/* Describes a point of a cell. If a levee cuts it off from that cell's water, `cell` becomes the nearest
 * one whose water reaches it. */
ff_status subgrid_locate(const ff_subgrid *subgrid, const double point[2], int32_t *cell, ff_spot *spot,
                         ff_error *error);

/* Collective. The cells whose water covers the pixels that `where` holds. All of those lie in `near` cells.
 */
ff_status subgrid_divide_region(ff_problem *problem, const ff_value *where, const ff_indices *near,
                                ff_region *region, ff_error *error);
