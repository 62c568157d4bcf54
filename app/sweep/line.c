#include "app/sweep/line.h"

#include <math.h>

#include "app/text/json.h"

/* A trend multiplies the noise and the kinks of its cases by the sum of its shares, which is at most this. */
static const double longest_reach = 4.5;

/* The flow has jumped where its rates of change on the two sides differ by this share of the lesser one;
 * unless that is within the noise of convergence, as a share of the flow. */
static const double sharpest_bend = 0.5, noise = 1e-4;

typedef struct {
    ff_point *point;
    json_int_t line;
} member;

static int compare_members(const void *left, const void *right)
{
    const member *a = left, *b = right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : compare_doubles(&a->point->place, &b->point->place);
}

/* Gives each case the number of its line along the key, and counts those. */
static ff_status number_lines(const ff_study *study, int key, member *members, json_int_t *count,
                              ff_error *error)
{
    json_t *lines = json_object();
    bool is_whole = true;
    *count = 0;
    for (size_t i = 0; is_whole && i < study->cases.count; i++) {
        ff_point *point = study->cases.items[i];
        FF_SCOPED char *others = study_identity(study, point, key);
        json_t *name = others ? json_sprintf("%lld %s", (long long)point->kin, others) : NULL;
        point->place = point_number(point, key);
        bool is_alone = !point->kin || isnan(point->place);
        const json_t *known = is_alone ? NULL : json_object_get(lines, json_string_value(name));
        members[i] = (member){point, known ? json_integer_value(known) : (*count)++};
        is_whole = is_alone ||
                   json_object_set_new(lines, json_string_value(name), json_integer(members[i].line)) == 0;
        json_decref(name);
    }
    json_decref(lines);
    return is_whole ? FF_OK : FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory for the sweep's cases");
}

/* Values such as 1e5, 1e6 and 1e7 say that the flow follows their logarithm. That is taken in straight pieces
 * between powers of 2, which have the same bits on every machine. */
static double rough_logarithm(double value)
{
    int exponent;
    double fraction = frexp(value, &exponent);
    return exponent + 2 * fraction;
}

static double unevenness(const ff_point *first, bool of_logarithms)
{
    double least = INFINITY, most = 0;
    for (const ff_point *it = first; it->upper; it = it->upper) {
        double gap = of_logarithms ? rough_logarithm(it->upper->place) - rough_logarithm(it->place)
                                   : it->upper->place - it->place;
        least = fmin(least, gap);
        most = fmax(most, gap);
    }
    return most / least;
}

ff_status lines_join(ff_study *study, ff_error *error)
{
    FF_SCOPED member *members = NULL;
    size_t count = study->cases.count;
    json_int_t lines, fewest = INT32_MAX;
    int best = 0;
    FF_TRY(FF_NEW(members, count, error));
    for (int key = 0; key < study_key_count(study); key++) {
        FF_TRY(number_lines(study, key, members, &lines, error));
        if (lines <= fewest)
            best = key, fewest = lines;
    }
    FF_TRY(number_lines(study, best, members, &lines, error));
    qsort(members, count, sizeof *members, compare_members);
    for (size_t i = 1; i < count; i++)
        if (members[i].line == members[i - 1].line) {
            members[i].point->lower = members[i - 1].point;
            members[i - 1].point->upper = members[i].point;
        }
    FF_EACH_POINT (first, study->cases)
        if (!first->lower && first->place > 0 && 2 * unevenness(first, true) < unevenness(first, false))
            for (ff_point *it = first; it; it = it->upper)
                it->place = rough_logarithm(it->place);
    return FF_OK;
}

void line_insert(ff_point *point, ff_point *member_of_line)
{
    ff_point *it = member_of_line;
    while (it && it->lower && it->place > point->place)
        it = it->lower;
    while (it && it->upper && it->upper->place < point->place)
        it = it->upper;
    point->lower = it && it->place < point->place ? it : NULL;
    point->upper = point->lower ? point->lower->upper : it;
    if (point->lower)
        point->lower->upper = point;
    if (point->upper)
        point->upper->lower = point;
}

bool line_ends_at(const ff_point *point)
{
    return !point->lower || !point->upper;
}

static bool can_start(const ff_point *donor, const ff_point *point)
{
    return donor && point->kin && donor->kin == point->kin && donor->standing == FF_CONVERGED &&
           donor->sample;
}

/* Lagrange's polynomial through the donors, as the first one plus shares of its lead over the others. Returns
 * the sum of their sizes. */
static double find_shares(const ff_point *point, const ff_point *const *donors, int count, double *shares)
{
    double reach = 0;
    for (int i = 1; i < count; i++) {
        shares[i - 1] = -1;
        for (int j = 0; j < count; j++)
            if (j != i)
                shares[i - 1] *= (point->place - donors[j]->place) / (donors[i]->place - donors[j]->place);
        reach += fabs(shares[i - 1]);
    }
    return reach;
}

/* Going outwards, takes each converged case that keeps the trend within reach. Returns how many. */
static int find_donors(const ff_point *point, const ff_point **donors, int most)
{
    double shares[FF_TREND_TERMS];
    int count = 0;
    for (const ff_point *lower = point->lower, *upper = point->upper; count < most && (lower || upper);) {
        bool goes_up = !lower || (upper && upper->place - point->place < point->place - lower->place);
        donors[count] = goes_up ? upper : lower;
        if (goes_up)
            upper = upper->upper;
        else
            lower = lower->lower;
        if (can_start(donors[count], point) && find_shares(point, donors, count + 1, shares) <= longest_reach)
            count++;
    }
    return count;
}

bool line_offers_start(const ff_point *point)
{
    const ff_point *nearest;
    return find_donors(point, &nearest, 1) > 0;
}

void line_choose_start(ff_point *point)
{
    const ff_point *donors[1 + FF_TREND_TERMS];
    int count = find_donors(point, donors, FF_LENGTH(donors));
    point->from = count > 0 ? donors[0]->folder : NULL;
    point->trend = (ff_trend){0};
    find_shares(point, donors, count, point->trend.shares);
    for (int i = 1; i < count; i++)
        point->trend.folders[i - 1] = donors[i]->folder;
}

bool line_is_smooth_at(const ff_point *point)
{
    const ff_point *lower = point->lower, *upper = point->upper;
    if (!can_start(lower, point) || !can_start(upper, point) || !point->sample)
        return false;
    double below = point->place - lower->place, above = upper->place - point->place;
    double size = 0, bend = 0, rates[2] = {0};
    for (int i = 0; i < FF_SAMPLE_SIZE; i++) {
        double own = point->sample[i];
        double rising = (own - lower->sample[i]) / below, going_on = (upper->sample[i] - own) / above;
        size += fabs(own);
        bend += fabs(going_on - rising);
        rates[0] += fabs(rising);
        rates[1] += fabs(going_on);
    }
    return bend <= sharpest_bend * fmin(rates[0], rates[1]) + noise * size / fmin(below, above);
}
