#include <inttypes.h>
#include <math.h>

#include "app/bench/reduce_suite.h"
#include "app/text/json.h"

static double floor_seconds(const bench_suite *suite, const bench_case *of)
{
    return of->bytes / suite->copy_bytes_per_second;
}

static void print_case(const bench_suite *suite, const bench_case *of, FILE *out)
{
    double least = floor_seconds(suite, of);
    fprintf(out, "\n%s: %s (floor %.4f ms)\n", of->reduction, of->name, 1e3 * least);
    for (const bench_time *time = of->time; time < of->time + of->time_count; time++)
        fprintf(out, "  %-30s %10.4f ms %5.0f%% %8.2fx\n", time->name, 1e3 * time->seconds,
                100 * least / time->seconds, time->seconds / of->time[0].seconds);
    if (of->plan_seconds == 0)
        return;
    fprintf(out, "  %-30s %10.4f ms, ", "making the plan", 1e3 * of->plan_seconds);
    if (isfinite(of->calls_to_repay))
        fprintf(out, "repaid by call %.0f\n", of->calls_to_repay);
    else
        fprintf(out, "never repaid in time alone\n");
}

void bench_print_text(const bench_suite *suite, FILE *out)
{
    fprintf(
        out,
        "%s; n = %" PRId64 "; a copy moves %.0f GB/s. Every result was checked.\n"
        "The floor is the time to move a problem's bytes at that speed. The columns are the time of a call,\n"
        "the floor as a share of it, and its ratio to the first row. A plan is repaid when it has saved\n"
        "its own cost against the fastest way that needs none.\n",
        suite->device, suite->options.n, suite->copy_bytes_per_second / 1e9);
    for (int i = 0; i < suite->case_count; i++)
        print_case(suite, &suite->cases[i], out);
}

static void print_member(const char *separator, const char *name, double value, FILE *out)
{
    fprintf(out, "%s\"%s\": ", separator, name);
    json_write_number(out, value);
}

static void print_json_case(const bench_suite *suite, const bench_case *of, FILE *out)
{
    fprintf(out, "    {\"reduction\": \"%s\", \"case\": \"%s\"", of->reduction, of->name);
    print_member(", ", "floor_seconds", floor_seconds(suite, of), out);
    if (of->plan_seconds > 0) {
        print_member(", ", "plan_seconds", of->plan_seconds, out);
        print_member(", ", "calls_to_repay", of->calls_to_repay, out);
    }
    for (int i = 0; i < of->time_count; i++)
        print_member(i ? ", " : ", \"seconds\": {", of->time[i].name, of->time[i].seconds, out);
    fprintf(out, "}}");
}

void bench_print_json(const bench_suite *suite, FILE *out)
{
    fprintf(out, "{\n  \"benchmark\": \"reduce\",\n  \"device\": ");
    json_write_string(out, suite->device);
    print_member(",\n  ", "n", (double)suite->options.n, out);
    print_member(",\n  ", "copy_bytes_per_second", suite->copy_bytes_per_second, out);
    fprintf(out, ",\n  \"cases\": [\n");
    for (int i = 0; i < suite->case_count; i++) {
        print_json_case(suite, &suite->cases[i], out);
        fprintf(out, i + 1 < suite->case_count ? ",\n" : "\n");
    }
    fprintf(out, "  ]\n}\n");
}
