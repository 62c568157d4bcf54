#include "app/bench/reduce.h"
#include "tests/reduce/support.h"

static void a_small_benchmark_checks_and_reports_all_five_reductions(void **state)
{
    const rig *on = *state;
    char *text;
    size_t size;
    ff_error error;
    FILE *out = open_memstream(&text, &size);
    ff_status status = bench_reduce_with((bench_reduce_options){.kind = on->kind, .n = 1 << 14}, out, &error);
    fclose(out);
    if (status != FF_OK)
        fail_msg("%s", error.message);
    const char *rows[] = {"ff_update_sorted",
                          "ff_sum_by_id",
                          "ff_sum_axis",
                          "ff_sum_rows",
                          "ff_argmin",
                          "making the plan",
                          on->kind == FF_CUDA ? "compare-and-swap" : "serial loop"};
    for (int i = 0; i < FF_LENGTH(rows); i++)
        assert_non_null(strstr(text, rows[i]));
    free(text);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_benchmark_checks_and_reports_all_five_reductions)};
    return run_on_context(argc, argv, tests, FF_LENGTH(tests));
}
