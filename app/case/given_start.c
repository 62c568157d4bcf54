/* A program's arrays as the initial values, so that they decide all that the deck's would. */
#include "app/case/steps.h"
#include "solver/problem/sample.h"

typedef struct {
    const ff_mesh *mesh;
    const double *values;
} by_cell;

static ff_status evaluate_by_cell(const ff_value *value, const ff_points *points, double time, double *out,
                                  ff_error *error)
{
    (void)time, (void)error;
    const by_cell *array = value->context;
    for (int32_t i = 0; i < points->count; i++)
        out[i] = array->values[mesh_cell_number(array->mesh, points->cell[i])];
    return FF_OK;
}

static ff_status make_value(ff_case *loaded, ff_input input, const double *values, const ff_value **value,
                            ff_error *error)
{
    ff_value *made;
    by_cell *array;
    FF_TRY(ARENA_NEW(case_arena(loaded), made, 1, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), array, 1, error));
    *array = (by_cell){&loaded->mesh, values};
    bool is_uniform = true;
    for (int32_t cell = 1; is_uniform && cell < mesh_whole_cells(&loaded->mesh); cell++)
        is_uniform = values[cell] == values[0];
    *made = (ff_value){.same_everywhere = is_uniform,
                       .is_constant = is_uniform,
                       .constant = is_uniform ? values[0] : 0,
                       .evaluate = evaluate_by_cell,
                       .context = array};
    *value = made;
    return arena_print(case_arena(loaded), &made->origin, error, "the %s that was set",
                       ff_inputs[input].name);
}

ff_status take_given_start(const ff_given_start *start, ff_case *loaded, ff_error *error)
{
    const ff_value **initial = loaded->problem.initial.of;
    for (int input = 0; start->inputs && input < FF_INPUT_COUNT; input++) {
        ff_input base = input_base(input);
        if (start->of[input])
            FF_TRY(make_value(loaded, base, start->of[input], &initial[input], error));
        else if (!((start->inputs | FF_TURBULENCE_INPUTS) & FF_BIT(base)))
            initial[input] = NULL;
        else if (!initial[input] && (int)base == input && start->inputs & FF_BIT(base))
            return FF_FAIL(error, FF_BAD_INPUT,
                           "the fields that were set need the deck's initial.%s beside them",
                           ff_inputs[base].name);
    }
    return FF_OK;
}
