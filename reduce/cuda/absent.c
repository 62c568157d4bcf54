/* Stands in for the rest of this folder in a build without the CUDA Toolkit. */
#include "reduce/context.h"

ff_status ff_cuda_open(ff_context *context)
{
    return FF_FAIL(
        &context->error, FF_BAD_INPUT,
        "this build has no cuda back end, as it was made without the CUDA Toolkit; use the cpu back "
        "end, or install the toolkit and build again");
}

ff_loose_call *ff_thrust_call(ff_context_kind kind)
{
    (void)kind;
    return NULL;
}
