/* What the kernels are told of weirs, ditches, culverts, pumps and soils. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A gate is a face that a line crosses. Its flux is recorded, and if the line is a weir's it has these
 * values. Stations are distances along the line. */
enum {
    FF_GATE_IS_WEIR,
    FF_GATE_CREST,
    FF_GATE_COEFFICIENT,
    FF_GATE_ACROSS, /* the line's unit normal, on the side of the face's own; two numbers */
    FF_GATE_STATION = FF_GATE_ACROSS + 2, /* of the face's middle, from that of the breach */
    FF_GATE_LENGTH,                       /* of the line that it stands for */
    FF_GATE_BREACH_WIDTH,                 /* at the end; 0 without one */
    FF_GATE_BREACH_FLOOR,
    FF_GATE_BREACH_START,
    FF_GATE_BREACH_DURATION,
    FF_GATE_VALUES
};

/* The sign is 1 if the face's normal points to the line's right. */
typedef struct {
    int32_t gate, sign;
} ff_crossing;

/* A ditch between two cells that share only a corner. The first has the lower number. */
typedef struct {
    int32_t cells[2];
    int32_t gate;             /* or -1 */
    double normal[2], length; /* along the ditch, and between the centroids in that direction */
    double width;
    double bank; /* the lower bed of the two cells between them */
} ff_corner;

enum { FF_BARREL_ROWS = 65 };

/* A barrel. The first two tables go evenly by depth, and the others by the root of the discharge, up to
 * `submerging`. */
typedef struct {
    double height, length, manning, entry_loss, exit_loss;
    double area[FF_BARREL_ROWS], perimeter[FF_BARREL_ROWS];
    double critical_depth[FF_BARREL_ROWS], inlet_head[FF_BARREL_ROWS];
    double submerging; /* the discharge from which the inlet is an orifice, */
    double orifice_head,
        per_orifice;   /* whose head is the first plus the second times the discharge squared */
    double slope_head; /* that the inlet needs more for each unit of the barrel's fall */
} ff_barrel;

/* A link moves water between two ends, each of a few cells: a culvert, or with no barrels a pump. */
typedef struct {
    ff_barrel barrel;
    double barrels;
    bool has_flap;
    double floor[2]; /* below which an end gives nothing: its invert, or the one level that a pump holds */
    double start_level, stop_level; /* of a pump */
    int32_t first[3];               /* of its ends' members; a withdrawal's second end has none */
} ff_link;

/* One end, as a step has left it. */
typedef struct {
    double level, wet_area;
    double volume; /* that it may give */
    double area;
    double gauged; /* the level of the water around it, or its own */
} ff_link_water;

typedef enum { FF_SOIL_NONE, FF_SOIL_GREEN_AMPT, FF_SOIL_INITIAL_CONTINUING } ff_soil_type;

/* In m/s and m: the conductivity, and the suction times the deficit; or the continuing loss, and the initial
 * one. */
enum { FF_SOIL_RATE, FF_SOIL_DEPTH, FF_SOIL_VALUES };

/* m: the depth at which a flood has arrived. */
#define WATER_ARRIVAL_DEPTH 0.01

/* Those of a cell that only some runs keep. The last is 0 while it is dry, and else 1 + the time at which it
 * got wet. */
enum { FF_RECORD_HAZARD, FF_RECORD_PEAK_TIME, FF_RECORD_WET_TIME, FF_RECORD_WET_SINCE, FF_RECORDS };

/* With terrain below the cell, each pixel gets wet at a depth of its own. So a cell notes the times of
 * several mean depths, its rungs, which lie evenly in the cube root. Its rows hold the highest of them; how
 * many are under water; for each 1 + the time at which it first was, or 0; and the times at which it fell
 * dry, less those at which it got wet. */
enum {
    FF_RUNGS = 24,
    FF_RUNG_TOP = 0,
    FF_RUNGS_WET,
    FF_RUNG_FIRST,
    FF_RUNG_LASTED = FF_RUNG_FIRST + FF_RUNGS
};
enum { FF_RUNG_ROWS = FF_RUNG_LASTED + FF_RUNGS };

/* Of the highest of so many. */
#define FF_RUNG_DEPTH(top, count)                                                                            \
    ((top) * ((count) * (count) * (count)) * (1.0 / (FF_RUNGS * FF_RUNGS * FF_RUNGS)))
