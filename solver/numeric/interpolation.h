/* Tables that are linear between their rows, and held past their ends. */
#pragma once

#include <stdint.h>

#include "reduce/portable.h"

/* How many of the ascending times are at or before `time`. */
FF_INLINE int times_passed(const double *times, int count, double time)
{
    int low = 0, high = count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (times[middle] <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

FF_INLINE double table_at(const double *times, const double *values, int count, double time)
{
    int next = times_passed(times, count, time);
    if (next == 0 || next == count)
        return values[next == 0 ? 0 : count - 1];
    double share = (time - times[next - 1]) / (times[next] - times[next - 1]);
    return values[next - 1] + share * (values[next] - values[next - 1]);
}

/* Several tables in time, one after another. */
typedef struct {
    int count;
    const int32_t *start; /* [count + 1] */
    const double *time, *value;
} ff_time_series;

FF_INLINE void time_series_at(const ff_time_series *series, double time, double *values)
{
    for (int s = 0; s < series->count; s++) {
        int32_t first = series->start[s];
        values[s] = table_at(series->time + first, series->value + first, series->start[s + 1] - first, time);
    }
}
