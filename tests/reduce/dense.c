/* Axis sums and masked row sums. */
#include "tests/reduce/support.h"

typedef struct {
    ff_mode mode;
    bool single;
    bool extra;     /* with c, or with a mask */
    bool unrounded; /* through partial.h */
    int64_t special_every;
} variant;

static const variant variants[] = {
    {.mode = FF_FAST},
    {.mode = FF_FAST, .extra = true},
    {.mode = FF_FAST, .single = true},
    {.mode = FF_FAST, .single = true, .extra = true},
    {.mode = FF_EXACT, .extra = true},
    {.mode = FF_EXACT, .single = true},
    {.mode = FF_EXACT, .extra = true, .unrounded = true},
};

static double *random_terms(rig *on, int64_t count, variant how)
{
    double *terms = random_reals(on, count, how.single);
    if (how.special_every)
        sprinkle_special_values(on, terms, count, how.special_every);
    return terms;
}

static void *put_outputs(rig *on, const double *before, int64_t count, variant how)
{
    if (!how.unrounded)
        return put_reals(on, before, count, how.single);
    ff_exact *sums = scratch(on, count, sizeof(ff_exact));
    for (int64_t i = 0; i < count; i++)
        ff_exact_add(&sums[i], before[i]);
    return put(on, sums, count, sizeof(ff_exact));
}

static const double *get_outputs(rig *on, const void *out, int64_t count, variant how)
{
    if (!how.unrounded)
        return get_reals(on, out, count, how.single);
    const ff_exact *sums = get(on, out, count, sizeof(ff_exact));
    double *rounded = scratch(on, count, sizeof(double));
    for (int64_t i = 0; i < count; i++)
        rounded[i] = ff_exact_round(&sums[i]);
    return rounded;
}

static void check_axis(rig *on, const int64_t shape[3], int axis, variant how)
{
    int first = axis == 0 ? 1 : 0, second = axis == 2 ? 1 : 2;
    int64_t n = shape[0] * shape[1] * shape[2], outputs = shape[first] * shape[second];
    const double *b = random_terms(on, n, how), *c = how.extra ? random_terms(on, n, how) : NULL;
    const double *before = random_reals(on, outputs, how.single);
    const void *shared_b = put_reals(on, b, n, how.single),
               *shared_c = c ? put_reals(on, c, n, how.single) : NULL;
    void *out = put_outputs(on, before, outputs, how);
    assert_ok(on, how.unrounded ? ff_partial_axis(on->context, shared_b, shared_c, shape, axis, out)
                  : how.single
                      ? ff_sum_axis_float(on->context, how.mode, shared_b, shared_c, shape, axis, out)
                      : ff_sum_axis(on->context, how.mode, shared_b, shared_c, shape, axis, out));
    const double *got = get_outputs(on, out, outputs, how);
    double *line_b = scratch(on, shape[axis], sizeof(double)),
           *line_c = scratch(on, shape[axis], sizeof(double));
    for (int64_t output = 0, at[3]; output < outputs; output++) {
        at[first] = output / shape[second];
        at[second] = output % shape[second];
        for (at[axis] = 0; at[axis] < shape[axis]; at[axis]++) {
            int64_t element = (at[0] * shape[1] + at[1]) * shape[2] + at[2];
            line_b[at[axis]] = b[element];
            line_c[at[axis]] = c ? c[element] : 0;
        }
        assert_sum(got[output],
                   (expected_sum){before[output], line_b, c ? line_c : NULL, shape[axis], how.single},
                   how.mode);
    }
    release_arrays(on);
}

static void check_rows(rig *on, int64_t rows, int64_t columns, ff_storage storage, variant how)
{
    double *values = random_terms(on, rows * columns, how), *before = random_reals(on, rows, how.single);
    int64_t row_step = storage == FF_ROW_MAJOR ? columns : 1,
            column_step = storage == FF_ROW_MAJOR ? 1 : rows;
    uint8_t *mask = scratch(on, columns, 1);
    for (int64_t column = 0; column < columns; column++) {
        mask[column] = how.extra ? (uint8_t)(random_below(on, 3) * 64) : 1;
        for (int64_t row = 0; row < rows && !mask[column]; row++)
            values[row * row_step + column * column_step] = NAN;
    }
    const void *shared = put_reals(on, values, rows * columns, how.single);
    const uint8_t *shared_mask = how.extra ? put(on, mask, columns, 1) : NULL;
    void *out = put_outputs(on, before, rows, how);
    assert_ok(on,
              how.unrounded ? ff_partial_rows(on->context, shared, shared_mask, rows, columns, out)
              : how.single
                  ? ff_sum_rows_float(on->context, how.mode, shared, shared_mask, rows, columns, storage, out)
                  : ff_sum_rows(on->context, how.mode, shared, shared_mask, rows, columns, storage, out));
    const double *got = get_outputs(on, out, rows, how);
    double *line = scratch(on, columns, sizeof(double));
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t column = 0; column < columns; column++)
            line[column] = mask[column] ? values[row * row_step + column * column_step] : -0.0;
        assert_sum(got[row], (expected_sum){before[row], line, NULL, columns, how.single}, how.mode);
    }
    release_arrays(on);
}

static void check_rows_in_both_storages(rig *on, int64_t rows, int64_t columns, variant how)
{
    check_rows(on, rows, columns, FF_ROW_MAJOR, how);
    if (!how.unrounded)
        check_rows(on, rows, columns, FF_COLUMN_MAJOR, how);
}

static void the_worked_example_gives_the_sums_found_by_hand(void **state)
{
    rig *on = *state;
    const double *values = put_reals(on, (double[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 8, 7, 6, 5, 4, 3}, 15, false);
    const uint8_t *mask = put(on, (uint8_t[]){1, 0, 0, 1, 1}, 5, 1);
    for (ff_mode mode = FF_FAST; mode <= FF_EXACT; mode++) {
        double *out = put(on, NULL, 3, sizeof(double));
        assert_ok(on, ff_sum_rows(on->context, mode, values, mask, 3, 5, FF_ROW_MAJOR, out));
        assert_memory_equal(get_reals(on, out, 3, false), ((double[]){10, 23, 14}), 3 * sizeof(double));
    }
}

static void every_axis_of_every_shape_is_summed(void **state)
{
    const int64_t shapes[][3] = {{0, 3, 2},    {1, 1, 1},    {3, 4, 5},    {33, 17, 16},
                                 {700, 5, 3},  {2, 300, 17}, {9, 40, 130}, {3, 1500, 6},
                                 {2, 2, 5000}, {5, 529, 9},  {130, 9, 2},  {40, 100, 3}};
    for (int i = 0; i < FF_LENGTH(shapes); i++)
        for (int axis = 0; axis < 3; axis++)
            for (int number = 0; number < FF_LENGTH(variants); number++)
                check_axis(*state, shapes[i], axis, variants[number]);
}

static void rows_of_every_edge_length_are_summed_without_their_masked_nans(void **state)
{
    for (const int *length = edge_lengths; *length; length++)
        for (int number = 0; number < FF_LENGTH(variants); number++) {
            check_rows_in_both_storages(*state, 1 + random_below(*state, 4), *length, variants[number]);
            if (*length < 600)
                check_rows_in_both_storages(*state, 17 + 5000 / *length, *length, variants[number]);
        }
    check_rows_in_both_storages(*state, 0, 5, variants[1]);
    check_rows_in_both_storages(*state, 5, 0, variants[1]);
}

static void large_rows_are_summed_over_three_levels(void **state)
{
    for (int number = 0; number < FF_LENGTH(variants); number++)
        check_rows_in_both_storages(*state, 2, 65537 + 20000 * number, variants[number]);
    check_rows(*state, 17, 65537, FF_COLUMN_MAJOR, variants[1]);
}

static void zeros_infinities_and_nans_reach_only_their_own_sum(void **state)
{
    for (int number = 0; number < FF_LENGTH(variants); number++)
        for (int64_t every = 1; every <= 400; every *= 20) {
            variant how = variants[number];
            how.special_every = every;
            for (int axis = 0; axis < 3; axis++)
                check_axis(*state, (int64_t[]){3, 20, 300}, axis, how);
            check_rows_in_both_storages(*state, 20, 40, how);
        }
}

static void impossible_shapes_and_arguments_are_refused(void **state)
{
    rig *on = *state;
    double *x = put(on, NULL, 1, sizeof(double));
    const int64_t one[3] = {1, 1, 1}, large = INT64_C(1) << 32;
    assert_refused(on, ff_sum_axis(on->context, FF_FAST, x, NULL, (int64_t[]){large, large, 1}, 0, x),
                   "more than");
    assert_refused(on, ff_sum_axis(on->context, FF_FAST, x, NULL, (int64_t[]){1, -1, -1}, 0, x), "is -1");
    assert_refused(on, ff_sum_axis(on->context, FF_FAST, x, NULL, one, 3, x), "axis is 3");
    assert_refused(on, ff_sum_axis(on->context, (ff_mode)2, x, NULL, one, 0, x), "mode is 2");
    assert_refused(on, ff_sum_axis(on->context, FF_FAST, x, NULL, one, 0, NULL), "out is NULL");
    assert_refused(on, ff_sum_rows(on->context, FF_FAST, x, NULL, large, large, FF_ROW_MAJOR, x),
                   "more than");
    assert_refused(on, ff_sum_rows(on->context, FF_FAST, x, NULL, 1, 1, (ff_storage)2, x), "storage is 2");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_worked_example_gives_the_sums_found_by_hand),
        cmocka_unit_test(every_axis_of_every_shape_is_summed),
        cmocka_unit_test(rows_of_every_edge_length_are_summed_without_their_masked_nans),
        cmocka_unit_test(large_rows_are_summed_over_three_levels),
        cmocka_unit_test(zeros_infinities_and_nans_reach_only_their_own_sum),
        cmocka_unit_test(impossible_shapes_and_arguments_are_refused),
    };
    return run_on_context(argc, argv, tests, FF_LENGTH(tests));
}
