/* `check`: validates a deck or a mesh, and describes it. */
#include <stdlib.h>

#include "app/commands/commands.h"
#include "app/commands/description.h"

static ff_status count_boundaries(ff_description *facts, ff_error *error)
{
    const ff_problem *problem = &facts->loaded->problem;
    facts->boundary_count = facts->model ? problem->boundary_count : facts->mesh->boundary_count;
    FF_TRY(FF_NEW(facts->boundaries, facts->boundary_count, error));
    for (int i = 0; i < facts->boundary_count; i++)
        facts->boundaries[i] = facts->model ? (ff_group){.name = (char *)problem->boundaries[i].name}
                                            : facts->mesh->boundaries[i];
    for (int32_t face = 0; facts->model && face < facts->mesh->boundary_face_count; face++)
        facts->boundaries[problem->boundary_of_face[face]].count++;
    return FF_OK;
}

static ff_status load(const ff_case_request *request, ff_case *loaded, ff_error *error)
{
    ff_file_kind kind = FF_FILE_DECK;
    FF_TRY(request->text ? FF_OK : case_file_kind(request->path, &kind, error));
    if (kind == FF_FILE_DECK)
        return case_load(request, loaded, error);
    if (request->setting_count > 0)
        return FF_FAIL(error, FF_BAD_INPUT, "--set changes a deck, and %s is a mesh", request->path);
    return case_load_mesh(request->path, kind, loaded, error);
}

static ff_status examine(ff_description *facts, ff_error *error)
{
    const ff_problem *problem = &facts->loaded->problem;
    FF_TRY(count_boundaries(facts, error));
    FF_TRY(FF_NEW(facts->outflows, facts->boundary_count, error));
    if (facts->model)
        FF_TRY(solver_check(problem, facts->mesh, facts->outflows, error));
    mesh_quality(facts->mesh, &facts->quality);
    facts->has_terrain = problem->materials.of[FF_INPUT_BED] != NULL;
    return pits_measure(problem, facts->mesh, &facts->pits, error);
}

static ff_status describe(const ff_case *loaded, FILE *report, bool json, ff_error *error)
{
    ff_description facts = {
        .out = report, .loaded = loaded, .mesh = &loaded->mesh, .model = loaded->problem.model};
    ff_status status = examine(&facts, error);
    if (status == FF_OK && json)
        status = description_write_json(&facts, error);
    else if (status == FF_OK)
        description_print(&facts);
    free(facts.boundaries);
    free(facts.outflows);
    return status;
}

ff_status command_check(const ff_task *task, int *verdict, ff_error *error)
{
    (void)verdict;
    ff_case_request request = task->run.deck;
    request.backend = NULL; /* the deck may be meant for a larger machine */
    FF_SCOPED_BY(case_destroy) ff_case loaded = {0};
    FF_TRY(load(&request, &loaded, error));
    return describe(&loaded, task->report, task->json, error);
}
