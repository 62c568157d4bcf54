#include "tests/reduce/support.h"

#include <stdio.h>

const int edge_lengths[] = {1,    2,    15,   16,   17,   31,   32,   33,   34,   47,   48,
                            49,   63,   64,   65,   127,  128,  129,  255,  256,  257,  288,
                            289,  511,  512,  513,  1023, 1025, 1791, 1792, 1793, 2047, 2048,
                            2049, 4095, 4096, 4097, 8192, 8193, 8449, 0};

static int start_test(void **state)
{
    ((rig *)*state)->random = 2024;
    return 0;
}

static int end_test(void **state)
{
    rig *on = *state;
    release_arrays(on);
    return ff_context_set_method(on->context, FF_ORDERED) != FF_OK;
}

int run_on_context(int argc, char **argv, const struct CMUnitTest *tests, int count)
{
    const char *name = argc > 1 ? argv[1] : "cpu";
    ff_context_kind kind = !strcmp(name, "cuda") ? FF_CUDA : !strcmp(name, "cpu") ? FF_CPU : FF_REFERENCE;
    rig on = {.kind = kind};
    if (ff_context_create(&on.context, kind) != FF_OK ||
        ff_context_set_threads(on.context, argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0) != FF_OK) {
        printf("not run: %s\n", ff_context_message(on.context));
        ff_context_destroy(on.context);
        return kind == FF_CUDA ? 77 : 1;
    }
    if (argc > 3)
        cmocka_set_skip_filter(argv[3]);
    struct CMUnitTest rigged[count];
    for (int i = 0; i < count; i++)
        rigged[i] = (struct CMUnitTest){tests[i].name, tests[i].test_func, start_test, end_test, &on};
    int failures = _cmocka_run_group_tests(name, rigged, count, NULL, NULL);
    ff_context_destroy(on.context);
    return failures != 0;
}

void check_status(const rig *on, ff_status got, ff_status expected, const char *words, const char *file,
                  int line)
{
    const char *message = ff_context_message(on->context);
    if (got != expected || (words && !strstr(message, words)))
        fail_msg("%s:%d: status %d with '%s'; expected %d with '%s'", file, line, got, message, expected,
                 words ? words : "");
}

void *scratch(rig *on, int64_t count, size_t size)
{
    assert_true(on->array_count < FF_LENGTH(on->array));
    void *host = calloc(count + 1, size);
    assert_non_null(host);
    on->array[on->array_count].host = host;
    on->array[on->array_count++].shared = NULL;
    return host;
}

void *put(rig *on, const void *host, int64_t count, size_t size)
{
    scratch(on, 0, 1);
    void **array = &on->array[on->array_count - 1].shared;
    assert_ok(on, ff_array_create(on->context, count * size, array));
    if (host)
        assert_ok(on, ff_array_upload(on->context, *array, host, count * size));
    return *array;
}

void *get(rig *on, const void *array, int64_t count, size_t size)
{
    void *host = scratch(on, count, size);
    assert_ok(on, ff_array_download(on->context, host, array, count * size));
    return host;
}

void *put_reals(rig *on, const double *host, int64_t count, bool single)
{
    if (!single)
        return put(on, host, count, sizeof(double));
    float *narrow = scratch(on, count, sizeof(float));
    for (int64_t i = 0; i < count; i++)
        narrow[i] = (float)host[i];
    return put(on, narrow, count, sizeof(float));
}

double *get_reals(rig *on, const void *array, int64_t count, bool single)
{
    if (!single)
        return get(on, array, count, sizeof(double));
    const float *narrow = get(on, array, count, sizeof(float));
    double *wide = scratch(on, count, sizeof(double));
    for (int64_t i = 0; i < count; i++)
        wide[i] = narrow[i];
    return wide;
}

void release_arrays(rig *on)
{
    for (int i = 0; i < on->array_count; i++) {
        free(on->array[i].host);
        ff_array_destroy(on->context, on->array[i].shared);
    }
    on->array_count = 0;
}

/* The high bits of a linear congruential generator, twice. */
int64_t random_below(rig *on, int64_t limit)
{
    uint64_t bits = 0;
    for (int i = 0; i < 2; i++) {
        on->random = on->random * UINT64_C(6364136223846793005) + 1;
        bits = bits << 32 | on->random >> 32;
    }
    return (int64_t)(bits % (uint64_t)limit);
}

/* Every test value is a whole number of these. */
#define UNIT 0x1p-70

double *random_reals(rig *on, int64_t count, bool single)
{
    double *values = scratch(on, count, sizeof(double));
    for (int64_t i = 0; i < count; i++) {
        double mantissa = (double)(random_below(on, INT64_C(1) << 54) - (INT64_C(1) << 53));
        values[i] = mantissa * (double)(INT64_C(1) << random_below(on, 40)) * UNIT;
        values[i] = single ? (float)values[i] : values[i];
    }
    return values;
}

void sprinkle_special_values(rig *on, double *values, int64_t count, int64_t every)
{
    const double special[] = {-0.0, -0.0, -0.0, 0.0, INFINITY, -INFINITY, NAN};
    for (int64_t i = 0; i < count; i++)
        if (random_below(on, every) == 0)
            values[i] = special[random_below(on, FF_LENGTH(special))];
}

static void shuffle(rig *on, key_map map)
{
    for (int64_t i = map.n - 1; i > 0; i--) {
        int64_t other = random_below(on, i + 1);
        int32_t key = map.z[i];
        map.z[i] = map.z[other];
        map.z[other] = key;
    }
}

key_map random_map(rig *on, key_pattern pattern, int64_t n)
{
    const int64_t key_count[KEY_PATTERNS] = {3, n, n / 4 + 1, n / 70 + 1, 5 * n + 3, n / 2 + 1};
    key_map map = {scratch(on, n, sizeof(int32_t)), n, key_count[pattern]};
    for (int64_t i = 0; i < n; i++) {
        int64_t key = pattern == ONE_KEY ? 1 : pattern == DISTINCT_KEYS ? i : random_below(on, map.m);
        map.z[i] = (int32_t)(pattern == SKEWED_KEYS ? map.m / (key + 1) - 1 : key);
    }
    shuffle(on, map);
    return map;
}

key_map map_of_edge_lengths(rig *on)
{
    key_map map = {0};
    for (; edge_lengths[map.m]; map.m++)
        map.n += edge_lengths[map.m];
    map.z = scratch(on, map.n, sizeof(int32_t));
    for (int32_t key = 0, i = 0; key < map.m; key++)
        for (int copy = 0; copy < edge_lengths[key]; copy++)
            map.z[i++] = key;
    shuffle(on, map);
    return map;
}

void assert_same(double got, double expected)
{
    if (isnan(expected) ? !isnan(got) : got != expected || signbit(got) != signbit(expected))
        fail_msg("got %.17g (%a), expected %.17g (%a)", got, got, expected, expected);
}

static double run_by_the_manual(double sum, const double *terms, int64_t count)
{
    if (count <= 32) {
        for (int64_t i = 0; i < count; i++)
            sum += terms[i];
        return sum;
    }
    double lanes[16];
    for (int64_t i = 0; i < count; i++)
        lanes[i % 16] = i < 16 ? terms[i] : lanes[i % 16] + terms[i];
    for (int half = 8; half > 0; half /= 2)
        for (int i = 0; i < half; i++)
            lanes[i] += lanes[i + half];
    return sum + lanes[0];
}

static double tree_by_the_manual(expected_sum sum, int *levels)
{
    double *terms = calloc(sum.count + 1, sizeof(double));
    for (int64_t i = 0; i < sum.count; i++)
        terms[i] = sum.c ? sum.b[i] + sum.c[i] : sum.b[i];
    int64_t count = sum.count;
    for (*levels = 1; count > 256; count = (count + 255) / 256, ++*levels)
        for (int64_t first = 0; first < count; first += 256)
            terms[first / 256] =
                run_by_the_manual(-0.0, &terms[first], count - first < 256 ? count - first : 256);
    double result = run_by_the_manual(sum.start, terms, count);
    free(terms);
    return sum.single ? (float)result : result;
}

typedef struct {
    __int128 units;
    double magnitudes, not_finite;
} true_sum;

static void add_truly(true_sum *sum, double value)
{
    if (isfinite(value))
        sum->units += (__int128)(value / UNIT);
    else
        sum->not_finite += value;
    sum->magnitudes += fabs(value);
}

void assert_sum(double got, expected_sum sum, ff_mode mode)
{
    true_sum truth = {0};
    add_truly(&truth, sum.start);
    for (int64_t i = 0; i < sum.count; i++) {
        add_truly(&truth, sum.b[i]);
        add_truly(&truth, sum.c ? sum.c[i] : 0);
    }
    /* The compiler's conversion of an integer rounds correctly. */
    double nearest = (sum.single ? (float)truth.units : (double)truth.units) * UNIT;
    if (sum.count == 0 || truth.not_finite != 0) {
        assert_same(got, sum.count ? truth.not_finite : sum.start);
    } else if (mode == FF_EXACT) {
        assert_same(got, nearest);
    } else {
        int levels;
        assert_same(got, tree_by_the_manual(sum, &levels));
        double bound =
            (32 * levels + 2) * 0x1p-53 * truth.magnitudes + (sum.single ? 0x1p-23 * fabs(got) : 0);
        assert_true(fabs(got - nearest) <= bound);
    }
}

grouped_terms group_by_key(rig *on, key_map map, const double *terms)
{
    grouped_terms groups = {scratch(on, map.n, sizeof(double)), scratch(on, map.m + 2, sizeof(int64_t))};
    for (int64_t i = 0; i < map.n; i++)
        groups.start[map.z[i] + 2] += map.z[i] >= 0;
    for (int64_t key = 0; key < map.m; key++)
        groups.start[key + 2] += groups.start[key + 1];
    for (int64_t i = 0; i < map.n; i++)
        if (map.z[i] >= 0)
            groups.terms[groups.start[map.z[i] + 1]++] = terms[i];
    return groups;
}

expected_sum sum_of_key(grouped_terms groups, int64_t key, double start, bool single)
{
    return (expected_sum){start, &groups.terms[groups.start[key]], NULL,
                          groups.start[key + 1] - groups.start[key], single};
}
