/* Values from tables in time. */
#include <math.h>

#include "app/case/timetable.h"

/* A table is linear between rows, so a jump is a ramp this share of an interval long. */
static const double jump_share = 1e-6;

static void release_timetable(void *table)
{
    table_destroy(&((ff_timetable *)table)->series);
}

static ff_status evaluate_table(const ff_value *value, const ff_points *points, double time, double *out,
                                ff_error *error)
{
    (void)error;
    double now = table_interpolate(value->table, time);
    for (int32_t i = 0; i < points->count; i++)
        out[i] = now;
    return FF_OK;
}

ff_status read_typed_rows(ff_deck *deck, const ff_node *list, const char *form, ff_series *rows,
                          ff_error *error)
{
    FF_TRY(FF_NEW(rows->times, list->count, error));
    FF_TRY(FF_NEW(rows->values, list->count, error));
    FF_TRY(FF_NEW(rows->lines, list->count, error));
    if (list->count == 0)
        return NODE_FAIL(list, error, "has no rows; give a file, or rows as [%s, ...]", form);
    for (const ff_node *pair = list->first; pair; pair = pair->next, rows->count++) {
        if (pair->kind != FF_NODE_LIST || pair->count != 2)
            return NODE_FAIL(pair, error, "a row is %s, in its own brackets", form);
        FF_TRY(deck_number(deck, pair->first, &rows->times[rows->count], error));
        FF_TRY(deck_number(deck, pair->last, &rows->values[rows->count], error));
        rows->lines[rows->count] = rows->count + 1;
    }
    return FF_OK;
}

static ff_status read_rows(ff_deck *deck, const ff_table_request *request, ff_timetable *table,
                           ff_error *error)
{
    ff_series *rows = &table->series;
    if (request->column || request->time)
        return KEY_FAIL(table->node, error, "'column' and 'time' apply only to a table in a file");
    FF_TRY(read_typed_rows(deck, table->node, "[t, value]", rows, error));
    const ff_node *pair = table->node->first->next;
    for (int32_t row = 1; row < rows->count; row++, pair = pair->next)
        if (rows->times[row] <= rows->times[row - 1])
            return NODE_FAIL(pair, error, "times must rise, but %.10g follows %.10g", rows->times[row],
                             rows->times[row - 1]);
    for (int32_t row = 0; request->time_unit && row < rows->count; row++)
        rows->times[row] *= table_seconds_in(request->time_unit);
    rows->is_cumulative = request->is_cumulative;
    NODE_TRY(table->node->parent, unit_convert(request->unit, request->wanted_unit, &rows->conversion, error),
             error);
    return FF_OK;
}

ff_status read_table_request(const ff_section *section, ff_table_request *request, ff_error *error)
{
    int mark = 2, dates = FF_EITHER_FIRST;
    FF_TRY(section_choice(section, "decimal", &mark, error));
    FF_TRY(section_choice(section, "dates", &dates, error));
    *request = (ff_table_request){
        .wanted_unit = value_quantity(section->node)->unit, .decimal_mark = ".,"[mark], .dates = dates};
    FF_TRY(section_text(section, "column", &request->column, error));
    FF_TRY(section_text(section, "unit", &request->unit, error));
    FF_TRY(section_text(section, "time", &request->time, error));
    FF_TRY(section_text(section, "time_unit", &request->time_unit, error));
    FF_TRY(section_boolean(section, "cumulative", &request->is_cumulative, error));
    request->says_if_cumulative = section_find(section, "cumulative") != NULL;
    const ff_node *unit = section_find(section, "time_unit");
    if (unit && !table_seconds_in(unit->text) &&
        !(node_is(unit, "hhmm") && section_find(section, section->type)->text))
        return deck_expected(unit, "ms, s, min, h, days or, for a file, hhmm", error);
    return FF_OK;
}

static void add_row(ff_series *to, double time, double value, int32_t line)
{
    to->times[to->count] = time, to->values[to->count] = value, to->lines[to->count++] = line;
}

/* A row's depth falls in the interval that it ends, and the first is as long as the second. Before t = 0
 * nothing can have fallen, so a table that has rain there gives the intervals' beginnings. */
static void spread_depths(const ff_series *depths, bool holds, ff_series *rates)
{
    const double *times = depths->times, *values = depths->values;
    int32_t last = depths->count - 1, lead = !depths->is_cumulative && !depths->first.has_date &&
                                             depths->start + times[0] == 0 && values[0] != 0;
    double ramp = INFINITY, rate = 0, end = 0;
    for (int32_t i = 0; i < last; i++)
        ramp = fmin(ramp, jump_share * (times[i + 1] - times[i]));
    for (int32_t i = depths->is_cumulative || values[0] == 0; i <= last; i++) {
        int32_t to = i + lead;
        double begin = to > 0 ? times[to - 1] : 2 * times[0] - times[1];
        end = to <= last ? times[to] : 2 * times[last] - times[last - 1];
        add_row(rates, begin, rate, depths->lines[i]);
        rate = (values[i] - (depths->is_cumulative ? values[i - 1] : 0)) * 3600 / (end - begin);
        add_row(rates, begin + ramp, rate, depths->lines[i]);
    }
    add_row(rates, end, rate, depths->lines[last]);
    add_row(rates, end + ramp, holds ? rate : 0, depths->lines[last]);
}

/* For depths of rain, and for `after: zero`. */
static ff_status add_jumps(ff_timetable *table, ff_error *error)
{
    ff_series *old = &table->series, made = *old;
    if (old->conversion.is_depth && old->count < 2)
        return NODE_FAIL(table->node, error,
                         "one depth of rain does not say how long it fell; add a row of 0 for its beginning");
    made.count = 0, made.values = NULL, made.lines = NULL;
    ff_status status = FF_NEW(made.times, 2 * old->count + 2, error);
    status = status == FF_OK ? FF_NEW(made.values, 2 * old->count + 2, error) : status;
    status = status == FF_OK ? FF_NEW(made.lines, 2 * old->count + 2, error) : status;
    if (status == FF_OK && old->conversion.is_depth)
        spread_depths(old, table->after == FF_AFTER_HOLD, &made);
    for (int32_t i = 0; status == FF_OK && !old->conversion.is_depth && i < old->count; i++) {
        add_row(&made, old->times[i], old->values[i], old->lines[i]);
        if (i + 1 == old->count)
            add_row(&made, old->times[i] + jump_share * (i > 0 ? old->times[i] - old->times[i - 1] : 1), 0,
                    old->lines[i]);
    }
    table_destroy(old);
    *old = made;
    return status;
}

ff_status value_read_table(const ff_section *section, ff_case *loaded, const ff_value **value,
                           ff_error *error)
{
    ff_timetable *table;
    ff_table_request request;
    double scale = 1;
    FF_TRY(ARENA_OWN(case_arena(loaded), table, release_timetable, error));
    *table = (ff_timetable){
        .node = section_find(section, "table"), .after = FF_AFTER_UNSAID, .next = loaded->storage->tables};
    ff_series *series = &table->series;
    FF_TRY(section_number(section, "scale", &scale, error));
    FF_TRY(section_choice(section, "after", &table->after, error));
    FF_TRY(read_table_request(section, &request, error));
    request.files = &loaded->storage->table_files;
    FF_TRY(table->node->kind == FF_NODE_LIST ? read_rows(section->deck, &request, table, error)
                                             : deck_path(section->deck, table->node, &table->path, error));
    if (table->path)
        NODE_TRY(table->node, table_read(table->path, &request, series, error), error);
    ff_conversion conversion = series->conversion;
    if (request.is_cumulative && !conversion.is_depth)
        return KEY_FAIL(section_find(section, "cumulative"), error,
                        "only rain in `mm` or `in` can be a sum so far");
    if (scale != 1 && !request.unit &&
        (fabs(conversion.scale - 1) > 1e-12 || conversion.shift != 0 || conversion.is_depth))
        return KEY_FAIL(section_find(section, "scale"), error,
                        "%s is in %s, which is converted; remove `scale` if it was for that, or give `unit: "
                        "%s` to have both",
                        table->path, conversion.name, conversion.name);
    for (int32_t row = 0; row < series->count; row++)
        series->values[row] = (series->values[row] * conversion.scale + conversion.shift) * scale;
    if (conversion.is_depth || table->after == FF_AFTER_ZERO)
        FF_TRY(add_jumps(table, error));
    table->rows = (ff_table){series->count, series->times, series->values};
    loaded->storage->tables = table;

    ff_value *made;
    FF_TRY(value_make(loaded, section->node, evaluate_table, table, &made, error));
    made->table = &table->rows;
    made->same_everywhere = true;
    *value = made;
    return FF_OK;
}

ff_status value_check_table(const ff_value *value, ff_sign sign, ff_error *error)
{
    const ff_timetable *table = value->table ? value->context : NULL;
    for (int32_t row = 0; table && table->path && row < table->rows.count; row++) {
        double number = table->rows.value[row];
        if ((sign == FF_POSITIVE && number <= 0) || (sign == FF_NOT_NEGATIVE && number < 0))
            return FF_FAIL(error, FF_BAD_INPUT, "%s: %s:%d: the value is %.10g, but must %s", value->origin,
                           table->path, table->series.lines[row], number,
                           sign == FF_POSITIVE ? "be positive" : "not be negative");
    }
    return FF_OK;
}
