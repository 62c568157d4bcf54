/* Lines in plan, and the faces that they cross. */
#pragma once

#include "app/case/value.h"

typedef struct {
    double station, width, floor, start, duration; /* a width of 0 is none */
} ff_breach;

/* The case owns it. Stations run along one part of it after another, with a long gap between them. */
typedef struct ff_line {
    struct ff_line *next;
    const ff_node *node;
    ff_monitor *monitor; /* that gets its crossings */
    int32_t count;
    ff_vertex *vertices;
    double *stations;

    double coefficient;    /* of a weir; else 0 */
    const ff_value *crest; /* NULL if the vertices have it */
    ff_breach breach;
    const ff_value *uncut_bed; /* if the terrain is cut away for that */
} ff_line;

/* From a list of points or a file, with the vertices' values from `attribute` unless that is NULL. It joins
 * the case's lines. */
ff_status line_read(ff_case *loaded, ff_node *node, const char *attribute, ff_monitor *monitor,
                    ff_line **line, ff_error *error);

typedef struct {
    double at[2], along[2]; /* the second is of unit length */
    double station, distance, value;
} ff_line_point;

ff_line_point line_nearest(const ff_line *line, const double point[2]);

/* 1 if the way between two points crosses the segment before vertex `end` towards its right, -1 towards its
 * left, and else 0. `share` is how far along the segment. */
int line_crossing(const ff_line *line, int32_t end, const double *start, const double *finish, double *share);

/* Whether it crosses any. */
bool line_parts(const ff_line *line, const double *start, const double *finish);
