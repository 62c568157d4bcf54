/* What the shallow-water model offers; the rows are as in solver/models/gas/tables.h. */
#pragma once

#include "solver/physics/declaration.h"
#include "solver/physics/structures.h"

#define WATER_FLUXES(ROW)                                                                                    \
    ROW(rusanov, "local Lax-Friedrichs: the most diffusive")                                                 \
    ROW(hll, "two waves: smears shear")                                                                      \
    ROW(hllc, "three waves: keeps shear sharp")                                                              \
    ROW(roe, "as hllc, with Roe's wave speeds in a bore")

#define WATER_BOUNDARIES(ROW)                                                                                \
    ROW(wall, "a wall without friction", .closed = true, .extrapolates = true)                               \
    ROW(outflow, "water leaves as if the land or the sea went on, and none enters",                          \
        .allowed = FF_SET(SLOPE), .extrapolates = true)                                                      \
    ROW(level, "a lake or a sea at a given level", .allowed = FF_SET(LEVEL), .required = FF_SET(LEVEL))      \
    ROW(discharge, "a given inflow, which enters where the river is", .allowed = FF_SET(DISCHARGE),          \
        .required = FF_SET(DISCHARGE), .extrapolates = true)                                                 \
    ROW(overfall, "water falls over a brink, at critical depth", .allowed = 0)                               \
    ROW(rating, "water leaves as a table of level and discharge says", .extrapolates = true)

#define WATER_FIELDS(ROW)                                                                                    \
    ROW(depth, "m", .standard = true, .integrated = true, .on_pixels = FF_SHOWS_DEPTH)                       \
    ROW(level, "m, of the surface", .standard = true, .shown_by = "depth", .on_pixels = FF_SHOWS_LEVEL)      \
    ROW(velocity, "m/s", .standard = true, .vector = true)                                                   \
    ROW(bed, "m", .at_peak = true, .on_pixels = FF_SHOWS_GROUND)                                             \
    ROW(max_depth, "m, the greatest so far", .at_peak = true, .on_pixels = FF_SHOWS_DEPTH)                   \
    ROW(max_level, "m, the highest so far", .shown_by = "max_depth", .at_peak = true,                        \
        .on_pixels = FF_SHOWS_LEVEL)                                                                         \
    ROW(max_speed, "m/s, the greatest so far", .at_peak = true, .on_pixels = FF_SHOWS_SPEED)                 \
    ROW(arrival_time, "s, when the depth first passed 1 cm; -1 until then", .at_peak = true,                 \
        .on_pixels = FF_SHOWS_ARRIVAL)                                                                       \
    ROW(max_hazard, "m2/s, the greatest depth times speed so far", .is_record = true, .at_peak = true,       \
        .on_pixels = FF_SHOWS_DISCHARGE)                                                                     \
    ROW(time_of_peak, "s, when the depth was greatest; -1 until it has passed 1 cm", .is_record = true,      \
        .at_peak = true, .on_pixels = FF_SHOWS_PEAK_TIME)                                                    \
    ROW(wet_duration, "s, how long the depth has been over 1 cm", .is_record = true, .at_peak = true,        \
        .on_pixels = FF_SHOWS_DURATION)                                                                      \
    ROW(infiltrated, "m, that the soil has taken where it was wet", .at_peak = true,                         \
        .on_pixels = FF_SHOWS_LOSS)                                                                          \
    ROW(froude, "the speed over that of waves", .standard = false)                                           \
    FF_COMMON_FIELDS(ROW)                                                                                    \
    ROW(momentum, "m2/s, depth times velocity", .vector = true, .integrated = true)                          \
    ROW(kinetic_energy, "m3/s2, per unit of area and density", .integrated = true)

/* m. Thinner water still spreads and is still counted, but has no velocity of its own. */
#define WATER_FILM 1e-6

/* What solver/models/water/open_boundaries.h tells an open boundary, in the places of inputs that water
 * lacks. */
enum {
    END_SEA,         /* the level of still water beyond an outflow, or END_NO_SEA */
    END_SLOPE,       /* of the land beyond it: 0 if that does not fall, or a code below */
    END_PER_MANNING, /* 1 / n */
    END_HEIGHT,      /* of the bed over the boundary's lowest */
    END_SECTION,     /* one table for all faces: see solver/models/water/section.h */
    END_STATIC,      /* given if a level is that of the surface itself */
};
#define END_NO_SEA (-1e300)
#define END_ENDLESS (-1.0)
#define END_RISING (-2.0)

#define WATER_FLUX_CODE(name, ...) WATER_FLUX_##name,
#define WATER_BOUNDARY_CODE(name, ...) WATER_BOUNDARY_##name,
#define WATER_FIELD_CODE(name, ...) WATER_FIELD_##name,
enum { WATER_FLUXES(WATER_FLUX_CODE) WATER_FLUX_COUNT };
enum { WATER_BOUNDARIES(WATER_BOUNDARY_CODE) };
enum { WATER_FIELDS(WATER_FIELD_CODE) };
enum { WATER_NEGATIVE_DEPTH = FF_FAULT_NOT_FINITE + 1 };
