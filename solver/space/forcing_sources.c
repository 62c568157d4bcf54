/* The sources: a term for each, and for each group of cells a list of those that touch it. */
#include <stdlib.h>
#include <string.h>

#include "solver/problem/subgrid.h"
#include "solver/space/cells.h"
#include "solver/space/forcing_parts.h"
#include "solver/space/order.h"

typedef struct {
    int32_t index;  /* in the space's order; first, for compare_int32 */
    int32_t member; /* of the region */
} placed_cell;

/* A predictor needs the sources of the ghosts beside the own cells too. */
static int32_t count_served(const ff_space *space)
{
    bool predicts = space->problem->numerics.integrator == FF_INTEGRATOR_HANCOCK;
    return space->ghosts.first + (predicts ? space->ghosts.sloped : 0);
}

static int32_t count_groups(const ff_space *space)
{
    return (count_served(space) + FF_SOURCE_GROUP - 1) / FF_SOURCE_GROUP;
}

/* The region's cells in the space's order, with the padding that repeats the last own cell. */
static int32_t place_cells(const ff_space *space, const ff_region *region, const int32_t *position,
                           placed_cell *placed)
{
    int32_t count = 0;
    for (int32_t member = 0; member < region->count; member++) {
        int32_t index = position[region->cells[member]];
        if (index >= 0 && index < count_served(space))
            placed[count++] = (placed_cell){index, member};
        for (int32_t next = index + 1; index + 1 == space->stage.cells && next < space->ghosts.first; next++)
            placed[count++] = (placed_cell){next, member};
    }
    qsort(placed, (size_t)count, sizeof *placed, compare_int32);
    return count;
}

static ff_status place_in_region(ff_space *space, const ff_region *region, const int32_t *position,
                                 ff_forcing_term *term, double *area, ff_error *error)
{
    FF_SCOPED placed_cell *placed = NULL;
    FF_TRY(FF_NEW(placed, region->count + space->ghosts.first - space->stage.cells, error));
    int32_t count = place_cells(space, region, position, placed), groups = 0;
    FF_TRY(FF_NEW(term->chosen, count, error));
    FF_TRY(FF_NEW(term->slots, count, error));
    FF_TRY(FF_NEW(term->groups, count, error));
    FF_TRY(region->areas ? FF_NEW(term->shares, count, error) : FF_OK);
    ff_exact sum = {0};
    for (int32_t i = 0; i < count; i++) {
        int32_t index = placed[i].index, cell = term->chosen[i] = space->order[index];
        if (groups == 0 || term->groups[groups - 1] != index / FF_SOURCE_GROUP)
            term->groups[groups++] = index / FF_SOURCE_GROUP;
        term->slots[i] = (groups - 1) * FF_SOURCE_GROUP + index % FF_SOURCE_GROUP;
        double covered = region->areas ? region->areas[placed[i].member] : space->mesh->cell_volume[cell];
        if (region->areas)
            term->shares[i] = covered / space->mesh->cell_volume[cell];
        ff_exact_add(&sum, index < space->stage.cells ? covered : 0);
        if (space->inlets && index < space->stage.cells)
            space->inlets[index] = 1;
    }
    term->sampled = (ff_places){space->mesh, false, count, term->chosen};
    term->width = groups * FF_SOURCE_GROUP;
    FF_TRY(collective_sum_exact(space->ranks, &sum, 1, error));
    *area = ff_exact_round(&sum);
    return FF_OK;
}

static ff_status place_everywhere(ff_space *space, ff_forcing_term *term, double *area, ff_error *error)
{
    term->sampled = (ff_places){space->mesh, false, count_served(space), space->order};
    term->width = count_groups(space) * FF_SOURCE_GROUP;
    if (space->inlets)
        memset(space->inlets, 1, (size_t)space->stage.cells);
    return cells_volume(space, area, error);
}

/* Rain falls on the land that a cell holds. */
static ff_status share_by_cover(const ff_subgrid *subgrid, ff_forcing_term *term, ff_error *error)
{
    FF_TRY(FF_NEW(term->shares, term->sampled.count, error));
    for (int32_t i = 0; i < term->sampled.count; i++)
        term->shares[i] = subgrid->cover[term->sampled.index[i]];
    return FF_OK;
}

ff_status forcing_add_sources(ff_forcing *forcing, ff_space *space, ff_error *error)
{
    const ff_problem *problem = space->problem;
    FF_SCOPED int32_t *position = NULL;
    for (const ff_source *source = problem->sources; source < problem->sources + problem->source_count;
         source++) {
        ff_forcing_term fresh = {.value = source->value, .input = source->input, .until = INFINITY};
        FF_TRY(FF_APPEND(forcing->terms, fresh, error));
        ff_forcing_term *term = &forcing->terms.items[forcing->terms.count - 1];
        bool is_rain = source->input == FF_INPUT_RATE;
        double area;
        FF_TRY(source->where && !position ? order_invert(space, &position, error) : FF_OK);
        FF_TRY(source->where ? place_in_region(space, source->where, position, term, &area, error)
                             : place_everywhere(space, term, &area, error));
        FF_TRY(is_rain && problem->subgrid ? share_by_cover(problem->subgrid, term, error) : FF_OK);
        term->scale = is_rain ? 1 / 3.6e6 : 1 / area;
    }
    return FF_OK;
}

static int32_t group_at(const ff_forcing_term *term, int32_t nth)
{
    return term->groups ? term->groups[nth] : nth;
}

/* Each group's sources, in the deck's order. */
static ff_status sort_by_group(const ff_space *space, const ff_forcing_term *terms, ff_segment_plan *plan,
                               ff_error *error)
{
    int64_t count = 0;
    for (int s = 0; s < space->problem->source_count; s++)
        count += terms[s].width / FF_SOURCE_GROUP;
    if (count > INT32_MAX)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "the sources cover the mesh too many times over; join some of them");
    FF_SCOPED int32_t *groups = NULL;
    FF_SCOPED int32_t *sources = NULL;
    FF_TRY(FF_NEW(groups, count, error));
    FF_TRY(FF_NEW(sources, count, error));
    for (int32_t s = 0, next = 0; s < space->problem->source_count; s++)
        for (int32_t nth = 0; nth < terms[s].width / FF_SOURCE_GROUP; nth++, next++)
            groups[next] = group_at(terms + s, nth), sources[next] = s;
    return ff_segment_plan_create(plan, count_groups(space), (int32_t)count, groups, sources, error);
}

/* A group shares the list of the one before it where that reads the same, so a source that is everywhere
 * costs its values and no more. */
ff_status forcing_upload_sources(ff_space *space, const ff_forcing_term *terms, ff_error *error)
{
    ff_sources *sources = &space->stage.sources;
    if ((sources->count = space->problem->source_count) == 0)
        return FF_OK;
    FF_SCOPED_BY(ff_segment_plan_destroy) ff_segment_plan plan = {0};
    FF_SCOPED ff_source_list *lists = NULL;
    FF_SCOPED ff_location *locations = NULL;
    FF_SCOPED int32_t *groups_passed = NULL; /* [source] of its own */
    FF_TRY(sort_by_group(space, terms, &plan, error));
    FF_TRY(FF_NEW(lists, plan.keys, error));
    FF_TRY(FF_NEW(locations, plan.start[plan.keys], error));
    FF_TRY(FF_NEW(groups_passed, sources->count, error));
    ff_source_list last = {0, 0};
    for (int32_t group = 0; group < plan.keys; group++) {
        ff_source_list list = {last.end, last.end};
        for (int32_t at = plan.start[group]; at < plan.start[group + 1]; at++) {
            int32_t s = plan.sources[at];
            locations[list.end] = terms[s].location;
            locations[list.end++].offset += (int64_t)(groups_passed[s]++ - group) * FF_SOURCE_GROUP;
        }
        bool repeats = list.end - list.first == last.end - last.first &&
                       memcmp(locations + list.first, locations + last.first,
                              (size_t)(list.end - list.first) * sizeof *locations) == 0;
        lists[group] = last = repeats ? last : list;
    }
    bool has_regions = false;
    for (int s = 0; s < sources->count; s++)
        has_regions |= space->problem->sources[s].where != NULL;
    FF_TRY(has_regions ? FF_SPACE_ARRAY(space, sources->lists, plan.keys, lists, error) : FF_OK);
    return FF_SPACE_ARRAY(space, sources->locations, last.end, locations, error);
}
