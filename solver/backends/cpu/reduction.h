/* Collects the cells' reports of one part of the mesh, on one thread of the host. */
#pragma once

#include <math.h>

#include "solver/kernels/runge_kutta.h"

/* Terms that wait to be added, for each sum. */
enum { MAX_WAITING = 256 };

typedef struct {
    ff_exact *sums;
    ff_least stable;
    uint64_t fault;
    int waiting; /* groups of lanes */
    wide (*terms)[MAX_WAITING / LANES];
} host_reduce;

/* `terms` is room for FF_STEP_SUMS rows. */
FF_INLINE host_reduce reduction_begin(const ff_stage *stage, int worker, wide (*terms)[MAX_WAITING / LANES])
{
    host_reduce term = {stage->reductions.sums + worker * FF_STEP_SUMS, ff_least_none(), 0, 0, terms};
    return term;
}

FF_INLINE double lanes_total(wide x)
{
    double total = 0;
    FOR_EACH (i, LANES)
        total += wide_lane(x, i);
    return total;
}

/* Rounds the terms to a grid so coarse that their sum is exact, adds that, and leaves what the rounding took
 * (Rump, Ogita and Oishi 2008, SIAM J. Sci. Comput. 31). `size` is the sum of their magnitudes, and so is
 * what it returns. */
FF_INLINE double add_leading_parts(ff_exact *sum, wide *terms, int count, double size)
{
    int exponent;
    frexp(size, &exponent);
    wide grid = to_wide(ldexp(4, exponent)), parts = to_wide(0.0), left = to_wide(0.0);
    for (int i = 0; i < count; i++) {
        wide part = (grid + terms[i]) - grid;
        terms[i] = terms[i] - part;
        parts = parts + part;
        left = left + wide_abs(terms[i]);
    }
    ff_exact_add(sum, lanes_total(parts));
    return lanes_total(left);
}

/* Vector lanes take the terms slice by slice. What is very small, very large or not finite goes term by term.
 */
static __attribute__((noinline)) void add_exactly(ff_exact *sum, wide *terms, int count)
{
    wide sizes = to_wide(0.0);
    for (int i = 0; i < count; i++)
        sizes = sizes + wide_abs(terms[i]);
    double size = lanes_total(sizes);
    for (int slice = 0; LANES > 1 && slice < 6 && size > 1e-280 && size < 1e280; slice++)
        size = add_leading_parts(sum, terms, count, size);
    for (int i = 0; size != 0 && i < count; i++)
        FOR_EACH (k, LANES)
            ff_exact_add(sum, wide_lane(terms[i], k));
}

FF_INLINE void reduction_flush(host_reduce *term, const ff_stage *stage)
{
    FOR_EACH (sum, FF_STEP_SUMS)
        if (stage_reduces(stage, sum))
            add_exactly(term->sums + sum, term->terms[sum], term->waiting);
    term->waiting = 0;
}

FF_INLINE void reduction_add(host_reduce *term, const ff_stage *stage, int32_t first,
                             const cell_report *report)
{
    int count = stage->cells - first < LANES ? stage->cells - first : LANES;
    if (any(report->fault != 0))
        for (int i = 0; i < count; i++) {
            uint64_t fault = fault_code(stage->index, stage->number[first + i], (int)lane(report->fault, i));
            if (lane(report->fault, i) != 0 && fault > term->fault)
                term->fault = fault;
        }
    static const double lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    FOR_EACH (sum, FF_STEP_SUMS)
        if (stage_reduces(stage, sum))
            term->terms[sum][term->waiting] = count == LANES ? report->term[sum]
                                                             : wide_choose(load(lane_numbers) < (double)count,
                                                                           report->term[sum], to_wide(0.0));
    if (++term->waiting == MAX_WAITING / LANES)
        reduction_flush(term, stage);
    if (stage->last && any(unless(report->stable_dt > term->stable.value)))
        for (int i = 0; i < count; i++)
            term->stable =
                ff_least_of(term->stable, (ff_least){lane(report->stable_dt, i), stage->number[first + i]});
}

FF_INLINE void reduction_end(host_reduce *term, const ff_stage *stage, int part)
{
    reduction_flush(term, stage);
    if (stage->last)
        stage->reductions.stable[part] = term->stable;
    if (term->fault) {
#pragma omp critical(ff_fault)
        if (term->fault > *stage->reductions.fault)
            *stage->reductions.fault = term->fault;
    }
}
