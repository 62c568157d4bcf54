/* What a kernel is told about the problem. Plain data, the same for every model and back end. */
#pragma once

#include "solver/physics/declaration.h"
#include "solver/physics/structures.h"

/* The constants of every model; each reads its own. */
typedef struct {
    double gamma, gas_constant;
    double viscosity; /* dynamic; with Sutherland's law, its ratio to that of air */
    bool sutherland;
    double prandtl, turbulent_prandtl;
    double gravity;
    double eddy_viscosity,
        smagorinsky;            /* of water: the constant part, in m2/s, and the coefficient of the rest */
    double coriolis, wind_drag; /* 1/s; 0 for Garratt's law */
    ff_soil_type soil;
    double up[3]; /* the unit vector, square to x, that an angle of attack turns the stream towards */
} ff_constants;

/* What the faces of a stage compute with. */
// clang-format off
#define FF_PHYSICS_NUMBERS(X) \
    X(constants.gamma) X(constants.gas_constant) X(constants.viscosity) X(constants.prandtl) \
    X(constants.turbulent_prandtl) X(constants.gravity) X(constants.eddy_viscosity) X(constants.smagorinsky) \
    X(numerics.smoothing) X(numerics.cfl) X(energy_per_pressure) X(heat_diffusion) X(eddy_heat_diffusion)
// clang-format on
#define FF_ONE_MORE(member) +1 // NOLINT(bugprone-macro-parentheses)

typedef struct {
    ff_constants constants;
    ff_numerics numerics;
    double energy_per_pressure; /* 1 / (gamma - 1) */
    /* gamma / ((gamma - 1) Pr): heat flux per viscosity and gradient of p / rho */
    double heat_diffusion, eddy_heat_diffusion;
    bool preconditioned; /* for low Mach numbers, as solver/models/gas/preconditioning.h tells */
    bool steady;         /* and with local time steps */
    bool implicit;       /* which are implicit */
    bool axisymmetric;
    bool has_eddies;                        /* water with an eddy viscosity */
    bool shock_sensor;                      /* the flux needs one */
    bool gradients_only;                    /* slopes are wanted as they are fitted, for a field */
    const float *cell_tables, *face_tables; /* of solver/physics/hypsometry.h, or NULL */
    /* Only in single precision, where those numbers are rounded to these. */
    float floats[FF_PHYSICS_NUMBERS(FF_ONE_MORE)];
} ff_physics;

/* In a kernel this changes nothing, but tells the compiler that it may do without doubles. */
FF_INLINE void physics_from_floats(ff_physics *physics)
{
    int k = 0;
#define FF_FROM_FLOAT(member) physics->member = physics->floats[k++];
    FF_PHYSICS_NUMBERS(FF_FROM_FLOAT)
}

/* Where GCC 12 vectorises a round trip through a float, it drops the rounding. It cannot see through this. */
FF_INLINE void physics_round(ff_physics *physics)
{
    volatile float rounded;
    int k = 0;
#define FF_ROUND(member) rounded = (float)physics->member, physics->member = physics->floats[k++] = rounded;
    FF_PHYSICS_NUMBERS(FF_ROUND)
}

FF_INLINE ff_physics physics_of(const ff_constants *constants, const ff_numerics *numerics)
{
    ff_physics physics = {};
    physics.constants = *constants;
    physics.numerics = *numerics;
    physics.energy_per_pressure = 1 / (constants->gamma - 1);
    physics.has_eddies = constants->eddy_viscosity > 0 || constants->smagorinsky > 0;
    double specific_heat = constants->gamma * physics.energy_per_pressure;
    physics.heat_diffusion = constants->prandtl > 0 ? specific_heat / constants->prandtl : 0;
    physics.eddy_heat_diffusion =
        constants->turbulent_prandtl > 0 ? specific_heat / constants->turbulent_prandtl : 0;
    if (numerics->precision == FF_SINGLE_PRECISION)
        physics_round(&physics);
    return physics;
}

/* What a boundary face tells beside its fluxes. Heat counts into the gas, and y+ is that of the cell's
 * centre.
 */
enum {
    FF_SURFACE_PRESSURE,
    FF_SURFACE_TEMPERATURE,
    FF_SURFACE_HEAT_FLUX,
    FF_SURFACE_Y_PLUS,
    FF_SURFACE_VALUES
};

/* A turbulence model's last data of a cell: see solver/space/eddy_data.h. */
enum { FF_WALL_DISTANCE, FF_THIN_WEIGHT, FF_EDDY_DATA };

/* A point within a cell that has terrain below it. */
typedef struct {
    double ground, sill; /* its height; the level at which the cell's water reaches it */
    double rise;         /* of the land's fall, from the centroid to it */
} ff_spot;

/* The wall distance where there is no wall. */
#define FF_FAR_FROM_WALLS 1e30

enum { FF_MAX_STATES = 8, FF_MAX_MEASURES = 4 };

/* What an implicit step divides its unknowns and its equations by, so that floats hold them in any units. */
typedef struct {
    double unknown[FF_MAX_STATES], per_flux[FF_MAX_STATES];
    double viscosity, speed; /* of the flow; the first kinematic */
} ff_flow_scales;

/* Where a prescribed value is found: at point i in a stage it is
 * pool[offset + stage * stage_stride + i], times that stage's value of its time series, if it has one. */
typedef struct {
    int64_t offset;       /* -1 if the value is not given */
    int32_t stage_stride; /* 0 unless the host evaluates it for each stage */
    int32_t series;       /* a table in time, or -1 */
} ff_location;
