#include "app/sweep/columns.h"

#include "app/text/json.h"

/* A result is off by up to this many tolerances of its size. A coefficient has at least the second size. */
static const double error_per_tolerance = 100, least_coefficient = 0.1;

bool ends_with(const char *text, const char *ending)
{
    return strlen(text) >= strlen(ending) && strcmp(text + strlen(text) - strlen(ending), ending) == 0;
}

/* The extremes are [column][least, greatest]. */
static ff_status read_extremes(const char *folder, int columns, double *extremes, ff_error *error)
{
    FF_SCOPED_BY(csv_close) ff_csv_reader table = {0};
    FF_TRY(csv_open(&table, path_in(folder, FF_HISTORY_FILE).text, error));
    bool found;
    FF_TRY(csv_next(&table, &found, error));
    for (found = found && (int)table.names.count == columns && table.row[FF_COLUMN_STEP] == 0; found;) {
        for (size_t i = 0; i < table.names.count; i++) {
            extremes[2 * i] = fmin(extremes[2 * i], table.row[i]);
            extremes[2 * i + 1] = fmax(extremes[2 * i + 1], table.row[i]);
        }
        FF_TRY(csv_next(&table, &found, error));
    }
    return FF_OK;
}

ff_status columns_add_extremes(json_t *row, const ff_simulation *simulation, const char *folder,
                               ff_error *error)
{
    const ff_history *history = &simulation->history;
    int count = 2 * history->column_count;
    FF_SCOPED double *extremes = NULL;
    if (simulation->loaded->problem.steady)
        return FF_OK;
    FF_TRY(FF_ON_ALL(simulation->ranks, FF_NEW(extremes, count, error), error));
    for (int i = 0; i < count; i++)
        extremes[i] = NAN;
    if (folder)
        FF_TRY(FF_ON_FIRST(simulation->ranks, read_extremes(folder, count / 2, extremes, error), error));
    ranks_broadcast(simulation->ranks, 0, extremes, (size_t)count * sizeof *extremes);
    for (int i = 0; i < count; i++)
        if (strchr(history->names[i / 2], '.'))
            json_object_set_new(
                row, path_format("%s%s", history->names[i / 2], i % 2 ? FF_GREATEST : FF_LEAST).text,
                json_of_number(extremes[i]));
    return FF_OK;
}

static const char *find(const json_t *row, const char *column, size_t length, const char *ending)
{
    void *found = json_object_iter_at((json_t *)row, path_format("%.*s%s", (int)length, column, ending).text);
    return found ? json_object_iter_key(found) : NULL;
}

const char *column_with(const json_t *row, const char *column, const char *ending)
{
    return find(row, column, strlen(column), ending);
}

const char *column_sibling(const json_t *row, const char *column, const char *ending)
{
    const char *dot = strrchr(column, '.');
    return dot ? find(row, column, (size_t)(dot - column), ending) : NULL;
}

static bool is_coefficient(const char *column)
{
    return ends_with(column, ".cl") || ends_with(column, ".cd") || ends_with(column, ".cm");
}

bool column_is_telling(const json_t *row, const char *column)
{
    bool is_extreme = ends_with(column, FF_LEAST) || ends_with(column, FF_GREATEST);
    return strchr(column, '.') && !is_extreme &&
           (is_coefficient(column) || !column_sibling(row, column, ".cl"));
}

static double magnitude(const json_t *row, const char *column)
{
    return column ? fabs(json_number_value(json_object_get(row, column))) : 0;
}

/* A component is as uncertain as its vector. */
static double size_of(const json_t *row, const char *column)
{
    static const char *const axes[] = {"_x", "_y", "_z"};
    double size = fmax(magnitude(row, column), is_coefficient(column) ? least_coefficient : 0);
    for (int own = 0; own < FF_LENGTH(axes); own++)
        for (int a = 0; a < FF_LENGTH(axes) && ends_with(column, axes[own]); a++)
            size = fmax(size, magnitude(row, find(row, column, strlen(column) - 2, axes[a])));
    return size;
}

/* The total alone says too little of the flow. */
bool columns_agree(const json_t *one, const json_t *other, double tolerance)
{
    const char *column;
    json_t *value;
    int index = 0, compared = 0;
    json_object_foreach ((json_t *)one, column, value) {
        if (index++ != FF_COLUMN_TOTAL && !column_is_telling(one, column))
            continue;
        double difference = json_number_value(value) - json_number_value(json_object_get(other, column));
        if (fabs(difference) > error_per_tolerance * tolerance * size_of(one, column))
            return false;
        compared++;
    }
    return compared > 1;
}
