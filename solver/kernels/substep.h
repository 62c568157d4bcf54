/* What a stage does differently as one of the substeps of solver/kernels/multirate.h. */
#pragma once

#include "solver/kernels/residual.h"

enum { MULTIRATE = CAN_BE_DRY && !STAGGERED };

FF_INLINE bool stage_is_substep(const ff_stage *stage)
{
    return MULTIRATE && stage->multirate.tiers && stage_steps(stage);
}

/* Of the whole step, that a cell of each tier takes at once. */
FF_INLINE real step_shares(const ff_tier *tiers, const int32_t index[LANES])
{
    float shares[LANES];
    FOR_EACH (i, LANES)
        shares[i] = (float)(1 << tiers[index[i]].own) * (1.0f / FF_SUBSTEPS);
    return load_floats(shares);
}

FF_INLINE real own_step_shares(const ff_stage *stage, int32_t cell)
{
    int32_t index[LANES];
    indices_from(cell, index);
    return step_shares(stage->multirate.tiers, index);
}

/* Whether spans of that share end with this substep. */
FF_INLINE mask span_ends(const ff_stage *stage, real share)
{
    return share <= (float)(1 << ending_tier(stage->multirate.substep)) * (1.0f / FF_SUBSTEPS);
}

/* Whether a substep has no use for any of these cells, since none has a face that is due. */
FF_INLINE bool cells_wait(const ff_stage *stage, const ff_tier *tiers)
{
    if (!stage_is_substep(stage))
        return false;
    bool wait = true;
    FOR_EACH (i, LANES)
        wait &= tiers[i].quickest > ending_tier(stage->multirate.substep);
    return wait;
}

/* What a face's flux counts for in this substep, from its cells' shares. */
FF_INLINE real face_share(const ff_stage *stage, real left, real right)
{
    real share = real_min(left, right);
    return choose(span_ends(stage, share), share, 0.0);
}

/* Where cells are in the state buffers, as `substep` begins. */
FF_INLINE void state_places(const ff_stage *stage, const ff_step_state *now, int substep,
                            const int32_t index[LANES], int32_t place[LANES])
{
    FOR_EACH (i, LANES)
        place[i] = buffer_ahead(now, tier_buffer(stage->multirate.tiers[index[i]].own, substep)) * STATES *
                       (int32_t)stage->stride +
                   index[i];
}

FF_INLINE void substep_state_load(const ff_stage *stage, const ff_step_state *now, const int32_t index[LANES],
                                  wide state[STATES])
{
    int32_t place[LANES];
    state_places(stage, now, stage->multirate.substep, index, place);
    FOR_EACH (k, STATES)
        state[k] = wide_gather(stage->states + k * stage->stride, place);
}

/* Only of the cells whose span ends. */
FF_INLINE void substep_state_store(const ff_stage *stage, const ff_step_state *now, int32_t cell,
                                   const wide state[STATES])
{
    int32_t index[LANES], place[LANES];
    int ending = ending_tier(stage->multirate.substep);
    indices_from(cell, index);
    state_places(stage, now, stage->multirate.substep + 1, index, place);
    FOR_EACH (i, LANES)
        if (stage->multirate.tiers[cell + i].own <= ending)
            FOR_EACH (k, STATES)
                stage->states[k * stage->stride + place[i]] = wide_lane(state[k], i);
}

/* Adds the substep's sums to those pending. Where a cell's span ends, they become its means over that. */
FF_INLINE void sums_over_span(const ff_stage *stage, int64_t cell, real share, real sums[SUMS])
{
    mask ends = span_ends(stage, share);
    FOR_EACH (k, FLUXED) {
        double *pending = stage->multirate.pending + k * stage->stride + cell;
        real before = load(pending), sum = before + sums[k], after = choose(ends, 0.0, sum);
        if (any(after != before))
            store(pending, after);
        sums[k] = sum * inverse(share);
    }
}
