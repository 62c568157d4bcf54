/* Line charts in SVG, with no knowledge of what they show. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum { FF_CHART_WIDTH = 400, FF_CHART_HEIGHT = 300, FF_CHART_COLOURS = 10 };

typedef struct {
    double x, y; /* a mark without a y stands on the lower axis, and one without an x is left out */
    int curve;   /* the marks of one follow each other, and good neighbours are joined; -1 for none */
    enum { FF_MARK_GOOD, FF_MARK_DOUBTFUL, FF_MARK_FAILED, FF_MARK_NONE } kind;
    const char *label; /* shown under the pointer */
} ff_mark;

typedef struct {
    const char *x_name, *y_name;
    const char *const *words; /* that x counts, from 0; or NULL */
    int word_count;
    const ff_mark *marks;
    int count;
} ff_chart;

/* With its top left corner there. */
void chart_print(FILE *stream, const ff_chart *chart, double left, double top);

/* At that place in the picture. */
void chart_print_mark(FILE *stream, ff_mark mark);

/* `style` is attributes. Any bytes stay text, and only the first `most` letters are shown. */
void chart_print_text(FILE *stream, double x, double y, const char *style, const char *text, int most);
