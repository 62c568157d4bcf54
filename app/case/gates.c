/* A line takes each face whose two centroids it parts. Those faces make an unbroken chain, on any mesh. A
 * ditch through a corner counts as a face. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/case/extent.h"
#include "app/case/lines.h"
#include "app/data/bins.h"
#include "solver/problem/sample.h"

typedef struct {
    ff_line *line;
    int32_t end; /* among its vertices */
} segment;

typedef struct {
    const ff_line *line;
    ff_crossing crossing;
} found_crossing;

typedef struct {
    const int32_t *cells;
    const double *normal;
    double width, middle[3];
    int32_t *gate;
} opening;

typedef struct {
    ff_case *loaded;
    FF_LIST(segment) segments;
    ff_bins bins;
    FF_LIST(double[FF_GATE_VALUES]) gates;
    FF_LIST(found_crossing) crossings;
} finder;

static void finder_destroy(finder *self)
{
    free(self->segments.items);
    bins_destroy(&self->bins);
    free(self->gates.items);
    free(self->crossings.items);
}

/* Not across periodic sides, where the centroids lie far apart. */
static bool joins_neighbours(const ff_mesh *mesh, int32_t face)
{
    const int32_t *cells = mesh->face_cells[face];
    const float *offsets = mesh->face_offset + 4 * (int64_t)face;
    double miss = 0, size = 0;
    for (int axis = 0; axis < 2 && cells[1] != FF_NO_CELL; axis++) {
        double apart = offsets[axis] - offsets[2 + axis];
        miss += fabs(mesh->cell_center[2 * (int64_t)cells[1] + axis] -
                     mesh->cell_center[2 * (int64_t)cells[0] + axis] - apart);
        size += fabs(apart);
    }
    return miss < 1e-3 * size;
}

static ff_status index_segments(finder *self, ff_error *error)
{
    const ff_mesh *mesh = &self->loaded->mesh;
    double reach = 0;
    for (int64_t i = 0; i < 4 * (int64_t)mesh->face_count; i++)
        reach = fmax(reach, 4.01 * fabsf(mesh->face_offset[i]));
    for (ff_line *line = self->loaded->storage->lines; line; line = line->next)
        for (int32_t i = 1; i < line->count; i++)
            FF_TRY(line->vertices[i].is_first ? FF_OK
                                              : FF_APPEND(self->segments, ((segment){line, i}), error));
    FF_SCOPED bin_box *boxes = NULL;
    FF_TRY(FF_NEW(boxes, self->segments.count, error));
    for (size_t i = 0; i < self->segments.count; i++) {
        const ff_vertex *to = self->segments.items[i].line->vertices + self->segments.items[i].end;
        for (int axis = 0; axis < 2; axis++) {
            boxes[i].low[axis] = fmin(to[-1].at[axis], to->at[axis]) - reach;
            boxes[i].high[axis] = fmax(to[-1].at[axis], to->at[axis]) + reach;
        }
    }
    int32_t across = 4 + 4 * (int32_t)sqrt((double)self->segments.count);
    return bins_build(boxes, (int32_t)self->segments.count, across, across, &self->bins, error);
}

/* Where a breach has cut the terrain away, the weir stands in for it: the highest ground within a cell of the
 * line. */
static ff_status raise_to_ground(const opening *face, const ff_line *line, const double at[3],
                                 const double along[2], double *crest, ff_error *error)
{
    enum { SAMPLES = 41 };
    double points[SAMPLES][3] = {{0}}, heights[SAMPLES];
    int32_t cells[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        double aside = (2.0 * i / (SAMPLES - 1) - 1) * face->width;
        points[i][0] = at[0] + aside * along[1], points[i][1] = at[1] - aside * along[0];
        cells[i] = face->cells[0];
    }
    FF_TRY(line->uncut_bed->evaluate(
        line->uncut_bed, &(ff_points){SAMPLES, (const double(*)[3])points, cells, true}, 0, heights, error));
    for (int i = 0; i < SAMPLES; i++)
        *crest = fmax(*crest, heights[i]);
    return FF_OK;
}

static ff_status describe_weir(const ff_mesh *mesh, const opening *face, const segment *it, double share,
                               int sign, double *gate, ff_error *error)
{
    const ff_line *line = it->line;
    const ff_vertex *to = line->vertices + it->end, *from = to - 1;
    const double *normal = face->normal, *middle = face->middle;
    double length = line->stations[it->end] - line->stations[it->end - 1];
    double along[2] = {(to->at[0] - from->at[0]) / length, (to->at[1] - from->at[1]) / length};
    double crest = from->value + share * (to->value - from->value);
    const double at[1][3] = {
        {from->at[0] + share * length * along[0], from->at[1] + share * length * along[1]}};
    if (line->crest)
        FF_TRY(sample_points(line->crest, FF_ANY_SIGN, &(ff_points){1, at, face->cells, false}, 2,
                             mesh->part.number, 0, &crest, error));
    double from_breach = fabs(line->stations[it->end - 1] + share * length - line->breach.station);
    if (line->uncut_bed && from_breach < line->breach.width / 2 + 3 * face->width)
        FF_TRY(raise_to_ground(face, line, at[0], along, &crest, error));
    if (gate[FF_GATE_IS_WEIR] > 0 && gate[FF_GATE_CREST] >= crest)
        return FF_OK;
    gate[FF_GATE_IS_WEIR] = 1;
    gate[FF_GATE_CREST] = crest;
    gate[FF_GATE_COEFFICIENT] = line->coefficient;
    gate[FF_GATE_ACROSS] = sign * along[1], gate[FF_GATE_ACROSS + 1] = -sign * along[0];
    gate[FF_GATE_STATION] = line->stations[it->end - 1] - line->breach.station +
                            (middle[0] - from->at[0]) * along[0] + (middle[1] - from->at[1]) * along[1];
    gate[FF_GATE_LENGTH] =
        face->width * fmax(normal[0] * gate[FF_GATE_ACROSS] + normal[1] * gate[FF_GATE_ACROSS + 1], 0);
    gate[FF_GATE_BREACH_WIDTH] = line->breach.width;
    gate[FF_GATE_BREACH_FLOOR] = line->breach.floor;
    gate[FF_GATE_BREACH_START] = line->breach.start;
    gate[FF_GATE_BREACH_DURATION] = line->breach.duration;
    return FF_OK;
}

static ff_status cross(finder *self, const opening *face, const segment *it, ff_error *error)
{
    const ff_mesh *mesh = &self->loaded->mesh;
    const double *owner = mesh->cell_center + 2 * (int64_t)face->cells[0];
    const double *other = mesh->cell_center + 2 * (int64_t)face->cells[1];
    double share;
    int sign = line_crossing(it->line, it->end, owner, other, &share);
    if (sign == 0)
        return FF_OK;
    int32_t *gate = face->gate;
    if (*gate < 0) {
        FF_TRY(FF_RESERVE(self->gates, 1, error));
        *gate = (int32_t)self->gates.count++;
        memset(self->gates.items[*gate], 0, sizeof self->gates.items[0]);
    }
    ff_crossing crossing = {*gate, sign};
    if (mesh_owns(mesh, face->cells[0])) {
        FF_TRY(FF_APPEND(self->crossings, ((found_crossing){it->line, crossing}), error));
        it->line->monitor->crossing_count++;
    }
    return it->line->coefficient > 0
               ? describe_weir(mesh, face, it, share, sign, self->gates.items[*gate], error)
               : FF_OK;
}

static size_t segments_near(const finder *self, int32_t cell, const int32_t **near)
{
    const double *center = self->loaded->mesh.cell_center + 2 * (int64_t)cell;
    return bins_find(&self->bins, center[0], center[1], near);
}

static ff_status cross_face(finder *self, int32_t face, ff_error *error)
{
    const ff_mesh *mesh = &self->loaded->mesh;
    opening it = {mesh->face_cells[face],
                  mesh->face_normal + 2 * (int64_t)face,
                  mesh->face_area[face],
                  {0},
                  self->loaded->problem.gates.of_face + face};
    const int32_t *near;
    size_t count = segments_near(self, it.cells[0], &near);
    *it.gate = -1;
    if (count == 0 || !joins_neighbours(mesh, face))
        return FF_OK;
    mesh_face_center(mesh, face, it.middle);
    for (size_t i = 0; i < count; i++)
        FF_TRY(cross(self, &it, self->segments.items + near[i], error));
    return FF_OK;
}

static ff_status cross_corner(finder *self, ff_corner *corner, ff_error *error)
{
    const double *centers = self->loaded->mesh.cell_center;
    opening it = {corner->cells, corner->normal, corner->width, {0}, &corner->gate};
    for (int axis = 0; axis < 2; axis++) {
        double from = centers[2 * (int64_t)it.cells[0] + axis], to = centers[2 * (int64_t)it.cells[1] + axis];
        if (fabs(to - from) > 2 * (corner->length + corner->width)) /* across periodic sides */
            return FF_OK;
        it.middle[axis] = 0.5 * (from + to);
    }
    const int32_t *near;
    for (size_t i = 0, count = segments_near(self, it.cells[0], &near); i < count; i++)
        FF_TRY(cross(self, &it, self->segments.items + near[i], error));
    return FF_OK;
}

static ff_status hand_over(finder *self, ff_error *error)
{
    ff_case *loaded = self->loaded;
    ff_gates *gates = &loaded->problem.gates;
    gates->count = (int32_t)self->gates.count;
    FF_TRY(ARENA_NEW(case_arena(loaded), gates->values, gates->count, error));
    for (int32_t i = 0; i < gates->count; i++)
        memcpy(gates->values[i], self->gates.items[i], sizeof gates->values[i]);
    for (ff_line *line = loaded->storage->lines; line; line = line->next) {
        bool crosses = line->monitor->crossing_count > 0;
        FF_TRY(collective_any(loaded->storage->ranks, &crosses, error));
        if (!crosses)
            return NODE_FAIL(line->node, error,
                             "it passes between no two cells' centres; the mesh spans %s, and for its edge "
                             "there is `boundaries`",
                             extent_text(&loaded->mesh).text);
        FF_TRY(ARENA_NEW(case_arena(loaded), line->monitor->crossings, line->monitor->crossing_count, error));
        line->monitor->crossing_count = 0;
    }
    for (size_t i = 0; i < self->crossings.count; i++) {
        ff_monitor *monitor = self->crossings.items[i].line->monitor;
        monitor->crossings[monitor->crossing_count++] = self->crossings.items[i].crossing;
    }
    return FF_OK;
}

ff_status place_gates(ff_case *loaded, ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    if (!loaded->storage->lines)
        return FF_OK;
    FF_SCOPED_BY(finder_destroy) finder self = {.loaded = loaded};
    FF_TRY(index_segments(&self, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), loaded->problem.gates.of_face, mesh->face_count, error));
    for (int32_t face = 0; face < mesh->face_count; face++)
        FF_TRY(cross_face(&self, face, error));
    for (int32_t i = 0; i < loaded->problem.corner_count; i++)
        FF_TRY(cross_corner(&self, loaded->problem.corners + i, error));
    return hand_over(&self, error);
}
