#include "solver/problem/sample.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A formula that runs down to 0 in time, as 0.3 - 0.1 * t does, may end this far below it. */
static const double ramp_rounding = 1e-9;

ff_input input_base(int input)
{
    while (!ff_inputs[input].name)
        input--;
    return (ff_input)input;
}

/* What the number fails to be, or NULL. */
static const char *flaw_of(double number, ff_sign sign)
{
    if (!isfinite(number))
        return "must be a finite number";
    if (sign == FF_POSITIVE && number <= 0)
        return "must be positive";
    return sign == FF_NOT_NEGATIVE && number < 0 ? "must not be negative" : NULL;
}

static ff_number_text text_of(double number)
{
    ff_number_text text = {"NaN"};
    if (!isnan(number))
        snprintf(text.text, sizeof text.text, "%g", number);
    return text;
}

ff_status sample_points(const ff_value *value, ff_sign sign, const ff_points *points, int dimension,
                        const int32_t *numbers, double time, double *out, ff_error *error)
{
    FF_TRY(value->evaluate(value, points, time, out, error));
    int32_t bad = INT32_MAX;
#pragma omp parallel for reduction(min : bad) if (points->count > 100000)
    for (int32_t i = 0; i < points->count; i++) {
        if (value->varies_in_time && sign == FF_NOT_NEGATIVE && out[i] < 0 && out[i] > -ramp_rounding)
            out[i] = 0;
        if (flaw_of(out[i], sign) && i < bad)
            bad = i;
    }
    if (bad == INT32_MAX)
        return FF_OK;
    char when[48] = "";
    if (value->varies_in_time)
        snprintf(when, sizeof when, " and t = %g", time);
    return FF_FAIL(error, FF_BAD_INPUT, "%s %s, but is %s at %s%s (cell %d)", value->origin,
                   flaw_of(out[bad], sign), text_of(out[bad]).text,
                   place_text(points->at[bad], dimension).text, when,
                   numbers ? numbers[points->cell[bad]] : points->cell[bad]);
}

ff_status sample_check_table(const ff_value *value, ff_sign sign, ff_error *error)
{
    const ff_table *table = value->table;
    for (int32_t row = 0; row < table->count; row++) {
        const char *flaw = flaw_of(table->value[row], sign);
        if (flaw)
            return FF_FAIL(error, FF_BAD_INPUT, "%s %s, but its table has %s in row %d, at t = %g",
                           value->origin, flaw, text_of(table->value[row]).text, row + 1, table->time[row]);
    }
    return FF_OK;
}

static void locate_one(const ff_places *places, int32_t place, double at[3], int32_t *cell)
{
    int32_t index = places->index[place];
    if (places->faces)
        mesh_face_center(places->mesh, index, at);
    else
        mesh_cell_center(places->mesh, index, at);
    *cell = places->faces ? places->mesh->face_cells[index][0] : index;
}

static void locate(const ff_places *places, int32_t first, int32_t count, double (*at)[3], int32_t *cell)
{
#pragma omp parallel for schedule(static) if (count > 20000)
    for (int32_t i = 0; i < count; i++)
        locate_one(places, first + i, at[i], cell + i);
}

static ff_status sample_once(const ff_value *value, ff_sign sign, const ff_places *places, double time,
                             double *out, ff_error *error)
{
    double at[1][3] = {{0}};
    int32_t cell = 0;
    if (places->index)
        locate_one(places, 0, at[0], &cell);
    FF_TRY(sample_points(value, sign, &(ff_points){1, (const double(*)[3])at, &cell, false},
                         places->mesh->dimension, places->index ? places->mesh->part.number : NULL, time, out,
                         error));
    for (int32_t i = 1; i < places->count; i++)
        out[i] = out[0];
    return FF_OK;
}

ff_status sample_places(const ff_value *value, ff_sign sign, const ff_places *places, double time,
                        double *out, ff_error *error)
{
    if (places->count == 0)
        return FF_OK;
    if (value->same_everywhere || !places->index)
        return sample_once(value, sign, places, time, out, error);
    int32_t room = places->count < FF_SAMPLE_CHUNK ? places->count : FF_SAMPLE_CHUNK;
    FF_SCOPED int32_t *cell = NULL;
    FF_SCOPED double(*at)[3] = NULL;
    FF_TRY(FF_NEW(at, room, error));
    FF_TRY(FF_NEW(cell, room, error));
    for (int32_t first = 0; first < places->count; first += room) {
        ff_points points = {places->count - first < room ? places->count - first : room,
                            (const double(*)[3])at, cell, false};
        locate(places, first, points.count, at, cell);
        FF_TRY(sample_points(value, sign, &points, places->mesh->dimension, places->mesh->part.number, time,
                             out + first, error));
    }
    return FF_OK;
}
