#include "app/run/maps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/data/raster.h"
#include "app/results/frame.h"
#include "app/results/share_lists.h"
#include "app/run/flood_map.h"

static const char *field_name(const ff_case *loaded, int map)
{
    return loaded->problem.model->fields[loaded->output.maps.fields[map]].name;
}

/* The pixels cover the mesh, and are the terrain's own if they are of its size. */
static ff_status lay_out(const ff_case *loaded, ff_raster *raster, ff_error *error)
{
    const ff_maps *maps = &loaded->output.maps;
    const ff_raster *terrain = maps->terrain;
    double low[3], high[3], counts[2];
    mesh_bounds(&loaded->mesh, low, high);
    for (int axis = 0; axis < 2; axis++) {
        bool as_terrain = terrain && maps->cell_size == fmin(terrain->step[0], terrain->step[1]);
        raster->step[axis] = as_terrain ? terrain->step[axis] : maps->cell_size;
        raster->corner[axis] = terrain ? terrain->corner[axis] : low[axis];
        if (maps->grain.step[0] > 0 && maps->cell_size == fmin(maps->grain.step[0], maps->grain.step[1])) {
            raster->step[axis] = maps->grain.step[axis];
            raster->corner[axis] =
                maps->grain.corner[axis] +
                raster->step[axis] *
                    floor((low[axis] - maps->grain.corner[axis]) / raster->step[axis] + 1e-6);
        }
        counts[axis] = fmax(1, ceil((high[axis] - raster->corner[axis]) / raster->step[axis] - 1e-6));
        if (as_terrain)
            counts[axis] = axis == 0 ? terrain->columns : terrain->rows;
    }
    if (counts[0] * counts[1] > FF_MAX_PIXELS)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "output.maps: a cell_size of %g makes %.3g pixels, and the limit is %.3g; choose a larger one",
            maps->cell_size, counts[0] * counts[1], (double)FF_MAX_PIXELS);
    raster->columns = (int32_t)counts[0];
    raster->rows = (int32_t)counts[1];
    return FF_OK;
}

ff_status maps_check_size(const ff_case *loaded, ff_error *error)
{
    return loaded->output.maps.field_count > 0 ? lay_out(loaded, &(ff_raster){0}, error) : FF_OK;
}

ff_status maps_require_fields(const ff_case *loaded, int64_t step, ff_error *error)
{
    const char *folder = loaded->output.directory;
    for (int map = 0; map < loaded->output.maps.field_count; map++) {
        ff_frame frame;
        FF_TRY(frame_describe(folder, FF_OF_CELLS, step, &frame, error));
        if (!frame_field(&frame, field_name(loaded, map)))
            return FF_FAIL(error, FF_BAD_INPUT,
                           "output.maps: the last frame, %.1500s, has no field '%s'; delete that frame, and "
                           "--resume writes it anew",
                           path_of_frame(folder, step).text, field_name(loaded, map));
    }
    return FF_OK;
}

typedef struct {
    const ff_case *loaded;
    int64_t step;
    const ff_field *field;
    ff_raster raster;
    double *values;     /* room for a slab of the field */
    ff_flood_map flood; /* with terrain below the cell */
    bool *is_blank;     /* [cell of this rank's mesh] */
} painter;

/* In pixels, whose centres are at whole numbers. */
typedef struct {
    int64_t count;
    double x[FF_MAX_CELL_FACES], y[FF_MAX_CELL_FACES];
} outline;

enum { CORNER_WORDS = 2 * sizeof(double) / sizeof(int32_t) };

/* The count of corners, and then each one's x and y. */
static int list_outline(const void *subject, int32_t cell, int32_t *words)
{
    const painter *self = subject;
    const ff_mesh *mesh = &self->loaded->mesh;
    int count = words[0] =
        self->is_blank[cell] ? 0 : mesh->cell_node_start[cell + 1] - mesh->cell_node_start[cell];
    for (int i = 0; i < count; i++) {
        const double *point = mesh->points[mesh->cell_nodes[mesh->cell_node_start[cell] + i]];
        memcpy(words + 1 + i * CORNER_WORDS, point, 2 * sizeof(double));
    }
    return 1 + count * CORNER_WORDS;
}

static ff_status take_outline(ff_slabs outlines, const ff_raster *raster, outline *shape, ff_error *error)
{
    const void *words;
    FF_TRY(outlines.next(outlines.context, NULL, 1, &words, error));
    shape->count = *(const int32_t *)words;
    FF_TRY(outlines.next(outlines.context, NULL, shape->count * CORNER_WORDS, &words, error));
    for (int i = 0; i < shape->count; i++) {
        double point[2];
        memcpy(point, (const int32_t *)words + i * CORNER_WORDS, sizeof point);
        shape->x[i] = (point[0] - raster->corner[0]) / raster->step[0] - 0.5;
        shape->y[i] = (point[1] - raster->corner[1]) / raster->step[1] - 0.5;
    }
    return FF_OK;
}

/* Both cells of an edge take it from its lower end, so a centre on it belongs to exactly one of them. */
static bool holds(const outline *shape, double x, double y)
{
    bool inside = false;
    for (int i = 0; i < shape->count; i++) {
        int next = i + 1 < shape->count ? i + 1 : 0;
        int low = shape->y[i] < shape->y[next] ? i : next, high = i + next - low;
        if (shape->y[low] <= y && y < shape->y[high])
            inside ^= (x - shape->x[low]) * (shape->y[high] - shape->y[low]) <
                      (y - shape->y[low]) * (shape->x[high] - shape->x[low]);
    }
    return inside;
}

static void pixel_range(const double *corners, int64_t count, int32_t pixels, int32_t range[2])
{
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < count; i++) {
        least = fmin(least, corners[i]);
        most = fmax(most, corners[i]);
    }
    range[0] = (int32_t)fmin(fmax(ceil(least), 0), pixels);
    range[1] = (int32_t)fmax(fmin(floor(most), pixels - 1), -1);
}

/* Each pixel takes the value of the cell that holds its centre. */
static void paint(const outline *shape, double value, ff_raster *raster)
{
    int32_t columns[2], rows[2];
    pixel_range(shape->x, shape->count, raster->columns, columns);
    pixel_range(shape->y, shape->count, raster->rows, rows);
    for (int64_t row = rows[0]; row <= rows[1]; row++)
        for (int32_t column = columns[0]; column <= columns[1]; column++)
            if (holds(shape, column, (double)row))
                raster->values[row * raster->columns + column] = isfinite(value) ? value : NAN;
}

static ff_status paint_cells(painter *self, ff_slabs outlines, ff_slabs values, ff_error *error)
{
    ff_array field = {.type = FF_FLOAT64, .rows = mesh_whole_cells(&self->loaded->mesh), .width = 1};
    snprintf(field.name, sizeof field.name, "%s", self->field->name);
    bool is_time = self->field->on_pixels == FF_SHOWS_ARRIVAL || self->field->on_pixels == FF_SHOWS_PEAK_TIME;
    for (int64_t first = 0; first < field.rows; first += FF_SLAB_ROWS) {
        int64_t rows = slab_rows(&field, first);
        const void *value_slab;
        FF_TRY(values.next(values.context, &field, rows, &value_slab, error));
        for (int64_t i = 0; i < rows; i++) {
            double value = ((const double *)value_slab)[i];
            bool never_wet = is_time && value < 0;
            outline shape;
            FF_TRY(take_outline(outlines, &self->raster, &shape, error));
            paint(&shape, never_wet ? NAN : value, &self->raster);
        }
    }
    return FF_OK;
}

static ff_status write_map(void *context, ff_slabs outlines, int64_t words, ff_error *error)
{
    (void)words;
    painter *self = context;
    ff_raster *raster = &self->raster;
    const char *folder = self->loaded->output.directory;
    for (int64_t pixel = 0; pixel < (int64_t)raster->columns * raster->rows; pixel++)
        raster->values[pixel] = NAN;
    ff_hdf frame;
    hdf_open(&frame, path_of_frame(folder, self->step).text, error);
    ff_status status =
        paint_cells(self, outlines, slabs_in_file(&(ff_hdf_reader){&frame, self->values, 0}), error);
    FF_TRY(hdf_close(&frame));
    FF_TRY(status);
    if (self->flood.of[0])
        flood_map_refine(&self->flood, self->field, raster);
    const ff_maps *maps = &self->loaded->output.maps;
    bool is_grid = maps->format == FF_MAP_ASC;
    ff_path stem = path_in(folder, self->field->name),
            path = path_format("%s.%s", stem.text, is_grid ? "asc" : "tif");
    FF_TRY(folder_remove_sidecars(path.text, error));
    status = maps->gis->write_raster(path_of_draft(path.text).text, is_grid ? "AAIGrid" : "GTiff", raster,
                                     &maps->crs, maps->offset, error);
    if (status == FF_OK && is_grid && maps->crs.wkt &&
        rename(path_format("%s.prj", path.text).text, path_format("%s.prj", stem.text).text) != 0)
        status =
            file_failure("write the .prj file of", path.text, error); /* which GDAL names after the draft */
    return file_publish(path.text, status, error);
}

static ff_status make_room(painter *self, ff_error *error)
{
    FF_TRY(FF_NEW(self->values, FF_SLAB_ROWS, error));
    return FF_NEW(self->raster.values, (int64_t)self->raster.columns * self->raster.rows, error);
}

/* Without water a level is only the bed, which a map would show as a flood. */
static void blank_empty_cells(painter *self, int map, const ff_share *cells, const double *state)
{
    const ff_model *model = self->loaded->problem.model;
    const char *shown_by = model->fields[self->loaded->output.maps.fields[map]].shown_by;
    const double *amount =
        state + (shown_by ? model_find_variable(model, 2, shown_by) * (int64_t)cells->count : 0);
    for (int64_t i = 0; i < cells->count; i++)
        self->is_blank[cells->rows ? cells->rows[i].item : i] =
            shown_by && fmax(state[i], amount[i]) <= model->trace;
}

ff_status maps_write(const ff_simulation *simulation, int64_t step, ff_error *error)
{
    const ff_case *loaded = simulation->loaded;
    const ff_share *cells = &simulation->cells;
    const ff_maps *maps = &loaded->output.maps;
    painter self = {.loaded = loaded, .step = step};
    FF_TRY(lay_out(loaded, &self.raster, error));
    ff_status status = FF_ON_FIRST(cells->ranks, make_room(&self, error), error);
    if (status == FF_OK)
        status = FF_ON_ALL(cells->ranks, FF_NEW(self.is_blank, loaded->mesh.cell_count, error), error);
    for (int at_peak = 0; at_peak < 2; at_peak++) {
        for (int map = 0; map < maps->field_count && status == FF_OK; map++) {
            self.field = loaded->problem.model->fields + maps->fields[map];
            if (self.field->at_peak != at_peak)
                continue;
            if (loaded->problem.subgrid && !self.flood.of[0])
                status = flood_map_create(&self.flood, simulation, at_peak, &self.raster, error);
            blank_empty_cells(&self, map, cells, simulation->state);
            if (status == FF_OK)
                status =
                    share_gather_lists((ff_list_maker){cells, list_outline, &self}, write_map, &self, error);
        }
        flood_map_destroy(&self.flood);
    }
    free(self.is_blank);
    free(self.values);
    free(self.raster.values);
    return status;
}
