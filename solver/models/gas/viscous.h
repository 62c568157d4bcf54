/* Newtonian stress, with Stokes's hypothesis, and Fourier's heat conduction. Temperature is carried as p /
 * rho. */
#pragma once

#include "solver/models/gas/closure.h"
#include "solver/models/gas/ghost_state.h"
#include "solver/models/gas/preconditioning.h"
#include "solver/physics/diffusion.h"
#include "solver/physics/model.h"

typedef struct {
    vec velocity;
    real rt; /* p / rho */
    real per_density;
    vec velocity_gradient[AXES];
    vec rt_gradient;
} viscous_state;

FF_INLINE viscous_state viscous_center(const face_side *side)
{
    viscous_state state;
    state.velocity = vec_from(side->center + VELOCITY);
    state.per_density = inverse(side->center[DENSITY]);
    state.rt = side->center[PRESSURE] * state.per_density;
    FOR_EACH (a, AXES)
        state.velocity_gradient[a] = side->gradient[VELOCITY + a];
    state.rt_gradient =
        times(state.per_density, plus_times(side->gradient[PRESSURE], -state.rt, side->gradient[DENSITY]));
    return state;
}

/* Makes the gradients agree with the jumps across the span. */
FF_INLINE void viscous_correct(viscous_state *state, face_span span, vec velocity_jump, real rt_jump)
{
    FOR_EACH (a, AXES)
        state->velocity_gradient[a] = face_gradient(span, state->velocity_gradient[a], velocity_jump.at[a]);
    state->rt_gradient = face_gradient(span, state->rt_gradient, rt_jump);
}

/* The stress on a face over the viscosity: (grad u + grad u^T - 2/3 div u) n. In axisymmetric flow, rings
 * stretch too. */
FF_INLINE vec strain_on(const ff_physics *gas, const viscous_state *face, const face_frame *frame)
{
    const vec *gradient = face->velocity_gradient;
    real divergence =
        AXES == 2 && gas->axisymmetric ? face->velocity.at[1] * frame->per_radius : to_real(0.0);
    vec n = frame->normal, strain;
    FOR_EACH (a, AXES) {
        divergence = divergence + gradient[a].at[a];
        strain.at[a] = dot(gradient[a], n);
    }
    FOR_EACH (a, AXES)
        strain = plus_times(strain, n.at[a], gradient[a]);
    return plus_times(strain, (-2.0 / 3) * divergence, n);
}

/* The greatest dynamic diffusivity. Heat spreads as at constant volume, but with sound slowed down more
 * nearly as at constant pressure. */
FF_INLINE real fastest_diffusion(const ff_physics *gas, diffusivities of, real beta)
{
    real gamma = to_real(gas->constants.gamma);
    return real_max(((gamma - 1) / gamma) * of.conductivity * (1 + (gamma - 1) * beta),
                    (4.0 / 3) * of.viscosity);
}

/* Adds the viscous flux, and gives the speed that stands for it in the time step. `heat` is conducted against
 * the normal. */
FF_INLINE real viscous_add(const ff_physics *gas, const face_frame *frame, const viscous_state *state,
                           diffusivities of, vec strain, real heat, face_span span, gas_flux *flux)
{
    flux->momentum = plus_times(flux->momentum, -of.viscosity, strain);
    flux->energy = flux->energy - (of.viscosity * dot(strain, state->velocity) + heat);
    real beta = to_real(1.0);
    if (gas->preconditioned)
        beta = beta_at(*frame->beta_cutoff,
                       dot(state->velocity, state->velocity) * inverse(gas->constants.gamma * state->rt));
    return diffusion_speed(span, fastest_diffusion(gas, of, beta) * state->per_density);
}

FF_INLINE face_span span_between(const face_side *left, const face_side *right, const face_frame *frame)
{
    return span_of(minus(left->offset, right->offset), frame->normal);
}

FF_INLINE real viscous_between(const ff_physics *gas, const face_side *left_side, const face_side *right_side,
                               const face_frame *frame, gas_flux *flux)
{
    vec n = frame->normal;
    viscous_state left = viscous_center(left_side), right = viscous_center(right_side), face;
    face.velocity = midway(vec_from(left_side->face + VELOCITY), vec_from(right_side->face + VELOCITY));
    face.rt = 0.5 * (left.rt + right.rt);
    face.per_density = real_max(left.per_density, right.per_density);
    FOR_EACH (a, AXES)
        face.velocity_gradient[a] = midway(left.velocity_gradient[a], right.velocity_gradient[a]);
    face.rt_gradient = midway(left.rt_gradient, right.rt_gradient);
    face_span span = span_between(left_side, right_side, frame);
    viscous_correct(&face, span, minus(right.velocity, left.velocity), right.rt - left.rt);
    real viscosity = gas_viscosity(gas, face.rt);
    diffusivities of = gas_diffusivities(gas, viscosity, closure_between(viscosity, left_side, right_side));
    return viscous_add(gas, frame, &face, of, strain_on(gas, &face, frame),
                       of.conductivity * dot(face.rt_gradient, n), span, flux);
}
