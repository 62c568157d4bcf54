/* One item of a job about gates or links, on scalar lanes. Links act once a step, on the state that its last
 * stage has written, so they know exactly what there is to take. */
#pragma once

#include "solver/kernels/corner_job.h"
#include "solver/kernels/fields.h"

#ifdef FF_FLOODS

FF_INLINE void job_gate(const ff_stage *stage, const ff_job *job, int32_t item)
{
    double sum = 0;
    int rows = stage->multirate.tiers && stage_steps(stage) ? FF_SUBSTEPS : stage->index + 1;
    for (int64_t index = 0; index < rows; index++)
        sum += stage->floods.gate_fluxes[index * stage->floods.gate_count + job->crossings[item].gate];
    job->out[item] = job->crossings[item].sign * sum;
}

FF_INLINE void job_link_levels(const ff_stage *stage, const ff_job *job, int32_t item)
{
    const ff_link_member *member = job->links.members + item;
    double *values = job->links.values + item * (int64_t)FF_MEMBER_VALUES, state[STATES], data[ALL_CELL_DATA];
    FOR_EACH (k, FF_MEMBER_VALUES)
        values[k] = -DBL_MAX;
    if (member->cell == FF_NO_MEMBER)
        return;
    cell_data_load(stage, member->cell, data);
    FF_KEEP_LOOP
    for (int is_old = 1; is_old >= 0; is_old--) {
        state_load(stage, state_buffer(stage, stage->now, job->after_step && !is_old ? stage->writes : 0),
                   member->cell, state);
        cell_water water = model_water(&stage->physics, data, state);
        values[is_old ? FF_MEMBER_OLD_LEVEL : FF_MEMBER_LEVEL] = water.level;
        values[is_old ? FF_MEMBER_OLD_WET_AREA : FF_MEMBER_WET_AREA] =
            state[0] > 0 ? (member->area > 0 ? member->area : state[0]) * water.wet_share : 0;
    }
    double over = values[FF_MEMBER_LEVEL] - job->links.links[member->link].floor[member->end];
    values[FF_MEMBER_VOLUME] =
        member->share * real_max(real_min(state[0] * member->area, over * values[FF_MEMBER_WET_AREA]), 0.0);
    values[FF_MEMBER_MEMORY] = member->memory ? *member->memory : 0;
}

/* Its level is the mean over what is wet, or its lowest ground. Gauges count by their depths. `level` is the
 * place of that among the values. */
FF_INLINE ff_link_water end_water(const ff_links *links, const ff_link *link, int end, int level)
{
    ff_link_water water = {DBL_MAX, 0, 0, 0, 0};
    double above[2] = {0, 0}, weight[2] = {0, 0};
    for (int64_t i = link->first[end]; i < link->first[end + 1]; i++)
        if (links->members[i].area > 0)
            water.level = real_min(links->values[i * FF_MEMBER_VALUES + level], water.level);
    for (int64_t i = link->first[end]; i < link->first[end + 1]; i++) {
        const double *values = links->values + i * FF_MEMBER_VALUES;
        int is_gauge = links->members[i].area == 0;
        above[is_gauge] += values[level + 1] * (values[level] - water.level);
        weight[is_gauge] += values[level + 1];
        water.volume += values[FF_MEMBER_VOLUME];
        water.area += links->members[i].area;
    }
    water.gauged = water.level + (weight[1] > 0 ? above[1] / weight[1] : 0);
    water.level += weight[0] > 0 ? above[0] / weight[0] : 0;
    water.gauged = weight[1] > 0 ? water.gauged : water.level;
    water.wet_area = weight[0] > 0 ? weight[0] : water.area;
    return water;
}

/* It is switched by the state that the step began with, which stands whether or not the step will. One that
 * starts where it stops would chatter, so it always runs, and has that level as its floor. */
FF_INLINE double pump_wanted(const ff_stage *stage, const ff_job *job, int32_t item, bool *runs)
{
    const ff_link *link = job->links.links + item;
    ff_link_water sump = end_water(&job->links, link, 0, FF_MEMBER_OLD_LEVEL);
    int32_t slot = 0;
    prescribed_data rates = {
        job->links.wanted, stage->pool, stage->series_values, stage->index, &slot, NULL, 0, NULL};
    double wanted = prescribed(&rates, item),
           level = model_undisturbed_level(&stage->physics, &sump, *runs ? wanted : 0, 0);
    *runs = level >= link->start_level || link->start_level <= link->stop_level ||
            (*runs && level > link->stop_level);
    return *runs ? wanted : 0;
}

FF_INLINE void job_link_flow(const ff_stage *stage, const ff_job *job, int32_t item)
{
    const ff_links *links = &job->links;
    const ff_link *link = links->links + item;
    ff_link_water ends[] = {end_water(links, link, 0, FF_MEMBER_LEVEL),
                            end_water(links, link, 1, FF_MEMBER_LEVEL)};
    double dt = job->after_step ? stage->now->dt : 0, *memory = links->members[link->first[0]].memory;
    double last = links->values[link->first[0] * (int64_t)FF_MEMBER_VALUES + FF_MEMBER_MEMORY];
    bool is_pump = link->barrels == 0, runs = last > 0;
    double discharge = model_link_discharge(&stage->physics, link, ends,
                                            is_pump ? pump_wanted(stage, job, item, &runs) : last, dt,
                                            job->after_step ? stage->now->whole_dt : 0);
    job->slots[item].value = discharge;
    if (memory && job->after_step)
        *memory = is_pump ? runs : discharge;
    FOR_EACH (end, 2) {
        double gain = (end ? dt : -dt) * discharge;
        for (int64_t i = link->first[end]; i < link->first[end + 1]; i++)
            links->gains[i] =
                gain < 0 ? gain * (links->values[i * FF_MEMBER_VALUES + FF_MEMBER_VOLUME] / ends[end].volume)
                         : gain * (links->members[i].area / ends[end].area);
    }
}

FF_INLINE void job_link_change(const ff_stage *stage, const ff_job *job, int32_t item)
{
    const ff_link_member *member = job->links.members + item;
    double state[STATES], *buffer = state_buffer(stage, stage->now, stage->writes), gain = 0;
    if (!member->is_first || !job->after_step)
        return;
    for (int32_t i = item; i != FF_NO_MEMBER; i = job->links.members[i].next)
        gain += job->links.gains[i];
    state_load(stage, buffer, member->cell, state);
    model_transfer(gain / member->area, state);
    state_store(stage, buffer, member->cell, state);
}

FF_INLINE void job_flood(const ff_stage *stage, const ff_job *job, int32_t item)
{
    if (job->after_step && stage->now->halted)
        return;
    if (job->kind == FF_JOB_CORNERS)
        job_corners(stage, job, item);
    else if (job->kind == FF_JOB_GATES)
        job_gate(stage, job, item);
    else if (job->kind == FF_JOB_LINK_LEVELS)
        job_link_levels(stage, job, item);
    else if (job->kind == FF_JOB_LINK_FLOWS)
        job_link_flow(stage, job, item);
    else
        job_link_change(stage, job, item);
}

#else

#define job_flood(...) ((void)0)

#endif
