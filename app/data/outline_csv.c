/* Polygons as rows of x and y, perhaps with columns that say which polygon a row belongs to. */
#include <stdlib.h>
#include <string.h>

#include "app/data/outline.h"
#include "app/data/sheet.h"

enum { MOST_LABELS = 16 };

typedef struct {
    int column;
    sheet_field value; /* in the last row */
} csv_label;

typedef struct {
    ff_sheet sheet;
    sheet_place data;
    int width;
    int columns[2]; /* of x and y */
    bool is_named;
    int height_column; /* or -1 */
    int ring_column;   /* or -1; its label tells a polygon's holes from its outside */
    char marks[2];
    int label_count;
    csv_label labels[MOST_LABELS];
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

/* Whether the first three rows agree in the column, as the corners of one polygon do in its label. */
static bool is_label(csv_reader *reader, int column)
{
    ff_sheet *sheet = &reader->sheet;
    sheet_return_to(sheet, reader->data);
    sheet_field first = sheet_at(sheet, column);
    return sheet_next_data(sheet) && is_same(first, sheet_at(sheet, column)) && sheet_next_data(sheet) &&
           is_same(first, sheet_at(sheet, column));
}

/* Takes the columns from the row if it names x and y. */
static ff_status read_names(csv_reader *reader, ff_error *error)
{
    const ff_sheet *sheet = &reader->sheet;
    int x = find_column(sheet, " x east easting lon long longitude ");
    int y = find_column(sheet, " y north northing lat latitude ");
    if (x >= 0 && y >= 0 && x != y) {
        reader->is_named = true;
        reader->columns[0] = x;
        reader->columns[1] = y;
        reader->height_column = find_column(sheet, " z elevation height level ");
        reader->ring_column = find_column(sheet, " ring hole ");
        reader->width = sheet->count;
    } else if (!reader->is_named && (x < 0) != (y < 0) && sheet_count_values(sheet) == 0 &&
               sheet->count >= 2 && sheet->fields[x < 0 ? y : x].length == 1) {
        return SHEET_FAIL(sheet, error, "there is no column %s", x < 0 ? "x" : "y");
    }
    return FF_OK;
}

/* Also one with a fault, which must not pass for a title. */
static bool is_corner(const csv_reader *reader)
{
    const ff_sheet *sheet = &reader->sheet;
    int values = sheet->is_comment || sheet->count < 2 ? 0 : sheet_count_values(sheet);
    return values >= 2 || (values == 1 && (reader->is_named || sheet_looks_numeric(sheet->fields[0])));
}

static ff_status find_columns(csv_reader *reader, ff_error *error)
{
    ff_sheet *sheet = &reader->sheet;
    reader->height_column = reader->ring_column = -1;
    bool has_data;
    while ((has_data = sheet_next(sheet)) && !is_corner(reader))
        FF_TRY(read_names(reader, error));
    if (!has_data)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: no row has an x and a y; polygons are read from CSV and GeoJSON", sheet->name);
    reader->data = sheet->place;
    if (reader->is_named)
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
    for (int column = 0; column < reader->width && reader->label_count < MOST_LABELS; column++)
        if (column != reader->columns[0] && column != reader->columns[1] && column != reader->height_column &&
            is_label(reader, column))
            reader->labels[reader->label_count++] = (csv_label){column, {"", 0}};
    if (reader->label_count == 1) /* it is all that tells the polygons apart, whatever its name */
        reader->ring_column = -1;
}

/* With labels, a polygon lasts while they do, and each ring that closes in it is followed by a hole or
 * another part. Without, each ring that closes is a polygon. */
static ff_status trace_corner(csv_reader *reader, double x, double y, ff_outline *outline, ff_error *error)
{
    const ff_sheet *sheet = &reader->sheet;
    bool ends_polygon = outline_is_closed(outline) && reader->label_count == 0;
    bool ends_ring = outline_is_closed(outline);
    for (csv_label *label = reader->labels; label < reader->labels + reader->label_count; label++) {
        sheet_field value = sheet_at(sheet, label->column);
        ends_ring |= !is_same(value, label->value);
        ends_polygon |= !is_same(value, label->value) && label->column != reader->ring_column;
        label->value = value;
    }
    if (ends_polygon)
        FF_TRY(outline_end_polygon(outline, error));
    else if (ends_ring)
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
    for (sheet->next = reader->data; sheet_next_data(sheet);) {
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
