/* Any text as a formula. */
#include "app/deck/formula.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ff_constant constants[] = {
        {"a", .value = 0.5}, {"sine", .value = -2}, {"r", .variables = FF_IN_X, .text = "x+a"}};
    ff_arena arena = {0};
    ff_formula formula;
    ff_error error;
    char *text = strndup((const char *)data, size);
    if (formula_compile(&arena, text, (ff_constant_list){3, constants}, FF_IN_SPACE | FF_IN_TIME, &formula,
                        &error) == FF_OK) {
        /* A formula that could assign, or keep anything, would differ the second time. */
        double out[2];
        REQUIRE(formula_evaluate(&formula, 2, (const double[][3]){{1, 2, 3}, {1, 2, 3}}, 4, out, &error) ==
                FF_OK);
        REQUIRE(out[0] == out[1] || (isnan(out[0]) && isnan(out[1])));
    }
    free(text);
    arena_destroy(&arena);
    return 0;
}
