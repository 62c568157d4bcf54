#include "solver/problem/subgrid.h"

#include <stdlib.h>

#include "solver/physics/hypsometry.h"
#include "solver/problem/sample.h"
#include "solver/problem/subgrid_builder.h"
#include "solver/problem/subgrid_tables.h"

static const double most_pixels = 1e10;

ff_status subgrid_choose_grain(const ff_problem *problem, ff_grain *grain, ff_error *error)
{
    const ff_mesh *mesh = problem->mesh;
    const ff_value *bed = problem->materials.of[FF_INPUT_BED];
    *grain = bed ? bed->grain : (ff_grain){0};
    if (!bed || (grain->step[0] == 0 && bed->narrowest == 0))
        return FF_OK;
    ff_exact sums[2] = {0};
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        if (mesh_owns(mesh, cell)) {
            ff_exact_add(sums, mesh->cell_volume[cell]);
            ff_exact_add(sums + 1, square(mesh->cell_volume[cell]));
        }
    FF_TRY(collective_sum_exact(mesh->part.ranks, sums, 2, error));
    double area = ff_exact_round(sums),
           size = real_sqrt(ff_exact_round(sums + 1) / area); /* where most land lies */
    if (grain->step[0] == 0 && bed->narrowest < size) {
        double low[3], high[3];
        mesh_bounds(mesh, low, high);
        *grain = (ff_grain){{low[0], low[1]}, {size, size}};
    }
    for (int halvings = 0;
         halvings < 6 && bed->narrowest > 0 && bed->narrowest < size && 2 * grain->step[0] > bed->narrowest;
         halvings++)
        grain->step[0] /= 2, grain->step[1] /= 2;
    double pixel = grain->step[0] * grain->step[1];
    if (square(size) < 1.4 * pixel)
        *grain = (ff_grain){0};
    if (grain->step[0] > 0 && area / pixel > most_pixels)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s: pixels of %g m make %.3g under the mesh, and the most is %g; give a coarser `resolution`",
            bed->origin, grain->step[0], area / pixel, most_pixels);
    return FF_OK;
}

static void builder_destroy(builder *self)
{
    free(self->lowest);
    free(self->plane);
    free(self->seed);
    free(self->anchor);
    free(self->ridges);
    free(self->first_sample);
    free(self->approaches);
}

static ff_status survey_cell(void *context, const ff_footprint *footprint, ff_error *error)
{
    (void)error;
    builder *self = context;
    double lowest = INFINITY, area = 0, mean[3] = {0}, sums[2][3] = {{0}}; /* of x, y and z */
    for (int pass = 0; pass < 2; pass++)
        for (int32_t row = 0, i = 0; row < footprint->rows; row++)
            for (int32_t column = 0; column < footprint->columns; column++, i++) {
                double weight = footprint->pixels.items[i].area;
                const double at[] = {column * footprint->grain.step[0], row * footprint->grain.step[1],
                                     footprint->height.items[i]};
                if (weight == 0)
                    continue;
                lowest = at[2] < lowest ? at[2] : lowest;
                area += pass == 0 ? weight : 0;
                for (int k = 0; k < 3 && pass == 0; k++)
                    mean[k] += weight * at[k];
                for (int k = 0; k < 6 && pass == 1; k++)
                    sums[k / 3][k % 3] +=
                        weight * (at[k / 3] - mean[k / 3] / area) * (at[k % 3] - mean[k % 3] / area);
            }
    double least = 1e-9 * (sums[0][0] + sums[1][1]) + 1e-100, xx = sums[0][0] + least,
           yy = sums[1][1] + least, xy = sums[0][1];
    self->lowest[footprint->cell] = lowest;
    self->plane[footprint->cell][0] = (yy * sums[0][2] - xy * sums[1][2]) / (xx * yy - xy * xy);
    self->plane[footprint->cell][1] = (xx * sums[1][2] - xy * sums[0][2]) / (xx * yy - xy * xy);
    return FF_OK;
}

/* The gentlest blend of the planes of a cell and its neighbours (Gilbert 1966, SIAM J. Control 4). That is
 * the slope of a hillside, and in a gully that of its floor. */
static void find_fall(const builder *self, int32_t cell, double fall[2])
{
    const ff_mesh *mesh = self->made->ground.mesh;
    vec least = vec_from(self->plane[cell]);
    for (int round = 0; round < 4; round++)
        for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
            int32_t other = mesh_cell_across(mesh, mesh->cell_faces[at]);
            if (other == FF_NO_CELL || mesh_turns_across(mesh, mesh->cell_faces[at]) != 0)
                continue;
            vec towards = minus(vec_from(self->plane[other]), least);
            least = plus_times(least, ramp(-dot(least, towards) / (dot(towards, towards) + 1e-100)), towards);
        }
    vec_put(dot(least, least) > 1e-18 ? least : vec_zero(), fall);
}

/* At the mesh's edge, water leaves across any gap of the map. */
static approach approach_of(const ff_ground *ground, const ff_footprint *footprint, const double *spill,
                            int32_t entry, int32_t sample)
{
    int32_t pixel = footprint_beside(ground, footprint, entry, sample, 0), steps = 1;
    bool is_edge = mesh_cell_across(ground->mesh, entry) == FF_NO_CELL;
    for (; pixel < 0 && is_edge && steps < footprint->columns + footprint->rows; steps++)
        pixel = footprint_beside(ground, footprint, entry, sample, steps);
    if (pixel < 0)
        return (approach){INFINITY, 0, 0, 0};
    int32_t behind = footprint_beside(ground, footprint, entry, sample, steps);
    double rise = behind < 0 ? 0 : spill[pixel] - spill[behind];
    return (approach){spill[pixel], (float)(spill[pixel] - footprint->height.items[pixel]),
                      isfinite(rise) ? (float)rise : 0, (float)footprint->pixels.items[pixel].per_manning};
}

/* The centroid, unless a levee crosses the cell. */
static void find_anchor(const ff_mesh *mesh, const ff_footprint *footprint, const ff_flooding *flooding,
                        double anchor[3])
{
    const double *height = footprint->height.items;
    double barrier = 0;
    for (int32_t i = 0; i < flooding->reached; i++)
        barrier = fmax(barrier, flooding->spill[flooding->order[i]] - height[flooding->order[i]]);
    mesh_cell_center(mesh, footprint->cell, anchor);
    int32_t middle = footprint_find(footprint, anchor), seed = flooding->order[0];
    if (middle < 0 || (barrier > 0.1 && flooding->spill[middle] > height[seed] + barrier / 2))
        footprint_center(footprint, seed, anchor);
}

/* On blocks of three by three pixels, which see the direction of a pixelated edge, or else of two by two. */
static void find_ridges(const ff_footprint *footprint, double sums[3])
{
    int64_t columns = footprint->columns, span = columns > 4 && footprint->rows > 4 ? 2 : 1;
    for (int64_t row = 0; row + span < footprint->rows; row++)
        for (int64_t column = 0; column + span < columns; column++) {
            const double *z = footprint->height.items + row * columns + column;
            double x = 0, y = 0;
            for (int64_t k = 0; k <= span; k++) {
                double weight = span == 2 && k == 1 ? 2 : 1;
                x += weight * (z[k * columns + span] - z[k * columns]) / footprint->grain.step[0];
                y += weight * (z[span * columns + k] - z[k]) / footprint->grain.step[1];
            }
            if (isfinite(x + y))
                sums[0] += x * x, sums[1] += x * y, sums[2] += y * y;
        }
}

static ff_status describe_cell(void *context, const ff_footprint *footprint, ff_error *error)
{
    builder *self = context;
    ff_subgrid *made = self->made;
    const ff_mesh *mesh = made->ground.mesh;
    int32_t cell = footprint->cell;
    float *table = made->cell_tables + (int64_t)cell * CELL_TABLE;
    find_fall(self, cell, made->fall[cell]);
    FF_TRY(tabulate_cell(mesh, footprint, made->fall[cell], table, made->bed + cell, error));
    FF_SCOPED_BY(flooding_destroy) ff_flooding flooding = {0};
    FF_TRY(footprint_flood(&made->ground, footprint, &flooding, error));
    self->manning[cell] = 1 / footprint->pixels.items[flooding.order[0]].per_manning;
    self->manning[cell] *= self->manning[cell] > 1e-9;
    self->seed[cell][2] = footprint->height.items[flooding.order[0]];
    footprint_center(footprint, flooding.order[0], self->seed[cell]);
    find_ridges(footprint, self->ridges[cell]);
    find_anchor(mesh, footprint, &flooding, self->anchor[cell]);
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t entry = mesh->cell_faces[at];
        const int64_t *first = self->first_sample + FF_ENTRY_SOURCE(entry);
        for (int32_t sample = 0; sample < first[1] - first[0]; sample++)
            self->approaches[first[0] + sample][FF_ENTRY_SIDE(entry)] =
                approach_of(&made->ground, footprint, flooding.spill, entry, sample);
    }
    return builder_narrow_to_gaps(self, footprint, error);
}

static ff_status make_room(ff_problem *problem, builder *self, ff_error *error)
{
    ff_subgrid *made = self->made;
    int64_t cells = problem->mesh->cell_count, faces = problem->mesh->face_count;
    FF_TRY(PROBLEM_NEW(problem, made->cell_tables, cells * CELL_TABLE, error));
    FF_TRY(PROBLEM_NEW(problem, made->face_tables, faces * FACE_TABLE, error));
    FF_TRY(PROBLEM_NEW(problem, made->bed, cells, error));
    FF_TRY(PROBLEM_NEW(problem, made->fall, cells, error));
    FF_TRY(PROBLEM_NEW(problem, made->crest, faces, error));
    FF_TRY(PROBLEM_NEW(problem, made->face_relief, faces, error));
    FF_TRY(PROBLEM_NEW(problem, self->manning, cells, error));
    FF_TRY(FF_NEW(self->lowest, cells, error));
    FF_TRY(FF_NEW(self->ridges, cells, error));
    FF_TRY(PROBLEM_NEW(problem, made->slant, faces, error));
    FF_TRY(FF_NEW(self->plane, cells, error));
    FF_TRY(FF_NEW(self->seed, cells, error));
    FF_TRY(FF_NEW(self->anchor, cells, error));
    FF_TRY(FF_NEW(self->first_sample, faces + 1, error));
    for (int32_t face = 0; face < faces; face++)
        self->first_sample[face + 1] =
            self->first_sample[face] + footprint_count_samples(&made->ground, face);
    return FF_NEW(self->approaches, self->first_sample[faces], error);
}

static ff_status evaluate_by_cell(const ff_value *value, const ff_points *points, double time, double *out,
                                  ff_error *error)
{
    (void)time, (void)error;
    for (int32_t i = 0; i < points->count; i++)
        out[i] = ((const double *)value->context)[points->cell[i]];
    return FF_OK;
}

static ff_status replace_by_cells(ff_problem *problem, const ff_value **value, double *of_cells,
                                  ff_error *error)
{
    ff_value *made;
    if (!*value || (*value)->same_everywhere)
        return FF_OK;
    FF_TRY(PROBLEM_NEW(problem, made, 1, error));
    *made = (ff_value){.origin = (*value)->origin, .evaluate = evaluate_by_cell, .context = of_cells};
    *value = made;
    return FF_OK;
}

static ff_status average_cell(void *context, const ff_footprint *footprint, ff_error *error)
{
    (void)error;
    double sum = 0, area = 0;
    for (size_t i = 0; i < footprint->pixels.count; i++)
        if (footprint->pixels.items[i].area > 0)
            sum += footprint->pixels.items[i].area * footprint->height.items[i],
                area += footprint->pixels.items[i].area;
    ((double *)context)[footprint->cell] = sum / area;
    return FF_OK;
}

static ff_status average_over_pixels(ff_problem *problem, const ff_value **value, ff_grain grain,
                                     ff_error *error)
{
    double *means;
    if (!*value || (*value)->same_everywhere)
        return FF_OK;
    FF_TRY(PROBLEM_NEW(problem, means, problem->mesh->cell_count, error));
    FF_TRY(footprints_visit(&(ff_ground){problem->mesh, *value, NULL, grain}, 0, problem->mesh->cell_count,
                            average_cell, means, error));
    return replace_by_cells(problem, value, means, error);
}

/* A level that differs on the two sides of a levee is taken on the cell's own. */
static ff_status anchor_level(ff_problem *problem, const builder *self, ff_error *error)
{
    const ff_value **level = &problem->initial.of[FF_INPUT_LEVEL];
    const ff_mesh *mesh = problem->mesh;
    double *levels;
    if (!*level || (*level)->same_everywhere)
        return FF_OK;
    FF_SCOPED int32_t *cells = NULL;
    FF_TRY(FF_NEW(cells, mesh->cell_count, error));
    FF_TRY(PROBLEM_NEW(problem, levels, mesh->cell_count, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        cells[cell] = cell;
    ff_points points = {mesh->cell_count, (const double(*)[3])self->anchor, cells, false};
    FF_TRY(sample_points(*level, FF_ANY_SIGN, &points, 2, mesh->part.number, 0, levels, error));
    return replace_by_cells(problem, level, levels, error);
}

ff_status subgrid_create(ff_problem *problem, ff_grain grain, ff_error *error)
{
    const ff_mesh *mesh = problem->mesh;
    const ff_value **materials = problem->materials.of;
    FF_SCOPED_BY(builder_destroy) builder self = {0};
    FF_TRY(PROBLEM_NEW(problem, self.made, 1, error));
    self.made->ground = (ff_ground){mesh, materials[FF_INPUT_BED], materials[FF_INPUT_MANNING], grain};
    FF_TRY(make_room(problem, &self, error));
    ff_ground bare = {mesh, materials[FF_INPUT_BED], NULL, grain};
    FF_TRY(footprints_visit(&bare, 0, mesh->cell_count, survey_cell, &self, error));
    FF_TRY(footprints_visit(&self.made->ground, 0, mesh->cell_count, describe_cell, &self, error));
    FF_TRY(builder_describe_faces(&self, error));
    problem->subgrid = self.made;
    FF_TRY(replace_by_cells(problem, materials + FF_INPUT_BED, self.made->bed, error));
    FF_TRY(replace_by_cells(problem, materials + FF_INPUT_MANNING, self.manning, error));
    for (int k = 0; k < FF_LENGTH(problem->soil); k++)
        FF_TRY(average_over_pixels(problem, problem->soil + k, grain, error));
    return anchor_level(problem, &self, error);
}
