/* Rain as rasters in time. Each frame falls at a steady rate through its interval, and is read only then. */
#pragma once

#include "app/case/layers.h"
#include "app/case/timetable.h"

typedef struct {
    ff_timetable
        table; /* its times are first the frames' own, and then the count + 1 ends of their intervals */
    ff_jumps jumps;
    ff_table_request asked;
    int32_t count;
    const char **files; /* one for each frame, or NULL if the frames are bands */
    ff_bands bands;
    bool has_intervals; /* from time bounds or `interval`, so that its times are their ends already */
    double summed_for;  /* seconds that the bounds of the first frame span, or 0 */

    const ff_gis *gis;
    ff_map_request request;
    double offset[2];
    void *open_file;
    ff_conversion conversion;
    int32_t held;     /* the frame in `raster`, or -1 */
    ff_raster raster; /* in mm/h, or in mm */
    ff_raster before; /* the frame before that, if they are sums so far */
} ff_stack;

/* Finds the frames and their times. `count` stays below 2 if the section names no stack. */
ff_status stack_list_frames(const ff_section *section, ff_case *loaded, ff_stack *stack, ff_error *error);

/* Turns the frames' times into the ends of their intervals, once it is known what the frames hold. */
ff_status stack_find_intervals(const ff_section *section, ff_stack *stack, bool begins_dry, ff_error *error);
