/* What terrain below the cell comes to: a table for each cell and for each face, which
 * solver/problem/subgrid.h makes. Rows lie evenly in the root of d / (d + relief), where d is a depth and the
 * relief is the mean height of the ground over its lowest point. So they are close where water is shallow. */
#pragma once

#include "solver/numeric/functions.h"

enum { SPANS = 16, COLUMNS = 2, TABLE_ROWS = (SPANS + 1) * COLUMNS };

/* A cell's table goes by its mean depth, and ends where all of it is wet. Its first column is how far the
 * level has come, from 0 to 1, from the lowest point plus that depth to the mean bed plus that depth. Its
 * second is the Manning's n which a flat bed would need to carry as much, in a sheet whose surface falls with
 * the land. A second part has that fall, and by rows how far such a sheet's level at the centroid lies above
 * the pool's. */
enum {
    CELL_RELIEF,
    CELL_SPANS,       /* rows for each unit of that root */
    CELL_PER_COVER,   /* its area over that of the land that it holds */
    CELL_COMPACTNESS, /* its area over its perimeter */
    CELL_HEADER,
    CELL_FALL = CELL_HEADER + TABLE_ROWS, /* the gradient, and then the drop along it across the cell */
    CELL_LIFT = CELL_FALL + 3,
    CELL_TABLE = CELL_LIFT + SPANS + 3
};

/* A face's table goes by the height of the water over its crest, and has no end. Its columns are the mean
 * depth over that height, and the n which gives the mean velocity at that height. */
enum { FACE_TABLE = TABLE_ROWS };

/* m: keeps level ground from dividing by 0. */
#define LEAST_RELIEF 1e-9

/* Four numbers from a place in each lane's table. */
FF_INLINE void table_load(const float *tables, int length, real table, real place, real out[4])
{
    float loaded[4][LANES];
    FOR_EACH (i, LANES) {
        const float *from = tables + (int64_t)index_in(table, i) * length + whole_in(place, i);
        FOR_EACH (k, 4)
            loaded[k][i] = from[k];
    }
    FOR_EACH (k, 4)
        out[k] = load_floats(loaded[k]);
}

/* The row before a place, which a NaN does not lead out of the table. */
FF_INLINE real row_before(real place)
{
    return real_min(real_max((place - 0.5 + ROUNDER) - ROUNDER, 0.0), SPANS - 1.0);
}

typedef struct {
    real level;
    real rise; /* of the level with the mean depth, which is 1 over the share that is wet */
    real sheet_manning, compactness;
    real pool_depth; /* at the lowest point */
    real row, share; /* where in the table this is */
} cell_storage;

/* The first span is linear in the depth, so that the rise has a bound. */
FF_INLINE cell_storage storage_at(const float *tables, real table, real bed, real mean_depth)
{
    real header[CELL_HEADER], rows[4];
    table_load(tables, CELL_TABLE, table, to_real(0.0), header);
    real relief = header[CELL_RELIEF], depth = real_max(mean_depth, 0.0) * header[CELL_PER_COVER];
    real per_both = inverse(depth + relief + LEAST_RELIEF);
    real place = header[CELL_SPANS] * quick_sqrt(depth * per_both + TINY_SQUARED), row = row_before(place);
    table_load(tables, CELL_TABLE, table, CELL_HEADER + COLUMNS * row, rows);
    mask first = place < 1, full = place >= (double)SPANS;
    real share = choose(first, square(place), real_min(place - row, 1.0)), step = rows[COLUMNS] - rows[0];
    real pace = square(header[CELL_SPANS] * relief * per_both) * choose(first, 1.0, 0.5 * inverse(place));
    real over_bed = depth - relief * choose(full, 0.0, (1 - rows[0]) - share * step);
    cell_storage storage = {bed + over_bed,
                            header[CELL_PER_COVER] * (1 + choose(full, 0.0, step * pace)),
                            rows[1] + share * (rows[COLUMNS + 1] - rows[1]),
                            header[CELL_COMPACTNESS],
                            over_bed + relief,
                            row,
                            share};
    return storage;
}

/* Manning's slope of friction over the square of the speed. */
FF_INLINE real manning_drag(real manning, real depth)
{
    return square(manning * square(inverse_cube_root(real_max(depth, 1e-20))));
}

typedef struct {
    real tilt; /* of the surface, as a share of the land's fall */
    real lift; /* of the level at the centroid, by that */
    real thin; /* 1 where the water is too thin to be a pool */
    real drag;
} cell_sheet;

/* Water that runs down the land's fall, with a friction to match, is no pool in its cell's lowest corner: its
 * surface falls too. Water at rest, or in a river along the foot of that fall, has no tilt. With `thin_only`,
 * nor has deep water. */
FF_INLINE cell_sheet sheet_at(const float *tables, real table, const cell_storage *storage, real mean_depth,
                              vec velocity, bool thin_only)
{
    real fall[4], lifts[4];
    table_load(tables, CELL_TABLE, table, to_real((double)CELL_FALL), fall);
    cell_sheet sheet = {to_real(0.0), to_real(0.0), to_real(0.0), to_real(0.0)};
    vec gradient = vec_from(fall);
    real downhill = -dot(velocity, gradient);
    mask runs = (downhill > 0) & (storage->pool_depth < (thin_only ? 4 * fall[2] : to_real(REAL_MAX)));
    if (!any(runs))
        return sheet;
    table_load(tables, CELL_TABLE, table, CELL_LIFT + storage->row, lifts);
    real drag = manning_drag(storage->sheet_manning, mean_depth);
    real matched = drag * downhill * quick_sqrt(dot(velocity, velocity) + TINY_SQUARED) *
                   inverse(dot(gradient, gradient) + TINY_SQUARED);
    sheet.tilt = choose(runs, ramp(2.5 * matched - 0.25), 0.0);
    sheet.lift = choose(runs, sheet.tilt * (lifts[0] + storage->share * (lifts[1] - lifts[0])), 0.0);
    sheet.thin = choose(runs, ramp(4 * fall[2] * inverse(storage->pool_depth + TINY) - 1), 0.0);
    sheet.drag = choose(runs, drag, 0.0);
    return sheet;
}

/* The level that results show, `rise` up the land's fall from the centroid. */
FF_INLINE real surface_at(const float *tables, real table, real bed, real mean_depth, vec velocity,
                          double rise)
{
    cell_storage storage = storage_at(tables, table, bed, mean_depth);
    cell_sheet sheet = sheet_at(tables, table, &storage, mean_depth, velocity, false);
    return storage.level + sheet.lift + sheet.tilt * rise;
}

/* The inverse of that level, by bisection. */
FF_INLINE real depth_at_level(const float *tables, real table, real bed, real level)
{
    real header[CELL_HEADER], low = to_real(0.0);
    table_load(tables, CELL_TABLE, table, low, header);
    real high = real_max(level - storage_at(tables, table, bed, low).level, 0.0) / header[CELL_PER_COVER];
    FF_KEEP_LOOP
    for (int halving = 0; halving < 64 && any(high > 0); halving++) {
        real middle = 0.5 * (low + high), reached = storage_at(tables, table, bed, middle).level;
        low = choose(reached <= level, middle, low);
        high = choose(reached >= level, middle, high);
        if (!any(low < high))
            break;
    }
    return high;
}

typedef struct {
    real fill, manning;
} face_opening;

FF_INLINE face_opening opening_at(const float *tables, real table, real relief, real height)
{
    real rows[4], wet = real_max(height, 0.0);
    real place = SPANS * quick_sqrt(wet * inverse(wet + relief + LEAST_RELIEF) + TINY_SQUARED),
         row = row_before(place);
    table_load(tables, FACE_TABLE, table, COLUMNS * row, rows);
    face_opening opening = {rows[0] + (place - row) * (rows[COLUMNS] - rows[0]),
                            rows[1] + (place - row) * (rows[COLUMNS + 1] - rows[1])};
    return opening;
}
