/* What the deck's sources add to a cell's first state. */
#pragma once

#include "solver/kernels/stage.h"
#include "solver/physics/prescribed.h"

/* Per unit of volume and time. */
FF_INLINE real source_rate(const ff_stage *stage, int64_t cell)
{
    int32_t slot[LANES];
    FOR_EACH (i, LANES)
        slot[i] = (int32_t)cell + i;
    prescribed_data sources = {
        stage->sources.locations, stage->pool, stage->series_values, stage->index, slot, NULL, 0, NULL};
    real rate = to_real(0.0);
    for (int s = 0; s < stage->sources.count; s++)
        rate = rate + prescribed(&sources, s);
    return rate;
}
