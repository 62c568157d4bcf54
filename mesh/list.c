#include "mesh/list.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/* Small pages would take longer to fault in than a reader takes to fill them. Unlike ff_advise_large, this
 * covers the whole mapping, since the system can move only one that is all of a kind. */
static void ask_for_huge_pages(void *items, size_t bytes)
{
    if (bytes < 8 << 20)
        return;
    size_t before = (uintptr_t)items % (size_t)getpagesize();
    madvise((char *)items - before, before + malloc_usable_size(items), MADV_HUGEPAGE);
}

void *list_grown(void *items, size_t *room, size_t needed, size_t size, ff_error *error)
{
    size_t wanted = needed + needed / 2 + 4;
    void *grown = reallocarray(items, wanted, size);
    if (!grown) {
        ff_error_set(error, "out of memory on the host: could not get %.3g GB",
                     (double)wanted * (double)size / 1e9);
        return items;
    }
    ask_for_huge_pages(grown, wanted * size);
    *room = wanted;
    return grown;
}

int compare_int32(const void *a, const void *b)
{
    int32_t first = *(const int32_t *)a, second = *(const int32_t *)b;
    return (first > second) - (first < second);
}

int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

void *list_trimmed(void *items, size_t bytes)
{
    void *smaller = bytes ? realloc(items, bytes) : NULL;
    return smaller ? smaller : items;
}
