/* Outlines in text files. A table of corners becomes well-known text, with its other columns as attributes.
 */
#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "app/data/polygons.h"
#include "app/data/sheet.h"

#define X_WORDS " x east easting lon long longitude "
#define Y_WORDS " y north northing lat latitude "
#define HEIGHT_WORDS " z elev elevation height level rl alt altitude crest "
#define LABEL_WORDS                                                                                          \
    " id fid name label polygon poly shape building house zone part feature group object region line "       \
    "corner vertex point node "

typedef enum { OTHER, LABEL, RING_LABEL, CORNER_NAME } role;

typedef struct {
    ff_sheet sheet;
    int axes[2];
    double *x, *y, *z; /* the last only of lines that have heights */
    uint8_t roles[SHEET_MAX_COLUMNS];
    bool has_label, is_lines;
} corner_table;

static const char *field_at(const corner_table *table, int32_t row, int column)
{
    return sheet_at(&table->sheet, &table->sheet.data[row], column);
}

/* An empty field goes on with the label above it. */
static bool changes_at(const corner_table *table, int32_t row, int column)
{
    int32_t above = row - 1;
    while (*field_at(table, row, column) && above > 0 && !*field_at(table, above, column))
        above--;
    return *field_at(table, row, column) &&
           strcmp(field_at(table, row, column), field_at(table, above, column)) != 0;
}

/* A label stays for several rows, even if one of them is mistyped. A corner's name changes on every row. */
static bool mostly_stays(const corner_table *table, int column)
{
    int32_t stays = 0;
    for (int32_t row = 1; row < table->sheet.count; row++)
        stays += !changes_at(table, row, column);
    return 3 * stays >= table->sheet.count - 1;
}

/* How many runs of one value it has; 0 if any is too short for an outline. */
static int count_runs(const corner_table *table, int column)
{
    int runs = 0;
    for (int32_t row = 1, start = 0; row <= table->sheet.count; row++)
        if (row == table->sheet.count || changes_at(table, row, column)) {
            if (row - start < 3 - table->is_lines)
                return 0;
            start = row, runs++;
        }
    return runs;
}

static ff_status find_axes(corner_table *table, ff_error *error)
{
    const ff_sheet *sheet = &table->sheet;
    int *axes = table->axes;
    axes[0] = sheet_column_with(sheet, X_WORDS), axes[1] = sheet_column_with(sheet, Y_WORDS);
    for (int i = 0; i < sheet->width && axes[0] < 0 && axes[1] < 0; i++)
        if (sheet_is_word(sheet_heading(sheet, i), " e ") && sheet_column_with(sheet, " n ") >= 0)
            axes[0] = i, axes[1] = sheet_column_with(sheet, " n ");
    if ((axes[0] < 0) != (axes[1] < 0))
        return SHEET_FAIL(sheet, sheet->names, error, "there is no column %s", axes[0] < 0 ? "x" : "y");
    if (axes[0] < 0 || axes[0] == axes[1]) {
        axes[0] = sheet->width == 3 && count_runs(table, 0) > 0, axes[1] = axes[0] + 1;
        if (sheet->width != 2 + axes[0])
            return SHEET_FAIL(sheet, sheet->data, error,
                              "there are %d columns; put x and y over the two that hold the corners",
                              sheet->width);
    }
    FF_TRY(sheet_numbers(sheet, axes[0], &table->x, error));
    return sheet_numbers(sheet, axes[1], &table->y, error);
}

/* Labels are in the first column, or under a heading that says so. Any other column that could be one is
 * refused. */
static ff_status find_roles(corner_table *table, const char *label, ff_error *error)
{
    const ff_sheet *sheet = &table->sheet;
    int given = SHEET_NO_COLUMN, doubtful = SHEET_NO_COLUMN;
    if (label && strcmp(label, "none") != 0)
        FF_TRY(sheet_find_column(sheet, label, &given, error));
    for (int column = 0; column < sheet->width; column++) {
        const char *name = sheet_heading(sheet, column);
        if (column == table->axes[0] || column == table->axes[1] ||
            (column != given && sheet_has_word(name, HEIGHT_WORDS)))
            continue;
        bool is_text = !sheet_is_value(field_at(table, 0, column)) && *field_at(table, 0, column) &&
                       mostly_stays(table, column);
        if (column != given && sheet_has_word(name, " ring hole "))
            table->roles[column] = RING_LABEL;
        else if (label ? column == given : column == 0 || is_text || sheet_has_word(name, LABEL_WORDS))
            table->roles[column] = !label && !mostly_stays(table, column) ? CORNER_NAME : LABEL;
        else if (!label && count_runs(table, column) > 1)
            doubtful = column;
        table->has_label |= table->roles[column] == LABEL;
    }
    if (!table->has_label && doubtful >= 0)
        return SHEET_FAIL(sheet, sheet->names, error,
                          "'%.60s' may or may not tell the outlines apart; give `label: %d` or `label: none`",
                          sheet_heading(sheet, doubtful), doubtful + 1);
    return FF_OK;
}

/* With labels, a polygon lasts while they do, and each ring that closes in it is followed by a hole or
 * another part. Without, it ends where a ring closes, or where the corners' names start again. */
static role break_before(const corner_table *table, int32_t row, int32_t ring)
{
    bool is_closed = !table->is_lines && row - ring > 3 && table->x[row - 1] == table->x[ring] &&
                     table->y[row - 1] == table->y[ring];
    bool closes = table->x[row] == table->x[ring] && table->y[row] == table->y[ring];
    role found = is_closed ? RING_LABEL : OTHER;
    for (int column = 0; column < table->sheet.width; column++) {
        role its = table->roles[column];
        if ((its == LABEL && changes_at(table, row, column)) ||
            (its == CORNER_NAME && !table->has_label && !closes &&
             !strcmp(field_at(table, row, column), field_at(table, 0, column))))
            return LABEL;
        found = its == RING_LABEL && changes_at(table, row, column) ? RING_LABEL : found;
    }
    return found && !table->has_label ? LABEL : found;
}

static void print_attributes(const corner_table *table, const sheet_row *row, FILE *out)
{
    for (int column = 0; column < table->sheet.width; column++) {
        const char *field = sheet_at(&table->sheet, row, column);
        double number;
        ff_number_text with_point = number_text(sheet_to_number(field, ',', &number) ? number : 0);
        field = strchr(field, ',') && sheet_to_number(field, ',', &number) ? with_point.text : field;
        fputc(',', out);
        csv_fwrite(out, field, strlen(field));
    }
    fputc('\n', out);
}

/* A line's heights are in the column of its attribute, which is then used up; or under a heading that is just
 * such a word. */
static ff_status find_heights(corner_table *table, ff_map_request *request, ff_error *error)
{
    const ff_sheet *sheet = &table->sheet;
    int column = sheet_column_with(sheet, HEIGHT_WORDS);
    if (request->attribute)
        FF_TRY(sheet_find_column(sheet, request->attribute, &column, error));
    else if (column < 0 || !sheet_is_word(sheet_heading(sheet, column), HEIGHT_WORDS))
        return FF_OK;
    for (int32_t row = 0; row < sheet->count; row++)
        if (!sheet_is_value(field_at(table, row, column))) /* as where only a line's first row has it */
            return FF_OK;
    request->attribute = NULL;
    return sheet_numbers(sheet, column, &table->z, error);
}

static ff_status print_corners(corner_table *table, ff_map_request *request, const char *label, FILE *out,
                               ff_error *error)
{
    const ff_sheet *sheet = &table->sheet;
    FF_TRY(find_axes(table, error));
    FF_TRY(find_roles(table, label, error));
    FF_TRY(request->keeps_lines ? find_heights(table, request, error) : FF_OK);
    fputs("WKT", out);
    print_attributes(table, sheet->names, out);
    for (int32_t row = 0, ring = 0, first = 0; row < sheet->count; row++) {
        fprintf(out, "%s%s %s",
                row > ring        ? ","
                : row > first     ? "),("
                : table->z        ? "\"MULTILINESTRING Z (("
                : table->is_lines ? "\"MULTILINESTRING(("
                                  : "\"POLYGON((",
                number_text(table->x[row]).text, number_text(table->y[row]).text);
        if (table->z)
            fprintf(out, " %s", number_text(table->z[row]).text);
        role next = row + 1 == sheet->count ? LABEL : break_before(table, row + 1, ring);
        if (next && row + 1 - ring < 3 - table->is_lines)
            return SHEET_FAIL(sheet, &sheet->data[row], error,
                              "the outline that starts at (%.10g, %.10g) has too few corners", table->x[ring],
                              table->y[ring]);
        if (!next && sheet->data[row + 1].follows_blank && !table->has_label &&
            row - ring >= 2 - table->is_lines)
            return SHEET_FAIL(sheet, &sheet->data[row + 1], error,
                              "the empty line above may or may not end an outline; remove it, end each ring "
                              "with its first corner, or add a column that numbers them");
        ring = next ? row + 1 : ring;
        if (next == LABEL) {
            fputs("))\"", out);
            print_attributes(table, &sheet->data[first], out);
            first = row + 1;
        }
    }
    return FF_OK;
}

/* Well-known text may stand anywhere: it is a name in capitals or not, and brackets that open on a pair of
 * numbers. */
static int print_geometries(const char *text, FILE *out)
{
    int count = 0;
    for (const char *open = text, *end; (open = strchr(open, '(')); open = end) {
        const char *name = open, *pair = text_scan_number(end = open + strspn(open, "( \n"), &(double){0});
        while (name > text && (strchr(" zZ", name[-1]) ||
                               ((name[-1] | 32) == 'm' && name - 1 > text && strchr(" zZnNgG", name[-2]))))
            name--;
        while (name > text && (name[-1] | 32) >= 'a' && (name[-1] | 32) <= 'z')
            name--;
        char word[24];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(name, " ("), name);
        if (!pair || *pair != ' ' || !text_scan_number(pair + strspn(pair, " "), &(double){0}) ||
            !(strcasestr(word, "polygon") || strcasestr(word, "string") || strcasestr(word, "point") ||
              strcasestr(word, "surface")))
            continue;
        end = open + 1;
        for (int depth = 1; depth > 0 && *end; end++)
            depth += (*end == '(') - (*end == ')');
        fputs(count++ ? "" : "WKT,row\n", out);
        csv_fwrite(out, name, (size_t)(end - name));
        fprintf(out, ",%d\n", count);
    }
    return count;
}

ff_status outlines_as_text(ff_map_request *request, const char *label, ff_text *text, ff_error *error)
{
    const char *path = request->paths[0], *suffix = strrchr(path, '.');
    if (suffix && sheet_is_word(suffix + 1, " shp gpkg fgb zip "))
        return FF_OK;
    if (suffix && sheet_is_word(suffix + 1, " kml kmz dxf dwg gml tab mif "))
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s: outlines are not read from .%s files; convert it, as with `ogr2ogr outlines.gpkg FILE`",
            path, suffix + 1);
    corner_table table = {.is_lines = request->line_width > 0};
    FF_TRY(text_load(path, SHEET_MAX_BYTES, text, error));
    const char *start = text->bytes + strspn(text->bytes, " \t\n");
    if (*start == '{')
        return memmove(text->bytes, start, strlen(start) + 1), FF_OK;
    table.sheet.text = *text;
    *text = (ff_text){0};
    FILE *out = open_memstream(&text->bytes, &text->size);
    ff_status status = out ? FF_OK : FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory for %s", path);
    if (out && print_geometries(start, out) == 0) {
        status = sheet_read(&table.sheet, path, (const char *[]){X_WORDS, Y_WORDS, NULL}, error);
        status = status == FF_OK ? print_corners(&table, request, label, out, error) : status;
    } else if (out && (request->filter || request->attribute)) { /* OGR has to read the columns beside them */
        rewind(out);
        fputs(start, out);
    }
    bool failed = out && ferror(out);
    if (out && (fclose(out) != 0 || failed) && status == FF_OK)
        status = FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory for %s", path);
    if (text->bytes)
        text->bytes[text->size] = '\0';
    sheet_destroy(&table.sheet);
    free(table.x);
    free(table.y);
    free(table.z);
    return status;
}
