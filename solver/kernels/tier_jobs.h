/* Sorts the cells into the tiers of solver/kernels/multirate.h, before each step. A wave may cross about
 * three cells within it, so each cell goes by the highest speed that near. */
#pragma once

#include "solver/kernels/job.h"

FF_INLINE void job_spread_speed(const ff_stage *stage, const ff_job *job, int32_t cell)
{
    const ff_tier_pass *pass = &job->tier_pass;
    double speed = pass->from[cell];
    for (int32_t at = pass->start[cell]; at < pass->start[cell + 1]; at++) {
        double beside = pass->from[pass->neighbours[at]];
        speed = beside > speed ? beside : speed;
    }
    job->out[cell] = pass->gives_rate ? speed / stage->multirate.sizes[cell] : speed;
    if (stage->multirate.due && cell < stage->reductions.parts)
        stage->multirate.due[cell] = 0;
}

/* `rate` is 1 over a cell's stable step. */
FF_INLINE int tier_of(const ff_stage *stage, double rate)
{
    double courant = rate * stage->now->dt;
    int tier = 0;
    FF_UNROLL
    for (int higher = 0; higher < FF_TOP_TIER; higher++)
        tier += courant <= stage->physics.numerics.cfl * (1 << higher);
    return tier;
}

/* Substeps bring these up to date before the step stands, so a retake starts from a copy. */
FF_INLINE void save_or_restore(const ff_stage *stage, int32_t cell)
{
    FOR_EACH (k, AUXILIARY + FF_RECORDS) {
        if (k >= AUXILIARY && !stage->floods.records)
            return;
        double *saved = stage->multirate.saved + k * stage->stride + cell;
        double *own = cell + (k < AUXILIARY ? stage->auxiliary + k * stage->stride
                                            : stage->floods.records + (k - AUXILIARY) * stage->stride);
        if (stage->now->retakes)
            *own = *saved;
        else
            *saved = *own;
    }
}

/* For ghosts and padding too. A tile runs whenever one of its faces is due. */
FF_INLINE void job_tier(const ff_stage *stage, const ff_job *job, int32_t cell)
{
    const ff_tier_pass *pass = &job->tier_pass;
    double rate = pass->from[cell];
    ff_tier tier = {(uint8_t)tier_of(stage, rate), 0};
    bool is_own = cell < stage->cells;
    if (is_own) {
        save_or_restore(stage, cell);
        for (int32_t at = pass->start[cell]; at < pass->start[cell + 1]; at++) {
            double beside = pass->from[pass->neighbours[at]];
            rate = beside > rate ? beside : rate;
        }
        tier.quickest = (uint8_t)tier_of(stage, rate);
    }
    stage->multirate.tiers[cell] = tier;
    if (!is_own || !stage->multirate.due)
        return;
    uint32_t *due = stage->multirate.due + stage->awake.tile_of[(uint32_t)cell / FF_TILE_ALIGNMENT],
             bit = 1u << tier.quickest;
    if (!(FF_ON_DEVICE(*due, __atomic_load_n(due, __ATOMIC_RELAXED)) & bit))
        FF_ON_DEVICE(atomicOr(due, bit), __atomic_fetch_or(due, bit, __ATOMIC_RELAXED));
}
