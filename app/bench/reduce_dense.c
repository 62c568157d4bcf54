/* The benchmark's cases of axis sums, masked row sums and argmin. */
#include <inttypes.h>
#include <string.h>

#include "app/bench/reduce_suite.h"

/* An extent of 0 is as long as the other two allow. */
typedef struct {
    bool masked;
    int64_t outer, length, inner;
} dense_shape;

static ff_status sum_serial(const bench_job *job)
{
    for (int64_t outer = 0, i = 0; outer < job->outer; outer++)
        for (int64_t position = 0; position < job->length; position++)
            for (int64_t output = outer * job->inner; output < (outer + 1) * job->inner; output++, i++) {
                if (job->mask && !job->mask[position])
                    continue;
                if (job->single)
                    ((float *)job->out)[output] +=
                        ((const float *)job->x)[i] + (job->mask ? 0 : ((const float *)job->y)[i]);
                else
                    ((double *)job->out)[output] +=
                        ((const double *)job->x)[i] + (job->mask ? 0 : ((const double *)job->y)[i]);
            }
    return FF_OK;
}

static ff_status sum_axis(const bench_job *job)
{
    const int64_t shape[3] = {job->outer, job->length, job->inner};
    if (job->single)
        return ff_sum_axis_float(job->context, job->mode, job->x, job->y, shape, 1, job->out);
    return ff_sum_axis(job->context, job->mode, job->x, job->y, shape, 1, job->out);
}

static ff_status sum_rows(const bench_job *job)
{
    ff_storage storage = job->inner == 1 ? FF_ROW_MAJOR : FF_COLUMN_MAJOR;
    if (job->single)
        return ff_sum_rows_float(job->context, job->mode, job->x, job->mask, job->outputs, job->length,
                                 storage, job->out);
    return ff_sum_rows(job->context, job->mode, job->x, job->mask, job->outputs, job->length, storage,
                       job->out);
}

static ff_status measure_dense_rivals(bench_suite *suite, const bench_job *job)
{
    const bench_rivals *rivals = &bench_gpu_rivals;
    if (!bench_on_gpu(suite))
        return bench_measure(suite, "serial loop", sum_serial, job, bench_sums_agree);
    FF_TRY(bench_measure(suite, "Thrust reduce_by_key", rivals->dense_thrust_by_key, job, bench_sums_agree));
    FF_TRY(bench_measure(suite, "CUB segmented", rivals->dense_cub_segmented, job, bench_sums_agree));
    if (job->outputs <= 64)
        return bench_measure(suite, "CUB, a call for each", rivals->dense_cub_each, job, bench_sums_agree);
    return bench_measure(suite, "Thrust, a thread for each", rivals->dense_thrust_transform, job,
                         bench_sums_agree);
}

static void start_dense_case(bench_suite *suite, const bench_job *job)
{
    char name[64];
    const char *type = job->single ? "float" : "double";
    double size = job->single ? sizeof(float) : sizeof(double);
    double bytes = size * (double)((job->mask ? 1 : 2) * job->n + 2 * job->outputs) +
                   (job->mask ? (double)job->length : 0);
    if (job->mask)
        snprintf(name, sizeof name, "%" PRId64 " x %" PRId64 ", %s-major, %s", job->outputs, job->length,
                 job->inner == 1 ? "row" : "column", type);
    else
        snprintf(name, sizeof name, "%" PRId64 " x [%" PRId64 "] x %" PRId64 ", %s", job->outer, job->length,
                 job->inner, type);
    bench_start_case(suite, job->mask ? "masked row sums" : "sum of B + C over the axis in brackets", name,
                     bytes);
}

static ff_status bench_shape(bench_suite *suite, dense_shape shape, bench_job job)
{
    int64_t rest = job.n / ((shape.outer ? shape.outer : 1) * (shape.length ? shape.length : 1) *
                            (shape.inner ? shape.inner : 1));
    job.outer = shape.outer ? shape.outer : rest;
    job.length = shape.length ? shape.length : rest;
    job.inner = shape.inner ? shape.inner : rest;
    job.outputs = job.outer * job.inner;
    job.n = job.outputs * job.length;
    job.mask = shape.masked ? job.mask : NULL;

    bench_job on_host = job;
    on_host.single = false;
    on_host.x = suite->x;
    on_host.y = suite->y;
    on_host.mask = shape.masked ? (const uint8_t *)suite->keys : NULL;
    on_host.out = memset(suite->expected, 0, job.outputs * sizeof(double));
    sum_serial(&on_host);

    bench_call *call = shape.masked ? sum_rows : sum_axis;
    start_dense_case(suite, &job);
    FF_TRY(bench_measure(suite, shape.masked ? "ff_sum_rows" : "ff_sum_axis", call, &job, bench_sums_agree));
    job.mode = FF_EXACT;
    FF_TRY(bench_measure(suite, "exact mode", call, &job, bench_sums_agree));
    return measure_dense_rivals(suite, &job);
}

static ff_status upload_reals(bench_suite *suite, void *array, const double *values, bool single)
{
    int64_t n = suite->options.n;
    float *narrow = (float *)suite->received;
    for (int64_t i = 0; single && i < n; i++)
        narrow[i] = (float)values[i];
    return bench_library(suite, single ? ff_array_upload(suite->context, array, narrow, n * sizeof(float))
                                       : ff_array_upload(suite->context, array, values, n * sizeof(double)));
}

ff_status bench_dense_sums(bench_suite *suite)
{
    const dense_shape shapes[] = {
        {false, 0, 16, 1},   {false, 0, 512, 1}, {false, 4, 0, 1},  {false, 1, 16, 0},
        {false, 0, 512, 32}, {false, 1, 0, 4},   {true, 0, 5, 1},   {true, 0, 100, 1},
        {true, 4, 0, 1},     {true, 1, 5, 0},    {true, 1, 100, 0}, {true, 1, 0, 4},
    };
    bench_job job = suite->shared;
    uint8_t *mask = (uint8_t *)suite->keys;
    for (int64_t i = 0; i < job.n; i++)
        mask[i] = i < 5 || bench_random(suite) < 0.75; /* the shortest rows must not hide what they skip */
    FF_TRY(bench_library(suite, ff_array_upload(suite->context, suite->shared_keys, mask, job.n)));
    job.mask = (const uint8_t *)suite->shared_keys;
    for (int single = 0; single <= 1; single++) {
        job.single = single;
        FF_TRY(upload_reals(suite, job.x, suite->x, job.single));
        FF_TRY(upload_reals(suite, job.y, suite->y, job.single));
        for (int i = 0; i < FF_LENGTH(shapes); i++)
            FF_TRY(bench_shape(suite, shapes[i], job));
    }
    return FF_OK;
}

static ff_status argmin_serial(const bench_job *job)
{
    for (int64_t block = 0; block < job->outputs; block++) {
        const double *values = (const double *)job->y + block * job->length;
        bench_pair least = {0, values[0]};
        for (int32_t i = 1; i < job->length; i++)
            if (values[i] < least.value)
                least = (bench_pair){i, values[i]};
        ((bench_pair *)job->out)[block] = least;
    }
    return FF_OK;
}

static ff_status argmin(const bench_job *job)
{
    if (job->outputs == 1)
        return ff_argmin(job->context, job->n, job->y, NULL, job->out);
    return ff_argmin_blocks(job->context, job->n, job->y, NULL, job->length, job->out);
}

static bool pairs_agree(const bench_suite *suite, const bench_job *job)
{
    const bench_pair *got = (const bench_pair *)suite->received,
                     *expected = (const bench_pair *)suite->expected;
    for (int64_t i = 0; i < job->outputs; i++)
        if (got[i].value != expected[i].value || got[i].index != expected[i].index)
            return false;
    return true;
}

static bool leasts_agree(const bench_suite *suite, const bench_job *job)
{
    const ff_least *got = (const ff_least *)suite->received;
    const bench_pair *expected = (const bench_pair *)suite->expected;
    for (int64_t i = 0; i < job->outputs; i++)
        if (got[i].value != expected[i].value || got[i].key != i * job->length + expected[i].index)
            return false;
    return true;
}

static ff_status bench_blocks(bench_suite *suite, int64_t length)
{
    const bench_rivals *rivals = &bench_gpu_rivals;
    bench_job job = suite->shared;
    job.length = length;
    job.outputs = job.n / length;
    job.n = job.outputs * length;
    argmin_serial(
        &(bench_job){.y = suite->y, .out = suite->expected, .length = length, .outputs = job.outputs});

    char name[64];
    snprintf(name, sizeof name, "blocks of %" PRId64, length);
    bench_start_case(suite, "argmin", job.outputs == 1 ? "whole array" : name,
                     (double)(job.n * sizeof(double) + job.outputs * sizeof(ff_least)));
    FF_TRY(bench_measure(suite, job.outputs == 1 ? "ff_argmin" : "ff_argmin_blocks", argmin, &job,
                         leasts_agree));
    if (!bench_on_gpu(suite))
        return bench_measure(suite, "serial loop", argmin_serial, &job, pairs_agree);
    if (job.outputs <= 64)
        FF_TRY(bench_measure(suite, "CUB ArgMin", rivals->argmin_cub, &job, pairs_agree));
    if (job.outputs == 1)
        return bench_measure(suite, "Thrust min_element", rivals->argmin_thrust, &job, pairs_agree);
    return bench_measure(suite, "CUB segmented", rivals->argmin_cub_segmented, &job, pairs_agree);
}

ff_status bench_argmin(bench_suite *suite)
{
    const int64_t lengths[] = {10, 256, 10000, suite->options.n / 4, suite->options.n};
    for (int i = 0; i < FF_LENGTH(lengths); i++)
        FF_TRY(bench_blocks(suite, lengths[i]));
    return FF_OK;
}
