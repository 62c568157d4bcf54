/* Delimited text as people and spreadsheets save it: its rows of data, and the headings above them. */
#pragma once

#include "mesh/list.h"
#include "mesh/text/text.h"

enum { SHEET_MAX_COLUMNS = 4095, SHEET_MAX_BYTES = 1 << 28, SHEET_NO_COLUMN = -1 };

typedef struct {
    const char *source; /* in the text */
    uint32_t first;     /* among the fields */
    int32_t count, line;
    bool is_comment;    /* its # or % is not part of the first field */
    bool follows_blank; /* there is an empty row above it */
} sheet_row;

/* Starts zeroed; sheet_destroy is safe after any failure. */
typedef struct {
    const char *name; /* for messages */
    ff_text text;
    char separator;
    char decimal_mark;                   /* 0 unless the user has said */
    bool (*is_datum)(const char *field); /* or NULL: what counts as a value, though it is no number */
    char *letters;                       /* of all fields */
    FF_LIST(const char *) fields;
    FF_LIST(sheet_row) rows;
    const sheet_row *top;   /* the highest that is looked at for a heading */
    const sheet_row *names; /* or NULL. Above it are titles, and below it perhaps units */
    sheet_row *data;        /* without comments and notes */
    int32_t count;
    int width;
} ff_sheet;

/* Loads the file, unless the sheet has its text already. Each of `headings`, which end with NULL, is a list
 * of words that tell the row of names; the surest come first. */
ff_status sheet_read(ff_sheet *sheet, const char *path, const char *const *headings, ff_error *error);
void sheet_destroy(ff_sheet *sheet);

/* The first step of sheet_read, which finds the separator and the rows. */
ff_status sheet_split(ff_sheet *sheet, ff_error *error);

/* The same with that separator. It may be called again with another. */
ff_status sheet_split_at(ff_sheet *sheet, char separator, ff_error *error);

/* Without the blanks and quotes around it. Empty if there is no such row or column. */
const char *sheet_at(const ff_sheet *sheet, const sheet_row *row, int column);
const char *sheet_heading(const ff_sheet *sheet, int column);

/* By a name, in any case and with or without its unit in brackets; or by a number from 1. */
ff_status sheet_find_column(const ff_sheet *sheet, const char *name, int *column, ff_error *error);

/* A line above the names or below the data. Starts zeroed. */
typedef struct {
    char text[256];
    int32_t line;
    const char *next;
} sheet_remark;

bool sheet_next_remark(const ff_sheet *sheet, sheet_remark *remark);

/* The first whose heading has one of the words, or SHEET_NO_COLUMN. */
int sheet_column_with(const ff_sheet *sheet, const char *words);

/* Adds the columns' names to the message, and returns FF_BAD_INPUT. */
ff_status sheet_offer_names(const ff_sheet *sheet, const char *wrong, ff_error *error);

/* A number for each row of data, to release with free() even after a failure. */
ff_status sheet_numbers(const ff_sheet *sheet, int column, double **numbers, ff_error *error);

/* With that decimal mark, and any grouping of thousands. */
bool sheet_to_number(const char *field, char mark, double *value);

/* Whether it is a number, a date or a clock time; whether it begins as a number does. */
bool sheet_is_value(const char *field);
bool sheet_looks_numeric(const char *field);

/* Whether that field is a value, or what `is_datum` takes for one. */
bool sheet_holds_value(const ff_sheet *sheet, const sheet_row *row, int column);

/* `words` have a space before and after each. A field's words are its runs of letters, which a capital after
 * a small letter also ends. */
bool sheet_has_word(const char *field, const char *words);
bool sheet_is_word(const char *field, const char *words);
const char *sheet_word_end(const char *word);

/* Either may be NULL. */
bool sheet_same_text(const char *one, const char *other);

#define SHEET_FAIL(sheet, row, error, ...)                                                                   \
    (ff_error_set(error, __VA_ARGS__), ff_error_prefix(error, "%s:%d: ", (sheet)->name, (row)->line),        \
     FF_BAD_INPUT)
