#include "app/data/outline.h"

#include <math.h>

static bool is_same(outline_point a, outline_point b)
{
    return a.x == b.x && a.y == b.y;
}

ff_status outline_add_point(ff_outline *outline, double x, double y, ff_error *error)
{
    outline_point point = {x, y}, last = outline->last;
    if (!(fabs(x) < 1e30 && fabs(y) < 1e30))
        return FF_FAIL(error, FF_BAD_INPUT, "a coordinate is too large");
    if (outline->ring_points > 0 && is_same(point, last))
        return FF_OK;
    outline->last = point;
    if (outline->ring_points++ == 0) {
        outline->first = point;
        return FF_OK;
    }
    outline_edge edge = last.y < y ? (outline_edge){last, point} : (outline_edge){point, last};
    return FF_APPEND(outline->edges, edge, error);
}

bool outline_is_closed(const ff_outline *outline)
{
    return outline->ring_points > 1 && is_same(outline->first, outline->last);
}

ff_status outline_end_ring(ff_outline *outline, ff_error *error)
{
    if (outline->ring_points == 0)
        return FF_OK;
    FF_TRY(outline_add_point(outline, outline->first.x, outline->first.y, error));
    if (outline->ring_points < 4)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "the ring that starts at (%.10g, %.10g) has fewer than three corners",
                       outline->first.x, outline->first.y);
    outline->ring_points = 0;
    return FF_OK;
}

ff_status outline_end_polygon(ff_outline *outline, ff_error *error)
{
    FF_TRY(outline_end_ring(outline, error));
    size_t count = outline->polygon_ends.count, start = count ? outline->polygon_ends.items[count - 1] : 0;
    return outline->edges.count == start ? FF_OK
                                         : FF_APPEND(outline->polygon_ends, outline->edges.count, error);
}
