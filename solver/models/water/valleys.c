#include "solver/models/water/valleys.h"

#include <math.h>
#include <stdlib.h>

#include "solver/models/water/tables.h"
#include "solver/problem/flooding.h"

/* Normal depth on a lesser slope, 5 cm a kilometre, would make the edge a dam. */
static const double least_slope = 5e-5;

/* m. A reach that falls this much outweighs a survey's noise, and need be no longer; less will do if it falls
 * evenly. */
static const double ample_fall = 0.5, even_fall = 0.05;

/* In squares. Distance along a stream is taken in chords, which pass over the zigzag of the squares. */
enum { SHORTEST_REACH = 8, CHORD = 12, MAX_SAMPLES = 48, SHORTEST_STREAM = 3 };

static int squares_around(const ff_terrain *terrain, int32_t square, int32_t found[FF_MAX_NEIGHBOURS])
{
    static const int steps[FF_MAX_NEIGHBOURS][2] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                                    {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    const ff_lowland *map = terrain->context;
    int count = 0;
    for (int i = 0; i < FF_MAX_NEIGHBOURS; i++) {
        int32_t column = square % map->columns + steps[i][0], row = square / map->columns + steps[i][1];
        bool on_map = column >= 0 && column < map->columns && row >= 0 && row < map->rows;
        if (on_map && isfinite(map->height[row * map->columns + column]))
            found[count++] = row * map->columns + column;
    }
    return count;
}

static double distance_between(const double a[2], const double b[2])
{
    return sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]));
}

typedef struct {
    ff_terrain terrain;
    ff_flooding flooding;
    int32_t *area;     /* [square] how many drain through it */
    int32_t *upstream; /* [square] the one that brings most of those, or -1 */
    int32_t *stream;   /* the squares of one, from its mouth up */
    double *distance;  /* of those from the mouth */
} drainage;

/* Down the steepest slope once the pits are full, and otherwise towards where the pit spills. */
static int32_t receiver_of(const drainage *land, int32_t square)
{
    const ff_lowland *map = land->terrain.context;
    const double *spill = land->flooding.spill;
    int32_t receiver = land->flooding.way[square], next[FF_MAX_NEIGHBOURS];
    double steepest = 0;
    for (int i = 0, count = squares_around(&land->terrain, square, next); i < count; i++) {
        double fall = spill[square] - spill[next[i]],
               run = distance_between(map->at[square], map->at[next[i]]);
        if (run > 0 && fall > steepest * run) {
            steepest = fall / run;
            receiver = next[i];
        }
    }
    return receiver;
}

/* Water leaves at the first outflow that it meets, unless it is to run `along_edges`. */
static void route(drainage *land, bool along_edges)
{
    for (int32_t square = 0; square < land->terrain.count; square++) {
        land->area[square] = 1;
        land->upstream[square] = -1;
    }
    for (int32_t i = land->flooding.reached - 1; i >= 0; i--) {
        int32_t square = land->flooding.order[i];
        int32_t receiver = land->terrain.is_outlet[square] && !along_edges ? -1 : receiver_of(land, square);
        if (receiver < 0)
            continue;
        land->area[receiver] += land->area[square];
        if (land->upstream[receiver] < 0 || land->area[square] > land->area[land->upstream[receiver]])
            land->upstream[receiver] = square;
    }
}

static void measure_stream(drainage *land, int32_t squares)
{
    const ff_lowland *map = land->terrain.context;
    land->distance[0] = 0;
    for (int32_t i = 1; i < squares; i++) {
        int32_t from = i < CHORD ? 0 : i - CHORD;
        land->distance[i] =
            land->distance[from] + distance_between(map->at[land->stream[from]], map->at[land->stream[i]]);
    }
}

/* Returns how many squares the stream has. */
static int32_t follow_stream(drainage *land, int32_t mouth)
{
    int32_t count = 0;
    for (int32_t square = mouth; square >= 0; square = land->upstream[square])
        land->stream[count++] = square;
    measure_stream(land, count);
    return count;
}

/* The median of the slopes between all pairs of points (Theil 1950, Sen 1968), which no single pixel, pit or
 * bank moves. It is 0 unless three pairs in four fall. */
static double slope_of_reach(const drainage *land, int32_t squares, bool *is_even)
{
    double slopes[MAX_SAMPLES * MAX_SAMPLES / 2];
    int64_t samples = squares < MAX_SAMPLES ? squares : MAX_SAMPLES, count = 0;
    for (int64_t upper = 1; upper < samples; upper++)
        for (int64_t lower = 0; lower < upper; lower++) {
            int64_t a = lower * (squares - 1) / (samples - 1), b = upper * (squares - 1) / (samples - 1);
            double rise = land->terrain.height[land->stream[b]] - land->terrain.height[land->stream[a]];
            if (land->distance[b] > land->distance[a])
                slopes[count++] = rise / (land->distance[b] - land->distance[a]);
        }
    qsort(slopes, (size_t)count, sizeof(double), compare_doubles);
    *is_even = count > 0 && slopes[3 * count / 4] < 2 * slopes[count / 4];
    return count > 0 && slopes[count / 4] > 0 && slopes[count / 2] >= least_slope ? slopes[count / 2] : 0;
}

/* Of the shortest reach above the mouth that falls amply. The top quarter of a stream may climb a bank. */
static double slope_of_stream(const drainage *land, int32_t squares)
{
    bool is_even;
    int32_t longest = squares - squares / 4;
    for (int32_t reach = SHORTEST_REACH; reach < longest; reach += reach / 4) {
        double slope = slope_of_reach(land, reach, &is_even);
        if (slope * land->distance[reach - 1] >= (is_even ? even_fall : ample_fall))
            return slope;
    }
    return slope_of_reach(land, longest, &is_even);
}

static int longest_first(const void *a, const void *b)
{
    const ff_valley *left = a, *right = b;
    int order = compare_doubles(&right->length, &left->length);
    for (int axis = 0; axis < 2 && order == 0; axis++)
        order = compare_doubles(left->mouth + axis, right->mouth + axis);
    return order != 0 ? order : compare_doubles(&left->slope, &right->slope);
}

/* A stream is part of the banks of one that is over three times as long, and within half that length. */
static void drop_side_streams(ff_valleys *valleys)
{
    ff_valley *all = valleys->list.items;
    size_t kept = 0;
    if (valleys->list.count > 0)
        qsort(all, valleys->list.count, sizeof *all, longest_first);
    for (size_t i = 0; i < valleys->list.count; i++) {
        bool is_side = false;
        for (size_t k = 0; k < kept && !is_side && all[k].length > 3 * all[i].length; k++)
            is_side = distance_between(all[k].mouth, all[i].mouth) < all[k].length / 2;
        if (!is_side)
            all[kept++] = all[i];
    }
    valleys->list.count = kept;
}

/* A river that meets the edge at a slant has several mouths side by side, and the streams of some come down
 * its bank. Those take the river's slope. */
static void take_slopes_of_floors(ff_valleys *valleys)
{
    const ff_lowland *map = &valleys->map;
    ff_valley *all = valleys->list.items, *end = all + valleys->list.count;
    for (ff_valley *bank = all; bank < end; bank++)
        for (const ff_valley *river = all; river < end; river++)
            if (river->slope > 0 && 3 * river->slope < bank->slope && 2 * river->length > bank->length &&
                distance_between(river->mouth, bank->mouth) < 1.5 * map->side &&
                map->height[lowland_square_of(map, river->mouth)] <
                    map->height[lowland_square_of(map, bank->mouth)] + even_fall)
                bank->slope = river->slope;
}

/* A wide floor has many streams, and noise hides the fall of some. They go if most around them do fall. */
static void drop_unclear_streams(ff_valleys *valleys)
{
    ff_valley *all = valleys->list.items;
    size_t kept = 0;
    for (size_t i = 0; i < valleys->list.count; i++) {
        int majority = 0;
        for (size_t k = 0; k < valleys->list.count && all[i].slope == 0; k++)
            if (distance_between(all[k].mouth, all[i].mouth) < all[i].length)
                majority += all[k].slope > 0 ? 1 : -1;
        all[i].length = majority > 0 ? 0 : all[i].length;
    }
    for (size_t i = 0; i < valleys->list.count; i++)
        if (all[i].length > 0)
            all[kept++] = all[i];
    valleys->list.count = kept;
}

static ff_status list_valleys(drainage *land, bool along_edges, ff_valleys *valleys, ff_error *error)
{
    const ff_lowland *map = land->terrain.context;
    route(land, along_edges);
    for (int32_t mouth = 0; mouth < land->terrain.count; mouth++) {
        if (!map->has_outflow[mouth] || (along_edges && receiver_of(land, mouth) >= 0))
            continue;
        int32_t squares = follow_stream(land, mouth);
        if (squares <= SHORTEST_STREAM)
            continue;
        ff_valley valley = {{map->at[mouth][0], map->at[mouth][1]},
                            land->distance[squares - 1],
                            slope_of_stream(land, squares)};
        FF_TRY(FF_APPEND(valleys->list, valley, error));
    }
    drop_side_streams(valleys);
    drop_unclear_streams(valleys);
    take_slopes_of_floors(valleys);
    return FF_OK;
}

static ff_runoff runoff_from(drainage *land, int32_t start)
{
    const ff_lowland *map = land->terrain.context;
    int32_t way[MAX_SAMPLES], count = 0;
    for (int32_t square = start; square >= 0 && count < MAX_SAMPLES; square = receiver_of(land, square))
        way[count++] = square;
    double length = distance_between(map->at[start], map->at[way[count - 1]]);
    if (count < CHORD || length == 0)
        return (ff_runoff){0};
    for (int32_t i = 0; i < count; i++)
        land->stream[i] = way[count - 1 - i];
    measure_stream(land, count);
    bool is_even;
    ff_runoff runoff = {.slope = slope_of_reach(land, count, &is_even)};
    for (int axis = 0; axis < 2; axis++)
        runoff.heading[axis] = (map->at[way[count - 1]][axis] - map->at[start][axis]) / length;
    return runoff;
}

static ff_status drain(drainage *land, ff_valleys *valleys, ff_error *error)
{
    FF_TRY(flooding_find(&land->terrain, &land->flooding, error));
    FF_TRY(FF_NEW(land->area, land->terrain.count, error));
    FF_TRY(FF_NEW(land->upstream, land->terrain.count, error));
    FF_TRY(FF_NEW(land->stream, land->terrain.count, error));
    FF_TRY(FF_NEW(land->distance, land->terrain.count, error));
    for (int32_t square = 0; square < land->terrain.count; square++)
        if (land->terrain.is_outlet[square])
            valleys->runoff[square] = runoff_from(land, square);
    FF_TRY(list_valleys(land, false, valleys, error));
    return valleys->list.count > 0 ? FF_OK
                                   : list_valleys(land, true, valleys, error); /* a strip is all edge */
}

ff_status valleys_find(ff_valleys *valleys, ff_space *space, ff_error *error)
{
    const ff_lowland *map = &valleys->map;
    FF_TRY(lowland_create(&valleys->map, space, error));
    drainage land = {
        .terrain = {map->columns * map->rows, map->height, map->has_outflow, squares_around, map}};
    FF_TRY(FF_NEW(valleys->runoff, land.terrain.count, error));
    ff_status status = map->is_flat ? FF_OK : drain(&land, valleys, error);
    flooding_destroy(&land.flooding);
    free(land.area);
    free(land.upstream);
    free(land.stream);
    free(land.distance);
    return status;
}

void valleys_destroy(ff_valleys *valleys)
{
    lowland_destroy(&valleys->map);
    free(valleys->list.items);
    free(valleys->runoff);
}

/* Ground that sheds its water inwards has a lower way out, so closing it dams nothing. */
double valleys_slope_beyond(const ff_valleys *valleys, const double centroid[2], const double normal[2])
{
    const ff_runoff *runoff = &valleys->runoff[lowland_square_of(&valleys->map, centroid)];
    if (runoff->slope > 0 && runoff->heading[0] * normal[0] + runoff->heading[1] * normal[1] < -0.7)
        return END_RISING;
    double nearest = INFINITY, slope = 0;
    for (size_t i = 0; i < valleys->list.count; i++) {
        const ff_valley *valley = &valleys->list.items[i];
        if (distance_between(valley->mouth, centroid) < nearest) {
            nearest = distance_between(valley->mouth, centroid);
            slope = valley->slope;
        }
    }
    return slope > 0 ? slope : runoff->slope;
}
