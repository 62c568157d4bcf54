/* The kernels of an implicit step, one item and one number at a time. */
#include FF_MODEL_HEADER

#include FF_IMPLICIT_HEADER

#include "solver/kernels/kernels.h"
#include "solver/kernels/linear.h"

typedef ff_exact term_sink;

FF_INLINE void sink_add(term_sink *sink, int sum, real term)
{
    ff_exact_add(sink + sum, term);
}

#include "solver/kernels/implicit.h"

static void run_job(const ff_stage *stage, const ff_implicit_job *job, int32_t first, int32_t end,
                    ff_exact *sums)
{
    for (int32_t item = first; item < end; item++)
        implicit_item(stage, job, job->kind, item, sums);
}

static void run_rows(const ff_linear_pass *pass, int32_t first, int32_t end)
{
    for (int32_t row = first; row < end; row++)
        for (int part = 0; part < (pass->kind == FF_LINEAR_INVERT ? 1 : STATES); part++)
            linear_row(pass, pass->kind, row, part, 1);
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
