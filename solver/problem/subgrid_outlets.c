/* Where a map is clipped, a stream may reach its NODATA in a cell whose boundary faces miss it, or that has
 * none. If water may leave there, the stream goes on through the gap, to such a face of a neighbour. */
#include <math.h>
#include <string.h>

#include "solver/problem/subgrid_builder.h"

void outlet_measure(const ff_footprint *footprint, const double *spill, double floor, outlet *found)
{
    const double *height = footprint->height.items;
    int32_t columns = footprint->columns;
    found->count = 0;
    for (int32_t i = 0; i < (int32_t)footprint->pixels.count; i++) {
        if (!isfinite(spill[i]) ||
            !isnan(height[i - 1] + height[i + 1] + height[i - columns] + height[i + columns]))
            continue;
        double level = spill[i] > floor ? spill[i] : height[i];
        int place = found->count;
        found->count += found->count < OUTLET_PIXELS;
        for (; place > 0 && found->heights[place - 1] > level; place--)
            if (place < OUTLET_PIXELS)
                found->heights[place] = found->heights[place - 1];
        if (place < OUTLET_PIXELS)
            found->heights[place] = level;
        found->per_manning = place == 0 ? footprint->pixels.items[i].per_manning : found->per_manning;
    }
    found->width = footprint->grain.step[0];
}

/* A face of the cell on the map's gaps, or -1. */
static int32_t find_edge(const ff_mesh *mesh, const bool *is_open, int32_t cell)
{
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++)
        if (is_open[FF_ENTRY_SOURCE(mesh->cell_faces[at])])
            return FF_ENTRY_SOURCE(mesh->cell_faces[at]);
    return -1;
}

/* The cell's own edge; or of the faces to cells with one, that that lies most in gaps; or -1. Also -1 if the
 * cell's water has a lower way. */
static int32_t choose_way(const builder *self, const bool *is_open, int32_t cell)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    int32_t best = -1, most = 0;
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t entry = mesh->cell_faces[at], face = FF_ENTRY_SOURCE(entry),
                other = mesh_cell_across(mesh, entry), gaps = 0;
        if (builder_crest(self, face) < self->outlets[cell].heights[0] - LEAST_DAM)
            return -1;
        if (is_open[face] && most < INT32_MAX)
            most = INT32_MAX, best = entry;
        if (other == FF_NO_CELL || find_edge(mesh, is_open, other) < 0)
            continue;
        for (int64_t i = self->made->first_sample[face]; i < self->made->first_sample[face + 1]; i++)
            gaps += !isfinite(self->approaches[i][0].spill + self->approaches[i][1].spill);
        if (gaps > most)
            most = gaps, best = entry;
    }
    return best;
}

static void cut_through(const builder *self, int32_t face, const outlet *it)
{
    const int64_t *first = self->made->first_sample + face;
    double length = self->made->ground.mesh->face_area[face] / (double)(first[1] - first[0]);
    for (int64_t i = 0; i < first[1] - first[0] && ((double)i + 0.5) * length < it->count * it->width; i++)
        for (int side = 0; side < 2; side++) {
            approach *sample = &self->approaches[first[0] + i][side];
            double height = it->heights[(int)(((double)i + 0.5) * length / it->width)];
            if (height < sample->spill)
                *sample = (approach){height, 0, 0, (float)it->per_manning};
        }
}

ff_status builder_open_outlets(builder *self, const ff_problem *problem, ff_error *error)
{
    const ff_mesh *mesh = problem->mesh;
    int group = mesh_find_group(mesh->boundaries, mesh->boundary_count, "nodata");
    if (group < 0)
        return FF_OK;
    FF_SCOPED bool *is_open = NULL;
    FF_SCOPED int32_t *ways = NULL;
    FF_TRY(FF_NEW(is_open, mesh->face_count, error));
    FF_TRY(FF_NEW(ways, mesh->cell_count, error));
    for (int32_t i = 0; i < mesh->boundaries[group].count; i++) {
        int32_t member = mesh->boundaries[group].members[i];
        is_open[mesh->boundary_faces[member]] =
            !boundary_is_closed(problem->model, problem->boundaries + problem->boundary_of_face[member]);
    }
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        ways[cell] = self->outlets[cell].count > 0 ? choose_way(self, is_open, cell) : -1;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        if (ways[cell] < 0)
            continue;
        int32_t other = mesh_cell_across(mesh, ways[cell]);
        const outlet *it = self->outlets + cell;
        cut_through(self, FF_ENTRY_SOURCE(ways[cell]), it);
        if (other == FF_NO_CELL) {
            self->outlets[cell].carried = self->outlets[cell].carried ? self->outlets[cell].carried : it;
            continue;
        }
        cut_through(self, find_edge(mesh, is_open, other), it);
        if (it->heights[0] < self->floor[other])
            self->floor[other] = it->heights[0], self->outlets[other].carried = it;
    }
    return ghosts_update(&self->ghosts, self->floor, sizeof *self->floor, error);
}
