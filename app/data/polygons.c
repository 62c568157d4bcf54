/* A grid over the polygons finds those near a point, and bands across each find its edges level with it. */
#include "app/data/polygons.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/data/bins.h"
#include "app/data/outline.h"
#include "app/data/sheet.h"

struct ff_polygons {
    ff_outline outline;
    ff_bins grid;
    ff_bins *bands; /* [polygon] */
};

static size_t first_edge(const ff_polygons *polygons, int32_t polygon)
{
    return polygon ? polygons->outline.polygon_ends.items[polygon - 1] : 0;
}

int32_t polygons_count(const ff_polygons *polygons)
{
    return (int32_t)polygons->outline.polygon_ends.count;
}

/* `boxes` has room for one per edge. */
static ff_status build_bins(ff_polygons *polygons, bin_box *boxes, ff_error *error)
{
    int32_t count = polygons_count(polygons);
    for (size_t i = 0; i < polygons->outline.edges.count; i++) {
        outline_edge edge = polygons->outline.edges.items[i];
        boxes[i] = (bin_box){{fmin(edge.low.x, edge.high.x), edge.low.y},
                             {fmax(edge.low.x, edge.high.x), edge.high.y}};
    }
    FF_TRY(FF_NEW(polygons->bands, count, error));
    for (int32_t i = 0; i < count; i++) {
        int32_t edges = (int32_t)(first_edge(polygons, i + 1) - first_edge(polygons, i));
        FF_TRY(
            bins_build(boxes + first_edge(polygons, i), edges, 1, 1 + edges / 8, &polygons->bands[i], error));
    }
    for (int32_t i = 0; i < count; i++)
        boxes[i] = polygons->bands[i].bounds;
    int32_t across = (int32_t)ceil(sqrt(count));
    return bins_build(boxes, count, across, across, &polygons->grid, error);
}

static ff_status trace(const char *name, const ff_text *text, ff_outline *outline, ff_error *error)
{
    if (text->bytes[strspn(text->bytes, " \t\n")] == '{')
        return outline_from_geojson(name, text, outline, error);
    FF_TRY(outline_from_wkt(name, text, outline, error));
    return outline->edges.count > 0 ? FF_OK : outline_from_csv(name, text, outline, error);
}

ff_status polygons_parse(const char *name, ff_text *bytes, ff_polygons **polygons, ff_error *error)
{
    FF_TRY(text_decode(name, bytes, error));
    FF_TRY(FF_NEW(*polygons, 1, error));
    FF_TRY(trace(name, bytes, &(*polygons)->outline, error));
    if (polygons_count(*polygons) == 0)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: there is no polygon in it", name);
    bin_box *boxes;
    FF_TRY(FF_NEW(boxes, (*polygons)->outline.edges.count, error));
    ff_status status = build_bins(*polygons, boxes, error);
    free(boxes);
    return status;
}

ff_status polygons_read(const char *path, ff_polygons **polygons, ff_error *error)
{
    ff_text bytes = {0};
    ff_status status = text_read_bytes(path, SHEET_MOST_BYTES, &bytes, error);
    if (status == FF_OK)
        status = polygons_parse(path, &bytes, polygons, error);
    text_destroy(&bytes);
    return status;
}

void polygons_destroy(ff_polygons *polygons)
{
    if (!polygons)
        return;
    for (int32_t i = 0; polygons->bands && i < polygons_count(polygons); i++)
        bins_destroy(&polygons->bands[i]);
    bins_destroy(&polygons->grid);
    free(polygons->bands);
    free(polygons->outline.edges.items);
    free(polygons->outline.polygon_ends.items);
    free(polygons);
}

/* Counts the edges to the point's right. An edge has its lower end and not its upper, so a point on the line
 * between two polygons is in just one of them. */
static bool polygon_contains(const ff_polygons *polygons, int32_t polygon, double x, double y)
{
    const int32_t *members;
    const outline_edge *edges = polygons->outline.edges.items + first_edge(polygons, polygon);
    bool is_inside = false;
    for (size_t i = bins_find(&polygons->bands[polygon], x, y, &members); i-- > 0;) {
        outline_point low = edges[members[i]].low, high = edges[members[i]].high;
        is_inside ^=
            low.y <= y && y < high.y && (x - low.x) * (high.y - low.y) < (high.x - low.x) * (y - low.y);
    }
    return is_inside;
}

bool polygons_contain(const ff_polygons *polygons, double x, double y)
{
    const int32_t *members;
    for (size_t i = bins_find(&polygons->grid, x, y, &members); i-- > 0;)
        if (polygon_contains(polygons, members[i], x, y))
            return true;
    return false;
}

void polygons_bounds(const ff_polygons *polygons, double low[2], double high[2])
{
    memcpy(low, polygons->grid.bounds.low, sizeof polygons->grid.bounds.low);
    memcpy(high, polygons->grid.bounds.high, sizeof polygons->grid.bounds.high);
}
