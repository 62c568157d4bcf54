/* A region drawn as polygons, with a value in each. */
#pragma once

#include "app/data/bins.h"
#include "app/gis/gis.h"
#include "mesh/point_tree.h"

/* Starts zeroed; polygons_destroy is safe after any failure. */
typedef struct {
    ff_outlines outlines;
    ff_bins grid;
    ff_bins *bands; /* [polygon] */
} ff_polygons;

/* Once it has its outlines. */
ff_status polygons_index(ff_polygons *polygons, ff_error *error);
void polygons_destroy(ff_polygons *polygons);

/* That of the last polygon that holds the point, or NaN. Safe to call from many threads. */
double polygons_value(const ff_polygons *polygons, double x, double y);

/* Whether polygons_value is surely NaN all over the box, or nowhere in it. */
ff_verdict polygons_judge(const ff_polygons *polygons, const bin_box *box);

/* Gives a text file as the module of maps takes it: as GeoJSON, or as CSV with a column WKT. Leaves the text
 * empty for any other file. `label` names the column that tells a table's outlines apart, and may be NULL or
 * "none". An attribute that a table gives for each point of a line becomes its z, and leaves the request. */
ff_status outlines_as_text(ff_map_request *request, const char *label, ff_text *text, ff_error *error);
