/* A new number for a boundary of a case that is loaded, which a coupled program may give at every step. */
#include <string.h>

#include "app/case/steps.h"

/* The others turn the stream, or decide whether a sealed room is at rest. */
static const ff_input_set independent = FF_SET(DENSITY) | FF_SET(PRESSURE) | FF_SET(TEMPERATURE) |
                                        FF_SET(TOTAL_PRESSURE) | FF_SET(TOTAL_TEMPERATURE) | FF_SET(LEVEL) |
                                        FF_SET(DISCHARGE) | FF_SET(CONCENTRATION) | FF_SET(HEAT_FLUX);

static ff_status evaluate_constant(const ff_value *value, const ff_points *points, double time, double *out,
                                   ff_error *error)
{
    (void)time, (void)error;
    for (int32_t i = 0; i < points->count; i++)
        out[i] = value->constant;
    return FF_OK;
}

/* A steady run takes its references from a far field, and single precision judges the range of all values. */
static bool may_renew(const ff_problem *problem, const ff_condition *condition, int input, double number)
{
    ff_sign sign = ff_inputs[input].sign;
    if (problem->steady &&
        (input == FF_INPUT_HEAT_FLUX || problem->model->boundary_types[condition->type].takes_state))
        return false;
    return (independent & FF_BIT(input)) && problem->numerics.precision == FF_DOUBLE_PRECISION &&
           (number > 0 || sign == FF_ANY_SIGN || (number == 0 && sign == FF_NOT_NEGATIVE));
}

/* Renews the constants that were read from the place `old`, and counts them. */
static int renew(ff_problem *problem, const char *old, const char *origin, double number)
{
    int count = 0;
    for (const ff_boundary *it = problem->boundaries; it < problem->boundaries + problem->boundary_count;
         it++)
        for (const ff_condition *condition = it->conditions; condition < it->conditions + it->condition_count;
             condition++)
            for (int input = 0; input < FF_INPUT_COUNT; input++) {
                ff_value *value = (ff_value *)condition->given.of[input];
                if (!value || !value->is_constant || strcmp(value->origin, old) != 0 ||
                    !may_renew(problem, condition, input, number))
                    continue;
                *value = (ff_value){.origin = origin,
                                    .same_everywhere = true,
                                    .is_constant = true,
                                    .constant = number,
                                    .evaluate = evaluate_constant};
                count++;
            }
    return count;
}

ff_status case_renew_constant(ff_case *loaded, const char *setting, const ff_node **node, const char **was,
                              ff_error *error)
{
    const char *equals = strchr(setting, '='), *key, *origin;
    double number;
    ff_node *found;
    *was = NULL;
    if (!equals || strstr(setting, "boundaries.") != setting || !text_to_number(equals + 1, &number))
        return FF_OK;
    FF_TRY(arena_print(case_arena(loaded), &key, error, "%.*s", (int)(equals - setting), setting));
    if (tree_find(loaded->deck->root, key, &found, error) != FF_OK || found->kind != FF_NODE_TEXT)
        return FF_OK;
    ff_node renewed = *found;
    renewed.place = (ff_place){0};
    FF_TRY(arena_print(case_arena(loaded), &renewed.place.source, error, "--set %s", setting));
    FF_TRY(arena_print(case_arena(loaded), &renewed.text, error, "%s", equals + 1));
    FF_TRY(arena_print(case_arena(loaded), &origin, error, "%s", node_label(&renewed).text));
    if (renew(&loaded->problem, node_label(found).text, origin, number) == 0)
        return FF_OK;
    *was = found->text;
    *found = renewed;
    *node = found;
    return FF_OK;
}
