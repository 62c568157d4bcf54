/* Numbers as spreadsheets write them: with a decimal point or comma, and perhaps with thousands grouped. */
#include <string.h>

#include "app/data/sheet.h"

enum { MOST_NUMBER_BYTES = 100 };

/* The bytes of a mark between thousands at `c`, or 0. */
static int grouping_length(const char *c, char mark)
{
    static const char *const marks[] = {" ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "\xe2\x80\x99"};
    if (*c == (mark == '.' ? ',' : '.'))
        return 1;
    for (int i = 0; i < FF_LENGTH(marks); i++)
        if (*c == marks[i][0] && strncmp(c, marks[i], strlen(marks[i])) == 0)
            return (int)strlen(marks[i]);
    return 0;
}

bool sheet_to_number(sheet_field field, char mark, double *value)
{
    char given[MOST_NUMBER_BYTES + 1], plain[MOST_NUMBER_BYTES + 1], *to = plain;
    if (field.length > MOST_NUMBER_BYTES)
        return false;
    memcpy(given, field.start, field.length);
    given[field.length] = '\0';
    const char *c = given;
    if (strncmp(c, "\xe2\x88\x92", 3) == 0) { /* a typeset minus */
        *to++ = '-';
        c += 3;
    } else if (*c == '-' || *c == '+') {
        *to++ = *c++;
    }
    const char *first = c;
    while (text_is_digit(*c))
        *to++ = *c++;
    bool may_group = c > first && c - first <= 3 && *first != '0';
    for (int skip; may_group && (skip = grouping_length(c, mark)) && strspn(c + skip, "0123456789") == 3;
         c += skip + 3) {
        memcpy(to, c + skip, 3);
        to += 3;
    }
    for (; *c; c++) {
        if (*c == '.' && mark != '.')
            return false;
        *to++ = (char)(*c == mark ? '.' : *c == 'D' || *c == 'd' ? 'e' : *c); /* Fortran writes 1.0D+03 */
    }
    *to = '\0';
    return text_to_number(plain, value);
}

typedef struct {
    long points, commas;           /* numbers that can be read only with that decimal mark */
    long open_points, open_commas; /* numbers such as 1.234 or 1,234 */
} mark_evidence;

static void weigh(sheet_field field, mark_evidence *evidence)
{
    double with_point, with_comma;
    bool point = sheet_to_number(field, '.', &with_point), comma = sheet_to_number(field, ',', &with_comma);
    evidence->points += point && !comma;
    evidence->commas += comma && !point;
    if (point && comma && with_point != with_comma)
        ++*(memchr(field.start, ',', field.length) ? &evidence->open_commas : &evidence->open_points);
}

char sheet_decimal_mark(ff_sheet *sheet, sheet_place from, int column)
{
    mark_evidence own = {0}, all = {0};
    for (sheet->next = from; sheet_next_data(sheet);)
        weigh(sheet_at(sheet, column), &own);
    if (own.points || own.commas)
        return own.commas > own.points ? ',' : '.';
    if (!own.open_points && !own.open_commas)
        return '.';
    for (sheet->next = from; sheet_next_data(sheet);)
        for (int other = 0; other < sheet->count; other++)
            weigh(sheet->fields[other], &all);
    if (!all.points != !all.commas)
        return all.commas ? ',' : '.';
    /* Semicolons go with decimal commas, and other separators with points. */
    if (sheet->separator == ';')
        return own.open_points ? 0 : ',';
    return own.open_commas ? 0 : '.';
}

ff_status sheet_number(const ff_sheet *sheet, int column, char mark, double *value, ff_error *error)
{
    sheet_field field = sheet_at(sheet, column);
    double other;
    if (field.length == 0)
        return SHEET_FAIL(sheet, error, "column %d is empty; give it a value or remove the row", column + 1);
    bool is_number = sheet_to_number(field, mark == ',' ? ',' : '.', value);
    bool is_other = sheet_to_number(field, mark == ',' ? '.' : ',', &other);
    if (!is_number && is_other)
        return SHEET_FAIL(sheet, error, "'%.*s' has another decimal mark than the rest of column %d",
                          SHEET_QUOTE(field), column + 1);
    if (!is_number)
        return SHEET_FAIL(sheet, error, "'%.*s' in column %d is not a finite number", SHEET_QUOTE(field),
                          column + 1);
    if (!mark && is_other && other != *value)
        return SHEET_FAIL(sheet, error,
                          "'%.*s' could be %.10g or %.10g; save the file with decimal points, commas between "
                          "columns and no grouping of thousands",
                          SHEET_QUOTE(field), *value, other);
    return FF_OK;
}
