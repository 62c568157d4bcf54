/* A grid over the polygons finds those near a point, and bands across each find its edges level with it. */
#include "app/data/polygons.h"

#include <math.h>
#include <stdlib.h>

static size_t first_edge(const ff_polygons *polygons, int32_t polygon)
{
    return polygon ? polygons->outlines.polygons.items[polygon - 1].end : 0;
}

/* `boxes` has room for one per edge. */
static ff_status build_bins(ff_polygons *polygons, bin_box *boxes, ff_error *error)
{
    int32_t count = (int32_t)polygons->outlines.polygons.count;
    for (size_t i = 0; i < polygons->outlines.edges.count; i++) {
        ff_edge edge = polygons->outlines.edges.items[i];
        boxes[i] = (bin_box){{fmin(edge.low[0], edge.high[0]), edge.low[1]},
                             {fmax(edge.low[0], edge.high[0]), edge.high[1]}};
    }
    FF_TRY(FF_NEW(polygons->bands, count, error));
    for (int32_t i = 0; i < count; i++) {
        int32_t edges = (int32_t)(first_edge(polygons, i + 1) - first_edge(polygons, i));
        FF_TRY(
            bins_build(boxes + first_edge(polygons, i), edges, 1, 1 + edges / 8, &polygons->bands[i], error));
    }
    for (int32_t i = 0; i < count; i++)
        boxes[i] = polygons->bands[i].bounds;
    int32_t across = 1 + (int32_t)sqrt(count);
    return bins_build(boxes, count, across, across, &polygons->grid, error);
}

ff_status polygons_index(ff_polygons *polygons, ff_error *error)
{
    FF_SCOPED bin_box *boxes = NULL;
    FF_TRY(FF_NEW(boxes, polygons->outlines.edges.count, error));
    return build_bins(polygons, boxes, error);
}

void polygons_destroy(ff_polygons *polygons)
{
    for (size_t i = 0; polygons->bands && i < polygons->outlines.polygons.count; i++)
        bins_destroy(&polygons->bands[i]);
    bins_destroy(&polygons->grid);
    free(polygons->bands);
    free(polygons->outlines.edges.items);
    free(polygons->outlines.polygons.items);
}

/* Counts the edges to the point's right. An edge has its lower end and not its upper, so a point on the line
 * between two polygons is in just one of them. */
static bool polygon_contains(const ff_polygons *polygons, int32_t polygon, double x, double y)
{
    const int32_t *members;
    const ff_edge *edges = polygons->outlines.edges.items + first_edge(polygons, polygon);
    bool is_inside = false;
    for (size_t i = bins_find(&polygons->bands[polygon], x, y, &members); i-- > 0;) {
        const double *low = edges[members[i]].low, *high = edges[members[i]].high;
        is_inside ^= low[1] <= y && y < high[1] &&
                     (x - low[0]) * (high[1] - low[1]) < (high[0] - low[0]) * (y - low[1]);
    }
    return is_inside;
}

double polygons_value(const ff_polygons *polygons, double x, double y)
{
    const int32_t *members;
    for (size_t i = bins_find(&polygons->grid, x, y, &members); i-- > 0;)
        if (polygon_contains(polygons, members[i], x, y))
            return polygons->outlines.polygons.items[members[i]].value;
    return NAN;
}

/* It may if their boxes overlap, and its line does not pass clearly to one side of the box. */
static bool edge_may_cross(const ff_edge *edge, const bin_box *box)
{
    const double *low = edge->low, *high = edge->high;
    if (high[1] < box->low[1] || low[1] > box->high[1] || fmax(low[0], high[0]) < box->low[0] ||
        fmin(low[0], high[0]) > box->high[0])
        return false;
    int sides = 0;
    for (int corner = 0; corner < 4; corner++) {
        double across = ((corner & 1 ? box->high : box->low)[0] - low[0]) * (high[1] - low[1]);
        double along = (high[0] - low[0]) * ((corner & 2 ? box->high : box->low)[1] - low[1]);
        double rounding = 1e-12 * (fabs(across) + fabs(along));
        sides += (across - along > rounding) - (along - across > rounding);
    }
    return abs(sides) < 4;
}

typedef struct {
    const ff_polygons *polygons;
    const bin_box *box;
    int32_t polygon;
    ff_verdict verdict;
} trial;

static bool try_edge(void *context, int32_t edge)
{
    const trial *self = context;
    return edge_may_cross(
        self->polygons->outlines.edges.items + first_edge(self->polygons, self->polygon) + edge, self->box);
}

/* With no edge in it, the whole box is on the side of its corner. */
static bool try_polygon(void *context, int32_t polygon)
{
    trial *self = context;
    self->polygon = polygon;
    self->verdict = bins_any(self->polygons->bands + polygon, self->box, try_edge, self) ? FF_IN_DOUBT
                    : polygon_contains(self->polygons, polygon, self->box->low[0], self->box->low[1])
                        ? FF_INSIDE
                        : FF_OUTSIDE;
    return self->verdict != FF_OUTSIDE;
}

ff_verdict polygons_judge(const ff_polygons *polygons, const bin_box *box)
{
    trial self = {polygons, box, 0, FF_OUTSIDE};
    bins_any(&polygons->grid, box, try_polygon, &self);
    return self.verdict;
}
