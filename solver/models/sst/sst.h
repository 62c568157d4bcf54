/* Menter's shear-stress transport model as SST-2003m (Menter, Kuntz and Langtry 2003, Turbulence, Heat and
 * Mass Transfer 4): the production is mu_t S^2, and k is no part of the stress or of the energy.
 *
 * Omega's equation is divided by omega and solved for its logarithm, which is smooth at a wall and needs no
 * bounds. A k below 0 counts as 0, and decays (Bassi, Crivellini, Rebay and Savini 2005, Comput. Fluids 34).
 */
#pragma once

enum { TURBULENCE = 2, OWN_COEFFICIENTS = 4, K = 0, LOG_OMEGA = 1 };

#include "solver/models/sst/tables.h"
#include "solver/models/turbulence/wall_law.h"

#define SST_A1 0.31
#define SST_BETA_STAR 0.09
#define SST_BETA_1 0.075
#define SST_SIGMA_OMEGA_2 0.856

/* The model in one cell. Viscosities are kinematic, and terms per unit of mass. */
typedef struct {
    real k, omega, per_omega, viscosity, eddy_viscosity;
    real production_rate; /* the limited production over the eddy viscosity */
    real f1, f2;
} sst_cell;

FF_INLINE real sst_blend(const sst_cell *cell, double inner, double outer)
{
    return outer + cell->f1 * (inner - outer);
}

FF_INLINE sst_cell sst_cell_of(const eddy_cell *cell)
{
    sst_cell self;
    real per_density = inverse(cell->density), per_distance = inverse(cell->wall_distance);
    self.k = real_max(cell->value[K], 0.0);
    self.omega = exponential(cell->value[LOG_OMEGA]);
    self.per_omega = 1 / self.omega;
    self.viscosity = cell->viscosity * per_density;
    real cross_diffusion = 2 * SST_SIGMA_OMEGA_2 * dot(cell->gradient[K], cell->gradient[LOG_OMEGA]);

    real turbulent = real_sqrt(self.k) * self.per_omega * per_distance * (1 / SST_BETA_STAR);
    real viscous = 500 * self.viscosity * self.per_omega * square(per_distance);
    real free_stream = 4 * SST_SIGMA_OMEGA_2 * self.k * square(per_distance) /
                       real_max(cross_diffusion, 1e-10 * per_density);
    self.f1 = hyperbolic_tangent(square(square(real_min(real_max(turbulent, viscous), free_stream))));
    self.f2 = hyperbolic_tangent(square(real_max(2 * turbulent, viscous)));

    real strain = strain_rate(cell), limited_omega = real_max(self.omega, strain * self.f2 * (1 / SST_A1));
    self.eddy_viscosity = self.k / limited_omega;
    self.production_rate = real_min(square(strain), 10 * SST_BETA_STAR * self.omega * limited_omega);
    return self;
}

FF_INLINE real sst_sublayer_omega(real viscosity, real distance)
{
    return 6 * viscosity / (SST_BETA_1 * square(distance));
}

/* Gas at rest still has NASA's k, whatever its intensity. */
FF_INLINE void closure_stream(const ff_physics *gas, const prescribed_data *inputs, gas_state stream,
                              real wall_distance, real *value)
{
    real sound_squared = square(sound_speed(gas, stream)), viscosity = kinematic_viscosity(gas, stream);
    value[K] = 9e-9 * sound_squared;
    if (is_prescribed(inputs, FF_INPUT_TURBULENCE_INTENSITY))
        value[K] = 1.5 * square(prescribed(inputs, FF_INPUT_TURBULENCE_INTENSITY)) *
                   real_max(dot(stream.velocity, stream.velocity), 1e-6 * sound_squared);
    real omega = is_prescribed(inputs, FF_INPUT_VISCOSITY_RATIO)
                     ? value[K] / (viscosity * prescribed(inputs, FF_INPUT_VISCOSITY_RATIO))
                     : 1e-6 * sound_squared / viscosity;
    value[LOG_OMEGA] = logarithm(real_max(omega, sst_sublayer_omega(viscosity, wall_distance)));
}

FF_INLINE void closure_seed(real viscosity, real speed, real wall_distance, real *value)
{
    seed_layer layer = seed_layer_at(viscosity, speed, wall_distance);
    real omega = exponential(value[LOG_OMEGA]);
    real added =
        choose(layer.eddy_viscosity > 0, layer.friction_velocity / (0.3 * KARMAN * wall_distance), 0.0);
    value[K] = value[K] + layer.eddy_viscosity * added * square(added) / (square(added) + square(omega));
    value[LOG_OMEGA] = logarithm(omega + added);
}

/* The first is the factor of grad k . grad ln omega. The last is 1 among eddies that feel no wall. */
enum { SST_CROSS_DIFFUSION = OWN_COEFFICIENT, SST_F1, SST_WALL_DISTANCE, SST_FREE_SHEAR };

FF_INLINE void closure_coefficients(const eddy_cell *cell, real *coefficients)
{
    sst_cell self = sst_cell_of(cell);
    coefficients[EDDY_VISCOSITY] = cell->density * self.eddy_viscosity;
    coefficients[EDDY_DIFFUSIVITY + K] =
        cell->viscosity + sst_blend(&self, 0.85, 1) * coefficients[EDDY_VISCOSITY];
    coefficients[EDDY_DIFFUSIVITY + LOG_OMEGA] =
        cell->viscosity + sst_blend(&self, 0.5, SST_SIGMA_OMEGA_2) * coefficients[EDDY_VISCOSITY];
    coefficients[SST_CROSS_DIFFUSION] =
        2 * SST_SIGMA_OMEGA_2 * (1 - self.f1) * cell->density * self.per_omega;
    coefficients[SST_F1] = self.f1;
    coefficients[SST_WALL_DISTANCE] = cell->wall_distance;
    coefficients[SST_FREE_SHEAR] =
        ramp(1 - 4 * self.f2) * self.eddy_viscosity / (self.eddy_viscosity + 10 * self.viscosity);
}

/* The whole viscosity is close to the logarithmic mean, which is exact where it grows linearly. */
FF_INLINE real closure_between(real viscosity, const face_side *left, const face_side *right)
{
    real ours = viscosity + coefficient_of(left, EDDY_VISCOSITY),
         theirs = viscosity + coefficient_of(right, EDDY_VISCOSITY);
    return (ours + theirs + 4 * quick_sqrt(ours * theirs)) * (1.0 / 6) - viscosity;
}

/* Ln omega has two sources of this kind: its diffusivity times |grad ln omega|^2, and the cross-diffusion. */
FF_INLINE real closure_diffusivity(int t, real coefficient, const face_side *cell, const real *rises)
{
    if (t == K)
        return coefficient;
    return diffusivity_with(coefficient, coefficient * rises[LOG_OMEGA] +
                                             coefficient_of(cell, SST_CROSS_DIFFUSION) * rises[K]);
}

/* Gas that runs along a wall crosses slanted faces, and would mix omega outwards far more than its eddies do.
 * So omega reaches the face as it would in the log layer, where it goes as 1 / distance; or nearly, since it
 * is flatter above. A jet or a wake has both variables at second order, without which it spreads too fast; at
 * the edge of a wall's layer that would only slow the convergence. */
FF_INLINE real closure_carried(int t, const face_side *from, const face_side *to)
{
    real here = coefficient_of(from, SST_WALL_DISTANCE), there = coefficient_of(to, SST_WALL_DISTANCE);
    real rise = 0.85 * coefficient_of(from, SST_F1) * (here - there) / (here + there + REAL_MIN);
    real sloped = real_max(coefficient_of(from, SST_FREE_SHEAR), coefficient_of(to, SST_FREE_SHEAR));
    real own =
        from->center[TURBULENT + t] + sloped * (from->face[TURBULENT + t] - from->center[TURBULENT + t]);
    return t == K ? own : own + rise;
}

FF_INLINE real sst_omega_production(const sst_cell *cell)
{
    return sst_blend(cell, 5.0 / 9, 0.44) * cell->production_rate * cell->per_omega;
}

FF_INLINE real sst_omega_destruction(const sst_cell *cell)
{
    return sst_blend(cell, SST_BETA_1, 0.0828) * cell->omega;
}

FF_INLINE void closure_sources(const eddy_cell *cell, real *sources)
{
    sst_cell self = sst_cell_of(cell);
    sources[K] = self.eddy_viscosity * self.production_rate - SST_BETA_STAR * self.omega * cell->value[K];
    sources[LOG_OMEGA] = sst_omega_production(&self) - sst_omega_destruction(&self);
}

/* Where there are eddies, more k lowers the strain, and so adds little to its own production. In a laminar
 * layer it does add, and offsets the destruction. */
FF_INLINE void closure_rates(const eddy_cell *cell, real *rates)
{
    sst_cell self = sst_cell_of(cell);
    real laminar = square(self.viscosity / (self.viscosity + self.eddy_viscosity)),
         destruction = SST_BETA_STAR * self.omega;
    rates[K] = destruction - laminar * real_min(self.production_rate * self.per_omega, destruction);
    rates[LOG_OMEGA] = sst_omega_production(&self) + sst_omega_destruction(&self);
}

/* At the wall, Menter's ten times the sublayer's omega. The law's k and omega are fitted like its velocity.
 * Its omega is held below the sublayer's, since a coarse cell passes too much of so steep a profile on. */
FF_INLINE wall_layer closure_wall_layer(const ff_physics *gas, const wall_site *site)
{
    const wall_law law = {KARMAN, 7.67, 4.5};
    bridged_layer bridged = wall_law_bridge(gas, law, site);
    real sublayer = sst_sublayer_omega(bridged.viscosity, site->height), k = to_real(0.0), omega = sublayer;
    if (any(bridged.share > 0)) {
        real speed = bridged.friction_velocity * real_sqrt(site->center_rt / site->wall_rt);
        real y_plus = real_max(bridged.layer.y_plus, 1.0);
        real held = 0.6 * sublayer;
        k = square(speed) * (1 / 0.3) * power(1 + power(7.9 / y_plus, 2.18), -3.23 / 2.18);
        omega = held * power(1 + power(speed / (0.3 * 0.383 * site->height * held) + 1e-30, 1.29), 1 / 1.29);
    }
    wall_layer *layer = &bridged.layer;
    layer->coefficient[K] = layer->coefficient[LOG_OMEGA] = gas_viscosity(gas, site->wall_rt);
    layer->at_wall[LOG_OMEGA] = logarithm(10 * sublayer);
    layer->by_law[K] = k;
    layer->by_law[LOG_OMEGA] = logarithm(omega);
    return bridged.layer;
}

FF_INLINE void closure_sizes(const real *value, real viscosity, real speed, real *sizes)
{
    (void)viscosity;
    sizes[K] = real_abs(value[K]) + 3e-5 * square(speed);
    sizes[LOG_OMEGA] = to_real(1.0);
}

FF_INLINE real closure_field(int field, const eddy_cell *cell)
{
    sst_cell self = sst_cell_of(cell);
    return field == SST_FIELD_eddy_viscosity ? cell->density * self.eddy_viscosity
           : field == SST_FIELD_k            ? self.k
           : field == SST_FIELD_omega        ? self.omega
                                             : cell->wall_distance;
}

#include "solver/models/gas/residual_scales.h"
