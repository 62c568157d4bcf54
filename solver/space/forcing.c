#include "solver/space/forcing.h"

#include <stdlib.h>
#include <string.h>

#include "solver/numeric/interpolation.h"
#include "solver/space/forcing_parts.h"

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

/* As the columns of one file do. */
static bool repeats_last_events(const ff_forcing *forcing, const ff_table *table)
{
    size_t count = (size_t)table->count;
    return count <= forcing->events.count && memcmp(forcing->events.items + forcing->events.count - count,
                                                    table->time, count * sizeof(double)) == 0;
}

/* Steps end on a table's rows, so that none steps over a pulse. */
static ff_status add_events(ff_forcing *forcing, const ff_value *value, ff_error *error)
{
    bool is_new = value->table && !repeats_last_events(forcing, value->table);
    for (int32_t row = 0; is_new && row < value->table->count; row++)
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

static ff_status place_term(ff_forcing *forcing, const ff_problem *problem, ff_forcing_term *term,
                            int64_t *live_placed, ff_error *error)
{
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
    int64_t *placed = live ? live_placed : &forcing->pool_size;
    term->location = (ff_location){*placed, live ? (int32_t)forcing->live_width : 0, -1};
    *placed += term->width;
    forcing->live |= live;
    if (term->value->table)
        FF_TRY(add_series(forcing, term, error));
    if (problem->fixed_dt == 0) /* a fixed dt is the user's word */
        FF_TRY(add_events(forcing, term->value, error));
    return FF_OK;
}

static ff_status lay_out_pool(ff_forcing *forcing, const ff_problem *problem, ff_error *error)
{
    ff_forcing_term *terms = forcing->terms.items;
    int32_t longest = 0;
    for (size_t i = 0; i < forcing->terms.count; i++) {
        forcing->live_width += is_live(terms[i].value) ? terms[i].width : 0;
        longest = terms[i].width > longest ? terms[i].width : longest;
    }
    if (forcing->live_width > INT32_MAX)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "the formulas in t cover the mesh too many times over; join some of them");
    forcing->pool_size = FF_MAX_STAGES * forcing->live_width;
    FF_TRY(FF_NEW(forcing->live_rows, forcing->pool_size, error));
    FF_TRY(FF_NEW(forcing->row, longest, error));
    FF_TRY(FF_NEW(forcing->samples, longest, error));
    FF_TRY(FF_APPEND(forcing->series_start, 0, error));
    int64_t live_placed = 0;
    for (size_t i = 0; i < forcing->terms.count; i++)
        FF_TRY(place_term(forcing, problem, terms + i, &live_placed, error));
    if (problem->steady)
        forcing->events.count = 0;
    if (forcing->events.count > 0)
        qsort(forcing->events.items, forcing->events.count, sizeof(double), compare_doubles);
    return FF_OK;
}

static ff_status add_plain_term(ff_forcing *forcing, const ff_value *value, ff_input input, ff_places places,
                                ff_error *error)
{
    ff_forcing_term term = {.value = value,
                            .input = input,
                            .sampled = places,
                            .width = places.count,
                            .scale = 1,
                            .until = INFINITY};
    return value ? FF_APPEND(forcing->terms, term, error) : FF_OK;
}

/* A pump's discharge is the same everywhere, so it has no place. */
static ff_status add_wind_and_pumps(ff_forcing *forcing, const ff_space *space, ff_error *error)
{
    const ff_problem *problem = space->problem;
    const ff_places cells = {space->mesh, false, space->ghosts.first, space->order},
                    one = {space->mesh, false, 1, NULL};
    for (int a = 0; a < 2; a++)
        FF_TRY(add_plain_term(forcing, problem->wind[a], FF_INPUT_VELOCITY, cells, error));
    for (int i = 0; i < problem->link_count; i++)
        FF_TRY(add_plain_term(forcing, problem->links[i].discharge, FF_INPUT_DISCHARGE, one, error));
    return FF_OK;
}

static ff_status upload_wind_and_pumps(ff_space *space, const ff_forcing_term *terms, ff_error *error)
{
    const ff_problem *problem = space->problem;
    if (problem->wind[0]) {
        ff_location wind[] = {terms[0].location, terms[1].location};
        FF_TRY(FF_SPACE_ARRAY(space, space->stage.floods.wind, 2, wind, error));
        terms += 2;
    }
    FF_SCOPED ff_location *pumped = NULL;
    FF_TRY(FF_NEW(pumped, problem->link_count, error));
    for (int i = 0; i < problem->link_count; i++)
        if (problem->links[i].discharge)
            pumped[i] = terms++->location;
    return problem->link_count ? FF_SPACE_ARRAY(space, space->pumped, problem->link_count, pumped, error)
                               : FF_OK;
}

/* Leaves the rest of the row alone. */
static ff_status sample_row(const ff_forcing *forcing, const ff_forcing_term *term, double time, double *row,
                            ff_error *error)
{
    double *samples = term->slots ? forcing->samples : row;
    if (!term->value->table)
        FF_TRY(sample_places(term->value, ff_inputs[term->input].sign, &term->sampled, time, samples, error));
    for (int32_t i = 0; i < term->sampled.count; i++) {
        double scaled = term->scale * (term->value->table ? 1 : samples[i]);
        row[term->slots ? term->slots[i] : i] = term->shares ? scaled * term->shares[i] : scaled;
    }
    return FF_OK;
}

static ff_status fill_live(const ff_forcing *forcing, const ff_forcing_term *term, int stage, double time,
                           ff_error *error)
{
    return sample_row(forcing, term, time,
                      forcing->live_rows + stage * forcing->live_width + term->location.offset, error);
}

static ff_status upload_live(const ff_forcing *forcing, const ff_space *space, int stages, ff_error *error)
{
    size_t bytes = (size_t)(stages * forcing->live_width) * sizeof(double);
    return bytes > 0 ? space_upload(space, space->stage.pool, forcing->live_rows, bytes, error) : FF_OK;
}

static ff_status fill(const ff_forcing *forcing, const ff_space *space, const ff_forcing_term *term,
                      double time, ff_error *error)
{
    size_t bytes = (size_t)term->width * sizeof(double);
    memset(forcing->row, 0, bytes);
    FF_TRY(sample_row(forcing, term, time, forcing->row, error));
    return space_upload(space, space->stage.pool + term->location.offset, forcing->row, bytes, error);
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
    FF_TRY(FF_RESERVE(forcing->terms, 1, error));
    FF_TRY(forcing_add_boundaries(forcing, space, error));
    size_t first_source = forcing->terms.count;
    FF_TRY(forcing_add_sources(forcing, space, error));
    FF_TRY(add_wind_and_pumps(forcing, space, error));
    FF_TRY(lay_out_pool(forcing, space->problem, error));

    const ff_forcing_term *sources = forcing->terms.items + first_source;
    FF_TRY(forcing_upload_boundaries(forcing, space, forcing->terms.items, error));
    FF_TRY(forcing_upload_sources(space, sources, error));
    FF_TRY(upload_wind_and_pumps(space, sources + space->problem->source_count, error));
    FF_TRY(FF_SPACE_ARRAY(space, space->stage.pool, forcing->pool_size, NULL, error));
    for (size_t i = 0; i < forcing->terms.count; i++) {
        ff_forcing_term *term = &forcing->terms.items[i];
        FF_TRY(is_live(term->value) ? fill_live(forcing, term, 0, term->from, error)
                                    : fill(forcing, space, term, term->from, error));
        FF_TRY(try_jumps(forcing, term, term->value, error));
        term->next_jump = next_jump(term->value, term->from);
    }
    FF_TRY(upload_live(forcing, space, 1, error));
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
        FF_TRY(next == term->next_jump ? FF_OK : fill(forcing, space, term, time, error));
        term->next_jump = next;
    }
    return FF_OK;
}

ff_status forcing_refresh(const ff_forcing *forcing, const ff_space *space, double start, const double *times,
                          int stages, ff_error *error)
{
    bool has_changed = false;
    for (size_t i = 0; i < forcing->terms.count; i++) {
        const ff_forcing_term *term = &forcing->terms.items[i];
        for (int stage = 0; stage < stages && forcing_is_live_at(term, start); stage++) {
            FF_TRY(fill_live(forcing, term, stage, times[stage], error));
            has_changed = true;
        }
    }
    FF_TRY(has_changed ? upload_live(forcing, space, stages, error) : FF_OK);
    return forcing_follow_jumps(forcing, space, start, error);
}

ff_status forcing_renew_constants(const ff_forcing *forcing, const ff_space *space, ff_error *error)
{
    for (size_t i = 0; i < forcing->terms.count; i++) {
        const ff_forcing_term *term = &forcing->terms.items[i];
        if (term->value->is_constant && term->sampled.faces)
            FF_TRY(fill(forcing, space, term, term->from, error));
    }
    return FF_OK;
}

void forcing_destroy(ff_forcing *forcing)
{
    for (size_t i = 0; i < forcing->terms.count; i++) {
        free(forcing->terms.items[i].slots);
        free(forcing->terms.items[i].groups);
        free(forcing->terms.items[i].chosen);
        free(forcing->terms.items[i].shares);
    }
    free(forcing->terms.items);
    ff_segment_plan_destroy(&forcing->faces);
    free(forcing->areas);
    free(forcing->live_rows);
    free(forcing->samples);
    free(forcing->row);
    free(forcing->events.items);
    free(forcing->series_start.items);
    free(forcing->series_time.items);
    free(forcing->series_value.items);
}
