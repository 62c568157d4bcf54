/* Splitting text into rows and fields. */
#include "app/data/sheet.h"

#include <csv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES_SAMPLED = 1 << 18 };

typedef struct {
    ff_sheet *sheet;
    char *free_letters;
    sheet_row row; /* being read, if it has a source */
    ff_status status;
    ff_error *error;
} splitter;

static void take_field(void *bytes, size_t size, void *context)
{
    splitter *self = context;
    char *field = self->free_letters, *end = field;
    for (const char *c = size > 0 ? bytes : ""; *c; c++) {
        int no_break = !strncmp(c, "\xc2\xa0", 2)                                         ? 1
                       : !strncmp(c, "\xe2\x80\xaf", 3) || !strncmp(c, "\xe2\x80\x89", 3) ? 2
                                                                                          : 0;
        *end++ = (char)(no_break || text_is_space(*c) ? ' ' : *c);
        c += no_break;
    }
    while (end > field && end[-1] == ' ')
        end--;
    *end = '\0';
    self->free_letters = end + 1;
    field += strspn(field, " ");
    if (end - field >= 2 && *field == '\'' && end[-1] == '\'')
        end[-1] = *field++ = '\0';
    if (self->status == FF_OK && (*field || self->sheet->separator != ' '))
        self->status = FF_APPEND(self->sheet->fields, field, self->error);
    if (*field)
        self->row.count = (int32_t)(self->sheet->fields.count - self->row.first);
}

static void end_row(int ending, void *context)
{
    (void)ending;
    splitter *self = context;
    if (self->status == FF_OK && self->row.count > 0)
        self->status = FF_APPEND(self->sheet->rows, self->row, self->error);
    self->row = (sheet_row){.follows_blank = self->row.count == 0};
}

/* A spreadsheet's failed formulas, such as #N/A and #REF!, begin with # too, but their rows are data. */
static bool starts_comment(const char *c)
{
    size_t capitals = *c == '#' ? strspn(c + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
    bool is_failure =
        capitals > 2 && (c[capitals + 1] == '!' || c[capitals + 1] == '?' || !strncmp(c, "#N/A", 4));
    return (*c == '#' && !is_failure) || *c == '%' || (c[0] == '/' && c[1] == '/');
}

/* Only a heading may span lines: a stray quote must not swallow the rows after it. */
static void split_line(splitter *self, struct csv_parser *parser, const char *line, int32_t number)
{
    sheet_row *row = &self->row;
    if (row->source && text_is_digit(*line))
        self->status = SHEET_FAIL(self->sheet, row, self->error, "a quote in this row is never closed");
    if (!row->source) {
        *row = (sheet_row){line + strspn(line, " "), (uint32_t)self->sheet->fields.count, 0, number, false,
                           row->follows_blank};
        row->is_comment = starts_comment(row->source);
        line = row->source += strspn(row->source, row->is_comment ? "#%/" : "");
    }
    const char *ends = self->sheet->separator == ' ' ? "\t\n" : "\n";
    for (size_t length; length = strcspn(line, ends), true; line += length + 1) {
        csv_parse(parser, line, length, take_field, end_row, self);
        csv_parse(parser, line[length] == '\t' ? " " : "\n", 1, take_field, end_row, self);
        if (line[length] != '\t')
            return;
    }
}

static ff_status split(ff_sheet *sheet, char separator, size_t most_bytes, ff_error *error)
{
    splitter self = {.sheet = sheet, .free_letters = sheet->letters, .error = error};
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)(sheet->separator = separator));
    sheet->rows.count = sheet->fields.count = 0;
    const char *line = sheet->text.bytes;
    for (int32_t number = 1; *line && self.status == FF_OK && (size_t)(line - sheet->text.bytes) < most_bytes;
         number++) {
        split_line(&self, &parser, line, number);
        line = strchrnul(line, '\n');
        line += *line == '\n';
    }
    csv_fini(&parser, take_field, end_row, &self);
    if (csv_error(&parser) != CSV_SUCCESS)
        self.status =
            FF_FAIL(error, FF_SYSTEM_FAILED, "%s: %s", sheet->name, csv_strerror(csv_error(&parser)));
    csv_free(&parser);
    return self.status;
}

bool sheet_holds_value(const ff_sheet *sheet, const sheet_row *row, int column)
{
    const char *field = sheet_at(sheet, row, column);
    return sheet_is_value(field) || (sheet->is_datum && sheet->is_datum(field));
}

/* Rows with two values count, and count double if no field is half a value. Blanks also split a date from its
 * clock time, which is no sign that they separate. */
static int score_of(const ff_sheet *sheet)
{
    int score = 0;
    for (size_t i = 0; i < sheet->rows.count; i++) {
        const sheet_row *row = &sheet->rows.items[i];
        int values = 0, broken = 0;
        for (int column = 0; column < row->count && !row->is_comment; column++) {
            bool is_whole = sheet_holds_value(sheet, row, column);
            values += is_whole;
            broken += !is_whole && sheet_looks_numeric(sheet_at(sheet, row, column));
        }
        score += values < 2 || (sheet->separator == ' ' && broken) ? 0 : broken ? 1 : 2;
    }
    return score;
}

/* The second half is for headings. */
static ff_status make_room(ff_sheet *sheet, ff_error *error)
{
    return sheet->letters ? FF_OK : FF_NEW(sheet->letters, 2 * (sheet->text.size + 4), error);
}

ff_status sheet_split_at(ff_sheet *sheet, char separator, ff_error *error)
{
    FF_TRY(make_room(sheet, error));
    return split(sheet, separator, SIZE_MAX, error);
}

ff_status sheet_split(ff_sheet *sheet, ff_error *error)
{
    FF_TRY(make_room(sheet, error));
    char best = ',';
    int best_score = 0;
    for (const char *candidate = ";\t|, "; *candidate; candidate++) {
        split(sheet, *candidate, BYTES_SAMPLED, error);
        int score = score_of(sheet);
        if (score > best_score)
            best = *candidate, best_score = score;
    }
    return split(sheet, best, SIZE_MAX, error);
}

void sheet_destroy(ff_sheet *sheet)
{
    text_destroy(&sheet->text);
    free(sheet->letters);
    free((void *)sheet->fields.items);
    free(sheet->rows.items);
}

const char *sheet_at(const ff_sheet *sheet, const sheet_row *row, int column)
{
    return row && column >= 0 && column < row->count ? sheet->fields.items[row->first + column] : "";
}

/* Every byte beyond ASCII counts as a letter. */
const char *sheet_word_end(const char *word)
{
    const char *c = word;
    while ((*c >= 'a' && *c <= 'z') || (unsigned char)*c >= 0x80 ||
           (*c >= 'A' && *c <= 'Z' && (c == word || c[-1] < 'a')))
        c++;
    return c;
}

static bool is_among(const char *word, size_t length, const char *words)
{
    char spaced[24];
    return length > 0 && length < 20 && snprintf(spaced, sizeof spaced, " %.*s ", (int)length, word) &&
           strcasestr(words, spaced);
}

bool sheet_is_word(const char *field, const char *words)
{
    return !strchr(field, ' ') && is_among(field, strlen(field), words);
}

bool sheet_has_word(const char *field, const char *words)
{
    for (const char *end; *field; field = end > field ? end : field + 1)
        if (end = sheet_word_end(field), is_among(field, (size_t)(end - field), words))
            return true;
    return false;
}

bool sheet_same_text(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}
