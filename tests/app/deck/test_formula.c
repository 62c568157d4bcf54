#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "app/deck/formula_bounds.h"
#include "app/deck/formula_syntax.h"

static ff_status compile(ff_arena *arena, const char *text, unsigned allowed, ff_formula *formula,
                         ff_error *error)
{
    static ff_constant constants[] = {{"radius", .value = 0.5},
                                      {"sine", .value = -2},
                                      {"front", .variables = FF_IN_X | FF_IN_TIME, .text = "x-t"}};
    return formula_compile(arena, text, (ff_constant_list){3, constants}, allowed, formula, error);
}

/* At x = 2, y = 3, z = 5, t = 7. */
static double value_of(const char *text)
{
    ff_arena arena = {0};
    ff_formula formula;
    ff_error error;
    double value = 0;
    if (compile(&arena, text, FF_IN_SPACE | FF_IN_TIME, &formula, &error) != FF_OK)
        fail_msg("%s", error.message);
    assert_int_equal(formula_evaluate(&formula, 1, (const double[][3]){{2, 3, 5}}, 7, &value, &error), FF_OK);
    arena_destroy(&arena);
    return value;
}

static void formulas_follow_the_rules_of_mathematics(void **state)
{
    (void)state;
    const struct {
        const char *text;
        double value;
    } cases[] = {{"x + y * z - t", 10},
                 {"-x^2", -4},
                 {"2^3^2", 512},
                 {"x^-1", 0.5},
                 {"sine^2", 4},
                 {"1 - -x", 3},
                 {"2 * front^2 - front", 55},
                 {"1/2", 0.5},
                 {".5e1 + 1.", 6},
                 {"pi", M_PI},
                 {"log(exp(1))", 1},
                 {"sqrt (y^2 + 4^2)", 5},
                 {"if(x < radius, 1, 0.125)", 0.125},
                 {"if(1 < x && x <= 2, y, z)", 3},
                 {"x > 5 || y != 3", 0},
                 {"(0 < x) * (x < 3)", 1},
                 {"x == 2 ? 10 : y < 1 ? 20 : 30", 10},
                 {"min(t, x, y) + max(x, z)", 7},
                 {"mod(-x, y)", 1},
                 {"atan2(0, -1)", M_PI},
                 {"x +\n  y", 5}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        if (value_of(cases[i].text) != cases[i].value)
            fail_msg("%s is %.17g", cases[i].text, value_of(cases[i].text));
}

static void a_nan_is_passed_on_unless_its_branch_is_not_taken(void **state)
{
    (void)state;
    assert_true(isnan(value_of("max(0, sqrt(-x))")));
    assert_true(isnan(value_of("min(sqrt(-x), 0)")));
    assert_true(value_of("if(x < 0, sqrt(-x), 1)") == 1);
}

static void assert_refused(const char *text, const char *advice)
{
    ff_arena arena = {0};
    ff_formula formula;
    ff_error error = {""};
    if (compile(&arena, text, FF_IN_SPACE, &formula, &error) != FF_BAD_INPUT ||
        !strstr(error.message, advice))
        fail_msg("%.40s gave \"%s\"", text, error.message);
    arena_destroy(&arena);
}

static void what_would_be_misread_is_refused_with_what_to_write(void **state)
{
    (void)state;
    const char *cases[][2] = {{"1,5", "decimal point"},
                              {"2 * (1,5)", "decimal point"},
                              {"if(x < 1,5, 1, 2)", "takes 3 arguments, not 4"},
                              {"x = 0.5", "write =="},
                              {"0 < x < 0.2", "a < x && x < b"},
                              {"if(0 <= x + 1 <= 2, 1, 0)", "a < x && x < b"},
                              {"1.2x5", "'1.2x5' is not a number"},
                              {"1.2.3", "not a number"},
                              {"0x10", "not a number"},
                              {".nan", "not a number"},
                              {"101 325", "expected an operator"},
                              {"2 x", "expected an operator"},
                              {"x**2", "x^2"},
                              {"x < 1 and y < 1", "write &&"},
                              {"ln(x)", "is log"},
                              {"sqr(x)", "did you mean 'sqrt'"},
                              {"raduis", "did you mean 'radius'"},
                              {"x + t", "'t' cannot be used here"},
                              {"front", "'front' cannot be used here"},
                              {"x +", "it ends where"},
                              {"(x", "never closed"},
                              {"x)", "has no '('"},
                              {"min(x ? 1, 2 : 3)", "lacks its ':'"},
                              {"−1", "no plain ASCII"},
                              {"1e999", "too large"},
                              {"1/0", "infinite"},
                              {"sqrt(-1)", "not a number"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static void length_and_depth_have_limits(void **state)
{
    (void)state;
    static char text[10002];
    memset(text, '(', 201);
    assert_refused(text, "more than 200 deep");
    for (int i = 0; i < 10001; i++)
        text[i] = "x+"[i % 2];
    assert_refused(text, "at most 10000");
    text[9999] = '\0';
    assert_true(value_of(text) == 10000);
}

static void threads_evaluate_every_point(void **state)
{
    (void)state;
    enum { COUNT = 100003 };
    ff_arena arena = {0};
    ff_formula formula;
    ff_error error;
    static double at[COUNT][3], out[COUNT];
    for (int i = 0; i < COUNT; i++)
        at[i][1] = i;
    omp_set_num_threads(3);
    assert_int_equal(compile(&arena, "y * radius + t", FF_IN_SPACE | FF_IN_TIME, &formula, &error), FF_OK);
    assert_int_equal(formula.variables, FF_IN_Y | FF_IN_TIME);
    assert_int_equal(formula_evaluate(&formula, COUNT, (const double(*)[3])at, 1, out, &error), FF_OK);
    for (int i = 0; i < COUNT; i++)
        assert_true(out[i] == i * 0.5 + 1);
    arena_destroy(&arena);
}

static int draw(unsigned short seed[3], int count)
{
    return (int)(erand48(seed) * count);
}

/* Brackets are rare, so that precedence matters. */
static char *draw_formula(unsigned short seed[3], int depth, char *text)
{
    static const char *const atoms[] = {"x", "y",  "z",    "t",  "x",    "2",    "3",
                                        "0", ".5", "1e-1", "pi", "sine", "front"},
                             *const operators[] = {"+", "-",  "*", "/",  "^",  "+",  "-",  "*", "^",
                                                   "<", "<=", ">", ">=", "==", "!=", "&&", "||"};
    int kind = depth > 0 ? draw(seed, 10) : 0, functions = 0;
    if (kind == 0)
        return stpcpy(text, atoms[draw(seed, FF_LENGTH(atoms))]);
    if (kind == 1)
        return draw_formula(seed, depth - 1, stpcpy(text, "-"));
    if (kind == 2)
        return stpcpy(draw_formula(seed, depth - 1, stpcpy(text, "(")), ")");
    if (kind > 5) {
        text = draw_formula(seed, depth - 1, text);
        if (kind == 6)
            text = draw_formula(seed, depth - 1, stpcpy(text, "?"));
        return draw_formula(seed, depth - 1,
                            stpcpy(text, kind == 6 ? ":" : operators[draw(seed, FF_LENGTH(operators))]));
    }
    while (ff_functions[functions].name)
        functions++;
    const ff_function *function = ff_functions + draw(seed, functions);
    text = stpcpy(text, function->name);
    int count = function->of_one ? 1 : function->of_two ? 2 : function->of_three ? 3 : 1 + draw(seed, 4);
    for (int i = 0; i < count; i++)
        text = draw_formula(seed, depth - 1, stpcpy(text, i ? "," : "("));
    return stpcpy(text, ")");
}

/* Gives whether it knew any. Corners lie on halves, where the steps and poles are. */
static bool check_bounds(unsigned short seed[3], const ff_formula *formula)
{
    enum { POINTS = 24 };
    double low[3], high[3], at[POINTS][3], values[POINTS];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = 0.5 * (draw(seed, 13) - 6);
        high[axis] = low[axis] + (const double[]){0, 1e-9, 0.1, 0.5, 4}[draw(seed, 5)];
        for (int i = 0; i < POINTS; i++)
            at[i][axis] = i < 8 ? (i >> axis & 1 ? high : low)[axis]
                                : fmin(low[axis] + erand48(seed) * (high[axis] - low[axis]), high[axis]);
    }
    ff_interval bounds = formula_bounds(formula, low, high, (ff_interval){0.7, 0.7});
    assert_int_equal(formula_evaluate(formula, POINTS, (const double(*)[3])at, 0.7, values, &(ff_error){""}),
                     FF_OK);
    for (int i = 0; i < POINTS && !isnan(bounds.low); i++)
        if (!(bounds.low <= values[i] && values[i] <= bounds.high))
            fail_msg("%s is %.17g at (%g, %g, %g), outside [%.17g, %.17g]", formula->text, values[i],
                     at[i][0], at[i][1], at[i][2], bounds.low, bounds.high);
    return !isnan(bounds.low);
}

static void bounds_hold_every_value_in_their_box(void **state)
{
    (void)state;
    unsigned short seed[3] = {1, 2, 3};
    int known = 0, tried = 0;
    for (int i = 0; i < 4000; i++) {
        char text[8192];
        ff_arena arena = {0};
        ff_formula formula;
        draw_formula(seed, 1 + i % 4, text);
        bool is_sound = compile(&arena, text, FF_IN_SPACE | FF_IN_TIME, &formula, &(ff_error){""}) == FF_OK;
        for (int box = 0; is_sound && box < 12; box++, tried++)
            known += check_bounds(seed, &formula);
        arena_destroy(&arena);
    }
    assert_true(tried > 30000 && known > tried / 2);
}

static void bounds_rule_out_a_box_beside_each_usual_region(void **state)
{
    (void)state;
    const char *regions[] = {"(x - 9)^2 + (y - 1)^2 < radius^2",
                             "sqrt((x - 9)^2 + y^2) <= 6",
                             "x > 0 && x < 1 || y > 4",
                             "max(abs(x), abs(y)) < 1.9",
                             "if(x < 1, 1, 0)",
                             "exp(-x^2) > 0.1",
                             "mod(x, 10) > 5",
                             "atan2(y, x) < 0",
                             "cos(0.3) * x - sin(0.3) * y == 9"};
    for (int i = 0; i < FF_LENGTH(regions); i++) {
        ff_arena arena = {0};
        ff_formula formula;
        assert_int_equal(compile(&arena, regions[i], FF_IN_SPACE, &formula, &(ff_error){""}), FF_OK);
        ff_interval bounds = formula_bounds(&formula, (const double[]){2, 1, 0}, (const double[]){2.5, 3, 0},
                                            (ff_interval){0, 0});
        assert_true(bounds.low == 0 && bounds.high == 0);
        arena_destroy(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_hold_every_value_in_their_box),
        cmocka_unit_test(bounds_rule_out_a_box_beside_each_usual_region),
        cmocka_unit_test(formulas_follow_the_rules_of_mathematics),
        cmocka_unit_test(a_nan_is_passed_on_unless_its_branch_is_not_taken),
        cmocka_unit_test(what_would_be_misread_is_refused_with_what_to_write),
        cmocka_unit_test(length_and_depth_have_limits),
        cmocka_unit_test(threads_evaluate_every_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
