/* The faces of terrain below the cell. */
#include <stdlib.h>

#include "solver/physics/hypsometry.h"
#include "solver/problem/subgrid_builder.h"
#include "solver/problem/subgrid_tables.h"

/* The higher of the two pixels at a face is a sill, unless the ground slopes evenly through both. */
static ff_ground_sample sample_between(approach left, approach right)
{
    double step = right.spill - left.spill, sign = step > 0 ? 1 : -1;
    double even = fmax(fmin(fmin(sign * left.rise, -sign * right.rise), fabs(step)), 0);
    return (ff_ground_sample){fmax(left.spill, right.spill) - even / 2, 0,
                              2 / (1.0 / left.per_manning + 1.0 / right.per_manning)};
}

/* The square of the cosine between a normal and the line up the ground of two cells; 1 where that has no
 * direction. */
static double facing_ridge(const double left[3], const double right[3], const double *n)
{
    double xx = left[0] + right[0], xy = left[1] + right[1], yy = left[2] + right[2];
    double spread = real_sqrt(square(xx - yy) + 4 * square(xy));
    if (!(spread > 0))
        return 1;
    double cosine_squared =
        0.5 + ((xx - yy) * (square(n[0]) - square(n[1])) + 4 * xy * n[0] * n[1]) / (2 * spread);
    return 1 - ramp(2.5 * spread / (xx + yy) - 1) * (1 - cosine_squared);
}

/* A sill is a face whose crest stands clear of a cell's floor by more than it varies itself. Its friction is
 * only that of the ground which is about as high. */
static void describe_sill(const builder *self, int32_t face)
{
    ff_subgrid *made = self->made;
    const int32_t *cells = made->ground.mesh->face_cells[face];
    double step = made->crest[face] - fmin(self->lowest[cells[0]], self->lowest[cells[1]]), high = 0;
    double sill = ramp((step - 0.05) / (2 * made->face_relief[face] + 0.05) - 1);
    if (sill == 0)
        return;
    double facing = facing_ridge(self->ridges[cells[0]], self->ridges[cells[1]],
                                 made->ground.mesh->face_normal + 2 * (int64_t)face);
    made->slant[face] = 1 / real_sqrt(fmax(1 - sill * (1 - facing), 0.01));
    for (int side = 0; side < 2; side++) {
        double depth = subgrid_depth(made, cells[side], made->crest[face] - 0.2 * step);
        high += depth > 0 ? 1 - 1 / storage_at(made->cell_tables, cells[side], 0, depth).rise : 1;
    }
    double scale = real_sqrt(1 - sill * (1 - fmin(fmax(high, 0.1), 1)));
    for (int64_t row = 0; row <= SPANS; row++)
        made->face_tables[(int64_t)face * FACE_TABLE + COLUMNS * row + 1] *= (float)scale;
}

static ff_status describe_face(const builder *self, int32_t face, ff_error *error)
{
    ff_subgrid *made = self->made;
    int32_t count = 0, all = (int32_t)(self->first_sample[face + 1] - self->first_sample[face]);
    bool is_edge = made->ground.mesh->face_cells[face][1] == FF_NO_CELL;
    FF_SCOPED ff_ground_sample *samples = NULL;
    FF_TRY(FF_NEW(samples, all, error));
    for (int32_t i = 0; i < all; i++) {
        const approach *sides = self->approaches[self->first_sample[face] + i];
        if (!isfinite(sides[0].spill) || !isfinite(sides[!is_edge].spill))
            continue;
        samples[count] = sample_between(sides[0], sides[!is_edge]);
        samples[count].share = 1.0 / all;
        bool repeats = count > 0 && samples[count].height == samples[count - 1].height &&
                       samples[count].per_manning == samples[count - 1].per_manning;
        samples[count - repeats].share += repeats * samples[count].share;
        count += !repeats;
    }
    tabulate_face(samples, count, made->face_tables + (int64_t)face * FACE_TABLE, made->crest + face,
                  made->face_relief + face);
    made->slant[face] = 1;
    if (!is_edge && count > 0)
        describe_sill(self, face);
    return FF_OK;
}

/* The level at which a cell's water would cross a face, were it not for what stands within the cell beyond.
 */
static double threshold_of(const builder *self, int32_t entry)
{
    const int64_t *first = self->first_sample + FF_ENTRY_SOURCE(entry);
    double least = INFINITY;
    for (int64_t i = first[0]; i < first[1]; i++) {
        approach own = self->approaches[i][FF_ENTRY_SIDE(entry)],
                 beyond = self->approaches[i][1 - FF_ENTRY_SIDE(entry)];
        least = fmin(least, fmax(own.spill, beyond.spill - beyond.barrier));
    }
    return least;
}

/* How water leaves a cell that its faces make a pit. */
typedef struct {
    int32_t entry; /* of the mesh's `cell_faces` */
    double level;
} way_out;

/* A stream that only clips the corner of the next cell is not in that one's basin, and would pond before a
 * dam that is not there. So where a cell's faces make it a pit, and the pixels around show that it is none,
 * the stream joins that basin. A true pit, as behind a road across a valley, stays. */
static ff_status find_way_out(const builder *self, int32_t cell, way_out *way, ff_error *error)
{
    const ff_ground *ground = &self->made->ground;
    const ff_mesh *mesh = ground->mesh;
    double rim = INFINITY, size = real_sqrt(mesh->cell_volume[cell]);
    *way = (way_out){-1, INFINITY};
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++)
        rim = fmin(rim, self->made->crest[FF_ENTRY_SOURCE(mesh->cell_faces[at])]);
    rim -= 0.1; /* m: a shallower pond does no harm */
    for (int32_t at = mesh->cell_face_start[cell];
         at < mesh->cell_face_start[cell + 1] && rim > self->seed[cell][2]; at++) {
        int32_t entry = mesh->cell_faces[at];
        double threshold = mesh_cell_across(mesh, entry) == FF_NO_CELL ? INFINITY : threshold_of(self, entry);
        *way = threshold < way->level ? (way_out){entry, threshold} : *way;
    }
    double escape = INFINITY;
    FF_TRY(way->level < rim ? footprint_find_escape(ground, cell, self->seed[cell], 4 * size, &escape, error)
                            : FF_OK);
    *way = escape < rim ? (way_out){way->entry, fmax(escape, way->level)} : (way_out){-1, 0};
    return FF_OK;
}

static ff_status open_way(const builder *self, way_out way, ff_error *error)
{
    const int64_t *first = self->first_sample + FF_ENTRY_SOURCE(way.entry);
    for (int64_t i = first[0]; i < first[1]; i++) {
        approach *beyond = &self->approaches[i][1 - FF_ENTRY_SIDE(way.entry)];
        beyond->spill = fmin(beyond->spill, fmax(beyond->spill - beyond->barrier, way.level));
        beyond->barrier = beyond->rise = 0;
    }
    return describe_face(self, FF_ENTRY_SOURCE(way.entry), error);
}

ff_status builder_describe_faces(const builder *self, ff_error *error)
{
    const ff_mesh *mesh = self->made->ground.mesh;
    bool failed = false;
#pragma omp parallel for schedule(dynamic, 256) reduction(| : failed)
    for (int32_t face = 0; face < mesh->face_count; face++) {
        ff_error unheard;
        failed |= describe_face(self, face, &unheard) != FF_OK;
    }
    if (failed)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory on the host");
    FF_SCOPED way_out *ways = NULL;
    FF_TRY(FF_NEW(ways, mesh->cell_count, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        FF_TRY(find_way_out(self, cell, ways + cell, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        FF_TRY(ways[cell].entry < 0 ? FF_OK : open_way(self, ways[cell], error));
    return FF_OK;
}
