/* The steps that make terrain below the cell, in their order, and what they hand each other. */
#pragma once

#include "mesh/ghosts.h"
#include "solver/problem/subgrid.h"
#include "solver/problem/subgrid_tables.h"

/* One sample of a face, from one side. */
typedef struct {
    double spill;  /* the level at which that cell's water gets there */
    float barrier; /* how far that is over the ground there */
    float rise;    /* of that, from a pixel further in */
    float per_manning;
} approach;

/* A pixel that a ridge cuts off from its cell's basin, and that a neighbour's water reaches. */
typedef struct {
    int32_t pixel, entry; /* of the mesh's `cell_faces`, towards that neighbour */
    ff_plot plot;         /* as the neighbour sees it */
} gift;

/* A way through such land, from one face of the cell to another. */
typedef struct {
    int32_t entries[2];
    double level;
    int32_t pixel; /* its lowest on the rim, if a levee parts that from the basin; else -1 */
} bypass;

typedef struct {
    FF_LIST(gift) gifts; /* by ascending pixels */
    FF_LIST(bypass) bypasses;
    int32_t rival;  /* a seed for much land behind a levee, or -1 */
    bool is_orphan; /* no neighbour's water reaches a sixth of the cell there */
    bool is_larger; /* than the basin below that levee */
    bool is_levee;  /* and no spur of a hill: its crest is about level, and high over both sides */
} cutoffs;

enum { OUTLET_PIXELS = 12 };

/* The lowest pixels of a cell that lie beside a gap in the map. */
typedef struct outlet {
    double heights[OUTLET_PIXELS]; /* at which its water gets there, ascending */
    int count;
    double width, per_manning; /* of one */
    const struct outlet
        *carried; /* its own or a neighbour's, whose stream goes on through this cell's gap; or NULL */
} outlet;

enum { DRAG_ROWS = 9 };

/* The drag of what stands in a cell's water, for each unit of mass and of the speed squared. It goes by the
 * level of a surface that falls as the land does, at the centroid. */
typedef struct {
    double lowest;
    float height[DRAG_ROWS], depth[DRAG_ROWS], drag[DRAG_ROWS]; /* over the lowest; the mean; in 1/m */
} form_drag;

typedef struct {
    ff_subgrid *made;
    double gravity;
    ff_ghost_route ghosts;
    double *lowest, *manning; /* [cell] */
    double (*plane)[2];       /* [cell] the gradient that fits its pixels best */
    double *floor;            /* [cell] the height of its seed */
    double (*anchor)[3];      /* [cell] a point of its basin */
    double (*ridges)[3];      /* [cell] the sums of the products of the ground's slopes: xx, xy and yy */
    int32_t *seeds;           /* the ground's */
    cutoffs *cut_off;         /* [cell] */
    outlet *outlets;          /* [cell] */
    form_drag *obstacles;     /* [cell] */
    approach (*approaches)[2];
} builder;

/* Floods each of these cells by itself, which gives its approaches. */
ff_status builder_survey_basins(builder *self, const int32_t *cells, int32_t count, ff_error *error);

/* Raises a cell's approaches, so that they are no wider than the gaps in what stands before them. */
ff_status builder_narrow_to_gaps(const builder *self, const ff_footprint *footprint, ff_error *error);

/* The same for the narrowest section of its basin, which is exact where it is `found`. */
ff_status builder_narrow_to_throat(const builder *build, const ff_footprint *footprint, bool *found,
                                   ff_error *error);

/* Of the cells that are marked. */
ff_status builder_find_cutoffs(builder *self, const bool *marked, ff_error *error);

/* Collective. Does those, until each cell has the basin that needs it. */
ff_status builder_choose_basins(builder *self, ff_error *error);

/* The lowest level at which water passes a face, by its approaches. */
double builder_crest(const builder *self, int32_t face);

void outlet_measure(const ff_footprint *footprint, const double *spill, double floor, outlet *found);

/* Collective. Lets streams out that end at a map's gaps. */
ff_status builder_open_outlets(builder *self, const ff_problem *problem, ff_error *error);

/* Collective. Lowers the approaches of the bypasses that the land needs to drain. */
ff_status builder_open_false_dams(const builder *self, ff_error *error);

/* `samples` are the cell's, over its fall. */
void form_drag_tabulate(const ff_mesh *mesh, const ff_footprint *footprint, const double fall[2],
                        const ff_ground_sample *samples, int32_t count, double area, form_drag *table);

/* Adds the drag in a face's two cells to its friction. */
void builder_add_form_drag(const builder *self, int32_t face);

ff_status builder_describe_faces(const builder *self, ff_error *error);
