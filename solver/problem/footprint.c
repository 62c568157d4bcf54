#include "solver/problem/footprint.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "solver/problem/sample.h"

enum { BATCH_CELLS = 4096, BATCH_PIXELS = 1 << 18, MAX_CELL_PIXELS = 1 << 24 };

/* Stands for 1 / 0. */
static const double frictionless = 1e10;

/* Of a pixel: less of it than this is rounding. */
static const double sliver = 1e-9;

static double along(const ff_footprint *self, const double *point, int axis)
{
    return (point[axis] - self->grain.corner[axis]) / self->grain.step[axis];
}

/* The mean of min(max(x, 0), 1) as x runs evenly between two values. */
static double mean_share(double from, double to)
{
    double low = fmin(from, to), high = fmax(from, to);
    if (low >= 1 || high <= 0 || high - low < sliver)
        return fmin(fmax(low, 0), 1);
    double first = fmax(low, 0), last = fmin(high, 1);
    return (0.5 * (first + last) * (last - first) + (high - last)) / (high - low);
}

/* By Green's theorem, an edge adds to each pixel the part of it that lies to the edge's left. */
static void cover_by_edge(ff_footprint *self, const double *from, const double *to)
{
    double x = along(self, from, 0), y = along(self, from, 1);
    double run = along(self, to, 0) - x, rise = along(self, to, 1) - y;
    double low = fmin(y, y + rise), high = fmax(y, y + rise);
    for (int32_t row = (int32_t)fmax(floor(low), 0); rise != 0 && row < self->rows && row < high; row++) {
        double bottom = fmax(low, row), top = fmin(high, row + 1);
        double start = x + run * (bottom - y) / rise, end = x + run * (top - y) / rise;
        ff_pixel *pixels = self->pixels.items + (int64_t)row * self->columns;
        for (int32_t column = 0; column < self->columns; column++)
            pixels[column].area += copysign(top - bottom, rise) * mean_share(start - column, end - column);
    }
}

static ff_status lay_out(const ff_ground *ground, ff_footprint *self, ff_error *error)
{
    const ff_mesh *mesh = ground->mesh;
    const int32_t *start = mesh->cell_node_start + self->cell;
    double counts[2], split = 1, pixel = ground->grain.step[0] * ground->grain.step[1];
    while (mesh->cell_volume[self->cell] * split * split < 1.4 * pixel)
        split *= 2;
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY, step = ground->grain.step[axis] / split;
        for (int32_t at = start[0]; at < start[1]; at++) {
            double place = (mesh->points[mesh->cell_nodes[at]][axis] - ground->grain.corner[axis]) / step;
            low = fmin(low, place), high = fmax(high, place);
        }
        low = floor(low + 1e-6);
        counts[axis] = fmax(ceil(high - 1e-6) - low, 1) + 2 * ground->margin;
        low -= ground->margin;
        self->grain.corner[axis] = ground->grain.corner[axis] + low * step;
        self->grain.step[axis] = step;
    }
    if (counts[0] * counts[1] > MAX_CELL_PIXELS)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: cell %d spans %.3g pixels, and the most is %d; give a coarser `resolution`",
                       ground->bed->origin, mesh_cell_number(mesh, self->cell), counts[0] * counts[1],
                       MAX_CELL_PIXELS);
    self->columns = (int32_t)counts[0], self->rows = (int32_t)counts[1];
    return FF_OK;
}

static ff_status trace(const ff_ground *ground, ff_footprint *self, ff_error *error)
{
    const ff_mesh *mesh = ground->mesh;
    FF_TRY(lay_out(ground, self, error));
    size_t count = (size_t)self->columns * self->rows;
    self->pixels.count = self->height.count = self->passage.count = 0;
    FF_TRY(FF_RESERVE(self->pixels, count, error));
    FF_TRY(FF_RESERVE(self->height, count, error));
    FF_TRY(FF_RESERVE(self->passage, count, error));
    self->pixels.count = self->height.count = self->passage.count = count;
    memset(self->pixels.items, 0, count * sizeof(ff_pixel));
    const int32_t *nodes = mesh->cell_nodes + mesh->cell_node_start[self->cell];
    int corners = mesh->cell_node_start[self->cell + 1] - mesh->cell_node_start[self->cell];
    for (int i = 0; i < corners; i++)
        cover_by_edge(self, mesh->points[nodes[i]], mesh->points[nodes[(i + 1) % corners]]);
    for (ff_pixel *it = self->pixels.items; it < self->pixels.items + count; it++)
        it->area = fabs(it->area) > sliver ? fabs(it->area) * self->grain.step[0] * self->grain.step[1] : 0;
    return FF_OK;
}

void footprint_center(const ff_footprint *footprint, int32_t pixel, double center[2])
{
    int32_t place[] = {pixel % footprint->columns, pixel / footprint->columns};
    for (int axis = 0; axis < 2; axis++)
        center[axis] = footprint->grain.corner[axis] + (place[axis] + 0.5) * footprint->grain.step[axis];
}

int32_t footprint_find(const ff_footprint *footprint, const double point[2])
{
    double column = floor(along(footprint, point, 0)), row = floor(along(footprint, point, 1));
    if (!(column >= 0 && column < footprint->columns && row >= 0 && row < footprint->rows))
        return -1;
    int32_t pixel = (int32_t)(row * footprint->columns + column);
    return footprint->pixels.items[pixel].area > 0 ? pixel : -1;
}

int32_t footprint_count_samples(const ff_ground *ground, int32_t face)
{
    double step = fmin(ground->grain.step[0], ground->grain.step[1]);
    return 2 * (int32_t)fmax(ceil(ground->mesh->face_area[face] / step - 1e-6), 2);
}

int32_t footprint_beside(const ff_ground *ground, const ff_footprint *footprint, int32_t entry,
                         int32_t sample, int32_t steps)
{
    const ff_mesh *mesh = ground->mesh;
    int32_t face = FF_ENTRY_SOURCE(entry);
    double offset[3], normal[3], point[2];
    mesh_offset_of(mesh, entry, offset);
    mesh_normal_of(mesh, entry, normal);
    double aside = ((sample + 0.5) / footprint_count_samples(ground, face) - 0.5) * mesh->face_area[face];
    aside *= FF_ENTRY_SIDE(entry) ? -1 : 1;
    for (int axis = 0; axis < 2; axis++)
        point[axis] = mesh->cell_center[2 * (int64_t)footprint->cell + axis] + offset[axis] +
                      aside * (axis ? normal[0] : -normal[1]) -
                      (steps + 0.01) * footprint->grain.step[axis] * normal[axis];
    return footprint_find(footprint, point);
}

typedef struct {
    const ff_ground *ground;
    int32_t count;
    ff_footprint cells[BATCH_CELLS];
    FF_LIST(double[3]) at;
    FF_LIST(int32_t) owners;
    FF_LIST(double) heights;
    FF_LIST(double) manning;
} batch;

static void batch_destroy(batch **self)
{
    for (int i = 0; *self && i < BATCH_CELLS; i++) {
        free((*self)->cells[i].pixels.items);
        free((*self)->cells[i].height.items);
        free((*self)->cells[i].passage.items);
    }
    if (*self) {
        free((*self)->at.items);
        free((*self)->owners.items);
        free((*self)->heights.items);
        free((*self)->manning.items);
    }
    free(*self);
}

/* Adds the pixels within the cells, or else those around them. */
static ff_status list_points(batch *self, bool within, ff_error *error)
{
    const ff_ground *ground = self->ground;
    for (const ff_footprint *it = self->cells; it < self->cells + self->count; it++) {
        FF_TRY(FF_RESERVE(self->at, it->pixels.count, error));
        FF_TRY(FF_RESERVE(self->owners, it->pixels.count, error));
        for (int32_t pixel = 0; pixel < (int32_t)it->pixels.count; pixel++) {
            if ((it->pixels.items[pixel].area > 0) != within)
                continue;
            double *at = self->at.items[self->at.count++];
            footprint_center(it, pixel, at);
            at[2] = 0;
            for (int axis = 0; axis < 2 && !within; axis++) {
                double inset = 0.25 * it->grain.step[axis];
                at[axis] = at[axis] < ground->low[axis]    ? ground->low[axis] + inset
                           : at[axis] > ground->high[axis] ? ground->high[axis] - inset
                                                           : at[axis];
            }
            self->owners.items[self->owners.count++] = it->cell;
        }
    }
    FF_TRY(FF_RESERVE(self->heights, self->at.count, error));
    return FF_RESERVE(self->manning, self->at.count, error);
}

/* As a value of one place, which says what is wrong with it. */
static ff_status sample_strictly(const ff_ground *ground, const ff_value *value, ff_input input,
                                 const double *at, int32_t cell, double *out, ff_error *error)
{
    ff_points point = {1, (const double(*)[3])at, &cell, false};
    return sample_points(value, ff_inputs[input].sign, &point, 2, ground->mesh->part.number, 0, out, error);
}

static ff_status take_samples(batch *self, ff_footprint *it, size_t *next, size_t *next_around,
                              ff_error *error)
{
    const ff_ground *ground = self->ground;
    bool has_ground = false;
    for (size_t pixel = 0; pixel < it->pixels.count; pixel++) {
        ff_pixel *sampled = it->pixels.items + pixel;
        it->height.items[pixel] = sampled->area > 0    ? self->heights.items[(*next)++]
                                  : ground->margin > 0 ? self->heights.items[(*next_around)++]
                                                       : NAN;
        it->height.items[pixel] = isfinite(it->height.items[pixel]) ? it->height.items[pixel] : NAN;
        sampled->area = isfinite(it->height.items[pixel]) ? sampled->area : 0;
        if (sampled->area == 0)
            continue;
        has_ground = true;
        double manning = ground->manning ? self->manning.items[*next - 1] : 0;
        if (!(manning >= 0 && isfinite(manning)))
            FF_TRY(sample_strictly(ground, ground->manning, FF_INPUT_MANNING, self->at.items[*next - 1],
                                   it->cell, &manning, error));
        sampled->per_manning = fmin(1 / fabs(manning), frictionless);
    }
    if (has_ground)
        return FF_OK;
    double center[3];
    mesh_cell_center(ground->mesh, it->cell, center);
    FF_TRY(sample_strictly(ground, ground->bed, FF_INPUT_BED, center, it->cell, &center[2], error));
    for (size_t pixel = 0; pixel < it->pixels.count;
         pixel++) /* just beside the map, which reaches that far */
        it->height.items[pixel] = center[2];
    center[2] = 0;
    double manning = 0;
    FF_TRY(ground->manning
               ? sample_strictly(ground, ground->manning, FF_INPUT_MANNING, center, it->cell, &manning, error)
               : FF_OK);
    FF_TRY(trace(ground, it, error));
    for (size_t pixel = 0; pixel < it->pixels.count; pixel++)
        it->pixels.items[pixel].per_manning = fmin(1 / fabs(manning), frictionless);
    return FF_OK;
}

static ff_status sample(batch *self, ff_error *error)
{
    const ff_ground *ground = self->ground;
    self->at.count = self->owners.count = 0;
    FF_TRY(list_points(self, true, error));
    size_t next = 0, next_around = self->at.count;
    FF_TRY(ground->margin > 0 ? list_points(self, false, error) : FF_OK);
    ff_points points = {(int32_t)self->at.count, (const double(*)[3])self->at.items, self->owners.items,
                        true};
    FF_TRY(ground->bed->evaluate(ground->bed, &points, 0, self->heights.items, error));
    points.count = (int32_t)next_around;
    if (ground->manning)
        FF_TRY(ground->manning->evaluate(ground->manning, &points, 0, self->manning.items, error));
    for (ff_footprint *it = self->cells; it < self->cells + self->count; it++)
        FF_TRY(take_samples(self, it, &next, &next_around, error));
    return FF_OK;
}

/* Traces each cell, or with a `visit` calls that. The message is that of the first cell that fails. */
static ff_status for_each_cell(batch *self, ff_footprint_visit *visit, void *context, ff_error *error)
{
    ff_status status = FF_OK;
    int32_t failed = self->count;
#pragma omp parallel for schedule(dynamic, 16) if (self->count > 64)
    for (int32_t i = 0; i < self->count; i++) {
        ff_error own;
        if (visit && self->ground->margin > 0)
            footprint_find_passages(self->cells + i);
        ff_status found =
            visit ? visit(context, self->cells + i, &own) : trace(self->ground, self->cells + i, &own);
        if (found == FF_OK)
            continue;
#pragma omp critical
        if (i < failed)
            failed = i, status = found, *error = own;
    }
    return status;
}

ff_status footprints_visit(const ff_ground *ground, const int32_t *cells, int32_t count,
                           ff_footprint_visit *visit, void *context, ff_error *error)
{
    FF_SCOPED_BY(batch_destroy) batch *self = NULL;
    FF_TRY(FF_NEW(self, 1, error));
    self->ground = ground;
    for (int32_t next = 0; next < count;) {
        double area = 0, most = BATCH_PIXELS * ground->grain.step[0] * ground->grain.step[1];
        for (self->count = 0; next < count && self->count < BATCH_CELLS && area < most; next++) {
            int32_t cell = cells ? cells[next] : next;
            self->cells[self->count++].cell = cell;
            area += ground->mesh->cell_volume[cell];
        }
        FF_TRY(for_each_cell(self, NULL, NULL, error));
        FF_TRY(sample(self, error));
        FF_TRY(for_each_cell(self, visit, context, error));
    }
    return FF_OK;
}
