/* One item of FF_JOB_RESIDUAL, on scalar lanes. solver/monitors/residual.c sums and judges its rows. */
#pragma once

#include "solver/kernels/job.h"
#include "solver/kernels/residual.h"
#include "solver/physics/residual_scales.h"

/* A state stops moving once its change rounds away, and the fluxes of a few faces add errors of that size. */
FF_INLINE double beyond_round_off(double amount, double terms)
{
    return real_max(real_abs(amount) - 2 * DBL_EPSILON * terms, 0.0);
}

FF_INLINE vec job_gradient(const ff_stage *stage, const ff_job *job, int32_t cell, int primitive)
{
    vec gradient;
    FOR_EACH (a, AXES) {
        int k = primitive * AXES + a, in_run = k % job->slope_run;
        int64_t row = (int64_t)(cell / job->slope_group) * job->slope_pitch + (k - in_run);
        int64_t place = row * job->slope_group + cell % job->slope_group * job->slope_run + in_run;
        gradient.at[a] = stage->physics.numerics.precision == FF_SINGLE_PRECISION
                             ? ((const float *)stage->slopes)[place]
                             : stage_slopes(stage)[place];
    }
    return gradient;
}

/* What acts inside the cell, per unit of time. */
FF_INLINE void residual_sources(const ff_stage *stage, const ff_job *job, int32_t index,
                                const residual_cell *cell, double sources[STATES])
{
    double volume = stage->volume[index], after[STATES], gradients[GRADIENTS];
    FOR_EACH (p, SOURCE_GRADIENTS * PRIMITIVES)
        vec_put(job_gradient(stage, job, index, p), gradients + p * AXES);
    source_cell sourced = {cell->state, cell->data, gradients};
    FOR_EACH (k, STATES)
        after[k] = cell->state[k];
    model_integrate_source(&stage->physics, &sourced, volume / cell->turnover, after);
    FOR_EACH (k, STATES)
        sources[k] = (after[k] - cell->state[k]) * cell->turnover;
    sources[0] += volume * source_rate(stage, index);
}

/* The sum of area * |n_a| is at most the root of the sums of area and of area * n_a^2. */
FF_INLINE vec facing_areas(const ff_stage *stage, int32_t index)
{
    vec facing;
    double surface = 0;
    FOR_EACH (a, AXES)
        surface += facing.at[a] = stage->shapes[FF_SHAPE_FACING(a, a) * stage->stride + index];
    FOR_EACH (a, AXES)
        facing.at[a] = real_sqrt(surface * facing.at[a]);
    return facing;
}

/* Where all cells take one step, its change is the residual, and the stages need store nothing. */
FF_INLINE void residual_of_cell(const ff_stage *stage, const ff_job *job, int32_t index)
{
    const ff_step_state *now = stage->now;
    residual_cell cell;
    cell.length = job->flow_length;
    cell.face_area = job->face_area;
    cell.preconditioned = PRECONDITIONS && stage->physics.preconditioned;
    cell.beta = cell.preconditioned ? real_min(now->beta_cutoff, 1.0) : 1;
    cell.facing = cell.preconditioned ? facing_areas(stage, index) : vec_zero();
    cell.turnover = stage->volume[index] * now->per_dt;
    if (stage_stores_sums(stage))
        cell.turnover = real_max(stage->sums[SPEED_SUM * stage->stride + index], DBL_MIN);
    state_load(stage, state_buffer(stage, now, job->after_step ? stage->writes : 0), index, cell.state);
    cell_data_load(stage, index, cell.data);

    double net[STATES], sources[STATES], sourced[EQUATIONS] = {0}, terms[EQUATIONS] = {0};
    residual_sources(stage, job, index, &cell, sources);
    FOR_EACH (k, CONSERVED) {
        int64_t at = k * stage->stride + index;
        net[k] = stage_stores_sums(stage) ? stage->sums[at] + sources[k]
                                          : (cell.state[k] - state_buffer(stage, now, 0)[at]) * cell.turnover;
        sourced[equation_of(k)] += real_abs(sources[k]);
    }
    residual_scales scales = model_residual_scales(&stage->physics, &cell, net);
    sourced[HEATED_EQUATION] += scales.conducted * job->cell_volume;

    double *out = job->out + index;
    int64_t row = stage->cells;
    FOR_EACH (k, CONSERVED) {
        double size = beyond_round_off(net[k], scales.terms[k]);
        terms[equation_of(k)] += scales.terms[k];
        out[FF_RESIDUAL_SIZE(k) * row] = size;
        out[FF_RESIDUAL_NET(k) * row] = net[k] < 0 ? -size : size;
    }
    FOR_EACH (e, EQUATIONS) {
        out[FF_RESIDUAL_FLUX(CONSERVED, e) * row] = scales.flux[e];
        out[FF_RESIDUAL_SOURCE(CONSERVED, e) * row] = sourced[e];
        out[FF_RESIDUAL_TERMS(CONSERVED, e) * row] = terms[e];
    }
    out[FF_RESIDUAL_WAVE_FLUX(CONSERVED, EQUATIONS) * row] = scales.wave_flux;
}

/* The face's own pressure is left out of the momentum: most of it is the level of the whole flow. */
FF_INLINE void residual_of_face(const ff_stage *stage, const ff_job *job, int32_t item)
{
    const ff_surface_face *face = job->surface + item;
    const double *boundary_fluxes = stage->boundary_fluxes + face->number;
    int64_t faces = stage->boundary_faces, row = job->count - stage->cells;
    double pushing = boundary_fluxes[STATES * faces], crossing[EQUATIONS] = {0};
    FOR_EACH (k, CONSERVED)
        crossing[equation_of(k)] +=
            equation_of(k) != 1 ? real_abs(boundary_fluxes[k * faces])
                                : beyond_round_off(boundary_fluxes[k * faces] -
                                                       pushing / face->area * face->area_normal[(k + 2) % 3],
                                                   8 * real_abs(pushing));
    double *out = job->out + FF_RESIDUAL_ROWS(CONSERVED, EQUATIONS) * (int64_t)stage->cells + item;
    FOR_EACH (e, EQUATIONS)
        out[e * row] = crossing[e];
}

FF_INLINE void job_residual(const ff_stage *stage, const ff_job *job, int32_t item)
{
    if (item < stage->cells)
        residual_of_cell(stage, job, item);
    else
        residual_of_face(stage, job, item - stage->cells);
}
