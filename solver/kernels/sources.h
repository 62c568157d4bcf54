/* What the deck's sources add to a cell's first state. */
#pragma once

#include "solver/kernels/stage.h"
#include "solver/physics/prescribed.h"

FF_INLINE ff_source_list sources_of(const ff_stage *stage, int64_t cell)
{
    ff_source_list all = {0, stage->sources.count};
    return stage->sources.lists ? stage->sources.lists[(uint32_t)cell / FF_SOURCE_GROUP] : all;
}

FF_INLINE const double *source_row(const ff_stage *stage, ff_location location, int64_t cell)
{
    return stage->pool + (location.offset + (int64_t)stage->index * location.stage_stride + cell);
}

FF_INLINE double source_factor(const ff_stage *stage, ff_location location)
{
    return location.series < 0 ? 1 : stage->series_values[location.series];
}

/* Per unit of volume and time. `cell` is a multiple of the lanes. */
FF_INLINE wide source_rate(const ff_stage *stage, int64_t cell)
{
    ff_source_list list = sources_of(stage, cell);
    wide rate = to_wide(0.0);
    FF_KEEP_LOOP
    for (int32_t s = list.first; s < list.end; s++) {
        ff_location location = stage->sources.locations[s];
        rate = rate + wide_load(source_row(stage, location, cell)) * source_factor(stage, location);
    }
    return rate;
}

/* The same for any cells, which follow each other if `in_a_row`. */
FF_INLINE real source_rate_among(const ff_stage *stage, const int32_t index[LANES], bool in_a_row)
{
    if (stage->sources.count == 0)
        return to_real(0.0);
    if (in_a_row)
        return narrow(source_rate(stage, index[0]));
    double rates[LANES] = {0};
    for (int i = 0; i < LANES; i++) {
        ff_source_list list = sources_of(stage, index[i]);
        for (int32_t s = list.first; s < list.end; s++) {
            ff_location location = stage->sources.locations[s];
            rates[i] += *source_row(stage, location, index[i]) * source_factor(stage, location);
        }
    }
    return load(rates);
}
