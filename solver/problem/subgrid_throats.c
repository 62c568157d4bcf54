/* Where water is at its narrowest within a cell, as between two houses or through an embankment, no face
 * shows it. So the faces beyond such a throat take on its section. A cut runs from the cell's rim to its rim,
 * and costs the width of the water that it crosses. */
#include <math.h>
#include <stdlib.h>

#include "solver/problem/subgrid_builder.h"

/* A cut is a throat below this share of the water's width on both its sides. */
static const double narrow = 0.8;

/* Of a step's length: the cost of the lowest dry ground, which keeps a cut on the crests. */
static const double off_crest = 0.01;

enum { MOST_SWEEPS = 12, MOST_STARTS = 16 };

/* A sample of a face. They go anticlockwise round the cell. */
typedef struct {
    approach *it;
    int32_t pixel, entry;
    double normal[2], length;
    double height; /* of the approach, or of the ground just beyond if that is higher */
    double
        before[3];  /* sums over the wet ones before it: of the normal times the length, and of the length */
    double facing;  /* the cosine between its normal and the throat's */
    double rank[2]; /* in which it gets its share of a throat */
} rim_sample;

/* The cheapest way to a pixel. */
typedef struct {
    double cost, wet[2]; /* the second is the sum of its steps through water */
    int32_t from, start; /* the pixel before, or -1; a sample */
} trail;

typedef struct {
    double height, length;
} section_part;

typedef struct {
    const ff_footprint *footprint;
    double level, top;       /* of the water that is tried; of the ground */
    FF_LIST(rim_sample) rim; /* with one more, for its sums */
    trail *trails;
    double gain; /* of the best throat: the lesser width beside it, less its own */
    int32_t ends[2];
    double normal[2], middle[2]; /* the second is a point in its water */
    FF_LIST(section_part) section;
} search;

static void search_destroy(search *self)
{
    free(self->rim.items);
    free(self->trails);
    free(self->section.items);
}

/* It grows with the angle of a face's place. */
static double bearing_of(const ff_mesh *mesh, int32_t entry)
{
    double offset[3];
    mesh_offset_of(mesh, entry, offset);
    double sine = offset[1] / (fabs(offset[0]) + fabs(offset[1]));
    return offset[0] < 0 ? 2 - sine : sine;
}

static ff_status add_face(const builder *build, search *self, int32_t entry, ff_error *error)
{
    const ff_ground *ground = &build->made->ground;
    int32_t face = FF_ENTRY_SOURCE(entry), count = footprint_count_samples(ground, face);
    double normal[3];
    mesh_normal_of(ground->mesh, entry, normal);
    for (int32_t k = 0; k < count; k++) {
        int32_t i = FF_ENTRY_SIDE(entry) ? count - 1 - k : k;
        rim_sample it = {.it = &build->approaches[build->made->first_sample[face] + i][FF_ENTRY_SIDE(entry)],
                         .pixel = footprint_beside(ground, self->footprint, entry, i, 0),
                         .entry = entry,
                         .normal = {normal[0], normal[1]},
                         .length = ground->mesh->face_area[face] / count};
        int32_t outwards = (int32_t)(round(normal[0]) + round(normal[1]) * self->footprint->columns);
        it.height =
            it.pixel < 0 ? INFINITY : fmax(it.it->spill, self->footprint->passage.items[it.pixel + outwards]);
        FF_TRY(FF_APPEND(self->rim, it, error));
    }
    return FF_OK;
}

static ff_status list_rim(const builder *build, search *self, ff_error *error)
{
    const ff_mesh *mesh = build->made->ground.mesh;
    const int32_t *start = mesh->cell_face_start + self->footprint->cell;
    double last = -INFINITY;
    for (int32_t k = start[0]; k < start[1]; k++) {
        int32_t next = -1;
        for (int32_t at = start[0]; at < start[1]; at++) {
            double bearing = bearing_of(mesh, mesh->cell_faces[at]);
            next = bearing > last && (next < 0 || bearing < bearing_of(mesh, next)) ? mesh->cell_faces[at]
                                                                                    : next;
        }
        FF_TRY(next < 0 ? FF_OK : add_face(build, self, next, error));
        last = next < 0 ? last : bearing_of(mesh, next);
    }
    return FF_RESERVE(self->rim, 1, error);
}

static bool is_wet(const search *self, const rim_sample *sample)
{
    return sample->height <= self->level;
}

static void sum_rim(const search *self)
{
    for (rim_sample *it = self->rim.items; it < self->rim.items + self->rim.count; it++) {
        double length = is_wet(self, it) ? it->length : 0;
        for (int k = 0; k < 3; k++)
            it[1].before[k] = it->before[k] + length * (k < 2 ? it->normal[k] : 1);
    }
}

/* Gaps in the map are walls. */
static double height_of(const search *self, int32_t pixel)
{
    double height = self->footprint->passage.items[pixel];
    return isnan(height) ? self->top : height;
}

static bool step_to(const search *self, int32_t pixel, trail last, double x, double y, double length)
{
    double height = height_of(self, pixel), wet = height <= self->level;
    last.cost += length * (wet > 0 ? 1 : off_crest * (self->top - height) / (self->top - self->level));
    last.wet[0] += wet * x, last.wet[1] += wet * y;
    if (!(last.cost < self->trails[pixel].cost))
        return false;
    self->trails[pixel] = last;
    return true;
}

/* Forwards through the pixels or backwards. The margin keeps the neighbours in range. */
static bool sweep(const search *self, int sign)
{
    const ff_footprint *footprint = self->footprint;
    const double *step = footprint->grain.step, diagonal = sqrt(step[0] * step[0] + step[1] * step[1]);
    int32_t count = (int32_t)footprint->pixels.count;
    bool changed = false;
    for (int32_t i = 0; i < count; i++) {
        int32_t pixel = sign > 0 ? i : count - 1 - i;
        if (footprint->pixels.items[pixel].area == 0)
            continue;
        for (int k = 0; k < 4; k++) {
            int x = sign * (k == 0 ? 1 : k - 2), y = sign * (k > 0);
            trail last = self->trails[pixel - y * footprint->columns - x];
            last.from = pixel - y * footprint->columns - x;
            if (last.cost < self->trails[pixel].cost)
                changed |= step_to(self, pixel, last, x * step[0], y * step[1],
                                   y == 0   ? step[0]
                                   : x == 0 ? step[1]
                                            : diagonal);
        }
    }
    return changed;
}

static ff_status keep_section(search *self, int32_t end, ff_error *error)
{
    const ff_footprint *footprint = self->footprint;
    self->section.count = 0;
    for (int32_t pixel = end; pixel >= 0; pixel = self->trails[pixel].from) {
        int32_t apart = abs(pixel - self->trails[pixel].from);
        bool is_diagonal = self->trails[pixel].from >= 0 && apart != 1 && apart != footprint->columns;
        section_part part = {height_of(self, pixel),
                             footprint->grain.step[apart > 1] * (is_diagonal ? sqrt(2) : 1)};
        FF_TRY(FF_APPEND(self->section, part, error));
        if (self->trails[pixel].cost >= 0.5 * self->trails[end].cost && part.height <= self->level)
            footprint_center(footprint, pixel, self->middle);
    }
    return FF_OK;
}

/* The lesser of the water's widths along a cut, on the two arcs of the rim between its ends. */
static double width_beside(const search *self, int32_t first, int32_t last, const double normal[2])
{
    const rim_sample *rim = self->rim.items;
    double inner = 0, all = 0;
    for (int axis = 0; axis < 2; axis++) {
        inner += normal[axis] * (rim[last].before[axis] - rim[first].before[axis]);
        all += normal[axis] * rim[self->rim.count].before[axis];
    }
    return inner * (all - inner) < 0 ? fmin(fabs(inner), fabs(all - inner)) : 0;
}

/* A cut that could be shorter by ending on the next pixel is askew. */
static bool is_least_nearby(const search *self, int32_t end)
{
    const rim_sample *rim = self->rim.items;
    int32_t count = (int32_t)self->rim.count;
    for (int32_t k = count - 2; k <= count + 2 && is_wet(self, rim + end); k++) {
        int32_t pixel = rim[(end + k) % count].pixel;
        if (pixel >= 0 && self->trails[pixel].cost < self->trails[rim[end].pixel].cost)
            return false;
    }
    return true;
}

/* Tries the cuts from any of these samples. */
static ff_status cut_from(search *self, int32_t first, int32_t count, ff_error *error)
{
    const rim_sample *rim = self->rim.items;
    const double *step = self->footprint->grain.step;
    for (size_t pixel = 0; pixel < self->footprint->pixels.count; pixel++)
        self->trails[pixel].cost = INFINITY;
    for (int32_t i = first; i < first + count; i++)
        if (rim[i].pixel >= 0)
            step_to(self, rim[i].pixel, (trail){.from = -1, .start = i}, -step[0] * rim[i].normal[0],
                    -step[1] * rim[i].normal[1], step[0]);
    for (int i = 0; i < MOST_SWEEPS && (sweep(self, i % 2 ? -1 : 1) || i == 0); i++)
        continue;
    for (int32_t end = 0; end < (int32_t)self->rim.count; end++) {
        const trail *way = self->trails + rim[end].pixel;
        double width = rim[end].pixel < 0 || !isfinite(way->cost)
                           ? 0
                           : sqrt(way->wet[0] * way->wet[0] + way->wet[1] * way->wet[1]);
        if (width < 0.5 * step[0] || !is_least_nearby(self, end))
            continue;
        int32_t ends[] = {end < way->start ? end : way->start, end < way->start ? way->start : end};
        double normal[] = {way->wet[1] / width, -way->wet[0] / width},
               beside = width_beside(self, ends[0], ends[1], normal);
        if (way->cost > narrow * (beside - 0.5 * step[0]) || beside - way->cost <= self->gain)
            continue;
        self->gain = beside - way->cost;
        for (int k = 0; k < 2; k++)
            self->ends[k] = ends[k], self->normal[k] = normal[k];
        FF_TRY(keep_section(self, rim[end].pixel, error));
    }
    return FF_OK;
}

/* From the top of each stretch of dry rim; with none of those, from each face, past what stands in the
 * middle. */
static ff_status find_throat(search *self, ff_error *error)
{
    const rim_sample *rim = self->rim.items;
    int32_t count = (int32_t)self->rim.count, wet = 0, starts = 0;
    sum_rim(self);
    while (wet < count && !is_wet(self, rim + wet))
        wet++;
    for (int32_t k = 1, highest = -1; k <= count && wet < count && starts < MOST_STARTS; k++) {
        int32_t i = (wet + k) % count;
        if (rim[i].pixel >= 0 && height_of(self, rim[i].pixel) > self->level) {
            highest = highest < 0 || height_of(self, rim[i].pixel) > height_of(self, rim[highest].pixel)
                          ? i
                          : highest;
        } else if (highest >= 0 && rim[i].pixel >= 0) {
            FF_TRY(cut_from(self, highest, 1, error));
            highest = -1, starts++;
        }
    }
    for (int32_t first = 0, end = 0; starts == 0 && first < count; first = end) {
        while (end < count && rim[end].entry == rim[first].entry)
            end++;
        FF_TRY(cut_from(self, first, end - first, error));
    }
    return FF_OK;
}

static int compare_ranks(const void *left, const void *right)
{
    const rim_sample *a = left, *b = right;
    int k = a->rank[0] == b->rank[0];
    return a->rank[k] != b->rank[k] ? compare_doubles(a->rank + k, b->rank + k)
                                    : (a->it > b->it) - (a->it < b->it);
}

static int compare_parts(const void *left, const void *right)
{
    const section_part *a = left, *b = right;
    return a->height != b->height ? compare_doubles(&a->height, &b->height)
                                  : compare_doubles(&a->length, &b->length);
}

/* Leaves only the arc that is beyond the throat: the higher one, or on level ground the shorter. The lowest
 * samples come first, and of those the ones that face the throat and lie in line with it. It leaves none if
 * water there runs below the throat's floor, and so has a way of its own. */
static void keep_arc_beyond(search *self)
{
    rim_sample *rim = self->rim.items;
    double lowest[] = {INFINITY, INFINITY},
           inner = rim[self->ends[1]].before[2] - rim[self->ends[0]].before[2];
    int32_t count = (int32_t)self->rim.count;
    for (int32_t i = 0; i < count; i++) {
        bool is_inner = i >= self->ends[0] && i < self->ends[1];
        lowest[is_inner] = fmin(lowest[is_inner], rim[i].height);
    }
    bool beyond =
        fabs(lowest[1] - lowest[0]) > LEAST_DAM ? lowest[1] > lowest[0] : 2 * inner < rim[count].before[2];
    if (self->section.items[0].height > lowest[beyond] + LEAST_DAM)
        count = 0;
    self->rim.count = 0;
    for (int32_t i = 0; i < count; i++) {
        if ((i >= self->ends[0] && i < self->ends[1]) != beyond || !isfinite(rim[i].height))
            continue;
        rim[i].rank[0] = floor((rim[i].height - lowest[beyond]) / LEAST_WALL);
        rim[i].facing = fabs(rim[i].normal[0] * self->normal[0] + rim[i].normal[1] * self->normal[1]);
        rim[i].rank[0] = 2 * rim[i].rank[0] + (rim[i].facing < 0.5);
        double at[2] = {self->middle[0], self->middle[1]};
        if (rim[i].pixel >= 0)
            footprint_center(self->footprint, rim[i].pixel, at);
        rim[i].rank[1] =
            fabs((at[0] - self->middle[0]) * self->normal[1] - (at[1] - self->middle[1]) * self->normal[0]);
        rim[self->rim.count++] = rim[i];
    }
    qsort(rim, self->rim.count, sizeof *rim, compare_ranks);
}

static void take_section(search *self)
{
    qsort(self->section.items, self->section.count, sizeof(section_part), compare_parts);
    keep_arc_beyond(self);
    const section_part *part = self->section.items, *last = part + self->section.count - 1;
    double used = 0;
    for (const rim_sample *sample = self->rim.items; sample < self->rim.items + self->rim.count; sample++) {
        double width = sample->length * fmax(sample->facing, 0.7);
        for (; part < last && used + width / 2 > part->length; part++)
            used -= part->length;
        double raised = fmax(part->height, sample->it->spill);
        sample->it->barrier += (float)(raised - sample->it->spill);
        sample->it->spill = raised;
        used += width;
    }
}

/* The highest ground, and how far the ground strays from its plane. */
static double measure_relief(const builder *build, search *self)
{
    const ff_footprint *footprint = self->footprint;
    const double *plane = build->plane[footprint->cell];
    double low = INFINITY, high = -INFINITY;
    for (int32_t row = 0, i = 0; row < footprint->rows; row++)
        for (int32_t column = 0; column < footprint->columns; column++, i++) {
            if (footprint->pixels.items[i].area == 0)
                continue;
            double height = footprint->height.items[i];
            double off = height - plane[0] * column * footprint->grain.step[0] -
                         plane[1] * row * footprint->grain.step[1];
            self->top = height > self->top ? height : self->top;
            low = off < low ? off : low, high = off > high ? off : high;
        }
    return high - low;
}

/* Water is tried halfway up the cell's ground, and then under a low wall. */
ff_status builder_narrow_to_throat(const builder *build, const ff_footprint *footprint, bool *found,
                                   ff_error *error)
{
    FF_SCOPED_BY(search_destroy) search self = {.footprint = footprint, .top = -INFINITY};
    double floor = build->floor[footprint->cell];
    if (measure_relief(build, &self) < LEAST_LEVEE || self.top < floor + LEAST_LEVEE)
        return FF_OK;
    FF_TRY(list_rim(build, &self, error));
    FF_TRY(FF_NEW(self.trails, footprint->pixels.count, error));
    self.level = 0.5 * (floor + self.top);
    FF_TRY(find_throat(&self, error));
    if (self.gain == 0 && self.level > floor + 3 * LEAST_LEVEE) {
        self.level = floor + LEAST_LEVEE;
        FF_TRY(find_throat(&self, error));
    }
    if (self.gain > 0)
        take_section(&self);
    *found = self.gain > 0 && self.rim.count > 0;
    return FF_OK;
}
