/* The frames of a stack of rasters, and when each one falls. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/case/stack.h"

enum { STAMPS_START, STAMPS_END, STAMPS_UNSAID };
enum { FIRST_GREGORIAN_YEAR = 1583 };

static ff_status make_room(ff_stack *stack, int32_t count, ff_error *error)
{
    stack->count = stack->table.series.count = count;
    return FF_NEW(stack->table.series.times, count + 1, error);
}

static void describe(ff_stack *stack, const char *source)
{
    snprintf(stack->table.series.columns[0], sizeof stack->table.series.columns[0], "%s", source);
}

/* False for what is no date, or could be two. */
static bool read_date(const char *text, ff_timestamp *stamp, double *seconds)
{
    double day = 0, other = 0;
    bool is_date = text && timestamp_parse(text, stamp) && stamp->has_date && !stamp->has_short_year &&
                   timestamp_days(stamp, false, &day) &&
                   !(timestamp_days(stamp, true, &other) && other != day);
    *seconds = is_date ? 86400 * day + stamp->clock : 0;
    return is_date;
}

/* False too if only some of the dates name a zone. */
static bool take_date(const char *text, ff_series *series, int32_t frame)
{
    ff_timestamp stamp;
    double seconds;
    if (!read_date(text, &stamp, &seconds))
        return false;
    if (frame == 0)
        series->first = stamp, series->start = seconds;
    series->times[frame] = seconds - series->start;
    return stamp.has_zone == series->first.has_zone;
}

static ff_status list_typed(const ff_section *section, ff_stack *stack, ff_error *error)
{
    const ff_node *list = stack->table.node;
    ff_series *series = &stack->table.series;
    FF_TRY(make_room(stack, list->count, error));
    int32_t frame = 0;
    for (const ff_node *pair = list->first; pair; pair = pair->next, frame++) {
        if (pair->kind != FF_NODE_LIST || pair->count != 2)
            return NODE_FAIL(pair, error, "a frame is [t, file], in its own brackets");
        const char *text = pair->first->text;
        bool is_date = frame > 0 ? series->first.has_date
                                 : text && timestamp_parse(text, &series->first) && series->first.has_date;
        if (is_date && !take_date(text, series, frame))
            return deck_expected(
                pair->first, "a date like 2024-02-13 06:00, with a time zone in all rows or in none", error);
        if (is_date)
            continue;
        series->first = (ff_timestamp){0};
        FF_TRY(deck_number(section->deck, pair->first, &series->times[frame], error));
        series->times[frame] *= stack->asked.time_unit ? table_seconds_in(stack->asked.time_unit) : 1;
    }
    stack->files = (const char **)stack->request.paths;
    stack->table.path = "the list of rasters";
    describe(stack, "the deck's times");
    return FF_OK;
}

/* Names count from the table's own folder. */
static ff_status find_files(ff_case *loaded, ff_stack *stack, const ff_file_names *names, ff_error *error)
{
    const char *table = stack->table.path, *slash = strrchr(table, '/');
    FF_TRY(ARENA_NEW(case_arena(loaded), stack->files, names->count, error));
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        FF_TRY(arena_print(case_arena(loaded), &stack->files[i], error, "%.*s%s",
                           slash && *name != '/' ? (int)(slash + 1 - table) : 0, table, name));
        FF_SCOPED char *found = realpath(stack->files[i], NULL);
        if (!found)
            return FF_FAIL(error, FF_BAD_INPUT, "%s: cannot open '%.500s': %s%s", table, stack->files[i],
                           strerror(errno), strchr(name, '\\') ? "; write / between folders" : "");
    }
    stack->count = (int32_t)names->count;
    return FF_OK;
}

static ff_status list_table(ff_case *loaded, ff_stack *stack, ff_error *error)
{
    ff_file_names names = {0};
    ff_status status = file_table_read(stack->table.path, &stack->asked, &stack->table.series, &names, error);
    if (status == FF_OK && names.count > 0)
        status = find_files(loaded, stack, &names, error);
    for (size_t i = 0; i < names.count; i++)
        free(names.items[i]);
    free((void *)names.items);
    return status;
}

/* Fractions of a day are not exact. */
static double to_milliseconds(double seconds)
{
    return rint(1000 * seconds) / 1000;
}

static ff_status take_bounds(ff_stack *stack, double unit, ff_error *error)
{
    const ff_band *bands = stack->bands.bands;
    double *times = stack->table.series.times;
    for (int32_t i = 0; i < stack->count; i++) {
        double from = to_milliseconds(unit * (bands[i].bounds[0] - bands[0].time));
        if (i > 0 && from != times[i])
            return FF_FAIL(error, FF_BAD_INPUT,
                           "%s: the time bounds of band %d begin %.10g s %s those of band %d end; %s",
                           stack->table.path, i + 1, fabs(from - times[i]),
                           from > times[i] ? "after" : "before", i,
                           from > times[i] ? "add the missing frames, or give `stamps: start` or `end` to "
                                             "stretch the others over the gap"
                                           : "give `cumulative: true` if each is the sum so far");
        times[i] = from;
        times[i + 1] = to_milliseconds(unit * (bands[i].bounds[1] - bands[0].time));
    }
    stack->has_intervals = true;
    describe(stack, "its time bounds");
    return FF_OK;
}

/* A CF axis is in UTC unless it says otherwise. */
static ff_status take_axis(const ff_section *section, ff_stack *stack, ff_error *error)
{
    const ff_bands *file = &stack->bands;
    ff_series *series = &stack->table.series;
    const char *since = strcasestr(file->units, " since ");
    char word[32];
    snprintf(word, sizeof word, "%.*s", (int)(since - file->units), file->units);
    double unit = table_seconds_in(word);
    bool is_proleptic = !strcasecmp(file->calendar, "proleptic_gregorian");
    if (*file->calendar && !is_proleptic && !sheet_is_word(file->calendar, " standard gregorian "))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s has the calendar '%s', whose dates are not real ones; give `interval`, the "
                       "seconds that each band lasts",
                       stack->table.path, file->calendar);
    if (!unit || !read_date(since + strlen(" since "), &series->first, &series->start) ||
        (series->first.year < FIRST_GREGORIAN_YEAR && !is_proleptic))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s has times in '%s', and not like 'hours since 2024-02-13 06:00'; give `interval`, "
                       "the seconds that each band lasts",
                       stack->table.path, file->units);
    series->first.has_zone = true;
    series->start = to_milliseconds(series->start + unit * file->bands[0].time);
    bool has_bounds = !isnan(file->bands[0].bounds[0]) && !section_find(section, "stamps");
    for (int32_t i = 0; i < stack->count; i++)
        series->times[i] = to_milliseconds(
            unit * ((has_bounds ? file->bands[i].bounds[1] : file->bands[i].time) - file->bands[0].time));
    if (has_bounds)
        stack->summed_for =
            fmax(to_milliseconds(unit * (file->bands[0].bounds[1] - file->bands[0].bounds[0])), 0);
    describe(stack, "its time axis");
    return has_bounds && !stack->asked.is_cumulative ? take_bounds(stack, unit, error) : FF_OK;
}

static ff_status list_bands(const ff_section *section, ff_stack *stack, ff_error *error)
{
    ff_map_request request = stack->request;
    request.only_crs = true, request.band = 1, request.kept = &stack->open_file;
    FF_TRY(stack->gis->read_raster(&request, &(ff_raster){0}, error));
    FF_TRY(stack->gis->list_bands(&request, &stack->bands, error));
    if (stack->bands.count < 2)
        return FF_OK;
    FF_TRY(make_room(stack, stack->bands.count, error));
    if (*stack->bands.units && !section_find(section, "interval"))
        return take_axis(section, stack, error);
    describe(stack, "its bands' dates");
    for (int32_t i = 0; i < stack->count && !section_find(section, "interval"); i++)
        if (!take_date(stack->bands.bands[i].description, &stack->table.series, i))
            return FF_FAIL(error, FF_BAD_INPUT,
                           "%s has %d bands, and does not say when band %d fell; give `interval`, the "
                           "seconds that each lasts, or choose one with `band`",
                           stack->table.path, stack->count, i + 1);
    return FF_OK;
}

/* The first of sums so far is that of the first interval, since they are counted from t = 0. */
static ff_status take_interval(const ff_section *section, ff_stack *stack, ff_error *error)
{
    const ff_node *given = section_find(section, "interval");
    double interval = 0;
    if (!given)
        return FF_OK;
    if (stack->files || section_find(section, "stamps"))
        return KEY_FAIL(
            given, error,
            "this is for bands without times, so it goes with neither a list of files nor `stamps`");
    FF_TRY(section_number(section, "interval", &interval, error));
    for (int32_t i = 0; i <= stack->count; i++)
        stack->table.series.times[i] = i * interval;
    stack->has_intervals = true;
    describe(stack, "`interval`");
    return FF_OK;
}

ff_status stack_list_frames(const ff_section *section, ff_case *loaded, ff_stack *stack, ff_error *error)
{
    const ff_node *node = stack->table.node;
    const char *path = stack->table.path = stack->request.paths[0], *suffix = strrchr(path, '.');
    if (node->kind == FF_NODE_LIST)
        FF_TRY(list_typed(section, stack, error));
    else if (suffix && sheet_is_word(suffix + 1, " csv tsv txt dat "))
        NODE_TRY(node, list_table(loaded, stack, error), error);
    else
        NODE_TRY(node, list_bands(section, stack, error), error);
    if (stack->files && stack->count < 2)
        return NODE_FAIL(node, error,
                         "one frame does not say how long it falls; add the next, or write {raster: FILE} "
                         "for steady rain");
    FF_TRY(stack->count > 1 ? take_interval(section, stack, error) : FF_OK);
    const double *times = stack->table.series.times;
    for (int32_t i = 1; i < stack->count + stack->has_intervals; i++)
        if (!(times[i] > times[i - 1] && isfinite(times[i] - times[0])))
            return NODE_FAIL(node, error,
                             "%s: times must rise, but that of frame %d does not; keep one frame for each "
                             "time, oldest first",
                             stack->table.path, i + !stack->has_intervals);
    return FF_OK;
}

/* As in a table, a depth ends its interval, and nothing falls before t = 0. Rates are stamped either way. */
static ff_status choose_stamps(const ff_section *section, const ff_stack *stack, bool begins_dry, int *stamps,
                               ff_error *error)
{
    const ff_series *series = &stack->table.series;
    bool is_depth = stack->conversion.is_depth,
         is_from_zero = !series->first.has_date && series->start + series->times[0] == 0;
    FF_TRY(section_choice(section, "stamps", stamps, error));
    if (stack->asked.is_cumulative && *stamps == STAMPS_START)
        return KEY_FAIL(section_find(section, "stamps"), error, "a sum so far ends at its time");
    if (*stamps != STAMPS_UNSAID)
        return FF_OK;
    *stamps =
        is_from_zero && !stack->asked.is_cumulative && !(is_depth && begins_dry) ? STAMPS_START : STAMPS_END;
    if (is_from_zero || stack->asked.is_cumulative || (is_depth && !stack->bands.names_bounds))
        return FF_OK;
    return NODE_FAIL(stack->table.node, error,
                     "%s %s, so a frame could hold until the next or end at its time; give `stamps: start` "
                     "or `stamps: end`",
                     stack->table.path,
                     stack->bands.names_bounds ? "names time bounds that it does not hold"
                                               : "has rates without time bounds");
}

/* Of frames that end at their times. A dry first frame only marks the beginning, and so does a first sum,
 * unless its bounds say since when it counts. */
static double first_interval(const ff_stack *stack, bool begins_dry)
{
    const double *times = stack->table.series.times;
    if (stack->asked.is_cumulative)
        return stack->summed_for;
    return begins_dry ? 0 : times[1] - times[0];
}

ff_status stack_find_intervals(const ff_section *section, ff_stack *stack, bool begins_dry, ff_error *error)
{
    ff_series *series = &stack->table.series;
    int32_t count = stack->count;
    int stamps = STAMPS_UNSAID;
    double *ends;
    series->count = count + 1;
    if (stack->has_intervals)
        return FF_OK;
    FF_TRY(choose_stamps(section, stack, begins_dry, &stamps, error));
    FF_TRY(FF_NEW(ends, count + 1, error));
    memcpy(ends + (stamps == STAMPS_END), series->times, (size_t)count * sizeof *ends);
    if (stamps == STAMPS_START)
        ends[count] = 2 * ends[count - 1] - ends[count - 2];
    else
        ends[0] = ends[1] - first_interval(stack, begins_dry);
    free(series->times);
    series->times = ends;
    size_t used = strlen(series->columns[0]);
    snprintf(series->columns[0] + used, sizeof series->columns[0] - used, ", at which they %s",
             stamps == STAMPS_END ? "end" : "start");
    return FF_OK;
}
