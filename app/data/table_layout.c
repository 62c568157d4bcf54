#include "app/data/table_layout.h"

#include <stdio.h>
#include <string.h>

#include "app/data/moment.h"
#include "mesh/text/suggest.h"

enum { MOST_HEADING_ROWS = 16, MOST_NAMES = 64 };

static const char time_words[] =
    " t time date datetime timestamp zeit datum temps tiempo fecha seconds minutes hours days ";

/* Past the first column, T is as likely a temperature. */
static const char sure_time_words[] = " time date datetime timestamp ";

/* The rows above the data that may name its columns, the nearest first. */
typedef struct {
    sheet_place rows[MOST_HEADING_ROWS];
    int count;
} heading_rows;

static int first_filled(const ff_sheet *sheet)
{
    int column = 0;
    while (column < sheet->count - 1 && sheet->fields[column].length == 0)
        column++;
    return column;
}

static bool looks_like_time(sheet_field field)
{
    ff_moment moment;
    return sheet_looks_numeric(field) || moment_parse(field.start, field.length, &moment);
}

bool table_has_time(const ff_sheet *sheet, int column)
{
    return !sheet->is_comment && (looks_like_time(sheet_at(sheet, first_filled(sheet))) ||
                                  looks_like_time(sheet_at(sheet, column)));
}

/* The column that a row of names gives to the time, or `otherwise`. */
static int named_time_column(const ff_sheet *sheet, int otherwise)
{
    if (sheet->is_comment || sheet->count < 3 || sheet_count_values(sheet) > 0)
        return otherwise;
    for (int column = 0; column < sheet->count; column++)
        if (sheet_has_word(sheet->fields[column], column ? sure_time_words : time_words))
            return column;
    return otherwise;
}

/* The US Geological Survey's tables give each column's width and type under its name: 5s, 20d, 14n. */
static bool gives_widths(const ff_sheet *sheet)
{
    for (int column = 0; column < sheet->count; column++) {
        sheet_field field = sheet->fields[column];
        int digits = (int)strspn(field.start, "0123456789");
        if (digits == 0 || digits != field.length - 1 || !strchr("sdn", field.start[digits]))
            return false;
    }
    return true;
}

/* A title may begin with a year, but then has no second value and not the width of the row below. */
static bool is_first_data(ff_sheet *sheet, int time_column)
{
    if (!table_has_time(sheet, time_column) || gives_widths(sheet))
        return false;
    if (sheet_count_values(sheet) >= 2)
        return true;
    sheet_place place = sheet->place;
    bool is_alone = sheet->count == 1 && sheet_count_values(sheet) == 0;
    bool data_follows = !is_alone && sheet_next(sheet) && table_has_time(sheet, time_column);
    sheet_return_to(sheet, place);
    return data_follows;
}

static ff_status find_data(ff_sheet *sheet, heading_rows *headings, table_layout *layout, ff_error *error)
{
    for (int time_column = 0; sheet_next(sheet); time_column = named_time_column(sheet, time_column)) {
        if (is_first_data(sheet, time_column)) {
            layout->data = sheet->place;
            layout->width = sheet->count;
            layout->time_column = first_filled(sheet);
            return FF_OK;
        }
        memmove(headings->rows + 1, headings->rows, (MOST_HEADING_ROWS - 1) * sizeof *headings->rows);
        headings->rows[0] = sheet->place;
        headings->count += headings->count < MOST_HEADING_ROWS;
    }
    return FF_FAIL(
        error, FF_BAD_INPUT,
        "%s: no row has a time and a value; the time goes in the first column, or under the heading time",
        sheet->name);
}

/* Reads a heading row so that its fields line up with the data's. False for a title or a note. */
static bool read_heading(ff_sheet *sheet, sheet_place row, const table_layout *layout)
{
    sheet_return_to(sheet, row);
    bool by_blanks = sheet->separator == SHEET_BLANKS || (sheet->separator == '\t' && sheet->count == 1);
    if (!by_blanks)
        return sheet->count >= 2 && (!sheet->is_comment || sheet->count >= layout->width);
    for (int attempt = 0; attempt < 2; attempt++) {
        sheet_split_again(sheet, attempt ? SHEET_BLANKS : SHEET_WIDE_BLANKS);
        int missing = layout->width - sheet->count;
        if (missing > 0 && missing < layout->time_width &&
            sheet->count > 1) { /* one name for date and clock */
            memmove(sheet->fields + 1 + missing, sheet->fields + 1,
                    (sheet->count - 1) * sizeof *sheet->fields);
            for (int i = 1; i <= missing; i++)
                sheet->fields[i].length = 0;
            sheet->count = layout->width;
        }
        if (sheet->count == layout->width)
            return true;
    }
    return false;
}

/* The time is in the first column, unless a heading puts it in another, as after a column of row numbers. */
static void find_time_column(ff_sheet *sheet, const heading_rows *headings, table_layout *layout)
{
    for (int row = 0; row < headings->count; row++) {
        if (!read_heading(sheet, headings->rows[row], layout) || sheet->count < layout->width)
            continue;
        for (int column = 0; column < layout->width; column++) {
            bool is_first = column <= layout->time_column || (column == 1 && sheet->fields[0].length == 0);
            if (sheet_has_word(sheet->fields[column], is_first ? time_words : sure_time_words)) {
                layout->time_column = column;
                return;
            }
        }
    }
}

static void find_time_form(ff_sheet *sheet, table_layout *layout)
{
    sheet_return_to(sheet, layout->data);
    sheet_field first = sheet_at(sheet, layout->time_column),
                second = sheet_at(sheet, layout->time_column + 1);
    ff_moment moment, clock;
    layout->time_width = 1;
    layout->form = TIME_NUMBERS;
    if (moment_parse_compact(first.start, first.length, &moment))
        layout->form = TIME_COMPACT_DATES;
    else if (moment_parse(first.start, first.length, &moment))
        layout->form = TIME_MOMENTS;
    else
        return;
    layout->time_width +=
        !moment.has_clock && moment_parse(second.start, second.length, &clock) && !clock.has_date;
    sheet_field last = sheet_at(sheet, layout->time_column + layout->time_width);
    layout->time_width += sheet_is(last, "am") || sheet_is(last, "pm");
}

/* The headings say, since a row of data may leave its last columns empty. Above the names are only titles. */
static void find_width(ff_sheet *sheet, const heading_rows *headings, table_layout *layout)
{
    int widest = 0;
    for (int row = 0; row < headings->count; row++) {
        if (!read_heading(sheet, headings->rows[row], layout) || sheet->is_comment)
            continue;
        widest = sheet->count > widest ? sheet->count : widest;
        if (sheet_has_word(sheet_at(sheet, layout->time_column), time_words))
            break;
    }
    layout->width = widest ? widest : layout->width;
}

/* A first row of data whose time is mistyped would pass for a heading, but for standing under the names. */
static ff_status refuse_lost_rows(ff_sheet *sheet, const heading_rows *headings, const table_layout *layout,
                                  ff_error *error)
{
    int lost = -1;
    for (int row = 0; row < headings->count; row++) {
        if (!read_heading(sheet, headings->rows[row], layout))
            continue;
        if (sheet_has_word(sheet_at(sheet, layout->time_column), time_words)) {
            if (lost < 0)
                return FF_OK;
            sheet_return_to(sheet, headings->rows[lost]);
            return SHEET_FAIL(sheet, error,
                              "'%.*s' in column %d is no time; if the row is a note, start it with #",
                              SHEET_QUOTE(sheet_at(sheet, layout->time_column)), layout->time_column + 1);
        }
        if (!sheet->is_comment && sheet_count_values(sheet) > 0)
            lost = row;
        else if (lost < 0 && !sheet->is_comment)
            return FF_OK;
    }
    return FF_OK;
}

/* A title such as "Storm of 6 h" does not give the unit of the times. */
static bool is_title(sheet_field field)
{
    bool has_digit = false;
    for (int i = 0; i < field.length; i++)
        has_digit |= text_is_digit(field.start[i]);
    return has_digit && !sheet_has_word(field, " time since ");
}

/* The seconds in the unit that a heading names; 0 for the calendar's, whose length varies; -1 for none. */
static double named_unit(sheet_field name)
{
    static const struct {
        const char *words;
        double seconds;
    } units[] = {{" s sec secs second seconds sekunden ", 1},
                 {" ms millisecond milliseconds ", 1e-3},
                 {" min mins minute minutes minuten ", 60},
                 {" h hr hrs hour hours std stunden heures horas ", 3600},
                 {" d day days tag tage jours ", 86400},
                 {" date datum week weeks month months year years yr ", 0}};
    for (int i = 0; i < FF_LENGTH(units) && !is_title(name); i++)
        if (sheet_has_word(name, units[i].words))
            return units[i].seconds;
    return -1;
}

/* Whether a word stands in brackets, where a unit would. */
static bool has_other_unit(sheet_field name)
{
    static const char *const openers[] = {"(", "[", "\xef\xbc\x88"}; /* the last is of full width */
    for (int i = 0; i < FF_LENGTH(openers); i++) {
        const char *opener = memmem(name.start, name.length, openers[i], strlen(openers[i]));
        for (const char *c = opener; c && c < name.start + name.length; c++)
            if (sheet_is_letter(*c))
                return !sheet_has_word(name, " utc gmt unix epoch posix ");
    }
    return false;
}

static ff_status find_time_unit(ff_sheet *sheet, const heading_rows *headings, table_layout *layout,
                                ff_error *error)
{
    for (int row = 0; row < headings->count; row++) {
        if (!read_heading(sheet, headings->rows[row], layout))
            continue;
        sheet_field name = sheet_at(sheet, layout->time_column);
        double unit = named_unit(name);
        if (unit > 0) {
            layout->unit = unit;
            layout->has_unit = true;
            return FF_OK;
        }
        if (unit == 0) {
            sheet_return_to(sheet, layout->data);
            return SHEET_FAIL(
                sheet, error,
                "'%.*s' under '%.*s' is no date; write dates like 2024-02-01, or head the column "
                "with its unit: s, min, h or days",
                SHEET_QUOTE(sheet_at(sheet, layout->time_column)), SHEET_QUOTE(name));
        }
        bool names_time = sheet_has_word(name, time_words);
        if ((names_time || (row == 0 && !sheet->is_comment && !is_title(name))) && has_other_unit(name))
            return SHEET_FAIL(sheet, error,
                              "the unit of '%.*s' is not known; give times in s, ms, min, h or days",
                              SHEET_QUOTE(name));
        if (names_time)
            break; /* the rows above the names are titles */
    }
    return FF_OK;
}

/* 13:30 is hours and minutes, unless a heading says mm:ss. */
static void find_clock_unit(ff_sheet *sheet, const heading_rows *headings, table_layout *layout)
{
    for (int row = 0; row < headings->count; row++) {
        if (!read_heading(sheet, headings->rows[row], layout))
            continue;
        sheet_field name = sheet_at(sheet, layout->time_column);
        if (sheet_has_word(name, " ss s sec ") && sheet_has_word(name, " mm min ") &&
            !sheet_has_word(name, " h hh hr "))
            layout->unit = 1.0 / 60;
    }
}

/* 3 for the very name, 2 in another case, 1 if a unit in brackets follows it, else 0. */
static int likeness(sheet_field field, const char *name)
{
    if (sheet_is(field, name))
        return strncmp(field.start, name, field.length) == 0 ? 3 : 2;
    int length = 0;
    while (length < field.length && field.start[length] != '(' && field.start[length] != '[')
        length++;
    while (length > 0 && text_is_space(field.start[length - 1]))
        length--;
    return length > 0 && sheet_is((sheet_field){field.start, length}, name);
}

/* Adds the names of the columns, from the heading row that names the time or else the highest full one. */
static ff_status add_names(ff_sheet *sheet, const heading_rows *headings, const table_layout *layout,
                           const char *wrong, ff_error *error)
{
    char texts[MOST_NAMES][64];
    const char *names[MOST_NAMES];
    int count = 0;
    for (int row = 0; row < headings->count; row++) {
        if (!read_heading(sheet, headings->rows[row], layout) || sheet->count < layout->width)
            continue;
        for (count = 0; count < sheet->count && count < MOST_NAMES; count++) {
            snprintf(texts[count], sizeof texts[count], "%.*s", SHEET_QUOTE(sheet->fields[count]));
            names[count] = texts[count];
        }
        if (sheet_has_word(sheet_at(sheet, layout->time_column), time_words))
            break;
    }
    if (count > 0)
        suggest_append(error, wrong, "it has", names, count, sizeof names[0]);
    else
        ff_error_set(error, "%s (no row names the %d columns, so give a number)", error->message,
                     layout->width);
    return FF_BAD_INPUT;
}

/* Leaves the value column at -1 if there is no such name. */
static ff_status find_named_column(ff_sheet *sheet, const heading_rows *headings, const char *name,
                                   table_layout *layout, ff_error *error)
{
    layout->value_column = -1;
    for (int wanted = 3; wanted > 0; wanted--)
        for (int row = 0; row < headings->count; row++) {
            if (!read_heading(sheet, headings->rows[row], layout))
                continue;
            for (int column = 0; column < sheet->count; column++) {
                if (likeness(sheet->fields[column], name) != wanted)
                    continue;
                if (layout->value_column >= 0)
                    return SHEET_FAIL(sheet, error,
                                      "columns %d and %d are both named '%s'; give the number of one",
                                      layout->value_column + 1, column + 1, name);
                layout->value_column = column;
            }
            if (layout->value_column >= 0)
                return FF_OK;
        }
    return FF_OK;
}

static ff_status find_value_column(ff_sheet *sheet, const heading_rows *headings, ff_column column,
                                   table_layout *layout, ff_error *error)
{
    int after_time = layout->time_column + layout->time_width;
    char number[16];
    snprintf(number, sizeof number, "%d", column.number);
    if (column.name || column.number > layout->width) { /* gauges are often named by number */
        const char *name = column.name ? column.name : number;
        FF_TRY(find_named_column(sheet, headings, name, layout, error));
        if (layout->value_column < 0) {
            ff_error_set(error, "%s: there is no column '%s'", sheet->name, name);
            return add_names(sheet, headings, layout, name, error);
        }
    } else if (column.number == 0 && layout->width > after_time + 1) {
        ff_error_set(error, "%s: there are several columns of values; choose one with `column`", sheet->name);
        return add_names(sheet, headings, layout, "", error);
    } else {
        layout->value_column = column.number ? column.number - 1 : after_time;
    }
    if (layout->value_column < 0 ||
        (layout->value_column >= layout->time_column && layout->value_column < after_time))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: column %d holds no values; columns count from 1, and the time is in column %d",
                       sheet->name, layout->value_column + 1, after_time);
    return FF_OK;
}

ff_status table_find_layout(ff_sheet *sheet, ff_column column, table_layout *layout, ff_error *error)
{
    heading_rows headings = {0};
    FF_TRY(find_data(sheet, &headings, layout, error));
    find_time_form(sheet, layout);
    if (layout->form == TIME_NUMBERS) {
        find_time_column(sheet, &headings, layout);
        find_time_form(sheet, layout);
    }
    find_width(sheet, &headings, layout);
    if (layout->width >= SHEET_MOST_COLUMNS)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: the columns are over the limit of %d", sheet->name,
                       SHEET_MOST_COLUMNS - 1);
    FF_TRY(refuse_lost_rows(sheet, &headings, layout, error));
    layout->unit = 1;
    if (layout->form == TIME_NUMBERS)
        FF_TRY(find_time_unit(sheet, &headings, layout, error));
    else
        find_clock_unit(sheet, &headings, layout);
    return find_value_column(sheet, &headings, column, layout, error);
}
