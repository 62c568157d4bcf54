#include "app/sweep/case_table.h"

#include <stdio.h>
#include <string.h>

#include "app/data/sheet.h"
#include "app/deck/schema.h"

enum { MAX_BYTES = 1 << 24, MAX_TITLE_ROWS = 64 };

#define NAME_WORDS " name case label id run title scenario "
#define NOTE_WORDS " note notes comment comments remark remarks description "

/* Whether it starts with one of a deck's sections. The deck itself judges the rest. */
static bool is_key(const char *field)
{
    char section[32];
    snprintf(section, sizeof section, "%.*s", (int)strcspn(field, "."), field);
    return schema_find("", section) && strcmp(field, "title") != 0 && !strpbrk(field, ",;|=");
}

/* The first with the most keys. A title may name one too, but then it is a comment or a sentence. */
static const sheet_row *find_headings(const ff_sheet *sheet, int *most)
{
    const sheet_row *best = NULL;
    *most = 0;
    for (size_t i = 0; i < sheet->rows.count && i < MAX_TITLE_ROWS; i++) {
        const sheet_row *row = &sheet->rows.items[i];
        int score = 0;
        for (int column = 0; column < row->count; column++) {
            const char *field = sheet_at(sheet, row, column);
            score += !is_key(field) ? 0 : strchr(field, ' ') || row->is_comment ? 1 : 2;
        }
        if (score > *most)
            best = row, *most = score;
    }
    return best;
}

/* Values may be words, so it is the headings that tell the separator. */
static ff_status split(ff_sheet *sheet, ff_error *error)
{
    char best = 0;
    int most = 0, score;
    for (const char *candidate = ";\t|, "; *candidate; candidate++)
        if (sheet_split_at(sheet, *candidate, error) == FF_OK && find_headings(sheet, &score) && score > most)
            best = *candidate, most = score;
    FF_TRY(sheet_split_at(sheet, best ? best : ',', error));
    if (!(sheet->names = find_headings(sheet, &score)))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%.1500s: no row names a key of the deck; head each column with a whole one in small "
                       "letters, such as "
                       "initial.mach",
                       sheet->name);
    sheet->width = sheet->names->count;
    sheet->data = sheet->rows.items + (sheet->names - sheet->rows.items) + 1;
    for (const sheet_row *row = sheet->data; row < sheet->rows.items + sheet->rows.count; row++) {
        if (row->is_comment)
            continue;
        if (row->count > sheet->width || (row->count < sheet->width && sheet->separator == ' '))
            return SHEET_FAIL(
                sheet, row, error,
                "this row has %d columns under %d headings. Put quotes round a value that holds "
                "the separator, and start a note with #",
                row->count, sheet->width);
        sheet->data[sheet->count++] = *row;
    }
    if (sheet->count == 0 || sheet->count > FF_MAX_CASES)
        return SHEET_FAIL(sheet, sheet->names, error, "%d cases follow these headings; give 1 to %d",
                          sheet->count, FF_MAX_CASES);
    return FF_OK;
}

static bool is_number(const char *field)
{
    return sheet_to_number(field, '.', &(double){0}) || sheet_to_number(field, ',', &(double){0});
}

/* Into every `stride`th of the values. A column of numbers is read by the sheet's decimal mark. */
static ff_status read_column(ff_arena *arena, const ff_sheet *sheet, int column, const char **values,
                             size_t stride, ff_error *error)
{
    FF_SCOPED double *numbers = NULL;
    bool has_words = false;
    for (const sheet_row *row = sheet->data; row < sheet->data + sheet->count; row++) {
        if (strchr("#", *sheet_at(sheet, row, column))) /* YAML would take #N/A for a comment */
            return SHEET_FAIL(sheet, row, error, "%.100s has no value; give it one, or start a note with #",
                              sheet_heading(sheet, column));
        has_words |= !is_number(sheet_at(sheet, row, column));
    }
    FF_TRY(has_words ? FF_OK : sheet_numbers(sheet, column, &numbers, error));
    for (int32_t i = 0; i < sheet->count; i++)
        FF_TRY(
            arena_print(arena, &values[(size_t)i * stride], error, "%s",
                        numbers ? number_text(numbers[i]).text : sheet_at(sheet, &sheet->data[i], column)));
    return FF_OK;
}

static ff_status add_text(ff_arena *arena, ff_values *list, const char *text, ff_error *error)
{
    FF_TRY(arena_print(arena, &text, error, "%s", text));
    return FF_APPEND(*list, text, error);
}

/* pandas saves its index under an empty first heading. */
static ff_status read_heading(ff_arena *arena, const ff_sheet *sheet, int column, ff_case_table *table,
                              ff_error *error)
{
    const char *heading = sheet_heading(sheet, column);
    bool is_dotted = strchr(heading, '.') != NULL;
    if (is_key(heading))
        return add_text(arena, &table->keys, heading, error);
    if ((column == 0 && !*heading) || (!is_dotted && sheet_has_word(heading, NOTE_WORDS)))
        return FF_OK;
    if (is_dotted || !sheet_has_word(heading, NAME_WORDS) || table->names.count > 0)
        return SHEET_FAIL(sheet, sheet->names, error,
                          "'%.100s', over column %d, is no key of the deck. Write a whole one, such as "
                          "initial.mach; one column may be `name`, and others `notes`",
                          heading, column + 1);
    for (int32_t i = 0; i < sheet->count; i++)
        FF_TRY(add_text(arena, &table->names, sheet_at(sheet, &sheet->data[i], column), error));
    return FF_OK;
}

ff_status case_table_read(ff_arena *arena, const char *path, ff_case_table *table, ff_error *error)
{
    FF_SCOPED_BY(sheet_destroy) ff_sheet sheet = {.name = path};
    FF_TRY(text_load(path, MAX_BYTES, &sheet.text, error));
    FF_TRY(split(&sheet, error));
    for (int column = 0; column < sheet.width; column++)
        FF_TRY(read_heading(arena, &sheet, column, table, error));
    FF_TRY(FF_RESERVE(table->values, table->keys.count * (size_t)sheet.count, error));
    table->values.count = table->keys.count * (size_t)sheet.count;
    for (int column = 0, key = 0; column < sheet.width; column++)
        if (is_key(sheet_heading(&sheet, column)))
            FF_TRY(read_column(arena, &sheet, column, table->values.items + key++, table->keys.count, error));
    for (int32_t i = 0; i < sheet.count; i++) {
        const char *origin;
        FF_TRY(arena_print(arena, &origin, error, "%s:%d", path, sheet.data[i].line));
        FF_TRY(FF_APPEND(table->origins, origin, error));
    }
    return FF_OK;
}

void case_table_destroy(ff_case_table *table)
{
    free((void *)table->keys.items);
    free((void *)table->values.items);
    free((void *)table->names.items);
    free((void *)table->origins.items);
}
