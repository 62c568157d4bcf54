/* Interval arithmetic tells whether anything can hide between two instants, and halving then finds it. */
#include "app/deck/formula_pulses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/deck/formula_bounds.h"
#include "mesh/list.h"
#include "solver/numeric/interpolation.h"

/* A span is halved down to a billionth. The tries bound the time that a rapid oscillation takes. Spans that
 * use up theirs share as many again as all had: bounds are loose at the crest of a formula that has `t`
 * twice. */
enum { HALVINGS = 30, TRIES_IN_A_SPAN = 200 };

/* For all of a horizon that is only a guess; and the places at which pulses are sought singly. */
enum { TRIES_IN_A_GUESS = 20000, PLACES = 64 };

/* A lower pulse is passed over. This is a share of the value around it, or of the mean if that is more, both
 * counted from the least. */
static const double least_height = 0.05;

/* Samples must meet a roaming pulse, and so many of its widths would take too long. */
static const double most_widths = 1e7;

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
    ff_horizon horizon;
    double least, mean, rounding; /* of the values on the grid */
    double finest;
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

static double slack_of(const search *self, ff_interval usual)
{
    return least_height * (fmax(usual.high, self->mean) - self->least) + self->rounding;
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
    if (!(excess_over(middle.value, usual) > slack_of(self, usual)))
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
        excess_over(bounds_within(self, first.time, last.time), usual) <= slack_of(self, usual))
        return FF_OK;
    instant middle = instant_at(self, 0.5 * (first.time + last.time)), edges[2];
    FF_TRY(try_instant(self, first, middle, last, usual, edges, error));
    FF_TRY(search_between(self, first, edges[0], error));
    return search_between(self, edges[1], last, error);
}

static void lay_grid(search *self, instant grid[FF_SPANS_OF_RUN + 1])
{
    double end = self->horizon.end, sum = 0, known = 0;
    ff_interval all = {NAN, NAN};
    for (int i = 0; i <= FF_SPANS_OF_RUN; i++) {
        double jitter = i % FF_SPANS_OF_RUN ? 0.5 * fmod(i * 0.6180339887, 1) : 0; /* to keep to no period */
        grid[i] = instant_at(self, end * (i - jitter) / FF_SPANS_OF_RUN);
        all = hull_of(all, grid[i].value);
        if (!isnan(grid[i].value.high))
            sum += grid[i].value.high, known++;
    }
    self->least = all.low;
    self->mean = sum / known;
    self->rounding = 1e-9 * fmax(all.high, -all.low);
    self->finest = ldexp(end / FF_SPANS_OF_RUN, -HALVINGS);
}

static ff_status search_grid(search *self, const instant *grid, ff_error *error)
{
    instant from = grid[0], edges[2];
    self->found.count = 0;
    for (int i = 0, spent = 0; i <= FF_SPANS_OF_RUN && !(self->horizon.is_guess && spent > TRIES_IN_A_GUESS);
         i++) {
        int before = i > 0 ? i - 1 : i, after = i < FF_SPANS_OF_RUN ? i + 1 : i;
        ff_interval usual =
            hull_of(grid[before < i ? before : after].value, grid[after > i ? after : before].value);
        FF_TRY(try_instant(self, grid[before], grid[i], grid[after], usual, edges, error));
        self->tries = 0;
        FF_TRY(search_between(self, from, edges[0], error));
        self->unsettled += self->tries > self->most_tries;
        spent += self->tries;
        from = edges[1];
    }
    return FF_OK;
}

static void search_destroy(search *self)
{
    free(self->found.items);
}

static ff_status list_found(ff_arena *arena, search *self, ff_pulses *pulses, ff_error *error)
{
    double *time, *width;
    if (self->found.count == 0)
        return FF_OK;
    qsort(self->found.items, self->found.count, sizeof(pulse), compare_doubles);
    FF_TRY(ARENA_NEW(arena, time, self->found.count, error));
    FF_TRY(ARENA_NEW(arena, width, self->found.count, error));
    for (size_t i = 0; i < self->found.count; i++)
        time[i] = self->found.items[i].time, width[i] = self->found.items[i].width;
    *pulses = (ff_pulses){.count = (int32_t)self->found.count, .time = time, .width = width};
    return FF_OK;
}

/* Whether steps that heed the listed pulses will meet this one too. */
static bool is_listed(const ff_pulses *pulses, pulse it)
{
    int32_t next = times_passed(pulses->time, pulses->count, it.time);
    for (int32_t i = next > 0 ? next - 1 : 0; i <= next && i < pulses->count; i++)
        if (fabs(pulses->time[i] - it.time) < 8 * pulses->width[i] && pulses->width[i] < 8 * it.width)
            return true;
    return false;
}

/* Bounds over all places hide a pulse that is always somewhere. So this looks at single ones, spread evenly.
 */
static ff_status find_roaming_width(const search *whole, ff_pulses *pulses, ff_error *error)
{
    static const double strides[] = {0.8191725134, 0.6710436067, 0.5497004779};
    double at[3], span = whole->horizon.end / FF_SPANS_OF_RUN, least = span;
    FF_SCOPED_BY(search_destroy) search self = *whole;
    self.low = self.high = at;
    self.most_tries = TRIES_IN_A_SPAN;
    memset(&self.found, 0, sizeof self.found);
    for (int place = 1; place <= PLACES; place++) {
        for (int axis = 0; axis < 3; axis++)
            at[axis] =
                whole->low[axis] + fmod(place * strides[axis], 1) * (whole->high[axis] - whole->low[axis]);
        instant first = instant_at(&self, 0), last = instant_at(&self, self.horizon.end);
        self.mean = self.least = fmin(first.value.low, last.value.low);
        self.tries = 0;
        FF_TRY(search_between(&self, first, last, error));
    }
    for (size_t i = 0; i < self.found.count; i++)
        least = is_listed(pulses, self.found.items[i]) ? least : fmin(least, self.found.items[i].width);
    pulses->roaming.width = least < span ? least : 0;
    return FF_OK;
}

/* They may come in any span in which the value is not one and the same everywhere. */
static ff_status find_roaming(search *self, const instant *grid, ff_pulses *pulses, ff_error *error)
{
    FF_TRY(find_roaming_width(self, pulses, error));
    double width = pulses->roaming.width, from = INFINITY, until = 0;
    for (int i = 0; width > 0 && i < FF_SPANS_OF_RUN; i++) {
        ff_interval value = bounds_within(self, grid[i].time, grid[i + 1].time);
        if (!(value.high - value.low <= self->rounding))
            from = fmin(from, grid[i].time), until = grid[i + 1].time;
    }
    pulses->roaming.from = from;
    pulses->roaming.until = until;
    if (until - from > most_widths * width && !self->horizon.is_guess)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "it has a pulse of about %.1g s that comes to each place at another time, which is too brief to "
            "follow for %.3g s; make it longer and lower",
            width, until - from);
    return FF_OK;
}

ff_status formula_find_pulses(ff_arena *arena, const ff_formula *formula, const double low[3],
                              const double high[3], ff_horizon horizon, ff_pulses *pulses, ff_error *error)
{
    FF_SCOPED_BY(search_destroy)
    search self = {
        .formula = formula, .low = low, .high = high, .horizon = horizon, .most_tries = TRIES_IN_A_SPAN};
    instant grid[FF_SPANS_OF_RUN + 1];
    *pulses = (ff_pulses){0};
    lay_grid(&self, grid);
    FF_TRY(search_grid(&self, grid, error));
    if (self.unsettled > 0 && self.unsettled < FF_SPANS_OF_RUN / 2) {
        self.most_tries *=
            horizon.is_guess ? TRIES_IN_A_GUESS / TRIES_IN_A_SPAN : FF_SPANS_OF_RUN / self.unsettled;
        FF_TRY(search_grid(&self, grid, error));
    }
    FF_TRY(list_found(arena, &self, pulses, error));
    return formula->variables & FF_IN_SPACE ? find_roaming(&self, grid, pulses, error) : FF_OK;
}
