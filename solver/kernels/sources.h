/* What the deck's sources add to a cell's first state. */
#pragma once

#include "solver/kernels/stage.h"
#include "solver/physics/prescribed.h"

/* Per unit of volume and time. `cell` is a multiple of the lanes. */
FF_INLINE wide source_rate(const ff_stage *stage, int64_t cell)
{
    ff_source_list list = {0, stage->sources.count};
    if (stage->sources.lists)
        list = stage->sources.lists[(uint32_t)cell / FF_SOURCE_GROUP];
    wide rate = to_wide(0.0);
    FF_KEEP_LOOP
    for (int32_t s = list.first; s < list.end; s++) {
        ff_location location = stage->sources.locations[s];
        wide value =
            wide_load(stage->pool + (location.offset + (int64_t)stage->index * location.stage_stride + cell));
        rate = rate + (location.series < 0 ? value : value * stage->series_values[location.series]);
    }
    return rate;
}
