/* The faces of terrain below the cell. */
#include <stdlib.h>

#include "solver/physics/hypsometry.h"
#include "solver/problem/subgrid_builder.h"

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
    double clear = made->crest[face] - fmax(self->floor[cells[0]], self->floor[cells[1]]);
    made->step[face] = clear > 0 ? sill * clear : clear;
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
    int32_t count = 0, all = (int32_t)(made->first_sample[face + 1] - made->first_sample[face]);
    bool is_edge = made->ground.mesh->face_cells[face][1] == FF_NO_CELL;
    FF_SCOPED ff_ground_sample *samples = NULL;
    FF_TRY(FF_NEW(samples, all, error));
    for (int32_t i = 0; i < all; i++) {
        const approach *sides = self->approaches[made->first_sample[face] + i];
        for (int side = 0; side <= !is_edge; side++)
            made->is_reached[made->first_sample[face] + i][side] =
                isfinite(sides[side].spill) && sides[side].barrier < LEAST_WALL;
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
    if (is_edge || count == 0)
        return FF_OK;
    describe_sill(self, face);
    builder_add_form_drag(self, face);
    return FF_OK;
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
    return failed ? FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory on the host") : FF_OK;
}
