/* A value changed in regions. What a `set` covers is never evaluated, so a patch can fill a raster's hole. */
#include <string.h>

#include "app/case/value.h"

typedef struct {
    const ff_value *base;
    int count;
    const ff_patch *patches;
} patchwork;

enum { BASE = -1 };

typedef struct {
    const ff_points *points;
    double time;
    double *out;
    int *last_set; /* [site] the last `set` patch that holds it, or BASE */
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

static ff_status add_at_chosen(workspace *work, const ff_value *value, ff_error *error)
{
    ff_points chosen = {work->count, (const double(*)[3])work->at, work->cell, work->points->are_pixels};
    FF_TRY(value->evaluate(value, &chosen, work->time, work->values, error));
    for (int32_t i = 0; i < chosen.count; i++)
        work->out[work->site[i]] += work->values[i];
    work->count = 0;
    return FF_OK;
}

static ff_status find_last_sets(const patchwork *all, workspace *work, ff_error *error)
{
    for (int32_t site = 0; site < work->points->count; site++) {
        work->last_set[site] = BASE;
        work->out[site] = 0;
    }
    for (int index = 0; index < all->count; index++) {
        const ff_patch *one = &all->patches[index];
        if (one->adds)
            continue;
        FF_TRY(one->where->evaluate(one->where, work->points, work->time, work->values, error));
        for (int32_t site = 0; site < work->points->count; site++)
            if (work->values[site] != 0)
                work->last_set[site] = index;
    }
    return FF_OK;
}

static ff_status apply_patches(const patchwork *all, workspace *work, ff_error *error)
{
    FF_TRY(find_last_sets(all, work, error));
    for (int index = BASE; index < all->count; index++) {
        const ff_patch *one = index == BASE ? &(ff_patch){.amount = all->base} : &all->patches[index];
        if (one->adds)
            FF_TRY(one->where->evaluate(one->where, work->points, work->time, work->values, error));
        for (int32_t site = 0; site < work->points->count; site++)
            if (one->adds ? work->values[site] != 0 && work->last_set[site] < index
                          : work->last_set[site] == index)
                choose_site(work, site);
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

static ff_status evaluate_patches(const ff_value *value, const ff_points *points, double time, double *out,
                                  ff_error *error)
{
    FF_SCOPED_BY(arena_destroy) ff_arena scratch = {0};
    workspace work = {.points = points, .time = time, .out = out};
    FF_TRY(make_room(&scratch, &work, points->count, error));
    return apply_patches(value->context, &work, error);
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
    FF_TRY(ARENA_NEW(case_arena(loaded), parts, 1 + count, error));
    FF_TRY(value_make(loaded, node, evaluate_patches, all, &made, error));
    *all = (patchwork){parts[0] = *value, count, patches};
    made->varies_in_time = changes_in_time(all->base);
    take_finer(made, all->base);
    for (int i = 0; i < count; i++) {
        parts[1 + i] = patches[i].amount;
        take_finer(made, patches[i].amount);
        take_finer(made, patches[i].where);
        made->varies_in_time |= changes_in_time(patches[i].where) || changes_in_time(patches[i].amount);
    }
    made->parts = parts;
    made->part_count = 1 + count;
    *value = made;
    return FF_OK;
}
