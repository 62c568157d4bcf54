/* The section `mesh`. */
#include <string.h>

#include "app/case/baffles.h"
#include "app/case/layers.h"
#include "app/case/mesh_job.h"

/* The section as written, with the constants that it may use, and the model, which decides the ranks' cut. */
static ff_status note_recipe(const ff_section *section, ff_case *loaded, ff_error *error)
{
    FF_SCOPED char *text = NULL;
    FILE *memory = open_memstream(&text, &(size_t){0});
    bool is_whole = memory && tree_print(section->node, true, memory, error) == FF_OK && fflush(memory) == 0;
    const ff_constant_list *constants = &section->deck->constants;
    for (const ff_constant *it = constants->items; is_whole && it < constants->items + constants->count; it++)
        if (strstr(text, it->name))
            is_whole = fprintf(memory, "%s\n", number_text(it->value).text) > 0 && fflush(memory) == 0;
    is_whole &= memory && fclose(memory) == 0;
    if (!is_whole)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory for the deck");
    FF_TRY(list_walls(loaded, &loaded->storage->walls, error));
    return arena_print(case_arena(loaded), &loaded->storage->mesh_recipe, error, "%s%s", text,
                       loaded->problem.model->name);
}

static ff_status borrow_mesh(const ff_case *lender, ff_case *loaded, ff_error *error)
{
    if (!lender || strcmp(lender->storage->mesh_recipe, loaded->storage->mesh_recipe) != 0)
        return FF_OK;
    bool has_inner_groups =
        lender->mesh.interior_group_count > 0 || mesh_count_baffle_sides(&lender->mesh) > 0;
    FF_TRY(collective_any(loaded->storage->ranks, &has_inner_groups, error));
    loaded->borrows_mesh = !has_inner_groups || strcmp(lender->storage->walls, loaded->storage->walls) == 0;
    if (loaded->borrows_mesh)
        loaded->mesh = lender->mesh;
    return FF_OK;
}

ff_status read_mesh(const ff_section *top, const ff_case_request *request, ff_case *loaded, ff_error *error)
{
    mesh_job job = {.loaded = loaded,
                    .backend = request->backend,
                    .scale = 1,
                    .ranks = loaded->storage->ranks,
                    .mesh = &loaded->mesh};
    FF_TRY(section_child(top, "mesh", "mesh", &job.section, error));
    FF_TRY(section_check(&job.section, error));
    FF_TRY(note_recipe(&job.section, loaded, error));
    FF_TRY(borrow_mesh(request->lender, loaded, error));
    FF_TRY(section_one_of(&job.section, (const char *[]){"file", "box", "raster", NULL}, true, &job.source,
                          error));
    FF_TRY(section_number(&job.section, "scale", &job.scale, error));
    FF_TRY(section_integer(&job.section, "refine", &job.refine, error));
    if (job.scale != 1 && strcmp(job.source->key, "raster") == 0)
        return KEY_FAIL(
            section_find(&job.section, "scale"), error,
            "'scale' would move the cells off their raster; for one in other units than metres, give `crs`");

    FF_TRY(read_crs(&job.section, loaded, error));
    loaded->problem.refinements = (int)job.refine;
    FF_TRY(loaded->borrows_mesh ? job_pass_over(&job, error)
           : job.ranks          ? job_make_part(&job, error)
                                : job_make_whole(&job, error));
    if (loaded->mesh.axisymmetric)
        FF_TRY(section_default(&job.section, "axisymmetric", "true", error));
    return case_warn_of_mesh(loaded, error);
}
