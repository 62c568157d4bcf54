#include "app/sweep/search.h"

#include <math.h>

#include "mesh/text/text.h"

/* From this trial on, every other one halves the bracket, in case secants creep along a kink. */
enum { FIRST_HALVING = 7, MAX_TRIALS = 40 };

/* In strides: the longest leap near the guess; and how closely a peak, or the edge of failure, is found. */
static const double longest_leap = 4, finest_gap = 0.5;

/* In tolerances: a secant from so near usually meets the target. */
static const double within_reach = 30;

/* In strides: the key has settled when the slope puts the answer as near as this. */
static const double settled = 1e-3;

/* A column is flat where it changes by no more than this share. Each trial there goes so many times as far.
 */
static const double noise = 1e-5, widening = 3;

static double step_of(const ff_point *trial)
{
    return point_result(trial, "time") / point_result(trial, "step");
}

/* The column then has -1, and the search takes the end of the run. */
static bool never_came(const ff_search *search, const ff_point *trial)
{
    return search->is_time && point_result(trial, search->column) < 0;
}

static double miss_of(const ff_search *search, const ff_point *trial)
{
    if (!point_is_good(trial))
        return NAN;
    return point_result(trial, never_came(search, trial) ? "time" : search->column) - search->target;
}

/* A share of the target alone would depend on the datum of a level or a pressure. */
double search_tolerance(const ff_search *search, const ff_point *trial)
{
    if (search->is_time && search->must_settle) /* it moves in whole steps */
        return fmax(search->tolerance, step_of(trial));
    const ff_point *const sides[] = {trial->lower, trial->upper};
    double slope = 0;
    for (int i = 0; i < 2; i++)
        if (sides[i])
            slope = fmax(slope, fabs((miss_of(search, sides[i]) - miss_of(search, trial)) /
                                     (sides[i]->place - trial->place)));
    return fmin(search->tolerance, search->must_settle ? settled * search->stride * slope : INFINITY);
}

static bool meets(const ff_search *search, const ff_point *trial)
{
    return trial && fabs(miss_of(search, trial)) <= search_tolerance(search, trial) &&
           !never_came(search, trial);
}

ff_point *search_lowest(const ff_search *search)
{
    ff_point *it = search->line;
    while (it && it->lower)
        it = it->lower;
    return it;
}

static ff_point *trial_at(const ff_search *search, double place)
{
    ff_point *it = search_lowest(search);
    while (it && it->place != place)
        it = it->upper;
    return it;
}

/* Seven digits make a readable name. */
static double rounded(double place, int digits)
{
    char text[40];
    snprintf(text, sizeof text, "%.*g", digits, place);
    text_to_number(text, &place);
    return place + 0;
}

static ff_move give_up(void)
{
    return (ff_move){.next = NAN};
}

static ff_move move_to(const ff_search *search, double place, const ff_point *best, ff_error *why)
{
    for (int digits = 7; digits <= 13 && search->trials < MAX_TRIALS && isfinite(place); digits += 3)
        if (!trial_at(search, rounded(place, digits)))
            return (ff_move){.next = rounded(place, digits),
                             .is_last =
                                 fabs(miss_of(search, best)) < within_reach * search_tolerance(search, best)};
    ff_error_set(
        why,
        "after %d trials the nearest is %.6g, at %s = %.9g; if it cannot be had more closely, raise --within",
        search->trials, point_result(best, search->column), search->key, best->place);
    return give_up();
}

static double secant(const ff_search *search, const ff_point *a, const ff_point *b)
{
    return a->place - miss_of(search, a) * (a->place - b->place) / (miss_of(search, a) - miss_of(search, b));
}

/* The target lies between two neighbours. The better one may have a closer one on its other side. */
static ff_move narrow(const ff_search *search, const ff_point *a, const ff_point *b, ff_error *why)
{
    const ff_point *best = fabs(miss_of(search, a)) < fabs(miss_of(search, b)) ? a : b,
                   *other = best == a ? b : a;
    const ff_point *behind = best->lower == other ? best->upper : best->lower;
    double next = behind && fabs(behind->place - best->place) < fabs(other->place - best->place)
                      ? secant(search, best, behind)
                      : NAN;
    if (!((next - a->place) * (next - b->place) < 0))
        next = secant(search, a, b);
    bool halves = search->trials >= FIRST_HALVING && search->trials % 2;
    return move_to(search, halves ? (a->place + b->place) / 2 : next, best, why);
}

/* The column has turned back, so its peak lies on one side or the other of `best`. */
static ff_move climb(const ff_search *search, const ff_point *behind, const ff_point *best,
                     const ff_point *ahead, ff_error *why)
{
    bool looks_back = behind && point_is_good(behind) &&
                      fabs(behind->place - best->place) > fabs(ahead->place - best->place);
    const ff_point *wider = looks_back ? behind : ahead;
    if (fabs(wider->place - best->place) > finest_gap * fabs(search->stride))
        return move_to(search, (wider->place + best->place) / 2, best, why);
    ff_error_set(why, "it comes no nearer than %.6g, at %s = %.6g, and then turns back%s",
                 point_result(best, search->column), search->key, best->place,
                 search->is_lift ? ": the target is past stall" : "");
    return give_up();
}

/* Beyond `best` there is no trial, or one without a result. */
static ff_move press_on(const ff_search *search, double origin, const ff_point *behind, const ff_point *best,
                        const ff_point *wall, double sense, ff_error *why)
{
    double longest =
        fmax(longest_leap * fabs(search->stride), search->is_lift ? 0 : fabs(best->place - origin));
    double leap = behind ? sense * (secant(search, best, behind) - best->place) : NAN;
    leap = leap > 0 ? fmin(leap, longest) : longest;
    double room = wall ? fabs(wall->place - best->place) : INFINITY;
    if (!wall || leap < room || room > finest_gap * fabs(search->stride))
        return move_to(search, best->place + sense * (leap < room ? leap : room / 2), best, why);
    ff_error_set(why, "it reaches %.6g at %s = %.6g, but the trial at %.6g is %s: %s",
                 point_result(best, search->column), search->key, best->place, wall->place,
                 ff_standing_names[wall->standing], wall->message ? wall->message : "");
    return give_up();
}

/* Goes from trial to trial, as long as each is nearer to the target. */
static ff_move walk(const ff_search *search, ff_point *origin, double sense, ff_error *why)
{
    for (ff_point *best = origin, *ahead;; best = ahead) {
        const ff_point *behind = sense > 0 ? best->lower : best->upper;
        ahead = sense > 0 ? best->upper : best->lower;
        double miss = miss_of(search, best), next = ahead ? miss_of(search, ahead) : NAN;
        if (meets(search, ahead))
            return (ff_move){.found = ahead};
        if (!ahead || isnan(next))
            return press_on(search, origin->place, behind, best, ahead, sense, why);
        if (miss * next < 0)
            return narrow(search, best, ahead, why);
        if (fabs(next) > fabs(miss) + search->tolerance)
            return climb(search, behind, best, ahead, why);
    }
}

/* Whether the trial has a result, and that tells no more than the first one's. */
static bool is_flat(const ff_search *search, const ff_point *first, const ff_point *trial)
{
    double miss = miss_of(search, first), own = trial ? miss_of(search, trial) : NAN;
    return own * miss > 0 && fabs(own - miss) <= noise * fabs(miss + search->target);
}

/* Goes ever farther on both sides in turn, until the column moves towards the target. A side ends where it
 * moves away, or where trials fail, as they do outside the key's range. */
static ff_move scout(const ff_search *search, ff_point *first, ff_error *why)
{
    double miss = miss_of(search, first), next = INFINITY; /* from the first */
    for (int sense = 1; sense >= -1; sense -= 2) {
        ff_point *edge = first, *beyond;
        while (is_flat(search, first, beyond = sense > 0 ? edge->upper : edge->lower))
            edge = beyond;
        double own = beyond ? miss_of(search, beyond) : NAN, gone = fabs(edge->place - first->place);
        if (own / miss < 1)
            return walk(search, edge, sense, why);
        double room = beyond ? fabs(beyond->place - edge->place) : INFINITY;
        double leap = fmax(widening * gone, search->stride) - gone;
        double way = gone + (leap < room ? leap : room / 2);
        if (isnan(own) && room > 2 * search->stride && way < 2 * search->reach && way < fabs(next))
            next = sense * way;
    }
    if (isfinite(next))
        return move_to(search, first->place + next, first, why);
    ff_error_set(why, "it comes no nearer than %.6g, at the deck's value; give the deck one near the answer",
                 miss + search->target);
    return give_up();
}

static ff_move move_from(const ff_search *search, double origin, ff_error *why)
{
    double places[] = {origin, rounded(origin + search->stride, 7), rounded(origin - search->stride, 7)};
    ff_point *first = trial_at(search, origin), *second = trial_at(search, places[1]);
    if (!first)
        return (ff_move){.next = origin};
    double miss = miss_of(search, first);
    if (isnan(miss)) {
        ff_error_set(why, "the first trial, at %s = %.6g, is %s: %s", search->key, origin,
                     ff_standing_names[first->standing],
                     first->message ? first->message : "it has no number in that column");
        return give_up();
    }
    if (meets(search, first))
        return (ff_move){.found = first};
    int side = second && isnan(miss_of(search, second)) ? 2 : 1;
    if (!(second = trial_at(search, places[side])))
        return (ff_move){.next = places[side]};
    double slope = (miss_of(search, second) - miss) / (second->place - origin);
    if (isnan(slope) || is_flat(search, first, second))
        return scout(search, first, why);
    return walk(search, first, miss * slope < 0 ? 1 : -1, why);
}

/* A wing that has stalled at the deck's angle is searched from 0 instead. */
ff_move search_move(const ff_search *search, ff_error *why_no_hope)
{
    const ff_point *first = trial_at(search, search->guess),
                   *second = trial_at(search, rounded(search->guess + search->stride, 7));
    bool has_stalled =
        first && (!point_is_good(first) || (second && !(miss_of(search, second) > miss_of(search, first))));
    return move_from(search, search->is_lift && has_stalled ? 0 : search->guess, why_no_hope);
}
