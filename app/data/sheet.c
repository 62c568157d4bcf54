/* Splitting rows into fields. */
#include "app/data/sheet.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "app/data/moment.h"

enum { ROWS_SAMPLED = 500 };

static bool is_blank_separated(char separator)
{
    return separator == SHEET_BLANKS || separator == SHEET_WIDE_BLANKS;
}

static bool is_separator(const char *c, char separator)
{
    if (separator == SHEET_WIDE_BLANKS)
        return *c == '\t' || (c[0] == ' ' && c[1] == ' ');
    return *c == separator || (separator == SHEET_BLANKS && *c == '\t');
}

static bool ends_field(const char *c, char separator)
{
    return *c == '\n' || *c == '\0' || is_separator(c, separator);
}

/* Spaces, tabs that do not separate, and no-break spaces. */
static const char *skip_padding(const char *c, char separator)
{
    while (*c == ' ' || (*c == '\t' && separator != '\t') || (c[0] == '\xc2' && c[1] == '\xa0'))
        c += *c == '\xc2' ? 2 : 1;
    return c;
}

static sheet_field trimmed(const char *start, const char *end)
{
    while (end > start &&
           (text_is_space(end[-1]) || (end - start >= 2 && end[-2] == '\xc2' && end[-1] == '\xa0')))
        end -= end[-1] == '\xa0' ? 2 : 1;
    start = skip_padding(start, '\0');
    return (sheet_field){start, end > start ? (int)(end - start) : 0};
}

/* Returns where the field ends. A quote that does not enclose a whole field is an ordinary character. */
static const char *read_field(const char *c, char separator, sheet_field *field)
{
    if (*c == '"' || *c == '\'') {
        const char *close = strchr(c + 1, *c);
        while (close && close[1] == *c)
            close = strchr(close + 2, *c);
        const char *end = close ? close + 1 : NULL;
        if (end && !is_blank_separated(separator))
            end = skip_padding(end, separator);
        /* Only a heading may span lines: two stray quotes must not swallow the rows between them. */
        const char *newline = close ? memchr(c, '\n', (size_t)(close - c)) : NULL;
        if (end && ends_field(end, separator) && !(newline && text_is_digit(newline[1]))) {
            *field = trimmed(c + 1, close);
            return end;
        }
    }
    const char *end = c;
    while (!ends_field(end, separator))
        end++;
    /* A unit in brackets stays with its name. */
    if (separator == SHEET_BLANKS && end[0] == ' ' && (end[1] == '(' || end[1] == '[') &&
        !text_is_digit(*c)) {
        end += strcspn(end, ")]\n");
        end += *end == ')' || *end == ']';
    }
    *field = trimmed(c, end);
    return end;
}

/* A spreadsheet's failed formulas begin with # too, but their rows are data. */
static bool starts_comment(const char *c)
{
    static const char *const failures[] = {"#N/A",  "#VALUE!", "#REF!", "#DIV/0!",
                                           "#NUM!", "#NAME?",  "#NULL!"};
    for (int i = 0; *c == '#' && i < FF_LENGTH(failures); i++)
        if (strncmp(c, failures[i], strlen(failures[i])) == 0)
            return false;
    return *c == '#' || *c == '%' || (c[0] == '/' && c[1] == '/');
}

/* Returns where the row ends. */
static const char *split_row(ff_sheet *sheet, char separator)
{
    const char *c = skip_padding(sheet->place.at, separator);
    sheet->is_comment = starts_comment(c);
    c += strspn(c, sheet->is_comment ? "#%/" : "");
    sheet->count = 0;
    for (int column = 0;; column += column < SHEET_MOST_COLUMNS - 1) {
        c = read_field(skip_padding(c, separator), separator, &sheet->fields[column]);
        sheet->count = sheet->fields[column].length ? column + 1 : sheet->count;
        if (*c == '\n' || *c == '\0')
            return c;
        c += is_separator(c, separator);
    }
}

void sheet_split_again(ff_sheet *sheet, char separator)
{
    split_row(sheet, separator);
}

bool sheet_next(ff_sheet *sheet)
{
    for (sheet->follows_blank = false; *sheet->next.at; sheet->follows_blank = true) {
        sheet->place = sheet->next;
        const char *end = split_row(sheet, sheet->separator);
        for (end += *end == '\n'; sheet->next.at < end; sheet->next.at++)
            sheet->next.line += *sheet->next.at == '\n';
        if (sheet->count > 0)
            return true;
    }
    return false;
}

bool sheet_next_data(ff_sheet *sheet)
{
    while (sheet_next(sheet))
        if (!sheet->is_comment)
            return true;
    return false;
}

void sheet_return_to(ff_sheet *sheet, sheet_place row)
{
    sheet->next = row;
    sheet_next(sheet);
}

sheet_field sheet_at(const ff_sheet *sheet, int column)
{
    return column < sheet->count ? sheet->fields[column] : (sheet_field){"", 0};
}

bool sheet_looks_numeric(sheet_field field)
{
    int at = field.length >= 3 && !strncmp(field.start, "\xe2\x88\x92", 3) ? 3 : 0;
    while (at < field.length && strchr("+-.,", field.start[at]))
        at++;
    return at < field.length && text_is_digit(field.start[at]);
}

static bool is_value(sheet_field field)
{
    double number;
    ff_moment moment;
    return sheet_to_number(field, '.', &number) || sheet_to_number(field, ',', &number) ||
           moment_parse(field.start, field.length, &moment);
}

int sheet_count_values(const ff_sheet *sheet)
{
    int values = 0;
    for (int column = 0; column < sheet->count; column++)
        values += is_value(sheet->fields[column]);
    return values;
}

/* Rows with two values count, and count double if no field is half a value. */
static int score_separator(ff_sheet *sheet, char separator)
{
    int score = 0;
    sheet->separator = separator;
    sheet->next = sheet->first;
    for (int rows = 0; rows < ROWS_SAMPLED && sheet_next(sheet);) {
        int values = 0, broken = 0;
        for (int column = 0; column < sheet->count && !sheet->is_comment; column++) {
            bool whole = is_value(sheet->fields[column]);
            values += whole;
            broken += !whole && sheet_looks_numeric(sheet->fields[column]);
        }
        /* Blanks also split a date from its clock time, which is no sign that they separate. */
        bool splits_time = separator == SHEET_BLANKS && broken;
        score += values < 2 || splits_time ? 0 : broken ? 1 : 2;
        rows += values + broken > 0;
    }
    return score;
}

void sheet_open(ff_sheet *sheet, const char *name, const ff_text *text)
{
    static const char candidates[] = {';', '\t', '|', ',', SHEET_BLANKS};
    sheet->name = name;
    sheet->first = sheet->place = (sheet_place){text->bytes, 1};
    char best = ',';
    int best_score = 0;
    for (int i = 0; i < FF_LENGTH(candidates); i++) {
        int score = score_separator(sheet, candidates[i]);
        if (score > best_score) {
            best = candidates[i];
            best_score = score;
        }
    }
    sheet->separator = best;
    sheet->next = sheet->first;
}

bool sheet_is(sheet_field field, const char *word)
{
    return (size_t)field.length == strlen(word) && strncasecmp(field.start, word, field.length) == 0;
}

bool sheet_is_letter(char c)
{
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || (unsigned char)c >= 0x80;
}

bool sheet_has_word(sheet_field field, const char *words)
{
    for (int start = 0, end; start < field.length; start = end + 1) {
        for (end = start; end < field.length && sheet_is_letter(field.start[end]);)
            end++;
        char word[24];
        if (end > start && end - start < 20 &&
            snprintf(word, sizeof word, " %.*s ", end - start, field.start + start) &&
            strcasestr(words, word))
            return true;
    }
    return false;
}
