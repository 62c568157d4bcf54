/* The kernels of an implicit step on one core, for the model, dimension and vector width that the build
 * names.
 */
#include FF_MODEL_HEADER

#include FF_IMPLICIT_HEADER

#include "solver/backends/cpu/reduction.h"
#include "solver/kernels/implicit_job.h"
#include "solver/kernels/linear.h"

/* The terms of a run of items. */
typedef struct {
    real terms[FF_IMPLICIT_SUMS][MAX_WAITING / LANES];
    int group;
    mask counts;
} term_sink;

FF_INLINE void sink_add(term_sink *sink, int sum, real term)
{
    sink->terms[sum][sink->group] = choose(sink->counts, term, 0.0);
}

#include "solver/kernels/implicit.h"

FF_INLINE void run_items(const ff_stage *stage, const ff_implicit_job *job, ff_implicit_kind kind,
                         int32_t first, int32_t end, ff_exact *sums)
{
    static const double lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    term_sink sink;
    for (int32_t item = first; item < end;) {
        for (sink.group = 0; item < end && sink.group < MAX_WAITING / LANES; item += LANES, sink.group++) {
            sink.counts = load(lane_numbers) < (double)(end - item);
            implicit_item(stage, job, kind, item, &sink);
        }
        for (int sum = 0; sum < job->sum_count; sum++)
            add_exactly(sums + sum, sink.terms[sum], sink.group);
    }
}

/* Each kind gets a loop of its own, on private copies that no store can change. */
static void run_job(const ff_stage *shared_stage, const ff_implicit_job *shared_job, int32_t first,
                    int32_t end, ff_exact *sums)
{
    ff_stage stage = *shared_stage;
    const ff_step_state now = *stage.now;
    const ff_implicit_job job = *shared_job;
    stage.now = &now;
    FOR_EACH (kind, FF_IMPLICIT_KINDS)
        if ((int)job.kind == kind)
            run_items(&stage, &job, (ff_implicit_kind)kind, first, end, sums);
}

static void run_rows(const ff_linear_pass *shared, int32_t first, int32_t end)
{
    const ff_linear_pass pass = *shared;
    FOR_EACH (kind, FF_LINEAR_KINDS)
        if ((int)pass.kind == kind)
            for (int32_t row = first; row < end; row += kind == FF_LINEAR_INVERT ? LANES : 1)
                linear_row(&pass, (ff_linear_kind)kind, row, 0, STATES);
}

const ff_kernels *FF_KERNELS(void);
const ff_kernels *FF_KERNELS(void)
{
    static const ff_kernels kernels = {.sizes = FF_SIZES_OF_THIS_BUILD,
                                       .flow_scales = model_flow_scales,
                                       .implicit_items = run_job,
                                       .linear_rows = run_rows};
    return &kernels;
}
