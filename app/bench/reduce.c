#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "app/bench/reduce_session.h"

enum { SAMPLES = 5, LEAST_SIZE = 1 << 14, LARGEST_SIZE = 1 << 28 };

double bench_random(bench_session *session)
{
    session->random = session->random * UINT64_C(6364136223846793005) + 1;
    return (double)(session->random >> 11) * 0x1p-53;
}

double bench_clock(void)
{
    return omp_get_wtime();
}

ff_status bench_library(const bench_session *session, ff_status status)
{
    return status == FF_OK ? FF_OK
                           : FF_FAIL(session->error, status, "%s", ff_context_message(session->context));
}

bench_case *bench_start_case(bench_session *session, const char *reduction, const char *name, double bytes)
{
    bench_case *started = &session->cases[session->case_count++];
    *started = (bench_case){.reduction = reduction, .bytes = bytes};
    snprintf(started->name, sizeof started->name, "%s", name);
    return started;
}

/* The mean of calls made back to back. */
static ff_status time_calls(bench_session *session, bench_call *call, const bench_job *job, int calls,
                            double *seconds)
{
    double start = bench_clock();
    session->error->message[0] = '\0';
    for (int i = 0; i < calls; i++) {
        ff_status status = call(job);
        if (status != FF_OK)
            return session->error->message[0] ? status : bench_library(session, status);
    }
    FF_TRY(bench_library(session, ff_context_wait(session->context)));
    *seconds = (bench_clock() - start) / calls;
    return FF_OK;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static ff_status median_time(bench_session *session, bench_call *call, const bench_job *job, double *seconds)
{
    double samples[SAMPLES];
    FF_TRY(time_calls(session, call, job, 1, seconds));
    if (*seconds > 10 * session->options.seconds) /* long enough to stand alone */
        return FF_OK;
    int calls = (int)(session->options.seconds / (*seconds + 1e-6)) + 1;
    for (int i = 0; i < SAMPLES; i++)
        FF_TRY(time_calls(session, call, job, calls, &samples[i]));
    qsort(samples, SAMPLES, sizeof samples[0], compare_doubles);
    *seconds = samples[SAMPLES / 2];
    return FF_OK;
}

/* Rivals add floats in single precision, and in any order. A lost term is still far above the tolerance. */
bool bench_sums_agree(const bench_session *session, const bench_job *job)
{
    double tolerance = job->single ? 1e-4 * sqrt((double)job->length) : 1e-6;
    for (int64_t i = 0; i < job->outputs; i++) {
        double got = job->single ? ((const float *)session->received)[i] : session->received[i];
        if (!(fabs(got - session->expected[i]) <= tolerance))
            return false;
    }
    return true;
}

ff_status bench_measure(bench_session *session, const char *name, bench_call *call, const bench_job *job,
                        bench_check *check)
{
    bench_case *current = &session->cases[session->case_count - 1];
    bench_time *time = &current->time[current->time_count++];
    size_t bytes = job->outputs * (check == bench_sums_agree ? sizeof(double) : sizeof(ff_least));
    time->name = name;
    FF_TRY(bench_library(session, ff_array_clear(session->context, job->out, bytes)));
    FF_TRY(time_calls(session, call, job, 1, &time->seconds));
    FF_TRY(bench_library(session, ff_array_download(session->context, session->received, job->out, bytes)));
    if (!check(session, job))
        return FF_FAIL(session->error, FF_SYSTEM_FAILED, "%s, %s: %s gave a wrong result", current->reduction,
                       current->name, name);
    return median_time(session, call, job, &time->seconds);
}

static ff_status copy_on_host(const bench_job *job)
{
#pragma omp parallel for
    for (int64_t first = 0; first < job->n; first += LEAST_SIZE)
        memcpy(&job->spare_values[0][first], (const double *)job->y + first, LEAST_SIZE * sizeof(double));
    return FF_OK;
}

static ff_status measure_copy(bench_session *session)
{
    bench_call *copy = bench_on_gpu(session) ? bench_gpu_rivals.copy : copy_on_host;
    double seconds;
    FF_TRY(time_calls(session, copy, &session->shared, 3, &seconds));
    FF_TRY(median_time(session, copy, &session->shared, &seconds));
    session->copy_bytes_per_second = 2.0 * sizeof(double) * (double)session->options.n / seconds;
    return FF_OK;
}

static ff_status create_array(bench_session *session, size_t bytes, void *pointer)
{
    void **array = &session->arrays[session->array_count++];
    FF_TRY(bench_library(session, ff_array_create(session->context, bytes, array)));
    memcpy(pointer, array, sizeof *array);
    return FF_OK;
}

static ff_status create_shared_arrays(bench_session *session)
{
    bench_job *job = &session->shared;
    size_t n = session->options.n;
    *job = (bench_job){.context = session->context, .error = session->error, .n = session->options.n};
    job->scratch_bytes = bench_on_gpu(session) ? 16 * n + (1 << 22) : 0;
    void *values[] = {&job->x,
                      &job->y,
                      &job->out,
                      &session->first_x,
                      &job->spare_values[0],
                      &job->spare_values[1],
                      &job->spare_values[2]};
    void *keys[] = {&session->shared_keys, &session->sorted_keys, &job->spare_keys[0], &job->spare_keys[1]};
    for (int i = 0; i < FF_LENGTH(values); i++)
        FF_TRY(create_array(session, n * sizeof(double), values[i]));
    for (int i = 0; i < FF_LENGTH(keys); i++)
        FF_TRY(create_array(session, (n + 1) * sizeof(int32_t), keys[i]));
    return create_array(session, job->scratch_bytes, &job->scratch);
}

static ff_status create_host_arrays(bench_session *session)
{
    int64_t n = session->options.n;
    FF_TRY(FF_NEW(session->x, n, session->error));
    FF_TRY(FF_NEW(session->y, n, session->error));
    FF_TRY(FF_NEW(session->expected, n, session->error));
    FF_TRY(FF_NEW(session->received, n, session->error));
    FF_TRY(FF_NEW(session->keys, n, session->error));
    for (int64_t i = 0; i < n; i++) {
        session->x[i] = 2 * bench_random(session) - 1;
        session->y[i] = 2 * bench_random(session) - 1;
    }
    return FF_OK;
}

static ff_status run_session(bench_session *session)
{
    FF_TRY(bench_library(session, ff_context_create(&session->context, session->options.kind)));
    if (bench_on_gpu(session))
        bench_gpu_name(session->device, sizeof session->device);
    else
        snprintf(session->device, sizeof session->device, "CPU, threads: %d", omp_get_max_threads());
    FF_TRY(create_shared_arrays(session));
    FF_TRY(create_host_arrays(session));
    size_t bytes = session->options.n * sizeof(double);
    FF_TRY(bench_library(session, ff_array_upload(session->context, session->first_x, session->x, bytes)));
    FF_TRY(bench_library(session, ff_array_upload(session->context, session->shared.y, session->y, bytes)));
    FF_TRY(measure_copy(session));
    FF_TRY(bench_sums_by_key(session));
    FF_TRY(bench_argmin(session));
    return bench_dense_sums(session);
}

static void destroy_session(bench_session *session)
{
    for (int i = 0; i < session->array_count; i++)
        ff_array_destroy(session->context, session->arrays[i]);
    ff_context_destroy(session->context);
    free(session->x);
    free(session->y);
    free(session->expected);
    free(session->received);
    free(session->keys);
}

ff_status bench_reduce_with(bench_reduce_options options, FILE *out, ff_error *error)
{
    if (options.n <= 0 || options.n > LARGEST_SIZE || options.n % LEAST_SIZE != 0)
        return FF_FAIL(error, FF_BAD_INPUT, "the size of the benchmark must be a multiple of %d, up to %d",
                       LEAST_SIZE, LARGEST_SIZE);
    bench_session session = {.options = options, .error = error, .random = 1};
    ff_status status = run_session(&session);
    if (status == FF_OK)
        (options.json ? bench_print_json : bench_print_text)(&session, out);
    destroy_session(&session);
    return status;
}

static bench_reduce_options usual_options(ff_context_kind kind, bool json)
{
    return (bench_reduce_options){kind, kind == FF_CUDA ? 1 << 26 : 1 << 22, 0.005, json};
}

static ff_status copy_alone(bench_session *session)
{
    size_t bytes = session->options.n * sizeof(double);
    session->shared = (bench_job){.error = session->error, .n = session->options.n};
    FF_TRY(bench_library(session, ff_context_create(&session->context, session->options.kind)));
    FF_TRY(create_array(session, bytes, &session->shared.y));
    FF_TRY(create_array(session, bytes, &session->shared.spare_values[0]));
    return measure_copy(session);
}

ff_status bench_copy_bandwidth(ff_context_kind kind, double *bytes_per_second, ff_error *error)
{
    bench_session session = {.options = usual_options(kind, false), .error = error};
    session.options.n = kind == FF_CUDA ? session.options.n : 1 << 24; /* past the caches */
    ff_status status = copy_alone(&session);
    *bytes_per_second = session.copy_bytes_per_second;
    destroy_session(&session);
    return status;
}

ff_status bench_reduce(bool json, FILE *out, ff_error *error)
{
    ff_context *context;
    bool has_gpu = ff_context_create(&context, FF_CUDA) == FF_OK;
    ff_context_destroy(context);
    return bench_reduce_with(usual_options(has_gpu ? FF_CUDA : FF_CPU, json), out, error);
}
