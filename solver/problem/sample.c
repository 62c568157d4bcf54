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

static void locate(const ff_places *places, int32_t first, int32_t count, double (*at)[3], int32_t *cell)
{
#pragma omp parallel for schedule(static) if (count > 20000)
    for (int32_t i = 0; i < count; i++) {
        int32_t index = places->index[first + i];
        if (places->faces)
            mesh_face_center(places->mesh, index, at[i]);
        else
            mesh_cell_center(places->mesh, index, at[i]);
        cell[i] = places->faces ? places->mesh->face_cells[index][0] : index;
    }
}

ff_status sample_places(const ff_value *value, ff_sign sign, const ff_places *places, double time,
                        double *out, ff_error *error)
{
    if (places->count == 0)
        return FF_OK;
    if (!places->index) /* a value of time alone */
        return sample_points(value, sign, &(ff_points){1, (const double[1][3]){{0}}, &(int32_t){0}, false}, 2,
                             NULL, time, out, error);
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

ff_status sample_region(const ff_ranks *ranks, const ff_value *where, const ff_places *places,
                        uint8_t **inside, ff_error *error)
{
    double *values = NULL;
    FF_TRY(FF_NEW(*inside, places->count, error));
    FF_TRY(FF_NEW(values, places->count, error));
    ff_status status = where ? sample_places(where, FF_ANY_SIGN, places, 0, values, error) : FF_OK;
    bool some = false;
    for (int32_t i = 0; i < places->count; i++) {
        (*inside)[i] = !where || values[i] != 0;
        some |= (*inside)[i];
    }
    free(values);
    FF_TRY(status);
    FF_TRY(collective_any(ranks, &some, error));
    if (where && !some)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s holds no cell's centre; make the region larger or the mesh finer", where->origin);
    return FF_OK;
}
