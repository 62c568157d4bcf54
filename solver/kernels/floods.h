/* The parts of a stage that only some floods have: see solver/physics/flood_model.h. For other models they
 * are empty. */
#pragma once

#include "solver/kernels/face_state.h"

#ifdef FF_FLOODS

enum { HAS_GATES = 1 };

/* `records` get those that are kept, brought up to date, and else zeros. */
FF_INLINE void records_find(const ff_stage *stage, double time, int64_t cell, const real state[STATES],
                            const real *auxiliary, real records[FF_RECORDS])
{
    FOR_EACH (k, FF_RECORDS)
        records[k] =
            stage->floods.records ? load(stage->floods.records + k * stage->stride + cell) : to_real(0.0);
    if (stage->floods.records)
        model_update_records(time, state, auxiliary, records);
}

FF_INLINE void rungs_update(const ff_stage *stage, double time, int64_t cell, real depth)
{
    double *rungs = stage->floods.rungs + cell;
    int64_t stride = stage->stride;
    real top = load(rungs + FF_RUNG_TOP * stride), wet = load(rungs + FF_RUNGS_WET * stride);
    if (!any((depth < FF_RUNG_DEPTH(top, wet)) |
             ((depth > FF_RUNG_DEPTH(top, wet + 1)) & (wet < (double)FF_RUNGS))))
        return;
    FF_KEEP_LOOP
    for (int i = 0; i < LANES; i++) {
        int count = (int)lane(wet, i);
        for (; count < FF_RUNGS && lane(depth, i) > FF_RUNG_DEPTH(lane(top, i), count + 1); count++) {
            double *first = rungs + (FF_RUNG_FIRST + count) * stride + i;
            *first = *first > 0 ? *first : time + 1;
            rungs[(FF_RUNG_LASTED + count) * stride + i] -= time;
        }
        for (; count > 0 && lane(depth, i) < FF_RUNG_DEPTH(lane(top, i), count); count--)
            rungs[(FF_RUNG_LASTED + count - 1) * stride + i] += time;
        rungs[FF_RUNGS_WET * stride + i] = count;
    }
}

FF_INLINE void floods_update_records(const ff_stage *stage, double time, int64_t cell,
                                     const real state[STATES], const real *auxiliary, mask counts)
{
    real records[FF_RECORDS];
    if (!stage->floods.records)
        return;
    if (STAGGERED && stage->floods.rungs)
        rungs_update(stage, time, cell, state[0]);
    records_find(stage, time, cell, state, auxiliary, records);
    FOR_EACH (k, FF_RECORDS) {
        double *own = stage->floods.records + k * stage->stride + cell;
        wide_store(own, wide_choose(counts, widen(records[k]), wide_load(own)));
    }
}

/* Before its auxiliary fields are brought up to date. The time that it has been wet runs up to now. */
FF_INLINE void floods_view(const ff_stage *stage, double time, int ahead, int64_t cell, cell_view *view)
{
    records_find(stage, time, cell, view->state, view->auxiliary, view->records);
    real since = view->records[FF_RECORD_WET_SINCE];
    view->records[FF_RECORD_WET_TIME] =
        view->records[FF_RECORD_WET_TIME] + choose(since > 0, (time + 1) - since, 0.0);
    view->soaked = stage->floods.soil
                       ? load(stage->floods.soaked + buffer_ahead(stage->now, ahead) * stage->stride + cell)
                       : to_real(0.0);
}

FF_INLINE void floods_drive(const ff_stage *stage, int64_t cell, const real before[STATES], real dt,
                            real after[STATES])
{
    if (!stage->floods.wind && stage->physics.constants.coriolis == 0)
        return;
    int32_t slot[LANES];
    indices_from((int)cell, slot);
    prescribed_data wind = {
        stage->floods.wind, stage->pool, stage->series_values, stage->index, slot, NULL, 0, NULL};
    model_drive(&stage->physics, before, stage->floods.wind ? prescribed_vec(&wind, 0) : vec_zero(), dt,
                after);
}

FF_INLINE void floods_add_corners(const ff_stage *stage, int64_t cell, real sums[SUMS])
{
    if (STAGGERED || !stage->corner_rows)
        return;
    int32_t place[LANES], some = 0;
    FOR_EACH (i, LANES)
        some |= place[i] = FF_CORNER_SUMS * stage->corner_rows[cell + i];
    if (some)
        FOR_EACH (k, FF_CORNER_SUMS)
            sums[k] = sums[k] + gather(stage->corner_sums + k, place);
}

/* Once a step, after its last stage. Returns the mean depth taken. */
FF_INLINE wide floods_infiltrate(const ff_stage *stage, const ff_step_state *now, int64_t cell,
                                 const real *data, real added, wide stored[STATES])
{
    if (!stage->floods.soil || !stage->last || stage->evaluates)
        return to_wide(0.0);
    wide soaked = wide_load(stage->floods.soaked + buffer_ahead(now, 0) * stage->stride + cell),
         taken = to_wide(0.0);
    real soil[FF_SOIL_VALUES], state[STATES];
    state_narrow(stored, state);
    if (any(state[0] > 0)) {
        FOR_EACH (k, FF_SOIL_VALUES)
            soil[k] = load(stage->floods.soil + k * stage->stride + cell);
        soil_intake intake =
            model_infiltrate(&stage->physics, data, soil, now->dt, now->dt * added, narrow(soaked), state);
        wide left = wide_choose(intake.depth < state[0], stored[0] - widen(intake.depth), to_wide(0.0));
        taken = wide_choose(state[0] > 0, stored[0] - left, to_wide(0.0));
        soaked = soaked + widen(real_min(narrow(taken) / intake.share, intake.capacity));
        left = wide_choose(state[0] > 0, left, stored[0]);
        model_transfer(-real_min(intake.depth, state[0]), state);
        state_follow(state, stored);
        stored[0] = left;
    }
    wide_store(stage->floods.soaked + buffer_ahead(now, stage->writes) * stage->stride + cell, soaked);
    return taken;
}

/* `flux` comes as that of an open face. */
FF_INLINE void gate_flux(const ff_stage *stage, const ff_step_state *now, const int32_t *index,
                         const face_frame *frame, const face_side *left, const face_side *right,
                         face_flux *flux)
{
    int32_t place[LANES];
    real gate[FF_GATE_VALUES];
    FOR_EACH (i, LANES)
        place[i] = index[i] * FF_GATE_VALUES;
    FOR_EACH (k, FF_GATE_VALUES) {
        wide value = wide_gather(stage->floods.gates + k, place);
        gate[k] =
            k == FF_GATE_CREST || k == FF_GATE_BREACH_FLOOR ? over_datum(left->center, value) : narrow(value);
    }
    mask is_weir = gate[FF_GATE_IS_WEIR] > 0;
    if (any(is_weir)) {
        face_flux over =
            model_weir_flux(&stage->physics, frame, gate,
                            stage->evaluates ? now->time : 0.5 * (now->time + now->end_time), left, right);
        *flux = choose_face_flux(is_weir, &over, flux);
    }
    real passed = stage->weight * through_face(stage, frame, flux->across[0][0]);
    FOR_EACH (i, LANES)
        stage->floods
            .gate_fluxes[(stage->index + stage->multirate.substep) * (int64_t)stage->floods.gate_count +
                         index[i]] = lane(passed, i);
}

#else

enum { HAS_GATES = 0, AUXILIARY_READ = AUXILIARY };

#define floods_update_records(...) ((void)0)
#define floods_view(...) ((void)0)
#define floods_add_corners(...) ((void)0)
#define floods_drive(...) ((void)0)
#define floods_infiltrate(...) to_wide(0.0)
#define gate_flux(...) ((void)0)

#endif
