#include <stdlib.h>

#include "reduce/host/host.h"

static ff_status allocate(ff_context *context, size_t bytes, void **memory)
{
    if (bytes > PTRDIFF_MAX || posix_memalign(memory, 64, bytes) != 0)
        return FF_FAIL(&context->error, FF_SYSTEM_FAILED,
                       "out of memory on the host: could not get %.3g GB more", (double)bytes / 1e9);
    ff_advise_large(*memory, bytes);
    return FF_OK;
}

static ff_status copy(ff_context *context, void *to, const void *from, size_t bytes)
{
    (void)context;
    memmove(to, from, bytes);
    return FF_OK;
}

/* In parallel, so that the pages of a new array spread over the memory of all the threads that will use it.
 */
static ff_status clear(ff_context *context, void *memory, size_t bytes)
{
    const int64_t chunk = 1 << 16, size = (int64_t)bytes;
#pragma omp parallel for schedule(static) num_threads(ff_threads_for(context, size / 64))
    for (int64_t first = 0; first < size; first += chunk)
        memset((char *)memory + first, 0, (size_t)ff_fewer(chunk, size - first));
    return FF_OK;
}

void ff_touch(void *memory, size_t bytes)
{
#pragma omp parallel for if (bytes > (8 << 20))
    for (size_t at = 0; at < bytes; at += 4096)
        ((char *)memory)[at] = 0;
}

static ff_status nothing_to_wait_for(ff_context *context)
{
    (void)context;
    return FF_OK;
}

static bool reaches(const ff_context *context, const void *memory)
{
    (void)context, (void)memory;
    return true;
}

const ff_memory_calls ff_host_memory = {allocate, free, copy, clear, nothing_to_wait_for, reaches};
