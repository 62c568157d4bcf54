/* Interval arithmetic tells whether anything can hide between two instants, and halving then finds it. */
#include "app/deck/formula_pulses.h"

#include <math.h>
#include <stdlib.h>

#include "app/deck/formula_bounds.h"
#include "mesh/list.h"

/* A span is halved down to a billionth. The tries bound the time that a rapid oscillation takes. Spans that
 * use up theirs share as many again as all had: bounds are loose at the crest of a formula that has `t`
 * twice. */
enum { HALVINGS = 30, TRIES_IN_A_SPAN = 200 };

/* Of the formula's range over the run: a lower pulse is passed over. */
static const double least_height = 0.05;

typedef struct {
    double time;
    ff_interval value; /* over all places */
} instant;

typedef struct {
    double time, width; /* the first sorts them */
} pulse;

typedef struct {
    const ff_formula *formula;
    const double *low, *high;
    double slack, finest;
    int tries, most_tries; /* in a span */
    int unsettled;         /* spans */
    FF_LIST(pulse) found;
} search;

static ff_interval bounds_within(search *self, double from, double until)
{
    self->tries++;
    return formula_bounds(self->formula, self->low, self->high, (ff_interval){from, until});
}

static instant instant_at(search *self, double time)
{
    return (instant){time, bounds_within(self, time, time)};
}

static ff_interval hull_of(ff_interval a, ff_interval b)
{
    return (ff_interval){fmin(a.low, b.low), fmax(a.high, b.high)};
}

/* NaN if the value is not known. */
static double excess_over(ff_interval value, ff_interval usual)
{
    return fmax(value.high - usual.high, usual.low - value.low);
}

/* Where the pulse is down to half its height, on the way to a `limit` that lies outside it. */
static instant edge_towards(search *self, instant inside, instant limit, ff_interval usual)
{
    double way = limit.time - inside.time;
    for (int i = HALVINGS; i > 0; i -= 2) {
        instant edge = instant_at(self, inside.time + ldexp(way, -i));
        if (excess_over(edge.value, usual) < 0.5 * excess_over(inside.value, usual))
            return edge;
    }
    return limit;
}

/* Lists a pulse at `middle` if that stands out from the instants on either side. `edges` are where it begins
 * and ends, or else `middle` itself. */
static ff_status try_instant(search *self, instant first, instant middle, instant last, ff_interval usual,
                             instant edges[2], ff_error *error)
{
    edges[0] = edges[1] = middle;
    if (!(excess_over(middle.value, usual) > self->slack))
        return FF_OK;
    edges[0] = edge_towards(self, middle, first, usual);
    edges[1] = edge_towards(self, middle, last, usual);
    double width = 0.25 * (edges[1].time - edges[0].time); /* they lie up to four times too far */
    width = fmax(width, 1000 * self->finest); /* so that a small part of it still moves the time on */
    return FF_APPEND(self->found, ((pulse){middle.time, width}), error);
}

static ff_status search_between(search *self, instant first, instant last, ff_error *error)
{
    ff_interval usual = hull_of(first.value, last.value);
    if (self->tries > self->most_tries || last.time - first.time < self->finest || isnan(usual.low) ||
        excess_over(bounds_within(self, first.time, last.time), usual) <= self->slack)
        return FF_OK;
    instant middle = instant_at(self, 0.5 * (first.time + last.time)), edges[2];
    FF_TRY(try_instant(self, first, middle, last, usual, edges, error));
    FF_TRY(search_between(self, first, edges[0], error));
    return search_between(self, edges[1], last, error);
}

static ff_status search_run(search *self, double end, ff_error *error)
{
    instant grid[FF_SPANS_OF_RUN + 1];
    ff_interval all = {NAN, NAN};
    for (int i = 0; i <= FF_SPANS_OF_RUN; i++) {
        double jitter = i % FF_SPANS_OF_RUN ? 0.5 * fmod(i * 0.6180339887, 1) : 0; /* to keep to no period */
        grid[i] = instant_at(self, end * (i - jitter) / FF_SPANS_OF_RUN);
        all = hull_of(all, grid[i].value);
    }
    self->slack = least_height * (all.high - all.low) + 1e-9 * fmax(all.high, -all.low);
    self->finest = ldexp(end / FF_SPANS_OF_RUN, -HALVINGS);
    instant from = grid[0], edges[2];
    for (int i = 0; i <= FF_SPANS_OF_RUN; i++) {
        int before = i > 0 ? i - 1 : i, after = i < FF_SPANS_OF_RUN ? i + 1 : i;
        ff_interval usual =
            hull_of(grid[before < i ? before : after].value, grid[after > i ? after : before].value);
        FF_TRY(try_instant(self, grid[before], grid[i], grid[after], usual, edges, error));
        self->tries = 0;
        FF_TRY(search_between(self, from, edges[0], error));
        self->unsettled += self->tries > self->most_tries;
        from = edges[1];
    }
    return FF_OK;
}

static void search_destroy(search *self)
{
    free(self->found.items);
}

ff_status formula_find_pulses(ff_arena *arena, const ff_formula *formula, const double low[3],
                              const double high[3], double end, ff_pulses *pulses, ff_error *error)
{
    FF_SCOPED_BY(search_destroy)
    search self = {.formula = formula, .low = low, .high = high, .most_tries = TRIES_IN_A_SPAN};
    double *time, *width;
    *pulses = (ff_pulses){0};
    FF_TRY(search_run(&self, end, error));
    if (self.unsettled > 0 && self.unsettled < FF_SPANS_OF_RUN / 2) {
        self.most_tries *= FF_SPANS_OF_RUN / self.unsettled;
        self.found.count = 0;
        FF_TRY(search_run(&self, end, error));
    }
    if (self.found.count == 0)
        return FF_OK;
    qsort(self.found.items, self.found.count, sizeof(pulse), compare_doubles);
    FF_TRY(ARENA_NEW(arena, time, self.found.count, error));
    FF_TRY(ARENA_NEW(arena, width, self.found.count, error));
    for (size_t i = 0; i < self.found.count; i++)
        time[i] = self.found.items[i].time, width[i] = self.found.items[i].width;
    *pulses = (ff_pulses){(int32_t)self.found.count, time, width};
    return FF_OK;
}
