#include "app/data/bins.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_BINS_PER_BOX = 8 };

static size_t bin_along(const ff_bins *bins, int axis, double x)
{
    double share = (x - bins->bounds.low[axis]) / (bins->bounds.high[axis] - bins->bounds.low[axis]);
    double bin = share * bins->counts[axis];
    return bin < bins->counts[axis] ? (size_t)bin : (size_t)bins->counts[axis] - 1; /* NaN goes last too */
}

static double count_entries(const ff_bins *bins, const bin_box *boxes, int32_t count)
{
    double entries = 0;
    for (int32_t i = 0; i < count; i++)
        entries += (double)(bin_along(bins, 0, boxes[i].high[0]) - bin_along(bins, 0, boxes[i].low[0]) + 1) *
                   (double)(bin_along(bins, 1, boxes[i].high[1]) - bin_along(bins, 1, boxes[i].low[1]) + 1);
    return entries;
}

/* Moves each of the boxes' bins' cursors on, and files the box there if there are `members`. */
static void file_boxes(const ff_bins *bins, const bin_box *boxes, int32_t count, size_t *cursors,
                       int32_t *members)
{
    for (int32_t i = 0; i < count; i++)
        for (size_t row = bin_along(bins, 1, boxes[i].low[1]); row <= bin_along(bins, 1, boxes[i].high[1]);
             row++)
            for (size_t column = bin_along(bins, 0, boxes[i].low[0]);
                 column <= bin_along(bins, 0, boxes[i].high[0]); column++) {
                size_t slot = cursors[row * bins->counts[0] + column]++;
                if (members)
                    members[slot] = i;
            }
}

ff_status bins_build(const bin_box *boxes, int32_t count, int32_t columns, int32_t rows, ff_bins *bins,
                     ff_error *error)
{
    *bins = (ff_bins){.bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}, .counts = {columns, rows}};
    for (int32_t i = 0; i < count; i++)
        for (int axis = 0; axis < 2; axis++) {
            bins->bounds.low[axis] = fmin(bins->bounds.low[axis], boxes[i].low[axis]);
            bins->bounds.high[axis] = fmax(bins->bounds.high[axis], boxes[i].high[axis]);
        }
    while (count_entries(bins, boxes, count) > (double)MAX_BINS_PER_BOX * count)
        for (int axis = 0; axis < 2; axis++)
            bins->counts[axis] = (bins->counts[axis] + 1) / 2;
    size_t total = (size_t)bins->counts[0] * bins->counts[1];
    FF_TRY(FF_NEW(bins->start, total + 2, error));
    file_boxes(bins, boxes, count, bins->start + 2, NULL);
    for (size_t bin = 2; bin < total + 2; bin++)
        bins->start[bin] += bins->start[bin - 1];
    FF_TRY(FF_NEW(bins->members, bins->start[total + 1], error));
    file_boxes(bins, boxes, count, bins->start + 1, bins->members);
    return FF_OK;
}

void bins_destroy(ff_bins *bins)
{
    free(bins->start);
    free(bins->members);
    *bins = (ff_bins){0};
}

size_t bins_find(const ff_bins *bins, double x, double y, const int32_t **members)
{
    const bin_box *bounds = &bins->bounds;
    *members = bins->members;
    if (!(x >= bounds->low[0] && x <= bounds->high[0] && y >= bounds->low[1] && y <= bounds->high[1]))
        return 0;
    size_t bin = bin_along(bins, 1, y) * bins->counts[0] + bin_along(bins, 0, x);
    *members += bins->start[bin];
    return bins->start[bin + 1] - bins->start[bin];
}

bool bins_any(const ff_bins *bins, const bin_box *box, bool (*test)(void *context, int32_t member),
              void *context)
{
    size_t first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        double low = fmax(box->low[axis], bins->bounds.low[axis]),
               high = fmin(box->high[axis], bins->bounds.high[axis]);
        if (low > high)
            return false;
        first[axis] = bin_along(bins, axis, low), last[axis] = bin_along(bins, axis, high);
    }
    for (size_t row = first[1]; row <= last[1]; row++) {
        const size_t *start = bins->start + row * bins->counts[0];
        for (size_t slot = start[first[0]]; slot < start[last[0] + 1]; slot++)
            if (test(context, bins->members[slot]))
                return true;
    }
    return false;
}
