#include "solver/time/look_ahead.h"

#include <stdlib.h>

#include "solver/numeric/interpolation.h"

/* The briefest pulse that samples are sure to meet, as a share of the run. One with no `end` counts as a
 * thousand steps. All that follows is measured in such pulses, or near a briefer one in that. */
static const double briefest = 1.0 / FF_SPANS_OF_RUN;

static const double spacing = 0.4;     /* of the samples */
static const double least_step = 5e-3; /* a jump within it costs a pulse 0.25% at most */

/* How far the sum over all places may lie off its chord: as a share of its size, or as the area that is lost.
 */
static const double off_chord = 3e-3, lost_area = 2e-4;

/* Each place alone may lie this many times further off. That is enough to see a storm that moves. */
static const double single_places = 50;

/* A value at a step's start, at its end, and in between. */
typedef struct {
    const ff_ranks *ranks;
    const ff_forcing_term *term;
    ff_places places;
    double run;    /* the length of the whole run */
    int32_t count; /* of values: one if it is the same everywhere */
    double *first, *last, *now;
} scan;

enum { OFF_IN_SUM, OFF_SINGLY, SIZE, SUMS };

/* A value that goes bad within the step is refused before any step is shortened for it. */
static ff_status evaluate(const scan *self, double time, double *out, ff_error *error)
{
    const ff_value *value = self->term->value;
    ff_sign sign = ff_inputs[self->term->input].sign;
    if (self->places.count > 0 || !value->same_everywhere)
        return sample_places(value, sign, &self->places, time, out, error);
    /* A rank without a place must still take the others' step. */
    return value->evaluate(value, &(ff_points){1, (const double[1][3]){{0}}, &(int32_t){0}, false}, time, out,
                           error);
}

/* A level has no size but by how much it changes. */
static void measure_place(const scan *self, int32_t i, double fraction, double terms[SUMS])
{
    double first = self->first[i], last = self->last[i], now = self->now[i];
    double high = fmax(fmax(first, last), now), low = fmin(fmin(first, last), now);
    terms[OFF_IN_SUM] = now - (first + fraction * (last - first));
    terms[OFF_SINGLY] = fabs(terms[OFF_IN_SUM]);
    terms[SIZE] = self->term->input == FF_INPUT_LEVEL ? fmax(high - low, 0.1) : fmax(high, -low);
}

static ff_status sum_places(const scan *self, double fraction, double sums[SUMS], ff_error *error)
{
    if (self->term->value->same_everywhere) {
        measure_place(self, 0, fraction, sums);
        return FF_OK;
    }
    ff_exact exact[SUMS] = {0};
    for (int32_t i = 0; i < self->count; i++) {
        const int32_t *index = self->places.index + i;
        if ((i > 0 && index[0] == index[-1]) ||
            (!self->places.faces && !mesh_owns(self->places.mesh, *index)))
            continue; /* padding, or a ghost */
        measure_place(self, i, fraction, sums);
        for (int k = 0; k < SUMS; k++)
            ff_exact_add(exact + k, sums[k]);
    }
    FF_TRY(collective_sum_exact(self->ranks, exact, SUMS, error));
    for (int k = 0; k < SUMS; k++)
        sums[k] = ff_exact_round(&exact[k]);
    return FF_OK;
}

/* A hundredth of what a value that is the same everywhere reaches in the run. Beside that, its bend where it
 * touches zero does not count. A value that goes bad later is refused when its time comes. */
static double slight_size(const scan *self)
{
    enum { SAMPLES = 8 };
    double greatest = 0;
    for (int i = 0; self->term->value->same_everywhere && self->term->input != FF_INPUT_LEVEL && i < SAMPLES;
         i++) {
        double time = (i + 0.618) / SAMPLES * self->run, value = 0;
        if (time >= self->term->from && time < self->term->until &&
            evaluate(self, time, &value, &(ff_error){""}) == FF_OK)
            greatest = fmax(greatest, fabs(value));
    }
    return 0.01 * greatest;
}

static ff_status find_bend(const scan *self, double time, double dt, double pulse, bool *bends,
                           ff_error *error)
{
    /* One sample can lie on the chord by chance, in a step that is not far shorter than a pulse. */
    int parts = (int)fmin(ceil(dt / (spacing * pulse)) + (dt > pulse / 10 ? 2 : 1), 1 / (spacing * briefest));
    parts += parts % 2; /* a step may take the value at its middle for the whole */
    double allowed = fmax(off_chord, lost_area * pulse / dt);
    FF_TRY(evaluate(self, time + dt, self->last, error));
    *bends = false;
    for (int part = 1; part < parts && !*bends; part++) {
        double fraction = (double)part / parts, sums[SUMS];
        FF_TRY(evaluate(self, time + fraction * dt, self->now, error));
        FF_TRY(sum_places(self, fraction, sums, error));
        double off = fmax(fabs(sums[OFF_IN_SUM]), sums[OFF_SINGLY] / single_places);
        *bends = off > allowed * sums[SIZE] && off > allowed * slight_size(self);
    }
    return FF_OK;
}

static ff_status shorten(scan *self, double time, double pulse, double *dt, ff_error *error)
{
    FF_TRY(FF_NEW(self->first, 3 * (int64_t)self->count, error));
    self->last = self->first + self->count;
    self->now = self->last + self->count;
    FF_TRY(evaluate(self, time, self->first, error));
    for (bool bends = true; bends && *dt > least_step * pulse;) {
        FF_TRY(find_bend(self, time, fmin(*dt, self->term->until - time), pulse, &bends, error));
        *dt = bends ? *dt / 2 : *dt;
    }
    return FF_OK;
}

/* Ends the step within the next listed pulse at the latest, and measures by any that it comes near. */
static void heed_pulses(const ff_value *value, double time, double *pulse, double *dt)
{
    const double near = 16; /* in its widths */
    int32_t next = times_passed(value->pulses.time, value->pulses.count, time);
    for (int32_t i = next > 0 ? next - 1 : 0; i <= next && i < value->pulses.count; i++) {
        double at = value->pulses.time[i], width = value->pulses.width[i];
        if (i == next)
            *dt = fmin(*dt, fmax(at - time, 0.1 * width));
        if (time < at + near * width && time + *dt > at - near * width)
            *pulse = fmin(*pulse, width);
    }
    double width = value->pulses.roaming.width, from = value->pulses.roaming.from;
    if (width > 0 && time < value->pulses.roaming.until && time + *dt > from) {
        *pulse = fmin(*pulse, width);
        *dt = fmin(*dt, width / briefest); /* which is as far as a step's samples reach */
    }
    for (int part = 0; part < value->part_count; part++)
        heed_pulses(value->parts[part], time, pulse, dt);
}

ff_status look_ahead(ff_space *space, const ff_forcing *forcing, double time, double *dt, ff_error *error)
{
    double run = isfinite(space->problem->end) ? space->problem->end : *dt / briefest;
    for (size_t i = 0; i < forcing->terms.count; i++) {
        const ff_forcing_term *term = &forcing->terms.items[i];
        double pulse = briefest * run;
        if (!forcing_is_live_at(term, time))
            continue;
        heed_pulses(term->value, time, &pulse, dt);
        if (*dt <= least_step * pulse)
            continue;
        scan self = {.ranks = space->ranks, .term = term, .places = term->sampled, .run = run};
        self.count = term->value->same_everywhere ? 1 : self.places.count;
        self.places.count = self.count < self.places.count ? self.count : self.places.count;
        ff_status status = shorten(&self, time, pulse, dt, error);
        free(self.first);
        FF_TRY(status);
    }
    return FF_OK;
}
