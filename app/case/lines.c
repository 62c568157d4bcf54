#include "app/case/lines.h"

#include <math.h>
#include <stdlib.h>

#include "app/case/layers.h"
#include "app/data/polygons.h"

/* m, between the stations of two parts. */
static const double part_gap = 1e6;

static ff_status read_points(ff_case *loaded, const ff_node *list, ff_outlines *out, ff_error *error)
{
    for (const ff_node *point = list->first; point; point = point->next) {
        double numbers[3] = {0, 0, NAN}, *next = numbers;
        if (point->kind != FF_NODE_LIST || point->count < 2 || point->count > 3)
            return deck_expected(point, "a point, as in [[100, 0], [100, 80]]", error);
        for (const ff_node *number = point->first; number; number = number->next)
            FF_TRY(deck_number(&loaded->storage->deck, number, next++, error));
        FF_TRY(FF_APPEND(out->vertices,
                         ((ff_vertex){{numbers[0], numbers[1]}, numbers[2], point == list->first}), error));
    }
    return FF_OK;
}

static ff_status read_file(ff_case *loaded, ff_node *node, const char *attribute, ff_outlines *out,
                           ff_error *error)
{
    ff_section section;
    ff_map_request request;
    double offset[2] = {0};
    const char *label = NULL;
    FF_SCOPED_BY(text_destroy) ff_text text = {0};
    FF_TRY(section_open(&loaded->storage->deck, node, "LINE", &section, error));
    FF_TRY(section_check(&section, error));
    FF_TRY(layer_request(&section, "file", loaded, &request, offset, error));
    FF_TRY(section_text(&section, "filter", &request.filter, error));
    FF_TRY(section_text(&section, "label", &label, error));
    request.attribute = attribute, request.line_width = 1, request.keeps_lines = true;
    node = section_find(&section, "file");
    NODE_TRY(node, outlines_as_text(&request, label, &text, error), error);
    request.text = text.bytes;
    NODE_TRY(node, loaded->output.maps.gis->read_outlines(&request, out, error), error);
    for (ff_vertex *it = out->vertices.items; it && it < out->vertices.items + out->vertices.count; it++) {
        it->at[0] += offset[0], it->at[1] += offset[1];
        node_add_to_checksum(node, (const double[]){it->at[0], it->at[1], isnan(it->value) ? 0 : it->value},
                             3);
    }
    return case_describe_input(loaded, node, error, "%s, in %s: lines with %zu points near the mesh",
                               request.paths[0], *out->system ? out->system : "no stated system",
                               out->vertices.count);
}

static void release_vertices(ff_outlines *outlines)
{
    free(outlines->vertices.items);
}

ff_status line_read(ff_case *loaded, ff_node *node, const char *attribute, ff_monitor *monitor,
                    ff_line **line, ff_error *error)
{
    FF_SCOPED_BY(release_vertices) ff_outlines read = {0};
    if (node->kind == FF_NODE_LIST && attribute)
        return NODE_FAIL(
            node, error,
            "a list of points has no attribute '%.100s'; give each point its height, as [x, y, z]",
            attribute);
    FF_TRY(node->kind == FF_NODE_LIST ? read_points(loaded, node, &read, error)
                                      : read_file(loaded, node, attribute, &read, error));
    ff_line *made;
    FF_TRY(ARENA_NEW(case_arena(loaded), made, 1, error));
    *made = (ff_line){.next = loaded->storage->lines, .node = node, .monitor = monitor};
    FF_TRY(ARENA_NEW(case_arena(loaded), made->vertices, read.vertices.count, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), made->stations, read.vertices.count, error));
    bool has_length = false;
    for (size_t i = 0; i < read.vertices.count; i++) {
        ff_vertex vertex = read.vertices.items[i], before = read.vertices.items[i - (i > 0)];
        double run = vertex.is_first
                         ? part_gap
                         : sqrt(pow(vertex.at[0] - before.at[0], 2) + pow(vertex.at[1] - before.at[1], 2));
        if (run == 0)
            continue;
        has_length |= !vertex.is_first;
        made->stations[made->count] = made->count > 0 ? made->stations[made->count - 1] + run : 0;
        made->vertices[made->count++] = vertex;
    }
    if (!has_length)
        return NODE_FAIL(node, error, "there is no line of two different points%s",
                         node->kind == FF_NODE_LIST ? "" : " on the mesh");
    *line = loaded->storage->lines = made;
    return FF_OK;
}

ff_line_point line_nearest(const ff_line *line, const double point[2])
{
    ff_line_point nearest = {.distance = INFINITY};
    for (int32_t i = 1; i < line->count; i++) {
        const ff_vertex *from = line->vertices + i - 1, *to = from + 1;
        double length = line->stations[i] - line->stations[i - 1];
        ff_line_point it = {
            .along = {(to->at[0] - from->at[0]) / length, (to->at[1] - from->at[1]) / length}};
        double run = fmin(
            fmax((point[0] - from->at[0]) * it.along[0] + (point[1] - from->at[1]) * it.along[1], 0), length);
        for (int axis = 0; axis < 2; axis++)
            it.at[axis] = from->at[axis] + run * it.along[axis];
        it.station = line->stations[i - 1] + run;
        it.distance = sqrt(pow(point[0] - it.at[0], 2) + pow(point[1] - it.at[1], 2));
        it.value = from->value + run / length * (to->value - from->value);
        nearest = !to->is_first && it.distance < nearest.distance ? it : nearest;
    }
    return nearest;
}

static double left_of(const double *from, const double *to, const double *point)
{
    return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

/* A point of a line that lies exactly on the way between two centroids counts as a hair further along (1,
 * pi), for every face and segment alike. `point_moves` is false if the way is the line's. */
static bool is_left(const double *from, const double *to, const double *point, bool point_moves)
{
    double side = left_of(from, to, point), nudged = (to[0] - from[0]) * M_PI - (to[1] - from[1]);
    return side != 0 ? side > 0 : (nudged > 0) == point_moves;
}

int line_crossing(const ff_line *line, int32_t end, const double *start, const double *finish, double *share)
{
    const double *from = line->vertices[end - 1].at, *to = line->vertices[end].at;
    bool leads_right = is_left(from, to, start, false);
    if (line->vertices[end].is_first || leads_right == is_left(from, to, finish, false) ||
        is_left(start, finish, from, true) == is_left(start, finish, to, true))
        return 0;
    *share = left_of(start, finish, from) / (left_of(start, finish, from) - left_of(start, finish, to));
    return leads_right ? 1 : -1;
}

bool line_parts(const ff_line *line, const double *start, const double *finish)
{
    double share;
    for (int32_t end = 1; end < line->count; end++)
        if (line_crossing(line, end, start, finish, &share) != 0)
            return true;
    return false;
}
