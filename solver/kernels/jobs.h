/* One item of a job of solver/kernels/job.h, on scalar lanes. */
#pragma once

#include "solver/kernels/convergence_job.h"
#include "solver/kernels/fields.h"
#include "solver/kernels/flood_jobs.h"
#include "solver/kernels/stability_job.h"
#include "solver/kernels/tier_jobs.h"
#include "solver/kernels/time_average_job.h"

FF_INLINE cell_view job_cell(const ff_stage *stage, const ff_job *job, int32_t cell)
{
    cell_view view;
    view_load(stage, job, cell, &view);
    FOR_EACH (p, PRIMITIVES)
        view.gradient[p] = job->with_gradients ? job_gradient(stage, job, cell, p) : vec_zero();
    return view;
}

FF_INLINE double job_component(const ff_stage *stage, const ff_job *job, int32_t cell, int field,
                               int component, const ff_spot *spot)
{
    cell_view view = job_cell(stage, job, cell);
    view.spot = spot;
    double value[3];
    view_field(stage, &view, field, value);
    return component == 0 ? value[0] : component == 1 ? value[1] : value[2];
}

FF_INLINE void job_fields(const ff_stage *stage, const ff_job *job, int32_t cell)
{
    cell_view view = job_cell(stage, job, cell);
    int64_t place = job->place ? job->place[cell] : cell;
    double weight = job->by_volume ? stage->volume[cell] : 1;
    for (int i = 0; i < job->column_count; i++) {
        ff_column column = job->columns[i];
        double value[3], *out = job->out + column.offset + place * column.pitch;
        view_field(stage, &view, column.field, value);
        if (job->stable_steps && column.field == job->step_field)
            value[0] = job->stable_steps[cell];
        FOR_EACH (c, 3)
            if (c >= column.first && c < column.first + column.count)
                out[(c - column.first) * column.spacing] = weight * value[c];
    }
}

FF_INLINE void job_member(const ff_stage *stage, const ff_job *job, int32_t item)
{
    int32_t cell = job->listed[item];
    cell_view view = job_cell(stage, job, cell);
    double *out = job->out + item;
    for (int i = 0; i < job->column_count; i++) {
        double value[3];
        view_field(stage, &view, job->columns[i].field, value);
        FOR_EACH (c, 3)
            if (c < job->columns[i].count) {
                *out = stage->volume[cell] * value[c];
                out += job->count;
            }
    }
}

FF_INLINE void job_error(const ff_stage *stage, const ff_job *job, int32_t cell)
{
    int64_t row = job->count;
    double error = real_abs(job_component(stage, job, cell, job->columns->field, job->columns->first, NULL) -
                            job->exact[cell]);
    job->out[FF_ERROR_L1 * row + cell] = stage->volume[cell] * error;
    job->out[FF_ERROR_L2 * row + cell] = stage->volume[cell] * square(error);
    job->out[FF_ERROR_NEGATED * row + cell] = -error;
}

/* Friction is whatever momentum the face passes beyond its pressure. */
FF_INLINE void job_force(const ff_stage *stage, const ff_job *job, int32_t item)
{
    const ff_surface_face *face = job->surface + item;
    const double *boundary_fluxes = stage->boundary_fluxes + face->number;
    int64_t faces = stage->boundary_faces, row = job->count;
    double pressure = boundary_fluxes[STATES * faces] / face->area, total[3];
    FOR_EACH (a, 3) {
        double pushed = (pressure - job->ambient_pressure) * face->area_normal[a];
        double rubbed =
            DIFFUSIVE && a < AXES ? boundary_fluxes[(1 + a) * faces] - pressure * face->area_normal[a] : 0;
        job->out[(FF_FORCE_PRESSURE + a) * row + item] = pushed;
        job->out[(FF_FORCE_FRICTION + a) * row + item] = rubbed;
        total[a] = pushed + rubbed;
    }
    FOR_EACH (a, 3)
        job->out[(FF_FORCE_MOMENT + a) * row + item] =
            face->arm[(a + 1) % 3] * total[(a + 2) % 3] - face->arm[(a + 2) % 3] * total[(a + 1) % 3];
}

FF_INLINE void site_values(const ff_stage *stage, const ff_job *job, const ff_surface_site *site,
                           double values[FF_SITE_ROWS])
{
    const double *fluxes = job->boundary_fluxes + site->number;
    int64_t faces = stage->boundary_faces;
    double told[FF_SURFACE_VALUES], along = 0;
    FOR_EACH (k, FF_SURFACE_VALUES)
        told[k] = k < SURFACE_VALUES ? fluxes[(STATES + k) * faces] / site->area : 0;
    double pressure = told[FF_SURFACE_PRESSURE];
    bool rubs = DIFFUSIVE && (job->with_convection || fluxes[0] == 0);
    FOR_EACH (a, 3) {
        values[FF_SITE_FRICTION + a] =
            rubs && a < AXES ? fluxes[(1 + a) * faces] / site->area + pressure * site->normal[a] : 0;
        along += values[FF_SITE_FRICTION + a] * site->downstream[a];
    }
    values[FF_SITE_PRESSURE] = pressure;
    values[FF_SITE_TEMPERATURE] = told[FF_SURFACE_TEMPERATURE];
    values[FF_SITE_HEAT_FLUX] = told[FF_SURFACE_HEAT_FLUX];
    values[FF_SITE_Y_PLUS] = told[FF_SURFACE_Y_PLUS];
    if (site->dynamic_pressure > 0) {
        values[FF_SITE_CP] = (pressure - site->ambient_pressure) / site->dynamic_pressure;
        values[FF_SITE_CF] = along / site->dynamic_pressure;
    }
}

FF_INLINE void job_surface(const ff_stage *stage, const ff_job *job, int32_t item)
{
    double values[FF_SITE_ROWS], *out = job->out + job->offset;
    int64_t row = job->count;
    FOR_EACH (k, FF_SITE_ROWS)
        values[k] = job->missing;
    if (job->boundary_fluxes)
        site_values(stage, job, job->sites + item, values);
    FOR_EACH (k, FF_SITE_ROWS) {
        int axis = k - FF_SITE_FRICTION;
        out[axis >= 0 && axis < 3 ? FF_SITE_FRICTION * row + 3 * (int64_t)item + axis : k * row + item] =
            values[k];
    }
}

FF_INLINE void job_item(const ff_stage *stage, const ff_job *job, int32_t item)
{
    switch (job->kind) {
    case FF_JOB_FIELDS:
        job_fields(stage, job, item);
        break;
    case FF_JOB_MEMBERS:
        job_member(stage, job, item);
        break;
    case FF_JOB_FLUXES:
        for (int64_t row = 0; row < job->column_count; row++)
            job->out[row * job->count + item] =
                stage->boundary_fluxes[row * stage->boundary_faces + job->listed[item]];
        break;
    case FF_JOB_PROBES: {
        ff_probe probe = job->probes[item];
        job->slots[probe.slot].value = job_component(stage, job, probe.cell, probe.field, probe.component,
                                                     probe.has_spot ? &probe.spot : NULL);
        break;
    }
    case FF_JOB_ERROR:
        job_error(stage, job, item);
        break;
    case FF_JOB_FORCE:
        job_force(stage, job, item);
        break;
    case FF_JOB_SURFACE:
        job_surface(stage, job, item);
        break;
    case FF_JOB_RESIDUAL:
        job_residual(stage, job, item);
        break;
    case FF_JOB_STABILITY:
        job_stability(stage, job, item);
        break;
    case FF_JOB_TIME_AVERAGE:
        job_time_average(stage, job, item);
        break;
    case FF_JOB_CORNERS:
    case FF_JOB_GATES:
    case FF_JOB_LINK_LEVELS:
    case FF_JOB_LINK_FLOWS:
    case FF_JOB_LINK_CHANGES:
        job_flood(stage, job, item);
        break;
    case FF_JOB_SPREAD_SPEED:
        job_spread_speed(stage, job, item);
        break;
    case FF_JOB_TIERS:
        job_tier(stage, job, item);
        break;
    case FF_JOB_SPLIT:
        job->out[item] = real_max(-stage->boundary_fluxes[item], 0.0);
        job->out[(int64_t)job->count + item] = real_max(stage->boundary_fluxes[item], 0.0);
        break;
    }
}
