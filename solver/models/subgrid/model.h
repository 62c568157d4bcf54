/* The other functions of solver/physics/model.h, for water with terrain below the cell. */
#pragma once

#include "solver/models/subgrid/boundary.h"
#include "solver/models/subgrid/face.h"
#include "solver/models/subgrid/weir.h"
#include "solver/models/water/drivers.h"
#include "solver/models/water/links.h"
#include "solver/models/water/soil.h"
#include "solver/physics/never_rough.h"
#include "solver/physics/no_coefficients.h"

enum { FLUXES = 1 };

FF_INLINE water_shown shown_of(const ff_physics *physics, const cell_view *cell, real depth, vec velocity)
{
    const ff_spot *spot = cell->spot;
    water_shown shown = {surface_at(physics->cell_tables, cell->data[TABLE], cell->data[BED], depth, velocity,
                                    spot ? spot->rise : 0),
                         depth};
    if (spot) {
        shown.level = choose((depth > 0) & (shown.level > spot->sill), shown.level, spot->ground);
        shown.depth = shown.level - spot->ground;
    }
    return shown;
}

FF_INLINE cell_water model_water(const ff_physics *physics, const real *data, const real state[STATES])
{
    cell_storage storage = storage_at(physics->cell_tables, data[TABLE], data[BED], state[DEPTH]);
    cell_sheet sheet =
        sheet_at(physics->cell_tables, data[TABLE], &storage, state[DEPTH], velocity_of(state), true);
    cell_water water = {storage.level, real_max(inverse(storage.rise), sheet.tilt * sheet.thin)};
    return water;
}

/* The faces take it in the next stage. */
FF_INLINE void model_drive(const ff_physics *physics, const real before[STATES], vec wind, real dt,
                           real after[STATES])
{
    (void)before;
    vec_put(plus_times(vec_from(after + STORED_FORCE), to_real(1.0), driving_force(physics, after, wind, dt)),
            after + STORED_FORCE);
}

FF_INLINE void model_halve_face_datum(int k, real datum, real halves[2])
{
    real split = datum * (0x1p29 + 1); /* Veltkamp's, into a float's bits and the rest */
    halves[0] =
        k == CREST ? choose(real_abs(datum) < (double)FLT_MAX, split - (split - datum), datum) : datum;
    halves[1] = choose(real_abs(datum) < (double)FLT_MAX, datum - halves[0], 0.0);
}

FF_INLINE real depth_of(const ff_physics *physics, const real *data, real level)
{
    return depth_at_level(physics->cell_tables, data[TABLE], data[BED], level);
}

FF_INLINE void model_primitives(const ff_physics *physics, const real state[STATES], const real *data,
                                real value[PRIMITIVES])
{
    cell_storage storage = storage_at(physics->cell_tables, data[TABLE], data[BED], state[DEPTH]);
    value[DEPTH] = state[DEPTH];
    vec_put(velocity_of(state), value + VELOCITY);
    cell_sheet sheet =
        sheet_at(physics->cell_tables, data[TABLE], &storage, state[DEPTH], velocity_of(state), true);
    value[LEVEL] = storage.level + sheet.thin * sheet.lift;
    vec_put(vec_from(state + STORED_FORCE), value + FORCE);
    value[INFLOW] = state[STORED_INFLOW];
    value[PER_OUTFLOW] =
        choose(state[STORED_OUTFLOW] > TINY, inverse(real_max(state[STORED_OUTFLOW], TINY)), 0.0);
    value[RISE] = storage.rise;
    value[LIFT] = sheet.thin * sheet.lift;
    value[SHEET] = sheet.thin * sheet.tilt;
    value[SHEET_DRAG] = sheet.drag;
    value[COMPACTNESS] = storage.compactness;
}

/* A bank that is next to dry says nothing of the surface or of the flow. */
FF_INLINE void model_refitted(const real value[PRIMITIVES], real neighbour[PRIMITIVES])
{
    mask dry = hydraulic_depth(neighbour) <= WATER_FILM + 0.02 * hydraulic_depth(value);
    neighbour[LEVEL] = choose(dry & (neighbour[LEVEL] > value[LEVEL]), value[LEVEL], neighbour[LEVEL]);
    FOR_EACH (a, AXES)
        neighbour[VELOCITY + a] = choose(dry, value[VELOCITY + a], neighbour[VELOCITY + a]);
}

FF_INLINE mask model_is_physical(const real center[PRIMITIVES], const real value[PRIMITIVES])
{
    (void)value;
    return center[DEPTH] >= 0;
}

/* Water that no face stands for, as in a pit, counts as at rest. So does the flow across a lone channel,
 * which its faces hardly tell. */
FF_INLINE void model_gather(const real sums[FLUXED], real after[STATES])
{
    real xx = sums[SUM_WEIGHT_XX], xy = sums[SUM_WEIGHT_XY], yy = sums[SUM_WEIGHT_YY];
    real resting = real_max(after[DEPTH] - (xx + yy), 0.0) + TINY;
    real per_trace = inverse(xx + yy + 2 * resting);
    xx = (xx + resting) * per_trace, xy = xy * per_trace, yy = (yy + resting) * per_trace;
    real lacking = real_max(0.05 - (xx * yy - square(xy)), 0.0), old_xx = xx;
    xx = xx + lacking * yy, xy = xy - lacking * xy, yy = yy + lacking * old_xx;
    real factor =
        choose(after[DEPTH] > WATER_FILM, after[DEPTH] * per_trace * inverse(xx * yy - square(xy)), 0.0);
    after[MOMENTUM] = factor * (yy * sums[SUM_FIT] - xy * sums[SUM_FIT + 1]);
    after[MOMENTUM + 1] = factor * (xx * sums[SUM_FIT + 1] - xy * sums[SUM_FIT]);
    vec_put(vec_from(sums + SUM_FORCE), after + STORED_FORCE);
    after[STORED_INFLOW] = sums[SUM_VOLUME];
    after[STORED_OUTFLOW] = sums[SUM_OUTFLOW];
}

// NOLINTBEGIN(readability-non-const-parameter): friction acts on the faces
FF_INLINE void model_source(const ff_physics *physics, const source_cell *cell, real factor, real sum[STATES])
{
    (void)physics, (void)cell, (void)factor, (void)sum;
}

FF_INLINE void model_integrate_source(const ff_physics *physics, const source_cell *cell, real dt,
                                      real after[STATES])
{
    (void)physics, (void)cell, (void)dt, (void)after;
}
// NOLINTEND(readability-non-const-parameter)
