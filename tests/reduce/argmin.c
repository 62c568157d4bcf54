#include "tests/reduce/support.h"

typedef enum { DISTINCT, TIED, ZEROS, INFINITE, SOME_NAN, VALUE_PATTERNS } value_pattern;

static double *random_values(rig *on, value_pattern pattern, int64_t n)
{
    double *values = random_reals(on, n, false);
    for (int64_t i = 0; i < n; i++)
        if (pattern == TIED)
            values[i] = -1 - (double)random_below(on, 3) * 0x1p-21 - (double)random_below(on, 3) * 0x1p-52;
        else if (pattern == ZEROS)
            values[i] = random_below(on, 2) ? fabs(values[i]) : copysign(0, values[i]);
        else if (pattern == INFINITE)
            values[i] = INFINITY;
    if (pattern == SOME_NAN)
        sprinkle_special_values(on, values, n, 30);
    return values;
}

/* First the least value, then the least key that has it. */
static void assert_least(ff_least got, const double *values, const int32_t *keys, int64_t from, int64_t to)
{
    double least = INFINITY;
    for (int64_t i = from; i < to && !isnan(least); i++)
        least = values[i] >= least ? least : values[i];
    int64_t winner = -1;
    for (int64_t i = from; i < to; i++)
        if ((isnan(values[i]) || values[i] == least) && (winner < 0 || (keys && keys[i] < keys[winner])))
            winner = i;
    assert_same(got.value, values[winner]);
    assert_int_equal(got.key, keys ? keys[winner] : winner);
}

static void check_argmin(rig *on, value_pattern pattern, int64_t n, int64_t block, bool keyed)
{
    const double *values = random_values(on, pattern, n), *shared = put_reals(on, values, n, false);
    int32_t *keys = keyed ? random_map(on, DISTINCT_KEYS, n).z : NULL;
    for (int64_t i = 0; keys && i < n; i++)
        keys[i] -= (int32_t)(n / 2);
    const int32_t *shared_keys = keys ? put(on, keys, n, sizeof *keys) : NULL;
    int64_t blocks = (n + block - 1) / block;
    ff_least *least = put(on, NULL, blocks + 1, sizeof(ff_least));
    assert_ok(on, ff_argmin(on->context, n, shared, shared_keys, &least[blocks]));
    assert_ok(on, ff_argmin_blocks(on->context, n, shared, shared_keys, block, least));
    const ff_least *got = get(on, least, blocks + 1, sizeof(ff_least));
    for (int64_t i = 0; i < blocks; i++)
        assert_least(got[i], values, keys, i * block, (i + 1) * block < n ? (i + 1) * block : n);
    assert_least(got[blocks], values, keys, 0, n);
    release_arrays(on);
}

static void blocks_of_every_edge_length_give_nan_or_the_least_value_with_the_lowest_key(void **state)
{
    for (value_pattern pattern = 0; pattern < VALUE_PATTERNS; pattern++)
        for (const int *length = edge_lengths; *length; length++) {
            check_argmin(*state, pattern, 3 * *length + random_below(*state, 700), *length, pattern % 2);
            check_argmin(*state, pattern, *length, 1 + random_below(*state, 2 * *length), !(pattern % 2));
        }
}

static void large_blocks_give_the_same(void **state)
{
    for (value_pattern pattern = 0; pattern < VALUE_PATTERNS; pattern++)
        check_argmin(*state, pattern, 1200007, 500000, pattern % 2);
}

static void no_values_give_infinity_and_no_key(void **state)
{
    rig *on = *state;
    ff_least *least = put(on, NULL, 1, sizeof(ff_least));
    assert_ok(on, ff_argmin(on->context, 0, NULL, NULL, least));
    assert_ok(on, ff_argmin_blocks(on->context, 0, NULL, NULL, 4, NULL));
    const ff_least *got = get(on, least, 1, sizeof(ff_least));
    assert_same(got->value, INFINITY);
    assert_int_equal(got->key, INT32_MAX);
}

static void impossible_sizes_are_refused(void **state)
{
    rig *on = *state;
    const double *values = put(on, NULL, 1, sizeof(double));
    ff_least *least = put(on, NULL, 1, sizeof(ff_least));
    assert_refused(on, ff_argmin(on->context, (INT64_C(1) << 32) + 1, values, NULL, least),
                   "n is 4294967297");
    assert_refused(on, ff_argmin_blocks(on->context, 1, values, NULL, 0, least), "block is 0");
    assert_ok(on, ff_argmin_blocks(on->context, 1, values, NULL, INT64_MAX, least));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_of_every_edge_length_give_nan_or_the_least_value_with_the_lowest_key),
        cmocka_unit_test(large_blocks_give_the_same),
        cmocka_unit_test(no_values_give_infinity_and_no_key),
        cmocka_unit_test(impossible_sizes_are_refused),
    };
    return run_on_context(argc, argv, tests, FF_LENGTH(tests));
}
