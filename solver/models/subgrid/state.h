/* Where the values of water with terrain below the cell are, beyond those of solver/models/water/state.h. */
#pragma once

#include "solver/models/water/cell.h"
#include "solver/physics/hypsometry.h"

enum { TABLE = MANNING + 1 }; /* a cell's last datum */
enum {
    FACE_NUMBER,
    CREST,
    FACE_RELIEF,
    FACE_SLANT,
    FACE_STEP
}; /* a face's data: see solver/problem/subgrid.h */

/* What the last stage left in a cell, per unit of area: the force that its faces are yet to feel, what they
 * brought in, and the sum of their lengths times the speeds at which water left. */
enum { STORED_FORCE = 3, STORED_INFLOW = 5, STORED_OUTFLOW };

/* Primitives with no slope: those three, the last as its inverse, and the rest of a cell_storage and a
 * cell_sheet. */
enum { FORCE = 4, INFLOW = 6, PER_OUTFLOW, RISE, COMPACTNESS, LIFT, SHEET, SHEET_DRAG };

/* A cell's sums. Its velocity is fitted to its faces' by least squares, weighted by the water that each
 * stands for. */
enum { SUM_VOLUME, SUM_FORCE, SUM_FIT = 3, SUM_WEIGHT_XX = 5, SUM_WEIGHT_XY, SUM_WEIGHT_YY, SUM_OUTFLOW };

/* A face's answer, along a normal. */
typedef struct {
    real velocity, depth; /* the second is its wet area over its length */
    vec carried;          /* the velocity of the water that passes */
} face_passage;

/* What one cell gains by it, per unit of length. `n` leads into the cell, and `reach` is the distance to its
 * centroid. */
FF_INLINE void passage_gains(const face_passage *passage, vec n, real reach, real gains[FLUXED])
{
    real discharge = passage->depth * passage->velocity;
    vec weight = times(reach * passage->depth, n);
    gains[SUM_VOLUME] = discharge;
    vec_put(times(discharge, passage->carried), gains + SUM_FORCE);
    vec_put(times(passage->velocity, weight), gains + SUM_FIT);
    gains[SUM_WEIGHT_XX] = weight.at[0] * n.at[0];
    gains[SUM_WEIGHT_XY] = weight.at[0] * n.at[1];
    gains[SUM_WEIGHT_YY] = weight.at[1] * n.at[1];
    gains[SUM_OUTFLOW] = real_max(-passage->velocity, 0.0);
}

/* The left cell's row of a flux, for a passage along the face's normal. */
FF_INLINE void passage_losses(face_passage passage, const face_side *cell, vec n, real losses[FLUXED])
{
    passage.velocity = -passage.velocity;
    passage_gains(&passage, times(to_real(-1.0), n), dot(cell->offset, n), losses);
    FOR_EACH (k, FLUXED)
        losses[k] = -losses[k];
}

/* The most that a face may take from a cell in a step, per unit of length. Three tenths of the water are
 * shared among the faces by their lengths, and all but a hundredth of the rest as it left in the last stage.
 * So no depth turns negative, however little a cell holds. */
FF_INLINE real most_taken(const real cell[PRIMITIVES], real last_speed)
{
    return cell[DEPTH] * (0.3 * cell[COMPACTNESS] + 0.69 * real_max(last_speed, 0.0) * cell[PER_OUTFLOW]);
}

/* The depth whose waves a cell has. */
FF_INLINE real hydraulic_depth(const real cell[PRIMITIVES])
{
    return cell[DEPTH] * cell[RISE];
}

/* In single precision a level is read from its table to a few units in the last place of the ground's relief.
 * A drop of that size never evens out, and would drive a current round a lake. */
FF_INLINE mask is_round_off(const face_frame *frame, const real cell[PRIMITIVES], real drop)
{
    return real_abs(drop) <
           4e-7 * (real_max(cell[LEVEL] - frame->data[CREST], cell[DEPTH]) + frame->data[FACE_RELIEF]);
}

/* A cell with little wet area beside a deep face would ring within a step. There the face's velocity changes
 * more slowly, which leaves a steady flow as it is. `stiffness` is g * depth / distance * rise, over the
 * compactness, times a half and the share of a step that it looks ahead. */
FF_INLINE real slowed_step(const face_frame *frame, real stiffness)
{
    return frame->dt * inverse(real_max(frame->whole_dt * frame->whole_dt * (1 / 0.9) * stiffness, 1.0));
}
