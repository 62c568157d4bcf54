/* Sum by id, and the exact accumulator at the ends of its range. */
#include <float.h>

#include "tests/reduce/support.h"

/* Spreads the keys over all of int32_t, in the same order. */
static int32_t id_of_key(key_map map, int64_t key)
{
    return (int32_t)(INT32_MIN + (map.m > 1 ? key * UINT32_MAX / (map.m - 1) : 0));
}

static const int32_t *put_ids(rig *on, key_map map)
{
    int32_t *ids = scratch(on, map.n, sizeof(int32_t));
    for (int64_t i = 0; i < map.n; i++)
        ids[i] = id_of_key(map, map.z[i]);
    return put(on, ids, map.n, sizeof(int32_t));
}

typedef struct {
    ff_mode mode;
    bool single, once;
    int64_t special_every;
} variant;

static void check_sums(rig *on, key_map map, variant how)
{
    double *host = random_reals(on, map.n, how.single), *before = random_reals(on, map.n, how.single);
    if (how.special_every)
        sprinkle_special_values(on, host, map.n, how.special_every);
    const void *values = put_reals(on, host, map.n, how.single);
    void *out = put_reals(on, before, map.n, how.single);
    const int32_t *ids = put_ids(on, map), *distinct;
    int64_t count;
    ff_id_plan *plan = NULL;
    if (how.once) {
        int32_t *room = put(on, NULL, map.n, sizeof(int32_t));
        assert_ok(on, how.single ? ff_sum_by_id_once_float(on->context, how.mode, map.n, ids, values, map.n,
                                                           room, out, &count)
                                 : ff_sum_by_id_once(on->context, how.mode, map.n, ids, values, map.n, room,
                                                     out, &count));
        distinct = get(on, room, count, sizeof(int32_t));
    } else {
        assert_ok(on, ff_id_plan_create(&plan, on->context, map.n, ids));
        assert_ok(on, how.single ? ff_sum_by_id_float(plan, how.mode, values, out)
                                 : ff_sum_by_id(plan, how.mode, values, out));
        count = ff_id_plan_count(plan);
        distinct = get(on, ff_id_plan_ids(plan), count, sizeof(int32_t));
    }
    const double *got = get_reals(on, out, map.n, how.single);
    grouped_terms groups = group_by_key(on, map, host);
    int64_t rank = 0;
    for (int64_t key = 0; key < map.m; key++)
        if (groups.start[key + 1] > groups.start[key]) {
            assert_int_equal(distinct[rank], id_of_key(map, key));
            assert_sum(got[rank], sum_of_key(groups, key, how.once ? -0.0 : before[rank], how.single),
                       how.mode);
            rank++;
        }
    assert_int_equal(count, rank);
    assert_memory_equal(&got[count], &before[count], (map.n - count) * sizeof(double));
    ff_id_plan_destroy(plan);
    release_arrays(on);
}

enum { VARIANTS = 8 };

static variant variant_number(int number, int64_t special_every)
{
    return (variant){number & 1 ? FF_EXACT : FF_FAST, number & 2, number & 4, special_every};
}

static void every_pattern_of_ids_gives_ascending_ids_and_their_sums(void **state)
{
    const int64_t sizes[] = {0, 1, 1793, 9001};
    for (int number = 0; number < VARIANTS; number++) {
        for (key_pattern pattern = 0; pattern < KEY_PATTERNS; pattern++)
            for (int i = 0; i < FF_LENGTH(sizes); i++)
                check_sums(*state, random_map(*state, pattern, sizes[i]), variant_number(number, 0));
        check_sums(*state, map_of_edge_lengths(*state), variant_number(number, 0));
    }
}

static void large_arrays_give_their_sums(void **state)
{
    check_sums(*state, random_map(*state, FEW_KEYS, 2000003), (variant){.mode = FF_FAST, .single = true});
    for (int number = 0; number < VARIANTS; number++)
        check_sums(*state, random_map(*state, SKEWED_KEYS, 150001), variant_number(number, 0));
}

/* A GPU guesses from a sample which bits it must sort by. One odd id makes the guess wrong. */
static void large_arrays_of_few_ids_give_their_sums_even_with_one_odd_id(void **state)
{
    rig *on = *state;
    for (int odd = 0; odd < 2; odd++) {
        key_map map = {scratch(on, 1 << 21, sizeof(int32_t)), 1 << 21, 1 << 16};
        for (int64_t i = 0; i < map.n; i++)
            map.z[i] = (int32_t)random_below(on, 20) * 3000;
        map.z[12345] += odd;
        check_sums(on, map, (variant){.mode = FF_FAST, .once = true});
    }
}

static void zeros_infinities_and_nans_reach_only_their_own_id(void **state)
{
    for (int number = 0; number < VARIANTS; number++) {
        check_sums(*state, random_map(*state, UNIFORM_KEYS, 500), variant_number(number, 2));
        check_sums(*state, random_map(*state, SKEWED_KEYS, 5000), variant_number(number, 300));
    }
}

static void unrounded_sums_of_two_halves_add_up_to_the_whole(void **state)
{
    rig *on = *state;
    key_map map = map_of_edge_lengths(on);
    double *values = random_reals(on, 2 * map.n, false);
    ff_exact *sums = put(on, NULL, map.m, sizeof(ff_exact));
    ff_id_plan *plan;
    assert_ok(on, ff_id_plan_create(&plan, on->context, map.n, put_ids(on, map)));
    assert_ok(on, ff_partial_by_id(plan, put_reals(on, values, map.n, false), sums));
    assert_ok(on, ff_partial_by_id(plan, put_reals(on, &values[map.n], map.n, false), sums));
    const ff_exact *got = get(on, sums, map.m, sizeof(ff_exact));
    grouped_terms first = group_by_key(on, map, values), second = group_by_key(on, map, &values[map.n]);
    for (int64_t key = 0; key < map.m; key++) {
        expected_sum sum = sum_of_key(first, key, 0, false);
        sum.c = sum_of_key(second, key, 0, false).b;
        assert_sum(ff_exact_round(&got[key]), sum, FF_EXACT);
    }
    ff_id_plan_destroy(plan);
}

static void an_index_plan_sums_into_its_ids_and_leaves_the_rest(void **state)
{
    rig *on = *state;
    key_map map = map_of_edge_lengths(on);
    double *values = random_reals(on, map.n, false), *before = random_reals(on, 2 * map.m, false);
    int32_t *ids = scratch(on, map.n, sizeof(int32_t));
    for (int64_t i = 0; i < map.n; i++)
        ids[i] = 2 * map.z[i] + 1;
    double *terms = put_reals(on, values, map.n, false), *out = put_reals(on, before, 2 * map.m, false);
    ff_exact *sums = put(on, NULL, 2 * map.m, sizeof(ff_exact));
    ff_id_plan *plan;
    assert_ok(on, ff_index_plan_create(&plan, on->context, map.n, put(on, ids, map.n, sizeof(int32_t))));
    assert_ok(on, ff_rounded_by_id(plan, terms, out));
    assert_ok(on, ff_partial_by_id(plan, terms, sums));
    const double *rounded = get_reals(on, out, 2 * map.m, false);
    const ff_exact *partial = get(on, sums, 2 * map.m, sizeof(ff_exact));
    grouped_terms groups = group_by_key(on, map, values);
    for (int64_t key = 0; key < map.m; key++) {
        assert_sum(rounded[2 * key + 1], sum_of_key(groups, key, 0, false), FF_EXACT);
        assert_same(ff_exact_round(partial + 2 * key + 1), rounded[2 * key + 1]);
        assert_same(rounded[2 * key], before[2 * key]);
        assert_same(ff_exact_round(partial + 2 * key), 0);
    }
    ff_id_plan_destroy(plan);
}

typedef struct {
    double terms[4], sum;
} rounding;

/* Alone the terms are rounded at once; among zeros they pass through an accumulator in memory. */
static void check_roundings(rig *on, const rounding *cases, int count, bool single)
{
    for (int i = 0; i < count; i++)
        for (int n = 4; n <= 1000; n += 996) {
            double *values = scratch(on, n, sizeof(double));
            ff_exact merged = {0};
            for (int term = 0; term < 4; term++) {
                ff_exact part = {0};
                ff_exact_add(&part, values[term * n / 4] = cases[i].terms[term]);
                ff_exact_merge(&merged, &part);
            }
            if (!single)
                assert_same(ff_exact_round(&merged), cases[i].sum);
            void *terms = put_reals(on, values, n, single), *out = put(on, NULL, 1, sizeof(double));
            ff_id_plan *plan;
            assert_ok(on, ff_id_plan_create(&plan, on->context, n, put(on, NULL, n, sizeof(int32_t))));
            assert_ok(on, single ? ff_sum_by_id_float(plan, FF_EXACT, terms, out)
                                 : ff_sum_by_id(plan, FF_EXACT, terms, out));
            assert_same(*get_reals(on, out, 1, single), cases[i].sum);
            ff_id_plan_destroy(plan);
            release_arrays(on);
        }
}

static void exact_sums_round_once_to_nearest_even_over_the_whole_range(void **state)
{
    const rounding doubles[] = {
        {{1, 0x1p-53}, 1},
        {{1, 0x1p-53, DBL_TRUE_MIN}, 1 + 0x1p-52},
        {{-1 - 0x1p-52, -0x1p-53}, -1 - 0x1p-51},
        {{1, -0x1p-54, -DBL_TRUE_MIN}, 1 - 0x1p-53},
        {{DBL_MAX, DBL_TRUE_MIN, -DBL_MAX}, DBL_TRUE_MIN},
        {{DBL_MIN, -DBL_TRUE_MIN}, 0x0.fffffffffffffp-1022},
        {{DBL_MAX, DBL_MAX, -DBL_MAX}, DBL_MAX},
        {{DBL_MAX, 0x1p970, -DBL_TRUE_MIN}, DBL_MAX},
        {{DBL_MAX, 0x1p970}, INFINITY},
        {{-DBL_MAX, -DBL_MAX, -DBL_MAX}, -INFINITY},
        {{-1, 1, -0.0, -0.0}, 0.0},
        {{1, -INFINITY, -INFINITY}, -INFINITY},
        {{INFINITY, -INFINITY}, NAN},
        {{INFINITY, NAN}, NAN},
    };
    const rounding floats[] = {
        {{1, 0x1p-24}, 1},
        {{1, 0x1p-24, FLT_TRUE_MIN}, 1 + 0x1p-23}, /* 1, if rounded to a double first */
        {{FLT_MAX, FLT_TRUE_MIN, -FLT_MAX}, FLT_TRUE_MIN},
        {{FLT_MAX, 0x1p103, -FLT_TRUE_MIN}, FLT_MAX},
        {{FLT_MAX, 0x1p103}, INFINITY},
    };
    check_roundings(*state, doubles, FF_LENGTH(doubles), false);
    check_roundings(*state, floats, FF_LENGTH(floats), true);
}

static void too_little_room_is_refused_with_the_count_that_is_needed(void **state)
{
    rig *on = *state;
    int32_t *ids = put(on, (int32_t[]){7, -3, 7, 900}, 4, sizeof(int32_t)),
            *distinct = put(on, NULL, 2, sizeof(int32_t));
    double *values = put_reals(on, (double[]){1, 2, 3, 4}, 4, false),
           *sums = put(on, NULL, 2, sizeof(double));
    int64_t count;
    assert_refused(on, ff_sum_by_id_once(on->context, FF_FAST, 4, ids, values, 2, distinct, sums, &count),
                   "3 distinct ids");
    assert_int_equal(count, 3);
    assert_memory_equal(get_reals(on, sums, 2, false), ((double[2]){0}), 2 * sizeof(double));
    ff_id_plan *plan;
    assert_refused(on, ff_id_plan_create(&plan, on->context, (INT64_C(1) << 32) + 4, ids), "n is 4294967300");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_plan_sums_into_its_ids_and_leaves_the_rest),
        cmocka_unit_test(every_pattern_of_ids_gives_ascending_ids_and_their_sums),
        cmocka_unit_test(large_arrays_give_their_sums),
        cmocka_unit_test(large_arrays_of_few_ids_give_their_sums_even_with_one_odd_id),
        cmocka_unit_test(zeros_infinities_and_nans_reach_only_their_own_id),
        cmocka_unit_test(unrounded_sums_of_two_halves_add_up_to_the_whole),
        cmocka_unit_test(exact_sums_round_once_to_nearest_even_over_the_whole_range),
        cmocka_unit_test(too_little_room_is_refused_with_the_count_that_is_needed),
    };
    return run_on_context(argc, argv, tests, FF_LENGTH(tests));
}
