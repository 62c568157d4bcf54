/* ASCII grids: refusing those that GDAL would misread, and converting a large one's values on all threads,
 * since GDAL finds a row only by going through all before it. */
#include <cpl_conv.h>
#include <cpl_string.h>
#include <ctype.h>
#include <math.h>
#include <omp.h>
#include <string.h>

#include "app/gis/module.h"
#include "mesh/text/text.h"

enum { PIECE_BYTES = 1 << 19, FEWEST_PIECES = 4, LONGEST_WORD = 256 };

/* As nearly all values are, and far quicker to tell than to convert. */
static bool is_plain_decimal(const char *word, size_t length)
{
    size_t digits = 0, points = 0;
    for (size_t i = 0; i < length; i++)
        digits += word[i] >= '0' && word[i] <= '9', points += word[i] == '.';
    return digits > 0 && points <= 1 && digits + points + (*word == '-') == length;
}

static bool is_number(const char *word, size_t length)
{
    if (is_plain_decimal(word, length))
        return true;
    char *end;
    CPLStrtodDelim(word, &end, memchr(word, ',', length) ? ',' : '.');
    return end == word + length || (length == 4 && EQUALN(word, "null", 4)) ||
           (length == 3 && EQUALN(word, "nan", 3));
}

static ff_status check_values(VSILFILE *file, const char *path, int columns, int rows, ff_error *error)
{
    int64_t count = 0, uneven_line = 0, number = 1;
    for (const char *line; (line = CPLReadLine2L(file, -1, NULL)); number++) {
        line += strspn(line, " \t");
        if (STARTS_WITH_CI(line, "multiplier") &&
            CPLAtof(line + strcspn(line, ":") + (strchr(line, ':') != NULL)) != 1)
            return FF_FAIL(error, FF_BAD_INPUT,
                           "%s:%ld: GDAL leaves the multiplier unheeded; export the grid without one", path,
                           number);
        if (count == 0 && isalpha((unsigned char)*line) && !STARTS_WITH_CI(line, "na") &&
            !is_number(line, strcspn(line, " \t"))) /* the header */
            continue;
        for (size_t length; (length = strcspn(line, " \t\x1a"));
             line += length + strspn(line + length, " \t"), count++)
            if (!is_number(line, length))
                return FF_FAIL(error, FF_BAD_INPUT,
                               "%s:%ld: '%.*s' is no number, and GDAL would misread it; write gaps as -9999, "
                               "and powers like 1e2",
                               path, number, (int)fmin((double)length, 40), line);
        uneven_line = uneven_line || count % columns == 0 ? uneven_line : number;
    }
    if (count == (int64_t)columns * rows)
        return FF_OK;
    return FF_FAIL(error, FF_BAD_INPUT,
                   "%s:%ld: the header says %d columns and %d rows, but there are %ld values", path,
                   uneven_line ? uneven_line : number - 1, columns, rows, count);
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

/* Where the values begin; or 0 unless each line before them opens with a word that leaves no doubt. */
static int64_t find_values(const char *name)
{
    char opening[1024] = "";
    VSILFILE *file = VSIFOpenL(name, "rb");
    if (!file)
        return 0;
    VSIFReadL(opening, 1, sizeof opening - 1, file);
    VSIFCloseL(file);
    const char *line = opening;
    for (; isalpha((unsigned char)line[0]) && isalpha((unsigned char)line[1]); line += strspn(line, "\r\n")) {
        if (STARTS_WITH_CI(line, "multiplier") || is_number(line, strcspn(line, " \t\r\n")))
            return 0;
        line += strcspn(line, "\r\n");
    }
    return *line ? line - opening : 0;
}

/* The words that begin in a stretch of the file. */
typedef struct {
    char *buffer, *start, *end;
} piece;

static void destroy_piece(piece *it)
{
    free(it->buffer);
}

static bool load_piece(const char *name, const gis_text_grid *grid, int64_t index, piece *it)
{
    enum { BYTES = PIECE_BYTES + LONGEST_WORD };
    VSILFILE *file = FF_NEW(it->buffer, BYTES + 1, &(ff_error){""}) == FF_OK ? VSIFOpenL(name, "rb") : NULL;
    if (!file)
        return false;
    char *text = it->buffer; /* from the byte before the stretch */
    size_t size = VSIFSeekL(file, (vsi_l_offset)(grid->start + index * PIECE_BYTES - 1), SEEK_SET) == 0
                      ? VSIFReadL(text, 1, BYTES, file)
                      : 0;
    VSIFCloseL(file);
    it->start = text, it->end = text + (size < PIECE_BYTES ? size : PIECE_BYTES);
    while (it->end < text + size && !is_blank(*it->end))
        it->end++;
    while (it->start < it->end && !is_blank(*it->start))
        it->start++;
    return size > 0 && it->end < text + BYTES;
}

/* -1 if a word is no number. */
static int64_t count_values(const char *name, const gis_text_grid *grid, int64_t index)
{
    FF_SCOPED_BY(destroy_piece) piece it = {0};
    if (!load_piece(name, grid, index, &it))
        return -1;
    int64_t count = 0;
    for (const char *word = it.start, *end; word < it.end; word = end + 1) {
        for (end = word; end < it.end && !is_blank(*end);)
            end++;
        if (end > word && !is_number(word, (size_t)(end - word)))
            return -1;
        count += end > word;
    }
    return count;
}

/* Leaves the grid without pieces if the file is small, packed, odd or faulty. */
static ff_status cut_into_pieces(GDALDatasetH dataset, gis_text_grid *grid, ff_error *error)
{
    const char *name = GDALGetDescription(dataset);
    VSIStatBufL facts;
    if (omp_get_max_threads() == 1 || STARTS_WITH(name, "/vsi") || VSIStatL(name, &facts) != 0 ||
        facts.st_size / PIECE_BYTES < FEWEST_PIECES || !(grid->start = find_values(name)))
        return FF_OK;
    int64_t pieces = (facts.st_size - grid->start - 1) / PIECE_BYTES + 1, *before;
    FF_TRY(FF_NEW(before, pieces + 1, error));
    grid->values_before = before;
#pragma omp parallel for schedule(dynamic)
    for (int64_t i = 0; i < pieces; i++)
        before[i + 1] = count_values(name, grid, i);
    for (int64_t i = 0; i < pieces; i++) {
        if (before[i + 1] < 0)
            return FF_OK;
        before[i + 1] += before[i];
    }
    if (before[pieces] == (int64_t)GDALGetRasterXSize(dataset) * GDALGetRasterYSize(dataset))
        grid->piece_count = pieces;
    return FF_OK;
}

ff_status gis_check_text_grid(GDALDatasetH dataset, const char *path, gis_text_grid *grid, ff_error *error)
{
    const char *format = GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
    FF_TRY(EQUAL(format, "AAIGrid") ? cut_into_pieces(dataset, grid, error) : FF_OK);
    VSILFILE *file = grid->piece_count == 0 && (EQUAL(format, "AAIGrid") || EQUAL(format, "GRASSASCIIGrid"))
                         ? VSIFOpenL(GDALGetDescription(dataset), "rb")
                         : NULL;
    if (!file)
        return FF_OK;
    ff_status status =
        check_values(file, path, GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset), error);
    VSIFCloseL(file);
    return status;
}

/* False if a word is one that only GDAL reads, such as 1,5 or nan. */
static bool convert_words(const piece *it, int count, double *values)
{
    const char *word = it->start;
    for (int i = 0; i < count; i++) {
        while (word < it->end && is_blank(*word))
            word++;
        word = text_scan_number(word, &values[i]);
        if (!word || (word < it->end && !is_blank(*word)))
            return false;
    }
    return true;
}

/* GDAL says which values are near enough to the NODATA one. */
static bool parse_piece(const piece *it, double nodata, int count, double *values)
{
    FF_SCOPED double *numbers = NULL;
    if (FF_NEW(numbers, count, &(ff_error){""}) != FF_OK || !convert_words(it, count, numbers))
        return false;
    const ff_raster row = {.columns = count, .rows = 1, .values = numbers};
    GDALDatasetH dataset = gis_wrap(&row, (const double[]){0, 1, 0, 0, 0, 1}, nodata, NULL);
    GDALRasterBandH band = dataset ? GDALGetRasterBand(dataset, 1) : NULL;
    bool is_read = band && gis_read_run(band, GDALGetMaskBand(band), 0, 0, count, values);
    GDALClose(dataset);
    return is_read;
}

static bool read_piece(const gis_pixels *pixels, double nodata, int64_t index)
{
    const gis_text_grid *grid = pixels->text;
    int64_t from = grid->values_before[index], to = grid->values_before[index + 1],
            width = GDALGetRasterXSize(pixels->dataset);
    int64_t top = from / width > pixels->first[1] ? from / width : pixels->first[1],
            bottom = (int64_t)pixels->first[1] + pixels->window->rows;
    if (from == to || top >= bottom || top * width >= to)
        return true;
    FF_SCOPED_BY(destroy_piece) piece it = {0};
    FF_SCOPED double *values = NULL;
    if (!load_piece(GDALGetDescription(pixels->dataset), grid, index, &it) ||
        FF_NEW(values, to - from, &(ff_error){""}) != FF_OK ||
        !parse_piece(&it, nodata, (int)(to - from), values))
        return false;
    for (int64_t row = top; row < bottom && row * width < to; row++) {
        int64_t left = row * width + pixels->first[0], right = left + pixels->window->columns;
        int64_t low = left > from ? left : from, high = right < to ? right : to;
        if (low < high)
            memcpy(gis_window_row(pixels, (int32_t)(row - pixels->first[1])) + (low - left),
                   values + (low - from), (size_t)(high - low) * sizeof *values);
    }
    return true;
}

bool gis_read_text_pieces(const gis_pixels *pixels)
{
    int has_nodata, failures = 0;
    double nodata = GDALGetRasterNoDataValue(pixels->band, &has_nodata);
    if (GDALGetMaskFlags(pixels->band) != (has_nodata ? GMF_NODATA : GMF_ALL_VALID))
        return false;
#pragma omp parallel for schedule(dynamic) reduction(+ : failures)
    for (int64_t i = 0; i < pixels->text->piece_count; i++)
        failures += !read_piece(pixels, has_nodata ? nodata : NAN, i);
    return failures == 0;
}
