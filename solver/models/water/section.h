/* Tables about a boundary's cross section, by the stage: the height of the water over its lowest bed. Their
 * rows lie 0.4% apart around 1 m, and reach from under a micrometre to beyond any flood. */
#pragma once

#include "solver/numeric/functions.h"

enum { SECTION_ROWS = 2048 };

/* A `discharge` has three columns: for each metre of its length the conveyance, and the discharge at which
 * the flow is critical; and the mean depth of its lowest cell. A `rating` has its discharge over the
 * conveyance. */
enum {
    SECTION_CONVEYANCE = 0,
    SECTION_CRITICAL = SECTION_ROWS,
    SECTION_GAUGED = 2 * SECTION_ROWS,
    SECTION_RATED = 0
};

FF_INLINE real stage_of_row(real row)
{
    return square((row + 1) / (SECTION_ROWS - row));
}

FF_INLINE real row_of_stage(real stage)
{
    return (SECTION_ROWS * real_sqrt(stage) - 1) / (1 + real_sqrt(stage));
}

/* Manning's discharge per metre, over the root of the slope. */
FF_INLINE real conveyance(real depth, real per_manning)
{
    real wet = real_max(depth, TINY);
    return choose(depth > 0, per_manning * square(wet) * inverse_cube_root(wet), 0.0);
}
