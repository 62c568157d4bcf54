/* A value changed in regions. What a `set` covers is never evaluated, so a patch can fill a raster's hole. */
#include <string.h>

#include "app/case/regions.h"
#include "reduce/segment_plan.h"

typedef struct {
    const ff_mesh *mesh;
    const ff_value *base;
    int count;
    const ff_patch *patches;
} patchwork;

enum { BASE = -1 };

/* With fewer, it is quicker to try each patch at each site than to sort the sites. */
enum { PATCHES_WORTH_A_TREE = 4, SITES_WORTH_A_TREE = 64 };

typedef struct {
    const ff_points *points;
    double time;
    double *out;
    int32_t *last_set;  /* [site] the last `set` patch that holds it, or BASE */
    ff_point_tree tree; /* of the sites, if it is worth making */
    ff_indices held;    /* the sites of one patch */
    /* Some of the sites, and a value at each. */
    int32_t count, *site, *cell;
    double (*at)[3], *values;
} workspace;

static void choose_site(workspace *work, int32_t site)
{
    work->site[work->count] = site;
    work->cell[work->count] = work->points->cell[site];
    memcpy(work->at[work->count++], work->points->at[site], sizeof work->at[0]);
}

static ff_status evaluate_chosen(workspace *work, const ff_value *value, ff_error *error)
{
    ff_points chosen = {work->count, (const double(*)[3])work->at, work->cell, work->points->are_pixels};
    work->count = 0;
    return chosen.count > 0 ? value->evaluate(value, &chosen, work->time, work->values, error) : FF_OK;
}

static ff_status add_at_chosen(workspace *work, const ff_value *value, ff_error *error)
{
    int32_t count = work->count;
    FF_TRY(evaluate_chosen(work, value, error));
    for (int32_t i = 0; i < count; i++)
        work->out[work->site[i]] += work->values[i];
    return FF_OK;
}

static ff_status find_held(workspace *work, const ff_value *where, ff_error *error)
{
    ff_indices *held = &work->held;
    bool has_tree = work->tree.count > 0;
    FF_TRY(has_tree ? region_search(where, work->time, &work->tree, held, error) : FF_OK);
    int32_t tried = has_tree ? (int32_t)held->count : work->points->count;
    for (int32_t i = 0; has_tree && i < tried; i++)
        choose_site(work, held->items[i]);
    FF_TRY(has_tree ? evaluate_chosen(work, where, error)
                    : where->evaluate(where, work->points, work->time, work->values, error));
    held->count = 0;
    for (int32_t i = 0; i < tried; i++)
        if (work->values[i] != 0)
            FF_TRY(FF_APPEND(*held, has_tree ? work->site[i] : i, error));
    return FF_OK;
}

static ff_status find_last_sets(const patchwork *all, workspace *work, ff_error *error)
{
    for (int32_t site = 0; site < work->points->count; site++) {
        work->last_set[site] = BASE;
        work->out[site] = 0;
    }
    for (int index = 0; index < all->count; index++) {
        if (all->patches[index].adds)
            continue;
        FF_TRY(find_held(work, all->patches[index].where, error));
        for (size_t i = 0; i < work->held.count; i++)
            work->last_set[work->held.items[i]] = index;
    }
    return FF_OK;
}

static ff_status apply_patches(const patchwork *all, workspace *work, ff_error *error)
{
    FF_TRY(find_last_sets(all, work, error));
    FF_SCOPED_BY(ff_segment_plan_destroy)
    ff_segment_plan set_by = {0}; /* which leaves out the base's sites */
    FF_TRY(ff_segment_plan_create(&set_by, all->count, work->points->count, work->last_set, NULL, error));
    for (int32_t site = 0; site < work->points->count; site++)
        if (work->last_set[site] == BASE)
            choose_site(work, site);
    FF_TRY(add_at_chosen(work, all->base, error));
    for (int index = 0; index < all->count; index++) {
        const ff_patch *one = &all->patches[index];
        FF_TRY(one->adds ? find_held(work, one->where, error) : FF_OK);
        for (size_t i = 0; one->adds && i < work->held.count; i++)
            if (work->last_set[work->held.items[i]] < index)
                choose_site(work, work->held.items[i]);
        for (int32_t at = set_by.start[index]; at < set_by.start[index + 1]; at++)
            choose_site(work, set_by.sources[at]);
        FF_TRY(add_at_chosen(work, one->amount, error));
    }
    return FF_OK;
}

static ff_status make_room(ff_arena *scratch, workspace *work, int32_t count, ff_error *error)
{
    FF_TRY(ARENA_NEW(scratch, work->last_set, count, error));
    FF_TRY(ARENA_NEW(scratch, work->site, count, error));
    FF_TRY(ARENA_NEW(scratch, work->cell, count, error));
    FF_TRY(ARENA_NEW(scratch, work->at, count, error));
    return ARENA_NEW(scratch, work->values, count, error);
}

static void release_workspace(workspace *work)
{
    point_tree_destroy(&work->tree);
    indices_destroy(&work->held);
}

static ff_status evaluate_patches(const ff_value *value, const ff_points *points, double time, double *out,
                                  ff_error *error)
{
    const patchwork *all = value->context;
    FF_SCOPED_BY(arena_destroy) ff_arena scratch = {0};
    FF_SCOPED_BY(release_workspace) workspace work = {.points = points, .time = time, .out = out};
    FF_TRY(make_room(&scratch, &work, points->count, error));
    if (all->count >= PATCHES_WORTH_A_TREE && points->count >= SITES_WORTH_A_TREE)
        FF_TRY(point_tree_of_points(all->mesh, points->count, points->at, points->cell, &work.tree, error));
    return apply_patches(all, &work, error);
}

static bool changes_in_time(const ff_value *value)
{
    return value->varies_in_time || value->table;
}

static void take_finer(ff_value *made, const ff_value *part)
{
    if (part->grain.step[0] > 0 && !(made->grain.step[0] > 0 && made->grain.step[0] <= part->grain.step[0]))
        made->grain = part->grain;
    if (part->narrowest > 0 && !(made->narrowest > 0 && made->narrowest <= part->narrowest))
        made->narrowest = part->narrowest;
}

ff_status value_with_patches(ff_case *loaded, const ff_node *node, const ff_patch *patches, int count,
                             const ff_value **value, ff_error *error)
{
    patchwork *all;
    ff_value *made;
    const ff_value **parts;
    FF_TRY(ARENA_NEW(case_arena(loaded), all, 1, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), parts, 1 + 2 * count, error));
    FF_TRY(value_make(loaded, node, evaluate_patches, all, &made, error));
    *all = (patchwork){&loaded->mesh, parts[0] = *value, count, patches};
    made->varies_in_time = changes_in_time(all->base);
    take_finer(made, all->base);
    for (int i = 0; i < count; i++) {
        parts[1 + i] = patches[i].amount;
        parts[1 + count + i] = patches[i].where;
        take_finer(made, patches[i].amount);
        take_finer(made, patches[i].where);
        made->varies_in_time |= changes_in_time(patches[i].where) || changes_in_time(patches[i].amount);
    }
    made->parts = parts;
    made->part_count = 1 + 2 * count;
    *value = made;
    return FF_OK;
}
