#include <inttypes.h>

#include "reduce/context.h"

static ff_status check_values(ff_context *context, int64_t n, const double *values, const int32_t *keys)
{
    FF_TRY(ff_check_context(context));
    FF_TRY(ff_check_count(context, "n", n, FF_MAX_ENTRIES));
    FF_TRY(ff_check_array(context, "values", values, n));
    return ff_check_array(context, "keys", keys, keys ? n : 0);
}

ff_status ff_argmin(ff_context *context, int64_t n, const double *values, const int32_t *keys,
                    ff_least *least)
{
    FF_TRY(check_values(context, n, values, keys));
    FF_TRY(ff_check_array(context, "least", least, 1));
    return context->backend->argmin(context, (ff_search){values, keys, n, n ? n : 1, 1}, least);
}

ff_status ff_argmin_blocks(ff_context *context, int64_t n, const double *values, const int32_t *keys,
                           int64_t block, ff_least *least)
{
    FF_TRY(check_values(context, n, values, keys));
    FF_TRY(ff_check_array(context, "least", least, n));
    if (block < 1)
        return FF_FAIL(&context->error, FF_BAD_INPUT, "block is %" PRId64 "; it must be at least 1", block);
    if (n == 0)
        return FF_OK;
    block = ff_fewer(block, n);
    return context->backend->argmin(context, (ff_search){values, keys, n, block, ff_divide_up(n, block)},
                                    least);
}
