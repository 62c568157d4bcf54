/* Water's row in the catalog. Its steady runs follow time, since a dry cell has no step of its own. */
#pragma once

#include "solver/models/water/tables.h"

static const ff_choice water_fluxes[] = {WATER_FLUXES(FF_CHOICE){NULL, NULL}};
static const ff_boundary_type water_boundaries[] = {WATER_BOUNDARIES(FF_ROW){.name = NULL}};
static const ff_field water_fields[] = {WATER_FIELDS(FF_ROW){.name = NULL}};
static const ff_equation water_equations[] = {
    {"volume", false, true}, {"momentum", true, true}, {.name = NULL}};
#define WATER_STATES                                                                                         \
    {"depth", false},                                                                                        \
    {                                                                                                        \
        "momentum", true                                                                                     \
    }
#define WATER_RECORDS                                                                                        \
    {"max_depth", false}, {"max_speed_squared", false},                                                      \
    {                                                                                                        \
        "arrival_time", false                                                                                \
    }
#define WATER_SAVED                                                                                          \
    {"bed", false}, {"sea_level", false},                                                                    \
    {                                                                                                        \
        NULL, false                                                                                          \
    }
static const ff_variable water_variables[] = {WATER_STATES, WATER_RECORDS, WATER_SAVED};
static const char *const water_faults[] = {FF_COMMON_FAULTS, [WATER_NEGATIVE_DEPTH] = "negative depth"};

extern const struct ff_space_hooks water_hooks;

#define WATER_NUMERICS(limiter, way, ...)                                                                    \
    FF_SECOND_ORDER(WATER_FLUX_hll, limiter, .integrator = FF_INTEGRATOR_##way, .cfl = 0.8, __VA_ARGS__)
#define WATER_MODEL(in_time, to_rest, ...)                                                                   \
    {                                                                                                        \
        .name = "shallow_water", .help = "depth-averaged water over terrain, with wetting and drying",       \
        .keys =                                                                                              \
            "gravity sources structures infiltration eddy_viscosity wind wind_drag coriolis local_steps",    \
        .most_dimensions = 2, .initial = FF_SET(DEPTH) | FF_SET(LEVEL) | FF_SET(VELOCITY),                   \
        .materials = FF_SET(BED) | FF_SET(MANNING), .fluxes = water_fluxes,                                  \
        .boundary_types = water_boundaries, .fields = water_fields, .equations = water_equations,            \
        .total = "volume", .faults = water_faults, .starts_empty = true, .has_budget = true,                 \
        .trace = WATER_FILM, .space_hooks = &water_hooks,                                                    \
        .unsteady = WATER_NUMERICS(BARTH_JESPERSEN, in_time, .smoothing = 0.005),                            \
        .steady = WATER_NUMERICS(VENKATAKRISHNAN, to_rest, .smoothing = 0.05), __VA_ARGS__                   \
    }
#define SHALLOW_WATER_MODEL WATER_MODEL(HANCOCK, RK2, .predicts = true, .variables = water_variables)
