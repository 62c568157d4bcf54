/* Follows water beyond its cell, on the pixels alone. */
#include <math.h>
#include <stdlib.h>

#include "solver/problem/footprint.h"

enum { MAX_RADIUS = 200 }; /* pixels */

static void release(ff_footprint *window)
{
    free(window->pixels.items);
    free(window->height.items);
}

static ff_status sample_window(const ff_ground *ground, ff_footprint *window, ff_error *error)
{
    int32_t count = window->columns * window->rows;
    FF_SCOPED double(*at)[3] = NULL;
    FF_SCOPED int32_t *cells = NULL;
    FF_TRY(FF_NEW(at, count, error));
    FF_TRY(FF_NEW(cells, count, error));
    FF_TRY(FF_NEW(window->pixels.items, count, error));
    FF_TRY(FF_NEW(window->height.items, count, error));
    window->pixels.count = window->height.count = (size_t)count;
    for (int32_t i = 0; i < count; i++)
        footprint_center(window, i, at[i]), cells[i] = window->cell;
    FF_TRY(ground->bed->evaluate(ground->bed, &(ff_points){count, (const double(*)[3])at, cells, true}, 0,
                                 window->height.items, error));
    for (int32_t i = 0; i < count; i++)
        window->pixels.items[i].area = isfinite(window->height.items[i]);
    return FF_OK;
}

ff_status footprint_find_escape(const ff_ground *ground, int32_t cell, const double point[3], double reach,
                                double *level, ff_error *error)
{
    int32_t radius = (int32_t)fmin(ceil(reach / ground->grain.step[0]), MAX_RADIUS), side = 2 * radius + 1;
    FF_SCOPED_BY(release)
    ff_footprint window = {.cell = cell, .columns = side, .rows = side, .grain = ground->grain};
    FF_SCOPED_BY(flooding_destroy) ff_flooding flooding = {0};
    for (int axis = 0; axis < 2; axis++)
        window.grain.corner[axis] +=
            window.grain.step[axis] *
            (floor((point[axis] - window.grain.corner[axis]) / window.grain.step[axis]) - radius);
    FF_TRY(sample_window(ground, &window, error));
    int32_t middle = radius * side + radius;
    *level = INFINITY;
    if (window.pixels.items[middle].area == 0)
        return FF_OK;
    FF_TRY(footprint_flood_from(&window, &middle, 1, &flooding, error));
    for (int32_t i = 0; i < side * side; i++) {
        bool is_rim = i < side || i >= side * (side - 1) || i % side == 0 || i % side == side - 1;
        if (is_rim && window.height.items[i] < point[2])
            *level = fmin(*level, flooding.spill[i]);
    }
    return FF_OK;
}
