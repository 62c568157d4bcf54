#include "app/results/csv.h"

#include <csv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "mesh/text/text.h"

ff_status csv_copy_table(const ff_monitor_table *table, ff_monitor_table **copy, ff_error *error)
{
    size_t columns = (size_t)table->column_count, count = (size_t)table->row_count * columns;
    size_t bytes = sizeof *table + count * sizeof(double) + columns * sizeof(char *);
    for (size_t i = 0; i < columns; i++)
        bytes += strlen(table->names[i]) + 1;
    if (!(*copy = ff_allocate(bytes, 1, error)))
        return FF_SYSTEM_FAILED;
    double *values = (double *)(*copy + 1);
    const char **names = (const char **)(values + count);
    char *text = (char *)(names + columns);
    if (count > 0)
        memcpy(values, table->values, count * sizeof(double));
    for (size_t i = 0; i < columns; i++) {
        names[i] = text;
        text = stpcpy(text, table->names[i]) + 1;
    }
    **copy = (ff_monitor_table){table->column_count, names, table->row_count, values};
    return FF_OK;
}

/* A spreadsheet takes what starts with one of these for a formula, unless an apostrophe comes first. */
static bool needs_apostrophe(const char *name)
{
    return strspn(name + strspn(name, "' "), "=+-@") > 0;
}

void csv_print_text(FILE *stream, const char *text)
{
    ff_path field = path_format("%s%s", needs_apostrophe(text) ? "'" : "", text);
    if (strpbrk(field.text, ",;\t\"\r\n"))
        csv_fwrite(stream, field.text, strlen(field.text));
    else
        fputs(field.text, stream);
}

void csv_print_names(FILE *stream, const char *const *names, int count)
{
    for (int i = 0; i < count; i++) {
        csv_print_text(stream, names[i]);
        fputc(i + 1 < count ? ',' : '\n', stream);
    }
}

void csv_print_row(FILE *stream, const double *values, int count)
{
    for (int i = 0; i < count; i++) {
        fputs_unlocked(number_text(values[i]).text, stream);
        fputc_unlocked(i + 1 < count ? ',' : '\n', stream);
    }
}

static ff_status print_table(const void *subject, FILE *stream, ff_error *error)
{
    (void)error;
    const ff_monitor_table *table = subject;
    csv_print_names(stream, table->names, table->column_count);
    for (int64_t row = 0; row < table->row_count; row++)
        csv_print_row(stream, table->values + row * table->column_count, table->column_count);
    return FF_OK;
}

ff_status csv_draft_table(const char *path, const ff_monitor_table *table, ff_error *error)
{
    return file_print_draft(path, print_table, table, error);
}

static void take_name(void *bytes, size_t size, void *context)
{
    ff_csv_reader *table = context;
    const char *name = size > 0 ? bytes : "";
    char *copy = strdup(name + (*name == '\'' && needs_apostrophe(name)));
    if (!copy || FF_APPEND(table->names, copy, &(ff_error){""}) != FF_OK)
        free(copy); /* no row will then have the right number of columns */
}

static void end_names(int separator, void *context)
{
    (void)separator;
    ((ff_csv_reader *)context)->row_count = 0;
}

ff_status csv_open(ff_csv_reader *table, const char *path, ff_error *error)
{
    table->path = path_format("%s", path);
    if (!(table->stream = fopen(path, "re")))
        return file_failure("read", path, error), FF_BAD_INPUT;
    struct csv_parser parser;
    csv_init(&parser, CSV_APPEND_NULL);
    table->row_count = -1;
    for (ssize_t length;
         table->row_count < 0 && (length = getline(&table->line, &table->line_room, table->stream)) > 0;)
        csv_parse(&parser, table->line, (size_t)length, take_name, end_names, table);
    csv_free(&parser);
    table->row_count = 0;
    return FF_NEW(table->row, table->names.count, error);
}

ff_status csv_next(ff_csv_reader *table, bool *found, ff_error *error)
{
    ssize_t length = getline(&table->line, &table->line_room, table->stream);
    if (length < 0 && !feof(table->stream))
        return file_failure("read", table->path.text, error);
    *found = length > 0 && table->line[length - 1] == '\n';
    if (!*found)
        return FF_OK;
    if (length > 1 && table->line[length - 2] == '\r')
        table->line[length - 2] = '\n';
    table->row_count++;
    char *next = table->line;
    for (size_t i = 0; i < table->names.count; i++, next++) {
        const char *start = next;
        table->row[i] = strtod(start, &next);
        if (next == start || *next != (i + 1 < table->names.count ? ',' : '\n'))
            return FF_FAIL(error, FF_BAD_INPUT, "%.1500s:%" PRId64 ": damaged: no number for '%.100s'",
                           table->path.text, table->row_count + 1, table->names.items[i]);
    }
    return FF_OK;
}

int csv_column(const ff_csv_reader *table, const char *name)
{
    for (size_t i = 0; i < table->names.count; i++)
        if (strcmp(table->names.items[i], name) == 0)
            return (int)i;
    return -1;
}

void csv_close(ff_csv_reader *table)
{
    if (table->stream)
        fclose(table->stream);
    for (size_t i = 0; i < table->names.count; i++)
        free(table->names.items[i]);
    free(table->names.items);
    free(table->row);
    free(table->line);
}
