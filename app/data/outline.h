/* Polygons as their readers trace them. Private to app/data. */
#ifndef FF_APP_DATA_OUTLINE_H
#define FF_APP_DATA_OUTLINE_H

#include "mesh/list.h"
#include "mesh/text/text.h"

typedef struct {
    double x, y;
} outline_point;

/* From its lower end up. */
typedef struct {
    outline_point low, high;
} outline_edge;

/* Starts zeroed. A point is in a polygon if it is in an odd number of its rings. */
typedef struct {
    FF_LIST(outline_edge) edges;
    FF_LIST(size_t) polygon_ends; /* in `edges` */
    size_t ring_points;           /* in the ring being traced */
    outline_point first, last;
} ff_outline;

/* Their messages lack the place. A ring need not repeat its first point. */
ff_status outline_add_point(ff_outline *outline, double x, double y, ff_error *error);
ff_status outline_end_ring(ff_outline *outline, ff_error *error);
ff_status outline_end_polygon(ff_outline *outline, ff_error *error);

/* Whether the ring being traced has come back to its start. */
bool outline_is_closed(const ff_outline *outline);

ff_status outline_from_geojson(const char *name, const ff_text *text, ff_outline *outline, ff_error *error);
ff_status outline_from_wkt(const char *name, const ff_text *text, ff_outline *outline, ff_error *error);
ff_status outline_from_csv(const char *name, const ff_text *text, ff_outline *outline, ff_error *error);

#endif
