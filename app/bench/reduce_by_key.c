/* The benchmark's cases of Update and of sum by id. */
#include <math.h>
#include <string.h>

#include "app/bench/reduce_suite.h"
#include "reduce/seconds.h"

typedef struct {
    const char *name;
    int64_t n, m;
    bool zipf;
} key_map;

static ff_status update_serial(const bench_job *job)
{
    double *x = job->x, *out = job->out;
    const double *y = job->y;
    for (int64_t i = 0; i < job->n; i++) {
        x[i] += y[i];
        out[job->keys[i]] += y[i] >= 0 ? x[i] : -x[i];
    }
    return FF_OK;
}

static ff_status update(const bench_job *job)
{
    return ff_update(job->plan, job->x, job->y, job->out);
}

static ff_status update_sorted(const bench_job *job)
{
    return ff_update_sorted(job->plan, job->x, job->y, job->out);
}

static ff_status update_once(const bench_job *job)
{
    return ff_update_once(job->context, job->n, job->keys, job->outputs, job->x, job->y, job->out);
}

static ff_status sum_by_id(const bench_job *job)
{
    return ff_sum_by_id(job->id_plan, job->mode, job->y, job->out);
}

static ff_status sum_by_id_once(const bench_job *job)
{
    int64_t count;
    return ff_sum_by_id_once(job->context, job->mode, job->n, job->keys, job->y, job->n, job->spare_keys[1],
                             job->out, &count);
}

/* Zipf's law with exponent 1: key k is drawn about 1 / (k + 1) as often as key 0. */
static void draw_keys(bench_suite *suite, key_map map)
{
    double range = log2((double)map.m + 1);
    for (int64_t i = 0; i < map.n; i++) {
        double drawn = bench_random(suite);
        int64_t key = (int64_t)(map.zipf ? exp2(drawn * range) - 1 : drawn * (double)map.m);
        suite->keys[i] = (int32_t)(key < map.m ? key : map.m - 1);
    }
}

static ff_status upload_keys(bench_suite *suite, int32_t *array, int64_t n)
{
    return bench_library(suite, ff_array_upload(suite->context, array, suite->keys, n * sizeof(int32_t)));
}

/* Counts the host's keys in `received`. */
static const int32_t *count_keys(bench_suite *suite, key_map map)
{
    int32_t *counts = memset(suite->received, 0, map.m * sizeof(int32_t));
    for (int64_t i = 0; i < map.n; i++)
        counts[suite->keys[i]]++;
    return counts;
}

static void sort_keys(bench_suite *suite, key_map map)
{
    const int32_t *counts = count_keys(suite, map);
    for (int32_t key = 0, *next = suite->keys; key < map.m; key++)
        for (int32_t copy = 0; copy < counts[key]; copy++)
            *next++ = key;
}

typedef struct {
    ff_plan *ordered, *atomic, *thrust;
    ff_id_plan *by_id;
} plans;

static void destroy_plans(plans *made)
{
    ff_plan_destroy(made->ordered);
    ff_plan_destroy(made->atomic);
    ff_plan_destroy(made->thrust);
    ff_id_plan_destroy(made->by_id);
}

static ff_status create_plan(bench_suite *suite, key_map map, ff_method method, ff_plan **plan)
{
    FF_TRY(bench_library(suite, ff_context_set_method(suite->context, method)));
    return bench_library(suite, ff_plan_create(plan, suite->context, map.n, suite->shared_keys, map.m));
}

/* Times the second making of the plan: the first also loads the kernels. */
static ff_status time_plan(bench_suite *suite, key_map map, bool by_id, plans *made, double *seconds)
{
    for (int i = 0; i < 2; i++) {
        ff_plan_destroy(made->ordered);
        ff_id_plan_destroy(made->by_id);
        double start = ff_seconds();
        FF_TRY(by_id ? bench_library(
                           suite, ff_id_plan_create(&made->by_id, suite->context, map.n, suite->shared_keys))
                     : create_plan(suite, map, FF_ORDERED, &made->ordered));
        *seconds = ff_seconds() - start;
    }
    return FF_OK;
}

static void note_plan(bench_case *planned, double plan_seconds, double seconds_without)
{
    double saved = seconds_without - planned->time[0].seconds;
    planned->plan_seconds = plan_seconds;
    planned->calls_to_repay = saved > 0 ? ceil(plan_seconds / saved) : INFINITY;
}

static double best_time(const bench_case *of)
{
    double best = INFINITY;
    for (int i = 0; i < of->time_count; i++)
        best = fmin(best, of->time[i].seconds);
    return best;
}

/* Each contender starts from the first x, in the order it works in. */
static ff_status measure_update(bench_suite *suite, const char *name, bench_call *call, bench_job job,
                                ff_plan *plan, const plans *made)
{
    if (call == update_sorted || call == bench_gpu_rivals.update_cub_sorted) {
        FF_TRY(bench_library(suite, ff_plan_sort(made->ordered, suite->first_x, job.x)));
        FF_TRY(bench_library(suite, ff_plan_sort(made->ordered, job.y, job.spare_values[1])));
        job.y = job.spare_values[1];
    } else {
        FF_TRY(bench_library(suite,
                             ff_array_upload(suite->context, job.x, suite->first_x, job.n * sizeof(double))));
    }
    job.plan = plan;
    return bench_measure(suite, name, call, &job, bench_sums_agree);
}

static ff_status compare_updates(bench_suite *suite, key_map map, bench_job job, plans *made)
{
    const bench_rivals *rivals = &bench_gpu_rivals;
    bool gpu = bench_on_gpu(suite);
    double bytes = 24.0 * (double)map.n + 20.0 * (double)map.m, plan_seconds = 0;
    FF_TRY(time_plan(suite, map, false, made, &plan_seconds));
    FF_TRY(create_plan(suite, map, FF_ATOMIC, &made->atomic));
    if (gpu)
        FF_TRY(create_plan(suite, map, FF_THRUST, &made->thrust));

    bench_case *sorted = bench_start_case(suite, "update, in the plan's order", map.name, bytes);
    FF_TRY(measure_update(suite, "ff_update_sorted", update_sorted, job, made->ordered, made));
    FF_TRY(measure_update(suite, "atomic add", update_sorted, job, made->atomic, made));
    if (gpu) {
        FF_TRY(measure_update(suite, "Thrust reduce_by_key", update_sorted, job, made->thrust, made));
        FF_TRY(measure_update(suite, "CUB ReduceByKey", rivals->update_cub_sorted, job, NULL, made));
    }

    bench_case *unsorted = bench_start_case(suite, "update, in the caller's order", map.name, bytes);
    FF_TRY(measure_update(suite, "ff_update", update, job, made->ordered, made));
    FF_TRY(measure_update(suite, "atomic add", update, job, made->atomic, made));
    FF_TRY(gpu ? measure_update(suite, "Thrust through a permutation", update, job, made->thrust, made)
               : measure_update(suite, "serial loop", update_serial, job, NULL, made));
    /* Where many threads fight over one key, compare-and-swap takes minutes. */
    if (gpu && !map.zipf && map.n <= 10000 * map.m)
        FF_TRY(measure_update(suite, "compare-and-swap", rivals->update_compare_and_swap, job, NULL, made));

    bench_case *once = bench_start_case(suite, "update, sorting on each call", map.name, bytes);
    FF_TRY(measure_update(suite, "ff_update_once", update_once, job, NULL, made));
    if (gpu)
        FF_TRY(measure_update(suite, "CUB sort and ReduceByKey", rivals->update_cub_once, job, NULL, made));

    double without_plan =
        fmin(best_time(once), fmin(unsorted->time[1].seconds, gpu ? INFINITY : unsorted->time[2].seconds));
    note_plan(sorted, plan_seconds, without_plan);
    note_plan(unsorted, plan_seconds, without_plan);
    return FF_OK;
}

static bench_job job_for(const bench_suite *suite, key_map map)
{
    bench_job job = suite->shared;
    job.n = map.n;
    job.outputs = map.m;
    job.keys = suite->shared_keys;
    job.sorted_keys = suite->sorted_keys;
    job.key_bits = (int)ceil(log2((double)map.m));
    return job;
}

static ff_status bench_update(bench_suite *suite, key_map map, plans *made)
{
    draw_keys(suite, map);
    update_serial(&(bench_job){.n = map.n,
                               .keys = suite->keys,
                               .x = memcpy(suite->received, suite->x, map.n * sizeof(double)),
                               .y = suite->y,
                               .out = memset(suite->expected, 0, map.m * sizeof(double))});
    FF_TRY(upload_keys(suite, suite->shared_keys, map.n));
    sort_keys(suite, map);
    FF_TRY(upload_keys(suite, suite->sorted_keys, map.n));
    return compare_updates(suite, map, job_for(suite, map), made);
}

/* Returns the number of distinct keys. */
static int64_t expect_sums_by_id(bench_suite *suite, key_map map)
{
    memset(suite->expected, 0, map.m * sizeof(double));
    for (int64_t i = 0; i < map.n; i++)
        suite->expected[suite->keys[i]] += suite->y[i];
    const int32_t *counts = count_keys(suite, map);
    int64_t distinct = 0;
    for (int64_t key = 0; key < map.m; key++)
        if (counts[key])
            suite->expected[distinct++] = suite->expected[key];
    return distinct;
}

/* Gives each key a random id. The ids are in the keys' order and spread over all 32 bits. */
static ff_status upload_as_ids(bench_suite *suite, key_map map)
{
    int32_t *ids = (int32_t *)suite->received, *id_of_key = &ids[map.n];
    double spare = 0x1p32 - 1 - (double)map.m, share = 0;
    for (int64_t key = 0; key < map.m; key++) {
        /* The least of the uniform numbers that remain. */
        share += (1 - share) * (1 - pow(bench_random(suite), 1 / (double)(map.m - key)));
        id_of_key[key] = (int32_t)(INT32_MIN + key + (int64_t)(share * spare));
    }
    for (int64_t i = 0; i < map.n; i++)
        ids[i] = id_of_key[suite->keys[i]];
    return bench_library(suite,
                         ff_array_upload(suite->context, suite->shared_keys, ids, map.n * sizeof *ids));
}

static ff_status measure_both_modes(bench_suite *suite, const char *name, bench_call *call, bench_job job)
{
    FF_TRY(bench_measure(suite, name, call, &job, bench_sums_agree));
    job.mode = FF_EXACT;
    return bench_measure(suite, "exact mode", call, &job, bench_sums_agree);
}

static ff_status bench_by_id(bench_suite *suite, key_map map, plans *made)
{
    bench_job job = job_for(suite, map);
    double plan_seconds = 0;
    draw_keys(suite, map);
    job.outputs = expect_sums_by_id(suite, map);
    job.key_bits = 32;
    FF_TRY(upload_keys(suite, suite->shared_keys, map.n));
    FF_TRY(create_plan(suite, map, FF_ATOMIC, &made->atomic)); /* only for the rival's permutation */
    job.order = ff_plan_permutation(made->atomic);
    FF_TRY(upload_as_ids(suite, map));
    sort_keys(suite, map);
    FF_TRY(upload_keys(suite, suite->sorted_keys, map.n));
    FF_TRY(time_plan(suite, map, true, made, &plan_seconds));
    job.id_plan = made->by_id;

    double bytes = 12.0 * (double)(map.n + job.outputs);
    bench_case *planned = bench_start_case(suite, "sum by id, with a plan", map.name, bytes);
    FF_TRY(measure_both_modes(suite, "ff_sum_by_id", sum_by_id, job));
    if (bench_on_gpu(suite))
        FF_TRY(bench_measure(suite, "CUB through a permutation", bench_gpu_rivals.by_id_cub_planned, &job,
                             bench_sums_agree));
    bench_case *once = bench_start_case(suite, "sum by id, sorting on each call", map.name, bytes);
    FF_TRY(measure_both_modes(suite, "ff_sum_by_id_once", sum_by_id_once, job));
    if (bench_on_gpu(suite))
        FF_TRY(bench_measure(suite, "CUB sort and ReduceByKey", bench_gpu_rivals.by_id_cub_once, &job,
                             bench_sums_agree));
    note_plan(planned, plan_seconds, best_time(once));
    return FF_OK;
}

static ff_status run_maps(bench_suite *suite, const key_map *maps, int count,
                          ff_status (*run)(bench_suite *, key_map, plans *))
{
    for (int i = 0; i < count; i++) {
        plans made = {0};
        ff_status status = run(suite, maps[i], &made);
        destroy_plans(&made);
        FF_TRY(status);
    }
    return FF_OK;
}

ff_status bench_sums_by_key(bench_suite *suite)
{
    int64_t n = suite->options.n;
    const key_map updates[] = {
        {"m = n/4", n, n / 4, false},        {"m = n/10", n, n / 10, false},
        {"m = 10,000", n, 10000, false},     {"m = 100", n, 100, false},
        {"Zipf, m = n/10", n, n / 10, true}, {"n = 1,000, m = 100", 1000, 100, false},
    };
    const key_map ids[] = {{"n/10 ids", n, n / 10, false}, {"100 ids", n, 100, false}};
    FF_TRY(run_maps(suite, updates, FF_LENGTH(updates), bench_update));
    return run_maps(suite, ids, FF_LENGTH(ids), bench_by_id);
}
