#include "app/sweep/plot.h"

#include "app/results/history.h"
#include "app/sweep/chart.h"
#include "app/sweep/columns.h"
#include "app/text/json.h"

enum { PANELS_IN_ROW = 3, HEAD = 40, LEGEND_ROW = 20, MOST_CURVES = 30 };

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
            bool is_total =
                !strchr(column, '.') && index >= FF_COLUMN_TOTAL && strstr(column, "residual") != column;
            bool is_shown = takes_totals ? is_total : column_is_telling(row, column);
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
    json_t *columns;         /* of all rows, as keys */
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

/* In a run in time, it says which of a monitor's values is meant. */
static ff_path label_of(const picture *self, const char *column)
{
    const char *whole = column_sibling(self->columns, column, "");
    if (whole && column_with(self->columns, whole, FF_LEAST))
        return path_format("%s %s", ends_with(column, FF_LEAST) ? "least" : "greatest", whole);
    return path_format("%s%s", column_with(self->columns, column, FF_LEAST) ? "last " : "", column);
}

/* Without an `x`, against the varied key. Without a `y`, of the key that a target adjusts. */
static void print_panel(picture *self, const char *x, const char *y)
{
    const ff_study *study = self->study;
    int last = study_key_count(study) - 1;
    int row = self->panels / self->across, column = self->panels++ % self->across;
    if (!self->stream)
        return;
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
    ff_path x_name = label_of(self, x ? x : ""), y_name = label_of(self, y ? y : "");
    const ff_chart chart = {x                  ? x_name.text
                            : self->is_by_name ? "case"
                                               : study_heading(study, self->entries->point, self->key),
                            y ? y_name.text : study->keys.items[last],
                            x ? NULL : self->words,
                            self->word_count,
                            self->marks,
                            self->count};
    chart_print(self->stream, &chart, column * FF_CHART_WIDTH, self->top + row * FF_CHART_HEIGHT);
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

/* Of its two extremes, the one that goes farther from 0, which means nothing to a level. NULL in a steady
 * run. */
static const char *peak_of(const picture *self, const char *column)
{
    const char *least = column_with(self->columns, column, FF_LEAST),
               *greatest = column_with(self->columns, column, FF_GREATEST);
    double below = 0, above = 0;
    for (const entry *it = self->entries; least && greatest && it < self->entries + self->count; it++) {
        below = fmax(below, -point_result(it->point, least));
        above = fmax(above, point_result(it->point, greatest));
    }
    return below > above && !ends_with(column, ".level") ? least : greatest;
}

static bool is_fixed_target(const picture *self, const char *column)
{
    int last = study_key_count(self->study) - 1;
    bool is_fixed = self->study->column && strcmp(column, self->study->column) == 0;
    for (const entry *it = self->entries; it < self->entries + self->count; it++)
        is_fixed &= point_number(it->point, last) == point_number(self->entries->point, last);
    return is_fixed;
}

/* Without a stream it only counts them. Returns whether there are peaks, which need an even number across. */
static bool print_panels(picture *self, FILE *stream)
{
    const char *columns[FF_MAX_PANELS], *target = self->study->column;
    int count = plot_columns(self->columns, target, columns);
    bool has_peaks = false;
    self->stream = stream;
    self->panels = 0;
    for (int i = 0; i < count || (i == 0 && target); i++) {
        const char *peak = i < count ? peak_of(self, columns[i]) : NULL;
        self->panels += peak && self->panels % 2;
        print_panel(self, NULL, i == 0 && target ? NULL : columns[i]); /* a target's own column is known */
        if (peak)
            print_panel(self, NULL, peak);
        has_peaks |= peak != NULL;
    }
    for (int i = 0; i < count; i++) {
        const char *drag = column_sibling(self->columns, columns[i], ".cd");
        if (drag && ends_with(columns[i], ".cl") && !is_fixed_target(self, columns[i]))
            print_panel(self, drag, columns[i]);
    }
    return has_peaks;
}

ff_status plot_print(const void *subject, FILE *stream, ff_error *error)
{
    const ff_plot *plot = subject;
    json_auto_t *columns = json_object();
    FF_SCOPED_BY(picture_destroy) picture self = {.study = plot->study, .columns = columns, .across = 1};
    FF_TRY(arrange(&self, error));
    FF_EACH_POINT (point, *study_rows(self.study))
        json_object_update_missing(columns, point->row);
    int most_across = print_panels(&self, NULL) ? PANELS_IN_ROW + 1 : PANELS_IN_ROW, panels = self.panels;
    self.across = panels > 4 || panels == 3 ? most_across : panels > 1 ? 2 : 1;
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
    print_panels(&self, stream);
    fputs("</svg>\n", stream);
    return FF_OK;
}
