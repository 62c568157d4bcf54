/* Boundaries that gas crosses. Each gives the state outside; the Riemann problem between the two sides then
 * takes each wave from the side it comes from. */
#pragma once

#include "solver/models/gas/ghost_state.h"
#include "solver/models/gas/preconditioning.h"

FF_INLINE ghost_state boundary_inflow(const gas_boundary *boundary)
{
    return open_to(gas_prescribed(boundary->gas, boundary->inputs));
}

/* The square of the mass flux through the wave that takes the gas inside to a pressure: a shock's if that is
 * higher (Toro 2009, section 4.2.1), and otherwise that of sound. */
FF_INLINE real impedance_squared(const gas_boundary *boundary, real pressure)
{
    real rise = real_max(pressure - boundary->inside.pressure, 0.0);
    double gamma = boundary->gas->constants.gamma;
    return boundary->inside.density * (gamma * boundary->inside.pressure + 0.5 * (gamma + 1) * rise);
}

/* Where sound is slowed, so is the wave that takes the gas inside to a pressure. A boundary that reckoned
 * with the true one would feed energy to the slow ones. */
FF_INLINE real wave_beta(const gas_boundary *boundary, real pressure)
{
    if (!boundary->gas->preconditioned)
        return to_real(1.0);
    real jump =
        real_abs(pressure - boundary->inside.pressure) / real_max(pressure, boundary->inside.pressure);
    return beta_at(*boundary->beta_cutoff, square(mach_number(boundary->gas, boundary->inside)) + jump);
}

/* What that wave adds to the velocity along the normal. */
FF_INLINE real release_to(const gas_boundary *boundary, real pressure)
{
    return (boundary->inside.pressure - pressure) *
           inverse(quick_sqrt(impedance_squared(boundary, pressure) * wave_beta(boundary, pressure)));
}

/* The stream is supersonic, and the pressure outside is below that behind a normal shock. */
FF_INLINE mask sweeps_waves_out(const gas_boundary *boundary, real pressure)
{
    real leaving = boundary->inside.density * dot(boundary->inside.velocity, boundary->n);
    return (leaving > 0) & (square(leaving) > impedance_squared(boundary, pressure));
}

/* Temperature times the difference of entropy, in size. It is exact to the second order. */
FF_INLINE real rt_between(const ff_physics *gas, gas_state a, gas_state b)
{
    real pressures = a.pressure + b.pressure, densities = a.density + b.density;
    real jump =
        (a.pressure - b.pressure) * densities - gas->constants.gamma * (a.density - b.density) * pressures;
    return 2 * gas->energy_per_pressure * real_abs(jump) * inverse(square(densities));
}

/* The difference of Bernoulli's head. */
FF_INLINE real head_between(gas_state a, gas_state b)
{
    return 2 * (a.pressure - b.pressure) / (a.density + b.density) +
           0.5 * (dot(a.velocity, a.velocity) - dot(b.velocity, b.velocity));
}

/* A wake or a boundary layer leaves slower than the free stream, but at its pressure. Taken for a wave, that
 * defect would draw the pressure down by density * sound * defect. Entropy tells the two apart: friction that
 * slows the gas by du heats it by about u du, and sound does not heat it. So the stream outside shares the
 * defect where a fiftieth of that heat is there. A wall can take even that away, but only from gas that has
 * lost most of its speed.
 *
 * A steady subsonic stream has no waves to let out, and in slow flow an iteration's errors of density are
 * more heat than a wake's. There the head tells, which differs by about u du in a wake or a jet, and not at
 * all in the flow round a body. The stream shares any difference where it leaves at 30 degrees or more, with
 * half of that head, and that of a defect of 1%.
 */
FF_INLINE gas_state stream_beside_wake(const gas_boundary *boundary, gas_state stream)
{
    real normal = dot(stream.velocity, boundary->n), speed_squared = dot(stream.velocity, stream.velocity);
    real released = dot(boundary->inside.velocity, boundary->n) + release_to(boundary, stream.pressure);
    real excess = real_max(released, 0.0) - normal, rt = rt_between(boundary->gas, boundary->inside, stream);
    real speed = quick_sqrt(real_max(real_max(speed_squared, square(excess)), TINY));
    real lost = 2 * square(excess), work = real_abs(excess) * speed + TINY;
    real share = (50 * rt * speed + lost * real_abs(excess)) * inverse(work * speed);
    share = choose(excess < 0, real_min(share, 1.0), 0.0);
    if (boundary->gas->steady) {
        mask subsonic = stream.density * speed_squared < boundary->gas->constants.gamma * stream.pressure;
        real leaving = real_min(
            real_max((2 * normal + IN_PRECISION(1e-50, 3.2e-8)) / real_sqrt(speed_squared + TINY), 0.0), 1.0);
        real spent = square(head_between(boundary->inside, stream) / speed) /
                     (square(0.01 * speed) + square(0.5 * excess));
        share = choose(subsonic, leaving * real_min(spent + lost / square(speed), 1.0), share);
    }
    stream.velocity = plus_times(stream.velocity, share * excess, boundary->n);
    return stream;
}

/* A lifting body in 2D looks from afar like a vortex, stretched by the Prandtl-Glauert factor, at the
 * stream's entropy and total enthalpy (Thomas and Salas 1986, AIAA J. 24). A supersonic stream feels none. */
FF_INLINE gas_state stream_round_vortex(const gas_boundary *boundary, gas_state stream)
{
    const ff_physics *gas = boundary->gas;
    const double *force = boundary->inputs->force;
    vec arm = prescribed_vec(boundary->inputs, FF_INPUT_FROM_VORTEX), u = stream.velocity;
    real speed_squared = dot(u, u),
         per_sound_squared = stream.density / (gas->constants.gamma * stream.pressure);
    real circulation =
        (u.at[0] * force[1] - u.at[1] * force[0]) / (stream.density * speed_squared + REAL_MIN);
    real squeeze = real_max(1 - speed_squared * per_sound_squared, 0.0);
    real reach = squeeze * dot(arm, arm) + square(dot(arm, u)) * per_sound_squared + REAL_MIN;
    real turning = circulation * real_sqrt(squeeze) / (2 * 3.14159265358979323846 * reach);
    stream.velocity.at[0] = u.at[0] + turning * arm.at[1];
    stream.velocity.at[1] = u.at[1] - turning * arm.at[0];
    real slowing = (speed_squared - dot(stream.velocity, stream.velocity)) * per_sound_squared;
    real warming = real_max(1 + 0.5 * (gas->constants.gamma - 1) * slowing, 0.5);
    real compression = power(warming, gas->energy_per_pressure);
    stream.density = stream.density * compression;
    stream.pressure = stream.pressure * compression * warming;
    return stream;
}

/* Times the density and the speed. It is above that of the waves around any body in a stream. */
#define FAR_IMPEDANCE 4.0

/* Gas that crosses the boundary faster than the stream does so against the impedance of the waves, and sound
 * is slowed only to the pace of the whole flow. So a jet would draw its slow surroundings down by many times
 * their dynamic pressure. The stream outside gives way until the impedance is that of its own pace. `given`
 * has not yet yielded to a wake. */
FF_INLINE gas_state stream_yielding(const gas_boundary *boundary, gas_state given, gas_state stream)
{
    real speed_squared = real_max(dot(given.velocity, given.velocity),
                                  dot(boundary->inside.velocity, boundary->inside.velocity));
    real own = FAR_IMPEDANCE * FAR_IMPEDANCE * square(given.density) * speed_squared;
    real waves = impedance_squared(boundary, given.pressure) * wave_beta(boundary, given.pressure);
    if (!any(own < waves))
        return stream;
    /* So slow a gas holds only sound, which must leave. */
    real ripple = 1e-10 * given.pressure / given.density;
    real ratio = real_sqrt(real_min(real_max(own / waves, ripple / (ripple + speed_squared)), 1.0));
    real excess = dot(minus(boundary->inside.velocity, stream.velocity), boundary->n) +
                  release_to(boundary, stream.pressure);
    stream.velocity =
        choose_vec(own < waves, plus_times(stream.velocity, (1 - ratio) / (1 + ratio) * excess, boundary->n),
                   stream.velocity);
    return stream;
}

FF_INLINE ghost_state boundary_farfield(const gas_boundary *boundary)
{
    gas_state stream = gas_prescribed(boundary->gas, boundary->inputs);
    if (AXES == 2 && boundary->gas->steady && is_prescribed(boundary->inputs, FF_INPUT_FROM_VORTEX))
        stream = stream_round_vortex(boundary, stream);
    gas_state outside = stream_beside_wake(boundary, stream);
    if (boundary->gas->steady)
        outside = stream_yielding(boundary, stream, outside);
    return open_to(choose_gas(sweeps_waves_out(boundary, stream.pressure), boundary->inside, outside));
}

/* Waves that come in get the cell's mean: extrapolating them would be differencing downwind. */
FF_INLINE ghost_state boundary_outflow(const gas_boundary *boundary)
{
    return open_to(choose_gas(leaves_supersonic(boundary), boundary->inside, boundary->center));
}

/* Gas from a reservoir, along a unit vector, at the speed that keeps the Riemann invariant which leaves, up
 * to the speed of sound (Blazek 2015, Computational Fluid Dynamics, section 8.4). `at_rest` is the square of
 * that speed in the reservoir. */
FF_INLINE gas_state from_reservoir(const gas_boundary *boundary, real total_pressure, real at_rest,
                                   vec direction)
{
    const ff_physics *gas = boundary->gas;
    double gamma = gas->constants.gamma, k = (gamma - 1) / 2;

    /* The invariant is that of the reservoir's gas at the pressure inside, whatever the temperature there. */
    real expansion = real_min(real_max(boundary->inside.pressure / total_pressure, 1e-3), 1e3);
    real per_speed = k * real_sqrt(wave_beta(boundary, total_pressure));
    real invariant = real_sqrt(at_rest) * power(expansion, k / gamma) +
                     per_speed * dot(boundary->inside.velocity, boundary->n);

    /* c = invariant + slant * speed and c^2 + k speed^2 = at_rest */
    real slant = -per_speed * dot(direction, boundary->n), a = square(slant) + k, b = invariant * slant;
    real speed = (real_sqrt(real_max(square(b) + a * (at_rest - square(invariant)), 0.0)) - b) / a;
    speed = real_min(real_max(speed, 0.0), real_sqrt(at_rest * (1 / (1 + k))));
    real sound_squared = at_rest - k * square(speed);

    gas_state outside;
    outside.pressure = total_pressure * power(sound_squared / at_rest, gamma * gas->energy_per_pressure);
    outside.density = gamma * outside.pressure / sound_squared;
    outside.velocity = times(speed, direction);
    return outside;
}

FF_INLINE real sound_squared_at(const gas_boundary *boundary, int temperature)
{
    return boundary->gas->constants.gamma * boundary->gas->constants.gas_constant *
           prescribed(boundary->inputs, temperature);
}

FF_INLINE ghost_state boundary_inlet(const gas_boundary *boundary)
{
    vec direction = times(to_real(-1.0), boundary->n);
    if (is_prescribed(boundary->inputs, FF_INPUT_DIRECTION)) {
        vec asked = prescribed_vec(boundary->inputs, FF_INPUT_DIRECTION);
        direction =
            choose_vec(dot(asked, asked) > 0, times(1 / real_sqrt(dot(asked, asked)), asked), direction);
    }
    return open_to(from_reservoir(boundary, prescribed(boundary->inputs, FF_INPUT_TOTAL_PRESSURE),
                                  sound_squared_at(boundary, FF_INPUT_TOTAL_TEMPERATURE), direction));
}

/* The given pressure, reached from the inside across one wave. Where that turns the gas round, it comes from
 * a reservoir at that pressure: were it the static one, the gas would bring its kinetic energy for nothing.
 */
FF_INLINE ghost_state boundary_outlet(const gas_boundary *boundary)
{
    gas_state inside = boundary->inside, outside;
    outside.pressure = prescribed(boundary->inputs, FF_INPUT_PRESSURE);
    real rise = outside.pressure - inside.pressure, impedance = impedance_squared(boundary, outside.pressure);
    outside.density = inside.density * impedance / (impedance - inside.density * rise);
    outside.velocity = plus_times(inside.velocity, release_to(boundary, outside.pressure), boundary->n);
    mask enters = dot(outside.velocity, boundary->n) < 0;
    if (any(enters)) {
        real at_rest =
            is_prescribed(boundary->inputs, FF_INPUT_TEMPERATURE)
                ? sound_squared_at(boundary, FF_INPUT_TEMPERATURE)
                : square(sound_speed(boundary->gas, inside)) +
                      0.5 * (boundary->gas->constants.gamma - 1) * dot(inside.velocity, inside.velocity);
        outside = choose_gas(
            enters, from_reservoir(boundary, outside.pressure, at_rest, times(to_real(-1.0), boundary->n)),
            outside);
    }
    /* An approximate flux would let a shock rest in the last cell, against too low a pressure. */
    mask swept = sweeps_waves_out(boundary, prescribed(boundary->inputs, FF_INPUT_PRESSURE));
    ghost_state ghost = open_to(choose_gas(swept, inside, outside));
    ghost.on_face = (rise > 0) & unless(enters);
    return ghost;
}
