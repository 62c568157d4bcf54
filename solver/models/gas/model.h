/* The functions of solver/physics/model.h for a gas, with viscosity if the model is DIFFUSIVE, and the
 * closure that it has included. */
#pragma once

#include "solver/models/gas/axis.h"
#include "solver/models/gas/block_jacobi.h"
#include "solver/models/gas/boundaries.h"
#include "solver/models/gas/sensor.h"
#include "solver/models/gas/turbulent_transport.h"
#include "solver/physics/no_auxiliary.h"
#include "solver/physics/no_dry_cells.h"
#include "solver/physics/no_stiff_source.h"

/* The one auxiliary field is the recent mean of the pressure, which only preconditioning keeps. */
enum { PRECONDITIONS = 1 };
enum { SENSES_SHOCKS = 1, SENSING_FLUX = GAS_FLUX_hybrid, CALM_SENSORS = 2 };
enum { FLUXES = GAS_FLUX_COUNT };

FF_INLINE void model_initial(const ff_physics *physics, const prescribed_data *inputs, cell_view *cell)
{
    gas_state state = gas_prescribed(physics, inputs);
    flux_put(conserved(physics, state.density, state.velocity, state.pressure), cell->state);
    cell->auxiliary[0] = to_real(0.0);
    real value[TURBULENCE_ARRAY];
    if (TURBULENCE > 0)
        closure_stream(physics, inputs, state, cell->data[EDDY_DATA + FF_WALL_DISTANCE], value);
    FOR_EACH (t, TURBULENCE)
        cell->state[TURBULENT + t] = state.density * value[t];
}

FF_INLINE void model_primitives(const ff_physics *physics, const real state[STATES], const real *data,
                                real value[PRIMITIVES])
{
    (void)data;
    real per_density = inverse(state[MASS]);
    vec momentum = vec_from(state + MOMENTUM), velocity = times(per_density, momentum);
    value[DENSITY] = state[MASS];
    vec_put(velocity, value + VELOCITY);
    value[PRESSURE] = (physics->constants.gamma - 1) * (state[ENERGY] - 0.5 * dot(momentum, velocity));
    FOR_EACH (t, TURBULENCE)
        value[TURBULENT + t] = per_density * state[TURBULENT + t];
}

FF_INLINE void model_scales(const ff_physics *physics, const real value[PRIMITIVES], real squared[PRIMITIVES])
{
    (void)physics;
    squared[DENSITY] = square(value[DENSITY]);
    FOR_EACH (a, AXES)
        squared[VELOCITY + a] = value[PRESSURE] * inverse(value[DENSITY]);
    squared[PRESSURE] = square(value[PRESSURE]);
    FOR_EACH (t, TURBULENCE)
        squared[TURBULENT + t] = square(value[TURBULENT + t]);
}

FF_INLINE real model_sensor(const ff_physics *physics, const cell_surroundings *cell, real share[PRIMITIVES])
{
    return sense_cell(physics, cell, share);
}

FF_INLINE real model_calm_sensor(int kind)
{
    return to_real(kind == 0 ? 0.0 : -SENSOR_CORRECTED);
}

FF_INLINE void model_coefficients(const ff_physics *physics, const real value[PRIMITIVES], const real *data,
                                  const real *gradients, real *coefficients)
{
    eddy_cell cell = eddy_cell_of(physics, value, data, gradients);
    closure_coefficients(&cell, coefficients);
    if (TURBULENCE > 0)
        coefficients[THIN_WEIGHT] = data[EDDY_DATA + FF_THIN_WEIGHT];
}

/* Gas that leaves at another velocity than the cell's takes the kinetic energy of the difference from the
 * cell's heat, of which a cold, fast stream has little. */
FF_INLINE mask model_is_physical(const real center[PRIMITIVES], const real value[PRIMITIVES])
{
    vec slip = minus(vec_from(value + VELOCITY), vec_from(center + VELOCITY));
    return (value[DENSITY] > 0) & (value[PRESSURE] > 0) &
           (center[DENSITY] * dot(slip, slip) < 2 * center[PRESSURE]);
}

FF_INLINE face_flux model_flux(const ff_physics *physics, const face_frame *frame, const face_side *left,
                               const face_side *right)
{
    face_flux out = no_flux(0);
    /* The viscous part comes first, so that the gradients have left the registers before the waves need them.
     */
    gas_flux viscous = {to_real(0.0), vec_zero(), to_real(0.0)};
    real diffusing = DIFFUSIVE ? viscous_between(physics, left, right, frame, &viscous) : to_real(0.0);
    turbulent_diffusion diffused;
    if (TURBULENCE > 0) {
        diffused = turbulence_diffused(left, right, frame);
        diffusing = real_max(diffusing, diffused.speed);
    }
    real sensor = quick_max(left->sensor, right->sensor), near = to_real(0.0);
    bool has_axis = AXES == 2 && physics->axisymmetric && physics->preconditioned && physics->shock_sensor;
    if (has_axis) {
        near = near_axis(frame, left, right);
        sensor = real_max(sensor, near);
    }
    real dt_per_length = to_real(0.0);
    if (is_hancock(physics))
        dt_per_length = frame->dt * inverse(real_abs(dot(minus(left->offset, right->offset), frame->normal)));
    gas_flux flux = flux_between(physics, gas_state_from(left->face), gas_state_from(right->face), frame,
                                 sensor, dt_per_length, &out.speed);
    if (has_axis && !DIFFUSIVE)
        out.speed = out.speed + 2 * mix_streaks(physics, near, gas_state_from(left->center),
                                                gas_state_from(right->center), &flux);
    if (DIFFUSIVE) {
        flux = flux_sum(flux, viscous);
        out.speed = out.speed + diffusing;
    }
    FOR_EACH (side, FLUX_SIDES)
        flux_put(flux, out.across[side]);
    turbulence_across(&diffused, left, right, &out);
    return out;
}

FF_INLINE face_flux model_boundary_flux(const ff_physics *physics, int type, const prescribed_data *inputs,
                                        const face_frame *frame, const face_side *inside)
{
    face_flux out = no_flux(0);
    gas_boundary boundary = {physics,
                             inputs,
                             gas_state_from(inside->face),
                             gas_state_from(inside->center),
                             frame->normal,
                             frame->beta_cutoff};
    ghost_state ghost = boundary_chosen(type, &boundary);
    gas_flux flux =
        flux_at_boundary(&boundary, &ghost, frame, inside, &out.speed, out.surface + FF_SURFACE_PRESSURE);
    boundary_diffusion diffusion = !DIFFUSIVE ? no_boundary_diffusion(&boundary)
                                   : ghost.no_slip
                                       ? viscous_at_wall(&boundary, &ghost, frame, inside, &flux)
                                       : viscous_without_wall(&boundary, &ghost, frame, inside, &flux);
    flux_put(flux, out.across[0]);
    if (TURBULENCE > 0 && ghost.no_slip)
        diffusion.speed =
            real_max(diffusion.speed, turbulence_at_wall(&diffusion.layer, frame, inside, out.across[0]));
    if (TURBULENCE > 0 && !ghost.solid)
        turbulence_at_opening(&boundary, &ghost, type == GAS_BOUNDARY_outflow, inside, out.across[0]);
    out.speed = out.speed + diffusion.speed;
    out.surface[FF_SURFACE_TEMPERATURE] = diffusion.rt * (1 / physics->constants.gas_constant);
    out.surface[FF_SURFACE_HEAT_FLUX] = diffusion.heat;
    out.surface[FF_SURFACE_Y_PLUS] = diffusion.layer.y_plus;
    return out;
}

FF_INLINE real model_precondition(const ff_physics *physics, const cell_damping *cell,
                                  const real state[STATES], real step[STATES], real *auxiliary)
{
    real value[PRIMITIVES];
    model_primitives(physics, state, NULL, value);
    gas_flux plain = {step[MASS], vec_from(step + MOMENTUM), step[ENERGY]};
    real pace;
    flux_put(block_jacobi_step(physics, cell, gas_state_from(value), plain, auxiliary, &pace), step);
    FOR_EACH (t, TURBULENCE) /* each takes its plain step, whatever the mass does */
        step[TURBULENT + t] = step[TURBULENT + t] + value[TURBULENT + t] * (step[MASS] - plain.mass);
    return square(square(pace));
}

/* A viscous gas's data begin with the body force. */
FF_INLINE void body_force_add(const real *data, const real state[STATES], real factor, real sum[STATES])
{
    FOR_EACH (a, DIFFUSIVE * AXES) {
        sum[MOMENTUM + a] = sum[MOMENTUM + a] + factor * data[a] * state[MASS];
        sum[ENERGY] = sum[ENERGY] + factor * data[a] * state[MOMENTUM + a];
    }
}

FF_INLINE eddy_cell eddy_cell_sourced(const ff_physics *physics, const source_cell *cell)
{
    real value[PRIMITIVES];
    model_primitives(physics, cell->state, cell->data, value);
    return eddy_cell_of(physics, value, cell->data, cell->gradients);
}

FF_INLINE void model_source(const ff_physics *physics, const source_cell *cell, real factor, real sum[STATES])
{
    body_force_add(cell->data, cell->state, factor, sum);
    real sources[TURBULENCE_ARRAY];
    eddy_cell eddies = eddy_cell_sourced(physics, cell);
    closure_sources(&eddies, sources);
    FOR_EACH (t, TURBULENCE)
        sum[TURBULENT + t] = sum[TURBULENT + t] + factor * cell->state[MASS] * sources[t];
}

FF_INLINE void model_source_rates(const ff_physics *physics, const source_cell *cell, real rates[PRIMITIVES])
{
    eddy_cell eddies = eddy_cell_sourced(physics, cell);
    closure_rates(&eddies, rates + TURBULENT);
}

/* The pressure less the hoop stress, over the radius (Bird, Stewart and Lightfoot 2002, Transport Phenomena,
 * B.1 and B.5). */
FF_INLINE hoop_load model_hoop(const ff_physics *physics, const real value[PRIMITIVES], const real *data,
                               const real *gradients, const real *coefficients)
{
    real per_radius = data[PER_RADIUS];
    hoop_load hoop = {value[PRESSURE] * per_radius, to_real(0.0)};
    if (DIFFUSIVE) {
        real per_density = inverse(value[DENSITY]),
             viscosity = gas_viscosity(physics, value[PRESSURE] * per_density);
        if (TURBULENCE > 0)
            viscosity = viscosity + coefficients[EDDY_VISCOSITY];
        real in_plane = gradients[VELOCITY * AXES] + gradients[(VELOCITY + 1) * AXES + 1];
        hoop.force =
            (value[PRESSURE] - (2.0 / 3) * viscosity * (2 * value[VELOCITY + 1] * per_radius - in_plane)) *
            per_radius;
        hoop.rate = 2 * viscosity * per_density * square(per_radius);
    }
    return hoop;
}

FF_INLINE real model_fault(const real state[STATES])
{
    vec momentum = vec_from(state + MOMENTUM);
    mask has_pressure = 2 * state[MASS] * state[ENERGY] > dot(momentum, momentum);
    return choose(state[MASS] > 0, choose(has_pressure, (double)FF_FAULT_NONE, (double)GAS_NEGATIVE_PRESSURE),
                  (double)GAS_NEGATIVE_DENSITY);
}

FF_INLINE void model_field(const ff_physics *physics, int field, const cell_view *cell, real out[3])
{
    real value[PRIMITIVES];
    model_primitives(physics, cell->state, cell->data, value);
    gas_state state = gas_state_from(value);
    const vec *velocity_gradient = cell->gradient + VELOCITY;
    switch (field) {
    case GAS_FIELD_density:
        out[0] = state.density;
        break;
    case GAS_FIELD_velocity:
        vec_put(state.velocity, out);
        break;
    case GAS_FIELD_pressure:
        out[0] = state.pressure;
        break;
    case GAS_FIELD_mach:
        out[0] = mach_number(physics, state);
        break;
    case GAS_FIELD_temperature:
        out[0] = state.pressure / (physics->constants.gas_constant * state.density);
        break;
    case GAS_FIELD_vorticity:
        FOR_EACH (a, 2 * AXES - 3) { /* z alone in 2D */
            int next = (a + 1) % AXES;
            out[(a + 2) % 3] = velocity_gradient[next].at[a] - velocity_gradient[a].at[next];
        }
        break;
    case GAS_FIELD_q_criterion: /* half of |rotation|^2 - |strain|^2 */
        FOR_EACH (a, AXES)
            FOR_EACH (b, AXES)
                out[0] = out[0] - 0.5 * velocity_gradient[a].at[b] * velocity_gradient[b].at[a];
        if (AXES == 2)
            out[0] = out[0] - 0.5 * square(state.velocity.at[1] * cell->data[PER_RADIUS]);
        break;
    case GAS_FIELD_total_pressure:
        out[0] = state.pressure *
                 power(1 + 0.5 * (physics->constants.gamma - 1) * square(mach_number(physics, state)),
                       physics->constants.gamma * physics->energy_per_pressure);
        break;
    case GAS_FIELD_momentum:
        vec_put(vec_from(cell->state + MOMENTUM), out);
        break;
    case GAS_FIELD_energy:
        out[0] = cell->state[ENERGY];
        break;
    case GAS_FIELD_kinetic_energy:
        out[0] = 0.5 * dot(vec_from(cell->state + MOMENTUM), state.velocity);
        break;
    default: {
        real gradients[PRIMITIVES * AXES];
        FOR_EACH (p, PRIMITIVES)
            vec_put(cell->gradient[p], gradients + p * AXES);
        eddy_cell eddies = eddy_cell_of(physics, value, cell->data, gradients);
        out[0] = closure_field(field, &eddies);
    }
    }
}
