#include "solver/time/last_change.h"

#include <stdio.h>
#include <stdlib.h>

/* A formula cannot be tried everywhere at every step. So it is tried at a few places at each step up to
 * FINEST, and at as many steps in each e-fold after that; and at all places as finely as the budget allows.
 */
enum { FEW_PLACES = 16, FINEST = 1 << 17, COARSEST = 4, BUDGET = 1 << 19 };

/* A formula such as 1 - exp(-t) has settled once it is this near its last value. */
static const double negligible = 1e-12;

/* A value at some of its places on this rank. */
typedef struct {
    const ff_value *value;
    ff_points points;
    double (*at)[3];
    int32_t *cell;
    double *first, *last, *now; /* at the start and the end of the span that is searched, and in between */
} probing;

static void note(ff_change *change, double time, const char *kind, const char *name)
{
    if (ceil(time) <= change->step)
        return;
    change->step = ceil(time);
    snprintf(change->origin, sizeof change->origin, "%s%s", kind, name);
}

static void note_tables(ff_change *change, const ff_value *value)
{
    const ff_table *table = value->table;
    for (int32_t row = 1; table && row < table->count; row++)
        if (table->value[row] != table->value[row - 1])
            note(change, table->time[row], "", value->origin);
    for (int part = 0; part < value->part_count; part++)
        note_tables(change, value->parts[part]);
}

static ff_status make_room(probing *probes, int32_t count, ff_error *error)
{
    FF_TRY(FF_NEW(probes->at, count, error));
    FF_TRY(FF_NEW(probes->cell, count, error));
    FF_TRY(FF_NEW(probes->first, 3 * (int64_t)count, error));
    probes->last = probes->first + count;
    probes->now = probes->last + count;
    return FF_OK;
}

/* Takes that share of the places, by a hash of their cells' numbers, which no partition changes. */
static void choose_places(probing *probes, const ff_places *places, double share)
{
    const ff_mesh *mesh = places->mesh;
    int32_t count = 0;
    for (int32_t i = 0; i < places->count; i++) {
        int32_t index = places->index[i], cell = places->faces ? mesh->face_cells[index][0] : index;
        uint32_t number = (uint32_t)(mesh->part.number ? mesh->part.number[cell] : cell);
        uint32_t hash = number * 0x9e3779b9U;
        hash = (hash ^ hash >> 16) * 0x85ebca6bU;
        if (hash * 0x1p-32 >= share)
            continue;
        (places->faces ? mesh_face_center : mesh_cell_center)(mesh, index, probes->at[count]);
        probes->cell[count++] = cell;
    }
    probes->points = (ff_points){count, (const double(*)[3])probes->at, probes->cell, false};
}

static ff_status evaluate(const probing *probes, double time, double *out, ff_error *error)
{
    return probes->value->evaluate(probes->value, &probes->points, time, out, error);
}

/* A value that turns into no number has changed too, so that the run goes on to be refused there. */
static ff_status differs_from_last(const probing *probes, double time, bool *differs, ff_error *error)
{
    FF_TRY(evaluate(probes, time, probes->now, error));
    *differs = false;
    for (int32_t i = 0; i < probes->points.count; i++) {
        double now = probes->now[i], last = probes->last[i];
        *differs |= isfinite(last) ? !(fabs(now - last) <= negligible * (fabs(probes->first[i]) + fabs(last)))
                                   : isfinite(now);
    }
    return FF_OK;
}

/* Goes back from `end` until the value differs. `gap` becomes that step and the one tried before it. */
static ff_status scan_back(probing *probes, double start, double end, double fineness, double gap[2],
                           ff_error *error)
{
    FF_TRY(evaluate(probes, start, probes->first, error));
    FF_TRY(evaluate(probes, end, probes->last, error));
    bool differs = false;
    for (double later = end; later > start && !differs && probes->points.count > 0;) {
        double time = fmax(later - fmax(floor(later / fineness), 1), start);
        FF_TRY(differs_from_last(probes, time, &differs, error));
        if (differs)
            gap[0] = time, gap[1] = later;
        later = time;
    }
    return FF_OK;
}

static ff_status search(const ff_ranks *ranks, probing *probes, double start, double end, double fineness,
                        ff_change *change, ff_error *error)
{
    double gap[2] = {0, 0};
    FF_TRY(collective_check(ranks, scan_back(probes, start, end, fineness, gap, error), error));
    ranks_greatest(ranks, gap, 2);
    while (gap[1] - gap[0] > 1) {
        double middle = gap[0] + floor((gap[1] - gap[0]) / 2);
        bool differs;
        FF_TRY(differs_from_last(probes, middle, &differs, error));
        FF_TRY(collective_any(ranks, &differs, error));
        gap[!differs] = middle;
    }
    note(change, gap[1], "", probes->value->origin);
    return FF_OK;
}

static ff_status note_formula(const ff_ranks *ranks, const ff_forcing_term *term, probing *probes, double end,
                              ff_change *change, ff_error *error)
{
    const ff_places *places = &term->sampled;
    ff_exact own = {0};
    for (int32_t i = 0; i < places->count; i++) /* a list of cells repeats some as padding */
        ff_exact_add(&own, i == 0 || places->index[i] != places->index[i - 1]);
    FF_TRY(collective_sum_exact(ranks, &own, 1, error));
    double total = ff_exact_round(&own), start = ceil(term->from);
    FF_TRY(make_room(probes, places->count, error));
    choose_places(probes, places, FEW_PLACES / total);
    FF_TRY(search(ranks, probes, start, end, FINEST, change, error));
    if (total <= FEW_PLACES)
        return FF_OK;
    choose_places(probes, places, 1);
    return search(ranks, probes, start, end, fmax(BUDGET / total, COARSEST), change, error);
}

ff_status last_change_find(ff_space *space, const ff_forcing *forcing, int64_t limit, ff_change *change,
                           ff_error *error)
{
    const ff_problem *problem = space->problem;
    *change = (ff_change){0};
    for (const ff_boundary *it = problem->boundaries; it < problem->boundaries + problem->boundary_count;
         it++)
        if (it->condition_count > 1)
            note(change, it->conditions[it->condition_count - 2].until, "the boundary ", it->name);

    double end = fmin((double)limit, 0x1p52); /* beyond that, doubles cannot count steps */
    for (size_t i = 0; i < forcing->terms.count; i++) {
        const ff_forcing_term *term = &forcing->terms.items[i];
        if (isfinite(term->until))
            continue;
        note_tables(change, term->value);
        if (!term->value->varies_in_time || term->value->table || term->from >= end)
            continue;
        probing probes = {.value = term->value};
        ff_status status = note_formula(space->ranks, term, &probes, end, change, error);
        free(probes.at);
        free(probes.cell);
        free(probes.first);
        FF_TRY(status);
    }
    return FF_OK;
}
