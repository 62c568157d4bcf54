/* Polygons as rows of x and y, perhaps with columns that say which polygon a row belongs to. */
#include <stdlib.h>
#include <string.h>

#include "app/data/outline.h"
#include "app/data/sheet.h"

enum { MOST_LABELS = 16 };

typedef struct {
    ff_sheet sheet;
    sheet_place data;
    int width;
    int columns[2]; /* of x and y */
    int height_column;
    char marks[2];
    int label_count;
    int label_columns[MOST_LABELS];
    sheet_field labels[MOST_LABELS]; /* of the polygon being traced */
} csv_reader;

static bool is_same(sheet_field a, sheet_field b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static int find_column(const ff_sheet *sheet, const char *words)
{
    for (int column = 0; column < sheet->count; column++)
        if (sheet_has_word(sheet->fields[column], words))
            return column;
    return -1;
}

static bool next_data(ff_sheet *sheet)
{
    while (sheet_next(sheet))
        if (!sheet->is_comment)
            return true;
    return false;
}

/* Whether the first three rows agree in the column, as the corners of one polygon do in its label. */
static bool is_label(csv_reader *reader, int column)
{
    ff_sheet *sheet = &reader->sheet;
    sheet->next = reader->data;
    next_data(sheet);
    sheet_field first = sheet_at(sheet, column);
    return next_data(sheet) && is_same(first, sheet_at(sheet, column)) && next_data(sheet) &&
           is_same(first, sheet_at(sheet, column));
}

static ff_status find_columns(csv_reader *reader, ff_error *error)
{
    ff_sheet *sheet = &reader->sheet;
    bool is_named = false, has_data;
    reader->height_column = -1;
    while ((has_data = sheet_next(sheet)) && (sheet->is_comment || sheet_count_values(sheet) < 2)) {
        int x = find_column(sheet, " x east easting lon long longitude "),
            y = find_column(sheet, " y north northing lat latitude ");
        if (x >= 0 && y >= 0 && x != y) {
            is_named = true;
            reader->columns[0] = x;
            reader->columns[1] = y;
            reader->height_column = find_column(sheet, " z elevation height level ");
            reader->width = sheet->count;
        } else if (!is_named && (x < 0) != (y < 0) && sheet_count_values(sheet) == 0 && sheet->count >= 2 &&
                   sheet->fields[x < 0 ? y : x].length == 1) {
            return SHEET_FAIL(sheet, error, "there is no column %s", x < 0 ? "x" : "y");
        } else if (sheet->count >= 2 && !sheet->is_comment && sheet_count_values(sheet) == 1 &&
                   sheet_looks_numeric(sheet->fields[is_named ? reader->columns[0] : 0])) {
            break; /* a corner with a fault, not a title */
        }
    }
    if (!has_data)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: no row has an x and a y; polygons are read from CSV and GeoJSON", sheet->name);
    reader->data = sheet->place;
    if (is_named)
        return FF_OK;
    reader->width = sheet->count;

    reader->columns[0] = reader->width == 3 && is_label(reader, 0);
    reader->columns[1] = reader->columns[0] + 1;
    if (reader->width > 2 + reader->columns[0])
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s:%ld: there are %d columns; put x and y over the two that hold the corners",
                       sheet->name, reader->data.line, reader->width);
    return FF_OK;
}

static void find_labels(csv_reader *reader)
{
    for (int column = 0; column < reader->width && column < MOST_LABELS; column++)
        if (column != reader->columns[0] && column != reader->columns[1] && column != reader->height_column &&
            is_label(reader, column)) {
            reader->labels[reader->label_count] = (sheet_field){"", 0};
            reader->label_columns[reader->label_count++] = column;
        }
}

/* With labels, a polygon lasts while they do, and each ring that closes in it is followed by a hole or
 * another part. Without, each ring that closes is a polygon. */
static ff_status trace_corner(csv_reader *reader, double x, double y, ff_outline *outline, ff_error *error)
{
    const ff_sheet *sheet = &reader->sheet;
    bool is_new = false;
    for (int i = 0; i < reader->label_count; i++) {
        sheet_field label = sheet_at(sheet, reader->label_columns[i]);
        is_new |= !is_same(label, reader->labels[i]);
        reader->labels[i] = label;
    }
    if (is_new || (outline_is_closed(outline) && reader->label_count == 0))
        FF_TRY(outline_end_polygon(outline, error));
    else if (outline_is_closed(outline))
        FF_TRY(outline_end_ring(outline, error));
    else if (sheet->follows_blank && reader->label_count == 0 && outline->ring_points >= 3)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "the empty line above may or may not end a polygon; remove it, end each ring "
                       "with its first corner, or add a column that numbers the polygons");
    return outline_add_point(outline, x, y, error);
}

static ff_status locate(const ff_sheet *sheet, long line, ff_status status, ff_error *error)
{
    if (status != FF_OK)
        ff_error_prefix(error, "%s:%ld: ", sheet->name, line);
    return status;
}

static ff_status read_rows(csv_reader *reader, ff_outline *outline, ff_error *error)
{
    ff_sheet *sheet = &reader->sheet;
    FF_TRY(find_columns(reader, error));
    find_labels(reader);
    for (int axis = 0; axis < 2; axis++)
        reader->marks[axis] = sheet_decimal_mark(sheet, reader->data, reader->columns[axis]);
    long line = reader->data.line;
    for (sheet->next = reader->data; next_data(sheet);) {
        double point[2];
        line = sheet->place.line;
        if (sheet->count > reader->width)
            return SHEET_FAIL(sheet, error, "this row has %d columns where %d are expected", sheet->count,
                              reader->width);
        for (int axis = 0; axis < 2; axis++)
            FF_TRY(sheet_number(sheet, reader->columns[axis], reader->marks[axis], &point[axis], error));
        FF_TRY(locate(sheet, line, trace_corner(reader, point[0], point[1], outline, error), error));
    }
    return locate(sheet, line, outline_end_polygon(outline, error), error);
}

ff_status outline_from_csv(const char *name, const ff_text *text, ff_outline *outline, ff_error *error)
{
    csv_reader *reader;
    FF_TRY(FF_NEW(reader, 1, error));
    sheet_open(&reader->sheet, name, text);
    ff_status status = read_rows(reader, outline, error);
    free(reader);
    return status;
}
