#include "app/data/table.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/data/raster.h"

#define LEVEL_WORDS                                                                                          \
    " level stage elevation elev wse wsel wl height pegel wasserstand nivel cota niveau hauteur waterstand " \
    "livello "
#define DISCHARGE_WORDS                                                                                      \
    " discharge flow q abfluss durchfluss caudal debit d\xc3\xa9"                                            \
    "bit afvoer portata "

/* Negative marks are sure. Nines that could be a value are one only far beyond all the others. */
static int32_t find_gap(const double *values, int32_t count)
{
    static const double sure[] = {901,  902,  999,    999.9,   999.99, 6999,
                                  7999, 9999, 9999.9, 9999.99, 99999,  999999},
                        doubtful[] = {-99,  -99.9, -99.99, 999,     999.9, 999.99, 6999,
                                      7999, 9999,  9999.9, 9999.99, 99999, 999999};
    int32_t suspect = -1;
    double greatest = 0;
    for (int32_t row = 0; row < count; row++) {
        bool is_suspect = false;
        for (int i = 0; i < FF_LENGTH(sure); i++)
            if (values[row] == -sure[i])
                return row;
        for (int i = 0; i < FF_LENGTH(doubtful); i++)
            is_suspect |= values[row] == doubtful[i];
        suspect = is_suspect && suspect < 0 ? row : suspect;
        greatest = is_suspect ? greatest : fmax(greatest, fabs(values[row]));
    }
    return suspect >= 0 && greatest > 0 && fabs(values[suspect]) > 3 * greatest ? suspect : -1;
}

static void name_column(const ff_sheet *sheet, int column, const char *unit, char name[160])
{
    const char *heading = sheet_heading(sheet, column);
    snprintf(name, 160, "column %d%s%.60s%s%s%s", column + 1, *heading ? " '" : "", heading,
             *heading ? "'" : "", *unit ? " in " : "", unit);
}

static ff_status take_values(const ff_sheet *sheet, int column, bool allows_gaps, ff_series *table,
                             ff_error *error)
{
    FF_TRY(sheet_numbers(sheet, column, &table->values, error));
    FF_TRY(FF_NEW(table->lines, sheet->count, error));
    int32_t gap = allows_gaps ? -1 : find_gap(table->values, sheet->count);
    if (gap >= 0)
        return SHEET_FAIL(sheet, &sheet->data[gap], error,
                          "%g marks a missing value; give the real one or remove the row",
                          table->values[gap]);
    for (int32_t i = 0; i < sheet->count; i++)
        table->lines[i] = sheet->data[i].line;
    table->count = sheet->count;
    name_column(sheet, column, table->conversion.name, table->columns[1]);
    return FF_OK;
}

static bool has_numbers(const ff_sheet *sheet, int column)
{
    for (int32_t i = 0; i < sheet->count; i++)
        if (sheet_looks_numeric(sheet_at(sheet, &sheet->data[i], column)))
            return true;
    return false;
}

/* The one column of numbers that is not taken. Beside others, those before the time number the rows or name a
 * gauge. */
static ff_status find_values(const ff_sheet *sheet, const char *name, const bool *is_taken, int *column,
                             ff_error *error)
{
    int found = 0, before = 0;
    bool is_past = false;
    for (int i = 0; i < sheet->width && !name; i++) {
        is_past |= is_taken[i];
        bool numbers_rows = !is_past && (!*sheet_heading(sheet, i) ||
                                         sheet_has_word(sheet_heading(sheet, i),
                                                        " no nr n id index row ordinate step site station "));
        if (is_taken[i] || !has_numbers(sheet, i))
            continue;
        *column = numbers_rows && found ? *column : i;
        *(numbers_rows ? &before : &found) += 1;
    }
    if (name)
        FF_TRY(sheet_find_column(sheet, name, column, error));
    if (name ? !is_taken[*column] : found == 1 || (found == 0 && before == 1))
        return FF_OK;
    ff_error_set(error, "%s: %s; choose one with `column`", sheet->name,
                 name             ? "that column holds the time"
                 : found + before ? "there are several columns of values"
                                  : "no column holds values");
    return sheet_offer_names(sheet, "", error);
}

/* Rain may be the depth in each interval or the sum so far, which never falls. */
static ff_status find_if_cumulative(const ff_sheet *sheet, int column, const ff_table_request *request,
                                    ff_series *table, ff_error *error)
{
    const char *heading = sheet_heading(sheet, column);
    bool says_so = sheet_has_word(
        heading,
        " cum cumul cumulative cumulated accum accumulated acc running kumuliert kum acumulada acumulado ");
    table->is_cumulative = request->says_if_cumulative ? request->is_cumulative : says_so;
    if (!*table->conversion.name && request->wanted_unit && strcmp(request->wanted_unit, "mm/h") == 0 &&
        (table->is_cumulative || sheet_has_word(heading, " depth total amount sum ")))
        return SHEET_FAIL(sheet, sheet->names ? sheet->names : sheet->data, error,
                          "'%.60s' is no rate, and has no unit; say which it is with `unit`", heading);
    int32_t rises = 0, fall = 0;
    for (int32_t i = table->count; table->conversion.is_depth && --i > 0;)
        rises += table->values[i] > table->values[i - 1],
            fall = table->values[i] < table->values[i - 1] ? i : fall;
    if (table->is_cumulative && fall)
        return SHEET_FAIL(sheet, &sheet->data[fall], error,
                          "the sum of the rain falls here; if the gauge was emptied, add what it held to the "
                          "rows from here on");
    if (!table->is_cumulative && !request->says_if_cumulative && !fall && rises > 1)
        return SHEET_FAIL(
            sheet, sheet->data, error,
            "these depths never fall, so each could be the sum so far; give `cumulative: true` or `false`");
    return FF_OK;
}

static ff_status require_one_gauge(const ff_sheet *sheet, ff_error *error)
{
    for (int column = 0; column < sheet->width; column++) {
        bool names_gauge =
            sheet_is_word(sheet_heading(sheet, column),
                          " site site_no site_id station station_id station_no stations_id gauge_id ");
        for (const sheet_row *row = sheet->data + 1; names_gauge && row < sheet->data + sheet->count; row++)
            if (*sheet_at(sheet, row, column) &&
                strcmp(sheet_at(sheet, row, column), sheet_at(sheet, sheet->data, column)) != 0)
                return SHEET_FAIL(sheet, row, error,
                                  "'%.60s' is another gauge than that of line %d; keep the rows of one",
                                  sheet_at(sheet, row, column), sheet->data->line);
    }
    return FF_OK;
}

static const char *const time_headings[] = {" time date datetime timestamp ",
                                            " t zeit datum year yy hours minutes seconds days ", NULL};

typedef struct ff_table_file {
    const char *path;
    ff_table_request request;
    ff_sheet sheet;
    bool is_time[SHEET_MAX_COLUMNS], is_read;
    ff_series times;
} table_file;

void table_files_destroy(ff_table_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        sheet_destroy(&files->items[i]->sheet);
        table_destroy(&files->items[i]->times);
        free(files->items[i]);
    }
    free((void *)files->items);
    *files = (ff_table_files){0};
}

static bool has_these_times(const table_file *file, const char *path, const ff_table_request *request)
{
    const ff_table_request *own = &file->request;
    return file->is_read && strcmp(file->path, path) == 0 && sheet_same_text(own->time, request->time) &&
           sheet_same_text(own->time_unit, request->time_unit) &&
           own->decimal_mark == request->decimal_mark && own->dates == request->dates;
}

static ff_status open_file(ff_table_files *files, const char *path, const ff_table_request *request,
                           const table_file **found, ff_error *error)
{
    for (size_t i = 0; i < files->count; i++)
        if (has_these_times(*found = files->items[i], path, request))
            return FF_OK;
    table_file *file;
    FF_TRY(FF_RESERVE(*files, 1, error));
    FF_TRY(FF_NEW(file, 1, error));
    *found = files->items[files->count++] = file;
    file->path = path;
    file->request = *request;
    file->sheet.decimal_mark = request->decimal_mark;
    FF_TRY(sheet_read(&file->sheet, path, time_headings, error));
    FF_TRY(require_one_gauge(&file->sheet, error));
    FF_TRY(table_read_times(&file->sheet, request, file->is_time, &file->times, error));
    file->is_read = true;
    return FF_OK;
}

ff_status table_read(const char *path, const ff_table_request *request, ff_series *table, ff_error *error)
{
    FF_SCOPED_BY(table_files_destroy) ff_table_files own = {0};
    const table_file *file;
    FF_TRY(open_file(request->files ? request->files : &own, path, request, &file, error));
    const ff_sheet *sheet = &file->sheet;
    *table = file->times;
    FF_TRY(FF_NEW(table->times, sheet->count, error));
    memcpy(table->times, file->times.times, (size_t)sheet->count * sizeof *table->times);
    int column = 0;
    FF_TRY(find_values(sheet, request->column, file->is_time, &column, error));
    FF_TRY(request->unit ? unit_convert(request->unit, request->wanted_unit, &table->conversion, error)
                         : unit_of_column(sheet, column, request->wanted_unit, "say which it is with `unit`",
                                          &table->conversion, error));
    FF_TRY(take_values(sheet, column, false, table, error));
    return find_if_cumulative(sheet, column, request, table, error);
}

static bool names_raster(const char *field)
{
    const char *suffix = strrchr(field, '.');
    return suffix && !strpbrk(field, ",;|\t") &&
           sheet_is_word(suffix + 1, FF_RASTER_SUFFIXES "nc4 gz zip gpkg xyz ");
}

ff_status file_table_read(const char *path, const ff_table_request *request, ff_series *table,
                          ff_file_names *names, ff_error *error)
{
    FF_SCOPED_BY(sheet_destroy)
    ff_sheet sheet = {.decimal_mark = request->decimal_mark, .is_datum = names_raster};
    FF_TRY(sheet_read(&sheet, path, time_headings, error));
    int column = 0, found = 0;
    for (int i = 0; i < sheet.width; i++)
        if (names_raster(sheet_at(&sheet, sheet.data, i)))
            column = i, found++;
    if (request->column)
        FF_TRY(sheet_find_column(&sheet, request->column, &column, error));
    else if (found == 0)
        return FF_OK;
    else if (found > 1)
        return SHEET_FAIL(&sheet, sheet.data, error,
                          "several columns name rasters; choose one with `column`");
    FF_TRY(table_read_times(&sheet, request, (bool[SHEET_MAX_COLUMNS]){0}, table, error));
    for (const sheet_row *row = sheet.data; row < sheet.data + sheet.count; row++) {
        const char *name = sheet_at(&sheet, row, column);
        if (!*name)
            return SHEET_FAIL(&sheet, row, error, "this row names no file; name one, or remove the row");
        FF_TRY(FF_APPEND(*names, NULL, error));
        FF_TRY(FF_NEW(names->items[names->count - 1], strlen(name) + 1, error));
        memcpy(names->items[names->count - 1], name, strlen(name) + 1);
    }
    return FF_OK;
}

/* Without headings the level comes first. */
static ff_status read_rating(const ff_sheet *sheet, ff_series *rating, ff_error *error)
{
    int level = sheet_column_with(sheet, LEVEL_WORDS), discharge = sheet_column_with(sheet, DISCHARGE_WORDS);
    for (int i = 0; i < sheet->width && level < 0; i++) {
        ff_conversion found;
        bool is_length =
            unit_in_name(sheet_heading(sheet, i), "m", "", &found, error) == FF_OK && *found.name;
        level = is_length || sheet_is_word(sheet_heading(sheet, i), " h z w y ") ? i : level;
    }
    if (sheet->width == 2 && (!sheet->names || (level < 0) != (discharge < 0)))
        discharge = 1 - (level = level == 1 || discharge == 0);
    for (int i = 0; i < sheet->width; i++)
        if (level < 0 || discharge < 0 || level == discharge ||
            (i != level && i != discharge &&
             sheet_has_word(sheet_heading(sheet, i), LEVEL_WORDS DISCHARGE_WORDS)))
            return SHEET_FAIL(sheet, sheet->names ? sheet->names : sheet->data, error,
                              "of these %d columns, head just one 'level' and one 'discharge'", sheet->width);
    if (sheet->names && sheet_has_word(sheet_heading(sheet, level), " depth "))
        return SHEET_FAIL(sheet, sheet->names, error,
                          "a rating needs levels above the terrain's datum, and not depths");
    ff_conversion to_metres;
    FF_TRY(unit_of_column(sheet, level, "m", "head it as in 'level (m)'", &to_metres, error));
    FF_TRY(unit_of_column(sheet, discharge, "m3/s", "head it as in 'Q (m3/s)'", &rating->conversion, error));
    FF_TRY(sheet_numbers(sheet, level, &rating->times, error));
    FF_TRY(take_values(sheet, discharge, false, rating, error));
    name_column(sheet, level, to_metres.name, rating->columns[0]);
    for (int32_t i = 0; i < rating->count; i++) {
        rating->times[i] *= to_metres.scale;
        rating->values[i] *= rating->conversion.scale;
    }
    return FF_OK;
}

ff_status rating_read(const char *path, ff_series *rating, ff_error *error)
{
    FF_SCOPED_BY(sheet_destroy) ff_sheet sheet = {0};
    FF_TRY(sheet_read(&sheet, path, (const char *[]){LEVEL_WORDS DISCHARGE_WORDS, NULL}, error));
    return read_rating(&sheet, rating, error);
}

static bool are_alike(const ff_sheet *sheet, int one, int other)
{
    for (const sheet_row *row = sheet->data; row < sheet->data + sheet->count; row++)
        if (strcmp(sheet_at(sheet, row, one), sheet_at(sheet, row, other)) != 0)
            return false;
    return true;
}

/* The column that is headed as the classes, or else the one of whole numbers that does not count rows or
 * pixels. An attribute table heads them `Value`. */
static ff_status find_classes(const ff_sheet *sheet, int values, int *key, ff_error *error)
{
    int best = -1, ties = 0;
    for (int i = 0; i < sheet->width; i++) {
        const char *name = sheet_heading(sheet, i);
        bool is_whole = i != values;
        for (const sheet_row *row = sheet->data; is_whole && row < sheet->data + sheet->count; row++) {
            double number;
            const char *field = sheet_at(sheet, row, i);
            is_whole = (sheet_to_number(field, '.', &number) || sheet_to_number(field, ',', &number)) &&
                       number == floor(number);
        }
        int rank = !is_whole                                                                 ? -1
                   : sheet_has_word(name, " class code gridcode lucode dn ")                 ? 3
                   : sheet_is_word(name, " value ") && (values >= 0 || i + 1 < sheet->width) ? 2
                   : sheet->names
                       ? *name && !sheet_has_word(
                                      name, " oid objectid fid rowid index row no nr unnamed count area ")
                       : i == 0;
        ties = rank > best ? 0
                           : ties + (rank == best && !are_alike(sheet, i, *key) &&
                                     (values >= 0 || i + 1 < sheet->width));
        *key = rank > best ? i : *key, best = rank > best ? rank : best;
    }
    if (best >= 0 && ties == 0)
        return FF_OK;
    return SHEET_FAIL(sheet, sheet->names ? sheet->names : sheet->data, error,
                      "no one column of whole numbers is plainly the classes; head it 'class'");
}

static ff_status read_classes(const ff_sheet *sheet, const char *name, const char *quantity,
                              ff_series *classes, ff_error *error)
{
    bool is_class[SHEET_MAX_COLUMNS] = {0};
    int key = 0, column = SHEET_NO_COLUMN;
    for (int i = 1; i < sheet->width && !name; i++)
        if (strcasestr(sheet_heading(sheet, i), quantity) ||
            (!strcmp(quantity, "manning") && sheet_is_word(sheet_heading(sheet, i), " n ")))
            name = sheet_heading(sheet, i);
    FF_TRY(name ? sheet_find_column(sheet, name, &column, error) : FF_OK);
    FF_TRY(find_classes(sheet, column, &key, error));
    is_class[key] = true;
    FF_TRY(find_values(sheet, name, is_class, &column, error));
    FF_TRY(sheet_numbers(sheet, key, &classes->times, error));
    name_column(sheet, key, "", classes->columns[0]);
    return take_values(sheet, column, true, classes, error);
}

ff_status classes_read(const char *path, const char *column, const char *quantity, ff_series *classes,
                       ff_error *error)
{
    FF_SCOPED_BY(sheet_destroy) ff_sheet sheet = {0};
    FF_TRY(sheet_read(&sheet, path, (const char *[]){" class code landuse manning n ", NULL}, error));
    return read_classes(&sheet, column, quantity, classes, error);
}

void table_destroy(ff_series *table)
{
    free(table->times);
    free(table->values);
    free(table->lines);
    *table = (ff_series){0};
}
