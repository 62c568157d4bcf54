/* From a mesh's cells to its faces and measures. */
#include "app/case/mesh_job.h"

#include "app/case/baffles.h"

static ff_status check_side(const ff_node *side, ff_names boundaries, ff_error *error)
{
    const ff_node *pair = side->parent;
    int index;
    for (const ff_node *earlier = pair->parent->first; earlier != pair; earlier = earlier->next)
        if (node_equal(side, earlier->first) || node_equal(side, earlier->last))
            return NODE_FAIL(side, error, "'%s' is in an earlier pair already", side->text);
    return deck_choice(side, boundaries, "boundary", &index, error);
}

static ff_status join_pair(ff_case *loaded, ff_mesh *mesh, const ff_node *pair, ff_error *error)
{
    const char **names;
    const ff_node *first = pair->first, *second = pair->last;
    if (pair->kind != FF_NODE_LIST || pair->count != 2)
        return deck_expected(pair, "a pair in its own brackets, as in `periodic: [[xmin, xmax]]`", error);
    int stated = first->text ? mesh_find_group(mesh->stated_sides, mesh->stated_side_count, first->text) : -1;
    if (stated >= 0 && node_is(second, mesh->stated_sides[stated ^ 1].name))
        return FF_OK;
    FF_TRY(case_group_names(loaded, mesh->boundaries, mesh->boundary_count, &names, error));
    FF_TRY(check_side(first, NAMES_OF(names), error));
    FF_TRY(check_side(second, NAMES_OF(names), error));
    if (mesh->part.ranks)
        FF_TRY(collective_check(loaded->storage->ranks, FF_OK, error));
    NODE_TRY(pair, mesh_join_periodic(mesh, first->text, second->text, error), error);
    return FF_OK;
}

ff_status job_connect(const mesh_job *job, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(job_leave_open(job, mesh, error));
    request_baffles(job->loaded, mesh);
    NODE_TRY(job->source, mesh_find_faces(mesh, error), error);
    NODE_TRY(job->source, mesh_join_stated_pairs(mesh, error), error);
    const ff_node *pairs = section_find(&job->section, "periodic");
    if (pairs && pairs->kind != FF_NODE_LIST)
        return deck_expected(pairs, "a list of pairs, as [[xmin, xmax]]", error);
    for (const ff_node *pair = pairs ? pairs->first : NULL; pair; pair = pair->next)
        FF_TRY(join_pair(job->loaded, mesh, pair, error));
    return FF_OK;
}

ff_status job_finish(const mesh_job *job, int rounds, ff_error *error)
{
    if (rounds > 0)
        NODE_TRY(section_find(&job->section, "refine"), mesh_refine(job->mesh, rounds, error), error);
    FF_TRY(job_connect(job, job->mesh, error));
    NODE_TRY(job->source, mesh_measure(job->mesh, error), error);
    return job_settle_inner_groups(job, error);
}

ff_status job_make_whole(const mesh_job *job, ff_error *error)
{
    FF_TRY(job_make_cells(job, error));
    return job_finish(job, (int)job->refine, error);
}
