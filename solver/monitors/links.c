/* Culverts and pumps: they move their water after each step's last stage, and leave their discharges in the
 * record. */
#include <stdlib.h>

#include "solver/monitors/monitors.h"
#include "solver/space/order.h"

static int32_t count_members(const ff_problem *problem)
{
    return problem->links[problem->link_count - 1].link.first[2];
}

typedef struct {
    int32_t cell, member;
    bool is_gauge;
} sorted_member;

static int compare_members(const void *left, const void *right)
{
    const sorted_member *a = left, *b = right;
    if (a->cell != b->cell)
        return (a->cell > b->cell) - (a->cell < b->cell);
    return a->is_gauge != b->is_gauge ? a->is_gauge - b->is_gauge : a->member - b->member;
}

/* A link's memory is kept for its first cell, in a row for each link that begins there. */
static ff_status place_memory(ff_space *space, int nth, ff_link_member *member, double **rows,
                              ff_error *error)
{
    if (!rows[nth]) {
        FF_TRY(FF_SPACE_ARRAY(space, rows[nth], space->stage.stride, NULL, error));
        FF_TRY(space_keep(space, rows[nth], error, "link_memory_%d", nth));
    }
    member->memory = member->cell == FF_NO_MEMBER ? NULL : rows[nth] + member->cell;
    return FF_OK;
}

/* Ends that share a cell share its water evenly. */
static ff_status join_members(ff_space *space, const sorted_member *sorted, ff_link_member *members,
                              double **rows, ff_error *error)
{
    const ff_problem *problem = space->problem;
    for (int32_t first = 0, end = 0, count = count_members(problem); first < count; first = end) {
        while (end < count && sorted[end].cell == sorted[first].cell)
            end++;
        int32_t sharing = 0;
        while (first + sharing < end && !sorted[first + sharing].is_gauge)
            sharing++;
        for (int32_t i = first, rows_used = 0; i < end; i++) {
            ff_link_member *member = members + sorted[i].member;
            member->is_first = i == first && sharing > 0 && member->cell != FF_NO_MEMBER;
            member->next = i + 1 < first + sharing ? sorted[i + 1].member : FF_NO_MEMBER;
            member->share = sorted[i].is_gauge ? 0 : 1.0 / sharing;
            if (problem->links[member->link].link.first[0] == sorted[i].member)
                FF_TRY(place_memory(space, rows_used++, member, rows, error));
        }
    }
    return FF_OK;
}

static ff_status place_members(ff_space *space, ff_links *links, ff_error *error)
{
    const ff_problem *problem = space->problem;
    int32_t count = count_members(problem);
    FF_SCOPED int32_t *position = NULL;
    FF_SCOPED ff_link_member *members = NULL;
    FF_SCOPED sorted_member *sorted = NULL;
    FF_SCOPED double **rows = NULL;
    FF_TRY(order_invert(space, &position, error));
    FF_TRY(FF_NEW(members, count, error));
    FF_TRY(FF_NEW(sorted, count, error));
    FF_TRY(FF_NEW(rows, problem->link_count, error));
    for (int32_t i = 0; i < count; i++) {
        ff_link_cell it = problem->link_cells[i];
        int32_t own = order_find_own(space->mesh, it.cell);
        members[i] = (ff_link_member){.cell = own == FF_NO_CELL ? FF_NO_MEMBER : position[own],
                                      .link = it.link,
                                      .end = it.end,
                                      .area = it.area};
        sorted[i] = (sorted_member){it.cell, i, it.area == 0};
    }
    qsort(sorted, (size_t)count, sizeof *sorted, compare_members);
    FF_TRY(join_members(space, sorted, members, rows, error));
    FF_TRY(FF_SPACE_ARRAY(space, links->members, count, members, error));
    FF_TRY(FF_SPACE_ARRAY(space, links->values, (int64_t)count * FF_MEMBER_VALUES, NULL, error));
    return FF_SPACE_ARRAY(space, links->gains, count, NULL, error);
}

static ff_status create(ff_monitors *set, ff_monitor_instance *instance, ff_error *error)
{
    ff_space *space = set->space;
    const ff_problem *problem = space->problem;
    ff_links *links = &instance->job.links;
    double *pooled;
    FF_TRY(FF_NEW(pooled, (int64_t)count_members(problem) * FF_MEMBER_VALUES, error));
    instance->own = pooled;
    instance->least_count = problem->link_count;
    set->first_link_least = instance->first_least;
    links->wanted = space->pumped;
    FF_TRY(FF_SPACE_ARRAY(space, links->links, problem->link_count, NULL, error));
    for (int i = 0; i < problem->link_count; i++) {
        FF_TRY(space_upload(space, links->links + i, &problem->links[i].link, sizeof(ff_link), error));
        FF_TRY(names_add(&set->columns, error, "%s.discharge", problem->links[i].name));
    }
    return place_members(space, links, error);
}

/* Every rank finds every link's discharge, from the same pooled values. None may leave before they are
 * pooled. */
static ff_status act(ff_monitors *set, const ff_monitor_instance *instance, const ff_stage *stage,
                     ff_error *error)
{
    ff_space *space = set->space;
    ff_job job = instance->job;
    int32_t members = count_members(space->problem);
    job.after_step = !stage->evaluates;
    job.slots = space->step_end.monitor_leasts + instance->first_least;
    job.kind = FF_JOB_LINK_LEVELS, job.count = members;
    space->backend->job(space, stage, &job);
    if (space->ranks) {
        size_t values = (size_t)members * FF_MEMBER_VALUES;
        ff_status status =
            space_download(space, instance->own, job.links.values, values * sizeof(double), error);
        ranks_greatest(space->ranks, instance->own, (int64_t)values);
        FF_TRY(status);
        FF_TRY(space_upload(space, job.links.values, instance->own, values * sizeof(double), error));
    }
    job.kind = FF_JOB_LINK_FLOWS, job.count = space->problem->link_count;
    space->backend->job(space, stage, &job);
    job.kind = FF_JOB_LINK_CHANGES, job.count = members;
    space->backend->job(space, stage, &job);
    return FF_OK;
}

double links_withdrawn(const ff_monitors *set, ff_record *record)
{
    const ff_problem *problem = set->space->problem;
    const ff_least *discharges = record_leasts(&set->space->step_end, record) + set->first_link_least;
    double sum = 0;
    for (int i = 0; i < problem->link_count; i++)
        sum += problem->links[i].link.first[1] == problem->links[i].link.first[2] ? discharges[i].value : 0;
    return record->dt * sum;
}

const ff_monitor_methods ff_links_monitor = {.create = create, .act = act, .report = monitor_report_slots};
