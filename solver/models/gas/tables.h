/* What the gas models offer. A row here gives a name to the deck and a case to the kernels. */
#pragma once

#include "solver/physics/declaration.h"

/* ROW(name, help): flux_NAME in solver/models/gas/flux_NAME.h */
#define GAS_FLUXES(ROW)                                                                                      \
    ROW(rusanov, "local Lax-Friedrichs: the cheapest and the most diffusive")                                \
    ROW(hll, "two waves: robust at strong shocks, smears contacts and shear")                                \
    ROW(hllc, "three waves: keeps contacts and shear sharp")                                                 \
    ROW(roe, "linearised, with an entropy fix; HLL where its states would not be physical")                  \
    ROW(hybrid, "HLLC, blended into HLL at strong shocks, which keeps them from kinking")

#define GAS_STATE_INPUTS                                                                                     \
    (FF_SET(DENSITY) | FF_SET(PRESSURE) | FF_SET(TEMPERATURE) | FF_SET(VELOCITY) | FF_SET(MACH) |            \
     FF_SET(ANGLE_OF_ATTACK))
#define GAS_TOTAL_INPUTS (FF_SET(TOTAL_PRESSURE) | FF_SET(TOTAL_TEMPERATURE))

/* ROW(name, help, members of ff_boundary_type): boundary_NAME in solver/models/gas/boundary_*.h */
#define GAS_INVISCID_BOUNDARIES(ROW)                                                                         \
    ROW(slip_wall, "a wall without friction", .closed = true)                                                \
    ROW(symmetry, "a mirror plane", .closed = true)                                                          \
    ROW(farfield, "a free stream that lets waves out", .allowed = GAS_STATE_INPUTS | FF_TURBULENCE_INPUTS,   \
        .takes_state = true)                                                                                 \
    ROW(inflow, "supersonic inflow of a given state", .allowed = GAS_STATE_INPUTS | FF_TURBULENCE_INPUTS,    \
        .takes_state = true)                                                                                 \
    ROW(outflow, "the flow inside, continued", .zero_gradient = true)                                        \
    ROW(inlet, "subsonic inflow from a reservoir, along the normal unless a direction is given",             \
        .allowed = GAS_TOTAL_INPUTS | FF_SET(DIRECTION) | FF_TURBULENCE_INPUTS,                              \
        .required = GAS_TOTAL_INPUTS)                                                                        \
    ROW(outlet, "outflow into a given pressure; gas that flows back comes from rest at that pressure",       \
        .allowed = FF_SET(PRESSURE) | FF_SET(TEMPERATURE) | FF_TURBULENCE_INPUTS,                            \
        .required = FF_SET(PRESSURE), .takes_temperature = true)

#define GAS_BOUNDARIES(ROW)                                                                                  \
    GAS_INVISCID_BOUNDARIES(ROW)                                                                             \
    ROW(wall, "no slip; at rest and adiabatic unless a velocity, a temperature or a heat flux is given",     \
        .allowed = FF_SET(VELOCITY) | FF_SET(TEMPERATURE) | FF_SET(HEAT_FLUX), .closed = true,               \
        .no_slip = true)

/* ROW(name, help, members of ff_field) */
#define GAS_FIELDS(ROW)                                                                                      \
    ROW(density, "kg/m3", .standard = true, .integrated = true)                                              \
    ROW(velocity, "m/s", .standard = true, .vector = true, .integrated = true)                               \
    ROW(pressure, "Pa", .standard = true, .integrated = true)                                                \
    ROW(mach, "speed over the speed of sound", .standard = false)                                            \
    ROW(temperature, "K", .standard = false)                                                                 \
    FF_COMMON_FIELDS(ROW)                                                                                    \
    ROW(vorticity, "1/s", .vector = true, .from_gradient = true)                                             \
    ROW(q_criterion, "1/s2, above 0 where rotation outweighs strain", .from_gradient = true)                 \
    ROW(total_pressure, "Pa, once brought to rest without loss", .standard = false)                          \
    ROW(momentum, "kg/(m2 s)", .vector = true, .integrated = true)                                           \
    ROW(energy, "J/m3, internal and kinetic", .integrated = true)                                            \
    ROW(kinetic_energy, "J/m3", .integrated = true)

#define GAS_FLUX_CODE(name, ...) GAS_FLUX_##name,
#define GAS_BOUNDARY_CODE(name, ...) GAS_BOUNDARY_##name,
#define GAS_FIELD_CODE(name, ...) GAS_FIELD_##name,
enum { GAS_FLUXES(GAS_FLUX_CODE) GAS_FLUX_COUNT };
enum { GAS_BOUNDARIES(GAS_BOUNDARY_CODE) };
enum { GAS_FIELDS(GAS_FIELD_CODE) GAS_FIELD_COUNT };
enum { GAS_NEGATIVE_DENSITY = FF_FAULT_NOT_FINITE + 1, GAS_NEGATIVE_PRESSURE };
