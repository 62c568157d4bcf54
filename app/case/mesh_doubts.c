/* Where a mesh file leaves a doubt that would change the flow, the deck must say what it means. */
#include <string.h>

#include "app/case/mesh_job.h"
#include "mesh/doubts.h"

static const ff_node *entry_for(const mesh_job *job, const char *boundary)
{
    return node_find(node_find(job->section.deck->root, "boundaries"), boundary);
}

static bool lists(const ff_node *list, const char *name)
{
    for (const ff_node *item = list ? list->first : NULL; item; item = item->next)
        if (node_is(item, name) || lists(item, name))
            return true;
    return false;
}

static ff_status settle_condition(const mesh_job *job, const ff_doubt *doubt, ff_error *error)
{
    if (entry_for(job, doubt->boundary) || lists(section_find(&job->section, "periodic"), doubt->boundary))
        return FF_OK;
    return NODE_FAIL(
        job->source, error,
        "%s: %s. Give '%.200s' an entry of its own under `boundaries`; `default` does not cover it",
        job->mesh->source, doubt->cause, doubt->boundary);
}

ff_status job_settle_doubts(const mesh_job *job, ff_error *error)
{
    size_t count;
    const ff_doubt *doubts = mesh_doubts(job->mesh, &count);
    for (size_t i = 0; i < count; i++) {
        const ff_doubt *doubt = &doubts[i];
        if (doubt->kind == FF_DOUBT_CONDITION)
            FF_TRY(settle_condition(job, doubt, error));
        else if (doubt->kind == FF_DOUBT_AXIS && !section_find(&job->section, "axisymmetric"))
            return NODE_FAIL(
                job->source, error,
                "%s: %s. For a body of revolution, move the mesh so that its axis is the x axis; for "
                "a plane flow, give `mesh.axisymmetric: false`",
                job->mesh->source, doubt->cause);
        else if (doubt->kind == FF_DOUBT_PLAN && !(job->loaded->problem.model->materials & FF_SET(BED)))
            return NODE_FAIL(
                job->source, error,
                "%s: %s, which suits only a flood. Turn it into a coordinate plane, or if its plan "
                "is meant, export it without CoordinateZ",
                job->mesh->source, doubt->cause);
    }
    return FF_OK;
}

ff_status job_leave_open(const mesh_job *job, ff_mesh *mesh, ff_error *error)
{
    const ff_node *open = section_find(&job->section, "open");
    for (const ff_node *name = open ? open->first : NULL; name; name = name->next) {
        if (entry_for(job, name->text))
            return NODE_FAIL(name, error,
                             "'%.200s' has a condition under `boundaries` too; keep one of the two",
                             name->text);
        mesh_leave_open(mesh, name->text);
    }
    return FF_OK;
}

static ff_status settle_inner_group(const mesh_job *job, const ff_group *group, ff_error *error)
{
    bool is_joint = strcmp(group->name, FF_UNRECORDED_JOINTS) == 0;
    if (!mesh_is_in_doubt(group) || entry_for(job, group->name) ||
        lists(section_find(&job->section, "open"), group->name))
        return FF_OK;
    return NODE_FAIL(
        job->source, error,
        "%s: the %d faces of '%.200s' lie between two cells, %s. If the flow passes them, list that "
        "name under `mesh.open`; if they are a thin wall, give it a wall's entry under `boundaries`%s",
        job->mesh->source, group->count, group->name,
        is_joint ? "where zones touch with no interface or condition"
                 : "but the file gives them a boundary's type",
        is_joint ? ". If some are each, give the walls a condition in the file" : "");
}

ff_status job_settle_inner_groups(const mesh_job *job, ff_error *error)
{
    const ff_mesh *mesh = job->mesh;
    const ff_node *open = section_find(&job->section, "open");
    const char **names;
    FF_TRY(case_group_names(job->loaded, mesh->interior_groups, mesh->interior_group_count, &names, error));
    if (open && mesh->interior_group_count == 0)
        return KEY_FAIL(open, error, "no group of %s has faces between two cells; leave `open` out",
                        mesh->source);
    for (const ff_node *name = open ? open->first : NULL; name; name = name->next)
        FF_TRY(deck_choice(name, NAMES_OF(names), "group inside the mesh", &(int){0}, error));
    for (int i = 0; i < mesh->interior_group_count; i++)
        FF_TRY(settle_inner_group(job, &mesh->interior_groups[i], error));
    return FF_OK;
}
