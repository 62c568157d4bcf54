/* A diagonal ditch, between two cells that touch at a corner. */
#pragma once

#include "solver/models/water/cell.h"
#include "solver/models/water/face.h"

/* The true faces carry what is above the banks, so the corner counts for less as those drown. */
FF_INLINE face_flux model_corner_flux(const ff_physics *physics, const ff_corner *corner,
                                      const real *left_data, const real *right_data, face_frame *frame,
                                      const face_side *left, const face_side *right)
{
    real floor = real_max(left_data[BED], right_data[BED]), banks = corner->bank - floor;
    real depth = real_max(left->center[LEVEL], right->center[LEVEL]) - floor;
    frame->area = corner->width * banks / real_max(depth, banks);
    frame->data[0] =
        datum_without_skew(0.5 * corner->length * (square(left_data[MANNING]) + square(right_data[MANNING])));
    return model_rough_flux(physics, frame, left, right);
}
