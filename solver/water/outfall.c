#include "solver/water/outfall.h"

#include <math.h>

#include "solver/engine/stencil.h"
#include "solver/water/tables.h"

/* A bed that falls less than this is level. */
static const double least_slope = 1e-6;

/* A cell, then its stencil. */
typedef struct {
    double of[1 + FF_MOST_STENCIL];
} patch;

static ff_status sample(const ff_value *value, const ff_places *cells, patch *out, ff_error *error)
{
    *out = (patch){0};
    return value ? sample_places(value, FF_ANY_SIGN, cells, 0, out->of, error) : FF_OK;
}

static ff_status sample_levels(const ff_given *initial, const ff_places *cells, const patch *bed,
                               patch *level, ff_error *error)
{
    const ff_value *given = initial->of[FF_INPUT_LEVEL];
    FF_TRY(sample(given ? given : initial->of[FF_INPUT_DEPTH], cells, level, error));
    for (int i = 0; !given && i < cells->count; i++)
        level->of[i] += bed->of[i];
    return FF_OK;
}

static double fall_along(const ff_stencil *stencil, const patch *height, const double direction[2])
{
    double fall = 0;
    for (int i = 0; i < stencil->count; i++)
        fall += (height->of[0] - height->of[1 + i]) *
                (stencil->weight[i][0] * direction[0] + stencil->weight[i][1] * direction[1]);
    return fall;
}

static bool is_level(double out, double sideways)
{
    return sqrt(out * out + sideways * sideways) <= least_slope;
}

/* The factor of depth^(2/3) in the velocity at which water leaves ground that falls so, out and sideways. */
static double rating_of(double out, double sideways, double manning)
{
    if (out > least_slope)
        return out / (manning * sqrt(sqrt(out * out + sideways * sideways)));
    return out < -least_slope || is_level(out, sideways) ? OUTFALL_BRINK : OUTFALL_CONTINUED;
}

static ff_status describe_face(const ff_problem *problem, const ff_mesh *mesh, int32_t face,
                               double values[OUTFALL_VALUES], ff_error *error)
{
    const double *n = mesh->face_normal + 2 * (int64_t)face;
    int32_t index[1 + FF_MOST_STENCIL] = {mesh->face_cells[face][0]};
    ff_stencil stencil;
    stencil_of(mesh, index[0], &stencil);
    for (int i = 0; i < stencil.count; i++)
        index[1 + i] = stencil.cell[i];
    ff_places owner = {mesh, false, 1, index}, cells = {mesh, false, 1 + stencil.count, index};

    patch bed, level, manning, u, v;
    FF_TRY(sample(problem->materials.of[FF_INPUT_BED], &cells, &bed, error));
    FF_TRY(sample_levels(&problem->initial, &cells, &bed, &level, error));
    FF_TRY(sample(problem->materials.of[FF_INPUT_MANNING], &owner, &manning, error));
    FF_TRY(sample(problem->initial.of[FF_INPUT_VELOCITY], &owner, &u, error));
    FF_TRY(sample(problem->initial.of[FF_INPUT_VELOCITY + 1], &owner, &v, error));
    for (int i = 1; i < cells.count; i++)
        if (level.of[i] <= bed.of[i])
            level.of[i] = level.of[0]; /* a shore says nothing about the surface */

    double fall = fall_along(&stencil, &bed, n),
           sideways = fall_along(&stencil, &bed, (double[]){-n[1], n[0]});
    bool runs_downhill = fall > least_slope && fall_along(&stencil, &level, n) > fall / 2;
    values[OUTFALL_LEVEL] = level.of[0];
    values[OUTFALL_CURRENT] = u.of[0] * n[0] + v.of[0] * n[1];
    /* Over an uneven bed, a lake that leaves as it flows inside drains itself, starting from round-off. */
    if (level.of[0] > bed.of[0] && !runs_downhill && (manning.of[0] > 0 || !is_level(fall, sideways)))
        values[OUTFALL_RATING] = OUTFALL_OPEN_WATER;
    else
        values[OUTFALL_RATING] =
            manning.of[0] > 0 ? rating_of(fall, sideways, manning.of[0]) : OUTFALL_CONTINUED;
    bool rated = values[OUTFALL_RATING] > 0 && fall > least_slope;
    values[OUTFALL_FALL] = rated ? fall * mesh->cell_volume[index[0]] / mesh->face_area[face] : 0;
    return FF_OK;
}

ff_status outfall_describe(const ff_problem *problem, const ff_places *faces, double *rows, ff_error *error)
{
    for (int32_t i = 0; i < faces->count; i++) {
        double values[OUTFALL_VALUES];
        FF_TRY(describe_face(problem, faces->mesh, faces->index[i], values, error));
        for (int k = 0; k < OUTFALL_VALUES; k++)
            rows[k * (int64_t)faces->count + i] = values[k];
    }
    return FF_OK;
}
