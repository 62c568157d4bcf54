/* What a turbulence model defines, to close the Reynolds-averaged equations of a gas. It has TURBULENCE
 * variables, each per unit of mass, which follow the gas's own. solver/models/gas/laminar.h is the model with
 * none. */
#pragma once

#include "solver/models/gas/state.h"
#include "solver/physics/model.h"

/* Places among a cell's states and primitives; among its data; and among its coefficients. */
enum { TURBULENT = AXES + 2 };
enum { EDDY_DATA = TURBULENCE > 0 ? AXES : 0 };
enum { THIN_WEIGHT, EDDY_VISCOSITY, EDDY_DIFFUSIVITY, OWN_COEFFICIENT = EDDY_DIFFUSIVITY + TURBULENCE };

#define TURBULENCE_ARRAY AT_LEAST_ONE(TURBULENCE)

/* A cell as the model sees it. Viscosities are dynamic. */
typedef struct {
    real density, viscosity, wall_distance;
    real hoop_strain; /* the radial velocity over the radius, in axisymmetric flow */
    real value[TURBULENCE_ARRAY];
    vec gradient[TURBULENCE_ARRAY], velocity_gradient[AXES];
} eddy_cell;

/* Of momentum, and of heat for each gradient of p / rho. */
typedef struct {
    real viscosity, conductivity;
} diffusivities;

/* A face of a no-slip wall, and the centre of its cell. */
typedef struct {
    real height, slip; /* of the centre above the wall; its speed along it */
    real pressure, center_rt, wall_rt;
} wall_site;

/* What the gas between those two does. */
typedef struct {
    diffusivities mean; /* that give the fluxes from the jumps across it */
    real recovery;      /* by how much friction alone raises p / rho at the wall */
    real y_plus;
    /* Each variable diffuses to its value at the wall, with its coefficient there. It is also drawn to the
     * value that the law of the wall gives the centre, as by an exchange of gas at the speed `drawing`. */
    real at_wall[TURBULENCE_ARRAY], coefficient[TURBULENCE_ARRAY], by_law[TURBULENCE_ARRAY], drawing;
} wall_layer;

/* The variables of a stream, from its prescribed inputs. `wall_distance` is finite only in an initial state.
 */
FF_INLINE void closure_stream(const ff_physics *gas, const prescribed_data *inputs, gas_state stream,
                              real wall_distance, real *value);

/* Adds a guess of a wall's turbulent layer, for a kinematic viscosity. */
FF_INLINE void closure_seed(real viscosity, real speed, real wall_distance, real *value);

/* The eddy viscosity, a coefficient of diffusion for each variable, and any of the model's own. */
FF_INLINE void closure_coefficients(const eddy_cell *cell, real *coefficients);

/* The eddy viscosity between two cells. Near a wall it grows by several times from one coarse cell to the
 * next, and their plain mean would pass too much stress. */
FF_INLINE real closure_between(real viscosity, const face_side *left, const face_side *right);

/* The dynamic diffusivity with which a cell feels the gradient of variable t at one of its faces, from the
 * coefficient there and from how each variable rises towards it. A source grad a . grad b is the sum over the
 * faces of the rise of a times the flux of grad b. Taken so, it makes no new extremes; from a thin triangle's
 * own gradient it would grow without bound. */
FF_INLINE real closure_diffusivity(int t, real coefficient, const face_side *cell, const real *rises);

/* What the gas takes of variable t from one cell to the next: near walls at first order, as in NASA's codes.
 */
FF_INLINE real closure_carried(int t, const face_side *from, const face_side *to);

/* Each variable's other source per unit of mass, and the rate at which that pulls it back. */
FF_INLINE void closure_sources(const eddy_cell *cell, real *sources);
FF_INLINE void closure_rates(const eddy_cell *cell, real *rates);

FF_INLINE wall_layer closure_wall_layer(const ff_physics *gas, const wall_site *site);

/* A change of each variable that matters, in a flow of this kinematic viscosity and speed. */
FF_INLINE void closure_sizes(const real *value, real viscosity, real speed, real *sizes);

/* One of the fields that follow the gas's. */
FF_INLINE real closure_field(int field, const eddy_cell *cell);

FF_INLINE real coefficient_of(const face_side *side, int which)
{
    return TURBULENCE > 0 ? side->coefficient[which] : to_real(0.0);
}

FF_INLINE diffusivities gas_diffusivities(const ff_physics *gas, real viscosity, real eddy_viscosity)
{
    diffusivities both = {viscosity, gas->heat_diffusion * viscosity};
    if (TURBULENCE > 0) {
        both.viscosity = both.viscosity + eddy_viscosity;
        both.conductivity = both.conductivity + gas->eddy_heat_diffusion * eddy_viscosity;
    }
    return both;
}

/* A layer that is resolved: the velocity is linear across it. */
FF_INLINE wall_layer viscous_sublayer(const ff_physics *gas, const wall_site *site)
{
    wall_layer layer = {};
    layer.mean = gas_diffusivities(gas, gas_viscosity(gas, site->wall_rt), to_real(0.0));
    layer.y_plus = real_sqrt(site->pressure * site->slip * site->height /
                             (site->wall_rt * real_max(layer.mean.viscosity, TINY)));
    return layer;
}
