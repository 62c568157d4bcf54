#include "solver/problem/subgrid.h"

#include <stdlib.h>
#include <string.h>

#include "solver/physics/hypsometry.h"
#include "solver/problem/sample.h"
#include "solver/problem/sample_cells.h"
#include "solver/problem/subgrid_builder.h"

static const double most_pixels = 1e10;

ff_status subgrid_choose_grain(const ff_problem *problem, ff_grain *grain, ff_error *error)
{
    const ff_mesh *mesh = problem->mesh;
    const ff_value *bed = problem->materials.of[FF_INPUT_BED];
    *grain = bed ? bed->grain : (ff_grain){0};
    if (!bed || (grain->step[0] == 0 && bed->narrowest == 0))
        return FF_OK;
    ff_exact sums[2] = {0};
#pragma omp parallel if (mesh->cell_count > FF_CELLS_WORTH_THREADS)
    {
        ff_exact parts[2] = {0};
#pragma omp for nowait
        for (int32_t cell = 0; cell < mesh->cell_count; cell++)
            if (mesh_owns(mesh, cell)) {
                ff_exact_add(parts, mesh->cell_volume[cell]);
                ff_exact_add(parts + 1, square(mesh->cell_volume[cell]));
            }
#pragma omp critical
        for (int i = 0; i < 2; i++)
            ff_exact_merge(sums + i, parts + i);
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
    for (int32_t cell = 0; self->cut_off && cell < self->made->ground.mesh->cell_count; cell++) {
        free(self->cut_off[cell].gifts.items);
        free(self->cut_off[cell].bypasses.items);
    }
    free(self->cut_off);
    ghosts_destroy(&self->ghosts);
    free(self->outlets);
    free(self->obstacles);
    free(self->floor);
    free(self->anchor);
    free(self->ridges);
    free(self->approaches);
}

/* The gentlest blend of the planes of a cell and its neighbours (Gilbert 1966, SIAM J. Control 4). In a gully
 * that runs along the floor, and the cell falls as its own plane does in that direction. On a hillside, where
 * it is not far from that plane, the cell falls as the plane. */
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
    vec own = vec_from(self->plane[cell]);
    double gentlest = dot(least, least),
           hillside = ramp(4 * real_sqrt(gentlest / (dot(own, own) + 1e-100)) - 1);
    vec along = times(dot(own, least) / (gentlest + 1e-100), least);
    vec_put(gentlest > 1e-18 ? plus_times(along, hillside, minus(own, along)) : vec_zero(), fall);
}

typedef FF_LIST(ff_plot) plot_list;

static void release_plots(plot_list *plots)
{
    free(plots->items);
}

/* A ditch that only touches a cell's corner has that pixel, or no water could enter. */
static ff_status list_own_plots(const builder *self, const ff_footprint *footprint, plot_list *plots,
                                ff_error *error)
{
    const cutoffs *own = self->cut_off + footprint->cell;
    bool needs_floor = self->floor[footprint->cell] < self->lowest[footprint->cell];
    FF_TRY(FF_RESERVE(*plots, footprint->pixels.count, error));
    for (size_t pixel = 0, given = 0; pixel < footprint->pixels.count; pixel++) {
        bool is_given = given < own->gifts.count && own->gifts.items[given].pixel == (int32_t)pixel;
        given += is_given;
        if (is_given || footprint->pixels.items[pixel].area == 0)
            continue;
        ff_plot plot = plot_of(self->made->ground.mesh, footprint, (int32_t)pixel);
        if (needs_floor && footprint->passage.items[pixel] == self->floor[footprint->cell])
            plot.height = self->floor[footprint->cell], needs_floor = false;
        plots->items[plots->count++] = plot;
    }
    return FF_OK;
}

static ff_status add_received_plots(const builder *self, int32_t cell, plot_list *plots, ff_error *error)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t other = mesh_cell_across(mesh, mesh->cell_faces[at]);
        for (size_t i = 0; other != FF_NO_CELL && i < self->cut_off[other].gifts.count; i++) {
            const gift *it = self->cut_off[other].gifts.items + i;
            FF_TRY(it->entry == (mesh->cell_faces[at] ^ 1) ? FF_APPEND(*plots, it->plot, error) : FF_OK);
        }
    }
    return FF_OK;
}

/* A stream that goes on through a gap has half the cell's length there. A sliver needs that room too, since
 * no more than a cell holds can leave it in a step. */
static ff_status add_carried_stream(const builder *self, int32_t cell, plot_list *plots, ff_error *error)
{
    const outlet *it = self->outlets[cell].carried;
    double length = 0.5 * real_sqrt(self->made->ground.mesh->cell_volume[cell]);
    if (it == self->outlets + cell && self->made->cover[cell] > 0.25)
        return FF_OK;
    for (int i = 0; it && i < it->count && (i + 0.5) * it->width < 2 * length; i++)
        FF_TRY(FF_APPEND(*plots, ((ff_plot){{0, 0}, it->heights[i], length * it->width, it->per_manning}),
                         error));
    return FF_OK;
}

static double area_of(const plot_list *plots)
{
    double area = 0;
    for (size_t i = 0; i < plots->count; i++)
        area += plots->items[i].area;
    return area;
}

static ff_status describe_cell(void *context, const ff_footprint *footprint, ff_error *error)
{
    const builder *self = context;
    ff_subgrid *made = self->made;
    const ff_mesh *mesh = made->ground.mesh;
    int32_t cell = footprint->cell;
    FF_SCOPED_BY(release_plots) plot_list plots = {0};
    FF_SCOPED ff_ground_sample *samples = NULL;
    FF_TRY(list_own_plots(self, footprint, &plots, error));
    FF_TRY(add_received_plots(self, cell, &plots, error));
    double cover = area_of(&plots) / mesh->cell_volume[cell];
    made->cover[cell] = fabs(cover - 1) < 1e-7 ? 1 : cover;
    FF_TRY(add_carried_stream(self, cell, &plots, error));
    FF_TRY(FF_NEW(samples, plots.count, error));
    ff_land land = {plots.items, (int32_t)plots.count, area_of(&plots), made->fall[cell]};
    find_fall(self, cell, made->fall[cell]);
    made->bed[cell] =
        tabulate_cell(mesh, cell, &land, samples, made->cell_tables + (int64_t)cell * CELL_TABLE);
    form_drag_tabulate(mesh, footprint, land.fall, samples, land.count, land.area, self->obstacles + cell);
    return FF_OK;
}

/* Collective. */
static ff_status describe_cells(builder *self, ff_error *error)
{
    ff_subgrid *made = self->made;
    const ff_mesh *mesh = made->ground.mesh;
    FF_SCOPED int32_t *own = NULL;
    FF_TRY(FF_NEW(own, mesh->cell_count, error));
    int32_t count = 0;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        if (mesh_owns(mesh, cell))
            own[count++] = cell;
    FF_TRY(footprints_visit(&made->ground, own, count, describe_cell, self, error));
    FF_TRY(ghosts_update(&self->ghosts, made->cell_tables, CELL_TABLE * sizeof(float), error));
    FF_TRY(ghosts_update(&self->ghosts, made->bed, sizeof *made->bed, error));
    FF_TRY(ghosts_update(&self->ghosts, made->cover, sizeof *made->cover, error));
    FF_TRY(ghosts_update(&self->ghosts, made->fall, sizeof *made->fall, error));
    return ghosts_update(&self->ghosts, self->obstacles, sizeof *self->obstacles, error);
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
    FF_TRY(PROBLEM_NEW(problem, made->step, faces, error));
    FF_TRY(FF_NEW(self->plane, cells, error));
    FF_TRY(PROBLEM_NEW(problem, self->seeds, cells, error));
    made->ground.seeds = memset(self->seeds, -1, (size_t)cells * sizeof *self->seeds);
    FF_TRY(FF_NEW(self->floor, cells, error));
    FF_TRY(FF_NEW(self->cut_off, cells, error));
    FF_TRY(FF_NEW(self->outlets, cells, error));
    FF_TRY(FF_NEW(self->obstacles, cells, error));
    FF_TRY(PROBLEM_NEW(problem, made->cover, cells, error));
    FF_TRY(FF_NEW(self->anchor, cells, error));
    FF_TRY(PROBLEM_NEW(problem, made->first_sample, faces + 1, error));
    for (int32_t face = 0; face < faces; face++)
        made->first_sample[face + 1] =
            made->first_sample[face] + footprint_count_samples(&made->ground, face);
    FF_TRY(PROBLEM_NEW(problem, made->is_reached, made->first_sample[faces], error));
    return FF_NEW(self->approaches, made->first_sample[faces], error);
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
    FF_TRY(footprints_visit(&(ff_ground){.mesh = problem->mesh, .bed = *value, .grain = grain}, NULL,
                            problem->mesh->cell_count, average_cell, means, error));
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
    FF_SCOPED_BY(builder_destroy) builder self = {.gravity = problem->constants.gravity};
    FF_TRY(PROBLEM_NEW(problem, self.made, 1, error));
    self.made->ground = (ff_ground){
        mesh, materials[FF_INPUT_BED], materials[FF_INPUT_MANNING], grain, FF_DITCH_MARGIN, {0}, {0}, NULL};
    mesh_bounds(mesh, self.made->ground.low, self.made->ground.high);
    FF_TRY(make_room(problem, &self, error));
    FF_TRY(ghosts_create(mesh, &self.ghosts, error));
    FF_TRY(builder_choose_basins(&self, error));
    FF_TRY(builder_open_outlets(&self, problem, error));
    FF_TRY(builder_open_false_dams(&self, error));
    FF_TRY(describe_cells(&self, error));
    FF_TRY(builder_describe_faces(&self, error));
    problem->subgrid = self.made;
    FF_TRY(replace_by_cells(problem, materials + FF_INPUT_BED, self.made->bed, error));
    FF_TRY(replace_by_cells(problem, materials + FF_INPUT_MANNING, self.manning, error));
    for (int k = 0; k < FF_LENGTH(problem->soil); k++)
        FF_TRY(average_over_pixels(problem, problem->soil + k, grain, error));
    return anchor_level(problem, &self, error);
}
