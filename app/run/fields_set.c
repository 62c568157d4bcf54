/* The fields that are given become inputs, as those of `initial` are, and the present state supplies the
 * rest.
 */
#include <math.h>
#include <string.h>

#include "app/run/amend.h"
#include "app/run/fields.h"
#include "app/text/json.h"
#include "mesh/text/suggest.h"
#include "solver/problem/sample.h"

typedef struct {
    ff_run *run;
    const faceflux_array *given[FF_INPUT_COUNT];
    ff_input_set kept;
    double *rows[FF_INPUT_COUNT];
    bool *is_changed;
    ff_field_room present;
    ff_given_fields fields;
    bool changes_velocity;
    ff_given_start start;
} setting;

static void setting_destroy(setting *self)
{
    for (int input = 0; input < FF_INPUT_COUNT; input++)
        free(self->rows[input]), free(self->start.of[input]);
    free(self->is_changed);
    free(self->present.items);
}

static ff_input_set settable(const ff_model *model)
{
    return model->initial & ~(FF_SET(MACH) | FF_SET(ANGLE_OF_ATTACK) | FF_TURBULENCE_INPUTS);
}

static ff_status find_input(const ff_model *model, const char *name, int *input, ff_error *error)
{
    const char *names[FF_INPUT_COUNT];
    int count = 0;
    for (*input = 0; *input < FF_INPUT_COUNT; ++*input) {
        if (!(settable(model) & FF_BIT(*input)))
            continue;
        if (strcmp(name, ff_inputs[*input].name) == 0)
            return FF_OK;
        names[count++] = ff_inputs[*input].name;
    }
    ff_error_set(error, "'%.200s' is no field that %s can be given", name, model->name);
    suggest_append(error, name, "it takes", names, count, sizeof names[0]);
    return FF_BAD_INPUT;
}

static ff_status check_array(const ff_run *run, int input, const faceflux_array *array, ff_error *error)
{
    const ff_input_info *info = &ff_inputs[input];
    const ff_share *cells = &run->simulation.cells;
    int dimension = run->loaded->mesh.dimension;
    if (!array->values || (array->rows != 1 && array->rows != cells->count) ||
        (info->vector ? array->width != 3 && array->width != dimension : array->width != 1))
        return FF_FAIL(error, FF_BAD_INPUT, "%s needs %d rows, or one for all cells, of %s; not %lld of %d",
                       info->name, cells->count,
                       !info->vector    ? "1 number"
                       : dimension == 2 ? "2 or 3 numbers"
                                        : "3 numbers",
                       (long long)(array->values ? array->rows : 0), array->width);
    for (int64_t i = 0; i < array->rows * array->width; i++) {
        double value = array->values[i];
        const char *must = !isfinite(value)                             ? "be finite"
                           : info->sign == FF_POSITIVE && value <= 0    ? "be above 0"
                           : info->sign == FF_NOT_NEGATIVE && value < 0 ? "be 0 or more"
                           : i % array->width >= dimension && value != 0
                               ? "have no third component on a 2D mesh"
                               : NULL;
        int64_t row = i / array->width;
        if (must)
            return FF_FAIL(error, FF_BAD_INPUT, "%s must %s, but is %g in cell %lld", info->name, must, value,
                           (long long)(cells->rows ? cells->rows[row].number : row));
    }
    return FF_OK;
}

/* Of `order`, the state needs `needed`. What is not given is kept, the first ones first. */
static ff_status complete(setting *self, const ff_input *order, int count, int needed, const char *rule,
                          ff_error *error)
{
    if (!(settable(self->run->loaded->problem.model) & FF_BIT(order[0])))
        return FF_OK;
    for (int i = 0; i < count; i++)
        needed -= self->given[order[i]] != NULL;
    for (int i = 0; i < count && needed > 0; i++)
        if (!self->given[order[i]]) {
            self->kept |= FF_BIT(order[i]);
            needed--;
        }
    return needed == 0 ? FF_OK : FF_FAIL(error, FF_BAD_INPUT, "give only %s", rule);
}

static ff_status take_arrays(setting *self, int count, const char *const *names, const faceflux_array *fields,
                             ff_error *error)
{
    for (int i = 0; i < count; i++) {
        int input;
        FF_TRY(find_input(self->run->loaded->problem.model, names[i], &input, error));
        if (self->given[input])
            return FF_FAIL(error, FF_BAD_INPUT, "%s is given twice", names[i]);
        FF_TRY(check_array(self->run, input, &fields[i], error));
        self->given[input] = &fields[i];
    }
    FF_TRY(complete(self, (ff_input[]){FF_INPUT_PRESSURE, FF_INPUT_DENSITY, FF_INPUT_TEMPERATURE}, 3, 2,
                    "two of density, pressure and temperature: the gas law sets the third", error));
    FF_TRY(
        complete(self, (ff_input[]){FF_INPUT_DEPTH, FF_INPUT_LEVEL}, 2, 1, "one of depth and level", error));
    FF_TRY(complete(self, (ff_input[]){FF_INPUT_VELOCITY}, 1, 1, "one velocity", error));
    return FF_NEW(self->is_changed, self->run->simulation.cells.count, error);
}

static ff_status fill_rows(setting *self, int input, const faceflux_array *present, ff_error *error)
{
    const faceflux_array *source = self->given[input] ? self->given[input] : present;
    for (int axis = 0; axis < (ff_inputs[input].vector ? self->run->loaded->mesh.dimension : 1); axis++) {
        FF_TRY(FF_NEW(self->rows[input + axis], present->rows, error));
        double *row = self->rows[input + axis];
        self->fields.of[input + axis] = row;
        for (int64_t i = 0; i < present->rows; i++) {
            row[i] = source->values[(source->rows == 1 ? 0 : i) * source->width + axis];
            bool differs = row[i] != present->values[i * present->width + axis];
            self->is_changed[i] |= differs;
            self->changes_velocity |= differs && input == FF_INPUT_VELOCITY;
        }
    }
    return FF_OK;
}

/* Collective. Every rank gets all cells' values, since a case is judged by its neighbours' too. */
static ff_status gather(const ff_run *run, const double *own, double **whole, ff_error *error)
{
    const ff_share *cells = &run->simulation.cells;
    int32_t count = mesh_whole_cells(&run->loaded->mesh);
    FF_TRY(FF_ON_ALL(cells->ranks, FF_NEW(*whole, count, error), error));
    for (int32_t i = 0; i < cells->count; i++)
        (*whole)[cells->rows ? cells->rows[i].number : i] = own[i];
    ranks_sum(cells->ranks, (int64_t *)*whole, count); /* of bits, with zeros from all other ranks */
    return FF_OK;
}

/* What is kept, and is still the deck's own value, stays that. */
static ff_status start_again(setting *self, ff_error *error)
{
    ff_run *run = self->run;
    for (int input = 0; input < FF_INPUT_COUNT; input++) {
        if (!self->rows[input])
            continue;
        self->start.inputs |= FF_BIT(input_base(input));
        bool is_stated = run->loaded->problem.initial.of[input] && !run->request.deck.start.of[input];
        if (self->given[input_base(input)] || !is_stated)
            FF_TRY(gather(run, self->rows[input], &self->start.of[input], error));
    }
    return amend_start(run, &self->start, error);
}

static ff_status go_on(setting *self, ff_error *error)
{
    ff_run *run = self->run;
    if (self->changes_velocity && run->loaded->problem.model->staggered)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "with terrain below the cell, water's velocity belongs to the faces, and can be set only "
            "in place of the deck's initial one; for one height a cell, give the bed a `resolution` "
            "as large as the cells");
    FF_TRY(run_begin(run, error));
    self->fields.is_changed = self->is_changed;
    FF_TRY(solver_set_fields(run->simulation.solver, &self->fields, run->simulation.state, error));
    run->recorder.is_frame_stale = true;
    return amend_conclude(run, true, error);
}

ff_status fields_set(ff_run *run, int count, const char *const *names, const faceflux_array *fields,
                     ff_error *error)
{
    ff_simulation *simulation = &run->simulation;
    FF_SCOPED_BY(setting_destroy) setting self = {.run = run};
    FF_TRY(amend_require_sound(run, error));
    FF_TRY(FF_ON_ALL(simulation->ranks, take_arrays(&self, count, names, fields, error), error));
    for (int input = 0; input < FF_INPUT_COUNT; input++) {
        faceflux_array present;
        if (!self.given[input] && !(self.kept & FF_BIT(input)))
            continue;
        FF_TRY(fields_get(run, ff_inputs[input].name, &self.present, &present, error));
        FF_TRY(FF_ON_ALL(simulation->ranks, fill_rows(&self, input, &present, error), error));
    }
    int64_t changed[] = {memchr(self.is_changed, true, (size_t)simulation->cells.count) != NULL,
                         self.changes_velocity};
    ranks_sum(simulation->ranks, changed, FF_LENGTH(changed));
    self.changes_velocity = changed[1] > 0;
    if (!changed[0])
        return FF_OK;
    FF_TRY(amend_is_at_start(run) ? start_again(&self, error) : go_on(&self, error));
    for (int i = 0; i < count; i++)
        changes_add(simulation->changes, simulation->position.step, names[i], json_string("as computed"),
                    json_string("as the program gave it"));
    return FF_OK;
}
