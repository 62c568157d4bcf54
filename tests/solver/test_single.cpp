/* The functions that are built from exact operations, in single precision, against the C library in double.
 */
#include "solver/numeric/functions.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

extern "C" {
#include <cmocka.h>
}

#include "tests/solver/draw.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

enum { TRIALS = 200000 };

static void assert_within(double units, real value, double exact)
{
    double off = fabs(lane(value, 0) / exact - 1) / FLT_EPSILON;
    if (!(off <= units))
        fail_msg("%.9g is %.3g units off %.9g", lane(value, 0), off, exact);
}

TEST(the_inverse_cube_root_is_within_two_units_in_the_last_place)
{
    dice seed = {{1}};
    for (int i = 0; i < TRIALS; i++) {
        float x = (float)draw_size(&seed, FLT_MIN * 2, FLT_MAX / 2);
        assert_within(2, inverse_cube_root(x), 1 / cbrt((double)x));
    }
}

TEST(exponential_and_logarithm_are_within_two_units_in_the_last_place)
{
    dice seed = {{4}};
    for (int i = 0; i < TRIALS; i++) {
        float x = (float)draw(&seed, -80, 80);
        float y = (float)(i % 2 ? draw_size(&seed, 1e-37, 1e37) : draw(&seed, 0.5, 2));
        assert_within(2, exponential(x), exp((double)x));
        if (y != 1)
            assert_within(2, logarithm(y), log((double)y));
    }
}

TEST(the_exponential_stays_finite_beyond_its_range)
{
    assert_within(2, exponential(INFINITY), exp(80.0));
    assert_within(2, exponential(-1e30f), exp(-80.0));
}

TEST(cosine_and_sine_are_right_to_round_off)
{
    dice seed = {{3}};
    for (int i = 0; i < TRIALS; i++) {
        float degrees = (float)draw(&seed, -1000, 1000);
        real cosine, sine;
        cosine_and_sine(degrees, &cosine, &sine);
        assert_true(fabs(lane(cosine, 0) - cos(degrees * M_PI / 180)) < 2 * FLT_EPSILON);
        assert_true(fabs(lane(sine, 0) - sin(degrees * M_PI / 180)) < 2 * FLT_EPSILON);
    }
}

TEST(a_product_is_not_rounded_before_it_is_added)
{
    float x = 1 + 0x1p-12f; /* whose square is 1 + 2^-11 + 2^-24 */
    assert_true(lane(multiply_add(x, x, -(1 + 0x1p-11f)), 0) == 0x1p-24);
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_inverse_cube_root_is_within_two_units_in_the_last_place),
        cmocka_unit_test(exponential_and_logarithm_are_within_two_units_in_the_last_place),
        cmocka_unit_test(the_exponential_stays_finite_beyond_its_range),
        cmocka_unit_test(cosine_and_sine_are_right_to_round_off),
        cmocka_unit_test(a_product_is_not_rounded_before_it_is_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
