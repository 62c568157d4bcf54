#include "solver/space/forcing.h"

#include <stdlib.h>

#include "solver/numeric/interpolation.h"
#include "solver/problem/subgrid.h"
#include "solver/space/cells.h"

static bool is_live(const ff_value *value)
{
    return value->varies_in_time && !value->table;
}

static double next_jump(const ff_value *value, double time)
{
    const ff_jumps *jumps = value->jumps;
    int passed = jumps ? times_passed(jumps->time, jumps->count, time) : 0;
    double next = jumps && passed < jumps->count ? jumps->time[passed] : INFINITY;
    for (int part = 0; part < value->part_count; part++)
        next = fmin(next, next_jump(value->parts[part], time));
    return next;
}

static bool has_jumps(const ff_value *value)
{
    return isfinite(next_jump(value, -INFINITY));
}

/* Steps end on a table's rows, so that none steps over a pulse. */
static ff_status add_events(ff_forcing *forcing, const ff_value *value, ff_error *error)
{
    for (int32_t row = 0; value->table && row < value->table->count; row++)
        FF_TRY(FF_APPEND(forcing->events, value->table->time[row], error));
    for (int part = 0; part < value->part_count; part++)
        FF_TRY(add_events(forcing, value->parts[part], error));
    return FF_OK;
}

static ff_status add_series(ff_forcing *forcing, ff_forcing_term *term, ff_error *error)
{
    const ff_table *table = term->value->table;
    FF_TRY(sample_check_table(term->value, ff_inputs[term->input].sign, error));
    term->location.series = (int32_t)forcing->series_start.count - 1;
    for (int32_t row = 0; row < table->count; row++) {
        FF_TRY(FF_APPEND(forcing->series_time, table->time[row], error));
        FF_TRY(FF_APPEND(forcing->series_value, table->value[row], error));
    }
    return FF_APPEND(forcing->series_start, (int32_t)forcing->series_time.count, error);
}

/* Finds the last feeder its place in the pool. */
static ff_status place_term(ff_forcing *forcing, const ff_problem *problem, ff_location *location,
                            ff_error *error)
{
    ff_forcing_term *term = &forcing->terms.items[forcing->terms.count - 1];
    bool live = is_live(term->value);
    if (has_jumps(term->value) && (problem->steady || problem->implicit))
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s: rasters in time need explicit steps to a time.end; for a steady run, choose one with `band`",
            term->value->origin);
    if (has_jumps(term->value) && live)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: patches cannot join rasters in time with a table or a formula in t; give each a "
                       "source of its own",
                       term->value->origin);
    term->location = (ff_location){forcing->pool_size, live ? term->places.count : 0, -1};
    forcing->pool_size += (int64_t)term->places.count * (live ? FF_MAX_STAGES : 1);
    forcing->live |= live;
    if (term->value->table)
        FF_TRY(add_series(forcing, term, error));
    if (problem->fixed_dt == 0) /* a fixed dt is the user's word */
        FF_TRY(add_events(forcing, term->value, error));
    *location = term->location;
    return FF_OK;
}

/* Lists a boundary's faces on own cells from `faces` on, and adds up their area. */
static ff_places list_faces(ff_space *space, int boundary, int bc, int32_t *faces, ff_exact *area)
{
    const ff_mesh *mesh = space->mesh;
    ff_places places = {mesh, true, 0, faces};
    for (int32_t bface = 0; bface < mesh->boundary_face_count; bface++) {
        int32_t face = mesh->boundary_faces[bface];
        if (space->problem->boundary_of_face[bface] != boundary ||
            !mesh_owns(mesh, mesh->face_cells[face][0]))
            continue;
        space->bc[bface] = bc;
        space->slot[bface] = places.count;
        faces[places.count++] = face;
        ff_exact_add(area, mesh->face_area[face]);
    }
    return places;
}

static ff_status make_bc(ff_forcing *forcing, ff_space *space, const ff_condition *condition, double from,
                         const ff_places *places, double area, ff_bc *bc, ff_error *error)
{
    const ff_problem *problem = space->problem;
    bc->type = condition->type;
    bc->from = from;
    bc->until = condition->until;
    if (isfinite(condition->until))
        FF_TRY(FF_APPEND(forcing->events, condition->until, error));
    for (int input = 0; input < FF_INPUT_COUNT; input++) {
        bc->locations[input] = (ff_location){-1, 0, -1};
        if (!condition->given.of[input])
            continue;
        ff_forcing_term term = {.value = condition->given.of[input],
                                .input = input_base(input),
                                .places = *places,
                                .sampled = *places,
                                .scale = input == FF_INPUT_DISCHARGE ? 1 / area : 1,
                                .from = from,
                                .until = condition->until};
        FF_TRY(FF_APPEND(forcing->terms, term, error));
        FF_TRY(place_term(forcing, problem, &bc->locations[input], error));
    }
    if (!space->hooks)
        return FF_OK;
    return space->hooks->describe_condition(space, condition, places, area, bc, &forcing->pool_size, error);
}

static ff_status make_bcs(ff_forcing *forcing, ff_space *space, ff_error *error)
{
    const ff_problem *problem = space->problem;
    int32_t bfaces = space->mesh->boundary_face_count, listed = 0;
    space->stage.boundary_faces =
        bfaces + problem->boundary_count; /* the flux monitor needs the spare ones */
    int count = 0;
    for (int b = 0; b < problem->boundary_count; b++)
        count += problem->boundaries[b].condition_count;
    FF_TRY(FF_NEW(space->bc, bfaces, error));
    FF_TRY(FF_NEW(space->slot, bfaces, error));
    FF_TRY(FF_NEW(forcing->faces, bfaces, error));
    FF_TRY(FF_SPACE_ARRAY(space, space->stage.bcs, count, NULL, error));
    for (int b = 0, next = 0; b < problem->boundary_count; b++) {
        ff_exact area = {0};
        ff_places places = list_faces(space, b, next, forcing->faces + listed, &area);
        FF_TRY(collective_sum_exact(space->ranks, &area, 1, error));
        listed += places.count;
        double from = 0;
        for (int c = 0; c < problem->boundaries[b].condition_count; c++, next++) {
            ff_bc bc = {0};
            FF_TRY(make_bc(forcing, space, &problem->boundaries[b].conditions[c], from, &places,
                           ff_exact_round(&area), &bc, error));
            FF_TRY(space_upload(space, space->stage.bcs + next, &bc, sizeof bc, error));
            from = bc.until;
        }
    }
    return FF_OK;
}

static ff_status sample_only_inside(ff_forcing_term *term, ff_error *error)
{
    int32_t count = 0;
    for (int32_t i = 0; i < term->places.count; i++)
        count += term->inside[i];
    FF_TRY(FF_NEW(term->chosen, count, error));
    term->sampled.count = count;
    term->sampled.index = term->chosen;
    for (int32_t i = 0, next = 0; i < term->places.count; i++)
        if (term->inside[i])
            term->chosen[next++] = term->places.index[i];
    return FF_OK;
}

static ff_status place_inflow_on_pixels(const ff_space *space, const ff_value *where, ff_forcing_term *term,
                                        double *area, ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    FF_SCOPED double *areas = NULL;
    FF_TRY(FF_NEW(areas, mesh->cell_count, error));
    FF_TRY(FF_NEW(term->inside, term->places.count, error));
    FF_TRY(subgrid_divide_region(space->problem->subgrid, where, areas, error));
    ff_exact sum = {0};
    for (int32_t i = 0; i < term->places.count; i++) {
        int32_t cell = term->places.index[i];
        term->shares[i] = areas[cell] / mesh->cell_volume[cell];
        term->inside[i] = areas[cell] > 0;
        ff_exact_add(&sum, i < space->stage.cells ? areas[cell] : 0);
    }
    FF_TRY(collective_sum_exact(space->ranks, &sum, 1, error));
    *area = ff_exact_round(&sum);
    return *area > 0 ? FF_OK
                     : FF_FAIL(error, FF_BAD_INPUT,
                               "%s: no pixel of the mesh's terrain is inside this region", where->origin);
}

/* Collective. Rain falls on the land that a cell holds. */
static ff_status place_source(ff_space *space, const ff_source *source, ff_forcing_term *term, double *area,
                              ff_error *error)
{
    const ff_subgrid *subgrid = space->problem->subgrid;
    bool is_rain = source->input == FF_INPUT_RATE;
    if (subgrid && (is_rain || source->where))
        FF_TRY(FF_NEW(term->shares, term->places.count, error));
    if (subgrid && !is_rain && source->where)
        return place_inflow_on_pixels(space, source->where, term, area, error);
    for (int32_t i = 0; subgrid && is_rain && i < term->places.count; i++)
        term->shares[i] = subgrid->cover[term->places.index[i]];
    FF_TRY(sample_region(space->ranks, source->where, &term->places, &term->inside, error));
    return cells_volume(space, term->inside, area, error);
}

static ff_status make_sources(ff_forcing *forcing, ff_space *space, ff_error *error)
{
    const ff_problem *problem = space->problem;
    ff_stage *stage = &space->stage;
    stage->sources.count = problem->source_count;
    FF_TRY(FF_SPACE_ARRAY(space, stage->sources.locations, problem->source_count, NULL, error));
    const ff_places cells = {space->mesh, false, space->ghosts.first, space->order};
    for (int s = 0; s < problem->source_count; s++) {
        const ff_source *source = &problem->sources[s];
        ff_forcing_term fresh = {.value = source->value,
                                 .input = source->input,
                                 .places = cells,
                                 .sampled = cells,
                                 .until = INFINITY};
        FF_TRY(FF_APPEND(forcing->terms, fresh, error));
        ff_forcing_term *term = &forcing->terms.items[forcing->terms.count - 1];
        double area;
        FF_TRY(place_source(space, source, term, &area, error));
        for (int32_t i = 0; space->inlets && i < space->stage.cells; i++)
            space->inlets[i] |= term->inside[i];
        term->scale = source->input == FF_INPUT_RATE ? 1 / 3.6e6 : 1 / area;
        if (source->where)
            FF_TRY(sample_only_inside(term, error));
        ff_location location;
        FF_TRY(place_term(forcing, problem, &location, error));
        FF_TRY(space_upload(space, stage->sources.locations + s, &location, sizeof location, error));
    }
    return FF_OK;
}

static ff_status add_plain_term(ff_forcing *forcing, ff_space *space, const ff_value *value, ff_input input,
                                ff_places places, const ff_location *placed, ff_error *error)
{
    ff_forcing_term term = {
        .value = value, .input = input, .places = places, .sampled = places, .scale = 1, .until = INFINITY};
    ff_location location;
    FF_TRY(FF_APPEND(forcing->terms, term, error));
    FF_TRY(place_term(forcing, space->problem, &location, error));
    return space_upload(space, placed, &location, sizeof location, error);
}

/* A pump's discharge is the same everywhere, so it has no place. */
static ff_status make_wind_and_structures(ff_forcing *forcing, ff_space *space, ff_error *error)
{
    const ff_problem *problem = space->problem;
    const ff_places cells = {space->mesh, false, space->ghosts.first, space->order},
                    one = {space->mesh, false, 1, NULL};
    FF_TRY(problem->wind[0] ? FF_SPACE_ARRAY(space, space->stage.floods.wind, 2, NULL, error) : FF_OK);
    for (int a = 0; a < 2 && problem->wind[a]; a++)
        FF_TRY(add_plain_term(forcing, space, problem->wind[a], FF_INPUT_VELOCITY, cells,
                              space->stage.floods.wind + a, error));
    FF_TRY(problem->link_count ? FF_SPACE_ARRAY(space, space->pumped, problem->link_count, NULL, error)
                               : FF_OK);
    for (int i = 0; i < problem->link_count; i++)
        if (problem->links[i].discharge)
            FF_TRY(add_plain_term(forcing, space, problem->links[i].discharge, FF_INPUT_DISCHARGE, one,
                                  space->pumped + i, error));
    return FF_OK;
}

static ff_status fill(const ff_forcing *forcing, const ff_space *space, const ff_forcing_term *term,
                      int stage, double time, ff_error *error)
{
    int32_t count = term->places.count;
    if (!term->value->table)
        FF_TRY(sample_places(term->value, ff_inputs[term->input].sign, &term->sampled, time, forcing->row,
                             error));
    /* The samples spread out within the row, so the last moves first. */
    for (int32_t i = count - 1, left = term->sampled.count; i >= 0; i--)
        forcing->row[i] = term->inside && !term->inside[i]
                              ? 0
                              : term->scale * (term->value->table ? 1 : forcing->row[--left]);
    for (int32_t i = 0; term->shares && i < count; i++)
        forcing->row[i] *= term->shares[i];
    return space_upload(space, space->stage.pool + term->location.offset + (int64_t)stage * count,
                        forcing->row, (size_t)count * sizeof(double), error);
}

/* So that a gap in the tenth hour's rain does not stop the run in its tenth hour. */
static ff_status try_jumps(const ff_forcing *forcing, const ff_forcing_term *term, const ff_value *part,
                           ff_error *error)
{
    const ff_jumps *jumps = part->jumps;
    for (int32_t i = 0; jumps && i < jumps->count; i++)
        if (jumps->needs_check[i] && jumps->time[i] > 0 && jumps->time[i] < jumps->end)
            FF_TRY(sample_places(term->value, ff_inputs[term->input].sign, &term->sampled, jumps->time[i],
                                 forcing->row, error));
    for (int i = 0; i < part->part_count; i++)
        FF_TRY(try_jumps(forcing, term, part->parts[i], error));
    return FF_OK;
}

ff_status forcing_create(ff_forcing *forcing, ff_space *space, ff_error *error)
{
    FF_TRY(FF_APPEND(forcing->series_start, 0, error));
    FF_TRY(make_bcs(forcing, space, error));
    FF_TRY(make_sources(forcing, space, error));
    FF_TRY(make_wind_and_structures(forcing, space, error));
    if (space->problem->steady)
        forcing->events.count = 0;
    if (forcing->events.count > 0)
        qsort(forcing->events.items, forcing->events.count, sizeof(double), compare_doubles);

    int32_t longest = 0;
    for (size_t i = 0; i < forcing->terms.count; i++)
        if (forcing->terms.items[i].places.count > longest)
            longest = forcing->terms.items[i].places.count;
    FF_TRY(FF_NEW(forcing->row, longest, error));
    FF_TRY(FF_SPACE_ARRAY(space, space->stage.pool, forcing->pool_size, NULL, error));
    for (size_t i = 0; i < forcing->terms.count; i++) {
        ff_forcing_term *term = &forcing->terms.items[i];
        FF_TRY(fill(forcing, space, term, 0, term->from, error));
        FF_TRY(try_jumps(forcing, term, term->value, error));
        term->next_jump = next_jump(term->value, term->from);
    }
    return space->hooks ? space->hooks->upload(space, error) : FF_OK;
}

bool forcing_is_live_at(const ff_forcing_term *term, double time)
{
    return is_live(term->value) && term->from <= time && time < term->until;
}

ff_time_series forcing_series(const ff_forcing *forcing)
{
    return (ff_time_series){(int)forcing->series_start.count - 1, forcing->series_start.items,
                            forcing->series_time.items, forcing->series_value.items};
}

double forcing_next_jump(const ff_forcing *forcing, double time)
{
    double next = INFINITY;
    for (size_t i = 0; i < forcing->terms.count; i++)
        next = fmin(next, next_jump(forcing->terms.items[i].value, time));
    return next;
}

ff_status forcing_follow_jumps(const ff_forcing *forcing, const ff_space *space, double time, ff_error *error)
{
    for (size_t i = 0; i < forcing->terms.count; i++) {
        ff_forcing_term *term = &forcing->terms.items[i];
        double next = next_jump(term->value, time);
        FF_TRY(next == term->next_jump ? FF_OK : fill(forcing, space, term, 0, time, error));
        term->next_jump = next;
    }
    return FF_OK;
}

ff_status forcing_refresh(const ff_forcing *forcing, const ff_space *space, double start, const double *times,
                          int stages, ff_error *error)
{
    for (size_t i = 0; i < forcing->terms.count; i++) {
        const ff_forcing_term *term = &forcing->terms.items[i];
        for (int stage = 0; stage < stages && forcing_is_live_at(term, start); stage++)
            FF_TRY(fill(forcing, space, term, stage, times[stage], error));
    }
    return forcing_follow_jumps(forcing, space, start, error);
}

void forcing_destroy(ff_forcing *forcing)
{
    for (size_t i = 0; i < forcing->terms.count; i++) {
        free(forcing->terms.items[i].inside);
        free(forcing->terms.items[i].chosen);
        free(forcing->terms.items[i].shares);
    }
    free(forcing->terms.items);
    free(forcing->faces);
    free(forcing->row);
    free(forcing->events.items);
    free(forcing->series_start.items);
    free(forcing->series_time.items);
    free(forcing->series_value.items);
}
