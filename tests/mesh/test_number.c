#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mesh/text/text.h"

static void numbers_take_no_more_digits_than_they_need(void **state)
{
    (void)state;
    assert_string_equal(number_text(0.1).text, "0.1");
    assert_string_equal(number_text(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(number_text(1.0 / 3).text, "0.3333333333333333");
    assert_string_equal(number_text(101325).text, "101325");
    assert_string_equal(number_text(-0.0).text, "-0");
    assert_string_equal(number_text(0x1p-1074).text, "5e-324");
    assert_string_equal(number_text(-INFINITY).text, "-inf");
}

static void any_finite_number_reads_back_exactly(void **state)
{
    (void)state;
    uint64_t bits = 1;
    for (int i = 0; i < 20000; i++) {
        bits = bits * 6364136223846793005u + 1442695040888963407u;
        double value;
        memcpy(&value, &bits, sizeof value);
        assert_true(!isfinite(value) || strtod(number_text(value).text, NULL) == value);
    }
}

/* Around the limits of 2^53 and 10^22, within which a shorter way is taken. */
static void any_spelling_is_rounded_as_the_c_library_rounds_it(void **state)
{
    (void)state;
    uint64_t bits = 1;
    for (int i = 0; i < 200000; i++) {
        bits = bits * 6364136223846793005u + 1442695040888963407u;
        char text[128];
        double value = (double)(int64_t)bits * pow(10, i % 61 - 48), read;
        snprintf(text, sizeof text, i % 3 == 0 ? "%.*f" : i % 3 == 1 ? "%.*E" : "%#.*g", i % 20, value);
        double expected = strtod(text, NULL);
        assert_ptr_equal(text_scan_number(text, &read), text + strlen(text));
        assert_memory_equal(&read, &expected, sizeof read);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_take_no_more_digits_than_they_need),
        cmocka_unit_test(any_finite_number_reads_back_exactly),
        cmocka_unit_test(any_spelling_is_rounded_as_the_c_library_rounds_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
