/* One Runge-Kutta stage of one cell, once its fluxes are summed. */
#pragma once

#include "solver/kernels/fault.h"
#include "solver/kernels/floods.h"

/* What a cell tells the history and the controller. */
typedef struct {
    wide term[FF_STEP_SUMS];
    real stable_dt;
    real fault;
    mask is_wet;
} cell_report;

/* The first stage brings the auxiliary fields up to date, since only it starts from a state that stands. */
FF_INLINE bool updates_auxiliary(const ff_stage *stage)
{
    return AUXILIARY > 0 && !PRECONDITIONS && stage->index == 0;
}

/* Only in the lanes that `counts`. */
FF_INLINE void update_auxiliary(const ff_stage *stage, double time, int64_t cell, const real state[STATES],
                                const real *old, mask counts)
{
    floods_update_records(stage, time, cell, state, old, counts);
    cell_view view;
    FOR_EACH (k, STATES)
        view.state[k] = state[k];
    FOR_EACH (k, AUXILIARY)
        view.auxiliary[k] = old[k];
    model_update_auxiliary(&stage->physics, time, &view);
    FOR_EACH (k, AUXILIARY) {
        mask changes = counts & (view.auxiliary[k] != old[k]);
        if (any(changes)) /* a zero keeps its sign, whatever the other lanes do */
        {
            double *own = stage->auxiliary + k * stage->stride + cell;
            wide_store(own, wide_choose(changes, widen(view.auxiliary[k]),
                                        LANES == 1 ? to_wide(0.0) : wide_load(own)));
        }
    }
}

FF_INLINE real state_fault(const real state[STATES])
{
    real sum = state[0];
    FOR_EACH (k, STATES - 1)
        sum = sum + state[k + 1];
    return choose(is_finite(sum), model_fault(state), (double)FF_FAULT_NOT_FINITE);
}

/* The forward step of a preconditioned run, where the cell's sources must be scaled along with its fluxes. */
FF_INLINE real step_preconditioned(const ff_stage *stage, const ff_step_state *now, int64_t cell,
                                   const real sums[SUMS], const source_cell *sourced, real volume, real dt,
                                   real step[STATES])
{
    cell_damping damping;
    damping.speed_sum = sums[SPEED_SUM];
    damping.conductance = load(stage->shapes + FF_SHAPE_CONDUCTANCE * stage->stride + cell);
    damping.beta_cutoff = now->beta_cutoff;
    damping.steps_taken = now->time;
    FOR_EACH (a, AXES)
        FOR_EACH (b, a + 1)
            damping.facing[a].at[b] = damping.facing[b].at[a] =
                load(stage->shapes + FF_SHAPE_FACING(a, b) * stage->stride + cell);
    real auxiliary[AT_LEAST_ONE(AUXILIARY)], per_inflow = dt / volume;
    FOR_EACH (k, AUXILIARY)
        auxiliary[k] = load(stage->auxiliary + k * stage->stride + cell);
    FOR_EACH (k, STATES)
        step[k] = per_inflow * sums[k];
    model_source(&stage->physics, sourced, dt, step);
    real mach_term = model_precondition(&stage->physics, &damping, sourced->state, step, auxiliary);
    if (stage->last && !stage->evaluates)
        FOR_EACH (k, AUXILIARY)
            store(stage->auxiliary + k * stage->stride + cell, auxiliary[k]);
    return mach_term;
}

/* What a cell's update reads beside its sums. A GPU asks for it first, and sums while it arrives. */
typedef struct {
    wide volume, state[STATES], start[STATES], data[ALL_CELL_DATA], auxiliary[AT_LEAST_ONE(AUXILIARY)];
} cell_stored;

FF_INLINE cell_stored cell_fetch(const ff_stage *stage, const ff_step_state *now, int64_t cell)
{
    cell_stored stored;
    stored.volume = wide_load(stage->volume + place_in_row(stage->even.volume, cell));
    int32_t index[LANES];
    indices_from((int32_t)cell, index);
    if (stage_is_substep(stage))
        substep_state_load(stage, now, index, stored.state);
    else
        wide_state_load(stage, state_buffer(stage, now, stage->reads), cell, stored.state);
    FOR_EACH (k, STATES)
        stored.start[k] = to_wide(0.0);
    if (stage->index > 0)
        wide_state_load(stage, state_buffer(stage, now, 0), cell, stored.start);
    wide_data_load(stage, cell, stored.data);
    FOR_EACH (k,
              AT_LEAST_ONE(AUXILIARY)) /* any new value differs from what stands for one that is not read */
        stored.auxiliary[k] = k < AUXILIARY_READ && updates_auxiliary(stage)
                                  ? wide_load(stage->auxiliary + k * stage->stride + cell)
                                  : to_wide((double)REAL_MAX);
    return stored;
}

/* The same, as physics sees it. */
typedef struct {
    real volume, before[STATES], data[ALL_CELL_DATA], auxiliary[AT_LEAST_ONE(AUXILIARY)];
} cell_past;

FF_INLINE cell_past cell_past_of(const cell_stored *stored)
{
    cell_past past;
    past.volume = narrow(stored->volume);
    state_narrow(stored->state, past.before);
    data_narrow(stored->data, past.data);
    FOR_EACH (k, AT_LEAST_ONE(AUXILIARY))
        past.auxiliary[k] = narrow(stored->auxiliary[k]);
    return past;
}

/* value + change, for a value that is not negative. Plain rounding loses the same part of a small, steady
 * change at every step. With a dither of under half a unit, it rounds away as often as that part is worth. */
FF_INLINE wide add_unbiased(const ff_step_state *now, uint32_t pace, wide value, wide change)
{
    if (!DITHERS || SINGLE)
        return value + change;
    double dither = ((int32_t)((uint32_t)now->step * pace) | 1) * 0x1p-84;
    wide side =
        wide_choose(narrow(change) > 0, value, value * (1 - 0x1p-53)); /* units halve below a power of two */
    return value + (change + dither * widen(leading_power(narrow(side))));
}

/* With local time stepping each cell takes its own stable step. */
FF_INLINE wide cell_dt(const ff_stage *stage, const ff_step_state *now, real speed_sum, real stable_dt)
{
    if (stage->local_steps && !stage->evaluates)
        return widen(choose(speed_sum > 0, stage->physics.numerics.cfl * stable_dt, 1.0));
    return to_wide(stage->evaluates ? 0.0 : now->dt);
}

/* A stiff source shortens the step as a wave does. */
FF_INLINE real speed_sum_with_source(const ff_stage *stage, const source_cell *sourced, real volume, real sum)
{
    if (SOURCE_GRADIENTS) {
        real rates[PRIMITIVES], fastest = to_real(0.0);
        FOR_EACH (p, PRIMITIVES)
            rates[p] = to_real(0.0);
        model_source_rates(&stage->physics, sourced, rates);
        FOR_EACH (p, PRIMITIVES)
            fastest = real_max(fastest, rates[p]);
        sum = sum + volume * fastest;
    }
    return sum;
}

/* Blending by differences keeps totals from drifting with the weights. */
FF_INLINE void blend_with_start(const ff_stage *stage, const ff_step_state *now, const wide start[STATES],
                                wide after[STATES])
{
    FOR_EACH (k, STATES) {
        wide change = stage->blend * (after[k] - start[k]);
        after[k] = k == 0 ? add_unbiased(now, stage->dither_pace[1], start[k], change) : start[k] + change;
    }
}

/* For the cells whose span ends, at the time that it began. */
FF_INLINE void update_auxiliary_by_tiers(const ff_stage *stage, const ff_step_state *now, int64_t cell,
                                         real share, const cell_past *past)
{
    int substep = stage->multirate.substep;
    FF_KEEP_LOOP
    for (int span = 1 << ending_tier(substep); span > 0; span /= 2) {
        mask counts = share * (double)FF_SUBSTEPS == (double)span;
        if (any(counts))
            update_auxiliary(stage, now->time + (substep + 1 - span) * (now->dt / FF_SUBSTEPS), cell,
                             past->before, past->auxiliary, counts);
    }
}

/* Only the cells whose span ends take their new state. One whose span proves too long has the step retaken.
 */
FF_INLINE void substep_end(const ff_stage *stage, const ff_step_state *now, int32_t cell, real share,
                           const wide after[STATES], cell_report *report)
{
    mask ends = span_ends(stage, share);
    mask too_long = share * now->dt > FF_MOST_OVERSHOOT * stage->physics.numerics.cfl * report->stable_dt;
    report->fault = choose(ends, choose(too_long, (double)FF_FAULT_STALLED, report->fault), 0.0);
    report->is_wet = report->is_wet & ends;
    substep_state_store(stage, now, cell, after);
    double *speed = stage->multirate.speeds + cell;
    real found = real_min(load(stage->multirate.sizes + cell) / report->stable_dt, 1e30); /* also of a NaN */
    store(speed, choose(ends, found, load(speed)));
}

/* A stage is a forward Euler step from the last stage's state, blended with the step's first state (Shu and
 * Osher 1988, J. Comput. Phys. 77). */
FF_INLINE cell_report runge_kutta_stage(const ff_stage *stage, const ff_step_state *now, int64_t cell,
                                        const cell_stored *stored, const cell_past *past,
                                        const source_cell *sourced, const real face_sums[SUMS])
{
    const real *before = past->before;
    real volume = past->volume, state[STATES], sums[SUMS];
    wide after[STATES];
    FOR_EACH (k, FLUXED)
        sums[k] = face_sums[k];
    sums[SPEED_SUM] = speed_sum_with_source(stage, sourced, volume, face_sums[SPEED_SUM]);
    bool is_substep = stage_is_substep(stage);
    real share = is_substep ? own_step_shares(stage, (int32_t)cell) : to_real(1.0);
    if (is_substep)
        sums_over_span(stage, cell, share, sums);
    if (is_substep)
        update_auxiliary_by_tiers(stage, now, cell, share, past);
    else if (updates_auxiliary(stage))
        update_auxiliary(stage, now->time, cell, before, past->auxiliary, unless(NOWHERE));
    if (stage_stores_sums(stage))
        FOR_EACH (k, SUMS)
            store(stage->sums + k * stage->stride + cell, sums[k]);

    cell_report report;
    report.stable_dt =
        stage->last || stage->local_steps || is_substep ? 2 * volume / sums[SPEED_SUM] : to_real(0.0);
    wide dt = cell_dt(stage, now, sums[SPEED_SUM], report.stable_dt);
    if (is_substep)
        dt = dt * widen(share);
    real per_volume = inverse(volume);
    wide added = to_wide(0.0);
    if (stage->sources.count > 0) {
        added = source_rate(stage, cell);
        report.stable_dt = model_source_dt(&stage->physics, volume, narrow(added), report.stable_dt);
    }
    wide rate = widen(sums[0] * per_volume) + added;
    report.term[FF_SUM_MACH] = to_wide(0.0);
    if (PRECONDITIONS && stage->physics.preconditioned) {
        real step[STATES];
        report.term[FF_SUM_MACH] =
            widen(step_preconditioned(stage, now, cell, sums, sourced, volume, narrow(dt), step));
        FOR_EACH (k, STATES)
            after[k] = stored->state[k] + widen(step[k]);
        state_narrow(after, state);
    } else {
        /* What a weak force adds in a step would round away beside the state, but not beside the fluxes. */
        bool joins_fluxes = SINGLE && !CAN_BE_DRY;
        if (joins_fluxes)
            model_source(&stage->physics, sourced, volume, sums);
        after[0] = add_unbiased(now, stage->dither_pace[0], stored->state[0], dt * rate);
        FOR_EACH (k, STATES - 1)
            after[k + 1] = stored->state[k + 1] + widen(narrow(dt) * (sums[k + 1] * per_volume));
        state_narrow(after, state);
        if (STAGGERED) {
            FOR_EACH (k, FLUXED)
                sums[k] = sums[k] * per_volume;
            model_gather(sums, state);
        }
        floods_drive(stage, cell, before, narrow(dt), state);
        if (!joins_fluxes) {
            model_integrate_source(&stage->physics, sourced, narrow(dt), state);
            state_follow(state, after);
        }
    }
    report.fault = state_fault(state); /* a blend of physical states is physical */

    if (stage->index > 0) {
        blend_with_start(stage, now, stored->start, after);
        if (!stage->local_steps)
            rate = (after[0] - stored->start[0]) * now->per_dt;
    }
    wide taken = floods_infiltrate(stage, now, cell, past->data, narrow(added), after);
    report.term[FF_SUM_INFILTRATED] = stored->volume * taken;
    if (stage->floods.soil)
        rate = rate - taken * now->per_dt;
    if (stage->last && stage->restores_total)
        FOR_EACH (k, STATES)
            after[k] = after[k] * now->restoring;
    report.is_wet = narrow(after[0]) != 0;
    if (is_substep) {
        substep_end(stage, now, (int32_t)cell, share, after, &report);
    } else {
        double *out = state_buffer(stage, now, stage->writes);
        FOR_EACH (k, STATES)
            wide_store(out + k * stage->stride + cell, after[k]);
    }
    if (MULTIRATE && stage->multirate.tiers)
        report.stable_dt = (double)FF_SUBSTEPS * report.stable_dt;

    report.term[FF_SUM_TOTAL] = stored->volume * after[0];
    report.term[FF_SUM_RATE] = rate * rate;
    report.term[FF_SUM_ADDED] = stage->weight * stored->volume * added;
    return report;
}

/* The last phase of every back end. `gradients` are the cell's slopes, if it needs them. */
FF_INLINE cell_report cell_update(const ff_stage *stage, const ff_step_state *now, int64_t cell,
                                  const cell_stored *stored, const real *gradients, real sums[SUMS])
{
    cell_past past = cell_past_of(stored);
    source_cell sourced = {past.before, past.data, gradients};
    floods_add_corners(stage, cell, sums);
    if (HAS_VECTOR && is_axisymmetric(stage))
        sums_add_hoop(stage, &sourced, past.volume, sums);
    if (!stage->residual)
        return runge_kutta_stage(stage, now, cell, stored, &past, &sourced, sums);
    residual_store(stage, cell, &sourced, past.volume, sums);
    damping_store(stage, now, FF_DAMPING_SPEED, cell, sums[SPEED_SUM]);
    if (stage->stable_steps)
        store(stage->stable_steps + cell,
              stage->physics.numerics.cfl * 2 * past.volume /
                  speed_sum_with_source(stage, &sourced, past.volume, sums[SPEED_SUM]));
    cell_report nothing = {};
    return nothing;
}
