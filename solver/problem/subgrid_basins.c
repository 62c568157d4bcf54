/* What each cell's own pixels tell. */
#include <string.h>

#include "solver/numeric/functions.h"
#include "solver/problem/subgrid_builder.h"

static void fit_plane(const builder *self, const ff_footprint *footprint)
{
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
}

/* At the mesh's edge, water leaves across any gap of the map, also from ground that is lower than the
 * `floor`. */
static approach approach_of(const ff_ground *ground, const ff_footprint *footprint, const double *spill,
                            double floor, int32_t entry, int32_t sample)
{
    int32_t pixel = footprint_beside(ground, footprint, entry, sample, 0), steps = 1;
    bool is_edge = mesh_cell_across(ground->mesh, entry) == FF_NO_CELL;
    for (; pixel < 0 && is_edge && steps < footprint->columns + footprint->rows; steps++)
        pixel = footprint_beside(ground, footprint, entry, sample, steps);
    if (pixel < 0)
        return (approach){INFINITY, 0, 0, 0};
    if (steps > 1 && spill[pixel] <= floor)
        return (approach){footprint->passage.items[pixel], 0, 0,
                          (float)footprint->pixels.items[pixel].per_manning};
    int32_t behind = footprint_beside(ground, footprint, entry, sample, steps);
    double rise = behind < 0 ? 0 : spill[pixel] - spill[behind];
    return (approach){spill[pixel], (float)(spill[pixel] - footprint->passage.items[pixel]),
                      isfinite(rise) ? (float)rise : 0, (float)footprint->pixels.items[pixel].per_manning};
}

/* The centroid, unless a levee crosses the cell. */
static void find_anchor(const ff_mesh *mesh, const ff_footprint *footprint, const ff_flooding *flooding,
                        double anchor[3])
{
    const double *height = footprint->passage.items;
    double barrier = 0;
    for (int32_t i = 0; i < flooding->reached; i++)
        barrier = fmax(barrier, flooding->spill[flooding->order[i]] - height[flooding->order[i]]);
    mesh_cell_center(mesh, footprint->cell, anchor);
    int32_t middle = footprint_find(footprint, anchor), seed = flooding->order[0];
    if (middle < 0 || (barrier > LEAST_DAM && flooding->spill[middle] > height[seed] + barrier / 2))
        footprint_center(footprint, seed, anchor);
}

/* On blocks of three by three pixels, which see the direction of a pixelated edge, or else of two by two. */
static void find_ridges(const ff_footprint *footprint, double sums[3])
{
    int64_t columns = footprint->columns, margin = FF_DITCH_MARGIN;
    int64_t span = columns > 4 + 2 * margin && footprint->rows > 4 + 2 * margin ? 2 : 1;
    for (int64_t row = margin; row + span + margin < footprint->rows; row++)
        for (int64_t column = margin; column + span + margin < columns; column++) {
            const ff_pixel *it = footprint->pixels.items + row * columns + column;
            if (it[0].area * it[span].area * it[span * columns].area * it[span * columns + span].area == 0)
                continue;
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

static ff_status survey_cell(void *context, const ff_footprint *footprint, ff_error *error)
{
    const builder *self = context;
    const ff_ground *ground = &self->made->ground;
    const ff_mesh *mesh = ground->mesh;
    int32_t cell = footprint->cell;
    FF_SCOPED_BY(flooding_destroy) ff_flooding flooding = {0};
    FF_TRY(footprint_flood(ground, footprint, &flooding, error));
    self->manning[cell] = 1 / footprint->pixels.items[flooding.order[0]].per_manning;
    self->manning[cell] *= self->manning[cell] > 1e-9;
    self->floor[cell] = footprint->passage.items[flooding.order[0]];
    fit_plane(self, footprint);
    outlet_measure(footprint, flooding.spill, self->floor[cell], self->outlets + cell);
    memset(self->ridges[cell], 0, sizeof self->ridges[cell]);
    find_ridges(footprint, self->ridges[cell]);
    find_anchor(mesh, footprint, &flooding, self->anchor[cell]);
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t entry = mesh->cell_faces[at];
        const int64_t *first = self->made->first_sample + FF_ENTRY_SOURCE(entry);
        for (int32_t sample = 0; sample < first[1] - first[0]; sample++)
            self->approaches[first[0] + sample][FF_ENTRY_SIDE(entry)] =
                approach_of(ground, footprint, flooding.spill, self->floor[cell], entry, sample);
    }
    bool has_throat = false;
    FF_TRY(builder_narrow_to_throat(self, footprint, &has_throat, error));
    return has_throat ? FF_OK : builder_narrow_to_gaps(self, footprint, error);
}

ff_status builder_survey_basins(builder *self, const int32_t *cells, int32_t count, ff_error *error)
{
    return footprints_visit(&self->made->ground, cells, count, survey_cell, self, error);
}
