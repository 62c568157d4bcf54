/* Telling a sheet's data from the titles and headings above it and the notes below. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "app/data/sheet.h"
#include "mesh/text/suggest.h"

enum { MAX_HEADING_ROWS = 64 };

static int count_values(const ff_sheet *sheet, const sheet_row *row)
{
    int values = 0;
    for (int column = 0; column < row->count && !row->is_comment && values < 2; column++)
        values += sheet_holds_value(sheet, row, column);
    return values;
}

/* The first column with a value, in a row that is surely data: the first of two or more values from the
 * middle on. */
static int find_key_column(const ff_sheet *sheet)
{
    size_t full = 0, seen = 0;
    for (size_t i = 0; i < sheet->rows.count; i++)
        full += count_values(sheet, &sheet->rows.items[i]) == 2;
    for (size_t i = 0; i < sheet->rows.count; i++)
        if (count_values(sheet, &sheet->rows.items[i]) == 2 && seen++ == full / 2)
            for (int column = 0;; column++)
                if (sheet_holds_value(sheet, &sheet->rows.items[i], column))
                    return column;
    return 0;
}

static bool has_key(const ff_sheet *sheet, const sheet_row *row, int key)
{
    const char *field = sheet_at(sheet, row, key);
    return !row->is_comment && (sheet_looks_numeric(field) || sheet_holds_value(sheet, row, key));
}

/* A title may begin with a year, and the US Geological Survey heads its columns 5s, 20d: they have no two
 * values. */
static bool starts_data(const ff_sheet *sheet, const sheet_row *row, const sheet_row *end, int key)
{
    int values = has_key(sheet, row, key) ? count_values(sheet, row) : 0;
    return values == 2 || (values == 1 && row->count > 1 && (row + 1 == end || has_key(sheet, row + 1, key)));
}

/* Between blanks, a name may be several words: a unit in brackets stays with its name, and so do words one
 * space apart in a row that has too many. One name may stand over a date and its clock time. The names go to
 * `room`. */
static ff_status join_words(ff_sheet *sheet, sheet_row *row, char **room, ff_error *error)
{
    const char *line = row->source + strspn(row->source, " \t"), *end = strchrnul(line, '\n');
    size_t length = (size_t)(end - line);
    bool is_wordy =
        row->count != sheet->data->count && (memmem(line, length, "  ", 2) || memchr(line, '\t', length));
    if (memchr(line, '"', length) || (sheet->separator == '\t' && row->count > 1))
        return FF_OK;
    row->first = (uint32_t)sheet->fields.count;
    for (const char *c = line; c < end; c += length + strspn(c + length, " \t")) {
        if (c > line && (strchr("([", *c) || (is_wordy && c[-1] == ' ' && !text_is_space(c[-2]))))
            (*room)[-1] = ' ';
        else
            FF_TRY(FF_APPEND(sheet->fields, *room, error));
        length = strcspn(c, " \t\n");
        *room = (char *)mempcpy(*room, c, length) + 1;
    }
    row->count = (int32_t)(sheet->fields.count - row->first);
    for (int next = 1; row->count > 1 && row->count < sheet->data->count; next++, row->count++) {
        const char *field = sheet_at(sheet, sheet->data, next);
        if (!strchr(field, ':') && !sheet_is_word(field, " am pm "))
            break;
        FF_TRY(FF_APPEND(sheet->fields, "", error));
        const char **names = sheet->fields.items + row->first;
        memmove((void *)(names + 2), (void *)(names + 1), (size_t)(row->count - 1) * sizeof *names);
        names[1] = "";
    }
    return FF_OK;
}

static bool could_be_heading(const ff_sheet *sheet, const sheet_row *row)
{
    return sheet->separator == ' ' || row->is_comment ? row->count == sheet->data->count : row->count >= 2;
}

static const sheet_row *find_names(const ff_sheet *sheet, const char *const *headings, int key)
{
    for (const char *const *words = headings; *words; words++)
        for (const sheet_row *row = sheet->data; row-- > sheet->top;)
            for (int column = 0; could_be_heading(sheet, row) && column < row->count; column++)
                if (sheet_has_word(sheet_at(sheet, row, column), *words))
                    return row;
    const sheet_row *above = sheet->data > sheet->top ? sheet->data - 1 : NULL;
    bool is_title =
        !above || above->count < sheet->data->count || strpbrk(sheet_at(sheet, above, key), "0123456789");
    return !is_title && could_be_heading(sheet, above) ? above : NULL;
}

/* A note or a total under the data, as opposed to a row that was mistyped. */
static bool starts_notes(const ff_sheet *sheet, const sheet_row *row)
{
    return row->follows_blank || count_values(sheet, row) == 0 ||
           sheet_has_word(sheet_at(sheet, row, 0),
                          " total totals sum summe mean average min max minimum maximum count ");
}

static void gather_data(ff_sheet *sheet, const sheet_row *end, int key)
{
    int32_t kept = 0;
    bool in_notes = false;
    for (const sheet_row *row = sheet->data; row < end; row++) {
        if (row->is_comment)
            continue;
        bool is_labelled =
            key > 0 && sheet_has_word(sheet_at(sheet, row, 0), " total totals sum mean average ");
        in_notes =
            kept > 0 && (!has_key(sheet, row, key) || is_labelled) && (in_notes || starts_notes(sheet, row));
        sheet->data[kept++] = *row;
        sheet->count = in_notes ? sheet->count : kept;
    }
}

static ff_status check_widths(const ff_sheet *sheet, ff_error *error)
{
    if (sheet->width > SHEET_MAX_COLUMNS)
        return SHEET_FAIL(sheet, sheet->data, error, "the columns are over the limit of %d",
                          SHEET_MAX_COLUMNS);
    for (const sheet_row *row = sheet->data; row < sheet->data + sheet->count; row++) {
        if (sheet_looks_numeric(sheet_at(sheet, row, sheet->width)))
            return SHEET_FAIL(
                sheet, row, error, "this row has %d columns where %d are expected%s", row->count,
                sheet->width,
                sheet->separator == ',' ? "; with decimal commas, put semicolons between the columns" : "");
        if (row->count < sheet->width && sheet->separator == ' ')
            return SHEET_FAIL(sheet, row, error,
                              "this row has %d of %d columns, and spaces do not show which is missing",
                              row->count, sheet->width);
    }
    return FF_OK;
}

ff_status sheet_read(ff_sheet *sheet, const char *path, const char *const *headings, ff_error *error)
{
    sheet->name = path;
    if (!sheet->text.bytes)
        FF_TRY(text_load(path, SHEET_MAX_BYTES, &sheet->text, error));
    FF_TRY(sheet_split(sheet, error));
    int key = find_key_column(sheet);
    size_t first = 0;
    while (first < sheet->rows.count &&
           !starts_data(sheet, sheet->rows.items + first, sheet->rows.items + sheet->rows.count, key))
        first++;
    if (first == sheet->rows.count)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: no row has two numbers, or a time and a number", path);
    sheet->data = sheet->rows.items + first;
    sheet->top = sheet->data - (first < MAX_HEADING_ROWS ? first : MAX_HEADING_ROWS);
    char *room = sheet->letters + sheet->text.size + 4;
    for (sheet_row *row = sheet->data; strchr(" \t", sheet->separator) && row-- > sheet->top;)
        FF_TRY(join_words(sheet, row, &room, error));
    sheet->names = find_names(sheet, headings, key);
    /* A first row that was mistyped would pass for a heading, but for standing under the names. */
    while (sheet->names && sheet->data - 1 > sheet->names && count_values(sheet, sheet->data - 1) > 0)
        sheet->data--;
    sheet->width = (sheet->names ? sheet->names : sheet->data)->count;
    gather_data(sheet, sheet->rows.items + sheet->rows.count, key);
    return check_widths(sheet, error);
}

const char *sheet_heading(const ff_sheet *sheet, int column)
{
    return sheet_at(sheet, sheet->names, column);
}

bool sheet_next_remark(const ff_sheet *sheet, sheet_remark *remark)
{
    int32_t one_end = sheet->data->line, other_end = sheet->data[sheet->count - 1].line;
    int32_t first = sheet->names ? sheet->names->line : one_end < other_end ? one_end : other_end;
    for (const char *line = remark->next ? remark->next : sheet->text.bytes; *line; line = remark->next) {
        const char *end = strchrnul(line, '\n');
        remark->next = end + (*end != 0);
        if (++remark->line < first || (remark->line > one_end && remark->line > other_end))
            return snprintf(remark->text, sizeof remark->text, "%.*s", (int)(end - line), line), true;
    }
    return false;
}

int sheet_column_with(const ff_sheet *sheet, const char *words)
{
    for (int column = 0; column < sheet->width; column++)
        if (sheet_has_word(sheet_heading(sheet, column), words))
            return column;
    return SHEET_NO_COLUMN;
}

ff_status sheet_offer_names(const ff_sheet *sheet, const char *wrong, ff_error *error)
{
    if (!sheet->names)
        return FF_FAIL(error, FF_BAD_INPUT, "%s (no row names the %d columns, so give a number)",
                       error->message, sheet->width);
    suggest_append(error, wrong, "it has", sheet->fields.items + sheet->names->first, sheet->width,
                   sizeof(char *));
    return FF_BAD_INPUT;
}

/* 3 for the very name, 2 in another case, 1 if a unit in brackets follows it, else 0. */
static int likeness(const char *field, const char *name)
{
    size_t length = strlen(name);
    if (strncasecmp(field, name, length) != 0)
        return 0;
    return field[length]         ? strspn(field + length + strspn(field + length, " "), "([") > 0
           : strcmp(field, name) ? 2
                                 : 3;
}

ff_status sheet_find_column(const ff_sheet *sheet, const char *name, int *column, ff_error *error)
{
    int64_t number;
    bool is_number =
        text_to_integer(name, &number) && number >= 1 && number <= sheet->width; /* else a gauge's name */
    *column = is_number ? (int)number - 1 : SHEET_NO_COLUMN;
    for (int wanted = 3; wanted > 0 && *column < 0; wanted--)
        for (const sheet_row *row = sheet->data; *column < 0 && row-- > sheet->top;)
            for (int i = 0; could_be_heading(sheet, row) && i < row->count; i++) {
                if (likeness(sheet_at(sheet, row, i), name) != wanted)
                    continue;
                if (*column >= 0)
                    return SHEET_FAIL(sheet, row, error,
                                      "columns %d and %d are both named '%.100s'; give the number of one",
                                      *column + 1, i + 1, name);
                *column = i;
            }
    if (*column >= 0)
        return FF_OK;
    ff_error_set(error, "%s: there is no column '%.100s'; numbers count from 1", sheet->name, name);
    return sheet_offer_names(sheet, name, error);
}
