#include "app/results/csv.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "mesh/text/utf8.h"

ff_status csv_copy_sheet(const ff_sheet *sheet, ff_sheet **copy, ff_error *error)
{
    size_t columns = (size_t)sheet->column_count, count = (size_t)sheet->row_count * columns;
    size_t bytes = sizeof *sheet + count * sizeof(double) + columns * sizeof(char *);
    for (size_t i = 0; i < columns; i++)
        bytes += strlen(sheet->names[i]) + 1;
    if (!(*copy = ff_allocate(bytes, 1, error)))
        return FF_SYSTEM_FAILED;
    double *values = (double *)(*copy + 1);
    const char **names = (const char **)(values + count);
    char *text = (char *)(names + columns);
    if (count > 0)
        memcpy(values, sheet->values, count * sizeof(double));
    for (size_t i = 0; i < columns; i++) {
        names[i] = text;
        text = stpcpy(text, sheet->names[i]) + 1;
    }
    **copy = (ff_sheet){sheet->column_count, names, sheet->row_count, values};
    return FF_OK;
}

static void print_name(FILE *stream, const char *name)
{
    bool quoted = strpbrk(name, ",\"\r\n") != NULL;
    fputs(quoted ? "\"" : "", stream);
    for (int length; *name; name += length ? length : 1) {
        length = utf8_length(name);
        if (length == 0 || *name == '"')
            fputs(length ? "\"\"" : "\xef\xbf\xbd", stream);
        else
            fwrite(name, 1, (size_t)length, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}

void csv_print_names(FILE *stream, const char *const *names, int count)
{
    for (int i = 0; i < count; i++) {
        print_name(stream, names[i]);
        fputc(i + 1 < count ? ',' : '\n', stream);
    }
}

/* Seventeen digits always read back, at a fraction of the cost of a search for the fewest. Round numbers,
 * such as the times of frames, are told by a division that rounds as reading them would. */
static int digits_for(double value)
{
    return fabs(value) < 1e6 && round(value * 1e9) / 1e9 == value ? 15 : 17;
}

void csv_print_row(FILE *stream, const double *values, int count)
{
    for (int i = 0; i < count; i++)
        fprintf(stream, "%.*g%c", digits_for(values[i]), isnan(values[i]) ? NAN : values[i],
                i + 1 < count ? ',' : '\n');
}

static ff_status print_sheet(const void *subject, FILE *stream, ff_error *error)
{
    (void)error;
    const ff_sheet *sheet = subject;
    csv_print_names(stream, sheet->names, sheet->column_count);
    for (int64_t row = 0; row < sheet->row_count; row++)
        csv_print_row(stream, sheet->values + row * sheet->column_count, sheet->column_count);
    return FF_OK;
}

ff_status csv_draft_sheet(const char *path, const ff_sheet *sheet, ff_error *error)
{
    return file_print_draft(path, print_sheet, sheet, error);
}

/* Reads a name and the character that ends it. */
static ff_status read_name(FILE *stream, char **name, int *end, ff_error *error)
{
    FF_LIST(char) letters = {0};
    bool quoted = false;
    for (int previous = EOF;; previous = *end) {
        *end = fgetc(stream);
        if (!quoted && *end == '\r')
            continue;
        bool last = *end == EOF || (!quoted && (*end == ',' || *end == '\n'));
        if (*end == '"') {
            quoted = !quoted;
            if (!(quoted && previous == '"'))
                continue;
        }
        ff_status status = FF_APPEND(letters, (char)(last ? 0 : *end), error);
        *name = letters.items;
        if (last || status != FF_OK)
            return status;
    }
}

ff_status csv_open(ff_csv_reader *table, const char *path, ff_error *error)
{
    table->path = path_format("%s", path);
    if (!(table->stream = fopen(path, "re")))
        return file_failure("read", path, error), FF_BAD_INPUT;
    for (int end = ','; end == ',';) {
        FF_TRY(FF_APPEND(table->names, NULL, error));
        FF_TRY(read_name(table->stream, &table->names.items[table->names.count - 1], &end, error));
    }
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
