/* Contexts and their memory. */
#include "tests/reduce/support.h"

static void arrays_start_as_aligned_zeros_and_keep_what_is_uploaded(void **state)
{
    rig *on = *state;
    const int64_t n = 100003;
    const double *values = random_reals(on, n, false), *zeros = scratch(on, n, sizeof(double));
    double *array = put(on, NULL, n, sizeof(double));
    assert_int_equal((uintptr_t)array % 64, 0);
    assert_memory_equal(get_reals(on, array, n, false), zeros, n * sizeof(double));
    assert_ok(on, ff_array_upload(on->context, array, values, n * sizeof(double)));
    assert_ok(on, ff_array_clear(on->context, array, (n - 1) * sizeof(double)));
    const double *got = get_reals(on, array, n, false);
    assert_memory_equal(got, zeros, (n - 1) * sizeof(double));
    assert_same(got[n - 1], values[n - 1]);
}

static void an_array_that_cannot_fit_is_a_system_failure_and_the_context_lives_on(void **state)
{
    rig *on = *state;
    void *array;
    assert_status(on, ff_array_create(on->context, (size_t)1 << 63, &array), FF_SYSTEM_FAILED,
                  "out of memory");
    assert_null(array);
    assert_same(*get_reals(on, put_reals(on, (double[]){3}, 1, false), 1, false), 3);
}

static void bad_settings_are_refused(void **state)
{
    rig *on = *state;
    assert_refused(on, ff_context_set_threads(on->context, -1), "threads is -1");
    assert_refused(on, ff_context_set_method(on->context, (ff_method)3), "method is 3");
}

static void a_context_that_failed_says_why_and_refuses_work(void **state)
{
    (void)state;
    rig failed = {0};
    assert_int_equal(ff_context_create(&failed.context, (ff_context_kind)7), FF_BAD_INPUT);
    assert_refused(&failed, ff_context_wait(failed.context), "kind of context is 7");
    ff_context_destroy(failed.context);

    ff_status status = ff_context_create(&failed.context, FF_CUDA);
    if (!BUILT_WITH_CUDA)
        assert_refused(&failed, status, "without the CUDA Toolkit");
    else if (status != FF_OK)
        assert_status(&failed, status, FF_SYSTEM_FAILED, "no usable GPU");
    ff_context_destroy(failed.context);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_start_as_aligned_zeros_and_keep_what_is_uploaded),
        cmocka_unit_test(an_array_that_cannot_fit_is_a_system_failure_and_the_context_lives_on),
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(a_context_that_failed_says_why_and_refuses_work),
    };
    return run_on_context(argc, argv, tests, FF_LENGTH(tests));
}
