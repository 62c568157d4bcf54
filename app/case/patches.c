/* A value changed in regions. What a `set` covers is never evaluated, so a patch can fill a raster's hole. */
#include <string.h>

#include "app/case/value.h"
#include "app/deck/limits.h"

typedef struct {
    const ff_value *where, *amount;
    bool adds;
} patch;

typedef struct {
    const ff_value *base;
    int count;
    patch *patches;
} patchwork;

enum { BASE = -1 };

typedef struct {
    const ff_sites *sites;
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
    work->cell[work->count] = work->sites->cell[site];
    memcpy(work->at[work->count++], work->sites->at[site], sizeof work->at[0]);
}

static ff_status add_at_chosen(workspace *work, const ff_value *value, ff_error *error)
{
    ff_sites chosen = {work->count, (const double(*)[3])work->at, work->cell};
    FF_TRY(value->evaluate(value, &chosen, work->time, work->values, error));
    for (int32_t i = 0; i < chosen.count; i++)
        work->out[work->site[i]] += work->values[i];
    work->count = 0;
    return FF_OK;
}

static ff_status find_last_sets(const patchwork *all, workspace *work, ff_error *error)
{
    for (int32_t site = 0; site < work->sites->count; site++) {
        work->last_set[site] = BASE;
        work->out[site] = 0;
    }
    for (int index = 0; index < all->count; index++) {
        const patch *one = &all->patches[index];
        if (one->adds)
            continue;
        FF_TRY(one->where->evaluate(one->where, work->sites, work->time, work->values, error));
        for (int32_t site = 0; site < work->sites->count; site++)
            if (work->values[site] != 0)
                work->last_set[site] = index;
    }
    return FF_OK;
}

static ff_status apply_patches(const patchwork *all, workspace *work, ff_error *error)
{
    FF_TRY(find_last_sets(all, work, error));
    for (int index = BASE; index < all->count; index++) {
        const patch *one = index == BASE ? &(patch){.amount = all->base} : &all->patches[index];
        if (one->adds)
            FF_TRY(one->where->evaluate(one->where, work->sites, work->time, work->values, error));
        for (int32_t site = 0; site < work->sites->count; site++)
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

static ff_status evaluate_patches(const ff_value *value, const ff_sites *sites, double time, double *out,
                                  ff_error *error)
{
    ff_arena scratch = {0};
    workspace work = {.sites = sites, .time = time, .out = out};
    ff_status status = make_room(&scratch, &work, sites->count, error);
    if (status == FF_OK)
        status = apply_patches(value->context, &work, error);
    arena_destroy(&scratch);
    return status;
}

static ff_status read_patch(ff_case *loaded, ff_node *node, unsigned allowed, patch *made, ff_error *error)
{
    ff_section section;
    ff_node *change;
    FF_TRY(section_open(&loaded->storage->deck, node, "PATCH", &section, error));
    FF_TRY(section_check(&section, error));
    FF_TRY(section_one_of(&section, (const char *[]){"set", "add", NULL}, true, &change, error));
    made->adds = strcmp(change->key, "add") == 0;
    ff_node *where = section_find(&section, "where");
    FF_TRY(region_read(loaded, where, allowed, &made->where, error));
    FF_TRY(value_read(loaded, change, allowed, &made->amount, error));

    bool holds = true;
    if (!(allowed & FF_IN_TIME)) /* a value of cells, then */
        FF_TRY(region_holds_a_cell(loaded, made->where, &holds, error));
    return holds ? FF_OK : case_warn(loaded, where, error, "no cell's centre is inside this region");
}

static bool changes_in_time(const ff_value *value)
{
    return value->varies_in_time || value->table;
}

static ff_status list_parts(ff_case *loaded, const patchwork *all, ff_value *whole, ff_error *error)
{
    const ff_value **parts;
    FF_TRY(ARENA_NEW(case_arena(loaded), parts, 1 + all->count, error));
    parts[0] = all->base;
    for (int index = 0; index < all->count; index++)
        parts[1 + index] = all->patches[index].amount;
    whole->parts = parts;
    whole->part_count = 1 + all->count;
    return FF_OK;
}

ff_status value_read_patches(const ff_section *section, ff_case *loaded, unsigned allowed,
                             const ff_value **value, ff_error *error)
{
    const ff_node *list = section_find(section, "patches");
    if (list->kind != FF_NODE_LIST)
        return deck_expected(list, "a list, as [{where: REGION, set: VALUE}]", error);
    if (list->count > FF_DECK_MOST_KEYS)
        return NODE_FAIL(list, error, "more than %d patches; put the outlines in one file",
                         FF_DECK_MOST_KEYS);
    patchwork *all;
    ff_value *made;
    FF_TRY(ARENA_NEW(case_arena(loaded), all, 1, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), all->patches, list->count, error));
    FF_TRY(value_make(loaded, section->node, evaluate_patches, all, &made, error));
    all->base = *value;
    made->varies_in_time = changes_in_time(all->base);
    for (ff_node *item = list->first; item; item = item->next) {
        patch *one = &all->patches[all->count++];
        FF_TRY(read_patch(loaded, item, allowed, one, error));
        made->varies_in_time |= changes_in_time(one->where) || changes_in_time(one->amount);
    }
    *value = made;
    return list_parts(loaded, all, made, error);
}
