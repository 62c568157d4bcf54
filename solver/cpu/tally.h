/* Collects the cells' reports of one part of the mesh, on one thread of the host. */
#ifndef FF_SOLVER_CPU_TALLY_H
#define FF_SOLVER_CPU_TALLY_H

#include "solver/physics/update.h"

typedef struct {
    ff_exact *sums;
    ff_least stable;
    uint64_t fault;
} host_tally;

FF_INLINE host_tally tally_begin(const ff_stage *stage, int worker)
{
    host_tally tally = {stage->tallies.sums + worker * FF_TALLY_COUNT, ff_least_none(), 0};
    return tally;
}

FF_INLINE void tally_add(host_tally *tally, const ff_stage *stage, int32_t first, const cell_report *report)
{
    int count = stage->cells - first < LANES ? stage->cells - first : LANES;
    if (any(report->fault != 0))
        for (int i = 0; i < count; i++) {
            uint64_t fault = fault_code(stage->index, stage->number[first + i], (int)lane(report->fault, i));
            if (lane(report->fault, i) != 0 && fault > tally->fault)
                tally->fault = fault;
        }
    FOR_EACH (sum, FF_TALLY_COUNT)
        for (int i = 0; i < count && stage_tallies(stage, sum); i++)
            ff_exact_add(tally->sums + sum, lane(report->tally[sum], i));
    if (stage->last && any(unless(report->stable_dt > tally->stable.value)))
        for (int i = 0; i < count; i++)
            tally->stable =
                ff_least_of(tally->stable, (ff_least){lane(report->stable_dt, i), stage->number[first + i]});
}

FF_INLINE void tally_end(const host_tally *tally, const ff_stage *stage, int part)
{
    stage->tallies.stable[part] = tally->stable;
    if (tally->fault) {
#pragma omp critical(ff_fault)
        if (tally->fault > *stage->tallies.fault)
            *stage->tallies.fault = tally->fault;
    }
}

#endif
