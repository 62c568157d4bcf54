/* What a model tells of a cell so that the residuals of a steady run can be judged. Its header in
 * solver/models/ includes the file that defines model_residual_scales. */
#pragma once

#include "solver/physics/model.h"

/* The first state, a vector and then scalars, as far as the model has them: see its `equations`. */
enum { EQUATIONS = STATES == 1 ? 1 : CONSERVED - AXES + 1 };

enum { HEATED_EQUATION = EQUATIONS > 2 ? 2 : EQUATIONS - 1 }; /* the scalar behind the vector */

FF_INLINE int equation_of(int state)
{
    return state == 0 ? 0 : state <= AXES ? 1 : state - AXES + 1;
}

typedef struct {
    real state[STATES], data[ALL_CELL_DATA];
    real turnover;    /* the cell's volume over the length of its step, to a factor of two */
    double length;    /* of the flow */
    double face_area; /* of a typical cell */
    bool preconditioned;
    double beta; /* of sound; 1 unless preconditioned */
    vec facing;  /* if preconditioned: at least the area of its faces, seen along each axis */
} residual_cell;

typedef struct {
    real flux[EQUATIONS]; /* what the flow in this cell carries, per unit of area and time */
    real wave_flux;       /* what it would carry of the first state at the speed of its waves, if any */
    real terms[STATES];   /* the size of what cancels in the cell's balance, whose round-off is left */
    real conducted;       /* per unit of volume and time: counts among the sources of the HEATED_EQUATION */
} residual_scales;

/* `net` is what the cell gains of each state per unit of time. The model may take from one equation what
 * merely repeats another. */
FF_INLINE residual_scales model_residual_scales(const ff_physics *physics, const residual_cell *cell,
                                                real net[STATES]);
