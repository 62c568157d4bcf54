/* The gas's rows in the catalog. */
#pragma once

#include "solver/models/gas/hooks.h"
#include "solver/models/gas/tables.h"

static const ff_choice gas_fluxes[] = {GAS_FLUXES(FF_CHOICE){NULL, NULL}};
static const ff_boundary_type inviscid_boundaries[] = {GAS_INVISCID_BOUNDARIES(FF_ROW){.name = NULL}};
static const ff_boundary_type viscous_boundaries[] = {GAS_BOUNDARIES(FF_ROW){.name = NULL}};
static const ff_field gas_fields[] = {GAS_FIELDS(FF_ROW){.name = NULL}};

/* A turbulence model's own follow the energy. */
// clang-format off
#define GAS_EQUATIONS {"mass", false, true}, {"momentum", true, true}, {"energy", false, true}
#define GAS_VARIABLES(...) {"density", false}, {"momentum", true}, {"energy", false}, __VA_ARGS__ {"mean_pressure", false}, {NULL, false}
// clang-format on
static const ff_equation gas_equations[] = {GAS_EQUATIONS, {.name = NULL}};
static const ff_variable gas_variables[] = {GAS_VARIABLES()};
static const char *const gas_faults[] = {FF_COMMON_FAULTS, [GAS_NEGATIVE_DENSITY] = "negative density",
                                         [GAS_NEGATIVE_PRESSURE] = "negative pressure"};

static const ff_problem_hooks gas_hooks = {gas_free_stream, gas_plan_sealed_rooms};

#define GAS_NUMERICS(...) FF_SECOND_ORDER(GAS_FLUX_hybrid, VENKATAKRISHNAN, .low_mach = true, __VA_ARGS__)
#define GAS_KEYS "gamma gas_constant low_mach forces method"
#define GAS_MEMBERS                                                                                          \
    .most_dimensions = 3, .fluxes = gas_fluxes, .total = "mass", .faults = gas_faults,                       \
    .steps_locally = true, .has_forces = true, .problem_hooks = &gas_hooks,                                  \
    .preconditioned_fluxes = FF_BIT(GAS_FLUX_hllc) | FF_BIT(GAS_FLUX_hybrid),                                \
    .sensing_fluxes = FF_BIT(GAS_FLUX_hybrid),                                                               \
    .fragile_fluxes = FF_BIT(GAS_FLUX_hllc) | FF_BIT(GAS_FLUX_roe),                                          \
    .steady = GAS_NUMERICS(.integrator = FF_INTEGRATOR_MULTISTAGE, .cfl = 0.95, .smoothing = 0.05)
#define LAMINAR_MEMBERS                                                                                      \
    .predicts = true, .initial = GAS_STATE_INPUTS, .fields = gas_fields, .equations = gas_equations,         \
    .variables = gas_variables

#define NAVIER_STOKES_KEYS GAS_KEYS " viscosity prandtl turbulence"
#define NAVIER_STOKES_MEMBERS                                                                                \
    .viscous = true, .materials = FF_SET(BODY_FORCE), .boundary_types = viscous_boundaries,                  \
    .unsteady = GAS_NUMERICS(.integrator = FF_INTEGRATOR_RK2, .cfl = 0.8, .smoothing = 0.05)

#define EULER_MODEL                                                                                          \
    {                                                                                                        \
        GAS_MEMBERS, LAMINAR_MEMBERS,                                                                        \
            .name = "euler", .help = "a perfect gas without viscosity", .keys = GAS_KEYS,                    \
            .boundary_types = inviscid_boundaries,                                                           \
            .unsteady = GAS_NUMERICS(.integrator = FF_INTEGRATOR_HANCOCK, .cfl = 0.8, .smoothing = 0.001)    \
    }
#define NAVIER_STOKES_MODEL                                                                                  \
    {                                                                                                        \
        GAS_MEMBERS, LAMINAR_MEMBERS, NAVIER_STOKES_MEMBERS,                                                 \
            .name = "navier_stokes",                                                                         \
            .help = "a perfect gas with viscosity and heat conduction, laminar or turbulent",                \
            .keys = NAVIER_STOKES_KEYS                                                                       \
    }
