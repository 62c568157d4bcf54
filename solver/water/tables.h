/* What the shallow-water model offers; the rows are as in solver/gas/tables.h. */
#ifndef FF_SOLVER_WATER_TABLES_H
#define FF_SOLVER_WATER_TABLES_H

#include "solver/catalog.h"

#define WATER_FLUXES(ROW)                                                                                    \
    ROW(rusanov, "local Lax-Friedrichs: the most diffusive")                                                 \
    ROW(hll, "two waves: smears shear")                                                                      \
    ROW(hllc, "three waves: keeps shear sharp")                                                              \
    ROW(roe, "as hllc, with Roe's wave speeds in a bore")

#define WATER_BOUNDARIES(ROW)                                                                                \
    ROW(wall, "a wall without friction", .closed = true)                                                     \
    ROW(outflow, "water leaves freely, and none enters", .allowed = 0)                                       \
    ROW(level, "a given water level", .allowed = FF_SET(LEVEL), .required = FF_SET(LEVEL))                   \
    ROW(discharge, "a given inflow, spread evenly along the boundary", .allowed = FF_SET(DISCHARGE),         \
        .required = FF_SET(DISCHARGE))

#define WATER_FIELDS(ROW)                                                                                    \
    ROW(depth, "m", .standard = true, .integrated = true)                                                    \
    ROW(level, "m, bed plus depth", .standard = true)                                                        \
    ROW(velocity, "m/s", .standard = true, .vector = true)                                                   \
    ROW(bed, "m", .standard = false)                                                                         \
    ROW(max_depth, "m, the greatest so far", .standard = false)                                              \
    ROW(max_level, "m, the highest so far", .standard = false)                                               \
    ROW(max_speed, "m/s, the greatest so far", .standard = false)                                            \
    ROW(arrival_time, "s, when the depth first passed 1 cm; -1 until then", .standard = false)               \
    ROW(momentum, "m2/s, depth times velocity", .vector = true, .integrated = true)                          \
    ROW(kinetic_energy, "m3/s2, per unit of area and density", .integrated = true)

/* An outflow boundary takes no inputs. In their place it is fed these: the initial level and outward
 * velocity, a rating that is either Manning's velocity over depth^(2/3) or one of the codes, and with
 * Manning's how far the bed falls across the cell. */
enum { OUTFALL_LEVEL, OUTFALL_CURRENT, OUTFALL_RATING, OUTFALL_FALL, OUTFALL_VALUES };
#define OUTFALL_BRINK 1e30 /* so steep that the flow turns critical */
#define OUTFALL_CONTINUED 0.0
#define OUTFALL_OPEN_WATER (-1.0)

#define WATER_FLUX_CODE(name, ...) WATER_FLUX_##name,
#define WATER_BOUNDARY_CODE(name, ...) WATER_BOUNDARY_##name,
#define WATER_FIELD_CODE(name, ...) WATER_FIELD_##name,
enum { WATER_FLUXES(WATER_FLUX_CODE) WATER_FLUX_COUNT };
enum { WATER_BOUNDARIES(WATER_BOUNDARY_CODE) };
enum { WATER_FIELDS(WATER_FIELD_CODE) };
enum { WATER_NEGATIVE_DEPTH = FF_FAULT_NOT_FINITE + 1 };

#endif
