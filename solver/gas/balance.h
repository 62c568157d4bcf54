/* The preconditioned update of one cell. Its time step is the one that sound allows, but sound damps only the
 * pressure and the velocity across a face. So entropy, and the velocity along a thin cell, can take longer
 * steps: each is divided by its own damping, as in the block Jacobi method (Pierce and Giles 1997, J. Comput.
 * Phys. 136). */
#ifndef FF_SOLVER_GAS_BALANCE_H
#define FF_SOLVER_GAS_BALANCE_H

#include "solver/gas/preconditioning.h"
#include "solver/gas/viscous.h"

/* The share of a cell's damping that comes from the flow and from diffusion, and so acts on everything. The
 * margins cover faces where the flow is faster than at the centre, and cap the gain at 33. */
FF_INLINE real share_without_sound(const cell_damping *cell, real surface, vec velocity, real diffusivity)
{
    real crossing = to_real(0.0); /* times the surface, it bounds the square of the sum of area * |u.n| */
    FOR_EACH (a, AXES)
        crossing = crossing + velocity.at[a] * dot(cell->facing[a], velocity);
    real damping = 1.2 * root(surface * larger(crossing, 0.0)) + 2 * diffusivity * cell->conductance;
    return smaller(damping / cell->speed_sum + 0.03, 1.0);
}

/* Gauss-Jordan, in place. A positive definite matrix needs no pivoting. */
FF_INLINE void invert(vec rows[AXES])
{
    FOR_EACH (a, AXES) {
        real per_pivot = 1 / rows[a].at[a];
        rows[a].at[a] = to_real(1.0);
        rows[a] = times(per_pivot, rows[a]);
        FOR_EACH (b, AXES)
            if (b != a) {
                real factor = rows[b].at[a];
                rows[b].at[a] = to_real(0.0);
                rows[b] = plus_times(rows[b], -factor, rows[a]);
            }
    }
}

/* By how much the velocity's step can be longer than the pressure's, as a matrix. */
FF_INLINE void velocity_gain(const cell_damping *cell, vec velocity, real diffusivity, vec gain[AXES])
{
    real surface = to_real(0.0);
    FOR_EACH (a, AXES)
        surface = surface + cell->facing[a].at[a];
    real share = share_without_sound(cell, surface, velocity, diffusivity);
    FOR_EACH (a, AXES) {
        gain[a] = times((1 - share) / surface, cell->facing[a]);
        gain[a].at[a] = gain[a].at[a] + share;
    }
    invert(gain);
}

/* Long waves of sound ring for thousands of steps, because upwinding hardly damps them. So in subsonic flow
 * the pressure is drawn towards its own recent mean, which does nothing once it is steady (selective
 * frequency damping: Akervik and others 2006, Phys. Fluids 18). The waves that are left get ever slower, so
 * the mean reaches back further as the run goes on. Gives the pull as a rate times the volume. A mean of 0
 * has not begun. */
FF_INLINE real pull_to_mean(const cell_damping *cell, real pressure, real mach_squared, real *mean)
{
    double renewal = 16 / (160 + cell->steps_taken);
    real so_far = choose(*mean > 0, *mean, pressure);
    *mean = so_far + renewal * (pressure - so_far);
    real per_stage = 0.3 * renewal * larger(1 - square(mach_squared), 0.0);
    return per_stage * (so_far - pressure) * (0.5 * cell->speed_sum);
}

/* Splits the inflow into the changes of pressure, velocity and entropy that it makes, and scales each. */
FF_INLINE gas_flux inflow_balanced(const ff_physics *gas, const cell_damping *cell, gas_state state,
                                   real mach_squared, gas_flux inflow, real *mean_pressure)
{
    real per_density = 1 / state.density, heat = state.pressure * per_density;
    real softness =
        (gas->constants.gamma - 1) / (gas->constants.gamma * heat); /* density per internal energy */
    real kinetic = 0.5 * dot(state.velocity, state.velocity);
    real slowing = slowing_at(cell->least_slowing, mach_squared), diffusivity = to_real(0.0);
    if (DIFFUSIVE)
        diffusivity = fastest_diffusion(gas, slowing) * gas_viscosity(gas, heat) * per_density;
    vec gain[AXES];
    velocity_gain(cell, state.velocity, diffusivity, gain);

    real unslowed = inflow.energy - dot(state.velocity, inflow.momentum) + kinetic * inflow.mass;
    real mean_gain = to_real(0.0);
    vec push = plus_times(inflow.momentum, -inflow.mass, state.velocity), gained;
    FOR_EACH (a, AXES) {
        gained.at[a] = dot(gain[a], push);
        mean_gain = mean_gain + gain[a].at[a] * (1.0 / AXES);
    }
    real internal = slowing * unslowed + gas->energy_per_pressure *
                                             pull_to_mean(cell, state.pressure, mach_squared, mean_pressure);
    real mass = mean_gain * (inflow.mass - softness * unslowed) + softness * internal;
    gas_flux balanced = {mass, plus_times(gained, mass, state.velocity),
                         internal + dot(state.velocity, gained) + kinetic * mass};
    return balanced;
}

#endif
