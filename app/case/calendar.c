/* Puts the deck's tables on one calendar, and sees that each lasts as long as the run needs it. */
#include <math.h>
#include <string.h>
#include <time.h>

#include "app/case/timetable.h"

typedef struct {
    const ff_node *given; /* time.start, or NULL */
    bool is_set;
    double start; /* seconds from 1970, in UTC */
    int zone;     /* the offset from that of the moments that name none */
} calendar;

static double start_of(const ff_timetable *table, int zone)
{
    return table->series.start - (table->series.first.has_zone ? 0 : zone);
}

static ff_phrase date_text(double seconds, int zone)
{
    ff_phrase text;
    struct tm parts = {0};
    gmtime_r(&(time_t){(time_t)fmin(fmax(floor(seconds + zone), -6e10), 2.5e11)}, &parts);
    parts.tm_gmtoff = zone;
    strftime(text.text, sizeof text.text, zone ? "%Y-%m-%d %H:%M:%S%z" : "%Y-%m-%d %H:%M:%S", &parts);
    return text;
}

/* A table without a zone could be in UTC or in that of the others. */
static ff_status find_start(const ff_section *time, const ff_timetable *tables, calendar *it, ff_error *error)
{
    ff_timestamp given = {0};
    double day = 0, other_day = 0;
    if (it->given && !(it->given->text && timestamp_parse(it->given->text, &given) && given.has_date &&
                       !given.has_short_year && timestamp_days(&given, false, &day) &&
                       !(timestamp_days(&given, true, &other_day) && other_day != day)))
        return deck_expected(it->given, "a date like 2024-02-13 06:00", error);
    const ff_timetable *first = NULL;
    for (const ff_timetable *table = tables; table; table = table->next)
        it->zone = it->zone                       ? it->zone
                   : given.has_zone               ? given.offset
                   : table->series.first.has_date ? table->series.first.offset
                                                  : 0;
    it->is_set = it->given != NULL;
    it->start = it->given ? 86400 * day + given.clock - (given.has_zone ? 0 : it->zone) : -INFINITY;
    for (const ff_timetable *table = tables; table; table = table->next) {
        if (!table->series.first.has_date)
            continue;
        first = first ? first : table;
        if (!table->series.first.has_zone && it->zone != 0 && !given.has_zone)
            return NODE_FAIL(table->node, error,
                             "%s names no time zone, and another table does; give time.start with this "
                             "one's, as in 2024-02-13 06:00+01:00",
                             table->path);
        if (table->series.start_doubt != (it->given ? 0 : first->series.start_doubt))
            return NODE_FAIL(
                (table->series.start_doubt ? table : first)->node, error,
                "the dates could have the day or the month first; give `dates: day_first` or `month_first`");
        it->start =
            it->given ? it->start : fmax(it->start, start_of(table, it->zone) + table->series.times[0]);
        it->is_set = true;
    }
    bool can_be_written = first && first->series.start_doubt == 0 && it->start == floor(it->start);
    return can_be_written ? section_default(time, "start", date_text(it->start, it->zone).text, error)
                          : FF_OK;
}

/* The time at which the condition that holds the node ends; or, of the one before it, begins. */
static ff_status time_of_until(ff_deck *deck, const ff_node *node, bool begins, double *time, ff_error *error)
{
    while (node->parent && !node_find(node, "type"))
        node = node->parent;
    const ff_node *until = node_find(begins && node->key && !strcmp(node->key, "then") ? node->parent
                                     : begins                                          ? NULL
                                                                                       : node,
                                     "until");
    return until ? deck_number(deck, until, time, error) : FF_OK;
}

/* Clock times count from their first row. Beside other tables, that must be the same time of day, or 0:00 for
 * a duration. */
static ff_status check_clock(const ff_timetable *table, const calendar *it, double *clock, ff_error *error)
{
    double own = table->series.start + table->series.times[0];
    if (!table->series.first.has_clock || table->series.first.has_date || (it->is_set && own == 0))
        return FF_OK;
    *clock = isnan(*clock) ? own : *clock;
    if (fmod(own - *clock, 86400) != 0)
        return NODE_FAIL(table->node, error,
                         "%s has clock times without dates, and begins at another time of day than the run's "
                         "other tables or time.start; "
                         "give it dates, or begin it when they do",
                         table->path);
    return FF_OK;
}

/* With time.steps the run may be over in time, so it is stopped only when it gets there. */
static ff_status check_span(ff_case *loaded, const ff_timetable *table, ff_error *error)
{
    const ff_series *series = &table->series;
    double from = 0, until = INFINITY, last = series->times[series->count - 1];
    FF_TRY(time_of_until(&loaded->storage->deck, table->node, true, &from, error));
    FF_TRY(time_of_until(&loaded->storage->deck, table->node, false, &until, error));
    if (!table->path || loaded->problem.steady || from >= loaded->stop.end)
        return FF_OK;
    if (series->first.has_date && series->times[0] > from && series->values[0] != 0)
        return NODE_FAIL(
            table->node, error,
            "%s begins %.10g s after time.start, on the value %.10g; start later, or add an earlier row",
            table->path, series->times[0], series->values[0]);
    if (last <= 0 && series->first.has_date && series->count > 1 && table->after == FF_AFTER_UNSAID)
        return NODE_FAIL(table->node, error,
                         "%s ends %.10g s before the run starts; check its dates and time.start, or give "
                         "`after: hold` or `zero`",
                         table->path, fabs(last));
    if (table->after != FF_AFTER_UNSAID || series->values[series->count - 1] == 0 ||
        last * (1 + 1e-12) >= fmin(until, fmin(loaded->stop.end, loaded->stop.covered)))
        return FF_OK;
    if (table->jumps)
        ff_error_set(error,
                     "%s ends at t = %.10g s with rain of up to %.4g mm/h, before the run does; say what "
                     "follows with `after: hold` or `after: zero`",
                     table->path, last, series->values[series->count - 1]);
    else
        ff_error_set(error,
                     "%s:%d: the table ends at t = %.10g s on the value %.10g, before the run does; say what "
                     "follows with `after: hold` or `after: zero`",
                     table->path, series->lines[series->count - 1], last, series->values[series->count - 1]);
    node_blame(table->node, error);
    loaded->stop.covered = last;
    return loaded->stop.steps == INT64_MAX || last <= 0
               ? FF_BAD_INPUT
               : arena_print(case_arena(loaded), &loaded->stop.uncovered, error, "%s", error->message);
}

static ff_status place(ff_case *loaded, ff_timetable *table, const calendar *it, ff_error *error)
{
    ff_series *series = &table->series;
    bool is_dated = series->first.has_date;
    double shift = is_dated                  ? start_of(table, it->zone) - it->start
                   : series->first.has_clock ? -series->times[0]
                                             : 0;
    for (int32_t i = 0; i < series->count; i++)
        series->times[i] += shift;
    if (table->jumps)
        table->jumps->end = loaded->stop.end;
    FF_TRY(check_span(loaded, table, error));
    if (!table->path)
        return FF_OK;
    node_add_to_checksum(node_add_to_checksum(table->node, series->times, series->count), series->values,
                         series->count);
    return case_describe_input(
        loaded, table->node, error, "%s: %s%s against %s, from t = %.9g to %.9g s%s%s", table->path,
        series->columns[1], series->conversion.is_depth ? " for each interval" : "", series->columns[0],
        series->times[0], series->times[series->count - 1], is_dated ? ", where t = 0 is " : "",
        is_dated ? date_text(it->start, it->zone).text : "");
}

ff_status place_tables(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_section time;
    FF_TRY(section_child(top, "time", "time", &time, error));
    calendar it = {.given = section_find(&time, "start")};
    FF_TRY(find_start(&time, loaded->storage->tables, &it, error));
    double clock = it.is_set ? it.start + it.zone : NAN;
    for (ff_timetable *table = loaded->storage->tables; table; table = table->next) {
        FF_TRY(check_clock(table, &it, &clock, error));
        FF_TRY(place(loaded, table, &it, error));
    }
    return FF_OK;
}
