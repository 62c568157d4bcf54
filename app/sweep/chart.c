#include "app/sweep/chart.h"

#include <math.h>
#include <string.h>

#include "mesh/text/text.h"

enum { LEFT = 78, RIGHT = 22, TOP = 14, BOTTOM = 56, TICKS = 5, MOST_WORDS = 8 };
enum { WIDE = FF_CHART_WIDTH - LEFT - RIGHT, HIGH = FF_CHART_HEIGHT - TOP - BOTTOM };

/* The first six are Okabe and Ito's, which all kinds of colour vision tell apart. */
static const char *const colours[FF_CHART_COLOURS] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
                                                      "#d55e00", "#000000", "#7f7f7f", "#8c564b", "#6a3d9a"};

static const char *colour_of(int curve)
{
    return colours[curve < 0 ? 0 : curve % FF_CHART_COLOURS];
}

static void print_escaped(FILE *stream, const char *bytes, int most)
{
    FF_SCOPED_BY(text_destroy) ff_text text = {0};
    if (text_to_utf8(bytes, strlen(bytes), &text, &(ff_error){""}) != FF_OK)
        return;
    for (const char *c = text.bytes; *c; c++) {
        if ((*c & 0xc0) != 0x80 && most-- == 0) {
            fputs("...", stream);
            return;
        }
        if (strchr("<>&", *c))
            fprintf(stream, "&#%d;", *c);
        else
            fputc((unsigned char)*c < ' ' ? ' ' : *c, stream);
    }
}

void chart_print_text(FILE *stream, double x, double y, const char *style, const char *text, int most)
{
    fprintf(stream, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, style);
    print_escaped(stream, text, most);
    fputs("</text>\n", stream);
}

void chart_print_mark(FILE *stream, ff_mark mark)
{
    const char *colour = colour_of(mark.curve);
    if (mark.kind == FF_MARK_FAILED)
        fprintf(
            stream,
            "<path class=\"failed\" d=\"M%.1f %.1fl9 9m0 -9l-9 9\" stroke=\"#c00000\" stroke-width=\"2\">",
            mark.x - 4.5, mark.y - 4.5);
    else
        fprintf(stream, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"%s\" stroke=\"%s\">",
                mark.kind == FF_MARK_GOOD ? "good" : "doubtful", mark.x, mark.y,
                mark.kind == FF_MARK_GOOD ? 3 : 4, mark.kind == FF_MARK_GOOD ? colour : "white", colour);
    fputs("<title>", stream);
    print_escaped(stream, mark.label, 400);
    fputs(mark.kind == FF_MARK_FAILED ? "</title></path>\n" : "</title></circle>\n", stream);
}

typedef struct {
    double least, most, step; /* all of the logarithm, if it is by that */
    bool is_logarithmic;
} axis;

static double along(const axis *self, double value)
{
    return ((self->is_logarithmic ? log10(value) : value) - self->least) / (self->most - self->least);
}

/* The good marks set the range of y, if there are any: an unconverged one may be far off. */
static axis axis_for(const ff_chart *chart, bool is_y)
{
    axis self = {INFINITY, -INFINITY, 1, false};
    int below_a_tenth = 0;
    for (int doubtful = !is_y; doubtful < 2 && self.least > self.most; doubtful++)
        for (const ff_mark *it = chart->marks; it < chart->marks + chart->count; it++) {
            double value = is_y ? it->y : it->x;
            if (fabs(value) < 1e300 && (doubtful || it->kind == FF_MARK_GOOD))
                self.least = fmin(self.least, value), self.most = fmax(self.most, value);
        }
    if (self.least > self.most)
        self.least = self.most = 0;
    for (const ff_mark *it = chart->marks; it < chart->marks + chart->count; it++)
        below_a_tenth += (is_y ? it->y : it->x) <= self.most / 10;
    if (self.least > 0 && self.most >= 100 * self.least && 2 * below_a_tenth > chart->count)
        self = (axis){log10(self.least), log10(self.most), 1, true};
    double size = fmax(fabs(self.least), fabs(self.most));
    double margin =
        !is_y && chart->words ? 0.5 : fmax(0.05 * (self.most - self.least), size > 1e-290 ? 1e-5 * size : 1);
    self.least -= margin;
    self.most += margin;
    double rough = (self.most - self.least) / TICKS, decade = pow(10, floor(log10(rough)));
    self.step = decade * (rough > 7 * decade ? 10 : rough > 3 * decade ? 5 : rough > 1.4 * decade ? 2 : 1);
    if (self.is_logarithmic)
        self.step = fmax(self.step, 1);
    if (!is_y && chart->words)
        self.step = ceil(chart->word_count / (double)MOST_WORDS);
    return self;
}

static void print_ticks(FILE *stream, const ff_chart *chart, const axis *self, bool is_y)
{
    double first = ceil(self->least / self->step), count = floor(self->most / self->step) - first + 1;
    for (int i = 0; i < count; i++) {
        double tick = (first + i) * self->step + 0, share = (tick - self->least) / (self->most - self->least);
        double x = LEFT + (is_y ? 0 : share * WIDE), y = TOP + (is_y ? 1 - share : 1) * HIGH;
        char number[32];
        snprintf(number, sizeof number, "%.7g", self->is_logarithmic ? pow(10, tick) : tick);
        if (fabs(tick) >= 1e5)
            snprintf(number, sizeof number, "%g", tick);
        fprintf(stream, "<path d=\"M%.1f %.1f%c%d\" stroke=\"#e0e0e0\"/>\n", x, y, is_y ? 'h' : 'v',
                is_y ? WIDE : -HIGH);
        bool is_word = !is_y && chart->words && tick < chart->word_count;
        if (is_y)
            chart_print_text(stream, x - 6, y + 4, "text-anchor=\"end\" font-size=\"11\"", number, 20);
        else
            chart_print_text(stream, x, y + 16 + (is_word && count > 3 ? i % 2 * 12 : 0),
                             "text-anchor=\"middle\" font-size=\"11\"",
                             is_word ? chart->words[(int)tick] : number, count > 6 ? 12 : 16);
    }
}

static ff_mark placed(ff_mark mark, const axis *x, const axis *y)
{
    mark.x = LEFT + along(x, mark.x) * WIDE;
    mark.y = TOP + (1 - fmin(fmax(along(y, mark.y), 0), 1)) * HIGH;
    return mark;
}

static bool is_joined(const ff_mark *mark)
{
    return mark->kind == FF_MARK_GOOD && mark->curve >= 0 && isfinite(mark->x) && isfinite(mark->y);
}

void chart_print(FILE *stream, const ff_chart *chart, double left, double top)
{
    axis x = axis_for(chart, false), y = axis_for(chart, true);
    fprintf(stream, "<g transform=\"translate(%.0f %.0f)\">\n", left, top);
    print_ticks(stream, chart, &x, false);
    print_ticks(stream, chart, &y, true);
    fprintf(stream, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"none\" stroke=\"#606060\"/>\n",
            LEFT, TOP, WIDE, HIGH);
    chart_print_text(stream, LEFT + WIDE / 2.0, FF_CHART_HEIGHT - 12, "text-anchor=\"middle\"", chart->x_name,
                     44);
    chart_print_text(stream, -TOP - HIGH / 2.0, 16, "text-anchor=\"middle\" transform=\"rotate(-90)\"",
                     chart->y_name, 36);
    for (const ff_mark *it = chart->marks + 1; it < chart->marks + chart->count && !chart->words; it++)
        if (is_joined(it) && is_joined(it - 1) && it->curve == it[-1].curve) {
            ff_mark from = placed(it[-1], &x, &y), to = placed(*it, &x, &y);
            fprintf(stream, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\" stroke-width=\"1.5\"/>\n", from.x,
                    from.y, to.x, to.y, colour_of(it->curve));
        }
    for (const ff_mark *it = chart->marks; it < chart->marks + chart->count; it++)
        if (it->kind != FF_MARK_NONE && fabs(it->x) < 1e300 &&
            (isfinite(it->y) || it->kind == FF_MARK_FAILED))
            chart_print_mark(stream, placed(*it, &x, &y));
    fputs("</g>\n", stream);
}
