/* Reading a table's rows of data. */
#include "app/data/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/data/moment.h"
#include "app/data/table_layout.h"

static const double seconds_per_day = 86400;

/* Times from here on, over three years, are seconds from 1970 rather than from the start of a run. */
static const double least_unix_time = 1e8;

/* As seconds these would be past the year 5000; loggers mean a smaller unit. */
static const double least_fine_unix_time = 1e11;

typedef struct {
    ff_sheet sheet;
    table_layout layout;
    int32_t row_count;
    char time_mark, value_mark;
    bool month_first;
    ff_moment first, previous; /* those rows' */
    double first_day, days_passed;
} table_reader;

/* A note or a total under the data, as opposed to a row whose time was mistyped. */
static bool is_footer(const ff_sheet *sheet, int time_column)
{
    return !table_has_time(sheet, time_column) &&
           (sheet->follows_blank || sheet_count_values(sheet) == 0 ||
            sheet_has_word(sheet->fields[0],
                           " total totals sum summe mean average min max minimum maximum count "));
}

/* Counts up to the last row that is no footer, and at least the first. A footer among those fails when it is
 * read. */
static int32_t count_rows(ff_sheet *sheet, sheet_place data, int time_column)
{
    int32_t seen = 0, count = 1;
    bool in_footer = false;
    for (sheet->next = data; sheet_next_data(sheet);) {
        seen++;
        in_footer = is_footer(sheet, time_column) || (in_footer && !table_has_time(sheet, time_column));
        count = in_footer ? count : seen;
    }
    return count;
}

static bool parse_moment(const table_reader *reader, ff_moment *moment)
{
    const table_layout *layout = &reader->layout;
    bool (*parse)(const char *, int, ff_moment *) =
        layout->form == TIME_MOMENTS ? moment_parse : moment_parse_compact;
    sheet_field first = sheet_at(&reader->sheet, layout->time_column);
    if (!parse(first.start, first.length, moment))
        return false;
    if (layout->time_width == 1)
        return true;
    /* The fields that follow complete the clock time. */
    char text[64];
    int length = 0;
    for (int i = moment->has_clock && !moment->has_date ? 0 : 1; i < layout->time_width; i++) {
        sheet_field field = sheet_at(&reader->sheet, layout->time_column + i);
        if (length + field.length > (int)sizeof text)
            return false;
        memcpy(text + length, field.start, field.length);
        length += field.length;
    }
    ff_moment clock;
    if (!moment_parse(text, length, &clock) || clock.has_date)
        return false;
    moment->clock = clock.clock;
    moment->offset = clock.offset;
    return true;
}

/* Some other ways to write a time pass for one of ours, and show only in how it changes from row to row. */
static ff_status refuse_look_alikes(const table_reader *reader, const ff_moment *moment, ff_error *error)
{
    const ff_sheet *sheet = &reader->sheet;
    const ff_moment *previous = &reader->previous;
    if (moment->has_short_year && moment->year != previous->year && moment->month == previous->month &&
        moment->day == previous->day)
        return SHEET_FAIL(sheet, error,
                          "'%.*s' could have the year first or last; write dates like 2024-02-01",
                          SHEET_QUOTE(sheet_at(sheet, reader->layout.time_column)));
    int change = abs(moment->offset - reader->first.offset);
    if (change != 0 && change != 3600) /* summer time */
        return SHEET_FAIL(sheet, error,
                          "the offset from UTC is not that of the first row; if this is a span such as "
                          "13:00-14:00, keep one end of it");
    return FF_OK;
}

static ff_status read_moment(table_reader *reader, ff_series *table, double *time, ff_error *error)
{
    const ff_sheet *sheet = &reader->sheet;
    sheet_field field = sheet_at(sheet, reader->layout.time_column);
    ff_moment moment;
    double day;
    if (!parse_moment(reader, &moment) || (table->count > 0 && moment.has_date != reader->first.has_date))
        return SHEET_FAIL(sheet, error, "'%.*s' is not a date or a clock time like the first row's",
                          SHEET_QUOTE(field));
    if (!moment_days(&moment, reader->month_first, &day))
        return SHEET_FAIL(sheet, error, "there is no such date as '%.*s'", SHEET_QUOTE(field));
    if (table->count == 0) {
        reader->first = reader->previous = moment;
        reader->first_day = day;
        reader->days_passed = 0;
        table->is_dated = true;
        table->start = day * seconds_per_day + moment.clock * reader->layout.unit;
    }
    FF_TRY(refuse_look_alikes(reader, &moment, error));
    reader->previous = moment;
    *time = (day - reader->first_day + reader->days_passed) * seconds_per_day +
            (moment.clock - reader->first.clock) / (1 / reader->layout.unit);
    if (!moment.has_date && table->count > 0 &&
        table->times[table->count - 1] - *time > seconds_per_day / 2) {
        reader->days_passed++; /* the clock passed midnight */
        *time += seconds_per_day;
    }
    return FF_OK;
}

static ff_status read_time(table_reader *reader, ff_series *table, double *time, ff_error *error)
{
    if (reader->layout.form != TIME_NUMBERS)
        return read_moment(reader, table, time, error);
    FF_TRY(sheet_number(&reader->sheet, reader->layout.time_column, reader->time_mark, time, error));
    *time *= reader->layout.unit;
    if (table->count == 0 && *time >= least_fine_unix_time && !reader->layout.has_unit)
        return SHEET_FAIL(
            &reader->sheet, error,
            "the time %.15g is too large for seconds from 1970; for milliseconds, head the column "
            "'time (ms)'",
            *time);
    if (table->count == 0 && *time >= least_unix_time) {
        table->is_dated = true;
        table->start = *time;
    }
    *time -= table->start;
    return isfinite(*time) ? FF_OK : SHEET_FAIL(&reader->sheet, error, "the time is too large");
}

static bool marks_gap(double value)
{
    static const double marks[] = {-999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999, -999999};
    for (int i = 0; i < FF_LENGTH(marks); i++)
        if (value == marks[i])
            return true;
    return false;
}

static ff_status read_row(table_reader *reader, ff_series *table, ff_error *error)
{
    const ff_sheet *sheet = &reader->sheet;
    int32_t row = table->count;
    if (sheet->count > reader->layout.width && sheet_looks_numeric(sheet->fields[reader->layout.width]))
        return SHEET_FAIL(
            sheet, error, "this row has %d columns where %d are expected%s", sheet->count,
            reader->layout.width,
            sheet->separator == ',' ? "; with decimal commas, put semicolons between the columns" : "");
    if (sheet->count < reader->layout.width && sheet->separator == SHEET_BLANKS)
        return SHEET_FAIL(sheet, error,
                          "this row has %d of %d columns, and spaces do not show which is missing",
                          sheet->count, reader->layout.width);
    FF_TRY(read_time(reader, table, &table->times[row], error));
    if (row > 0 && table->times[row] <= table->times[row - 1])
        return SHEET_FAIL(
            sheet, error,
            "the time '%.*s' is not later than that on line %ld; times must rise from row to row",
            SHEET_QUOTE(sheet_at(sheet, reader->layout.time_column)), table->lines[row - 1]);
    double *value = &table->values[row];
    FF_TRY(sheet_number(sheet, reader->layout.value_column, reader->value_mark, value, error));
    if (marks_gap(*value))
        return SHEET_FAIL(sheet, error, "%g marks a missing value; give the real one or remove the row",
                          *value);
    table->lines[table->count++] = sheet->place.line;
    return FF_OK;
}

/* A spreadsheet counts days from 1900, so a date that lost its format is a number such as 45304.5. */
static ff_status refuse_day_numbers(const table_reader *reader, const ff_series *table, ff_error *error)
{
    double first = table->times[0], last = table->times[table->count - 1];
    if (table->is_dated || reader->layout.has_unit || first < 25000 || last > 55000)
        return FF_OK;
    return FF_FAIL(error, FF_BAD_INPUT,
                   "%s:%ld: the time %.10g could be seconds or a spreadsheet's number for a date; "
                   "write dates like 2024-02-01, or head the column 'time (s)'",
                   reader->sheet.name, table->lines[0], first);
}

static ff_status read_rows(table_reader *reader, bool month_first, ff_series *table, ff_error *error)
{
    reader->month_first = month_first;
    FF_TRY(FF_NEW(table->times, reader->row_count, error));
    FF_TRY(FF_NEW(table->values, reader->row_count, error));
    FF_TRY(FF_NEW(table->lines, reader->row_count, error));
    for (reader->sheet.next = reader->layout.data;
         table->count < reader->row_count && sheet_next_data(&reader->sheet);)
        FF_TRY(read_row(reader, table, error));
    return refuse_day_numbers(reader, table, error);
}

/* Dates like 01/02/2024 are read both ways. `table` has the day first, with the outcome `status`. */
static ff_status settle_date_order(table_reader *reader, ff_status status, ff_series *table, ff_error *error)
{
    ff_series other = {0};
    ff_error other_error = {""};
    ff_status other_status = read_rows(reader, true, &other, &other_error);
    if (status == FF_OK && other_status == FF_OK) {
        for (int32_t row = 0; row < table->count && status == FF_OK; row++)
            if (table->times[row] != other.times[row])
                status = FF_FAIL(error, FF_BAD_INPUT,
                                 "%s:%ld: the dates could have the day or the month first; write them "
                                 "like 2024-02-01",
                                 reader->sheet.name, table->lines[row]);
    } else if (other.count > table->count || other_status == FF_SYSTEM_FAILED) {
        ff_series day_first = *table;
        *table = other;
        other = day_first;
        status = other_status;
        *error = other_error;
    }
    table_destroy(&other);
    return status;
}

static ff_status read_table(table_reader *reader, ff_column column, ff_series *table, ff_error *error)
{
    ff_sheet *sheet = &reader->sheet;
    table_layout *layout = &reader->layout;
    FF_TRY(table_find_layout(sheet, column, layout, error));
    reader->row_count = count_rows(sheet, layout->data, layout->time_column);
    reader->time_mark = sheet_decimal_mark(sheet, layout->data, layout->time_column);
    reader->value_mark = sheet_decimal_mark(sheet, layout->data, layout->value_column);
    sheet_return_to(sheet, layout->data);
    ff_moment first;
    bool may_swap = layout->form == TIME_MOMENTS && parse_moment(reader, &first) && first.may_swap;
    ff_status status = read_rows(reader, false, table, error);
    return may_swap && status != FF_SYSTEM_FAILED ? settle_date_order(reader, status, table, error) : status;
}

ff_status table_parse(const char *name, ff_text *bytes, ff_column column, ff_series *table, ff_error *error)
{
    FF_TRY(text_decode(name, bytes, error));
    table_reader *reader;
    FF_TRY(FF_NEW(reader, 1, error));
    sheet_open(&reader->sheet, name, bytes);
    ff_status status = read_table(reader, column, table, error);
    free(reader);
    return status;
}

ff_status table_read(const char *path, ff_column column, ff_series *table, ff_error *error)
{
    ff_text bytes = {0};
    ff_status status = text_read_bytes(path, SHEET_MOST_BYTES, &bytes, error);
    if (status == FF_OK)
        status = table_parse(path, &bytes, column, table, error);
    text_destroy(&bytes);
    return status;
}

void table_destroy(ff_series *table)
{
    free(table->times);
    free(table->values);
    free(table->lines);
    *table = (ff_series){0};
}
