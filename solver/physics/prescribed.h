/* Reads the values that the user prescribed. */
#pragma once

#include "solver/numeric/real.h"
#include "solver/physics/settings.h"

typedef struct {
    const ff_location *locations; /* by ff_input */
    const double *pool;
    const double *series_values; /* of this stage */
    int stage;
    const int32_t *slot; /* one for each lane */
    /* On a boundary, as the step began: the first state of the cell that gauges it, and how long it has held.
     */
    const double *gauged;
    double age;
    const double *force; /* on a boundary: as in ff_step_state */
} prescribed_data;

FF_INLINE bool is_prescribed(const prescribed_data *inputs, int input)
{
    return inputs->locations[input].offset >= 0;
}

FF_INLINE wide prescribed_wide(const prescribed_data *inputs, int input)
{
    ff_location location = inputs->locations[input];
    wide value = wide_gather(inputs->pool + location.offset + (int64_t)inputs->stage * location.stage_stride,
                             inputs->slot);
    return location.series < 0 ? value : value * inputs->series_values[location.series];
}

FF_INLINE real prescribed(const prescribed_data *inputs, int input)
{
    return narrow(prescribed_wide(inputs, input));
}

/* Zero if not given. */
FF_INLINE vec prescribed_vec(const prescribed_data *inputs, int input)
{
    vec v = vec_zero();
    if (is_prescribed(inputs, input))
        FOR_EACH (a, AXES)
            v.at[a] = prescribed(inputs, input + a);
    return v;
}
