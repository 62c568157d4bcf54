#include "solver/space/staging.h"

#include <sys/mman.h>

/* Pages of its own, since they are pinned whole. Faulting huge ones in on all threads and then pinning them
 * takes a sixth of the time in which a GPU's driver hands out pinned memory. */
ff_status staging_create(ff_staging *staging, const ff_space *space, int64_t doubles, ff_error *error)
{
    size_t bytes = (size_t)(doubles + 1) * sizeof(double); /* a rank may have no cells */
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory on the host: could not get %.3g GB more",
                       (double)bytes / 1e9);
    *staging = (ff_staging){memory, bytes, NULL};
    ff_advise_large(memory, bytes);
    ff_touch(memory, bytes);
    if (space->backend->pin && space->backend->pin(memory, bytes))
        staging->pinned_by = space->backend;
    return FF_OK;
}

void staging_destroy(ff_staging *staging)
{
    if (staging->pinned_by)
        staging->pinned_by->unpin(staging->values);
    if (staging->values)
        munmap(staging->values, staging->bytes);
}
