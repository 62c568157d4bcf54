/* What only a GPU has: streams, graphs and the functions for use inside kernels. */
#include <initializer_list>

#include <cuda_runtime.h>

#include "reduce/argmin.cuh"
#include "reduce/exact.cuh"
#include "tests/reduce/support.h"

static __global__ void reduce_in_kernel(const double *values, int n, ff_exact *sum, ff_least *least)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    ff_exact_add_warp(sum, i < n ? values[i] : 0);
    ff_least found = ff_least_in_block(i < n ? ff_least{values[i], i} : ff_least_none());
    if (threadIdx.x == 0)
        least[blockIdx.x] = found;
}

static void kernels_get_the_same_sum_and_argmin_as_the_host(void **state)
{
    rig *on = (rig *)*state;
    const int n = 1000;
    for (int threads : {32, 96, 1024}) {
        double *values = random_reals(on, n, false);
        for (int i = 0; i < n; i += 7)
            values[i] = ldexp(values[i], (int)random_below(on, 2000) - 1050);
        if (threads != 96)
            sprinkle_special_values(on, values, n, 20);
        int blocks = (n + threads - 1) / threads;
        auto *sum = (ff_exact *)put(on, nullptr, 1, sizeof(ff_exact));
        auto *least = (ff_least *)put(on, nullptr, blocks, sizeof(ff_least));
        reduce_in_kernel<<<blocks, threads>>>((double *)put_reals(on, values, n, false), n, sum, least);

        ff_exact on_host = {};
        auto *got = (ff_least *)get(on, least, blocks, sizeof(ff_least));
        for (int block = 0; block < blocks; block++) {
            ff_least expected = ff_least_none();
            for (int i = block * threads; i < n && i < (block + 1) * threads; i++) {
                ff_exact_add(&on_host, values[i]);
                expected = ff_least_of(expected, {values[i], i});
            }
            assert_same(got[block].value, expected.value);
            assert_int_equal(got[block].key, expected.key);
        }
        /* The words may differ, by carries. The sums differ by exactly nothing. */
        auto *on_device = (ff_exact *)get(on, sum, 1, sizeof(ff_exact));
        for (int word = 0; word < FF_EXACT_WORDS; word++)
            on_host.word[word] -= on_device->word[word];
        for (int word = FF_EXACT_DIGITS; word < FF_EXACT_WORDS; word++)
            assert_int_equal(on_host.word[word], 0);
        assert_true(ff_exact_round(&on_host) == 0);
    }
}

/* A capture fails if a call waits, allocates or uses another stream. */
static void a_graph_on_the_callers_stream_captures_every_reduction(void **state)
{
    rig *on = (rig *)*state;
    const int64_t n = 20000, shape[3] = {1, 1, n};
    double *host = (double *)scratch(on, n, sizeof(double));
    for (int64_t i = 0; i < n; i++)
        host[i] = 1;
    auto *ones = (double *)put_reals(on, host, n, false), *x = (double *)put_reals(on, host, n, false);
    auto *zeros = (double *)put(on, nullptr, n, sizeof(double)),
         *out = (double *)put(on, nullptr, 1, sizeof(double));
    auto *z = (int32_t *)put(on, nullptr, n, sizeof(int32_t));
    auto *sums = (ff_exact *)put(on, nullptr, 1, sizeof(ff_exact));
    auto *least = (ff_least *)put(on, nullptr, 1, sizeof(ff_least));
    ff_plan *plan;
    ff_id_plan *id_plan;
    assert_ok(on, ff_plan_create(&plan, on->context, n, z, 1));
    assert_ok(on, ff_id_plan_create(&id_plan, on->context, n, z));
    assert_ok(on, ff_argmin(on->context, n, zeros, nullptr, least)); /* the context takes its scratch */

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    assert_ok(on, ff_context_wait(on->context));
    assert_int_equal(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    assert_ok(on, ff_context_set_stream(on->context, stream));
    assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    assert_ok(on, ff_update(plan, x, zeros, out));
    for (ff_mode mode : {FF_FAST, FF_EXACT}) {
        assert_ok(on, ff_sum_by_id(id_plan, mode, ones, out));
        assert_ok(on, ff_sum_axis(on->context, mode, ones, nullptr, shape, 2, out));
    }
    assert_ok(on, ff_partial_by_id(id_plan, ones, sums));
    assert_ok(on, ff_partial_rows(on->context, ones, nullptr, 1, n, sums));
    assert_ok(on, ff_argmin(on->context, n, ones, nullptr, least));
    assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    assert_same(*get_reals(on, out, 1, false), 0);

    assert_int_equal(cudaGraphInstantiate(&replay, graph), cudaSuccess);
    for (int i = 0; i < 3; i++)
        assert_int_equal(cudaGraphLaunch(replay, stream), cudaSuccess);
    assert_same(*get_reals(on, out, 1, false), 3 * 5 * n);
    assert_same(ff_exact_round((ff_exact *)get(on, sums, 1, sizeof(ff_exact))), 3 * 2 * n);
    assert_same(((ff_least *)get(on, least, 1, sizeof(ff_least)))->value, 1);

    assert_ok(on, ff_context_set_stream(on->context, nullptr));
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
    ff_plan_destroy(plan);
    ff_id_plan_destroy(id_plan);
}

static void host_memory_is_refused_unless_the_gpu_can_reach_it(void **state)
{
    rig *on = (rig *)*state;
    int device, reaches;
    assert_int_equal(cudaGetDevice(&device), cudaSuccess);
    assert_int_equal(cudaDeviceGetAttribute(&reaches, cudaDevAttrPageableMemoryAccess, device), cudaSuccess);
    auto *least = (ff_least *)put(on, nullptr, 1, sizeof(ff_least));
    ff_status status = ff_argmin(on->context, 5, random_reals(on, 5, false), nullptr, least);
    assert_status(on, status, reaches ? FF_OK : FF_BAD_INPUT, reaches ? nullptr : "values is in host memory");
    assert_ok(on, ff_context_wait(on->context));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_get_the_same_sum_and_argmin_as_the_host),
        cmocka_unit_test(a_graph_on_the_callers_stream_captures_every_reduction),
        cmocka_unit_test(host_memory_is_refused_unless_the_gpu_can_reach_it),
    };
    return run_on_context(argc, argv, tests, FF_LENGTH(tests));
}
