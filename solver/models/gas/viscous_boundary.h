/* Stress and conduction at a boundary. */
#pragma once

#include "solver/models/gas/viscous.h"

/* What a boundary's diffusion gives beside its flux. */
typedef struct {
    real speed;    /* that stands for it in the time step */
    real rt, heat; /* at the face; into the gas */
    wall_layer layer;
} boundary_diffusion;

FF_INLINE boundary_diffusion no_boundary_diffusion(const gas_boundary *boundary)
{
    boundary_diffusion none = {};
    none.rt = boundary->inside.pressure * inverse(boundary->inside.density);
    return none;
}

/* Nothing varies across an open boundary: continuing the cell's own gradient there would leave it undamped. A
 * slip wall bears only the normal stress. */
FF_INLINE boundary_diffusion viscous_without_wall(const gas_boundary *boundary, const ghost_state *ghost,
                                                  const face_frame *frame, const face_side *inside,
                                                  gas_flux *flux)
{
    const ff_physics *gas = boundary->gas;
    viscous_state face = viscous_center(inside);
    face_span span = span_of(inside->offset, boundary->n);
    if (ghost->solid)
        viscous_correct(&face, span, minus(ghost->outside.velocity, face.velocity), to_real(0.0));
    else
        FOR_EACH (a, AXES)
            face.velocity_gradient[a] = tangential(face.velocity_gradient[a], boundary->n);
    face.velocity = ghost->solid ? ghost->outside.velocity : boundary->inside.velocity;
    vec strain = strain_on(gas, &face, frame);
    if (ghost->solid)
        strain = times(dot(strain, boundary->n), boundary->n);
    diffusivities of =
        gas_diffusivities(gas, gas_viscosity(gas, face.rt), coefficient_of(inside, EDDY_VISCOSITY));
    boundary_diffusion out = no_boundary_diffusion(boundary);
    out.speed = viscous_add(gas, frame, &face, of, strain, out.heat, span, flux);
    return out;
}

/* The p / rho of a wall that gives this heat, which is below 0 if the gas cannot give so much. */
FF_INLINE real rt_behind(const wall_site *site, const wall_layer *layer, real heat)
{
    return site->center_rt +
           (layer->recovery + heat * site->height / real_max(layer->mean.conductivity, TINY));
}

/* A wall sets the velocity, and the temperature or the heat flux. Where its temperature is not given, the
 * layer is found first with the cell's. */
FF_INLINE boundary_diffusion viscous_at_wall(const gas_boundary *boundary, const ghost_state *ghost,
                                             const face_frame *frame, const face_side *inside, gas_flux *flux)
{
    const ff_physics *gas = boundary->gas;
    viscous_state face = viscous_center(inside);
    face_span span = span_of(inside->offset, boundary->n);
    vec jump = minus(ghost->outside.velocity, face.velocity), slip = tangential(jump, boundary->n);
    wall_site site = {real_abs(dot(inside->offset, boundary->n)), real_sqrt(dot(slip, slip)),
                      boundary->center.pressure, face.rt,
                      ghost->isothermal ? ghost->outside.pressure / ghost->outside.density : face.rt};
    bool heated = is_prescribed(boundary->inputs, FF_INPUT_HEAT_FLUX);
    boundary_diffusion out;
    out.heat = heated ? prescribed(boundary->inputs, FF_INPUT_HEAT_FLUX) : to_real(0.0);
    out.rt = site.wall_rt;
    FF_KEEP_LOOP
    for (int pass = ghost->isothermal || (!heated && TURBULENCE == 0); pass < 2; pass++) {
        out.layer = closure_wall_layer(gas, &site);
        if (!ghost->isothermal) {
            out.rt = rt_behind(&site, &out.layer, out.heat);
            site.wall_rt = real_max(out.rt, 0.1 * site.center_rt);
        }
    }
    viscous_correct(&face, span, jump, site.wall_rt - out.layer.recovery - face.rt);
    if (ghost->isothermal)
        out.heat = out.layer.mean.conductivity * dot(face.rt_gradient, boundary->n);
    face.rt = site.wall_rt;
    face.velocity = ghost->outside.velocity;
    out.speed =
        viscous_add(gas, frame, &face, out.layer.mean, strain_on(gas, &face, frame), out.heat, span, flux);
    return out;
}
