/* The scalar kernels that all back ends run on the host. They are compiled with the reference's. */
#pragma once

#include "solver/kernels/jobs.h"
#include "solver/kernels/runge_kutta.h"

static inline int32_t set_initial(const ff_physics *physics, const ff_location *locations, const double *pool,
                                  int32_t count, const double *data, double *out)
{
    int32_t bad = count;
#pragma omp parallel for reduction(min : bad) if (count > 20000)
    for (int32_t cell = 0; cell < count; cell++) {
        prescribed_data inputs = {locations, pool, &(const double){1}, 0, &cell, NULL, 0, NULL};
        cell_view view;
        FOR_EACH (k, CELL_DATA)
            view.data[k] = data[k * (int64_t)count + cell];
        model_initial(physics, &inputs, &view);
        if (state_fault(view.state) != FF_FAULT_NONE && cell < bad)
            bad = cell;
        FOR_EACH (k, STATES)
            out[k * (int64_t)count + cell] = view.state[k];
        FOR_EACH (k, AUXILIARY)
            out[(STATES + k) * (int64_t)count + cell] = view.auxiliary[k];
    }
    return bad < count ? bad : -1;
}

static inline void halve_face_data(double *data, int64_t faces)
{
    FOR_EACH (k, FACE_DATA) {
#pragma omp parallel for if (faces > 20000)
        for (int64_t face = 0; face < faces; face++) {
            real halves[2];
            model_halve_face_datum(k, data[k * faces + face], halves);
            float pair[2] = {(float)halves[0], (float)halves[1]};
            if (STAGGERED && k == 0) /* as real_index has it */
                memcpy(pair, &(int32_t){(int32_t)halves[0]}, sizeof *pair);
            memcpy(data + k * faces + face, pair, sizeof pair);
        }
    }
}

static inline void run_job(const ff_stage *stage, const ff_job *job, int threads)
{
#pragma omp parallel num_threads(threads) if (job->count > 4096)
    {
        /* These two are short and run in every step, so they have loops of their own. */
        const ff_stage own_stage = *stage;
        const ff_job own = *job;
        if (own.kind == FF_JOB_SPREAD_SPEED) { // NOLINT(bugprone-branch-clone): it cannot see into the loops
#pragma omp for schedule(static) nowait
            for (int32_t item = 0; item < own.count; item++)
                job_spread_speed(&own_stage, &own, item);
        } else if (own.kind == FF_JOB_TIERS) {
#pragma omp for schedule(static) nowait
            for (int32_t item = 0; item < own.count; item++)
                job_tier(&own_stage, &own, item);
        } else {
#pragma omp for schedule(static) nowait
            for (int32_t item = 0; item < own.count; item++)
                job_item(stage, job, item);
        }
    }
}
