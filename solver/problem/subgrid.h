/* Terrain below the cell: what each cell holds at a level, and what each face passes. */
#pragma once

#include "solver/problem/footprint.h"

/* The problem owns it. Arrays are by the mesh's cells and faces. */
typedef struct ff_subgrid {
    ff_ground ground;
    float *cell_tables, *face_tables; /* see solver/physics/hypsometry.h */
    double *bed;                      /* a cell's mean */
    double (*fall)[2];                /* the gradient along which a cell drains */
    double *crest, *face_relief;
    double *slant; /* the faces make stairs of an oblique levee: this is a face's length over that of the
                      levee which it stands for */
} ff_subgrid;

/* Collective. The pixels on which the problem's bed is worth sampling; all 0 if the mesh is about as fine. */
ff_status subgrid_choose_grain(const ff_problem *problem, ff_grain *grain, ff_error *error);

/* Sets the problem's `subgrid`. Its bed and its roughness become those of whole cells, and its initial level
 * that of each cell's own basin. */
ff_status subgrid_create(ff_problem *problem, ff_grain grain, ff_error *error);

/* From a cell's mean depth to its level, and back. */
double subgrid_level(const ff_subgrid *subgrid, int32_t cell, double depth);
double subgrid_depth(const ff_subgrid *subgrid, int32_t cell, double level);

/* The share of a cell that is no gap in the map. */
double subgrid_cover(const ff_subgrid *subgrid, int32_t cell);

/* The level that results show at a point of a cell, whose water has that mean depth and velocity. */
double subgrid_surface(const ff_subgrid *subgrid, int32_t cell, const double point[2], double depth,
                       const double velocity[2]);

/* Describes a point of a cell. If a levee cuts it off from that cell's water, `cell` becomes the neighbour
 * whose water reaches it. */
ff_status subgrid_locate(const ff_subgrid *subgrid, const double point[2], int32_t *cell, ff_spot *spot,
                         ff_error *error);
