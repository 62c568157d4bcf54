#include "app/sweep/values.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "mesh/text/text.h"

enum { START, END, STEP, PARTS };

/* Whole numbers up to this, and their differences, are exact in a double. */
static const double most_units = 1e15;

static double decimal(double units, int exponent)
{
    char text[64];
    double value = NAN;
    snprintf(text, sizeof text, "%.0fe%d", units + 0, exponent);
    text_to_number(text, &value);
    return value;
}

/* A range is counted in whole units of its last decimal place, so each value is what a user would type. */
static bool find_units(const double parts[PARTS], double units[PARTS], int *exponent)
{
    double greatest = fmax(fmax(fabs(parts[START]), fabs(parts[END])), fabs(parts[STEP]));
    for (*exponent = (int)floor(log10(greatest)); greatest / pow(10, *exponent) < most_units; --*exponent) {
        bool is_exact = true;
        for (int i = 0; i < PARTS; i++) {
            units[i] = round(parts[i] / pow(10, *exponent));
            is_exact &= decimal(units[i], *exponent) == parts[i];
        }
        if (is_exact)
            return true;
    }
    return false;
}

static bool read_parts(const char *item, double parts[PARTS])
{
    for (int i = 0; i < PARTS; i++) {
        if (!(item = text_scan_number(item + strspn(item, " "), &parts[i])))
            return false;
        item += strspn(item, " ");
        if (*item != ':')
            return *item == '\0';
        item++;
    }
    return false;
}

/* MATLAB and Julia put the step in the middle. */
static bool has_step_in_middle(const double units[PARTS])
{
    double steps = fabs((units[END] - units[START]) / units[STEP]);
    double others = (units[STEP] - units[START]) / units[END];
    return steps != floor(steps) && isfinite(others) && others > steps && others == floor(others);
}

static ff_status refuse_count(ff_error *error)
{
    return FF_FAIL(error, FF_BAD_INPUT, "a sweep has at most %d cases; take a longer step, or split it",
                   FF_MAX_CASES);
}

static ff_status add_range(ff_arena *arena, const char *item, ff_values *values, ff_error *error)
{
    double parts[PARTS] = {[STEP] = 1}, units[PARTS];
    int exponent;
    if (!read_parts(item, parts) || parts[STEP] == 0)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "'%.100s' is no range; write FIRST:LAST:STEP, as in 0:10:2, with a step that is not 0",
                       item);
    double span = parts[END] - parts[START];
    if (fabs(span / parts[STEP]) > FF_MAX_CASES)
        return refuse_count(error);
    if (!find_units(parts, units, &exponent))
        return FF_FAIL(error, FF_BAD_INPUT, "the range '%.100s' needs more than 15 digits; round its step",
                       item);
    double steps = floor(fabs((units[END] - units[START]) / units[STEP]));
    if ((steps == 0 && span != 0) || (span > 0 && parts[STEP] < 0) || has_step_in_middle(units))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "steps of %g do not lead from %g to %g; a range is FIRST:LAST:STEP, as in 0:10:2",
                       parts[STEP], parts[START], parts[END]);
    for (int i = 0; i <= steps; i++) {
        const char *text;
        double value = decimal(units[START] + i * copysign(units[STEP], span), exponent);
        FF_TRY(arena_print(arena, &text, error, "%s", number_text(value).text));
        FF_TRY(FF_APPEND(*values, text, error));
    }
    return FF_OK;
}

/* At the next comma outside brackets and quotes; NULL if those do not pair. A quote opens only before a word.
 */
static const char *item_end(const char *c)
{
    int depth = 0;
    for (char last = ','; *c && (*c != ',' || depth > 0); last = *c == ' ' ? last : *c, c++) {
        if (strchr("\"'", *c) && strchr(",:[{", last) && !(c = strchr(c + 1, *c)))
            return NULL;
        if ((depth += (strchr("[{(", *c) != NULL) - (strchr("]})", *c) != NULL)) < 0)
            return NULL;
    }
    return depth == 0 ? c : NULL;
}

static ff_status add_item(ff_arena *arena, const char *start, const char *end, ff_values *values,
                          ff_error *error)
{
    const char *item;
    start += strspn(start, " ");
    while (end > start && end[-1] == ' ')
        end--;
    if (end <= start)
        return FF_FAIL(error, FF_BAD_INPUT, "value %zu is empty; put one comma between values, and no space",
                       values->count + 1);
    FF_TRY(arena_print(arena, &item, error, "%.*s", (int)(end - start), start));
    const char *rest = text_scan_number(item, &(double){0});
    FF_TRY(rest && rest[strspn(rest, " ")] == ':' ? add_range(arena, item, values, error)
                                                  : FF_APPEND(*values, item, error));
    return values->count > FF_MAX_CASES ? refuse_count(error) : FF_OK;
}

static ff_status parse(ff_arena *arena, const char *written, const char **key, ff_values *values,
                       ff_error *error)
{
    const char *end = strchr(written, '=');
    if (!end || end == written)
        return FF_FAIL(error, FF_BAD_INPUT, "write a name and its values, as NAME=0,2,4 or as NAME=0:10:2");
    FF_TRY(arena_print(arena, key, error, "%.*s", (int)(end - written), written));
    for (const char *start; *end;) {
        if (!(end = item_end(start = end + 1)))
            return FF_FAIL(error, FF_BAD_INPUT, "the brackets or quotes in '%.100s' do not pair", start);
        FF_TRY(add_item(arena, start, end, values, error));
    }
    return FF_OK;
}

ff_status values_parse(ff_arena *arena, const char *option, const char *written, const char **key,
                       ff_values *values, ff_error *error)
{
    ff_status status = parse(arena, written, key, values, error);
    if (status != FF_OK)
        ff_error_prefix(error, "%s %.200s: ", option, written);
    return status;
}
