/* Rows and fields of delimited text, whichever separator and decimal mark it was saved with. */
#ifndef FF_APP_DATA_SHEET_H
#define FF_APP_DATA_SHEET_H

#include "mesh/text/text.h"

enum { SHEET_MOST_COLUMNS = 4096, SHEET_MOST_BYTES = 1 << 28 };

/* Separators besides single characters: any run of blanks; and tabs or at least two spaces. */
enum { SHEET_BLANKS = ' ', SHEET_WIDE_BLANKS = 1 };

/* Without the blanks and quotes around it. */
typedef struct {
    const char *start;
    int length;
} sheet_field;

/* For "%.*s" in a message. */
#define SHEET_QUOTE(field) ((field).length < 60 ? (field).length : 60), (field).start

typedef struct {
    const char *at;
    long line;
} sheet_place;

typedef struct {
    const char *name; /* for messages */
    char separator;
    sheet_place first, next;

    /* The row that was read last. */
    sheet_place place;
    bool is_comment;    /* its # or % is not part of the first field */
    bool follows_blank; /* there is an empty row above it */
    int count;          /* without empty fields at the end */
    sheet_field fields[SHEET_MOST_COLUMNS];
} ff_sheet;

/* Finds the separator. The text must outlive the sheet. */
void sheet_open(ff_sheet *sheet, const char *name, const ff_text *text);

/* Reads the row at `next`, or the first after it that is not empty. False at the end. */
bool sheet_next(ff_sheet *sheet);

/* The same, past comments too. */
bool sheet_next_data(ff_sheet *sheet);

/* Reads the row at that place again. */
void sheet_return_to(ff_sheet *sheet, sheet_place row);

/* Splits the last row again with another separator. */
void sheet_split_again(ff_sheet *sheet, char separator);

/* Empty past the row's end. */
sheet_field sheet_at(const ff_sheet *sheet, int column);

/* How many of the row's fields are numbers, dates or clock times. */
int sheet_count_values(const ff_sheet *sheet);

/* Whether it begins as a number does. */
bool sheet_looks_numeric(sheet_field field);

/* Whether it is that word, in any case. */
bool sheet_is(sheet_field field, const char *word);

/* Every byte beyond ASCII counts as one. */
bool sheet_is_letter(char c);

/* Whether any of its runs of letters is among `words`, which have a space before and after each. */
bool sheet_has_word(sheet_field field, const char *words);

/* '.' or ',' for a column of the rows from `from` on; 0 if they leave it open whether 1,234 is about one or
 * over a thousand. Moves `next`. */
char sheet_decimal_mark(ff_sheet *sheet, sheet_place from, int column);

/* With that decimal mark, and any grouping of thousands. */
bool sheet_to_number(sheet_field field, char mark, double *value);

/* A number from the row, or a message with the line. */
ff_status sheet_number(const ff_sheet *sheet, int column, char mark, double *value, ff_error *error);

#define SHEET_FAIL(sheet, error, ...)                                                                        \
    (ff_error_set(error, __VA_ARGS__),                                                                       \
     ff_error_prefix(error, "%s:%ld: ", (sheet)->name, (sheet)->place.line), FF_BAD_INPUT)

#endif
