/* A float would hold a lake's level at 3,000 m only to a quarter of a millimetre. So in single precision a
 * cell's LEVEL is measured from its datum, which is the float nearest to it. Cells that meet are first
 * brought to one datum, and so the physics sees only differences of level. In double precision the datum is
 * 0. */
#pragma once

#include "solver/physics/model.h"

enum { DATUM = PRIMITIVES - 1, MEASURED_LEVEL = FITTED - 1 };

FF_INLINE void values_rebase(const real onto[PRIMITIVES], real value[PRIMITIVES])
{
    if (!HAS_DATUM)
        return;
    value[MEASURED_LEVEL] = (value[DATUM] - onto[DATUM]) + value[MEASURED_LEVEL];
    value[DATUM] = onto[DATUM];
}

/* A height above the sea, as that cell measures it. */
FF_INLINE real over_datum(const real cell[PRIMITIVES], wide height)
{
    return narrow(HAS_DATUM ? height - widen(cell[DATUM]) : height);
}

FF_INLINE void values_set_level(wide level, real value[PRIMITIVES])
{
    value[DATUM] = narrow(level);
    value[MEASURED_LEVEL] = over_datum(value, level);
}

/* A staggered model's second datum is a level too. */
FF_INLINE void frame_rebase(const real onto[PRIMITIVES], face_frame *frame)
{
    if (HAS_DATUM && STAGGERED)
        frame->data[STAGGERED] = (frame->data[STAGGERED] - onto[DATUM]) + frame->rest[STAGGERED];
}
