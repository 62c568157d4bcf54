#include "app/sweep/plot.h"

#include "app/results/history.h"
#include "app/sweep/chart.h"
#include "app/text/json.h"

enum { PANELS_IN_ROW = 3, HEAD = 40, LEGEND_ROW = 20, MOST_CURVES = 30 };

/* That of the same monitor with another ending, if the row has one. */
static const char *sibling(const json_t *row, const char *column, const char *ending)
{
    const char *dot = strrchr(column, '.');
    void *found = dot ? json_object_iter_at((json_t *)row,
                                            path_format("%.*s%s", (int)(dot - column), column, ending).text)
                      : NULL;
    return found ? json_object_iter_key(found) : NULL;
}

/* A force is shown by its coefficients. Without monitors there are only the model's totals. */
int plot_columns(const json_t *row, const char *first, const char *columns[FF_MAX_PANELS])
{
    int count = 0;
    if (first && json_object_get(row, first))
        columns[count++] = first;
    for (int takes_totals = 0; takes_totals < 2 && (!takes_totals || count == 0); takes_totals++) {
        const char *column;
        json_t *unused;
        int index = 0;
        json_object_foreach ((json_t *)row, column, unused) {
            const char *dot = strrchr(column, '.');
            bool is_shown =
                !dot ? takes_totals && index >= FF_COLUMN_TOTAL && strstr(column, "residual") != column
                     : !sibling(row, column, ".cl") || strstr(" .cl .cd .cm ", path_format(" %s ", dot).text);
            if (is_shown && count < FF_MAX_PANELS && !(first && strcmp(column, first) == 0))
                columns[count++] = column;
            index++;
        }
    }
    return count;
}

typedef struct {
    const ff_point *point, *answer;
    double x;
    int curve;
} entry;

/* Starts zeroed. */
typedef struct {
    const ff_study *study;
    FILE *stream;
    int key; /* along x */
    bool is_by_name;
    entry *entries; /* by curve, and then by x */
    ff_mark *marks;
    const char **words;
    int count, word_count, curve_count;
    int across, panels, top; /* of the grid of charts, and those so far */
} picture;

static void picture_destroy(picture *self)
{
    free(self->entries);
    free(self->marks);
    free((void *)self->words);
}

/* Numbers texts in the order in which they first come. */
static int number_of(json_t *numbers, const char *text)
{
    if (!text)
        return 0;
    if (!json_object_get(numbers, text))
        json_object_set_new_nocheck(numbers, text, json_integer((json_int_t)json_object_size(numbers)));
    return (int)json_integer_value(json_object_get(numbers, text));
}

static bool is_numeric(const ff_study *study, int key)
{
    FF_EACH_POINT (point, *study_rows(study))
        if (isnan(point_number(point, key)))
            return false;
    return true;
}

/* Numbers that vary come before words. */
static int choose_key(const ff_study *study)
{
    int best = 0;
    size_t most = 0;
    for (int key = 0; key < study_key_count(study); key++) {
        json_auto_t *values = json_object();
        FF_EACH_POINT (point, *study_rows(study))
            number_of(values, point->values[key]);
        size_t count = json_object_size(values),
               score = count + (count > 1 && is_numeric(study, key) ? FF_MAX_CASES : 0);
        if (score > most)
            best = key, most = score;
    }
    return best;
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return a->curve != b->curve ? a->curve - b->curve
           : a->x != b->x       ? compare_doubles(&a->x, &b->x)
                                : strcmp(a->point->folder, b->point->folder);
}

/* Cases that make no curves stand side by side if they have names, and are otherwise loose points. */
static ff_status arrange(picture *self, ff_error *error)
{
    const ff_points_of_study *rows = study_rows(self->study);
    json_auto_t *curves = json_object();
    json_auto_t *words = json_object();
    self->count = (int)rows->count;
    self->key = choose_key(self->study);
    FF_TRY(FF_NEW(self->entries, self->count, error));
    FF_TRY(FF_NEW(self->marks, self->count, error));
    for (int i = 0; i < self->count; i++) {
        FF_SCOPED char *others = study_identity(self->study, rows->items[i], self->key);
        self->entries[i] = (entry){rows->items[i], study_answer(self->study, rows->items[i]),
                                   point_number(rows->items[i], self->key), number_of(curves, others)};
    }
    self->curve_count = (int)json_object_size(curves);
    bool is_loose =
        self->curve_count > MOST_CURVES || (self->curve_count > 1 && 3 * self->curve_count > 2 * self->count);
    self->is_by_name = is_loose && rows->items[0]->name && self->count <= MOST_CURVES;
    FF_TRY(self->is_by_name || !is_numeric(self->study, self->key) ? FF_NEW(self->words, self->count, error)
                                                                   : FF_OK);
    for (entry *it = self->entries; it < self->entries + self->count; it++) {
        const char *word = self->is_by_name ? it->point->folder : it->point->values[self->key],
                   *slash = strrchr(word, '/');
        it->curve = is_loose ? -1 : it->curve;
        if (self->words) {
            it->x = number_of(words, word);
            self->words[(int)it->x] = slash && slash[1] ? slash + 1 : word;
        }
    }
    self->word_count = (int)json_object_size(words);
    self->curve_count = is_loose ? 1 : self->curve_count;
    qsort(self->entries, (size_t)self->count, sizeof *self->entries, compare_entries);
    return FF_OK;
}

/* Without an `x`, against the varied key. Without a `y`, of the key that a target adjusts. */
static void print_panel(picture *self, const char *x, const char *y)
{
    const ff_study *study = self->study;
    int last = study_key_count(study) - 1;
    for (int i = 0; i < self->count; i++) {
        const entry *it = &self->entries[i];
        const ff_point *point = it->point;
        self->marks[i] = (ff_mark){x ? point_result(point, x) : it->x,
                                   y            ? point_result(point, y)
                                   : it->answer ? point_number(it->answer, last)
                                                : NAN,
                                   it->curve,
                                   point_is_good(point)                ? FF_MARK_GOOD
                                   : point->standing == FF_UNCONVERGED ? FF_MARK_DOUBTFUL
                                   : point_is_bad(point)               ? FF_MARK_FAILED
                                                                       : FF_MARK_NONE,
                                   point->folder};
    }
    const ff_chart chart = {x                  ? x
                            : self->is_by_name ? "case"
                                               : study_heading(study, self->entries->point, self->key),
                            y ? y : study->keys.items[last],
                            x ? NULL : self->words,
                            self->word_count,
                            self->marks,
                            self->count};
    int row = self->panels / self->across, column = self->panels % self->across;
    chart_print(self->stream, &chart, column * FF_CHART_WIDTH, self->top + row * FF_CHART_HEIGHT);
    self->panels++;
}

static ff_path name_of_curve(const picture *self, const ff_point *point)
{
    ff_path name = {""};
    for (int key = 0; key < study_key_count(self->study); key++)
        if (key != self->key)
            name = path_format("%s%s%s = %s", name.text, *name.text ? ", " : "",
                               study_heading(self->study, point, key), point->values[key]);
    return name;
}

/* Returns its number of rows. Without a stream it only counts them. */
static int print_legend(const picture *self, FILE *stream)
{
    int items = 0;
    bool has_doubtful = false, has_failed = false;
    for (const entry *it = self->entries; it < self->entries + self->count + 2; it++) {
        long extra = it - (self->entries + self->count);
        if (extra < 0) {
            has_doubtful |= it->point->standing == FF_UNCONVERGED;
            has_failed |= it->point->standing > FF_UNCONVERGED;
        }
        if (!(extra < 0 ? self->curve_count > 1 && (it == self->entries || it->curve != it[-1].curve)
              : extra   ? has_failed
                        : has_doubtful))
            continue;
        ff_path name = extra < 0 ? name_of_curve(self, it->point)
                                 : path_format("%s", !extra                ? "unconverged"
                                                     : self->study->column ? "missed"
                                                                           : "failed");
        int row = items / self->across, column = items++ % self->across;
        ff_mark mark = {30 + column * FF_CHART_WIDTH, HEAD + (row + 0.5) * LEGEND_ROW,
                        extra < 0 ? it->curve : -1,
                        extra < 0 ? FF_MARK_GOOD
                        : extra   ? FF_MARK_FAILED
                                  : FF_MARK_DOUBTFUL,
                        name.text};
        if (stream) {
            chart_print_mark(stream, mark);
            chart_print_text(stream, mark.x + 12, mark.y + 4, "", name.text, 52);
        }
    }
    return (items + self->across - 1) / self->across;
}

static const char *drag_beside(const json_t *row, const char *column)
{
    const char *lift = sibling(row, column, ".cl");
    return lift && strcmp(lift, column) == 0 ? sibling(row, column, ".cd") : NULL;
}

ff_status plot_print(const void *subject, FILE *stream, ff_error *error)
{
    const ff_plot *plot = subject;
    FF_SCOPED_BY(picture_destroy) picture self = {.study = plot->study, .stream = stream};
    json_auto_t *row = json_object();
    const char *columns[FF_MAX_PANELS];
    FF_TRY(arrange(&self, error));
    FF_EACH_POINT (point, *study_rows(self.study))
        json_object_update_missing(row, point->row);
    const char *target = self.study->column;
    int count = plot_columns(row, target, columns), panels = count + (target && count == 0);
    for (int i = 0; i < count; i++)
        panels += drag_beside(row, columns[i]) != NULL;
    self.across = panels > 4 || panels == 3 ? PANELS_IN_ROW : panels > 1 ? 2 : 1;
    self.top = HEAD + LEGEND_ROW * print_legend(&self, NULL);
    int width = self.across * FF_CHART_WIDTH,
        height = self.top + (panels + self.across - 1) / self.across * FF_CHART_HEIGHT;
    fprintf(
        stream,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
        "font-family=\"sans-serif\" font-size=\"13\">\n<rect width=\"%d\" height=\"%d\" fill=\"white\"/>\n",
        width, height, width, height, width, height);
    chart_print_text(stream, width / 2.0, 26, "text-anchor=\"middle\" font-size=\"16\"", plot->title,
                     40 * self.across);
    print_legend(&self, stream);
    if (target) /* in the place of its own column, which is known */
        print_panel(&self, NULL, NULL);
    for (int i = target != NULL; i < count; i++)
        print_panel(&self, NULL, columns[i]);
    for (int i = 0; i < count; i++)
        if (drag_beside(row, columns[i]))
            print_panel(&self, drag_beside(row, columns[i]), columns[i]);
    fputs("</svg>\n", stream);
    return FF_OK;
}
